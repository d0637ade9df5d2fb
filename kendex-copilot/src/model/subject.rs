//! What the parsers hand to the rules of `lint` as they read, with the facts that they have worked out.
//!
//! Each subject gets its method `lint` from `checks!` in lint/mod.rs.

use std::ops::Range;

use super::SettingsLayer;
use super::arguments::ShellSyntax;
pub(crate) use super::tools::ToolEntry;
use crate::HookEvent;
use crate::diagnostic::{Fault, Findings};
use crate::pattern::matcher::Matcher;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::{Fields, Meant, Member, Node, Shape, json};

/// What a map of keys describes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Owner {
    Agent,
    /// `grants_tools` says whether `allowed-tools` counts in this mode.
    Skill {
        grants_tools: bool,
    },
    Instructions,
    HookFile,
    /// The value of a `hooks` key.
    Events,
    /// One entry under an event.
    Hook,
    /// A hook or a group on an event that takes no matcher. Only its `matcher` is handed over.
    MatcherOn(HookEvent),
    /// A file with `mcpServers`. Only a server, or another map of servers, beside that key is handed over.
    ServerFile,
    Server {
        is_agents: bool,
        is_plugins: bool,
    },
    LanguageServer,
    /// A language server's `fileExtensions`.
    FileExtensions,
    Settings(SettingsLayer),
    /// The top of `permissions-config.json`.
    SavedPermissions,
    /// One approval in that file.
    Approval,
    /// A manifest in the Agent Plugins format. Only the keys that name places are handed over.
    AgentPluginsManifest,
    /// The value of a setting, or one folder of the saved permissions.
    Setting,
    /// Any other map, such as a catalog.
    Other,
}

/// A key that Copilot does not read where it stands.
pub(crate) struct UnreadKey<'a> {
    pub(crate) member: &'a Member,
    /// The map that it stands in.
    pub(crate) map: &'a Node,
    pub(crate) owner: Owner,
    /// The key that it looks like a slip for. The search is costly, so it waits until a rule asks.
    pub(crate) meant: &'a dyn Fn() -> Option<Meant>,
}

/// A key that comes again in its JSON object.
pub(crate) struct RepeatedKey<'a>(pub(crate) &'a json::Replaced);

/// Reads a JSON document, and hands over its repeated keys.
pub(super) fn read_json(text: &str, dialect: json::Dialect, findings: &mut Findings<'_>) -> Result<Node, Fault> {
    let (document, replaced) = json::parse_with_losses(text, dialect)?;
    replaced.iter().for_each(|lost| RepeatedKey(lost).lint(None, findings));
    Ok(document)
}

/// The frontmatter of an agent, a skill or an instruction file, if it is valid YAML.
pub(crate) struct Header<'a> {
    pub(crate) block: &'a Frontmatter<'a>,
    pub(crate) keys: &'a Node,
    pub(crate) owner: Owner,
}

/// The frontmatter of instructions that have neither `applyTo` nor `paths`.
pub(crate) struct Unscoped<'a> {
    pub(crate) keys: &'a Node,
    /// Whether one of its keys is misspelt.
    pub(crate) has_slip: bool,
}

/// One pattern of `applyTo` or `paths`.
pub(crate) struct Glob<'a> {
    pub(crate) pattern: &'a str,
    pub(crate) member: &'a Member,
    pub(crate) is_alone: bool,
}

/// An agent's `tools`, unless it holds `*`.
pub(crate) struct ToolList<'a> {
    pub(crate) member: &'a Member,
    /// The whole frontmatter.
    pub(crate) keys: &'a Node,
    /// The built-in tools that it grants, or is meant to, by their runtime names.
    pub(crate) granted: &'a [&'static str],
    /// The entries that only VS Code knows, each with its place.
    pub(crate) of_editor: &'a [(&'a str, Range<usize>)],
    /// The same for the entries that have quotes around them, where `tools` is one string.
    pub(crate) in_quotes: &'a [(&'a str, Range<usize>)],
}

/// One entry under an event.
pub(crate) struct Hook<'a> {
    pub(crate) node: &'a Node,
}

/// A valid matcher that picks tools by their names.
pub(crate) struct ToolMatcher<'a> {
    pub(crate) matcher: Matcher<'a>,
    pub(crate) node: &'a Node,
}

/// One MCP server, in a file, a manifest or an agent.
pub(crate) struct Server<'a> {
    /// Its name and its keys.
    pub(crate) entry: &'a Member,
    pub(crate) is_remote: bool,
}

/// An item of `args` that only a shell would understand.
pub(crate) struct Argument<'a> {
    pub(crate) node: &'a Node,
    pub(crate) list: &'a Node,
    pub(crate) syntax: ShellSyntax,
}

/// One string in `excludeAgent`, in a saved approval, in a server's `args`, `env`, `url` or `headers`, in a hook's `env` or `args`,
/// or in a language server's `rootUri`.
pub(crate) struct StringValue<'a> {
    /// It may be secret, so no message repeats a value of a server or a hook.
    pub(crate) text: &'a str,
    pub(crate) node: &'a Node,
    /// The key that it stands under, and the map of that key.
    pub(crate) member: &'a Member,
    pub(crate) map: &'a Node,
    pub(crate) owner: Owner,
}

/// A map whose parts a parser hands over.
#[derive(Clone, Copy)]
pub(crate) struct Parts<'a> {
    map: &'a Node,
    owner: Owner,
    item: Option<&'a str>,
}

impl<'a> Parts<'a> {
    pub(crate) fn of(map: &'a Node, owner: Owner) -> Self {
        Self { map, owner, item: None }
    }

    pub(super) fn in_item(self, name: &'a str) -> Self {
        Self { item: Some(name), ..self }
    }

    pub(super) fn unread_key(self, member: &Member, meant: impl Fn() -> Option<Meant>, findings: &mut Findings<'_>) {
        UnreadKey { member, map: self.map, owner: self.owner, meant: &meant }.lint(self.item, findings);
    }

    /// Each key that the parser has not asked for.
    pub(crate) fn unread_keys(self, fields: &Fields<'_>, findings: &mut Findings<'_>) {
        fields.unknown().for_each(|member| self.unread_key(member, || fields.meant(member), findings));
    }

    /// The value of this key if it is a string, and otherwise each string in it.
    pub(super) fn strings(self, key: &str, findings: &mut Findings<'_>) {
        let Some(member) = self.map.member(key) else { return };
        let inner = member.value.items().iter().chain(member.value.members().iter().map(|inner| &inner.value));
        for (node, text) in inner.chain([&member.value]).filter_map(|node| Some((node, node.as_str()?))) {
            StringValue { text, node, member, map: self.map, owner: self.owner }.lint(self.item, findings);
        }
    }
}

/// Hands over the keys, at any depth, that a shape does not know.
pub(super) fn unread_keys_below(owner: Owner, shape: Shape, node: &Node, findings: &mut Findings<'_>) {
    match shape {
        Shape::Object(_) | Shape::Joined(_) => {
            for member in node.members() {
                let meant = || Meant::among(member, shape.keys().map(|key| (key.name, key.shape)));
                match shape.key(&member.key) {
                    Some(key) => unread_keys_below(owner, key.shape, &member.value, findings),
                    None => Parts::of(node, owner).unread_key(member, meant, findings),
                }
            }
        }
        Shape::MapOf(shape) => {
            node.members().iter().for_each(|one| unread_keys_below(owner, *shape, &one.value, findings))
        }
        Shape::BoolOr(shape) | Shape::Refined(shape, _) => unread_keys_below(owner, *shape, node, findings),
        _ => {}
    }
}
