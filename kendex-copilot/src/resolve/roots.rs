//! The folders that discovery starts from.

use std::path::{Path, PathBuf};

use camino::Utf8Path;

use super::flags::Flags;
use super::reader::Reader;
use super::{Options, Roots};
use crate::files::{FileKind, FileSystem};
use crate::locations::{self, Location};
use crate::paths::normalize;
use crate::text::Text;
use crate::{Error, Result};

const PROJECT_MARKERS: [Location; 4] = [
    locations::REPOSITORY_INSTRUCTIONS,
    locations::PROJECT_AGENTS,
    locations::PROJECT_SKILLS,
    locations::PROJECT_HOOKS,
];

/// The real path of the folder in which Copilot starts.
pub(crate) fn working_folder(files: &dyn FileSystem, dir: &Path) -> Result<PathBuf> {
    match files.kind(dir).map_err(|error| Error::io(dir, &error))? {
        FileKind::Directory => {
            let real = files.canonicalize(dir).map_err(|error| Error::io(dir, &error))?;
            real.has_root()
                .then_some(real)
                .ok_or_else(|| Error::invalid("a tree in memory needs an absolute folder").at(dir))
        }
        _ => Err(Error::invalid(format!("{} is not a folder", dir.display())).at(dir)),
    }
}

/// The public roots, and the folders in which each kind is looked for.
pub(super) struct Places {
    pub(super) roots: Roots,
    /// From the working folder up to the git root; outside git, up to the home folder or the top.
    pub(super) chain: Vec<PathBuf>,
    /// The same for agents, unless git itself would reject the checkout.
    pub(super) agent_chain: Vec<PathBuf>,
    /// Where the repository's settings are read: the root, or the working folder under `--trust-folder`.
    pub(super) settings_root: PathBuf,
    /// Hooks take any `.git` for a root, even an empty folder.
    pub(super) hook_root: PathBuf,
    /// Where workspace servers are looked for, nearest first. Any `.git` file ends that search.
    pub(super) server_chain: Vec<PathBuf>,
    real_home: Option<PathBuf>,
}

impl Places {
    pub(super) fn find(reader: &mut Reader<'_>, cwd: PathBuf, options: &Options, flags: &Flags) -> Result<Self> {
        let given = options.home.iter().chain(&options.policy_dir).chain(&options.add_dirs).chain(&options.plugin_dirs);
        if let Some(path) = given.chain([&cwd]).find(|path| Utf8Path::from_path(path).is_none()) {
            return Err(Error::invalid(format!("the path {} is not UTF-8", path.display())).at(path));
        }
        let (home, config_folder) = (options.home_folder(&cwd), flags.config_folder(options, &cwd));
        let real_home = home.as_deref().and_then(|home| reader.real(home));
        let git = GitMarkers::above(reader, &cwd);

        // cases/skills/no-git-walks-up, cases/skills/no-git-stops-at-home
        let chain = up_to(&cwd, git.root.as_deref().or(real_home.as_deref()));
        // For agents Copilot asks git, so a moved worktree or submodule is as good as no checkout
        // (cases/roots/git-file-dangling). A tree in memory needs no git folder behind its `.git` file.
        let is_broken = git.git_dir.as_ref().is_some_and(|folder| !reader.exists(folder)) && !options.in_memory;
        let agent_chain = if is_broken { up_to(&cwd, real_home.as_deref()) } else { chain.clone() };
        let mut is_project =
            |folder: &&PathBuf| PROJECT_MARKERS.iter().any(|marker| reader.exists(&marker.under(folder)));
        let project = chain.iter().find(&mut is_project).cloned();
        // cases/hooks/no-git-uses-cwd, cases/mcp/without-git-cwd-only, cases/settings/without-git-read-at-cwd
        let hook_root = git.hook_root.unwrap_or_else(|| cwd.clone());
        let server_chain = up_to(&cwd, git.server_root.as_deref().or(Some(&cwd)));
        let root = git.root.clone().unwrap_or_else(|| cwd.clone());
        // cases/flags/trust-folder-moves-the-root
        let settings_root = if flags.trust_folder { &cwd } else { &root }.clone();
        let roots =
            Roots { cwd, root, git_root: git.root, main_checkout: git.main_checkout, project, home, config_folder };
        Ok(Self { roots, chain, agent_chain, settings_root, hook_root, server_chain, real_home })
    }

    /// A path from a flag, where Copilot itself expands `~` (cases/flags/expand-tilde).
    pub(super) fn of_flag(&self, path: impl AsRef<Path>) -> PathBuf {
        path.as_ref().to_str().and_then(|text| self.roots.absolute_or_home(text)).unwrap_or_else(|| self.at_cwd(path))
    }

    /// A path from a variable or the user's settings.
    pub(super) fn at_cwd(&self, path: impl AsRef<Path>) -> PathBuf {
        normalize(self.roots.cwd.join(path))
    }

    /// Trimmed entries as paths, without the blank ones.
    pub(super) fn listed<'a>(&self, entries: impl IntoIterator<Item = &'a str>) -> Vec<PathBuf> {
        entries.into_iter().map(str::trim).filter(|entry| !entry.is_empty()).map(|entry| self.at_cwd(entry)).collect()
    }

    pub(super) fn in_config(&self, location: &Location) -> Option<PathBuf> {
        Some(location.under(self.roots.config_folder.as_ref()?))
    }

    /// Whether this is in the home folder's `.claude`, which belongs to no project
    /// (cases/settings/claude-home-is-no-project).
    pub(super) fn is_claudes_own(&self, folder: &Path, relative: &str) -> bool {
        relative.starts_with(locations::CLAUDE_FOLDER)
            && [&self.real_home, &self.roots.home].iter().any(|home| home.as_deref() == Some(folder))
    }
}

impl Roots {
    /// The path, if it is absolute once a leading `~` is expanded.
    pub(crate) fn absolute_or_home(&self, text: &str) -> Option<PathBuf> {
        match Path::new(text).strip_prefix("~") {
            Ok(rest) => Some(normalize(self.home.as_ref()?.join(rest))),
            Err(_) => Path::new(text).has_root().then(|| normalize(text)),
        }
    }
}

/// Copilot has three ideas of what a `.git` must be to mark a root.
#[derive(Default)]
struct GitMarkers {
    /// A folder with `HEAD` and `objects`, or a file with `gitdir:` (cases/roots/git-folder-head-only,
    /// cases/roots/submodule).
    root: Option<PathBuf>,
    /// The same, or any other file (cases/roots/git-file-not-a-pointer).
    server_root: Option<PathBuf>,
    /// Anything of that name (cases/roots/git-folder-empty).
    hook_root: Option<PathBuf>,
    /// What the root's `.git` names, if that is a file.
    git_dir: Option<PathBuf>,
    main_checkout: Option<PathBuf>,
}

impl GitMarkers {
    /// The nearest of each, in `cwd` or above it.
    fn above(reader: &mut Reader<'_>, cwd: &Path) -> Self {
        let mut found = Self::default();
        for folder in cwd.ancestors() {
            let marker = folder.join(".git");
            let Some(kind) = reader.kind(&marker) else { continue };
            let git_dir = (kind == FileKind::File).then(|| pointer(reader, &marker, "gitdir:")).flatten();
            let is_root = git_dir.is_some() || ["HEAD", "objects"].iter().all(|part| reader.exists(&marker.join(part)));
            found.hook_root.get_or_insert_with(|| folder.to_owned());
            if is_root || kind == FileKind::File {
                found.server_root.get_or_insert_with(|| folder.to_owned());
            }
            if is_root {
                found.main_checkout = git_dir.as_ref().and_then(|git_dir| main_checkout_of(reader, &marker, git_dir));
                found.git_dir = git_dir;
                found.root = Some(folder.to_owned());
                break;
            }
        }
        found
    }
}

/// `start` and its ancestors, up to `end` if that is one of them.
fn up_to(start: &Path, end: Option<&Path>) -> Vec<PathBuf> {
    let count = start.ancestors().position(|folder| Some(folder) == end).map_or(usize::MAX, |at| at + 1);
    start.ancestors().take(count).map(Path::to_owned).collect()
}

/// The path that one of git's one-line files names.
fn pointer(reader: &mut Reader<'_>, file: &Path, prefix: &str) -> Option<PathBuf> {
    let text = Text::decode(reader.bytes(file)?.ok()?);
    Some(normalize(file.parent()?.join(text.trim().strip_prefix(prefix)?.trim())))
}

/// Only a worktree that the main checkout points back to counts: anyone can write a `.git` file
/// (cases/trust/worktree-inherits-main).
fn main_checkout_of(reader: &mut Reader<'_>, marker: &Path, git_dir: &Path) -> Option<PathBuf> {
    let back = pointer(reader, &git_dir.join("gitdir"), "")?;
    let common = pointer(reader, &git_dir.join("commondir"), "")?;
    let common = reader.real(&common)?;
    let registered =
        reader.real(git_dir)?.parent() == Some(&common.join("worktrees")) && reader.real(&back) == reader.real(marker);
    common.parent().filter(|_| registered && common.ends_with(".git")).map(Path::to_owned)
}
