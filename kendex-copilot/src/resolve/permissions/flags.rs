//! The rules that a run's flags and variables set.

use std::collections::HashSet;

use super::PermissionEffect::{self, Allow, Deny, Only, Unknown};
use super::PermissionRule;
use super::PermissionSubject::{Agent, Everything, Folder, Mcp, Read, Shell, Tool, Url, Write};
use super::rule::RuleOrigin;
use crate::diagnostic::{nearest, quoted};
use crate::resolve::facts::{Fact, Site};
use crate::resolve::reader::Reader;
use crate::resolve::{Context, ResolvedMcpServer};
use crate::vocabulary::idle_pattern::{self, IdlePattern};
use crate::vocabulary::permission::kind_and_argument;

const PATTERN_FLAGS: [(&str, PermissionEffect); 2] = [("--deny-tool", Deny), ("--allow-tool", Allow)];

pub(super) fn rules(context: &Context<'_>, reader: &mut Reader<'_>) -> Vec<PermissionRule> {
    let flags = &context.flags;
    let each = |flag: &'static str, effect, subject| {
        flags.items(flag).map(move |pattern| RuleOrigin::flag(flag).rule(effect, subject, Some(pattern)))
    };
    let mut rules: Vec<_> = each("--available-tools", Only, Tool).collect();
    // Beside a list of available tools, the excluded ones count for nothing (cases/permissions/hidden-tools).
    if rules.is_empty() {
        rules.extend(each("--excluded-tools", Deny, Tool));
    }
    // In an SDK session both lists count (tests/live/test_sdk_options.py).
    if let Some(sdk) = &context.options.sdk {
        let of_sdk = |key, effect, name| RuleOrigin::flag(key).rule(effect, Tool, Some(name));
        match sdk.available_tools.as_deref() {
            Some([]) => rules.push(of_sdk("availableTools", Only, "")),
            names => rules.extend(names.into_iter().flatten().map(|name| of_sdk("availableTools", Only, name))),
        }
        rules.extend(sdk.excluded_tools.iter().map(|name| of_sdk("excludedTools", Deny, name)));
        rules.extend(sdk.hidden_from_default_agent().map(|name| of_sdk("defaultAgent", Deny, name)));
    }
    rules.extend(flags.agent().map(|agent| RuleOrigin::flag("--agent").rule(Only, Agent, Some(agent))));
    for (flag, effect) in PATTERN_FLAGS {
        rules.extend(flags.items(flag).map(|pattern| pattern_rule(RuleOrigin::flag(flag), effect, pattern)));
    }
    rules.extend(each("--deny-url", Deny, Url).chain(each("--allow-url", Allow, Url)));
    for folder in flags.folders("--add-dir") {
        rules.push(RuleOrigin::flag("--add-dir").allow_folder(reader, &context.places.of_flag(folder)));
    }
    // Plan mode refuses what looks like a change, by a judgement of its own.
    if flags.has("--plan") || flags.last("--mode") == Some("plan") {
        rules.extend([Shell, Write].map(|subject| RuleOrigin::flag("--plan").rule(Unknown, subject, None)));
    }
    if flags.has("--assisted-approval") {
        rules.push(RuleOrigin::flag("--assisted-approval").rule(Unknown, Everything, None));
    }
    rules
}

fn pattern_rule(origin: RuleOrigin<'_>, effect: PermissionEffect, pattern: &str) -> PermissionRule {
    match kind_and_argument(pattern) {
        ("shell", argument) => origin.rule(effect, Shell, argument),
        ("read", argument) => origin.rule(effect, Read, argument),
        ("write", argument) => origin.rule(effect, Write, argument),
        ("url", argument) => origin.rule(effect, Url, argument),
        _ => origin.rule(effect, Mcp, Some(pattern)),
    }
}

/// The flags and the variable that switch a check off altogether (cases/permissions/allow-all-tools).
pub(super) fn bypasses(context: &Context<'_>) -> Vec<PermissionRule> {
    let given = |flag: &'static str| context.flags.has(flag).then(|| RuleOrigin::flag(flag));
    let mut rules: Vec<_> =
        ["--allow-all", "--yolo"].into_iter().filter_map(given).flat_map(RuleOrigin::allow_all).collect();
    for (flag, subject) in [("--allow-all-tools", Everything), ("--allow-all-paths", Folder), ("--allow-all-urls", Url)]
    {
        rules.extend(given(flag).map(|origin| origin.rule(Allow, subject, None)));
    }
    let value = context.options.variable("COPILOT_ALLOW_ALL").unwrap_or_default().trim();
    if ["true", "1", "yes", "on", "y"].iter().any(|word| word.eq_ignore_ascii_case(value)) {
        rules.push(RuleOrigin::variable("COPILOT_ALLOW_ALL").rule(Allow, Everything, None));
    }
    rules
}

/// Notes patterns that the CLI accepts and never matches. Here every server is known, so a name can be judged.
pub(in crate::resolve) fn note_idle_patterns(
    context: &Context<'_>,
    reader: &mut Reader<'_>,
    servers: &[ResolvedMcpServer],
) {
    let configured = servers.iter().map(|server| server.name.as_str());
    let names: Vec<_> = configured.chain(crate::resolve::BUILT_IN_SERVERS).collect();
    let denied: HashSet<_> = context.flags.items("--deny-tool").collect();
    for (flag, effect) in PATTERN_FLAGS {
        for pattern in context.flags.items(flag) {
            let overruled = || overruled(pattern, &denied).filter(|_| effect == Allow);
            if let Some(IdlePattern { cause, fix }) = why_idle(pattern, effect, &names).or_else(overruled) {
                let fact = Fact::IdlePattern { flag, pattern: pattern.into(), cause, advice: fix };
                reader.note(Site::default().of_key(flag), fact);
            }
        }
    }
    for flag in ["--disable-mcp-server", "--enable-mcp-server"] {
        for name in context.flags.values(flag).filter(|name| !names.contains(name)) {
            let Some(meant) = nearest(name, names.iter().copied()) else { continue };
            let (cause, advice) =
                ("a server is named exactly as it is configured", format!("Write {}.", quoted(meant)));
            reader.note(Site::default().of_key(flag), Fact::IdlePattern { flag, pattern: name.into(), cause, advice });
        }
    }
    note_list_without_patch(context, reader);
}

fn note_list_without_patch(context: &Context<'_>, reader: &mut Reader<'_>) {
    let excludes = context.flags.items("--available-tools").next().is_none();
    let flag = if excludes { "--excluded-tools" } else { "--available-tools" };
    let lists = |tool| context.flags.items(flag).any(|name| name == tool);
    if lists("edit") && !lists("apply_patch") {
        reader.note(Site::default().of_key(flag), Fact::ListWithoutPatch { flag, excludes });
    }
}

/// A denial of a whole kind is no default, to which allowances are exceptions.
fn overruled(allowed: &str, denied: &HashSet<&str>) -> Option<IdlePattern> {
    let (kind, argument) = kind_and_argument(allowed);
    (argument.is_some() && denied.contains(kind)).then(|| IdlePattern {
        cause: "`--deny-tool` has its whole kind, and a denial beats every allowance",
        fix: "Remove that denial. A call that nothing allows is asked about, or refused in a prompt run.".into(),
    })
}

fn why_idle(pattern: &str, effect: PermissionEffect, servers: &[&str]) -> Option<IdlePattern> {
    match kind_and_argument(pattern) {
        ("shell", Some(command)) => idle_pattern::argument("shell", command).or_else(|| match effect {
            Deny => idle_pattern::denied_program(command),
            _ => idle_pattern::allowed_command(command),
        }),
        (kind @ ("shell" | "read" | "write" | "url"), argument) => idle_pattern::argument(kind, argument?),
        (kind, Some(tool)) if servers.contains(&kind) => idle_pattern::server_tool(kind, tool),
        (kind, None) if servers.contains(&kind) => None,
        (kind, argument) => idle_pattern::tool_as_kind(kind, argument)
            .or_else(|| servers.iter().find_map(|server| idle_pattern::misnamed_server(kind, argument, server))),
    }
}
