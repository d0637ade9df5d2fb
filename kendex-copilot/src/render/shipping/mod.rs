//! Makes the commands of a shipped hook, agent or server find their files in the scope that they are installed in.
//!
//! `command` and `script` know which files of a source a text names, and the reader of a source asks them what to ship.
//! `placement` knows where those files go. An item whose paths cannot be made right is refused.

mod command;
mod document;
mod entry;
pub(crate) mod paths;
mod placement;
mod script;
mod words;

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};

pub(crate) use command::Mention;
use command::{Here, Role};
use entry::{Entry, EntryKind};
use paths::{BASE, Kind, Lead, Lookup};
use placement::Placement;
use script::{Reference, Tie};
pub(crate) use script::{is_searched, references};
use words::Syntax;

use super::native::{HOOKS, is_hook_file};
use super::{DeclarationKind, InstallFile, InstallScope, NativeDeclaration, RenderOptions};
use crate::diagnostic::quoted;
use crate::model::launcher;
use crate::shell::script_ending;
use crate::{Diagnostic, DiagnosticCode, Value};

/// An item as it is to be installed.
pub(super) struct Shipment {
    /// With its commands rewritten, and with no files but those that Copilot reads.
    pub(super) item: NativeDeclaration,
    /// The other files, at their places in the scope.
    pub(super) support: Vec<InstallFile>,
}

/// The text of an item that holds its entries.
struct Holder {
    /// Absent for a server.
    file: Option<InstallFile>,
    keys: Value,
}

impl Holder {
    fn all(item: &NativeDeclaration) -> Vec<Self> {
        let files = item.files.iter().filter(|file| item.kind != DeclarationKind::Hook || is_hook_file(file));
        let of_files = files.map(|file| Self { keys: document::read(file), file: Some(file.clone()) });
        of_files.chain(item.entry.clone().map(|keys| Self { file: None, keys })).collect()
    }

    fn hook_folder(&self) -> String {
        format!("{BASE}/{}", self.file.as_ref().map_or(HOOKS, |file| paths::parent(&file.path)))
    }

    fn entries(&mut self, kind: DeclarationKind) -> Vec<Entry<'_>> {
        match (kind, &mut self.keys) {
            (DeclarationKind::McpServer, Value::Map(keys)) => vec![Entry { kind: EntryKind::McpServer, keys }],
            (DeclarationKind::LspServer, Value::Map(keys)) => vec![Entry { kind: EntryKind::LanguageServer, keys }],
            (_, document) => entry::in_document(document),
        }
    }
}

/// Most agents have none, and need not be parsed to tell.
pub(crate) fn has_commands(item: &NativeDeclaration) -> bool {
    let may_have_entries = |file: &InstallFile| ["hooks", "mcp-servers"].iter().any(|key| file.content.contains(key));
    let is_plain_agent =
        item.kind == DeclarationKind::Agent && item.support.is_empty() && !item.files.iter().any(may_have_entries);
    item.kind.starts_programs() && !is_plain_agent
}

/// What the item's commands name in a source, each with the folder that `COPILOT_HOOK_DIR` stands for.
pub(crate) fn mentions(item: &NativeDeclaration, lookup: Lookup) -> Vec<(Mention, String)> {
    let mut all = Vec::new();
    for mut holder in Holder::all(item) {
        let folder = holder.hook_folder();
        let found = holder.entries(item.kind).into_iter().flat_map(|entry| entry.mentions(lookup, &folder));
        all.extend(found.map(|mention| (mention, folder.clone())));
    }
    all
}

pub(crate) fn kind_of_file(path: &str, is_executable: bool) -> Kind {
    if is_executable || script_ending(path).is_some() || path.ends_with(".mk") { Kind::Code } else { Kind::Data }
}

pub(super) fn ship(item: &NativeDeclaration, owner: &str, options: &RenderOptions) -> Result<Shipment, Diagnostic> {
    let scripts = item.files.iter().filter(|file| item.kind == DeclarationKind::Hook && !is_hook_file(file));
    let files: BTreeMap<_, _> = scripts
        .map(|file| (format!("{BASE}/{}", file.path), file))
        .chain(item.support.iter().map(|file| (file.path.clone(), file)))
        .collect();
    let placement = Placement::new(&Vec::from_iter(files.keys().map(String::as_str)), owner, options);
    let folders = files.keys().flat_map(|path| paths::folders_around(path)).collect();
    let cargo = Cargo { kind: item.kind, files: &files, folders, placement, references: RefCell::default() };

    let mut shipped = NativeDeclaration { enabled: item.enabled, ..NativeDeclaration::new(item.kind, &item.name, []) };
    let mut programs = HashSet::new();
    for mut holder in Holder::all(item) {
        let (before, folder) = (holder.keys.clone(), holder.hook_folder());
        let outcome =
            holder.entries(item.kind).iter_mut().try_for_each(|entry| cargo.move_entry(entry, &folder, &mut programs));
        outcome
            .map_err(|cause| Diagnostic { path: holder.file.as_ref().map(|file| file.path.clone().into()), ..cause })?;
        match holder.file {
            Some(file) if holder.keys == before => shipped.files.push(file),
            Some(file) => shipped.files.push(document::write(&file, holder.keys)),
            None => shipped.entry = Some(holder.keys),
        }
    }
    let placed = |(path, file): (&String, &&InstallFile)| InstallFile {
        path: options.scope.place(&cargo.placement.inner(path)),
        executable: file.executable || programs.contains(path),
        ..(*file).clone()
    };
    Ok(Shipment { item: shipped, support: files.iter().map(placed).collect() })
}

/// The files that go with one item, by their paths in the source.
struct Cargo<'a> {
    kind: DeclarationKind,
    files: &'a BTreeMap<String, &'a InstallFile>,
    folders: HashSet<&'a str>,
    placement: Placement<'a>,
    /// What each script names, since many entries may run one.
    references: RefCell<HashMap<String, Vec<Reference>>>,
}

/// A file that a script or a command reaches in a way that no install can rewrite.
struct Tied {
    user: String,
    path: String,
    tie: Tie,
}

impl Cargo<'_> {
    fn kind_at(&self, path: &str) -> Option<Kind> {
        let file = self.files.get(path).map(|file| kind_of_file(path, file.executable));
        file.or_else(|| self.folders.contains(path).then_some(Kind::Folder))
    }

    /// `programs` gets the files that need their run bit. Copilot sets it only where a plain path opens a hook's line.
    fn move_entry(
        &self,
        entry: &mut Entry,
        hook_folder: &str,
        programs: &mut HashSet<String>,
    ) -> Result<(), Diagnostic> {
        let (lookup, scope, kind) = (&|path: &str| self.kind_at(path), self.placement.options.scope, entry.kind);
        let mentions = entry.mentions(lookup, hook_folder);
        let is_for_a_plugin = Value::from(entry.keys.clone()).to_string().contains("PLUGIN_ROOT");
        if kind == EntryKind::Hook && scope == InstallScope::Plugin && !is_for_a_plugin && entry.text("cwd").is_none() {
            // A plugin's hook would start in the plugin, and any other starts at the project's root.
            entry.keys.insert("cwd", ".");
        }
        if mentions.is_empty() {
            return check_plugin_paths(entry, scope);
        }
        entry.take_out_of_launcher();
        let entered = mentions.iter().rfind(|mention| mention.is_entered).map(|mention| mention.path.as_str());
        for tied in self.ties(&mentions, hook_folder) {
            self.keep_tie(entry, &tied, entered)?;
        }

        let mut stranded = None;
        entry.rewrite(lookup, hook_folder, &mut |mention, here, syntax| {
            let has_first_line = self.files.get(&mention.path).is_some_and(|file| file.content.starts_with("#!"));
            if mention.role == Role::Program || (has_first_line && !mention.is_interpreted) {
                programs.insert(mention.path.clone());
            }
            if mention.role == Role::OnSearchPath || self.stays(&mention, here, syntax) {
                return None;
            }
            let way = self.placement.way_to(&mention, here, kind, syntax);
            stranded = stranded.take().or(way.is_none().then_some(mention.path));
            way
        });
        if let Some(path) = stranded {
            let message = format!("it names {} from a folder that is not known", quoted(shown(&path)));
            return Err(self.refusal(message).with_fix("Set `cwd` in place of the `cd`."));
        }
        if let (EntryKind::McpServer, InstallScope::Project, Some(first)) = (kind, scope, self.files.keys().next()) {
            let landmark = mentions.iter().map(|mention| &mention.path).find(|path| self.files.contains_key(*path));
            start_at_project(entry, &scope.place(&self.placement.inner(landmark.unwrap_or(first))));
        }
        check_plugin_paths(entry, scope)
    }

    /// Whether the mention is to be left as its author wrote it.
    fn stays(&self, mention: &Mention, here: &Here, syntax: Syntax) -> bool {
        let is_plugin = self.placement.options.scope == InstallScope::Plugin;
        let is_safe = match mention.lead {
            Lead::WorkingFolder if matches!(here, Here::InCopy(_)) => return true,
            // It is refused, unless this is a plugin.
            Lead::Plugin if mention.kind.is_none() => return true,
            Lead::WorkingFolder => true,
            Lead::Plugin => !mention.is_exposed,
            // The plugin's one hook file may lie in either of two folders.
            Lead::HookFolder if is_plugin => false,
            // Only a hook's shell is sure to know these.
            _ => !mention.is_exposed && syntax != Syntax::Literal && !self.kind.is_server(),
        };
        is_safe && self.placement.holds(mention.lead, &mention.origin, self.kind)
    }

    /// Follows the scripts from the command on.
    fn ties(&self, mentions: &[Mention], hook_folder: &str) -> Vec<Tied> {
        let modules = mentions.iter().filter(|mention| mention.role == Role::Fixed);
        let mut ties = Vec::from_iter(modules.map(|Mention { path, lead, origin, .. }| Tied {
            user: "the command".into(),
            path: path.clone(),
            tie: Tie { lead: *lead, origin: origin.clone() },
        }));
        let scripts =
            mentions.iter().filter(|mention| mention.kind.is_some_and(|kind| is_searched(&mention.path, kind)));
        let mut pending = Vec::from_iter(scripts.map(|mention| mention.path.clone()));
        let (mut seen, mut known) = (HashSet::new(), self.references.borrow_mut());
        while let Some(script) = pending.pop() {
            let Some(file) = self.files.get(&script).filter(|file| !file.base64 && seen.insert(script.clone())) else {
                continue;
            };
            let search = || references(&script, &file.content, hook_folder, &|path| self.kind_at(path));
            for Reference { path, kind, tie, .. } in known.entry(script.clone()).or_insert_with(search) {
                pending.extend(is_searched(path, *kind).then(|| path.clone()));
                ties.extend(tie.clone().map(|tie| Tied { user: quoted(shown(&script)), path: path.clone(), tie }));
            }
        }
        ties
    }

    /// A server can be started in the copy of the folder that it expects. A hook has its work in the project.
    fn keep_tie(
        &self,
        entry: &mut Entry,
        Tied { user, path, tie }: &Tied,
        entered: Option<&str>,
    ) -> Result<(), Diagnostic> {
        let is_relative = tie.lead == Lead::WorkingFolder;
        let starts_in_plugin =
            (entry.kind == EntryKind::Hook || self.kind == DeclarationKind::McpServer) && entry.text("cwd").is_none();
        let lead = if is_relative && starts_in_plugin && self.placement.options.scope == InstallScope::Plugin {
            Lead::Plugin
        } else {
            tie.lead
        };
        let own_folder = if tie.origin == BASE { "${PLUGIN_ROOT}" } else { "${PLUGIN_ROOT}/.." };
        let holds = match entered.filter(|_| is_relative) {
            Some(folder) => {
                let written = paths::below(path, &tie.origin).unwrap_or(path);
                paths::joined(folder, written).is_some_and(|path| self.kind_at(&path).is_some())
            }
            None => {
                self.placement.holds(lead, &tie.origin, self.kind)
                    || (is_relative && entry.text("cwd") == Some(own_folder))
            }
        };
        if holds {
            return Ok(());
        }
        let is_free =
            entry.text("cwd").is_none_or(|cwd| cwd == ".") && entry.arguments().all(|argument| argument != ".");
        if is_relative && entry.kind != EntryKind::Hook && entered.is_none() && is_free {
            entry.keys.insert("cwd", own_folder);
            return Ok(());
        }
        let from = match tie.lead {
            Lead::WorkingFolder => "the working folder",
            Lead::Project => "the project's root",
            Lead::Config => "the user's config folder",
            Lead::Plugin => "a plugin's root",
            Lead::HookFolder => "`COPILOT_HOOK_DIR`",
        };
        let message = format!("{user} looks for {} from {from}, and would not find it there", quoted(shown(path)));
        let fix = "Let a script find it from its own folder, as in `\"$(dirname \"$0\")/lib.sh\"`.";
        Err(self.refusal(message).with_fix(fix))
    }

    fn refusal(&self, message: String) -> Diagnostic {
        let code =
            if self.kind.is_server() { DiagnosticCode::ServerCannotStart } else { DiagnosticCode::HookCannotRun };
        Diagnostic::error(code, message)
    }
}

fn shown(path: &str) -> &str {
    paths::below(path, BASE).unwrap_or(path)
}

/// Copilot starts a project's MCP server in the folder in which it was started itself, and names the project to it in
/// no way. So the server goes through a launcher, which finds the folder that holds `landmark`.
fn start_at_project(entry: &mut Entry, landmark: &str) {
    let Some(command) = entry.text("command").map(String::from) else { return };
    let args = Vec::from_iter(entry.arguments().map(String::from));
    let cwd = entry.keys.remove("cwd");
    let folder = cwd.as_ref().and_then(Value::as_str).filter(|cwd| !cwd.is_empty()).unwrap_or(".");
    let arguments = launcher::arguments(&launcher::Launch { landmark, folder, command: &command, args: &args });
    entry.keys.insert("command", launcher::PROGRAM);
    entry.keys.insert("args", arguments);
}

/// Only a plugin's hooks and servers are told of a plugin's folder. Elsewhere a guard would deny every call.
fn check_plugin_paths(entry: &Entry, scope: InstallScope) -> Result<(), Diagnostic> {
    let starts_a_path =
        |after: &str| after.trim_start_matches(['}', '\\', '"']).starts_with('/') || after.starts_with("}\"");
    let text = Value::from(entry.keys.clone()).to_string();
    if scope == InstallScope::Plugin || !text.split("PLUGIN_ROOT").skip(1).any(starts_a_path) {
        return Ok(());
    }
    let message = "it looks in a plugin's root for a file that the source does not have";
    Err(Diagnostic::error(DiagnosticCode::Unsupported, message)
        .with_fix("Add the file, or install it in the scope `plugin`."))
}
