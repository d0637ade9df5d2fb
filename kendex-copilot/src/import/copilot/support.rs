//! Gives each hook, agent and server the files of the source that it needs.
//!
//! Those are the files that its commands name, the files that these name in turn, and the folder of a package whole.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::Source;
use super::definitions::notes_file;
use crate::diagnostic::quoted;
use crate::files::{Disk, FileSystem};
use crate::import::Importer;
use crate::import::folder::{Found, Shipper, is_executable, walk};
use crate::import::table::Read;
use crate::locations::{self as at, CONFIG_FOLDER, is_notes};
use crate::paths::INSTALLED;
use crate::render::native::{self, HOOKS, is_hook_file};
use crate::render::shipping::paths::{self, BASE, Kind, PACKAGE_FILES, below, file_name, is_top, parent};
use crate::render::{DeclarationKind, InstallFile, NativeDeclaration, UnusableDeclaration, shipping};
use crate::{Diagnostic, DiagnosticCode, Value, limits};

/// What runs, or says what runs, when a command is given a folder.
const ENTRY_POINTS: [&str; 3] = ["package.json", "index.js", "__main__.py"];
/// What Copilot keeps about a user in their config folder.
const PRIVATE: [&str; 7] = [
    at::CLI_CONFIG.path,
    at::USER_SETTINGS.path,
    at::USER_MCP_SERVERS.path,
    "permissions-config.json",
    "mcp-oauth-config",
    "session-state",
    "logs",
];

/// `loose` are the files of the hooks folder that are in no hook's own folder.
pub(super) fn add(importer: &mut Importer, source: &Source, mut loose: Vec<InstallFile>) -> Read<()> {
    let mut items = std::mem::take(&mut importer.declarations.native);
    let hooks = items.iter_mut().filter(|item| item.kind == DeclarationKind::Hook);
    for files in hooks.map(|hook| &mut hook.files).chain([&mut loose]) {
        files.retain(|file| !is_log(&file.path));
    }
    let mut stock = Stock::new(source);
    let own_files = items.iter().filter(|item| item.kind == DeclarationKind::Hook).flat_map(|item| &item.files);
    stock.read.extend(own_files.chain(&loose).map(|file| (in_base(&file.path), Some(file.clone()))));

    let mut needs = Vec::new();
    for item in &items {
        needs.push(stock.needed_by(importer, item));
        importer.settle(item.kind, &item.name, Ok(()))?;
    }
    // A script may reach a file without naming it, so what nobody names goes with every hook at the top.
    let named: HashSet<_> = needs.iter().flatten().flatten().cloned().collect();
    let is_at_top = |item: &NativeDeclaration| {
        item.kind == DeclarationKind::Hook && item.files.iter().all(|file| parent(&file.path) == HOOKS)
    };
    let has_hooks_at_top = items.iter().any(is_at_top);
    let unnamed = loose.iter().map(|file| in_base(&file.path)).filter(|path| !named.contains(path));
    let (common, idle): (Vec<_>, Vec<_>) = unnamed.partition(|path| has_hooks_at_top && !is_notes(file_name(path)));
    importer.warn(idle.iter().filter_map(|path| stock.on_disk(path)).map(|path| notes_file(&path)));

    for (mut item, needed) in items.into_iter().zip(needs) {
        match needed {
            Err(cause) => {
                let unusable =
                    UnusableDeclaration { cause: Some(cause), ..UnusableDeclaration::new(item.kind, item.name) };
                importer.declarations.unusable.push(unusable);
            }
            Ok(mut needed) => {
                needed.extend(common.iter().filter(|_| is_at_top(&item)).cloned());
                stock.hand_over(&mut item, needed)?;
                importer.declarations.native.push(item);
            }
        }
    }
    Ok(())
}

/// A log is what a script writes. Under the lock, its next line would be a hand edit.
fn is_log(path: &str) -> bool {
    path.ends_with(".log")
}

fn in_base(path: &str) -> String {
    format!("{BASE}/{path}")
}

/// A path that is still to be looked at.
struct Need {
    path: String,
    kind: Kind,
    hook_folder: String,
    /// Whether the item is refused if it cannot be shipped.
    is_vital: bool,
    /// Whether the command itself names it.
    is_started: bool,
}

/// The files of the source, each read once however many items need it. Paths are as `shipping::paths` spells them.
struct Stock<'a> {
    source: &'a Source,
    shipper: Shipper<'a>,
    /// `None` for a file that is left out.
    read: BTreeMap<String, Option<InstallFile>>,
    /// What lies in each folder that was looked into, so that a script's words cost no calls to the system.
    listings: RefCell<HashMap<String, HashSet<String>>>,
    /// What each folder's `package.json` has under `dependencies`.
    dependencies: RefCell<HashMap<String, Value>>,
    /// The files below each folder that ships whole.
    folders: HashMap<String, Vec<String>>,
    /// What was searched for names, and what was handed to items. Here a shared file counts for each item.
    searched: Budget,
    copies: Budget,
}

#[derive(Default)]
struct Budget {
    files: usize,
    bytes: u64,
}

impl Budget {
    fn add(&mut self, bytes: u64) -> Read<()> {
        (self.files, self.bytes) = (self.files + 1, self.bytes + bytes);
        self.check()
    }

    fn check(&self) -> Read<()> {
        if self.files > limits::SHARED_COPIES || self.bytes > limits::SHARED_COPY_BYTES {
            let message = "too many items share too many files: give each hook a folder of its own";
            return Err(Diagnostic::error(DiagnosticCode::LimitExceeded, message));
        }
        Ok(())
    }
}

impl<'a> Stock<'a> {
    fn new(source: &'a Source) -> Self {
        let typical = source.existing(HOOKS).unwrap_or_else(|| source.base.clone());
        let shipper = Shipper::new(&source.bound, &typical).needing(|file| file.executable);
        let (read, listings, dependencies, folders, searched, copies) = Default::default();
        Self { source, shipper, read, listings, dependencies, folders, searched, copies }
    }

    fn on_disk(&self, path: &str) -> Option<PathBuf> {
        let Source { bound, base, .. } = self.source;
        let is_private =
            |inner| base.ends_with(CONFIG_FOLDER) && PRIVATE.iter().any(|name| below(inner, name).is_some());
        match below(path, BASE) {
            Some(inner) => (!is_private(inner)).then(|| self.source.path(inner)),
            None => (base != bound).then(|| crate::paths::below(bound, path)),
        }
    }

    /// Where in the source a path really is, if a link leads elsewhere.
    fn link_target(&self, path: &Path) -> Option<String> {
        let real = Disk.canonicalize(path).ok().filter(|real| real != path)?;
        let within = |folder| crate::paths::relative_text(&real, folder);
        within(&self.source.base).map(|inner| in_base(&inner)).or_else(|| within(&self.source.bound))
    }

    fn package_file(&self, path: &str) -> Option<Value> {
        self.kind_at(path)?;
        let bytes = Disk.read_within(&self.on_disk(path)?, &self.source.bound, limits::DEFINITION_BYTES).ok()?;
        serde_json::from_slice(&bytes).ok()
    }

    /// Whether this is the place of a package that the source depends on, installed or not.
    fn is_dependency(&self, path: &str) -> bool {
        let Some((folder, package)) = path.rsplit_once("node_modules/") else { return false };
        let mut known = self.dependencies.borrow_mut();
        let names = known.entry(folder.into()).or_insert_with(|| {
            let keys = self.package_file(&format!("{folder}package.json"));
            keys.and_then(|keys| keys.get("dependencies").cloned()).unwrap_or_default()
        });
        names.get(package).is_some()
    }

    fn kind_at(&self, path: &str) -> Option<Kind> {
        let list = || {
            let entries = self.on_disk(parent(path)).and_then(|folder| folder.read_dir().ok()).into_iter().flatten();
            entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect()
        };
        if !self.listings.borrow_mut().entry(parent(path).into()).or_insert_with(list).contains(file_name(path)) {
            return None;
        }
        // Git's own folder is no part of a source.
        let is_shippable = !is_log(path) && path.split('/').all(|part| part != ".git");
        let metadata = self.on_disk(path).filter(|_| is_shippable)?.metadata().ok()?;
        Some(if metadata.is_dir() { Kind::Folder } else { shipping::kind_of_file(path, is_executable(&metadata)) })
    }

    fn needed_by(&mut self, importer: &mut Importer, item: &NativeDeclaration) -> Read<BTreeSet<String>> {
        if !shipping::has_commands(item) {
            return Ok(BTreeSet::new());
        }
        // A command that starts a program among installed packages means the project's own.
        let of_project = |path: &str| path.split('/').any(|part| INSTALLED.contains(&part));
        let mentions = shipping::mentions(item, &|path| self.kind_at(path).filter(|_| !of_project(path)));
        let mut pending = Vec::from_iter(mentions.into_iter().filter_map(|(mention, hook_folder)| {
            Some(Need { kind: mention.kind?, path: mention.path, hook_folder, is_vital: true, is_started: true })
        }));
        // A hook's own folder ships whole, and so does what the scripts in it need.
        let scripts = item.files.iter().filter(|file| item.kind == DeclarationKind::Hook && !is_hook_file(file));
        pending.splice(..0, scripts.map(|file| optional(in_base(&file.path), file.executable, &in_base(HOOKS))));

        let (mut needed, mut seen) = (BTreeSet::new(), HashSet::new());
        while let Some(need) = pending.pop() {
            if !is_top(&need.path) && seen.insert((need.path.clone(), need.is_vital, need.is_started)) {
                pending.extend(self.follow(importer, &need, &mut needed)?);
            }
        }
        Ok(needed)
    }

    /// Takes one file or folder, and gives what that needs in turn.
    fn follow(&mut self, importer: &mut Importer, need: &Need, needed: &mut BTreeSet<String>) -> Read<Vec<Need>> {
        self.searched.check()?;
        let Some(path) = self.on_disk(&need.path) else { return Ok(Vec::new()) };
        let found = Found { relative: need.path.clone(), path, is_folder: need.kind == Kind::Folder };
        let left_out = |why: &str| {
            let message = format!("the item needs {}, which {why}", quoted(file_name(&need.path)));
            let cause = Diagnostic::error(DiagnosticCode::MissingPath, message).in_file(&found.path);
            let fix =
                "Commit it, readable for all, or start the program in a way that fetches it, as `npx` and `uvx` do.";
            if need.is_vital { Err(cause.with_fix(fix)) } else { Ok(Vec::new()) }
        };
        if importer.passes_over(&self.source.bound, &found.path, found.is_folder) {
            return left_out("git ignores, so it is not shipped");
        }
        if !found.path.exists() {
            return left_out("the source does not hold");
        }
        if found.is_folder {
            let files = self.files_below(importer, &found)?;
            let is_executable = |path: &str| self.kind_at(path) == Some(Kind::Code);
            let is_entry_point = |path: &str| parent(path) == need.path && ENTRY_POINTS.contains(&file_name(path));
            let next = |path: &String| match optional(path.clone(), is_executable(path), &need.hook_folder) {
                main if need.is_started && is_entry_point(path) => Need { kind: Kind::Code, is_vital: true, ..main },
                other => other,
            };
            return Ok(files.iter().map(next).collect());
        }
        if !self.read.contains_key(&need.path) {
            importer.count_entry()?;
            self.read.insert(need.path.clone(), self.shipper.file(importer, &found)?);
        }
        let Some(file) = &self.read[&need.path] else { return left_out("is private, so it is not shipped") };
        needed.insert(need.path.clone());
        let is_searched = shipping::is_searched(&need.path, need.kind);
        self.searched.add(if is_searched { file.size() } else { 0 })?;
        if !is_searched {
            return Ok(Vec::new());
        }
        let text = if file.base64 { "" } else { &file.content };
        let lookup = &|path: &str| self.kind_at(path).or_else(|| self.is_dependency(path).then_some(Kind::Folder));
        let references = shipping::references(&need.path, text, &need.hook_folder, lookup);
        if let Some(real) = self.link_target(&found.path).filter(|_| need.is_vital) {
            let of_copy: HashSet<_> = references.iter().map(|found| &found.path).collect();
            let of_real = shipping::references(&real, text, &need.hook_folder, lookup);
            let is_lost = |path: &String| !of_copy.contains(path) && self.kind_at(path).is_some();
            if of_real.iter().any(|found| found.is_vital && is_lost(&found.path)) {
                let message = format!(
                    "{} is a link, and its copy would not find the files beside its target",
                    quoted(found.name())
                );
                let cause = Diagnostic::error(DiagnosticCode::MissingPath, message).in_file(&found.path);
                return Err(cause.with_fix("Name the target in place of the link."));
            }
        }
        let next = |path, kind, is_vital| Need {
            path,
            kind,
            hook_folder: need.hook_folder.clone(),
            is_vital,
            is_started: false,
        };
        let named = references.into_iter().map(|found| next(found.path, found.kind, need.is_vital && found.is_vital));
        let around = self.surroundings(&need.path).into_iter().filter(|_| need.is_started && need.kind == Kind::Code);
        Ok(named.chain(around.map(|(path, kind)| next(path, kind, false))).collect())
    }

    /// What a program relies on without naming it: its package, or a folder that it has to itself.
    fn surroundings(&self, script: &str) -> Option<(String, Kind)> {
        let package_file = |folder| {
            let mut files = PACKAGE_FILES.iter().filter_map(|name| paths::joined(folder, name));
            files.find(|path| self.kind_at(path).is_some())
        };
        let package = paths::folders_around(script).find_map(package_file);
        if let Some(folder) =
            package.as_deref().map(parent).filter(|folder| !is_top(folder) && *folder != in_base(HOOKS))
        {
            return Some((folder.into(), Kind::Folder));
        }
        let is_python_package =
            |folder: &&str| !is_top(folder) && self.kind_at(&format!("{folder}/__init__.py")).is_some();
        if let Some(folder) = paths::folders_around(script).take_while(is_python_package).last() {
            return Some((folder.into(), Kind::Folder));
        }
        // Its `type` decides how Node reads a script.
        let says_module = |path: &String| self.package_file(path).is_some_and(|keys| keys.get("type").is_some());
        let for_node = package.filter(|path| script.ends_with(".js") && says_module(path));
        let own_folder = Some(parent(script)).filter(|folder| !is_top(folder) && !is_top(parent(folder)));
        for_node.map(|path| (path, Kind::Data)).or(own_folder.map(|folder| (folder.into(), Kind::Folder)))
    }

    fn files_below(&mut self, importer: &mut Importer, folder: &Found) -> Read<Vec<String>> {
        if !self.folders.contains_key(&folder.relative) {
            let mut files = Vec::new();
            walk(importer, &self.source.bound, &folder.path, &format!("{}/", folder.relative), &mut |_, found| {
                let is_entered = !INSTALLED[1..].contains(&found.name());
                files.extend((!found.is_folder && !is_log(found.name())).then_some(found.relative));
                Ok(is_entered)
            })?;
            self.folders.insert(folder.relative.clone(), files);
        }
        Ok(self.folders[&folder.relative].clone())
    }

    fn hand_over(&mut self, item: &mut NativeDeclaration, mut needed: BTreeSet<String>) -> Read<()> {
        for own in item.files.iter().filter(|_| item.kind == DeclarationKind::Hook) {
            needed.remove(&in_base(&own.path));
        }
        for (path, file) in needed.iter().filter_map(|path| Some((path, self.read.get(path)?.as_ref()?))) {
            self.copies.add(file.size())?;
            let in_copilots_folder = below(path, BASE).map(|inner| InstallFile { path: inner.into(), ..file.clone() });
            match in_copilots_folder {
                // A copy of another hook's file would register that hook again.
                Some(file) if is_hook_file(&file) => {}
                Some(file)
                    if item.kind == DeclarationKind::Hook && native::holds(item.kind, &item.name, &file.path) =>
                {
                    item.files.push(file)
                }
                _ => item.support.push(InstallFile { path: path.clone(), ..file.clone() }),
            }
        }
        Ok(())
    }
}

fn optional(path: String, is_executable: bool, hook_folder: &str) -> Need {
    let kind = shipping::kind_of_file(&path, is_executable);
    Need { path, kind, hook_folder: hook_folder.into(), is_vital: false, is_started: false }
}
