//! The lists of `--available-tools` and `--excluded-tools`, held to what they promise.
//!
//! The CLI's side is shown in tests/live/test_headless.py, `test_lists_of_tools_that_hide_nothing`.

use super::request::LaunchOptions;
use crate::vocabulary::permission::kind_of;
use crate::vocabulary::tool;
use crate::{Error, Result, wire};

/// The CLI reads an empty list as no restriction, so "no tools" is a list of one name that nothing can have.
pub(super) const NO_TOOL: &str = ":none";

pub(super) fn check(options: &LaunchOptions, known_servers: &[&str]) -> Result<()> {
    let (available, excluded) = (&options.available_tools, &options.excluded_tools);
    if options.no_tools && !available.is_empty() {
        return Err(Error::invalid("`no_tools` and `available_tools` contradict each other: give one of them"));
    }
    if available.iter().chain(excluded).any(|name| name.contains(',')) {
        return Err(Error::invalid("a tool's name holds a comma, where the CLI would split it"));
    }
    for name in excluded.iter().filter(|name| !known_servers.contains(&name.as_str())) {
        if let Some(fix) = fix_for_idle_name(name) {
            return Err(Error::invalid(format!("excluding `{}` would hide no tool. {fix}", wire::clip(name, 200))));
        }
    }
    match excluded.iter().find(|name| available.iter().any(|kept| overlap(name, kept))) {
        Some(name) => Err(Error::invalid(format!(
            "`{}` would stay available, as the CLI ignores `excluded_tools` beside `available_tools`. \
             List only the tools to keep",
            wire::clip(name, 200)
        ))),
        None => Ok(()),
    }
}

/// The lists take the names that the model calls. Claude's names, an agent's aliases and patterns are none of those.
fn fix_for_idle_name(name: &str) -> Option<String> {
    if name == "*" {
        return Some("Set `no_tools`.".into());
    }
    if kind_of(name) != name {
        return Some("It is a permission pattern: give it as `deny`.".into());
    }
    if let Some((server, tool)) = tool::claude_mcp_name(name) {
        let meant = tool.map_or_else(|| server.to_owned(), |tool| tool::mcp_runtime_name(server, tool));
        return Some(format!("Write `{}`.", wire::clip(&meant, 200)));
    }
    // Words such as `search` and `web` are aliases too, but servers often have those names.
    let is_alias = ["shell", "read", "write", "execute"].contains(&name) || name.contains(char::is_uppercase);
    let meant = if is_alias { tool::granted_by_name(name) } else { Vec::new() };
    (!meant.is_empty()).then(|| format!("Write `{}`.", meant.join("`, `")))
}

/// Whether two entries can name the same tool: they are equal, or one is the other's server or a wildcard.
fn overlap(one: &str, other: &str) -> bool {
    let plain = |name: &str| name.rsplit(':').next().unwrap_or(name).trim_end_matches("/*").replace('/', "-");
    let covers = |wide: &str, narrow: &str| {
        wide == "*" || narrow.strip_prefix(wide).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
    };
    let (one, other) = (plain(one), plain(other));
    covers(&one, &other) || covers(&other, &one)
}
