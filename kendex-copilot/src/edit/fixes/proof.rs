//! Resolves the tree before and after the fixes, and names the fixes after which something no longer works.
//!
//! Every project, plugin and marketplace of the checkout counts, as a teammate gets it. So do the projects on this
//! machine, with the user's own files and the ignored ones, and a session that is started elsewhere.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::tree::FixedTree;
use crate::checkout::{CheckedKind, CheckedPart, Checkout, bare_machine};
use crate::diagnostic::quoted;
use crate::files::{FileSystem, Overlay, Still, locate};
use crate::paths::relative_text;
use crate::resolve::Resolver;
use crate::{Diagnostic, DiagnosticCode, Options, Reason, Result, Severity, State, Status};

pub(super) struct Proof<'a> {
    before: &'a dyn FileSystem,
    dir: &'a Path,
    teammate: Options,
    owner: Options,
    /// Taken when the first attempt changes something.
    baseline: Option<(Vec<CheckedPart>, Census)>,
}

/// What works and what cannot, in every session.
#[derive(Default)]
struct Census {
    /// How many of each item work. A file may have several hooks for one event.
    working: HashMap<LoadedItem, usize>,
    /// Why the others do not.
    reasons: HashMap<LoadedItem, Reason>,
    /// The findings of commands that cannot start, of items that should not run as they are, and of what keeps Copilot
    /// itself from starting.
    failures: HashMap<LoadedItem, Vec<Diagnostic>>,
    /// An error of each file that has one, with its session.
    errors: HashMap<PathBuf, (LoadedItem, Diagnostic)>,
}

/// One thing in one session, known by the real path that its file had before any fix.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct LoadedItem {
    session: (PathBuf, View),
    kind: &'static str,
    file: PathBuf,
    /// Empty for what is a whole file.
    name: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum View {
    Teammate(CheckedKind),
    Owner,
}

struct Harm {
    cause: Diagnostic,
    /// The origins of the files that may have brought it about, the likeliest first.
    suspects: Vec<PathBuf>,
    session: PathBuf,
}

impl Harm {
    fn afterwards(found: &Diagnostic, item: &LoadedItem) -> Self {
        let cause = Diagnostic::warning(found.code, format!("afterwards {}", found.message));
        let cause = cause.with_fix("Make both changes by hand.");
        Self { cause, suspects: vec![item.file.clone()], session: item.session.0.clone() }
    }
}

impl<'a> Proof<'a> {
    pub(super) fn new(before: &'a dyn FileSystem, dir: &'a Path, options: &Options) -> Self {
        let flags = options.flags();
        let teammate = bare_machine(flags.mode, options.cli_version, options.platform, options.max_threads);
        let mut owner = Options { home: options.home.clone(), env: options.env.clone(), ..teammate.clone() };
        if let Some(folder) = flags.copilot_home(options) {
            owner.env.insert("COPILOT_HOME", folder);
        }
        teammate.env.iter().for_each(|(name, value)| drop(owner.env.insert(name, value.clone())));
        Self { before, dir, teammate, owner, baseline: None }
    }

    /// The origins of the files whose fixes must go, each with why. Without `is_last`, only the likeliest.
    pub(super) fn harmful_files(
        &mut self,
        fixed_tree: &FixedTree,
        is_last: bool,
    ) -> Result<BTreeMap<PathBuf, Diagnostic>> {
        let (touched, mut harmful) = (fixed_tree.touched(), BTreeMap::new());
        if touched.is_empty() {
            return Ok(harmful);
        }
        for Harm { cause, suspects, session } in self.harms(fixed_tree)? {
            let touched_of =
                |path: &'_ PathBuf| Vec::from_iter(path.ancestors().filter_map(|above| touched.get(above).copied()));
            let likeliest = suspects.iter().map(touched_of).find(|files| !files.is_empty() && !is_last);
            let of_session = || Vec::from_iter(touched.iter().copied().filter(|file| file.starts_with(&session)));
            let blamed = likeliest.or_else(|| Some(of_session()).filter(|files| !files.is_empty() && !is_last));
            let is_everything = blamed.is_none();
            for file in blamed.unwrap_or_else(|| Vec::from_iter(touched.iter().copied())) {
                harmful.entry(file.to_owned()).or_insert_with(|| cause.clone());
            }
            if is_everything {
                break;
            }
        }
        Ok(harmful)
    }

    fn harms(&mut self, fixed_tree: &FixedTree) -> Result<Vec<Harm>> {
        let (old_parts, before) = match self.baseline.take() {
            Some(baseline) => baseline,
            None => {
                let parts = self.parts_of(self.before);
                let census = self.census(self.before, &parts, &|path| locate(self.before, path))?;
                (parts, census)
            }
        };
        let files = &Still::new(&fixed_tree.tree);
        let mut parts = self.parts_of(files);
        parts.extend(old_parts.iter().filter(|part| files.kind(&part.path).is_ok()).cloned());
        parts.sort_unstable_by(|left, right| (&left.path, left.kind).cmp(&(&right.path, right.kind)));
        parts.dedup();
        let after = self.census(files, &parts, &|path| fixed_tree.origin_of_real(locate(files, path)))?;
        let mut harms: Vec<_> = self.losses(&before, &after, fixed_tree).collect();
        harms.extend(new_failures(&before, &after).chain(new_errors(&before, &after, fixed_tree)));
        harms.sort_unstable_by_key(|(item, _)| *item);
        let harms = harms.into_iter().map(|(_, harm)| harm).collect();
        self.baseline = Some((old_parts, before));
        Ok(harms)
    }

    fn losses<'c>(
        &self,
        before: &'c Census,
        after: &Census,
        fixed_tree: &FixedTree,
    ) -> impl Iterator<Item = (&'c LoadedItem, Harm)> {
        let lost = before.working.iter().filter(|(item, count)| after.working.get(item).unwrap_or(&0) < count);
        lost.filter_map(|(item, _)| {
            let reason = after.reasons.get(item);
            let decider = reason.and_then(|reason| reason.path.as_ref()).map(|path| fixed_tree.origin_of(path));
            // What its author meant to switch off is not lost, and neither is a copy whose equal loads in its place.
            let is_meant = reason.is_some_and(|reason| match reason.code {
                DiagnosticCode::Disabled | DiagnosticCode::Excluded => {
                    decider.as_ref().is_some_and(|file| fixed_tree.switches.contains(file))
                }
                code => code == DiagnosticCode::Duplicate,
            });
            // No session reads a collection where it lies, so an item loses nothing when it moves out of one.
            let is_meant = is_meant || (reason.is_none() && item.session.1 == View::Teammate(CheckedKind::Collection));
            let shown =
                |path: &Path| quoted(&relative_text(path, self.dir).unwrap_or_else(|| path.display().to_string()));
            let (kind, file, folder) = (item.kind, shown(&item.file), &item.session.0);
            let place = if folder.starts_with(self.dir) && folder != self.dir && folder.is_dir() {
                format!(" in {}", shown(folder))
            } else {
                String::new()
            };
            let message = format!("afterwards Copilot would no longer load {kind} of {file}{place}");
            let cause = Diagnostic::warning(DiagnosticCode::HidesItem, message);
            let suspects = decider.into_iter().chain([item.file.clone()]).collect();
            (!is_meant).then(|| (item, Harm { cause, suspects, session: item.session.0.clone() }))
        })
    }

    fn parts_of(&self, files: &dyn FileSystem) -> Vec<CheckedPart> {
        let checkout = Checkout::around(files, self.dir);
        let mut parts = checkout.find_parts(&checkout.root, &[], &|_| false).parts;
        // The search from the root passes over a submodule, and a project inside a skill.
        if !parts.iter().any(|part| part.path == self.dir) {
            parts.extend(checkout.find_parts(self.dir, &[], &|_| false).parts);
        }
        parts
    }

    fn census(
        &self,
        files: &dyn FileSystem,
        parts: &[CheckedPart],
        origin: &dyn Fn(&Path) -> PathBuf,
    ) -> Result<Census> {
        let mut census = Census::default();
        let mut checkout = Checkout::around(files, self.dir);
        checkout.visit_sessions(parts, &self.teammate, &mut Resolver::default(), &mut |_, session, state| {
            let CheckedPart { kind, path } = session.part();
            census.count((path, View::Teammate(kind)), &state, origin);
        })?;

        let mut resolver = Resolver::default();
        for part in parts.iter().filter(|part| part.kind == CheckedKind::Project) {
            let state = resolver.resolve(files, &part.path, &self.owner.in_project(&part.path, &checkout.root))?;
            census.count((part.path.clone(), View::Owner), &state, origin);
        }
        let (mut with_another_checkout, elsewhere) = (Overlay::new(files), checkout.scratch());
        [".git/HEAD", ".git/objects/none"]
            .iter()
            .for_each(|file| with_another_checkout.write(elsewhere.join(file), ""));
        let state = Resolver::default().resolve(&with_another_checkout, &elsewhere, &self.owner)?;
        census.count((elsewhere, View::Owner), &state, origin);
        Ok(census)
    }
}

fn new_failures<'c>(before: &Census, after: &'c Census) -> impl Iterator<Item = (&'c LoadedItem, Harm)> {
    after.failures.iter().filter_map(|(item, found)| {
        let last = found.last().filter(|_| before.failures.get(item).map_or(0, Vec::len) < found.len())?;
        Some((item, Harm::afterwards(last, item)))
    })
}

/// A file that is moved to where Copilot reads it, and is then dropped, has only traded a warning for an error.
fn new_errors<'c>(
    before: &Census,
    after: &'c Census,
    fixed_tree: &FixedTree,
) -> impl Iterator<Item = (&'c LoadedItem, Harm)> {
    let touched = fixed_tree.touched();
    let is_new =
        move |file: &Path| !before.errors.contains_key(file) && file.ancestors().any(|it| touched.contains(it));
    after
        .errors
        .iter()
        .filter(move |(file, _)| is_new(file))
        .map(|(_, (item, error))| (item, Harm::afterwards(error, item)))
}

impl Census {
    fn count(&mut self, session: (PathBuf, View), state: &State, origin: &dyn Fn(&Path) -> PathBuf) {
        let item = |kind, path: &Path, name: &str| LoadedItem {
            session: session.clone(),
            kind,
            file: origin(path),
            name: name.into(),
        };
        let mut add = |kind, path: &Path, name: &str, status: Status, reason: &Option<Reason>| match reason {
            Some(reason) if status != Status::OnDemand => {
                drop(self.reasons.insert(item(kind, path, name), reason.clone()))
            }
            _ => *self.working.entry(item(kind, path, name)).or_default() += 1,
        };
        state.skills.iter().for_each(|row| add("the skill", &row.path, "", row.status, &row.reason));
        state.agents.iter().for_each(|row| add("the agent", &row.path, "", row.status, &row.reason));
        state.extensions.iter().for_each(|row| add("the extension", &row.path, "", row.status, &row.reason));
        state.plugins.iter().for_each(|row| add("the plugin", &row.path, "", row.status, &row.reason));
        state
            .lsp_servers
            .iter()
            .for_each(|row| add("a language server", &row.path, &row.name, row.status, &row.reason));
        for row in &state.instructions {
            add("the instructions", &row.path, "", row.status, &row.reason);
            row.imports.iter().for_each(|file| add("the imported text", file, "", row.status, &row.reason));
        }
        for row in state.hooks.iter().chain(&state.agent_hooks) {
            add("a hook", &row.path, &row.event.to_string(), row.status, &row.reason);
        }
        for row in state.mcp_servers.iter().chain(&state.agent_mcp_servers) {
            row.path.iter().for_each(|path| add("a server", path, &row.name, row.status, &row.reason));
        }

        let refusal = state
            .startup_error
            .iter()
            .map(|reason| Diagnostic { path: reason.path.clone(), ..Diagnostic::error(reason.code, &reason.message) });
        for found in state.diagnostics.iter().filter(|found| is_a_failure(found, session.1)).cloned().chain(refusal) {
            let file = item("a command", found.path.as_deref().unwrap_or(&session.0), "");
            self.failures.entry(file).or_default().push(found);
        }
        for error in state.diagnostics.iter().filter(|found| found.severity == Severity::Error) {
            let Some(file) = error.path.as_deref().map(|path| item("a file", path, "")) else { continue };
            self.errors.entry(file.file.clone()).or_insert_with(|| (file, error.clone()));
        }
    }
}

/// A program that only this machine lacks keeps no fix from the team, unless the owner could then call no tool.
fn is_a_failure(found: &Diagnostic, view: View) -> bool {
    use DiagnosticCode::{HookCannotRun, HookDeniesAll, ServerCannotStart};
    match found.code {
        HookDeniesAll => true,
        HookCannotRun | ServerCannotStart => view != View::Owner && found.severity > Severity::Info,
        _ => found.warns_against_waking(),
    }
}
