//! The plugins that a setting switches on, but that nothing provides.

use std::collections::{HashMap, HashSet};

use super::Plugin;
use super::switch::ENABLED_PLUGINS;
use crate::diagnostic::{nearest, quoted};
use crate::limits::{ENTRIES_PER_FILE, NAME_COMPARISONS};
use crate::model::SettingPart;
use crate::resolve::Context;
use crate::resolve::facts::{Fact, Meant, MissingPlugin, Site};
use crate::resolve::reader::Reader;
use crate::resolve::settings::parts;
use crate::syntax::repair;
use crate::{DiagnosticCode, Reason, Value};

/// `unusable` has the reason for each directory marketplace whose catalog is missing or broken
/// (cases/plugins/enabled-not-installed).
pub(super) fn plugins(
    context: &Context<'_>,
    reader: &mut Reader<'_>,
    found: &[Plugin],
    unusable: &HashMap<&str, Reason>,
) -> Vec<Plugin> {
    let known: HashSet<_> = found.iter().map(|plugin| plugin.row.id.as_str()).collect();
    let switches = parts(&context.settings.if_trusted, ENABLED_PLUGINS);
    let is_cheap =
        switches.len() <= NAME_COMPARISONS / ENTRIES_PER_FILE || switches.len() * found.len() <= NAME_COMPARISONS;
    let candidates = if is_cheap { found } else { &[] };
    let remote = remote_marketplaces(context);
    let mut missing = Vec::new();
    for switch in switches {
        let Some(id) = switch.name.as_deref() else { continue };
        let Some((name, marketplace)) = id.rsplit_once('@') else {
            note_bare_name(reader, id, switch, candidates, switches);
            continue;
        };
        if known.contains(id) || switch.value.as_bool() != Some(true) {
            continue;
        }
        let reason = unusable.get(marketplace).cloned().unwrap_or_else(|| {
            let (message, why) = why_missing(id, switch, remote.contains(marketplace), candidates);
            let reason = Reason::new(DiagnosticCode::PluginNotFound, &message).in_file(&switch.path).at(switch.span);
            reader.note(site_of(switch).of_item(id), Fact::PluginMissing { message, why });
            reason.by_key(ENABLED_PLUGINS)
        });
        missing.push(Plugin::without_folder(name, marketplace, &switch.path, Some(reason)));
    }
    missing
}

/// The marketplaces that Copilot fetches: those that it always knows, and those that the settings declare.
fn remote_marketplaces<'a>(context: &'a Context<'_>) -> HashSet<&'a str> {
    let is_remote = |entry: &&SettingPart| {
        let kind = entry.value.get("source").and_then(|source| source.get("source")).and_then(Value::as_str);
        matches!(kind, Some("github" | "git"))
    };
    let declared = parts(&context.settings.if_trusted, "extraKnownMarketplaces").iter().filter(is_remote);
    declared.filter_map(|entry| entry.name.as_deref()).chain(["copilot-plugins", "awesome-copilot"]).collect()
}

fn site_of(switch: &SettingPart) -> Site {
    Site::file(&switch.path).at(switch.span).of_key(ENABLED_PLUGINS)
}

fn why_missing(id: &str, switch: &SettingPart, is_remote: bool, found: &[Plugin]) -> (String, MissingPlugin) {
    let meant = || nearest(id, found.iter().map(|plugin| plugin.row.id.as_str())).map(str::to_owned);
    // tests/live/test_findings.py, test_a_projects_plugin_installs_itself
    let (state, why) = if is_remote && !switch.layer.is_users() {
        ("is not installed yet; Copilot installs it when it next starts here", MissingPlugin::InstallsItself)
    } else if switch.layer.is_claudes() && meant().is_none() {
        ("is Claude Code's: Copilot does not know its marketplace", MissingPlugin::ClaudeCodes)
    } else {
        let why = MissingPlugin::NotFound { meant: meant(), is_remote };
        ("is switched on, but is neither installed nor in a directory marketplace", why)
    };
    (format!("the plugin {} {state}", quoted(id)), why)
}

/// cases/plugins/direct-follows-its-record
fn note_bare_name(reader: &mut Reader<'_>, name: &str, switch: &SettingPart, found: &[Plugin], all: &[SettingPart]) {
    let mut of_name = found.iter().filter(|plugin| plugin.row.name == name && plugin.row.marketplace.is_some());
    let only = of_name.next().filter(|_| of_name.next().is_none()).map(|plugin| plugin.row.id.as_str());
    let meant = only.filter(|id| all.iter().all(|other| other.name.as_deref() != Some(id))).map(|id| {
        let range = switch.span.start.offset as usize..switch.span.end.offset as usize;
        let rename = (!id.contains(['"', '\\'])).then(|| repair::replace_within(&range, name, id));
        Meant { name: id.into(), edit: rename.and_then(|rename| reader.fix(&switch.path, ENABLED_PLUGINS, &rename)) }
    });
    reader.note(site_of(switch), Fact::BarePluginName { name: name.into(), meant });
}
