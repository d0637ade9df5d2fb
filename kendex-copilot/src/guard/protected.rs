//! The files through which a session could make Copilot start a program, or change what it permits.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use super::spelling::{Names, check_length, locate, names_of, readings};
use crate::files::{Disk, FileKind, FileSystem, Overlay};
use crate::locations::{self, CONFIG_FOLDER, Layout, Location, Power, SKILL_FILE, Scope};
use crate::paths::in_packages;
use crate::{ConfigKind, Options, Result, limits, resolve};

/// The hidden folders among installed packages that hold programs. The others are caches.
const HIDDEN_PROGRAMS: [&str; 5] = [".bin", ".pnpm", ".store", ".bun", ".deno"];

/// Whether writing `path`, taken from `cwd`, could make Copilot start a program or change what it permits.
///
/// It is true for every kind that [`copilot_config_kind`] gives, except skills and commands: those grant tools only
/// if their text has `allowed-tools`.
///
/// ```
/// use kendex_copilot::Options;
/// use kendex_copilot::guard::is_copilot_config;
///
/// assert!(is_copilot_config("src/../.github/hooks/guard.json", "/repo", &Options::default())?);
/// assert!(!is_copilot_config(".github/hooks/../workflows/ci.yml", "/repo", &Options::default())?);
/// # Ok::<(), kendex_copilot::Error>(())
/// ```
pub fn is_copilot_config(path: impl AsRef<Path>, cwd: impl AsRef<Path>, options: &Options) -> Result<bool> {
    Ok(copilot_config_kind(path, cwd, options)?
        .is_some_and(|kind| !matches!(kind, ConfigKind::Skill | ConfigKind::Command)))
}

/// The kind of configuration at `path`, if writing it could make Copilot start a program or change what it permits.
///
/// That covers the usual places and the folders on the way to them, the folders that settings name, plugins, and the
/// scripts that hooks run. It sees through `..`, links and letter case. Instructions start and permit nothing, and
/// so have no kind here.
///
/// ```
/// use kendex_copilot::guard::copilot_config_kind;
/// use kendex_copilot::{ConfigKind, Options};
///
/// assert_eq!(copilot_config_kind(".mcp.json", "/repo", &Options::default())?, Some(ConfigKind::McpServers));
/// assert_eq!(copilot_config_kind("AGENTS.md", "/repo", &Options::default())?, None);
/// # Ok::<(), kendex_copilot::Error>(())
/// ```
pub fn copilot_config_kind(
    path: impl AsRef<Path>,
    cwd: impl AsRef<Path>,
    options: &Options,
) -> Result<Option<ConfigKind>> {
    let protected = Protected::new(cwd.as_ref(), options)?;
    let readings = protected.readings(path.as_ref())?;
    Ok(protected.kind_at(&readings).or_else(|| protected.kind_on_the_way(&readings)))
}

/// The configuration that counts for a session in one folder.
pub(super) struct Protected<'a> {
    overlay: Option<Overlay<'static>>,
    pub(super) cwd: PathBuf,
    pub(super) options: &'a Options,
    /// Found on first use, since most commands write nothing.
    places: OnceCell<Places>,
}

struct Places {
    own: Vec<ConfigPath>,
    /// Folders such as `node_modules` from which a program takes a package, and so whichever others that one needs.
    /// To replace one whole is ordinary work, so only a write inside it counts.
    installed: Vec<ConfigPath>,
    has_gap: bool,
}

/// A file or folder that Copilot reads in this session, or would read if it existed.
pub(super) struct ConfigPath {
    pub(super) path: PathBuf,
    pub(super) names: Names,
    pub(super) kind: ConfigKind,
    layout: Layout,
}

impl<'a> Protected<'a> {
    pub(super) fn new(cwd: &Path, options: &'a Options) -> Result<Self> {
        check_length(cwd)?;
        let overlay = (options.in_memory || !options.overlay.is_empty()).then(|| options.files(cwd));
        let mut protected = Self { overlay, cwd: PathBuf::new(), options, places: OnceCell::new() };
        protected.cwd = locate(protected.files(), cwd);
        Ok(protected)
    }

    pub(super) fn files(&self) -> &dyn FileSystem {
        self.overlay.as_ref().map_or(&Disk, |overlay| overlay)
    }

    /// Each place that a path may lead to.
    pub(super) fn readings(&self, path: &Path) -> Result<Vec<Names>> {
        readings(self.files(), path, &self.cwd, self.options)
    }

    /// The kind of a path that is configuration, or lies in a folder of it.
    pub(super) fn kind_at(&self, readings: &[Names]) -> Option<ConfigKind> {
        let by_name = gravest(readings.iter().flat_map(|names| named_in_table(names, Nearness::Within)));
        // Nothing is graver, so the settings need not be read.
        if by_name == Some(ConfigKind::Hooks) {
            return by_name;
        }
        let Places { own, installed, .. } = self.all_places();
        let holding = own.iter().filter(|place| readings.iter().any(|names| place.holds(names)));
        let holding =
            holding.chain(installed.iter().filter(|place| readings.iter().any(|names| place.has_package(names))));
        gravest(by_name.into_iter().chain(holding.map(|place| place.kind))).or_else(|| self.session_extension(readings))
    }

    /// The kind that moving a folder such as `.github` would take along.
    pub(super) fn kind_on_the_way(&self, readings: &[Names]) -> Option<ConfigKind> {
        gravest(readings.iter().flat_map(|names| named_in_table(names, Nearness::OnTheWay))).or_else(|| {
            let own_folders = [locations::PROJECT_FOLDER, locations::CLAUDE_FOLDER];
            let in_projects = self.cwd.ancestors().flat_map(|project| own_folders.map(|name| project.join(name)));
            let of_user = self.options.config_folder(&self.cwd).map(|folder| locate(self.files(), &folder));
            let mut real = in_projects.filter_map(|folder| self.files().canonicalize(&folder).ok()).chain(of_user);
            real.any(|folder| readings.contains(&names_of(&folder))).then_some(ConfigKind::Hooks)
        })
    }

    /// The places below a folder, each with its path from there.
    pub(super) fn places_below(&self, readings: &[Names]) -> Vec<(&ConfigPath, PathBuf)> {
        let below = |place: &'_ ConfigPath| {
            let folder = readings.iter().find(|folder| place.names.starts_with(folder))?;
            Some(place.path.iter().skip(folder.len()).collect())
        };
        self.places().iter().filter_map(|place| Some((place, below(place)?))).collect()
    }

    /// The kind of the programs that use the packages in this very folder.
    pub(super) fn kind_of_packages(&self, readings: &[Names]) -> Option<ConfigKind> {
        let folders = self.all_places().installed.iter().filter(|place| readings.contains(&place.names));
        gravest(folders.map(|place| place.kind))
    }

    /// Whether a program of the configuration may load a file that has no kind here.
    pub(super) fn has_gap(&self) -> bool {
        self.all_places().has_gap
    }

    /// The files that a place holds now, by their paths from it. None if there are too many to list in time.
    pub(super) fn files_in(&self, place: &ConfigPath) -> Option<Vec<PathBuf>> {
        let mut pending = vec![PathBuf::new()];
        let mut found = Vec::new();
        if self.files().kind(&place.path).is_ok_and(|kind| kind != FileKind::Directory) {
            return Some(pending);
        }
        for _ in 0..limits::GUARD_LISTING {
            let Some(folder) = pending.pop() else { return Some(found) };
            for (name, kind) in self.files().list(&place.path.join(&folder)).unwrap_or_default() {
                (if kind == FileKind::Directory { &mut pending } else { &mut found }).push(folder.join(name));
            }
            if found.len() > limits::GUARD_LISTING {
                break;
            }
        }
        None
    }

    /// An extension of one session lies in that session's own folder (tests/live/test_guards.py,
    /// `test_the_guard_knows_where_an_extension_is_scaffolded`).
    fn session_extension(&self, readings: &[Names]) -> Option<ConfigKind> {
        let sessions = names_of(&locate(self.files(), &self.options.config_folder(&self.cwd)?.join("session-state")));
        let mut below = readings.iter().filter_map(|names| names.strip_prefix(sessions.as_slice()));
        below.any(|names| names.get(1).is_some_and(|name| name == "extensions")).then_some(ConfigKind::Extension)
    }

    pub(super) fn places(&self) -> &[ConfigPath] {
        &self.all_places().own
    }

    fn all_places(&self) -> &Places {
        self.places.get_or_init(|| {
            let mut places = Vec::new();
            for project in self.cwd.ancestors() {
                self.add_table(Scope::Project, project, &mut places);
            }
            let machine = [
                (Scope::Config, self.options.config_folder(&self.cwd)),
                (Scope::Policy, self.options.policy_dir.as_ref().map(|folder| self.cwd.join(folder))),
            ];
            for (scope, folder) in machine {
                folder.inspect(|folder| self.add_table(scope, &locate(self.files(), folder), &mut places));
            }
            let mut installed = Vec::new();
            let named = resolve::named_paths(self.files(), &self.cwd, self.options);
            for (path, kind) in named.paths {
                let packages = |path: &Path| in_packages(path, &self.cwd).map(Path::to_owned);
                let real = locate(self.files(), &path);
                let folders = [packages(&path).map(|folder| locate(self.files(), &folder)), packages(&real)];
                if folders[1].is_none() {
                    self.add_named(real, kind, &mut places);
                }
                installed
                    .extend(folders.into_iter().flatten().map(|top| ConfigPath::new(top, kind, Layout::WholeFolder)));
            }
            Places { own: places, installed, has_gap: named.has_gap }
        })
    }

    /// Adds the locations of one scope, and where they really lie if they are links.
    fn add_table(&self, scope: Scope, base: &Path, places: &mut Vec<ConfigPath>) {
        for location in guarded(scope) {
            let path = location.under(base);
            let real = Some(locate(self.files(), &path)).filter(|real| *real != path);
            places.extend(
                [path].into_iter().chain(real).map(|path| ConfigPath::new(path, location.kind, whole(location))),
            );
        }
    }

    /// A named folder counts whole. Where it holds the working folder that would forbid all work, so only the files
    /// count that Copilot reads there.
    fn add_named(&self, path: PathBuf, kind: ConfigKind, places: &mut Vec<ConfigPath>) {
        match kind {
            _ if !self.cwd.starts_with(&path) => places.push(ConfigPath::new(path, kind, Layout::WholeFolder)),
            ConfigKind::Plugin => self.add_table(Scope::Plugin, &path, places),
            ConfigKind::Marketplace => self.add_table(Scope::Marketplace, &path, places),
            ConfigKind::Agent => places.push(ConfigPath::new(path, kind, Layout::Agents)),
            ConfigKind::Skill => places.push(ConfigPath::new(path, kind, Layout::Bundles)),
            _ => places.push(ConfigPath::new(path, kind, Layout::HookFiles)),
        }
    }
}

impl ConfigPath {
    fn new(path: PathBuf, kind: ConfigKind, layout: Layout) -> Self {
        Self { names: names_of(&path), path, kind, layout }
    }

    /// The whole path of one of [`Protected::files_in`].
    pub(super) fn file(&self, below: &Path) -> PathBuf {
        self.path.iter().chain(below).collect()
    }

    /// The name is in lower case.
    fn reads(&self, name: &str) -> bool {
        if self.layout.accepts_bundles() { name.eq_ignore_ascii_case(SKILL_FILE) } else { self.layout.accepts(name) }
    }

    fn has_package(&self, path: &Names) -> bool {
        let package = path.strip_prefix(self.names.as_slice()).and_then(<[_]>::first);
        package.is_some_and(|name| !name.starts_with('.') || HIDDEN_PROGRAMS.contains(&name.as_str()))
    }

    fn holds(&self, path: &Names) -> bool {
        match self.layout {
            Layout::File => *path == self.names,
            _ => path.starts_with(&self.names) && path.last().is_some_and(|name| self.reads(name)),
        }
    }
}

/// A folder of the table counts whole, since a hook's script usually lies beside its hook file.
fn whole(location: &Location) -> Layout {
    if location.layout == Layout::File { Layout::File } else { Layout::WholeFolder }
}

fn guarded(scope: Scope) -> impl Iterator<Item = &'static Location> {
    locations::ALL.iter().filter(move |location| location.scope == scope && location.power > Power::Informs)
}

/// Of several kinds, the one that a policy is least likely to let pass.
pub(super) fn gravest(kinds: impl Iterator<Item = ConfigKind>) -> Option<ConfigKind> {
    kinds.min_by_key(|kind| match kind {
        ConfigKind::Hooks => 0,
        ConfigKind::Policy | ConfigKind::CliConfig | ConfigKind::Settings => 1,
        ConfigKind::Agent => 3,
        ConfigKind::Skill | ConfigKind::Command => 4,
        _ => 2,
    })
}

/// Whether the path has one of the usual names of configuration that can start a program. No disk is read.
pub(super) fn has_usual_name(path: &str) -> bool {
    let names = names_of(&crate::paths::normalize(path));
    named_in_table(&names, Nearness::Within).any(|kind| !matches!(kind, ConfigKind::Skill | ConfigKind::Command))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Nearness {
    Within,
    OnTheWay,
}

/// The kinds whose usual names are in the path, in any project or any `.copilot` folder.
fn named_in_table(path: &Names, nearness: Nearness) -> impl Iterator<Item = ConfigKind> {
    let in_projects = guarded(Scope::Project).map(|location| (None, location));
    let in_homes = guarded(Scope::Config).map(|location| (Some(CONFIG_FOLDER), location));
    let is_named = move |(folder, location): &(Option<&str>, &Location)| {
        let wanted: Vec<_> = folder.iter().copied().chain(location.path.split('/')).collect();
        let mut tails = (0..path.len()).map(|start| &path[start..]);
        tails.any(|tail| {
            let has_length = match nearness {
                Nearness::OnTheWay => tail.len() < wanted.len(),
                Nearness::Within if location.layout == Layout::File => tail.len() == wanted.len(),
                Nearness::Within => tail.len() >= wanted.len(),
            };
            has_length && tail.iter().zip(&wanted).all(|(name, wanted)| name == wanted)
        })
    };
    in_projects.chain(in_homes).filter(is_named).map(|(_, location)| location.kind)
}
