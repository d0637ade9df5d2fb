//! Names of files that fail a teammate on Windows.

use std::collections::HashMap;
use std::path::Path;

use super::facts::{Fact, Site};

/// The names of one folder that git cannot check out on Windows.
pub(super) fn unusable_names<'a>(folder: &Path, names: impl Iterator<Item = &'a str>) -> Vec<(Site, Fact)> {
    let mut first_spellings = HashMap::new();
    let examine = |name: &'a str| {
        let first = *first_spellings.entry(name.to_lowercase()).or_insert(name);
        let twin = (first != name).then(|| first.to_owned());
        let is_forbidden = name.contains(['<', '>', ':', '"', '|', '?', '*', '\\']) || name.ends_with(['.', ' ']);
        (twin.is_some() || is_forbidden).then(|| (Site::file(folder.join(name)), Fact::NameUnusableOnWindows { twin }))
    };
    names.filter_map(examine).collect()
}
