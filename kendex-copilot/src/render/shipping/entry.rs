//! The entries that start a program: command hooks, MCP servers and language servers, in their own files or an agent's.

use std::collections::HashMap;

use super::command::{Here, Mention, Scanner, VARIABLES, Visitor};
use super::paths::{Kind, Lookup};
use super::words::{self, Syntax};
use crate::limits::INSTALL_PATH_BYTES;
use crate::model::launcher;
use crate::{Map, Value};

const BASH_KEYS: [&str; 3] = ["bash", "linux", "osx"];
const POWERSHELL_KEYS: [&str; 2] = ["powershell", "windows"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum EntryKind {
    Hook,
    McpServer,
    LanguageServer,
}

pub(super) struct Entry<'a> {
    pub(super) kind: EntryKind,
    pub(super) keys: &'a mut Map,
}

/// The entries of a hook file, or of an agent's frontmatter.
pub(super) fn in_document(document: &mut Value) -> Vec<Entry<'_>> {
    let Value::Map(document) = document else { return Vec::new() };
    let mut entries = Vec::new();
    for (key, value) in document.iter_mut() {
        let Value::Map(members) = value else { continue };
        for (_, member) in members.iter_mut() {
            match (key, member) {
                ("hooks", list) => add_hooks(list, &mut entries),
                ("mcp-servers", Value::Map(keys)) => entries.push(Entry { kind: EntryKind::McpServer, keys }),
                _ => {}
            }
        }
    }
    entries
}

fn add_hooks<'a>(list: &'a mut Value, entries: &mut Vec<Entry<'a>>) {
    let Value::List(list) = list else { return };
    for hook in list {
        let Value::Map(keys) = hook else { continue };
        let has = |key: &&str| keys.get(key).is_some();
        if BASH_KEYS.iter().chain(&POWERSHELL_KEYS).chain(&["command", "exec"]).any(has) {
            entries.push(Entry { kind: EntryKind::Hook, keys });
        } else if let Some(group) = keys.get_mut("hooks") {
            add_hooks(group, entries);
        }
    }
}

fn text_of(value: &mut Value) -> Option<&mut String> {
    if let Value::String(text) = value { Some(text) } else { None }
}

impl Entry<'_> {
    pub(super) fn text(&self, key: &str) -> Option<&str> {
        self.keys.get(key)?.as_str()
    }

    pub(super) fn arguments(&self) -> impl Iterator<Item = &str> {
        self.keys.get("args").and_then(Value::as_list).unwrap_or_default().iter().filter_map(Value::as_str)
    }

    pub(super) fn mentions(&self, lookup: Lookup, hook_folder: &str) -> Vec<Mention> {
        let mut copy = Entry { kind: self.kind, keys: &mut self.keys.clone() };
        copy.take_out_of_launcher();
        let mut mentions = Vec::new();
        copy.rewrite(lookup, hook_folder, &mut |mention, _, _| {
            mentions.push(mention);
            None
        });
        mentions
    }

    /// An entry that an install has written may be shipped on.
    pub(super) fn take_out_of_launcher(&mut self) {
        let arguments = Vec::from_iter(self.arguments().map(String::from));
        let Some(launch) = self.text("command").and_then(|command| launcher::read(command, &arguments)) else { return };
        self.keys.insert("command", launch.command);
        self.keys.insert("args", launch.args.to_vec());
        if launch.folder != "." {
            self.keys.insert("cwd", launch.folder);
        }
    }

    /// Shows the visitor each mention of the source, and writes what it answers.
    pub(super) fn rewrite(&mut self, lookup: Lookup, hook_folder: &str, visit: Visitor) {
        let mut scanner = Scanner {
            lookup,
            hook_folder,
            is_server: self.kind != EntryKind::Hook,
            runs_own_code: false,
            here: Here::InProject(String::new()),
            variables: HashMap::new(),
        };
        let mut runs_own_code = false;
        Entry { kind: self.kind, keys: &mut self.keys.clone() }.scan(scanner.clone(), &mut |mention, _, _| {
            runs_own_code |= matches!(mention.kind, Some(Kind::Code | Kind::Folder));
            None
        });
        scanner.runs_own_code = runs_own_code;
        self.scan(scanner, visit);
    }

    fn scan(&mut self, mut scanner: Scanner, visit: Visitor) {
        let lines =
            BASH_KEYS.iter().chain(&POWERSHELL_KEYS).chain(&["command", "exec"]).filter_map(|key| self.text(key));
        let mut command = Vec::from_iter(lines.flat_map(|line| words::split(line, Syntax::Bash)));
        command.extend(self.arguments().flat_map(|text| words::split(text, Syntax::Literal)));
        if let Some(cwd) = self.keys.get_mut("cwd").and_then(text_of) {
            *cwd = scanner.value("cd", cwd, &command, visit);
        }
        if let Some(Value::Map(env)) = self.keys.get_mut("env") {
            for (name, text) in env.iter_mut().filter_map(|(name, value)| Some((name, text_of(value)?))) {
                let new = scanner.value(name, text, &[], visit);
                let old = std::mem::replace(text, new);
                if scanner.variables.len() < VARIABLES && old.len() <= INSTALL_PATH_BYTES {
                    scanner.variables.insert(name.into(), old);
                }
            }
        }
        for (keys, syntax) in [(&BASH_KEYS[..], Syntax::Bash), (&POWERSHELL_KEYS[..], Syntax::PowerShell)] {
            for key in keys {
                if let Some(line) = self.keys.get_mut(key).and_then(text_of) {
                    *line = scanner.clone().line(line, syntax, visit);
                }
            }
        }
        if self.kind == EntryKind::Hook {
            self.scan_for_both_shells(&scanner, visit);
        }
        let program_key = if self.kind == EntryKind::Hook { "exec" } else { "command" };
        let (mut program, mut arguments) = (None, Vec::new());
        for (key, value) in self.keys.iter_mut() {
            match value {
                Value::String(text) if key == program_key => program = Some(text),
                Value::List(list) if key == "args" => arguments.extend(list.iter_mut().filter_map(text_of)),
                _ => {}
            }
        }
        if let Some(program) = program {
            arguments.insert(0, program);
            scanner.arguments(&mut arguments, visit);
        }
    }

    /// One text cannot name a variable for both shells, so a `command` that changes becomes two.
    fn scan_for_both_shells(&mut self, scanner: &Scanner, visit: Visitor) {
        let Some(both) = self.text("command").map(String::from) else { return };
        let shells = [("bash", Syntax::Bash), ("powershell", Syntax::PowerShell)];
        let unset = shells.into_iter().filter(|(key, _)| self.keys.get(key).is_none());
        let lines = Vec::from_iter(unset.map(|(key, syntax)| (key, scanner.clone().line(&both, syntax, visit))));
        if lines.iter().any(|(_, line)| *line != both) {
            self.keys.remove("command");
            self.keys.extend(lines.into_iter().map(|(key, line)| (key, line.into())));
        }
    }
}
