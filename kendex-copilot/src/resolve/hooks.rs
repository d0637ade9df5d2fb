use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::hook_checks::HookChecks;
use super::reader::{HookDocument, Layout, Reader};
use super::settings::{Layer, all_hooks_off};
use super::source::Source;
use super::trust::{above_trusted_folder, report_if_untrusted};
use super::{Context, HookKind, Origin, ResolvedHook, Status};
use crate::model::hooks::PlacedHook;
use crate::model::{HookEntry, SettingsLayer};
use crate::{DiagnosticCode, Reason};

/// The hooks of one file.
#[derive(Debug, Clone)]
pub(super) struct HookSource {
    pub(super) path: PathBuf,
    pub(super) origin: Origin,
    pub(super) hooks: Vec<PlacedHook>,
    pub(super) plugin: Option<usize>,
    pub(super) agent: Option<String>,
    /// Why none of them runs.
    pub(super) off: Option<Reason>,
}

impl HookSource {
    pub(super) fn new(path: &Path, origin: Origin, hooks: Vec<PlacedHook>) -> Self {
        Self { path: path.to_owned(), origin, hooks, plugin: None, agent: None, off: None }
    }

    pub(super) fn of_file(path: &Path, origin: Origin, document: HookDocument) -> Self {
        Self {
            off: document.switched_off.map(|span| all_hooks_off(path).at(span)),
            ..Self::new(path, origin, document.hooks)
        }
    }
}

/// The session's hooks in run order, and those of single agents.
pub(super) fn resolve(
    context: &Context<'_>,
    reader: &mut Reader<'_>,
    of_agents: Vec<HookSource>,
) -> (Vec<ResolvedHook>, Vec<ResolvedHook>) {
    let own_root = (hook_folder(context) != context.places.settings_root)
        .then(|| Layer::of_repository(reader, &context.places, hook_folder(context)));
    let layers = own_root.as_ref().unwrap_or(&context.settings.repository_layers);
    let switch = last_switch(layers).filter(|_| context.gates.hooks.is_none());
    let disabled = context.settings.names("disabledHooks");
    let sources = sources(context, reader, layers);
    let mut checks = HookChecks::new(context);
    let (mut session, mut scoped) = (Vec::new(), Vec::new());
    for mut source in sources.into_iter().chain(of_agents).filter(|source| !source.hooks.is_empty()) {
        let from_repository = matches!(source.origin, Origin::Project | Origin::ProjectList | Origin::Flag);
        let untrusted = context.gates.hooks.clone().filter(|_| from_repository && source.origin != Origin::ProjectList);
        let sdk_off =
            context.options.sdk.as_ref().is_some_and(|sdk| sdk.enable_file_hooks == Some(false) && from_repository);
        let sdk_off = sdk_off.then(|| {
            Reason::new(DiagnosticCode::Disabled, "the SDK session loads no hooks of the repository")
                .by_key("enableFileHooks")
        });
        let forced = source.plugin.is_some_and(|plugin| context.plugins[plugin].forced);
        let is_policy = source.origin == Origin::Policy;
        let off = (context.policy.blocks_hooks(source.origin, forced).or(sdk_off).or(source.off.take()).or(untrusted))
            .or_else(|| switch.clone().filter(|_| source.origin != Origin::Flag || source.agent.is_some()))
            .filter(|_| !is_policy);
        report_if_untrusted(reader, off.as_ref(), &source.path, "these hooks");
        source.hooks.sort_by_key(|hook| hook.spelling);
        for hook in &source.hooks {
            let mut row = row(context, &source, hook);
            let by_key = || row.key.as_ref().filter(|_| !is_policy).and_then(|key| disabled.disables(key));
            row.reason = hook.entry.as_ref().err().or(off.as_ref()).cloned().or_else(by_key);
            row.status = Status::of(&row.reason);
            if let (None, Ok(entry)) = (&row.reason, &hook.entry) {
                checks.check(reader, &row, entry, hook.span);
            }
            (if row.agent.is_some() { &mut scoped } else { &mut session }).push(row);
        }
    }
    (session, scoped)
}

/// The reason, if the last of the files that set `disableAllHooks` makes it true.
fn last_switch(layers: &[Layer]) -> Option<Reason> {
    layers.iter().rev().find_map(Layer::hook_switch).flatten()
}

/// The folder whose hooks count as the repository's.
fn hook_folder<'a>(context: &'a Context<'_>) -> &'a Path {
    if context.options.trust_folder { &context.places.roots.cwd } else { &context.places.hook_root }
}

/// In run order.
fn sources(context: &Context<'_>, reader: &mut Reader<'_>, repository_layers: &[Layer]) -> Vec<HookSource> {
    let places = &context.places;
    let folders = |folders: Vec<PathBuf>, origin| Source::all(folders, Layout::HookFiles, origin);
    let mut list = Sources::default();
    list.add_policy(reader, context.policy.hook_folder());
    list.add_folders(reader, folders(places.in_config("hooks").into_iter().collect(), Origin::User));
    list.add_users_inline(context);
    list.add_folders(reader, folders(context.sdk_list(|sdk| &sdk.hook_directories), Origin::Sdk));
    list.add_folders(reader, folders(vec![hook_folder(context).join(".github/hooks")], Origin::Project));
    list.add_inline(repository_layers, Origin::Project);
    let listed = context.repository_list(reader, "hookDirectories", Layout::HookFiles);
    list.add_folders(reader, listed);
    let mut roots = HashSet::from([hook_folder(context).to_owned()]);
    for added in context.added("") {
        let root = added.ancestors().find(|folder| reader.exists(&folder.join(".git"))).unwrap_or(&added);
        if roots.insert(root.to_owned()) {
            list.add_other_root(context, reader, root);
        }
    }
    list.all.extend(context.plugin_hooks(reader));
    if hook_folder(context) != places.hook_root {
        let passed_over = Source::new(places.hook_root.join(".github/hooks"), Layout::HookFiles, Origin::Project);
        list.add_folders(reader, vec![Source { off: Some(above_trusted_folder()), ..passed_over }]);
    }
    list.all
}

#[derive(Default)]
struct Sources {
    all: Vec<HookSource>,
    /// The real files that load, so that a folder reached twice is read once.
    files: HashSet<PathBuf>,
}

impl Sources {
    fn add_folders(&mut self, reader: &mut Reader<'_>, folders: Vec<Source>) {
        for folder in folders {
            for found in &folder.scan::<HookDocument>(reader).found {
                if let Ok(document) = &found.document
                    && self.files.insert(found.real.clone())
                {
                    let source = HookSource::of_file(&found.path, folder.origin, document.clone());
                    self.all.push(HookSource { off: folder.off.clone().or(source.off), ..source });
                }
            }
        }
    }

    /// The hooks of an `--add-dir`, which only its own settings switch off.
    fn add_other_root(&mut self, context: &Context<'_>, reader: &mut Reader<'_>, root: &Path) {
        let (layers, first) = (Layer::of_repository(reader, &context.places, root), self.all.len());
        self.add_folders(reader, vec![Source::new(root.join(".github/hooks"), Layout::HookFiles, Origin::Flag)]);
        self.add_inline(&layers, Origin::Flag);
        let switch = last_switch(&layers);
        self.all[first..].iter_mut().for_each(|source| source.off = source.off.take().or_else(|| switch.clone()));
    }

    /// Policy files come from the top level only, in ascending order.
    fn add_policy(&mut self, reader: &mut Reader<'_>, folder: Option<PathBuf>) {
        self.add_folders(reader, Source::all(folder.clone(), Layout::HookFiles, Origin::Policy));
        self.all.retain(|source| source.path.parent() == folder.as_deref());
        self.all.reverse();
    }

    fn add_inline(&mut self, layers: &[Layer], origin: Origin) {
        self.all.extend(layers.iter().map(|layer| HookSource::new(&layer.path, origin, layer.hooks().to_vec())));
    }

    /// The user's `disableAllHooks` stops these alone.
    fn add_users_inline(&mut self, context: &Context<'_>) {
        let user = &context.settings.user;
        let switch = user.get("disableAllHooks").filter(|switch| switch.value.as_bool() == Some(true));
        for layer in &context.settings.user_layers {
            let off = match user.get("hooks") {
                _ if layer.layer == SettingsLayer::LegacyConfig && !context.rules.legacy_config => Some(
                    Reason::new(DiagnosticCode::UnreadFile, "this CLI runs no hooks from `config.json`")
                        .in_file(&layer.path),
                ),
                Some(winner) if winner.layer != layer.layer => Some(
                    Reason::new(DiagnosticCode::Shadowed, "the `hooks` of `config.json` replace these")
                        .in_file(&winner.path),
                ),
                _ => switch.map(|switch| all_hooks_off(&switch.path).at(switch.span)),
            };
            self.all.push(HookSource { off, ..HookSource::new(&layer.path, Origin::User, layer.hooks().to_vec()) });
        }
    }
}

fn row(context: &Context<'_>, source: &HookSource, hook: &PlacedHook) -> ResolvedHook {
    let entry = hook.entry.as_ref().ok();
    let mut row = ResolvedHook {
        event: hook.event,
        spelling: hook.spelling,
        kind: None,
        command: None,
        args: Vec::new(),
        url: None,
        matcher: entry.and_then(HookEntry::matcher).map(str::to_owned),
        timeout_sec: None,
        key: hook.key.clone(),
        path: source.path.clone(),
        line: hook.span.start.line,
        origin: source.origin,
        plugin: context.plugin_id(source.plugin),
        agent: source.agent.clone(),
        status: Status::Active,
        reason: None,
    };
    match entry {
        Some(HookEntry::Command(command)) => {
            (row.kind, row.timeout_sec) = (Some(HookKind::Command), command.timeout_sec.or(command.timeout));
            row.command = command.command_on(context.options.platform).cloned();
            row.args = command.args.clone().unwrap_or_default();
        }
        Some(HookEntry::Http(http)) => {
            (row.kind, row.timeout_sec) = (Some(HookKind::Http), http.timeout_sec.or(http.timeout));
            row.url = Some(http.url.clone());
        }
        Some(HookEntry::Prompt(_)) => row.kind = Some(HookKind::Prompt),
        _ => {}
    }
    row
}
