use kendex_copilot::install::{InstallAction, InstallState, plan_install};
use kendex_copilot::render::{
    DeclarationKind, Declarations, HookRegistration, InstallFile, InstallScope, SkillDelivery, UnusableDeclaration,
};
use kendex_copilot::{DiagnosticCode, ErrorCode};

use super::machine::*;

fn changed(machine: &Machine, declarations: &Declarations) -> Vec<String> {
    let relative =
        |path: &std::path::Path| path.strip_prefix(&machine.root).unwrap().to_str().unwrap().replace('\\', "/");
    machine
        .plan(declarations)
        .changes
        .iter()
        .map(|change| format!("{} {}", change.action, relative(&change.path)))
        .collect()
}

#[test]
fn a_plan_writes_nothing_and_lists_a_script_before_its_registration() {
    let machine = Machine::project();
    let before = machine.tree();
    let expected = [
        "create repo/.github/agents/reviewer.agent.md",
        "create repo/.agents/skills/lint/SKILL.md",
        "create repo/.agents/skills/lint/logo.png",
        "create repo/.agents/skills/lint/scripts/run.sh",
        "create repo/.github/hooks/guard.sh",
        "create repo/.github/copilot/settings.json",
        "create repo/.github/mcp.json",
        "create repo/.github/hooks/guard.json",
        "create repo/.github/kendex-copilot.locks/agent.reviewer.lock",
        "create repo/.github/kendex-copilot.locks/built-in-mcp-server.githubiq.lock",
        "create repo/.github/kendex-copilot.locks/hook.guard.lock",
        "create repo/.github/kendex-copilot.locks/mcp-server.db.lock",
        "create repo/.github/kendex-copilot.locks/plugin._80c793afca858d2c.lock",
        "create repo/.github/kendex-copilot.locks/skill.lint.lock",
        "create repo/.github/kendex-copilot.lock",
    ];
    assert_eq!(changed(&machine, &every_kind()), expected);
    assert_eq!((machine.tree(), machine.path("data").exists()), (before, false));
}

#[test]
fn changes_carry_unified_diffs_and_removals_are_shown() {
    let machine = Machine::project();
    machine.install(&declare(|all| all.agents = vec![agent("kept"), agent("dropped")]));
    let mut kept = agent("kept");
    kept.body = "Be blunt.".into();
    let plan = machine.plan(&declare(|all| all.agents.push(kept)));
    let expected = "--- a/.github/agents/kept.agent.md\n+++ b/.github/agents/kept.agent.md\n@@ -3,4 +3,4 @@\n \
        description: Reviews code\n include-custom-instructions: true\n ---\n-Be kind.\n+Be blunt.\n\
        \\ No newline at end of file\n";
    assert_eq!(plan.changes[0].diff.as_deref(), Some(expected));
    assert_eq!(plan.changes[1].action, InstallAction::Remove);
    assert!(plan.changes[1].diff.as_ref().unwrap().contains("+++ /dev/null\n"));
}

#[test]
fn a_plan_holds_neither_the_environment_nor_the_secrets_of_other_servers() {
    let mut machine = Machine::project();
    machine.options.env.insert("TOKEN", "hunter2");
    machine.write(
        "repo/.github/mcp.json",
        "{\n \"mcpServers\": {\n  \"own\": {\n   \"command\": \"x\",\n   \"env\": {\"K\": \"hunter2\"}\n  }\n }\n}\n",
    );
    assert!(!serde_json::to_string(&machine.plan(&four_kinds())).unwrap().contains("hunter2"));
}

#[test]
fn a_diff_masks_the_secret_of_a_replaced_server() {
    let machine = Machine::project();
    machine.write("repo/.github/mcp.json", r#"{"mcpServers": {"db": {"command": "x", "env": {"K": "hunter2"}}}}"#);
    let mut request = machine.request(&four_kinds());
    request.overwrite = true;
    let plan = plan_install(&request, &machine.options).unwrap();
    assert!(plan.changes.iter().flat_map(|change| &change.diff).any(|diff| diff.contains(r#"{"K": "*******"}"#)));
    assert!(!serde_json::to_string(&plan).unwrap().contains("hunter2"));
}

#[test]
fn a_diff_masks_a_neighbours_secret_and_is_left_out_where_it_cannot() {
    let machine = Machine::project();
    let servers = "{\n  \"mcpServers\": {\n    \"mine\": {\"command\": \"x\", \"env\": {\"K\": \"hunter2\"}}\n  }\n}\n";
    machine.write("repo/.github/mcp.json", servers);
    machine.write("repo/.github/hooks/guard.json", r#"{"hooks": {"env": {"K": hunter2"#);
    machine
        .write("repo/.github/agents/reviewer.agent.md", "---\nmcp-servers:\n  a:\n    env:\n      K: hunter2\n---\n");
    let mut request = machine.request(&four_kinds());
    request.overwrite = true;
    let plan = plan_install(&request, &machine.options).unwrap();
    assert!(!serde_json::to_string(&plan).unwrap().contains("hunter2"));
    let unmasked = Some(machine.path("repo/.github/hooks/guard.json"));
    assert!(plan.diagnostics.iter().any(|note| note.path == unmasked && note.message.contains("no diff")));
}

#[test]
fn removal_goes_to_the_trash_and_leaves_the_project_as_it_was() {
    let machine = Machine::project();
    machine.write("repo/.github/agents/own.md", "---\ndescription: Mine\n---\n");
    machine.write("repo/.github/mcp.json", r#"{"mcpServers":{"own":{"command":"x"}}}"#);
    std::fs::create_dir(machine.path("repo/.github/hooks")).unwrap();
    let before = machine.tree();
    machine.install(&every_kind());
    assert_eq!(changed(&machine, &every_kind()), [""; 0]);
    let trash = machine.remove().trash.unwrap();
    assert_eq!(machine.tree(), before);
    assert!(trash.starts_with(machine.path("data/kendex-copilot/trash")));
    assert_eq!(std::fs::read_to_string(trash.join(".github/hooks/guard.sh")).unwrap(), "exit 0\n");
}

#[test]
fn removal_leaves_what_the_user_put_beside_the_install() {
    let machine = Machine::project();
    machine.install(&four_kinds());
    machine.write("repo/.agents/skills/lint/notes.md", "mine");
    let servers = machine.read("repo/.github/mcp.json");
    machine.write("repo/.github/mcp.json", servers.replace("\"db\":", "\"own\": {\"command\": \"x\"},\n    \"db\":"));
    machine.remove();
    assert_eq!(machine.read("repo/.agents/skills/lint/notes.md"), "mine");
    assert_eq!(
        machine.read("repo/.github/mcp.json"),
        "{\n  \"mcpServers\": {\n    \"own\": {\"command\": \"x\"}\n  }\n}\n"
    );
    assert!(!machine.path("repo/.agents/skills/lint/scripts").exists());
}

#[test]
fn an_emptied_global_hook_file_keeps_its_version_line_and_can_be_filled_again() {
    let machine = Machine::new(InstallScope::Global);
    machine.install(&every_kind());
    machine.remove();
    assert_eq!(machine.read("home/.copilot/hooks/guard.json"), "{\n  \"version\": 1,\n  \"hooks\": {}\n}\n");
    assert_eq!(machine.read("home/.copilot/settings.json"), "{}\n");
    assert!(!machine.path("home/.agents").exists() && !machine.path("home/.copilot/mcp-config.json").exists());
    machine.install(&every_kind());
    assert!(machine.read("home/.copilot/hooks/guard.json").contains("preToolUse"));
}

#[test]
fn disabling_and_enabling_lose_nothing_not_even_a_hand_edit() {
    for scope in SCOPES {
        let machine = Machine::new(scope);
        let script =
            if scope == InstallScope::Project { "repo/.github/hooks/guard.sh" } else { "home/.copilot/hooks/guard.sh" };
        machine.install(&four_kinds());
        machine.write(script, "exit 0 # mine\n");
        let enabled = machine.tree();
        let mut off = four_kinds();
        (off.agents[0].enabled, off.skills[0].enabled) = (false, false);
        (off.hooks[0].enabled, off.mcp_servers[0].enabled) = (false, false);
        machine.install(&off);
        assert_eq!(machine.read(&format!("{script}.disabled")), "exit 0 # mine\n");
        let state = kendex_copilot::resolve(machine.path("repo"), &machine.options).unwrap();
        assert_eq!([state.agents.len(), state.skills.len(), state.hooks.len(), state.mcp_servers.len()], [0; 4]);
        machine.install(&four_kinds());
        assert_eq!(machine.tree(), enabled);
    }
}

#[test]
fn owners_leave_each_others_items_alone() {
    let machine = Machine::project();
    let empty = machine.tree();
    machine.install(&four_kinds());
    let mut other = machine.request(&declare(|all| {
        all.hooks.push(hook("firewall"));
        all.mcp_servers.push(server("docs"));
    }));
    other.owner = "firewall".into();
    machine.apply(&other).unwrap();
    assert_eq!(machine.states(&four_kinds()), [InstallState::Current; 4]);

    let mut greedy = other.clone();
    greedy.declarations.agents.push(agent("reviewer"));
    let plan = plan_install(&greedy, &machine.options).unwrap();
    assert_eq!((plan.items[0].state, plan.blocked), (InstallState::Unmanaged, true));

    machine.remove();
    assert!(plan_install(&other, &machine.options).unwrap().changes.is_empty());
    other.declarations = Declarations::default();
    machine.apply(&other).unwrap();
    assert_eq!(machine.tree(), empty);
}

#[test]
fn unsupported_items_are_reported_and_write_nothing() {
    let mut unmapped = hook("on-failure");
    unmapped.registrations = vec![HookRegistration::new("StopFailure")];
    let plan = Machine::project().plan(&declare(|all| {
        all.hooks.push(unmapped);
        all.unusable.push(UnusableDeclaration::new(DeclarationKind::Command, "ship"));
        all.unusable.push(UnusableDeclaration::new(DeclarationKind::OutputStyle, "terse"));
    }));
    assert_eq!(plan.items.iter().map(|item| item.state).collect::<Vec<_>>(), [InstallState::Unsupported; 3]);
    assert!(plan.changes.is_empty() && !plan.blocked);
}

#[test]
fn one_refused_item_stops_all_unless_the_request_is_partial() {
    let machine = Machine::project();
    let before = machine.tree();
    let mut request =
        machine.request(&declare(|all| all.agents = vec![agent("good"), agent("Same Name"), agent("same-name")]));
    assert_eq!(machine.apply(&request).unwrap_err().code, ErrorCode::Conflict);
    assert_eq!(machine.tree(), before);
    request.partial = true;
    machine.apply(&request).unwrap();
    assert_eq!(machine.states(&request.declarations), [InstallState::Current, InstallState::Refused]);
}

#[test]
fn a_switch_refuses_a_name_that_is_not_its_to_switch() {
    let machine = Machine::project();
    let switch = |name: &str| declare(|all| _ = all.built_in_mcp_servers.insert(name, false));
    assert_eq!(codes(&machine.plan(&switch("db")).items[0]), [DiagnosticCode::InvalidName]);
    assert_eq!(
        codes(&machine.plan(&declare(|all| _ = all.plugins.insert("bare", true))).items[0]),
        [DiagnosticCode::InvalidName]
    );

    let mut both = switch("githubiq");
    both.mcp_servers.push(server("githubiq"));
    assert_eq!(codes(&machine.plan(&both).items[1]), [DiagnosticCode::Duplicate]);

    let mut other = machine.request(&declare(|all| all.mcp_servers.push(server("githubiq"))));
    other.owner = "other".into();
    machine.apply(&other).unwrap();
    assert_eq!(codes(&machine.plan(&switch("githubiq")).items[0]), [DiagnosticCode::Duplicate]);
}

#[test]
fn settings_writes_are_refused_only_for_a_cli_that_keeps_them_in_the_legacy_file() {
    let mut machine = Machine::new(InstallScope::Global);
    std::fs::remove_file(machine.path("home/.copilot/settings.json")).unwrap();
    assert!(!machine.plan(&every_kind()).blocked);
    machine.options.cli_version = kendex_copilot::CliVersion::new(1, 0, 92);
    let plan = machine.plan(&every_kind());
    assert_eq!(
        plan.items.iter().map(|item| item.blocked).collect::<Vec<_>>(),
        [false, false, false, false, true, true]
    );
    assert_eq!(codes(&plan.items[4]), [DiagnosticCode::LegacyConfig]);
}

#[test]
fn a_moved_config_folder_takes_the_skills_too() {
    let mut machine = Machine::new(InstallScope::Global);
    machine.options.env.insert("COPILOT_HOME", machine.path("new/config").display().to_string());
    let plan = machine.plan(&four_kinds());
    assert!(
        plan.items.iter().all(|item| item.live && item.paths[0].starts_with(machine.path("new/config"))),
        "{plan:#?}"
    );
    machine.install(&four_kinds());
    assert!(machine.path("new/config/skills/lint/SKILL.md").exists());
}

#[test]
fn a_change_of_delivery_moves_the_skill() {
    let machine = Machine::project();
    let mut declared = declare(|all| all.skills.push(skill("lint")));
    machine.install(&declared);
    declared.skills[0].delivery = SkillDelivery::Copy;
    machine.install(&declared);
    assert!(machine.path("repo/.github/skills/lint/logo.png").exists() && !machine.path("repo/.agents").exists());
}

#[test]
fn a_request_that_cannot_be_served_is_an_error() {
    let machine = Machine::project();
    let error = |change: &dyn Fn(&mut kendex_copilot::install::InstallRequest)| {
        let mut request = machine.request(&four_kinds());
        change(&mut request);
        plan_install(&request, &machine.options).unwrap_err().code
    };
    assert_eq!(error(&|request| request.owner.clear()), ErrorCode::InvalidInput);
    assert_eq!(error(&|request| request.dir = machine.path("nowhere")), ErrorCode::NotFound);
    assert_eq!(error(&|request| request.data_folder = Some(machine.path("repo/data"))), ErrorCode::InvalidInput);
    let registrations = vec![HookRegistration::new("Stop"); 3001];
    assert_eq!(
        error(&|request| request.declarations.hooks[0].registrations.clone_from(&registrations)),
        ErrorCode::LimitExceeded
    );
    let many = || (0..10_001).map(|number| InstallFile::new(number.to_string(), ""));
    assert_eq!(error(&|request| request.declarations.skills[0].files.extend(many())), ErrorCode::LimitExceeded);
}

fn skill_with(path: &str) -> Declarations {
    let mut lint = skill("lint");
    lint.files.push(InstallFile::new(path, "x"));
    declare(|all| all.skills.push(lint))
}

#[test]
fn a_skills_file_may_become_a_folder_and_a_file_again() {
    let machine = Machine::project();
    let empty = machine.tree();
    for path in ["build", "build/deep/main.sh", "build"] {
        let before = machine.tree();
        let plan = machine.plan(&skill_with(path));
        let mut last_step = 0;
        // A failure at any step puts the old shape back.
        loop {
            let mut steps = 0..last_step;
            let fail =
                |_: &std::path::Path| steps.next().map(drop).ok_or(kendex_copilot::Error::new(ErrorCode::Io, "x"));
            if kendex_copilot::install::apply_install_observed(&plan, fail).is_ok() {
                break;
            }
            assert_eq!(machine.tree(), before, "{path}, step {last_step}");
            last_step += 1;
        }
        assert_eq!(machine.read(&format!("repo/.agents/skills/lint/{path}")), "x");
    }
    machine.remove();
    assert_eq!(machine.tree(), empty);
}

#[test]
fn a_folder_with_a_file_of_the_users_does_not_give_way_to_a_file() {
    let machine = Machine::project();
    machine.install(&skill_with("build/main.sh"));
    machine.write("repo/.agents/skills/lint/build/mine.txt", "mine");
    assert_eq!(machine.states(&skill_with("build")), [InstallState::Refused]);
}

#[test]
fn a_file_too_long_for_a_diff_is_named_in_a_note() {
    let mut long = agent("long");
    long.body = "line\n".repeat(20_001);
    let plan = Machine::project().plan(&declare(|all| all.agents.push(long)));
    let note = plan.diagnostics.iter().find(|found| found.code == DiagnosticCode::LimitExceeded).unwrap();
    assert_eq!((note.path.as_ref(), &plan.changes[0].diff), (Some(&plan.changes[0].path), &None));
}

#[test]
fn a_declared_file_of_secrets_gets_a_warning_and_no_diff() {
    let plan = Machine::project().plan(&skill_with("config/.env"));
    assert_eq!(codes(&plan.items[0]), [DiagnosticCode::RejectedPath]);
    assert_eq!(plan.changes.iter().find(|change| change.path.ends_with(".env")).unwrap().diff, None);
    assert_eq!(codes(&Machine::project().plan(&skill_with(".env.example")).items[0]), []);
}
