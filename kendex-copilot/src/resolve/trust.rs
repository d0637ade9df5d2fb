//! Which folders are trusted, and so which parts of a repository may load.

use std::path::{Path, PathBuf};

use super::reader::Reader;
use super::{Options, Roots, Trust};
use crate::rules::Rules;
use crate::{Diagnostic, DiagnosticCode, Reason, locations};

/// Each is the reason why that part does not load, if there is one.
pub(super) struct Gates {
    pub(super) settings: Option<Reason>,
    pub(super) lists: Option<Reason>,
    pub(super) hooks: Option<Reason>,
    agent_hooks: Option<Reason>,
    /// For `enabledPlugins` and `extraKnownMarketplaces`.
    pub(super) plugins: Option<Reason>,
    /// For the effect of those two on hooks.
    pub(super) plugin_hooks: Option<Reason>,
    pub(super) trust: Trust,
    trusted: Trusted,
}

struct Trusted {
    folders: Vec<PathBuf>,
    everything: bool,
    /// The folder of `--trust-folder`.
    for_this_run: Option<PathBuf>,
    /// The folder whose servers a variable lets in.
    for_servers: Option<PathBuf>,
    decided_by: PathBuf,
}

impl Gates {
    pub(super) fn new(
        reader: &mut Reader<'_>,
        stored: &[String],
        roots: &Roots,
        options: &Options,
        trust_folder: bool,
        rules: Rules,
    ) -> Self {
        // cases/trust/near-misses, cases/trust/entry-through-symlink
        let absolute = stored.iter().map(Path::new).filter(|folder| folder.has_root());
        let mut folders: Vec<_> = absolute.filter_map(|folder| reader.real(folder)).collect();
        // cases/trust/worktree-inherits-main
        if roots.main_checkout.as_ref().is_some_and(|main| folders.iter().any(|folder| main.starts_with(folder))) {
            folders.push(roots.root.clone());
        }
        let is_true = |name| options.variable(name) == Some("true");
        let trusted = Trusted {
            folders,
            // cases/trust/allow-all-true, cases/hooks/allow-all-one-does-not-trust
            everything: is_true("COPILOT_ALLOW_ALL"),
            for_this_run: trust_folder.then(|| roots.cwd.clone()),
            // cases/mcp/variable-lets-in-cwd-only
            for_servers: (rules.prompt_mode_variables && is_true("GITHUB_COPILOT_PROMPT_MODE_WORKSPACE_MCP"))
                .then(|| roots.cwd.clone()),
            decided_by: roots
                .config_folder
                .as_ref()
                .map_or_else(|| roots.root.clone(), |config| locations::CLI_CONFIG.under(config)),
        };
        let trust = Trust { root: trusted.covers(&roots.root), cwd: trusted.covers(&roots.cwd) };
        let cwd_for_good = trusted.covers_for_good(&roots.cwd);
        let hooks_are_trusted = trust.root || trust_folder || cwd_for_good || !rules.hooks_need_trust;
        let hooks_let_in = rules.prompt_mode_variables && is_true("GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS");
        let gate = |open: bool| (!open).then(|| trusted.refusal(&roots.root));
        let outside_git = |read_anyway: bool, message: &str| {
            let reason = || Reason::new(DiagnosticCode::UnreadFile, message).in_file(&roots.root);
            (roots.git_root.is_none() && !read_anyway).then(reason)
        };
        let unread = "outside a git checkout, only an interactive session reads the project's plugin settings";
        let late = "outside a git checkout, Copilot loads plugins' hooks before it reads the project's plugin settings";
        // cases/plugins/repo-switches-need-trust, cases/plugins/switches-outside-git
        let plugins = gate(trust.cwd).or_else(|| outside_git(rules.reads_plugins_again, unread));
        Self {
            // cases/trust/absent-gates-settings-and-servers, cases/trust/subfolder-only-interactive
            settings: gate(trust.root || trust_folder || (rules.subfolder_trust_reads_settings && cwd_for_good)),
            // cases/directories/trusted-subfolder-only
            lists: gate(trust.root || trust_folder),
            // cases/trust/untrusted-hooks, cases/hooks/trusted-subfolder-only
            hooks: gate(hooks_are_trusted || hooks_let_in),
            // The variable does not reach these (tests/live/test_commands.py, `test_exactly_the_active_commands_run`).
            agent_hooks: gate(hooks_are_trusted),
            // cases/plugins/outside-git-late-on
            plugin_hooks: plugins.clone().or_else(|| outside_git(rules.reads_plugin_hooks_again, late)),
            plugins,
            trust,
            trusted,
        }
    }

    /// The gate of the project's hooks, or of those in one of its agents.
    pub(super) fn hooks_of(&self, agent: Option<&str>) -> Option<&Reason> {
        if agent.is_some() { self.agent_hooks.as_ref() } else { self.hooks.as_ref() }
    }

    pub(super) fn trusts_everything(&self) -> bool {
        self.trusted.everything
    }

    pub(super) fn trusts(&self, folder: &Path) -> bool {
        self.trusted.covers(folder)
    }

    /// Why the server file of this folder does not load (cases/trust/untrusted-mcp).
    pub(super) fn servers_in(&self, folder: &Path) -> Option<Reason> {
        if self.trusted.for_this_run.as_ref().is_some_and(|cwd| cwd != folder) {
            return Some(above_trusted_folder());
        }
        (self.trusted.for_servers.as_deref() != Some(folder) && !self.trusted.covers(folder))
            .then(|| self.trusted.refusal(folder))
    }
}

impl Trusted {
    /// Stored trust covers all that is below a folder (cases/trust/parent-covers-repo).
    fn covers_for_good(&self, folder: &Path) -> bool {
        self.everything || self.folders.iter().any(|trusted| folder.starts_with(trusted))
    }

    /// `--trust-folder` covers the working folder alone (cases/flags/trust-folder-in-subfolder).
    fn covers(&self, folder: &Path) -> bool {
        self.covers_for_good(folder) || self.for_this_run.as_deref() == Some(folder)
    }

    fn refusal(&self, folder: &Path) -> Reason {
        let message = format!("{} is not a trusted folder", folder.display());
        Reason::new(DiagnosticCode::Untrusted, message).in_file(&self.decided_by).by_key("trustedFolders")
    }
}

/// Why settings, hooks and servers above the working folder do not load, whatever else is trusted
/// (cases/flags/trust-folder-moves-the-root).
pub(super) fn above_trusted_folder() -> Reason {
    let message = "with `--trust-folder`, Copilot reads these from the working folder alone";
    Reason::new(DiagnosticCode::UnreadFile, message).by_key("--trust-folder")
}

/// Warns that a file holds something that trust keeps out. Any other reason is the user's own choice.
pub(super) fn report_if_untrusted(reader: &mut Reader<'_>, reason: Option<&Reason>, path: &Path, what: &str) {
    if let Some(reason) = reason.filter(|reason| reason.code == DiagnosticCode::Untrusted) {
        let fix = "Trust the folder when Copilot asks, or add it to `trustedFolders` in the user's `config.json`.";
        let message = format!("Copilot does not load {what}: {}", reason.message);
        reader.report(Diagnostic::warning(DiagnosticCode::Untrusted, message).in_file(path).with_fix(fix));
    }
}
