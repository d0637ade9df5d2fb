use crate::HookEvent;
use crate::diagnostic::nearest;
use crate::limits::MATCHER_WORDS;
use crate::lint::prelude::*;
use crate::model::hooks::is_word_character;
use crate::pattern::matcher::Matcher;
use crate::vocabulary::meant_tool::meant_in_matcher;
use crate::vocabulary::tool;

pub(super) const RULE: Rule = Rule {
    name: "matcher-wrong-tool-name",
    code: Code::MatcherNeverMatches,
    severity: Warning,
    explanation: "This event reports the tool under another name. `preToolUse` sees Copilot's names, such as `bash`, \
        and `PreToolUse` sees Claude Code's too.",
    example: &[(".github/hooks/a.json", r#"{"hooks": {"preToolUse": [{"bash": "true", "matcher": "Bash"}]}}"#)],
    check: Check::ToolMatcher(check),
};

/// Any unknown name may be an MCP tool's, so this reports only names that are surely meant as something else.
fn check(&ToolMatcher { matcher, node }: &ToolMatcher<'_>, file: File<'_>) -> Option<Fault> {
    let words = words_of(matcher.pattern);
    let slips: Vec<_> = words.iter().filter_map(|word| Some((*word, meant_tools(matcher, word)?))).collect();
    let (word, meant) = slips.first()?;
    let mended = mended(matcher, &slips, file.is_claudes());
    let fix = match &mended {
        Some(mended) => format!("Write {}.", quoted(mended)),
        None => format!("Add {} as another choice, with `|` alone before it.", quoted(&meant.join("|"))),
    };
    let message =
        format!("{} in this matcher never matches on `{}`", quoted(word), matcher.event.key(matcher.spelling));
    let fault = RULE.at(&node.range, message, fix).of_key("matcher");
    let fault = fault.repaired_by(mended.map(|mended| repair::set_string(node, &mended)));
    // A guard of a server that does not fire is worth a warning in anybody's file.
    let is_right_for_claude = slips.iter().all(|(word, _)| word.starts_with("mcp__")) && !matcher.event.fails_closed();
    let is_claudes_tool = |word: &str| tool::claude_tools().any(|own| own == word);
    Some(match () {
        () if is_right_for_claude => file.unless_claudes(fault),
        () if matcher.uses_claude_names()
            && slips.iter().all(|(word, tools)| is_claudes_tool(word) && tool::claude_name(&tools[0]) != *word) =>
        {
            file.note_if_claudes(fault)
        }
        () if word.starts_with("mcp__") => fault.about(Concern::GraveButRightForClaude),
        () => fault,
    })
}

fn words_of(pattern: &str) -> Vec<&str> {
    pattern.split(|c| !is_word_character(c)).filter(|word| !word.is_empty()).take(MATCHER_WORDS).collect()
}

/// The names that the event reports for the tool that `word` stands for, unless the matcher already catches it.
fn meant_tools(matcher: Matcher<'_>, word: &str) -> Option<Vec<String>> {
    let asks_permission = matcher.event == HookEvent::PermissionRequest;
    let mut tools = meant_in_matcher(word);
    if let Some((server, tool)) = tool::claude_mcp_name(word) {
        let name = |tool: &str| format!("{server}{}{tool}", if asks_permission { '/' } else { '-' });
        let tool = tool.filter(|tool| !tool.is_empty());
        let is_caught = matcher.matches(&name(tool.unwrap_or("tool"))) || matcher.pattern.contains(&name(""));
        let meant = if server.is_empty() { format!(".*{}", name(".*")) } else { name(tool.unwrap_or(".*")) };
        return (!is_caught).then(|| vec![meant]);
    }
    // In a pattern, a word may be only a part of a name.
    let is_choice = || matcher.pattern.split(['|', ',', ';', ' ', '(', ')', '^', '$']).any(|choice| choice == word);
    if tools.is_empty() && word.len() > 3 {
        let near = nearest(word, tool::renamed());
        tools = near.map(meant_in_matcher).unwrap_or_default();
    }
    if asks_permission && tools == ["create"] {
        tools = vec!["edit"];
    }
    let idle = !tools.is_empty() && is_choice() && !tools.iter().any(|tool| matcher.matches(tool));
    // Copilot's own words for permissions stand for every tool of their kind.
    match word {
        "write" if !asks_permission => tools.extend(tool::runtime_names("Edit")),
        "shell" if !asks_permission => tools.push("powershell"),
        _ => {}
    }
    idle.then(|| tools.into_iter().map(str::to_owned).collect())
}

/// The whole matcher with every slip mended, if it then takes all that it took, and all that it was meant to.
fn mended(matcher: Matcher<'_>, slips: &[(&str, Vec<String>)], keeps_old_names: bool) -> Option<String> {
    let is_list = matcher.pattern.chars().all(|c| is_word_character(c) || "|,; ".contains(c));
    let meant = || slips.iter().flat_map(|(_, tools)| tools);
    let mut choices = Vec::new();
    if is_list && matcher.pattern.split(['|', ',', ';', ' ']).count() <= MATCHER_WORDS {
        for word in words_of(matcher.pattern) {
            let slip = slips.iter().find(|(slip, _)| *slip == word).map(|(_, tools)| tools);
            // Under a PascalCase event, Claude's names are right, and only what stood between them was wrong.
            let is_right =
                matcher.uses_claude_names() && slip.is_some_and(|tools| tool::claude_name(&tools[0]) == word);
            choices.extend((slip.is_none() || keeps_old_names || is_right).then_some(word));
            choices.extend(slip.filter(|_| !is_right).into_iter().flatten().map(String::as_str));
        }
    } else {
        // A pattern under a PascalCase event sees Claude's names alone.
        choices.push(matcher.pattern);
        choices.extend(meant().map(|tool| if matcher.uses_claude_names() { tool::claude_name(tool) } else { tool }));
    }
    let mut seen = std::collections::HashSet::new();
    choices.retain(|choice| seen.insert(*choice));
    let pattern = choices.join("|");
    let new = Matcher { pattern: &pattern, ..matcher };
    let is_reported =
        |tool: &&str| matcher.event != HookEvent::PermissionRequest || tool::permission_name(tool) == Some(tool);
    let keeps_all = tool::runtime_tools().filter(is_reported).all(|tool| !matcher.matches(tool) || new.matches(tool));
    // A pattern that goes on after a server's name says more than the word does.
    let is_whole = |(word, _): &(&str, _)| {
        is_list
            || matcher
                .pattern
                .split('|')
                .any(|choice| [".*", ".+", ""].iter().any(|end| choice.strip_suffix(end) == Some(word)))
            || !word.starts_with("mcp__")
    };
    let is_specific = meant().all(|tool| !tool.starts_with(".*"));
    (new.is_valid() && keeps_all && is_specific && slips.iter().all(is_whole) && meant().all(|tool| new.matches(tool)))
        .then_some(pattern)
}
