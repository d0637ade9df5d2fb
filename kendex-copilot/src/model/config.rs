//! `config.json`: the CLI's own state, which holds trust and the records of installed plugins.

use super::subject::{Owner, Parts};
use crate::diagnostic::Findings;
use crate::syntax::json::{self, Dialect};
use crate::syntax::{Checked, Fields, Meant, Node, Shape};
use crate::{Span, Value};

#[derive(Debug, Default)]
pub(crate) struct Config {
    pub(crate) trusted_folders: Vec<String>,
    pub(crate) plugins: Vec<PluginRecord>,
}

#[derive(Debug)]
pub(crate) struct PluginRecord {
    pub(crate) name: String,
    /// Empty for a direct install.
    pub(crate) marketplace: String,
    pub(crate) enabled: bool,
    pub(crate) cache_path: Option<String>,
    /// Where it was installed from.
    pub(crate) source: Option<Value>,
    pub(crate) span: Span,
}

impl PluginRecord {
    pub(crate) fn is_direct(&self) -> bool {
        self.marketplace.is_empty()
    }

    /// Copilot takes a direct record without a `source` for a plugin of `--plugin-dir`: it is always on, and ranks high
    /// (cases/plugins/record-without-source-ranks-high).
    pub(crate) fn counts_as_flag(&self) -> bool {
        self.is_direct() && self.source.is_none()
    }
}

/// Nothing, if the text is not a JSON object.
pub(crate) fn read(text: &str, findings: &mut Findings<'_>) -> Option<Config> {
    if text.trim().is_empty() {
        return None;
    }
    // cases/trust/config-jsonc-and-snake-case, cases/trust/config-single-quotes
    let document = match json::parse_object(text, Dialect::Commented) {
        Ok(document) => document,
        Err(fault) => {
            findings.reject(fault, "Copilot trusts no folder, and overwrites this file when it starts");
            return None;
        }
    };
    let mut config = Config::default();
    for member in document.members() {
        let read = match member.key.as_str() {
            "trustedFolders" | "trusted_folders" => {
                member.read(Node::strings).map(|folders| config.trusted_folders = folders)
            }
            "installedPlugins" | "installed_plugins" => member
                .read(|node| node.list()?.iter().map(|record| read_record(record, findings)).collect())
                .map(|records| config.plugins = records),
            _ => {
                let meant = || Meant::among(member, [("trustedFolders", Shape::Texts)].into_iter());
                Parts::of(&document, Owner::Other).unread_key(member, meant, findings);
                Ok(())
            }
        };
        if let Err(faults) = read {
            // cases/plugins/record-with-unknown-source
            findings.refuse_start(faults);
        }
    }
    Some(config)
}

fn read_record(node: &Node, findings: &Findings<'_>) -> Checked<PluginRecord> {
    let mut fields = Fields::new(node);
    fields.required("installed_at", Node::string);
    fields.optional("version", Node::string);
    let record = PluginRecord {
        name: fields.required("name", Node::string),
        marketplace: fields.required("marketplace", Node::string),
        enabled: fields.required("enabled", Node::boolean),
        cache_path: fields.optional("cache_path", Node::string),
        source: fields.optional("source", |source| check_source(source).map(|()| source.to_value())),
        span: findings.span(&node.get("enabled").unwrap_or(node).range),
    };
    fields.finish().map(|_| record)
}

fn check_source(node: &Node) -> Checked<()> {
    if !node.is_map() {
        return node.string().map(drop);
    }
    let mut fields = Fields::new(node);
    let place = match fields.required("source", |kind| kind.one_of(&["local", "github", "url"])).as_str() {
        "local" => "path",
        "github" => "repo",
        _ => "url",
    };
    fields.required(place, Node::string);
    fields.finish().map(drop)
}
