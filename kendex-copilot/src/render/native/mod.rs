//! Items in Copilot's own formats. They are judged as Copilot would judge them, and otherwise left as they are.

mod hook;
mod server;

use super::files::check_files;
use super::output::{Parts, Warnings, switched};
use super::shipping::{self, Shipment};
use super::{DeclarationKind, InstallFile, InstallScope, NativeDeclaration, RenderOptions};
use crate::diagnostic::quoted;
use crate::locations::SKILL_FILE;
use crate::model::skill::SkillForm;
use crate::model::{Parsing, agent, skill};
use crate::rules::Rules;
pub(crate) use crate::scope::layout::*;
use crate::{Diagnostic, DiagnosticCode, Mode, Reason, Severity};
pub(crate) use hook::is_hook_file;

/// A finding about the text of a file keeps its line, and has the file's path in the declaration.
pub(crate) fn parts(item: &NativeDeclaration, owner: &str, options: &RenderOptions) -> Parts {
    let (rules, scope) = (Rules::new(Mode::default(), options.cli_version), options.scope);
    let own_parts = |item: &NativeDeclaration, warnings: &mut Warnings| match item.kind {
        kind if kind.is_server() => server::parts(item, scope, rules, warnings),
        DeclarationKind::Hook => hook::parts(item, scope, rules, warnings),
        _ => definition(item, scope, rules, warnings),
    };
    Parts::by(|warnings| {
        check_layout(item, scope)?;
        // It is judged as its author wrote it, so that a finding has their line.
        let as_written = own_parts(item, warnings)?;
        if !shipping::has_commands(item) {
            return Ok(as_written);
        }
        let Shipment { item, support } = shipping::ship(item, owner, options)?;
        let mut parts = own_parts(&item, &mut Vec::new())?;
        check_files(&support, str::to_owned)?;
        parts.files.extend(support);
        Ok(parts)
    })
}

fn check_layout(item: &NativeDeclaration, scope: InstallScope) -> Result<(), Diagnostic> {
    if let Some(stray) = item.files.iter().find(|file| !holds(item.kind, &item.name, &file.path)) {
        let message = format!("{} is no file of the {} {}", quoted(&stray.path), item.kind, quoted(&item.name));
        let fix = "Give its path from Copilot's folder, as in `agents/NAME.agent.md`.";
        return Err(Diagnostic::error(DiagnosticCode::RejectedPath, message).with_fix(fix));
    }
    if !item.support.is_empty() && !item.kind.starts_programs() {
        return Err(Diagnostic::error(DiagnosticCode::InvalidValue, "only a hook, an agent or a server has `support`"));
    }
    check_files(&item.support, str::to_owned)?;
    if item.entry.is_some() && !item.kind.is_server() {
        return Err(Diagnostic::error(DiagnosticCode::InvalidValue, "only a server has an `entry`"));
    }
    check_files(&item.files, |path| place(item, path, scope))
}

/// Where one of the item's files goes while the item is enabled.
fn place(item: &NativeDeclaration, path: &str, scope: InstallScope) -> String {
    match path.split_once('/') {
        // Copilot does not search the subfolders of a plugin's agents (cases/plugins/agent-edges).
        Some((AGENTS, below)) if item.kind == DeclarationKind::Agent && scope == InstallScope::Plugin => {
            format!("{AGENTS}/{}", below.replace('/', "--"))
        }
        _ => scope.place(path),
    }
}

/// An agent, skill, command, extension or instruction file.
fn definition(
    item: &NativeDeclaration,
    scope: InstallScope,
    rules: Rules,
    warnings: &mut Warnings,
) -> Result<Parts, Diagnostic> {
    let mut files = item.files.clone();
    // A skill's own `SKILL.md` comes before those in its subfolders.
    files.sort_by_key(|file| (!is_loaded(item.kind, &file.path), file.path.matches('/').count()));
    let is_main = |file: &&InstallFile| match item.kind {
        DeclarationKind::Skill => file.path == format!("{SKILLS}/{}/{SKILL_FILE}", item.name),
        _ => is_loaded(item.kind, &file.path),
    };
    let main = files.first().filter(is_main).ok_or_else(|| nothing_to_load(item))?;
    judge_definition(item, main, scope, rules, warnings)?;
    for file in &mut files {
        file.path = switched(place(item, &file.path, scope), item.enabled || !is_loaded(item.kind, &file.path));
    }
    Ok(Parts::of(files, None))
}

fn judge_definition(
    item: &NativeDeclaration,
    main: &InstallFile,
    scope: InstallScope,
    rules: Rules,
    warnings: &mut Warnings,
) -> Result<(), Diagnostic> {
    let refusal = |code, message: &str| Err(Diagnostic::error(code, message).in_file(&main.path));
    // cases/agents/not-utf8, cases/instructions/links-and-bytes-by-folder
    let is_personal_instructions = scope == InstallScope::Global && main.path.starts_with(INSTRUCTIONS);
    if main.base64 && (item.kind == DeclarationKind::Agent || is_personal_instructions) && !is_utf8(main) {
        return refusal(DiagnosticCode::InvalidEncoding, "the file is not UTF-8, so Copilot drops it");
    }
    // cases/agents/reserved-id
    if item.kind == DeclarationKind::Agent && item.name == agent::RESERVED_NAME {
        return refusal(DiagnosticCode::InvalidName, "its name is reserved for a built-in agent, so Copilot drops it");
    }
    let as_skill = |form| {
        move |text: &str, parsing: &mut Parsing<'_>| {
            let own_name = item.name.rsplit('/').next().unwrap_or_default();
            let (skill, _) = skill::read(text, form, parsing)?;
            skill::listed_name(&skill, own_name, form, &mut parsing.findings).map(drop)
        }
    };
    match item.kind {
        DeclarationKind::Agent => judge(main, rules, warnings, |text, parsing| agent::read(text, parsing).map(drop)),
        DeclarationKind::Skill => judge(main, rules, warnings, as_skill(SkillForm::Bundle)),
        DeclarationKind::Command => judge(main, rules, warnings, as_skill(SkillForm::Command)),
        _ => Ok(()),
    }
}

fn is_utf8(file: &InstallFile) -> bool {
    file.to_bytes().is_some_and(|bytes| std::str::from_utf8(&bytes).is_ok())
}

/// Reads a file as Copilot does. An error that costs only a part of it becomes a warning. Other warnings are left to
/// the plan, which finds them when it resolves the installed file.
fn judge<T>(
    file: &InstallFile,
    rules: Rules,
    warnings: &mut Warnings,
    read: impl FnOnce(&str, &mut Parsing<'_>) -> Result<T, Reason>,
) -> Result<T, Diagnostic> {
    let (value, findings) = read_alone(&file.lossy_text(), rules, read).map_err(|cause| cause.in_file(&file.path))?;
    let errors = findings.into_iter().filter(|found| found.severity == Severity::Error);
    warnings.extend(errors.map(|found| Diagnostic { severity: Severity::Warning, ..found.in_file(&file.path) }));
    Ok(value)
}

/// What Copilot makes of a text, with the findings; or else the finding for which it drops the text.
fn read_alone<T>(
    text: &str,
    rules: Rules,
    read: impl FnOnce(&str, &mut Parsing<'_>) -> Result<T, Reason>,
) -> Result<(T, Vec<Diagnostic>), Diagnostic> {
    let mut parsing = Parsing::new(text, None, rules);
    let outcome = read(text, &mut parsing);
    // An edit is for a file on disk, which this text need not be.
    let mut findings = parsing.findings.into_diagnostics().into_iter().map(|found| found.fixed_by(None));
    match outcome {
        Ok(value) => Ok((value, findings.collect())),
        Err(Reason { code, message, .. }) => {
            let cause = findings.find(|found| found.code == code && found.severity == Severity::Error);
            Err(cause.unwrap_or_else(|| Diagnostic::error(code, message)))
        }
    }
}

fn nothing_to_load(item: &NativeDeclaration) -> Diagnostic {
    let message = format!("the {} {} has no file that Copilot would load", item.kind, quoted(&item.name));
    Diagnostic::error(DiagnosticCode::MissingPath, message)
}
