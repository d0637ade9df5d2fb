//! What to tell a person about one item, beyond its status.

use super::why::Index;
use super::{ItemKind, StateItem};
use crate::diagnostic::quoted;
use crate::{DiagnosticCode, HookEvent, Mode, Reason, SkillListing, State, Status};

/// The findings of a broken or a missing item hold its advice.
pub(super) fn to_make_it_load(state: &State, item: &StateItem) -> Option<String> {
    let Reason { code, path, key, .. } = item.reason.as_ref()?;
    let file = path.as_ref().map_or("its file".into(), |path| path.to_string_lossy());
    Some(match (item.status, key.as_deref()) {
        (_, Some(flag)) if flag.starts_with("--") => format!("Start Copilot without `{flag}`."),
        (Status::Untrusted, _) => {
            let root = state.roots.root.display();
            format!(
                "Start `copilot` in {root} and say that you trust the folder, or add it to `trustedFolders` in {file}."
            )
        }
        (Status::Blocked, _) => format!("Ask the administrator who keeps {file}."),
        (Status::Shadowed, _) if *code == DiagnosticCode::Duplicate => format!("Nothing. Copilot has it from {file}."),
        (Status::Shadowed, _) => format!("{file} wins. Rename or remove one of the two, or merge them there."),
        (Status::Disabled, Some(key @ ("disabled" | "disableAllHooks"))) => format!("Remove `{key}` from {file}."),
        (Status::Disabled, Some("subagents")) => format!("Take it out of `subagents.disabledSubagents` in {file}."),
        (Status::Disabled, Some(key)) if key.starts_with("disabled") => format!("Take it out of `{key}` in {file}."),
        (_, Some(key)) if key.starts_with("GITHUB_COPILOT_PROMPT_MODE_") => format!("Set `{key}=true` for the run."),
        (Status::Disabled | Status::Unread, Some(key)) if path.is_some() => format!("Change `{key}` in {file}."),
        (Status::Disabled | Status::Unread, Some(key)) => format!("Start Copilot with another `{key}`, or with none."),
        _ => return None,
    })
}

/// An item that loads may still seem to do nothing.
pub(super) fn on_use(index: &Index<'_>, item: &StateItem) -> Vec<String> {
    if item.status != Status::Active {
        return Vec::new();
    }
    let stopped =
        index.state.startup_error.iter().map(|error| format!("Copilot does not start here: {}.", error.message));
    let of_agent = item.agent.iter().map(|agent| format!("It is used only with the agent {}.", quoted(agent)));
    let withheld = withheld_from_the_model(index, item).into_iter().chain(withheld_by_a_parent(index, item));
    stopped.chain(of_agent).chain(of_its_kind(index, item)).chain(form_of_call(index, item)).chain(withheld).collect()
}

/// A program that expects the other form passes over every call (cases/hooks/both-spellings).
fn form_of_call(index: &Index<'_>, item: &StateItem) -> Option<String> {
    use HookEvent::{PostToolUse, PostToolUseFailure, PreToolUse};
    let (event, _) = HookEvent::from_key(&item.name).filter(|_| item.kind == ItemKind::Hook)?;
    let form = match index.pascal_hooks.contains(&(item.path.as_deref()?, item.line?)) {
        true => {
            "PascalCase, so the call has `tool_name` and `tool_input`, with Claude Code's names such as `Bash` and `Write`"
        }
        false => {
            "camelCase, so the call has `toolName` and the object `toolArgs`, with Copilot's names such as `bash` and `create`"
        }
    };
    matches!(event, PreToolUse | PostToolUse | PostToolUseFailure).then(|| format!("Its event is in {form}."))
}

/// tests/live/test_surprises.py, test_a_subagent_hands_on_only_the_tools_that_it_has
fn withheld_by_a_parent(index: &Index<'_>, item: &StateItem) -> Option<String> {
    let agent =
        index.agents.get(item.path.as_deref()?).filter(|row| item.kind == ItemKind::Agent && row.model_invocable)?;
    let parent = index.narrow_parents.iter().find(|parent| parent.path != agent.path)?;
    Some(format!(
        "If another subagent starts it, such as {}, it gets only the tools that the `tools` of both grant.",
        quoted(&parent.id)
    ))
}

/// tests/live/test_surprises.py, test_a_subagent_needs_the_skill_tool and test_a_servers_instructions_need_a_flag
fn withheld_from_the_model(index: &Index<'_>, item: &StateItem) -> Option<String> {
    let without_skills = &index.subagents_without_skills;
    match item.kind {
        ItemKind::Skill => {
            let example = quoted(&without_skills.first()?.id);
            Some(format!(
                "A subagent whose `tools` lack `skill`, such as {example}, gets it only through its `skills`."
            ))
        }
        ItemKind::Agent => without_skills.iter().any(|agent| item.path.as_ref() == Some(&agent.path)).then(|| {
            "As a subagent it gets only the skills that its `skills` names, since its `tools` lack `skill`.".into()
        }),
        ItemKind::McpServer => item.path.is_some().then(|| {
            "If it sends instructions for the model, Copilot passes them on only with \
             `--allow-all-mcp-server-instructions`."
                .into()
        }),
        _ => None,
    }
}

fn of_its_kind(index: &Index<'_>, item: &StateItem) -> Option<String> {
    let path = item.path.as_deref()?;
    Some(match item.kind {
        ItemKind::Skill => {
            let skill = index.skills.get(path)?;
            let out_of_reach =
                index.without_skill_tool.as_ref().map(|why| format!("The model cannot pick it, since {why}"));
            let by_model = match skill.listing {
                _ if out_of_reach.is_some() => out_of_reach.as_deref()?,
                SkillListing::Described => "The model picks it by its description",
                SkillListing::Named => "There are so many skills that the model sees only its name",
                SkillListing::Omitted => "There are so many skills that the model is not told of it",
                SkillListing::Hidden => "Its frontmatter hides it from the model",
            };
            // tests/live/test_surprises.py, test_a_plugins_skill_is_a_command_under_the_plugins_name
            let plugin = index.state.plugins.iter().find(|plugin| Some(&plugin.id) == skill.plugin.as_ref());
            let prefix = plugin.map(|plugin| format!("{}:", plugin.name)).filter(|it| !skill.name.starts_with(it));
            match skill.user_invocable {
                // tests/live/test_surprises.py, test_a_prompt_run_starts_no_skill_by_its_command
                true if index.state.mode == Mode::Prompt => {
                    format!("{by_model}. A prompt run sends `/{}` as plain text, and does not start it.", skill.name)
                }
                true => format!("{by_model}. You can start it with `/{}{}`.", prefix.unwrap_or_default(), skill.name),
                false => format!("{by_model}. It is no slash command, since `user-invocable` is false."),
            }
        }
        ItemKind::Agent => {
            let agent = index.agents.get(path)?;
            if let Some(why) = &index.without_task_tool {
                return Some(format!("The model cannot hand work to it, since {why}."));
            }
            let by_model = if agent.model_invocable { "can" } else { "cannot" };
            let by_user = if agent.user_invocable { "lists" } else { "does not list" };
            format!("The model {by_model} hand work to it, and `/agent` {by_user} it.")
        }
        // tests/live/test_surprises.py, test_few_subagents_get_the_instructions
        ItemKind::Instructions if item.detail.is_empty() => "It is sent with every request of the main agent. Of the \
            subagents, only `general-purpose` and those with `include-custom-instructions: true` get it."
            .into(),
        ItemKind::Hook => answers_of(HookEvent::from_key(&item.name)?.0, index.state.mode).into(),
        ItemKind::McpServer => {
            let mut rows = index.state.mcp_servers.iter().chain(&index.state.agent_mcp_servers);
            let row = rows.find(|row| row.path == item.path && row.name == item.name && row.command.is_some())?;
            let folder = row.cwd.as_ref()?;
            let is_elsewhere = row.plugin.is_some() && *folder != index.state.roots.cwd;
            let more = if is_elsewhere { " With `\"cwd\": \".\"` it would start in the working folder." } else { "" };
            format!("It starts in {}.{more}", folder.display())
        }
        ItemKind::Instructions => {
            format!("It is sent once Copilot views a file that matches {}.", quoted(&item.detail))
        }
        _ => return None,
    })
}

/// A hook that runs seems to do nothing if it answers in another way. `interpret_hook_output` has the whole of it.
fn answers_of(event: HookEvent, mode: Mode) -> &'static str {
    match event {
        HookEvent::PreToolUse if mode == Mode::Prompt => {
            "It gets each call as JSON on its standard input. It denies the call if it exits with another code than 0, \
             or prints JSON whose `permissionDecision` is `deny`. So does `ask`, since a prompt run has nobody to ask."
        }
        HookEvent::PreToolUse => {
            "It gets each call as JSON on its standard input. It denies the call if it exits with another code than 0, \
             or prints JSON whose `permissionDecision` is `deny`. With `ask` there, Copilot asks you."
        }
        HookEvent::PermissionRequest => "It decides only if it fails, or prints JSON with a `behavior`.",
        HookEvent::AgentStop => {
            "The agent goes on only if it prints JSON with `\"decision\": \"block\"` and a `reason`, and exit 2 does \
             nothing. It also runs when a subagent stops, and only then has `agentId` in its input."
        }
        HookEvent::SubagentStop => {
            "The subagent goes on only if it prints JSON with `\"decision\": \"block\"` and a `reason`, and exit 2 \
             does nothing."
        }
        HookEvent::SessionStart
        | HookEvent::SubagentStart
        | HookEvent::UserPromptSubmitted
        | HookEvent::PostToolUse
        | HookEvent::Notification => {
            "To tell the model something, it must print JSON with `additionalContext` at the top. Plain text reaches \
             neither the model nor the screen."
        }
        HookEvent::PostToolUseFailure => {
            "The model gets the `additionalContext` of its JSON, or after exit 2 its stderr."
        }
        HookEvent::UserPromptTransformed => "It changes the prompt only by JSON with `modifiedTransformedPrompt`.",
        HookEvent::PreMcpToolCall => "Of its output, Copilot reads only `metaToUse`.",
        HookEvent::SessionEnd | HookEvent::PreCompact | HookEvent::ErrorOccurred => "Copilot ignores its output.",
    }
}
