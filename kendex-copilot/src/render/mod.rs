//! Portable declarations as Copilot's files: a declaration in, text and warnings out. Nothing here touches the disk.
//!
//! # Render a read-only agent
//!
//! ```
//! use kendex_copilot::render::{AgentDeclaration, RenderOptions, render_agent};
//!
//! let mut agent = AgentDeclaration::new("team/Reviewer", "Reviews code", "Be kind.\n");
//! agent.allow_tools = Some(vec!["Read".into(), "Grep".into()]);
//! let rendered = render_agent(&agent, &RenderOptions::default());
//! assert_eq!(rendered.files[0].path, ".github/agents/team-reviewer.agent.md");
//! assert!(rendered.files[0].content.contains("tools:\n- read\n- grep\n"));
//! ```

mod agent;
mod capability;
mod claude;
mod command;
mod declaration;
mod files;
mod hook;
mod matcher;
pub(crate) mod native;
mod output;
mod plugin;
pub(crate) mod powershell;
mod server;
pub(crate) mod shipping;
mod skill;
mod tools;

pub use agent::render_agent;
pub use capability::{InstallCapability, InstallSupport, install_capabilities};
pub use command::skip_under_copilot;
pub use declaration::{
    AgentDeclaration, ClaudeHook, DeclarationSource, Declarations, HookDeclaration, HookRegistration, InstallFile,
    McpServerDeclaration, NativeDeclaration, SkillDeclaration, SkillDelivery, UnusableDeclaration,
};
pub(crate) use files::too_much;
pub(crate) use hook::hook_parts;
pub use hook::render_hook;
pub(crate) use matcher::is_name_list;
pub(crate) use output::Parts;
pub use output::{RenderOptions, Rendered};
pub(crate) use plugin::{PLACE_KEYS, manifest_parts};
pub use server::render_mcp_server;
pub(crate) use server::server_parts;
pub use skill::render_skill;
pub(crate) use skill::render_skill_to;

pub use crate::scope::{DeclarationKind, InstallScope};
