//! Which hooks run. None replaces another: all add up, unless a switch stops them
//! (cases/hooks/all-sources-add-up, cases/hooks/duplicates-kept).

mod file;
pub(super) mod site;
pub(super) mod sources;

use super::contents::Entry;
use super::hook_checks::HookChecks;
use super::reader::Reader;
use super::startable::HookStart;
use super::state::names_in;
use super::trust::report_if_untrusted;
use super::{Context, HookKind, Origin, ResolvedHook, Status};
use crate::model::HookEntry;
use crate::model::hooks::PlacedHook;
use crate::{DiagnosticCode, Reason};
pub(super) use file::HookSource;

#[derive(Default)]
pub(super) struct Hooks {
    /// In run order.
    pub(super) of_session: Vec<ResolvedHook>,
    /// Those that fire inside one agent only.
    pub(super) of_agents: Vec<ResolvedHook>,
}

pub(super) fn resolve(context: &Context<'_>, reader: &mut Reader<'_>, of_agents: &[HookSource]) -> Hooks {
    let own_layers = sources::own_layers(context, reader);
    let layers = own_layers.as_ref().unwrap_or(&context.settings.repository_layers);
    // cases/hooks/untrusted-switch-ignored
    let repository_switch = sources::last_switch(layers).filter(|_| context.gates.hooks.is_none());
    let disabled = context.settings.names("disabledHooks");

    let mut checks = HookChecks::new(context);
    let mut hooks = Hooks::default();
    let sources = sources::in_run_order(context, reader, layers).into_iter().chain(of_agents.iter().cloned());
    for mut source in sources.filter(|source| !source.hooks.is_empty()) {
        let off = why_none_runs(context, &source, repository_switch.as_ref());
        report_if_untrusted(reader, off.as_ref(), &source.path, "these hooks");
        // In one file, `preToolUse` runs before `PreToolUse` (cases/hooks/both-spellings).
        source.hooks.sort_by_key(|hook| hook.spelling);
        let is_examined = context.options.examines(Some(&source.path));
        for hook in &source.hooks {
            // cases/hooks/disabled-by-key
            let by_key = || disabled.disables(hook.key.as_ref().filter(|_| source.origin != Origin::Policy)?);
            let reason = hook.entry.as_ref().err().or(off.as_ref()).cloned().or_else(by_key);
            let digests = reader.digests_of(|| entry_of(context, &source, hook));
            let row = ResolvedHook { status: Status::of(&reason), reason, digests, ..row(context, &source, hook) };
            if let (None, Ok(entry), true) = (&row.reason, &hook.entry, is_examined) {
                checks.check(reader, &source, &row, entry, hook.span);
            }
            match row.agent {
                Some(_) => hooks.of_agents.push(row),
                None => hooks.of_session.push(row),
            }
        }
    }
    checks.finish(reader);
    hooks
}

/// What stops all the hooks of one file. Nothing stops those of policy.
fn why_none_runs(context: &Context<'_>, source: &HookSource, repository_switch: Option<&Reason>) -> Option<Reason> {
    if source.origin == Origin::Policy {
        return None;
    }
    let plugin = source.plugin.map(|plugin| &context.plugins[plugin]);
    // A listed folder brings its own lack of trust. An added one needs the project's (cases/flags/add-dir-untrusted).
    let needs_trust = matches!(source.origin, Origin::Project | Origin::Flag);
    // The repository's switch stops personal hooks too, but not the hook files of an added folder
    // (cases/hooks/repo-switch-stops-all, cases/flags/add-dir-has-its-own-hook-switch).
    let obeys_repository = source.origin != Origin::Flag || source.agent.is_some();
    (context.policy.blocks_hooks(source.origin, plugin))
        .or_else(|| off_in_sdk_session(context, source.origin))
        .or_else(|| source.off.clone())
        .or_else(|| context.gates.hooks_of(source.agent.as_deref()).filter(|_| needs_trust).cloned())
        .or_else(|| repository_switch.filter(|_| obeys_repository).cloned())
}

/// cases/sdk/discovery-no-file-hooks
fn off_in_sdk_session(context: &Context<'_>, origin: Origin) -> Option<Reason> {
    let is_repositorys = matches!(origin, Origin::Project | Origin::ProjectList | Origin::Flag);
    let is_off = context.options.sdk.as_ref()?.enable_file_hooks == Some(false);
    (is_off && is_repositorys).then(|| {
        Reason::new(DiagnosticCode::Disabled, "the SDK session loads no hooks of the repository")
            .by_key("enableFileHooks")
    })
}

pub(super) fn entry_of<'a>(
    context: &'a Context<'_>,
    source: &'a HookSource,
    hook: &'a PlacedHook,
) -> Option<Entry<'a, HookEntry>> {
    let written = hook.entry.as_ref().ok()?;
    let scripts = match written {
        HookEntry::Command(command) => HookStart::new(context, source, command).files(),
        _ => Vec::new(),
    };
    Some(Entry { written, places: [Some(&source.path), context.plugin_folder(source.plugin)], scripts })
}

fn row(context: &Context<'_>, source: &HookSource, hook: &PlacedHook) -> ResolvedHook {
    let entry = hook.entry.as_ref().ok();
    let mut row = ResolvedHook {
        event: hook.event,
        spelling: hook.spelling,
        kind: None,
        command: None,
        args: Vec::new(),
        variables: Vec::new(),
        cwd: None,
        url: None,
        prompt: None,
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
        digests: Default::default(),
    };
    match entry {
        Some(HookEntry::Command(command)) => {
            (row.kind, row.timeout_sec) = (Some(HookKind::Command), command.timeout_sec.or(command.timeout));
            row.command = command.command_on(context.options.platform).cloned();
            row.args = command.args.clone().unwrap_or_default();
            row.cwd = command.cwd.clone();
            row.variables = names_in(command.env.as_ref());
        }
        Some(HookEntry::Http(http)) => {
            (row.kind, row.timeout_sec) = (Some(HookKind::Http), http.timeout_sec.or(http.timeout));
            row.url = Some(http.url.clone());
        }
        Some(HookEntry::Prompt(hook)) => (row.kind, row.prompt) = (Some(HookKind::Prompt), Some(hook.prompt.clone())),
        _ => {}
    }
    row
}
