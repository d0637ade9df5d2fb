//! What looks right and does nothing; and what the state must not give away.

use kendex_copilot::{AgentRun, ErrorCode, HookEvent, Map, Mode, PermissionDecision, Platform, Status, Value, resolve};

use super::{AGENT, HOOK, options_with, problems, state_with};

#[test]
fn an_agent_names_a_server_in_any_letter_case_and_a_call_does_not() {
    let mut options = options_with(&[
        ("/repo/.mcp.json", r#"{"mcpServers": {"MyDb": {"command": "db"}}}"#),
        ("/repo/.github/agents/a.agent.md", "---\ndescription: A\ntools: [mydb/query, MYDB-drop, 'mydb/*']\n---\nA\n"),
    ]);
    options.cli_args = vec!["--allow-tool=MyDb".into()];
    let state = resolve("/repo", &options).unwrap();
    assert!(state.diagnostics.iter().all(|found| found.key.as_deref() != Some("tools")), "{:#?}", state.diagnostics);
    let decision = |tool| state.permission_for(tool, &Map::<Value>::new().into()).decision;
    assert_eq!(["MyDb-query", "mydb-query"].map(decision), [PermissionDecision::Allow, PermissionDecision::Unknown]);
}

#[test]
fn a_healthy_tree_has_no_warning() {
    let files = [
        ("/repo/AGENTS.md", "Be brief."),
        ("/repo/CLAUDE.md", "Be brief."),
        ("/repo/app/AGENTS.md", "In app."),
        (
            "/repo/.github/agents/a.agent.md",
            "---\ndescription: A\ntools: [read, 'db/*', changes]\nmodel: auto\nhandoffs: []\n---\nHelp.\n",
        ),
        ("/repo/.github/allowed_models.txt", "gpt-*\nfallback: gpt-5\n"),
        ("/repo/.github/skills/README.md", "Our skills."),
        ("/repo/.github/skills/lint/SKILL.md", "---\nname: lint\ndescription: Lints\nlicense: MIT\n---\n"),
        ("/repo/.github/instructions/ts.instructions.md", "---\napplyTo: '**/*.ts'\n---\nUse tabs."),
        (
            "/repo/.github/hooks/guard.json",
            r#"{"hooks": {"PreToolUse": [{"command": "./guard.sh", "matcher": "Bash|Edit"}]}}"#,
        ),
        ("/repo/.github/hooks/README.md", "Our hooks."),
        ("/repo/guard.sh", ""),
        ("/repo/.claude/settings.json", r#"{"permissions": {"allow": ["WebFetch"]}, "model": "opus"}"#),
        ("/repo/.mcp.json", r#"{"mcpServers": {"db": {"command": "db"}}}"#),
        ("/home/.copilot/settings.json", "// mine\n{\"disabledSkills\": [\"lint\"], \"theme\": \"dark\"}"),
    ];
    for mode in [Mode::Interactive, Mode::Prompt] {
        let mut options = options_with(&files);
        options.mode = mode;
        assert_eq!(problems(&resolve("/repo", &options).unwrap()), [""; 0]);
    }
}

#[test]
fn files_that_copilot_does_not_read() {
    for path in [
        "/repo/.copilot/skills/a/SKILL.md",
        "/repo/.github/skills/a/skill.md",
        "/repo/.github/skills/a.md",
        "/repo/.github/instructions/style.md",
        "/repo/.github/agents/a.agent.MD",
        "/repo/.github/hooks/a.jsonc",
        "/home/.copilot/mcp.json",
    ] {
        assert_eq!(problems(&state_with(&[(path, "{}")])), [format!("unread-file {path}")]);
    }
    let listed = [
        ("/repo/.copilot/skills/a/SKILL.md", AGENT),
        ("/repo/.github/copilot/settings.json", r#"{"skillDirectories": [".copilot/skills"]}"#),
    ];
    assert_eq!(problems(&state_with(&listed)), [""; 0]);
}

#[test]
fn hooks_that_run_twice_or_deny_everything() {
    let claude = r#"{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"command": "check"}]}]}}"#;
    let with_matcher =
        |matcher| format!(r#"{{"hooks": {{"preToolUse": [{{"command": "check", "matcher": "{matcher}"}}]}}}}"#);
    let both = |matcher| {
        problems(&state_with(&[
            ("/repo/.github/copilot/settings.json", claude),
            ("/repo/.github/hooks/a.json", &with_matcher(matcher)),
        ]))
    };
    assert_eq!(both("bash"), ["hook-runs-twice /repo/.github/copilot/settings.json"]);
    assert_eq!(both("view"), [""; 0]);

    for (event, entry, code) in [
        ("preToolUse", r#"{"powershell": "x"}"#, "hook-denies-all"),
        ("preToolUse", r#"{"bash": "x", "cwd": "gone"}"#, "hook-denies-all"),
        ("permissionRequest", r#"{"bash": "bash ./gone.sh now"}"#, "hook-denies-all"),
        ("agentStop", r#"{"powershell": "x"}"#, "hook-cannot-run"),
        ("agentStop", r#"{"type": "http", "url": "http://localhost:1/"}"#, "hook-cannot-run"),
    ] {
        let mut options =
            options_with(&[("/repo/.github/hooks/a.json", &format!(r#"{{"hooks": {{"{event}": [{entry}]}}}}"#))]);
        options.platform = Platform::Linux;
        assert_eq!(problems(&resolve("/repo", &options).unwrap()), [format!("{code} /repo/.github/hooks/a.json")]);
    }
}

#[test]
fn models_outside_the_list_and_rules_of_one_mode() {
    let mut options = options_with(&[
        ("/repo/.github/allowed_models.txt", "gpt-*\nfallback: gpt-5\n"),
        ("/repo/.github/agents/in.md", "---\ndescription: A\nmodel: gpt-4.1\n---\n"),
        ("/repo/.github/agents/out.md", "---\ndescription: A\nmodel: claude\n---\n"),
        ("/repo/.github/copilot/settings.json", r#"{"disabledSkills": ["a"]}"#),
    ]);
    options.mode = Mode::Prompt;
    let expected =
        ["mode-dependent /repo/.github/copilot/settings.json", "model-not-allowed /repo/.github/agents/out.md"];
    assert_eq!(problems(&resolve("/repo", &options).unwrap()), expected);
}

#[test]
fn secrets_stay_out_of_the_state() {
    let state = state_with(&[
        (
            "/home/.copilot/settings.json",
            r#"{"hooks": {"agentStop": [{"bash": "x", "env": {"K": "hunter2"}}]}, "telemetry": {"headers": {"K": "hunter2"}}}"#,
        ),
        (
            "/repo/.mcp.json",
            r#"{"a": {"command": "x", "env": {"K": "hunter2"}}, "b": {"url": "https://x.test", "headers": {"K": ["hunter2"]}}}"#,
        ),
        ("/repo/.github/agents/a.md", "---\ndescription: A\nmcp-servers: {a: {env: {K: !!int hunter2}}}\n---\n"),
    ]);
    assert_eq!((state.hooks.len(), state.mcp_servers.len(), state.agents.len()), (1, 2, 1));
    assert!(!format!("{state:?}").contains("hunter2"));
}

#[test]
fn github_alone_marks_no_project() {
    assert_eq!(state_with(&[("/repo/.github/workflows/ci.yml", "")]).roots.project, None);
    assert_eq!(state_with(&[("/repo/.github/hooks/a.json", HOOK)]).roots.project, Some("/repo".into()));
    assert_eq!(resolve("/nowhere", &options_with(&[])).unwrap_err().code, ErrorCode::NotFound);
}

#[test]
fn an_agents_hooks_and_tools_are_its_own() {
    let agent = "---\ndescription: A\ntools: [search, edit, own/one, nothing]\nmcp-servers: {own: {command: x, args: [], tools: ['*']}}\nhooks: {agentStop: [{command: x}]}\n---\n";
    let state = state_with(&[("/repo/.github/agents/a.md", agent)]);
    assert_eq!(state.hooks_for(HookEvent::AgentStop, None), []);
    assert_eq!((state.agent_hooks[0].agent.as_deref(), state.agent_hooks[0].status), (Some("a"), Status::Active));

    let mut run = AgentRun::default();
    (run.subagent, run.model) = (true, Some("gpt-5.4".into()));
    let granted = state.agent_tools("a", &run).unwrap();
    assert_eq!(
        (granted.tools.join(" "), granted.unmatched.join(" ")),
        ("apply_patch glob own-one rg".into(), "nothing".into())
    );
    assert_eq!(state.agent_tools("b", &run).unwrap_err().code, ErrorCode::NotFound);
}
