//! VS Code's prompt files. Neither the CLI nor VS Code's Copilot agent reads them, so each becomes a skill.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::folder::walk;
use super::importer::foreign;
use super::table::{Read, Table};
use super::{Importer, agent, unreadable};
use crate::diagnostic::quoted;
use crate::files::{Disk, FileSystem};
use crate::locations::SKILL_FILE;
use crate::model::{Skill, skill, write_skill};
use crate::render::{DeclarationKind, InstallFile, SkillDeclaration, SkillDelivery};
use crate::scope::kebab_name;
use crate::text::without_bom;
use crate::{Diagnostic, DiagnosticCode, Map, Value, limits};

pub(super) const FOLDER: &str = "prompts";
const SUFFIX: &str = ".prompt.md";

const KEYS: [&str; 7] = ["name", "description", "argument-hint", "agent", "mode", "model", "tools"];
/// How the variables start that VS Code fills in before it sends a prompt.
const VARIABLES: [&str; 6] =
    ["${input:", "${selection}", "${selectedText}", "${file", "${workspaceFolder", "${relativeFile"];

/// The CLI's own commands, as `copilot help commands` lists them and with their aliases. Each wins over a skill's name
/// (tests/live/test_install_native.py, `test_a_prompt_that_is_named_like_a_command_is_left_to_the_model`).
const CLI_COMMANDS: &str = "add-dir after agent allow-all app ask autopilot blame cd changelog chronicle clear \
    collect-debug-logs compact computer context copy cwd delegate diagnose diff env every exit experimental feedback \
    fleet footer fork goal help ide init instructions keep-alive limits list-dirs login logout loop lsp mcp memory \
    model models move new permissions plan plugin pr refine release-notes remote rename research reset-allowed-tools \
    restart resume review rewind rubber-duck sandbox search security-review session settings share skills statusline \
    subagents tasks terminal-setup theme update usage user version vim voice worktree yolo";

/// Reads one file, or the prompt files at any depth of a folder.
pub(super) fn read(importer: &mut Importer, path: &Path) -> Read<()> {
    let real = Disk.canonicalize(path).map_err(|error| unreadable(path, &error))?;
    if real.is_dir() {
        read_folder(importer, &real, path)?;
    } else if stem(path).is_some() {
        let skill = convert(importer, path, None)?;
        importer.declarations.skills.push(skill);
    }
    if importer.declarations.skills.is_empty() {
        let first_cause = importer.declarations.unusable.first().and_then(|item| item.cause.clone());
        return Err(first_cause.unwrap_or_else(|| foreign(path, "prompt files, whose names end in `.prompt.md`", "")));
    }
    Ok(())
}

/// A prompt that has been made a skill already, by hand or by an install, gives way to that skill.
pub(super) fn read_folder(importer: &mut Importer, source: &Path, folder: &Path) -> Read<()> {
    let mut files = Vec::<PathBuf>::new();
    walk(importer, source, folder, "", &mut |_, found| {
        files.extend(Some(found.path).filter(|path| !found.is_folder && stem(path).is_some()));
        Ok(true)
    })?;
    let skills = importer.declarations.native.iter().filter(|item| item.kind == DeclarationKind::Skill);
    let taken: HashSet<_> = skills.map(|skill| skill.name.clone()).collect();
    for path in files {
        let outcome = convert(importer, &path, Some(source)).map(|skill| {
            if !taken.contains(&skill.name) {
                return importer.declarations.skills.push(skill);
            }
            let message =
                format!("the folder has a skill {} too, so this prompt file is passed over", quoted(&skill.name));
            importer.warn([Diagnostic::info(DiagnosticCode::Twin, message).in_file(&path)]);
        });
        importer.settle(DeclarationKind::Skill, stem(&path).unwrap_or_default(), outcome)?;
    }
    Ok(())
}

fn stem(path: &Path) -> Option<&str> {
    path.file_name()?.to_str()?.strip_suffix(SUFFIX)
}

fn convert(importer: &mut Importer, path: &Path, within: Option<&Path>) -> Read<SkillDeclaration> {
    let text = importer.text(path, within, limits::DEFINITION_BYTES)?;
    let (keys, body) = match without_bom(&text) {
        plain if !plain.starts_with("---") => (Value::Map(Map::new()), plain),
        _ => agent::frontmatter(importer, path, &text)?,
    };
    if body.trim().is_empty() {
        return Err(Diagnostic::error(DiagnosticCode::MissingKey, "the file holds no prompt").in_file(path));
    }
    let keys = Table::new(&keys, path)?;
    importer.warn(keys.dropped_keys(&KEYS, &["title", "tags"]));
    importer.warn(lost_settings(&keys)?.into_iter().chain(unfilled_variable(body)).map(|found| found.in_file(path)));

    let own_name = keys.text("name")?.and_then(|name| kebab_name(&name).ok());
    let name =
        own_name.map_or_else(|| kebab_name(stem(path).unwrap_or_default()), Ok).map_err(|fault| fault.in_file(path))?;
    let description = keys.text("description")?.filter(|text| !text.trim().is_empty());
    let description = description.or_else(|| Some(skill::description_from(body)).filter(|text| !text.is_empty()));
    let mut skill = Skill::new(&name, description.unwrap_or_else(|| name.clone()), with_links_moved(body, path));
    skill.argument_hint = argument_hint(&keys)?;
    // Only a person starts a prompt (tests/live/test_install_native.py, `test_a_prompt_file_runs_as_a_skill`).
    let is_a_command = CLI_COMMANDS.split(' ').any(|command| command == name);
    skill.disable_model_invocation = (!is_a_command).then_some(true);
    importer.warn(is_a_command.then(|| taken_by_a_command(&name).in_file(path)));
    let files = [InstallFile::new(SKILL_FILE, write_skill(&skill))];
    Ok(SkillDeclaration { delivery: SkillDelivery::Copy, ..SkillDeclaration::new(name, files) })
}

fn taken_by_a_command(name: &str) -> Diagnostic {
    let message = format!("`/{name}` is a command of the CLI's own, so only the model can start this skill");
    Diagnostic::warning(DiagnosticCode::Shadowed, message).with_fix("Give the prompt another `name`.")
}

/// VS Code takes `[file]` as it is written, which in YAML is a list.
fn argument_hint(keys: &Table) -> Read<Option<String>> {
    match keys.texts("argument-hint") {
        Ok(words) => Ok(words.map(|words| format!("[{}]", words.join(", ")))),
        Err(_) => keys.text("argument-hint"),
    }
}

/// A skill runs with the session's agent, model and tools. Its `allowed-tools` would approve tools, not limit them.
fn lost_settings(keys: &Table) -> Read<Vec<Diagnostic>> {
    let mut found = Vec::new();
    if keys.get("tools").is_some() {
        let message = "a skill cannot limit `tools`, so this prompt runs with all the tools of the session";
        found.push(
            Diagnostic::warning(DiagnosticCode::NotEnforced, message).with_fix("To limit them, make it an agent."),
        );
    }
    if let Some(agent) = keys.text("agent")?.or(keys.text("mode")?).filter(|agent| agent != "agent") {
        let message =
            format!("a skill cannot choose {} to run it, so this prompt runs in the session's agent", quoted(&agent));
        found.push(Diagnostic::warning(DiagnosticCode::NotEnforced, message));
    }
    if keys.get("model").is_some() {
        found.push(Diagnostic::info(DiagnosticCode::IgnoredKey, "a skill has no `model`, and runs with the session's"));
    }
    Ok(found)
}

fn unfilled_variable(body: &str) -> Option<Diagnostic> {
    let start = VARIABLES.iter().filter_map(|start| body.find(start)).min()?;
    let variable = body[start..].split_inclusive(['}', '\n']).next()?.trim_end();
    let message =
        format!("Copilot fills in no variable of a skill, so the model reads {} as it stands", quoted(variable));
    let fix = "Say in words what to ask the user for, or which file is meant.";
    Some(Diagnostic::warning(DiagnosticCode::TakenLiterally, message).with_fix(fix))
}

/// `.github/prompts/NAME.prompt.md` becomes `.github/skills/NAME/SKILL.md`, so a relative link starts elsewhere.
fn with_links_moved(body: &str, prompt: &Path) -> String {
    let moved = |target: &str| {
        let file = target.split('#').next().filter(|file| !file.is_empty() && Path::new(file).is_relative())?;
        prompt.with_file_name(file).exists().then_some(())?;
        Some(match (stem(Path::new(file)), target.strip_prefix("../")) {
            (Some(other), _) => format!("../{}/{SKILL_FILE}{}", kebab_name(other).ok()?, &target[file.len()..]),
            (None, Some(above)) => format!("../../{above}"),
            (None, None) => format!("../../{FOLDER}/{}", target.trim_start_matches("./")),
        })
    };
    let mut pieces = body.split("](");
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.enumerate().fold(start, |done, (number, piece)| {
        let (target, rest) = piece.split_at(piece.find([')', ' ', '\n']).unwrap_or(0));
        let new_target = Some(target).filter(|_| number < limits::MENTIONS_PER_FILE).and_then(moved);
        done + "](" + new_target.as_deref().unwrap_or(target) + rest
    })
}
