//! Programs such as `npm` and `make`, which take their commands from a file that the line does not name.

use std::path::{Path, PathBuf};

use crate::shell::{self, Arguments, AsArgument};
use crate::syntax::json::{self, Dialect};

const MANIFEST: &str = "package.json";
const RUNNERS: [(&str, &str); 3] = [("npm pnpm yarn bun", MANIFEST), ("make", "Makefile"), ("just", "justfile")];
const ENTERING: &str = "-C --prefix --dir --cwd --directory";
const NAMING_THE_FILE: &str = "-f --file --justfile";

/// One entry of such a file.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Task {
    pub(super) file: PathBuf,
    name: String,
}

pub(super) fn file_of(program: &str) -> Option<&'static str> {
    RUNNERS.iter().find(|(programs, _)| shell::lists(programs, program)).map(|(_, file)| *file)
}

impl Task {
    /// `words` are a command without its wrappers. The file's path is from the folder in which that runs.
    pub(super) fn of<A: AsArgument>(words: &[A]) -> Option<Self> {
        let (program, arguments) = words.split_first()?;
        let usual_file = file_of(&shell::program_name(program.text()))?;
        let arguments = Arguments::parse(arguments, &format!("{ENTERING} {NAMING_THE_FILE}"));
        let value = |options| arguments.value(options).map(A::text);
        let mut operands = arguments.operands.iter().map(A::text);
        let name = operands.find(|operand| !["run", "run-script"].contains(operand)).unwrap_or_default();
        let named_file = value(NAMING_THE_FILE).filter(|_| usual_file != MANIFEST);
        let file = Path::new(value(ENTERING).unwrap_or_default()).join(named_file.unwrap_or(usual_file));
        // Bun runs files too.
        shell::script_ending(name).is_none().then(|| Self { file, name: name.into() })
    }

    pub(super) fn started_in(&self, folder: &Path) -> Self {
        Self { file: crate::paths::normalize(folder.join(&self.file)), name: self.name.clone() }
    }

    /// The shell lines that it runs, given the text of its file.
    pub(super) fn lines(&self, text: &str) -> Vec<String> {
        if self.file.ends_with(MANIFEST) { self.scripts(text).unwrap_or_default() } else { self.recipe(text) }
    }

    fn scripts(&self, manifest: &str) -> Option<Vec<String>> {
        let manifest = json::parse_object(crate::text::without_bom(manifest), Dialect::Strict).ok()?;
        let scripts = manifest.get("scripts")?;
        let script = |stage| Some(scripts.get(&format!("{stage}{}", self.name))?.as_str()?.to_owned());
        Some(["pre", "", "post"].into_iter().filter_map(script).collect())
    }

    /// Without a name, the first target runs. Each one that it needs first is a task too.
    fn recipe(&self, text: &str) -> Vec<String> {
        let is_indented = |line: &&str| line.starts_with(['\t', ' ']);
        let needs_of = |line: &str| {
            let (targets, needs) = line.split_once(':').filter(|(_, needs)| !needs.starts_with('='))?;
            let is_default = self.name.is_empty() && !line.starts_with(['.', '#']) && !targets.contains('=');
            (is_default || shell::lists(targets, &self.name)).then(|| needs.to_owned())
        };
        let mut lines = text.lines();
        let Some(needs) = lines.by_ref().filter(|line| !is_indented(line)).find_map(needs_of) else {
            return Vec::new();
        };
        let file = self.file.file_name().unwrap_or_default().display();
        let first = needs.split_whitespace().map(|target| format!("make -f {file} {target}"));
        let own = lines.take_while(is_indented).map(|line| line.trim_start().trim_start_matches(['@', '-']).into());
        first.chain(own).collect()
    }
}
