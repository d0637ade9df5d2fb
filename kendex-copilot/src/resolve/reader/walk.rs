//! One walk of one folder.

use std::collections::{HashSet, VecDeque};
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::documents::Document;
use super::file::{self, Read, failed_read};
use super::work::{Work, refusal};
use crate::diagnostic::{Concern, Fix};
use crate::files::{FileKind, FileSystem};
use crate::limits::{SCAN_BYTES, SCAN_ENTRIES, SCAN_STEPS};
use crate::locations::{Layout, SKILL_FILE};
use crate::model::is_claudes;
use crate::resolve::contents::piece_of_file;
use crate::resolve::facts::{Fact, Site};
use crate::resolve::windows::unusable_names;
use crate::rules::Rules;
use crate::secret::digest::Piece;
use crate::text::Text;
use crate::{Diagnostic, DiagnosticCode, FixSafety, Reason, threads};

const STEPS_PER_ENTRY: usize = 2;
const STEPS_PER_FINDING: usize = 5;
const LINK_BYTES: u64 = 1024;
/// Folders in which items keep what they refer to.
const BESIDE_ITEMS: [&str; 7] = ["assets", "docs", "references", "resources", "scripts", "skills", "templates"];
/// How many files are read side by side, or folders listed.
const BATCH: usize = 512;

/// Everything that the result of a scan depends on, beside the files.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(in crate::resolve) struct ScanKey {
    pub(super) folder: OsString,
    pub(super) layout: Layout,
    pub(super) rules: Rules,
    /// The real folder that nothing read may lie outside of.
    pub(super) within: Option<PathBuf>,
}

#[derive(Debug)]
pub(in crate::resolve) struct Scan<T> {
    /// Hook files in run order; anything else in the byte order of its path.
    pub(in crate::resolve) found: Vec<Found<T>>,
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) facts: Vec<(Site, Fact)>,
    /// The links that were met and where they lead, which are watched too.
    pub(super) links: Vec<PathBuf>,
    /// What it took, with every reading again since.
    pub(super) work: Work,
}

impl<T: Document> Scan<T> {
    pub(super) fn empty() -> Self {
        let (found, diagnostics, facts, links, work) = Default::default();
        Self { found, diagnostics, facts, links, work }
    }

    /// Reads again the file at this place in `found`.
    pub(super) fn reread(&mut self, files: &dyn FileSystem, key: &ScanKey, place: usize) {
        let found = &mut self.found[place];
        let Loaded { read, work, .. } = load(files, key, &found.path, self.work, false);
        ((found.document, found.diagnostics), found.piece) = (read, None);
        self.work += work;
    }
}

#[derive(Debug)]
pub(in crate::resolve) struct Found<T> {
    /// As reached, through any links.
    pub(in crate::resolve) path: PathBuf,
    pub(in crate::resolve) real: PathBuf,
    /// Below the scanned folder, with `/`.
    pub(in crate::resolve) relative: String,
    pub(in crate::resolve) document: Result<T, Reason>,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// For its digest, so that it need not be read twice. Absent where no digest is likely to be asked for.
    pub(super) piece: Option<Piece>,
}

/// A file or folder that the walk has reached.
struct Visit {
    path: PathBuf,
    real: PathBuf,
    relative: String,
    kind: FileKind,
    /// Of a folder that was listed before its turn.
    listing: OnceLock<io::Result<Vec<(OsString, FileKind)>>>,
}

/// How a scan is done. Its result does not depend on this, but for the pieces.
#[derive(Clone, Copy)]
pub(super) struct Means {
    pub(super) with_pieces: bool,
    pub(super) max_threads: Option<u32>,
}

/// `before` is the work that the state has taken so far.
pub(super) fn scan<T: Document>(files: &dyn FileSystem, key: &ScanKey, before: Work, means: Means) -> Scan<T> {
    let (scan, entered) = (Scan::empty(), HashSet::new());
    let mut walk = Walk { files, key, means, scan, entered, entries: 0, bytes: 0, before, work: before };
    walk.run();
    Scan { work: walk.work - before, ..walk.scan }
}

/// One file, read and parsed.
struct Loaded<T> {
    read: Read<T>,
    piece: Option<Piece>,
    bytes: u64,
    /// What it took.
    work: Work,
}

fn load<T: Document>(files: &dyn FileSystem, key: &ScanKey, path: &Path, before: Work, with_piece: bool) -> Loaded<T> {
    let content = match key.within.as_ref().filter(|_| !key.layout.sends_what_lies_outside()) {
        Some(root) => files.read_within(path, root, key.layout.size_limit()),
        None => files.read(path, key.layout.size_limit()),
    };
    let (bytes, mut work) = (content.as_ref().map_or(0, Vec::len), before);
    work += Work::of_reading(bytes);
    let piece = content.as_ref().ok().filter(|_| with_piece).map(|content| piece_of_file(path, content));
    let read = match content {
        Ok(content) => file::parse(&Text::decode(content), path, key.layout, key.rules, &mut work),
        Err(error) => file::failed(failed_read(path, &error)),
    };
    Loaded { read, piece, bytes: bytes as u64, work: work - before }
}

struct Walk<'a, T> {
    files: &'a dyn FileSystem,
    key: &'a ScanKey,
    means: Means,
    scan: Scan<T>,
    /// Real folders, so that loops and fans of links cost each folder once.
    entered: HashSet<OsString>,
    entries: usize,
    bytes: u64,
    /// The work of the whole state, before this walk and now.
    before: Work,
    work: Work,
}

impl<T: Document> Walk<'_, T> {
    fn run(&mut self) {
        let folder = Path::new(&self.key.folder);
        let kind = match self.files.kind(folder) {
            Ok(kind) => kind,
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => return self.unreadable(folder, &error),
            Err(_) => return,
        };
        // The folder may lie out of bounds, and still hold links to files within them.
        let Some(real) = self.follow(folder) else { return };
        // A plugin's manifest may name single files.
        let is_named_file =
            kind == FileKind::File && matches!(self.key.layout, Layout::PluginAgents | Layout::Commands);
        let relative = folder.file_name().filter(|_| is_named_file).unwrap_or_default().to_string_lossy().into_owned();
        if kind != FileKind::Directory && !(is_named_file && self.key.layout.accepts(&relative)) {
            return self.report_link_as_text(folder);
        }
        let mut pending =
            VecDeque::from([Visit { path: folder.to_owned(), real, relative, kind, listing: OnceLock::new() }]);
        let mut batch = Vec::new();
        while let Some(mut entry) = pending.pop_front() {
            let is_due = batch.len() == BATCH || self.limit_before(&entry).is_some();
            if (is_due && !self.add_files(std::mem::take(&mut batch))) || self.stops_before(&entry) {
                return;
            }
            if entry.kind != FileKind::Directory {
                batch.push(entry);
            } else if self.entered.insert(entry.real.clone().into()) {
                // Hook folders are read breadth first, in descending order (cases/hooks/order-in-folder).
                let names = self.list(&mut entry, &pending);
                // The files before a folder that is too large are not lost with it.
                if self.entries + names.len() > SCAN_ENTRIES && !self.add_files(std::mem::take(&mut batch)) {
                    return;
                }
                let descending = self.children(&entry, names).into_iter().rev();
                match self.key.layout {
                    Layout::HookFiles => pending.extend(descending),
                    _ => descending.for_each(|child| pending.push_front(child)),
                }
            }
        }
        self.add_files(batch);
    }

    /// Why this entry and all after it are not examined.
    fn limit_before(&self, entry: &Visit) -> Option<Diagnostic> {
        if self.bytes > SCAN_BYTES || self.entries > SCAN_ENTRIES {
            let message = format!(
                "this folder holds over {SCAN_ENTRIES} entries or {SCAN_BYTES} bytes; the rest is not examined"
            );
            let diagnostic = Diagnostic::error(DiagnosticCode::LimitExceeded, message).in_file(&self.key.folder);
            return Some(diagnostic.with_fix("Move unrelated files, or links to them, out of it."));
        }
        let fix = "Keep fewer files in this folder; the rest of it is not examined either.";
        let is_spent = self.work.is_spent() || (self.work - self.before).ordinary > SCAN_STEPS;
        is_spent.then(|| refusal(&entry.path).with_fix(fix))
    }

    fn stops_before(&mut self, entry: &Visit) -> bool {
        self.limit_before(entry).map(|limit| self.scan.diagnostics.push(limit)).is_some()
    }

    /// Whether all of them were within the limits. Near a limit the order counts, so there each is loaded in its turn.
    fn add_files(&mut self, batch: Vec<Visit>) -> bool {
        let (files, key, start, with_pieces) = (self.files, self.key, self.work, self.means.with_pieces);
        let of_all = Mutex::new(start);
        let work_of_all = || of_all.lock().unwrap_or_else(PoisonError::into_inner);
        let ahead = threads::map(&batch, self.means.max_threads, |entry| {
            let has_room = !work_of_all().is_near_a_bound();
            has_room
                .then(|| load(files, key, &entry.path, start, with_pieces))
                .inspect(|one| *work_of_all() += one.work)
        });
        for (entry, ahead) in batch.into_iter().zip(ahead) {
            if self.stops_before(&entry) {
                return false;
            }
            let Loaded { read: (document, diagnostics), piece, bytes, work } = ahead
                .filter(|ahead: &Loaded<T>| !(self.work + ahead.work).is_strained())
                .unwrap_or_else(|| load(files, key, &entry.path, self.work, with_pieces));
            (self.bytes, self.entries) = (self.bytes + bytes, self.entries + diagnostics.len());
            self.work += work + Work::ordinary(diagnostics.len() * STEPS_PER_FINDING);
            let Visit { path, real, relative, .. } = entry;
            self.scan.found.push(Found { path, real, relative, document, diagnostics, piece });
        }
        true
    }

    /// Lists the folders that come next too, side by side, as long as their entries stay within the limit.
    fn list(&mut self, folder: &mut Visit, pending: &VecDeque<Visit>) -> Vec<(OsString, FileKind)> {
        let files = self.files;
        let listing = folder.listing.take().unwrap_or_else(|| {
            let next = pending.iter().take(BATCH).take_while(|next| next.listing.get().is_none());
            let next = Vec::from_iter(next.filter(|next| next.kind == FileKind::Directory));
            let entries = AtomicUsize::new(self.entries);
            threads::map(&next, self.means.max_threads, |next| {
                if entries.load(Ordering::Relaxed) <= SCAN_ENTRIES {
                    let listing = next.listing.get_or_init(|| files.list(&next.path));
                    entries.fetch_add(listing.as_ref().map_or(0, Vec::len), Ordering::Relaxed);
                }
            });
            files.list(&folder.path)
        });
        listing.inspect_err(|error| self.unreadable(&folder.path, error)).unwrap_or_default()
    }

    /// The entries to go on with, in ascending order.
    fn children(&mut self, folder: &Visit, mut names: Vec<(OsString, FileKind)>) -> Vec<Visit> {
        self.entries += names.len();
        self.work += Work::ordinary((1 + names.len()) * STEPS_PER_ENTRY);
        // So that findings come in the same order from every file system.
        names.sort_unstable_by(|left, right| left.0.cmp(&right.0));
        let ScanKey { layout, rules, .. } = *self.key;
        if rules.minds_windows {
            let names = names.iter().filter_map(|(name, _)| name.to_str());
            self.scan.facts.extend(unusable_names(&folder.path, names));
        }
        // Nothing below a skill is another skill (cases/skills/nesting-any-depth).
        let is_skill = |name: &OsString| name.to_str().is_some_and(|name| layout.accepts_under(name, rules));
        if let Some(at) = names.iter().position(|(name, _)| layout.accepts_bundles() && is_skill(name))
            && let Some(skill) = self.child(folder, names.remove(at)).filter(|skill| skill.kind != FileKind::Directory)
        {
            if folder.relative.is_empty() && self.key.layout == Layout::Bundles && folder.path.ends_with("skills") {
                self.report_hidden_skills(folder, &skill, &names);
            }
            return vec![skill];
        }
        let mut children: Vec<_> = names.into_iter().filter_map(|name| self.child(folder, name)).collect();
        // A folder sorts as its paths do, with `/` after its name; the hook walk sorts by name alone.
        let slash =
            |entry: &Visit| (entry.kind == FileKind::Directory && self.key.layout != Layout::HookFiles).then_some(b'/');
        children.sort_unstable_by(|left, right| {
            left.relative.bytes().chain(slash(left)).cmp(right.relative.bytes().chain(slash(right)))
        });
        children
    }

    fn child(&mut self, folder: &Visit, (name, mut kind): (OsString, FileKind)) -> Option<Visit> {
        let layout = self.key.layout;
        let shown = name.to_string_lossy();
        // cases/agents/hidden-skipped, cases/instructions/hidden-skipped
        if shown.starts_with('.') && layout != Layout::PluginAgents {
            return None;
        }
        let accepted = layout.accepts_under(&shown, self.key.rules);
        let is_link = kind == FileKind::Link;
        let is_script = is_link
            && crate::shell::script_ending(&shown).is_some()
            && self.files.kind(&folder.path.join(&name)).is_err();
        let can_hold_nothing = kind == FileKind::File || is_script || layout == Layout::SingleBundle;
        if !accepted && can_hold_nothing && layout.near_miss(&shown, 0).is_none() {
            return None;
        }
        let path = folder.path.join(&*shown);
        if name.to_str().is_none() {
            let diagnostic =
                Diagnostic::warning(DiagnosticCode::InvalidEncoding, "this name is not UTF-8, so it is not examined");
            self.scan.diagnostics.push(diagnostic.in_file(path).with_fix("Rename it."));
            return None;
        }
        if is_link {
            self.scan.links.push(path.clone());
            let message = "this link leads to nothing, so Copilot skips it";
            kind = self
                .files
                .kind(&path)
                .map_err(|_| self.warn(DiagnosticCode::Unreadable, &path, message, "Repair or remove it."))
                .ok()?;
        }
        // cases/instructions/symlinks-in-folder
        if kind == FileKind::Directory && is_link && !layout.enters_linked_folders() {
            self.warn(
                DiagnosticCode::UnreadFile,
                &path,
                "Copilot does not enter a linked folder here",
                "Link the files one by one.",
            );
            return None;
        }
        if kind != FileKind::Directory && !accepted {
            // A skill's file is often named after its folder.
            let is_namesake =
                layout == Layout::Bundles && shown.ends_with(".md") && path.file_stem() == folder.path.file_name();
            let depth = usize::from(!folder.relative.is_empty());
            let fix = layout.near_miss(if is_namesake && depth > 0 { SKILL_FILE } else { &shown }, depth)?;
            self.note_near_miss(folder, &shown, fix, is_link);
            return None;
        }
        if kind == FileKind::Directory && !layout.is_recursive() {
            let message = "Copilot does not enter subfolders here";
            let names = || self.files.list(&path).unwrap_or_default().into_iter();
            let holds_copilots = || names().any(|(name, _)| name.as_encoded_bytes().ends_with(b".agent.md"));
            let may_hold_items = || {
                !BESIDE_ITEMS.contains(&&*shown)
                    && names().any(|(name, kind)| kind != FileKind::File || layout.accepts(&name.to_string_lossy()))
            };
            if layout != Layout::SingleBundle && is_claudes(Some(&path)) && !holds_copilots() {
                let note = Diagnostic::info(DiagnosticCode::OtherProgram, format!("{message}; only Claude Code does"));
                let fix = "If Copilot needs its files too, move them up one level.";
                self.scan.diagnostics.push(note.in_file(&path).with_fix(fix));
            } else if layout != Layout::SingleBundle && (may_hold_items() || holds_copilots()) {
                self.warn(DiagnosticCode::UnreadFile, &path, message, "Move its files up one level.");
            }
            return None;
        }
        let real = if is_link { self.follow(&path)? } else { folder.real.join(&name) };
        // cases/directories/linked-descendants
        let is_bounded = is_link || kind != FileKind::Directory;
        if let Some(root) = self.key.within.as_deref().filter(|root| is_bounded && !real.starts_with(root)) {
            let (start, fix) =
                (format!("this leads outside {}", root.display()), "Copy its target in, in place of the link.");
            if !layout.sends_what_lies_outside() {
                let finding = Diagnostic::warning(DiagnosticCode::RejectedPath, start + ", so Copilot skips it");
                self.scan.diagnostics.push(finding.about(Concern::UnreadPath).in_file(&path).with_fix(fix));
                return None;
            }
            let message = start + ". Copilot sends it to the model, but leaves it out of its own list";
            self.scan
                .diagnostics
                .push(Diagnostic::info(DiagnosticCode::RejectedPath, message).in_file(&path).with_fix(fix));
        }
        let relative =
            if folder.relative.is_empty() { shown.into_owned() } else { format!("{}/{shown}", folder.relative) };
        Some(Visit { path, real, relative, kind, listing: OnceLock::new() })
    }

    fn note_near_miss(&mut self, folder: &Visit, name: &str, fix: &str, is_link: bool) {
        let (layout, path) = (self.key.layout, folder.path.join(name));
        let target =
            layout.mended_name(name, usize::from(!folder.relative.is_empty())).map(|name| folder.path.join(name));
        // Where letter case does not count, the file is its own target.
        let is_taken =
            |target: &PathBuf| !target.as_os_str().eq_ignore_ascii_case(&path) && self.files.kind(target).is_ok();
        if let Some(twin) = target.as_ref().filter(|target| is_taken(target)) {
            return self.scan.facts.push((Site::file(path), Fact::UnreadCopy { place: None, read: twin.clone() }));
        }
        // A new `SKILL.md` would hide the skills below it.
        let would_hide = target.as_ref().is_some_and(|target| {
            let bundle = target.parent().filter(|_| layout == Layout::Bundles);
            bundle.is_some_and(|bundle| self.holds_skills(bundle, &self.files.list(bundle).unwrap_or_default()))
        });
        let target = target.filter(|target| !is_link && !would_hide && self.files.kind(target).is_err());
        let safety = FixSafety::safe_if(layout.is_misspelt(name));
        let edit = target.map(|target| Fix { safety, ..Fix::moving(&path, target) });
        self.scan.facts.push((Site::file(path), Fact::Misnamed { advice: fix.into(), edit }));
    }

    /// Where git cannot make links, as is usual on Windows, it writes a file that holds the link's path.
    fn report_link_as_text(&mut self, file: &Path) {
        let bytes = self.files.read(file, LINK_BYTES).unwrap_or_default();
        let (Ok(written), Some(parent)) = (str::from_utf8(&bytes), file.parent()) else { return };
        let target = crate::paths::normalize(parent.join(written));
        let is_read_anyway =
            crate::locations::ALL.iter().any(|place| place.path.contains('/') && target.ends_with(place.path));
        if !written.is_empty()
            && !is_read_anyway
            && self.files.kind(&target).is_ok_and(|kind| kind == FileKind::Directory)
        {
            let message = "this is a link that git has checked out as text, so Copilot finds no folder here";
            let fix = "Set git's `core.symlinks` to true and check it out again, or keep the folder itself here.";
            self.warn(DiagnosticCode::UnreadFile, file, message, fix);
        }
    }

    /// A `SKILL.md` directly in a folder of skills makes all of it one skill (cases/skills/nesting-any-depth).
    fn report_hidden_skills(&mut self, folder: &Visit, skill: &Visit, names: &[(OsString, FileKind)]) {
        if self.holds_skills(&folder.path, names) {
            let message = "this file makes the whole folder one skill, so Copilot loads none of the skills below it";
            self.warn(DiagnosticCode::Shadowed, &skill.path, message, "Move it into a folder of its own.");
        }
    }

    fn holds_skills(&self, folder: &Path, names: &[(OsString, FileKind)]) -> bool {
        let mut folders = names.iter().filter(|(_, kind)| *kind != FileKind::File);
        folders.any(|(name, _)| self.files.kind(&folder.join(name).join(SKILL_FILE)).is_ok())
    }

    /// The real path, which is then watched too.
    fn follow(&mut self, path: &Path) -> Option<PathBuf> {
        let real = self.files.canonicalize(path).ok().filter(|real| real.to_str().is_some())?;
        if real != path {
            self.scan.links.push(real.clone());
        }
        Some(real)
    }

    fn unreadable(&mut self, path: &Path, error: &io::Error) {
        self.scan.diagnostics.push(failed_read(path, error));
    }

    fn warn(&mut self, code: DiagnosticCode, path: &Path, message: &str, fix: &str) {
        self.scan.diagnostics.push(Diagnostic::warning(code, message).in_file(path).with_fix(fix));
    }
}
