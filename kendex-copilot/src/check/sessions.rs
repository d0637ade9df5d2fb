//! Judges each part by resolving a session that loads it, on a machine that has nothing else.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::CheckOptions;
use super::catalog::Catalog;
use super::checkout::Checkout;
use super::parts::{CheckedKind, CheckedPart, in_scope};
use crate::locations::{self, Scope};
use crate::resolve::Resolver;
use crate::{Diagnostic, DiagnosticCode, Map, Options, ResolvedPlugin, Result, State, Status};

/// Findings about what is loaded together. Nobody need switch on all of a marketplace's plugins at once, so these are
/// taken from each plugin's own session.
const ABOUT_COMPANY: &[DiagnosticCode] = &[
    DiagnosticCode::Shadowed,
    DiagnosticCode::Duplicate,
    DiagnosticCode::HookRunsTwice,
    DiagnosticCode::SkillsOverBudget,
];

pub(super) struct Judged {
    /// One that several sessions share comes more than once.
    pub(super) findings: Vec<Diagnostic>,
    /// The plugins that only a catalog tells of.
    pub(super) further_parts: Vec<CheckedPart>,
}

pub(super) fn judge(checkout: &mut Checkout<'_>, parts: &[CheckedPart], options: &CheckOptions) -> Result<Judged> {
    let of_kind = |kind| parts.iter().filter(move |part| part.kind == kind).map(|part| part.path.as_path());
    let catalogs: Vec<_> = of_kind(CheckedKind::Marketplace).map(|folder| Catalog::read(checkout, folder)).collect();
    let users: Vec<_> = (0..).zip(&catalogs).map(|(number, catalog)| make_up_user(checkout, catalog, number)).collect();
    let mut sessions = Sessions { checkout, resolver: Resolver::default(), machine: bare_machine(options) };

    let mut findings = Vec::new();
    let with_manifest: HashSet<_> = of_kind(CheckedKind::Plugin).collect();
    let (mut listed, mut further_parts) = (HashSet::new(), Vec::new());
    for (catalog, config_folder) in catalogs.iter().zip(users) {
        let state = sessions.of_marketplace(&config_folder)?;
        for ResolvedPlugin { path, .. } in state.plugins.iter().filter(|plugin| plugin.status == Status::Active) {
            if listed.insert(path.clone()) && !with_manifest.contains(path.as_path()) {
                further_parts.push(CheckedPart { kind: CheckedKind::Plugin, path: path.clone() });
            }
        }
        let own = within(&catalog.folder, state.diagnostics).filter(|found| !ABOUT_COMPANY.contains(&found.code));
        findings.extend(own.map(|found| catalog.for_the_author(found, &state.plugins)));
    }
    for folder in of_kind(CheckedKind::Plugin) {
        // A catalog's entry may add to the manifest, so the marketplace's session knows the rest better.
        let is_news = |found: &Diagnostic| !listed.contains(folder) || ABOUT_COMPANY.contains(&found.code);
        findings.extend(within(folder, sessions.of_plugin(folder)?.diagnostics).filter(is_news));
    }
    for folder in of_kind(CheckedKind::Project) {
        // Such as `.mcp.json`, which in a plugin's folder is written for the plugin.
        let is_plugin = with_manifest.contains(folder) || listed.contains(folder);
        let is_plugins_file = |found: &Diagnostic| {
            is_plugin && in_scope(Scope::Plugin).any(|place| found.path == Some(place.under(folder)))
        };
        findings
            .extend(within(folder, sessions.of_project(folder)?.diagnostics).filter(|found| !is_plugins_file(found)));
    }
    findings.retain(|found| found.path.as_ref().is_some_and(|path| !checkout.is_made_up(path)));
    Ok(Judged { findings, further_parts })
}

/// A machine with no home, no policy and no `PATH`, whose user trusts every folder.
fn bare_machine(options: &CheckOptions) -> Options {
    let env = Map::from_iter([("COPILOT_ALLOW_ALL", "true".to_owned())]);
    Options {
        mode: options.mode,
        cli_version: options.cli_version,
        platform: options.platform,
        env,
        is_for_a_team: true,
        ..Options::default()
    }
}

struct Sessions<'a, 'files> {
    checkout: &'a Checkout<'files>,
    resolver: Resolver,
    machine: Options,
}

impl Sessions<'_, '_> {
    fn of_project(&mut self, folder: &Path) -> Result<State> {
        self.resolver.resolve(self.checkout, folder, &self.machine)
    }

    fn of_plugin(&mut self, folder: &Path) -> Result<State> {
        let options = Options { plugin_dirs: vec![folder.into()], ..self.machine.clone() };
        self.resolver.resolve(self.checkout, &self.checkout.scratch(), &options)
    }

    fn of_marketplace(&mut self, config_folder: &Path) -> Result<State> {
        let mut options = self.machine.clone();
        options.env.insert("COPILOT_HOME", config_folder.to_string_lossy());
        self.resolver.resolve(self.checkout, &self.checkout.scratch(), &options)
    }
}

/// The configuration folder of a user who has this marketplace and nothing else.
fn make_up_user(checkout: &mut Checkout<'_>, catalog: &Catalog, number: usize) -> PathBuf {
    let config_folder = checkout.scratch().join(format!("user-{number}"));
    checkout.make_up(&locations::USER_SETTINGS.under(&config_folder), catalog.users_settings());
    config_folder
}

/// A session's findings about this folder. One that names no file is about the folder as a whole.
fn within(folder: &Path, findings: Vec<Diagnostic>) -> impl Iterator<Item = Diagnostic> {
    let placed =
        findings.into_iter().map(move |found| if found.path.is_some() { found } else { found.in_file(folder) });
    placed.filter(move |found| found.path.as_ref().is_some_and(|path| path.starts_with(folder)))
}
