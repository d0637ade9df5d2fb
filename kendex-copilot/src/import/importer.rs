//! Reads source files within one budget, and collects what they declare.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use super::table::Read;
use crate::diagnostic::{Fault, Lines};
use crate::files::{Disk, FileSystem};
use crate::git::Repository;
use crate::render::{DeclarationKind, DeclarationSource, Declarations, UnusableDeclaration, too_much};
use crate::scope::is_cache;
use crate::syntax::json::{self, Dialect};
use crate::write::refusal_of;
use crate::{Diagnostic, DiagnosticCode, Error, Value, limits};

#[derive(Default)]
pub(super) struct Importer {
    pub(super) declarations: Declarations,
    bytes: u64,
    structure: usize,
    entries: usize,
    /// Those two counts as they were when the item that is being read began.
    item_start: (u64, usize),
    /// Findings for which there was no room.
    left_out: usize,
    /// By the real folder of a source.
    repositories: HashMap<PathBuf, Repository<'static>>,
    /// What has been reported as ignored by git.
    ignored: HashSet<PathBuf>,
}

impl Importer {
    pub(super) fn warn(&mut self, warnings: impl IntoIterator<Item = Diagnostic>) {
        for found in warnings {
            if self.declarations.diagnostics.len() < limits::DIAGNOSTICS_PER_STATE {
                self.declarations.diagnostics.push(found);
            } else {
                self.left_out += 1;
            }
        }
    }

    /// Whether this is a cache, or something that git ignores, in the source whose real folder is `source`.
    pub(super) fn passes_over(&mut self, source: &Path, path: &Path, is_folder: bool) -> bool {
        if path.file_name().is_some_and(|name| is_cache(&name.to_string_lossy())) {
            return true;
        }
        let repository = self.repositories.entry(source.into()).or_insert_with(|| Repository::around(&Disk, source));
        let is_ignored = repository.ignores(path, is_folder);
        if is_ignored && self.ignored.insert(path.into()) {
            let note = Diagnostic::info(DiagnosticCode::UnreadFile, "git ignores this, so it is passed over");
            self.warn([note.in_file(path)]);
        }
        is_ignored
    }

    pub(super) fn note_source(&mut self, kind: DeclarationKind, name: &str, path: &Path) {
        self.declarations.sources.push(DeclarationSource { kind, name: name.into(), path: path.into() });
    }

    pub(super) fn finish(mut self) -> Declarations {
        if self.left_out > 0 {
            let message = format!("{} more findings about the declarations are left out", self.left_out);
            self.declarations.diagnostics.push(Diagnostic::warning(DiagnosticCode::LimitExceeded, message));
        }
        self.declarations
    }

    /// Closes one item. Its failure costs only itself, unless the budget has run out.
    pub(super) fn settle(&mut self, kind: DeclarationKind, name: &str, outcome: Read<()>) -> Read<()> {
        if let Err(cause) = outcome {
            self.declarations.unusable.push(UnusableDeclaration { kind, name: name.into(), cause: Some(cause) });
        }
        self.item_start = (self.bytes, self.entries);
        self.count_entry()
    }

    pub(super) fn count_entry(&mut self) -> Read<()> {
        self.entries += 1;
        self.spend(0)
    }

    pub(super) fn spend(&mut self, bytes: usize) -> Read<()> {
        self.bytes += bytes as u64;
        // The whole budget is larger than an item's, so that one runaway item leaves enough for the others.
        let is_over = |(bytes, entries), times| {
            self.bytes - bytes > times * limits::ITEM_BYTES
                || self.entries - entries > times as usize * limits::INSTALL_FILES
        };
        if is_over(self.item_start, 1u64) || is_over((0, 0), 3) {
            return Err(refusal_of(too_much()));
        }
        if self.structure > limits::DECLARED_STRUCTURE_BYTES {
            let message = format!("the TOML and frontmatter amount to over {} bytes", limits::DECLARED_STRUCTURE_BYTES);
            return Err(Diagnostic::error(DiagnosticCode::LimitExceeded, message));
        }
        Ok(())
    }

    pub(super) fn spend_on_structure(&mut self, bytes: usize) -> Read<()> {
        self.structure += bytes;
        self.spend(0)
    }

    /// The file's bytes, if it really lies below the folder `within`.
    pub(super) fn bytes(&mut self, path: &Path, within: Option<&Path>, limit: u64) -> Read<Vec<u8>> {
        let read = within.map_or_else(|| Disk.read(path, limit), |folder| Disk.read_within(path, folder, limit));
        let bytes = read.map_err(|error| unreadable(path, &error))?;
        self.spend(bytes.len()).map(|()| bytes)
    }

    pub(super) fn text(&mut self, path: &Path, within: Option<&Path>, limit: u64) -> Read<String> {
        let not_utf8 = |_| Diagnostic::error(DiagnosticCode::InvalidEncoding, "the file is not UTF-8").in_file(path);
        String::from_utf8(self.bytes(path, within, limit)?).map_err(not_utf8)
    }

    pub(super) fn json(&mut self, path: &Path) -> Read<Value> {
        let text = self.text(path, None, limits::FILE_BYTES)?;
        let document = json::parse_object(&text, Dialect::Commented).map_err(|fault| placed(fault, &text, path))?;
        Ok(document.to_value())
    }

    pub(super) fn toml(&mut self, path: &Path, within: Option<&Path>) -> Read<Value> {
        let text = self.text(path, within, limits::DEFINITION_BYTES)?;
        self.spend_on_structure(text.len())?;
        toml::from_str(&text).map_err(|error| {
            // The error's own display quotes the line, which may hold a secret.
            let cause = format!("the TOML is not valid ({})", error.message());
            let range = error.span().unwrap_or_default();
            placed(Fault::new(DiagnosticCode::InvalidToml, &range, cause, "Correct the syntax here."), &text, path)
        })
    }
}

pub(super) fn placed(fault: Fault, text: &str, path: &Path) -> Diagnostic {
    Diagnostic::error(fault.code, fault.cause).at(Lines::new(text).span(&fault.range)).with_fix(fault.fix).in_file(path)
}

pub(super) fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    refusal_of(Error::io(path, error))
}

/// The error for a source that is empty or of another kind. `empty_form` is how one declares nothing on purpose.
pub(super) fn foreign(path: &Path, expected: &str, empty_form: &str) -> Diagnostic {
    let mut message = format!("this does not hold {expected}");
    if !empty_form.is_empty() {
        message += &format!(" (to declare none on purpose, write `{empty_form}`)");
    }
    Diagnostic::error(DiagnosticCode::MissingKey, message).in_file(path)
}
