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

#![allow(clippy::result_large_err, reason = "a refusal is a whole diagnostic, made at most once for an item")]

mod agent;
mod capability;
mod claude;
mod command;
mod declaration;
mod hook;
mod matcher;
mod name;
mod output;
pub(crate) mod powershell;
mod secret;
mod server;
mod skill;
mod tools;

pub use agent::render_agent;
pub(crate) use capability::SHARED_SKILLS;
pub use capability::{DeclarationKind, InstallCapability, InstallScope, InstallSupport, install_capabilities};
pub use command::skip_under_copilot;
pub(crate) use command::without_copilot_skip;
pub use declaration::{
    AgentDeclaration, ClaudeHook, Declarations, HookDeclaration, HookRegistration, InstallFile, McpServerDeclaration,
    SkillDeclaration, SkillDelivery, UnusableDeclaration,
};
pub use hook::render_hook;
pub(crate) use matcher::is_name_list;
pub(crate) use name::{DISABLED, TEMPORARY, is_plain_path, kebab_name};
pub use output::{RenderOptions, Rendered};
pub use server::render_mcp_server;
pub(crate) use server::server_entry;
pub use skill::render_skill;
pub(crate) use skill::render_skill_to;
pub(crate) use tools::CLAUDE_TOOLS;
