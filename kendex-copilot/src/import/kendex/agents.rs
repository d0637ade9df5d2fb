//! A catalog's agent, with what the catalog and then the manifest say of it.

use indexmap::IndexSet;

use super::catalog::{Catalog, assigned_skills};
use crate::import::table::{Read, Table};
use crate::import::{Importer, agent};
use crate::limits;
use crate::render::{AgentDeclaration, DeclarationKind};

/// The agent and its role.
pub(super) fn read(
    importer: &mut Importer,
    name: &str,
    catalog: &Catalog,
    manifest: &Table,
) -> Read<(AgentDeclaration, Option<String>)> {
    let path = catalog.find("agents", &format!("{name}.md"))?;
    let text = importer.text(&path, Some(&catalog.folder), limits::DEFINITION_BYTES)?;
    let (mut agent, role) = agent::parse(importer, &path, &text)?;
    agent.name = name.into();
    importer.note_source(DeclarationKind::Agent, name, &path);

    for tables in [&catalog.tables()?, manifest] {
        apply_overrides(importer, &mut agent, tables)?;
    }
    let skills = match assigned_skills(manifest, name)? {
        Some(skills) => skills,
        None => [agent.skills, catalog.skills_of(name, role.as_deref())?].concat(),
    };
    agent.skills = IndexSet::<String>::from_iter(skills).into_iter().collect();

    if let Some(text) = instructions(manifest, "agent-launch-instructions", name)? {
        importer.spend(text.len())?;
        agent.body = format!("{text}\n\n{}", agent.body.trim_start_matches(['\r', '\n']));
    }
    if let Some(text) = instructions(manifest, "agent-additional-instructions", name)? {
        importer.spend(text.len())?;
        agent.body = format!("{}\n\n{text}\n", agent.body.trim_end());
    }
    Ok((agent, role))
}

/// A model and an allowlist replace the earlier ones, and denials add up.
fn apply_overrides(importer: &mut Importer, agent: &mut AgentDeclaration, tables: &Table) -> Read<()> {
    let overrides = tables.table("agent-frontmatter")?.table("copilot")?.table(&agent.name)?;
    importer.warn(overrides.dropped_keys(&["model", "allow-tools", "deny-tools"], &["color", "effort"]));
    if let Some(model) = overrides.text("model")? {
        agent.model = Some(model);
    }
    if let Some(names) = overrides.tool_names("allow-tools")? {
        agent.allow_tools = Some(names);
    }
    agent.deny_tools.extend(overrides.tool_names("deny-tools")?.unwrap_or_default());
    agent.deny_tools = IndexSet::<String>::from_iter(agent.deny_tools.drain(..)).into_iter().collect();
    Ok(())
}

/// The text that one of a manifest's tables has for every item, under `all` or `*`, and then for this one.
pub(super) fn instructions(manifest: &Table, table: &str, name: &str) -> Read<Option<String>> {
    let by_name = manifest.table(table)?;
    let mut texts = Vec::new();
    for key in IndexSet::from(["all", "*", name]) {
        texts.extend(by_name.text(key)?.map(|text| text.trim_end().to_owned()).filter(|text| !text.is_empty()));
    }
    Ok((!texts.is_empty()).then(|| texts.join("\n\n")))
}
