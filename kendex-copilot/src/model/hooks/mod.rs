//! Hook documents, in Copilot's shape and Claude's.

mod key;
mod matchers;
mod meant;
mod read;
mod write;

use serde::{Deserialize, Serialize};

use crate::diagnostic::debug_showing;
pub(crate) use matchers::{TOOL_KEYS, as_choice, is_word_character};
pub(crate) use meant::{
    CLAUDE_EVENTS, INTO_AN_EVENT, events_without_wrapper, own_command, skip_other_json, twin_of, unknown_event,
    would_all_load, would_load,
};
pub(crate) use read::{HookPlace, PlacedHook, lost_with, read_events, read_file};

use super::Parsed;
use crate::syntax::{Members, json};
use crate::{EventSpelling, HookEvent, Map, Platform, Value};

/// The key, which Copilot ignores, that names the installed hook to which an entry of a plugin's hook file belongs.
pub(crate) const INSTALLED_AS: &str = "installedAs";

/// A `*.json` file in a hooks folder.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct HookFile {
    /// Switches off the hooks of this file alone.
    pub disable_all_hooks: Option<bool>,
    /// The hooks.
    pub hooks: Hooks,
    /// The keys that Copilot ignores.
    pub extra: Map,
}

/// The value of a `hooks` key, in a hook file, a settings file, a plugin manifest or an agent.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Hooks {
    /// The lists, in the order of the file.
    pub events: Vec<EventHooks>,
    /// The keys that name no event of Copilot's.
    pub extra: Map,
}

debug_showing!(Hooks: events);

/// The list under one event's key.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct EventHooks {
    /// The event.
    pub event: HookEvent,
    /// How its key is written.
    #[serde(default)]
    pub spelling: EventSpelling,
    /// The entries, in run order.
    pub entries: Vec<HookEntry>,
}

/// One item of an event's list.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "nearly every entry is the large one")]
pub enum HookEntry {
    /// Runs a program.
    Command(CommandHook),
    /// Posts the payload to a URL.
    Http(HttpHook),
    /// Submits a prompt when an interactive session starts.
    Prompt(PromptHook),
    /// Claude's shape: entries under one matcher.
    Group(HookGroup),
    /// An entry that Copilot skips, kept so that writing loses nothing.
    Skipped(SkippedHook),
}

/// A hook that runs a shell command or a program.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct CommandHook {
    /// The command for Bash.
    pub bash: Option<String>,
    /// The command for PowerShell.
    pub powershell: Option<String>,
    /// The command for whichever of those two is absent.
    pub command: Option<String>,
    /// The command on Linux, before all others.
    pub linux: Option<String>,
    /// The command on macOS, before all others.
    pub osx: Option<String>,
    /// The command on Windows, before all others.
    pub windows: Option<String>,
    /// A program to start without a shell, in place of any command.
    pub exec: Option<String>,
    /// The arguments of `exec`.
    pub args: Option<Vec<String>>,
    /// The working folder, relative to the root.
    pub cwd: Option<String>,
    /// More environment variables, taken literally.
    pub env: Option<Map<String>>,
    /// Which calls it is for. Absent means all.
    pub matcher: Option<String>,
    /// Seconds until Copilot gives up on it.
    pub timeout_sec: Option<f64>,
    /// Claude's name for `timeoutSec`, which counts when that is absent.
    pub timeout: Option<f64>,
    /// The keys that Copilot ignores.
    pub extra: Map,
}

debug_showing!(CommandHook: bash, powershell, command, linux, osx, windows, exec, args, cwd, matcher, timeout_sec);

/// A hook that posts its payload.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct HttpHook {
    /// Where to post.
    pub url: String,
    /// More request headers.
    pub headers: Option<Map<String>>,
    /// The variables that header values may name.
    pub allowed_env_vars: Option<Vec<String>>,
    /// Which calls it is for. Absent means all.
    pub matcher: Option<String>,
    /// Seconds until Copilot gives up on it.
    pub timeout_sec: Option<f64>,
    /// Claude's name for `timeoutSec`, which counts when that is absent.
    pub timeout: Option<f64>,
    /// The keys that Copilot ignores.
    #[serde(default)]
    pub extra: Map,
}

debug_showing!(HttpHook: url, allowed_env_vars, matcher, timeout_sec);

/// A hook that submits a prompt.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PromptHook {
    /// The text.
    pub prompt: String,
    /// The keys that Copilot ignores.
    #[serde(default)]
    pub extra: Map,
}

/// Entries that share a matcher.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct HookGroup {
    /// The matcher of each entry that has none of its own.
    pub matcher: Option<String>,
    /// The entries. A group among them makes Copilot drop the file.
    pub hooks: Vec<HookEntry>,
    /// The keys that Copilot ignores.
    pub extra: Map,
}

/// An entry that Copilot skips.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SkippedHook {
    /// The entry as written.
    pub value: Value,
}

debug_showing!(SkippedHook: );

impl EventHooks {
    /// Entries under the event's camelCase key.
    pub fn new(event: HookEvent, entries: Vec<HookEntry>) -> Self {
        Self { event, spelling: EventSpelling::Camel, entries }
    }
}

/// Whether a hook's command is the bare name of a shell, which then reads the payload as its script.
pub(crate) fn is_only_a_shell(command: &str) -> bool {
    let name = command.trim_start_matches("/usr").trim_start_matches("/bin/").trim_end_matches(".exe");
    crate::shell::is_shell(name)
}

impl CommandHook {
    /// Whether it has no command for any platform. Only a policy file can load such a hook.
    pub(crate) fn is_blank(&self) -> bool {
        [Platform::Linux, Platform::Macos, Platform::Windows]
            .into_iter()
            .all(|platform| self.command_on(platform).is_none())
    }

    /// A hook that runs this Bash command for every call.
    pub fn new(bash: impl Into<String>) -> Self {
        Self { bash: Some(bash.into()), ..Self::default() }
    }

    /// The command or program that runs on a platform.
    pub(crate) fn command_on(&self, platform: Platform) -> Option<&String> {
        let (own, shell) = match platform {
            Platform::Linux => (&self.linux, &self.bash),
            Platform::Macos => (&self.osx, &self.bash),
            Platform::Windows => (&self.windows, &self.powershell),
        };
        [&self.exec, own, shell, &self.command, &self.bash].into_iter().find_map(Option::as_ref)
    }

    /// Whether Windows has only the `bash` command to run, which needs bash on the PATH (cases/windows/hook-commands).
    pub(crate) fn needs_bash_on_windows(&self) -> bool {
        self.bash.is_some()
            && [&self.exec, &self.windows, &self.powershell, &self.command].iter().all(|own| own.is_none())
    }
}

impl HttpHook {
    /// A hook that posts every call to this URL.
    pub fn new(url: impl Into<String>) -> Self {
        Self { url: url.into(), ..Self::default() }
    }
}

impl PromptHook {
    /// A hook that submits this text.
    pub fn new(prompt: impl Into<String>) -> Self {
        Self { prompt: prompt.into(), extra: Map::new() }
    }
}

impl HookEntry {
    pub(crate) fn installed_as(&self) -> Option<&str> {
        match self {
            Self::Command(CommandHook { extra, .. }) | Self::Http(HttpHook { extra, .. }) => {
                extra.get(INSTALLED_AS)?.as_str()
            }
            _ => None,
        }
    }

    pub(crate) fn matcher(&self) -> Option<&str> {
        match self {
            Self::Command(CommandHook { matcher, .. }) | Self::Http(HttpHook { matcher, .. }) => matcher.as_deref(),
            _ => None,
        }
    }
}

/// Reads a hook file as Copilot does.
pub fn parse_hook_file(text: &str) -> Parsed<HookFile> {
    Parsed::read(text, |text, parsing| read_file(text, HookPlace::File, parsing).map(|read| read.file))
}

/// Writes a hook file, with `"version": 1`.
pub fn write_hook_file(file: &HookFile) -> String {
    let members = Members::default().with("version", 1).maybe("disableAllHooks", &file.disable_all_hooks);
    json::write(members.with("hooks", file.hooks.to_map()).finish(&file.extra))
}
