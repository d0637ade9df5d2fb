//! Gathers the rules of permission from flags, settings, saved approvals and policy. `question` applies them.

mod flags;
pub(super) mod managed;
mod question;
mod rule;
mod saved;

use std::path::{Path, PathBuf};

pub(super) use flags::note_idle_patterns;
pub use question::{Permission, PermissionDecision, PermissionFactor, PermissionFactorKind};
pub use rule::{PermissionEffect, PermissionRule, PermissionSource, PermissionSubject};

use super::reader::Reader;
use super::{Context, settings};
use crate::Mode;
use crate::model::settings::check_as_users;
use crate::syntax::json;
use crate::vocabulary::permission::kind_and_argument;
use PermissionEffect::{Allow, Deny, Only};
use PermissionSubject::{Mcp, Url};
use managed::ManagedPermissions;
use rule::RuleOrigin;

pub(super) fn resolve(context: &Context<'_>, reader: &mut Reader<'_>) -> Vec<PermissionRule> {
    let mut rules = context.policy.permissions().rules.clone();
    rules.extend(denials_of_host(context, reader));
    rules.extend(flags::rules(context, reader));
    if !is_bypass_disabled(context) {
        rules.extend(flags::bypasses(context));
        rules.extend(starting_mode(context));
    }
    rules.extend(url_settings(context));
    rules.extend(saved::rules(context, reader));
    if context.policy.permissions().disables_bypass {
        rules.retain(|rule| !allows_whole_server(rule));
    }
    rules.extend(default_folders(context).iter().map(|folder| RuleOrigin::BUILT_IN.allow_folder(reader, folder)));
    rules
}

/// An SDK session's `managedSettings`. What those do not deny is left to the host (tests/live/test_sdk_options.py).
fn denials_of_host(context: &Context<'_>, reader: &mut Reader<'_>) -> Vec<PermissionRule> {
    let Some(settings) = context.options.sdk.as_ref().and_then(|sdk| sdk.managed_settings.clone()) else {
        return Vec::new();
    };
    let read = reader.parse_text(&json::write(settings).into(), None, |text, parsing| {
        let document = json::parse_object(text, json::Dialect::Strict).ok()?;
        if let Err(faults) = check_as_users("permissions", document.get("permissions")?) {
            parsing.findings.reject(faults, "the host's `managedSettings` cannot be judged");
            return None;
        }
        Some(ManagedPermissions::read(&document, Path::new(""), &parsing.findings).rules)
    });
    let denials = read.into_iter().flatten().filter(|rule| matches!(rule.effect, Deny | Only));
    denials.map(|rule| PermissionRule { path: None, line: None, ..rule }).collect()
}

/// The policy takes that for a bypass too, though the user's own setting does not (cases/permissions/policy-bypass-servers).
fn allows_whole_server(rule: &PermissionRule) -> bool {
    let names_no_tool = rule.pattern.as_deref().is_some_and(|pattern| kind_and_argument(pattern).1.is_none());
    (rule.effect, rule.subject) == (Allow, Mcp) && rule.source != PermissionSource::Policy && names_no_tool
}

fn default_folders(context: &Context<'_>) -> Vec<PathBuf> {
    let temporary = context.temporary_folder().filter(|_| !context.flags.has("--disallow-temp-dir"));
    [context.places.roots.cwd.clone()].into_iter().chain(temporary).collect()
}

/// The user or the policy can take the effect from every `--allow-all…` (cases/permissions/bypass-disabled).
fn is_bypass_disabled(context: &Context<'_>) -> bool {
    let of_user =
        context.settings.user.get("permissions").and_then(|set| set.value.get("disableBypassPermissionsMode"));
    of_user.is_some() || context.policy.permissions().disables_bypass
}

/// A session on a terminal can start with everything allowed (cases/permissions/default-mode).
fn starting_mode(context: &Context<'_>) -> Vec<PermissionRule> {
    const KEY: &str = "defaultPermissionMode";
    let policy = context.policy.permissions();
    if context.flags.mode != Mode::Interactive {
        return Vec::new();
    }
    if let Some(rules) = &policy.starting_mode {
        return rules.clone();
    }
    let Some(setting) = context.settings.user.get(KEY) else { return Vec::new() };
    let origin = RuleOrigin::file(PermissionSource::Setting, &setting.path, KEY, setting.span.start.line);
    origin.rules_of_mode(setting.value.as_str().unwrap_or_default())
}

/// A repository's `allowedUrls` never counts, and its `deniedUrls` only interactively
/// (cases/permissions/url-settings).
fn url_settings(context: &Context<'_>) -> Vec<PermissionRule> {
    let settings =
        if context.rules.repository_session_keys { &context.settings.effective } else { &context.settings.user };
    let mut rules = Vec::new();
    for (key, effect) in [("deniedUrls", Deny), ("allowedUrls", Allow)] {
        for part in settings::parts(settings, key) {
            let origin = RuleOrigin::file(PermissionSource::Setting, &part.path, key, part.span.start.line);
            rules.extend(part.value.as_str().map(|url| origin.rule(effect, Url, Some(url))));
        }
    }
    rules
}
