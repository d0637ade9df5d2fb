//! What a question about a tool call is answered from.

use std::path::{Path, PathBuf};

use super::PermissionEffect;
use super::matching::RuleSet;
use crate::diagnostic::quoted;
use crate::files::{FileSystem, locate};
use crate::rules::Rules;
use crate::{State, paths};

pub(super) struct Judge<'a> {
    pub(super) state: &'a State,
    pub(super) files: &'a dyn FileSystem,
}

impl Judge<'_> {
    /// What differs between modes and releases.
    pub(super) fn rules_of_session(&self) -> Rules {
        let State { mode, cli_version, .. } = *self.state;
        if self.state.carried_options.is_sdk_session {
            Rules::of_sdk(cli_version)
        } else {
            Rules::new(mode, cli_version)
        }
    }

    pub(super) fn policy(&self, effect: PermissionEffect) -> RuleSet<'_> {
        RuleSet { judge: self, of_policy: true, effect }
    }

    /// The rules of everything but the policy's lists.
    pub(super) fn session(&self, effect: PermissionEffect) -> RuleSet<'_> {
        RuleSet { judge: self, of_policy: false, effect }
    }
}

/// A path that a call names.
pub(super) struct FilePath {
    /// Absolute, without `.` and `..`.
    pub(super) named: PathBuf,
    /// The same with its links followed.
    pub(super) real: PathBuf,
}

impl FilePath {
    /// Copilot does not expand `~` here (cases/permissions/folders).
    pub(super) fn new(judge: &Judge<'_>, folder: &Path, written: &str) -> Self {
        let named = paths::normalize(folder.join(written));
        Self { real: locate(judge.files, &named), named }
    }

    pub(super) fn shown(&self) -> String {
        quoted(&self.named.to_string_lossy())
    }
}
