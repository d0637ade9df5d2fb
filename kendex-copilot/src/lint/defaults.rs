//! A key that Copilot ignores costs nothing if it asks for what Copilot does anyway.

use crate::diagnostic::Fault;
use crate::model::subject::{Owner, UnreadKey};
use crate::syntax::{Data, Node};

pub(super) fn lower(key: &UnreadKey<'_>, fault: Fault) -> Fault {
    Fault { is_note: fault.is_note || says_the_default(key), ..fault }
}

fn says_the_default(&UnreadKey { member, meant, map, owner }: &UnreadKey<'_>) -> bool {
    let (meant, value) = (meant(), &member.value);
    let only_entry = if let [entry] = value.items() { entry } else { value };
    let is_one_of = |node: &Node, words: &[&str]| node.as_str().is_some_and(|text| words.contains(&text.trim()));
    match meant.as_ref().map_or(member.key.as_str(), |meant| meant.name) {
        // Beside the key that is read, it may ask for something else.
        name if name != member.key && map.member(name).is_some() => {
            map.get(name).is_some_and(|read| read.to_value() == value.to_value())
        }
        "user-invocable" | "infer" | "enabled" => value.data == Data::Bool(true),
        "disable-model-invocation" | "disabled" | "disableAllHooks" => value.data == Data::Bool(false),
        "applyTo" | "paths" => is_one_of(only_entry, &["**", "**/*"]),
        "cwd" => is_one_of(value, &[".", "./"]),
        "matcher" => is_one_of(value, &["", "*", ".*"]),
        // An empty list of tools asks for none.
        "tools" => is_one_of(only_entry, &["*"]),
        // Without these the whole item is lost.
        "description" | "name" | "command" | "url" => false,
        // In a settings file, an empty list may be meant to replace that of another file.
        _ if !matches!(owner, Owner::Agent | Owner::Skill { .. } | Owner::Hook | Owner::Server { .. }) => false,
        _ => is_one_of(value, &[""]) || ((value.is_list() || value.is_map()) && !value.has_parts()),
    }
}
