//! The instructions found so far, and the rules by which an earlier one keeps a later one out.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::locations::{Layout, Location, NESTED_CLAUDE_FILE, USER_INSTRUCTIONS};
use crate::model::instruction::InstructionFile;
use crate::resolve::claims::{Claims, duplicate, shadowed};
use crate::resolve::reader::{Found, Reader, decode};
use crate::resolve::source::Source;
use crate::rules::Rules;
use crate::{Diagnostic, DiagnosticCode, Origin, Reason, ResolvedInstruction, Status};

pub(super) struct List {
    rows: Vec<ResolvedInstruction>,
    active_paths: HashSet<OsString>,
    /// The texts of single files.
    texts: Claims<String, PathBuf>,
    /// The project's scoped files by name, in a release where those clash.
    scoped_names: Option<Claims<(Layout, String), PathBuf>>,
    reads_claude_rules: bool,
}

impl List {
    pub(super) fn new(rules: Rules) -> Self {
        let scoped_names = rules.scoped_names_clash.then(Claims::new);
        Self {
            rows: Vec::new(),
            active_paths: HashSet::new(),
            texts: Claims::new(),
            scoped_names,
            reads_claude_rules: rules.claude_rules,
        }
    }

    /// cases/instructions/claude-rules-in-1-0-85
    fn unknown_to_release(&self, source: &Source) -> Option<Reason> {
        (source.layout == Layout::Rules && !self.reads_claude_rules).then(|| {
            Reason::new(DiagnosticCode::UnreadFile, "this release of the CLI does not read `.claude/rules`")
                .in_file(&source.folder)
        })
    }

    pub(super) fn into_rows(self) -> Vec<ResolvedInstruction> {
        self.rows
    }

    /// Unlike a project's, the user's file must be UTF-8 (cases/instructions/invalid-utf8).
    pub(super) fn add_personal_file(&mut self, reader: &mut Reader<'_>, config_folder: &Path) {
        let Some(path) = find_in_any_case(reader, config_folder, &USER_INSTRUCTIONS) else { return };
        let text = reader
            .bytes(&path)
            .transpose()
            .and_then(|bytes| String::from_utf8(bytes.unwrap_or_default()).map_err(|_| report_not_utf8(reader, &path)));
        self.add_text(path, Origin::User, text);
    }

    /// Files whose frontmatter means nothing (cases/instructions/single-files-ignore-frontmatter).
    pub(super) fn add_single_files(&mut self, reader: &mut Reader<'_>, folder: &Path, files: &[Location]) {
        for file in files {
            if let Some(path) = find_in_any_case(reader, folder, file) {
                let text = reader.bytes(&path).transpose().map(|bytes| decode(bytes.unwrap_or_default()));
                self.add_text(path, Origin::Project, text);
            }
        }
    }

    /// Of single files with equal text only the first is sent (cases/instructions/duplicates,
    /// cases/instructions/twin-of-personal).
    fn add_text(&mut self, path: PathBuf, origin: Origin, text: Result<String, Reason>) {
        let reason = match text {
            Ok(text) => {
                let text = text.strip_prefix('\u{feff}').unwrap_or(&text).to_owned();
                self.texts.claim(text, path.clone()).err().map(|first| duplicate(first))
            }
            Err(reason) => Some(reason),
        };
        self.push(path, None, origin, reason);
    }

    pub(super) fn add_unread_claude_file(&mut self, reader: &mut Reader<'_>, folder: &Path) {
        let Some(path) = find_in_any_case(reader, folder, &NESTED_CLAUDE_FILE) else { return };
        let message = "Copilot reads `.claude/CLAUDE.md` only in folders other than the root and the working folder";
        let diagnostic = Diagnostic::info(DiagnosticCode::UnreadFile, message).in_file(&path);
        let reason = reader.report_reason(diagnostic.with_fix("Move it up, to `CLAUDE.md`."));
        self.push(path, None, Origin::Project, Some(reason));
    }

    /// Files of a folder are all sent, even if their texts are equal (cases/instructions/duplicates-spare-folders).
    pub(super) fn add_folder(&mut self, reader: &mut Reader<'_>, source: &Source) {
        let scan = source.scan::<InstructionFile>(reader);
        self.rows.reserve(scan.found.len());
        for found in &scan.found {
            let reason = match &found.document {
                Ok(file) => (source.off.clone())
                    .or_else(|| self.unknown_to_release(source))
                    .or_else(|| excluded(file, &found.path))
                    .or_else(|| self.claim_scoped_name(reader, source, found)),
                Err(reason) => Some(reason.clone()),
            };
            let apply_to = found.document.as_ref().ok().and_then(|file| file.instruction.scope().cloned());
            // Copilot names the files of a listed folder by their real paths (cases/directories/linked-roots).
            let path = if source.origin == Origin::ProjectList { &found.real } else { &found.path };
            self.push(path.clone(), apply_to, source.origin, reason);
        }
    }

    /// cases/instructions/same-name-at-root-and-cwd-in-1-0-92
    fn claim_scoped_name(
        &mut self,
        reader: &mut Reader<'_>,
        source: &Source,
        found: &Found<InstructionFile>,
    ) -> Option<Reason> {
        let names = self.scoped_names.as_mut().filter(|_| source.origin == Origin::Project)?;
        let winner = names.claim((source.layout, found.relative.clone()), found.path.clone()).err()?;
        Some(shadowed(reader, "file", &found.relative, &found.path, winner))
    }

    /// A path that is already sent gets no second row.
    pub(super) fn push(
        &mut self,
        path: PathBuf,
        apply_to: Option<Vec<String>>,
        origin: Origin,
        reason: Option<Reason>,
    ) {
        if self.active_paths.contains(path.as_os_str()) {
            return;
        }
        if reason.is_none() {
            self.active_paths.insert(path.clone().into());
        }
        self.rows.push(ResolvedInstruction { path, apply_to, origin, status: Status::of(&reason), reason });
    }
}

/// cases/instructions/exclude-agent
fn excluded(file: &InstructionFile, path: &Path) -> Option<Reason> {
    file.instruction.excludes_the_cli().then(|| {
        let message = "`excludeAgent` names the coding agent, which the CLI counts as";
        Reason::new(DiagnosticCode::Excluded, message).in_file(path).by_key("excludeAgent").at(file.exclude_span)
    })
}

fn report_not_utf8(reader: &mut Reader<'_>, path: &Path) -> Reason {
    let diagnostic = Diagnostic::error(DiagnosticCode::InvalidEncoding, "the file is not UTF-8, so Copilot drops it");
    reader.report_reason(diagnostic.in_file(path).with_fix("Save it as UTF-8."))
}

/// A file's name matches in any case, and the exact spelling wins. Folder names must be exact
/// (cases/instructions/name-case).
fn find_in_any_case(reader: &mut Reader<'_>, base: &Path, file: &Location) -> Option<PathBuf> {
    let (folder, name) = match file.path.rsplit_once('/') {
        Some((folder, name)) => (base.join(folder), name),
        None => (base.to_owned(), file.path),
    };
    let listing = reader.list(&folder);
    let spellings = listing.iter().map(|(found, _)| found).filter(|found| found.eq_ignore_ascii_case(name));
    let path = folder.join(spellings.min_by_key(|found| *found != name)?);
    (reader.exists(&path) && !reader.is_folder(&path)).then_some(path)
}
