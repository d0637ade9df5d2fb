//! The frontmatter of agents, skills and instructions.

use super::servers::AGENTS_SERVER;
use crate::syntax::Shape::{Any, Bool, Either, Hooks, MapOf, Null, Object, OneOf, Text, Texts};
use crate::syntax::{Keys, key};

#[rustfmt::skip]
pub(crate) const AGENT: Keys = &[
    key("description", Text, "What the agent is for. The model reads this to decide when to hand work to it.").required(),
    key("name", Text, "The name to show and to call it by. The default is the file's name."),
    key("tools", Either(&[Texts, Text]), "The only tools that it may use. Without this key it has all, and with an empty list none."),
    key("model", Either(&[Text, Texts]), "The model that it runs on as a subagent, or several in order of preference."),
    key("model-policy", OneOf(&["preferred", "required"]), "Whether another model may stand in for the one that is named."),
    key("reasoning-effort", Text, "How hard the model thinks, such as `low` or `high`. The default is the session's."),
    key("include-custom-instructions", Bool, "Whether it also gets `AGENTS.md` and other instructions when it runs as a subagent."),
    key("user-invocable", Bool, "Whether it is offered to the user. `--agent` can pick it either way."),
    key("disable-model-invocation", Bool, "If true, the model cannot hand work to it."),
    key("infer", Bool, "The older way to say whether the model can hand work to it. `disable-model-invocation` wins."),
    key("deferred-tool-loading", Bool, "Whether its tools may be described to the model only once they are needed."),
    key("strict-tools-list", Bool, "Asks for no tools beyond `tools`. Picked with `--agent`, it still keeps `skill` and `sql`."),
    key("skills", Texts, "Skills whose whole text it starts with."),
    key("mcp-servers", Either(&[MapOf(&AGENTS_SERVER), Null]), "MCP servers of its own, by name. They start in an untrusted folder too."),
    key("hooks", Hooks, "Hooks that run for this agent alone, by event."),
    key("github", Object(AGENTS_GITHUB), "Settings for GitHub's own MCP server."),
];

const AGENTS_GITHUB: Keys = &[key("toolsets", Texts, "The sets of GitHub's tools that the agent gets.")];

#[rustfmt::skip]
pub(crate) const SKILL: Keys = &[
    key("name", Text, "The skill's name, of at most 64 characters. The default is its folder's name."),
    key("description", Text, "When to use the skill, in at most 1,024 characters. The model decides by this text."),
    key("argument-hint", Either(&[Text, Null]), "What to type after the slash command. Put it in quotes if it starts with `[`."),
    key("allowed-tools", Either(&[Text, Texts]), "Tools that the skill asks to use without a prompt."),
    key("disable-model-invocation", Bool, "If true, only the user can start the skill."),
    key("user-invocable", Bool, "Whether the skill is offered as a slash command."),
];

/// Copilot passes over a value of another type here, and keeps the file.
#[rustfmt::skip]
pub(crate) const INSTRUCTIONS: Keys = &[
    key("description", Any, "What these instructions are about."),
    key("applyTo", Any, "Globs, in a list or with commas between them. The text is sent once Copilot views a file that fits one."),
    key("paths", Any, "Claude Code's name for `applyTo`, which counts when that is absent."),
    key("excludeAgent", Any, "Agents that do not get this text. `coding-agent` keeps it from the CLI too."),
];
