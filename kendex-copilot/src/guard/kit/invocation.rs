//! The process that Copilot starts for a command hook (tests/live/test_hook_kit.py).

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::model::CommandHook;
use crate::paths::normalize;
use crate::resolve::{HookSite, hook_site};
use crate::{Error, Map, Options, Platform, ResolvedHook, Result};

const DEFAULT_TIMEOUT_SEC: f64 = 30.0;
const BASH_FLAGS: [&str; 3] = ["--norc", "--noprofile", "-c"];

/// What Copilot keeps from a hook. `GH_TOKEN` and the tokens of other programs are not among them.
const WITHHELD: &[&str] = &[
    "ANTHROPIC_API_KEY",
    "AZURE_OPENAI_API_ENDPOINT",
    "AZURE_OPENAI_API_KEY",
    "CAPI_HMAC_KEY",
    "COPILOT_FEEDBACK_API_URL",
    "COPILOT_GITHUB_TOKEN",
    "COPILOT_OFFLINE",
    "COPILOT_PROVIDER_API_KEY",
    "COPILOT_PROVIDER_API_KEY_COMMAND",
    "COPILOT_PROVIDER_AZURE_API_VERSION",
    "COPILOT_PROVIDER_BASE_URL",
    "COPILOT_PROVIDER_BEARER_TOKEN",
    "COPILOT_PROVIDER_HEADERS",
    "COPILOT_PROVIDER_MAX_OUTPUT_TOKENS",
    "COPILOT_PROVIDER_MAX_PROMPT_TOKENS",
    "COPILOT_PROVIDER_MODEL_ID",
    "COPILOT_PROVIDER_TYPE",
    "COPILOT_PROVIDER_WIRE_API",
    "COPILOT_PROVIDER_WIRE_MODEL",
    "GITHUB_COPILOT_API_TOKEN",
    "GITHUB_COPILOT_GITHUB_TOKEN",
    "GITHUB_MCP_SERVER_TOKEN",
    "GITHUB_PERSONAL_ACCESS_TOKEN",
    "GITHUB_TOKEN",
    "OPENAI_API_KEY",
    "OPENAI_BASE_URL",
];
const WITHHELD_PREFIXES: [&str; 2] = ["OTEL_", "COPILOT_OTEL_"];

/// How Copilot starts a hook. It then writes the payload to the process's standard input, and closes that.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct HookInvocation {
    /// The shell, or the program of `exec`. A bare name is looked for on `PATH`.
    pub program: String,
    /// Its arguments.
    pub args: Vec<String>,
    /// The folder in which it starts.
    pub cwd: PathBuf,
    /// The variables that it gets on top of Copilot's own environment.
    pub env: Map<String>,
    /// The variables of Copilot's own environment that it does not get.
    pub unset: Vec<String>,
    /// The seconds after which Copilot ends it.
    pub timeout_sec: f64,
}

crate::diagnostic::debug_showing!(HookInvocation: program, args, cwd, unset, timeout_sec);

/// Says how Copilot would start a hook that `resolve(dir, options)` lists, whether or not the hook is active.
///
/// It fails if the hook is no longer in its file, is no command, or has no command for `options.platform`.
pub fn hook_invocation(dir: impl AsRef<Path>, hook: &ResolvedHook, options: &Options) -> Result<HookInvocation> {
    let site = hook_site(dir.as_ref(), hook, options)?;
    let (program, args) = command_line(&site.entry, options.platform).ok_or_else(|| {
        Error::invalid(format!("the hook has no command for {}, so it fails there", options.platform)).at(&hook.path)
    })?;
    let expand = |text: &str| with_plugin_variables(text, &site);
    // A plugin's hook starts in the plugin, yet its `cwd` is taken from the project.
    let cwd = match site.entry.cwd.as_deref().filter(|cwd| !cwd.is_empty()) {
        Some(cwd) => normalize(site.project.join(expand(cwd))),
        None => site.plugin.as_ref().map_or(&site.project, |plugin| &plugin.root).clone(),
    };
    let env = environment(&site, options);
    let is_withheld = |name: &&str| {
        WITHHELD.contains(name)
            || WITHHELD_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
            || site.secret_variables.iter().any(|secret| secret == name)
    };
    let unset = options.variable_names().into_iter().filter(is_withheld).filter(|name| env.get(name).is_none());
    Ok(HookInvocation {
        program: expand(program),
        args: args.into_iter().map(expand).collect(),
        cwd,
        unset: unset.map(String::from).collect(),
        env,
        timeout_sec: site.entry.timeout_sec.or(site.entry.timeout).unwrap_or(DEFAULT_TIMEOUT_SEC),
    })
}

fn command_line(hook: &CommandHook, platform: Platform) -> Option<(&str, Vec<&str>)> {
    if let Some(program) = &hook.exec {
        return Some((program, hook.args.iter().flatten().map(String::as_str).collect()));
    }
    let line = hook.command_on(platform)?;
    // cases/windows/hook-commands
    let (shell, flags) = match platform {
        Platform::Windows if hook.needs_bash_on_windows() => ("bash", BASH_FLAGS),
        Platform::Windows => ("pwsh.exe", ["-nop", "-nol", "-c"]),
        _ => ("/bin/bash", BASH_FLAGS),
    };
    Some((shell, flags.into_iter().chain([line.as_str()]).collect()))
}

/// The hook's own `env` beats the first two variables, and loses to the rest.
fn environment(site: &HookSite, options: &Options) -> Map<String> {
    let mut env = Map::from_iter([("COPILOT_CLI_BINARY_VERSION", options.cli_version.to_string())]);
    env.extend(site.hook_folder.as_deref().map(|folder| ("COPILOT_HOOK_DIR", text(folder))));
    let own = site.entry.env.iter().flat_map(Map::iter);
    env.extend(own.map(|(name, value)| (name, with_plugin_variables(value, site))));
    env.insert("COPILOT_CLI", "1");
    env.extend(folder_variables(site));
    env.extend(options.variable("GITHUB_COPILOT_GITHUB_TOKEN").map(|token| ("GITHUB_TOKEN", token.into())));

    // Copilot keeps git from using a bare repository that the checkout may hold.
    let git_settings = env.get("GIT_CONFIG_COUNT").map(String::as_str).or(options.variable("GIT_CONFIG_COUNT"));
    let next: u16 = git_settings.and_then(|count| count.parse().ok()).unwrap_or_default();
    env.insert("GIT_CONFIG_COUNT", (u32::from(next) + 1).to_string());
    env.insert(format!("GIT_CONFIG_KEY_{next}"), "safe.bareRepository");
    env.insert(format!("GIT_CONFIG_VALUE_{next}"), "explicit");
    env
}

fn folder_variables(site: &HookSite) -> Vec<(&'static str, String)> {
    let plugin = site.plugin.as_ref();
    let folders: [(&[&str], _); 3] = [
        (&["COPILOT_PROJECT_DIR", "CLAUDE_PROJECT_DIR"], Some(&site.project)),
        (&["PLUGIN_ROOT", "COPILOT_PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT"], plugin.map(|plugin| &plugin.root)),
        (&["COPILOT_PLUGIN_DATA", "CLAUDE_PLUGIN_DATA"], plugin.and_then(|plugin| plugin.data.as_ref())),
    ];
    let named = folders.into_iter().flat_map(|(names, folder)| names.iter().zip(std::iter::repeat(folder)));
    named.filter_map(|(name, folder)| Some((*name, text(folder?)))).collect()
}

/// In a plugin's hooks, Copilot itself replaces `${PLUGIN_ROOT}` and its kin, before any shell sees them.
fn with_plugin_variables(written: &str, site: &HookSite) -> String {
    let variables = folder_variables(site).into_iter().filter(|_| site.plugin.is_some());
    variables.fold(written.into(), |text, (name, value)| text.replace(&format!("${{{name}}}"), &value))
}

fn text(folder: &Path) -> String {
    folder.to_string_lossy().into()
}
