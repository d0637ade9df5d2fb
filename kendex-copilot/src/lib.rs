//! What the GitHub Copilot CLI loads and why, safe installs, hook guards and headless runs.

#[cfg(feature = "bridge")]
#[doc(hidden)]
pub mod bridge;
#[cfg(feature = "capi")]
mod capi;
mod diagnostic;
mod error;
pub mod files;
pub mod guard;
pub mod headless;
pub mod install;
mod limits;
pub mod model;
mod paths;
mod pattern;
pub mod render;
mod resolve;
pub mod routing;
mod rules;
mod sdk;
mod syntax;
mod value;
mod vocabulary;
mod wire;

pub use diagnostic::{Diagnostic, DiagnosticCode, Position, Reason, Severity, Span};
pub use error::{Error, ErrorCode, Result};
pub use resolve::{
    AgentRun, AgentTools, BuiltIn, BuiltInItem, HookKind, Options, Origin, ResolvedAgent, ResolvedHook,
    ResolvedInstruction, ResolvedMcpServer, ResolvedPlugin, ResolvedSkill, Roots, SdkOptions, State, Status, Trust,
    WatchPath, Workspace, resolve, resolve_in,
};
pub use rules::{CliVersion, Mode, Platform};
pub use sdk::{SdkDirectories, SdkUpdate, StagedHooks, sdk_skill_grants};
pub use value::{Map, Value};
pub use vocabulary::{EventSpelling, HookEvent};
