//! Declarations from Copilot's own files, and from those of other tools.

mod agent;
mod copilot;
mod folder;
mod hook_needs;
mod hooks;
mod importer;
mod kendex;
mod merge;
mod prompts;
mod servers;
mod table;
mod variables;

use std::path::Path;

use importer::{Importer, unreadable};
pub use merge::merge_declarations;
use serde::{Deserialize, Serialize};

use crate::render::Declarations;
use crate::{DiagnosticCode, Error, ErrorCode, Result};

/// A kind of file that declarations can be read from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum DeclarationFormat {
    /// `kendex.toml`, with the local source folders that it names.
    Kendex,
    /// One of Claude Code's agent files, or a folder of them such as `.claude/agents`.
    ClaudeAgents,
    /// The `hooks` of Claude Code's `settings.json`. Each event becomes a hook, such as `claude-pre-tool-use`.
    ClaudeHooks,
    /// Claude Code's `.mcp.json`.
    ClaudeMcp,
    /// VS Code's `mcp.json`.
    VscodeMcp,
    /// A folder with `agents/`, `skills/`, `instructions/`, `hooks/` and files of servers, all taken as they are.
    Copilot,
    /// One of VS Code's prompt files, or a folder of them such as `.github/prompts`. Each becomes a skill.
    VscodePrompts,
}

/// Reads the declarations in a file or a folder.
///
/// An item that cannot be read is listed as [`unusable`](Declarations::unusable), with the cause.
///
/// # Errors
///
/// If the file as a whole cannot be read, is empty or is of another kind. It never counts as declaring nothing,
/// which would ask for a removal.
pub fn read_declarations(path: impl AsRef<Path>, format: DeclarationFormat) -> Result<Declarations> {
    let path = std::path::absolute(&path).map_err(|error| Error::io(&path, &error))?;
    let mut importer = Importer::default();
    let read = match format {
        DeclarationFormat::Kendex => kendex::read,
        DeclarationFormat::ClaudeAgents => agent::read_claude,
        DeclarationFormat::ClaudeHooks => hooks::read_settings,
        DeclarationFormat::ClaudeMcp => servers::read_claude,
        DeclarationFormat::VscodeMcp => servers::read_vscode,
        DeclarationFormat::Copilot => copilot::read,
        DeclarationFormat::VscodePrompts => prompts::read,
    };
    read(&mut importer, &path).map_err(|cause| {
        let code = match cause.code {
            DiagnosticCode::MissingPath => ErrorCode::NotFound,
            DiagnosticCode::Unreadable => ErrorCode::Io,
            DiagnosticCode::LimitExceeded => ErrorCode::LimitExceeded,
            _ => ErrorCode::InvalidInput,
        };
        Error::new(code, cause.to_string()).at(&path)
    })?;
    Ok(importer.finish())
}
