//! What a question about a tool call is answered from.

use std::path::{Path, PathBuf};

use super::{PermissionEffect, PermissionRule, PermissionSource, PermissionSubject};
use crate::diagnostic::quoted;
use crate::files::{FileSystem, locate};
use crate::resolve::permissions::managed::MODE_KEY;
use crate::{State, paths};

pub(super) struct Judge<'a> {
    pub(super) state: &'a State,
    pub(super) files: &'a dyn FileSystem,
}

impl Judge<'_> {
    /// The rules of the policy, or those of everything else.
    pub(super) fn rules(
        &self,
        of_policy: bool,
        effect: PermissionEffect,
        subject: PermissionSubject,
    ) -> impl Iterator<Item = &PermissionRule> {
        self.state.permission_rules.iter().filter(move |rule| {
            // The policy's starting mode acts as the flag would, and is no rule of its lists.
            let is_listed = rule.source == PermissionSource::Policy && rule.key.as_deref() != Some(MODE_KEY);
            is_listed == of_policy && rule.effect == effect && rule.subject == subject
        })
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
