//! What a project tells VS Code about its customizations, and the CLI never learns.

use std::path::Path;

use crate::diagnostic::Lines;
use crate::limits::DIAGNOSTICS_PER_FILE;
use crate::resolve::Context;
use crate::resolve::facts::{Fact, Site};
use crate::resolve::reader::Reader;
use crate::syntax::json::{self, Dialect};
use crate::syntax::{Data, Member, Node};

/// Each setting that adds folders for the Local agent, with Copilot's own.
const LOCATION_KEYS: [(&str, &str); 4] = [
    ("chat.agentFilesLocations", "agentDirectories"),
    ("chat.agentSkillsLocations", "skillDirectories"),
    ("chat.instructionsFilesLocations", "instructionDirectories"),
    ("chat.hookFilesLocations", "hookDirectories"),
];

pub(super) fn note_locations(context: &Context<'_>, reader: &mut Reader<'_>) {
    let root = &context.places.roots.root;
    let Some((path, text)) = read(reader, root, "settings.json").filter(|(_, text)| text.contains("Locations")) else {
        return;
    };
    let Ok(settings) = json::parse_object(&text, Dialect::Commented) else { return };
    let lines = Lines::new(&text);
    for (key, copilots_key) in LOCATION_KEYS {
        let is_on = |folder: &&Member| folder.value.data == Data::Bool(true);
        for folder in settings.get(key).map_or(&[][..], Node::members).iter().filter(is_on).take(DIAGNOSTICS_PER_FILE) {
            let named = crate::paths::normalize(root.join(&folder.key));
            if named.starts_with(root) && reader.exists(&named) && !reader.has_read(&named) {
                let site = Site::file(&path).at(lines.span(&folder.key_range)).of_key(&folder.key);
                reader.note(site, Fact::VsCodeLocation { folder: folder.key.clone(), copilots_key });
            }
        }
    }
}

/// The names of the servers in `.vscode/mcp.json`.
pub(super) fn servers(reader: &mut Reader<'_>, root: &Path) -> Vec<String> {
    let document =
        read(reader, root, "mcp.json").and_then(|(_, text)| json::parse_object(&text, Dialect::Commented).ok());
    let servers = document.as_ref().and_then(|document| document.get("servers"));
    servers.map_or(&[][..], Node::members).iter().map(|server| server.key.clone()).collect()
}

fn read(reader: &mut Reader<'_>, root: &Path, name: &str) -> Option<(std::path::PathBuf, crate::text::Text)> {
    reader.list(root).iter().find(|(found, _)| found == ".vscode")?;
    let path = root.join(".vscode").join(name);
    let text = reader.peek(&path)?;
    Some((path, text))
}
