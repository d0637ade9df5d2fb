//! The sessions that load the parts of a checkout, on a machine that has nothing else.

use std::path::{Path, PathBuf};

use super::Checkout;
use super::catalog::Catalog;
use super::parts::{CheckedKind, CheckedPart};
use crate::resolve::Resolver;
use crate::{CliVersion, Map, Mode, Options, Platform, Result, State, locations};

/// The part that a session is for.
pub(crate) enum Session<'a> {
    /// With each of its plugins on.
    Marketplace(&'a Catalog),
    /// As if given to `--plugin-dir`.
    Plugin(&'a Path),
    /// Started in this folder.
    Project(&'a Path),
    /// Of a user who has this configuration folder, and is in no project.
    ConfigFolder(&'a Path),
    /// Of a user who has installed all of it.
    Collection(&'a Path),
}

impl Session<'_> {
    pub(crate) fn part(&self) -> CheckedPart {
        let (kind, path) = match self {
            Self::Marketplace(catalog) => (CheckedKind::Marketplace, catalog.folder.as_path()),
            Self::Plugin(folder) => (CheckedKind::Plugin, *folder),
            Self::Project(folder) => (CheckedKind::Project, *folder),
            Self::ConfigFolder(folder) => (CheckedKind::ConfigFolder, *folder),
            Self::Collection(folder) => (CheckedKind::Collection, *folder),
        };
        CheckedPart { kind, path: path.into() }
    }
}

/// A machine with no home, no policy and no `PATH`, whose user trusts every folder.
pub(crate) fn bare_machine(
    mode: Mode,
    cli_version: CliVersion,
    platform: Platform,
    max_threads: Option<u32>,
) -> Options {
    let env = Map::from_iter([("COPILOT_ALLOW_ALL", "true".to_owned())]);
    Options { mode, cli_version, platform, max_threads, env, is_for_a_team: true, ..Options::default() }
}

impl Checkout<'_> {
    /// Resolves the session of each part: the marketplaces first, then the plugins and the projects, and the collections last.
    pub(crate) fn visit_sessions(
        &mut self,
        parts: &[CheckedPart],
        machine: &Options,
        resolver: &mut Resolver,
        visit: &mut dyn FnMut(&Self, Session<'_>, State),
    ) -> Result<()> {
        let of_kind = |kind| parts.iter().filter(move |part| part.kind == kind).map(|part| part.path.as_path());
        let catalogs: Vec<_> = of_kind(CheckedKind::Marketplace).map(|folder| Catalog::read(self, folder)).collect();
        let users: Vec<_> = (0..).zip(&catalogs).map(|(number, catalog)| self.make_up_user(catalog, number)).collect();
        let scratch = self.scratch();
        for (catalog, config_folder) in catalogs.iter().zip(users) {
            let mut options = machine.clone();
            options.env.insert("COPILOT_HOME", config_folder.to_string_lossy());
            visit(self, Session::Marketplace(catalog), resolver.resolve(self, &scratch, &options)?);
        }
        for folder in of_kind(CheckedKind::Plugin) {
            let options = Options { plugin_dirs: vec![folder.into()], ..machine.clone() };
            visit(self, Session::Plugin(folder), resolver.resolve(self, &scratch, &options)?);
        }
        for folder in of_kind(CheckedKind::Project) {
            visit(
                self,
                Session::Project(folder),
                resolver.resolve(self, folder, &machine.in_project(folder, &self.root))?,
            );
        }
        for folder in of_kind(CheckedKind::ConfigFolder) {
            let mut options = machine.clone();
            options.env.insert("COPILOT_HOME", folder.to_string_lossy());
            visit(self, Session::ConfigFolder(folder), resolver.resolve(self, &scratch, &options)?);
        }
        for folder in of_kind(CheckedKind::Collection) {
            let options = Options { collected: self.collected_in(folder), ..machine.clone() };
            visit(self, Session::Collection(folder), resolver.resolve(self, &scratch, &options)?);
        }
        Ok(())
    }

    /// The configuration folder of a user who has this marketplace and nothing else.
    fn make_up_user(&mut self, catalog: &Catalog, number: usize) -> PathBuf {
        let config_folder = self.scratch().join(format!("user-{number}"));
        self.made_up.write(locations::USER_SETTINGS.under(&config_folder), catalog.users_settings());
        config_folder
    }
}
