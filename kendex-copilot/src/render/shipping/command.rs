//! Which files of its source a command names. The reader of a source ships those, and a render points to their copies.

use std::collections::HashMap;
use std::ops::Range;

use super::paths::{self, BASE, Kind, Lead, Lookup, PACKAGE_FILES, below, file_name, is_top, joined, parent};
use super::script::{python_modules, reads_a_file};
use super::words::{self, NewText, Splice, Syntax, Usage, Word};
use crate::limits::{INSTALL_PATH_BYTES, NESTED_LINES};
use crate::locations::is_notes;
use crate::shell::{program_name, script_ending};

/// After one of these comes the folder at which the later paths start.
const ENTER_A_FOLDER: [&str; 7] = ["cd", "pushd", "Set-Location", "--directory", "--cwd", "--prefix", "-C"];
/// After one of these, a folder is code to run.
const RUN_A_FOLDER: [&str; 5] = ["--project", "--from", "-I", "-cp", "run-parts"];
/// After one of these comes code, unless it is a shell's line.
const INLINE_CODE: [&str; 5] = ["-c", "-e", "--eval", "eval", "-Command"];
/// The endings of programs that are always given to a tool by a flag.
const FILTER_ENDINGS: [&str; 3] = [".jq", ".awk", ".sed"];
/// A script that is given one of these folders is to work on the project's own.
const IN_ANY_PROJECT: [&str; 12] =
    ["src", "lib", "app", "test", "tests", "docs", "workflows", "agents", "skills", "instructions", "hooks", "scripts"];
/// How many words after a folder are searched for a script in it.
const LOOKAHEAD: usize = 16;
/// How many of a command's own variables are followed.
pub(super) const VARIABLES: usize = 64;

/// A path of the source in a command.
pub(crate) struct Mention {
    pub(crate) path: String,
    /// `None` for a path that starts at a folder of the source's own, and leads to nothing.
    pub(crate) kind: Option<Kind>,
    pub(crate) lead: Lead,
    /// The folder of the source that the lead stands for.
    pub(super) origin: String,
    pub(super) role: Role,
    /// Whether it is a folder in which the rest of the command runs.
    pub(super) is_entered: bool,
    /// Whether an interpreter is given it, so that it needs no run bit.
    pub(super) is_interpreted: bool,
    /// Whether a space or a quote in the value of its lead would break it.
    pub(super) is_exposed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Program,
    Argument,
    /// As in `python -m NAME`, `npm start` or the code after `node -e`, where no other path can take its place.
    Fixed,
    /// A module that Python finds through the command's own `PYTHONPATH`, whose folders are made right instead.
    OnSearchPath,
}

/// The folder in which a command runs.
#[derive(Clone, PartialEq)]
pub(super) enum Here {
    /// This one, in the project in which Copilot works.
    InProject(String),
    /// The copy of this folder of the source, where a relative path stays right.
    InCopy(String),
    Unknown,
}

/// Is shown each mention, and gives the text that is to take its place, if any.
pub(super) type Visitor<'v> = &'v mut dyn FnMut(Mention, &Here, Syntax) -> Option<NewText>;

/// Reads the texts of one command in their order.
#[derive(Clone)]
pub(super) struct Scanner<'a> {
    pub(super) lookup: Lookup<'a>,
    pub(super) hook_folder: &'a str,
    pub(super) is_server: bool,
    /// Whether the command runs code of the source, and so may be given its data too.
    pub(super) runs_own_code: bool,
    pub(super) here: Here,
    pub(super) variables: HashMap<String, String>,
}

/// What a word's neighbours say about it.
#[derive(Clone, Copy, Default)]
struct Setting<'w> {
    /// The word before it, or the flag or variable whose value it is.
    before: &'w str,
    later: &'w [Word],
    usage: Usage,
    is_exposed: bool,
}

impl Scanner<'_> {
    pub(super) fn line(&mut self, line: &str, syntax: Syntax, visit: Visitor) -> String {
        words::spliced(line, self.splices(line, syntax, 0, visit))
    }

    /// A program and its arguments, which no shell sees.
    pub(super) fn arguments(&mut self, texts: &mut [&mut String], visit: Visitor) {
        let all = words::of_arguments(texts.iter().map(|text| text.as_str()));
        for (index, text) in texts.iter_mut().enumerate() {
            **text = words::spliced(text, self.word(&all, index, Syntax::Literal, 0, visit));
        }
    }

    /// A `cwd`, or the value of a variable. `later` are the words of the command.
    pub(super) fn value(&mut self, key: &str, text: &str, later: &[Word], visit: Visitor) -> String {
        let Some(word) = words::split(text, Syntax::Literal).pop() else { return String::new() };
        let setting = Setting { before: key, later, ..Setting::default() };
        words::spliced(text, self.paths_in(&word, 0, setting, Syntax::Literal, visit))
    }

    fn splices(&mut self, line: &str, syntax: Syntax, depth: usize, visit: Visitor) -> Vec<Splice> {
        let all = words::split(line, syntax);
        (0..all.len()).flat_map(|index| self.word(&all, index, syntax, depth, visit)).collect()
    }

    fn word(&mut self, all: &[Word], at: usize, syntax: Syntax, depth: usize, visit: Visitor) -> Vec<Splice> {
        let word = &all[at];
        if depth < NESTED_LINES && word.usage == Usage::Line {
            let inner = self.clone().splices(&word.text, Syntax::Bash, depth + 1, visit).into_iter();
            let plain = |text| NewText { variable: None, text };
            return inner.filter_map(|(part, text)| word.splice(part, &plain(text), syntax)).collect();
        }
        if word.usage == Usage::Input {
            self.scripts_within(&word.text, syntax, visit);
            return Vec::new();
        }
        let previous = at.checked_sub(1).filter(|_| !word.opens_a_command).map_or("", |at| &all[at].text);
        let key = word.text.split_once('=').map(|(key, _)| key).filter(|key| !key.contains('/'));
        let (key, start) = match key {
            None if word.text.starts_with("-I") => (Some("-I"), "-I".len()),
            _ => (key, key.map_or(0, |key| key.len() + 1)),
        };
        let setting = Setting {
            before: key.unwrap_or(previous),
            later: &all[at + 1..],
            usage: if key.is_some() && word.usage != Usage::Output { Usage::Argument } else { word.usage },
            is_exposed: syntax == Syntax::Bash && (depth > 0 || !word.is_in_double_quotes(start)),
        };
        let splices = self.paths_in(word, start, setting, syntax, visit);
        if splices.is_empty()
            && ((INLINE_CODE.contains(&previous) && word.text.contains([' ', '('])) || word.text.contains(":-"))
        {
            self.scripts_within(&word.text, syntax, visit);
        }
        if let Some((name, value)) =
            word.assignment().filter(|_| self.variables.len() < VARIABLES && word.text.len() <= INSTALL_PATH_BYTES)
        {
            self.variables.insert(name.into(), self.expanded(value));
        }
        splices
    }

    /// The scripts in a text of another language, or in the fallback of a variable that the user may set.
    fn scripts_within(&self, text: &str, syntax: Syntax, visit: Visitor) {
        if Lead::split(text).is_some_and(|(lead, _)| lead != Lead::WorkingFolder) {
            return;
        }
        let as_module = Setting { before: "-m", ..Setting::default() };
        for module in text.split([';', '\n']).map(str::trim).flat_map(python_modules) {
            if let Some(found) = self.mention(Lead::WorkingFolder, &module, as_module) {
                visit(found, &self.here, syntax);
            }
        }
        let reads_data = reads_a_file(text);
        let is_used =
            |found: &Mention| found.kind == Some(Kind::Code) || (reads_data && found.kind == Some(Kind::Data));
        let text = text.replace(":-", " ").replace('}', "");
        let names = text.split(|letter: char| letter.is_whitespace() || "\"'`(),;=".contains(letter));
        for (lead, rest) in
            names.filter(|name| name.len() <= INSTALL_PATH_BYTES && name.contains('/')).filter_map(Lead::split)
        {
            if let Some(found) = self.mention(lead, rest, Setting::default()).filter(is_used) {
                visit(Mention { role: Role::Fixed, ..found }, &self.here, syntax);
            }
        }
    }

    /// The word from `start` on is one path, or a list of them as in `PYTHONPATH`.
    fn paths_in(&mut self, word: &Word, start: usize, setting: Setting, syntax: Syntax, visit: Visitor) -> Vec<Splice> {
        let (mut splices, mut at) = (Vec::new(), start);
        let is_list = setting.before.ends_with("PATH") && syntax != Syntax::PowerShell;
        for written in word.text[start..].split(|letter| is_list && letter == ':') {
            let text = if syntax == Syntax::PowerShell { written.replace('\\', "/") } else { written.into() };
            let new = self.path(&text, setting, syntax, visit);
            splices.extend(new.and_then(|(part, new)| word.splice(at + part.start..at + part.end, &new, syntax)));
            at += written.len() + 1;
        }
        splices
    }

    /// The part of the text that is to change, and its new text.
    fn path(
        &mut self,
        text: &str,
        setting: Setting,
        syntax: Syntax,
        visit: Visitor,
    ) -> Option<(Range<usize>, NewText)> {
        if text.len() > INSTALL_PATH_BYTES {
            return None;
        }
        let expanded = self.expanded(text);
        let led = Lead::split(&expanded);
        let found = led.and_then(|(lead, rest)| self.mention(lead, rest, setting));
        let found = found.or_else(|| (setting.before == "-m").then(|| self.on_search_path(text))?);
        let here = self.here.clone();
        if ENTER_A_FOLDER.contains(&setting.before) {
            self.enter(led, found.as_ref());
        }
        let (mention, (_, rest)) = (found?, led?);
        let is_fixed = mention.role == Role::Fixed;
        let new = visit(mention, &here, syntax).filter(|_| !is_fixed)?;
        // A glob, a variable or a last `/` stays where it is.
        let fixed = paths::fixed_part(rest).trim_end_matches('/');
        let kept = rest.len() - fixed.len()
            + usize::from(fixed.is_empty() && expanded[..expanded.len() - rest.len()].ends_with('/'));
        text.ends_with(&expanded[expanded.len() - kept..]).then(|| (0..text.len() - kept, new))
    }

    fn on_search_path(&self, module: &str) -> Option<Mention> {
        let in_folder = |(lead, folder): (Lead, &str)| {
            let path = format!("{}/{}", if folder.is_empty() { "." } else { folder }, module.replace('.', "/"));
            let find = |ending| self.mention(lead, &format!("{path}{ending}"), Setting::default());
            [".py", "/__main__.py"].into_iter().filter_map(find).find(|found| found.kind.is_some())
        };
        let found = self.variables.get("PYTHONPATH")?.split(':').filter_map(Lead::split).find_map(in_folder)?;
        Some(Mention { role: Role::OnSearchPath, is_interpreted: true, ..found })
    }

    /// With the value of a variable that the command itself has set.
    fn expanded(&self, text: &str) -> String {
        let known = paths::leading_variable(text).and_then(|(name, rest)| Some((self.variables.get(name)?, rest)));
        let known = known.filter(|(value, _)| value.len() <= INSTALL_PATH_BYTES);
        known.map_or_else(|| text.into(), |(value, rest)| format!("{value}{rest}"))
    }

    fn enter(&mut self, led: Option<(Lead, &str)>, found: Option<&Mention>) {
        let in_project = |folder, rest| joined(folder, rest).map_or(Here::Unknown, Here::InProject);
        self.here = match (found, led, &self.here) {
            (Some(Mention { kind: Some(Kind::Folder), path, .. }), ..) => Here::InCopy(path.clone()),
            (Some(_), ..) => return,
            (_, Some((Lead::Project, rest)), _) => in_project("", rest),
            (_, Some((Lead::WorkingFolder, rest)), Here::InProject(folder)) => in_project(folder, rest),
            _ => Here::Unknown,
        };
    }

    fn mention(&self, lead: Lead, rest: &str, setting: Setting) -> Option<Mention> {
        let (origins, from) = match (&self.here, lead) {
            (Here::Unknown, Lead::WorkingFolder) => return None,
            (Here::InCopy(folder), Lead::WorkingFolder) => (vec![folder.as_str()], ""),
            (Here::InProject(folder), Lead::WorkingFolder) => (lead.folders(""), folder.as_str()),
            _ => (lead.folders(self.hook_folder), ""),
        };
        let role = match setting {
            Setting { before: "-m", .. } => Role::Fixed,
            Setting { before: "npm" | "pnpm" | "yarn", .. } if self.is_server && ["start", "run"].contains(&rest) => {
                Role::Fixed
            }
            // The shell looks for such a name on the `PATH`.
            Setting { usage: Usage::Program, .. } if lead == Lead::WorkingFolder && !rest.contains('/') => return None,
            Setting { usage: Usage::Program, .. } => Role::Program,
            _ => Role::Argument,
        };
        let is_own = lead.is_own() || (lead == Lead::WorkingFolder && matches!(self.here, Here::InCopy(_)));
        let at = |origin: &str, path, kind| Mention {
            path,
            kind,
            lead,
            origin: origin.into(),
            role,
            is_entered: kind == Some(Kind::Folder) && ENTER_A_FOLDER.contains(&setting.before),
            is_interpreted: setting.usage == Usage::Script,
            is_exposed: setting.is_exposed,
        };
        let existing = origins.iter().filter(|_| setting.usage != Usage::Output).find_map(|origin| {
            let folder = joined(origin, from)?;
            let (path, kind) = match role {
                Role::Fixed if setting.before != "-m" => {
                    (joined(&folder, "package.json").filter(|path| (self.lookup)(path).is_some())?, Kind::Code)
                }
                Role::Fixed => (self.module(&folder, rest)?, Kind::Code),
                _ => self.file(joined(&folder, paths::fixed_part(rest))?, setting)?,
            };
            let is_glob_of_scripts = kind == Kind::Folder && rest.contains('*') && script_ending(rest).is_some();
            let is_meant = path != folder
                && (self.is_meant(&path, kind, setting) || (is_glob_of_scripts && below(&path, BASE).is_some()));
            (is_own || is_meant).then(|| at(origin, path, Some(kind)))
        });
        let absent = || Some(at(origins[0], joined(origins[0], paths::fixed_part(rest))?, None));
        existing.or_else(|| absent().filter(|_| matches!(lead, Lead::HookFolder | Lead::Plugin)))
    }

    fn file(&self, path: String, setting: Setting) -> Option<(String, Kind)> {
        let program = program_name(setting.before);
        let is_run = matches!(setting.usage, Usage::Program | Usage::Script);
        match if is_top(&path) { Some(Kind::Folder) } else { (self.lookup)(&path) } {
            Some(Kind::Data) if is_run => Some((path, Kind::Code)),
            Some(kind) => Some((path, kind)),
            // Node finds a script without its ending.
            None => Some(path + ".js")
                .filter(|path| program == "node" && (self.lookup)(path).is_some())
                .map(|path| (path, Kind::Code)),
        }
    }

    fn module(&self, folder: &str, name: &str) -> Option<String> {
        let path = joined(folder, &name.replace('.', "/"))?;
        [".py", "/__main__.py", "/__init__.py"]
            .iter()
            .map(|ending| format!("{path}{ending}"))
            .find(|path| (self.lookup)(path).is_some())
    }

    /// Whether a path from the project's root means the source's file. Every project has its `src` and `package.json`.
    fn is_meant(&self, path: &str, kind: Kind, setting: Setting) -> bool {
        let name = file_name(path);
        let holds = |inner: &str, wanted| joined(path, inner).is_some_and(|path| (self.lookup)(&path) == Some(wanted));
        // The rest of a checkout is a project itself, and a hook has its work there.
        let is_for_copilot = below(path, BASE).is_some() && !IN_ANY_PROJECT.contains(&name);
        let is_package =
            || (self.is_server || is_for_copilot) && PACKAGE_FILES.iter().any(|file| holds(file, Kind::Data));
        match kind {
            Kind::Code => true,
            Kind::Data if is_top(parent(path)) && (is_notes(name) || PACKAGE_FILES.contains(&name)) => false,
            Kind::Data if FILTER_ENDINGS.iter().any(|ending| name.ends_with(ending)) => true,
            Kind::Data => self.runs_own_code || below(path, BASE).is_some(),
            Kind::Folder if ENTER_A_FOLDER.contains(&setting.before) => {
                let mut later = setting.later.iter().take(LOOKAHEAD).map(|word| word.text.as_str());
                let is_script = |text| holds(text, Kind::Code) || self.module(path, text).is_some();
                later.any(|text| !text.starts_with("..") && is_script(text)) || is_package()
            }
            Kind::Folder if is_top(path) => false,
            Kind::Folder => {
                let is_code = RUN_A_FOLDER.contains(&setting.before)
                    || setting.usage == Usage::Script
                    || setting.before.ends_with("PATH");
                let is_data =
                    (paths::is_among_scripts(path) && parent(path) != BASE) || (self.runs_own_code && is_for_copilot);
                is_code || is_data || is_package()
            }
        }
    }
}
