//! What `enabledPlugins` and policy say of one plugin.

use std::path::Path;

use super::phase::Reading;
use crate::model::MergedSetting;
use crate::resolve::Context;
use crate::{DiagnosticCode, Map, Reason};

pub(super) const ENABLED_PLUGINS: &str = "enabledPlugins";

/// Why the plugin is off in one reading. `if_unnamed` is the answer when neither policy nor settings name it.
pub(super) fn why_off(
    context: &Context<'_>,
    reading: Reading<'_>,
    id: &str,
    if_unnamed: Option<&Reason>,
) -> Option<Reason> {
    if let Some(reason) = context.discovery_off() {
        return Some(reason);
    }
    if let Some(pinned) = context.policy.plugin_switch(id) {
        return pinned;
    }
    // For each plugin the last file that names it decides (cases/plugins/enabled-layers-order).
    let off_with_project = off_by(&context.settings.if_trusted, id, if_unnamed);
    let Some(project_unread) = reading.project_unread else { return off_with_project };
    // Only the user's file counts (cases/plugins/repo-switches-need-trust). If the project's would have switched the
    // plugin on, what keeps that file out is the more useful reason.
    let off_for_user = off_by(&context.settings.user, id, if_unnamed)?;
    Some(if off_with_project.is_none() { project_unread.clone() } else { off_for_user })
}

fn off_by(settings: &Map<MergedSetting>, id: &str, if_unnamed: Option<&Reason>) -> Option<Reason> {
    match settings.get(ENABLED_PLUGINS).and_then(|setting| setting.member(id)) {
        Some(switch) if switch.value.as_bool() == Some(true) => None,
        Some(switch) => Some(not_enabled("`enabledPlugins` switches it off", &switch.path).at(switch.span)),
        None => if_unnamed.cloned(),
    }
}

pub(super) fn not_enabled(message: &str, path: &Path) -> Reason {
    Reason::new(DiagnosticCode::Disabled, message).in_file(path).by_key(ENABLED_PLUGINS)
}
