use crate::lint::prelude::*;
use crate::syntax::Node;
use crate::vocabulary::permission::kind_and_argument;
use crate::vocabulary::tool;

pub(super) const RULE: Rule = Rule {
    name: "denied-tools-ignored",
    code: Code::IgnoredKey,
    severity: Warning,
    explanation: "Copilot ignores an agent's `disallowedTools` and a server's `disabledTools`, so the model keeps \
        those tools. List the tools that it may use under `tools`.",
    example: &[(".github/agents/a.agent.md", "---\ndescription: Helps\ndisallowedTools: [Bash]\n---\nHelp.")],
    check: Check::UnreadKey(check),
};

fn check(&UnreadKey { member, map, owner, .. }: &UnreadKey<'_>, file: File<'_>) -> Option<Fault> {
    match (owner, member.key.as_str()) {
        (Owner::Agent, "disallowedTools" | "disallowed-tools") => {
            let fix = "List the tools that the agent may use under `tools`.";
            if map.get("tools").is_some_and(|tools| !may_grant_any(&entries(tools), &entries(&member.value))) {
                let message = "is ignored, but `tools` leaves those tools out anyway";
                return Some(RULE.at_key(member, message, "Leave it.").into_note(Code::OtherProgram));
            }
            let fault = RULE.at_key(member, "is ignored, so the agent keeps those tools", fix);
            Some(if map.member("tools").is_some() { file.unless_claudes(fault) } else { file.note_if_claudes(fault) })
        }
        (Owner::Server { .. }, "disabledTools" | "disabled_tools") if member.value.has_parts() => {
            let fix = "List the tools that it may use under `tools`.";
            Some(RULE.at_key(member, "is ignored, so the model gets those tools", fix))
        }
        _ => None,
    }
}

fn entries(list: &Node) -> Vec<&str> {
    let texts = list.items().iter().chain([list]).filter_map(Node::as_str);
    texts.flat_map(|text| text.split(',')).map(str::trim).collect()
}

/// What a server has is not known here, so any entry for a server may grant any tool of one.
fn may_grant_any(listed: &[&str], denied: &[&str]) -> bool {
    let granted: std::collections::HashSet<_> = listed.iter().flat_map(|entry| tool::granted_by(entry)).collect();
    let has_a_server = listed.iter().any(|entry| entry.contains('/') && !tool::is_vs_codes(entry));
    let is_kept = |entry: &&str| match &tool::granted_by(kind_and_argument(entry).0)[..] {
        [] => has_a_server && !tool::claude_tools().any(|own| own == *entry),
        tools => tools.iter().any(|tool| granted.contains(tool)),
    };
    listed.contains(&"*") || denied.iter().any(is_kept)
}
