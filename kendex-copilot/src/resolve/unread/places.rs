//! The places where people expect Copilot to look, and it does not (cases/skills/roots, cases/agents/roots,
//! cases/instructions/roots).

use crate::locations::{self as at, Location};
use crate::resolve::facts::MeantFor;

#[derive(Clone, Copy)]
pub(super) struct Lookalike {
    pub(super) path: &'static str,
    pub(super) meant_for: MeantFor,
    /// Where Copilot would read it.
    pub(super) belongs: &'static Location,
    /// Whether it may go there as it is.
    pub(super) can_move: bool,
}

pub(super) const fn stray(path: &'static str, belongs: &'static Location) -> Lookalike {
    Lookalike { path, meant_for: MeantFor::Copilot, belongs, can_move: true }
}

const fn to_rewrite(path: &'static str, belongs: &'static Location) -> Lookalike {
    Lookalike { can_move: false, ..stray(path, belongs) }
}

const fn of(program: &'static str, path: &'static str, belongs: &'static Location) -> Lookalike {
    Lookalike { meant_for: MeantFor::Other(program), ..to_rewrite(path, belongs) }
}

pub(super) const IN_PROJECT: &[Lookalike] = &[
    stray(".copilot/skills", &at::PROJECT_SKILLS),
    stray(".copilot/agents", &at::PROJECT_AGENTS),
    stray(".copilot/hooks", &at::PROJECT_HOOKS),
    stray(".copilot/hooks.json", &at::PROJECT_HOOKS),
    stray(".copilot/instructions", &at::SCOPED_INSTRUCTIONS),
    stray(".copilot/copilot-instructions.md", &at::REPOSITORY_INSTRUCTIONS),
    stray(".copilot/instructions.md", &at::REPOSITORY_INSTRUCTIONS),
    stray(".copilot/settings.json", &at::PROJECT_SETTINGS),
    to_rewrite(".copilot/config.json", &at::PROJECT_SETTINGS),
    stray(".copilot/mcp-config.json", &at::PROJECT_MCP_SERVERS),
    stray(".copilot/mcp.json", &at::PROJECT_MCP_SERVERS),
    stray(".copilot/lsp-config.json", &at::PROJECT_LSP_SERVERS),
    stray(".copilot/lsp.json", &at::PROJECT_LSP_SERVERS),
    stray(".github/chatmodes", &at::PROJECT_AGENTS),
    stray(".github/hooks.json", &at::PROJECT_HOOKS),
    stray(".github/mcp-config.json", &at::PROJECT_MCP_SERVERS),
    stray(".github/copilot-hooks", &at::PROJECT_HOOKS),
    stray(".mcp.jsonc", &at::DOT_MCP_SERVERS),
    stray(".mcp-config.json", &at::DOT_MCP_SERVERS),
    stray(".github/.mcp.json", &at::PROJECT_MCP_SERVERS),
    stray(".github/lsp-config.json", &at::PROJECT_LSP_SERVERS),
    stray(".github/instructions.md", &at::REPOSITORY_INSTRUCTIONS),
    stray(".github/copilot-instructions", &at::SCOPED_INSTRUCTIONS),
    stray(".github/copilot-settings.json", &at::PROJECT_SETTINGS),
    to_rewrite(".github/AGENTS.md", &at::AGENTS_FILE),
    to_rewrite(".github/copilot/config.json", &at::PROJECT_SETTINGS),
    stray(".github/copilot/mcp.json", &at::PROJECT_MCP_SERVERS),
    stray(".github/copilot/mcp-config.json", &at::PROJECT_MCP_SERVERS),
    stray(".github/copilot/lsp.json", &at::PROJECT_LSP_SERVERS),
    stray(".github/copilot/hooks", &at::PROJECT_HOOKS),
    stray(".github/copilot/hooks.json", &at::PROJECT_HOOKS),
    stray(".github/copilot/agents", &at::PROJECT_AGENTS),
    stray(".github/copilot/skills", &at::PROJECT_SKILLS),
    stray(".github/copilot/instructions", &at::SCOPED_INSTRUCTIONS),
    stray(".github/copilot/instructions.md", &at::REPOSITORY_INSTRUCTIONS),
    stray(".github/copilot/copilot-instructions.md", &at::REPOSITORY_INSTRUCTIONS),
    to_rewrite(".agents/agents", &at::PROJECT_AGENTS),
    stray("copilot-instructions.md", &at::REPOSITORY_INSTRUCTIONS),
    stray(".copilot-instructions.md", &at::REPOSITORY_INSTRUCTIONS),
    stray("copilot_instructions.md", &at::REPOSITORY_INSTRUCTIONS),
    stray(".github/workflows/copilot-instructions.md", &at::REPOSITORY_INSTRUCTIONS),
    stray(".github/workflows/instructions", &at::SCOPED_INSTRUCTIONS),
    stray(".vscode/copilot-instructions.md", &at::REPOSITORY_INSTRUCTIONS),
    stray("github/copilot-instructions.md", &at::REPOSITORY_INSTRUCTIONS),
    stray(".github/custom-agents", &at::PROJECT_AGENTS),
    stray(".github/copilot-agents", &at::PROJECT_AGENTS),
    stray(".github/subagents", &at::PROJECT_AGENTS),
    stray(".github/.agents", &at::PROJECT_AGENTS),
    stray(".github/copilot-skills", &at::PROJECT_SKILLS),
    stray(".github/.skills", &at::PROJECT_SKILLS),
    stray(".agents/skill", &at::SHARED_SKILLS),
    stray(".claude/skill", &at::CLAUDE_SKILLS),
    stray(".claude/agent", &at::CLAUDE_AGENTS),
    stray(".claude/command", &at::CLAUDE_COMMANDS),
    stray(".github/marketplace.json", &at::GITHUB_CATALOG),
    stray(".copilot-plugin/marketplace.json", &at::GITHUB_CATALOG),
    stray(".github/plugin.json", &at::GITHUB_MANIFEST),
    stray(".copilot-plugin/plugin.json", &at::GITHUB_MANIFEST),
    of("another program", ".agents/hooks", &at::PROJECT_HOOKS),
    of("another program", ".agents/hooks.json", &at::PROJECT_HOOKS),
    of("another program", ".agents/instructions", &at::SCOPED_INSTRUCTIONS),
    of("Antigravity", ".agent/skills", &at::SHARED_SKILLS),
    Lookalike { meant_for: MeantFor::LocalAgent, ..to_rewrite(".github/prompts", &at::PROJECT_SKILLS) },
    of("VS Code", ".vscode/mcp.json", &at::PROJECT_MCP_SERVERS),
    of("another program", ".github/commands", &at::PROJECT_SKILLS),
    of("Squad", ".squad/skills", &at::PROJECT_SKILLS),
    of("another program", "AGENT.md", &at::AGENTS_FILE),
    of("Codex", "AGENTS.override.md", &at::AGENTS_FILE),
    of("Claude Code", "CLAUDE.local.md", &at::CLAUDE_FILE),
    of("Cursor", ".cursorrules", &at::AGENTS_FILE),
];

/// Read at the root, and so not in a working folder below it.
pub(super) const AT_THE_ROOT_ONLY: &[Lookalike] = &[
    to_rewrite(at::PROJECT_HOOKS.path, &at::PROJECT_HOOKS),
    to_rewrite(at::PROJECT_SETTINGS.path, &at::PROJECT_SETTINGS),
    to_rewrite(at::LOCAL_SETTINGS.path, &at::LOCAL_SETTINGS),
];

pub(super) const IN_CONFIG: &[Lookalike] = &[
    stray("mcp.json", &at::USER_MCP_SERVERS),
    stray(".mcp.json", &at::USER_MCP_SERVERS),
    stray("lsp.json", &at::USER_LSP_SERVERS),
    stray("hooks.json", &at::USER_HOOKS),
    to_rewrite("settings.local.json", &at::USER_SETTINGS),
    stray("AGENTS.md", &at::USER_INSTRUCTIONS),
    stray("instructions.md", &at::USER_INSTRUCTIONS),
    to_rewrite("prompts", &at::USER_SKILLS),
    to_rewrite("commands", &at::USER_SKILLS),
];

pub(super) const IN_HOME: &[Lookalike] = &[
    of("Claude Code", ".claude/skills", &at::USER_SKILLS),
    of("Claude Code", ".claude/agents", &at::USER_AGENTS),
    of("Claude Code", ".claude/commands", &at::USER_SKILLS),
    of("Claude Code", ".claude/CLAUDE.md", &at::USER_INSTRUCTIONS),
    of("another program", ".agents/AGENTS.md", &at::USER_INSTRUCTIONS),
    of("another program", ".agents/agents", &at::USER_AGENTS),
    stray(".config/mcp-config.json", &at::USER_MCP_SERVERS),
];

const IN_THAT_FOLDER: &str = "a session that starts in your home folder";

/// A project's places, which people take for personal ones when they lie in the home folder.
pub(super) const OF_A_PROJECT_IN_HOME: &[Lookalike] = &[
    of(IN_THAT_FOLDER, at::REPOSITORY_INSTRUCTIONS.path, &at::USER_INSTRUCTIONS),
    of(IN_THAT_FOLDER, at::SCOPED_INSTRUCTIONS.path, &at::USER_SCOPED_INSTRUCTIONS),
    of(IN_THAT_FOLDER, at::AGENTS_FILE.path, &at::USER_INSTRUCTIONS),
    of(IN_THAT_FOLDER, at::PROJECT_AGENTS.path, &at::USER_AGENTS),
    of(IN_THAT_FOLDER, at::PROJECT_SKILLS.path, &at::USER_SKILLS),
    of(IN_THAT_FOLDER, at::PROJECT_HOOKS.path, &at::USER_HOOKS),
];
