//! Every flag of the CLI, hidden ones too. tests/live/test_flags.py holds this table to the CLI's own list.

/// What follows a flag.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Takes {
    Nothing,
    Value,
    OptionalValue,
    /// Every word up to the next flag.
    List,
}

#[rustfmt::skip]
const FLAGS: &[(Takes, &[&str])] = &[
    (Takes::Nothing, &[
        "--acp", "--ahp-authenticate-with-github", "--ahp-host", "--ahp-host-disable-token", "--allow-all",
        "--allow-all-mcp-server-instructions", "--allow-all-paths", "--allow-all-tools", "--allow-all-urls",
        "--assisted-approval", "--autopilot", "--banner", "--cloud", "--continue", "--disable-builtin-mcps",
        "--disable-client-telemetry", "--disable-remote-sessions", "--disallow-temp-dir", "--embedded-host",
        "--enable-all-github-mcp-tools", "--enable-memory", "--enable-reasoning-summaries", "--experimental", "--fleet",
        "--headless", "--help", "--log-interactive-shells", "--managed-server", "--no-ask-user", "--no-auto-login",
        "--no-auto-update", "--no-bash-env", "--no-color", "--no-custom-instructions",
        "--no-eager-powershell-resolution", "--no-experimental", "--no-mouse", "--no-remote", "--no-remote-export",
        "--no-sandbox", "--plain-diff", "--plan", "--print-debug-info", "--relay", "--remote", "--remote-export",
        "--sandbox", "--screen-reader", "--server", "--share-gist", "--show-timing", "--silent", "--stdio",
        "--trust-folder", "--ui-server", "--version", "--yolo",
    ]),
    (Takes::Value, &[
        "-C", "--add-dir", "--add-github-mcp-tool", "--add-github-mcp-toolset",
        "--additional-content-exclusion-policies", "--additional-mcp-config", "--agent", "--ahp-host-token",
        "--attachment", "--auth-token-env", "--auto-tier", "--collect-debug-logs", "--collect-debug-logs-output",
        "--config-dir", "--context", "--disable-mcp-server", "--dynamic-retrieval", "--enable-mcp-server",
        "--environment-compute-id", "--environment-host", "--environment-id", "--extension-sdk-path", "--host",
        "--interactive", "--listen", "--log-dir", "--log-level", "--max-ai-credits", "--max-autopilot-continues",
        "--mcp-github-auth", "--mode", "--model", "--name", "--new-session-id", "--output-format", "--plugin-dir",
        "--port", "--prefer-version", "--prompt", "--reasoning-effort", "--save-trajectory-output", "--session-id",
        "--session-idle-timeout", "--stream", "--usage-output-file", "--workspace",
    ]),
    (Takes::OptionalValue, &["--ahp", "--bash-env", "--connect", "--mouse", "--resume", "--share", "--worktree"]),
    (Takes::List, &[
        "--allow-tool", "--allow-url", "--available-tools", "--deny-tool", "--deny-url", "--excluded-tools",
        "--secret-env-vars",
    ]),
];

const OTHER_NAMES: &[(&str, &str)] = &[
    ("-h", "--help"),
    ("-i", "--interactive"),
    ("-n", "--name"),
    ("-p", "--prompt"),
    ("-r", "--resume"),
    ("-s", "--silent"),
    ("-v", "--version"),
    ("-w", "--worktree"),
    ("--effort", "--reasoning-effort"),
];

/// The flags that take only certain words.
pub(super) const CHOICES: &[(&str, &[&str])] = &[
    ("--bash-env", &["on", "off"]),
    ("--context", &["default", "long_context"]),
    ("--log-level", &["none", "error", "warning", "info", "debug", "all", "default"]),
    ("--mode", &["interactive", "plan", "autopilot"]),
    ("--mouse", &["on", "off"]),
    ("--output-format", &["text", "json"]),
    ("--reasoning-effort", &["none", "minimal", "low", "medium", "high", "xhigh", "max"]),
    ("--stream", &["on", "off"]),
];

/// Each flag with those that the CLI refuses beside it.
pub(super) const CLASHES: &[(&str, &[&str])] = &[
    ("--prompt", &["--interactive"]),
    ("--autopilot", &["--mode", "--plan"]),
    ("--resume", &["--continue", "--name", "--session-id"]),
    ("--continue", &["--name", "--session-id"]),
    ("--trust-folder", &["--resume", "--continue", "--session-id", "--interactive"]),
];

/// A flag's full name and what follows it.
pub(super) fn find(written: &str) -> Option<(&'static str, Takes)> {
    let name = OTHER_NAMES.iter().find(|(other, _)| *other == written).map_or(written, |(_, name)| name);
    FLAGS.iter().find_map(|(takes, names)| Some((*names.iter().find(|known| **known == name)?, *takes)))
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    FLAGS.iter().flat_map(|(_, names)| names.iter().copied())
}
