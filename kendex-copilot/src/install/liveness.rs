//! Says for each item whether Copilot loads it, by resolving the tree as it is or as it would be.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::content::Content;
use super::draft::Draft;
use super::layout::Layout;
use super::{InstallItem, InstallState};
use crate::files::{Disk, FileSystem, Overlay, locate};
use crate::render::DeclarationKind;
use crate::{Diagnostic, DiagnosticCode, Options, Reason, Result, Severity, State, resolve, resolve_in};

/// Judges the items as they are once the edits are made.
pub(super) fn judge_planned(draft: &mut Draft, layout: &Layout, dir: &Path, options: &Options) -> Result<State> {
    let mut tree = rolled_back(draft, layout);
    draft.edits.iter().for_each(|edit| lay(&mut tree, &edit.real, &edit.after));
    let state = resolve_in(&tree, dir, options)?;
    Loaded::new(&state, &tree).judge(&mut draft.items, true);

    // An `enabledPlugins` of the user's switches off every installed plugin that it does not name.
    let plugins = || draft.items.iter().enumerate().filter(|(_, item)| item.kind == DeclarationKind::Plugin);
    if let Some((at, _)) = plugins().find(|(_, item)| item.state == InstallState::Missing && !item.blocked) {
        let active = state.plugins.iter().filter(|plugin| plugin.reason.is_none()).map(|plugin| &plugin.id);
        let kept: HashSet<_> = active.chain(plugins().map(|(_, item)| &item.name)).cloned().collect();
        let before = resolve(dir, options)?.plugins.into_iter();
        for lost in before.filter(|plugin| plugin.reason.is_none() && !kept.contains(&plugin.id)) {
            hide(&mut draft.items[at], &lost.path, &format!("Declare the plugin {} as enabled too.", lost.id));
        }
    }
    Ok(state)
}

/// Judges the items as they are on disk.
pub(super) fn judge_installed(draft: &mut Draft, layout: &Layout, dir: &Path, options: &Options) -> Result<State> {
    let tree = rolled_back(draft, layout);
    let state = resolve_in(&tree, dir, options)?;
    Loaded::new(&state, &tree).judge(&mut draft.items, false);
    Ok(state)
}

fn rolled_back(draft: &Draft, layout: &Layout) -> Overlay<'static> {
    let mut tree = Overlay::new(Disk);
    draft.restored.iter().flatten().for_each(|(place, content)| lay(&mut tree, &layout.path(place), content));
    tree
}

fn lay(tree: &mut Overlay, path: &Path, content: &Option<Content>) {
    match content {
        Some(content) => tree.write(path, content.bytes.as_slice()),
        None => tree.remove(path),
    }
}

fn hide(item: &mut InstallItem, path: &Path, fix: &str) {
    let message = format!("with the {} `{}` installed, Copilot no longer loads this one", item.kind, item.name);
    item.diagnostics.push(Diagnostic::warning(DiagnosticCode::HidesItem, message).in_file(path).with_fix(fix));
    item.hides.push(path.into());
}

/// What tells one item from another: its file, and in a shared file its name.
type Key<'a> = (&'a Path, &'a str);

/// The state, indexed so that judging many items stays linear.
struct Loaded<'a> {
    state: &'a State,
    tree: &'a dyn FileSystem,
    /// What holds each agent, skill, hook file and server off, if anything does.
    verdicts: HashMap<Key<'a>, Option<&'a Reason>>,
    /// The live ones by real path, since Copilot may reach a file through another link than the install's.
    live_reals: OnceCell<HashSet<(PathBuf, &'a str)>>,
    /// The files that lose to each winner.
    losers: HashMap<Key<'a>, Vec<&'a Path>>,
    warnings: HashMap<&'a Path, Vec<Diagnostic>>,
}

impl<'a> Loaded<'a> {
    fn new(state: &'a State, tree: &'a dyn FileSystem) -> Self {
        let agents = state.agents.iter().map(|row| (&row.path, "", &row.reason));
        let skills = state.skills.iter().map(|row| (&row.path, "", &row.reason));
        let hooks = state.hooks.iter().map(|row| (&row.path, "", &row.reason));
        let servers = state.mcp_servers.iter().filter_map(|row| Some((row.path.as_ref()?, &row.name[..], &row.reason)));
        let (mut verdicts, mut losers) = (HashMap::<Key, Option<_>>::new(), HashMap::<_, Vec<_>>::new());
        for (path, name, reason) in agents.chain(skills).chain(hooks).chain(servers) {
            // A hook file is live if all its entries are, and a server if it loads by any way to its file.
            let merge = if name.is_empty() { Option::or } else { Option::and };
            let verdict = verdicts.entry((path, name)).or_insert(reason.as_ref());
            *verdict = merge(*verdict, reason.as_ref());
            if let Some(Reason { code: DiagnosticCode::Shadowed, path: Some(winner), .. }) = reason {
                losers.entry((winner.as_path(), name)).or_default().push(path.as_path());
            }
        }

        let idle_hooks = state.agent_hooks.iter().filter_map(|row| {
            let Reason { code, message, .. } = row.reason.as_ref()?;
            let found = Diagnostic::warning(*code, format!("the agent's own hooks do not run: {message}"));
            Some((&row.path, found.in_file(&row.path)))
        });
        let serious = state.diagnostics.iter().filter(|found| found.severity == Severity::Warning);
        let mut warnings = HashMap::<_, Vec<_>>::new();
        for (path, found) in serious.filter_map(|found| Some((found.path.as_ref()?, found.clone()))).chain(idle_hooks) {
            warnings.entry(path.as_path()).or_default().push(found);
        }
        Self { state, tree, verdicts, live_reals: OnceCell::new(), losers, warnings }
    }

    fn judge(&self, items: &mut [InstallItem], is_planned: bool) {
        for item in items {
            item.reason = self.hold(item, is_planned);
            item.live = item.reason.is_none();
            if matches!(item.state, InstallState::Orphaned | InstallState::Refused) {
                continue;
            }
            let Some(path) = item.paths.first().map(|path| self.as_resolved(item, path)) else { continue };
            let losers = self
                .losers
                .get(&(&path, entry_name(item)))
                .filter(|_| item.state != InstallState::Unmanaged || item.live);
            for loser in losers.cloned().into_iter().flatten() {
                if locate(self.tree, loser) != locate(self.tree, &path) {
                    hide(item, loser, "Rename one of the two, or remove the one that is hidden.");
                }
            }
            for found in
                self.warnings.get(path.as_path()).into_iter().flatten().filter(|_| item.kind.shared_key().is_none())
            {
                let said =
                    item.diagnostics.iter().map(|own| own.code).chain(item.reason.iter().map(|reason| reason.code));
                if !said.into_iter().any(|code| code == found.code) {
                    item.diagnostics.push(found.clone());
                }
            }
        }
    }

    fn hold(&self, item: &InstallItem, is_planned: bool) -> Option<Reason> {
        let own =
            |code, message: &str| Some(Reason { path: item.paths.first().cloned(), ..Reason::new(code, message) });
        let is_in_place = match item.state {
            InstallState::Refused | InstallState::Unsupported => false,
            InstallState::Unmanaged => is_planned && !item.blocked,
            _ => true,
        };
        if !is_in_place && let Some(cause) = item.diagnostics.iter().max_by_key(|found| found.severity) {
            return Some(Reason {
                path: cause.path.clone(),
                line: cause.line,
                ..Reason::new(cause.code, &cause.message)
            });
        }
        let verdict = match item.kind {
            DeclarationKind::BuiltInMcpServer => {
                self.state.built_in.mcp_servers.iter().find(|row| row.name == item.name).map(|row| row.reason.as_ref())
            }
            DeclarationKind::Plugin => {
                self.state.plugins.iter().find(|row| row.id == item.name).map(|row| row.reason.as_ref())
            }
            _ => item
                .paths
                .iter()
                .find_map(|path| self.verdict(&self.as_resolved(item, path), entry_name(item), item.enabled)),
        };
        match (verdict, item.state) {
            (Some(reason), _) => reason.cloned(),
            (None, InstallState::Orphaned) => own(DiagnosticCode::Disabled, "it is no longer declared"),
            (None, _) if !item.enabled => own(DiagnosticCode::Disabled, "it is declared as disabled"),
            (None, InstallState::Missing | InstallState::Stale) if !is_planned => {
                own(DiagnosticCode::MissingPath, "it is not installed as declared")
            }
            (None, _) if item.kind == DeclarationKind::Plugin => own(
                DiagnosticCode::PluginNotFound,
                "no such plugin is installed, or offered by a marketplace that loads",
            ),
            (None, _) => {
                let root = self.state.roots.root.display();
                own(
                    DiagnosticCode::UnreadFile,
                    &format!("Copilot, whose root here is {root}, does not read this place"),
                )
            }
        }
    }

    /// The state names a linked file of servers by its target, and any other file by its link.
    fn as_resolved(&self, item: &InstallItem, path: &Path) -> PathBuf {
        if item.kind == DeclarationKind::McpServer { locate(self.tree, path) } else { path.into() }
    }

    /// `None` if Copilot does not see the item at all.
    fn verdict(&self, path: &Path, name: &str, is_expected: bool) -> Option<Option<&'a Reason>> {
        let verdict = self.verdicts.get(&(path, name)).copied();
        if verdict == Some(None) || !is_expected {
            return verdict;
        }
        let live = self.verdicts.iter().filter(|(_, reason)| reason.is_none());
        let reals =
            self.live_reals.get_or_init(|| live.map(|((path, name), _)| (locate(self.tree, path), *name)).collect());
        if reals.contains(&(locate(self.tree, path), name)) { Some(None) } else { verdict }
    }
}

fn entry_name(item: &InstallItem) -> &str {
    if item.kind.shared_key().is_some() { &item.name } else { "" }
}
