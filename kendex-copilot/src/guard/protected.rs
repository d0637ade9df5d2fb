//! The files through which a session could switch its own guard off.

use std::path::{Path, PathBuf};

use crate::files::{self, FileSystem};
use crate::paths::normalize;
use crate::{Error, ErrorCode, Options, Result, limits};

/// In the configuration folder. A trailing `/` covers all that is below.
const USERS: &[&str] = &["hooks/", "settings.json", "config.json", "permissions-config.json"];
const BY_FOLDER: [(&str, &[&str]); 3] = [
    (".github", &["hooks/", "copilot/settings.json", "copilot/settings.local.json"]),
    (".claude", &["settings.json", "settings.local.json"]),
    (".copilot", USERS),
];

/// Whether `path`, taken from `cwd`, is Copilot's hooks, settings or trust, or a folder on the way to them.
///
/// It sees through `..`, links and letter case. Of `options` it uses the home folder, `COPILOT_HOME` and the overlay.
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
    let (path, cwd) = (path.as_ref(), cwd.as_ref());
    // Following links costs a call for each folder, and a guard that runs out of time fails open.
    if [path, cwd]
        .iter()
        .any(|path| path.as_os_str().len() > limits::PATH_BYTES || path.iter().count() > limits::NESTING)
    {
        let message = format!("a path is over {} bytes or {} folders long", limits::PATH_BYTES, limits::NESTING);
        return Err(Error::new(ErrorCode::LimitExceeded, message));
    }
    let overlay = (options.in_memory || !options.overlay.is_empty()).then(|| options.files(cwd));
    let files: &dyn FileSystem = overlay.as_ref().map_or(&files::Disk, |overlay| overlay);
    let cwd = locate(files, cwd);
    let (home, config) = (options.home_folder(&cwd), options.config_folder(&cwd));

    // The patch tool drops `..` before it follows links; the system follows links first.
    let mut readings = Vec::new();
    for spelling in spellings(path, home.as_deref(), config.as_deref()) {
        let joined = cwd.join(spelling);
        let lexical = normalize(&joined);
        readings.extend([parts(&lexical), parts(&locate(files, &lexical))]);
        readings.extend((joined != lexical).then(|| parts(&locate(files, &joined))));
    }
    if readings.iter().any(|reading| is_named_as_config(reading)) {
        return Ok(true);
    }

    // Where the real files lie, if the configuration has been moved or linked elsewhere.
    let in_projects = cwd.ancestors().flat_map(|folder| BY_FOLDER.map(|(name, entries)| (folder.join(name), entries)));
    let mut folders =
        in_projects.filter(|(folder, _)| files.kind(folder).is_ok()).chain(config.map(|folder| (folder, USERS)));
    Ok(folders.any(|(folder, entries)| {
        readings.contains(&parts(&locate(files, &folder)))
            || entries.iter().any(|entry| {
                let real = parts(&locate(files, &folder.join(entry)));
                readings
                    .iter()
                    .any(|reading| if entry.ends_with('/') { reading.starts_with(&real) } else { *reading == real })
            })
    }))
}

/// [`files::locate`], which finds the part that exists by halving, since the model chooses how deep the path is.
fn locate(files: &dyn FileSystem, path: &Path) -> PathBuf {
    let ancestors: Vec<_> = path.ancestors().collect();
    let existing = ancestors.get(ancestors.partition_point(|ancestor| files.kind(ancestor).is_err()));
    let located =
        existing.and_then(|existing| Some(files::locate(files, existing).join(path.strip_prefix(existing).ok()?)));
    normalize(located.as_deref().unwrap_or(path))
}

/// The path as it stands, and as a shell or Windows would take it.
fn spellings(path: &Path, home: Option<&Path>, config: Option<&Path>) -> Vec<PathBuf> {
    let slashed = PathBuf::from(path.to_string_lossy().replace('\\', "/"));
    let variables =
        [("~", home), ("$HOME", home), ("${HOME}", home), ("$COPILOT_HOME", config), ("${COPILOT_HOME}", config)];
    let expanded = variables.iter().find_map(|(name, folder)| Some((*folder)?.join(slashed.strip_prefix(name).ok()?)));
    let mut spellings: Vec<_> = [path.to_owned(), slashed].into_iter().chain(expanded).collect();
    spellings.dedup();
    spellings
}

/// Each name as the most lenient file system sees it: without case, a stream's name, or trailing dots and spaces.
fn parts(path: &Path) -> Vec<String> {
    let lenient = |name: &str| match name.split(':').next().unwrap_or(name).trim_end_matches(['.', ' ']) {
        name if name.is_ascii() => name.to_ascii_lowercase(),
        name => caseless::default_case_fold_str(name),
    };
    path.iter().map(|name| lenient(&name.to_string_lossy())).collect()
}

fn is_named_as_config(path: &[String]) -> bool {
    path.iter().enumerate().any(|(index, name)| {
        let below = &path[index + 1..];
        let mut entries = BY_FOLDER.iter().filter(|(folder, _)| folder == name).flat_map(|(_, entries)| *entries);
        entries.any(|entry| {
            let wanted: Vec<_> = entry.split_terminator('/').collect();
            (below.len() <= wanted.len() || entry.ends_with('/'))
                && below.iter().zip(wanted).all(|(name, wanted)| name == wanted)
        })
    })
}
