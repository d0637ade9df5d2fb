//! Takes out what is not worth a person's minute, and names the item of each finding that stays.

use std::ffi::OsStr;
use std::path::Path;

use foldhash::{HashMap, HashMapExt, HashSet};

use super::{Rows, file_name};
use crate::locations::{CLAUDE_FOLDER, CONFIG_FOLDER, SKILL_FILE};
use crate::resolve::Status;
use crate::resolve::claims::are_for_two_programs;
use crate::resolve::reader::Reader;
use crate::syntax::frontmatter::{self, Frontmatter};
use crate::{Diagnostic, DiagnosticCode, Severity};

pub(super) fn sift(reader: &mut Reader<'_>, rows: &Rows<'_>, found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    if found.is_empty() {
        return found;
    }
    let items = Items::new(rows, &found);
    let mut kept = Vec::with_capacity(found.len());
    for mut diagnostic in found {
        let Some(path) = diagnostic.path.clone() else {
            kept.push(diagnostic);
            continue;
        };
        let file = items.of(&path);
        if is_about_the_inside(&diagnostic) && !file.needs(&diagnostic) {
            continue;
        }
        if diagnostic.item.is_none() {
            diagnostic.item = file.name.map(str::to_owned);
        }
        kept.push(match file.loaded_twin {
            Some(twin) if is_about_the_inside(&diagnostic) => broken_twin(&path, twin, diagnostic.item),
            _ if (diagnostic.code, diagnostic.severity) == (DiagnosticCode::UnreadFile, Severity::Warning) => {
                judge_misnamed(reader, diagnostic, &path)
            }
            _ => diagnostic,
        });
    }
    kept
}

/// The other findings say why an item does not load.
fn is_about_the_inside(diagnostic: &Diagnostic) -> bool {
    use DiagnosticCode::{Duplicate, ModeDependent, Shadowed, Twin, Untrusted};
    let is_verdict = match diagnostic.code {
        Shadowed | Twin | Duplicate | Untrusted => true,
        ModeDependent => diagnostic.key.is_none(),
        _ => false,
    };
    diagnostic.span.is_some() && !is_verdict
}

/// What the files that have findings hold.
struct Items<'a> {
    files: HashMap<&'a OsStr, File<'a>>,
    unknown: File<'a>,
}

#[derive(Default)]
struct File<'a> {
    /// Of the skill or agent that the whole file is.
    name: Option<&'a str>,
    /// For a file that is one item.
    whole: Option<Fate>,
    /// Of each server, and of each event's hooks.
    parts: HashMap<String, Fate>,
    /// For a broken item of Claude Code's, the file that Copilot loads under its name.
    loaded_twin: Option<&'a Path>,
}

/// What becomes of an item. Of several rows, the best counts.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    /// It does not load, for a reason that no change inside it would remove.
    #[default]
    Off,
    Broken,
    Loads,
}

impl Fate {
    fn of(status: Status) -> Self {
        match status {
            Status::Active | Status::OnDemand => Self::Loads,
            Status::Invalid => Self::Broken,
            _ => Self::Off,
        }
    }
}

impl File<'_> {
    /// Whether a finding about the inside of an item is worth reading. Of a broken one, only what may be the cause is.
    fn needs(&self, found: &Diagnostic) -> bool {
        use DiagnosticCode::{LimitExceeded, MisspeltKey, NotesFile};
        match self.whole.or_else(|| self.parts.get(found.item.as_deref()?).copied()) {
            Some(Fate::Off) => false,
            Some(Fate::Broken) => {
                found.severity == Severity::Error || [LimitExceeded, MisspeltKey, NotesFile].contains(&found.code)
            }
            _ => true,
        }
    }
}

impl<'a> Items<'a> {
    fn new(rows: &Rows<'a>, found: &[Diagnostic]) -> Self {
        let blamed: HashSet<_> = found.iter().filter_map(|one| Some(one.path.as_ref()?.as_os_str())).collect();
        let mut files: HashMap<_, File<'_>> = HashMap::with_capacity(blamed.len());
        let skills = rows.skills.iter().map(|row| (row.path.as_path(), row.name.as_str(), row.status));
        let agents = rows.agents.iter().map(|row| (row.path.as_path(), row.id.as_str(), row.status));
        for kind in [skills.collect::<Vec<_>>(), agents.collect()] {
            let mut loaded = None;
            for &(path, name, status) in kind.iter().filter(|(path, ..)| blamed.contains(path.as_os_str())) {
                let file = files.entry(path.as_os_str()).or_default();
                (file.name, file.whole) = (Some(name), file.whole.max(Some(Fate::of(status))));
                if status == Status::Invalid && path.iter().any(|folder| folder == CLAUDE_FOLDER) {
                    let loaded = loaded.get_or_insert_with(|| active_by_name(&kind));
                    file.loaded_twin = loaded.get(name).copied().filter(|twin| are_for_two_programs(path, twin));
                }
            }
        }
        for row in rows.instructions.iter().filter(|row| blamed.contains(row.path.as_os_str())) {
            let file = files.entry(row.path.as_os_str()).or_default();
            file.whole = file.whole.max(Some(Fate::of(row.status)));
        }
        let hooks = rows.hooks.iter().map(|row| (&row.path, row.event.to_string(), row.status));
        let servers = rows.servers.iter().filter_map(|row| Some((row.path.as_ref()?, row.name.clone(), row.status)));
        for (path, name, status) in hooks.chain(servers).filter(|(path, ..)| blamed.contains(path.as_os_str())) {
            let fate = files.entry(path.as_os_str()).or_default().parts.entry(name).or_default();
            *fate = Fate::of(status).max(*fate);
        }
        Self { files, unknown: File::default() }
    }

    fn of(&self, path: &'_ Path) -> &File<'a> {
        self.files.get(path.as_os_str()).unwrap_or(&self.unknown)
    }
}

fn active_by_name<'a>(rows: &[(&'a Path, &'a str, Status)]) -> HashMap<&'a str, &'a Path> {
    rows.iter().filter(|(.., status)| *status == Status::Active).map(|&(path, name, _)| (name, path)).collect()
}

fn broken_twin(path: &Path, twin: &Path, item: Option<String>) -> Diagnostic {
    let message =
        format!("Copilot cannot read this copy, which is Claude Code's, and loads {} instead", twin.display());
    Diagnostic { item, ..Diagnostic::info(DiagnosticCode::Twin, message).in_file(path) }
}

/// For Markdown that Copilot does not read under its name. Without frontmatter it is notes, unless its name tries to
/// be an item's or it lies directly in a folder that only Copilot reads. As a skill or an agent it would not load.
fn judge_misnamed(reader: &mut Reader<'_>, diagnostic: Diagnostic, path: &Path) -> Diagnostic {
    let name = file_name(path).to_ascii_lowercase();
    let has_no_frontmatter =
        |text: crate::text::Text| Frontmatter::find(&text).is_err_and(|fault| frontmatter::is_absent(&fault));
    if !name.ends_with(".md") || !reader.peek(path).is_some_and(has_no_frontmatter) {
        return diagnostic;
    }
    let tries = ["instruction", ".agent", ".chatmode", "agents.md", "skill.md"].iter().any(|part| name.contains(part));
    let grandparent = path.ancestors().nth(2).map_or("", file_name);
    if !tries && ![".github", CONFIG_FOLDER].contains(&grandparent) {
        return notes(path);
    }
    let would_be_dropped =
        diagnostic.edits.iter().filter_map(|edit| edit.move_to.as_deref()).any(|target| {
            target.ends_with(SKILL_FILE) || target.parent().is_some_and(|folder| folder.ends_with("agents"))
        });
    if would_be_dropped { diagnostic.fixed_by(None) } else { diagnostic }
}

fn notes(path: &Path) -> Diagnostic {
    let message = "this file has no frontmatter and no name that Copilot reads here, so it is taken for notes";
    Diagnostic::info(DiagnosticCode::NotesFile, message).in_file(path)
}
