//! The one way from resolving to the files.
//!
//! Each read is remembered in `memo`, counted in `work` and noted in `watch`, and what it finds goes to `report`.

mod digests;
pub(super) mod documents;
mod file;
mod memo;
mod report;
mod shelf;
mod walk;
mod watch;
mod work;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use file::failed_read;
pub(super) use memo::{Listing, Memo, Remembered};
use report::Report;
pub(super) use walk::{Found, Scan};
use walk::{Means, ScanKey};
use watch::WatchList;
use work::{Work, refusal};

use super::contents::Contents;
use super::facts::{Fact, Site};
use crate::diagnostic::{Findings, Fix, Repair};
use crate::files::{Access, FileKind, FileSystem};
use crate::git::{self, Repository};
use crate::limits::{FILE_BYTES, NESTING};
use crate::locations::Layout;
use crate::model::Parsing;
use crate::rules::Rules;
use crate::syntax::{encoding, json};
use crate::text::Text;
use crate::{Diagnostic, Reason, WatchPath};

pub(super) struct Reader<'a> {
    files: &'a dyn FileSystem,
    memo: &'a mut Memo,
    rules: Rules,
    max_threads: Option<u32>,
    work: Work,
    report: Report,
    watch: WatchList,
    contents: Option<Contents<'a>>,
    /// By root.
    repositories: HashMap<PathBuf, Repository<'a>>,
}

/// What is left of all the reading for one state.
pub(super) struct Finished {
    pub(super) report: Report,
    pub(super) watch: Vec<WatchPath>,
    /// Whether it came near a bound on its work, so that what the memo holds depends on the order of reading.
    pub(super) was_strained: bool,
}

impl<'a> Reader<'a> {
    pub(super) fn new(files: &'a dyn FileSystem, memo: &'a mut Memo, rules: Rules, max_threads: Option<u32>) -> Self {
        let (work, report, watch, repositories) = Default::default();
        Self { files, memo, rules, max_threads, work, report, watch, repositories, contents: None }
    }

    pub(super) fn rules(&self) -> Rules {
        self.rules
    }

    pub(super) fn kind(&mut self, path: &Path) -> Option<FileKind> {
        self.watch.add(path);
        self.memo.kind(self.files, path)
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
        self.memo.real(self.files, path)
    }

    /// The names in a folder, sorted. Empty if it cannot be listed.
    pub(super) fn list(&mut self, folder: &Path) -> Listing {
        self.watch.add(folder);
        self.memo.list(self.files, folder)
    }

    /// Whether a program is at this place of the machine. Such places are many, so their folder is watched.
    pub(super) fn is_installed(&mut self, path: &Path) -> bool {
        self.work += Work::ordinary(1);
        if self.work.is_spent() {
            return true;
        }
        let folder = path.parent().unwrap_or(path);
        self.watch.add_searched(folder);
        // A package manager puts a link here, and the program elsewhere.
        if self.memo.detour(self.files, path).is_some() {
            self.watch.add(path.components().as_path());
        }
        self.memo.kind(self.files, path).is_some_and(|kind| kind != FileKind::Directory)
    }

    /// None if the file system does not tell.
    pub(super) fn is_executable(&mut self, path: &Path) -> Option<bool> {
        self.files.is_executable(path)
    }

    /// None if the file system does not tell.
    pub(super) fn access(&mut self, path: &Path) -> Option<Access> {
        self.files.access(path)
    }

    /// Whether the ignore rules of the checkout at `root` name this path.
    pub(super) fn is_excluded_by_git(&mut self, root: &Path, path: &Path, is_folder: bool) -> bool {
        if path.iter().count() > NESTING {
            return false;
        }
        // Git's lists are not read through this reader, and a change of one must still be seen.
        for folder in path.ancestors().skip(1).take_while(|folder| folder.starts_with(root)) {
            self.start_of(&folder.join(".gitignore"));
        }
        !self.work.is_spent() && self.repository(root).excludes(path, is_folder)
    }

    /// The root of the checkout that the real `path` lies in, if that ignores it and does not track it.
    pub(super) fn checkout_that_ignores(&mut self, path: &Path, is_folder: bool) -> Option<PathBuf> {
        let root = git::root_of(self.files, path)?;
        (self.is_excluded_by_git(root, path, is_folder) && !self.repository(root).tracks(path)).then(|| root.into())
    }

    pub(super) fn repository(&mut self, root: &Path) -> &Repository<'a> {
        self.repositories.entry(root.into()).or_insert_with(|| Repository::at(self.files, root))
    }

    /// The first bytes of a file that is no configuration, such as a script. A failure is not reported.
    pub(super) fn start_of(&mut self, path: &Path) -> Option<Vec<u8>> {
        self.first_bytes(path, crate::limits::SCRIPT_START_BYTES)
    }

    /// The same, with a length of the caller's.
    pub(super) fn first_bytes(&mut self, path: &Path, length: usize) -> Option<Vec<u8>> {
        self.kind(path).filter(|_| !self.work.is_spent())?;
        self.files.read_start(path, length).ok().inspect(|start| self.work += Work::ordinary(1 + start.len() / 64))
    }

    /// The bytes of a file, or nothing if it is not there. A file that cannot be read costs one diagnostic.
    pub(super) fn bytes(&mut self, path: &Path) -> Option<Result<Vec<u8>, Reason>> {
        self.kind(path)?;
        if let Some(real) = self.real(path).filter(|real| real != path) {
            self.watch.add(&real);
        }
        let bytes = match self.work.is_spent() {
            true => Err(refusal(path)),
            false => self.files.read(path, FILE_BYTES).map_err(|error| failed_read(path, &error)),
        };
        self.work += Work::of_reading(bytes.as_ref().map_or(0, Vec::len));
        Some(bytes.map_err(|failure| self.report_reason(failure)))
    }

    /// The text of a file that is to be parsed.
    pub(super) fn text(&mut self, path: &Path) -> Option<Result<Text, Reason>> {
        Some(self.bytes(path)?.map(Text::decode).and_then(|text| {
            let admitted = self.work.admit(Work::of_parsing(json::steps(&text)));
            if admitted { Ok(text) } else { Err(self.report_reason(refusal(path))) }
        }))
    }

    /// The text of a file that Copilot may not read at all. Nothing is reported of it.
    pub(super) fn peek(&mut self, path: &Path) -> Option<Text> {
        self.reporting_if(false, |reader| reader.text(path))?.ok()
    }

    /// Whether two files hold the same bytes.
    pub(super) fn are_equal(&mut self, one: &Path, other: &Path) -> bool {
        let mut bytes = |path| self.reporting_if(false, |reader| reader.bytes(path))?.ok();
        bytes(one).is_some_and(|one| Some(one) == bytes(other))
    }

    /// A repair of this key as a fix of the file. Its text is not kept, so it is read again.
    pub(super) fn fix(&mut self, path: &Path, key: &str, repair: &Repair) -> Option<Fix> {
        let text = self.peek(path)?;
        Findings::of_file(&text, Some(path)).fix(repair, Some(key))
    }

    /// For a file that Copilot reads only as UTF-8: reports any other, with what that costs.
    pub(super) fn require_utf8(&mut self, path: &Path, text: &Text, cost: &str) -> Result<(), Reason> {
        let Some(fault) = encoding::fault(text) else { return Ok(()) };
        Err(self.parse_text(text, Some(path), |_, parsing| parsing.findings.reject(fault, cost)))
    }

    /// For a file that Copilot reads in any encoding, as if it were UTF-8.
    pub(super) fn warn_if_garbled(&mut self, path: &Path, text: &Text) {
        if let Some(fault) = encoding::fault(text) {
            self.parse_text(text, Some(path), |_, parsing| parsing.findings.warn(fault.so(file::GARBLED)));
        }
    }

    /// [`parse`](Self::parse), for a file that Copilot reads only as UTF-8.
    pub(super) fn parse_utf8<T>(
        &mut self,
        path: &Path,
        cost: &str,
        parse: impl FnOnce(&str, &mut Parsing<'_>) -> Result<T, Reason>,
    ) -> Option<Result<T, Reason>> {
        Some(self.text(path)?.and_then(|text| {
            self.require_utf8(path, &text, cost)?;
            self.parse_text(&text, Some(path), parse)
        }))
    }

    /// Parses a file, if it is there, and reports its findings.
    pub(super) fn parse<T>(
        &mut self,
        path: &Path,
        parse: impl FnOnce(&str, &mut Parsing<'_>) -> Result<T, Reason>,
    ) -> Option<Result<T, Reason>> {
        Some(self.text(path)?.and_then(|text| self.parse_text(&text, Some(path), parse)))
    }

    pub(super) fn parse_text<T>(
        &mut self,
        text: &Text,
        path: Option<&Path>,
        parse: impl FnOnce(&str, &mut Parsing<'_>) -> T,
    ) -> T {
        let mut parsing = Parsing::of_file(text, path, self.rules);
        let parsed = parse(text, &mut parsing);
        self.work += Work::of_parsing(json::steps(text)).of_same_kind(parsing.extra_steps + parsing.findings.steps());
        self.report.add_findings(parsing.findings);
        parsed
    }

    /// Finds and parses every file of a layout in a folder, and reports the findings of the folder and of each file.
    pub(super) fn scan<T: Remembered>(&mut self, folder: &Path, layout: Layout, within: Option<&Path>) -> Arc<Scan<T>> {
        let key = ScanKey { folder: folder.into(), layout, rules: self.rules, within: within.map(Path::to_owned) };
        let means = Means { with_pieces: self.memo.keeps_pieces, max_threads: self.max_threads };
        let shelf = T::shelf(self.memo);
        let scan = match shelf.get(&key) {
            None => {
                let scan = Arc::new(walk::scan(self.files, &key, self.work, means));
                self.work += scan.work;
                shelf.add(key, Arc::clone(&scan));
                scan
            }
            // Each use makes rows of its own, so each is counted.
            Some(known) if self.work.admit(known.work) => Arc::clone(known),
            Some(_) => Arc::new(Scan { diagnostics: vec![refusal(folder)], ..Scan::empty() }),
        };
        self.watch.add_tree(folder);
        for link in &scan.links {
            self.watch.add_tree(link);
        }
        self.report.diagnostics.extend_from_slice(&scan.diagnostics);
        self.report.facts.extend_from_slice(&scan.facts);
        for found in &scan.found {
            self.report.diagnostics.extend_from_slice(&found.diagnostics);
        }
        scan
    }

    /// Whether something in this folder, or this file, has been scanned: a list or a link can bring in any place.
    pub(super) fn has_read(&mut self, path: &Path) -> bool {
        let real = self.real(path).unwrap_or_else(|| path.to_owned());
        self.watch.overlaps_a_tree(&real)
    }

    pub(super) fn report(&mut self, diagnostic: Diagnostic) {
        self.report.diagnostics.push(diagnostic);
    }

    /// Reports why an entry loses to another.
    pub(super) fn report_verdict(&mut self, diagnostic: Diagnostic) {
        self.report.verdicts.push(diagnostic);
    }

    /// Keeps a fact for the rules of `lint`.
    pub(super) fn note(&mut self, site: Site, fact: Fact) {
        self.report.facts.push((site, fact));
    }

    pub(super) fn take_facts(&mut self) -> Vec<(Site, Fact)> {
        std::mem::take(&mut self.report.facts)
    }

    /// The findings so far, which are then no longer part of the report.
    pub(super) fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.report.diagnostics)
    }

    /// Reports a finding that also decides an item, and gives it as that item's reason.
    pub(super) fn report_reason(&mut self, diagnostic: Diagnostic) -> Reason {
        let reason = Reason::of(&diagnostic);
        self.report(diagnostic);
        reason
    }

    /// Reports a fault with which Copilot does not start.
    pub(super) fn report_startup_error(&mut self, diagnostic: Diagnostic) {
        let reason = self.report_reason(diagnostic);
        self.refuse_start(&reason);
    }

    /// The same, for a fault that has been reported.
    pub(super) fn refuse_start(&mut self, reason: &Reason) {
        self.report.startup_error.get_or_insert_with(|| reason.clone());
    }

    /// Runs `read`, and drops its findings unless `keep`: nobody needs to mend what is switched off.
    pub(super) fn reporting_if<T>(&mut self, keep: bool, read: impl FnOnce(&mut Self) -> T) -> T {
        if keep {
            return read(self);
        }
        let so_far = std::mem::take(&mut self.report);
        let result = read(self);
        self.report = so_far;
        result
    }

    pub(super) fn finish(self) -> Finished {
        let watch = self.watch.finish(|path| self.memo.detour(self.files, path));
        Finished { report: self.report.finish(), watch, was_strained: self.work.is_near_a_bound() }
    }
}
