//! The hooks that can overrule the rules on a call (cases/permissions/hooks-overrule).

use std::collections::HashSet;

use super::PermissionEffect::Only;
use super::PermissionSubject::Agent;
use super::{Judge, PermissionDecision, PermissionFactor, PermissionFactorKind};
use crate::diagnostic::quoted;
use crate::{DiagnosticCode, HookEvent, ResolvedHook, Status};

/// `is_requested` if Copilot gets as far as to request permission for the call.
pub(super) fn factors(
    judge: &Judge<'_>,
    tool: &str,
    decision: PermissionDecision,
    is_requested: bool,
) -> Vec<PermissionFactor> {
    let state = judge.state;
    let firing = |event, subject| {
        let of_agent = state.firing(&state.agent_hooks, event, subject).into_iter();
        state
            .firing(&state.hooks, event, subject)
            .into_iter()
            .chain(of_agent.filter(|hook| is_of_chosen_agent(judge, hook)))
    };
    let denials = state.diagnostics.iter().filter(|found| found.code == DiagnosticCode::HookDeniesAll);
    let broken: HashSet<_> = denials.filter_map(|found| Some((found.path.as_deref()?, found.line?))).collect();
    let is_broken = |hook: &ResolvedHook| broken.contains(&(&*hook.path, hook.line));
    let before = firing(HookEvent::PreToolUse, Some(tool)).map(|hook| (hook, "can allow, deny or change the call"));
    let asked = firing(HookEvent::PermissionRequest, Some(tool)).map(|hook| (hook, "can allow or deny the call"));
    let (failing, sound): (Vec<_>, Vec<_>) =
        before.chain(asked.filter(|_| is_requested)).partition(|(hook, _)| is_broken(hook));
    // The answer's message names only the first.
    let failing = failing.into_iter().map(|(hook, _)| (hook, "cannot start as it is, and then denies the call"));
    let mut factors: Vec<_> = failing.chain(sound).map(|(hook, power)| of_hook(hook, power)).collect();
    if decision == PermissionDecision::Ask {
        let prompts =
            firing(HookEvent::SessionStart, None).filter(|hook| hook.submits_prompt(judge.rules_of_session()));
        factors
            .extend(prompts.map(|hook| of_hook(hook, "submits a prompt, which can be a command such as `/allow-all`")));
    }
    let extensions = state.extensions.iter().filter(|extension| extension.status == Status::Active);
    factors.extend(extensions.map(|extension| PermissionFactor {
        kind: PermissionFactorKind::Extension,
        message: format!("the extension {} can register a hook for the call", quoted(&extension.name)),
        path: Some(extension.path.clone()),
        line: None,
    }));
    factors
}

fn of_hook(hook: &ResolvedHook, power: &str) -> PermissionFactor {
    PermissionFactor {
        kind: PermissionFactorKind::Hook,
        message: format!("the `{}` hook in {} {power}", hook.event, quoted(&hook.path.to_string_lossy())),
        path: Some(hook.path.clone()),
        line: Some(hook.line),
    }
}

/// `--agent` takes an agent's id or its name.
fn is_of_chosen_agent(judge: &Judge<'_>, hook: &ResolvedHook) -> bool {
    judge.session(Only).about(Agent).filter_map(|rule| rule.pattern.as_deref()).any(|chosen| {
        let mut agents = judge.state.agents.iter().filter(|agent| agent.path == hook.path);
        agents.any(|agent| agent.id.eq_ignore_ascii_case(chosen) || agent.display_name.eq_ignore_ascii_case(chosen))
    })
}
