//! Finds an installed item in a state, which is indexed so that judging many items stays linear.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::draft::marked_hook_entries;
use super::outcome::{InstallItem, InstallState};
use crate::diagnostic::Lines;
use crate::files::{FileSystem, locate};
use crate::render::{DeclarationKind, InstallScope};
use crate::syntax::json::{self, Dialect};
use crate::write::Destination;
use crate::{Diagnostic, DiagnosticCode, Reason, Severity, State, limits};

/// What Copilot does with an item.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict<'a> {
    Loads,
    HeldOff(&'a Reason),
    /// The state has no row for it.
    Unseen,
}

impl<'a> Verdict<'a> {
    fn of(reason: &'a Option<Reason>) -> Self {
        reason.as_ref().map_or(Self::Loads, Self::HeldOff)
    }
}

/// What tells one item from another: its file, and in a shared file its name.
type Key<'a> = (&'a Path, &'a str);

/// The lines that each installed hook has in a plugin's hook file. A state knows a hook only by its file and line.
#[derive(Default)]
pub(super) struct HookLines(HashMap<PathBuf, Vec<(RangeInclusive<u32>, String)>>);

impl HookLines {
    pub(super) fn read(tree: &dyn FileSystem, destination: &Destination) -> Self {
        let read = |place: &String| {
            let path = destination.path(place);
            let text = String::from_utf8(tree.read(&path, limits::FILE_BYTES).ok()?).ok()?;
            let (document, lines) = (json::parse_object(&text, Dialect::Loose).ok()?, Lines::new(&text));
            let spans = marked_hook_entries(&document).map(|(hook, _, entry)| (lines.span(&entry.range), hook));
            Some((path, spans.map(|(span, hook)| (span.start.line..=span.end.line, hook.into())).collect()))
        };
        let files = destination.scope.shared_files(DeclarationKind::Hook);
        Self(files.into_iter().flat_map(|files| &files.all).filter_map(read).collect())
    }

    /// The keys that this line of a file counts for: that of the whole file, and those of the hooks on the line.
    fn keys<'a>(&'a self, path: &'a Path, line: Option<u32>) -> impl Iterator<Item = Key<'a>> {
        let hooks = self.0.get(path).into_iter().flatten();
        let on_the_line = hooks.filter(move |(lines, _)| line.is_some_and(|line| lines.contains(&line)));
        std::iter::once("").chain(on_the_line.map(|(_, hook)| hook.as_str())).map(move |name| (path, name))
    }
}

pub(super) struct Loaded<'a> {
    pub(super) state: &'a State,
    pub(super) tree: &'a dyn FileSystem,
    pub(super) scope: InstallScope,
    /// For each file that holds one item, each server, and each hook of a plugin.
    verdicts: HashMap<Key<'a>, Verdict<'a>>,
    /// Those that load, by real path, since Copilot may reach a file through another link than the install's.
    real_loaded: OnceCell<HashSet<(PathBuf, &'a str)>>,
    /// The files that lose to each winner.
    losers: HashMap<Key<'a>, Vec<&'a Path>>,
    warnings: HashMap<Key<'a>, Vec<Diagnostic>>,
    /// For each hook file and server whose program cannot start, the finding that says so.
    cannot_run: HashMap<Key<'a>, &'a Diagnostic>,
}

impl<'a> Loaded<'a> {
    pub(super) fn new(
        state: &'a State,
        tree: &'a dyn FileSystem,
        hook_lines: &'a HookLines,
        scope: InstallScope,
    ) -> Self {
        let mut loaded = Self {
            state,
            tree,
            scope,
            verdicts: HashMap::new(),
            real_loaded: OnceCell::new(),
            losers: HashMap::new(),
            warnings: warnings_by_item(state, hook_lines),
            cannot_run: programs_that_cannot_start(state, hook_lines),
        };
        let agents = state.agents.iter().map(|row| (&row.path, &row.reason));
        let skills = state.skills.iter().map(|row| (&row.path, &row.reason));
        let instructions = state.instructions.iter().map(|row| (&row.path, &row.reason));
        let extensions = state.extensions.iter().map(|row| (&row.path, &row.reason));
        let files = agents.chain(skills).chain(instructions).chain(extensions);
        let hooks =
            state.hooks.iter().flat_map(|row| hook_lines.keys(&row.path, Some(row.line)).map(|key| (key, &row.reason)));
        for (key, reason) in files.map(|(path, reason)| ((path.as_path(), ""), reason)).chain(hooks) {
            // A hook is live only if all its entries are.
            let verdict = loaded.add(key, reason);
            if *verdict == Verdict::Loads {
                *verdict = Verdict::of(reason);
            }
        }
        let servers = state.mcp_servers.iter().filter_map(|row| Some((row.path.as_ref()?, &row.name, &row.reason)));
        let language_servers = state.lsp_servers.iter().map(|row| (&row.path, &row.name, &row.reason));
        for (path, name, reason) in servers.chain(language_servers) {
            // A server is live if it loads by any way to its file.
            let verdict = loaded.add((path, name), reason);
            if *verdict != Verdict::Loads {
                *verdict = Verdict::of(reason);
            }
        }
        loaded
    }

    /// Notes one row, and returns the verdict on its key so far.
    fn add(&mut self, (path, name): Key<'a>, reason: &'a Option<Reason>) -> &mut Verdict<'a> {
        if let Some(Reason { code: DiagnosticCode::Shadowed, path: Some(winner), .. }) = reason {
            self.losers.entry((winner, name)).or_default().push(path);
        }
        self.verdicts.entry((path, name)).or_insert(Verdict::of(reason))
    }

    pub(super) fn verdict(&self, item: &InstallItem) -> Verdict<'a> {
        let state = self.state;
        let verdict = match item.kind {
            DeclarationKind::BuiltInMcpServer => {
                state.built_in.mcp_servers.iter().find(|row| row.name == item.name).map(|row| Verdict::of(&row.reason))
            }
            DeclarationKind::Plugin => {
                state.plugins.iter().find(|row| row.id == item.name).map(|row| Verdict::of(&row.reason))
            }
            DeclarationKind::Manifest => {
                let plugin =
                    state.plugins.first().filter(|_| item.paths.iter().any(|path| self.tree.kind(path).is_ok()));
                plugin.map(|row| Verdict::of(&row.reason))
            }
            // One that has several files is live only if all of them are.
            DeclarationKind::Hook => {
                let verdicts = item.paths.iter().filter_map(|path| self.verdict_on_file(item, path));
                verdicts.max_by_key(|verdict| *verdict != Verdict::Loads)
            }
            _ => item.paths.iter().find_map(|path| self.verdict_on_file(item, path)),
        };
        verdict.unwrap_or(Verdict::Unseen)
    }

    fn verdict_on_file(&self, item: &InstallItem, path: &Path) -> Option<Verdict<'a>> {
        let (path, name) = (self.as_resolved(item, path), self.entry_name(item));
        let verdict = self.verdicts.get(&(&path, name)).copied();
        if verdict == Some(Verdict::Loads) || !item.enabled {
            return verdict;
        }
        let real_loaded = self.real_loaded.get_or_init(|| {
            let loading = self.verdicts.iter().filter(|(_, verdict)| **verdict == Verdict::Loads);
            loading.map(|((path, name), _)| (locate(self.tree, path), *name)).collect()
        });
        if real_loaded.contains(&(locate(self.tree, &path), name)) { Some(Verdict::Loads) } else { verdict }
    }

    /// The other files whose item Copilot drops in favour of this one.
    pub(super) fn losers_to(&self, item: &InstallItem) -> Vec<PathBuf> {
        let Some(path) = item.paths.first().map(|path| self.as_resolved(item, path)) else { return Vec::new() };
        let losers = self.losers.get(&(&path, self.entry_name(item))).into_iter().flatten();
        let is_another_file = |loser: &Path| locate(self.tree, loser) != locate(self.tree, &path);
        losers.filter(|loser| is_another_file(loser)).map(|loser| loser.to_path_buf()).collect()
    }

    /// The warnings on the item's main file, or on a hook's own lines. Others may be about someone else's entry.
    pub(super) fn warnings_on<'s>(&'s self, item: &'s InstallItem) -> &'s [Diagnostic] {
        let main_file = item.paths.first().filter(|_| !item.kind.is_server() && !item.kind.is_switch());
        let warnings: &HashMap<Key<'s>, _> = &self.warnings;
        main_file.and_then(|path| warnings.get(&(path, self.entry_name(item)))).map_or(&[], Vec::as_slice)
    }

    /// The finding that the program of a hook or a server, be it an agent's own, cannot start, although Copilot loads the item.
    pub(super) fn why_it_cannot_run(&self, item: &InstallItem) -> Option<&'a Diagnostic> {
        let paths = item.paths.iter().filter(|_| item.kind.starts_programs());
        let mut paths = paths.map(|path| self.as_resolved(item, path));
        paths.find_map(|path| self.cannot_run.get(&(path.as_path(), self.entry_name(item))).copied())
    }

    /// The name that tells the item from the others in its file.
    fn entry_name<'i>(&self, item: &'i InstallItem) -> &'i str {
        let is_whole_file = item.kind == DeclarationKind::Hook && item.state == InstallState::AlreadyRead;
        if self.scope.shared_files(item.kind).is_some() && !is_whole_file { &item.name } else { "" }
    }

    /// The state names a linked file of servers by its target, and any other file by its link.
    fn as_resolved(&self, item: &InstallItem, path: &Path) -> PathBuf {
        if item.kind == DeclarationKind::McpServer { locate(self.tree, path) } else { path.into() }
    }
}

/// A note counts too: a script that only a later build brings cannot start now either.
fn programs_that_cannot_start<'a>(state: &'a State, hook_lines: &'a HookLines) -> HashMap<Key<'a>, &'a Diagnostic> {
    let mut found = HashMap::new();
    for (path, finding) in state.diagnostics.iter().filter_map(|finding| Some((finding.path.as_deref()?, finding))) {
        let keys = match finding.code {
            DiagnosticCode::HookDeniesAll | DiagnosticCode::HookCannotRun => {
                hook_lines.keys(path, finding.line).collect()
            }
            // The whole file's key is that of an agent with servers of its own.
            DiagnosticCode::ServerCannotStart => {
                Vec::from_iter(finding.item.as_deref().into_iter().chain([""]).map(|name| (path, name)))
            }
            _ => continue,
        };
        for key in keys {
            let gravest: &mut &Diagnostic = found.entry(key).or_insert(finding);
            if finding.severity > gravest.severity {
                *gravest = finding;
            }
        }
    }
    found
}

/// The state's warnings, and one for each hook of an agent that does not run.
fn warnings_by_item<'a>(state: &'a State, hook_lines: &'a HookLines) -> HashMap<Key<'a>, Vec<Diagnostic>> {
    let mut warnings = HashMap::<_, Vec<_>>::new();
    for found in state.diagnostics.iter().filter(|found| found.severity == Severity::Warning) {
        for key in found.path.iter().flat_map(|path| hook_lines.keys(path, found.line)) {
            warnings.entry(key).or_default().push(found.clone());
        }
    }
    for hook in &state.agent_hooks {
        let Some(Reason { code, message, .. }) = &hook.reason else { continue };
        let of_file = warnings.entry((hook.path.as_path(), "")).or_default();
        if !of_file.iter().any(|found| found.code == *code) {
            let message = format!("the agent's own hooks do not run: {message}");
            of_file.push(Diagnostic::warning(*code, message).in_file(&hook.path));
        }
    }
    warnings
}
