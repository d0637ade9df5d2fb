//! What resolving observes beside the rows of a state. The rules of `lint` decide what to say about each fact.

use std::path::{Path, PathBuf};

use super::state::ResolvedHook;
use crate::diagnostic::Fix;
use crate::{EventSpelling, HookEvent, Span};

/// Where a fact is observed, and so where a rule's finding about it stands.
#[derive(Debug, Clone, Default)]
pub(crate) struct Site {
    pub(crate) path: Option<PathBuf>,
    pub(crate) span: Option<Span>,
    pub(crate) item: Option<String>,
    pub(crate) key: Option<String>,
}

impl Site {
    /// What a flag gives has no file.
    pub(super) fn new(path: Option<&Path>) -> Self {
        Self { path: path.map(Into::into), ..Self::default() }
    }

    pub(super) fn file(path: impl AsRef<Path>) -> Self {
        Self::new(Some(path.as_ref()))
    }

    pub(super) fn at(self, span: impl Into<Option<Span>>) -> Self {
        Self { span: span.into(), ..self }
    }

    pub(super) fn of_item(self, name: impl Into<String>) -> Self {
        Self { item: Some(name.into()), ..self }
    }

    pub(super) fn of_key(self, key: &str) -> Self {
        Self { key: Some(key.into()), ..self }
    }
}

#[derive(Debug, Clone)]
pub(crate) enum Fact {
    /// A file in a folder that Copilot scans, with a name that it does not accept there.
    Misnamed {
        advice: String,
        edit: Option<Fix>,
    },
    /// A file in a folder where Copilot does not look. `place` is the unread path from the project or the home folder.
    Misplaced {
        place: String,
        meant_for: MeantFor,
        advice: String,
        edit: Option<Fix>,
    },
    /// An unread file for which Copilot reads another. A misnamed one has no `place`.
    UnreadCopy {
        place: Option<String>,
        read: PathBuf,
    },
    /// Personal files outside the configuration folder, which Copilot would find at `read`.
    Stranded {
        read: PathBuf,
        is_in_default_folder: bool,
    },
    /// Unread Markdown that does not try to be an item.
    Notes,
    /// A project's folder that Copilot does not read in a folder of `--add-dir`.
    UnreadInAddedFolder {
        unread: &'static str,
        read: &'static str,
    },
    /// A folder that VS Code's settings add, with the key of Copilot's that would.
    VsCodeLocation {
        folder: String,
        copilots_key: &'static str,
    },
    /// A name that git cannot check out on Windows. `twin` differs from it only in letter case.
    NameUnusableOnWindows {
        twin: Option<String>,
    },
    /// An extension's program under another name, with the name that it can take as it is.
    MisnamedExtension {
        name: &'static str,
        renamed: Option<(&'static str, Fix)>,
    },
    ExtensionWithoutFolder {
        name: String,
    },

    /// Copilot passes over an `@path` that is surely meant as an import.
    ImportSkipped {
        written: String,
        why: SkippedImport,
    },
    /// An `@path` of a file that exists, in a file where Copilot expands none.
    ImportNotExpanded {
        written: String,
    },
    ImportRepeated {
        file: PathBuf,
        bytes: usize,
        is_in_claudes_file: bool,
    },
    /// Instructions that are always sent have the text of an earlier file.
    TextRepeated {
        first: PathBuf,
        bytes: usize,
    },
    /// Not every skill is described to the model. `needed` is the budget that would do.
    SkillsCut {
        first: String,
        described: usize,
        named: usize,
        omitted: usize,
        needed: usize,
        /// Whether every skill is described, and only commands are not.
        are_commands: bool,
    },
    ModelNotAllowed {
        model: String,
    },

    /// An entry of an agent's `tools` that is a server's name alone.
    BareServerInTools {
        server: String,
        edit: Option<Fix>,
    },
    /// An entry `SERVER/TOOL` whose server does not exist. `can_tell` if every source of servers is known.
    ToolOfUnknownServer {
        entry: String,
        server: String,
        meant: Option<Meant>,
        can_tell: bool,
    },
    ToolOfVsCodeServer {
        entry: String,
        server: String,
    },
    /// The entries of one agent that name no built-in tool and no server.
    UnknownTools {
        names: Vec<String>,
        look_like_a_servers: bool,
    },
    UnknownSkillOfAgent {
        name: String,
        meant: Option<Meant>,
        can_tell: bool,
    },
    /// An entry of a list in the settings that names no `what`, which is a skill or a server.
    UnknownNameInList {
        list: &'static str,
        what: &'static str,
        name: String,
        meant: Option<Meant>,
        is_users: bool,
    },
    /// An entry of the user's `skillDirectories` with a `~`, a variable or a glob.
    ListedFolderLiteral {
        entry: String,
    },
    PatternInList {
        list: &'static str,
        what: &'static str,
        pattern: String,
    },

    /// A flag's list of tools has `edit`, and not `apply_patch`.
    ListWithoutPatch {
        flag: &'static str,
        excludes: bool,
    },
    VariableMisspelt {
        name: String,
        meant: &'static str,
    },
    BashEnvIgnored,
    /// The whole text of instructions is the path of a document that Copilot does not load by itself.
    OnlyAPath {
        written: String,
    },

    /// The user's settings say `disableAllHooks`.
    UsersHookSwitch,
    RunningHook(Box<ResolvedHook>),
    /// `only_on_windows` is for a hook that works on this platform.
    HookCannotStart {
        obstacle: Failure,
        harm: Harm,
        only_on_windows: bool,
    },
    /// It has the same cause as another hook of its file, which gets the warning.
    HookCannotStartEither {
        cause: String,
        advice: String,
        harm: Harm,
    },
    /// An earlier hook runs the same command on the same calls.
    HookRepeated {
        event: HookEvent,
        first: PathBuf,
        line: u32,
    },
    /// Claude Code's settings start a script that one of Copilot's own hooks starts too.
    HookForEachProgram {
        event: HookEvent,
        other: PathBuf,
        line: u32,
        copilots: PathBuf,
        /// Copilot's own copy tells the script who calls, so the other makes it act as for Claude Code.
        names_its_caller: bool,
    },
    HookReadsAbsentField {
        event: HookEvent,
        spelling: EventSpelling,
        field: &'static str,
        is_for_vs_code: bool,
    },
    HookMisreadsCall {
        misreading: Misreading,
        /// Whether the hook may be written for Claude Code or VS Code.
        is_for_others: bool,
    },
    /// A hook answers with the key `written`, where Copilot looks for `read`.
    HookAnswerIgnored {
        event: HookEvent,
        spelling: EventSpelling,
        written: &'static str,
        read: &'static str,
        is_for_vs_code: bool,
    },
    ServerCannotStart {
        /// Whether it names a drive, as `C:\Tools` does, on a platform that has none.
        is_for_windows: bool,
        name: String,
        obstacle: Failure,
    },
    /// Copilot leaves a variable that is not set as it stands.
    ServerVariablesUnset {
        name: String,
        variables: Vec<String>,
    },
    /// An agent's server starts beside the session's of its name. `other` is absent for a flag's.
    ServerNamesake {
        name: String,
        other: Option<PathBuf>,
        defeats_tools: bool,
    },

    /// A switched-on plugin that nothing provides. `message` is its reason.
    PluginMissing {
        message: String,
        why: MissingPlugin,
    },
    PluginFolderMissing {
        message: String,
        advice: String,
        edit: Option<Fix>,
    },
    /// A key of `enabledPlugins` without a marketplace.
    BarePluginName {
        name: String,
        meant: Option<Meant>,
    },
    /// Both paths start at the plugin.
    PluginPartMisplaced {
        stray: String,
        read: String,
        follows_agent_plugins: bool,
        advice: String,
        edit: Option<Fix>,
    },
    PluginInstructions,

    /// The sandbox has restrictions, and nothing switches it on or off.
    SandboxNeverEnabled,
    /// The machine lacks programs that the sandbox needs. If it `is_ignored`, the session runs without it.
    SandboxUnsupported {
        missing: Vec<String>,
        is_ignored: bool,
    },
    /// An entry of one of its lists of paths that has a wildcard or a variable.
    SandboxPathLiteral {
        list: &'static str,
        entry: String,
    },
    /// The folder of Copilot's own search program is not visible in it.
    SandboxHidesSearch {
        folder: PathBuf,
    },

    /// A pattern of a flag that the CLI accepts and never matches.
    IdlePattern {
        flag: &'static str,
        pattern: String,
        cause: &'static str,
        advice: String,
    },
    /// Saved approvals under another spelling of the root, a folder below or above it, or a pattern.
    ApprovalsBesideRoot {
        root: PathBuf,
        may_be_deliberate: bool,
        edit: Option<Fix>,
    },
}

/// The name that was likely meant, with the edit if that is sure.
#[derive(Debug, Clone)]
pub(crate) struct Meant {
    pub(crate) name: String,
    pub(crate) edit: Option<Fix>,
}

/// Why a command cannot start, and what would mend it.
#[derive(Debug, Clone)]
pub(crate) struct Failure {
    pub(crate) cause: String,
    pub(crate) advice: String,
    pub(crate) edit: Option<Fix>,
    /// Whether a build or an install brings the missing file, so that the configuration may be right.
    pub(crate) awaits_build: bool,
}

/// What a hook's script wrongly expects of a tool call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Misreading {
    /// It compares the tool's name with `tested` alone.
    ShellsName { tested: &'static str, sent: &'static str },
    /// It compares the tool's name only with those of VS Code, such as this one.
    EditorsNames {
        tested: &'static str,
        /// Whether it answers `allow` to the calls that it passes over.
        approves: bool,
    },
    /// It decodes `toolArgs` as JSON text.
    ArgumentsAsText,
    /// It looks for a file under `file_path`.
    FilesKey,
    /// It reads no input, and looks for the call in an environment variable.
    Variable,
}

/// What follows from a hook's command that cannot start.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Harm {
    /// Its process still ends well.
    WorkUndone,
    NeverRuns,
    DeniesCalls,
}

/// Who reads a file that Copilot does not.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum MeantFor {
    /// Nothing else reads it.
    Copilot,
    /// The program of this name.
    Other(&'static str),
    /// VS Code's Local agent.
    LocalAgent,
}

#[derive(Debug, Clone)]
pub(crate) enum SkippedImport {
    NoDot,
    /// Claude Code takes such a path.
    NotRelative {
        is_in_claudes_file: bool,
    },
    /// The stars of `**@a.md**` count as part of the path, though not for Claude Code.
    InBold {
        is_in_claudes_file: bool,
    },
    /// `from_file` is the right path, where the written one starts at the root.
    Missing {
        from_file: Option<String>,
    },
    /// It is missing, and git ignores its place, so a person or an installer may put it there.
    Ignored,
    Outside(PathBuf),
    NotText,
    PastLimit(String),
}

#[derive(Debug, Clone)]
pub(crate) enum MissingPlugin {
    /// Copilot fetches it at its next start.
    InstallsItself,
    ClaudeCodes,
    NotFound {
        meant: Option<String>,
        is_remote: bool,
    },
}
