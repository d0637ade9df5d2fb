//! Every instruction file below the working folder, at any depth, so that two states show an edit of one.

use std::collections::{BTreeSet, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use super::nested::read_in_folders;
use super::{List, NESTED_FILES};
use crate::files::{FileKind, FileSystem};
use crate::git::Repository;
use crate::limits::{NESTING, SEARCHED_INDEX_BYTES, SEARCHED_NAMES};
use crate::locations::PROJECT_SKILLS;
use crate::paths::PACKAGES;
use crate::rules::Rules;
use crate::{DiagnosticCode, Origin, Reason, ResolvedInstruction, Roots, Status, Unseen};

/// The files that are not `listed` yet, or whose imports are not. A search that was cut short adds a row for the root.
pub(in crate::resolve) fn find(
    files: &dyn FileSystem,
    roots: &Roots,
    rules: Rules,
    listed: &[ResolvedInstruction],
    unseen: &mut Vec<Unseen>,
) -> Vec<ResolvedInstruction> {
    let mut folders = BTreeSet::new();
    let walked = walk(files, &roots.root, &mut folders);
    unseen.extend((walked != Some(Walked::All)).then_some(Unseen::UntrackedInstructions));
    let tracked = roots.git_root.as_ref().and_then(|root| Repository::at(files, root).tracked(SEARCHED_INDEX_BYTES));
    for path in tracked.iter().flatten() {
        let marked = path.ancestors().filter(|place| place.file_name().is_some_and(leads_to_instructions));
        folders.extend(marked.filter_map(Path::parent).map(Path::to_owned));
    }
    folders.retain(|folder| !roots.cwd.starts_with(folder));

    let listed: HashSet<_> = listed.iter().map(|row| &row.path).collect();
    let mut rows = read_in_folders(files, rules, &roots.root, folders.iter().map(PathBuf::as_path));
    rows.retain(|row| !listed.contains(&row.path) || !row.imports.is_empty());
    for row in rows.iter_mut().filter(|row| row.status == Status::Active) {
        (row.status, row.reason) = (Status::OnDemand, Some(super::nested::on_demand(&row.path)));
    }
    if walked.is_none() && tracked.is_none_or(|paths| paths.is_empty()) {
        let reason = Reason::new(DiagnosticCode::LimitExceeded, "it is too large to search for all instructions");
        let mut row = List::row(roots.root.clone(), Origin::Project, reason);
        row.status = Status::OnDemand;
        rows.push(row);
    }
    rows
}

/// Whether a file or a folder with this name may hold instructions for the folder that it lies in.
pub(in crate::resolve) fn leads_to_instructions(name: &std::ffi::OsStr) -> bool {
    NESTED_FILES.iter().filter_map(|file| file.path.split('/').next()).any(|first| name.eq_ignore_ascii_case(first))
}

#[derive(PartialEq)]
enum Walked {
    All,
    AllButPackagesAndLinks,
}

/// Nearest first, and through no link. None if it was cut short.
fn walk(files: &dyn FileSystem, root: &Path, found: &mut BTreeSet<PathBuf>) -> Option<Walked> {
    // Each skill has a digest of its whole folder.
    let skills = PROJECT_SKILLS.under(root);
    let (mut pending, mut room) = (VecDeque::from([root.to_owned()]), SEARCHED_NAMES);
    let mut walked = Walked::All;
    while let Some(folder) = pending.pop_front() {
        let mut names = files.list(&folder).unwrap_or_default();
        room = room.checked_sub(1 + names.len()).filter(|_| folder.iter().count() <= NESTING)?;
        if names.iter().any(|(name, _)| leads_to_instructions(name)) {
            found.insert(folder.clone());
        }
        let leads_to_a_folder = |name| files.kind(&folder.join(name)).is_ok_and(|kind| kind == FileKind::Directory);
        if names.iter().any(|(name, kind)| name == PACKAGES || (*kind == FileKind::Link && leads_to_a_folder(name))) {
            walked = Walked::AllButPackagesAndLinks;
        }
        names.retain(|(name, kind)| *kind == FileKind::Directory && name != ".git" && name != PACKAGES);
        names.sort_unstable_by(|left, right| left.0.cmp(&right.0));
        pending.extend(names.iter().map(|(name, _)| folder.join(name)).filter(|below| *below != skills));
    }
    Some(walked)
}
