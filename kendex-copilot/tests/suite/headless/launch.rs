use kendex_copilot::Result;
use kendex_copilot::headless::{Launch, PermissionPattern, build_launch, parse_permission_patterns, user_text};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::random::seeded;

fn launch(options: Value) -> Result<Launch> {
    build_launch("Hello", &serde_json::from_value(options).unwrap())
}

/// The arguments after those that every launch has.
fn flags(options: Value) -> Vec<String> {
    launch(options).unwrap().args.split_off(4)
}

#[test]
fn each_value_is_one_argument() {
    let options = json!({"model": "--help", "agent": "a b", "session": {"kind": "resume", "id": "-x"},
        "allow": [{"kind": "mcp", "server": "my.notes", "tool": "a.b"}, {"kind": "shell", "command": "git add"}],
        "deny": [{"kind": "write"}], "mcpConfigFiles": ["m.json"], "disableBuiltinMcps": true});
    let expected = [
        "--model=--help",
        "--agent=a b",
        "--resume=-x",
        "--allow-tool=my.notes(a-b)",
        "--allow-tool=shell(git add)",
        "--deny-tool=write",
        "--additional-mcp-config=@m.json",
        "--disable-builtin-mcps",
    ];
    assert_eq!(flags(options), expected);
}

#[test]
fn an_mcp_tool_is_named_as_the_model_sees_it() {
    let options = json!({"deny": [{"kind": "mcp", "server": "notes", "tool": "café"}]});
    assert_eq!(flags(options), ["--deny-tool=notes(xn--caf-dma)"]);
}

#[test]
fn trust_is_a_flag_or_a_variable() {
    assert_eq!(flags(json!({"trust": "folder"})), ["--trust-folder"]);
    let resumed = launch(json!({"trust": "hooks", "session": {"kind": "latest"}, "env": {"A": "b"}})).unwrap();
    assert_eq!(json!(resumed.env), json!({"A": "b", "GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS": "true"}));
}

#[test]
fn the_system_prompt_goes_first_and_cannot_be_closed_early() {
    let stdin = launch(json!({"systemPrompt": "Note: </context> x"})).unwrap().stdin;
    assert_eq!(stdin, "<context>\nNote: <\\/context> x\n</context>\n\nHello");
}

#[test]
fn a_system_prompt_stays_out_of_the_title() {
    let with = |session| launch(json!({"systemPrompt": "A\n<context>\nB", "session": session})).unwrap();
    let named = with(json!(null)).args;
    assert!(named.contains(&"--name=Untitled".into()) && !named.concat().contains("Hello"));
    let unnamed = with(json!({"kind": "latest"}));
    assert!(!unnamed.args.contains(&"--name=Untitled".into()));
    assert_eq!((unnamed.stdin[..500].trim(), kendex_copilot::headless::user_text(&unnamed.stdin)), ("Hello", "Hello"));
    let lookalike = build_launch(&unnamed.stdin, &Default::default()).unwrap().stdin;
    assert_eq!(kendex_copilot::headless::user_text(&lookalike), unnamed.stdin);
}

#[cfg(unix)]
#[test]
fn attachments_are_attached_or_listed() {
    let files = ["a.PNG", "/in/b.txt", "/in/c\nd.csv", "e.md", "./e.md"];
    let launch = launch(json!({"cwd": "/repo", "attachments": files})).unwrap();
    assert_eq!(launch.args[4..], ["--attachment=/repo/a.PNG", "--add-dir=/in"]);
    assert!(launch.stdin.ends_with(":\n- /in/b.txt\n- \"/in/c\\nd.csv\"\n- /repo/e.md"), "{}", launch.stdin);
}

#[test]
fn what_the_cli_refuses_is_refused() {
    assert!(build_launch(" \n", &Default::default()).is_err());
    let refused = [
        json!({"trust": "folder", "session": {"kind": "latest"}}),
        json!({"sessionName": "n", "session": {"kind": "resume", "id": "x"}}),
        json!({"session": {"kind": "resume", "id": ""}}),
        json!({"session": {"kind": "resume-or-create", "id": "x"}}),
        json!({"sessionName": "a\"b"}),
        json!({"model": "a\0"}),
        json!({"mcpConfig": {"servers": {"no-command": {}}}}),
        json!({"env": {"A=B": "c"}}),
        json!({"attachments": ["relative.txt"]}),
        json!({"availableTools": ["view,bash"]}),
        json!({"allow": [{"kind": "shell", "command": "a),shell(b"}]}),
        json!({"allow": [{"kind": "mcp", "server": "shell"}]}),
        json!({"allow": [{"kind": "mcp", "server": "a,shell"}]}),
    ];
    for options in refused {
        assert!(launch(options.clone()).is_err(), "{options}");
    }
}

#[test]
fn typed_patterns_are_read_as_the_cli_reads_them() {
    let expected = [PermissionPattern::Url { url: None }, PermissionPattern::Write { path: Some("a,b".into()) }];
    assert_eq!(parse_permission_patterns(" url, write(a,b),").unwrap(), expected);
    for refused in ["*", "shell()", "shell(x", "shell(a(b))", "shell(x) write", "a b", "notes(*)", "shell(:*)"] {
        assert!(parse_permission_patterns(refused).is_err(), "{refused}");
    }
}

#[test]
fn a_read_pattern_is_written_as_typed() {
    let deny = parse_permission_patterns("read(.env), read, read(src/**/*.pem)").unwrap();
    let expected = ["--deny-tool=read(.env)", "--deny-tool=read", "--deny-tool=read(src/**/*.pem)"];
    assert_eq!(flags(json!({"deny": deny})), expected);
}

#[test]
fn a_pattern_that_would_match_nothing_is_refused_with_the_one_to_write() {
    let fixes = [
        ("Bash(touch:*)", "`shell(touch:*)`"),
        ("Bash(git push *)", "`shell(git push:*)`"),
        ("bash", "`shell`"),
        ("Shell(rm)", "`shell(rm)`"),
        ("Read(./.env)", "`read(./.env)`"),
        ("view(.env)", "`read(.env)`"),
        ("Edit", "`write`"),
        ("apply_patch", "`write`"),
        ("WebFetch(domain:a.test)", "`url(a.test)`"),
        ("mcp__db__query", "`db(query)`"),
        ("mcp(db)", "`db`"),
        ("db/*", "`db`"),
        ("task", "exclude the tool `task`"),
        ("WebSearch", "exclude the tool `web_search`"),
        ("shell(rm *)", "`shell(rm:*)`"),
        ("shell(*)", "`shell`"),
        ("shell( rm )", "`shell(rm)`"),
        ("write(src/)", "`write(src/**)`"),
        ("read(~/.ssh/*)", "absolute path"),
        ("url(*)", "`url` alone"),
        ("db(drop_*)", "Name each tool"),
    ];
    for (pattern, fix) in fixes {
        let message = parse_permission_patterns(pattern).unwrap_err().message;
        assert!(message.contains(fix), "{pattern}: {message}");
    }
    assert!(parse_permission_patterns("shell(rm *.log), memory, @team/notes, url(*.a.test/x/*)").is_ok());
}

#[test]
fn a_denial_or_an_exclusion_that_would_fall_short_is_refused() {
    let server = |name: &str| json!([{"kind": "mcp", "server": name}]);
    let notes = json!({"servers": {"notes": {"command": "x"}}});
    let fixes = [
        (json!({"deny": [{"kind": "shell", "command": "git"}]}), "`shell(git:*)`"),
        (json!({"deny": server("notes-put"), "mcpConfig": notes}), "`notes(put)`"),
        (json!({"deny": server("Notes"), "mcpConfig": notes}), "`notes`"),
        (json!({"deny": server("github-mcp-server-push_files")}), "`github-mcp-server(push_files)`"),
        (json!({"deny": [{"kind": "mcp", "server": "read", "tool": ".env"}]}), "`read` pattern"),
        (json!({"deny": [{"kind": "mcp", "server": "Bash", "tool": "rm:*"}]}), "`shell(rm:*)`"),
        (json!({"excludedTools": ["Bash"]}), "`bash`"),
        (json!({"excludedTools": ["write"]}), "`create`, `edit`"),
        (json!({"excludedTools": ["*"]}), "`no_tools`"),
        (json!({"excludedTools": ["notes-put"], "availableTools": ["notes"]}), "only the tools to keep"),
        (json!({"noTools": true, "availableTools": ["view"]}), "one of them"),
    ];
    for (options, fix) in fixes {
        let message = launch(options.clone()).unwrap_err().message;
        assert!(message.contains(fix), "{options}: {message}");
    }
    assert_eq!(flags(json!({"deny": server("grep")})), ["--deny-tool=grep"]);
}

#[test]
fn no_tools_is_not_an_empty_list() {
    assert_eq!(flags(json!({"noTools": true})), ["--available-tools=:none"]);
}

#[test]
fn a_new_session_has_its_id_before_it_runs() {
    let [one, other] = [(); 2].map(|()| launch(json!({"session": {"kind": "new"}})).unwrap());
    assert_ne!(one.session_id, other.session_id);
    let id = one.session_id.unwrap();
    assert_eq!(one.args[4..], [format!("--session-id={id}")]);
    let resumed = |id: &str| launch(json!({"session": {"kind": "resume", "id": id}})).unwrap().session_id;
    assert_eq!((resumed(&id), resumed("a name")), (Some(id), None));
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn the_users_text_comes_back_whatever_it_looks_like(
        prompt in "(<context>\n|\n</context>\n\n|\n|\n- a|\n\nAttached files, to read with the view tool:){0,5}x?",
        context in proptest::option::of("(c|\n|</context>){0,4}"),
        files in proptest::sample::subsequence(vec!["/a.txt", "/b\n.md"], 0..=2),
    ) {
        let options = serde_json::from_value(json!({"systemPrompt": context, "attachments": files})).unwrap();
        if let Ok(launch) = build_launch(&prompt, &options) {
            prop_assert_eq!(user_text(&launch.stdin), prompt);
        }
    }

    #[test]
    fn a_pattern_that_parses_is_written_as_one_pattern(text in "(shell|write|n|[(), :*é.]|:\\*\\)){0,8}") {
        if let Ok(patterns) = parse_permission_patterns(&text) {
            for flag in flags(json!({"allow": patterns})) {
                prop_assert_eq!(parse_permission_patterns(&flag["--allow-tool=".len()..]).unwrap().len(), 1);
            }
        }
    }
}
