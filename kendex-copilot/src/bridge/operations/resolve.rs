use std::path::PathBuf;

use super::{Held, Hold};
use crate::{
    AgentRun, AgentTools, Diagnostic, HookEvent, Options, Permission, ResolvedHook, ResolvedInstruction, State, Value,
    Workspace, resolve,
};

operations! {
    #[disk]
    fn resolve(dir: PathBuf; options: Options) -> State = resolve(dir, &options)?;

    #[unread(skills, agents, instructions, commands, watch, diagnostics)]
    #[unread(agent_hooks, agent_mcp_servers, plugins, extensions)]
    fn State::hooks_for(this: State, event: HookEvent, subject: Option<String>) -> Vec<ResolvedHook> =
        this.hooks_for(event, subject.as_deref());
    #[unread(skills, instructions, hooks, commands, watch, diagnostics)]
    #[unread(agent_hooks, agent_mcp_servers, plugins, extensions)]
    #[rows_named(agents(id, display_name), agent)]
    fn State::agent_tools(this: State, agent: String; run: AgentRun) -> AgentTools = this.agent_tools(&agent, &run)?;
    #[disk]
    #[unread(instructions, hooks, commands, watch, diagnostics)]
    #[unread(agent_hooks, agent_mcp_servers, plugins, extensions)]
    #[row_fields(skills(path, origin, status))]
    #[rows_named(agents(id, display_name), permission_rules(pattern))]
    fn State::permission_for(this: State, tool: String, arguments: Value) -> Permission =
        this.permission_for(&tool, &arguments);
    #[disk]
    #[unread(skills, agents, hooks, commands, watch, diagnostics)]
    #[unread(agent_hooks, agent_mcp_servers, plugins, extensions)]
    #[unread(mcp_servers, lsp_servers, permission_rules)]
    fn State::instructions_for(this: State, path: PathBuf) -> Vec<ResolvedInstruction> =
        this.instructions_for(path);

    #[disk]
    fn Workspace::new(dir: PathBuf; options: Options) -> Hold<Workspace> = Hold(Workspace::new(dir, &options)?);
    #[disk]
    fn Workspace::set_text(this: Held<Workspace>, path: PathBuf, text: String) = this.set_text(path, &text);
    #[disk]
    fn Workspace::close(this: Held<Workspace>, path: PathBuf) = this.close(path);
    /// Takes note that these files or folders have changed on disk, or without `paths` that anything may have.
    #[disk]
    fn Workspace::refresh(this: Held<Workspace>, paths: Option<Vec<PathBuf>>) = match paths {
        Some(paths) => this.refresh_paths(&paths),
        None => this.refresh(),
    };
    #[disk]
    fn Workspace::is_affected_by(this: Held<Workspace>, paths: Vec<PathBuf>) -> bool = this.is_affected_by(&paths);
    #[disk]
    fn Workspace::state(this: Held<Workspace>) -> State = this.state()?;
    #[disk]
    fn Workspace::diagnostics(this: Held<Workspace>) -> Vec<Diagnostic> = this.diagnostics()?;
    #[disk]
    fn Workspace::instructions_for(this: Held<Workspace>, path: PathBuf) -> Vec<ResolvedInstruction> =
        this.instructions_for(path)?;
}

// The `overlay` and `in_memory` options stand in for a file system, and options left out come from the process.
rust_only! { resolve_in, State::instructions_for_in, Options::from_process }

// The bindings' `refresh` takes the paths.
rust_only! { Workspace::refresh_paths }
