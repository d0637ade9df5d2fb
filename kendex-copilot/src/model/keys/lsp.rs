//! Language servers, in a file of their own and in a plugin's manifest.

use crate::syntax::Shape::{self, Any, Bool, Joined, MapOf, Number, Refined, Text, Texts};
use crate::syntax::{Keys, key};

pub(crate) const FILE: Keys = &[key("lspServers", MapOf(&SERVER), "The language servers, by name.")];

pub(crate) const SERVER: Shape = Joined(&[MODELLED, TIMEOUTS]);

#[rustfmt::skip]
pub(crate) const MODELLED: Keys = &[
    key("command", Text, "The program."),
    key("args", Texts, "The program's arguments."),
    key("bash", Text, "A shell command that starts the server on Linux and macOS, in place of `command`."),
    key("powershell", Text, "A PowerShell command that starts the server on Windows, in place of `command`."),
    key("env", MapOf(&Text), "The program's environment."),
    key("cwd", Text, "The program's working folder, from the root."),
    key("rootUri", Text, "The folder that the server analyses, from the root."),
    key("fileExtensions", MapOf(&Text), "The language for each file extension, such as `typescript` for `.ts`."),
    key("initializationOptions", Any, "What Copilot passes on to the server when it starts."),
    key("disabled", Bool, "If true, the server does not start."),
];

const TIMEOUT: Shape = Refined(&Number, |node| node.positive_number().map(drop));

pub(crate) const TIMEOUTS: Keys = &[
    key("requestTimeoutMs", TIMEOUT, "Milliseconds allowed for a request."),
    key("initializationTimeoutMs", TIMEOUT, "Milliseconds allowed for the server to initialize."),
    key("spawnTimeoutMs", TIMEOUT, "Milliseconds allowed for the program to start."),
    key("warmupTimeoutMs", TIMEOUT, "Milliseconds allowed for the server to warm up."),
];
