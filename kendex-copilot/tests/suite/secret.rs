//! No result shows a secret, unless the call says so.

use kendex_copilot::check::{CheckOptions, ReportFormat, check, diff_states, format_report};
use kendex_copilot::guard::hook_invocation;
use kendex_copilot::install::{ConfigEdit, EditRequest, plan_edit};
use kendex_copilot::render::{HookDeclaration, HookRegistration, RenderOptions, render_hook};
use kendex_copilot::{Options, PermissionDecision, Value, Workspace, mask_value, resolve, resolve_with_secrets};
use proptest::prelude::*;
use serde_json::json;

use crate::random::seeded;

const MASK: &str = "***(masked)***";
const HOOKS: &str = "/repo/.github/hooks/h.json";

/// Each way in which a secret is known for one. `§` stands for it.
#[rustfmt::skip]
const SHAPES: &[&str] = &[
    "ghp_§", "github_pat_§", "sk-proj-§", "xoxb-12-§", "AKIA§", "eyJhbGciOiJIUzI1NiJ9.eyJhIjoxfQ.§", "x ghp_§ y",
    "https://me:§@db.example/a", "https://§@db.example", "https://db.example/?token=§&page=1", "https://db.example/?a=1&sig=§",
    "https://hooks.slack.com/services/T1/B2/§", "run --token §", "run --api-key=§", "run --password '§'", "API_KEY=§ run",
    "PGPASSWORD=\"§\"; run", "curl -u me:§ x", "curl -H 'Authorization: Bearer §' x", "curl -H \"X-Team: §\"", "Bearer §",
    "curl -su me:§ x", "curl -ume:§", "curl -sH 'X-Team: §'", "curl -b \"session=§\"", "run --token \\\n §", "mysql -p§ db",
    "sshpass -p § ssh a", "redis-cli -a §", "run 'me:§@tcp(db:3306)/a'",
    "run ${TOKEN:-§}", "echo '{\"password\": \"§\"}'", "-----BEGIN PRIVATE KEY-----\n§\n-----END PRIVATE KEY-----",
];

/// Files with every field that a result may repeat. `@` is where a shape goes, and `§` a bare secret.
fn files() -> Vec<(&'static str, serde_json::Value)> {
    let command = json!({"bash": "@", "powershell": "@", "cwd": "@", "matcher": "@", "env": {"A": "§"}, "@": "@"});
    let program = json!({"exec": "@", "args": ["@", "--token", "§", "-H", "X-Team: §"]});
    let http = json!({"type": "http", "url": "@", "headers": {"A": "§"}, "allowedEnvVars": ["@"]});
    let prompt = json!({"type": "prompt", "prompt": "@"});
    let hooks = json!({"preToolUse": [command, program], "sessionStart": [http, prompt, {"type": "@"}], "@": []});
    let local = json!({"command": "@", "args": ["@", "--api-key", "§"], "cwd": "@", "env": {"A": "§"}, "tools": ["@"]});
    let servers = json!({"a": local, "b": {"type": "http", "url": "@", "headers": {"A": "§"}}, "@": {"command": "x"}});
    let settings = json!({
        "model": "@", "hooks": hooks, "disabledSkills": ["@"], "disabledMcpServers": ["@"], "skillDirectories": ["@"],
        "allowedUrls": ["@"], "deniedUrls": ["@"], "enabledPlugins": {"p@m": true}, "statusLine": {"command": "@"},
        "extraKnownMarketplaces": {"m": {"source": {"source": "git", "url": "@"}}}, "proxyUrl": "@", "@": "@",
    });
    let language = json!({"command": "@", "args": ["@"], "env": {"A": "§"}, "fileExtensions": {".a": "@"}});
    vec![
        (HOOKS, json!({"version": 1, "hooks": hooks})),
        ("/repo/.mcp.json", json!({"mcpServers": servers})),
        (
            "/repo/.github/lsp.json",
            json!({"lspServers": {"a": language, "b": {"bash": "@", "fileExtensions": {".b": "b"}}}}),
        ),
        ("/repo/.github/copilot/settings.json", settings.clone()),
        ("/home/me/.copilot/settings.json", settings),
        (
            "/repo/.github/agents/a.agent.md",
            json!({"name": "@", "description": "@", "model": "@", "tools": ["@"], "hooks": hooks, "mcp-servers": servers}),
        ),
        ("/repo/.github/skills/s/SKILL.md", json!({"description": "@", "allowed-tools": "@", "@": "@"})),
        ("/repo/.github/instructions/i.instructions.md", json!({"applyTo": "@", "excludeAgent": "@"})),
    ]
}

fn options(files: &[(&str, String)]) -> Options {
    let mut options = Options::default();
    (options.in_memory, options.trust_folder, options.home) = (true, true, Some("/home/me".into()));
    options.overlay.insert("/repo/.git".into(), Some("gitdir: x".into()));
    options.overlay.extend(files.iter().map(|(path, text)| (path.into(), Some(text.clone()))));
    options
}

/// Every output about a checkout with this one file, with its name.
fn outputs(path: &str, text: &str) -> Vec<(&'static str, String)> {
    let options = options(&[(path, text.into())]);
    let state = resolve("/repo", &options).unwrap();
    let exact = resolve_with_secrets("/repo", &options).unwrap();
    let difference = diff_states(&resolve("/repo", &self::options(&[])).unwrap(), &exact).unwrap();
    let mut of_check = CheckOptions::default();
    (of_check.in_memory, of_check.overlay) = (true, options.overlay.clone());
    let report = check("/repo", &of_check).unwrap();
    let starts: Vec<_> =
        state.hooks.iter().map(|hook| hook_invocation("/repo", hook, &options).map(|start| start.args)).collect();
    let mut outputs = vec![
        ("state", serde_json::to_string(&state).unwrap()),
        (
            "findings",
            serde_json::to_string(&Workspace::new("/repo", &options).unwrap().diagnostics().unwrap()).unwrap(),
        ),
        ("difference", serde_json::to_string(&difference).unwrap()),
        ("errors", format!("{:?}", starts.into_iter().filter_map(Result::err).collect::<Vec<_>>())),
        ("options", format!("{options:?} {of_check:?}")),
    ];
    let formats = [ReportFormat::Text, ReportFormat::Json, ReportFormat::Sarif, ReportFormat::Github];
    outputs.extend(formats.map(|format| ("report", format_report(&report, format))));
    outputs
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(1) })]

    #[test]
    fn no_output_shows_a_secret_of_any_shape_in_any_field(secret in "Zq7[A-Za-z0-9]{29}", first in 0..SHAPES.len()) {
        let mut leaks = Vec::new();
        for (path, document) in files() {
            let template = document.to_string();
            let pieces: Vec<_> = template.split("\"@\"").collect();
            // One field at a time, since a bad value in another would void the file.
            for field in 1..pieces.len() {
                for shape in SHAPES.iter().cycle().skip(first + 2 * field).take(2) {
                    let text = format!("{}{}{}", pieces[..field].join("\"x\""), json!(shape), pieces[field..].join("\"x\""));
                    let text = text.replace('§', &secret).replace("\"url\":\"x\"", "\"url\":\"https://x.example\"");
                    let text = if path.ends_with(".md") { format!("---\n{text}\n---\nWork.\n") } else { text };
                    leaks.extend(outputs(path, &text).iter().find_map(|(name, output)| {
                        let before = &output[..output.find(&secret[..8])?];
                        Some(format!("{path}, {shape}, {name}: {}", before.get(before.len().saturating_sub(90)..).unwrap_or("")))
                    }));
                }
            }
        }
        assert!(leaks.is_empty(), "{}", leaks.join("\n"));
    }
}

fn masked(key: &str, text: &str) -> String {
    let value: Value = serde_json::from_value(json!({key: text})).unwrap();
    mask_value(&value).unwrap().get(key).unwrap().as_str().unwrap().into()
}

#[test]
fn each_shape_loses_its_secret_and_nothing_else() {
    for shape in SHAPES {
        let shown = masked("command", &shape.replace('§', "Zq7aaaaaaaaaBBBBBBBBBB0123456789"));
        let (start, end) = shown.split_once(MASK).unwrap_or_else(|| panic!("{shown}"));
        assert!(shape.starts_with(start) && shape.ends_with(end), "{shown}");
        assert_eq!(masked("command", &shown), shown);
    }
}

#[test]
fn code_and_ordinary_words_stay_in_sight() {
    for line in [
        "BASH_ENV=evil.sh python -u a.py",
        "mysql -p shop; mkdir -p build; curl -s -o a https://a.example; set -eu",
        "sudo -H evil; grep -H x y",
        "run --token $(evil) --api-key=`evil` --key ./evil.sh",
        "curl -H 'Content-Type: application/json' -H \"Authorization: Bearer $TOKEN\" https://a.example",
        "echo 'token=';evil;''",
        "cd sk-learn-pipelines-v2-final",
    ] {
        assert_eq!(masked("command", line), line);
    }
    assert_eq!(
        masked("command", "sh -c \"TOKEN=a evil\";TOKEN=b;evil"),
        format!("sh -c \"TOKEN={MASK} evil\";TOKEN={MASK};evil")
    );
    assert_eq!(masked("command", "run --password 'a&b(c'"), format!("run --password '{MASK}'"));
    let prose = "Explains the API key: where Bearer tokens go, and what --token does.";
    assert_eq!(masked("description", prose), prose);
}

#[test]
fn a_long_text_of_names_is_read_once() {
    for piece in ["key=", "authorization:", "-u,", "token:'", "a://", "PRIVATE KEY-----", "eyJ."] {
        for key in ["command", "description"] {
            assert!(masked(key, &format!("\"{}a.json", piece.repeat(20_000))).starts_with('"'));
        }
    }
}

#[test]
fn a_folder_with_the_name_of_a_secret_stays_usable() {
    let mut options = options(&[]);
    options.overlay.insert("/data/key=5/AGENTS.md".into(), Some("Be brief.".into()));
    let state = resolve("/data/key=5", &options).unwrap();
    assert!(state.instructions[0].path.ends_with("key=5/AGENTS.md"));
}

#[test]
fn exact_values_come_from_the_calls_that_say_so() {
    let line = "notify --token hunter2";
    let options = options(&[(HOOKS, json!({"version": 1, "hooks": {"sessionEnd": [{"bash": line}]}}).to_string())]);
    let row = &resolve("/repo", &options).unwrap().hooks[0];
    assert_eq!(row.command, Some(format!("notify --token {MASK}")));
    assert_eq!(resolve_with_secrets("/repo", &options).unwrap().hooks[0].command.as_deref(), Some(line));
    let start = hook_invocation("/repo", row, &options).unwrap();
    assert!(start.args.contains(&line.to_owned()) && !format!("{start:?}").contains("hunter2"));
}

#[test]
fn a_masked_value_is_neither_written_nor_compared() {
    let mut registration = HookRegistration::new("sessionEnd");
    registration.command = Some(format!("notify --token {MASK}"));
    let rendered = render_hook(&HookDeclaration::new("notify", [registration]), &RenderOptions::default());
    assert!(rendered.files.is_empty() && rendered.diagnostics[0].message.contains("masked"));

    let edit = ConfigEdit::SwitchMcpServer { name: MASK.into(), enabled: false };
    let mut options = options(&[]);
    assert!(plan_edit(&EditRequest::new("/repo", edit), &options).unwrap_err().message.contains("masked value"));

    options.cli_args = vec!["--allow-all-tools".into(), "--deny-tool=shell(run --token hunter2)".into()];
    let call = serde_json::from_value(json!({"command": "run --token hunter2"})).unwrap();
    assert_eq!(resolve("/repo", &options).unwrap().permission_for("bash", &call).decision, PermissionDecision::Unknown);
    let exact = resolve_with_secrets("/repo", &options).unwrap();
    assert_eq!(exact.permission_for("bash", &call).decision, PermissionDecision::Deny);
}

#[test]
fn no_credential_can_be_guessed_from_the_key_of_a_hook() {
    let entries = [
        json!({"bash": "one --token hunter2"}),
        json!({"bash": "two", "env": {"DB": "hunter2"}}),
        json!({"bash": "three", "env": {"LEVEL": "debug"}}),
    ];
    let mut options = Options::default();
    (options.in_memory, options.trust_folder, options.platform) = (true, true, kendex_copilot::Platform::Linux);
    options.overlay.insert(HOOKS.into(), Some(json!({"hooks": {"agentStop": entries}}).to_string()));

    let (masked, exact) = (resolve("/repo", &options).unwrap(), resolve_with_secrets("/repo", &options).unwrap());
    let keys: Vec<_> = masked.hooks.iter().map(|hook| hook.key.as_deref().unwrap()).collect();
    assert_eq!(keys, [MASK, MASK, exact.hooks[2].key.as_ref().unwrap()]);
    let switch = json!({"disabledHooks": [exact.hooks[0].key]}).to_string();
    let mut switched_off = options.clone();
    switched_off.home = Some("/home/me".into());
    switched_off.overlay.insert("/home/me/.copilot/settings.json".into(), Some(switch));
    let state = serde_json::to_string(&resolve("/repo", &switched_off).unwrap()).unwrap();
    assert!(state.contains("`disabledHooks` lists") && !state.contains(exact.hooks[0].key.as_ref().unwrap()));
    let start = |hook| hook_invocation("/repo", hook, &options).unwrap();
    assert!(masked.hooks.iter().map(start).eq(exact.hooks.iter().map(start)));

    // A hook that has taken its place on that line is not mistaken for it.
    options.digest_key = Some("long and random".into());
    let row = resolve("/repo", &options).unwrap().hooks.remove(0);
    options
        .overlay
        .insert(HOOKS.into(), Some(json!({"hooks": {"agentStop": [{"bash": "one --token other"}]}}).to_string()));
    assert!(hook_invocation("/repo", &row, &options).is_err());
}
