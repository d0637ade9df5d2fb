//! The recorded answers about tools: what an agent is offered, and whether a call runs.

use kendex_copilot::{AgentRun, State, Value};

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
    let agrees = ours == named || (!granted.fallback_tools.is_empty() && granted.fallback_tools == named);
    (!agrees).then(|| format!("CLI {theirs:?}, library {ours:?}"))
}
