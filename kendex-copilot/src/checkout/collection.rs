//! Items that lie where Copilot does not look, for people to install: a collection of skills or agents.

use std::path::{Path, PathBuf};

use super::Checkout;
use crate::files::{FileKind, FileSystem};
use crate::locations::{self as at, Layout, Location, SKILL_FILE};

/// How many levels of folders, such as categories, may lie between a folder of items and an item.
const DEPTH: usize = 3;
/// Enough of a file to tell what it tries to be.
const START_BYTES: usize = 16 << 10;

/// The folders that `install` takes items from. A configuration folder has the same.
const FOLDERS: [Location; 4] = [at::USER_SKILLS, at::USER_AGENTS, at::USER_SCOPED_INSTRUCTIONS, at::USER_HOOKS];

impl Checkout<'_> {
    /// The files and folders of items in this folder, each with how it is read. Many programs have a folder called
    /// `agents` or `hooks`, so a name counts only if there is an item behind it.
    pub(super) fn collected_in(&self, folder: &Path) -> Vec<(Layout, PathBuf)> {
        let of_name = |path: &Path| {
            let layout = FOLDERS.iter().find(|place| path.ends_with(place.path))?.layout;
            self.holds_an_item(path, layout, DEPTH).then(|| (layout, path.to_owned()))
        };
        if let Some(itself) = of_name(folder) {
            return vec![itself];
        }
        let is_near_the_root = folder.ancestors().take(2).any(|above| above == self.root);
        let (mut collected, mut has_instructions) = (Vec::new(), false);
        for (name, path, kind) in self.visible_entries(folder) {
            match kind {
                FileKind::File if name == SKILL_FILE => collected.push((Layout::SingleBundle, folder.into())),
                FileKind::File if name.ends_with(".agent.md") => collected.push((Layout::PluginAgents, path)),
                FileKind::File if is_near_the_root && self.is_claudes_agent(&name, &path) => {
                    collected.push((Layout::PluginAgents, path));
                }
                FileKind::File => has_instructions |= Layout::LooseInstructions.accepts(&name),
                _ if self.kind(&path.join(SKILL_FILE)).is_ok() => collected.push((Layout::Bundles, path)),
                _ => collected.extend(of_name(&path)),
            }
        }
        collected.extend(has_instructions.then(|| (Layout::LooseInstructions, folder.into())));
        if !collected.is_empty() {
            let servers = [at::AGENT_PLUGINS_MCP_SERVERS, at::USER_MCP_SERVERS].map(|file| file.under(folder));
            let servers = servers.into_iter().filter(|path| self.start_of(path).contains("\"mcpServers\""));
            collected.extend(servers.map(|path| (Layout::File, path)));
        }
        collected
    }

    /// A repository of Claude Code's agents sorts them into folders of any name, so only their keys tell what they are.
    fn is_claudes_agent(&self, name: &str, path: &Path) -> bool {
        name.ends_with(".md") && !Layout::LooseInstructions.accepts(name) && !name.ends_with(".prompt.md") && {
            let header = self.header_of(path);
            // GitHub's agentic workflows have the same keys, and a trigger.
            !header.contains("\non:")
                && has_name_and_description(&header)
                && ["\ntools:", "\ncolor:"].iter().any(|key| header.contains(key))
        }
    }

    fn holds_an_item(&self, folder: &Path, layout: Layout, depth: usize) -> bool {
        self.visible_entries(folder).into_iter().any(|(name, path, kind)| match kind {
            FileKind::Directory => depth > 0 && self.holds_an_item(&path, layout, depth - 1),
            _ => self.is_an_item(&name, &path, layout),
        })
    }

    fn is_an_item(&self, name: &str, path: &Path, layout: Layout) -> bool {
        match layout {
            Layout::Bundles => name.eq_ignore_ascii_case(SKILL_FILE) || name.ends_with(".skill.md"),
            _ if !layout.accepts(name) => false,
            Layout::Agents if !name.ends_with(".agent.md") => has_name_and_description(&self.header_of(path)),
            // Claude Code's and Cursor's files have `hooks` too, but neither of these keys.
            Layout::HookFiles => {
                let text = self.start_of(path);
                text.contains("\"hooks\"") && ["\"bash\":", "\"powershell\":"].iter().any(|key| text.contains(key))
            }
            _ => true,
        }
    }

    /// Sorted, and without links, which lead to what is found under its own name.
    fn visible_entries(&self, folder: &Path) -> Vec<(String, PathBuf, FileKind)> {
        let entries = self.list(folder).unwrap_or_default().into_iter();
        let named = entries.filter_map(|(name, kind)| Some((name.to_str()?.to_owned(), folder.join(name), kind)));
        let mut visible: Vec<_> = named
            .filter(|(name, _, kind)| !name.starts_with('.') && matches!(kind, FileKind::File | FileKind::Directory))
            .collect();
        visible.sort_unstable_by(|left, right| left.0.cmp(&right.0));
        visible
    }

    /// The frontmatter as text, since it may be broken.
    fn header_of(&self, path: &Path) -> String {
        let text = self.start_of(path);
        text.strip_prefix("---").and_then(|rest| rest.split("\n---").next()).unwrap_or_default().to_owned()
    }

    fn start_of(&self, path: &Path) -> String {
        let bytes = self.read_start(path, START_BYTES).unwrap_or_default();
        crate::text::without_bom(&String::from_utf8_lossy(&bytes)).to_owned()
    }
}

/// A page of a manual has a `description` too, but a `title` in place of a `name`.
fn has_name_and_description(header: &str) -> bool {
    ["\nname:", "\ndescription:"].iter().all(|key| header.contains(key))
}
