//! From a tree of files to the effective state: roots, trust, settings and plugins first, then one module per kind.

mod agents;
mod changes;
mod claims;
mod commands;
mod contents;
mod context;
mod extensions;
pub(crate) mod facts;
mod flags;
mod hook_checks;
mod hook_script;
mod hooks;
mod instructions;
mod listed_hook;
mod loads;
mod lsp;
mod mcp;
mod named_paths;
mod options;
mod permissions;
mod plugins;
mod policy;
mod prompt;
mod reach;
mod reader;
mod release;
mod resolver;
mod review;
mod roots;
mod sandbox;
mod sdk_options;
mod settings;
mod skills;
mod source;
mod start;
mod startable;
mod state;
mod tasks;
mod trust;
mod unread;
mod windows;
mod workspace;

use std::path::Path;

pub(crate) use changes::Change;
pub(crate) use listed_hook::hook_site;
pub(crate) use mcp::BUILT_IN_SERVERS;
pub(crate) use named_paths::named_paths;
pub use options::Options;
pub use permissions::{
    Permission, PermissionDecision, PermissionEffect, PermissionFactor, PermissionFactorKind, PermissionRule,
    PermissionSource, PermissionSubject,
};
pub use prompt::{PromptPart, PromptPartKind};
pub(crate) use resolver::Resolver;
pub(crate) use review::Review;
pub(crate) use roots::working_folder;
pub use sdk_options::{SdkOptions, SdkTrust};
pub use state::{
    AgentRun, AgentTools, BuiltIn, BuiltInItem, CarriedOptions, CheckoutCommand, CommandKind, HookKind, Origin,
    PromptSize, ResolvedAgent, ResolvedExtension, ResolvedHook, ResolvedInstruction, ResolvedLspServer,
    ResolvedMcpServer, ResolvedPlugin, ResolvedSkill, Roots, Sandbox, SandboxAccess, SandboxEnforcement, SandboxPath,
    SkillListing, State, Status, Trust, Unseen, WatchPath,
};
pub use workspace::Workspace;

use crate::Result;
use crate::files::FileSystem;
use context::Context;

/// Says what Copilot loads when it starts in `dir`, and why not the rest.
///
/// Secrets are masked in the state. It fails only if `dir` is not a folder, or if a path that it is given is not UTF-8.
///
/// ```
/// use kendex_copilot::{Options, Status, resolve};
///
/// let mut options = Options::default(); // `Options::from_process()` for the real machine
/// options.in_memory = true;
/// options.home = Some("/home/me".into());
/// for (path, text) in [
///     ("/repo/.github/skills/lint/SKILL.md", "---\ndescription: Lints\n---\n"),
///     ("/home/me/.copilot/settings.json", r#"{"disabledSkills": ["lint"]}"#),
/// ] {
///     options.overlay.insert(path.into(), Some(text.into()));
/// }
///
/// let skill = &resolve("/repo", &options)?.skills[0];
/// assert_eq!(skill.status, Status::Disabled);
/// assert_eq!(skill.reason.as_ref().and_then(|reason| reason.key.as_deref()), Some("disabledSkills"));
/// # Ok::<(), kendex_copilot::Error>(())
/// ```
pub fn resolve(dir: impl AsRef<Path>, options: &Options) -> Result<State> {
    Workspace::new(dir, options)?.state()
}

/// [`resolve`], with a file system of the caller's in place of the disk.
pub fn resolve_in(files: &dyn FileSystem, dir: impl AsRef<Path>, options: &Options) -> Result<State> {
    Resolver::with_digests().state_in(files, dir.as_ref(), options)?.masked(options.max_threads)
}

/// [`resolve`] with nothing masked, for a program that starts or copies what a row names. Keep its state out of logs.
pub fn resolve_with_secrets(dir: impl AsRef<Path>, options: &Options) -> Result<State> {
    Workspace::new(dir, options)?.exact_state()
}

/// The exact text that each of the user's files adds to every request of a session in `dir`, in the order of the request.
///
/// No two parts overlap. Secrets in the files are not masked. It fails as [`resolve`] does.
pub fn prompt_parts(dir: impl AsRef<Path>, options: &Options) -> Result<Vec<PromptPart>> {
    Ok(state_with_prompt(dir.as_ref(), options)?.1)
}

pub(crate) fn state_with_prompt(dir: &Path, options: &Options) -> Result<(State, Vec<PromptPart>)> {
    let (files, mut resolver) = (options.still_files(dir), Resolver::default());
    let state = resolver.read(&files, &working_folder(&files, dir)?, options, false)?;
    Ok((state, resolver.prompt))
}

/// For the library's own judgements, which need exact values and no digests.
pub(crate) fn exact_state_in(files: &dyn FileSystem, dir: impl AsRef<Path>, options: &Options) -> Result<State> {
    Resolver::default().state_in(files, dir.as_ref(), options)
}
