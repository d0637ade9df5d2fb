//! Takes out what is not worth a person's minute, and names the item of each finding that stays.

use std::ffi::OsStr;
use std::path::Path;

use foldhash::{HashMap, HashMapExt, HashSet};

use super::rows::Rows;
use crate::diagnostic::Concern;
use crate::locations::CLAUDE_FOLDER;
use crate::resolve::Status;
use crate::resolve::claims::are_for_two_programs;
use crate::{Diagnostic, DiagnosticCode, Severity};

pub(super) fn sift(rows: &Rows<'_>, found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    if found.is_empty() {
        return found;
    }
    let files = files_with_findings(rows, &found);
    // A manifest may list a subfolder beside the folder that holds it.
    let of_plugins = rows.agents.iter().filter(|row| row.plugin.is_some());
    let entered: HashSet<_> = of_plugins.filter_map(|row| row.path.parent()).collect();
    let sift_one = |mut finding: Diagnostic| {
        if finding.code == DiagnosticCode::UnreadFile
            && finding.path.as_deref().is_some_and(|path| entered.contains(path))
        {
            return None;
        }
        let Some((path, file)) = finding.path.as_ref().and_then(|path| files.get_key_value(path.as_os_str())) else {
            return Some(finding);
        };
        // A finding without a place in the text is about the file as a whole.
        let is_about_the_inside = finding.span.is_some();
        if is_about_the_inside && !file.needs(&finding) {
            return None;
        }
        finding.item = finding.item.or_else(|| file.name.map(str::to_owned));
        Some(match file.loaded_twin {
            Some(twin) if is_about_the_inside => broken_twin(path.as_ref(), twin, finding.item),
            _ => finding,
        })
    };
    found.into_iter().filter_map(sift_one).collect()
}

/// The items that one file holds.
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
        match self.whole.or_else(|| self.parts.get(found.item.as_deref()?).copied()) {
            Some(Fate::Off) => false,
            Some(Fate::Broken) => found.severity == Severity::Error || found.concern == Concern::CauseOfLoss,
            _ => true,
        }
    }
}

fn files_with_findings<'a>(rows: &Rows<'a>, found: &[Diagnostic]) -> HashMap<&'a OsStr, File<'a>> {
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
    files
}

fn active_by_name<'a>(rows: &[(&'a Path, &'a str, Status)]) -> HashMap<&'a str, &'a Path> {
    rows.iter().filter(|(.., status)| *status == Status::Active).map(|&(path, name, _)| (name, path)).collect()
}

fn broken_twin(path: &Path, twin: &Path, item: Option<String>) -> Diagnostic {
    let message =
        format!("Copilot cannot read this copy, which is Claude Code's, and loads {} instead", twin.display());
    Diagnostic { item, ..Diagnostic::info(DiagnosticCode::Twin, message).in_file(path) }
}
