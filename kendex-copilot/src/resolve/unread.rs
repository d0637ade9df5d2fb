//! Files in places where people expect Copilot to look, and it does not.

use std::path::Path;

use super::Context;
use super::reader::Reader;
use crate::Severity::{self, Info, Warning};
use crate::locations::CONFIG_FOLDER;
use crate::{Diagnostic, DiagnosticCode};

/// The place, whether it can only be meant for Copilot, and where its content belongs.
type Lookalike = (&'static str, Severity, &'static str);

const IN_PROJECT: &[Lookalike] = &[
    (".copilot/skills", Warning, "`.github/skills`"),
    (".copilot/agents", Warning, "`.github/agents`"),
    (".copilot/hooks", Warning, "`.github/hooks`"),
    (".copilot/instructions", Warning, "`.github/instructions`"),
    (".copilot/copilot-instructions.md", Warning, "`.github/copilot-instructions.md`"),
    (".copilot/settings.json", Warning, "`.github/copilot/settings.json`"),
    (".copilot/config.json", Warning, "`.github/copilot/settings.json`"),
    (".copilot/mcp-config.json", Warning, "`.github/mcp.json`"),
    (".copilot/mcp.json", Warning, "`.github/mcp.json`"),
    (".vscode/mcp.json", Warning, "`.github/mcp.json`, under `mcpServers`"),
    (".github/prompts", Warning, "a skill in `.github/skills`"),
    (".github/chatmodes", Warning, "`.github/agents`"),
    (".github/commands", Info, "a skill in `.github/skills`"),
    (".github/hooks.json", Warning, "`.github/hooks`"),
    (".github/mcp-config.json", Warning, "`.github/mcp.json`"),
    (".github/.mcp.json", Warning, "`.github/mcp.json`"),
    (".github/AGENTS.md", Warning, "`AGENTS.md` at the root"),
    (".github/instructions.md", Warning, "`.github/copilot-instructions.md`"),
    (".github/copilot_instructions.md", Warning, "`.github/copilot-instructions.md`"),
    (".github/copilot-instruction.md", Warning, "`.github/copilot-instructions.md`"),
    (".github/copilot/config.json", Warning, "`.github/copilot/settings.json`"),
    (".github/copilot/mcp.json", Warning, "`.github/mcp.json`"),
    (".github/copilot/mcp-config.json", Warning, "`.github/mcp.json`"),
    (".github/copilot/hooks", Warning, "`.github/hooks`"),
    (".github/copilot/agents", Warning, "`.github/agents`"),
    (".github/copilot/skills", Warning, "`.github/skills`"),
    (".agents/agents", Warning, "`.github/agents`"),
    (".squad/skills", Info, "`.github/skills`"),
    ("copilot-instructions.md", Warning, "`.github/copilot-instructions.md`"),
    ("AGENT.md", Info, "`AGENTS.md`"),
    ("AGENTS.override.md", Info, "`AGENTS.md`"),
    ("CLAUDE.local.md", Info, "`CLAUDE.md`"),
    (".cursorrules", Info, "`AGENTS.md`"),
];

/// Read at the root, and so not in a working folder below it.
const AT_THE_ROOT_ONLY: &[Lookalike] = &[
    (".github/hooks", Warning, "the root's `.github/hooks`"),
    (".github/copilot/settings.json", Warning, "the root's `.github/copilot/settings.json`"),
    (".github/copilot/settings.local.json", Warning, "the root's `.github/copilot/settings.local.json`"),
];

const IN_CONFIG: &[Lookalike] = &[
    ("mcp.json", Warning, "`mcp-config.json` beside it"),
    (".mcp.json", Warning, "`mcp-config.json` beside it"),
    ("hooks.json", Warning, "the `hooks` folder beside it"),
    ("settings.local.json", Warning, "`settings.json` beside it"),
    ("AGENTS.md", Warning, "`copilot-instructions.md` beside it"),
    ("instructions.md", Warning, "`copilot-instructions.md` beside it"),
    ("prompts", Warning, "a skill in the `skills` folder beside it"),
    ("commands", Warning, "a skill in the `skills` folder beside it"),
];

const IN_HOME: &[Lookalike] = &[
    (".claude/skills", Info, "`~/.agents/skills`"),
    (".claude/agents", Info, "`~/.copilot/agents`"),
    (".claude/commands", Info, "a skill in `~/.agents/skills`"),
    (".claude/CLAUDE.md", Info, "`~/.copilot/copilot-instructions.md`"),
];

/// Files that are named in a report on one unread folder.
const FILES_SHOWN: usize = 20;

pub(super) fn report(context: &Context<'_>, reader: &mut Reader<'_>) {
    let roots = &context.places.roots;
    let below_root = (roots.cwd != roots.root).then_some(&roots.cwd);
    let bases = [
        (Some(&roots.root), IN_PROJECT),
        (below_root, IN_PROJECT),
        (
            below_root.filter(|cwd| **cwd != context.places.hook_root && **cwd != context.places.settings_root),
            AT_THE_ROOT_ONLY,
        ),
        (roots.config_folder.as_ref(), IN_CONFIG),
        (roots.home.as_ref(), IN_HOME),
    ];
    let config = roots.config_folder.as_ref().and_then(|config| reader.real(config));
    for (base, lookalikes) in bases.into_iter().filter_map(|(base, lookalikes)| Some((base?, lookalikes))) {
        let top = reader.list(base);
        let in_config = config.as_ref().is_some_and(|config| *config == base.join(CONFIG_FOLDER));
        for (relative, severity, place) in lookalikes {
            let (first, rest) = relative.split_once('/').unwrap_or((relative, ""));
            let has = |listing: &[(String, _)], name: &str| listing.iter().any(|(found, _)| found == name);
            let second = rest.split('/').next().filter(|second| !second.is_empty());
            if !has(&top, first)
                || (in_config && first == CONFIG_FOLDER)
                || second.is_some_and(|second| !has(&reader.list(&base.join(first)), second))
            {
                continue;
            }
            let path = base.join(relative);
            if !reader.exists(&path) || reader.has_read(&path) {
                continue;
            }
            for file in files_at(reader, &path) {
                let message = format!("the Copilot CLI does not read `{relative}` here");
                let diagnostic = Diagnostic::new(*severity, DiagnosticCode::UnreadFile, message).in_file(file);
                reader.report(diagnostic.with_fix(format!("If it is meant for the CLI, move it to {place}.")));
            }
        }
    }
}

/// The file itself, or the first few files or bundles of the folder.
fn files_at(reader: &mut Reader<'_>, path: &Path) -> Vec<std::path::PathBuf> {
    if !reader.is_folder(path) {
        return vec![path.to_owned()];
    }
    let listing = reader.list(path);
    let shown =
        listing.iter().filter(|(name, _)| !name.starts_with('.')).take(FILES_SHOWN).map(|(name, _)| path.join(name));
    shown.map(|entry| Some(entry.join("SKILL.md")).filter(|skill| reader.exists(skill)).unwrap_or(entry)).collect()
}
