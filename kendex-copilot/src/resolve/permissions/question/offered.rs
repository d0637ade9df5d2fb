//! A tool that the model does not see cannot be called, whatever is allowed (cases/permissions/hidden-tools).

use super::PermissionEffect::{Deny, Only};
use super::PermissionSubject::{Agent, Tool};
use super::{Judge, Permission, PermissionRule};
use crate::AgentRun;
use crate::diagnostic::quoted;
use crate::vocabulary::tool;

/// `server` is the tool's, if it has one.
pub(super) fn refusal(judge: &Judge<'_>, tool: &str, server: Option<&str>) -> Option<Permission> {
    let names_it = |rule: &&PermissionRule| names(rule.pattern.as_deref().unwrap_or_default(), tool, server);
    let available = || judge.session(Only).about(Tool);
    let hidden_by = (judge.session(Deny).about(Tool).find(names_it))
        .or_else(|| available().next().filter(|_| !available().any(|rule| names_it(&rule))))
        .or_else(|| judge.session(Only).about(Agent).find(|rule| agent_lacks(judge, rule, tool, server)))?;
    Some(Permission::by(hidden_by, &format!("the tool {}", quoted(tool))))
}

/// Whether an entry of `--available-tools` or `--excluded-tools` names the tool.
fn names(entry: &str, tool: &str, server: Option<&str>) -> bool {
    let (kind, name) = entry.split_once(':').map_or((None, entry), |(kind, name)| (Some(kind), name));
    let is_of_kind = kind.is_none_or(|kind| kind == if server.is_some() { "mcp" } else { "builtin" });
    let is_its_server = server.is_some_and(|server| name.trim_end_matches("/*").eq_ignore_ascii_case(server));
    let is_its_name = name.replace('/', "-") == tool || (name, tool) == ("grep", "rg");
    is_of_kind && (is_its_name || is_its_server || (kind.is_some() && name == "*"))
}

fn agent_lacks(judge: &Judge<'_>, rule: &PermissionRule, name: &str, server: Option<&str>) -> bool {
    // The call itself shows which family of models makes it.
    let model = tool::is_for_gpt_models(name).then(|| "gpt-5".to_owned());
    let run = AgentRun { subagent: false, model };
    judge.state.agent_tools(rule.pattern.as_deref().unwrap_or_default(), &run).is_ok_and(|granted| {
        let has_server = granted.mcp_servers.iter().any(|whole| Some(whole.as_str()) == server);
        let has_tool = granted.tools.iter().chain(&granted.fallback_tools).any(|tool| tool.eq_ignore_ascii_case(name));
        !(granted.unrestricted || has_server || has_tool || name == "task_complete")
    })
}
