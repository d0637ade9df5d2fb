use kendex_copilot::Result;
use kendex_copilot::headless::{Launch, PermissionPattern, build_launch, parse_permission_patterns};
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

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_pattern_that_parses_is_written_as_one_pattern(text in "(shell|write|n|[(), :*é.]|:\\*\\)){0,8}") {
        if let Ok(patterns) = parse_permission_patterns(&text) {
            for flag in flags(json!({"allow": patterns})) {
                prop_assert_eq!(parse_permission_patterns(&flag["--allow-tool=".len()..]).unwrap().len(), 1);
            }
        }
    }
}
