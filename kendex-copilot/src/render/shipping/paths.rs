//! Paths in a source, and the ways in which a text leads to one.
//!
//! A path here is spelt as if the source were a project: the folder that holds `agents` and `hooks` is `.github`,
//! whatever its real name. So `hooks/a.sh` of a plugin is `.github/hooks/a.sh`, and only a checkout has other paths.

use crate::locations::{CONFIG_FOLDER, PROJECT_FOLDER};
use crate::render::native::{HOOKS, SCRIPTS};

pub(crate) const BASE: &str = PROJECT_FOLDER;
/// How the substitutions start that print the project's root.
pub(super) const PRINT_THE_ROOT: [&str; 2] = ["$(git rev-parse --show-toplevel", "$(pwd"];
/// The files that make a folder a package.
pub(crate) const PACKAGE_FILES: [&str; 5] = ["package.json", "pyproject.toml", "go.mod", "Cargo.toml", "deno.json"];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Folder,
    /// A script, or any file that can be run.
    Code,
    Data,
}

/// Says what the source has at a path.
pub(crate) type Lookup<'a> = &'a dyn Fn(&str) -> Option<Kind>;

/// The folder at which a path starts.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Lead {
    WorkingFolder,
    Project,
    /// `~/.copilot`
    Config,
    Plugin,
    /// The folder of the hook's own file.
    HookFolder,
}

impl Lead {
    pub(super) fn of_variable(name: &str) -> Option<Self> {
        match name {
            "COPILOT_PROJECT_DIR" | "CLAUDE_PROJECT_DIR" | "workspaceFolder" | "PWD" => Some(Self::Project),
            "PLUGIN_ROOT" | "COPILOT_PLUGIN_ROOT" | "CLAUDE_PLUGIN_ROOT" => Some(Self::Plugin),
            "COPILOT_HOOK_DIR" => Some(Self::HookFolder),
            "COPILOT_HOME" => Some(Self::Config),
            _ => None,
        }
    }

    /// The lead of a path and what follows it. `None` for an absolute path, or one that starts at another variable.
    pub(super) fn split(text: &str) -> Option<(Self, &str)> {
        let in_config = |rest| below(below(rest, "")?, CONFIG_FOLDER).map(|rest| (Self::Config, rest));
        if PRINT_THE_ROOT.iter().any(|start| text.starts_with(start)) {
            return Some((Self::Project, below(text.split_once(')')?.1, "")?));
        }
        match leading_variable(text) {
            Some(("HOME" | "USERPROFILE", rest)) => in_config(rest),
            Some((name, rest)) => Some((Self::of_variable(name)?, below(rest, "")?)),
            None if text.starts_with('~') => in_config(&text[1..]),
            None => (!text.starts_with(['/', '$', '-']) && !text.is_empty()).then_some((Self::WorkingFolder, text)),
        }
    }

    /// The folders that it may stand for, the likelier first. A path from the root may also be one of a plugin's.
    pub(super) fn folders(self, hook_folder: &str) -> Vec<&str> {
        match self {
            Self::WorkingFolder | Self::Project => vec!["", BASE],
            Self::Plugin => vec![BASE, ""],
            Self::Config => vec![BASE],
            Self::HookFolder => vec![hook_folder],
        }
    }

    /// Whether what follows it is surely the source's, rather than a file of the project in which Copilot works.
    pub(super) fn is_own(self) -> bool {
        matches!(self, Self::Config | Self::Plugin | Self::HookFolder)
    }
}

pub(super) fn is_in_a_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The name in `$NAME`, `$env:NAME`, `${NAME}` or `${NAME:-fallback}` at the start of a text, and what follows.
pub(super) fn leading_variable(text: &str) -> Option<(&str, &str)> {
    let after = text.strip_prefix('$')?;
    let is_braced = after.starts_with('{');
    let inner = &after[usize::from(is_braced)..];
    let inner = inner.strip_prefix("env:").unwrap_or(inner);
    let (name, rest) = inner.split_at(inner.bytes().take_while(|byte| is_in_a_name(*byte)).count());
    let mut depth = 1;
    let closes = |letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        depth == 0
    };
    Some((name, if is_braced { &rest[rest.find(closes)? + 1..] } else { rest }))
}

/// What is left of `path` in `folder`, which is empty for the folder itself.
pub(crate) fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// `None` if the path leaves the source.
pub(crate) fn joined(folder: &str, relative: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// The way from one folder to a path. It has a `/`, so that no shell looks for it on the `PATH`.
pub(super) fn way(from: &str, to: &str) -> String {
    let [from, to] = [from, to].map(|path| Vec::from_iter(path.split('/').filter(|part| !part.is_empty())));
    let common = from.iter().zip(&to).take_while(|(one, other)| one == other).count();
    let parts = Vec::from_iter(from[common..].iter().map(|_| "..").chain(to[common..].iter().copied()));
    if parts.len() > 1 { parts.join("/") } else { format!("./{}", parts.concat()) }
}

pub(crate) fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}

/// The folders that hold a path, the nearest first and the root last.
pub(crate) fn folders_around(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(at, _)| &path[..at]).chain([""])
}

/// Whether this is the source as a whole.
pub(crate) fn is_top(folder: &str) -> bool {
    folder.is_empty() || folder == BASE
}

/// Whether this is `hooks` or `scripts`, or lies in one of them.
pub(super) fn is_among_scripts(path: &str) -> bool {
    below(path, BASE).is_some_and(|inner| [HOOKS, SCRIPTS].iter().any(|folder| below(inner, folder).is_some()))
}

/// The folders before the first part with a glob or a variable in it, or else the whole path.
pub(super) fn fixed_part(path: &str) -> &str {
    path.find(['*', '?', '$', '{']).map_or(path, |at| parent(&path[..at]))
}
