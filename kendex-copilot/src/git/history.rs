//! What a checkout's commits and its index hold at a few places.
//!
//! Packs are too large to read whole, so objects come from the disk itself and not through `FileSystem`.

use std::cell::Cell;
use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use gix_hash::{ObjectId, Prefix};
use gix_object::{FindExt, Kind};

use super::Repository;
use crate::files::FileKind;
use crate::limits::{FILE_BYTES, GIT_OBJECTS, NESTING};
use crate::paths::{below, relative_text};

/// Files by their paths from the root, each with the hash of its content.
pub(crate) type Snapshot = BTreeMap<String, ObjectId>;

/// What a name such as `main~2` stands for.
pub(crate) enum Revision {
    Commit(ObjectId),
    /// The checkout has nothing of that name.
    Absent,
}

/// Each answer is None where it cannot be worked out.
pub(crate) struct History<'a> {
    pub(crate) repository: Repository<'a>,
    objects: gix_odb::Handle,
    /// The files and folders that snapshots cover, from the root and in lower case.
    places: HashSet<String>,
    /// The folders above those.
    on_the_way: HashSet<String>,
    /// How many more objects and files may be read.
    room: Cell<usize>,
}

impl<'a> History<'a> {
    /// None if the checkout has no commit that can be read. Places outside it are left out.
    pub(crate) fn of<'p>(repository: Repository<'a>, places: impl Iterator<Item = &'p Path>) -> Option<Self> {
        let options = gix_odb::store::init::Options {
            alloc_limit_bytes: Some(8 * FILE_BYTES as usize),
            current_dir: Some(repository.root.clone()),
            ..Default::default()
        };
        let objects = gix_odb::at_opts(repository.common_folder.join("objects"), repository.config.hash, None, options);
        let places: HashSet<_> =
            places.filter_map(|place| Some(relative_text(place, &repository.root)?.to_lowercase())).collect();
        let on_the_way = places.iter().flat_map(|place| folders_above(place)).map(String::from).collect();
        let history = Self { repository, objects: objects.ok()?, places, on_the_way, room: GIT_OBJECTS.into() };
        matches!(history.revision("HEAD")?, Revision::Commit(_)).then_some(history)
    }

    /// It knows references, hashes, `-`, `stash@{0}`, and parents by `~` and `^`.
    pub(crate) fn revision(&self, written: &str) -> Option<Revision> {
        let (name, mut steps) = written.split_at(written.find(['~', '^']).unwrap_or(written.len()));
        let name = match name {
            "@" => "HEAD".into(),
            "stash@{0}" => "refs/stash".into(),
            "-" | "@{-1}" => match self.previous_branch() {
                Some(branch) => branch,
                None => return Some(Revision::Absent),
            },
            _ => name.to_owned(),
        };
        let is_plain = |letter: char| letter.is_alphanumeric() || "/-_.+#".contains(letter);
        if !name.chars().all(is_plain) || name.contains("..") || name.starts_with('/') || name.is_empty() {
            return None;
        }
        let Some(id) = self.named(&name) else { return Some(Revision::Absent) };
        let mut commit = self.peeled(id)?;
        while let Some(after) = steps.strip_prefix(['~', '^']) {
            let (digits, rest) = after.split_at(after.find(['~', '^']).unwrap_or(after.len()));
            let number: usize = if digits.is_empty() { 1 } else { digits.parse().ok()? };
            let (generations, parent) = if steps.starts_with('~') { (number, 0) } else { (1, number.checked_sub(1)?) };
            for _ in 0..generations {
                self.count()?;
                match self.objects.find_commit_iter(&commit, &mut Vec::new()).ok()?.parent_ids().nth(parent) {
                    Some(id) => commit = id,
                    None => return Some(Revision::Absent),
                }
            }
            steps = rest;
        }
        Some(Revision::Commit(commit))
    }

    /// In git's order of search. `git switch` also takes a branch that only a remote has.
    fn named(&self, name: &str) -> Option<ObjectId> {
        let packed = self.text("packed-refs").unwrap_or_default();
        let remotes = self.repository.files.list(&below(&self.repository.common_folder, "refs/remotes"));
        let remotes = remotes.unwrap_or_default().into_iter().filter_map(|(remote, _)| remote.into_string().ok());
        let folders = ["", "refs/", "refs/tags/", "refs/heads/", "refs/remotes/", "refs/remotes/origin/"];
        let folders =
            folders.map(String::from).into_iter().chain(remotes.map(|remote| format!("refs/remotes/{remote}/")));
        let mut references = folders.map(|folder| folder + name).chain([format!("refs/remotes/{name}/HEAD")]);
        references
            .find_map(|reference| self.reference(reference, &packed))
            .or_else(|| self.objects.lookup_prefix(Prefix::from_hex(name).ok()?, None).ok()??.ok())
    }

    fn reference(&self, mut name: String, packed: &str) -> Option<ObjectId> {
        const MOST_REDIRECTIONS: usize = 5;
        for _ in 0..MOST_REDIRECTIONS {
            self.count()?;
            let in_packed = || packed.lines().find_map(|line| line.strip_suffix(&*name)?.strip_suffix(' '));
            let text = self.text(&name).or_else(|| in_packed().map(String::from))?;
            match text.strip_prefix("ref:") {
                Some(target) => name = target.trim().into(),
                None => return text.split_ascii_whitespace().next()?.parse().ok(),
            }
        }
        None
    }

    fn previous_branch(&self) -> Option<String> {
        let log = self.text("logs/HEAD")?;
        Some(log.rsplit_once("\tcheckout: moving from ")?.1.split(' ').next()?.into())
    }

    /// One of git's own files, of this worktree or of all.
    fn text(&self, name: &str) -> Option<String> {
        let Repository { files, git_folder, common_folder, .. } = &self.repository;
        let bytes = [git_folder, common_folder]
            .iter()
            .find_map(|folder| files.read(&below(folder, name), 8 * FILE_BYTES).ok())?;
        Some(String::from_utf8_lossy(&bytes).into())
    }

    /// The commit behind any annotated tags.
    fn peeled(&self, mut id: ObjectId) -> Option<ObjectId> {
        let mut buffer = Vec::new();
        while self.objects.find(&id, &mut buffer).ok()?.kind != Kind::Commit {
            self.count()?;
            id = self.objects.find_tag_iter(&id, &mut buffer).ok()?.target_id().ok()?;
        }
        Some(id)
    }

    pub(crate) fn committed(&self, commit: ObjectId) -> Option<Snapshot> {
        let (mut snapshot, mut buffer) = (Snapshot::new(), Vec::new());
        let mut pending =
            vec![(String::new(), self.objects.find_commit_iter(&commit, &mut buffer).ok()?.tree_id().ok()?)];
        while let Some((folder, tree)) = pending.pop() {
            for entry in self.objects.find_tree_iter(&tree, &mut buffer).ok()? {
                let entry = entry.ok()?;
                let path = format!("{folder}{}", entry.filename);
                if !self.covers(&path) {
                    continue;
                }
                self.count().filter(|()| folders_above(&path).count() <= NESTING)?;
                if entry.mode.is_tree() {
                    pending.push((path + "/", entry.oid.to_owned()));
                } else {
                    snapshot.insert(path, entry.oid.to_owned());
                }
            }
        }
        Some(snapshot)
    }

    pub(crate) fn staged(&self) -> Option<Snapshot> {
        let entries = self.repository.index().contents()?.map(|(path, id)| (String::from_utf8_lossy(path), id));
        Some(entries.filter(|(path, _)| self.covers(path)).map(|(path, id)| (path.into(), id)).collect())
    }

    /// Whether the working tree has this content at this path, or nothing where there is no content.
    pub(crate) fn is_on_disk(&self, relative: &str, content: Option<&ObjectId>) -> Option<bool> {
        let Repository { files, root, config, .. } = &self.repository;
        let path = below(root, relative);
        let bytes = match (files.read_link(&path), files.kind(&path)) {
            (Ok(target), _) => target.into_os_string().into_encoded_bytes(),
            (_, Err(_)) => return Some(content.is_none()),
            (_, Ok(FileKind::Directory)) => return Some(content.is_some() && self.repository.is_submodule(&path)),
            _ => files.read(&path, FILE_BYTES).ok()?,
        };
        self.room.set(self.room.get().checked_sub(1 + bytes.len() / 4096)?);
        let is_content = |bytes: &[u8]| {
            content
                .is_some_and(|id| gix_object::compute_hash(config.hash, Kind::Blob, bytes).is_ok_and(|own| own == *id))
        };
        // Git may turn line ends into CRLF when it writes a file.
        Some(
            is_content(&bytes)
                || str::from_utf8(&bytes).is_ok_and(|text| is_content(text.replace("\r\n", "\n").as_bytes())),
        )
    }

    fn covers(&self, path: &str) -> bool {
        let path = path.to_lowercase();
        self.on_the_way.contains(&path) || folders_above(&path).chain([&*path]).any(|place| self.places.contains(place))
    }

    fn count(&self) -> Option<()> {
        self.room.get().checked_sub(1).map(|left| self.room.set(left))
    }

    /// Whether so much was read that an absent name may only not have been looked for.
    pub(crate) fn is_spent(&self) -> bool {
        self.room.get() == 0
    }
}

/// The root, which is the empty text, comes first.
fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    [0].into_iter().chain(path.match_indices('/').map(|(end, _)| end)).map(|end| &path[..end])
}
