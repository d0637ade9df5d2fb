use std::path::Path;

use super::rule::{PermissionEffect::Allow, PermissionRule, PermissionSubject::Folder, RuleOrigin};
use crate::resolve::reader::Reader;

/// Copilot compares real paths, so a link leads nowhere that is not open anyway (cases/permissions/folders).
pub(super) fn folder_rule(reader: &mut Reader<'_>, origin: RuleOrigin<'_>, folder: &Path) -> PermissionRule {
    let real = reader.real(folder).unwrap_or_else(|| folder.to_owned());
    origin.rule(Allow, Folder, Some(&real.to_string_lossy()))
}
