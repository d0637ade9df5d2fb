//! Which files of its source a script needs: those that it imports, sources or names.
//!
//! No language is parsed. A name counts if the source has such a file where the script would look for it.

use std::collections::{HashMap, HashSet};

use super::paths::{self, BASE, Kind, Lead, Lookup, below, file_name, folders_around, is_top, joined, parent};
use super::words::{self, Syntax};
use crate::limits::{DEFINITION_BYTES, INSTALL_PATH_BYTES};
use crate::locations::is_notes;
use crate::shell::{program_name, script_ending};

/// With these a script learns where it lies.
const OWN_PLACE: [&str; 9] =
    ["$0", "${0", "BASH_SOURCE", "__file__", "__dirname", "import.meta", "PSScriptRoot", "__dir__", "__FILE__"];
/// With these a script that does not know that learns of another folder.
const OTHER_PLACES: [(&str, Lead); 4] = [
    ("PLUGIN_ROOT", Lead::Plugin),
    ("COPILOT_HOOK_DIR", Lead::HookFolder),
    ("_PROJECT_DIR", Lead::Project),
    ("--show-toplevel", Lead::Project),
];
/// Stands in a name for the script's own folder, as a variable would.
const OWN_FOLDER: &str = "${0}";
/// With these a script finds out whether a file is there, so it may do without one.
const CHECKS: [&str; 12] = [
    "[ -f",
    "[ -e",
    "[ -r",
    "[ -s",
    "[ ! -",
    "test -",
    "Test-Path",
    "exists",
    "isfile",
    "is_file",
    "NotFound",
    "ENOENT",
];
/// The endings of files of data that may name a script to run.
const SETTINGS: [&str; 4] = [".json", ".toml", ".yaml", ".yml"];
/// What a language adds to the name of a module.
const MODULE_ENDINGS: [&str; 11] = ["", ".py", ".js", ".cjs", ".mjs", ".ts", ".tsx", ".jsx", ".node", ".json", ".rb"];

/// A file or a folder that a script names.
pub(crate) struct Reference {
    pub(crate) path: String,
    pub(crate) kind: Kind,
    /// Whether the script imports or runs it.
    is_loaded: bool,
    /// Whether the script cannot do without it. Only such a file may be one that the source lacks.
    pub(crate) is_vital: bool,
    /// Absent if the script finds it from its own folder, and so finds it wherever the two are copied.
    pub(super) tie: Option<Tie>,
}

/// A way to a file that holds only while the file stays where it is.
#[derive(Clone)]
pub(super) struct Tie {
    pub(super) lead: Lead,
    /// The folder of the source that the lead stands for.
    pub(super) origin: String,
}

/// A text in a script that may be a path.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Name {
    text: String,
    usage: Usage,
    /// Whether its line builds a path from the script's own.
    goes_up: bool,
    /// Whether its line reads a file, and has nothing to fall back on.
    is_read: bool,
    /// Whether every run reaches its line, and it starts at the script's own folder.
    is_certain: bool,
}

/// What a script does with a name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Usage {
    Import,
    /// It adds this folder to those that it imports from.
    SearchPath,
    /// It opens the path just as it is written.
    Open,
    Unknown,
}

struct Script<'a> {
    path: &'a str,
    hook_folder: &'a str,
    lookup: Lookup<'a>,
    is_shell: bool,
    knows_its_place: bool,
    changes_folder: bool,
    checks_for_files: bool,
    other_place: Option<Lead>,
}

/// Whether a file of this kind may name others that it needs.
pub(crate) fn is_searched(path: &str, kind: Kind) -> bool {
    kind == Kind::Code || (kind == Kind::Data && is_settings(path))
}

fn is_settings(path: &str) -> bool {
    SETTINGS.iter().any(|ending| path.ends_with(ending))
}

/// A script that is too large to have been written by hand is taken for a bundle, which needs nothing.
pub(crate) fn references(path: &str, text: &str, hook_folder: &str, lookup: Lookup) -> Vec<Reference> {
    if text.len() as u64 > DEFINITION_BYTES {
        return Vec::new();
    }
    let syntax = shell_of(path, text);
    let script = Script {
        path,
        hook_folder,
        lookup,
        is_shell: syntax.is_some(),
        knows_its_place: has_any(text, &OWN_PLACE) || file_name(path) == "package.json",
        checks_for_files: has_any(text, &CHECKS),
        changes_folder: text.lines().any(leaves_the_project),
        other_place: OTHER_PLACES.iter().find(|(mark, _)| text.contains(mark)).map(|(_, lead)| *lead),
    };
    let (mut seen, mut variables) = (HashSet::new(), HashMap::new());
    let lines = text.lines().filter(|line| !is_only_prose(line.trim()));
    let names = lines.flat_map(|line| match syntax {
        Some(syntax) => names_in_shell(line, syntax, script.changes_folder, &mut variables),
        None => names_in_code(line),
    });
    let names = names.filter(|name| name.text.len() <= INSTALL_PATH_BYTES && seen.insert(name.clone()));
    let found = names.filter_map(|name| script.reference(&name).or_else(|| script.lacking(&name)));
    let is_data = is_settings(path);
    found.filter(|found| found.path != path && (!is_data || found.kind == Kind::Code)).collect()
}

fn has_any(text: &str, marks: &[&str]) -> bool {
    marks.iter().any(|mark| text.contains(mark))
}

pub(super) fn reads_a_file(text: &str) -> bool {
    let writes = has_any(&text.replace('\'', "\""), &["\"w\"", "\"wb\"", "\"a\"", "\"ab\""]);
    has_any(text, &["open(", "readFile", "read_text(", "cat "]) && !writes && !text.contains("||")
}

/// A line that is indented may stand in a branch.
fn always_runs(line: &str) -> bool {
    !line.starts_with([' ', '\t']) && !has_any(line, &["||", "&&", "if ", "try", "=>"])
}

fn shell_of(path: &str, text: &str) -> Option<Syntax> {
    let first_line = text.lines().next().filter(|line| line.starts_with("#!"));
    let is_shell = |line: &str| line.split(' ').any(|word| program_name(word).ends_with("sh"));
    match (script_ending(path), first_line) {
        (Some("ps1"), _) => Some(Syntax::PowerShell),
        (_, Some(line)) => is_shell(line).then_some(Syntax::Bash),
        (Some("sh" | "bash"), None) => Some(Syntax::Bash),
        (_, None) if [".mk", ".yaml", ".yml"].iter().any(|ending| path.ends_with(ending)) => Some(Syntax::Bash),
        (_, None) => (!file_name(path).contains('.')).then_some(Syntax::Bash),
    }
}

fn leaves_the_project(line: &str) -> bool {
    let enters = ["cd ", "pushd ", "Set-Location "].iter().any(|start| line.trim_start().starts_with(start));
    let is_root = OTHER_PLACES.iter().any(|(mark, lead)| *lead == Lead::Project && line.contains(mark));
    (enters || line.contains("chdir(")) && !is_root
}

/// A comment, or a line that only prints a message.
fn is_only_prose(line: &str) -> bool {
    let prints = ["echo ", "printf ", "print(", "console.", "Write-"].iter().any(|start| line.starts_with(start));
    let does_more = ["$(", "|", ";", "&&", "open(", "require(", "read"]
        .iter()
        .any(|mark| line.trim_end_matches(';').contains(mark));
    ["#", "//", "/*", "* "].iter().any(|start| line.starts_with(start)) || (prints && !does_more)
}

/// In a script that `changes_folder`, a plain word may name a file too.
fn names_in_shell(
    line: &str,
    syntax: Syntax,
    changes_folder: bool,
    variables: &mut HashMap<String, String>,
) -> Vec<Name> {
    let (mut names, mut is_sourced) = (Vec::new(), false);
    let (is_read, always_runs) = (reads_a_file(line), always_runs(line));
    // What such a line works out is the script's own folder.
    let finds_own_folder = has_any(line, &OWN_PLACE) && line.matches("dirname").count() < 2 && !line.contains("..");
    for word in words::split(line, syntax).iter().filter(|word| word.usage != words::Usage::Output) {
        let value = word.text.split_once('=').map_or(word.text.as_str(), |(_, value)| value).replace('\\', "/");
        let value = value
            .strip_prefix(words::OUTPUT)
            .filter(|_| finds_own_folder)
            .map_or(value.clone(), |rest| format!("{OWN_FOLDER}{rest}"));
        let known =
            paths::leading_variable(&value).and_then(|(name, rest)| Some(format!("{}{rest}", variables.get(name)?)));
        let text = known.filter(|text| text.len() <= INSTALL_PATH_BYTES).unwrap_or(value);
        if let Some((name, _)) = word.assignment() {
            variables.insert(name.into(), text.clone());
        }
        if text.contains(['/', '.']) || is_sourced || (changes_folder && !word.opens_a_command) {
            let usage = if is_sourced { Usage::Import } else { Usage::Unknown };
            let is_certain = is_sourced && always_runs && text.starts_with(OWN_FOLDER);
            names.push(Name { text, usage, goes_up: false, is_read, is_certain });
        }
        is_sourced = word.opens_a_command && [".", "source"].contains(&word.text.as_str());
    }
    names
}

/// The strings of a line, and the modules that Python imports in it.
fn names_in_code(line: &str) -> Vec<Name> {
    let goes_up = ["..", "parent", "dirname(", "sys.path"].iter().any(|mark| line.contains(mark));
    let (is_read, always_runs) = (reads_a_file(line), always_runs(line));
    let name = |text: &str, usage| {
        let is_certain = always_runs && usage == Usage::Import && text.starts_with("./");
        Name { text: text.into(), usage, goes_up, is_read, is_certain }
    };
    let builds_a_path = has_any(line, &["join(", "Path(", "resolve(", " / "]);
    let is_search_path = line.contains("sys.path");
    let mut names = Vec::new();
    let (mut rest, mut parts) = (line, Vec::new());
    while let Some(start) = rest.find(['"', '\'', '`']) {
        let Some((text, after)) = rest[start + 1..].split_once(&rest[start..=start]) else { break };
        let follows =
            |words: &[&str]| words.iter().any(|word| rest[..start].trim_end_matches([' ', '(']).ends_with(word));
        let usage = match () {
            () if follows(&["require", "require_relative", "import", "from", "import_module"]) => Usage::Import,
            () if follows(&["open", "readFileSync", "readFile", "Path"]) => Usage::Open,
            () if is_search_path => Usage::SearchPath,
            () => Usage::Unknown,
        };
        names.push(name(text, usage));
        // A string may be a command line.
        let scripts = text.split(' ').filter(|word| *word != text && script_ending(word).is_some());
        names.extend(scripts.map(|word| name(word, Usage::Unknown)));
        // The parts of one path, as in `join("config", "a.json")` and `root / "config" / "a.json"`.
        parts.push(text);
        let next = after.trim_start().strip_prefix([',', '/']);
        if !next.is_some_and(|next| next.trim_start().starts_with(['"', '\''])) {
            names.extend((builds_a_path && parts.len() > 1).then(|| name(&parts.join("/"), Usage::Unknown)));
            parts.clear();
        }
        rest = after;
    }
    let code = line.split('#').next().unwrap_or_default();
    let statements = code.split([';', ':']).map(str::trim).filter(|statement| !statement.contains(['"', '\'']));
    names.extend(statements.flat_map(python_modules).map(|module| name(&module, Usage::Import)));
    names
}

/// As paths: `from ..a import b` gives `../a` and `../a/b`.
pub(super) fn python_modules(statement: &str) -> Vec<String> {
    let (package, imported) = match statement.strip_prefix("from ").and_then(|rest| rest.split_once(" import ")) {
        Some((package, imported)) if package.len() <= INSTALL_PATH_BYTES => (package.trim(), imported),
        _ => ("", statement.strip_prefix("import ").unwrap_or_default()),
    };
    let named = package.trim_start_matches('.');
    let folder = "../".repeat((package.len() - named.len()).saturating_sub(1)) + &named.replace('.', "/");
    let modules = imported.split(',').filter_map(|module| module.split([' ', '(', ')']).find(|word| !word.is_empty()));
    let mut paths = Vec::from_iter(modules.map(|module| format!("{folder}/{}", module.replace('.', "/"))));
    paths.iter_mut().for_each(|path| *path = path.trim_start_matches('/').replace("//", "/"));
    paths.extend((!named.is_empty()).then_some(folder));
    // A package runs its own `__init__.py` first, so all of it is needed.
    let tops = paths.iter().filter_map(|path| path.split('/').next()).filter(|top| *top != "..");
    let tops = Vec::from_iter(tops.map(String::from));
    paths.extend(tops);
    paths
}

impl Script<'_> {
    fn reference(&self, name: &Name) -> Option<Reference> {
        let text = name.text.as_str();
        let has_fallback = text.contains(":-") && self.knows_its_place;
        match Lead::split(text).filter(|_| !text.starts_with('{') && !has_fallback) {
            Some((Lead::WorkingFolder, _)) if name.usage == Usage::Import && !self.is_shell => self.module(name),
            Some((Lead::WorkingFolder, rest))
                if (self.is_shell || name.usage == Usage::Open) && !self.changes_folder =>
            {
                // The command may start it in its own folder.
                let beside = || self.found(parent(self.path), rest, name, None).filter(|found| found.is_loaded);
                self.tied(Lead::WorkingFolder, rest, name).or_else(beside)
            }
            Some((Lead::WorkingFolder, rest)) => self
                .computed(rest, name, name.goes_up || self.is_shell)
                .or_else(|| self.tied(Lead::WorkingFolder, rest, name)),
            Some((lead, rest)) => self.tied(lead, rest, name),
            // It follows a variable, as in `$DIR/lib.sh` or `__dirname + "/lib.js"`.
            None => {
                let rest = paths::leading_variable(text).map_or(text, |(_, rest)| rest);
                self.computed(rest.split_once('/')?.1, name, true)
            }
        }
    }

    /// A file that the script is certain to load, and that the source does not have.
    fn lacking(&self, name: &Name) -> Option<Reference> {
        let rest = name.text.strip_prefix(OWN_FOLDER).unwrap_or(&name.text);
        let is_lacking = name.is_certain && !self.checks_for_files && paths::fixed_part(rest) == rest;
        let path = joined(parent(self.path), rest).filter(|path| is_lacking && (self.lookup)(path).is_none())?;
        Some(Reference { path, kind: Kind::Code, is_loaded: true, is_vital: true, tie: None })
    }

    /// A path that the script may put behind a folder that it has worked out.
    fn computed(&self, rest: &str, name: &Name, may_go_up: bool) -> Option<Reference> {
        if !self.knows_its_place {
            let beside = || {
                self.found(parent(self.path), rest, name, None)
                    .filter(|found| found.kind != Kind::Folder && !is_top(parent(self.path)))
            };
            return self.other_place.and_then(|lead| self.tied(lead, rest, name)).or_else(beside);
        }
        let mut folders = folders_around(self.path).enumerate();
        folders.find_map(|(height, folder)| {
            let found = self.found(folder, rest, name, None)?;
            // Above its own folder, a short name is more likely one of the project in which Copilot works.
            let is_plain = found.kind == Kind::Code || rest.trim_end_matches('/').contains('/');
            let is_for_scripts = below(&found.path, BASE).is_some() || name.goes_up;
            (height == 0 || is_plain || (may_go_up && is_for_scripts)).then_some(found)
        })
    }

    /// Python looks beside the script, or in a folder above it that is on its path. Node looks in `node_modules` too.
    fn module(&self, name: &Name) -> Option<Reference> {
        if name.text.starts_with('#') {
            // Its package says under `imports` which file this is.
            return folders_around(self.path).find_map(|folder| self.found(folder, "package.json", name, None));
        }
        let is_python = script_ending(self.path).is_none_or(|ending| ending == "py");
        let is_relative = name.text.starts_with('.') || script_ending(self.path) == Some("rb");
        let package =
            name.text.split('/').take(1 + usize::from(name.text.starts_with('@'))).collect::<Vec<_>>().join("/");
        folders_around(self.path).take(if is_relative { 1 } else { usize::MAX }).find_map(|folder| {
            let own = MODULE_ENDINGS.iter().filter(|ending| is_relative || (is_python && ["", ".py"].contains(ending)));
            let mut own = own
                .map(|ending| format!("{}{ending}", name.text))
                .chain(name.text.strip_suffix(".js").map(|stem| format!("{stem}.ts")));
            own.find_map(|path| self.found(folder, &path, name, None))
                .or_else(|| self.found(folder, &format!("node_modules/{package}"), name, None).filter(|_| !is_relative))
        })
    }

    fn tied(&self, lead: Lead, rest: &str, name: &Name) -> Option<Reference> {
        lead.folders(self.hook_folder).into_iter().find_map(|origin| {
            let found = self.found(origin, rest, name, Some(Tie { lead, origin: origin.into() }))?;
            let is_own_data = found.kind == Kind::Data
                && (paths::is_among_scripts(&found.path)
                    || (origin == BASE && !paths::PACKAGE_FILES.contains(&rest))
                    || below(&found.path, parent(self.path)).is_some());
            let is_own_folder = paths::is_among_scripts(&found.path) && parent(&found.path) != BASE;
            (lead.is_own() || found.is_loaded || is_own_data || is_own_folder).then_some(found)
        })
    }

    fn found(&self, folder: &str, rest: &str, name: &Name, tie: Option<Tie>) -> Option<Reference> {
        let fixed = paths::fixed_part(rest);
        // A bare `..` is only a step on the way to a file.
        let names_nothing = fixed.len() == rest.len() && rest.split('/').all(|part| ["", ".", ".."].contains(&part));
        let path =
            joined(folder, fixed).filter(|path| !is_top(path) && !is_notes(file_name(path)) && !names_nothing)?;
        let kind = (self.lookup)(&path)?;
        let is_loaded = matches!(name.usage, Usage::Import | Usage::SearchPath) || kind == Kind::Code;
        let is_vital =
            if kind == Kind::Data { (is_loaded || name.is_read) && !self.checks_for_files } else { is_loaded };
        let kind = if is_loaded && kind == Kind::Data { Kind::Code } else { kind };
        Some(Reference { path, kind, is_loaded, is_vital, tie })
    }
}
