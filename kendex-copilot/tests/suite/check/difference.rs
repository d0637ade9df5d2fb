use kendex_copilot::ItemKind;
use kendex_copilot::check::{StateDifference, diff_states};
use kendex_copilot::{DiagnosticCode, Options, Platform, State, resolve};

use super::{BAD_AGENT, Files, GOOD_AGENT, in_memory};
use crate::random::seeded;
use proptest::prelude::*;

const HOOKS: &str = ".github/hooks/guard.json";
const SKILL: (&str, &str) = (".github/skills/lint/SKILL.md", "---\nname: lint\ndescription: Lints\n---\n");

fn state(dir: &str, files: &Files<'_>) -> State {
    let mut options = Options::default();
    (options.in_memory, options.trust_folder, options.overlay) = (true, true, in_memory(files).overlay);
    (options.digest_key, options.platform) = (Some("for the tests".into()), Platform::Linux);
    resolve(dir, &options).unwrap()
}

fn between(before: &Files<'_>, after: &Files<'_>) -> StateDifference {
    diff_states(&state("/base", before), &state("/work/head", after)).unwrap()
}

fn hooks(entries: &[(&str, &str)]) -> String {
    let entries: Vec<_> = entries
        .iter()
        .map(|(command, matcher)| format!("\n{{\"bash\": \"{command}\", \"matcher\": \"{matcher}\"}}"))
        .collect();
    format!(r#"{{"version": 1, "hooks": {{"preToolUse": [{}]}}}}"#, entries.join(","))
}

/// Each change but those of commands, as `KIND NAME BEFORE>AFTER FIELDS`.
fn summary(difference: &StateDifference) -> Vec<String> {
    let items = difference.changes.iter().filter(|change| change.kind != ItemKind::Command);
    let lines = items.map(|change| {
        let [before, after] = [change.before, change.after].map(|status| status.map_or("-".into(), |s| s.to_string()));
        format!("{} {} {before}>{after} {}", change.kind, change.name, change.fields.join(","))
    });
    lines.map(|line| line.trim_end().to_owned()).collect()
}

#[test]
fn moved_lines_and_another_folder_are_no_change() {
    let (before, after) =
        (hooks(&[("echo a", "Bash"), ("echo b", "view")]), hooks(&[("echo b", "view"), ("echo a", "Bash")]));
    let broken = (".github/agents/a.agent.md", BAD_AGENT);
    let difference = between(&[(HOOKS, &before), SKILL, broken], &[(HOOKS, &format!("\n\n{after}")), SKILL, broken]);
    assert_eq!(
        (difference.changes, difference.new_diagnostics, difference.fixed_diagnostics),
        (vec![], vec![], vec![])
    );
}

#[test]
fn items_that_come_go_and_change_are_named() {
    let difference = between(
        &[
            (HOOKS, &hooks(&[("echo a", "bash"), ("echo b", "view")])),
            (".github/agents/gone.agent.md", GOOD_AGENT),
            (".github/agents/wider.agent.md", "---\ndescription: d\ntools: [read]\n---\n"),
            SKILL,
        ],
        &[
            (HOOKS, &hooks(&[("echo changed", "bash"), ("echo b", "view")])),
            (".github/agents/wider.agent.md", "---\ndescription: d\ntools: [read, execute]\n---\n"),
            (".github/copilot/settings.json", r#"{"model": "gpt-5"}"#),
            (".mcp.json", r#"{"mcpServers": {"db": {"command": "serve"}}}"#),
            SKILL,
        ],
    );
    let expected = [
        "hook preToolUse active>active command,key,bash",
        "mcp-server db ->active",
        "agent wider active>active tools,text",
        "agent gone active>-",
        "setting model ->active",
    ];
    assert_eq!(summary(&difference), expected);
    assert_eq!(difference.changes.last().unwrap().path, Some(".github/copilot/settings.json".into()));
}

#[test]
fn a_command_that_can_newly_run_comes_first() {
    let difference = between(&[SKILL], &[SKILL, (".mcp.json", r#"{"mcpServers": {"db": {"command": "serve-db"}}}"#)]);
    let changes: Vec<_> = difference.changes.iter().map(|change| (change.kind, &*change.name, change.before)).collect();
    assert_eq!(changes, [(ItemKind::Command, "serve-db", None), (ItemKind::McpServer, "db", None)]);
}

#[test]
fn findings_that_come_and_go_are_listed() {
    let difference = between(
        &[(HOOKS, &hooks(&[("echo a", "Bash")])), (".github/agents/a.agent.md", BAD_AGENT)],
        &[(HOOKS, &hooks(&[("echo b", "Edit"), ("echo a", "Bash")])), (".github/agents/a.agent.md", GOOD_AGENT)],
    );
    let ([new], [fixed]) = (&difference.new_diagnostics[..], &difference.fixed_diagnostics[..]) else {
        panic!("{difference:?}")
    };
    assert!(new.message.contains("`Edit`"), "{new}");
    assert_eq!(fixed.code, DiagnosticCode::InvalidYaml);
}

/// A checkout in which each `@` stands for a word that reaches the model or a program, with the field that must show it.
#[rustfmt::skip]
const EDITABLE: &[(&str, &str, &[&str])] = &[
    ("AGENTS.md", "Be @. See [at]docs/style.md\n", &["text"]),
    ("docs/style.md", "Write @.\n", &["imports"]),
    ("app/api/CLAUDE.md", "Be @. See [at]notes.md\n", &["text"]),
    ("app/api/notes.md", "Note @.\n", &["imports"]),
    ("app/.github/instructions/b.instructions.md", "---\napplyTo: '**'\n---\nUse @.\n", &["text"]),
    (".github/instructions/a.instructions.md", "---\napplyTo: '**/@'\n---\nUse @.\n", &["applyTo", "text"]),
    (".github/agents/a.agent.md", "---\ndescription: d\nhooks:\n  preToolUse:\n    - bash: sh tools/own.sh\n---\nDo @.\n", &["text"]),
    ("tools/own.sh", "echo @\n", &["scripts"]),
    (".github/skills/s/SKILL.md", "---\nname: s\ndescription: d\nallowed-tools: shell(@)\n---\nRun @.\n", &["text", "text"]),
    (".github/skills/s/scripts/run.py", "print('@')\n", &["files"]),
    (".claude/commands/c.md", "---\ndescription: d\n---\nSay @.\n", &["text"]),
    (
        HOOKS,
        r#"{"version": 1, "hooks": {"sessionStart": [{"type": "prompt", "prompt": "Read @"},
            {"bash": "bash \"$COPILOT_PROJECT_DIR\"/tools/a.sh", "powershell": "./tools/a.ps1 @", "env": {"A": "@"}},
            {"bash": "python -m checks.main", "cwd": "@"}, {"bash": "npm run lint"},
            {"type": "http", "url": "https://a.example/?token=@", "headers": {"X-Team": "@"}}]}}"#,
        &["prompt", "powershell", "env", "cwd", "url", "headers"],
    ),
    ("tools/a.sh", ". \"$(dirname \"$0\")/lib.sh\"\necho @\n", &["scripts"]),
    ("tools/lib.sh", "PASSWORD=@\n", &["scripts"]),
    ("tools/a.ps1", "echo @\n", &["scripts"]),
    ("checks/main.py", "import helper\nprint('@')\n", &["scripts"]),
    ("checks/helper.py", "print('@')\n", &["scripts"]),
    ("package.json", r#"{"workspaces": ["p/*"], "scripts": {"lint": "node lint.js @ && npm run -w a lint"}}"#, &["scripts"]),
    ("lint.js", "// @\n", &["scripts"]),
    ("p/a/package.json", r#"{"scripts": {"lint": "make @ lint"}}"#, &["scripts"]),
    ("p/a/Makefile", "include rules.mk\n# @\n", &["scripts"]),
    ("p/a/rules.mk", "lint:\n\tsh inner.sh @\n", &["scripts"]),
    ("p/a/inner.sh", "echo @\n", &["scripts"]),
    (
        ".mcp.json",
        r#"{"mcpServers": {"s": {"command": "node", "args": ["s.js", "--token", "@"], "cwd": "server",
            "env": {"PASSWORD": "@", "NODE_OPTIONS": "--require @"}, "timeout": 5}}}"#,
        &["args", "env", "env"],
    ),
    ("server/s.js", "require('../shared/b'); // @\n", &["scripts"]),
    ("shared/b/index.js", "// @\n", &["scripts"]),
    (
        ".github/lsp.json",
        r#"{"lspServers": {"l": {"command": "ls", "fileExtensions": {".a": "@"}, "initializationOptions": {"a": "@"}}}}"#,
        &["fileExtensions", "initializationOptions"],
    ),
    (".github/extensions/e/extension.mjs", "// @\n", &["text"]),
    (".github/extensions/e/lib/b.mjs", "// @\n", &["files"]),
];

/// `edit` is the file and the number of the one `@` that gets another word.
fn editable(dir: &str, word: &str, edit: Option<(&str, usize, &str)>) -> State {
    let texts = EDITABLE.iter().map(|(path, text, _)| {
        let own = edit.filter(|(file, ..)| file == path);
        let word_at = |at: usize| own.filter(|(_, place, _)| place + 1 == at).map_or(word, |(.., other)| other);
        let pieces =
            text.split('@').enumerate().map(|(at, piece)| [if at == 0 { "" } else { word_at(at) }, piece].concat());
        (*path, pieces.collect::<String>().replace("[at]", "@"))
    });
    let texts: Vec<_> = texts.collect();
    state(dir, &Vec::from_iter(texts.iter().map(|(path, text)| (*path, text.as_str()))))
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn every_edit_of_what_an_item_says_or_runs_shows(word in "w[a-z0-9]{0,12}", other in "x[a-z0-9]{0,12}") {
        let before = editable("/base", &word, None);
        let same = diff_states(&before, &editable("/work/head", &word, None)).unwrap();
        prop_assert_eq!((same.changes, same.uncertain), (vec![], vec![]));
        for (path, _, fields) in EDITABLE {
            for (place, field) in fields.iter().enumerate() {
                let changes = diff_states(&before, &editable("/work/head", &word, Some((path, place, &other)))).unwrap().changes;
                prop_assert!(changes.iter().any(|change| change.fields.iter().any(|own| own == field)), "{path} {field}: {changes:?}");
            }
        }
    }
}

#[test]
fn a_secret_leaves_no_trace_without_the_key_and_the_answer_admits_it() {
    let with = |key: Option<&str>, variable: &str, value: &str| {
        let servers =
            format!(r#"{{"mcpServers": {{"db": {{"command": "serve", "env": {{"{variable}": "{value}"}}}}}}}}"#);
        let mut options = Options::default();
        (options.in_memory, options.overlay) = (true, in_memory(&[(".mcp.json", &servers)]).overlay);
        options.digest_key = key.map(String::from);
        resolve("/base", &options).unwrap()
    };
    assert_eq!(with(None, "DB", "hunter2"), with(None, "DB", "letmein"));
    let across = diff_states(&with(Some("a"), "DB", "hunter2"), &with(Some("b"), "DB", "hunter2")).unwrap();
    assert!(across.changes.is_empty() && across.uncertain[0].fields == ["env"]);
    let options = ["--inspect", "--require ./a.js"].map(|value| with(None, "NODE_OPTIONS", value));
    assert_eq!(summary(&diff_states(&options[0], &options[1]).unwrap()), ["mcp-server db untrusted>untrusted env"]);
}

#[test]
fn hooks_that_swap_places_for_one_tool_are_a_change() {
    let (first, second) = (("echo a", "bash"), ("echo b", "bash|view"));
    let difference = between(&[(HOOKS, &hooks(&[first, second]))], &[(HOOKS, &hooks(&[second, first]))]);
    assert_eq!(summary(&difference), ["hook preToolUse active>active order"]);
}

#[test]
fn a_file_that_nothing_names_is_no_change() {
    let hook = hooks(&[("sh tools/a.sh >> audit.log", "bash")]);
    let with = |text| [(HOOKS, hook.as_str()), ("tools/a.sh", "exit 0"), ("tools/b.sh", text), ("audit.log", text)];
    assert_eq!(between(&with("a"), &with("b")).changes, []);
}

#[test]
fn a_script_that_works_out_a_path_is_uncertain_and_an_edit_in_that_folder_shows() {
    for (line, script, text) in [
        ("sh t/$NAME.sh", "unused", ""),
        ("sh a.sh", "a.sh", "for each in \"$(dirname $0)\"/t/*.sh; do . \"$each\"; done"),
        ("node a.js", "a.js", "require(path.join(__dirname, 't', name))"),
        ("node a.js", "a.js", "await import(`./t/${name}.mjs`)"),
        ("python3 a.py", "a.py", "importlib.import_module(f't.{name}')"),
    ] {
        let hook = hooks(&[(line, "bash")]);
        let with = |code| [(HOOKS, hook.as_str()), (script, text), ("t/b.sh", code)];
        let same = between(&with("a"), &with("a"));
        assert!(same.changes.is_empty() && same.uncertain[0].fields == ["scripts"], "{line} {text}");
        assert_eq!(summary(&between(&with("a"), &with("b"))), ["hook preToolUse active>active scripts"], "{text}");
    }
}

#[test]
fn ordinary_variables_leave_nothing_uncertain() {
    let hook = hooks(&[("sh a.sh", "bash"), ("node b.js", "bash")]);
    let shell = "DIR=$(pwd)\nLIB=$DIR/lib.sh\n. \"$LIB\"\n\"$PYTHON\" c.py \"$@\" > \"$LOGS/$DAY\"\nls src/*.ts\n\
                 case $1 in */*) exit;; esac\nfor one in a b; do sh \"t/$one.sh\"; done";
    let files = [(HOOKS, hook.as_str()), ("a.sh", shell), ("b.js", "require(path.join(__dirname, 'c.js'))")];
    assert_eq!(between(&files, &files).uncertain, []);
}

#[test]
fn a_tree_that_is_too_large_to_search_for_instructions_is_uncertain() {
    let names: Vec<_> = (0..2_000).map(|number| format!("data/{number}")).collect();
    let files: Vec<_> = names.iter().map(|name| (name.as_str(), "")).collect();
    let difference = between(&files, &files);
    assert!(difference.changes.is_empty() && difference.uncertain[0].kind == ItemKind::Instructions);
}
