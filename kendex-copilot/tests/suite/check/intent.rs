//! What a repository does not ask of Copilot is a note, and the same thing fails where it does.

use kendex_copilot::check::{ReportFormat, check, format_report};
use kendex_copilot::{FixSafety, Platform};

use super::{BAD_AGENT, Files, GOOD_AGENT, checked, faults, in_memory};

const BAD_HOOKS: &str = r#"{"hooks": {"stop": [{"command": "true"}]}}"#;

#[track_caller]
fn fails_only_with(files: &Files<'_>, more: &Files<'_>) {
    let report = checked(files);
    assert!(report.passed && !report.diagnostics.is_empty(), "{:#?}", report.diagnostics);
    assert!(!checked(&[files, more].concat()).passed, "{more:?}");
}

#[test]
fn claude_codes_files_fail_only_if_they_are_meant_for_copilot() {
    let agent = (".claude/agents/a.md", BAD_AGENT);
    fails_only_with(&[agent, ("CLAUDE.md", "Be kind.")], &[("README.md", "Copilot reads `.claude/agents` too.")]);
    assert!(checked(&[agent, (".github/agents/b.agent.md", GOOD_AGENT), ("CLAUDE.md", "Be kind.")]).passed);
    assert!(!checked(&[agent]).passed);

    let manifest = (".claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    let plugin = [manifest, ("agents/a.md", BAD_AGENT), ("README.md", "For Claude Code.")];
    fails_only_with(&plugin, &[("README.md", "For Claude Code and the Copilot CLI.")]);
}

#[test]
fn no_safe_fix_starts_claude_codes_hooks_and_twins_are_known_by_their_script() {
    let settings = |matcher| {
        format!(
            r#"{{"hooks": {{"PreToolUse": [{{"matcher": "{matcher}", "hooks": [{{"type": "command", "command": "node a.js"}}]}}]}}}}"#
        )
    };
    let with = |matcher, command| {
        let own = format!(r#"{{"hooks": {{"preToolUse": [{{"command": "{command}"}}]}}}}"#);
        checked(&[(".claude/settings.json", &settings(matcher)), (".github/hooks/a.json", &own), ("a.js", "")])
    };
    let idle = with("", "node a.js --copilot");
    assert!(idle.passed);
    assert_eq!(Vec::from_iter(idle.diagnostics.iter().filter_map(|found| found.fix_safety)), [FixSafety::Unsafe]);
    assert_eq!(faults(&with(".*", "node a.js --copilot")), [".claude/settings.json hook-runs-twice"]);
    let same = with(".*", "node ./a.js");
    assert!(same.passed && same.diagnostics.iter().any(|found| found.rule == "hook-registered-twice"));
}

#[test]
fn an_agent_for_vs_code_fails_only_in_a_plugin() {
    let agent = "---\ndescription: Plans\ntools: [search/codebase, search, read/problems]\n---\nPlan.";
    fails_only_with(
        &[(".github/agents/a.agent.md", agent)],
        &[("plugin.json", r#"{"name": "kit"}"#), ("agents/b.agent.md", agent)],
    );
}

#[test]
fn placeholders_shared_notes_and_other_programs_folders_pass() {
    fails_only_with(&[(".mcp.json", "")], &[(".mcp.json", "{")]);
    let skill = (".github/skills/a/SKILL.md", "---\nname: a\ndescription: Lints\n---\nLint.");
    fails_only_with(&[skill, (".github/skills/contract.md", "Shared.")], &[(".github/skills/b.md", skill.1)]);
    for (folder, passes) in [("dot_pi/agent", true), ("config/opencode", true), ("dot_agents", false)] {
        assert_eq!(checked(&[(&format!("{folder}/skills/a/SKILL.md"), BAD_AGENT)]).passed, passes, "{folder}");
    }
}

#[test]
fn a_project_with_hooks_for_windows_alone_passes() {
    let hooks = r#"{"hooks": {"preToolUse": [{"powershell": "exit 0"}], "agentStop": [{"powershell": "exit 0"}]}}"#;
    let for_linux = r#"{"hooks": {"agentStop": [{"bash": "true"}]}}"#;
    fails_only_with(&[(".github/hooks/a.json", hooks)], &[(".github/hooks/b.json", for_linux)]);
    for (named, passes) in [("windows", true), ("linux", false)] {
        let config = format!(r#"{{"platforms": ["{named}"]}}"#);
        let report = checked(&[(".github/hooks/a.json", hooks), (".github/kendex-copilot.json", &config)]);
        assert_eq!(report.passed, passes, "{named}");
    }
    let mut both = in_memory(&[(".github/hooks/a.json", hooks)]);
    both.other_platforms.push(Platform::Windows);
    assert!(!check("/repo", &both).unwrap().passed);
}

#[test]
fn habits_from_bash_fail_in_a_line_for_powershell() {
    for (line, passes) in [
        (r#"'C:\tools\guard.exe' check"#, false),
        (r#"& 'C:\tools\guard.exe' check"#, true),
        ("node $CLAUDE_PROJECT_DIR/a.js", false),
        ("node $env:CLAUDE_PROJECT_DIR/a.js", true),
    ] {
        let hooks = format!(r#"{{"hooks": {{"preToolUse": [{{"powershell": {line:?}}}]}}}}"#);
        let mut options = in_memory(&[(".github/hooks/a.json", &hooks), ("a.js", "")]);
        options.platform = Platform::Windows;
        let report = check("/repo", &options).unwrap();
        assert_eq!(!report.diagnostics.iter().any(|found| found.message.contains("PowerShell")), passes, "{line}");
    }
}

#[test]
fn a_hook_cannot_write_into_a_missing_folder() {
    let hooks = (".github/hooks/a.json", r#"{"hooks": {"sessionStart": [{"bash": "date >> logs/a.log"}]}}"#);
    assert_eq!(faults(&checked(&[hooks])), [".github/hooks/a.json hook-cannot-run"]);
    assert!(checked(&[hooks, ("logs/.keep", "")]).passed);
}

#[test]
fn a_sample_counts_if_its_file_is_named_or_an_organization_checks() {
    let path = "services/docs/.github/agents/a.agent.md";
    let plain = in_memory(&[(path, BAD_AGENT), ("org.json", "{}")]);
    let (mut named, mut required) = (plain.clone(), plain.clone());
    named.paths.push(path.into());
    required.org_config = Some("/repo/org.json".into());
    assert_eq!([plain, named, required].map(|options| check("/repo", &options).unwrap().passed), [true, false, false]);
}

#[test]
fn hooks_below_the_root_pass_in_a_folder_that_is_opened_alone() {
    let hooks = ("app/.github/hooks/a.json", r#"{"hooks": {"agentStop": [{"command": "true"}]}}"#);
    assert!(!checked(&[hooks]).passed);
    assert!(checked(&[hooks, ("app/.vscode/settings.json", "{}")]).passed);
}

#[test]
fn a_suppression_takes_a_folder_or_a_pattern() {
    for (path, passes) in [(".github/hooks", true), (".github/**/*.json", true), (".github/hook", false)] {
        let config = format!(r#"{{"suppress": [{{"rule": "unknown-event", "path": "{path}", "reason": "Old"}}]}}"#);
        let report = checked(&[(".github/hooks/a.json", BAD_HOOKS), (".github/kendex-copilot.json", &config)]);
        assert_eq!((report.passed, report.stale_suppressions.is_empty()), (passes, passes), "{path}");
    }
}

#[test]
fn a_named_file_that_is_not_checked_has_its_reason() {
    for (path, why) in [(".mcp.json", "git ignores it"), (".github/kendex-copilot.json", "configures this check")] {
        let mut options = in_memory(&[(path, "{}"), (".gitignore", ".mcp.json")]);
        options.paths.push(path.into());
        let text = format_report(&check("/repo", &options).unwrap(), ReportFormat::Text);
        assert!(text.contains(why) && !text.contains("no file of Copilot's"), "{text}");
    }
}

#[test]
fn what_is_for_another_program_or_system_passes() {
    let manifest = (".github/mcp.json", r#"{"name": "db", "version": "1.0.0", "tools": []}"#);
    fails_only_with(&[manifest], &[(".github/mcp.json", r#"{"name": "db"}"#)]);
    let server = |program| format!(r#"{{"mcpServers": {{"s": {{"command": "{program}"}}}}}}"#);
    // On Windows, such a path is not another system's.
    if cfg!(unix) {
        fails_only_with(&[(".mcp.json", &server(r"C:\\tools\\s.exe"))], &[(".mcp.json", &server(r".\\tools\\s"))]);
    }
    fails_only_with(
        &[(".github/copilot/settings.json", &server("sh")), (".github/mcp.json", &server("sh"))],
        &[(".github/mcp.json", r#"{"mcpServers": {"t": {"command": "sh"}}}"#)],
    );

    let catalog = |source| {
        format!(r#"{{"name": "m", "owner": {{"name": "o"}}, "plugins": [{{"name": "p", "source": "{source}"}}]}}"#)
    };
    fails_only_with(&[("build/marketplace.json", &catalog("./p"))], &[("marketplace.json", &catalog("./p"))]);
    let editions = [
        (".github/plugin/marketplace.json", &*catalog("./one")),
        ("one/plugin.json", r#"{"name": "p"}"#),
        ("two/.claude-plugin/plugin.json", r#"{"name": "p", "mcpServers": {"s": {"type": "http", "url": "a b"}}}"#),
    ];
    fails_only_with(&editions, &[(".github/plugin/marketplace.json", &catalog("./two"))]);
}

#[test]
fn a_slip_that_changes_nothing_passes() {
    let late = |glob| format!("\n---\napplyTo: '{glob}'\n---\nUse tabs.");
    let file = ".github/instructions/a.instructions.md";
    fails_only_with(&[(file, &late("**"))], &[(file, &late("*.ts"))]);
    fails_only_with(&[("skills/a/SKILL.md", "# a\n")], &[("skills/a/SKILL.md", "# a\nLint.")]);

    let skill = "---\nname: a\ndescription: Lints\n---\nLint.";
    let twins = [(".agents/skills/a.md", skill), (".github/skills/a/SKILL.md", skill)];
    fails_only_with(&twins, &[(".agents/skills/b.md", skill)]);
    let script = "$from = \".copilot\\copilot-instructions.md\"\n$to = \"$env:USERPROFILE\\.copilot\"\ncp $from $to";
    fails_only_with(
        &[(".copilot/copilot-instructions.md", "Use tabs."), ("tools/install.ps1", script)],
        &[("tools/install.ps1", "")],
    );
    assert_eq!(checked(&[(".github/.mcp.json", "{}"), (".github/copilot-instructions.md", "Hi.")]).parts.len(), 1);
}

#[test]
fn what_is_meant_for_copilot_is_not_passed_over() {
    let hook = r#"{"hooks": {"sessionStart": [{"bash": "sh ./hello"}]}}"#;
    let script = "#!/bin/sh\necho '{\"hookSpecificOutput\": {\"additionalContext\": \"Hi\"}}'";
    for (files, fault) in [
        (&[(".apm/agents/a.agent.md", BAD_AGENT)][..], ".apm/agents/a.agent.md invalid-yaml"),
        (&[(".skills/a/SKILL.md", "Lint.\nTest.")], ".skills/a/SKILL.md missing-frontmatter"),
        (&[(".github/agents/eric.md", "# Eric\n\nYou are Eric.")], ".github/agents/eric.md missing-frontmatter"),
        (&[(".github/hooks/a.json", hook), ("hello", script)], ".github/hooks/a.json ignored-key"),
        (
            &[(".github/copilot-skills/git/ops/SKILL.md", GOOD_AGENT), (".github/copilot-skills/pages/a.md", "Hi.")],
            ".github/copilot-skills/git unread-file",
        ),
    ] {
        assert_eq!(faults(&checked(files)), [fault]);
    }
    assert_eq!(checked(&[("dot_copilot/private_mcp-config.json", "{")]).diagnostics.len(), 1);
}

#[test]
fn a_link_that_was_checked_out_as_text_is_named() {
    for file in [".github/agents/a.md", ".claude/commands/a.md"] {
        assert_eq!(faults(&checked(&[(file, "../../prompts/a.md")])), [format!("{file} unread-file")]);
    }
}

#[test]
fn two_keys_on_one_line_are_parted_and_never_put_in_quotes() {
    use kendex_copilot::FixSafety::{Safe, Unsafe};
    for (keys, fixed) in [
        ("name: a description: Lints", Some(("name: a\ndescription: Lints", Safe))),
        ("name: a,\tdescription: Lints", Some(("name: a\ndescription: Lints", Safe))),
        ("name: 'a' description: Use when: asked", Some(("name: 'a'\ndescription: Use when: asked", Safe))),
        ("description: d\nmodel: gpt-5 tools: [read]", Some(("description: d\nmodel: gpt-5\ntools: [read]", Safe))),
        ("description: Reviews tools: [read]", Some(("description: Reviews\ntools: [read]", Unsafe))),
        ("description: Reviews tools: read, edit", Some(("description: Reviews\ntools: read, edit", Unsafe))),
        ("description: Ships infer: false name: a", Some(("description: Ships\ninfer: false\nname: a", Unsafe))),
        ("description: Queries mcp-servers: {db: {command", None),
        ("description: Has tools: it greps", Some(("description: 'Has tools: it greps'", Safe))),
        ("description: Has tools: grep\ntools: [read]", Some(("description: 'Has tools: grep'\ntools: [read]", Safe))),
    ] {
        for line_break in ["\n", "\r\n"] {
            let file = |keys| format!("---\n{keys}\n---\nWork.").replace('\n', line_break);
            let report = checked(&[(".github/agents/a.agent.md", &file(keys))]);
            let [found] = &report.diagnostics[..] else { panic!("{keys}: {report:?}") };
            let made = found.edits.first().map(|edit| edit.apply_to(&file(keys)).unwrap()).zip(found.fix_safety);
            assert_eq!(made, fixed.map(|(keys, safety)| (file(keys), safety)), "{keys}");
        }
    }
}

#[test]
fn frontmatter_below_a_blank_line_is_moved_up_even_if_it_needs_another_fix() {
    let report = checked(&[(".github/skills/a/SKILL.md", "\n---\ndescription: Use when: asked\n---\nLint.")]);
    assert_eq!(report.diagnostics[0].edits.len(), 1);
}

#[test]
fn a_plugin_whose_list_leaves_out_all_its_skills_fails() {
    let skill = "---\nname: a\ndescription: Lints\n---\nLint.";
    let files = [("plugin.json", r#"{"name": "p", "skills": ["skills/main/"]}"#), ("skills/a/SKILL.md", skill)];
    assert_eq!(faults(&checked(&[&files[..], &[("skills/main/index.js", "")]].concat())), ["plugin.json missing-path"]);
    assert!(checked(&[&files[..], &[("skills/main/SKILL.md", &skill.replace(": a", ": main"))]].concat()).passed);
}

#[test]
fn a_broken_file_of_servers_that_is_hidden_counts_only_for_the_servers_that_it_loses() {
    let faults_of = |hidden| {
        faults(&checked(&[(".mcp.json", r#"{"mcpServers": {"db": {"command": "db"}}}"#), (".github/mcp.json", hidden)]))
    };
    assert!(faults_of(r#"{"servers": {"db": {"command": "db"}}}"#).is_empty());
    assert_eq!(faults_of(r#"{"servers": {"docs": {"command": "docs"}}}"#), [".github/mcp.json shadowed"]);
    assert_eq!(faults_of("{"), [".github/mcp.json invalid-json"]);
}

#[test]
fn what_another_file_of_a_plugin_hides_is_named() {
    let manifest = r#"{"name": "p", "commands": "./more", "mcpServers": {"db": {"command": "db"}}}"#;
    let hidden_by = |file: (&str, &str)| {
        let report =
            checked(&[(".claude-plugin/plugin.json", manifest), ("more/a.md", "---\ndescription: d\n---\nGo."), file]);
        let hidden = report.diagnostics.iter().filter(|found| found.code == kendex_copilot::DiagnosticCode::Shadowed);
        (Vec::from_iter(hidden.filter_map(|found| found.key.clone())).join(" "), report.passed)
    };
    assert_eq!(
        hidden_by((".mcp.json", r#"{"mcpServers": {"dev": {"command": "dev"}}}"#)),
        ("mcpServers".into(), false)
    );
    assert_eq!(hidden_by((".mcp.json", r#"{"mcpServers": {"db": {"command": "dev"}}}"#)), ("mcpServers".into(), true));
    assert_eq!(hidden_by((".mcp.json", r#"{"mcpServers": {"db": {"command": "db"}}}"#)), (String::new(), true));
    assert_eq!(hidden_by(("plugin.json", r#"{"name": "p"}"#)), ("commands".into(), true));
}

#[test]
fn claude_codes_language_servers_are_a_note_beside_copilots() {
    let claudes = (".lsp.json", r#"{"go": {"command": "gopls", "extensionToLanguage": {".go": "go"}}}"#);
    let own = ("lsp.json", r#"{"lspServers": {"go": {"command": "gopls", "fileExtensions": {".go": "go"}}}}"#);
    let manifest = ("plugin.json", r#"{"name": "p"}"#);
    assert!(!checked(&[manifest, claudes]).passed && checked(&[manifest, claudes, own]).passed);
}

#[test]
fn a_chat_mode_is_a_note_if_it_shows_that_it_is_for_the_editor() {
    for (tools, passes) in [("[read, search]", false), ("[codebase, editFiles]", true)] {
        let mode = format!("---\ndescription: Plans\ntools: {tools}\n---\nPlan.");
        assert_eq!(checked(&[(".github/chatmodes/plan.chatmode.md", &mode)]).passed, passes, "{tools}");
    }
}

#[test]
fn the_hooks_beside_another_programs_manifest_make_no_plugin() {
    assert!(checked(&[(".other-plugin/plugin.json", r#"{"name": "p"}"#), (".other-plugin/hook.json", "{}")]).passed);
}

#[test]
fn a_stray_file_of_settings_needs_a_setting_of_copilots() {
    let passes = |text| checked(&[(".github/copilot/config.json", text)]).passed;
    assert!(passes(r#"{"project": "shop", "modes": {}}"#) && !passes(r#"{"project": "shop", "model": "gpt-5"}"#));
}

#[test]
fn advice_names_the_whole_repair() {
    for (path, text, advice) in [
        (".github/hooks/a.json", r#"{"event": "preToolUse", "command": "true"}"#, "list of its event"),
        (".github/agents/a.agent.md", "---\ndescription: \"Is \"it\" so\"\n---\nHi.", "other kind of quotes"),
        (".github/agents/a.agent.md", "---\ndescription: d\ntools: 'read', 'edit'\n---\nHi.", "between `[` and `]`"),
        (".github/agents/a.agent.md", "---\n# Helper\n\n- **Does**: all\n---\n", "the text below them"),
        (".github/agents/a.agent.md", "name: a\nprompt: |\n  Help.\n", "its keys between two"),
        (".mcp.json", r#"{"mcpServers": {"db": {"type": "remote", "command": "npx"}}}"#, "`stdio`."),
        (".github/instructions/copilot-instructions.md", "Be brief.", "up to `.github`"),
        (".github/hooks/a.json", r#"{"hooks": {"agentStop": [{"bash": "cat > \"tmp/$(date).json\""}]}}"#, "mkdir"),
        (".github/agents/a.agent.md", "---\ndescription: d\ntools:\n---\nHi.", "gets every tool"),
    ] {
        let report = checked(&[(path, text)]);
        assert!(report.diagnostics[0].fix.as_ref().unwrap().contains(advice), "{report:?}");
    }
}

#[test]
fn no_safe_fix_starts_a_server_that_waits_for_the_editors_input() {
    for (argument, is_safe) in [("${input:key}", false), ("key", true)] {
        let servers = format!(r#"{{"servers": {{"db": {{"command": "db", "args": ["{argument}"]}}}}}}"#);
        let report = checked(&[(".github/mcp.json", &servers)]);
        assert_eq!(report.diagnostics[0].fix_safety == Some(kendex_copilot::FixSafety::Safe), is_safe);
    }
}

#[test]
fn a_server_that_an_agent_repeats_for_the_cloud_agent_is_a_note() {
    let agent = "---\ndescription: d\nmcp-servers:\n  db: {command: db, args: [], tools: [query]}\n---\nHelp.";
    let files = [(".github/agents/a.agent.md", agent), (".mcp.json", r#"{"mcpServers": {"db": {"command": "db"}}}"#)];
    assert!(!checked(&files).passed);
    assert!(checked(&[&files[..], &[(".github/workflows/copilot-setup-steps.yml", "")]].concat()).passed);
}

#[test]
fn the_budget_of_descriptions_is_a_note_if_only_commands_pass_it() {
    let item = |number| format!("---\nname: s{number}\ndescription: {}\n---\nWork.", "long ".repeat(200));
    for (place, ending, passes) in [(".github/skills", "/SKILL.md", false), ("commands", ".md", true)] {
        let items = Vec::from_iter((0..20).map(|number| (format!("{place}/s{number}{ending}"), item(number))));
        let files = items.iter().map(|(path, text)| (path.as_str(), text.as_str()));
        let report = checked(&Vec::from_iter(files.chain([("plugin.json", r#"{"name": "p"}"#)])));
        assert!(report.diagnostics.iter().any(|found| found.rule == "skill-descriptions-cut"));
        assert_eq!(report.passed, passes);
    }
}

#[test]
fn hooks_of_claude_codes_other_types_are_notes_in_its_own_settings() {
    for hook in [r#"{"type": "prompt", "prompt": "Done?"}"#, r#"{"type": "agent", "prompt": "Done?"}"#] {
        let settings = format!(r#"{{"hooks": {{"Stop": [{{"hooks": [{hook}]}}]}}}}"#);
        fails_only_with(
            &[(".claude/settings.json", &settings)],
            &[("README.md", "Copilot reads `.claude/settings.json`.")],
        );
    }
}

#[test]
fn a_copy_of_another_repository_and_a_plugin_that_a_build_fills_pass() {
    let copy = [("sources/kit/.github/agents/a.agent.md", BAD_AGENT), ("sources/kit/.github/workflows/ci.yml", "")];
    assert!(!checked(&copy).passed && checked(&[&copy[..], &[("sources/kit/LICENSE", "")]].concat()).passed);

    let skill = ("skills/lint/SKILL.md", "---\nname: lint\ndescription: Lints\n---\nLint.");
    let manifest = ("plugins/kit/.github/plugin/plugin.json", r#"{"name": "kit", "skills": ["./skills/lint"]}"#);
    fails_only_with(
        &[skill, manifest, (".github/workflows/publish.yml", "")],
        &[("plugins/kit/skills/other/SKILL.md", skill.1)],
    );
}

#[test]
fn an_unread_file_passes_if_a_workflow_reads_it_or_its_hooks_load_from_elsewhere() {
    let workflow = (".github/workflows/a.yml", "run: agent $(cat .github/copilot/agents/a.md)");
    fails_only_with(&[(".github/copilot/agents/a.md", GOOD_AGENT), workflow], &[(workflow.0, "")]);
    let hooks = |command| format!(r#"{{"hooks": {{"sessionStart": [{{"command": "{command}"}}]}}}}"#);
    let (one, other) = (hooks("true"), hooks("exit 0"));
    fails_only_with(
        &[(".github/copilot/hooks.json", &one), (".github/hooks/log.json", &one)],
        &[(".github/hooks/log.json", &other)],
    );
}

#[test]
fn hooks_that_all_start_windows_own_shell_and_an_unfilled_form_pass() {
    let hook = serde_json::json!([{"command": r"powershell.exe -File 'C:\me\log.ps1'"}]);
    let hooks = serde_json::json!({"hooks": {"preToolUse": hook, "sessionStart": hook}}).to_string();
    let portable = r#"{"hooks": {"agentStop": [{"command": "true"}]}}"#;
    fails_only_with(&[(".github/hooks/a.json", &hooks)], &[(".github/hooks/b.json", portable)]);
    let form = (".github/agents/my.agent.md", "---\nname:\ndescription:\n---\nSay what your agent does here.");
    fails_only_with(&[form], &[(form.0, "---\nname:\ndescription:\n---\nReview code.")]);
}

#[test]
fn items_in_more_places_that_copilot_does_not_read_are_named() {
    let skill = "---\nname: lint\ndescription: Lints\n---\nLint.";
    assert_eq!(faults(&checked(&[(".vscode/a.agent.md", GOOD_AGENT)])), [".vscode/a.agent.md unread-file"]);
    assert_eq!(faults(&checked(&[("skills/lint.skill.md", skill)])), ["skills/lint.skill.md unread-file"]);
    let nested = [("app/.copilot/skills/lint/SKILL.md", skill), ("app/main.c", "")];
    assert_eq!(faults(&checked(&nested)), ["app/.copilot/skills/lint/SKILL.md unread-file"]);
    let servers = ("kit/mcp-config.json", r#"{"mcpServers": {"db": {"command": "db"}}}"#);
    let plugin = [("kit/plugin.json", r#"{"name": "kit"}"#), servers];
    assert_eq!(faults(&checked(&plugin)), ["kit/mcp-config.json unread-file"]);
    let twice = r#"{"hooks": {"sessionStart": [{"command": "true"}, {"command": "true", "cwd": "."}]}}"#;
    assert_eq!(faults(&checked(&[(".github/hooks/a.json", twice)])), [".github/hooks/a.json hook-runs-twice"]);
}

#[test]
fn a_subfolder_of_agents_passes_if_a_catalog_names_it() {
    let entry = serde_json::json!({"name": "kit", "source": "./", "agents": ["./agents/a"]});
    let catalog = serde_json::json!({"name": "shop", "owner": {"name": "Us"}, "plugins": [entry]}).to_string();
    let files = [
        (".github/plugin/marketplace.json", catalog.as_str()),
        ("agents/a/a.agent.md", GOOD_AGENT),
        ("agents/b/b.agent.md", GOOD_AGENT),
    ];
    assert_eq!(faults(&checked(&files)), ["agents/b unread-file"]);
}

#[test]
fn a_page_that_the_instructions_point_to_passes_unless_it_tries_to_be_an_item() {
    let instructions = (".github/copilot-instructions.md", "See [the roster](AGENTS.md) and /.github/skills/tips.md.");
    let pages = [instructions, (".github/AGENTS.md", "Who does what."), (".github/skills/tips.md", "Tips.")];
    for other in ["Be brief.", "[a](AGENTS.md), .github/skills/tips.md.bak, https://example.com/.github/skills/tips.md"]
    {
        fails_only_with(&pages, &[(".github/copilot-instructions.md", other)]);
    }
    fails_only_with(&pages, &[(".github/skills/tips.md", "---\nname: tips\ndescription: Helps\n---\nTips.")]);
}

#[test]
fn a_collections_item_for_another_program_passes() {
    let hooks = ("hooks/a.json", r#"{"hooks": {"sessionStart": [{"bash": "true", "powershell": "true"}]}}"#);
    let without_wrapper = r#"{"SessionStart": [{"command": "true"}]}"#;
    fails_only_with(&[hooks, ("hooks/codex-hooks.json", without_wrapper)], &[("hooks/more.json", without_wrapper)]);
    let agent = ("kit/agents/a.agent.md", BAD_AGENT);
    fails_only_with(&[agent, ("kit/package.json", r#"{"pi": {}}"#)], &[("kit/package.json", "{}")]);
}

#[test]
fn a_hidden_file_of_servers_fails_only_if_a_server_is_lost() {
    let files = [
        (".mcp.json", r#"{"mcpServers": {"db": {"command": "db"}}}"#),
        (".github/mcp.json", r#"{"mcpServers": {"db": {"command": "db", "env": {"HOSTED": "1"}}}}"#),
    ];
    fails_only_with(
        &files,
        &[(".github/mcp.json", r#"{"mcpServers": {"db": {"command": "db", "tools": ["query"]}}}"#)],
    );
    fails_only_with(&files, &[(".github/mcp.json", r#"{"mcpServers": {"web": {"command": "web"}}}"#)]);
}

#[test]
fn a_catalog_names_its_agents_from_its_plugin_root() {
    let catalog = |agents: &str| {
        let entry = format!(r#"{{"name": "kit", "source": "./kit", "agents": [{agents}]}}"#);
        format!(
            r#"{{"name": "m", "owner": {{"name": "o"}}, "metadata": {{"pluginRoot": "./all"}}, "plugins": [{entry}]}}"#
        )
    };
    let (place, agent) = (".github/plugin/marketplace.json", ("all/kit/agents/sub/a.agent.md", GOOD_AGENT));
    fails_only_with(&[agent, (place, &catalog(r#""./agents/sub""#))], &[(place, &catalog(r#""./agents""#))]);
}

#[test]
fn copies_and_sources_for_other_programs_pass() {
    fails_only_with(&[("agents/plan-claude.agent.md", BAD_AGENT)], &[("agents/claude-api.agent.md", BAD_AGENT)]);
    fails_only_with(&[("opencode-kit/a.agent.md", BAD_AGENT)], &[("team-kit/a.agent.md", BAD_AGENT)]);
    fails_only_with(
        &[(".cursor/.github/agents/a.agent.md", BAD_AGENT)],
        &[("app/.github/agents/a.agent.md", BAD_AGENT)],
    );
    let sources = [("gen/skills/a/SKILL.md", "Lint."), ("gen/skills/b/SKILL.md", "Test.")];
    fails_only_with(&sources, &[("gen/skills/b/SKILL.md", "---\nname: b\ndescription: Tests\n---\nTest.")]);
    let twins = [(".agents/agents/a.md", GOOD_AGENT), (".github/agents/a.agent.md", GOOD_AGENT)];
    fails_only_with(&twins, &[(".agents/agents/b.md", GOOD_AGENT)]);
    let data = (".github/hooks/log/config.json", r#"{"powershellWrapper": "session-log.ps1"}"#);
    fails_only_with(&[data], &[(data.0, r#"{"session_start": []}"#)]);
}

#[test]
fn a_plugins_subfolder_fails_only_if_it_holds_an_agent_that_is_lost() {
    let files = [
        ("plugin.json", r#"{"name": "kit", "agents": ["agents", "agents/plan"]}"#),
        ("agents/plan/plan.agent.md", GOOD_AGENT),
        ("agents/plan/references/style.md", "Be brief."),
        ("hooks.json", "{}"),
    ];
    fails_only_with(&files, &[("agents/test/test.agent.md", GOOD_AGENT)]);
    fails_only_with(&files, &[("agents/plan/references/style.agent.md", GOOD_AGENT)]);
}

#[test]
fn an_agent_of_opencode_and_a_slip_for_a_granted_tool_pass() {
    let opencodes = |mode| format!("---\nname: a\ndescription: Helps\n{mode}tools:\n  bash: true\n---\nHelp.");
    fails_only_with(&[("agents/a.md", &opencodes("mode: subagent\n"))], &[("agents/a.md", &opencodes(""))]);
    let with = |tools| format!("---\ndescription: Helps\ntools: [read, {tools}]\n---\nHelp.");
    let place = ".github/agents/a.agent.md";
    fails_only_with(&[(place, &with("terminal, execute"))], &[(place, &with("terminal"))]);
}

#[test]
fn hooks_that_are_all_commented_out_are_a_note() {
    let hooks = |text| [(".github/hooks/format.json", text)];
    fails_only_with(&hooks("// {\n  // \"hooks\": {}\n// }\n"), &hooks("// Formats\n{\"hooks\": {}}"));
}

#[test]
fn a_repository_may_be_the_github_folder_of_others() {
    let shared = [("copilot-instructions.md", "Be brief."), ("prompts/plan.prompt.md", "Plan.")];
    fails_only_with(&shared, &[(".github/workflows/ci.yml", "on: push")]);
}

#[test]
fn unread_servers_are_a_note_if_git_ignores_their_place() {
    for (ignored, passes) in [(".github/mcp.json", true), (".vscode/mcp.json", false)] {
        let servers = (".github/copilot/mcp.json", r#"{"mcpServers": {"db": {"command": "serve"}}}"#);
        let folder = super::on_disk(&[(".gitignore", ignored), servers]);
        assert_eq!(check(folder.path(), &Default::default()).unwrap().passed, passes, "{ignored}");
    }
}

#[test]
fn a_script_may_decode_the_arguments_after_it_has_asked_for_their_type() {
    let hooks = (".github/hooks/a.json", r#"{"hooks": {"preToolUse": [{"command": "sh a.sh"}]}}"#);
    let script = r#"jq 'if (.toolArgs | type) == "string" then (.toolArgs | fromjson) else .toolArgs end'"#;
    assert!(checked(&[hooks, ("a.sh", script)]).passed);
}

#[cfg(unix)]
#[test]
fn a_link_to_nothing_is_a_note_if_git_ignores_its_target() {
    for (ignored, passes) in [("local/", true), ("build/", false)] {
        let folder = super::on_disk(&[(".gitignore", ignored), (".github/skills/.keep", "")]);
        std::os::unix::fs::symlink("../../local/skills/a", folder.path().join(".github/skills/a")).unwrap();
        assert_eq!(check(folder.path(), &Default::default()).unwrap().passed, passes, "{ignored}");
    }
}

#[cfg(unix)]
#[test]
fn a_bare_path_loses_nothing_if_a_link_loads_its_file() {
    let folder = super::on_disk(&[(".github/copilot-instructions.md", "../rules.md"), ("rules.md", "Use tabs.")]);
    let passes = || check(folder.path(), &Default::default()).unwrap().passed;
    assert!(!passes());
    std::os::unix::fs::symlink("rules.md", folder.path().join("AGENTS.md")).unwrap();
    assert!(passes());
}

#[test]
fn no_safe_fix_rewrites_a_path_that_is_right_if_the_manifests_folder_is_the_plugin() {
    for (written, place, safety) in
        [("skills/", ".github/plugin/skills", FixSafety::Unsafe), ("../../kit/", "kit", FixSafety::Safe)]
    {
        let manifest = format!(r#"{{"name": "p", "skills": ["{written}"]}}"#);
        let skill = (&*format!("{place}/a/SKILL.md"), "---\nname: a\ndescription: Lints\n---\nLint.");
        let report = checked(&[(".github/plugin/plugin.json", &manifest), skill]);
        assert_eq!(Vec::from_iter(report.diagnostics.iter().filter_map(|found| found.fix_safety)), [safety]);
    }
}

#[test]
fn no_safe_fix_brings_a_negated_pattern_to_life() {
    for (last, safety) in [("lib/**", FixSafety::Safe), ("!src/api/**", FixSafety::Unsafe)] {
        let text = format!("---\napplyTo: \"src/**\", \"{last}\"\n---\nUse tabs.");
        let report = checked(&[(".github/instructions/a.instructions.md", &text)]);
        assert_eq!(Vec::from_iter(report.diagnostics.iter().filter_map(|found| found.fix_safety)), [safety]);
    }
}

#[test]
fn hooks_that_differ_on_windows_are_no_twins() {
    for (second, passes) in [("echo two", true), ("echo one", false)] {
        let entries = ["echo one", second].map(|line| serde_json::json!({"bash": "exit 0", "powershell": line}));
        let hooks = serde_json::json!({"hooks": {"agentStop": entries}}).to_string();
        assert_eq!(checked(&[(".github/hooks/a.json", &hooks)]).passed, passes, "{second}");
    }
}

#[test]
fn a_warning_in_a_copy_of_the_projects_item_is_given_once() {
    let agent = "---\ndescription: Helps\ntools: [raed]\n---\nHelp.";
    let plugin = [("kit/plugin.json", r#"{"name": "kit"}"#), ("kit/agents/a.agent.md", agent)];
    let beside = |own| faults(&checked(&[plugin[0], plugin[1], (".github/agents/a.agent.md", own)]));
    assert_eq!(beside(agent), [".github/agents/a.agent.md unknown-tool"]);
    assert_eq!(beside(GOOD_AGENT), ["kit/agents/a.agent.md unknown-tool"]);
    let excused =
        [(".github/agents/a.agent.md", agent), (".github/kendex-copilot.json", r#"{"ignore": [".github/agents/"]}"#)];
    assert_eq!(faults(&checked(&[plugin, excused].concat())), ["kit/agents/a.agent.md unknown-tool"]);
}

#[test]
fn a_page_about_the_projects_agent_is_no_agent() {
    let own = (".github/agents/spec-writer.agent.md", GOOD_AGENT);
    fails_only_with(
        &[own, ("agents/spec_writer.agent.md", "# Writer\nIt writes.")],
        &[("agents/b.agent.md", BAD_AGENT)],
    );
    assert!(!checked(&[own, ("agents/other.agent.md", "# Writer\nIt writes.")]).passed);
}

#[test]
fn a_file_that_the_model_is_sent_to_by_its_path_is_not_lost() {
    let skill = ("skills/review.skill.md", "---\nname: review\ndescription: Reviews\n---\nReview.");
    let agent = "---\ndescription: Helps\n---\nFollow `skills/review.skill.md` and `.github/AGENTS.md`.";
    for file in [skill, (".github/AGENTS.md", "Use tabs.")] {
        fails_only_with(&[file, (".github/agents/a.agent.md", agent)], &[(".github/agents/a.agent.md", GOOD_AGENT)]);
    }
}

#[test]
fn a_subfolder_of_a_plugins_agents_fails_only_if_it_may_hold_one() {
    let manifest = ("kit/plugin.json", r#"{"name": "kit", "agents": "./.github/agents"}"#);
    let with = |file| checked(&[manifest, ("kit/.github/agents/a.agent.md", GOOD_AGENT), file]).passed;
    assert!(with(("kit/.github/agents/mcp/db.json", "{}")) && !with(("kit/.github/agents/mcp/b.md", GOOD_AGENT)));
}

#[test]
fn an_agent_for_the_web_needs_no_file_reader() {
    let agent = |tools| format!("---\ndescription: Looks things up\ntools: [{tools}]\n---\nLook.");
    let file = ".github/agents/a.agent.md";
    fails_only_with(&[(file, &agent("web, search"))], &[(file, &agent("web, search, edit"))]);
}

#[test]
fn no_safe_fix_renames_a_key_that_the_projects_scripts_read() {
    for (script, safety) in [("jq .servers .github/mcp.json", FixSafety::Unsafe), ("make", FixSafety::Safe)] {
        let report =
            checked(&[(".github/mcp.json", r#"{"servers": {"db": {"command": "db"}}}"#), ("reset.sh", script)]);
        assert_eq!(Vec::from_iter(report.diagnostics.iter().filter_map(|found| found.fix_safety)), [safety]);
    }
}

#[test]
fn instructions_in_the_editors_folder_fail_only_if_the_project_has_none() {
    let editors = (".vscode/copilot-instructions.md", "Be brief.");
    assert!(!checked(&[editors]).passed);
    assert!(checked(&[editors, (".github/copilot-instructions.md", "Be brief, and use tabs.")]).passed);
}
