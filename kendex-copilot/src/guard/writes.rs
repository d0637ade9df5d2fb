//! What a call writes, and whether that touches Copilot's own configuration.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::command::ShellCommand;
use super::protected::{Protected, gravest};
use super::shell::{self, Reach, Selection, Write};
use super::spelling::Names;
use super::unjudged::{Unjudged, UnjudgedKind};
use crate::diagnostic::quoted;
use crate::shell::Dialect;
use crate::{ConfigKind, Options, Platform, Result, Unseen};

/// The files that one command or one file tool writes.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Writes {
    /// What is created, changed or deleted.
    pub paths: Vec<WrittenPath>,
    /// Why `paths` may be incomplete. Only when this is empty is it the whole answer.
    pub unjudged: Vec<Unjudged>,
    /// Each distinct command that the line runs, also behind a wrapper, `bash -c`, `xargs` or `find -exec`.
    pub commands: Vec<ShellCommand>,
    /// Why a path without a `config` may still be loaded by a hook or a server.
    pub unseen: Vec<Unseen>,
}

/// One path that is created, changed or deleted.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct WrittenPath {
    /// Absolute, or relative to the working folder. A variable whose value is not known stays as it was written.
    pub path: String,
    /// Whether files below it may change too, if it is a folder, as with `rm -r` or `tar -x`.
    pub recursive: bool,
    /// The kind of Copilot's configuration that the write reaches, at this path or below it.
    pub config: Option<ConfigKind>,
}

/// What `command` writes when the shell tool named `tool` runs it in `cwd`. Nothing is run.
///
/// `tool` picks the language: `bash` or `powershell`, and for any other name the one that `options.platform` uses.
/// The disk is read to expand globs and to tell folders from files.
///
/// ```
/// use kendex_copilot::guard::{UnjudgedKind, shell_writes};
/// use kendex_copilot::{ConfigKind, Options};
///
/// let writes = shell_writes("bash", r#"cd .github && cp ../a.json hooks/ && rm "$old""#, "/repo", &Options::default())?;
/// assert_eq!(writes.paths[0].path, ".github/hooks/a.json");
/// assert_eq!(writes.paths[0].config, Some(ConfigKind::Hooks));
/// assert_eq!(writes.unjudged[0].kind, UnjudgedKind::UnknownPath);
/// # Ok::<(), kendex_copilot::Error>(())
/// ```
pub fn shell_writes(tool: &str, command: &str, cwd: impl AsRef<Path>, options: &Options) -> Result<Writes> {
    let protected = Protected::new(cwd.as_ref(), options)?;
    let (writes, unjudged, commands) = shell::survey(command, dialect_of(tool, options.platform), &protected);
    Ok(Writes { commands, ..judge(&protected, writes, unjudged)? })
}

/// The write of a file tool.
pub(super) fn of_path(path: &str, reach: Reach, cwd: &Path, options: &Options) -> Result<Writes> {
    judge(&Protected::new(cwd, options)?, vec![Write { path: path.into(), reach }], Vec::new())
}

/// `Bash` with a capital is what PascalCase hooks call both of Copilot's shells.
fn dialect_of(tool: &str, platform: Platform) -> Dialect {
    match tool {
        "powershell" | "pwsh" | "write_powershell" | "cmd" => Dialect::PowerShell,
        "bash" | "write_bash" | "sh" | "zsh" | "dash" | "ksh" | "fish" => Dialect::Bash,
        _ if platform == Platform::Windows => Dialect::PowerShell,
        _ => Dialect::Bash,
    }
}

fn judge(protected: &Protected<'_>, writes: Vec<Write>, mut unjudged: Vec<Unjudged>) -> Result<Writes> {
    let mut paths: IndexMap<String, WrittenPath> = IndexMap::new();
    for Write { path, reach } in writes {
        let readings = protected.readings(Path::new(&path))?;
        let config = gravest(protected.kind_at(&readings).into_iter().chain(kind_below(protected, &readings, &reach)));
        if config.is_none() && matches!(reach, Reach::Unknown) && !protected.places_below(&readings).is_empty() {
            let message = format!("the command does not say which files in {} it changes", quoted(&path));
            unjudged.push(Unjudged::new(UnjudgedKind::UnknownFiles, message));
        }
        let written = paths.entry(path.clone()).or_insert(WrittenPath { path, recursive: false, config: None });
        written.recursive |= !matches!(reach, Reach::Itself | Reach::NewFolder);
        written.config = gravest(written.config.into_iter().chain(config));
    }
    unjudged.dedup();
    let may_be_loaded = paths.values().any(|written| written.config.is_none()) && protected.has_gap();
    let unseen = Vec::from_iter(may_be_loaded.then_some(Unseen::LoadedScripts));
    Ok(Writes { paths: paths.into_values().collect(), unjudged, commands: Vec::new(), unseen })
}

/// The configuration that a write reaches below its path.
fn kind_below(protected: &Protected<'_>, readings: &[Names], reach: &Reach) -> Option<ConfigKind> {
    let exists = |path: &Path| protected.files().kind(path).is_ok();
    let below =
        if matches!(reach, Reach::Itself | Reach::NewFolder) { Vec::new() } else { protected.places_below(readings) };
    let places = below.iter();
    match reach {
        Reach::NewFolder | Reach::AroundConfig => None,
        Reach::CopyOf(source) if !below.is_empty() => {
            let source = protected.cwd.join(source);
            gravest(places.filter(|(_, path)| exists(&source.join(path))).map(|(place, _)| place.kind))
        }
        Reach::Found(selection) if !below.is_empty() => {
            let selected = places.filter(|(place, path)| {
                let is_selected = |file: &PathBuf| {
                    selects(selection, &path.join(file)) && may_hold(protected, &place.file(file), selection)
                };
                protected.files_in(place).is_none_or(|files| files.iter().any(is_selected))
            });
            gravest(selected.map(|(place, _)| place.kind))
        }
        Reach::Found(_) => protected.kind_of_packages(readings).or_else(|| protected.kind_on_the_way(readings)),
        Reach::Contents => {
            let held = places.filter(|(place, _)| exists(&place.path)).map(|(place, _)| place.kind);
            gravest(held).or_else(|| protected.kind_on_the_way(readings))
        }
        _ => protected.kind_on_the_way(readings),
    }
}

fn selects(selection: &Selection, path: &Path) -> bool {
    let names: Vec<_> = path.iter().map(|name| name.to_string_lossy().into_owned()).collect();
    selection.may_reach(&names)
}

/// Whether the file has the text that a search looks for, or cannot be read.
fn may_hold(protected: &Protected<'_>, file: &Path, selection: &Selection) -> bool {
    selection.needed_text.as_ref().is_none_or(|text| {
        let bytes = protected.files().read(file, crate::limits::DEFINITION_BYTES).ok();
        bytes.is_none_or(|bytes| memchr::memmem::find(&bytes.to_ascii_lowercase(), text.as_bytes()).is_some())
    })
}
