//! Picks, from the sessions of a repository's parts, the findings that their authors should read.

use std::collections::HashSet;
use std::path::Path;

use super::CheckOptions;
use crate::checkout::{CheckedKind, CheckedPart, Checkout, Session, bare_machine, in_scope};
use crate::locations::Scope;
use crate::{Diagnostic, ResolvedPlugin, Result, Status};

/// The rules about what is loaded together. Nobody need switch on all of a marketplace's plugins at once, so these are
/// taken from each plugin's own session.
const ABOUT_COMPANY: [&str; 4] =
    ["shadowed", "agent-server-namesake", "hook-registered-twice", "skill-descriptions-cut"];

pub(super) struct Judged {
    /// One that several sessions share comes more than once.
    pub(super) findings: Vec<Diagnostic>,
    /// The plugins that only a catalog tells of.
    pub(super) further_parts: Vec<CheckedPart>,
}

pub(super) fn judge(checkout: &mut Checkout<'_>, parts: &[CheckedPart], options: &CheckOptions) -> Result<Judged> {
    let plugins = parts.iter().filter(|part| part.kind == CheckedKind::Plugin);
    let with_manifest: HashSet<_> = plugins.map(|part| part.path.as_path()).collect();
    let (mut findings, mut listed, mut further_parts) = (Vec::new(), HashSet::new(), Vec::new());
    let machine = bare_machine(options.mode, options.cli_version, options.platform);
    checkout.visit_sessions(parts, &machine, &mut |session, state| match session {
        Session::Marketplace(catalog) => {
            for ResolvedPlugin { path, .. } in state.plugins.iter().filter(|plugin| plugin.status == Status::Active) {
                if listed.insert(path.clone()) && !with_manifest.contains(path.as_path()) {
                    further_parts.push(CheckedPart { kind: CheckedKind::Plugin, path: path.clone() });
                }
            }
            let own = within(&catalog.folder, state.diagnostics)
                .filter(|found| !ABOUT_COMPANY.contains(&found.rule.as_str()));
            findings.extend(own.map(|found| catalog.for_the_author(found, &state.plugins)));
        }
        Session::Plugin(folder) => {
            // A catalog's entry may add to the manifest, so the marketplace's session knows the rest better.
            let is_news = |found: &Diagnostic| !listed.contains(folder) || ABOUT_COMPANY.contains(&found.rule.as_str());
            findings.extend(within(folder, state.diagnostics).filter(is_news));
        }
        Session::Project(folder) => {
            // Such as `.mcp.json`, which in a plugin's folder is written for the plugin.
            let is_plugin = with_manifest.contains(folder) || listed.contains(folder);
            let is_plugins_file = |found: &Diagnostic| {
                is_plugin && in_scope(Scope::Plugin).any(|place| found.path == Some(place.under(folder)))
            };
            findings.extend(within(folder, state.diagnostics).filter(|found| !is_plugins_file(found)));
        }
    })?;
    findings.retain(|found| found.path.as_ref().is_some_and(|path| !checkout.is_made_up(path)));
    Ok(Judged { findings, further_parts })
}

/// A session's findings about this folder. One that names no file is about the folder as a whole.
fn within(folder: &Path, findings: Vec<Diagnostic>) -> impl Iterator<Item = Diagnostic> {
    let placed =
        findings.into_iter().map(move |found| if found.path.is_some() { found } else { found.in_file(folder) });
    placed.filter(move |found| found.path.as_ref().is_some_and(|path| path.starts_with(folder)))
}
