//! The files that a shipped command needs. tests/shipping runs such commands, from generated folders.

use kendex_copilot::DiagnosticCode;
use kendex_copilot::install::{
    InstallItem, InstallState, MarketplaceRequest, apply_edits, plan_install, plan_marketplace, verify_install,
};
use kendex_copilot::render::{Declarations, InstallScope};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::machine::*;
use crate::random;

const ALL_SCOPES: [InstallScope; 3] = [InstallScope::Project, InstallScope::Global, InstallScope::Plugin];
const AGENT: &str = "---\ndescription: Reviews\n---\nBe kind.\n";

fn guard(line: &str) -> String {
    json!({"version": 1, "hooks": {"preToolUse": [{"bash": line}]}}).to_string()
}

fn with_team(scope: InstallScope, files: &[(&str, &str)]) -> (Machine, Declarations) {
    let machine = Machine::new(scope);
    files.iter().for_each(|(path, text)| machine.write(&format!("team/{path}"), text));
    let declared = machine.read_folder("team");
    (machine, declared)
}

fn installed_line(machine: &Machine, hook_file: &str) -> String {
    let document: Value = serde_json::from_str(&machine.read(hook_file)).unwrap();
    document["hooks"]["preToolUse"][0]["bash"].as_str().unwrap().into()
}

#[test]
#[cfg_attr(windows, ignore = "its hooks are for bash alone")]
fn a_script_beside_github_ships_with_its_helper_and_nothing_else_and_goes_again() {
    let files = [
        (".github/hooks/h.json", &*guard("bash tools/gate.sh src/main.rs > out.txt; cat package.json")),
        ("tools/gate.sh", ". \"$(dirname \"$0\")/../lib/rules.sh\"\n# See tools/release.sh\n"),
        ("lib/rules.sh", "true\n"),
        ("tools/release.sh", "true\n"),
        ("package.json", "{}"),
        ("out.txt", ""),
    ];
    for scope in ALL_SCOPES {
        let (machine, declared) = with_team(scope, &files);
        let before = machine.tree();
        assert_eq!(
            Vec::from_iter(declared.native[0].support.iter().map(|file| &file.path)),
            ["lib/rules.sh", "tools/gate.sh"]
        );
        machine.install(&declared);
        assert!(verify_install(&machine.request(&declared), &machine.options).unwrap().clean, "{scope}");
        if scope == InstallScope::Project {
            let line = r#"bash "$COPILOT_PROJECT_DIR"/.github/shipped/tests/tools/gate.sh src/main.rs > out.txt; cat package.json"#;
            assert_eq!(installed_line(&machine, "repo/.github/hooks/h.json"), line);
        }
        machine.remove();
        assert_eq!(machine.tree(), before);
    }
}

#[test]
fn a_script_ships_however_it_is_started() {
    let starts = ["bash -euo pipefail ", "nice ./", "timeout 5 uv run python3 -u ", "bash -c ./", "cat | xargs sh -e "];
    for start in starts {
        let hooks = guard(&format!("{start}tools/gate"));
        let (_, declared) =
            with_team(InstallScope::Project, &[(".github/hooks/h.json", &hooks), ("tools/gate", "true\n")]);
        assert_eq!(Vec::from_iter(declared.native[0].support.iter().map(|file| &file.path)), ["tools/gate"], "{start}");
    }
}

#[test]
fn a_command_that_could_not_start_is_refused_unless_that_is_allowed() {
    let agent = "---\ndescription: d\nhooks:\n  preToolUse:\n    - bash: nice ./gone.sh\n---\nBody\n";
    let with_server =
        "---\ndescription: d\nmcp-servers:\n  own: {command: node, args: [gone.js], tools: ['*']}\n---\nBody\n";
    let faults = [
        ("hooks/h.json", &*guard("bash -c 'bash -euo pipefail gone.sh'")),
        ("agents/a.agent.md", agent),
        ("agents/a.agent.md", with_server),
        ("mcp.json", r#"{"db": {"command": "sh", "args": ["-c", "python3 gone.py"]}}"#),
        ("lsp.json", r#"{"lspServers": {"x": {"bash": "./gone.sh", "fileExtensions": {".x": "x"}}}}"#),
    ];
    for (fault, scope) in faults.iter().flat_map(|fault| ALL_SCOPES.map(|scope| (fault, scope))).filter(|_| cfg!(unix))
    {
        let (machine, declared) = with_team(scope, &[*fault]);
        let mut request = machine.request(&declared);
        let item = machine.plan(&declared).items.remove(0);
        assert_eq!((item.state, item.live), (InstallState::Refused, false), "{fault:?} {scope}");
        assert!(machine.apply(&request).is_err());

        request.allow_unstartable = true;
        machine.apply(&request).unwrap();
        let verified = verify_install(&request, &machine.options).unwrap();
        assert_eq!(
            (verified.items[0].state, verified.items[0].live, verified.clean),
            (InstallState::Current, false, false)
        );
    }
}

#[test]
#[cfg_attr(windows, ignore = "its hooks are for bash alone")]
fn a_users_guard_that_only_this_project_could_run_is_refused() {
    let (machine, declared) = with_team(InstallScope::Global, &[("hooks/h.json", &guard("bash tools/gate.sh"))]);
    machine.write("repo/tools/gate.sh", "true\n");
    assert_eq!(machine.plan(&declared).items[0].state, InstallState::Refused);
    let mut in_project = machine.request(&declared);
    in_project.scope = InstallScope::Project;
    assert!(plan_install(&in_project, &machine.options).unwrap().items[0].live);
}

#[test]
#[cfg_attr(windows, ignore = "its hooks are for bash alone")]
fn a_script_that_finds_its_helper_from_the_root_is_refused_where_that_is_wrong() {
    let files = [
        (".github/hooks/h.json", &*guard("bash .github/hooks/gate.sh")),
        (".github/hooks/gate.sh", "source .github/hooks/rules.sh\n"),
        (".github/hooks/rules.sh", "true\n"),
    ];
    let blocked = ALL_SCOPES.map(|scope| {
        let (machine, declared) = with_team(scope, &files);
        machine.plan(&declared).blocked
    });
    assert_eq!(blocked, [false, true, true]);
}

#[test]
#[cfg_attr(windows, ignore = "its hooks are for bash alone")]
fn an_agent_brings_the_script_of_its_own_hook_and_keeps_its_other_lines() {
    let agent = |line: &str| {
        format!("---\ndescription: d # mine\nhooks:\n  preToolUse:\n  - bash: {line}\nmodel:  x\n---\nBody\n")
    };
    let (machine, declared) =
        with_team(InstallScope::Project, &[("agents/a.agent.md", &agent("sh hooks/a.sh")), ("hooks/a.sh", "true\n")]);
    machine.install(&declared);
    assert_eq!(
        machine.read("repo/.github/agents/a.agent.md"),
        agent(r#"sh "$COPILOT_PROJECT_DIR"/.github/hooks/a.sh"#)
    );
    assert_eq!((machine.read("repo/.github/hooks/a.sh").as_str(), machine.list()[0].live), ("true\n", true));
}

#[test]
fn a_project_with_an_installed_server_can_be_shipped_on() {
    let files = [("mcp.json", r#"{"db": {"command": "node", "args": ["db/index.js"]}}"#), ("db/index.js", "")];
    let (mut machine, declared) = with_team(InstallScope::Project, &files);
    machine.install(&declared);
    assert!(!machine.read("repo/.github/mcp.json").contains(machine.root.to_str().unwrap()));
    let again = machine.read_folder("repo");
    machine.scope = InstallScope::Plugin;
    let mut request = machine.request(&again);
    request.dir = machine.path("plugin");
    machine.apply(&request).unwrap();
    let servers: Value = serde_json::from_str(&machine.read("plugin/.mcp.json")).unwrap();
    assert_eq!(
        servers["mcpServers"]["db"],
        json!({"command": "node", "args": ["${PLUGIN_ROOT}/shipped/tests/db/index.js"]})
    );
}

#[test]
#[cfg_attr(windows, ignore = "its hooks are for bash alone")]
fn caches_and_what_git_ignores_are_not_shipped_and_block_no_upgrade() {
    let files = [
        (".gitignore", "*.local\n"),
        ("hooks/guard/hooks.json", &*guard(r#"python3 "$COPILOT_HOOK_DIR"/guard.py"#)),
        ("hooks/guard/guard.py", "import helper\n"),
        ("hooks/guard/helper.py", ""),
        ("hooks/guard/notes.local", ""),
        ("hooks/guard/__pycache__/helper.cpython-312.pyc", "the author's"),
    ];
    let (machine, declared) = with_team(InstallScope::Project, &files);
    assert_eq!(declared.native[0].files.len(), 3);
    machine.install(&declared);
    machine.write("repo/.github/hooks/guard/__pycache__/helper.cpython-312.pyc", "the user's");
    machine.write("team/hooks/guard/guard.py", "import helper # the next release\n");
    assert_eq!(machine.states(&machine.read_folder("team")), [InstallState::Stale]);
    machine.remove();
    assert!(!machine.path("repo/.github").exists());
}

#[test]
fn a_server_that_needs_what_git_ignores_is_refused() {
    for (script, ignored) in [("dist/db.js", "dist/db.js"), ("db.js", "node_modules/sdk/index.js")] {
        let servers = json!({"db": {"command": "node", "args": [script]}}).to_string();
        let files = [
            (".gitignore", "dist\nnode_modules\n"),
            ("mcp.json", &servers),
            ("db.js", "require('sdk/server')"),
            (ignored, ""),
        ];
        let (machine, declared) = with_team(InstallScope::Project, &files);
        assert_eq!(codes(&machine.plan(&declared).items[0]), [DiagnosticCode::MissingPath], "{script}");
    }
}

/// The item of a guard with this line, in a source with these other files.
fn planned_guard(line: &str, files: &[(&str, &str)], project: &[(&str, &str)]) -> InstallItem {
    let hooks = guard(line);
    let (machine, declared) = with_team(InstallScope::Project, &[&[("hooks/h.json", &*hooks)], files].concat());
    project.iter().for_each(|(path, text)| machine.write(&format!("repo/{path}"), text));
    machine.plan(&declared).items.remove(0)
}

#[test]
fn a_guard_that_would_not_find_a_file_is_refused() {
    let opens = "import os\nopen(os.path.join(os.path.dirname(__file__), 'local.json'))\n";
    let cases: [(&str, &[(&str, &str)]); 11] = [
        ("bash tools/a.sh", &[("tools/a.sh", ". \"$(dirname \"$0\")/lib.sh\"\n")]),
        ("bash tools/a.sh", &[("tools/a.sh", "D=$(cd \"$(dirname \"$0\")\" && pwd)\nsource \"$D/lib.sh\"\n")]),
        ("node tools/a.js", &[("tools/a.js", "const lib = require('./lib');\n")]),
        ("bash tools/a.sh", &[("tools/a.sh", ". \"$(dirname \"$0\")/.env\"\n"), ("tools/.env", "A=1")]),
        ("python3 tools/a.py", &[("tools/a.py", opens), ("tools/local.json", "{}"), (".gitignore", "local.json")]),
        ("python3 -c \"import top\"", &[("top.py", "")]),
        ("make -f tools/x.mk", &[("tools/x.mk", "all:\n\tbash tools/a.sh\n"), ("tools/a.sh", "")]),
        ("python3 tools/a.py", &[("tools/a.py", "open(os.path.join('config', 'c.json'))"), ("config/c.json", "{}")]),
        (
            "python3 a.py config/c.json",
            &[("a.py", ""), ("config/c.json", r#"{"run": "tools/b.sh"}"#), ("tools/b.sh", "")],
        ),
        ("python3 - <<'X'\nexec(open('tools/a.py').read())\nX", &[("tools/a.py", "")]),
        ("python3 - <<X\nopen('tools/a.txt')\nX", &[("tools/a.txt", "")]),
    ];
    for (line, files) in cases {
        let item = planned_guard(line, files, &[]);
        assert_eq!(item.state, InstallState::Refused, "{line} {files:?}");
        assert!(!item.diagnostics[0].message.contains("PATH"), "{:?}", item.diagnostics);
    }
}

#[test]
#[cfg_attr(windows, ignore = "its hooks are for bash alone")]
fn a_script_that_can_do_without_a_file_is_installed() {
    let scripts = [
        "[ -f \"$(dirname \"$0\")/.env\" ] || exit 0\n. \"$(dirname \"$0\")/.env\"\n",
        ". \"$(dirname \"$0\")/local.sh\" || true\n",
        ". \"$VIRTUAL_ENV/bin/activate\"\n",
        "grep -q .env\n",
    ];
    for script in scripts {
        assert!(
            planned_guard("bash tools/a.sh", &[("tools/a.sh", script), ("tools/.env", "A=1")], &[]).live,
            "{script}"
        );
    }
}

#[test]
fn what_a_command_is_given_ships_with_it() {
    let imports = r##"{"imports": {"#u": "./js/u.js"}}"##;
    let cases: [(&str, &[(&str, &str)]); 4] = [
        ("python3 tools/a.py --rules rules", &[("tools/a.py", ""), ("rules/one.txt", "")]),
        ("npm run --prefix np go", &[("np/package.json", "{}"), ("np/go.js", "")]),
        ("perl -Iperl5 tools/a.pl", &[("tools/a.pl", "use A;"), ("perl5/A.pm", "1;")]),
        ("node tools/a.js", &[("tools/a.js", "require('#u')"), ("package.json", imports), ("js/u.js", "")]),
    ];
    for (line, files) in cases {
        let item = planned_guard(line, files, &[]);
        assert_eq!(item.paths.len(), files.len() + 1, "{line} {item:?}");
    }
    assert_eq!(planned_guard("sh a.sh src", &[("a.sh", ""), ("src/main.rs", "")], &[]).paths.len(), 2);
}

#[test]
#[cfg_attr(windows, ignore = "its hooks are for bash alone")]
fn a_guard_that_the_project_would_break_is_refused() {
    let files = [("bin/a.js", "require('fs')")];
    let breaks = |file| planned_guard("node bin/a.js", &files, &[file]).state == InstallState::Refused;
    assert!(breaks(("package.json", r#"{"type": "module"}"#)) && breaks((".gitignore", "bin/")));
    assert!(!breaks(("package.json", "{}")) && !breaks((".gitignore", ".github/")));
}

#[cfg(unix)]
#[test]
fn a_link_to_a_script_with_a_helper_of_its_own_is_refused() {
    let machine = Machine::project();
    machine.write("team/hooks/h.json", guard("bash hooks/link.sh"));
    machine.write("team/real/a.sh", "source \"$(dirname \"$(readlink -f \"$0\")\")/b.sh\" || exit 2\n");
    machine.write("team/real/b.sh", "true\n");
    std::os::unix::fs::symlink("../real/a.sh", machine.path("team/hooks/link.sh")).unwrap();
    assert_eq!(codes(&machine.plan(&machine.read_folder("team")).items[0]), [DiagnosticCode::MissingPath]);
}

#[test]
#[cfg_attr(windows, ignore = "its hooks are for bash alone")]
fn secrets_and_logs_beside_a_script_stay_behind() {
    let token = format!("token: ghp_{}", "aB3x".repeat(9));
    let named = ["prod.env", ".aws/credentials", ".pgpass", ".dev.vars", ".env~", "..env.swp", "audit.log"];
    for folder in ["hooks", "servers/db"] {
        let held = [("secrets.yaml", "password: hunter2"), ("settings.yaml", &token), ("a.sh", "true")];
        let files = Vec::from_iter(named.map(|name| (name, "x")).into_iter().chain(held));
        let paths = Vec::from_iter(files.iter().map(|(name, _)| format!("{folder}/{name}")));
        let files = Vec::from_iter(paths.iter().zip(files).map(|(path, (_, text))| (path.as_str(), text)));
        let item = planned_guard(&format!("sh {folder}/a.sh"), &files, &[]);
        assert!(item.live && item.paths.len() == 2, "{item:?}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "its hooks are for bash alone")]
fn a_file_of_another_owner_is_called_that() {
    let files = [("hooks/h.json", &*guard("sh scripts/lib.sh")), ("scripts/lib.sh", "true")];
    let (machine, declared) = with_team(InstallScope::Project, &files);
    machine.install(&declared);
    machine.write("other/hooks/g.json", files[0].1);
    machine.write("other/scripts/lib.sh", "false");
    let mut request = machine.request(&machine.read_folder("other"));
    request.owner = "other".into();
    let item = plan_install(&request, &machine.options).unwrap().items.remove(0);
    assert_eq!(item.diagnostics[0].message, "the owner `tests` has installed a different file here");
}

#[cfg(unix)]
#[test]
fn a_declared_guard_without_its_script_is_refused() {
    let machine = Machine::project();
    let mut declared = Declarations::default();
    declared
        .hooks
        .push(kendex_copilot::guard::declare_guard("g", &["sh".to_owned(), "tools/a.sh".to_owned()]).unwrap());
    assert_eq!(machine.plan(&declared).items[0].state, InstallState::Refused);
    machine.write("repo/tools/a.sh", "true\n");
    assert!(machine.plan(&declared).items[0].live);
}

#[test]
#[cfg_attr(windows, ignore = "its hooks are for bash alone")]
fn files_that_hooks_share_count_once() {
    let machine = Machine::project();
    (0..40).for_each(|number| machine.write(&format!("team/hooks/h{number}.json"), guard(&format!("echo {number}"))));
    (0..260).for_each(|number| machine.write(&format!("team/hooks/lib/part{number}.sh"), "true\n"));
    let declared = machine.read_folder("team");
    machine.install(&declared);
    assert_eq!(machine.states(&declared), [InstallState::Current; 40]);
}

#[test]
fn a_blocked_hand_edit_shows_its_diff_and_no_secret() {
    let servers = |argument| json!({"mcpServers": {"db": {"command": "bash", "args": [argument]}}}).to_string();
    let (machine, declared) =
        with_team(InstallScope::Project, &[("agents/a.agent.md", AGENT), ("mcp.json", &servers("-i"))]);
    machine.install(&declared);
    machine.write("repo/.github/agents/a.agent.md", format!("{AGENT}Mine.\n"));
    machine.write(
        "repo/.github/mcp.json",
        servers("-i").replace("\"command\"", r#""env": {"TOKEN": "hunter2"}, "command""#),
    );
    let plan = machine.plan(&declared);
    let [agent, server] = [0, 1].map(|index| plan.items[index].conflicts[0].diff.clone().unwrap());
    assert!(plan.changes.is_empty() && agent.contains("\n-Mine.\n"), "{agent}");
    assert!(server.contains("TOKEN") && !server.contains("hunter2"), "{server}");
}

#[test]
fn an_edited_item_that_is_removed_is_no_longer_declared() {
    let (machine, declared) = with_team(InstallScope::Project, &[("agents/a.agent.md", AGENT)]);
    machine.install(&declared);
    machine.write("repo/.github/agents/a.agent.md", format!("{AGENT}Mine.\n"));
    let mut request = machine.request(&Declarations::default());
    request.overwrite = true;
    let item = plan_install(&request, &machine.options).unwrap().items.remove(0);
    assert_eq!(item.reason.unwrap().message, "it is no longer declared");
}

#[test]
fn a_removed_plugin_leaves_the_catalog() {
    let (machine, declared) = with_team(InstallScope::Plugin, &[("agents/a.agent.md", AGENT)]);
    let listed = [declared, Declarations::default()].map(|declared| {
        let mut request = machine.request(&declared);
        request.dir = machine.path("repo/tools");
        machine.apply(&request).unwrap();
        apply_edits(&plan_marketplace(&MarketplaceRequest::new(machine.path("repo")), &machine.options).unwrap())
            .unwrap();
        machine.read("repo/.github/plugin/marketplace.json").contains("./tools")
    });
    assert_eq!(listed, [true, false]);
}

#[cfg(unix)]
#[test]
fn a_needed_link_that_leads_out_of_the_source_is_not_read() {
    let machine = Machine::project();
    machine.write("private/gate.sh", "true\n");
    machine.write("team/hooks/h.json", guard("bash tools/gate.sh"));
    std::os::unix::fs::symlink(machine.path("private"), machine.path("team/tools")).unwrap();
    let plan = machine.plan(&machine.read_folder("team"));
    assert!(plan.blocked && plan.changes.is_empty() && std::fs::read_dir(machine.path("repo")).unwrap().count() == 1);
}

proptest! {
    #![proptest_config(random::seeded(96))]

    #[test]
    fn a_damaged_command_or_script_is_planned_without_a_panic(
        line in random::mutation_of(r#"cd "$COPILOT_HOOK_DIR"/../é && D=./x bash -c 'sh "./a b.sh" $D/*' $(pwd)/é/"#),
        script in random::mutation_of("from ..é import a\n. \"${D:-$(dirname $0)}/../hooks/é\"; require('./é')\n"),
    ) {
        let entry = json!({"command": line, "cwd": line, "env": {"PATH": line}, "args": [line]});
        let hook = json!({"hooks": {"preToolUse": [{"command": line}, {"bash": "sh é/c.py 'é/a b.sh'"}]}}).to_string();
        let servers = json!({"mcpServers": {"db": entry}}).to_string();
        let files = [("hooks/h.json", &*hook), ("mcp.json", &servers), ("é/a b.sh", &script), ("é/c.py", &script)];
        let (machine, declared) = with_team(InstallScope::Project, &files);
        prop_assert_eq!(machine.plan(&declared).items.len(), 2);
    }
}
