//! Hook files, and which of the files around them each one needs.
//!
//! A subfolder with a hook file in it is one hook, whole. A hook file at the top is a hook of its own. Both get the
//! other files that they name, and those that these name in turn.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use super::Source;
use super::definitions::notes_file;
use crate::install::sources::Reader;
use crate::install::sources::folder::{Found, Shipper, walk};
use crate::install::sources::table::Read;
use crate::locations::{Layout, PLUGIN_HOOKS, PLUGIN_NESTED_HOOKS, is_notes};
use crate::render::native::{HOOKS, SCRIPTS, is_hook_file};
use crate::render::{DeclarationKind, InstallFile};
use crate::{Diagnostic, DiagnosticCode};

struct Hook {
    name: String,
    /// Its first hook file.
    path: PathBuf,
    files: Vec<InstallFile>,
    is_folder: bool,
}

/// What lies in the hooks folder.
#[derive(Default)]
struct Contents {
    hooks: Vec<Hook>,
    /// The files that are in no hook's own folder.
    loose: Vec<InstallFile>,
}

pub(super) fn read(reader: &mut Reader, source: &Source) -> Read<()> {
    let shipper =
        Shipper::new(&source.bound, &source.path(HOOKS)).needing(|file| file.executable || is_hook_file(file));
    let mut contents = Contents::default();
    for found in top_entries(reader, source)? {
        contents.add(reader, source, &shipper, &found)?;
    }
    let Contents { hooks, loose } = contents;
    let mut pool = Pool::new(loose);
    if hooks.iter().flat_map(|hook| &hook.files).chain(&pool.files).any(|file| file.content.contains(SCRIPTS)) {
        pool.offer_scripts(reader, source)?;
    }
    let needs: Vec<_> = hooks.iter().map(|hook| pool.needed_by(reader, &shipper, &hook.files)).collect::<Read<_>>()?;

    // A script may reach a file without naming it, so what nobody names goes with every hook at the top.
    let named: BTreeSet<_> = needs.iter().flatten().copied().collect();
    let has_hooks_at_top = hooks.iter().any(|hook| !hook.is_folder);
    let unnamed = (0..pool.files.len()).filter(|index| !named.contains(index));
    let (common, idle): (Vec<_>, Vec<_>) =
        unnamed.partition(|index| has_hooks_at_top && !is_notes(file_name(&pool.files[*index].path)));
    reader.warn(idle.into_iter().map(|index| notes_file(&source.path(&pool.files[index].path))));

    for (Hook { name, path, mut files, is_folder }, mut needed) in hooks.into_iter().zip(needs) {
        needed.extend(common.iter().filter(|_| !is_folder));
        for file in needed.into_iter().map(|index| &pool.files[index]) {
            reader.count_entry().and(reader.spend(file.content.len()))?;
            files.push(file.clone());
        }
        Source::add(reader, DeclarationKind::Hook, &name, &path, Ok(files))?;
    }
    Ok(())
}

fn top_entries(reader: &mut Reader, source: &Source) -> Read<Vec<Found>> {
    let mut entries = Vec::new();
    if let Some(folder) = source.existing(HOOKS) {
        walk(reader, &source.bound, &folder, &format!("{HOOKS}/"), &mut |_, found| {
            entries.push(found);
            Ok(false)
        })?;
    }
    // A plugin's `hooks.json` is read in place of `hooks/hooks.json` (cases/plugins/hook-file-order).
    if let Some(path) = source.existing(PLUGIN_HOOKS.path) {
        for hidden in entries.extract_if(.., |found| found.relative == PLUGIN_NESTED_HOOKS.path) {
            let message = "Copilot reads a plugin's `hooks.json` in place of this file, so it is passed over";
            reader.warn([Diagnostic::warning(DiagnosticCode::Shadowed, message).in_file(hidden.path)]);
        }
        entries.push(Found { relative: PLUGIN_NESTED_HOOKS.path.into(), path, is_folder: false });
    }
    Ok(entries)
}

impl Contents {
    /// A failure costs only its hook where it is plain which one that is. Any hook might need another file.
    fn add(&mut self, reader: &mut Reader, source: &Source, shipper: &Shipper, found: &Found) -> Read<()> {
        let (name, is_surely_a_hook, files) = if found.is_folder {
            let files = shipper.folder(reader, &found.path, &format!("{}/", found.relative));
            (found.name(), found.path.join(PLUGIN_HOOKS.path).exists(), files)
        } else {
            let name = found.name().strip_suffix(".json");
            (name.unwrap_or_default(), name.is_some(), shipper.file(reader, found).map(Vec::from_iter))
        };
        let files = match files {
            Err(cause) if is_surely_a_hook => return reader.settle(DeclarationKind::Hook, name, Err(cause)),
            files => files?,
        };
        let Some(first) = files.iter().find(|file| is_hook_file(file)) else {
            let fix = Layout::HookFiles.near_miss(found.name(), 0).filter(|_| !found.name().ends_with(".json"));
            let message = "Copilot reads no hooks from a file of this name";
            reader.warn(fix.map(|fix| {
                Diagnostic::warning(DiagnosticCode::UnreadFile, message).in_file(&found.path).with_fix(fix)
            }));
            self.loose.extend(files);
            return Ok(());
        };
        let path = if found.is_folder { source.path(&first.path) } else { found.path.clone() };
        self.hooks.push(Hook { name: name.into(), path, files, is_folder: found.is_folder });
        Ok(())
    }
}

/// The files that a hook may need.
struct Pool {
    files: Vec<InstallFile>,
    /// Their indices, by each word that names them.
    by_word: HashMap<String, Vec<usize>>,
    /// The files of the folder `scripts`, by their names. They are read only once they are named.
    unread: HashMap<String, Vec<Found>>,
}

impl Pool {
    fn new(files: Vec<InstallFile>) -> Self {
        let mut pool = Self { files: Vec::new(), by_word: HashMap::new(), unread: HashMap::new() };
        files.into_iter().for_each(|file| pool.add(file));
        pool
    }

    fn add(&mut self, file: InstallFile) {
        self.by_word.entry(word_for(&file.path).into()).or_default().push(self.files.len());
        self.files.push(file);
    }

    fn offer_scripts(&mut self, reader: &mut Reader, source: &Source) -> Read<()> {
        let Some(folder) = source.existing(SCRIPTS) else { return Ok(()) };
        walk(reader, &source.bound, &folder, &format!("{SCRIPTS}/"), &mut |_, found| {
            let is_searched = found.is_folder && found.name() != "node_modules";
            if !found.is_folder {
                self.unread.entry(word_for(&found.relative).into()).or_default().push(found);
            }
            Ok(is_searched)
        })
    }

    /// The indices of the files that these name, directly or through one another.
    fn needed_by(&mut self, reader: &mut Reader, shipper: &Shipper, own: &[InstallFile]) -> Read<BTreeSet<usize>> {
        let mut needed = BTreeSet::new();
        let mut words: Vec<_> = own.iter().flat_map(|file| self.known_words(file)).collect();
        while let Some(word) = words.pop() {
            for script in self.unread.remove(&word).unwrap_or_default() {
                shipper.file(reader, &script)?.into_iter().for_each(|file| self.add(file));
            }
            for &index in self.by_word.get(&word).into_iter().flatten().filter(|index| needed.insert(**index)) {
                reader.spend(self.files[index].content.len())?;
                words.extend(self.known_words(&self.files[index]));
            }
        }
        Ok(needed)
    }

    /// The words of a file's text that name a file of the pool.
    fn known_words(&self, file: &InstallFile) -> BTreeSet<String> {
        let text = if file.base64 || is_notes(file_name(&file.path)) { "" } else { &file.content };
        let words = text.split(|letter: char| !(letter.is_alphanumeric() || "-_.".contains(letter)));
        let words = words.map(without_module_ending);
        words
            .filter(|word| self.by_word.contains_key(*word) || self.unread.contains_key(*word))
            .map(Into::into)
            .collect()
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}

/// The word by which a text names the file at `path`. Of a name with spaces, that is the last part.
fn word_for(path: &str) -> &str {
    without_module_ending(file_name(path).rsplit(' ').next().unwrap_or_default())
}

/// Python and Node import a module by its name alone.
fn without_module_ending(name: &str) -> &str {
    [".py", ".js"].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name)
}
