//! The instructions found so far, and the rules by which an earlier one keeps a later one out.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use foldhash::{HashSet, HashSetExt};

use super::imports::{self, Expanded, Import};
use crate::locations::{GEMINI_FILE, Layout, Location, NESTED_CLAUDE_FILE, USER_INSTRUCTIONS};
use crate::model::instruction::InstructionFile;
use crate::paths::{below, way_from};
use crate::resolve::claims::{Claims, duplicate, shadowed};
use crate::resolve::facts::{Fact, Site};
use crate::resolve::reader::documents::InstructionDocument;
use crate::resolve::reader::{Found, Reader};
use crate::resolve::source::Source;
use crate::rules::Rules;
use crate::syntax::encoding;
use crate::syntax::frontmatter::Frontmatter;
use crate::text::{Text, without_bom};
use crate::{Diagnostic, DiagnosticCode, Origin, PromptPart, PromptPartKind, Reason, ResolvedInstruction, Status};

pub(super) struct List {
    /// The folder that a project's imports may not leave.
    root: PathBuf,
    rows: Vec<ResolvedInstruction>,
    active_paths: HashSet<OsString>,
    /// The texts of single files.
    texts: Claims<String, PathBuf>,
    /// What stands below the frontmatter of each file that is always sent.
    bodies: Claims<String, PathBuf>,
    /// The project's scoped files by name, in a release where those clash.
    scoped_names: Option<Claims<(Layout, String), PathBuf>>,
    reads_claude_rules: bool,
    /// The single files that are sent.
    single_files: Vec<PathBuf>,
    imports: Vec<Import>,
    parts: Vec<PromptPart>,
}

/// The instructions of a state.
#[derive(Default)]
pub(in crate::resolve) struct Instructions {
    pub(in crate::resolve) rows: Vec<ResolvedInstruction>,
    pub(in crate::resolve) parts: Vec<PromptPart>,
}

impl List {
    pub(super) fn new(rules: Rules, root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            rows: Vec::new(),
            active_paths: HashSet::new(),
            texts: Claims::new(),
            bodies: Claims::new(),
            scoped_names: rules.scoped_names_clash.then(Claims::new),
            reads_claude_rules: rules.claude_rules,
            single_files: Vec::new(),
            imports: Vec::new(),
            parts: Vec::new(),
        }
    }

    /// cases/instructions/claude-rules-in-1-0-85
    fn unknown_to_release(&self, source: &Source) -> Option<Reason> {
        (source.layout == Layout::Rules && !self.reads_claude_rules).then(|| {
            Reason::new(DiagnosticCode::UnreadFile, "this release of the CLI does not read `.claude/rules`")
                .in_file(&source.folder)
        })
    }

    pub(super) fn finish(mut self, reader: &mut Reader<'_>) -> Instructions {
        imports::note_sent_twice(reader, &self.single_files, &self.imports);
        self.parts.sort_by_key(|part| part.kind == PromptPartKind::ScopedInstructions);
        Instructions { rows: self.rows, parts: self.parts }
    }

    /// cases/instructions/duplicates-spare-folders
    fn note_if_repeated(&mut self, reader: &mut Reader<'_>, path: &Path, sent: &str) {
        // Most such files have no frontmatter, and `find` would work out why.
        let block = sent.starts_with("---").then(|| Frontmatter::find(sent).ok()).flatten();
        let body = block.map_or(sent, |block| block.body).trim();
        if let (false, Err(first)) = (body.is_empty(), self.bodies.claim(body.into(), path.into())) {
            reader.note(Site::file(path), Fact::TextRepeated { first: first.clone(), bytes: body.len() });
        }
    }

    /// Unlike a project's, the user's file must be UTF-8 (cases/instructions/invalid-utf8).
    pub(super) fn add_personal_file(&mut self, reader: &mut Reader<'_>, config_folder: &Path) {
        let Some(path) = find_in_any_case(reader, config_folder, &USER_INSTRUCTIONS) else { return };
        let text = read(reader, &path).and_then(|text| require_utf8(reader, &path, text));
        self.add_text(reader, path, Origin::User, text, Some(config_folder));
    }

    /// Files whose frontmatter means nothing (cases/instructions/single-files-ignore-frontmatter).
    pub(super) fn add_single_files(&mut self, reader: &mut Reader<'_>, folder: &Path, files: &[Location]) {
        for file in files {
            if let Some(path) = find_in_any_case(reader, folder, file) {
                let text = read(reader, &path).inspect(|text| reader.warn_if_garbled(&path, text));
                // cases/instructions/import-places
                let imports_within = (*file != GEMINI_FILE).then(|| self.root.clone());
                self.add_text(reader, path, Origin::Project, text, imports_within.as_deref());
            }
        }
    }

    /// `imports_within` is absent for a file whose `@path` mentions stay text.
    fn add_text(
        &mut self,
        reader: &mut Reader<'_>,
        path: PathBuf,
        origin: Origin,
        text: Result<Text, Reason>,
        imports_within: Option<&Path>,
    ) {
        let text = match text.and_then(|text| self.claim_text(&path, &text).map(|()| text)) {
            Ok(text) => text,
            Err(reason) => return self.push_inactive(path, origin, reason),
        };
        if let Some(root) = imports_within {
            imports::note_only_a_path(reader, &path, &text, root);
        }
        let Expanded { imports, parts } = imports::expand(reader, &path, &text, imports_within);
        let row = ResolvedInstruction {
            imports: imports.iter().map(|import| import.path.clone()).collect(),
            ..row(path.clone(), None, origin, None)
        };
        if self.push_row(row) {
            self.note_if_repeated(reader, &path, without_bom(&text));
            self.parts.extend(parts);
            self.single_files.push(path);
            self.imports.extend(imports);
        }
    }

    /// Of single files with equal text only the first is sent (cases/instructions/duplicates,
    /// cases/instructions/twin-of-personal).
    fn claim_text(&mut self, path: &Path, text: &str) -> Result<(), Reason> {
        self.texts.claim(without_bom(text).to_owned(), path.to_owned()).map_err(|first| duplicate(first))
    }

    pub(super) fn add_unread_claude_file(&mut self, reader: &mut Reader<'_>, folder: &Path) {
        let Some(path) = find_in_any_case(reader, folder, &NESTED_CLAUDE_FILE) else { return };
        let message = "Copilot reads `.claude/CLAUDE.md` only in folders other than the root and the working folder";
        let diagnostic = Diagnostic::info(DiagnosticCode::OtherProgram, message).in_file(&path);
        let reason = reader.report_reason(diagnostic.with_fix("If Copilot needs it too, move it up, to `CLAUDE.md`."));
        let reason = Reason { code: DiagnosticCode::UnreadFile, ..reason };
        self.push_inactive(path, Origin::Project, reason);
    }

    /// tests/live/test_findings.py, test_agents_file_in_a_listed_folder
    pub(super) fn add_unread_agents_file(&mut self, reader: &mut Reader<'_>, folder: &Path) {
        let Some(path) = Some(folder.join("AGENTS.md")).filter(|path| reader.exists(path)) else { return };
        let message = "in a folder of COPILOT_CUSTOM_INSTRUCTIONS_DIRS, Copilot only names `AGENTS.md` to the model, \
                       and does not send its text";
        let diagnostic = Diagnostic::warning(DiagnosticCode::UnreadFile, message).in_file(&path);
        let reason = reader.report_reason(diagnostic.with_fix("Rename it to `agents.instructions.md`."));
        self.push_inactive(path, Origin::Environment, reason);
    }

    /// Files of a folder are all sent, even if their texts are equal (cases/instructions/duplicates-spare-folders).
    pub(super) fn add_folder(&mut self, reader: &mut Reader<'_>, source: &Source) {
        let scan = source.scan::<InstructionDocument>(reader);
        self.rows.reserve(scan.found.len());
        for found in &scan.found {
            let reason = match &found.document {
                Ok(InstructionDocument { file, .. }) => (source.off.clone())
                    .or_else(|| self.unknown_to_release(source))
                    .or_else(|| excluded(file, &found.path))
                    .or_else(|| self.claim_scoped_name(reader, source, found)),
                Err(reason) => Some(reason.clone()),
            };
            let document = found.document.as_ref().ok();
            let apply_to = document.and_then(|document| document.file.instruction.scope().cloned());
            // Copilot names the files of a listed folder by their real paths (cases/directories/linked-roots).
            let path = if source.origin == Origin::ProjectList { &found.real } else { &found.path };
            let part =
                document.filter(|_| reason.is_none()).and_then(|sent| self.part_of(sent, path, &found.real, source));
            if self.push_row(row(path.clone(), apply_to, source.origin, reason)) {
                if let Some(whole) = part.as_ref().filter(|part| part.kind == PromptPartKind::Instructions) {
                    self.note_if_repeated(reader, path, &whole.text);
                }
                self.parts.extend(part);
            }
        }
    }

    /// Of a scoped file, every request has only a row in a table, and not even that if a setting lists its folder.
    fn part_of(&self, document: &InstructionDocument, path: &Path, real: &Path, source: &Source) -> Option<PromptPart> {
        let Some(patterns) = document.file.instruction.scope() else {
            return Some(PromptPart::new(PromptPartKind::Instructions, path, document.sent.clone()));
        };
        let cell = |text: &str| text.replace('\\', "\\\\").replace('|', "\\|").replace('\n', " ");
        let shown = match source.within.as_ref().filter(|_| source.origin == Origin::Project) {
            Some(holder) => way_from(holder, real),
            None => real.into(),
        };
        let shown = shown.to_string_lossy();
        let [patterns, shown, description] = [&patterns.join(", "), &*shown, document.sent.trim()].map(cell);
        let row = format!("| {patterns} | '{shown}' | {description} |");
        (source.origin != Origin::ProjectList).then(|| PromptPart::new(PromptPartKind::ScopedInstructions, path, row))
    }

    /// cases/instructions/same-name-at-root-and-cwd-in-1-0-92
    fn claim_scoped_name(
        &mut self,
        reader: &mut Reader<'_>,
        source: &Source,
        found: &Found<InstructionDocument>,
    ) -> Option<Reason> {
        let names = self.scoped_names.as_mut().filter(|_| source.origin == Origin::Project)?;
        let winner = names.claim((source.layout, found.relative.clone()), found.path.clone()).err()?;
        Some(shadowed(reader, "file", &found.relative, &found.path, winner))
    }

    pub(super) fn push_inactive(&mut self, path: PathBuf, origin: Origin, reason: Reason) {
        self.push_row(Self::row(path, origin, reason));
    }

    pub(super) fn row(path: PathBuf, origin: Origin, reason: Reason) -> ResolvedInstruction {
        row(path, None, origin, Some(reason))
    }

    /// Whether it was added: a path that is already sent gets no second row.
    fn push_row(&mut self, row: ResolvedInstruction) -> bool {
        if self.active_paths.contains(row.path.as_os_str()) {
            return false;
        }
        if row.reason.is_none() {
            self.active_paths.insert(row.path.clone().into());
        }
        self.rows.push(row);
        true
    }
}

fn row(path: PathBuf, apply_to: Option<Vec<String>>, origin: Origin, reason: Option<Reason>) -> ResolvedInstruction {
    ResolvedInstruction {
        path,
        apply_to,
        origin,
        status: Status::of(&reason),
        reason,
        imports: Vec::new(),
        digests: Default::default(),
    }
}

/// cases/instructions/exclude-agent
fn excluded(file: &InstructionFile, path: &Path) -> Option<Reason> {
    file.instruction.excludes_the_cli().then(|| {
        let message = "`excludeAgent` names the coding agent, which the CLI counts as";
        Reason::new(DiagnosticCode::Excluded, message).in_file(path).by_key("excludeAgent").at(file.exclude_span)
    })
}

fn read(reader: &mut Reader<'_>, path: &Path) -> Result<Text, Reason> {
    reader.bytes(path).transpose().map(|bytes| Text::decode(bytes.unwrap_or_default()))
}

fn require_utf8(reader: &mut Reader<'_>, path: &Path, text: Text) -> Result<Text, Reason> {
    let Some(fault) = text.first_invalid().and_then(|_| encoding::fault(&text)) else { return Ok(text) };
    let diagnostic = Diagnostic::error(DiagnosticCode::InvalidEncoding, fault.so("Copilot drops it").cause);
    Err(reader.report_reason(diagnostic.in_file(path).with_fix("Save it as UTF-8.")))
}

/// A file's name matches in any case, and the exact spelling wins. Folder names must be exact
/// (cases/instructions/name-case).
fn find_in_any_case(reader: &mut Reader<'_>, base: &Path, file: &Location) -> Option<PathBuf> {
    let (folder, name) = match file.path.rsplit_once('/') {
        Some((folder, name)) => (below(base, folder), name),
        None => (base.to_owned(), file.path),
    };
    let listing = reader.list(&folder);
    let spellings = listing.iter().map(|(found, _)| found).filter(|found| found.eq_ignore_ascii_case(name));
    let path = folder.join(spellings.min_by_key(|found| *found != name)?);
    (reader.exists(&path) && !reader.is_folder(&path)).then_some(path)
}
