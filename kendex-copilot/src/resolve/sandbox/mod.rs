//! Joins the user's `sandbox`, the flags and the policy's `sandbox`, which can only tighten the user's.
//!
//! `paths` says what can be reached, and `host` whether this machine can enforce that.

mod host;
mod paths;

use super::facts::{Fact, Site};
use super::reader::Reader;
use super::{Context, PermissionSource, Sandbox, SandboxAccess, SandboxEnforcement};
use crate::model::settings::SandboxSettings;
use crate::syntax::json;
use crate::{Map, Platform};

/// The two files that have a say.
struct Layers {
    user: SandboxSettings,
    policy: SandboxSettings,
}

impl Layers {
    /// A switch that opens something is on unless either file switches it off.
    fn opens(&self, switch: fn(&SandboxSettings) -> Option<bool>) -> bool {
        ![switch(&self.user), switch(&self.policy)].contains(&Some(false))
    }

    /// A switch that confines something is on unless the user switches it off, and the policy lets them.
    fn confines(&self, switch: fn(&SandboxSettings) -> Option<bool>) -> bool {
        switch(&self.user) != Some(false) || switch(&self.policy) == Some(true)
    }

    fn allowed_hosts(&self) -> Option<Vec<String>> {
        match (&self.user.allowed_hosts[..], &self.policy.allowed_hosts[..]) {
            ([], []) => None,
            (hosts, []) | ([], hosts) => Some(hosts.into()),
            (of_user, of_policy) => {
                let of_policy: std::collections::HashSet<_> = of_policy.iter().collect();
                Some(of_user.iter().filter(|host| of_policy.contains(host)).cloned().collect())
            }
        }
    }
}

pub(super) fn resolve(context: &Context<'_>, reader: &mut Reader<'_>) -> Sandbox {
    let user = if context.rules.sandbox_setting { context.settings.sandbox() } else { of_host(context, reader) };
    let layers = Layers { user, policy: context.policy.sandbox() };
    let flag = context.flags.switch("--sandbox", "--no-sandbox");
    // cases/permissions/sandbox-policy
    let enabled_by = match (layers.policy.enabled, flag, layers.user.enabled) {
        (Some(true), ..) => Some(PermissionSource::Policy),
        (_, Some(true), _) => Some(PermissionSource::Flag),
        (_, None, Some(true)) if !context.rules.sandbox_setting => Some(PermissionSource::Flag),
        (_, None, Some(true)) => Some(PermissionSource::Setting),
        _ => None,
    };
    let home = if enabled_by == Some(PermissionSource::Policy) { &layers.policy } else { &layers.user };
    let path = home.path().filter(|_| home.span.is_some() || home.enabled.is_some());
    let site = Site::new(path.as_deref()).at(home.span).of_key("sandbox");
    let mut sandbox = Sandbox {
        enabled_by,
        path,
        line: home.span.map(|span| span.start.line),
        paths: paths::listed(context, reader, &layers),
        confines_file_tools: Some(false),
        confines_mcp_servers: layers.confines(|file| file.mcp_servers),
        confines_lsp_servers: layers.confines(|file| file.lsp_servers),
        can_search: Some(true),
        allow_bypass: layers.opens(|file| file.allow_bypass),
        allow_dev_tools: layers.opens(|file| file.dev_tools),
        allow_outbound: layers.opens(|file| file.allow_outbound),
        allow_local_network: layers.opens(|file| file.allow_local_network),
        allowed_hosts: layers.allowed_hosts(),
        blocked_hosts: [&layers.user.blocked_hosts[..], &layers.policy.blocked_hosts].concat(),
        masked_variables: layers.user.masked_variables.clone(),
        ..Sandbox::default()
    };
    if enabled_by.is_some() {
        sandbox.paths.extend(paths::built_in(context, reader, &layers));
        enforce(&mut sandbox, context, reader, site);
    } else if layers.user.restricts() && layers.user.enabled.is_none() && flag.is_none() {
        reader.note(site, Fact::SandboxNeverEnabled);
    }
    sandbox
}

/// An SDK session's `sandboxConfig`, which is as binding as `--sandbox` (tests/live/test_sdk_options.py).
fn of_host(context: &Context<'_>, reader: &mut Reader<'_>) -> SandboxSettings {
    let config = context.options.sdk.as_ref().and_then(|sdk| sdk.sandbox_config.clone());
    let Some(config) = config else { return SandboxSettings::default() };
    let text = json::write(Map::from_iter([("sandbox", config.into())]));
    let read = reader.parse_text(&text.into(), None, |text, parsing| {
        Some(SandboxSettings::of(&json::parse_object(text, json::Dialect::Strict).ok()?, &parsing.findings))
    });
    SandboxSettings { span: None, ..read.unwrap_or_default() }
}

/// Fills in what depends on the machine (tests/live/test_sandbox.py).
fn enforce(sandbox: &mut Sandbox, context: &Context<'_>, reader: &mut Reader<'_>, site: Site) {
    use SandboxEnforcement::{Broken, Enforced, Ignored, Unknown};
    let is_measured = context.rules.measured_sandbox && context.options.platform == Platform::Linux;
    let needs_network = sandbox.allow_outbound || sandbox.allow_local_network;
    let missing = is_measured.then(|| host::missing_programs(context, reader, needs_network)).flatten();
    let is_demanded = sandbox.enabled_by != Some(PermissionSource::Setting);
    sandbox.enforcement = match missing.as_deref() {
        None => Unknown,
        Some([]) => Enforced,
        Some([host::BUBBLEWRAP, ..]) if !is_demanded => Ignored,
        Some(_) => Broken,
    };
    sandbox.missing_programs = missing.into_iter().flatten().map(Into::into).collect();
    sandbox.confines_file_tools = match sandbox.enforcement {
        Unknown => (is_measured && is_demanded).then_some(true),
        known => Some(known != Ignored),
    };
    sandbox.can_search = match sandbox.enforcement {
        Enforced => can_search(sandbox, context, reader, &site),
        Unknown => None,
        known => Some(known == Ignored),
    };
    if !sandbox.missing_programs.is_empty() {
        let (missing, is_ignored) = (sandbox.missing_programs.clone(), sandbox.enforcement == Ignored);
        reader.note(site, Fact::SandboxUnsupported { missing, is_ignored });
    }
}

/// Copilot unpacks its search program into its cache, and does not open that folder to the sandbox.
fn can_search(sandbox: &Sandbox, context: &Context<'_>, reader: &mut Reader<'_>, site: &Site) -> Option<bool> {
    // Searches were seen to work under each of these.
    if !sandbox.allow_dev_tools || context.options.variable("USE_BUILTIN_RIPGREP") == Some("false") {
        return None;
    }
    let cache = context.options.variable("XDG_CACHE_HOME").map(|folder| context.places.at_cwd(folder));
    let cache = cache.or_else(|| Some(context.places.roots.home.as_ref()?.join(".cache")))?;
    let folder = paths::real(reader, &cache.join("copilot"));
    match sandbox.entry_for(&folder).map(|entry| entry.access) {
        Some(SandboxAccess::Read | SandboxAccess::Write) => Some(true),
        Some(SandboxAccess::Unknown) => None,
        None if sandbox.paths.iter().any(|entry| entry.path.starts_with(&folder)) => None,
        _ => {
            reader.note(site.clone(), Fact::SandboxHidesSearch { folder });
            Some(false)
        }
    }
}
