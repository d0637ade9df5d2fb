//! An agent's Markdown file, as kendex and Claude Code write it.

use std::path::{Path, PathBuf};

use super::importer::{foreign, placed};
use super::table::{Read, Table};
use super::{Importer, hooks, unreadable};
use crate::diagnostic::quoted;
use crate::files::{Disk, FileKind, FileSystem};
use crate::render::{AgentDeclaration, DeclarationKind};
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::yaml;
use crate::text::without_bom;
use crate::vocabulary::permission::kind_of;
use crate::vocabulary::tool;
use crate::{Diagnostic, DiagnosticCode, Value, limits};

const DENY_KEYS: [&str; 3] = ["disallowedTools", "disallowed-tools", "deny-tools"];
const OTHER_KEYS: [&str; 8] = ["name", "description", "model", "tools", "allow-tools", "skills", "hooks", "role"];
/// Keys whose loss changes nothing about what the agent may do.
const IDLE_KEYS: [&str; 3] = ["color", "effort", "tags"];

/// Reads one file, or the `.md` files at any depth of a folder.
pub(super) fn read_claude(importer: &mut Importer, path: &Path) -> Read<()> {
    if Disk.kind(path).map_err(|error| unreadable(path, &error))? != FileKind::Directory {
        let text = importer.text(path, None, limits::DEFINITION_BYTES)?;
        return add_claudes(importer, path, &text);
    }
    for file in markdown_files(importer, path)? {
        let outcome = importer.text(&file, None, limits::DEFINITION_BYTES).and_then(|text| {
            if !is_notes(&text) {
                return add_claudes(importer, &file, &text);
            }
            if !stem(&file).eq_ignore_ascii_case("readme") {
                let message = "the file does not describe an agent, and is passed over";
                importer.warn([Diagnostic::info(DiagnosticCode::MissingFrontmatter, message).in_file(&file)]);
            }
            Ok(())
        });
        importer.settle(DeclarationKind::Agent, &stem(&file), outcome)?;
    }
    if importer.declarations.agents.is_empty() {
        let first_cause = importer.declarations.unusable.first().and_then(|item| item.cause.clone());
        return Err(first_cause.unwrap_or_else(|| foreign(path, "Claude Code's agents", "")));
    }
    Ok(())
}

fn markdown_files(importer: &mut Importer, root: &Path) -> Read<Vec<PathBuf>> {
    let (mut folders, mut files) = (vec![root.to_owned()], Vec::new());
    while let Some(folder) = folders.pop() {
        for (name, kind) in Disk.list(&folder).map_err(|error| unreadable(&folder, &error))? {
            importer.count_entry()?;
            match name.to_str().filter(|name| !name.starts_with('.')) {
                Some(name) if kind == FileKind::Directory => folders.push(folder.join(name)),
                Some(name) if name.ends_with(".md") => files.push(folder.join(name)),
                _ => {}
            }
        }
    }
    files.sort();
    Ok(files)
}

/// Whether a file beside the agents is prose. An empty one may be an agent that was cut short, and so is not.
fn is_notes(text: &str) -> bool {
    let start = without_bom(text).trim_start();
    match Frontmatter::find(text) {
        Ok(frontmatter) => !["name", "description", "tools"].iter().any(|key| frontmatter.yaml().contains(key)),
        Err(_) => !start.is_empty() && !start.starts_with("---"),
    }
}

fn add_claudes(importer: &mut Importer, path: &Path, text: &str) -> Read<()> {
    let (mut agent, _) = parse(importer, path, text)?;
    if agent.description.is_empty() {
        let missing = Diagnostic::error(DiagnosticCode::MissingKey, "`description` is missing, so this is no agent");
        return Err(missing.in_file(path));
    }
    if let Some(names) = &mut agent.allow_tools {
        *names = names.iter().filter_map(|name| claudes_tool(importer, name, path)).collect();
    }
    importer.note_source(DeclarationKind::Agent, &agent.name, path);
    importer.declarations.agents.push(agent);
    Ok(())
}

/// The name as Claude Code spells it, or `None` for one that grants nothing there and something under Copilot.
fn claudes_tool(importer: &mut Importer, name: &str, path: &Path) -> Option<String> {
    if let Some(known) = tool::shared_claude_tool(name) {
        return Some(known.into());
    }
    let may_name_a_server = name.contains(['/', '-']) && !name.starts_with("mcp__") && kind_of(name) == name;
    if !may_name_a_server && (name.starts_with("mcp__") || tool::granted_by(name).is_empty()) {
        return Some(name.into());
    }
    let message = format!("{} is no tool of Claude Code's, and is left out", quoted(name));
    let fix = "Write a name such as `Bash` or `mcp__server__tool`.";
    importer.warn([Diagnostic::warning(DiagnosticCode::UnknownTool, message).in_file(path).with_fix(fix)]);
    None
}

/// The agent and its role.
pub(super) fn parse(importer: &mut Importer, path: &Path, text: &str) -> Read<(AgentDeclaration, Option<String>)> {
    let (keys, body) = frontmatter(importer, path, text)?;
    let table = Table::new(&keys, path)?;
    let is_planning = table.text("permissionMode")?.is_some_and(|mode| mode == "plan");
    let mut known = [&OTHER_KEYS[..], &DENY_KEYS].concat();
    known.extend(is_planning.then_some("permissionMode"));
    importer.warn(table.dropped_keys(&known, &IDLE_KEYS));

    let name = table.text("name")?.unwrap_or_else(|| stem(path));
    let mut agent = AgentDeclaration::new(name, table.text("description")?.unwrap_or_default(), body);
    agent.model = table.text("model")?;
    agent.skills = table.names("skills")?.unwrap_or_default();
    agent.allow_tools = match (table.tool_names("tools")?, table.tool_names("allow-tools")?) {
        (Some(_), Some(_)) => return Err(table.refusal(DiagnosticCode::Duplicate, "allow-tools", "repeats `tools`")),
        (tools, other_spelling) => tools.or(other_spelling),
    };
    for key in DENY_KEYS {
        agent.deny_tools.extend(table.tool_names(key)?.into_iter().flatten());
    }
    if is_planning {
        keep_from_changing(importer, &mut agent, path);
    }
    let events = table.table("hooks")?;
    for event in events.keys() {
        agent.hooks.extend(hooks::hook(importer, &events, event, &[])?);
    }
    Ok((agent, table.text("role")?))
}

fn keep_from_changing(importer: &mut Importer, agent: &mut AgentDeclaration, path: &Path) {
    if agent.allow_tools.as_ref().is_none_or(|names| !names.is_empty()) {
        // Claude Code's plan mode lets an agent change nothing.
        let changes = |name: &&str| matches!(tool::pattern_kind(name), Some("shell" | "write"));
        agent.deny_tools.extend(tool::shared_claude_tools().filter(changes).map(String::from));
    }
    let message = "Copilot has no plan mode for one agent, so it gets neither the shell nor a way to write";
    importer.warn([Diagnostic::warning(DiagnosticCode::Approximated, message).in_file(path)]);
}

/// The keys of a Markdown file, and the text below them.
pub(super) fn frontmatter<'a>(importer: &mut Importer, path: &Path, text: &'a str) -> Read<(Value, &'a str)> {
    let frontmatter = Frontmatter::find(text).map_err(|fault| placed(fault, text, path))?;
    importer.spend_on_structure(frontmatter.yaml().len())?;
    let keys = match frontmatter.parse() {
        // Its aliases have cost as much as a long text before the parser gave up.
        Err(fault) if fault.code == DiagnosticCode::LimitExceeded => {
            importer.spend_on_structure(limits::DOCUMENT_NODES)?;
            Err(fault)
        }
        Err(fault) => yaml::parse(&quote_description(frontmatter.yaml()), 0).or(Err(fault)),
        parsed => parsed,
    };
    let keys = keys.map_err(|fault| placed(fault, text, path))?.to_value();
    let added_by_aliases = keys.to_string().len().saturating_sub(frontmatter.yaml().len());
    importer.spend_on_structure(added_by_aliases)?;
    Ok((keys, frontmatter.body))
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
