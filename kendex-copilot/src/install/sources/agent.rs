//! An agent's Markdown file, as kendex and Claude Code write it.

use std::path::Path;

use super::reader::placed;
use super::table::{Read, Table};
use super::{Reader, hooks, unreadable};
use crate::files::{Disk, FileKind, FileSystem};
use crate::render::{AgentDeclaration, DeclarationKind};
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::yaml;
use crate::{DiagnosticCode, Value, limits};

const DENY_KEYS: [&str; 3] = ["disallowedTools", "disallowed-tools", "deny-tools"];
/// The keys that are installed, and those that only describe the agent.
const KEYS: [&str; 14] = [
    "name",
    "description",
    "model",
    "tools",
    "allow-tools",
    "skills",
    "hooks",
    "role",
    "color",
    "effort",
    "tags",
    DENY_KEYS[0],
    DENY_KEYS[1],
    DENY_KEYS[2],
];

/// Reads one file, or the `.md` files at any depth of a folder.
pub(super) fn read_claude(reader: &mut Reader, path: &Path) -> Read<()> {
    let is_folder = Disk.kind(path).map_err(|error| unreadable(path, &error))? == FileKind::Directory;
    let (mut folders, mut files) =
        if is_folder { (vec![path.to_owned()], vec![]) } else { (vec![], vec![path.to_owned()]) };
    while let Some(folder) = folders.pop() {
        for (name, kind) in Disk.list(&folder).map_err(|error| unreadable(&folder, &error))? {
            reader.count_entry()?;
            match name.to_str().filter(|name| !name.starts_with('.')) {
                Some(name) if kind == FileKind::Directory => folders.push(folder.join(name)),
                Some(name) if name.ends_with(".md") => files.push(folder.join(name)),
                _ => {}
            }
        }
    }
    files.sort();
    for file in files {
        let outcome = read(reader, &file, None).map(|(agent, _)| reader.declarations.agents.push(agent));
        // A README beside the agents is no agent.
        let is_prose =
            is_folder && outcome.as_ref().is_err_and(|cause| cause.code == DiagnosticCode::MissingFrontmatter);
        if !is_prose || !stem(&file).eq_ignore_ascii_case("readme") {
            reader.settle(DeclarationKind::Agent, &stem(&file), outcome)?;
        }
    }
    Ok(())
}

/// The agent and its role.
pub(super) fn read(
    reader: &mut Reader,
    path: &Path,
    within: Option<&Path>,
) -> Read<(AgentDeclaration, Option<String>)> {
    let text = reader.text(path, within, limits::DEFINITION_BYTES)?;
    let frontmatter = Frontmatter::find(&text).map_err(|fault| placed(fault, &text, path))?;
    reader.spend_on_structure(frontmatter.yaml().len())?;
    let keys = match frontmatter.parse() {
        // Its aliases have cost as much as a long text before the parser gave up.
        Err(fault) if fault.code == DiagnosticCode::LimitExceeded => {
            reader.spend_on_structure(limits::DOCUMENT_NODES).map(|()| Err(fault))?
        }
        Err(fault) => yaml::parse(&quote_description(frontmatter.yaml()), 0).or(Err(fault)),
        parsed => parsed,
    };
    let keys = keys.map_err(|fault| placed(fault, &text, path))?.to_value();
    // What aliases have added.
    reader.spend_on_structure(keys.to_string().len().saturating_sub(frontmatter.yaml().len()))?;
    let table = Table::new(&keys, path)?;
    reader.warn(table.unknown_keys(&KEYS));

    let name = table.text("name")?.unwrap_or_else(|| stem(path));
    let mut agent = AgentDeclaration::new(name, table.text("description")?.unwrap_or_default(), frontmatter.body);
    agent.model = table.text("model")?;
    agent.allow_tools = table.names("tools")?.or(table.names("allow-tools")?);
    for key in DENY_KEYS {
        agent.deny_tools.extend(table.names(key)?.into_iter().flatten());
    }
    agent.skills = table.names("skills")?.unwrap_or_default();
    let events = table.table("hooks")?;
    for event in events.keys() {
        agent.hooks.extend(hooks::hook(reader, &events, event)?);
    }
    Ok((agent, table.text("role")?))
}

/// Claude Code takes a description with an unquoted `: ` in it, which is not YAML.
fn quote_description(yaml: &str) -> String {
    let quote = |line: &str| match line.strip_prefix("description:").map(str::trim) {
        Some(text) if text.starts_with(char::is_alphanumeric) => format!("description: {}\n", Value::from(text)),
        _ => format!("{line}\n"),
    };
    yaml.lines().map(quote).collect()
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
