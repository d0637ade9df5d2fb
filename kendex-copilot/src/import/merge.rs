//! Joins the declarations of several readers.

use std::collections::HashMap;

use super::hooks::restrict;
use crate::diagnostic::quoted;
use crate::render::{DeclarationKind, Declarations, HookDeclaration, UnusableDeclaration};
use crate::{Diagnostic, DiagnosticCode, Map, limits};

/// Joins sets of declarations, so that one owner can install them all.
///
/// What several sets declare alike counts once. Where they differ on an item, no set wins: a plan refuses that item as
/// a `duplicate`. The hooks of several settings files of Claude Code's add up, as they do there. Where they bind a class of models differently, the first binding stays, with a warning.
pub fn merge_declarations(sets: impl IntoIterator<Item = Declarations>) -> Declarations {
    let mut all = Declarations::default();
    for set in sets {
        all.agents.extend(set.agents);
        all.skills.extend(set.skills);
        all.hooks.extend(set.hooks);
        all.mcp_servers.extend(set.mcp_servers);
        all.native.extend(set.native);
        all.unusable.extend(set.unusable);
        all.sources.extend(set.sources);
        all.diagnostics.extend(set.diagnostics);
        all.never_approve.extend(set.never_approve);

        for name in join(&mut all.built_in_mcp_servers, &set.built_in_mcp_servers) {
            all.unusable.push(disputed(DeclarationKind::BuiltInMcpServer, name));
        }
        for name in join(&mut all.plugins, &set.plugins) {
            all.unusable.push(disputed(DeclarationKind::Plugin, name));
        }
        for class in join(&mut all.model_bindings, &set.model_bindings) {
            let message = format!("the class {} is bound to several models, and the first is used", quoted(class));
            all.diagnostics.push(Diagnostic::warning(DiagnosticCode::Duplicate, message));
        }
        match (&all.manifest, set.manifest) {
            (None, manifest) => all.manifest = manifest,
            (Some(first), Some(other)) if *first != other => {
                let message = "several sets of declarations have a manifest, and the first is used";
                all.diagnostics.push(Diagnostic::warning(DiagnosticCode::Duplicate, message));
            }
            _ => {}
        }
    }
    drop_repeats(&mut all.agents, |agent| (DeclarationKind::Agent, &agent.name));
    drop_repeats(&mut all.skills, |skill| (DeclarationKind::Skill, &skill.name));
    drop_repeats(&mut all.hooks, |hook| (DeclarationKind::Hook, &hook.name));
    add_up_claudes_hooks(&mut all.hooks);
    drop_repeats(&mut all.mcp_servers, |server| (DeclarationKind::McpServer, &server.name));
    drop_repeats(&mut all.native, |item| (item.kind, &item.name));
    drop_repeats(&mut all.unusable, |item| (item.kind, &item.name));
    drop_repeats(&mut all.sources, |source| (source.kind, &source.name));
    // So many rules fit into no hook's command, and each hook would get a copy of them.
    if all.never_approve.iter().map(|rule| rule.len() + 1).sum::<usize>() > limits::HOOK_COMMAND_BYTES {
        all.never_approve = vec!["*".into()];
    }
    for hook in all.hooks.iter_mut().chain(all.agents.iter_mut().flat_map(|agent| &mut agent.hooks)) {
        restrict(&mut hook.registrations, &all.never_approve);
    }
    all
}

/// Each file's hooks of one event have the same name.
fn add_up_claudes_hooks(hooks: &mut Vec<HookDeclaration>) {
    let mut firsts = HashMap::new();
    for hook in std::mem::take(hooks) {
        let is_claudes = hook.script.is_none() && hook.registrations.iter().all(|one| one.claude.is_some());
        match is_claudes.then(|| *firsts.entry((hook.name.clone(), hook.enabled)).or_insert(hooks.len())) {
            Some(first) if first < hooks.len() => {
                let known = &mut hooks[first].registrations;
                // Past this many the hook is refused anyway.
                let is_new = |one: &_| !known.iter().take(limits::ENTRIES_PER_FILE).any(|other| other == one);
                let new = Vec::from_iter(hook.registrations.into_iter().filter(is_new));
                known.extend(new);
            }
            _ => hooks.push(hook),
        }
    }
}

/// Adds the new keys, and gives those for which the two maps have different values.
fn join<'m, V: Clone + PartialEq>(all: &mut Map<V>, more: &'m Map<V>) -> Vec<&'m str> {
    let mut disputed = Vec::new();
    for (key, value) in more.iter() {
        match all.get(key) {
            None => drop(all.insert(key, value.clone())),
            Some(first) if first != value => disputed.push(key),
            Some(_) => {}
        }
    }
    disputed
}

fn disputed(kind: DeclarationKind, name: &str) -> UnusableDeclaration {
    let cause = Diagnostic::error(DiagnosticCode::Duplicate, "one set of declarations switches it on, and another off");
    UnusableDeclaration { cause: Some(cause), ..UnusableDeclaration::new(kind, name) }
}

/// Drops each item that equals the first of its kind and name.
fn drop_repeats<T: PartialEq>(items: &mut Vec<T>, key: fn(&T) -> (DeclarationKind, &str)) {
    let mut firsts = HashMap::new();
    let is_kept = |item| {
        let first: &T = firsts.entry(key(item)).or_insert(item);
        std::ptr::eq(first, item) || first != item
    };
    let mut kept = Vec::from_iter(items.iter().map(is_kept)).into_iter();
    items.retain(|_| kept.next().unwrap_or(true));
}
