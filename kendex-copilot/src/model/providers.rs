//! The user's `providers.json`, which names model providers. Any fault in it keeps Copilot from starting.

use std::collections::HashSet;

use crate::Reason;
use crate::diagnostic::Findings;
use crate::syntax::json::{self, Dialect};
use crate::syntax::{Checked, Data, Fields, Node};

/// tests/live/test_startup.py
pub(crate) fn check(text: &str, findings: &mut Findings<'_>) -> Result<(), Reason> {
    if text.trim().is_empty() {
        return Ok(());
    }
    check_lists(text).map_err(|faults| findings.reject(faults, "Copilot does not start"))
}

fn check_lists(text: &str) -> Checked<()> {
    let document = json::parse_object(text, Dialect::Strict)?;
    let mut names = HashSet::new();
    for provider in entries(&document, "providers")? {
        let [name, _] = required_strings(provider, ["name", "baseUrl"])?;
        if !names.insert(name) {
            return Err(provider.breach("a provider has the `name` of an earlier one", "Rename one of them.").into());
        }
    }
    for model in entries(&document, "models")? {
        let [_, provider] = required_strings(model, ["id", "provider"])?;
        if !names.contains(&provider) {
            let fix = "Give the `name` of an entry of `providers`.";
            return Err(model.breach("a model names a `provider` that is not in this file", fix).into());
        }
    }
    Ok(())
}

fn entries<'a>(document: &'a Node, key: &str) -> Checked<&'a [Node]> {
    let list = document.member(key).filter(|list| list.value.data != Data::Null);
    list.map_or(Ok(&[]), |list| list.read(Node::list))
}

fn required_strings(entry: &Node, keys: [&'static str; 2]) -> Checked<[String; 2]> {
    entry.map()?;
    let mut fields = Fields::new(entry);
    let values = keys.map(|key| fields.required(key, Node::string));
    fields.finish().map(|_| values)
}
