//! What `enabledPlugins` and policy say of one plugin.

use std::collections::HashSet;
use std::path::Path;

use super::Plugin;
use super::phase::Reading;
use crate::diagnostic::quoted;
use crate::model::{MergedSetting, SettingPart};
use crate::resolve::Context;
use crate::resolve::reader::Reader;
use crate::resolve::settings::parts;
use crate::{Diagnostic, DiagnosticCode, Map, Reason};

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

/// The plugins that a setting switches on, but that nothing provides (cases/plugins/enabled-not-installed).
pub(super) fn never_found(context: &Context<'_>, reader: &mut Reader<'_>, found: &[Plugin]) -> Vec<Plugin> {
    let known: HashSet<_> = found.iter().map(|plugin| plugin.row.id.as_str()).collect();
    let mut missing = Vec::new();
    for switch in parts(&context.settings.if_trusted, ENABLED_PLUGINS) {
        let Some(id) = switch.name.as_deref() else { continue };
        match id.rsplit_once('@') {
            None => report_bare_name(reader, id, switch),
            Some(_) if known.contains(id) || switch.value.as_bool() != Some(true) => {}
            Some((name, marketplace)) => {
                let reason = report_not_found(reader, id, switch);
                missing.push(Plugin::without_folder(name, marketplace, &switch.path, Some(reason)));
            }
        }
    }
    missing
}

/// cases/plugins/direct-follows-its-record
fn report_bare_name(reader: &mut Reader<'_>, id: &str, switch: &SettingPart) {
    let message = format!("{} is ignored: `enabledPlugins` takes only `NAME@MARKETPLACE`", quoted(id));
    let diagnostic = Diagnostic::warning(DiagnosticCode::IgnoredKey, message).in_file(&switch.path).at(switch.span);
    reader.report(diagnostic.with_fix("Add the marketplace. Switch a direct install with `copilot plugin`."));
}

fn report_not_found(reader: &mut Reader<'_>, id: &str, switch: &SettingPart) -> Reason {
    let message =
        format!("the plugin {} is switched on, but is neither installed nor in a directory marketplace", quoted(id));
    let diagnostic = Diagnostic::warning(DiagnosticCode::PluginNotFound, message).in_file(&switch.path).at(switch.span);
    let fix = "Install it with `copilot plugin install`, or correct its name.";
    reader.report_reason(diagnostic.with_fix(fix)).by_key(ENABLED_PLUGINS)
}
