//! Hooks as Claude Code describes them, in its settings and in an agent's frontmatter.

use std::collections::HashSet;
use std::path::Path;

use indexmap::IndexSet;

use super::importer::foreign;
use super::table::{Read, Table};
use super::{Importer, hook_needs};
use crate::model::skip::without_skip;
use crate::render::{ClaudeHook, DeclarationKind, HookDeclaration, HookRegistration};
use crate::{Diagnostic, DiagnosticCode, EventSpelling, Value};

const HANDLER_KEYS: [&str; 7] = ["type", "command", "args", "if", "shell", "timeout", "async"];
/// Claude Code shows the first while a hook runs, and obeys the second only in a skill.
const IDLE_HANDLER_KEYS: [&str; 2] = ["statusMessage", "once"];

/// Variables that only Claude Code's plugins have.
const PLUGIN_VARIABLES: [&str; 3] = ["CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA", "${user_config."];

pub(super) fn read_settings(importer: &mut Importer, path: &Path) -> Read<()> {
    let document = importer.json(path)?;
    if !holds_claudes_hooks(&document) {
        return Err(foreign(path, "Claude Code's hooks", r#"{"hooks": {}}"#));
    }
    let settings = Table::new(&document, path)?;
    let enabled = settings.flag("disableAllHooks")? != Some(true);
    let never_approve = restricting_rules(importer, &settings)?;
    let harmless: Vec<_> = settings.keys().filter(|key| *key != "env").collect();
    importer.warn(settings.dropped_keys(&["$schema", "hooks", "disableAllHooks", "permissions"], &harmless));

    let events = settings.table("hooks")?;
    for event in events.keys() {
        let outcome = hook(importer, &events, event, &never_approve)
            .map(|hook| importer.declarations.hooks.extend(hook.map(|hook| HookDeclaration { enabled, ..hook })));
        importer.note_source(DeclarationKind::Hook, &hook_name(event), path);
        importer.settle(DeclarationKind::Hook, &hook_name(event), outcome)?;
    }
    importer.declarations.never_approve = never_approve;
    Ok(())
}

/// Other programs have a `hooks` key too, Copilot among them, but only Claude's shape puts entries into groups.
fn holds_claudes_hooks(document: &Value) -> bool {
    let Some(events) = document.get("hooks").and_then(Value::as_map) else { return false };
    let groups = || events.iter().map(|(_, groups)| groups.as_list());
    groups().all(|list| list.is_some_and(<[Value]>::is_empty))
        || groups().flatten().flatten().any(|group| group.get("hooks").is_some())
}

/// The rules that beat a hook's approval in Claude Code. Under Copilot an approval beats every rule.
fn restricting_rules(importer: &mut Importer, settings: &Table) -> Read<Vec<String>> {
    let permissions = settings.table("permissions")?;
    let mut rules = permissions.texts("deny")?.unwrap_or_default();
    rules.extend(permissions.texts("ask")?.unwrap_or_default());
    if !rules.is_empty() {
        let message = "Copilot does not enforce `permissions.deny` and `permissions.ask`, and they are not installed";
        let fix = "Start Copilot with `--deny-tool`, or deny these calls with a hook.";
        importer.warn([Diagnostic::warning(DiagnosticCode::NotEnforced, message).in_file(settings.file).with_fix(fix)]);
    }
    importer.warn(permissions.dropped_keys(&["deny", "ask"], &Vec::from_iter(permissions.keys())));
    Ok(rules)
}

/// One declaration for all the commands of an event.
pub(super) fn hook(
    importer: &mut Importer,
    events: &Table,
    event: &str,
    never_approve: &[String],
) -> Read<Option<HookDeclaration>> {
    let mut registrations = Vec::new();
    let mut never_approve = never_approve.to_vec();
    for group in events.tables(event)? {
        if group.get("hooks").is_none() {
            return Err(group.refusal(DiagnosticCode::MissingKey, "hooks", "is missing"));
        }
        importer.warn(group.dropped_keys(&["matcher", "hooks"], &["description"]));
        let matcher = group.text("matcher")?;
        for handler in group.tables("hooks")? {
            importer.spend_on_structure(event.len() + matcher.as_ref().map_or(0, String::len))?;
            match handler.text("type")?.filter(|kind| kind != "command") {
                None => registrations.push(registration(importer, &handler, event, matcher.clone())?),
                Some(kind) => {
                    let message =
                        format!("a {event:.100} hook of the type {kind:.100?} is passed over: only commands run");
                    importer.warn([Diagnostic::warning(DiagnosticCode::Unsupported, message).in_file(events.file)]);
                    // It might have denied what another hook approves.
                    never_approve = vec!["*".into()];
                }
            }
        }
    }
    restrict(&mut registrations, &never_approve);
    Ok((!registrations.is_empty()).then(|| HookDeclaration::new(hook_name(event), registrations)))
}

/// Keeps these hooks from approving what one of the rules might cover.
pub(super) fn restrict(registrations: &mut [HookRegistration], rules: &[String]) {
    let mut events = HashSet::new();
    for HookRegistration { event, claude, .. } in registrations {
        // The rules hold for all the hooks of an event, so one carries them.
        if let Some(claude) = claude
            && matches!(event.as_str(), "PreToolUse" | "PermissionRequest")
            && events.insert(event)
        {
            let all: IndexSet<_> = claude.never_approve.drain(..).chain(rules.iter().cloned()).collect();
            claude.never_approve.extend(all);
        }
    }
}

fn registration(
    importer: &mut Importer,
    handler: &Table,
    event: &str,
    matcher: Option<String>,
) -> Read<HookRegistration> {
    importer.warn(handler.dropped_keys(&HANDLER_KEYS, &IDLE_HANDLER_KEYS));
    let command = without_skip(&handler.required_text("command")?).to_owned();
    let args = handler.texts("args")?;
    // With `args` there is no shell, whatever `shell` says.
    if args.is_none() && handler.text("shell")?.is_some_and(|shell| shell != "bash") {
        let fix = r#"Start the shell as a program: "command": "pwsh", "args": ["-Command", "…"]."#;
        return Err(handler
            .refusal(DiagnosticCode::Unsupported, "shell", "can be imported only as `bash`")
            .with_fix(fix));
    }
    let needs_plugin = |word: &String| PLUGIN_VARIABLES.iter().any(|variable| word.contains(variable));
    if needs_plugin(&command) || args.iter().flatten().any(needs_plugin) {
        let fix = "Give the path from `${CLAUDE_PROJECT_DIR}`, or install the plugin in Copilot.";
        let what = "uses a variable that only a plugin's hooks have";
        return Err(handler.refusal(DiagnosticCode::Unsupported, "command", what).with_fix(fix));
    }
    hook_needs::report(importer, event, &command, args.as_deref(), handler.file);
    let background = handler.flag("async")? == Some(true) || handler.flag("asyncRewake")? == Some(true);
    Ok(HookRegistration {
        matcher,
        command: Some(command),
        timeout_sec: handler.whole_number("timeout")?,
        spelling: EventSpelling::Pascal,
        claude: Some(ClaudeHook { condition: handler.text("if")?, args, background, never_approve: Vec::new() }),
        ..HookRegistration::new(event)
    })
}

/// `claude-pre-tool-use` for `PreToolUse`.
fn hook_name(event: &str) -> String {
    let mut name = String::from("claude");
    for (at, letter) in event.char_indices() {
        if at == 0 || letter.is_ascii_uppercase() {
            name.push('-');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}
