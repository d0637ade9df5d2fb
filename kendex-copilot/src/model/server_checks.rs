//! What looks right in a server's entry and does nothing. Whether its command can start is for `resolve` to say.

use super::McpTransport;
use super::literals::{self, Expansion};
use super::subject::{Owner, Subject, UnreadKey};
use crate::DiagnosticCode;
use crate::diagnostic::{Fault, Findings, quoted};
use crate::syntax::{Fields, Member, Node, repair};

/// Other programs' names for a key.
pub(super) const OTHER_NAMES: &[(&str, &str)] = &[
    ("environment", "env"),
    ("arguments", "args"),
    ("cmd", "command"),
    ("serverUrl", "url"),
    ("httpUrl", "url"),
    ("workingDirectory", "cwd"),
    ("includeTools", "tools"),
    ("allowedTools", "tools"),
    ("enabledTools", "tools"),
];

pub(super) fn entry(entry: &Member, transport: McpTransport, fields: &Fields<'_>, findings: &mut Findings<'_>) {
    for member in fields.unknown() {
        let key =
            UnreadKey { member, map: &entry.value, owner: Owner::Server { is_agents: !fields.reads("disabled") } };
        crate::lint::document(Subject::UnreadKey(key), Some(&entry.key), findings);
    }
    let mut faults: Vec<_> = fields.unknown().filter_map(|member| idle_key(member, transport, fields)).collect();
    let tools = entry.value.get("tools").map_or(&[][..], Node::items);
    faults.extend(tools.iter().filter_map(|tool| idle_tool(&entry.key, tool)));
    let expanded_keys: &[_] = if transport == McpTransport::Stdio { &["args", "env"] } else { &["url", "headers"] };
    let program = entry.value.get("command").and_then(Node::as_str);
    for member in expanded_keys.iter().filter_map(|key| entry.value.member(key)) {
        faults.extend(literals::in_member(findings.text(), member, Expansion::Variables, program));
    }
    for fault in faults.into_iter().map(|fault| fault.of_item(&entry.key)) {
        if fault.code == DiagnosticCode::OtherProgram { findings.info(fault) } else { drop(findings.warn(fault)) }
    }
}

/// tests/live/test_findings.py, test_what_a_server_is_given_as_it_stands
fn idle_key(member: &Member, transport: McpTransport, fields: &Fields<'_>) -> Option<Fault> {
    let ignored = |cause, fix| Some(member.fault(DiagnosticCode::IgnoredKey, cause, fix));
    let is_empty = member.value.members().is_empty() && member.value.items().is_empty();
    match (member.key.as_str(), transport) {
        ("disabledTools", _) if !is_empty => {
            ignored("is ignored, so the model gets those tools", "List the tools that it may use under `tools`.")
        }
        ("headers", McpTransport::Stdio) if !is_empty => {
            ignored("is ignored for a server with a `command`", "Pass the values in `env` or `args`.")
        }
        ("env", McpTransport::Http | McpTransport::Sse) if !is_empty => {
            ignored("is ignored for a server with a `url`", "Send the values in `headers`.")
        }
        // In an agent, a slip for a key that must be there is reported with the missing key.
        _ if !fields.reads("disabled")
            && fields.meant(member).is_some_and(|key| ["tools", "args"].contains(&key) && !fields.has(key)) =>
        {
            None
        }
        _ => fields.slip(member),
    }
}

/// `tools` takes the server's own names, or `*` alone (tests/live/test_findings.py, test_a_servers_tools_are_exact).
fn idle_tool(server: &str, node: &Node) -> Option<Fault> {
    let name = node.as_str().filter(|name| *name != "*")?;
    let fault = |code, why: &str, fix: String| {
        Fault::new(code, &node.range, format!("{} in `tools` matches no tool: {why}", quoted(name)), fix)
            .of_key("tools")
    };
    if let Some(own) = name.strip_prefix(server).and_then(|rest| rest.strip_prefix('/')) {
        let fault =
            fault(DiagnosticCode::UnknownTool, "the server's name is no part of it", format!("Write {}.", quoted(own)));
        return Some(fault.repaired_by(repair::set_string(node, own)));
    }
    let each = || "Give each tool an entry of its own, or write `*` alone.".to_owned();
    match () {
        () if name.contains('*') => Some(fault(DiagnosticCode::TakenLiterally, "it is no pattern", each())),
        () if name.contains(',') => Some(fault(DiagnosticCode::UnknownTool, "it is taken as one name", each())),
        () => None,
    }
}
