//! Whether the command of a hook or a server can start. This is the one home of that question.
//!
//! `hooks` and `servers` say in which folder and with which variables Copilot starts each kind. `line` finds the
//! commands of a shell line, and `program` examines the files that each runs.
//! A cause is named only when it is certain. tests/live/test_startable.py holds each one to the real CLI.

mod built;
mod edit;
mod hooks;
mod line;
mod meant;
mod modules;
mod posix;
mod program;
mod sandbox;
mod servers;

use std::path::{Path, PathBuf};

use super::hooks::site::{PLUGIN_VARIABLES, PROJECT_VARIABLES};
use super::reader::Reader;
use crate::FixSafety;
use crate::diagnostic::{Fix, approves_calls};
use crate::resolve::facts::{Failure, Site};
use crate::shell::AsArgument;
use edit::{Place, PlannedEdit};
pub(super) use hooks::HookStart;
pub(super) use servers::{ServerCommand, ServerKind};

/// Why a command cannot start.
pub(super) struct Obstacle {
    pub(super) cause: String,
    pub(super) fix: String,
    /// Whether the missing file is one that a build or an install brings, so that the configuration may be right.
    pub(super) awaits_build: bool,
    edit: Option<PlannedEdit>,
}

/// An obstacle, and whether the hook's process fails because of it.
pub(super) struct HookObstacle {
    pub(super) obstacle: Obstacle,
    pub(super) fails_the_hook: bool,
}

impl Obstacle {
    pub(super) fn new(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { cause: cause.into(), fix: fix.into(), awaits_build: false, edit: None }
    }

    fn with_edit(self, edit: impl Into<Option<PlannedEdit>>) -> Self {
        Self { edit: edit.into(), ..self }
    }

    /// The obstacle of the entry at `site`, where possible with an edit that removes it.
    pub(super) fn at(self, site: &Site, reader: &mut Reader<'_>) -> Failure {
        let entry = site.path.as_deref().zip(site.span);
        let edit = self.edit.as_ref().and_then(|edit| edit.made(reader, entry));
        // A command that starts at last may be one that approves calls.
        let approves = |path: &Path| reader.peek(path).is_some_and(|text| approves_calls(&text));
        let fix = edit.map(|edit| {
            let is_guess = self.edit.as_ref().is_some_and(PlannedEdit::is_a_guess);
            let is_safe = !is_guess && !site.path.as_deref().into_iter().chain([edit.path.as_path()]).any(approves);
            Fix { edit, safety: FixSafety::safe_if(is_safe) }
        });
        Failure { cause: self.cause, advice: self.fix, edit: fix, awaits_build: self.awaits_build }
    }
}

/// A word of a command. Messages show it as it was written, since a variable's value may be secret.
#[derive(Debug, Clone, Default)]
struct Token {
    written: String,
    /// What the program gets. None if the options do not tell.
    value: Option<String>,
    /// A variable or a `~` in it that does not become what its author expects.
    unexpanded: Option<String>,
    /// Absent unless `written` stands so in the entry, where an edit can reach it.
    place: Option<Place>,
}

impl Token {
    /// Its value, or else as much as stands before the first expansion.
    fn known_start(&self) -> &str {
        let is_plain = |letter: char| letter.is_alphanumeric() || "._-/".contains(letter);
        let before_expansion = || self.written.trim_start_matches('"').split(|letter| !is_plain(letter)).next();
        self.value.as_deref().or_else(before_expansion).unwrap_or_default()
    }
}

impl AsArgument for Token {
    fn text(&self) -> &str {
        self.value.as_deref().unwrap_or(&self.written)
    }

    fn part(&self, text: &str) -> Self {
        Self { written: text.into(), value: self.value.as_ref().map(|_| text.into()), ..Self::default() }
    }
}

impl Token {
    fn literal(text: &str) -> Self {
        Self { written: text.into(), value: Some(text.into()), ..Self::default() }
    }

    /// A whole value of the entry, before its pieces are pushed.
    fn of_field(written: &str) -> Self {
        Self { written: written.into(), place: Some(Place::start_of(written)), ..Self::literal("") }
    }

    /// Adds a piece to the value, or makes the value unknown.
    fn push(&mut self, piece: Option<&str>) {
        self.value = self.value.take().zip(piece).map(|(value, piece)| value + piece);
    }
}

/// Where and how a program is started.
#[derive(Clone)]
struct Start {
    folder: PathBuf,
    /// Absent if it is not known.
    search_path: Option<String>,
    /// Whether a shell starts it. A shell runs a script that has no `#!` line; the system does not.
    through_shell: bool,
    /// Whether Copilot makes the program executable before it starts it.
    gets_run_bit: bool,
    /// What stands for the home folder where a `~` does not, if anything does.
    home_variable: Option<&'static str>,
    /// The plugin's folder, or else the project's.
    own_folder: PathBuf,
    /// The folders from which the author may have meant a relative path to start.
    mistaken_folders: Vec<MistakenFolder>,
    /// The folders that the sandbox opens for this program alone. Absent if it starts outside the sandbox.
    opened_by_sandbox: Option<Vec<PathBuf>>,
}

#[derive(Clone)]
struct MistakenFolder {
    path: PathBuf,
    /// As in "it lies in the plugin".
    name: &'static str,
    fix: String,
    /// What makes a path start at this folder, where the entry has such a thing.
    prefix: Option<&'static str>,
}

/// Other programs fill these in for their own files, or people think that Copilot does. No environment has them.
#[rustfmt::skip]
const FOREIGN_VARIABLES: &[&str] = &[
    "workspaceFolder", "workspaceRoot", "userHome", "extensionPath", "pluginRoot", "__dirname", "PLUGIN_DIR",
    "CLAUDE_PLUGIN_DIR", "COPILOT_PLUGIN_DIR", "CODEX_PLUGIN_ROOT", "CURSOR_PLUGIN_ROOT", "CURSOR_PROJECT_DIR",
    "GEMINI_PROJECT_DIR",
];

/// What a variable holds when a command starts.
enum Variable {
    Set(String),
    Unset,
    /// The options hold only part of the environment.
    Unknown,
}

impl Variable {
    fn of_path(path: Option<&Path>) -> Self {
        path.map_or(Self::Unset, |path| Self::Set(path.to_string_lossy().into()))
    }

    /// A variable that Copilot only passes on from its own environment.
    fn inherited(context: &super::Context<'_>, name: &str) -> Self {
        let value = if name == "COPILOT_HOME" {
            context.flags.copilot_home(context.options)
        } else {
            context.options.variable(name)
        };
        match (value, &context.places.roots.home) {
            (_, Some(home)) if name == "HOME" || name == "USERPROFILE" => Self::of_path(Some(home)),
            (Some(value), _) => Self::Set(value.into()),
            // The options hold `COPILOT_HOME` whenever it is set.
            _ if name == "COPILOT_HOME" || FOREIGN_VARIABLES.contains(&name) => Self::Unset,
            _ => Self::Unknown,
        }
    }
}
