//! What a plan says about whether each item will be live.

use kendex_copilot::install::{plan_install, verify_install};
use kendex_copilot::render::{InstallScope, skip_under_copilot};
use kendex_copilot::{Diagnostic, DiagnosticCode};
use serde_json::json;

use super::machine::*;

const OWN_AGENT: &str = "---\ndescription: Mine\n---\n";

fn has(diagnostics: &[Diagnostic], code: DiagnosticCode) -> bool {
    diagnostics.iter().any(|found| found.code == code)
}

#[test]
fn all_four_kinds_are_live_once_applied_and_not_before() {
    for scope in SCOPES {
        let machine = Machine::new(scope);
        let live_now = || {
            verify_install(&machine.request(&four_kinds()), &machine.options)
                .unwrap()
                .items
                .iter()
                .filter(|item| item.live)
                .count()
        };
        let plan = machine.plan(&four_kinds());
        assert!(plan.items.iter().all(|item| item.live && item.diagnostics.is_empty()), "{:#?}", plan.items);
        assert_eq!((has(&plan.diagnostics, DiagnosticCode::RestartNeeded), live_now()), (true, 0));
        machine.install(&four_kinds());
        assert_eq!(
            (has(&machine.plan(&four_kinds()).diagnostics, DiagnosticCode::RestartNeeded), live_now()),
            (false, 4)
        );
        assert!(machine.plan(&declare(|_| {})).items.iter().all(|item| !item.live));
    }
}

#[test]
fn a_plan_names_the_file_that_holds_an_item_off() {
    use DiagnosticCode::{Disabled, Shadowed, Untrusted};
    let cases: [(&str, &str, DiagnosticCode, &[&str]); 6] = [
        ("home/.copilot/agents/reviewer.md", OWN_AGENT, Shadowed, &["reviewer"]),
        (
            "home/.copilot/settings.json",
            r#"{"disabledSkills": ["lint"], "disabledMcpServers": ["db"]}"#,
            Disabled,
            &["lint", "db"],
        ),
        ("repo/.claude/settings.local.json", r#"{"disableAllHooks": true}"#, Disabled, &["guard"]),
        ("repo/.mcp.json", "{}", Shadowed, &["db"]),
        ("repo/.github/skills/other/SKILL.md", "---\nname: lint\n---\n", Shadowed, &["lint"]),
        ("home/.copilot/config.json", "{}", Untrusted, &["guard", "db"]),
    ];
    for (file, text, code, names) in cases {
        let machine = Machine::project();
        machine.write(file, text);
        let mut request = machine.request(&four_kinds());
        request.servers_file = kendex_copilot::install::ServersFile::Github;
        let plan = kendex_copilot::install::plan_install(&request, &machine.options).unwrap();
        let held: Vec<_> = plan.items.iter().filter_map(|item| Some((&item.name[..], item.reason.clone()?))).collect();
        let held: Vec<_> = held.into_iter().map(|(name, reason)| (name, reason.code, reason.path.unwrap())).collect();
        assert_eq!(held, names.iter().map(|name| (*name, code, machine.path(file))).collect::<Vec<_>>());
        assert!(!plan.blocked);
    }
}

#[test]
fn a_project_cannot_lift_the_users_switch_of_a_built_in_server() {
    let machine = Machine::project();
    let enabled = declare(|all| _ = all.built_in_mcp_servers.insert("githubiq", true));
    assert!(machine.plan(&enabled).items[0].live);
    machine.write("home/.copilot/settings.json", r#"{"disabledMcpServers": ["githubiq"]}"#);
    let reason = machine.plan(&enabled).items[0].reason.clone().unwrap();
    assert_eq!(
        (reason.path, reason.key),
        (Some(machine.path("home/.copilot/settings.json")), Some("disabledMcpServers".into()))
    );
}

#[test]
fn hooks_below_the_git_root_are_not_read() {
    let machine = Machine::project();
    machine.write("repo/package/README.md", "");
    let mut request = machine.request(&four_kinds());
    request.dir = machine.path("repo/package");
    let items = plan_install(&request, &machine.options).unwrap().items;
    let codes: Vec<_> = items.iter().map(|item| item.reason.as_ref().map(|reason| reason.code)).collect();
    assert_eq!(codes, [None, None, Some(DiagnosticCode::UnreadFile), None]);
}

#[test]
fn a_plan_says_what_of_the_users_it_would_hide() {
    let machine = Machine::project();
    let hidden =
        ["repo/.github/agents/reviewer.md", "home/.copilot/skills/lint/SKILL.md", "home/.copilot/mcp-config.json"];
    machine.write(hidden[0], OWN_AGENT);
    machine.write(hidden[1], OWN_AGENT);
    machine.write(hidden[2], r#"{"mcpServers": {"db": {"command": "mine"}, "other": {"command": "x"}}}"#);
    let plan = machine.plan(&four_kinds());
    assert_eq!(
        plan.items.iter().flat_map(|item| item.hides.clone()).collect::<Vec<_>>(),
        hidden.map(|path| machine.path(path))
    );
    assert_eq!(codes(&plan.items[0]), [DiagnosticCode::HidesItem]);
}

#[test]
fn a_first_plugin_switch_of_the_users_warns_of_the_plugins_that_it_turns_off() {
    let machine = Machine::new(InstallScope::Global);
    let record = |name: &str| {
        let folder = format!("home/.copilot/installed-plugins/market/{name}");
        machine.write(&format!("{folder}/plugin.json"), json!({"name": name}).to_string());
        json!({"name": name, "marketplace": "market", "installed_at": "2026-01-01T00:00:00Z", "enabled": true, "cache_path": machine.path(&folder)})
    };
    machine.write(
        "home/.copilot/config.json",
        json!({"installedPlugins": [record("tools"), record("other")]}).to_string(),
    );
    let item = &machine.plan(&declare(|all| _ = all.plugins.insert("tools@market", true))).items[0];
    assert_eq!((item.live, &item.hides), (true, &vec![machine.path("home/.copilot/installed-plugins/market/other")]));
}

#[test]
fn cross_reads_are_noted_and_a_twin_in_claudes_settings_warns_until_it_stands_aside() {
    let machine = Machine::project();
    let register = |command: &str| {
        let settings =
            json!({"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": command}]}]}});
        machine.write("repo/.claude/settings.json", settings.to_string());
        let plan = machine.plan(&four_kinds());
        let noted = plan.diagnostics.iter().filter(|found| found.code == DiagnosticCode::CrossRead);
        (codes(&plan.items[2]), noted.map(|found| found.path.clone().unwrap()).collect::<Vec<_>>())
    };
    machine.write("repo/.claude/commands/ship.md", "Ship it.");
    let [commands, settings, shared] = [".claude/commands/ship.md", ".claude/settings.json", ".agents/skills"]
        .map(|path| machine.path("repo").join(path));
    let command = "\"$CLAUDE_PROJECT_DIR/.claude/hooks/guard.sh\"";
    assert_eq!(
        register(command),
        (vec![DiagnosticCode::HookRunsTwice], vec![commands.clone(), settings, shared.clone()])
    );
    assert_eq!(register(&skip_under_copilot(command)), (vec![], vec![commands, shared]));
}

#[test]
fn an_agent_warns_of_a_model_that_is_not_allowed_and_of_hooks_that_need_trust() {
    let machine = Machine::project();
    machine.write("repo/.github/allowed_models.txt", "gpt-*\nfallback: gpt-5\n");
    machine.write("home/.copilot/config.json", "{}");
    let mut declared = declare(|all| all.agents.push(agent("reviewer")));
    declared.model_bindings.insert("top", "claude-opus-4.5");
    (declared.agents[0].model, declared.agents[0].hooks) = (Some("top".into()), vec![hook("own")]);
    let item = &machine.plan(&declared).items[0];
    assert!(item.live && has(&item.diagnostics, DiagnosticCode::ModelNotAllowed), "{item:#?}");
    assert!(has(&item.diagnostics, DiagnosticCode::Untrusted), "{item:#?}");
}

#[cfg(unix)]
#[test]
fn a_file_that_copilot_reaches_through_another_link_is_live() {
    let machine = Machine::project();
    machine.write("repo/.github/mcp.json", "{}");
    std::os::unix::fs::symlink(".github/mcp.json", machine.path("repo/.mcp.json")).unwrap();
    assert!(machine.plan(&four_kinds()).items[3].live);
}

#[cfg(unix)]
#[test]
fn a_server_in_a_linked_file_gets_its_true_reason() {
    let machine = Machine::new(InstallScope::Global);
    machine.write("dotfiles/servers.json", "{}");
    machine.write("repo/.mcp.json", r#"{"db": {"command": "theirs"}}"#);
    let link = machine.path("home/.copilot/mcp-config.json");
    std::os::unix::fs::symlink(machine.path("dotfiles/servers.json"), link).unwrap();
    assert_eq!(
        machine.plan(&four_kinds()).items[3].reason.as_ref().unwrap().path,
        Some(machine.path("repo/.mcp.json"))
    );
}

#[test]
fn a_hook_that_cannot_run_is_not_live() {
    let mut registration = kendex_copilot::render::HookRegistration::new("PreToolUse");
    registration.powershell = Some("exit 0".into());
    let declared = declare(|all| all.hooks.push(kendex_copilot::render::HookDeclaration::new("guard", [registration])));
    let mut machine = Machine::project();
    machine.options.platform = kendex_copilot::Platform::Linux;
    assert!(machine.plan(&declared).blocked);
    let mut request = machine.request(&declared);
    request.allow_unstartable = true;
    let item = &kendex_copilot::install::plan_install(&request, &machine.options).unwrap().items[0];
    assert!(!item.live && !item.blocked, "{item:#?}");
}

#[test]
fn nothing_is_live_where_copilot_does_not_start() {
    let machine = Machine::project();
    machine.install(&four_kinds());
    machine.write("repo/.github/allowed_models.txt", "gpt-5\n");
    let verified = verify_install(&machine.request(&four_kinds()), &machine.options).unwrap().items;
    for item in machine.plan(&four_kinds()).items.into_iter().chain(verified) {
        assert_eq!(
            (item.live, item.reason.unwrap().path),
            (false, Some(machine.path("repo/.github/allowed_models.txt")))
        );
    }
}

#[cfg(unix)]
#[test]
fn a_program_that_cannot_start_is_not_live_even_if_the_plan_itself_brings_it() {
    use kendex_copilot::render::{HookDeclaration, HookRegistration};
    let machine = Machine::project();
    for executable in [true, false] {
        let program = "./.agents/skills/lint/scripts/run.sh";
        let (mut lint, mut registration, mut db) = (skill("lint"), HookRegistration::new("PreToolUse"), server("db"));
        (lint.files[1].content, lint.files[1].executable) = ("#!/bin/sh\n".into(), executable);
        // Copilot itself gives the run bit to the first word of a hook's command.
        (registration.command, db.command) = (Some(format!("true; {program}")), Some(program.into()));
        let plan = machine.plan(&declare(|all| {
            all.skills.push(lint);
            all.hooks.push(HookDeclaration::new("guard", [registration]));
            all.mcp_servers = vec![db, server("other")];
        }));
        let live: Vec<_> = plan.items.iter().map(|item| item.live).collect();
        assert_eq!(live, [true, executable, executable, true], "{:#?}", plan.items);
    }
}
