use std::collections::HashMap;

use crate::lint::prelude::*;
use crate::pattern::matcher::Matcher;
use crate::vocabulary::meant_tool::meant_in_matcher;
use crate::vocabulary::tool;
use crate::{HookEvent, ResolvedHook};

pub(super) const RULE: Rule = Rule {
    name: "matcher-misses-server",
    code: Code::MatcherNeverMatches,
    severity: Warning,
    explanation: "A matcher must fit the whole name of a server's tool. That is `SERVER-TOOL`, and on \
        `permissionRequest` it is `SERVER/TOOL`. A `*` repeats the character before it, so all tools are `SERVER-.*`.",
    example: &[
        (".github/hooks/a.json", r#"{"hooks": {"preToolUse": [{"command": "exit 1", "matcher": "db/query"}]}}"#),
        (".mcp.json", r#"{"mcpServers": {"db": {"command": "db-server"}}}"#),
    ],
    check: Check::State(check),
};

/// tests/live/test_lookalikes.py, test_a_matcher_needs_the_whole_name_of_a_servers_tool
fn check(review: &mut Review<'_, '_>) {
    let names = review.rows.servers.iter().map(|row| row.name.as_str());
    let servers: HashMap<_, _> =
        names.flat_map(|name| [(name.into(), name), (tool::mcp_safe_name(name), name)]).collect();
    let hooks = review.rows.hooks.iter().filter(|hook| hook.status == Status::Active && hook.event.is_about_a_tool());
    for hook in hooks.filter(|_| !servers.is_empty()) {
        let Some(pattern) = hook.matcher.as_deref().filter(|pattern| !pattern.contains(['(', '[', '\\'])) else {
            continue;
        };
        let mut choices = pattern.split('|').take(crate::limits::MATCHER_WORDS);
        let Some((choice, meant)) = choices.find_map(|it| Some((it, meant_by(it, hook, &servers)?))) else { continue };
        let message = format!("{} in this matcher matches no tool of that server on `{}`", quoted(choice), hook.event);
        let found =
            RULE.finding(message).with_fix(format!("Write {} in its place.", quoted(&meant))).in_file(&hook.path);
        review.report(Diagnostic { line: Some(hook.line), ..found.of_item(hook.event.to_string()) });
    }
}

/// The pattern that one choice is meant as, if it starts with a server's name and the matcher misses those tools.
fn meant_by(choice: &str, hook: &ResolvedHook, servers: &HashMap<String, &str>) -> Option<String> {
    let choice = choice.trim_start_matches('^').trim_end_matches('$');
    let mut cuts = (1..=choice.len().min(tool::MCP_NAME_BYTES)).rev().filter_map(|at| choice.split_at_checked(at));
    let (server, rest) = cuts.find_map(|(start, rest)| {
        Some((*servers.get(start)?, rest)).filter(|_| rest.is_empty() || rest.starts_with(SEPARATORS))
    })?;
    let name = rest.trim_start_matches(SEPARATORS);
    let is_for_all = ["", ".*", ".+"].contains(&name);
    let is_a_name = name.chars().all(crate::model::hooks::is_word_character);
    let whole = |name: &str| match hook.event {
        HookEvent::PermissionRequest => format!("{server}/{name}"),
        _ => format!("{}-{name}", tool::mcp_safe_name(server)),
    };
    let matcher = hook.own_matcher()?;
    let (sample, meant) = if is_for_all { ("tool", ".*") } else { (name, name) };
    let misses = (is_for_all || is_a_name) && !matcher.matches(&whole(sample));
    (misses && !is_for_built_in_tools(Matcher { pattern: choice, ..matcher })).then(|| whole(meant))
}

/// As `web_.*` is, even beside a server called `web`.
fn is_for_built_in_tools(choice: Matcher<'_>) -> bool {
    tool::is_unmeasured(choice.pattern)
        || !meant_in_matcher(choice.pattern).is_empty()
        || tool::known().any(|tool| choice.matches(tool.name))
}

/// What people write between a server and its tool, or in place of the tool.
const SEPARATORS: [char; 5] = ['-', '/', '_', ':', '*'];
