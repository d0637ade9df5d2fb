//! The files that `@path` pulls into an instruction file (cases/instructions/import-places).

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::diagnostic::Lines;
use crate::files::FileKind;
use crate::limits::{MENTIONS_PER_FILE, PATH_BYTES};
use crate::locations::{self, CLAUDE_FILE, ConfigKind, Scope};
use crate::model::mentions::{self, Mention};
use crate::paths::normalize;
use crate::resolve::facts::{Fact, Site, SkippedImport};
use crate::resolve::prompt::{Escaped, PromptPart, PromptPartKind};
use crate::resolve::reader::Reader;
use crate::text::without_bom;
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

/// One single instruction file as it is sent. Both lists are in the order of the prompt.
#[derive(Default)]
pub(super) struct Expanded {
    pub(super) imports: Vec<Import>,
    pub(super) parts: Vec<PromptPart>,
}

/// `bound` is the folder that no import may leave. It is absent for a file whose `@path` mentions stay text.
pub(super) fn expand(reader: &mut Reader<'_>, path: &Path, text: &str, bound: Option<&Path>) -> Expanded {
    if bound.is_none() {
        note_unexpanded(reader, path, text);
    }
    let bound = bound.filter(|_| text.contains('@')).and_then(|bound| reader.real(bound));
    let loaded = bound.iter().filter_map(|_| reader.real(path)).collect();
    let (done, has_mentions) = (Expanded::default(), bound.is_some());
    let mut expansion =
        Expansion { reader, top: path, bound: bound.unwrap_or_default(), loaded, done, bytes: 0, mentions: 0 };
    expansion.send(path, "<custom_instruction>\n");
    if has_mentions {
        expansion.expand(path, text, 1)
    } else {
        expansion.send(path, without_bom(text))
    }
    expansion.send(path, "\n</custom_instruction>");
    expansion.done
}

/// Notes the mentions in a file where Copilot expands none, if they name a file that is there.
fn note_unexpanded(reader: &mut Reader<'_>, path: &Path, text: &str) {
    let folder = path.parent().unwrap_or(path);
    let mut documents = mentions::find(text).take(MENTIONS_PER_FILE).filter(|mention| is_of_a_document(mention.path));
    let Some(first) = documents.find(|mention| reader.exists(&normalize(folder.join(mention.path)))) else { return };
    let site = Site::file(path).at(Lines::new(text).span(&first.range));
    reader.note(site, Fact::ImportNotExpanded { written: first.path.into() });
}

/// Where git cannot make links, as is usual on Windows, it writes a file that holds the link's path.
pub(super) fn note_only_a_path(reader: &mut Reader<'_>, path: &Path, text: &str, root: &Path) {
    let written = without_bom(text).trim();
    if written.len() > PATH_BYTES || written.contains(['\n', ' ']) || !is_of_a_document(written) {
        return;
    }
    let target = normalize(path.with_file_name(written));
    let real = reader.real(&target);
    let loads_anyway = locations::of(ConfigKind::Instructions, Scope::Project)
        .any(|place| target.ends_with(place.path) || reader.real(&place.under(root)) == real);
    if !loads_anyway && reader.kind(&target) == Some(FileKind::File) {
        reader.note(Site::file(path), Fact::OnlyAPath { written: written.into() });
    }
}

/// Copilot remembers what it has imported only within one instruction file. So a `CLAUDE.md` that holds `@AGENTS.md`
/// sends all of `AGENTS.md` a second time (cases/instructions/import-places).
pub(super) fn note_sent_twice(reader: &mut Reader<'_>, single_files: &[PathBuf], imports: &[Import]) {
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
        let is_in_claudes_file = is_claudes(&import.mentioned_in);
        let fact = Fact::ImportRepeated { file: import.path.clone(), bytes: import.bytes, is_in_claudes_file };
        reader.note(Site::file(&import.mentioned_in).at(import.span), fact);
    }
}

fn is_claudes(file: &Path) -> bool {
    file.file_name().is_some_and(|name| name.eq_ignore_ascii_case(CLAUDE_FILE.path))
}

fn is_of_a_document(written: &str) -> bool {
    let path = written.split('#').next().unwrap_or_default().to_ascii_lowercase();
    !path.starts_with('@') && !path.contains(['[', ']']) && DOCUMENT_ENDINGS.iter().any(|ending| path.ends_with(ending))
}

struct Expansion<'a, 'b> {
    reader: &'a mut Reader<'b>,
    /// The instruction file.
    top: &'a Path,
    bound: PathBuf,
    loaded: HashSet<PathBuf>,
    done: Expanded,
    bytes: usize,
    mentions: usize,
}

impl Expansion<'_, '_> {
    /// `depth` is that of the files which this one mentions.
    fn expand(&mut self, file: &Path, text: &str, depth: usize) {
        let lines = Lines::new(text);
        let mut sent = text.len() - without_bom(text).len();
        for mention in mentions::find(text) {
            let span = lines.span(&mention.range);
            self.mentions += 1;
            if self.mentions > MENTIONS_PER_FILE {
                let message = format!("there are over {MENTIONS_PER_FILE} `@` mentions; the rest are not examined");
                let diagnostic = Diagnostic::info(DiagnosticCode::LimitExceeded, message).in_file(file);
                self.reader.report(diagnostic.with_fix("Put those that are no imports in code spans."));
                break;
            }
            match self.load(file, mention.path, depth) {
                Ok((path, imported)) => {
                    self.send(file, &text[std::mem::replace(&mut sent, mention.range.end)..mention.range.end]);
                    self.pull_in(
                        Import {
                            path,
                            bytes: imported.as_ref().map_or(0, String::len),
                            mentioned_in: file.to_owned(),
                            span,
                        },
                        imported,
                        depth,
                    );
                }
                Err(why) if self.is_meant_as_import(file, &mention, &why) => {
                    self.reader
                        .note(Site::file(file).at(span), Fact::ImportSkipped { written: mention.path.into(), why });
                }
                Err(_) => {}
            }
        }
        self.send(file, &text[sent..]);
    }

    /// It stands right after its mention, in the middle of the line. A file that is in the prompt already has no text.
    fn pull_in(&mut self, import: Import, text: Option<String>, depth: usize) {
        let path = import.path.clone();
        let opening = format!("\n\n<imported_custom_instruction source=\"{}\"", Escaped(&path.to_string_lossy()));
        let Some(text) = text else {
            return self.send(&import.mentioned_in, &(opening + " skipped=\"already-loaded\" />"));
        };
        self.bytes += import.bytes;
        self.loaded.insert(path.clone());
        self.done.imports.push(import);
        self.send(&path, &(opening + ">\n"));
        self.expand(&path, text.trim_end(), depth + 1);
        self.send(&path, "\n</imported_custom_instruction>");
    }

    fn send(&mut self, file: &Path, text: &str) {
        match self.done.parts.last_mut().filter(|last| last.path == file) {
            Some(last) => last.text += text,
            None => {
                let kind = if file == self.top { PromptPartKind::Instructions } else { PromptPartKind::Import };
                self.done
                    .parts
                    .push(PromptPart { sent_with: self.top.into(), ..PromptPart::new(kind, file, text.into()) });
            }
        }
    }

    /// The real path and the text, or why Copilot passes over the mention. A file that is in the prompt already is not
    /// read again. A path starts at the folder of the file that mentions it.
    fn load(&mut self, file: &Path, written: &str, depth: usize) -> Result<(PathBuf, Option<String>), SkippedImport> {
        let past_limit = |limit| Err(SkippedImport::PastLimit(limit));
        if !written.contains('.') {
            return Err(SkippedImport::NoDot);
        }
        if written.starts_with('~') || Path::new(written).has_root() {
            return Err(SkippedImport::NotRelative { is_in_claudes_file: is_claudes(file) });
        }
        if written.ends_with('*') && self.reader.exists(&normalize(file.with_file_name(written.trim_end_matches('*'))))
        {
            return Err(SkippedImport::InBold { is_in_claudes_file: is_claudes(file) });
        }
        let path = normalize(file.with_file_name(written));
        let is_file = !written.ends_with('/') && self.reader.kind(&path) == Some(FileKind::File);
        let real = is_file.then(|| self.reader.real(&path)).flatten().ok_or_else(|| self.missing(file, written))?;
        if !real.starts_with(&self.bound) {
            return Err(SkippedImport::Outside(self.bound.clone()));
        }
        if self.loaded.contains(&real) {
            return Ok((real, None));
        }
        if depth > DEPTH {
            return past_limit(format!("imports go at most {DEPTH} files deep"));
        }
        if self.done.imports.len() >= FILES {
            return past_limit(format!("one instruction file imports at most {FILES} files"));
        }
        let bytes = self.reader.bytes(&real).and_then(Result::ok).ok_or_else(|| self.missing(file, written))?;
        if self.bytes + bytes.len() > BYTES {
            return past_limit(format!("one instruction file imports at most {} KiB", BYTES >> 10));
        }
        Ok((real, Some(String::from_utf8(bytes).map_err(|_| SkippedImport::NotText)?)))
    }

    /// Most words after an `@` are packages, people or annotations.
    fn is_meant_as_import(&mut self, file: &Path, mention: &Mention<'_>, why: &SkippedImport) -> bool {
        match why {
            SkippedImport::NoDot => self.reader.kind(&file.with_file_name(mention.path)) == Some(FileKind::File),
            SkippedImport::Missing { .. } | SkippedImport::Ignored | SkippedImport::NotRelative { .. } => {
                is_of_a_document(mention.path)
            }
            SkippedImport::InBold { .. } => is_of_a_document(mention.path.trim_end_matches('*')),
            _ => true,
        }
    }

    /// A common slip is a path from the root, in a file that is below it.
    fn missing(&mut self, file: &Path, written: &str) -> SkippedImport {
        let below = file.parent().and_then(|folder| folder.strip_prefix(&self.bound).ok());
        let levels = below.map_or(0, |below| below.iter().count());
        let is_from_root =
            levels > 0 && is_of_a_document(written) && self.reader.exists(&normalize(self.bound.join(written)));
        let path = normalize(file.with_file_name(written));
        // Below the root, a path may as well be the slip for an ignored file there.
        let is_plain = levels == 0 || written.starts_with("../");
        if is_plain && is_of_a_document(written) && self.reader.checkout_that_ignores(&path, false).is_some() {
            return SkippedImport::Ignored;
        }
        let from_file = is_from_root.then(|| format!("@{}{}", "../".repeat(levels), written.trim_start_matches("./")));
        SkippedImport::Missing { from_file }
    }
}
