//! Finds an installed item in a state, which is indexed so that judging many items stays linear.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::outcome::InstallItem;
use crate::files::{FileSystem, locate};
use crate::render::DeclarationKind;
use crate::{Diagnostic, DiagnosticCode, Reason, Severity, State};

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

pub(super) struct Loaded<'a> {
    pub(super) state: &'a State,
    tree: &'a dyn FileSystem,
    /// For each agent, skill, hook file and server.
    verdicts: HashMap<Key<'a>, Verdict<'a>>,
    /// Those that load, by real path, since Copilot may reach a file through another link than the install's.
    real_loaded: OnceCell<HashSet<(PathBuf, &'a str)>>,
    /// The files that lose to each winner.
    losers: HashMap<Key<'a>, Vec<&'a Path>>,
    warnings: HashMap<&'a Path, Vec<Diagnostic>>,
    /// For each hook file and server whose program cannot start, the finding that says so.
    cannot_run: HashMap<Key<'a>, &'a Diagnostic>,
}

impl<'a> Loaded<'a> {
    pub(super) fn new(state: &'a State, tree: &'a dyn FileSystem) -> Self {
        let mut loaded = Self {
            state,
            tree,
            verdicts: HashMap::new(),
            real_loaded: OnceCell::new(),
            losers: HashMap::new(),
            warnings: warnings_by_file(state),
            cannot_run: programs_that_cannot_start(state),
        };
        let agents = state.agents.iter().map(|row| (&row.path, &row.reason));
        let skills = state.skills.iter().map(|row| (&row.path, &row.reason));
        let hooks = state.hooks.iter().map(|row| (&row.path, &row.reason));
        for (path, reason) in agents.chain(skills).chain(hooks) {
            // A hook file is live only if all its entries are.
            let verdict = loaded.add((path, ""), reason);
            if *verdict == Verdict::Loads {
                *verdict = Verdict::of(reason);
            }
        }
        for server in &state.mcp_servers {
            let Some(path) = &server.path else { continue };
            // A server is live if it loads by any way to its file.
            let verdict = loaded.add((path, &server.name), &server.reason);
            if *verdict != Verdict::Loads {
                *verdict = Verdict::of(&server.reason);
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
            _ => item.paths.iter().find_map(|path| self.verdict_on_file(item, path)),
        };
        verdict.unwrap_or(Verdict::Unseen)
    }

    fn verdict_on_file(&self, item: &InstallItem, path: &Path) -> Option<Verdict<'a>> {
        let (path, name) = (self.as_resolved(item, path), entry_name(item));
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
        let losers = self.losers.get(&(&path, entry_name(item))).into_iter().flatten();
        let is_another_file = |loser: &Path| locate(self.tree, loser) != locate(self.tree, &path);
        losers.filter(|loser| is_another_file(loser)).map(|loser| loser.to_path_buf()).collect()
    }

    /// The warnings on the item's main file. Those on a shared file may be about someone else's entry.
    pub(super) fn warnings_on(&self, item: &InstallItem) -> &[Diagnostic] {
        let own_file = item.paths.first().filter(|_| item.kind.shared_key().is_none());
        own_file.and_then(|path| self.warnings.get(path.as_path())).map_or(&[], Vec::as_slice)
    }

    /// The finding that the program of a hook or a server cannot start, although Copilot loads the item.
    pub(super) fn why_it_cannot_run(&self, item: &InstallItem) -> Option<&'a Diagnostic> {
        let path = self.as_resolved(item, item.paths.first()?);
        let finding = self.cannot_run.get(&(path.as_path(), entry_name(item))).copied();
        // An agent is of use without its own hooks, so for it this stays a warning.
        finding.filter(|_| item.kind != DeclarationKind::Agent)
    }

    /// The state names a linked file of servers by its target, and any other file by its link.
    fn as_resolved(&self, item: &InstallItem, path: &Path) -> PathBuf {
        if item.kind == DeclarationKind::McpServer { locate(self.tree, path) } else { path.into() }
    }
}

fn entry_name(item: &InstallItem) -> &str {
    if item.kind.shared_key().is_some() { &item.name } else { "" }
}

/// A note counts too: a script that only a later build brings cannot start now either.
fn programs_that_cannot_start(state: &State) -> HashMap<Key<'_>, &Diagnostic> {
    let mut found = HashMap::new();
    for finding in &state.diagnostics {
        let name = match finding.code {
            DiagnosticCode::HookDeniesAll | DiagnosticCode::HookCannotRun => Some(""),
            DiagnosticCode::ServerCannotStart => finding.item.as_deref(),
            _ => None,
        };
        if let Some(key) = finding.path.as_deref().zip(name) {
            found.entry(key).or_insert(finding);
        }
    }
    found
}

/// The state's warnings, and one for each hook of an agent that does not run.
fn warnings_by_file(state: &State) -> HashMap<&Path, Vec<Diagnostic>> {
    let mut warnings = HashMap::<_, Vec<_>>::new();
    for found in state.diagnostics.iter().filter(|found| found.severity == Severity::Warning) {
        if let Some(path) = &found.path {
            warnings.entry(path.as_path()).or_default().push(found.clone());
        }
    }
    for hook in &state.agent_hooks {
        let Some(Reason { code, message, .. }) = &hook.reason else { continue };
        let of_file = warnings.entry(hook.path.as_path()).or_default();
        if !of_file.iter().any(|found| found.code == *code) {
            let message = format!("the agent's own hooks do not run: {message}");
            of_file.push(Diagnostic::warning(*code, message).in_file(&hook.path));
        }
    }
    warnings
}
