//! The files and folders that a caller names, and the folder from which each is judged.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{CheckOptions, CheckReport};
use crate::checkout::in_scope;
use crate::files::{FileKind, FileSystem, locate};
use crate::locations::{CLAUDE_FOLDER, CONFIG_FOLDER, ConfigKind, PROJECT_FOLDER, Scope};
use crate::resolve::working_folder;
use crate::{Error, Result, git};

/// What a report is limited to.
pub(super) struct Selection {
    dir: PathBuf,
    /// Each as it lies in its real folder, and as the real path that it leads to.
    named: Vec<(PathBuf, PathBuf)>,
    all: BTreeSet<PathBuf>,
}

impl Selection {
    /// With no `paths`, all of the real folder `dir`.
    pub(super) fn new(files: &dyn FileSystem, dir: &Path, paths: &[PathBuf]) -> Result<Self> {
        let mut named = Vec::from_iter(paths.is_empty().then(|| (dir.to_owned(), dir.to_owned())));
        for path in paths {
            let placed = in_real_folder(files, &dir.join(path));
            let real = locate(files, &placed);
            if !placed.starts_with(dir) {
                return Err(Error::invalid(format!("{} is not in {}", path.display(), dir.display())).at(path));
            }
            named.push((placed, real));
        }
        let all = named.iter().flat_map(|(placed, real)| [placed.clone(), real.clone()]).collect();
        Ok(Self { dir: dir.into(), named, all })
    }

    /// The named paths but for those such as `.github/agents`, which are only a piece of a project.
    pub(super) fn starting_points(&self) -> Vec<&Path> {
        let named = self.named.iter().map(|(placed, _)| placed.as_path());
        let is_loose_instructions = |path: &Path| {
            let mut places = in_scope(Scope::Project).filter(|place| place.kind == ConfigKind::Instructions);
            places.any(|place| path.file_name().is_some_and(|name| name == place.path))
        };
        // No search takes a folder for a project because of its `AGENTS.md`.
        let start = |path| Path::parent(path).filter(|_| is_loose_instructions(path)).unwrap_or(path);
        named.filter(|path| project_around(path, Some(&self.dir)).is_none()).map(start).collect()
    }

    /// The rest of the named paths.
    pub(super) fn pieces(&self) -> impl Iterator<Item = &Path> {
        let named = self.named.iter().map(|(placed, _)| placed.as_path());
        named.filter(|path| project_around(path, Some(&self.dir)).is_some())
    }

    pub(super) fn holds(&self, path: &Path) -> bool {
        path.ancestors().any(|above| self.all.contains(above))
    }

    /// Whether it is selected, or is a folder on the way to something that is.
    pub(super) fn touches(&self, path: &Path) -> bool {
        self.holds(path) || self.all.range(path.to_owned()..).next().is_some_and(|next| next.starts_with(path))
    }

    /// The named paths that neither are nor hold one of these files.
    pub(super) fn without_any_of(&self, read: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
        let is_read = |path: &PathBuf| read.range(path.clone()..).next().is_some_and(|next| next.starts_with(path));
        self.named
            .iter()
            .filter(|(placed, real)| !is_read(placed) && !is_read(real))
            .map(|(path, _)| path.clone())
            .collect()
    }
}

/// The path of a file with no link before its last name, or the real path of a folder.
fn in_real_folder(files: &dyn FileSystem, path: &Path) -> PathBuf {
    let is_folder = files.kind(path).is_ok_and(|kind| kind == FileKind::Directory);
    match path.parent().zip(path.file_name()).filter(|_| !is_folder) {
        Some((folder, name)) => locate(files, folder).join(name),
        None => locate(files, path),
    }
}

/// The named paths may lie in several checkouts, each with a configuration of its own.
pub(super) fn in_each_checkout<T>(
    dir: &Path,
    options: &CheckOptions,
    run: impl Fn(&Path, &CheckOptions) -> Result<T>,
    add: impl Fn(&mut T, T),
) -> Result<T> {
    let files = options.files(dir);
    let start = working_folder(&files, dir)?;
    // Unsaved text is named from the caller's folder too.
    let overlay = || options.overlay.iter().map(|(path, text)| (start.join(path), text.clone())).collect();
    let groups = by_checkout(&files, &start, &options.paths)?.into_iter();
    let mut results =
        groups.map(|(dir, paths)| run(&dir, &CheckOptions { paths, overlay: overlay(), ..options.clone() }));
    let mut all = results.next().unwrap_or_else(|| run(dir, options))?;
    for more in results {
        add(&mut all, more?);
    }
    Ok(all)
}

impl CheckReport {
    /// Adds the report on another checkout. The root is then the folder that holds both.
    pub(super) fn add(&mut self, more: Self) {
        self.root = self.root.ancestors().find(|above| more.root.starts_with(above)).unwrap_or(Path::new("")).into();
        self.passed &= more.passed;
        self.parts.extend(more.parts);
        self.items.add(more.items);
        self.unchecked.extend(more.unchecked);
        self.diagnostics.extend(more.diagnostics);
        self.suppressed += more.suppressed;
        self.baselined += more.baselined;
        self.fail_on = self.fail_on.min(more.fail_on);
        self.enforced += more.enforced;
        self.stale_baseline.extend(more.stale_baseline);
        self.stale_suppressions.extend(more.stale_suppressions);
        self.repairable = self.repairable.zip(more.repairable).map(|(own, more)| own + more);
        self.source_lines.extend(more.source_lines);
    }
}

/// The folders to check for these arguments, each with the `paths` to check in it. There is one for each checkout.
fn by_checkout(files: &dyn FileSystem, start: &Path, arguments: &[PathBuf]) -> Result<Vec<(PathBuf, Vec<PathBuf>)>> {
    let mut groups: Vec<(PathBuf, Vec<PathBuf>)> = Vec::new();
    for argument in arguments {
        let failure = |error| Error::io(argument, &error);
        let absolute = start.join(argument);
        let is_folder = files.kind(&absolute).map_err(failure)? == FileKind::Directory;
        let path = in_real_folder(files, &absolute);
        let own_folder = if is_folder { &path } else { path.parent().unwrap_or(&path) };
        let repository = git::Repository::around(files, own_folder);
        let project = project_around(&path, repository.is_in_git.then_some(&repository.root));
        let dir = match project {
            None if is_folder && arguments.len() == 1 => return Ok(vec![(path, Vec::new())]),
            _ if repository.is_in_git => repository.root.clone(),
            Some(project) => project.into(),
            None if is_folder => path.clone(),
            None => part_around(files, own_folder).into(),
        };
        match groups.iter_mut().find(|(known, _)| *known == dir) {
            Some((_, paths)) => paths.push(path),
            None => groups.push((dir, vec![path])),
        }
    }
    Ok(groups)
}

/// The folder whose `.github`, or whose kin of that, is or holds this path.
fn project_around<'a>(path: &'a Path, root: Option<&PathBuf>) -> Option<&'a Path> {
    let mut inside = path.ancestors().take_while(|folder| root.is_none_or(|root| folder != root));
    inside.find(|folder| [PROJECT_FOLDER, CLAUDE_FOLDER, ".agents"].iter().any(|name| folder.ends_with(name)))?.parent()
}

/// Outside git, the nearest configuration folder or plugin, or else the folder itself.
fn part_around<'a>(files: &dyn FileSystem, folder: &'a Path) -> &'a Path {
    let is_plugin = |folder: &Path| {
        in_scope(Scope::Plugin)
            .any(|place| place.kind == ConfigKind::Plugin && files.kind(&place.under(folder)).is_ok())
    };
    folder.ancestors().find(|above| above.ends_with(CONFIG_FOLDER) || is_plugin(above)).unwrap_or(folder)
}
