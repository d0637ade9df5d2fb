use std::fs;
use std::path::PathBuf;

use kendex_copilot::guard::{GuardHealth, declare_guard, diagnose_guard};
use kendex_copilot::install::{InstallRequest, apply_install, plan_install};
use kendex_copilot::render::{Declarations, InstallScope};
use kendex_copilot::{DiagnosticCode, Options};
use serde_json::{Value, json};
use tempfile::TempDir;

const COMMAND: [&str; 2] = ["bin/my guard", "it's"];
const FILE: &str = "repo/.github/hooks/my-guard.json";

/// A trusted checkout that holds the guard's program, beside a home folder.
struct Machine(TempDir);

impl Machine {
    fn new() -> Self {
        let machine = Self(tempfile::tempdir().unwrap());
        for file in ["repo/.git/HEAD", "repo/.git/objects/none", "repo/bin/my guard"] {
            machine.write(file, "");
        }
        #[cfg(unix)]
        fs::set_permissions(machine.at("repo/bin/my guard"), std::os::unix::fs::PermissionsExt::from_mode(0o755))
            .unwrap();
        machine.write("home/.copilot/config.json", json!({"trustedFolders": [machine.at("repo")]}));
        machine
    }

    fn at(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn write(&self, path: &str, content: impl ToString) {
        fs::create_dir_all(self.at(path).parent().unwrap()).unwrap();
        fs::write(self.at(path), content.to_string()).unwrap();
    }

    fn options(&self) -> Options {
        let mut options = Options::default();
        options.home = Some(self.at("home"));
        options
    }

    fn install(self, scope: InstallScope) -> Self {
        let mut declarations = Declarations::default();
        declarations.hooks.push(declare_guard("My Guard", &COMMAND).unwrap());
        let mut request = InstallRequest::new(self.at("repo"), "my-guard", declarations);
        request.scope = scope;
        // The program is this project's, and a user's guard runs in every other one too.
        request.allow_unstartable = scope == InstallScope::Global;
        apply_install(&plan_install(&request, &self.options()).unwrap()).unwrap();
        self
    }

    fn health(&self) -> GuardHealth {
        diagnose_guard(self.at("repo"), "My Guard", &COMMAND, &self.options()).unwrap()
    }

    #[track_caller]
    fn assert_problem(&self, code: DiagnosticCode, decided_by: &str) {
        let health = self.health();
        assert!(!health.live && health.problems.len() == 1, "{health:?}");
        assert_eq!(health.problems[0].code, code);
        assert!(health.problems[0].path.as_ref().unwrap().ends_with(decided_by), "{health:?}");
    }
}

#[test]
fn a_guard_goes_live_in_either_scope_and_leaves_its_siblings_alone() {
    for (scope, folder) in
        [(InstallScope::Project, "repo/.github/hooks"), (InstallScope::Global, "home/.copilot/hooks")]
    {
        let (machine, sibling) = (Machine::new(), format!("{folder}/other.json"));
        machine.write(&sibling, "{ not even JSON");
        let before = machine.health();
        assert_eq!((before.live, before.problems[0].code), (false, DiagnosticCode::MissingPath));

        let machine = machine.install(scope);
        let health = machine.health();
        assert!(health.live && health.files[0].ends_with(format!("{folder}/my-guard.json")), "{health:?}");
        assert_eq!(fs::read_to_string(machine.at(&sibling)).unwrap(), "{ not even JSON");
    }
}

#[test]
fn the_doctor_names_the_file_that_decided() {
    let breaks = [
        ("home/.copilot/config.json", "{}", DiagnosticCode::Untrusted),
        ("repo/.claude/settings.local.json", r#"{"disableAllHooks": true}"#, DiagnosticCode::Disabled),
        (FILE, "{", DiagnosticCode::InvalidJson),
    ];
    for (path, content, code) in breaks {
        let machine = Machine::new().install(InstallScope::Project);
        machine.write(path, content);
        machine.assert_problem(code, path);
    }
}

#[test]
fn an_edited_registration_is_not_the_guard() {
    let edits: [(fn(&mut Value), _); 4] = [
        (|hooks| hooks["preToolUse"][0]["matcher"] = "view".into(), DiagnosticCode::InvalidValue),
        (|hooks| hooks["preToolUse"][0] = json!({"command": "true"}), DiagnosticCode::InvalidValue),
        (|hooks| hooks["preToolUse"][0]["timeoutSec"] = 0.5.into(), DiagnosticCode::InvalidValue),
        (|hooks| hooks["postToolUse"] = json!([]), DiagnosticCode::MissingKey),
    ];
    for (edit, code) in edits {
        let machine = Machine::new().install(InstallScope::Project);
        let mut file: Value = serde_json::from_slice(&fs::read(machine.at(FILE)).unwrap()).unwrap();
        edit(&mut file["hooks"]);
        machine.write(FILE, file);
        machine.assert_problem(code, FILE);
    }
}

#[test]
fn a_missing_program_is_a_problem() {
    let machine = Machine::new().install(InstallScope::Project);
    fs::remove_file(machine.at("repo/bin/my guard")).unwrap();
    machine.assert_problem(DiagnosticCode::HookDeniesAll, FILE);
}

#[test]
fn a_missing_script_behind_an_interpreter_is_a_problem() {
    let (machine, command) = (Machine::new(), ["python3", "gone.py"]);
    let hooks = json!({"preToolUse": [{"command": "python3 gone.py pre"}], "postToolUse": [{"command": "python3 gone.py post"}]});
    machine.write(FILE, json!({"hooks": hooks}));
    let mut options = machine.options();
    options.platform = kendex_copilot::Platform::Linux;
    let problems = diagnose_guard(machine.at("repo"), "My Guard", &command, &options).unwrap().problems;
    assert_eq!(problems.iter().map(|problem| problem.code).collect::<Vec<_>>(), [DiagnosticCode::HookDeniesAll]);
}

#[test]
fn no_guard_is_live_where_copilot_does_not_start() {
    let machine = Machine::new().install(InstallScope::Project);
    machine.write("repo/.github/allowed_models.txt", "gpt-5\n");
    let health = machine.health();
    assert!(!health.live && health.problems[0].path.as_ref().unwrap().ends_with("allowed_models.txt"), "{health:?}");
}

#[test]
fn the_users_copy_is_enough_where_the_projects_is_untrusted() {
    let machine = Machine::new().install(InstallScope::Project).install(InstallScope::Global);
    machine.write("home/.copilot/config.json", "{}");
    assert_eq!((machine.health().live, machine.health().files.len()), (true, 2));
}

#[test]
fn the_command_stays_text_in_powershell() {
    let declared = declare_guard("g", &["a $b", "it's \u{2019}"]).unwrap();
    let line = declared.registrations[1].powershell.as_deref().unwrap();
    assert!(line.contains("& 'a $b' 'it''s \u{2019}\u{2019}' 'post';"), "{line}");
    assert!(declare_guard("g", &[""]).is_err());
}
