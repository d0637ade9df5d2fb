//! Programs such as `npm` and `make`, which take their commands from a file that the line does not name.
//!
//! A file too many does less harm than one too few, so each operand counts as a task.

mod packages;
mod recipes;

use std::path::{Path, PathBuf};

pub(super) use packages::members;

use crate::limits::COMMAND_WORDS_OPENED;
use crate::shell::{self, Arguments, AsArgument, Run};

const MANIFEST: &str = "package.json";
/// Each with its usual file first, and then the others that decide what it runs.
const RUNNERS: [(&str, &[&str]); 3] = [
    (
        "npm pnpm yarn bun corepack run-s run-p npm-run-all turbo lerna nx",
        &[MANIFEST, ".npmrc", ".yarnrc", ".yarnrc.yml", "bunfig.toml", packages::PNPM_WORKSPACE],
    ),
    ("make", &["Makefile", "makefile", "GNUmakefile"]),
    ("just", &["justfile", "Justfile", ".justfile"]),
];
const ENTERING: &str = "-C --prefix --dir --cwd --directory";
const NAMING_THE_FILE: &str = "-f --file --justfile";
/// The programs, subcommands and options that run a script in the packages of a workspace.
const IN_MEMBERS: &str = "turbo lerna nx workspace workspaces -w --workspace --workspaces -r --recursive -F --filter";

/// Some entries of such a file.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct NamedTask {
    pub(super) file: PathBuf,
    wanted: Wanted,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Wanted {
    /// With none, the first target runs.
    Names(Vec<String>),
    /// The same in each package of the workspace too.
    InMembers(Vec<String>),
    /// The package's `main`, as `node .` runs it.
    Main,
    /// What an import of this name loads, if the package or one of its workspace has that name.
    Package(String),
    /// The module behind this one of a Python project's programs.
    EntryPoint(String),
}

/// What a task does, by its file.
#[derive(Default)]
pub(super) struct Work {
    pub(super) lines: Vec<String>,
    /// The programs that it looks for among those of the installed packages first.
    pub(super) programs: Vec<String>,
    /// Patterns for the folders in which another task runs.
    pub(super) in_members: Vec<(String, NamedTask)>,
    /// Whether it may run more than this.
    pub(super) has_gap: bool,
}

fn files_of(program: &str) -> Option<&'static [&'static str]> {
    RUNNERS.iter().find(|(programs, _)| shell::lists(programs, program)).map(|(_, files)| *files)
}

impl NamedTask {
    /// One for each file that the command may read. Paths start in its folder.
    pub(super) fn of<A: AsArgument>(run: &Run<'_, A>) -> Vec<Self> {
        let main = run.package_folder().map(|folder| Self::main().started_in(folder.as_ref()));
        let entry_point = run.python_program().map(|(folder, name)| Self {
            file: Path::new(folder).join("pyproject.toml"),
            wanted: Wanted::EntryPoint(name),
        });
        Self::of_runner(run.words).into_iter().flatten().chain(main).chain(entry_point).collect()
    }

    pub(super) fn main() -> Self {
        Self { file: MANIFEST.into(), wanted: Wanted::Main }
    }

    pub(super) fn of_package(name: &str) -> Self {
        Self { file: MANIFEST.into(), wanted: Wanted::Package(name.into()) }
    }

    /// Whether the command needs its file. Otherwise the file counts only if it leads to code.
    pub(super) fn is_sure(&self) -> bool {
        !matches!(self.wanted, Wanted::Package(_) | Wanted::EntryPoint(_))
    }

    fn of_runner<A: AsArgument>(words: &[A]) -> Option<Vec<Self>> {
        let (program, arguments) = words.split_first()?;
        let program = shell::program_name(program.text());
        let is_nodes_task = program == "node" && arguments.first().is_some_and(|first| first.text() == "--run");
        let files = files_of(if is_nodes_task { "npm" } else { &program })?;
        let arguments = Arguments::parse(arguments, &format!("{ENTERING} {NAMING_THE_FILE} -j"));
        let value = |options| arguments.value(options).map(A::text);
        let operands = arguments.operands.iter().map(A::text).take(COMMAND_WORDS_OPENED);
        let names: Vec<String> = operands
            .flat_map(|name| name.split("::"))
            .map(|name| if name == "t" { "test" } else { name }.into())
            .collect();
        // Bun runs files too.
        if program == "bun" && names.iter().any(|name| shell::script_ending(name).is_some()) {
            return None;
        }
        let is_in_members = files[0] == MANIFEST
            && (arguments.has(IN_MEMBERS) || names.iter().chain([&program]).any(|word| shell::lists(IN_MEMBERS, word)));
        let wanted = if is_in_members { Wanted::InMembers(names) } else { Wanted::Names(names) };
        let folder = Path::new(value(ENTERING).unwrap_or_default());
        let named_file = value(NAMING_THE_FILE).filter(|_| files[0] != MANIFEST);
        let files = named_file.as_ref().map_or(files, std::slice::from_ref);
        Some(files.iter().map(|file| Self { file: folder.join(file), wanted: wanted.clone() }).collect())
    }

    pub(super) fn started_in(&self, folder: &Path) -> Self {
        Self { file: crate::paths::normalize(folder.join(&self.file)), wanted: self.wanted.clone() }
    }

    /// Its file, and the others that the same program reads in that folder.
    pub(super) fn neighbours(&self) -> impl Iterator<Item = PathBuf> {
        let own =
            RUNNERS.iter().map(|(_, files)| *files).find(|files| files.iter().any(|name| self.file.ends_with(name)));
        own.unwrap_or_default().iter().map(|name| self.file.with_file_name(name)).chain([self.file.clone()])
    }

    /// `text` is that of its file.
    pub(super) fn work(&self, text: &str) -> Work {
        let (text, name) =
            (crate::text::without_bom(text), self.file.file_name().unwrap_or_default().to_string_lossy());
        match &self.wanted {
            Wanted::EntryPoint(program) => entry_points(text, program),
            _ if RUNNERS[0].1.contains(&&*name) => packages::work(&name, text, &self.wanted).unwrap_or_default(),
            Wanted::Names(targets) => recipes::work(&name, text, targets),
            _ => Work::default(),
        }
    }
}

/// From lines such as `gate = "policy.cli:main"`. The project's own packages in other folders are not looked for.
fn entry_points(project: &str, program: &str) -> Work {
    let entries = project.lines().filter_map(|line| line.split_once('='));
    let own = entries.filter(|(name, _)| name.trim().trim_matches('"') == program);
    let lines = own.filter_map(|(_, target)| Some(format!("python -m {}", target.trim().get(1..)?.split_once(':')?.0)));
    let has_gap =
        ["[tool.uv.workspace]", "editable = true", "develop = true"].iter().any(|sign| project.contains(sign));
    Work { lines: lines.collect(), has_gap, ..Work::default() }
}
