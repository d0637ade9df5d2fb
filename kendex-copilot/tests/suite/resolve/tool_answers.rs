//! The recorded answers about tools: what an agent is offered, and whether a call runs.

use kendex_copilot::{AgentRun, PermissionDecision, PermissionFactorKind, State, Value};

/// An offline prompt run has none of these, whatever an agent's list says.
const NEVER_OFFERED: [&str; 3] = ["web_fetch", "web_search", "ask_user"];

/// How the library's answer differs from the CLI's, if it does.
pub(super) fn agent_difference(state: &State, agent: &Value, as_subagent: bool, theirs: &Value) -> Option<String> {
    let mut run = AgentRun::default();
    run.subagent = as_subagent;
    let granted = state.agent_tools(agent.as_str().unwrap(), &run).unwrap();
    let theirs: Vec<_> = theirs.as_list().unwrap().iter().filter_map(Value::as_str).collect();
    let ours: Vec<_> = granted.tools.iter().filter(|tool| !NEVER_OFFERED.contains(&tool.as_str())).collect();
    // Only a running server knows its tools, and so whether an entry falls back on a built-in one.
    let of_whole_server = |tool: &&str| {
        granted.mcp_servers.iter().any(|server| tool.starts_with(&format!("{}-", server.replace('.', "-"))))
    };
    let named: Vec<_> =
        theirs.iter().copied().filter(|tool| !of_whole_server(tool) && !NEVER_OFFERED.contains(tool)).collect();
    let fallen_back = granted.fallback_tools.iter().filter(|tool| !NEVER_OFFERED.contains(&tool.as_str()));
    let mut fallen_back: Vec<_> = fallen_back.chain(ours.iter().copied().filter(|tool| !tool.contains('-'))).collect();
    fallen_back.sort();
    let agrees = ours == named || (!granted.fallback_tools.is_empty() && fallen_back == named);
    (!agrees).then(|| format!("CLI {theirs:?}, library {ours:?}"))
}

pub(super) fn permission_difference(state: &State, call: &Value, theirs: &Value) -> Option<String> {
    let (tool, arguments) = match call.as_str() {
        Some(command) => ("bash", Value::Map([("command", Value::from(command))].into_iter().collect())),
        None => (call.get("tool").and_then(Value::as_str).unwrap(), call.get("args").cloned().unwrap_or(Value::Null)),
    };
    let ours = state.permission_for(tool, &arguments);
    let agrees = match ours.decision {
        // Only a running server knows which of its tools are marked as reading, and only a hook what it answers.
        PermissionDecision::Unknown => {
            ours.message.contains("readOnlyHint")
                || ours.depends_on.iter().any(|factor| factor.kind == PermissionFactorKind::Hook)
        }
        decision => Some(decision.to_string().as_str()) == theirs.as_str(),
    };
    (!agrees).then(|| format!("CLI {theirs}, library {}: {}", ours.decision, ours.message))
}
