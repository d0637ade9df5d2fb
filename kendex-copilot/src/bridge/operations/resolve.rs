use std::path::PathBuf;

use super::{Held, Hold, Kept};
use crate::{
    AgentRun, AgentTools, Diagnostic, HookEvent, Options, Permission, PromptPart, ResolvedHook, ResolvedInstruction,
    State, StateItem, Value, Why, Workspace, prompt_parts, resolve, resolve_with_secrets,
};

operations! {
    #[disk]
    fn resolve(dir: PathBuf; options: Options) -> Kept<State> = Kept(resolve(dir, &options)?.into());
    #[disk]
    fn resolve_with_secrets(dir: PathBuf; options: Options) -> Kept<State> =
        Kept(resolve_with_secrets(dir, &options)?.into());
    #[disk]
    fn prompt_parts(dir: PathBuf; options: Options) -> Vec<PromptPart> = prompt_parts(dir, &options)?;

    fn State::items(this: Kept<State>) -> Vec<StateItem> = this.items();
    #[disk]
    fn State::why(this: Kept<State>, name: String) -> Why = this.why(&name)?;
    fn State::hooks_for(this: Kept<State>, event: HookEvent, subject: Option<String>) -> Vec<ResolvedHook> =
        this.hooks_for(event, subject.as_deref());
    fn State::agent_tools(this: Kept<State>, agent: String; run: AgentRun) -> AgentTools =
        this.agent_tools(&agent, &run)?;
    #[disk]
    fn State::permission_for(this: Kept<State>, tool: String, arguments: Value) -> Permission =
        this.permission_for(&tool, &arguments);
    #[disk]
    fn State::instructions_for(this: Kept<State>, path: PathBuf) -> Vec<ResolvedInstruction> =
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
    fn Workspace::state(this: Held<Workspace>) -> Kept<State> = Kept(this.state()?.into());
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
