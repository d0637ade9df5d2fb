//! The hook files of `policy.d`, which Copilot reads by stricter rules than any other.

use std::path::Path;

use super::file;
use crate::model::hooks::{self, HookPlace, PlacedHook};
use crate::model::{CommandHook, HookEntry, Parsing};
use crate::resolve::Origin;
use crate::resolve::hooks::HookSource;
use crate::resolve::reader::Reader;
use crate::syntax::json::{self, Dialect};
use crate::syntax::{Checked, Data, Fields, Member, Node};
use crate::text::Text;
use crate::{DiagnosticCode, EventSpelling, HookEvent};

const COST: &str = "Copilot drops this policy file and all its hooks";

/// The files directly in the folder, dot files too, in ascending byte order (cases/policy/hooks-run-first).
pub(super) fn read_folder(reader: &mut Reader<'_>, policy_folder: &Path) -> Vec<HookSource> {
    let folder = file::hooks_folder(policy_folder);
    let names = reader.list(&folder);
    let paths = names.iter().filter(|(name, _)| name.ends_with(".json")).map(|(name, _)| folder.join(name));
    paths.map(|path| HookSource::new(&path, Origin::Policy, read_file(reader, &path, policy_folder))).collect()
}

fn read_file(reader: &mut Reader<'_>, path: &Path, policy_folder: &Path) -> Vec<PlacedHook> {
    let refusal = file::refusal(reader, path, policy_folder);
    let text = reader.text(path).and_then(Result::ok);
    reader.parse_text(text.as_ref().unwrap_or(&Text::default()), Some(path), |written, parsing| {
        let hooks = match refusal {
            Some(fault) => Err(fault.into()),
            None if text.is_none() => Ok(Vec::new()), // the reader has said why
            None => parse(written, parsing),
        };
        hooks.unwrap_or_else(|faults| hooks::lost_with(written, &parsing.findings.reject(faults, COST)))
    })
}

/// cases/policy/hook-files-are-stricter
fn parse(text: &str, parsing: &mut Parsing<'_>) -> Checked<Vec<PlacedHook>> {
    let document = json::parse_object(text, Dialect::Strict)?;
    let mut fields = Fields::new(&document);
    fields.required("version", |node| match node.number()? {
        1.0 => Ok(()),
        _ => Err(node.breach("must be 1", "Write \"version\": 1.").into()),
    });
    let placed = fields.required("hooks", |events| read_events(events, parsing));
    for member in Vec::from_iter(fields.unknown()) {
        fields.fail(member.fault(DiagnosticCode::UnknownKey, "is not allowed in a policy file", "Remove it."));
    }
    fields.finish().map(|_| placed)
}

fn read_events(events: &Node, parsing: &mut Parsing<'_>) -> Checked<Vec<PlacedHook>> {
    let mut placed = Vec::new();
    for member in events.map()? {
        let known = HookEvent::from_key(&member.key);
        for entry in member.value.items() {
            // Under any other key a group does not cost the file (cases/policy/entries-of-unknown-events).
            if let Some((_, EventSpelling::Camel)) = known {
                check_no_group(entry)?;
            }
            check_exec(entry)?;
        }
        match known {
            Some((event, EventSpelling::Pascal)) if member.value.is_list() => {
                read_unconverted(member, event, &mut placed, parsing)?;
            }
            _ => {
                hooks::read_events(&map_of(member.clone()), HookPlace::Strict, &mut placed, parsing)?;
            }
        }
    }
    Ok(placed)
}

/// What other hook files may have, and a policy file may not.
fn check_no_group(entry: &Node) -> Checked<()> {
    if let Some(group) = entry.member("hooks").filter(|group| group.value.is_list()) {
        let fix = "Move its entries up one level.";
        return Err(group
            .fault(DiagnosticCode::InvalidValue, "makes a group, which a policy file may not have", fix)
            .into());
    }
    Ok(())
}

/// This holds under every key, in either spelling (cases/policy/relative-exec-in-claude-spelling).
fn check_exec(entry: &Node) -> Checked<()> {
    let is_relative = |program: &str| !program.starts_with(['/', '\\']) && program.get(1..2) != Some(":");
    match entry.member("exec").filter(|exec| exec.value.as_str().is_some_and(is_relative)) {
        Some(exec) => {
            Err(exec.fault(DiagnosticCode::InvalidValue, "is no absolute path", "Write the whole path.").into())
        }
        None => Ok(()),
    }
}

/// Elsewhere Copilot converts the entries under a PascalCase event from Claude's form. Here it does not, so an entry in
/// that form loads as a hook with nothing to run (cases/policy/hooks-in-claude-spelling).
fn read_unconverted(
    list: &Member,
    event: HookEvent,
    placed: &mut Vec<PlacedHook>,
    parsing: &mut Parsing<'_>,
) -> Checked<()> {
    let first = placed.len();
    let (usable, in_claudes_form): (Vec<_>, Vec<_>) = list.value.items().iter().cloned().partition(is_in_copilots_form);
    let usable = Member { value: Node { data: Data::List(usable), range: list.value.range.clone() }, ..list.clone() };
    hooks::read_events(&map_of(usable), HookPlace::File, placed, parsing)?;
    placed.extend(in_claudes_form.iter().take(crate::limits::ENTRIES_PER_FILE).map(|entry| {
        let matcher = entry.get("matcher").and_then(Node::as_str).map(str::to_owned);
        PlacedHook {
            event,
            spelling: EventSpelling::Pascal,
            span: parsing.findings.span(&entry.range),
            entry: Ok(HookEntry::Command(CommandHook { matcher, ..CommandHook::default() })),
            key: None,
        }
    }));
    placed[first..].sort_by_key(|hook| (hook.span.start.line, hook.span.start.column));
    Ok(())
}

fn is_in_copilots_form(entry: &Node) -> bool {
    const ACTIONS: [&str; 8] = ["bash", "powershell", "linux", "osx", "windows", "exec", "url", "prompt"];
    entry.get("type").is_some() && ACTIONS.iter().any(|key| entry.get(key).is_some())
}

fn map_of(member: Member) -> Node {
    Node { range: member.key_range.start..member.value.range.end, data: Data::Map(vec![member]) }
}
