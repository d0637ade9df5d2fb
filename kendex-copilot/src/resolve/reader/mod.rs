//! Every look at the tree goes through here, so that it is bounded, remembered and watched.

mod document;
mod layout;
mod walk;
mod work;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(super) use document::{AgentDocument, Document, HookDocument, SkillDocument, decode, failed_read};
pub(super) use layout::Layout;
pub(super) use walk::{Found, Scan};
use work::{Work, refusal};

use super::state::WatchPath;
use crate::diagnostic::Findings;
use crate::files::{FileKind, FileSystem};
use crate::limits::{DIAGNOSTICS_PER_STATE, FILE_BYTES, SCAN_STEPS};
use crate::model::instruction::InstructionFile;
use crate::rules::Rules;
use crate::syntax::json;
use crate::{Diagnostic, DiagnosticCode, Reason, Severity};

type Shelf<T> = HashMap<ScanKey, Arc<Scan<T>>>;
pub(super) type Listing = Arc<[(String, FileKind)]>;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct ScanKey {
    folder: OsString,
    layout: Layout,
    rules: Rules,
    /// The real folder that nothing read may lie outside of.
    within: Option<PathBuf>,
}

/// What has been seen of the tree. It stays true as long as files change only their text.
#[derive(Debug, Default)]
pub(super) struct Memo {
    kinds: HashMap<OsString, Option<FileKind>>,
    real_paths: HashMap<OsString, Option<PathBuf>>,
    listings: HashMap<OsString, Listing>,
    skills: Shelf<SkillDocument>,
    agents: Shelf<AgentDocument>,
    instructions: Shelf<InstructionFile>,
    hooks: Shelf<HookDocument>,
    /// The work of the latest state.
    work: Work,
}

impl Memo {
    /// Whether the latest state came near a bound on its work, so that what it holds depends on the order of reading.
    pub(super) fn is_strained(&self) -> bool {
        self.work.is_strained() || self.work.ordinary > SCAN_STEPS
    }

    pub(super) fn is_empty(&self) -> bool {
        self.kinds.is_empty()
    }

    /// Reads again whatever was read from the file at this real path.
    pub(super) fn reread(&mut self, files: &dyn FileSystem, real: &Path) {
        walk::reread(&mut self.skills, files, real);
        walk::reread(&mut self.agents, files, real);
        walk::reread(&mut self.instructions, files, real);
        walk::reread(&mut self.hooks, files, real);
    }
}

pub(super) struct Reader<'a> {
    files: &'a dyn FileSystem,
    memo: &'a mut Memo,
    rules: Rules,
    diagnostics: Vec<Diagnostic>,
    watch: Vec<WatchPath>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(files: &'a dyn FileSystem, memo: &'a mut Memo, rules: Rules) -> Self {
        memo.work = Work::default();
        Self { files, memo, rules, diagnostics: Vec::new(), watch: Vec::new() }
    }

    pub(super) fn kind(&mut self, path: &Path) -> Option<FileKind> {
        self.watch(path, false);
        let files = self.files;
        remember(&mut self.memo.kinds, path, || match files.kind(path) {
            Ok(kind) => Some(kind),
            // What cannot be looked at may well be there, and reading it will say what is wrong.
            Err(error) => (error.kind() == io::ErrorKind::PermissionDenied).then_some(FileKind::Other),
        })
    }

    pub(super) fn exists(&mut self, path: &Path) -> bool {
        self.kind(path).is_some()
    }

    pub(super) fn is_folder(&mut self, path: &Path) -> bool {
        self.kind(path) == Some(FileKind::Directory)
    }

    pub(super) fn is_dangling_link(&mut self, path: &Path) -> bool {
        let is_listed = |reader: &mut Self, folder| reader.list(folder).iter().any(|(name, _)| path.ends_with(name));
        !self.exists(path) && path.parent().is_some_and(|folder| is_listed(self, folder))
    }

    /// The path without links, if it exists and is UTF-8.
    pub(super) fn real(&mut self, path: &Path) -> Option<PathBuf> {
        let files = self.files;
        remember(&mut self.memo.real_paths, path, || {
            files.canonicalize(path).ok().filter(|real| real.to_str().is_some())
        })
    }

    /// The names in a folder, sorted. Empty if it cannot be listed.
    pub(super) fn list(&mut self, folder: &Path) -> Listing {
        self.watch(folder, false);
        let files = self.files;
        remember(&mut self.memo.listings, folder, || {
            let entries = files.list(folder).unwrap_or_default().into_iter();
            let mut names: Vec<_> = entries.filter_map(|(name, kind)| Some((name.into_string().ok()?, kind))).collect();
            names.sort_unstable_by(|left, right| left.0.cmp(&right.0));
            names.into()
        })
    }

    /// The bytes of a file, or nothing if it is not there. A file that cannot be read costs one diagnostic.
    pub(super) fn bytes(&mut self, path: &Path) -> Option<Result<Vec<u8>, Reason>> {
        self.kind(path)?;
        if let Some(real) = self.real(path).filter(|real| real != path) {
            self.watch(&real, false);
        }
        let bytes = match self.memo.work.is_spent() {
            true => Err(refusal(path)),
            false => self.files.read(path, FILE_BYTES).map_err(|error| failed_read(path, &error)),
        };
        self.memo.work += Work::of_reading(bytes.as_ref().map_or(0, Vec::len));
        Some(bytes.map_err(|failure| self.fail(failure)))
    }

    /// The text of a file that is to be parsed.
    pub(super) fn text(&mut self, path: &Path) -> Option<Result<String, Reason>> {
        Some(self.bytes(path)?.map(decode).and_then(|text| {
            let admitted = self.memo.work.admit(Work::of_parsing(json::steps(&text)));
            if admitted { Ok(text) } else { Err(self.fail(refusal(path))) }
        }))
    }

    fn fail(&mut self, (reason, diagnostic): (Reason, Diagnostic)) -> Reason {
        self.report(diagnostic);
        reason
    }

    /// Parses a file, if it is there, and reports its findings.
    pub(super) fn parse<T>(
        &mut self,
        path: &Path,
        parse: impl FnOnce(&str, &mut Findings<'_>) -> Result<T, Reason>,
    ) -> Option<Result<T, Reason>> {
        Some(self.text(path)?.and_then(|text| self.parse_text(&text, Some(path), parse)))
    }

    pub(super) fn parse_text<T>(
        &mut self,
        text: &str,
        path: Option<&Path>,
        parse: impl FnOnce(&str, &mut Findings<'_>) -> T,
    ) -> T {
        let mut findings = Findings::new(text, path, self.rules);
        let parsed = parse(text, &mut findings);
        self.memo.work += Work::of_parsing(json::steps(text)).of_same_kind(findings.extra_steps);
        self.diagnostics.extend(findings.into_diagnostics());
        parsed
    }

    /// Finds and parses every file of a layout in a folder, and reports the findings of the walk and of each file.
    pub(super) fn scan<T: Document>(&mut self, folder: &Path, layout: Layout, within: Option<&Path>) -> Arc<Scan<T>> {
        let key = ScanKey { folder: folder.into(), layout, rules: self.rules, within: within.map(Path::to_owned) };
        let mut work = self.memo.work;
        let scan = match T::shelf(self.memo).entry(key) {
            Entry::Vacant(place) => {
                let scan = Arc::new(walk::scan(self.files, place.key(), work));
                work += scan.work;
                Arc::clone(place.insert(scan))
            }
            // Each use makes rows of its own, so each is counted.
            Entry::Occupied(known) if work.admit(known.get().work) => Arc::clone(known.get()),
            Entry::Occupied(_) => Arc::new(Scan { diagnostics: vec![refusal(folder).1], ..Scan::empty() }),
        };
        self.memo.work = work;
        self.watch(folder, true);
        for target in &scan.link_targets {
            self.watch(target, true);
        }
        self.diagnostics.extend_from_slice(&scan.diagnostics);
        for found in &scan.found {
            self.diagnostics.extend_from_slice(&found.diagnostics);
        }
        scan
    }

    /// Whether something in this folder, or this file, has been scanned: a list or a link can bring in any place.
    pub(super) fn has_read(&mut self, path: &Path) -> bool {
        let real = self.real(path).unwrap_or_else(|| path.to_owned());
        let scanned = self.watch.iter().filter(|watched| watched.recursive);
        scanned.map(|watched| &watched.path).any(|folder| folder.starts_with(&real) || real.starts_with(folder))
    }

    pub(super) fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Runs `read`, and drops its findings unless `keep`: nobody needs to mend what is switched off.
    pub(super) fn reporting_if<T>(&mut self, keep: bool, read: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.diagnostics.len();
        let result = read(self);
        if !keep {
            self.diagnostics.truncate(before);
        }
        result
    }

    pub(super) fn finish(mut self) -> (Vec<Diagnostic>, Vec<WatchPath>) {
        // A file that is reached by two ways is reported once.
        let mut seen = std::collections::HashSet::with_capacity(self.diagnostics.len());
        let first: Vec<_> = (self.diagnostics.iter())
            .map(|found| {
                seen.insert((found.path.as_deref().map(Path::as_os_str), found.line, found.column, &found.message))
            })
            .collect();
        let mut first = first.into_iter();
        self.diagnostics.retain(|_| first.next() == Some(true));
        if self.diagnostics.len() > DIAGNOSTICS_PER_STATE {
            self.diagnostics.sort_by_key(|diagnostic| std::cmp::Reverse(diagnostic.severity));
            let left_out = self.diagnostics.split_off(DIAGNOSTICS_PER_STATE);
            let summary = Diagnostic::new(
                Severity::Info,
                DiagnosticCode::LimitExceeded,
                format!("{} more findings are left out", left_out.len()),
            );
            self.diagnostics.push(Diagnostic { path: left_out[0].path.clone(), ..summary });
        }
        self.watch.sort_unstable_by(|left, right| {
            (left.path.as_os_str(), right.recursive).cmp(&(right.path.as_os_str(), left.recursive))
        });
        self.watch.dedup_by(|later, earlier| later.path.as_os_str() == earlier.path.as_os_str());
        (self.diagnostics, self.watch)
    }

    fn watch(&mut self, path: &Path, recursive: bool) {
        self.watch.push(WatchPath { path: path.to_owned(), recursive });
    }
}

fn remember<T: Clone>(memo: &mut HashMap<OsString, T>, path: &Path, look: impl FnOnce() -> T) -> T {
    match memo.get(path.as_os_str()) {
        Some(known) => known.clone(),
        None => memo.entry(path.into()).or_insert(look()).clone(),
    }
}
