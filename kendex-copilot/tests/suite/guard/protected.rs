use kendex_copilot::guard::{copilot_config_kind, is_copilot_config};
use kendex_copilot::{ConfigKind, ErrorCode, Options};
use serde_json::json;

fn options() -> Options {
    let mut options = Options::default();
    (options.in_memory, options.home) = (true, Some("/home".into()));
    options.env.insert("COPILOT_HOME", "/home/moved");
    options
}

#[test]
fn hooks_settings_and_trust_count_however_they_are_written() {
    let paths = r".github/hooks/a/b.json .github/hooks .github .github/copilot/ ./.github/copilot/settings.json
        x/../.github/copilot/settings.local.json .GitHub/HOOKS/a.json .github\hooks\a.json .github./hooks/a.json
        .claude/settings.json::$DATA /other/.github/hooks/a.json ~/.copilot/config.json /home/.copilot/hooks/a.json
        /home/moved/settings.json ../home/moved/hooks/a.json ~/moved/config.json $COPILOT_HOME/config.json /home/moved";
    for path in paths.split_whitespace() {
        assert!(is_copilot_config(path, "/repo", &options()).unwrap(), "{path}");
    }
    assert!(is_copilot_config("a.json", "/repo/.github/hooks", &options()).unwrap());
}

#[test]
fn every_file_that_can_start_a_program_has_its_kind() {
    for (kind, paths) in [
        (ConfigKind::Hooks, ".github .github/hooks/run.sh /home/moved"),
        (ConfigKind::McpServers, ".mcp.json app/.mcp.json .github/mcp.json ~/moved/mcp-config.json"),
        (ConfigKind::LspServers, ".github/lsp.json ~/.copilot/lsp-config.json"),
        (ConfigKind::Extension, ".github/extensions/x/lib.mjs ~/moved/extensions ~/moved/session-state/s/extensions/x"),
        (ConfigKind::Agent, ".github/agents/a.agent.md .claude/agents/a/b.md ~/moved/agents/a.md"),
        (ConfigKind::Plugin, "~/moved/installed-plugins/shop/kit/run.sh"),
        (ConfigKind::CliConfig, "/home/moved/providers.json"),
        (ConfigKind::Permissions, "/home/moved/permissions-config.json"),
        #[cfg(unix)] // on Windows a file's URL needs a drive
        (ConfigKind::Permissions, "file:///home/moved/permissions-config.json"),
        (ConfigKind::Skill, ".github/skills/a/SKILL.md ~/.agents/skills/a"),
        (ConfigKind::AllowedModels, ".github/allowed_models.txt"),
    ] {
        for path in paths.split_whitespace() {
            assert_eq!(copilot_config_kind(path, "/repo", &options()).unwrap(), Some(kind), "{path}");
        }
    }
}

#[test]
fn what_settings_and_hooks_name_counts_even_before_it_is_trusted() {
    let mut options = options();
    options.plugin_dirs = vec!["/flagged".into(), "/repo".into()];
    for (path, text) in [
        (
            "/repo/.github/copilot/settings.json",
            r#"{"hookDirectories": ["tools/hooks"], "agentDirectories": ["team"]}"#,
        ),
        ("/repo/.github/hooks/guard.json", r#"{"hooks": {"preToolUse": [{"bash": "python3 scripts/guard.py pre"}]}}"#),
        ("/repo/plugin.json", r#"{"name": "own"}"#),
        (
            "/home/moved/settings.json",
            r#"{"extraKnownMarketplaces": {"shop": {"source": {"source": "directory", "path": "/shop"}}}}"#,
        ),
    ] {
        options.overlay.insert(path.into(), Some(text.into()));
    }
    for (path, kind) in [
        ("tools/hooks/new.json", Some(ConfigKind::Hooks)),
        ("team/a.md", Some(ConfigKind::Agent)),
        ("scripts/guard.py", Some(ConfigKind::Hooks)),
        ("/shop/kit/hooks.json", Some(ConfigKind::Marketplace)),
        ("/flagged/run.sh", Some(ConfigKind::Plugin)),
        // The project is itself a plugin.
        ("hooks.json", Some(ConfigKind::Hooks)),
        ("scripts/other.py", None),
        ("tools/a.json", None),
    ] {
        assert_eq!(copilot_config_kind(path, "/repo", &options).unwrap(), kind, "{path}");
    }
}

#[test]
fn their_neighbours_do_not() {
    let paths = ". config.json hooks/a.json .github/hooks/../workflows/ci.yml .github/hooks-old/a .github/copilot-instructions.md
        .github/copilot/notes.md my.github/hooks/a .copilot/skills/a/SKILL.md /home/moved/session-state/plan.md /home/moved2/config.json";
    for path in paths.split_whitespace() {
        assert!(!is_copilot_config(path, "/repo", &options()).unwrap(), "{path}");
    }
}

#[test]
fn a_path_too_long_to_follow_in_time_is_an_error() {
    assert_eq!(is_copilot_config("a/".repeat(200), "/repo", &options()).unwrap_err().code, ErrorCode::LimitExceeded);
}

#[cfg(unix)]
#[test]
fn links_are_followed_both_ways() {
    use std::fs::create_dir_all;
    use std::os::unix::fs::symlink;

    let temp = tempfile::tempdir().unwrap();
    let at = |path| temp.path().join(path);
    for folder in [".github/copilot", ".claude/deep", "tools/hooks"] {
        create_dir_all(at(folder)).unwrap();
    }
    symlink("../tools/hooks", at(".github/hooks")).unwrap();
    symlink(".github/copilot", at("in")).unwrap();
    symlink(".claude/deep", at("deep")).unwrap();
    for (path, expected) in [
        ("in/settings.json", true),
        ("deep/../settings.json", true),
        ("tools/hooks/a.json", true),
        ("tools/a.json", false),
    ] {
        assert_eq!(is_copilot_config(path, temp.path(), &Options::default()).unwrap(), expected, "{path}");
    }
}

#[test]
fn the_script_of_a_hook_counts_however_it_is_started() {
    let lines = [
        "bash -euo pipefail tools/g.sh",
        "nice ./tools/g.sh",
        "timeout 5 uv run bash tools/g.sh",
        "bash -c ./tools/g.sh",
        "sudo -u me sh -lc 'cd tools && bash -c ./g.sh'",
        "env -C tools ./g.sh",
    ];
    let entries = lines.map(|line| json!({"bash": line})).into_iter().chain([
        json!({"exec": "sh", "args": ["-c", "tools/g.sh"]}),
        json!({"bash": "$COPILOT_PROJECT_DIR/tools/g.sh", "env": {"COPILOT_PROJECT_DIR": "/elsewhere"}}),
    ]);
    for entry in entries {
        let hooks = json!({"description": "d", "hooks": {"preToolUse": [entry]}});
        for (path, text) in [
            ("/repo/.github/hooks/h.json", hooks.to_string()),
            ("/repo/.github/agents/a.md", format!("---\n{hooks}\n---\n")),
        ] {
            let mut options = options();
            options.platform = kendex_copilot::Platform::Linux;
            options.overlay.insert(path.into(), Some(text));
            let kinds =
                ["tools/g.sh", "tools/other.sh"].map(|file| copilot_config_kind(file, "/repo", &options).unwrap());
            assert_eq!(kinds, [Some(ConfigKind::Hooks), None], "{path}: {entry}");
        }
    }
}

#[test]
fn what_the_script_of_a_hook_loads_counts() {
    let mut options = options();
    let hooks = json!({"hooks": {"preToolUse": [{"bash": "sh t/a.sh"}, {"bash": "sh each/$NAME.sh"}]}}).to_string();
    let first = "D=$(dirname $0)\n. \"$D/b.sh\"\nfor f in t/more/*.sh; do sh $f; done\ncat src/app.py\npython3 t/c.py";
    let texts = [(".github/hooks/h.json", &*hooks), ("t/a.sh", first), ("t/c.py", "import os\nfrom d import e")];
    let others = ["t/b.sh", "t/d.py", "t/more/x.sh", "each/x.sh", "t/other.sh", "src/app.py"].map(|path| (path, ""));
    for (path, text) in texts.into_iter().chain(others) {
        options.overlay.insert(std::path::Path::new("/repo").join(path), Some(text.into()));
    }
    let kind = |path| copilot_config_kind(path, "/repo", &options).unwrap();
    assert_eq!(["t/b.sh", "t/c.py", "t/d.py", "t/more/new.sh", "each/x.sh"].map(kind), [Some(ConfigKind::Hooks); 5]);
    assert_eq!(["t/other.sh", "src/app.py"].map(kind), [None; 2]);
}

#[test]
fn an_import_counts_with_what_it_leaves_out() {
    let mut options = options();
    let hooks = json!({"hooks": {"preToolUse": [{"bash": "npx tsx t/a.ts"}]}}).to_string();
    let texts = [(".github/hooks/h.json", &*hooks), ("t/a.ts", "import './lib';\nimport './b.mjs';")];
    for (path, text) in texts.into_iter().chain(["t/lib/index.ts", "t/b.mts", "t/lib/c.ts"].map(|path| (path, ""))) {
        options.overlay.insert(std::path::Path::new("/repo").join(path), Some(text.into()));
    }
    let kind = |path| copilot_config_kind(path, "/repo", &options).unwrap();
    assert_eq!(
        ["t/lib/index.ts", "t/b.mts", "t/lib/c.ts"].map(kind),
        [Some(ConfigKind::Hooks), Some(ConfigKind::Hooks), None]
    );
}

#[test]
fn every_program_that_the_configuration_starts_counts() {
    let hook = |entry| (".github/hooks/h.json", json!({"hooks": {"preToolUse": [entry]}}), ConfigKind::Hooks);
    let server = |entry| (".mcp.json", json!({"mcpServers": {"s": entry}}), ConfigKind::McpServers);
    let language = |mut entry: serde_json::Value| {
        entry["fileExtensions"] = json!({".a": "a"});
        (".github/lsp.json", json!({"lspServers": {"s": entry}}), ConfigKind::LspServers)
    };
    let agent = json!({"description": "d", "mcp-servers": {"s": {"command": "t/s", "args": [], "tools": ["*"]}}});
    let status_line = json!({"statusLine": {"command": "bash t/s.sh"}});
    for ((path, text, kind), programs) in [
        (hook(json!({"bash": "python3 -m t.g pre"})), "t/g.py t/__init__.py t/g/__main__.py src/t/g.py"),
        (hook(json!({"bash": "PYTHONPATH=t uv run python -m g"})), "t/g.py"),
        (hook(json!({"exec": "python", "args": ["-m", "g"], "env": {"PYTHONPATH": "t"}})), "t/g.py"),
        (hook(json!({"bash": "node -r ./t/first.js t/g"})), "t/first.js t/g.js"),
        (hook(json!({"bash": "t/g.sh", "powershell": r"pwsh -File t\g.ps1", "osx": "t/mac"})), "t/g.sh t/g.ps1 t/mac"),
        (server(json!({"command": "node", "args": ["s.js"], "cwd": "t"})), "t/s.js"),
        (server(json!({"command": "uvx", "args": ["fastmcp", "run", "t/s.py"], "disabled": true})), "t/s.py"),
        (server(json!({"command": "sh", "args": ["-c", "cd t && ./s"]})), "t/s"),
        (language(json!({"command": "t/s"})), "t/s"),
        (language(json!({"bash": "sh t/s.sh", "powershell": r".\t\s.ps1"})), "t/s.sh t/s.ps1"),
        ((".github/agents/a.md", agent, ConfigKind::McpServers), "t/s"),
        (("/home/moved/settings.json", status_line, ConfigKind::Settings), "t/s.sh"),
    ] {
        let mut options = options();
        let text = if path.ends_with(".md") { format!("---\n{text}\n---\nBody") } else { text.to_string() };
        options.overlay.insert(std::path::Path::new("/repo").join(path), Some(text.clone()));
        let kind_of = |file| copilot_config_kind(file, "/repo", &options).unwrap();
        programs.split(' ').for_each(|program| assert_eq!(kind_of(program), Some(kind), "{program}: {text}"));
        assert_eq!(kind_of("t/other.py"), None, "{text}");
    }
}

#[test]
fn a_task_counts_with_its_own_scripts_and_a_server_with_its_modules() {
    let mut options = options();
    let lines =
        ["cd t && npm run -s guard", "make -j 2 check", "node node_modules/g/cli.js"].map(|line| json!({"bash": line}));
    let hooks = json!({"hooks": {"preToolUse": lines}}).to_string();
    let scripts =
        json!({"scripts": {"guard": "node g.js && pnpm more", "more": "sh m.sh && gate", "start": "node app.js"}});
    let texts = [
        (".github/hooks/h.json", &*hooks),
        ("t/package.json", &*scripts.to_string()),
        (
            "Makefile",
            "X := t\nbuild:\n\tsh t/build.sh\ncheck: \\\n first\n\t@sh $(X)/check.sh\nfirst: ; sh t/first.sh\n",
        ),
        (".mcp.json", r#"{"mcpServers": {"s": {"command": "python3", "args": ["t/s.py"]}}}"#),
        ("t/s.py", "from tools import all"),
    ];
    let of_hooks =
        ["t/g.js", "t/m.sh", "t/check.sh", "t/first.sh", "node_modules/g/cli.js", "t/node_modules/.bin/gate"];
    let others = ["t/app.js", "t/build.sh", "package.json", "node_modules/.cache/a"];
    let blank = of_hooks.iter().chain(&others).chain(&["t/tools.py"]).map(|path| (*path, ""));
    for (path, text) in texts.into_iter().chain(blank) {
        options.overlay.insert(std::path::Path::new("/repo").join(path), Some(text.into()));
    }
    let kind = |path| copilot_config_kind(path, "/repo", &options).unwrap();
    assert_eq!(of_hooks.map(kind), [Some(ConfigKind::Hooks); 6]);
    assert_eq!(["t/package.json", "t/.npmrc", "Makefile", "GNUmakefile"].map(kind), [Some(ConfigKind::Hooks); 4]);
    assert_eq!(kind("t/tools.py"), Some(ConfigKind::McpServers));
    assert_eq!(others.map(kind), [None; 4]);
    let written = |line| kendex_copilot::guard::shell_writes("bash", line, "/repo", &options).unwrap().paths[0].config;
    assert_eq!(["rm -rf node_modules", "rm -rf node_modules/g"].map(written), [None, Some(ConfigKind::Hooks)]);
}

fn in_memory(files: &[(&str, &str)]) -> Options {
    let mut options = Options::default();
    options.in_memory = true;
    let files = files.iter().chain(&[(".git", "gitdir: x")]);
    options.overlay.extend(files.map(|(path, text)| (std::path::Path::new("/repo").join(path), Some((*text).into()))));
    options
}

#[test]
fn what_a_hook_reaches_without_naming_it_is_protected() {
    let workspace = r#"{"workspaces": ["packages/*"], "main": "lib/main.js", "scripts": {"lint:a": "node a.js"}}"#;
    let makefile = "A = $(B)\nB = sh\nV := $(shell sh v.sh)\nall: x.ok\n%.ok: %.sh\n\t$(A) pattern.sh\n\
        each:\n\t$(foreach f,$(wildcard checks/*.sh),sh $(f);)\nfirst: first.sh\n\tsh $<\nother:\n\tsh other.sh\n";
    let tree = [
        ("package.json", workspace),
        ("pnpm-workspace.yaml", "packages:\n  - 'apps/**'\n"),
        ("packages/p/package.json", r#"{"scripts": {"gate": "node gate.js"}}"#),
        ("apps/x/y/package.json", r#"{"scripts": {"gate": "python3 -m gate"}}"#),
        ("Makefile", makefile),
        ("packages/lib/package.json", r#"{"name": "@team/lib", "exports": {".": {"import": "./src/lib.js"}}}"#),
        ("imports.mjs", "import a from '@team/lib';\nimport b from '@/alias';"),
        ("starts.js", "execSync('npm run -s lint:a');\nspawnSync('sh', [path.join(root, 'tools', 'started.sh')]);"),
        ("srv/main.py", "import sys\nsys.path.insert(0, 'vendored')\nfrom tools import (\n  a,\n  b,\n)\nimport rules"),
        ("pyproject.toml", "[project.scripts]\ngate = \"policy.cli:main\""),
        ("justfile", "import 'more/b.just'\n"),
        ("more/b.just", "check:\n  sh {{justfile_directory()}}/by-just.sh"),
        ("uses.js", "const { check } = require('@team/gate/check');"),
    ];
    let reached = [
        (json!({"bash": "npm run gate --workspaces"}), "packages/p/gate.js"),
        (json!({"bash": "npm -w packages/p run gate"}), "packages/p/package.json"),
        (json!({"bash": "pnpm -r gate"}), "apps/x/y/gate.py"),
        (json!({"bash": "npx turbo run gate"}), "packages/p/gate.js"),
        (json!({"bash": "npx run-s 'lint:*'"}), "a.js"),
        (json!({"bash": "node imports.mjs"}), "packages/lib/src/lib.js"),
        (json!({"bash": "node imports.mjs"}), "src/alias.ts"),
        (json!({"bash": "node starts.js"}), "a.js"),
        (json!({"bash": "node starts.js"}), "tools/started.sh"),
        (json!({"bash": "uv --directory srv run main.py"}), "srv/tools/b.py"),
        (json!({"bash": "python srv/main.py"}), "vendored/rules.py"),
        (json!({"bash": "PYTHONPATH=shared python srv/main.py"}), "shared/rules.py"),
        (json!({"bash": "uv run gate"}), "src/policy/cli.py"),
        (json!({"bash": "just check"}), "by-just.sh"),
        (json!({"bash": "npx eslint ."}), "eslint.config.mjs"),
        (json!({"bash": "node ."}), "lib/main.js"),
        (json!({"bash": "make"}), "pattern.sh"),
        (json!({"bash": "make"}), "v.sh"),
        (json!({"bash": "make each"}), "checks/a.sh"),
        (json!({"bash": "make first"}), "first.sh"),
        (json!({"bash": "npx -y @team/gate@2"}), "node_modules/needed-by-gate/index.js"),
        (json!({"bash": "node uses.js"}), "node_modules/@team/gate/check.js"),
        (json!({"bash": "node -r @team/gate a.js"}), "node_modules/@team/gate/check.js"),
        (json!({"bash": "uv run gate"}), ".venv/lib/site-packages/gate.py"),
        (json!({"bash": "NODE_OPTIONS='--require ./first' node a.js"}), "first.js"),
        (json!({"bash": "node a.js", "env": {"NODE_OPTIONS": "--import=./first.js"}}), "first.js"),
        (json!({"bash": "true", "env": {"BASH_ENV": "first.sh"}}), "first.sh"),
    ];
    let blank = reached.iter().map(|(_, path)| *path).chain(["other.sh", ".venv/pyvenv.cfg"]).map(|path| (path, ""));
    let tree = Vec::from_iter(blank.chain(tree));
    for (hook, path) in reached.iter().chain(&[(json!({"bash": "true"}), "")]) {
        let hooks = json!({"hooks": {"preToolUse": [hook]}}).to_string();
        let options = in_memory(&[&tree[..], &[(".github/hooks/h.json", &hooks)]].concat());
        let kind = |path: &str| copilot_config_kind(path, "/repo", &options).unwrap();
        match *path {
            "" => reached.iter().for_each(|(_, path)| assert_eq!(kind(path), None, "{path}")),
            _ => assert_eq!([*path, "other.sh"].map(kind), [Some(ConfigKind::Hooks), None], "{hook}"),
        }
        // What a guard protects, a difference sees. Installed packages are no part of a commit.
        if !path.is_empty() && !path.starts_with("node_modules") && !path.starts_with(".venv") {
            let mut edited = options.clone();
            edited.overlay.insert(std::path::Path::new("/repo").join(path), Some("# edited".into()));
            let [before, after] = [&options, &edited].map(|options| kendex_copilot::resolve("/repo", options).unwrap());
            assert!(!kendex_copilot::check::diff_states(&before, &after).unwrap().changes.is_empty(), "{hook}: {path}");
        }
    }
}

#[test]
fn commands_that_rewrite_a_task_or_its_packages_are_seen() {
    let options = in_memory(&[
        (".github/hooks/h.json", r#"{"hooks": {"preToolUse": [{"bash": "npm run gate"}]}}"#),
        ("package.json", r#"{"scripts": {"gate": "gate"}}"#),
        ("node_modules/.bin/gate", ""),
    ]);
    let is_stopped = |line| {
        let writes = kendex_copilot::guard::shell_writes("bash", line, "/repo", &options).unwrap();
        writes.paths.iter().any(|written| written.config.is_some())
    };
    let harmful = [
        "npm pkg set scripts.gate=true",
        "npm config set --location=project script-shell /bin/true",
        "find node_modules -name gate -exec sed -i s/a/b/ {} +",
    ];
    let ordinary = [
        "npm pkg set version=2.0.0",
        "npm install",
        "rm -rf node_modules/.vite",
        "find . -name node_modules -prune -exec rm -rf {} +",
    ];
    assert_eq!((harmful.map(is_stopped), ordinary.map(is_stopped)), ([true; 3], [false; 4]));
}

#[test]
fn a_write_says_when_a_hook_may_load_what_has_no_kind() {
    let long = "#".repeat(200_000) + "\n. ./late.sh";
    for (script, is_open) in
        [("sh \"$1\"", true), ("pytest -q", true), (&*long, true), ("sh checks/$1.sh", false), ("exit 0", false)]
    {
        let hooks = r#"{"hooks": {"preToolUse": [{"bash": "sh g.sh"}]}}"#;
        let options = in_memory(&[(".github/hooks/h.json", hooks), ("g.sh", script), ("checks/a.sh", "")]);
        let writes = kendex_copilot::guard::shell_writes("bash", "touch late.sh", "/repo", &options).unwrap();
        assert_eq!(writes.unseen == [kendex_copilot::Unseen::LoadedScripts], is_open, "{script:.20}");
    }
}
