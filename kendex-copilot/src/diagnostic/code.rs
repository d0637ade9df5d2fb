use serde::{Deserialize, Serialize};

/// Keeps the doc comment of each code as its explanation, so that the API's reference and `explain` cannot differ.
macro_rules! explained {
    ($(#[$attribute:meta])* pub enum $name:ident { $($(#[doc = $line:literal])+ $code:ident,)* }) => {
        $(#[$attribute])*
        pub enum $name { $($(#[doc = $line])+ $code,)* }

        impl $name {
            pub(crate) const EXPLAINED: &[(Self, &str)] = &[$((Self::$code, concat!($($line),+))),*];
        }
    };
}

explained! {
    /// The stable kind of a diagnostic, or of the reason why an item is not active. Releases add codes and remove none.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
    #[serde(rename_all = "kebab-case")]
    #[non_exhaustive]
    pub enum DiagnosticCode {
        // Files.
        /// The file or folder cannot be read, is not a regular file, or is a link to nothing.
        Unreadable,
        /// The input is past one of Copilot's limits or one of this library's.
        LimitExceeded,
        /// The file or its name is not UTF-8.
        InvalidEncoding,

        // Syntax and shape.
        /// The text is not JSON of the dialect that Copilot reads in this place.
        InvalidJson,
        /// The frontmatter is not valid YAML.
        InvalidYaml,
        /// The file does not start with frontmatter between two `---` lines.
        MissingFrontmatter,
        /// A required key is absent.
        MissingKey,
        /// A key holds a value of the wrong type.
        WrongType,
        /// A key holds a value that Copilot does not accept.
        InvalidValue,
        /// Copilot does not know this key and ignores it.
        UnknownKey,
        /// Copilot ignores this key, which looks like a slip for one that it knows.
        MisspeltKey,
        /// Copilot knows this key, but not in this place.
        IgnoredKey,
        /// Copilot does not accept this name.
        InvalidName,

        // Hooks, tools, models and globs.
        /// Copilot has no hook event of this name.
        UnknownEvent,
        /// The matcher is empty or is not a valid pattern.
        InvalidMatcher,
        /// The matcher names no tool that this event can report.
        MatcherNeverMatches,
        /// The same hook is registered more than once, and runs each time.
        HookRunsTwice,
        /// The hook loads but cannot run, so it denies every call that it matches.
        HookDeniesAll,
        /// The hook loads but never runs.
        HookCannotRun,
        /// An entry of an agent's `tools` grants nothing.
        UnknownTool,
        /// The agent's model is outside `allowed_models.txt`.
        ModelNotAllowed,
        /// The glob matches no path, or not the paths that it seems to.
        GlobNeverMatches,
        /// Copilot passes over an `@path` import.
        ImportSkipped,
        /// An `@path` import or a second file sends text that the model gets anyway.
        SentTwice,
        /// There are more skills than Copilot describes to the model.
        SkillsOverBudget,
        /// Copilot does not expand this variable or pattern here, and uses the text as it stands. Write the form that it
        /// expands, or the value itself.
        TakenLiterally,
        /// No skill or server of this name loads, so naming it does nothing. Correct the name, or add the item.
        UnknownName,
        /// The agent's `tools` give it no way to read a file. Add `read`.
        CannotReadFiles,

        // What decided against an item.
        /// Copilot does not read a file in this place or under this name.
        UnreadFile,
        /// Another item of the same name wins, or another file hides this one.
        Shadowed,
        /// The same file or text is already loaded.
        Duplicate,
        /// A setting, a key of the item or a flag switches it off.
        Disabled,
        /// The folder is not trusted.
        Untrusted,
        /// Enterprise policy shuts it out.
        BlockedByPolicy,
        /// The instructions name Copilot's coding agent in `excludeAgent`.
        Excluded,
        /// The instructions are sent only once Copilot views a file in their folder.
        OnDemand,
        /// The path is not allowed here, or leads outside the checkout or the plugin.
        RejectedPath,
        /// The folder or file that a setting names does not exist.
        MissingPath,
        /// The plugin is switched on but not installed, or its marketplace does not list it.
        PluginNotFound,
        /// Interactive sessions and prompt runs treat this differently.
        ModeDependent,
        /// The state is for a release of the CLI whose rules were not measured.
        UnmeasuredRelease,

        // Notes on what is as its author wants it.
        /// The file or key is right for another program, such as VS Code or Claude Code, and the CLI ignores it. Nothing
        /// needs to change.
        OtherProgram,
        /// The same item is kept for several programs or places, and Copilot loads one of the copies. Nothing needs to
        /// change.
        Twin,
        /// The file lies among agents, instructions or hooks but is not one, and Copilot skips it. Nothing needs to change.
        NotesFile,
        /// The plugin is not installed yet. Copilot installs it from its marketplace when it next starts.
        InstallsItself,
        /// This works only in VS Code's Local agent. The CLI, and VS Code's Copilot agent, which runs the CLI's engine, do
        /// without it.
        LocalAgentOnly,

        // Rendering and installing.
        /// The text is not valid TOML.
        InvalidToml,
        /// Copilot or this library has no counterpart of what is declared.
        Unsupported,
        /// It is installed, but does not do quite what is declared.
        Approximated,
        /// A declared restriction is installed in a form that Copilot does not enforce.
        NotEnforced,
        /// The agent names a model by an id that Copilot may not offer, rather than by a class.
        ExactModel,
        /// An installed file or entry was changed by hand.
        HandEdited,
        /// Something that this owner did not install is in the item's place.
        Unmanaged,
        /// The user has a legacy `config.json` and no `settings.json`.
        LegacyConfig,
        /// With the item installed, Copilot no longer loads something of the user's.
        HidesItem,
        /// Copilot reads a file of Claude Code's, or other tools read one that is installed for Copilot.
        CrossRead,
        /// A CLI that is running does not see the change until it restarts.
        RestartNeeded,
        /// An apply did not finish, and the next one rolls it back.
        Interrupted,
        /// The file or its folder is read-only, so it is not written.
        ReadOnly,
        /// The fix is unsafe, and only safe ones were asked for.
        UnsafeFix,
        /// The MCP or language server loads, but its command cannot start.
        ServerCannotStart,
        /// This works on Linux and macOS, but not for a teammate on Windows. It is a warning if the platform is Windows,
        /// and otherwise a note of `check`.
        FailsOnWindows,
        /// Copilot reads the file that the item was imported from, so no second copy is installed.
        AlreadyRead,
    }
}
