//! What no fix may do, safe or unsafe.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::foreign::Authorship;
use super::references::{self, Move};
use super::tree::rebased;
use crate::checkout::is_data_folder;
use crate::files::{Disk, FileKind, FileSystem, files_below, locate};
use crate::git::{self, Repository};
use crate::limits::INSTALL_FILES;
use crate::locations::{CLAUDE_FOLDER, CONFIG_FOLDER, COPILOTS_OWN, PROJECT_FOLDER, looks_like_config_folder};
use crate::write::InstallTarget;
use crate::{Diagnostic, DiagnosticCode, FileEdit, Options};

/// The folders of whoever runs the fixes, as real paths.
#[derive(Default)]
pub(super) struct User {
    home: Option<PathBuf>,
    config_home: Option<PathBuf>,
    config_folders: Vec<PathBuf>,
    data_folder: Option<PathBuf>,
}

impl User {
    pub(super) fn new(options: &Options, target: &InstallTarget) -> Self {
        let real = |path: PathBuf| locate(&Disk, &path);
        let home = options.home_folder(&target.root).map(real);
        // The usual folder stays the user's while `COPILOT_HOME` names another.
        let config_folders = [options.config_folder(&target.root), home.as_ref().map(|home| home.join(CONFIG_FOLDER))];
        Self {
            home,
            config_home: options.variable("XDG_CONFIG_HOME").map(PathBuf::from),
            config_folders: config_folders.into_iter().flatten().map(real).collect(),
            data_folder: Some(real(target.data_folder.clone())),
        }
    }
}

/// Why a fix is refused. It goes on from "the fix is left out:".
pub(super) type Allowed = Result<(), String>;

pub(super) struct Bounds<'a> {
    files: &'a dyn FileSystem,
    /// The real folder that was named.
    dir: &'a Path,
    user: &'a User,
    /// That of `dir`, then those of the clones in it that have been met.
    repositories: Vec<Repository<'a>>,
    authorship: Authorship<'a>,
    /// One file may have a thousand fixes.
    edited: HashMap<PathBuf, Allowed>,
}

impl<'a> Bounds<'a> {
    pub(super) fn new(files: &'a dyn FileSystem, dir: &'a Path, user: &'a User) -> Self {
        Self { files, dir, user, repositories: Vec::new(), authorship: Authorship::new(files), edited: HashMap::new() }
    }

    /// For each finding, why its fix may not be made.
    pub(super) fn refusals(mut self, findings: &[Diagnostic]) -> Vec<Option<Diagnostic>> {
        let mut verdicts: Vec<_> =
            findings.iter().map(|finding| finding.edits.iter().try_for_each(|edit| self.judge(edit))).collect();
        let allowed = findings.iter().enumerate().filter(|(number, _)| verdicts[*number].is_ok());
        let edits = allowed.flat_map(|(number, finding)| finding.edits.iter().map(move |edit| (number, edit)));
        let (numbers, moves): (Vec<_>, Vec<_>) =
            edits.filter_map(|(number, edit)| Some((number, self.move_of(edit)?))).unzip();
        if let Some(repository) = self.repositories.first().filter(|_| !moves.is_empty()) {
            for (number, verdict) in numbers.into_iter().zip(references::judge(self.files, repository, &moves)) {
                verdicts[number] = verdicts[number].clone().and(verdict);
            }
        }
        let refusal = |why| Diagnostic::warning(DiagnosticCode::RejectedPath, why);
        verdicts.into_iter().map(|verdict| verdict.err().map(refusal)).collect()
    }

    fn move_of(&self, edit: &FileEdit) -> Option<Move> {
        let real_folder = |path: &Path| Some(locate(self.files, path.parent()?).join(path.file_name()?));
        Some(Move { from: real_folder(&edit.path)?, to: real_folder(edit.move_to.as_ref()?)? })
    }

    fn judge(&mut self, edit: &FileEdit) -> Allowed {
        if edit.move_to.is_none() {
            if !self.edited.contains_key(&edit.path) {
                let verdict = self.judge_file(&locate(self.files, &edit.path));
                self.edited.insert(edit.path.clone(), verdict);
            }
            return self.edited[&edit.path].clone();
        }
        let Move { from, to } = self.move_of(edit).ok_or("it names no file")?;
        if from != locate(self.files, &from) {
            return Err("it would move a link".into());
        }
        self.judge_place(&from).and(self.judge_place(&to))?;
        self.judge_projects(&from, &to)?;
        for (file, kind) in files_below(self.files, &from, INSTALL_FILES).map_err(|error| error.to_string())? {
            if kind != FileKind::File {
                return Err("it would move a link, or something else that is no regular file".into());
            }
            self.judge_file(&file)?;
            let target = rebased(&file, &from, &to);
            self.judge_git(&file, &target)?;
        }
        Ok(())
    }

    /// Whether a fix may write there at all.
    fn judge_place(&self, real: &Path) -> Allowed {
        let inside = real.strip_prefix(self.dir).map_err(|_| "it reaches outside the folder")?;
        let is_in = |folder: Option<PathBuf>| folder.is_some_and(|folder| real.starts_with(folder));
        if inside.iter().any(|name| name.eq_ignore_ascii_case(".git")) {
            Err("it reaches into `.git`".into())
        } else if is_in(self.user.data_folder.clone())
            || real.ancestors().any(|above| is_data_folder(self.files, above))
        {
            Err("the file is in this library's data folder".into())
        } else if is_in(self.user.home.as_ref().map(|home| home.join(CLAUDE_FOLDER)))
            && !self.is_in_a_worktree_of_claudes()
        {
            Err("the file belongs to the user's set-up of Claude Code".into())
        } else if self
            .config_folder_of(real)
            .is_some_and(|config| COPILOTS_OWN.iter().any(|name| is_in(Some(config.join(name)))))
        {
            Err("Copilot manages the file".into())
        } else if self.user.config_folders.iter().any(|own| real.starts_with(own) && !self.dir.starts_with(own)) {
            // A personal item that starts to load may shadow one in a project that the proof does not see.
            Err("it is in your configuration folder, which is fixed only if you name it".into())
        } else {
            Ok(())
        }
    }

    /// Claude Code keeps checkouts below its own folder, and whoever names one means a project.
    fn is_in_a_worktree_of_claudes(&self) -> bool {
        let root = git::root_of(self.files, self.dir);
        root.and_then(Path::parent).is_some_and(|parent| parent.ends_with("worktrees"))
    }

    fn judge_file(&mut self, real: &Path) -> Allowed {
        self.judge_place(real)?;
        let number = self.repository_of(real)?;
        let repository = &self.repositories[number];
        if repository.ignores(real, false) {
            return Err("git ignores a file that it would change".into());
        }
        if repository.has_given_up() {
            return Err("the ignore files are too large to tell whether git ignores a file that it would change".into());
        }
        self.authorship.judge(real, repository)
    }

    /// A move stays in its own project, and a configuration folder is no project.
    fn judge_projects(&self, from: &Path, to: &Path) -> Allowed {
        let config = self.config_folder_of(from);
        let project = project_of(to).filter(|project| config.as_ref().is_none_or(|config| project.starts_with(config)));
        if config != self.config_folder_of(to) || (config.is_some() && project.is_some()) {
            return Err("it would treat the user's configuration folder as a project's".into());
        }
        // A plugin's `skills/` lies in no project's folder, whatever is above the plugin.
        let shared = from.ancestors().find(|folder| to.starts_with(folder));
        let leaves = project.filter(|project| Some(*project) == shared).is_some_and(|project| {
            let beside = from
                .ancestors()
                .skip(1)
                .find(|folder| !folder.ends_with(".copilot-plugin") && !folder.ends_with(".vscode"));
            Some(project) != project_of(from).filter(|own| own.starts_with(project)).or(beside)
        });
        if leaves { Err("it would move a file to another project".into()) } else { Ok(()) }
    }

    /// A move keeps whether git takes the file, and how.
    fn judge_git(&mut self, file: &Path, target: &Path) -> Allowed {
        let number = self.repository_of(file)?;
        let is_same_checkout = self.repository_of(target)? == number;
        let git = &self.repositories[number];
        let conversions = |path| git.attributes(path, ["eol", "filter", "linguist-generated", "linguist-vendored"]);
        if !is_same_checkout
            || git.excludes(target, false)
            || git.has_given_up()
            || conversions(file) != conversions(target)
        {
            Err("git would treat the file differently in its new place".into())
        } else if !git.trusts_run_bits() && git.recorded_run_bit(file) == Some(true) {
            Err("only git's index knows that the file is executable, so use `git mv`".into())
        } else if git.ignores_case() && git.tracks(file) && file.as_os_str().eq_ignore_ascii_case(target) {
            Err("git would not notice a change of letter case here, so use `git mv`".into())
        } else {
            Ok(())
        }
    }

    fn config_folder_of(&self, real: &Path) -> Option<PathBuf> {
        let looks_like_one = |folder: &Path| looks_like_config_folder(folder, |path| self.files.kind(path).is_ok());
        let is_one =
            |folder: &&Path| self.user.config_folders.iter().any(|known| known == folder) || looks_like_one(folder);
        real.ancestors().find(is_one).map(Path::to_owned)
    }

    /// The number of the checkout that holds a file. A plain folder may hold clones; a checkout's are not its own.
    fn repository_of(&mut self, real: &Path) -> Result<usize, String> {
        if self.repositories.is_empty() {
            self.add_repository(Repository::around(self.files, self.dir));
        }
        let top = &self.repositories[0];
        let between = real.ancestors().skip(1).take_while(|folder| *folder != self.dir && folder.starts_with(self.dir));
        let roots: Vec<_> =
            between.filter(|folder| git::is_root(self.files, folder) || top.is_submodule(folder)).collect();
        match roots[..] {
            [] => Ok(0),
            [root] if !top.is_in_git => Ok(match self.repositories.iter().position(|known| known.root == root) {
                Some(number) => number,
                None => self.add_repository(Repository::at(self.files, root)),
            }),
            _ => Err("the file belongs to a submodule, or to another checkout".into()),
        }
    }

    fn add_repository(&mut self, repository: Repository<'a>) -> usize {
        self.repositories.push(match &self.user.home {
            Some(home) => repository.of_user(home, self.user.config_home.as_deref()),
            None => repository,
        });
        self.repositories.len() - 1
    }
}

/// The folder whose `.github`, or whose kin of that, holds this path.
fn project_of(path: &Path) -> Option<&Path> {
    let marks_a_project =
        |folder: &&Path| [PROJECT_FOLDER, CONFIG_FOLDER, CLAUDE_FOLDER].iter().any(|name| folder.ends_with(name));
    path.ancestors().find(marks_a_project)?.parent()
}
