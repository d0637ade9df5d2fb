//! The end of a resolve: the facts that need every kind, the rules of `lint`, and then what is left of all findings.

mod names;
mod noise;
mod other_programs;
mod rows;
mod shared_files;
mod vscode;

use std::path::{Path, PathBuf};

use super::facts::{Fact, Site};
use super::reader::Reader;
use super::{Context, unread, windows};
use crate::Diagnostic;
use crate::diagnostic::Findings;
use crate::files::FileKind;
use crate::limits::GLOBBED_PATHS;
use crate::locations::{CLAUDE_FOLDER, PROJECT_FOLDER};
use crate::rules::Rules;
pub(super) use rows::Rows;

/// What the rules of `lint` see of a state, and where they report.
pub(crate) struct Review<'a, 'r> {
    context: &'a Context<'a>,
    reader: &'a mut Reader<'r>,
    pub(crate) rows: &'a Rows<'a>,
    pub(crate) facts: &'a [(Site, Fact)],
    pub(crate) rules: Rules,
}

impl Review<'_, '_> {
    pub(crate) fn report(&mut self, finding: Diagnostic) {
        self.reader.report(finding);
    }

    /// Whether a glob is no more than the path of a folder, from the root.
    pub(crate) fn names_a_folder(&mut self, pattern: &str) -> bool {
        let root = &self.context.places.roots.root;
        let is_plain = pattern.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte))
            && !pattern.starts_with('/')
            && !pattern.ends_with('/')
            && !pattern.contains("..");
        // The root is listed already, so most patterns need no read of the disk.
        let first = pattern.trim_start_matches("./").split('/').next().unwrap_or_default();
        is_plain
            && self.reader.list(root).binary_search_by(|(name, _)| name.as_str().cmp(first)).is_ok()
            && self.reader.is_folder(&root.join(pattern))
    }

    /// The files that git does not ignore, from the root. Only `check` pays for that, in its session at the root.
    pub(crate) fn paths_of_checkout(&mut self) -> Option<Vec<String>> {
        let roots = &self.context.places.roots;
        (self.context.options.is_for_a_team && roots.cwd == roots.root).then_some(())?;
        let (mut paths, mut pending, mut seen) = (Vec::new(), vec![String::new()], 0);
        while let Some(folder) = pending.pop() {
            let listing = self.reader.list(&PathBuf::from_iter(roots.root.iter().chain(Path::new(&folder))));
            seen = Some(seen + listing.len()).filter(|seen| *seen <= GLOBBED_PATHS)?;
            for (name, kind) in listing.iter().filter(|(name, _)| name != ".git") {
                match kind {
                    FileKind::Directory => pending.push(format!("{folder}{name}/")),
                    _ => paths.push(format!("{folder}{name}")),
                }
            }
        }
        Some(paths)
    }

    /// Reads a file again, for findings that need a place in its text.
    pub(crate) fn in_text(&mut self, path: &Path, find: impl FnOnce(&str, &mut Findings<'_>)) {
        if let Some(text) = self.reader.peek(path) {
            self.reader.parse_text(&text, Some(path), |text, parsing| find(text, &mut parsing.findings));
        }
    }
}

pub(super) fn run(context: &Context<'_>, reader: &mut Reader<'_>, rows: &Rows<'_>) {
    context.note_unread_plugin_parts(reader, |plugin, kind| rows.has_of(plugin, kind), rows.instructions);
    names::note_unknown(context, reader, rows);
    vscode::note_locations(context, reader);
    note_names_for_windows(context, reader);
    let mut facts = reader.take_facts();
    facts.iter_mut().for_each(|(site, fact)| unread::judge_markdown(reader, site, fact));
    unread::note_sources_of_skills(rows.skills, &mut facts);
    crate::lint::state(&mut Review { context, reader, rows, facts: &facts, rules: context.rules });
    let mut kept = noise::sift(rows, reader.take_diagnostics());
    other_programs::lower(reader, &mut kept);
    shared_files::grade_fixes(reader, &mut kept);
    kept.into_iter().for_each(|diagnostic| reader.report(diagnostic));
}

/// The folders of skills, agents and the rest are examined while they are walked.
fn note_names_for_windows(context: &Context<'_>, reader: &mut Reader<'_>) {
    if !context.rules.minds_windows {
        return;
    }
    let root = &context.places.roots.root;
    for folder in [root.clone(), root.join(PROJECT_FOLDER), root.join(CLAUDE_FOLDER)] {
        let listing = reader.list(&folder);
        let names = listing.iter().map(|(name, _)| name.as_str());
        windows::unusable_names(&folder, names).into_iter().for_each(|(site, fact)| reader.note(site, fact));
    }
}
