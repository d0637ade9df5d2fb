//! Personal files in a folder that is not the configuration folder of this session.

use std::path::Path;

use crate::locations::{self, CONFIG_FOLDER, ConfigKind, Layout, Scope};
use crate::resolve::Context;
use crate::resolve::facts::{Fact, Site};
use crate::resolve::reader::Reader;

pub(super) fn note(context: &Context<'_>, reader: &mut Reader<'_>, config: &Path) {
    let home = context.places.roots.home.as_ref();
    let default = home.map(|home| home.join(CONFIG_FOLDER));
    let xdg =
        context.options.variable("XDG_CONFIG_HOME").map(crate::paths::normalize).filter(|folder| folder.has_root());
    let xdg = xdg.or_else(|| home.map(|home| home.join(".config")));
    let under_xdg = xdg.iter().flat_map(|xdg| ["copilot", CONFIG_FOLDER].map(|name| xdg.join(name)));
    for folder in default.clone().into_iter().chain(under_xdg).filter(|folder| folder != config) {
        if !reader.is_folder(&folder) {
            continue;
        }
        // Copilot itself writes the other two.
        let is_the_users = |kind| !matches!(kind, ConfigKind::CliConfig | ConfigKind::Plugin);
        for place in locations::ALL.iter().filter(|place| place.scope == Scope::Config && is_the_users(place.kind)) {
            let (path, read) = (place.under(&folder), place.under(config));
            if !reader.has_read(&path) && has_more(reader, &path, &read, place.layout) {
                let is_in_default_folder = default.as_ref() == Some(&folder);
                reader.note(Site::file(path), Fact::Stranded { read, is_in_default_folder });
            }
        }
    }
}

/// Whether there is something at `path` that is not at `read` too, as a copy or through a link.
fn has_more(reader: &mut Reader<'_>, path: &Path, read: &Path, layout: Layout) -> bool {
    match layout {
        Layout::File => reader.exists(path) && !reader.exists(read),
        _ => reader.list(path).iter().any(|(name, _)| !name.starts_with('.') && !reader.exists(&read.join(name))),
    }
}
