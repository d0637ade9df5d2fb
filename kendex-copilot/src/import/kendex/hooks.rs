//! A catalog's hook scripts and a manifest's custom hooks, and whose protocol each of them speaks.

use super::catalog::Catalog;
use super::is_copilot;
use crate::import::Importer;
use crate::import::hook_needs::with_its_scripts;
use crate::import::table::{Read, Table};
use crate::render::{ClaudeHook, HookDeclaration, HookRegistration, is_name_list};
use crate::{Diagnostic, DiagnosticCode, HookEvent, Map, Value, limits};

const SHARED_KEYS: [&str; 7] = ["name", "event", "matcher", "description", "timeout", "harnesses", "agents"];

/// Fields that only Copilot sends or reads.
const COPILOTS_WORDS: [&str; 10] = [
    "toolArgs",
    "toolName",
    "toolInput",
    "toolResult",
    "sessionId",
    "initialPrompt",
    "transcriptPath",
    "modifiedArgs",
    "modifiedPrompt",
    "modifiedResult",
];
/// Fields of Claude's, which Copilot does not send or read under its own names for events.
const CLAUDES_WORDS: [&str; 8] = [
    "tool_input",
    "tool_name",
    "tool_response",
    "file_path",
    "session_id",
    "transcript_path",
    "hook_event_name",
    "hookSpecificOutput",
];

/// A hook, and the names and roles of the agents that it is limited to.
pub(super) struct ScopedHook {
    pub(super) hook: HookDeclaration,
    pub(super) agents: Option<Vec<String>>,
}

/// The script `hooks/NAME.sh`, or `None` if its header leaves Copilot out.
pub(super) fn script(
    importer: &mut Importer,
    catalog: &Catalog,
    name: &str,
    env: Map<String>,
) -> Read<Option<ScopedHook>> {
    let path = catalog.find("hooks", &format!("{name}.sh"))?;
    let script = importer.text(&path, Some(&catalog.folder), limits::DEFINITION_BYTES)?;
    let header = header(&script).ok_or_else(|| {
        let fix = "Put `# event: PreToolUse` between two `# ---` lines, under the shebang.";
        Diagnostic::error(DiagnosticCode::MissingFrontmatter, "the script has no header").in_file(&path).with_fix(fix)
    })?;
    let header = Table::new(&header, &path)?;
    let harnesses = header.names("harnesses")?.unwrap_or_default();
    if !harnesses.is_empty() && !harnesses.iter().any(|name| is_copilot(name)) {
        let message = "the hook's `harnesses` leave Copilot out, so it is passed over";
        importer.warn([Diagnostic::info(DiagnosticCode::Unsupported, message).in_file(&path)]);
        return Ok(None);
    }
    importer.warn(header.dropped_keys(&SHARED_KEYS, &["safety", "tags", "summary"]));

    let mut registration = registration(&header, env)?;
    // Before a tool call, the command for a script gives exit 2 and stderr their meaning without the adapter.
    let needs_adapter = !guards_a_call(&registration);
    let is_for_copilot_alone = harnesses.len() == 1;
    choose_protocol(&mut registration, &script, needs_adapter && !is_for_copilot_alone);
    let mut hook = HookDeclaration::new(name, [registration]);
    (hook.script, hook.description) = (Some(script), header.text("description")?);
    Ok(Some(ScopedHook { hook, agents: header.names("agents")? }))
}

/// One table of `[[custom-hooks]]`.
pub(super) fn custom(importer: &mut Importer, name: &str, table: &Table) -> Read<ScopedHook> {
    importer.warn(table.dropped_keys(&[&SHARED_KEYS[..], &["command", "enabled", "env"]].concat(), &[]));
    let command = table.required_text("command")?;
    let mut registration = registration(table, table.text_map("env")?)?;
    let code = with_its_scripts(importer, &command, &table.file.with_file_name(""));
    let blocks_by_status = ["exit 2", "exit(2)"].iter().any(|exit| code.contains(exit));
    let needs_adapter = blocks_by_status && !guards_a_call(&registration);
    choose_protocol(&mut registration, &code, needs_adapter);
    registration.command = Some(command);

    let mut hook = HookDeclaration::new(name, [registration]);
    (hook.description, hook.enabled) = (table.text("description")?, table.flag("enabled")?.unwrap_or(true));
    Ok(ScopedHook { hook, agents: table.names("agents")? })
}

fn registration(table: &Table, env: Map<String>) -> Read<HookRegistration> {
    Ok(HookRegistration {
        matcher: table.text("matcher")?,
        timeout_sec: table.whole_number("timeout")?,
        env,
        ..HookRegistration::new(table.required_text("event")?)
    })
}

fn guards_a_call(registration: &HookRegistration) -> bool {
    HookEvent::from_key(registration.event.trim()).is_some_and(|(event, _)| event.fails_closed())
}

/// kendex hands each program's own payload to a hook, so only the hook's code shows which one it expects.
fn choose_protocol(registration: &mut HookRegistration, code: &str, is_claudes_by_default: bool) {
    let mentions = |words: &[&str]| words.iter().any(|word| code.contains(word));
    let has_claudes_event = registration.event.trim().starts_with(char::is_uppercase);
    let has_pattern = registration.matcher.as_deref().is_some_and(|matcher| !is_name_list(matcher));
    let is_claudes = mentions(&CLAUDES_WORDS) || has_pattern || is_claudes_by_default;
    if has_claudes_event && is_claudes && !mentions(&COPILOTS_WORDS) {
        registration.claude = Some(ClaudeHook::default());
    }
}

/// The `# key: value` lines between the first two `# ---` lines. It is not YAML: a value is the rest of its line.
fn header(script: &str) -> Option<Value> {
    let is_fence = |line: &&str| line.trim().strip_prefix('#').is_some_and(|rest| rest.trim_start() == "---");
    let lines: Vec<_> = script.lines().skip_while(|line| !is_fence(line)).skip(1).collect();
    let field = |line: &&str| {
        let (key, value) = line.trim().strip_prefix('#')?.split_once(':')?;
        let value = value.trim();
        let unquoted = ['"', '\''].into_iter().find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
        (!value.is_empty()).then(|| (key.trim().to_owned(), Value::from(unquoted.unwrap_or(value))))
    };
    Some(Value::Map(lines[..lines.iter().position(is_fence)?].iter().filter_map(field).collect()))
}
