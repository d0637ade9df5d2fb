//! A home folder and a trusted checkout of their own, and declarations to install there.

use std::collections::BTreeMap;
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::{Path, PathBuf};

use kendex_copilot::install::{
    DeclarationFormat, InstallItem, InstallOutcome, InstallPlan, InstallRequest, InstallState, apply_install,
    list_installed, plan_install, read_declarations, verify_install,
};
use kendex_copilot::render::{
    AgentDeclaration, Declarations, HookDeclaration, HookRegistration, InstallFile, InstallScope, McpServerDeclaration,
    SkillDeclaration,
};
use kendex_copilot::{DiagnosticCode, Options};
use sha2::{Digest, Sha256};

pub(crate) const SCOPES: [InstallScope; 2] = [InstallScope::Project, InstallScope::Global];

/// Every file, folder and link below a folder, with its permissions and content.
pub(crate) type Tree = BTreeMap<PathBuf, (fs::Permissions, String)>;

pub(crate) struct Machine {
    _temporary: Option<tempfile::TempDir>,
    pub(crate) root: PathBuf,
    pub(crate) options: Options,
    pub(crate) scope: InstallScope,
}

impl Machine {
    pub(crate) fn new(scope: InstallScope) -> Self {
        let temporary = tempfile::tempdir().unwrap();
        let machine = Self::at(dunce::canonicalize(temporary.path()).unwrap(), scope);
        machine.write("repo/.git/HEAD", "ref: refs/heads/main\n");
        fs::create_dir(machine.path("repo/.git/objects")).unwrap();
        machine.write(
            "home/.copilot/config.json",
            serde_json::json!({"trustedFolders": [machine.path("repo")]}).to_string(),
        );
        machine.write("home/.copilot/settings.json", "{}\n");
        Self { _temporary: Some(temporary), ..machine }
    }

    pub(crate) fn project() -> Self {
        Self::new(InstallScope::Project)
    }

    /// A machine that another process has set up.
    pub(crate) fn at(root: PathBuf, scope: InstallScope) -> Self {
        let mut options = Options::default();
        options.home = Some(root.join("home"));
        options.env.insert("XDG_DATA_HOME", root.join("data").display().to_string());
        Self { _temporary: None, root, options, scope }
    }

    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    pub(crate) fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub(crate) fn request(&self, declarations: &Declarations) -> InstallRequest {
        let mut request = InstallRequest::new(self.path("repo"), "tests", declarations.clone());
        request.scope = self.scope;
        request
    }

    pub(crate) fn plan(&self, declarations: &Declarations) -> InstallPlan {
        plan_install(&self.request(declarations), &self.options).unwrap()
    }

    pub(crate) fn apply(&self, request: &InstallRequest) -> kendex_copilot::Result<InstallOutcome> {
        apply_install(&plan_install(request, &self.options)?)
    }

    pub(crate) fn install(&self, declarations: &Declarations) -> InstallOutcome {
        self.apply(&self.request(declarations)).unwrap()
    }

    pub(crate) fn overwrite(&self, declarations: &Declarations) -> kendex_copilot::Result<InstallOutcome> {
        let mut request = self.request(declarations);
        request.overwrite = true;
        self.apply(&request)
    }

    pub(crate) fn remove(&self) -> InstallOutcome {
        self.install(&Declarations::default())
    }

    pub(crate) fn states(&self, declarations: &Declarations) -> Vec<InstallState> {
        verify_install(&self.request(declarations), &self.options)
            .unwrap()
            .items
            .iter()
            .map(|item| item.state)
            .collect()
    }

    pub(crate) fn read_folder(&self, folder: &str) -> Declarations {
        read_declarations(self.path(folder), DeclarationFormat::Copilot).unwrap()
    }

    pub(crate) fn list(&self) -> Vec<InstallItem> {
        list_installed(self.path("repo"), self.scope, &self.options).unwrap()
    }

    /// The name under which a write to the project stages its files.
    pub(crate) fn temporary_name(&self) -> String {
        let scope = format!("{:.32}", hash(&format!("project {}", self.path("repo").display())));
        let state_folder = self.path("data").join("kendex-copilot").join("scopes").join(scope);
        format!(".kendex-copilot.tmp-{:.16}", hash(state_folder.to_str().unwrap()))
    }

    /// All but the data folder.
    pub(crate) fn tree(&self) -> Tree {
        let mut tree = Tree::new();
        walk(&self.root, &self.path("data"), &mut tree);
        tree.into_iter().map(|(path, found)| (path.strip_prefix(&self.root).unwrap().to_owned(), found)).collect()
    }
}

fn walk(folder: &Path, skipped: &Path, tree: &mut Tree) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path != skipped) {
        let metadata = path.symlink_metadata().unwrap();
        let content = match metadata.file_type() {
            kind if kind.is_file() => fs::read(&path).unwrap().escape_ascii().to_string(),
            kind if kind.is_symlink() => format!("link to {:?}", fs::read_link(&path).unwrap()),
            _ => String::new(),
        };
        if metadata.is_dir() {
            walk(&path, skipped, tree);
        }
        tree.insert(path, (metadata.permissions(), content));
    }
}

pub(crate) fn hash(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(crate) type Observer<'a> = &'a mut dyn FnMut(&Path) -> kendex_copilot::Result<()>;

/// Stops a write dead at the first step that `is_last` picks, and says whether there was one. Unwinding rolls nothing
/// back, so the disk is as after a kill.
pub(crate) fn kill<T>(
    mut is_last: impl FnMut(&Path) -> bool,
    write: impl FnOnce(Observer) -> kendex_copilot::Result<T>,
) -> bool {
    let mut stop = |path: &Path| if is_last(path) { resume_unwind(Box::new(())) } else { Ok(()) };
    catch_unwind(AssertUnwindSafe(|| write(&mut stop))).map(Result::unwrap).is_err()
}

pub(crate) fn codes(item: &InstallItem) -> Vec<DiagnosticCode> {
    item.diagnostics.iter().map(|found| found.code).collect()
}

pub(crate) fn declare(change: impl FnOnce(&mut Declarations)) -> Declarations {
    let mut declarations = Declarations::default();
    change(&mut declarations);
    declarations
}

pub(crate) fn agent(name: &str) -> AgentDeclaration {
    AgentDeclaration::new(name, "Reviews code", "Be kind.\n")
}

pub(crate) fn skill(name: &str) -> SkillDeclaration {
    let mut script = InstallFile::new("scripts/run.sh", "echo lint\n");
    script.executable = true;
    let main = InstallFile::new("SKILL.md", format!("---\nname: {name}\ndescription: Lints\n---\nRun it.\n"));
    SkillDeclaration::new(name, [main, script, InstallFile::new("logo.png", [0xff, 0, b'\r', b'\n'])])
}

pub(crate) fn hook(name: &str) -> HookDeclaration {
    let mut registration = HookRegistration::new("PreToolUse");
    registration.matcher = Some("Bash".into());
    let mut hook = HookDeclaration::new(name, [registration]);
    hook.script = Some("exit 0\n".into());
    hook
}

pub(crate) fn server(name: &str) -> McpServerDeclaration {
    let mut server = McpServerDeclaration::new(name);
    server.command = Some("serve".into());
    server
}

/// An agent, a skill, a hook and a server, in the order of a plan's items.
pub(crate) fn four_kinds() -> Declarations {
    declare(|all| {
        all.agents.push(agent("reviewer"));
        all.skills.push(skill("lint"));
        all.hooks.push(hook("guard"));
        all.mcp_servers.push(server("db"));
    })
}

/// Those four, and both kinds of switch.
pub(crate) fn every_kind() -> Declarations {
    let mut all = four_kinds();
    all.built_in_mcp_servers.insert("githubiq", false);
    all.plugins.insert("tools@market", true);
    all
}
