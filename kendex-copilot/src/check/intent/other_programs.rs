//! The signs that a file is written for Claude Code or another program, and not for Copilot.

use std::path::Path;

use super::Intent;
use crate::checkout::{CheckedKind, is_another_programs_name};
use crate::diagnostic::Concern;
use crate::files::{FileSystem, locate};
use crate::limits::FILE_BYTES;
use crate::locations::{self, CLAUDE_FOLDER, ConfigKind, PROJECT_FOLDER, Scope};
use crate::syntax::frontmatter::Frontmatter;
use crate::text::Text;
use crate::vocabulary::tool::{FORMER_VS_CODE_ENTRIES, is_vs_codes};
use crate::{Diagnostic, DiagnosticCode as Code};

/// Each place in `.claude`, with the one that a project uses if it keeps Copilot's items apart.
const COPILOTS_PLACES: [(&str, &str); 5] = [
    ("agents", "agents"),
    ("commands", "prompts"),
    ("rules", "instructions"),
    ("settings.json", "hooks"),
    ("skills", "skills"),
];

impl Intent<'_> {
    /// As `hooks/codex-hooks.json`, `agents/plan-claude.agent.md` and `opencode-assets/skills` are, or a package for pi.
    pub(super) fn is_collected_for_another_program(&self, path: &Path) -> bool {
        let is_a_program = |word: &str| word == "claude" || is_another_programs_name(word);
        let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        // An agent called `claude-api` is about that program, and may well be for Copilot.
        let words = name.split('.').next().unwrap_or_default().split(['-', '_']);
        let mut telling = words.skip(usize::from(!name.ends_with(".json")));
        let folder = self.checkout.relative(&self.part.path).filter(|_| !self.search.is_named(&self.part.path));
        let is_in_theirs = folder.filter(|folder| !folder.is_empty()).is_some_and(|folder| {
            let package = || self.checkout.document(&self.part.path.join("package.json"));
            !folder.contains("copilot")
                && (folder.split(['/', '-', '_']).any(is_a_program)
                    || package().is_some_and(|it| it.get("pi").is_some()))
        });
        let has_opencodes_mode = || {
            let start = self.checkout.read_start(path, 4 << 10).unwrap_or_default();
            ["\nmode: subagent", "\nmode: primary"]
                .iter()
                .any(|line| memchr::memmem::find(&start, line.as_bytes()).is_some())
        };
        !self.search.is_asked_for(path) && (telling.any(is_a_program) || is_in_theirs || has_opencodes_mode())
    }

    pub(super) fn is_another_programs_edition(&self, path: &Path) -> bool {
        self.signs.has_listed_namesake
            && !self.search.is_asked_for(path)
            && self.has_any(&self.checkout.root, &[locations::GITHUB_CATALOG.path])
            && !self.has_copilots(&self.part.path, ConfigKind::Plugin, Scope::Plugin)
    }

    pub(super) fn is_the_editors_chat_mode(&self, path: &Path) -> bool {
        let is_for_the_editor = || {
            let text = Text::decode(self.checkout.read(path, FILE_BYTES).unwrap_or_default());
            let keys = Frontmatter::find(&text).and_then(|block| block.parse()).ok();
            let tools = keys.and_then(|keys| keys.get("tools")?.string_or_strings().ok()).unwrap_or_default();
            tools.iter().any(|name| is_vs_codes(name) || FORMER_VS_CODE_ENTRIES.contains(&name.as_str()))
                || text.contains("DO NOT EDIT")
        };
        path.parent().is_some_and(|folder| folder.ends_with("chatmodes"))
            && !self.search.is_asked_for(path)
            && is_for_the_editor()
    }

    /// Claude Code reads only `.lsp.json`, in a form that Copilot passes over (cases/lsp/plugin-file-order).
    pub(super) fn has_other_language_servers(&self, path: &Path) -> bool {
        let others = [locations::PLUGIN_LSP_SERVERS.path, locations::PLUGIN_GITHUB_LSP_SERVERS.path];
        path.ends_with(locations::PLUGIN_DOT_LSP_SERVERS.path)
            && path.parent().is_some_and(|plugin| self.has_any(plugin, &others))
    }

    /// Whether Claude Code is more lenient in this. A missing script or broken JSON is a fault there too.
    pub(super) fn may_suit_claude(&self, found: &Diagnostic, path: &Path) -> bool {
        let is_markdown = path.extension().is_some_and(|ending| ending == "md");
        let is_in_claudes_folder = self.checkout.relative(path).is_some_and(|own| own.contains(".claude/plugins/"));
        match found.code {
            _ if is_in_claudes_folder => true,
            _ if path.to_string_lossy().ends_with(".agent.md") => false,
            Code::InvalidYaml
            | Code::WrongType
            | Code::MissingFrontmatter
            | Code::InvalidName
            | Code::LimitExceeded => is_markdown,
            Code::MissingKey | Code::UnreadFile if is_markdown => true,
            Code::SkillsOverBudget | Code::RejectedPath => true,
            Code::MatcherNeverMatches if found.concern == Concern::RightForClaude => true,
            _ if found.concern == Concern::GraveButRightForClaude => true,
            // Claude Code has hooks of more types.
            Code::InvalidValue => {
                !is_markdown
                    && found.key.as_deref() == Some("type")
                    && path.starts_with(self.part.path.join(CLAUDE_FOLDER))
            }
            _ => matches!(found.key.as_deref(), Some("extensionToLanguage" | "lspServers")),
        }
    }

    pub(super) fn is_claudes_alone(&mut self, path: &Path) -> bool {
        let root = &self.checkout.root;
        let mut inside = path.ancestors().take_while(|above| above != root);
        let entry = inside.find(|above| above.parent().is_some_and(|parent| parent.ends_with(CLAUDE_FOLDER)));
        let place = match (entry, self.part.kind) {
            // A link may lead to what all programs share.
            (Some(_), _) if locate(self.checkout, path) != path => return false,
            (Some(entry), _) => entry,
            (None, CheckedKind::Plugin | CheckedKind::Marketplace) => &self.part.path,
            (None, _) => return false,
        };
        if let Some(known) = self.claudes_alone.get(place) {
            return *known;
        }
        let is_alone = match entry {
            Some(entry) => self.is_entry_for_claude_alone(entry).unwrap_or(false),
            None => self.is_plugin_for_claude_alone(place),
        };
        *self.claudes_alone.entry(place.into()).or_insert(is_alone)
    }

    /// People who have only Copilot use `.claude/skills` too, so there must be a sign of Claude Code itself.
    fn is_entry_for_claude_alone(&self, entry: &Path) -> Option<bool> {
        let (name, project) = (entry.file_name()?.to_str()?, entry.parent()?.parent()?);
        let signs = ["CLAUDE.md", ".claude/CLAUDE.md", ".claude/settings.json", ".claude/settings.local.json"];
        self.has_any(project, &signs).then_some(())?;
        let own = COPILOTS_PLACES.iter().find(|(claudes, _)| *claudes == name);
        let own = own.map(|(_, own)| project.join(PROJECT_FOLDER).join(own));
        if let Some(own) = own.filter(|own| self.checkout.kind(own).is_ok()) {
            let entries = self.checkout.list(&own).unwrap_or_default();
            let mut paths = entries.iter().map(|(name, _)| own.join(name));
            return Some(!paths.any(|path| locate(self.checkout, &path).starts_with(entry)));
        }
        let written = format!("{CLAUDE_FOLDER}/{name}");
        let says_so = |line: &str| line.contains(&written) && line.contains("copilot");
        let is_for_copilot = self.text(&project.join(".github/copilot-instructions.md")).contains(&written)
            || self.text(entry).contains("copilot")
            || ["README.md", "AGENTS.md", "CLAUDE.md"]
                .iter()
                .any(|page| self.text(&project.join(page)).lines().any(says_so));
        Some(!is_for_copilot)
    }

    /// Copilot installs from `.claude-plugin` too, so only the README tells whom such a plugin is offered to.
    fn is_plugin_for_claude_alone(&self, folder: &Path) -> bool {
        let folders = [folder, &self.checkout.root];
        let readme = folders.map(|folder| self.text(&folder.join("README.md"))).concat();
        let has_copilots = |folder: &&Path| {
            self.has_copilots(folder, ConfigKind::Plugin, Scope::Plugin)
                || self.has_copilots(folder, ConfigKind::Marketplace, Scope::Marketplace)
        };
        readme.contains("claude")
            && !["copilot plugin", "copilot cli", "copilot-cli"].iter().any(|words| readme.contains(words))
            && !folders.iter().any(has_copilots)
    }

    /// Whether the folder has a manifest or a catalog that Claude Code does not read.
    fn has_copilots(&self, folder: &Path, kind: ConfigKind, scope: Scope) -> bool {
        let own = locations::of(kind, scope).filter(|place| !place.path.starts_with(CLAUDE_FOLDER));
        self.has_any(folder, &Vec::from_iter(own.map(|place| place.path)))
    }
}
