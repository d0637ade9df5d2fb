//! The JSON files that a single edit changes, held as text in memory.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::files::{FileSystem, locate};
use crate::model::SettingsLayer;
use crate::model::settings::key_name;
use crate::syntax::json::{self, Dialect};
use crate::syntax::{Node, nested};
use crate::write::unified::{self, Replacement};
use crate::{Error, ErrorCode, FileEdit, Result, Value, limits};

/// What an absent or empty file starts from.
pub(super) const EMPTY_OBJECT: &str = "{}\n";

pub(super) struct ConfigFiles<'a> {
    tree: &'a dyn FileSystem,
    /// The folder of the repository's settings.
    pub(super) root: PathBuf,
    config_folder: Option<PathBuf>,
    /// By real path, since a link may give a file several names.
    changed: BTreeMap<PathBuf, Texts>,
}

struct Texts {
    /// The name under which it was first changed.
    path: PathBuf,
    old: String,
    new: String,
}

/// A key of one file.
pub(super) struct KeyPath {
    pub(super) file: PathBuf,
    /// The keys that lead to it, as the file spells them.
    pub(super) keys: Vec<String>,
}

impl KeyPath {
    pub(super) fn join(&self, key: &str) -> Self {
        Self { file: self.file.clone(), keys: self.keys.iter().cloned().chain([key.into()]).collect() }
    }
}

impl<'a> ConfigFiles<'a> {
    pub(super) fn new(tree: &'a dyn FileSystem, root: PathBuf, config_folder: Option<PathBuf>) -> Self {
        Self { tree, root, config_folder, changed: BTreeMap::new() }
    }

    pub(super) fn path(&self, layer: SettingsLayer) -> Result<PathBuf> {
        let folder = if layer.is_users() { self.config_folder.as_ref() } else { Some(&self.root) };
        let mut path = folder.ok_or_else(|| Error::invalid("the user's settings need a home folder"))?.clone();
        path.extend(layer.relative_path().split('/'));
        Ok(path)
    }

    /// The setting of this name in a layer, under the spelling that counts there.
    pub(super) fn setting(&self, layer: SettingsLayer, name: &str) -> Result<KeyPath> {
        let spelling = self.spellings(layer, name)?.pop();
        Ok(KeyPath { file: self.path(layer)?, keys: vec![spelling.unwrap_or_else(|| name.into())] })
    }

    /// Each spelling that a layer has of one setting. The last one counts.
    pub(super) fn spellings(&self, layer: SettingsLayer, name: &str) -> Result<Vec<String>> {
        let stands_for_it = |written: &&String| match written.as_str() {
            "trusted_folders" => name == "trustedFolders",
            "installed_plugins" => name == "installedPlugins",
            written => written == name || key_name(layer, written) == Some(name),
        };
        let document = self.document(&self.path(layer)?)?;
        Ok(document.members().iter().map(|member| &member.key).filter(stands_for_it).cloned().collect())
    }

    pub(super) fn get(&self, key: &KeyPath) -> Result<Option<Value>> {
        let document = self.document(&key.file)?;
        let found = key
            .keys
            .iter()
            .try_fold(&document, |node, key| node.get(key).or_else(|| node.items().get(key.parse::<usize>().ok()?)));
        Ok(found.map(Node::to_value))
    }

    /// The strings of the list at `key`.
    pub(super) fn listed(&self, key: &KeyPath) -> Result<Vec<String>> {
        let value = self.get(key)?;
        let items = value.as_ref().and_then(Value::as_list).unwrap_or_default();
        Ok(items.iter().filter_map(Value::as_str).map(Into::into).collect())
    }

    pub(super) fn set(&mut self, key: &KeyPath, value: &Value) -> Result<()> {
        // An equal value keeps its layout and its comments.
        if self.get(key)?.as_ref() == Some(value) {
            return Ok(());
        }
        self.change(key, |text, keys| nested::set_at(text, keys, value))
    }

    /// Removes a key, or a string from a list.
    pub(super) fn remove(&mut self, key: &KeyPath) -> Result<()> {
        self.change(key, nested::remove_at)
    }

    /// The same, and a list or an object that this empties goes too.
    pub(super) fn remove_and_tidy(&mut self, key: &KeyPath) -> Result<()> {
        self.change(key, nested::remove_and_tidy)
    }

    pub(super) fn add_to_list(&mut self, key: &KeyPath, item: &str) -> Result<()> {
        self.change(key, |text, keys| nested::add_to_list(text, keys, item))
    }

    /// Each changed file, with its new text.
    pub(super) fn new_texts(&self) -> impl Iterator<Item = (&Path, &str)> {
        self.changed.values().map(|texts| (texts.path.as_path(), texts.new.as_str()))
    }

    pub(super) fn edits(&self) -> Vec<FileEdit> {
        let edit = |Texts { path, old, new }: &Texts| FileEdit::replacing(path, old, differences(old, new));
        self.changed.values().map(edit).filter(|edit| !edit.text_edits.is_empty()).collect()
    }

    fn change(&mut self, key: &KeyPath, edit: impl Fn(&str, &[&str]) -> Option<String>) -> Result<()> {
        let (text, keys) = (self.text(&key.file)?, Vec::from_iter(key.keys.iter().map(String::as_str)));
        let Some(new) = edit(as_document(&text), &keys) else {
            return Err(left_alone(&key.file, &format!("`{}` has another type than this edit needs", keys.join("."))));
        };
        if new != as_document(&text) {
            let first = Texts { path: key.file.clone(), old: text, new: String::new() };
            self.changed.entry(locate(self.tree, &key.file)).or_insert(first).new = new;
        }
        Ok(())
    }

    fn document(&self, file: &Path) -> Result<Node> {
        json::parse_object(as_document(&self.text(file)?), Dialect::Commented)
            .map_err(|fault| left_alone(file, &fault.cause))
    }

    /// The text so far, which is empty for a file that does not exist.
    fn text(&self, file: &Path) -> Result<String> {
        if let Some(texts) = self.changed.get(&locate(self.tree, file)) {
            return Ok(texts.new.clone());
        }
        match self.tree.read(file, limits::FILE_BYTES) {
            Ok(bytes) => String::from_utf8(bytes).map_err(|_| left_alone(file, "it is not UTF-8")),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
            Err(error) => Err(Error::io(file, &error)),
        }
    }
}

fn as_document(text: &str) -> &str {
    if text.trim().is_empty() { EMPTY_OBJECT } else { text }
}

pub(super) fn left_alone(file: &Path, cause: &str) -> Error {
    Error::new(ErrorCode::Conflict, format!("{} is left as it is: {cause}", file.display())).at(file)
}

/// What to replace in `old` to get `new`. The edits are small, so that they hold nothing of a neighbour's secrets.
pub(super) fn differences(old: &str, new: &str) -> Vec<(Range<usize>, String)> {
    let (old_pieces, new_pieces) = (pieces(old), pieces(new));
    let offsets: Vec<_> =
        old_pieces.iter().scan(0, |end, piece| Some(std::mem::replace(end, *end + piece.len()))).collect();
    let offset = |piece: usize| offsets.get(piece).copied().unwrap_or(old.len());
    let replacement = |Replacement { old, new }| (offset(old.start)..offset(old.end), new_pieces[new].concat());
    unified::compare(&old_pieces, &new_pieces).into_iter().map(replacement).collect()
}

/// A text cut into marks of punctuation, runs of white space, and the runs between them.
fn pieces(text: &str) -> Vec<&str> {
    let is_mark = |byte: &u8| b"{}[],:".contains(byte);
    let belong_together = |one: &u8, next: &u8| {
        !is_mark(one) && !is_mark(next) && one.is_ascii_whitespace() == next.is_ascii_whitespace()
    };
    // Every cut is next to an ASCII character, so each piece is UTF-8.
    text.as_bytes().chunk_by(belong_together).filter_map(|piece| std::str::from_utf8(piece).ok()).collect()
}
