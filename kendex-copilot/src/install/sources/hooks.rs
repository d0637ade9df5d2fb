//! Hooks as Claude Code describes them, in its settings and in an agent's frontmatter.

use std::path::Path;

use super::Reader;
use super::table::{Read, Table};
use crate::render::{DeclarationKind, HookDeclaration, HookRegistration, without_copilot_skip};
use crate::{Diagnostic, DiagnosticCode, EventSpelling};

pub(super) fn read_settings(reader: &mut Reader, path: &Path) -> Read<()> {
    let document = reader.json(path)?;
    let events = Table::new(&document, path)?.table("hooks")?;
    for event in events.keys() {
        let outcome = hook(reader, &events, event).map(|hook| reader.declarations.hooks.extend(hook));
        reader.settle(DeclarationKind::Hook, &hook_name(event), outcome)?;
    }
    Ok(())
}

/// One declaration for all the commands of an event. They keep Claude's spelling, and so get Claude's payload.
pub(super) fn hook(reader: &mut Reader, events: &Table, event: &str) -> Read<Option<HookDeclaration>> {
    let mut registrations = Vec::new();
    for group in events.tables(event)? {
        let matcher = group.text("matcher")?;
        for entry in group.tables("hooks")? {
            if entry.text("type")?.is_some_and(|kind| kind != "command") {
                let message = format!("a {event:.100} hook that is not a command is passed over");
                reader.warn([Diagnostic::warning(DiagnosticCode::Unsupported, message).in_file(events.file)]);
                continue;
            }
            reader.warn(entry.unknown_keys(&["type", "command", "timeout", "statusMessage"]));
            reader.spend_on_structure(event.len() + matcher.as_ref().map_or(0, String::len))?;
            registrations.push(HookRegistration {
                matcher: matcher.clone(),
                command: Some(without_copilot_skip(&entry.required_text("command")?).into()),
                timeout_sec: entry.seconds("timeout")?,
                spelling: EventSpelling::Pascal,
                ..HookRegistration::new(event)
            });
        }
    }
    Ok((!registrations.is_empty()).then(|| HookDeclaration::new(hook_name(event), registrations)))
}

/// `claude-pre-tool-use` for `PreToolUse`.
fn hook_name(event: &str) -> String {
    let spaced =
        event.chars().flat_map(|letter| letter.is_ascii_uppercase().then_some('-').into_iter().chain([letter]));
    format!("claude-{}", spaced.collect::<String>().trim_start_matches('-').to_ascii_lowercase())
}
