//! Hook files, and the entries under an event wherever hooks stand.

use crate::syntax::Shape::{self, Any, Bool, Count, Either, Hooks, ListOf, MapOf, Number, Object, OneOf, Text, Texts};
use crate::syntax::{Keys, key};

pub(crate) const FILE: Keys = &[
    key("version", Count(1), "The version of the format, which must be 1."),
    key("disableAllHooks", Bool, "Switches off the hooks of this file alone."),
    key("hooks", Hooks, "The hooks, by event.").required(),
];

pub(crate) const TYPES: &[&str] = &["command", "http", "prompt"];

/// What stands under an event.
pub(crate) const LIST: Shape = ListOf(&Either(&[Object(ENTRY), Object(GROUP)]));

/// The keys of all three types of entry.
#[rustfmt::skip]
pub(crate) const ENTRY: Keys = &[
    key("type", OneOf(TYPES), "Whether the hook runs a command, posts to a URL or submits a prompt. The default is `command`."),
    key("bash", Text, "The command on Linux and macOS. It gets the event as JSON on its standard input."),
    key("powershell", Text, "The command on Windows."),
    key("command", Text, "The command for whichever of `bash` and `powershell` is absent."),
    key("linux", Text, "The command on Linux, before all others."),
    key("osx", Text, "The command on macOS, before all others."),
    key("windows", Text, "The command on Windows, before all others."),
    key("exec", Text, "A program to start without a shell, in place of any command."),
    key("args", Texts, "The arguments of `exec`. Beside a command they are not used."),
    key("cwd", Text, "The folder to run in, from the repository's root."),
    key("env", MapOf(&Text), "More environment variables. `$NAME` in a value is not expanded."),
    key("matcher", Text, "A pattern for the whole name of the tool, agent or notification. Without it the hook runs every time."),
    key("timeoutSec", Number, "Seconds after which Copilot goes on without an answer. The default is 30."),
    key("timeout", Number, "Claude Code's name for `timeoutSec`, which counts when that is absent."),
    key("url", Text, "Where an `http` hook posts the event. It must be https if the hook can deny a call."),
    key("headers", MapOf(&Text), "More headers for an `http` hook."),
    key("allowedEnvVars", Texts, "The environment variables that those headers may name."),
    key("prompt", Text, "What a `prompt` hook submits when an interactive session starts."),
];

const GROUP: Keys = &[
    key("matcher", Any, "The matcher of each hook in the group that has none of its own."),
    key("hooks", ListOf(&Object(ENTRY)), "Hooks that share a matcher, as Claude Code writes them.").required(),
];
