//! What the GitHub Copilot CLI loads and why, safe installs, hook guards and headless runs.
//!
//! | To | Start with |
//! | --- | --- |
//! | Learn what loads in a folder, and why not | [`resolve()`], or [`Workspace`] in an editor |
//! | Gate a repository in CI | [`check`] |
//! | Parse or write one file | [`model`] |
//! | Install agents, skills, hooks and servers | [`install`], with the declarations of [`render`] |
//! | Write a hook | [`guard`] |
//! | Start the CLI and follow its output | [`headless`] |
//! | See what past sessions used, and what each file costs | [`sessions`], [`prompt_parts`] |
//! | Find skills for a coordinator | [`routing`] |
//! | Follow an SDK session's folders | [`SdkDirectories`] |
//!
//! Structs may gain fields, so build one with `new` or `default` and then assign to its fields. Bad configuration is a
//! [`Diagnostic`] in the result; an [`Error`] means that the call itself could not be done.

#![allow(clippy::result_large_err, reason = "a refusal is a whole diagnostic, made at most once for an item")]

#[cfg(feature = "bridge")]
#[doc(hidden)]
pub mod bridge;
#[cfg(feature = "capi")]
mod capi;
pub mod check;
mod checkout;
mod diagnostic;
mod edit;
pub mod editor;
mod error;
pub mod files;
mod git;
pub mod guard;
pub mod headless;
mod import;
mod inert;
pub mod install;
mod limits;
mod lint;
mod locations;
mod mask;
pub mod model;
mod overview;
mod paths;
mod pattern;
pub mod render;
mod resolve;
pub mod routing;
mod rules;
mod scope;
mod sdk;
mod secret;
pub mod sessions;
mod shell;
mod syntax;
mod text;
mod threads;
mod value;
mod version;
mod vocabulary;
mod wire;
mod write;

pub use diagnostic::{Diagnostic, DiagnosticCode, FileEdit, FixSafety, Position, Reason, Severity, Span, TextEdit};
pub use error::{Error, ErrorCode, Result};
pub use inert::printable;
pub use locations::ConfigKind;
pub use mask::mask_secrets;
pub use overview::{ItemKind, ItemStory, StateItem, Why};
pub use resolve::{
    AgentRun, AgentTools, BuiltIn, BuiltInItem, CarriedOptions, CheckoutCommand, CommandKind, HookKind, Options,
    Origin, Permission, PermissionDecision, PermissionEffect, PermissionFactor, PermissionFactorKind, PermissionRule,
    PermissionSource, PermissionSubject, PromptPart, PromptPartKind, PromptSize, ResolvedAgent, ResolvedExtension,
    ResolvedHook, ResolvedInstruction, ResolvedLspServer, ResolvedMcpServer, ResolvedPlugin, ResolvedSkill, Roots,
    Sandbox, SandboxAccess, SandboxEnforcement, SandboxPath, SdkOptions, SdkTrust, SkillListing, State, Status, Trust,
    Unseen, WatchPath, Workspace, prompt_parts, resolve, resolve_in, resolve_with_secrets,
};
pub use rules::{CliVersion, Mode, Platform};
pub use sdk::{SdkDirectories, SdkUpdate, StagedHooks, sdk_skill_grants};
pub use secret::mask_value;
pub use value::{Map, Value};
pub use version::library_version;
pub use vocabulary::{EventSpelling, HookEvent};

/// Compiles the Rust sample of the README.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;
