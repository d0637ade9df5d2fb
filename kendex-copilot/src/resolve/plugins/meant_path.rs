//! Which file or folder a path in a manifest or a catalog is meant to name.

use std::path::{Path, PathBuf};

use crate::diagnostic::{Fix, Repair, letters_of, quoted};
use crate::limits::{LISTED_FOLDERS, NESTING};
use crate::locations::{SKILL_FILE, is_notes};
use crate::paths::{normalize, relative_text};
use crate::pattern::glob::matches_whole;
use crate::resolve::reader::Reader;
use crate::syntax::json::{self, Dialect};
use crate::syntax::{Node, repair};

/// What people write after the folder that they mean.
const TAILS: [&str; 5] = [SKILL_FILE, "plugin.json", ".claude-plugin", ".plugin", ".github/plugin"];

pub(super) struct MeantPath {
    /// As it should be written.
    text: String,
    is_a_guess: bool,
}

impl MeantPath {
    /// Copilot takes the path from `base`. Its author may have started at one of `other_starts`.
    pub(super) fn find(reader: &mut Reader<'_>, written: &str, base: &Path, other_starts: &[PathBuf]) -> Option<Self> {
        let plain = plain(written);
        let starts = || std::iter::once(base).chain(other_starts.iter().map(PathBuf::as_path));
        let exact = starts().map(|start| (normalize(start.join(&plain)), false));
        // Such as the plugin's own path in its repository.
        let tails = plain.match_indices('/').take(NESTING).map(|(at, _)| &plain[at + 1..]);
        let shortened = tails.filter(|tail| !tail.is_empty()).map(|tail| (normalize(base.join(tail)), true));
        let wrong = normalize(base.join(written));
        let candidates: Vec<_> = exact.chain(shortened).filter(|(path, _)| path.starts_with(base)).collect();
        let found = candidates.iter().find(|(path, _)| *path != wrong && reader.exists(path)).cloned();
        let (path, is_a_guess) = found.or_else(|| {
            let respelt = candidates.iter().filter_map(|(path, _)| respelt(reader, base, path));
            respelt.map(|path| (path, true)).find(|(path, _)| *path != wrong)
        })?;
        // A folder may hold more than its author has picked with `public-*` or `*.agent.md`.
        let holds_more = written.split(['/', '\\']).find(|part| part.contains('*')).is_some_and(|pattern| {
            let is_left_out = |name: &str| !is_notes(name) && !name.starts_with('.') && !matches_whole(pattern, name);
            reader.list(&path).iter().take(LISTED_FOLDERS).any(|(name, _)| is_left_out(name))
        });
        Some(Self { is_a_guess: is_a_guess || holds_more, ..Self::guess(&path, base)? })
    }

    pub(super) fn guess(path: &Path, base: &Path) -> Option<Self> {
        Some(Self { text: format!("./{}", relative_text(path, base)?), is_a_guess: true })
    }

    pub(super) fn into_guess_if(self, is_a_guess: bool) -> Self {
        Self { is_a_guess: self.is_a_guess || is_a_guess, ..self }
    }

    pub(super) fn advice(&self) -> String {
        format!("Write {}.", quoted(&self.text))
    }

    /// Puts it in the place of the string that `find` picks in a JSON file.
    pub(super) fn fix(
        &self,
        reader: &mut Reader<'_>,
        file: &Path,
        find: impl Fn(&Node) -> Option<&Node> + Send + Sync + 'static,
    ) -> Option<Fix> {
        let meant = self.text.clone();
        let repair = Repair::new(move |text| {
            repair::set_string(find(&json::parse_object(text, Dialect::Strict).ok()?)?, &meant).splices(text)
        });
        reader.fix(file, "", &repair.into_unsafe_if(self.is_a_guess))
    }
}

pub(super) fn entry_named<'a>(catalog: &'a Node, name: &str) -> Option<&'a Node> {
    catalog.get("plugins")?.items().iter().find(|entry| entry.get("name").and_then(Node::as_str) == Some(name))
}

/// Without what Copilot takes literally: backslashes, a variable or a `/` for the start, wildcards, and the file that
/// marks a folder.
fn plain(written: &str) -> String {
    let slashed = written.trim().replace('\\', "/");
    let names = slashed.split('/').filter(|name| !name.is_empty() && *name != "." && !name.starts_with('$'));
    let path = names.take_while(|name| !name.contains('*')).collect::<Vec<_>>().join("/");
    let without = |path: String, tail| match path.strip_suffix(tail) {
        Some(head) if head.is_empty() || head.ends_with('/') => head.trim_end_matches('/').to_owned(),
        _ => path,
    };
    TAILS.into_iter().fold(path, without)
}

/// The path that exists and differs only in letter case, separators of words, a plural or a suffix.
fn respelt(reader: &mut Reader<'_>, base: &Path, path: &Path) -> Option<PathBuf> {
    let stem = |name: &str| letters_of(name.split('.').next().unwrap_or(name).trim_end_matches('s'));
    let mut found = base.to_owned();
    for name in relative_text(path, base)?.split('/').take(NESTING) {
        if reader.exists(&found.join(name)) {
            found.push(name);
            continue;
        }
        let (listing, wanted) = (reader.list(&found), stem(name));
        // `_hooks.json` and `hooks.json.off` are switched off by their names.
        let is_live = |other: &str| !other.starts_with('_') && other.strip_prefix(name).is_none_or(|rest| rest == "s");
        // A folder's only entry may have got a longer name since.
        let is_renamed = |other: &str| listing.len() == 1 && other.starts_with(&format!("{name}-"));
        let is_alike = |other: &str| (stem(other) == wanted && is_live(other)) || is_renamed(other);
        let mut alike = listing.iter().filter(|(other, _)| !wanted.is_empty() && is_alike(other));
        let (only, _) = alike.next().filter(|_| alike.next().is_none())?;
        found.push(only);
    }
    Some(found)
}
