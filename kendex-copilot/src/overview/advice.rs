//! What to tell a person about one item, beyond its status.

use super::why::Index;
use super::{ItemKind, StateItem};
use crate::diagnostic::quoted;
use crate::{DiagnosticCode, Reason, SkillListing, State, Status};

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
    stopped.chain(of_agent).chain(of_its_kind(index, item)).collect()
}

fn of_its_kind(index: &Index<'_>, item: &StateItem) -> Option<String> {
    let path = item.path.as_deref()?;
    Some(match item.kind {
        ItemKind::Skill => {
            let skill = index.skills.get(path)?;
            let by_model = match skill.listing {
                SkillListing::Described => "The model picks it by its description",
                SkillListing::Named => "There are so many skills that the model sees only its name",
                SkillListing::Omitted => "There are so many skills that the model is not told of it",
                SkillListing::Hidden => "Its frontmatter hides it from the model",
            };
            match skill.user_invocable {
                true => format!("{by_model}. You can start it with `/{}`.", skill.name),
                false => format!("{by_model}. It is no slash command, since `user-invocable` is false."),
            }
        }
        ItemKind::Agent => {
            let agent = index.agents.get(path)?;
            let by_model = if agent.model_invocable { "can" } else { "cannot" };
            let by_user = if agent.user_invocable { "lists" } else { "does not list" };
            format!("The model {by_model} hand work to it, and `/agent` {by_user} it.")
        }
        ItemKind::Instructions if item.detail.is_empty() => "It is sent with every request.".into(),
        ItemKind::Instructions => {
            format!("It is sent once Copilot views a file that matches {}.", quoted(&item.detail))
        }
        _ => return None,
    })
}
