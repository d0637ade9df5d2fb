//! Secrets are masked, and names are inert.

use kendex_copilot::{Options, mask_secrets, printable, resolve};
use proptest::prelude::*;
use proptest::sample::select;

use crate::random::seeded;

/// Each text has `hunter2` as its only secret, and nothing else may be masked.
#[track_caller]
fn masks_just_the_secret(path: &str, texts: &[&str]) {
    for text in texts {
        assert_eq!(mask_secrets(path, text).as_deref(), Some(text.replace("hunter2", "*******").as_str()));
    }
}

#[track_caller]
fn hides_the_secret(path: &str, texts: &[&str]) {
    for text in texts {
        let masked = mask_secrets(path, text).unwrap_or_else(|| panic!("no text for {text}"));
        assert!(!masked.contains("hunter") && masked.chars().count() == text.chars().count(), "{masked}");
    }
}

#[test]
fn json_is_masked_by_its_structure() {
    masks_just_the_secret(
        "mcp.json",
        &[
            "\u{feff}{\"a\": {\r\n\"env\": {\r\n\"NODE_ENV\": \"hunter2\",\r\n\"K\": \"hunter2\",\r\n}, \"command\": \"é\"}}",
            r#"{"a": {"headers": {"X-Id": "hunter2", "Y": "${NAME}"}, "type": "http", "timeout": 5}}"#,
            r#"{"a": {"env": {"k": "hunter2"}, "env": {"k": ["hunter2"]}}, "a": 1}"#,
            r#"{a: {'\u0065nv': {k: 'hunter2'}}}"#,
            r#"{"a": {"environment": {"k": "hunter2"}, "oauth": {"clientSecret": "hunter2"}}}"#,
            r#"{"a": {"env": {}, "DATABASE": "hunter2"}}"#,
            r#"[{"url": "postgres://me:hunter2@db/x"}, "https://hunter2@host", "https://h/x?key=hunter2"]"#,
            r#"{"args": ["--api-key", "hunter2", "--token=hunter2", "-e", "DB=hunter2", "-H", "hunter2", "--port", "1"]}"#,
            r#"{"bash": "TOKEN=hunter2 run --password 'hunter2' --token $TOKEN ssh://git@host http://host:80/@a/b"}"#,
            "{} //hunter2\n/*hunter2*/",
        ],
    );
    hides_the_secret(
        "mcp.json.bak",
        &[
            r#"{"url": "https:\/\/me:hunter2@host"}"#,
            r#"{"url": "https://me:a/hunter2@host"}"#,
            r#"{"env": {"K=hunter2": "", "L": "${L:-hunter2}", "M": "$hunter2"}}"#,
            r#"{"bash": "curl -H \"Authorization: Bearer hunter2\" -u me:hunter2"}"#,
            r#"{"args": ["Server=db;Password=hunter2;", "ghp_hunter2hunter2hunter2", "{\"apiKey\":\"hunter2\"}"]}"#,
        ],
    );
}

#[test]
fn frontmatter_is_masked_by_its_structure() {
    masks_just_the_secret(
        "a.agent.md",
        &[
            "---\nname: a\ndescription: 'Auth: see #1'\nmcp-servers:\n  a:\n    env:\n      A: hunter2\n      b: \"hunter2\"\n    command: x\n---\nenv: prose https://me:hunter2@host\n",
            "---\r\na: {headers: {X: hunter2, Y: '${Y}'}, url: 'https://me:hunter2@host'}\r\ntools: [read] #hunter2\r\n---\r\n",
            "---\nargs:\n- --token\n- hunter2\n- more\n---\n",
        ],
    );
    hides_the_secret(
        "a.md.disabled",
        &[
            "---\nenv:\n  A: |\n    hunter2\n\n    name: hunter2\n  B: \"a\\tb\n    hunter2\"\nname: a\n---\n",
            "---\nshared: &s hunter2\nenv: {A: *s}\n---\n",
            "---\n\"\\x65nv\": {A: hunter2}\n---\n",
            "---\nenv: {A:hunter2, hunter2}\n---\n",
            "---\nenv:\n- A=hunter2\n# env: {A: hunter2}\n---\n",
            "\n---\nenv:\n  A: hunter2\n---\n",
            "---\nenv:\n  A: hunter2\n",
            "---\renv:\r  A: hunter2\r---\r",
        ],
    );
}

#[test]
fn broken_yaml_shows_only_the_lines_of_harmless_keys() {
    let masked = mask_secrets("a.md", "---\ndescription: Note: this\nenv:\n  K: a: b\n---\nBody\n");
    assert_eq!(masked.unwrap(), "---\ndescription: Note: this\n****\n  ** ** *\n---\nBody\n");
}

#[test]
fn there_is_no_text_where_secrets_cannot_be_told_from_the_rest() {
    for (path, text) in [
        ("mcp.json", r#"{"env": {"K": "hunter2"#),
        ("servers", r#"{"env": {"K": hunter2}}"#),
        (".env.local", "K=hunter2"),
        ("db.toml", "[env]\nK = 'hunter2'"),
        ("key", "-----BEGIN PRIVATE KEY-----"),
        ("a.md", "-\0-\0-\0"),
    ] {
        assert_eq!(mask_secrets(path, text), None, "{path}");
    }
}

#[test]
fn printable_text_steers_neither_a_terminal_nor_a_ci_log() {
    assert_eq!(printable("a\tb é::c #1"), "a\tb é::c #1");
    assert_eq!(printable(" ::error::\x1b\r\n\u{9b}\u{202e}\u{2028} ##[error]"), " �:error::������ �#[error]");
}

#[test]
fn messages_hold_names_and_paths_in_printable_form() {
    let (name, mut options) = ("x\u{1b}[2J\n\u{202e}", Options::default());
    options.in_memory = true;
    let root = std::path::absolute(format!("/{name}")).unwrap();
    options.overlay.insert(root.join(format!(".github/agents/{name}.md")), Some("no frontmatter".into()));
    options.overlay.insert(root.join(".mcp.json"), Some(r#"{"a": {"command": "x"}}"#.into()));
    let state = resolve(&root, &options).unwrap();
    let mut texts: Vec<_> =
        state.diagnostics.iter().flat_map(|found| [found.to_string(), found.message.clone()]).collect();
    texts.push(state.mcp_servers[0].reason.clone().unwrap().message);
    texts.push(resolve(root.join("absent"), &Options::default()).unwrap_err().to_string());
    assert!(texts.iter().filter(|text| text.contains("[2J")).count() > 3, "{texts:?}");
    assert!(!texts.concat().contains(['\u{1b}', '\n', '\u{202e}']), "{texts:?}");
}

const PIECES: [&str; 24] = [
    "{", "}", "[", "]", ",", ": ", ":", "\"", "'", "\n", "\r", "  ", "- ", "#", "//", "é", "env", "--token", "A=",
    "://", "@", "\\", "&a ", "*a",
];

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_mask_keeps_every_line_and_column(pieces in prop::collection::vec(select(PIECES.to_vec()), 0..14)) {
        let noise = pieces.concat();
        for (path, text) in [
            ("a.json", noise.clone()),
            ("a.json", serde_json::json!({"bash": noise}).to_string()),
            ("a.md", format!("---\nkey1: {noise}\n---\n")),
            ("a.md", format!("---{noise}")),
        ] {
            let Some(masked) = mask_secrets(path, &text) else { continue };
            prop_assert_eq!(masked.chars().count(), text.chars().count());
            prop_assert!(masked.chars().zip(text.chars()).all(|(new, old)| new == old || (new == '*' && old != '\n')));
        }
    }

    #[test]
    fn no_layout_of_its_neighbours_uncovers_a_value(pieces in prop::collection::vec(select(PIECES.to_vec()), 0..8)) {
        let noise = serde_json::Value::from(pieces.concat());
        for (path, text) in [
            ("a.json", format!(r#"{{"a": {noise}, "env": {{{noise}: {noise}, "k": "hunter2"}}}}"#)),
            ("a.md", format!("---\na: {noise}\nenv:\n  {noise}: {noise}\n  k: hunter2\n---\n")),
        ] {
            prop_assert!(!mask_secrets(path, &text).unwrap().contains("hunter2"));
        }
    }
}
