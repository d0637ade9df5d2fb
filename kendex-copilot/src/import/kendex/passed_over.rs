//! Reports what a manifest asks for and an install for Copilot does not bring.

use std::collections::HashSet;

use super::{Manifest, is_copilot};
use crate::diagnostic::quoted;
use crate::import::Importer;
use crate::import::table::Read;
use crate::render::DeclarationKind;
use crate::{Diagnostic, DiagnosticCode};

/// The tables whose keys are the names of items.
const BY_NAME: [(&str, DeclarationKind); 5] = [
    ("agent-skills", DeclarationKind::Agent),
    ("agent-launch-instructions", DeclarationKind::Agent),
    ("agent-additional-instructions", DeclarationKind::Agent),
    ("skill-instructions", DeclarationKind::Skill),
    ("optional-dependencies", DeclarationKind::Skill),
];

pub(super) fn report(importer: &mut Importer, manifest: &Manifest) -> Read<()> {
    let findings = [for_other_programs(manifest)?, for_no_item(manifest)?, hooks_of_no_agent(importer, manifest)];
    importer.warn(findings.into_iter().flatten().map(|found| found.in_file(manifest.root.file)));
    Ok(())
}

fn for_other_programs(manifest: &Manifest) -> Read<Vec<Diagnostic>> {
    let note = |message| Diagnostic::info(DiagnosticCode::OtherProgram, message);
    let items = manifest.for_others.iter().map(|item| {
        note(format!("{item} is declared for other programs, and is passed over"))
            .with_fix("To install it, name `copilot` as one of its harnesses.")
    });
    let mut notes: Vec<_> = items.collect();
    for table in ["agent-frontmatter", "model-bindings"] {
        for harness in manifest.root.table(table)?.keys().filter(|harness| *harness != "copilot") {
            let message = format!("`{table}.{harness:.100}` is not applied for Copilot");
            notes.push(match is_copilot(harness) {
                true => Diagnostic::warning(DiagnosticCode::IgnoredKey, message).with_fix("Write `copilot`."),
                false => note(message),
            });
        }
    }
    Ok(notes)
}

/// A slip in a name would drop an agent's restrictions or a skill's text without a word.
fn for_no_item(manifest: &Manifest) -> Read<Vec<Diagnostic>> {
    let is_requested = |kind, name: &str| manifest.requested.contains(&(kind, name.into()));
    let mut warnings = Vec::new();
    let overrides = manifest.root.table("agent-frontmatter")?.table("copilot")?;
    for name in overrides.keys().filter(|name| !is_requested(DeclarationKind::Agent, name)) {
        warnings.push(idle(format!("the override {} is for no agent that is installed", quoted(name))));
    }
    for (table, kind) in BY_NAME {
        let reaches_an_item = |name: &str| match table {
            "agent-skills" => is_requested(kind, name) || is_requested(kind, &format!("reviewer-{name}")),
            _ => is_requested(kind, name) || (table.ends_with("instructions") && ["all", "*"].contains(&name)),
        };
        // In the manifest of a folder that is a catalog too, that table is also about the agents that it offers.
        let is_of_catalog = table == "agent-skills" && manifest.root.get("marketplace").is_some();
        for name in manifest.root.table(table)?.keys().filter(|name| !reaches_an_item(name) && !is_of_catalog) {
            warnings.push(idle(format!("{} in `{table}` is no {kind} that is installed", quoted(name))));
        }
    }
    Ok(warnings)
}

fn hooks_of_no_agent(importer: &Importer, manifest: &Manifest) -> Vec<Diagnostic> {
    let used: HashSet<_> =
        importer.declarations.agents.iter().flat_map(|agent| &agent.hooks).map(|hook| &hook.name).collect();
    let unused = manifest.scoped_hooks.iter().filter(|hook| !used.contains(&hook.name));
    unused.map(|hook| idle(format!("the hook {} is for no agent that is installed", quoted(&hook.name)))).collect()
}

fn idle(message: String) -> Diagnostic {
    Diagnostic::warning(DiagnosticCode::IgnoredKey, message)
}
