use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "matcher-with-arguments",
    code: Code::MatcherNeverMatches,
    severity: Warning,
    explanation: "A matcher sees only the name of a tool, so `Bash(git *)` never matches. Test the arguments inside \
        the hook.",
    example: &[(".github/hooks/a.json", r#"{"hooks": {"PreToolUse": [{"bash": "true", "matcher": "Bash(git *)"}]}}"#)],
    check: Check::ToolMatcher(check),
};

fn check(&ToolMatcher { matcher, node }: &ToolMatcher<'_>, _: File<'_>) -> Option<Fault> {
    let name = matcher.pattern.split('|').take(crate::limits::MATCHER_WORDS).find_map(|choice| {
        let (name, rest) = choice.trim().split_once(['(', ':'])?;
        let tools = Some(crate::vocabulary::meant_tool::meant_in_matcher(name)).filter(|tools| !tools.is_empty())?;
        // `Bash(Output)?` is a pattern that does match.
        let is_pattern =
            rest.ends_with(['?', '*']) && rest.contains(')') && tools.iter().any(|tool| matcher.matches(tool));
        (!is_pattern && !rest.starts_with('_')).then(|| quoted(&format!("{name}(…)")))
    })?;
    let message = format!(
        "a matcher sees only the tool's name, so {name} cannot pick calls by their arguments, and never matches"
    );
    let fix = "Name the tool alone, and test the call's arguments inside the hook.";
    Some(RULE.at(&node.range, message, fix).of_key("matcher"))
}
