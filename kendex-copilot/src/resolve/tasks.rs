//! Programs such as `npm` and `make`, which take their commands from a file that the line does not name.
//!
//! A file too many does less harm than one too few, so each operand counts as a task.

use std::path::{Path, PathBuf};

use crate::limits::{COMMAND_WORDS_OPENED, FOLLOWED_SCRIPT_BYTES};
use crate::shell::{self, Arguments, AsArgument};
use crate::syntax::json::{self, Dialect};

const MANIFEST: &str = "package.json";
/// Each with its usual file first, and then the others that decide what it runs.
const RUNNERS: [(&str, &[&str]); 3] = [
    (
        "npm pnpm yarn bun corepack run-s run-p npm-run-all",
        &[MANIFEST, ".npmrc", ".yarnrc", ".yarnrc.yml", "bunfig.toml", "pnpm-workspace.yaml"],
    ),
    ("make", &["Makefile", "makefile", "GNUmakefile"]),
    ("just", &["justfile", "Justfile", ".justfile"]),
];
const ENTERING: &str = "-C --prefix --dir --cwd --directory";
const NAMING_THE_FILE: &str = "-f --file --justfile";
/// The variables of a Makefile that are filled in.
const MOST_VARIABLES: usize = 200;

/// Some entries of such a file.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Task {
    pub(super) file: PathBuf,
    /// With none, the first target runs.
    names: Vec<String>,
}

fn files_of(program: &str) -> Option<&'static [&'static str]> {
    RUNNERS.iter().find(|(programs, _)| shell::lists(programs, program)).map(|(_, files)| *files)
}

pub(super) fn file_of(program: &str) -> Option<&'static str> {
    files_of(program)?.first().copied()
}

impl Task {
    /// One for each file that the command may read. `words` are without its wrappers, and paths start in its folder.
    pub(super) fn of<A: AsArgument>(words: &[A]) -> Vec<Self> {
        let Some((program, arguments)) = words.split_first() else { return Vec::new() };
        let runs_a_task = arguments.first().is_some_and(|first| first.text() == "--run");
        let program = Some(shell::program_name(program.text())).filter(|name| name != "node" || !runs_a_task);
        let Some(files) = files_of(program.as_deref().unwrap_or("npm")) else { return Vec::new() };
        let arguments = Arguments::parse(arguments, &format!("{ENTERING} {NAMING_THE_FILE} -j"));
        let value = |options| arguments.value(options).map(A::text);
        let operands = arguments.operands.iter().map(A::text).take(COMMAND_WORDS_OPENED);
        let names: Vec<String> = operands.map(|name| if name == "t" { "test" } else { name }.into()).collect();
        // Bun runs files too.
        if program.as_deref() == Some("bun") && names.iter().any(|name| shell::script_ending(name).is_some()) {
            return Vec::new();
        }
        let folder = Path::new(value(ENTERING).unwrap_or_default());
        let named_file = value(NAMING_THE_FILE).filter(|_| files[0] != MANIFEST);
        let files = named_file.as_ref().map_or(files, std::slice::from_ref);
        files.iter().map(|file| Self { file: folder.join(file), names: names.clone() }).collect()
    }

    pub(super) fn started_in(&self, folder: &Path) -> Self {
        Self { file: crate::paths::normalize(folder.join(&self.file)), names: self.names.clone() }
    }

    /// The shell lines that it runs, given the text of its file.
    pub(super) fn lines(&self, text: &str) -> Vec<String> {
        if self.file.ends_with(MANIFEST) { self.scripts(text).unwrap_or_default() } else { self.recipes(text) }
    }

    /// A script finds its program among those of the installed packages first, and so does `yarn NAME`.
    fn scripts(&self, manifest: &str) -> Option<Vec<String>> {
        let manifest = json::parse_object(crate::text::without_bom(manifest), Dialect::Strict).ok()?;
        let names = self.names.iter().flat_map(|name| ["pre", "", "post"].map(|stage| format!("{stage}{name}")));
        let lines = Vec::from_iter(names.filter_map(|name| manifest.get("scripts")?.get(&name)?.as_str()));
        let commands = lines.iter().flat_map(|line| line.split(['&', '|', ';']));
        let programs = commands.chain(self.names.iter().map(String::as_str)).map(|command| command.trim_start());
        let installed = Vec::from_iter(programs.map(|command| format!("node_modules/.bin/{command}")));
        Some(lines.iter().map(|line| (*line).to_owned()).chain(installed).collect())
    }

    /// Each target that one needs first, and each included file, is a task too.
    fn recipes(&self, text: &str) -> Vec<String> {
        let (text, file) = (with_variables_filled_in(text), self.file.file_name().unwrap_or_default().display());
        let (mut lines, mut is_wanted, mut wants_the_next) = (Vec::new(), false, self.names.is_empty());
        for line in text.lines() {
            let words = Vec::from_iter(line.split_whitespace());
            if line.starts_with(['\t', ' ']) {
                lines.extend(is_wanted.then(|| line.trim_start().trim_start_matches(['@', '-', '+']).to_owned()));
            } else if let ["include" | "-include" | "import", included @ ..] = &words[..] {
                lines.extend(included.iter().map(|other| format!("make -f {other} {}", self.names.join(" "))));
            } else if let Some((targets, rest)) = line.split_once(':').filter(|_| is_a_rule(line)) {
                let is_named = self.names.iter().any(|name| shell::lists(targets.trim_start_matches('@'), name));
                is_wanted = is_named || (!line.starts_with('.') && std::mem::take(&mut wants_the_next));
                let (needs, recipe) = rest.split_once(';').unwrap_or((rest, ""));
                let first = needs.split_whitespace().map(|target| format!("make -f {file} {target}"));
                lines.extend(first.chain([recipe.to_owned()]).filter(|_| is_wanted));
            }
        }
        lines
    }
}

fn is_a_rule(line: &str) -> bool {
    !line.starts_with('#') && assignment(line).is_none()
}

/// `NAME = value`, with any of make's or just's operators.
fn assignment(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.split_once('=')?;
    let name = name.trim_end_matches([':', '?', '+', ' ', '\t']);
    let is_a_name = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    is_a_name.then(|| (name, value.trim().trim_matches(['"', '\''])))
}

/// With continued lines joined. A later variable may name an earlier one.
fn with_variables_filled_in(text: &str) -> String {
    let joined = text.replace("\r\n", "\n").replace("\\\n", " ");
    let variables = Vec::from_iter(joined.lines().filter_map(assignment).take(MOST_VARIABLES));
    let mut filled = joined.replace("$(MAKE)", "make");
    for (name, value) in variables.into_iter().rev() {
        for reference in [format!("$({name})"), format!("${{{name}}}"), format!("{{{{{name}}}}}")] {
            let growth = filled.matches(&reference).count() * value.len();
            if growth > 0 && filled.len() + growth <= 2 * FOLLOWED_SCRIPT_BYTES {
                filled = filled.replace(&reference, value);
            }
        }
    }
    filled
}
