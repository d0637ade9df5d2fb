//! Matchers that Copilot refuses, and names in a matcher that no call has.

use crate::diagnostic::{Fault, Findings, Repair, nearest, quoted};
use crate::model::other_programs::{is_claudes, warn_unless_claudes};
use crate::pattern::matcher::Matcher;
use crate::syntax::{Node, repair};
use crate::vocabulary::tool;
use crate::{DiagnosticCode, HookEvent};

/// The names of a matcher that are looked at.
const WORDS: usize = 32;

/// What VS Code's Local agent and an agent's `tools` call a tool, and its runtime name.
const OTHER_NAMES: &[(&str, &str)] = &[
    ("shell", "bash"),
    ("execute", "bash"),
    ("terminal", "bash"),
    ("run_in_terminal", "bash"),
    ("runInTerminal", "bash"),
    ("read", "view"),
    ("write", "create"),
    ("create_file", "create"),
    ("createFile", "create"),
    ("editFiles", "edit"),
    ("replace_string_in_file", "edit"),
];

/// Why Copilot refuses the matcher, if it does (cases/hooks/matcher-empty, cases/hooks/matcher-invalid).
pub(super) fn refusal(matcher: Matcher<'_>, node: &Node) -> Option<Fault> {
    let invalid = |cause, fix| Fault::new(DiagnosticCode::InvalidMatcher, &node.range, cause, fix);
    Some(match matcher.pattern {
        "" => invalid("is empty", "Write `.*` to match every call.").repaired_by(repair::set_string(node, ".*")),
        _ if matcher.is_valid() => return None,
        "*" | "**" => invalid("is `*`, which is no pattern under a camelCase event", "Remove the key, or write `.*`.")
            .repaired_by(repair::set_string(node, ".*")),
        _ => invalid("is not a valid JavaScript pattern", "Correct it. Flags such as `(?i)` are not supported."),
    })
}

/// A list of names is meant as the choice between them.
pub(super) fn of_list(node: &Node, mut faults: Vec<Fault>) -> Vec<Fault> {
    let names = node.strings().ok().filter(|names| !names.is_empty() && names.iter().all(|name| !name.is_empty()));
    if let (Some(names), Some(fault)) = (names, faults.first_mut()) {
        fault.fix = "Write one string, with `|` between the names.".into();
        let is_plain = names.concat().chars().all(is_word_character);
        let (range, joined) = (node.range.clone(), format!("\"{}\"", names.join("|")));
        // A YAML list in block style has no brackets to replace.
        let join =
            move |text: &str| text.get(range.clone())?.starts_with('[').then(|| vec![(range.clone(), joined.clone())]);
        fault.repair = is_plain.then(|| Repair::new(join));
    }
    faults
}

/// Any unknown name may be an MCP tool's, so this reports only names that are surely meant as something else.
pub(super) fn idle(matcher: Matcher<'_>, node: &Node, findings: &mut Findings<'_>) {
    if !matcher.event.is_about_a_tool() || matcher.pattern.contains("(?!") || findings.is_full() {
        return;
    }
    let key = matcher.event.key(matcher.spelling);
    let fault = |cause: String, fix: String| {
        let fault = Fault::new(DiagnosticCode::MatcherNeverMatches, &node.range, cause, fix);
        fault.of_key("matcher").of_item(&matcher.event.to_string())
    };
    if let Some(name) = filtered_tool(matcher) {
        let cause = format!(
            "a matcher sees only the tool's name, so {} cannot pick calls by their arguments, and never matches",
            quoted(&format!("{name}(…)"))
        );
        findings.warn(fault(cause, "Name the tool alone, and test the call's arguments inside the hook.".into()));
        return;
    }
    let words = words_of(matcher.pattern);
    let slips: Vec<_> = words.iter().filter_map(|word| Some((*word, meant_tools(matcher, word)?))).collect();
    let Some((word, meant)) = slips.first() else { return };
    let mended = mended(matcher, &slips, is_claudes(findings.path()));
    let fix = match &mended {
        Some(mended) => format!("Write {}.", quoted(mended)),
        None => format!("Add {} as another choice, with `|` alone before it.", quoted(&meant.join("|"))),
    };
    let fault = fault(format!("{} in this matcher never matches on `{key}`", quoted(word)), fix)
        .repaired_by(mended.map(|mended| repair::set_string(node, &mended)));
    // A guard that does not fire is worth a warning in anybody's file.
    let is_right_for_claude = slips.iter().all(|(word, _)| word.starts_with("mcp__")) && !matcher.event.fails_closed();
    if is_right_for_claude { warn_unless_claudes(findings, fault) } else { drop(findings.warn(fault)) }
}

fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

fn words_of(pattern: &str) -> Vec<&str> {
    pattern.split(|c| !is_word_character(c)).filter(|word| !word.is_empty()).take(WORDS).collect()
}

/// The tool of a permission rule such as `Bash(git *)`, which as a pattern is a name that goes on.
fn filtered_tool<'a>(matcher: Matcher<'a>) -> Option<&'a str> {
    matcher.pattern.split('|').take(WORDS).find_map(|choice| {
        let (name, rest) = choice.trim().split_once('(')?;
        let tools = Some(known_tools(name)).filter(|tools| !tools.is_empty())?;
        // `Bash(Output)?` is a pattern that does match.
        let is_pattern =
            rest.ends_with(['?', '*']) && rest.contains(')') && tools.iter().any(|tool| matcher.matches(tool));
        (!is_pattern && !rest.starts_with('_')).then_some(name)
    })
}

/// The runtime tools that a word stands for, in anybody's vocabulary.
fn known_tools(word: &str) -> Vec<&'static str> {
    let of_claude = tool::runtime_names(word);
    if !of_claude.is_empty() {
        return of_claude;
    }
    let in_any_case = tool::runtime_tools().find(|tool| tool.eq_ignore_ascii_case(word));
    in_any_case
        .or_else(|| OTHER_NAMES.iter().find(|(name, _)| *name == word).map(|(_, tool)| *tool))
        .into_iter()
        .collect()
}

/// The names that the event reports for the tool that `word` stands for, unless the matcher already catches it.
fn meant_tools(matcher: Matcher<'_>, word: &str) -> Option<Vec<String>> {
    let asks_permission = matcher.event == HookEvent::PermissionRequest;
    let mut tools = known_tools(word);
    if let Some((server, tool)) = tool::claude_mcp_name(word) {
        let name = |tool: &str| format!("{server}{}{tool}", if asks_permission { '/' } else { '-' });
        let tool = tool.filter(|tool| !tool.is_empty());
        let is_caught = matcher.matches(&name(tool.unwrap_or("tool"))) || matcher.pattern.contains(&name(""));
        let meant = if server.is_empty() { format!(".*{}", name(".*")) } else { name(tool.unwrap_or(".*")) };
        return (!is_caught).then(|| vec![meant]);
    }
    // In a pattern, a word may be only a part of a name.
    let is_choice = || matcher.pattern.split(['|', ',', ' ', '(', ')', '^', '$']).any(|choice| choice == word);
    if tools.is_empty() && word.len() > 3 {
        let near = nearest(word, tool::renamed());
        tools = near.map(known_tools).unwrap_or_default();
    }
    if asks_permission && tools == ["create"] {
        tools = vec!["edit"];
    }
    let idle = !tools.is_empty() && is_choice() && !tools.iter().any(|tool| matcher.matches(tool));
    idle.then(|| tools.into_iter().map(str::to_owned).collect())
}

/// The whole matcher with every slip mended, if it then takes all that it took, and all that it was meant to.
fn mended(matcher: Matcher<'_>, slips: &[(&str, Vec<String>)], keeps_old_names: bool) -> Option<String> {
    let is_list = matcher.pattern.chars().all(|c| is_word_character(c) || "|, ".contains(c));
    let meant = || slips.iter().flat_map(|(_, tools)| tools);
    let mut choices = Vec::new();
    if is_list && matcher.pattern.split(['|', ',', ' ']).count() <= WORDS {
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
