//! What to install, in portable form: Claude's names for events and tools, and classes for models.

use std::borrow::Cow;
use std::path::PathBuf;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

use super::DeclarationKind;
use crate::diagnostic::debug_showing;
use crate::model::{McpTransport, PluginManifest};
use crate::{Diagnostic, EventSpelling, Map, Value};

/// Everything that one owner wants in a scope.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Declarations {
    /// Custom agents.
    pub agents: Vec<AgentDeclaration>,
    /// Skills.
    pub skills: Vec<SkillDeclaration>,
    /// Hooks for every agent.
    pub hooks: Vec<HookDeclaration>,
    /// MCP servers.
    pub mcp_servers: Vec<McpServerDeclaration>,
    /// Whether each of Copilot's own servers is on, by name.
    pub built_in_mcp_servers: Map<bool>,
    /// Whether each plugin is on, by `NAME@MARKETPLACE`.
    pub plugins: Map<bool>,
    /// Copilot's model selector for each class: `top`, `standard`, `light` and `fast`.
    pub model_bindings: Map<String>,
    /// Items that are declared but cannot be installed. An installed copy of one stays as it is.
    pub unusable: Vec<UnusableDeclaration>,
    /// Warnings from reading the declarations, which a plan passes on.
    pub diagnostics: Vec<Diagnostic>,
    /// Items in Copilot's own formats, which are installed as they are.
    pub native: Vec<NativeDeclaration>,
    /// For the scope `plugin`: its name, version and description. Without it, a new plugin is named after its folder.
    pub manifest: Option<PluginManifest>,
    /// The files that items were read from. With them, a plan can tell that Copilot reads an item already.
    pub sources: Vec<DeclarationSource>,
    /// The `deny` and `ask` rules of the settings that were imported from Claude Code. A merge holds the imported hooks
    /// of every set to them.
    pub never_approve: Vec<String>,
}

/// An item in Copilot's own format. It keeps its name, and only the paths in its commands change.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct NativeDeclaration {
    /// An agent, skill, hook, MCP or language server, extension, command, or instructions.
    pub kind: DeclarationKind,
    /// Its path in the folder of its kind, without the suffix. For an agent, with `--` in place of `/`.
    pub name: String,
    /// Its files, with paths such as `agents/NAME.agent.md` or `skills/NAME/SKILL.md`.
    #[serde(default)]
    pub files: Vec<InstallFile>,
    /// For a server, the value under its name.
    pub entry: Option<Value>,
    /// If false, the files that Copilot would load are renamed `.disabled`, and a server has no entry.
    #[serde(default = "on")]
    pub enabled: bool,
    /// For a hook, an agent or a server: the other files that its commands need. Paths start at a project's root, with
    /// `.github` for the folder that holds `agents`, as in `tools/gate.sh` or `.github/servers/db.py`.
    #[serde(default)]
    pub support: Vec<InstallFile>,
}

impl NativeDeclaration {
    /// An enabled item with these files. A server has none, and needs an `entry`.
    pub fn new(kind: DeclarationKind, name: impl Into<String>, files: impl Into<Vec<InstallFile>>) -> Self {
        Self { kind, name: name.into(), files: files.into(), entry: None, enabled: true, support: Vec::new() }
    }
}

// Leaves out the files and the entry, which may hold secrets.
debug_showing!(NativeDeclaration: kind, name, enabled);

/// The file that a declaration was read from.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DeclarationSource {
    /// What is declared.
    pub kind: DeclarationKind,
    /// Its declared name.
    pub name: String,
    /// The file.
    pub path: PathBuf,
}

/// An item of an unsupported kind, or one whose source cannot be read.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct UnusableDeclaration {
    /// What it is.
    pub kind: DeclarationKind,
    /// Its declared name.
    pub name: String,
    /// Why it cannot be read, which blocks the item. Absent if it is merely unsupported.
    pub cause: Option<Diagnostic>,
}

impl UnusableDeclaration {
    /// An item that a plan reports as unsupported.
    pub fn new(kind: DeclarationKind, name: impl Into<String>) -> Self {
        Self { kind, name: name.into(), cause: None }
    }
}

/// A custom agent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct AgentDeclaration {
    /// Its name, which is installed in lower kebab case.
    pub name: String,
    /// When to use it.
    pub description: String,
    /// Its prompt.
    #[serde(default)]
    pub body: String,
    /// A model class, its alias, `inherit`, or an exact id.
    pub model: Option<String>,
    /// The only tools that it may use. Absent means all, and an empty list none.
    pub allow_tools: Option<Vec<String>>,
    /// Tools that it must not use. Copilot has no deny list, so it is given a list of the other tools.
    #[serde(default)]
    pub deny_tools: Vec<String>,
    /// Skills whose text it starts with.
    #[serde(default)]
    pub skills: Vec<String>,
    /// Hooks that run for this agent alone.
    #[serde(default)]
    pub hooks: Vec<HookDeclaration>,
    /// If false, it is installed under a name that Copilot does not load.
    #[serde(default = "on")]
    pub enabled: bool,
}

impl AgentDeclaration {
    /// An enabled agent with every tool and the session's model.
    pub fn new(name: impl Into<String>, description: impl Into<String>, body: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            description: description.into(),
            body: body.into(),
            model: None,
            allow_tools: None,
            deny_tools: Vec::new(),
            skills: Vec::new(),
            hooks: Vec::new(),
            enabled: true,
        }
    }
}

/// A hook: one file of registrations, and perhaps a script beside it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct HookDeclaration {
    /// Its name, which is installed in lower kebab case.
    pub name: String,
    /// When it runs.
    pub registrations: Vec<HookRegistration>,
    /// The text of the script that every registration without a command runs.
    pub script: Option<String>,
    /// What it does. An agent is told this where the CLI cannot run the agent's own hooks.
    pub description: Option<String>,
    /// If false, it is not registered and its script is installed as `NAME.sh.disabled`.
    #[serde(default = "on")]
    pub enabled: bool,
}

impl HookDeclaration {
    /// An enabled hook with no script.
    pub fn new(name: impl Into<String>, registrations: impl Into<Vec<HookRegistration>>) -> Self {
        Self { name: name.into(), registrations: registrations.into(), script: None, description: None, enabled: true }
    }
}

/// One moment at which a hook runs.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct HookRegistration {
    /// Claude's name for the event, such as `PreToolUse`, or Copilot's.
    pub event: String,
    /// Tool names joined by `|`, or a pattern. Absent or empty means every call.
    pub matcher: Option<String>,
    /// A command for bash, registered as written. If neither command is given, the hook's script runs.
    pub command: Option<String>,
    /// A command for PowerShell, which Copilot prefers on Windows, registered as written.
    pub powershell: Option<String>,
    /// Seconds after which Copilot goes on without an answer.
    pub timeout_sec: Option<u32>,
    /// Variables for the command. Copilot does not expand their values.
    #[serde(default)]
    pub env: Map<String>,
    /// How the event is registered. `pascal` gets Claude's payload, with `tool_name` and `tool_input`.
    #[serde(default)]
    pub spelling: EventSpelling,
    /// Set for a hook that was written for Claude Code. Its matcher, input, exit status and output then mean what
    /// they mean there, through an adapter that needs Node.js, and `spelling` is not used.
    pub claude: Option<ClaudeHook>,
}

/// What Claude Code lets a hook declare beyond its command.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct ClaudeHook {
    /// Claude's `if`: a permission rule such as `Bash(git *)`. The hook runs only for the calls that fit it.
    pub condition: Option<String>,
    /// If given, the command is a program, which starts with these arguments and without a shell.
    pub args: Option<Vec<String>>,
    /// Claude's `async`: Copilot does not wait for the hook, and its answer does not count.
    pub background: bool,
    /// Permission rules for the calls that no hook of this event may approve.
    pub never_approve: Vec<String>,
}

impl HookRegistration {
    /// Runs the hook's script at every occurrence of `event`.
    pub fn new(event: impl Into<String>) -> Self {
        Self {
            event: event.into(),
            matcher: None,
            command: None,
            powershell: None,
            timeout_sec: None,
            env: Map::new(),
            spelling: EventSpelling::Camel,
            claude: None,
        }
    }
}

// Leaves out `env`, which may hold secrets.
debug_showing!(HookRegistration: event, matcher, command);

/// An MCP server.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct McpServerDeclaration {
    /// Its name, which is installed as written.
    pub name: String,
    /// How Copilot talks to it. Absent means `stdio` if there is a command, else `http`.
    pub transport: Option<McpTransport>,
    /// The program of a `stdio` server.
    pub command: Option<String>,
    /// The program's arguments.
    #[serde(default)]
    pub args: Vec<String>,
    /// The program's variables. One that carries a credential must hold a reference such as `$TOKEN`.
    #[serde(default)]
    pub env: Map<String>,
    /// The address of an `http` or `sse` server.
    pub url: Option<String>,
    /// Headers for that address. One that carries a credential must hold a reference.
    #[serde(default)]
    pub headers: Map<String>,
    /// If false, its entry is taken out.
    #[serde(default = "on")]
    pub enabled: bool,
    /// The only tools that it offers. Absent means all.
    pub tools: Option<Vec<String>>,
    /// The program's working folder. A relative one starts at the folder in which Copilot is started.
    pub cwd: Option<String>,
    /// Milliseconds allowed for a call.
    pub timeout_ms: Option<u32>,
}

impl McpServerDeclaration {
    /// An enabled server that still needs a `command` or a `url`.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            transport: None,
            command: None,
            args: Vec::new(),
            env: Map::new(),
            url: None,
            headers: Map::new(),
            enabled: true,
            tools: None,
            cwd: None,
            timeout_ms: None,
        }
    }
}

// Leaves out `args`, `env`, `url` and `headers`, which may hold secrets.
debug_showing!(McpServerDeclaration: name, command);

/// A skill: a whole folder.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SkillDeclaration {
    /// Its name, which is installed in lower kebab case.
    pub name: String,
    /// `SKILL.md` and every other file, with paths that start at the skill's folder.
    pub files: Vec<InstallFile>,
    /// Which skills folder it goes to.
    #[serde(default)]
    pub delivery: SkillDelivery,
    /// If false, `SKILL.md` is installed as `SKILL.md.disabled`.
    #[serde(default = "on")]
    pub enabled: bool,
}

impl SkillDeclaration {
    /// An enabled skill for the shared folder.
    pub fn new(name: impl Into<String>, files: impl Into<Vec<InstallFile>>) -> Self {
        Self { name: name.into(), files: files.into(), delivery: SkillDelivery::Shared, enabled: true }
    }
}

/// Which skills folder a skill goes to.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SkillDelivery {
    /// `.agents/skills`, which other tools read too.
    #[default]
    Shared,
    /// Copilot's own `skills` folder.
    Copy,
}

/// A file of a skill, or one that was rendered.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct InstallFile {
    /// A relative path, with `/` between its parts.
    pub path: String,
    /// Its text, or its bytes in base64.
    pub content: String,
    /// Whether `content` is base64, as it is for a file that is not UTF-8.
    #[serde(default)]
    pub base64: bool,
    /// Whether it can be run.
    #[serde(default)]
    pub executable: bool,
}

impl InstallFile {
    /// A file with this text or these bytes.
    pub fn new(path: impl Into<String>, content: impl Into<Vec<u8>>) -> Self {
        let (content, base64) = match String::from_utf8(content.into()) {
            Ok(text) => (text, false),
            Err(binary) => (STANDARD.encode(binary.as_bytes()), true),
        };
        Self { path: path.into(), content, base64, executable: false }
    }

    /// How many bytes it has on disk, to within the padding of base64.
    pub(crate) fn size(&self) -> u64 {
        (if self.base64 { base64::decoded_len_estimate(self.content.len()) } else { self.content.len() }) as u64
    }

    /// The bytes to write, or `None` if `content` should be base64 and is not.
    pub fn to_bytes(&self) -> Option<Vec<u8>> {
        if self.base64 { STANDARD.decode(&self.content).ok() } else { Some(self.content.clone().into()) }
    }

    /// Its text as Copilot reads most files, with U+FFFD for what is not UTF-8.
    pub(crate) fn lossy_text(&self) -> Cow<'_, str> {
        if !self.base64 {
            return self.content.as_str().into();
        }
        String::from_utf8_lossy(&self.to_bytes().unwrap_or_default()).into_owned().into()
    }
}

fn on() -> bool {
    true
}
