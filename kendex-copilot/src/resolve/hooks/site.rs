//! How Copilot starts a command hook: its shell, its folder and its variables (tests/live/test_hook_kit.py).

use std::path::{Path, PathBuf};

use super::HookSource;
use crate::diagnostic::sha256;
use crate::model::CommandHook;
use crate::paths::normalize;
use crate::resolve::plugins::Plugin;
use crate::resolve::{Context, Options};
use crate::shell::Dialect;
use crate::{Map, Platform, Value};

/// Each of these holds the project's root, for hooks.
pub(in crate::resolve) const PROJECT_VARIABLES: [&str; 2] = ["COPILOT_PROJECT_DIR", "CLAUDE_PROJECT_DIR"];
/// Each of these holds a plugin's folder, for that plugin's hooks and servers.
pub(in crate::resolve) const PLUGIN_VARIABLES: [&str; 3] = ["PLUGIN_ROOT", "COPILOT_PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT"];
/// Each of these holds the folder in which a plugin may keep files.
pub(in crate::resolve) const DATA_VARIABLES: [&str; 2] = ["COPILOT_PLUGIN_DATA", "CLAUDE_PLUGIN_DATA"];
/// The folder of a hook file. A hook in settings, a manifest, an agent or policy does not get it.
pub(in crate::resolve) const HOOK_FOLDER_VARIABLE: &str = "COPILOT_HOOK_DIR";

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

/// A command hook, with what Copilot tells it about its place.
pub(crate) struct HookSite {
    pub(crate) entry: CommandHook,
    pub(in crate::resolve) project: PathBuf,
    pub(in crate::resolve) plugin_folder: Option<PathBuf>,
    /// The variables that it gets on top of Copilot's own environment.
    pub(crate) env: Map<String>,
    /// Those of them that name the folders of the project and the plugin.
    folder_variables: Vec<(&'static str, String)>,
    /// The names that `--secret-env-vars` gives.
    secret_variables: Vec<String>,
}

impl HookSite {
    pub(in crate::resolve) fn new(context: &Context<'_>, source: &HookSource, entry: &CommandHook) -> Self {
        let project = source.project(context).to_owned();
        let plugin = source.plugin.map(|index| &context.plugins[index]);
        let plugin_folder = plugin.map(|plugin| plugin.row.path.clone());
        let folders: [(&[&str], _); 3] = [
            (&PROJECT_VARIABLES, Some(text(&project))),
            (&PLUGIN_VARIABLES, plugin_folder.as_deref().map(text)),
            (&DATA_VARIABLES, plugin.and_then(|plugin| data_folder(context, plugin)).as_deref().map(text)),
        ];
        let named = folders.iter().flat_map(|(names, folder)| names.iter().map(move |name| (*name, folder)));
        let folder_variables = named.filter_map(|(name, folder)| Some((name, folder.clone()?))).collect();
        let secret_variables = context.flags.items("--secret-env-vars").map(String::from).collect();
        let site = Self {
            entry: entry.clone(),
            project,
            plugin_folder,
            env: Map::default(),
            folder_variables,
            secret_variables,
        };
        Self { env: site.environment(source, context.options), ..site }
    }

    /// The hook's own `env` beats the first two variables, and loses to the rest.
    fn environment(&self, source: &HookSource, options: &Options) -> Map<String> {
        let mut env = Map::from_iter([("COPILOT_CLI_BINARY_VERSION", options.cli_version.to_string())]);
        let hook_folder = source.path.parent().filter(|_| source.is_hook_file);
        env.extend(hook_folder.map(|folder| (HOOK_FOLDER_VARIABLE, text(folder))));
        let own = self.entry.env.iter().flat_map(Map::iter);
        env.extend(own.map(|(name, value)| (name, self.with_plugin_variables(value))));
        env.insert("COPILOT_CLI", "1");
        env.extend(self.folder_variables.iter().cloned());
        env.extend(options.variable("GITHUB_COPILOT_GITHUB_TOKEN").map(|token| ("GITHUB_TOKEN", token.into())));

        // Copilot keeps git from using a bare repository that the checkout may hold.
        let git_settings = env.get("GIT_CONFIG_COUNT").map(String::as_str).or(options.variable("GIT_CONFIG_COUNT"));
        let next: u16 = git_settings.and_then(|count| count.parse().ok()).unwrap_or_default();
        env.insert("GIT_CONFIG_COUNT", (u32::from(next) + 1).to_string());
        env.insert(format!("GIT_CONFIG_KEY_{next}"), "safe.bareRepository");
        env.insert(format!("GIT_CONFIG_VALUE_{next}"), "explicit");
        env
    }

    /// Whether the hook goes without this variable of Copilot's own environment.
    pub(crate) fn withholds(&self, name: &str) -> bool {
        let is_secret = WITHHELD.contains(&name)
            || WITHHELD_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
            || self.secret_variables.iter().any(|secret| secret == name);
        is_secret && self.env.get(name).is_none()
    }

    /// A plugin's hook starts in the plugin, yet its `cwd` is taken from the project.
    pub(crate) fn folder(&self) -> PathBuf {
        match self.cwd() {
            Some(cwd) => normalize(self.project.join(self.with_plugin_variables(cwd))),
            None => self.plugin_folder.as_ref().unwrap_or(&self.project).clone(),
        }
    }

    pub(in crate::resolve) fn cwd(&self) -> Option<&str> {
        self.entry.cwd.as_deref().filter(|cwd| !cwd.is_empty())
    }

    /// The program and its arguments. None if the hook has no command for this platform.
    pub(crate) fn process(&self, platform: Platform) -> Option<(String, Vec<String>)> {
        let expand = |text: &String| self.with_plugin_variables(text);
        if let Some(program) = &self.entry.exec {
            return Some((expand(program), self.entry.args.iter().flatten().map(expand).collect()));
        }
        let line = expand(self.entry.command_on(platform)?);
        let (shell, flags) = match (self.dialect(platform), platform) {
            (Dialect::PowerShell, _) => ("pwsh.exe", ["-nop", "-nol", "-c"]),
            (Dialect::Bash, Platform::Windows) => ("bash", BASH_FLAGS),
            (Dialect::Bash, _) => ("/bin/bash", BASH_FLAGS),
        };
        Some((shell.into(), flags.into_iter().map(String::from).chain([line]).collect()))
    }

    /// cases/windows/hook-commands
    pub(in crate::resolve) fn dialect(&self, platform: Platform) -> Dialect {
        let is_powershell = platform == Platform::Windows && !self.entry.needs_bash_on_windows();
        if is_powershell { Dialect::PowerShell } else { Dialect::Bash }
    }

    /// In a plugin's hooks, Copilot itself replaces `${PLUGIN_ROOT}` and its kin, before any shell sees them.
    pub(in crate::resolve) fn with_plugin_variables(&self, written: &str) -> String {
        let variables = self.folder_variables.iter().filter(|_| self.plugin_folder.is_some());
        variables.fold(written.into(), |text, (name, value)| text.replace(&format!("${{{name}}}"), value))
    }
}

fn text(folder: &Path) -> String {
    folder.to_string_lossy().into()
}

/// A plugin without a marketplace is known by a hash of where it came from.
fn data_folder(context: &Context<'_>, plugin: &Plugin) -> Option<PathBuf> {
    let all = context.places.roots.config_folder.as_ref()?.join("plugin-data");
    if let Some(marketplace) = &plugin.row.marketplace {
        return Some(all.join(marketplace).join(&plugin.row.name));
    }
    let given = plugin.installed_from.as_ref();
    let text = |key| given.and_then(|source| source.get(key)?.as_str()).unwrap_or_default();
    let (folder, reference) = (plugin.row.path.to_string_lossy(), [("ref", text("ref")), ("path", text("path"))]);
    let source = match (given.and_then(Value::as_str), text("source")) {
        (Some(repository), _) => [[("source", "github"), ("repo", repository)], reference].concat(),
        (None, "github") => [[("source", "github"), ("repo", text("repo"))], reference].concat(),
        (None, "url") => [[("source", "url"), ("url", text("url"))], reference].concat(),
        (None, "local") => vec![("source", "local"), ("path", text("path"))],
        (None, _) => vec![("source", "local"), ("path", &folder)],
    };
    Some(all.join("_direct").join(sha256(Value::from(Map::from_iter(source)).to_string().as_bytes())))
}
