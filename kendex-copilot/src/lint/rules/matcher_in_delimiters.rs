use crate::lint::prelude::*;
use crate::model::arguments::is_in_quotes;
use crate::pattern::matcher::Matcher;

pub(super) const RULE: Rule = Rule {
    name: "matcher-in-delimiters",
    code: Code::MatcherNeverMatches,
    severity: Warning,
    explanation: "A matcher is the pattern alone. Slashes, quotes or a glob's braces around it are taken as part of the \
        tool's name, so it never matches.",
    example: &[(".github/hooks/a.json", r#"{"hooks": {"preToolUse": [{"bash": "true", "matcher": "/bash/"}]}}"#)],
    check: Check::ToolMatcher(check),
};

/// tests/probe/slips/kinds/hooks.py, matcher_between_slashes_or_quotes
fn check(&ToolMatcher { matcher, node }: &ToolMatcher<'_>, _: File<'_>) -> Option<Fault> {
    let pattern = matcher.pattern;
    let (what, meant) = match pattern.chars().next()? {
        '/' => ("slashes", pattern[1..].trim_end_matches(['i', 'g']).strip_suffix('/')?.to_owned()),
        '{' => ("braces", pattern[1..].strip_suffix('}')?.replace(',', "|").replace(' ', "")),
        _ if is_in_quotes(pattern) => ("quotes", pattern.trim_matches(['"', '\'', '“', '”', '‘', '’']).to_owned()),
        _ => return None,
    };
    let message = format!("the {what} around this matcher are taken as part of the tool's name");
    let is_valid = !meant.is_empty() && Matcher { pattern: &meant, ..matcher }.is_valid();
    let fault = RULE.at(&node.range, message, format!("Write {}.", quoted(&meant))).of_key("matcher");
    Some(fault.repaired_by(repair::set_string(node, &meant)).repaired_if(is_valid))
}
