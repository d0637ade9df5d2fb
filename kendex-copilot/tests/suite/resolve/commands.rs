//! `tests/live/test_commands.py` holds the same list to the real CLI.

use kendex_copilot::{Mode, Options, resolve};

use super::options_with;

const AGENT: &str = "---\ndescription: d\nhooks: {preToolUse: [{command: agent-hook}]}\n\
    mcp-servers: {s: {command: agent-server, args: [], tools: ['*']}}\n---\n";
const SETTINGS: &str = r#"{"agentDirectories": ["team"], "enabledPlugins": {"kit@shop": true, "far@cloud": true},
    "extraKnownMarketplaces": {"shop": {"source": {"source": "directory", "path": "./shop"}},
                               "cloud": {"source": {"source": "github", "repo": "team/cloud"}}}}"#;

fn checkout() -> Options {
    options_with(&[
        (
            "/repo/.github/hooks/h.json",
            r#"{"hooks": {"agentStop": [{"command": "hook"}, {"type": "http", "url": "https://a.test"}]}}"#,
        ),
        (
            "/repo/.mcp.json",
            r#"{"mcpServers": {"s": {"command": "sh", "args": ["-c", "a b"]}, "r": {"url": "https://b.test"}}}"#,
        ),
        ("/repo/.github/lsp.json", r#"{"lspServers": {"l": {"command": "lsp", "fileExtensions": {".a": "a"}}}}"#),
        ("/repo/.github/extensions/x/extension.mjs", ""),
        ("/repo/.github/agents/a.md", AGENT),
        ("/repo/team/b.md", &AGENT.replace("agent-", "listed-")),
        ("/repo/.github/copilot/settings.json", SETTINGS),
        (
            "/repo/shop/marketplace.json",
            r#"{"name": "shop", "owner": {"name": "o"}, "plugins": [{"name": "kit", "source": "./kit"}]}"#,
        ),
        ("/repo/shop/kit/plugin.json", r#"{"name": "kit", "hooks": {"agentStop": [{"command": "plugin-hook"}]}}"#),
        ("/home/.copilot/hooks/own.json", r#"{"hooks": {"agentStop": [{"command": "the-users-own"}]}}"#),
    ])
}

/// Each command as `kind command status`, sorted, split by whether it needs trust.
fn listed(options: &Options) -> [Vec<String>; 2] {
    let commands = resolve("/repo", options).unwrap().commands;
    assert!(commands.is_sorted_by_key(|command| command.needs_trust));
    [false, true].map(|needs_trust| {
        let wanted = commands.iter().filter(|command| command.needs_trust == needs_trust);
        let mut rows: Vec<_> = wanted.map(|each| format!("{} {} {}", each.kind, each.command, each.status)).collect();
        rows.sort();
        rows
    })
}

#[test]
fn the_list_is_the_same_before_and_after_trust() {
    let gated = |status: &str| {
        let rows = "extension .github/extensions/x/extension.mjs,hook agent-hook,hook hook,hook listed-hook,hook plugin-hook,\
            http-hook https://a.test,mcp-server listed-server,mcp-server sh -c 'a b',plugin-install team/cloud,\
            remote-mcp-server https://b.test";
        rows.split(',').map(|row| format!("{row} {status}")).collect::<Vec<_>>()
    };
    let open = vec!["lsp-server lsp active".to_owned(), "mcp-server agent-server active".to_owned()];
    let mut options = checkout();
    options.experimental = Some(true);
    assert_eq!(listed(&options), [open.clone(), gated("active")]);
    options.overlay.remove(std::path::Path::new("/home/.copilot/config.json"));
    assert_eq!(listed(&options), [open, gated("untrusted")]);
}

#[test]
fn a_variable_that_lets_hooks_in_takes_their_need_for_trust_away() {
    let mut options = checkout();
    options.mode = Mode::Prompt;
    options.env.insert("GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS", "true");
    let [open, gated] = listed(&options);
    assert!(open.contains(&"hook hook active".into()) && gated.contains(&"hook agent-hook active".into()));
    options.overlay.remove(std::path::Path::new("/home/.copilot/config.json"));
    let [open, gated] = listed(&options);
    assert!(open.contains(&"hook hook active".into()) && gated.contains(&"hook agent-hook untrusted".into()));
}

#[test]
fn a_credential_is_masked_but_no_code_is() {
    let server = r#"{"s": {"command": "python", "args": ["-u", "a.py", "--token", "hunter2", "--api-key=$(b | c)"]}}"#;
    let state = resolve("/repo", &options_with(&[("/repo/.mcp.json", server)])).unwrap();
    assert_eq!(state.commands[0].command, "python -u a.py --token ***(masked)*** '--api-key=$(b | c)'");
    assert!(!serde_json::to_string(&state).unwrap().contains("hunter2"));
}

#[test]
fn what_types_commands_or_spares_them_a_question_counts_in_an_interactive_session() {
    let hooks = r#"{"hooks": {"sessionStart": [{"type": "prompt", "prompt": "!make"},
        {"type": "prompt", "prompt": "/allow-all"}, {"type": "prompt", "prompt": "Say hello!"}]}}"#;
    let mut options = options_with(&[
        ("/repo/.github/hooks/h.json", hooks),
        ("/repo/.github/skills/a/SKILL.md", "---\ndescription: d\nallowed-tools: [shell, write]\n---\n"),
        ("/repo/.github/skills/b/SKILL.md", "---\ndescription: d\n---\n"),
    ]);
    let gated = |status: &str| {
        let rows = ["allowed-tools shell, write", "prompt-hook !make", "prompt-hook /allow-all"];
        [Vec::new(), rows.map(|row| format!("{row} {status}")).into()]
    };
    assert_eq!(listed(&options), gated("active"));
    options.mode = Mode::Prompt;
    assert_eq!(listed(&options), gated("unread"));
    options.mode = Mode::Interactive;
    options.overlay.remove(std::path::Path::new("/home/.copilot/config.json"));
    assert_eq!(listed(&options), gated("untrusted"));
}

#[test]
fn the_programs_of_gits_configuration_need_no_trust() {
    let config = "[core]\nfsmonitor = off.sh\n[Filter \"a\"]\nClean = clean.sh\n[include]\npath = ../more\n";
    let more = "[diff]\nexternal = diff.sh\n[include]\npath = more\n";
    let options = options_with(&[("/repo/elsewhere/config", config), ("/repo/more", more)]);
    let open = ["git-config clean.sh active", "git-config diff.sh active"].map(String::from);
    assert_eq!(listed(&options), [open.into(), Vec::new()]);
}
