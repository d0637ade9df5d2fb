//! JSON files whose name is made of Copilot's words, as `copilot-mcp-config.json` is. What they hold says where they belong.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Finder;
use crate::HookEvent;
use crate::locations::{self as at, Layout, Location, Scope};
use crate::model::SettingsLayer;
use crate::model::settings::key_name;
use crate::paths::below;
use crate::syntax::json::{self, Dialect};
use crate::syntax::{Member, Node};

/// Any other word, such as `example` or `old`, says that the file is kept on purpose.
const WORDS: [&str; 10] = ["copilot", "cli", "config", "setting", "mcp", "lsp", "server", "hook", "permission", ""];
/// Settings that no other program has.
const OWN_SETTINGS: [&str; 6] =
    ["disabledMcpServers", "disabledSkills", "skillDirectories", "agentDirectories", "enabledPlugins", "effortLevel"];

impl Finder<'_, '_> {
    /// The place for a file that holds something which that place lacks.
    pub(super) fn place_by_content(&mut self, relative: &str, scope: Scope) -> Option<&'static Location> {
        let (stem, ending) = relative.rsplit('/').next()?.rsplit_once('.')?;
        let is_copilots = |word: &str| WORDS.contains(&word.to_ascii_lowercase().trim_end_matches('s'));
        if !["json", "jsonc"].contains(&ending) || !stem.split(['-', '_', '.']).all(is_copilots) {
            return None;
        }
        let document = self.document(&below(self.folder, relative))?;
        let (place, key) = place_for(&document, scope)?;
        let target = self.unhidden(place).under(self.base_of(place));
        let Some(read) = (place.layout == Layout::File).then(|| self.document(&target)).flatten() else {
            return Some(place);
        };
        let is_read = |name: &str| {
            key.map_or(read.get("mcpServers").or(Some(&read)), |key| read.get(key))
                .is_some_and(|all| all.get(name).is_some())
        };
        let own = key.map_or(Some(&document), |key| document.get(key))?;
        (!own.members().iter().take(crate::limits::UNREAD_FILES).all(|member| is_read(&member.key))).then_some(place)
    }

    /// Whether the file has keys, and none that Copilot knows in settings or in another file.
    pub(super) fn has_only_strange_keys(&mut self, path: &Path) -> bool {
        let is_a_setting = |member: &Member| key_name(SettingsLayer::User, &member.key).is_some();
        self.document(path).is_some_and(|keys| {
            keys.has_parts() && !keys.members().iter().any(is_a_setting) && place_for(&keys, Scope::Project).is_none()
        })
    }

    /// A file in `folder` that has every command of this one. To move it there would run them twice.
    pub(super) fn file_with_the_same_hooks(&mut self, unread: &Path, folder: &Path) -> Option<PathBuf> {
        let commands = |file: Node| -> BTreeSet<String> {
            let entries = file.get("hooks").into_iter().flat_map(Node::members).flat_map(|event| event.value.items());
            entries.filter_map(|entry| entry.get("bash").or(entry.get("command"))?.as_str().map(Into::into)).collect()
        };
        let own = Some(commands(self.document(unread)?)).filter(|own| !own.is_empty())?;
        let listing = self.reader.list(folder);
        let names =
            listing.iter().filter(|(name, _)| Layout::HookFiles.accepts(name)).take(crate::limits::UNREAD_FILES);
        names
            .map(|(name, _)| folder.join(name))
            .find(|file| self.document(file).is_some_and(|read| own.is_subset(&commands(read))))
    }

    fn document(&mut self, path: &Path) -> Option<Node> {
        json::parse_object(&self.reader.peek(path)?, Dialect::Commented).ok()
    }
}

/// The place that reads such a document, and the key that holds its entries unless they stand at the top.
fn place_for(document: &Node, scope: Scope) -> Option<(&'static Location, Option<&'static str>)> {
    let has = |key: &str| document.get(key).is_some_and(Node::has_parts);
    let either = |of_project, of_user| if scope == Scope::Project { of_project } else { of_user };
    let is_a_server = |one: &Member| {
        ["command", "url"].iter().any(|key| one.value.get(key).is_some()) && one.value.get("fileExtensions").is_none()
    };
    let mut events = document.get("hooks").map_or(&[][..], Node::members).iter();
    Some(match () {
        () if OWN_SETTINGS.iter().any(|key| document.member(key).is_some()) => {
            (either(&at::PROJECT_SETTINGS, &at::USER_SETTINGS), None)
        }
        () if has("mcpServers") => (either(&at::PROJECT_MCP_SERVERS, &at::USER_MCP_SERVERS), Some("mcpServers")),
        () if document.has_parts() && document.members().iter().all(is_a_server) => {
            (either(&at::PROJECT_MCP_SERVERS, &at::USER_MCP_SERVERS), None)
        }
        () if has("lspServers") => (either(&at::PROJECT_LSP_SERVERS, &at::USER_LSP_SERVERS), Some("lspServers")),
        () if events.any(|event| HookEvent::from_key(&event.key).is_some()) => {
            (either(&at::PROJECT_HOOKS, &at::USER_HOOKS), Some("hooks"))
        }
        () if has("locations") && scope == Scope::Config => (&at::SAVED_PERMISSIONS, Some("locations")),
        () => return None,
    })
}
