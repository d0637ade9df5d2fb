use std::collections::HashSet;

use super::hook::{HookFiles, register};
use super::output::{Warnings, heed, switched};
use super::skill::skill_name;
use super::{AgentDeclaration, HookDeclaration, InstallFile, RenderOptions, Rendered, tools};
use crate::model::{Agent, Hooks, parse_agent, write_agent};
use crate::rules::Rules;
use crate::scope::kebab_name;
use crate::vocabulary::model_class::model_class;
use crate::{Diagnostic, DiagnosticCode, Map, Mode};

/// Renders `NAME.agent.md`, and in the hooks folder the files that its own hooks run, such as `NAME.HOOK.sh`.
pub fn render_agent(agent: &AgentDeclaration, options: &RenderOptions) -> Rendered {
    Rendered::by(|warnings| {
        let name = kebab_name(&agent.name)?;

        let rules = Rules::new(Mode::default(), options.cli_version);
        let mut document = Agent::new(&agent.description, &agent.body);
        document.name = Some(name.clone());
        // Without this a subagent reads no AGENTS.md
        // (tests/live/test_install.py, `test_a_subagent_gets_its_model_skills_hooks_and_the_instructions`).
        document.include_custom_instructions = Some(true);
        document.model.extend(model(agent.model.as_deref().unwrap_or_default(), &options.model_bindings, warnings)?);
        document.tools = tools::allowlist(agent.allow_tools.as_deref(), &agent.deny_tools, warnings);

        add_skills(&mut document, &agent.skills, rules);

        let hooks: Vec<_> = agent.hooks.iter().filter(|hook| hook.enabled).collect();
        let mut scripts = Vec::new();
        if rules.agent_hooks {
            let registered = own_hooks(&name, &hooks, options, &mut scripts, warnings)?;
            document.hooks = Some(registered).filter(|hooks| !hooks.events.is_empty());
        } else if !hooks.is_empty() {
            warnings.push(describe_hooks(&mut document, &hooks, options));
        }

        // As a subagent, one without a prompt gets every tool, whatever its list says
        // (tests/live/test_imports.py, `test_an_imported_agent_gets_only_its_own_tools`).
        if document.tools.is_some() && document.body.trim().is_empty() {
            document.body = format!("You are the agent `{name}`. {}\n", agent.description.trim());
        }

        let text = write_agent(&document);
        // A declaration's list of tools is meant as it stands, even without a way to read files.
        let mut found = parse_agent(&text).diagnostics;
        found.retain(|one| one.code != crate::DiagnosticCode::CannotReadFiles);
        heed(found, warnings)?;
        let file = InstallFile::new(format!("{}/{name}.agent.md", options.scope.agents_folder()), text);
        let files = [file].into_iter().chain(scripts);
        Ok(files.map(|file| InstallFile { path: switched(file.path, agent.enabled), ..file }).collect())
    })
}

fn add_skills(document: &mut Agent, declared: &[String], rules: Rules) {
    let skills: Vec<_> = declared.iter().map(|skill| skill_name(skill)).collect();
    if rules.agent_skills {
        document.skills = Some(skills).filter(|skills| !skills.is_empty());
    } else {
        add_section(&mut document.body, "Skills", "Load these skills before you start:", &skills);
    }
}

/// Tells the agent of hooks that this release cannot run for it, and gives the warning about that.
fn describe_hooks(document: &mut Agent, hooks: &[&HookDeclaration], options: &RenderOptions) -> Diagnostic {
    let lines: Vec<_> = hooks.iter().copied().flat_map(describe).collect();
    add_section(&mut document.body, "Hooks", "Nothing runs these hooks for you. Keep to them yourself:", &lines);
    let message = format!("CLI {} runs no hooks for one agent, so they are only described", options.cli_version);
    Diagnostic::warning(DiagnosticCode::NotEnforced, message).with_fix("Declare them for all agents.")
}

/// The model to write: none for `inherit` or a class without a binding.
fn model(declared: &str, bindings: &Map<String>, warnings: &mut Warnings) -> Result<Option<String>, Diagnostic> {
    let declared = declared.trim();
    let is_inherit = |model: &str| model.eq_ignore_ascii_case("inherit");
    if declared.is_empty() || is_inherit(declared) {
        return Ok(None);
    }
    let Some(class) = model_class(declared) else {
        let message = format!("the model {declared:.100?} is written as it is, and Copilot may not offer it");
        let fix = "Name a class (top, standard, light or fast), and bind it to a model for Copilot.";
        warnings.push(Diagnostic::warning(DiagnosticCode::ExactModel, message).with_fix(fix));
        return Ok(Some(declared.into()));
    };
    let by_alias = || bindings.iter().find(|(key, _)| model_class(key) == Some(class)).map(|(_, selector)| selector);
    match bindings.get(class).or_else(by_alias) {
        Some(selector) if selector.is_empty() || selector.contains(char::is_whitespace) => {
            let message = format!("the binding of the class `{class}` must be a selector without white space");
            Err(Diagnostic::error(DiagnosticCode::InvalidValue, message))
        }
        selector => Ok(selector.filter(|selector| !is_inherit(selector)).cloned()),
    }
}

fn own_hooks(
    agent: &str,
    hooks: &[&HookDeclaration],
    options: &RenderOptions,
    scripts: &mut Vec<InstallFile>,
    warnings: &mut Warnings,
) -> Result<Hooks, Diagnostic> {
    let (mut registered, mut files) = (Hooks::default(), HashSet::new());
    for hook in hooks {
        let names = HookFiles { stem: format!("{agent}.{}", kebab_name(&hook.name)?), of_agent: true };
        for file in register(hook, &names, options, &mut registered, warnings)? {
            if !files.insert(file.path.clone()) {
                let message = format!("two hooks have the script {}", file.path);
                return Err(Diagnostic::error(DiagnosticCode::Duplicate, message));
            }
            scripts.push(file);
        }
    }
    Ok(registered)
}

fn describe(hook: &HookDeclaration) -> impl Iterator<Item = String> {
    hook.registrations.iter().take(crate::limits::ENTRIES_PER_FILE).map(|registration| {
        let matcher = registration.matcher.iter().filter(|matcher| !matcher.is_empty());
        let when: Vec<_> = [&registration.event].into_iter().chain(matcher).map(String::as_str).collect();
        let what = hook.description.iter().map(|text| format!("{text:.1000}"));
        let what: Vec<_> = what.chain(registration.command.iter().map(|command| format!("Run `{command}`."))).collect();
        format!("{:.100} ({}): {}", hook.name, when.join(", "), what.join(" "))
    })
}

fn add_section(body: &mut String, title: &str, lead: &str, items: &[String]) {
    if !items.is_empty() {
        *body = format!("{}\n\n## {title}\n\n{lead}\n\n- {}\n", body.trim_end(), items.join("\n- "));
    }
}
