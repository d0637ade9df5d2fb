use std::path::{Path, PathBuf};

use crate::model::McpConfigPlace;
use crate::model::mcp::{self, PlacedServer};
use crate::resolve::reader::Reader;
use crate::rules::Rules;
use crate::text::Text;
use crate::{Origin, Reason};

/// The servers of one file.
#[derive(Debug, Clone)]
pub(in crate::resolve) struct ServerSource {
    pub(in crate::resolve) path: Option<PathBuf>,
    pub(in crate::resolve) origin: Origin,
    /// Those of a broken file too, each with the reason.
    pub(in crate::resolve) servers: Vec<PlacedServer>,
    pub(in crate::resolve) is_broken: bool,
    /// Whether it is a workspace file above the working folder.
    pub(in crate::resolve) above_cwd: bool,
    /// Whether a flag, a variable or a reload of the plugins adds it to what loads at the start.
    pub(in crate::resolve) added: bool,
    pub(in crate::resolve) plugin: Option<usize>,
    /// Why none of them starts.
    pub(in crate::resolve) off: Option<Reason>,
}

impl ServerSource {
    pub(in crate::resolve) fn new(path: Option<&Path>, origin: Origin, servers: Vec<PlacedServer>) -> Self {
        let (path, added) = (path.map(Path::to_owned), origin == Origin::Flag);
        Self { path, origin, servers, is_broken: false, above_cwd: false, added, plugin: None, off: None }
    }

    pub(in crate::resolve) fn read(
        reader: &mut Reader<'_>,
        path: &Path,
        place: McpConfigPlace,
        origin: Origin,
    ) -> Option<Self> {
        let text = reader.text(path)?;
        // Copilot names a linked file by its target.
        let path = &reader.real(path).filter(|_| origin != Origin::Plugin).unwrap_or_else(|| path.to_owned());
        let broken = |servers| Self { is_broken: true, ..Self::new(Some(path), origin, servers) };
        let Ok(text) = text else { return Some(broken(Vec::new())) };
        Some(match Self::check_encoding(reader, path, &text, place) {
            Ok(()) => Self::from_text(reader, &text, Some(path), place, origin),
            Err(reason) => broken(mcp::lost_with(&text, &reason)),
        })
    }

    /// Only the user's own file may be in another encoding (cases/mcp/not-utf8, cases/plugins/server-file-not-utf8).
    fn check_encoding(reader: &mut Reader<'_>, path: &Path, text: &Text, place: McpConfigPlace) -> Result<(), Reason> {
        match place {
            McpConfigPlace::Project => reader.require_utf8(path, text, "Copilot drops this file and all its servers"),
            McpConfigPlace::Plugin => reader
                .require_utf8(path, text, "Copilot does not start")
                .inspect_err(|reason| reader.refuse_start(reason)),
            _ => Ok(()),
        }
    }

    /// Whether `enabledMcpServers` overrides the `disabled` of its entries (cases/mcp/enabled-list-in-a-prompt-run,
    /// cases/mcp/enabled-list-interactively).
    pub(super) fn can_be_enabled(&self, rules: Rules) -> bool {
        self.added || (rules.enabled_list_reaches_files && self.plugin.is_none() && !self.above_cwd)
    }

    pub(super) fn holds_all_of(&self, other: &Self) -> bool {
        let holds = |wanted: &PlacedServer| {
            self.servers.iter().any(|own| own.name == wanted.name && own.server == wanted.server)
        };
        other.servers.iter().all(holds)
    }

    /// Whether it starts each of the other's servers in the same way, and with no more tools.
    pub(in crate::resolve) fn starts_all_of(&self, other: &Self) -> bool {
        let by_name: foldhash::HashMap<_, _> = self.servers.iter().map(|own| (&own.name, &own.server)).collect();
        other.servers.iter().all(|wanted| match (by_name.get(&wanted.name), &wanted.server) {
            (Some(Ok(own)), Ok(wanted)) => {
                (&own.command, &own.args, &own.url, own.disabled)
                    == (&wanted.command, &wanted.args, &wanted.url, wanted.disabled)
                    && (wanted.tools.as_ref().is_none_or(|tools| tools == &["*"]) || wanted.tools == own.tools)
            }
            // Of a broken file only the names are known.
            (Some(Ok(_)), Err(_)) => other.is_broken,
            _ => false,
        })
    }

    pub(super) fn from_text(
        reader: &mut Reader<'_>,
        text: &Text,
        path: Option<&Path>,
        place: McpConfigPlace,
        origin: Origin,
    ) -> Self {
        match reader.parse_text(text, path, |text, parsing| mcp::read(text, place, parsing)) {
            Ok((_, servers)) => Self::new(path, origin, servers),
            Err(reason) => Self { is_broken: true, ..Self::new(path, origin, mcp::lost_with(text, &reason)) },
        }
    }
}
