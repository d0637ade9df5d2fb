//! The files that `@path` pulls into an instruction file (cases/instructions/import-places).

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Lines, quoted};
use crate::files::FileKind;
use crate::limits::MENTIONS_PER_FILE;
use crate::locations::CLAUDE_FILE;
use crate::model::mentions::{self, Mention};
use crate::paths::normalize;
use crate::resolve::reader::Reader;
use crate::{Diagnostic, DiagnosticCode, Span};

// Copilot's own limits, each for one instruction file with all that it imports (cases/instructions/import-limits).
const DEPTH: usize = 8;
const FILES: usize = 64;
const BYTES: usize = 512 << 10;

/// Endings that make a mention sure to mean a file, rather than a package, a person or an annotation.
const DOCUMENT_ENDINGS: [&str; 4] = [".md", ".mdc", ".markdown", ".txt"];

/// One file that is pulled in.
#[derive(Debug, Clone)]
pub(super) struct Import {
    /// Without links.
    pub(super) path: PathBuf,
    pub(super) bytes: usize,
    /// The file that mentions it, and where.
    pub(super) mentioned_in: PathBuf,
    pub(super) span: Span,
}

/// In the order of the prompt. `bound` is the folder that no import may leave.
pub(super) fn of_file(reader: &mut Reader<'_>, path: &Path, text: &str, bound: &Path) -> Vec<Import> {
    if !text.contains('@') {
        return Vec::new();
    }
    let Some(bound) = reader.real(bound) else { return Vec::new() };
    let loaded = reader.real(path).into_iter().collect();
    let mut expansion = Expansion { reader, bound, loaded, imports: Vec::new(), bytes: 0, mentions: 0 };
    expansion.expand(path, text, 1);
    expansion.imports
}

/// Reports the mentions in a file where Copilot expands none, if they name a file that is there.
pub(super) fn report_unexpanded(reader: &mut Reader<'_>, path: &Path, text: &str) {
    let folder = path.parent().unwrap_or(path);
    let mut documents = mentions::find(text).take(MENTIONS_PER_FILE).filter(is_of_a_document);
    let Some(first) = documents.find(|mention| reader.exists(&normalize(folder.join(mention.path)))) else { return };
    let message = format!("Copilot expands no `@path` in this file, so it does not send {}", quoted(first.path));
    let diagnostic = Diagnostic::info(DiagnosticCode::ImportSkipped, message).in_file(path);
    reader.report(diagnostic.at(Lines::new(text).span(&first.range)).with_fix("Import it from `AGENTS.md`."));
}

/// Copilot remembers what it has imported only within one instruction file. So a `CLAUDE.md` that holds `@AGENTS.md`
/// sends all of `AGENTS.md` a second time (cases/instructions/import-places).
pub(super) fn report_sent_twice(reader: &mut Reader<'_>, single_files: &[PathBuf], imports: &[Import]) {
    if imports.is_empty() {
        return;
    }
    let mut sent: HashSet<_> = single_files.iter().filter_map(|path| reader.real(path)).collect();
    let mut repeated = HashSet::new();
    for import in imports {
        if sent.insert(import.path.clone()) {
            continue;
        }
        repeated.insert(&import.path);
        // What a repeated file imports comes twice for the same cause.
        if repeated.contains(&import.mentioned_in) {
            continue;
        }
        // That is how a project gives Claude Code the instructions of the other agents, so it is only worth a note.
        let report = if is_claudes(&import.mentioned_in) { Diagnostic::info } else { Diagnostic::warning };
        let message = format!(
            "the model gets {} twice, which costs {} bytes in every request",
            import.path.display(),
            import.bytes
        );
        let fix = "Remove the import. If another program needs it, make this file a link to that one: Copilot sends equal files once.";
        reader.report(
            report(DiagnosticCode::SentTwice, message).in_file(&import.mentioned_in).at(import.span).with_fix(fix),
        );
    }
}

fn is_claudes(file: &Path) -> bool {
    file.file_name().is_some_and(|name| name.eq_ignore_ascii_case(CLAUDE_FILE.path))
}

fn is_of_a_document(mention: &Mention<'_>) -> bool {
    let path = mention.path.split('#').next().unwrap_or_default().to_ascii_lowercase();
    !path.starts_with('@') && !path.contains("](") && DOCUMENT_ENDINGS.iter().any(|ending| path.ends_with(ending))
}

/// Why Copilot passes over a mention. It says nothing of any of these.
enum Skip {
    /// The file is in the prompt already, which also ends a loop.
    AlreadyLoaded,
    NoDot,
    NotRelative,
    Missing,
    Outside,
    NotText,
    PastLimit(String),
}

struct Expansion<'a, 'b> {
    reader: &'a mut Reader<'b>,
    bound: PathBuf,
    loaded: HashSet<PathBuf>,
    imports: Vec<Import>,
    bytes: usize,
    mentions: usize,
}

impl Expansion<'_, '_> {
    /// `depth` is that of the files which this one mentions.
    fn expand(&mut self, file: &Path, text: &str, depth: usize) {
        let lines = Lines::new(text);
        for mention in mentions::find(text) {
            let span = lines.span(&mention.range);
            self.mentions += 1;
            if self.mentions > MENTIONS_PER_FILE {
                let message = format!("there are over {MENTIONS_PER_FILE} `@` mentions; the rest are not examined");
                let diagnostic = Diagnostic::info(DiagnosticCode::LimitExceeded, message).in_file(file);
                return self.reader.report(diagnostic.with_fix("Put those that are no imports in code spans."));
            }
            match self.load(file, mention.path, depth) {
                Ok((path, text)) => {
                    self.bytes += text.len();
                    self.loaded.insert(path.clone());
                    self.imports.push(Import {
                        path: path.clone(),
                        bytes: text.len(),
                        mentioned_in: file.to_owned(),
                        span,
                    });
                    self.expand(&path, &text, depth + 1);
                }
                Err(skip) => {
                    if let Some(diagnostic) = self.explain(file, &mention, skip) {
                        self.reader.report(diagnostic.in_file(file).at(span));
                    }
                }
            }
        }
    }

    /// The real path and the text. A path starts at the folder of the file that mentions it.
    fn load(&mut self, file: &Path, written: &str, depth: usize) -> Result<(PathBuf, String), Skip> {
        if !written.contains('.') {
            return Err(Skip::NoDot);
        }
        if written.starts_with('~') || Path::new(written).has_root() {
            return Err(Skip::NotRelative);
        }
        let path = normalize(file.with_file_name(written));
        if written.ends_with('/') || self.reader.kind(&path) != Some(FileKind::File) {
            return Err(Skip::Missing);
        }
        let real = self.reader.real(&path).ok_or(Skip::Missing)?;
        if !real.starts_with(&self.bound) {
            return Err(Skip::Outside);
        }
        if self.loaded.contains(&real) {
            return Err(Skip::AlreadyLoaded);
        }
        if depth > DEPTH {
            return Err(Skip::PastLimit(format!("imports go at most {DEPTH} files deep")));
        }
        if self.imports.len() >= FILES {
            return Err(Skip::PastLimit(format!("one instruction file imports at most {FILES} files")));
        }
        let too_large = || Skip::PastLimit(format!("one instruction file imports at most {} KiB", BYTES >> 10));
        let bytes = self.reader.bytes(&real).and_then(Result::ok).ok_or(Skip::Missing)?;
        if self.bytes + bytes.len() > BYTES {
            return Err(too_large());
        }
        Ok((real, String::from_utf8(bytes).map_err(|_| Skip::NotText)?))
    }

    /// Nothing, unless the author surely meant an import.
    fn explain(&mut self, file: &Path, mention: &Mention<'_>, skip: Skip) -> Option<Diagnostic> {
        let written = mention.path;
        let (cause, fix) = match skip {
            Skip::AlreadyLoaded => return None,
            Skip::NoDot if self.reader.kind(&file.with_file_name(written)) == Some(FileKind::File) => {
                ("a path needs a dot in it".to_owned(), format!("Write `@./{written}`."))
            }
            Skip::Missing if is_of_a_document(mention) => {
                ("there is no such file".to_owned(), self.fix_for_missing(file, written))
            }
            // Claude Code takes such a path, so in its own file it is no fault.
            Skip::NotRelative if is_of_a_document(mention) => {
                let message = format!("Copilot does not import {}: the path is not relative", quoted(written));
                let report = if is_claudes(file) { Diagnostic::info } else { Diagnostic::warning };
                return Some(
                    report(DiagnosticCode::ImportSkipped, message).with_fix("Give the path from this file's folder."),
                );
            }
            Skip::NoDot | Skip::Missing | Skip::NotRelative => return None,
            Skip::Outside => (format!("it lies outside {}", self.bound.display()), "Copy the file in.".to_owned()),
            Skip::NotText => ("it is not UTF-8 text".to_owned(), "Save it as UTF-8.".to_owned()),
            Skip::PastLimit(limit) => {
                (limit, "Import less, and name the other files so that the model can read them.".to_owned())
            }
        };
        let message = format!("Copilot does not import {}: {cause}", quoted(written));
        Some(Diagnostic::warning(DiagnosticCode::ImportSkipped, message).with_fix(fix))
    }

    /// A common slip is a path from the root, in a file that is below it.
    fn fix_for_missing(&mut self, file: &Path, written: &str) -> String {
        let levels = file
            .parent()
            .and_then(|folder| folder.strip_prefix(&self.bound).ok())
            .map_or(0, |below| below.iter().count());
        if levels > 0 && self.reader.exists(&normalize(self.bound.join(written))) {
            let from_file = format!("@{}{}", "../".repeat(levels), written.trim_start_matches("./"));
            return format!("Write {}: the path starts at this file's folder.", quoted(&from_file));
        }
        "Correct the path, which starts at this file's folder and takes no `#section`. Or put it in a code span."
            .to_owned()
    }
}
