//! The digests of what each item says, runs or may do, which a row does not show in full.

mod mentions;
mod pieces;

use std::cell::OnceCell;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::HashMap;
use serde::Serialize;

use super::{ResolvedAgent, ResolvedExtension, ResolvedInstruction, ResolvedSkill, Roots, State, Status};
use crate::files::{FileKind, FileSystem};
use crate::git::Repository;
use crate::limits::{DIGEST_STEPS, DIGESTED_BYTES, DIGESTED_ENTRIES_OF_ITEM, FILE_BYTES, NESTING};
use crate::locations::SKILL_FILE;
use crate::model::MergedSetting;
use crate::secret::digest::{Digest, Piece};
use crate::{Map, Value, WatchPath};
pub(super) use pieces::of_file as piece_of_file;

/// Reading a file costs about as much as this many bytes of it.
const BYTES_PER_FILE: u64 = 4 << 10;

/// The names in a folder, sorted, each with its kind after links are followed.
type Listing = Rc<[(OsString, FileKind)]>;

/// It reads past the memo, since an editor asks for findings far more often than for digests.
pub(super) struct Contents<'a> {
    files: &'a dyn FileSystem,
    roots: Roots,
    repository: OnceCell<Repository<'a>>,
    key: Option<&'a str>,
    pieces: HashMap<OsString, Option<Piece>>,
    listings: HashMap<OsString, Option<Listing>>,
    /// The files and folders that commands have led to.
    pub(super) to_watch: Vec<WatchPath>,
    steps: usize,
    bytes: u64,
}

/// The entry of a hook or a server.
pub(super) struct Entry<'a, T> {
    pub(super) written: &'a T,
    /// Its file, and its plugin's folder.
    pub(super) places: [Option<&'a Path>; 2],
    /// Scripts that it is known to run, beside those that its text names.
    pub(super) scripts: Vec<PathBuf>,
}

/// The rows that each stand for a file.
pub(super) struct FileRows<'a> {
    pub(super) skills: &'a mut [ResolvedSkill],
    pub(super) agents: &'a mut [ResolvedAgent],
    pub(super) instructions: &'a mut [ResolvedInstruction],
    pub(super) deeper_instructions: &'a mut [ResolvedInstruction],
    pub(super) extensions: &'a mut [ResolvedExtension],
}

impl<'a> Contents<'a> {
    pub(super) fn new(files: &'a dyn FileSystem, roots: Roots, key: Option<&'a str>) -> Self {
        let (pieces, listings, to_watch) = Default::default();
        Self { files, roots, repository: OnceCell::new(), key, pieces, listings, to_watch, steps: 0, bytes: 0 }
    }

    /// One digest for each key of the entry, and one for the files that it runs.
    pub(super) fn of_entry(&mut self, entry: Entry<'_, impl Serialize>) -> Map<String> {
        let Some(Value::Map(members)) = pieces::as_value(entry.written) else { return Map::new() };
        let is_given = |(key, value): &(&str, &Value)| {
            *key != "kind" && **value != Value::Null && value.as_map().is_none_or(|map| !map.is_empty())
        };
        let mut digests = Map::new();
        for (key, value) in members.iter().filter(is_given) {
            digests
                .extend(self.of_piece(Some(pieces::of_member(key, value, &self.roots.root))).map(|made| (key, made)));
        }
        let scripts = self.of_scripts(&members, entry.places, entry.scripts);
        digests.extend(scripts.finish(self.key).map(|made| ("scripts", made)));
        digests
    }

    /// Gives their digests to the rows. `scanned` are the files that were read already.
    pub(super) fn complete<'p>(&mut self, rows: FileRows<'_>, scanned: impl Iterator<Item = (&'p Path, Piece)>) {
        self.pieces.extend(scanned.map(|(path, piece)| (path.into(), Some(piece))));
        for agent in rows.agents {
            agent.digests = self.of_document(&agent.path, "", Digest::default());
        }
        for row in rows.instructions.iter_mut().chain(rows.deeper_instructions) {
            let mut imports = Digest::default();
            row.imports.iter().for_each(|path| imports.add("", self.piece(path)));
            row.digests = self.of_document(&row.path, "imports", imports);
        }
        for extension in rows.extensions {
            let files = self.of_neighbours(&extension.path);
            extension.digests = self.of_document(&extension.path, "files", files);
            self.to_watch
                .extend(extension.path.parent().map(|folder| WatchPath { path: folder.into(), recursive: true }));
        }
        for skill in rows.skills {
            let is_bundle = skill.path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(SKILL_FILE));
            let files = if is_bundle { self.of_neighbours(&skill.path) } else { Digest::default() };
            skill.digests = self.of_document(&skill.path, "files", files);
        }
    }

    /// The state shows a setting in full, unless it holds a secret or runs a script, as `statusLine` may.
    pub(super) fn of_settings(&mut self, settings: &Map<MergedSetting>) -> Map<String> {
        let mut digests = Map::new();
        for (key, setting) in settings.iter() {
            let mut digest = match setting.value.as_map().filter(|entry| entry.get("command").is_some()) {
                Some(entry) => self.of_scripts(entry, [Some(&setting.path), None], Vec::new()),
                None => Digest::default(),
            };
            let piece = pieces::of_member(key, &setting.value, &self.roots.root);
            if piece.has_secret() {
                digest.add("", Some(piece));
            }
            digests.extend(digest.finish(self.key).map(|made| (key, made)));
        }
        digests
    }

    fn of_document(&mut self, path: &Path, part: &str, more: Digest) -> Map<String> {
        let text = self.piece(path);
        let parts = [("text", self.of_piece(text)), (part, more.finish(self.key))];
        parts.into_iter().filter_map(|(part, made)| Some((part, made?))).collect()
    }

    fn of_piece(&self, piece: Option<Piece>) -> Option<String> {
        let mut digest = Digest::default();
        digest.add("", piece);
        digest.finish(self.key)
    }

    /// Every other file in and below the folder of this one, such as a skill's scripts.
    fn of_neighbours(&mut self, file: &Path) -> Digest {
        let mut digest = Digest::default();
        let (mut found, mut entries) = (Vec::new(), 0);
        let mut pending = Vec::from_iter(file.parent().map(|folder| (folder.to_owned(), String::new())));
        while let Some((folder, relative)) = pending.pop() {
            let listing = self.list(&folder).inspect(|listing| entries += listing.len());
            let is_too_much = entries > DIGESTED_ENTRIES_OF_ITEM || folder.iter().count() > NESTING;
            let Some(listing) = listing.filter(|_| !is_too_much) else {
                digest.add("", None);
                return digest;
            };
            for (name, kind) in listing.iter().filter(|(name, _)| name != ".git") {
                let list = if *kind == FileKind::Directory { &mut pending } else { &mut found };
                list.push((folder.join(name), format!("{relative}/{}", name.display())));
            }
        }
        for (path, relative) in found.iter().filter(|(path, _)| path != file) {
            digest.add(relative, self.piece(path));
        }
        digest
    }

    fn piece(&mut self, path: &Path) -> Option<Piece> {
        if let Some(known) = self.pieces.get(path.as_os_str()) {
            return *known;
        }
        let piece = self.read(path).map(|bytes| pieces::of_file(path, &bytes));
        self.pieces.insert(path.into(), piece);
        piece
    }

    fn read(&mut self, path: &Path) -> Option<Vec<u8>> {
        let room = DIGESTED_BYTES.checked_sub(self.bytes)?;
        let bytes = self.files.read(path, room.min(FILE_BYTES)).ok();
        self.bytes += BYTES_PER_FILE + bytes.as_ref().map_or(0, Vec::len) as u64;
        bytes
    }

    fn list(&mut self, folder: &Path) -> Option<Listing> {
        if let Some(known) = self.listings.get(folder.as_os_str()) {
            return known.clone();
        }
        let listing = self.take_steps(1).and_then(|()| self.files.list(folder).ok()).map(|mut names| {
            self.steps += names.len();
            for (name, kind) in names.iter_mut().filter(|(_, kind)| *kind == FileKind::Link) {
                *kind = self.files.kind(&folder.join(&name)).unwrap_or(FileKind::Other);
                self.to_watch.push(WatchPath { path: folder.join(name), recursive: false });
            }
            names.sort_unstable_by(|left, right| left.0.cmp(&right.0));
            Listing::from(names)
        });
        self.listings.insert(folder.into(), listing.clone());
        listing
    }

    /// Packages that git ignores are no part of a commit, so two checkouts of one may differ in them.
    fn is_installed(&self, folder: &Path) -> bool {
        let Some((packages, root)) =
            crate::paths::in_packages(folder, &self.roots.cwd).zip(self.roots.git_root.as_ref())
        else {
            return false;
        };
        let repository = self.repository.get_or_init(|| Repository::at(self.files, root));
        packages.starts_with(root) && repository.ignores(folder, true)
    }

    /// None once the bound on the whole state is reached.
    fn take_steps(&mut self, steps: usize) -> Option<()> {
        self.steps += steps;
        (self.steps <= DIGEST_STEPS).then_some(())
    }
}

/// An agent or a plugin that lacks trust has no rows for what it would run, so it carries their digests itself.
pub(super) fn carry_digests_behind_trust(state: &mut State, trusted: &State) {
    let hooks = trusted.hooks.iter().chain(&trusted.agent_hooks).map(|row| (&row.agent, &row.plugin, &row.digests));
    let servers = trusted.mcp_servers.iter().chain(&trusted.agent_mcp_servers);
    let programs = (servers.map(|row| (&row.agent, &row.plugin, &row.digests)))
        .chain(trusted.lsp_servers.iter().map(|row| (&None, &row.plugin, &row.digests)))
        .chain(trusted.extensions.iter().map(|row| (&None, &row.plugin, &row.digests)));
    let agents = state.agents.iter_mut().map(|row| (row.status, &row.id, &mut row.digests));
    let plugins = state.plugins.iter_mut().map(|row| (row.status, &row.id, &mut row.digests));
    let untrusted = agents.chain(plugins).filter(|(status, ..)| *status == Status::Untrusted);
    let mut owners: HashMap<_, _> = untrusted.map(|(_, id, digests)| (id, (0, digests))).collect();
    for (agent, plugin, digests) in hooks.chain(programs) {
        let Some((count, own)) = plugin.as_ref().or(agent.as_ref()).and_then(|id| owners.get_mut(id)) else { continue };
        own.extend(digests.iter().map(|(part, made)| (format!("commands.{count}.{part}"), made.clone())));
        *count += 1;
    }
}
