//! What the entries of an agent's or a server's `tools` name.

use std::ops::Range;

use super::place_of_entry;
use super::subject::{Owner, ToolList};
use crate::diagnostic::{Fault, Findings, letters_of, quoted};
use crate::limits::DIAGNOSTICS_PER_FILE;
use crate::pattern::glob::FALSE_QUOTES;
use crate::syntax::{Member, Node, repair};
use crate::vocabulary::meant_tool::meant_in_agent;
use crate::vocabulary::permission::kind_and_argument;
use crate::vocabulary::tool;
use crate::{DiagnosticCode, Span};

/// The names in an agent that only the whole state can check.
#[derive(Debug, Default)]
pub(crate) struct References {
    /// The entries of `tools` that can only name a server's tools, or an extension's.
    pub(crate) tools: Vec<Reference>,
    pub(crate) skills: Vec<Reference>,
    /// Whether it has tools or keys that only VS Code knows, so that its servers may be configured there.
    pub(crate) is_for_vs_code: bool,
}

#[derive(Debug)]
pub(crate) struct Reference {
    pub(crate) name: String,
    pub(crate) span: Span,
}

/// An entry of `tools` that names no tool, whatever servers there are.
pub(crate) struct ToolEntry<'a> {
    pub(crate) name: &'a str,
    /// Absent if `tools` is one string.
    pub(crate) item: Option<&'a Node>,
    pub(crate) range: Range<usize>,
    pub(crate) owner: Owner,
    pub(crate) mistake: Mistake<'a>,
    /// Whether the other entries grant what this one is meant to.
    pub(crate) is_redundant: bool,
}

/// Why an entry names no tool.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mistake<'a> {
    /// `Bash(git *)`
    Arguments,
    /// `mcp__SERVER__TOOL`, with the server and the tool unless it holds a `*`.
    ClaudesForm(Option<(&'a str, Option<&'a str>)>),
    /// `read edit`
    RunTogether { are_all_tools: bool },
    /// `!execute`, and whether the other entries grant that.
    Negation { is_granted: bool },
    /// `get_*`
    Wildcard,
    /// `SERVER/TOOL` in that server's own list.
    ServersName { own: &'a str },
    /// `raed`
    Slip { meant: &'a str, is_sure: bool },
}

impl ToolEntry<'_> {
    /// `why` may be empty.
    pub(crate) fn fault(&self, code: DiagnosticCode, why: &str, fix: impl Into<String>) -> Fault {
        let (name, colon) = (quoted(self.name), if why.is_empty() { "" } else { ": " });
        let cause = match self.owner {
            Owner::Agent => format!("the tool {name} grants nothing{colon}{why}"),
            _ => format!("{name} in `tools` matches no tool{colon}{why}"),
        };
        Fault::new(code, &self.range, cause, fix).of_key("tools")
    }

    pub(crate) fn respelt(&self, code: DiagnosticCode, why: &str, meant: &str) -> Fault {
        let in_string =
            || (self.range.len() == self.name.len()).then(|| repair::replace_within(&self.range, self.name, meant));
        let repair = self.item.map(|item| repair::set_string(item, meant)).or_else(in_string);
        self.fault(code, why, format!("Write {}.", quoted(meant))).repaired_by(repair)
    }
}

pub(crate) fn words_of(entry: &str) -> impl Iterator<Item = &str> {
    entry.split([',', ' ', ';', '|', '#']).filter(|word| !word.is_empty()).take(32)
}

/// `tools` takes the server's own names, or `*` alone (tests/live/test_findings.py, test_a_servers_tools_are_exact).
pub(super) fn of_server(server: &Member, owner: Owner, findings: &mut Findings<'_>) {
    for item in server.value.get("tools").map_or(&[][..], Node::items) {
        let Some(name) = item.as_str().filter(|name| *name != "*") else { continue };
        let in_claudes_form = || tool::claude_mcp_name(name).filter(|(named, _)| *named == server.key)?.1;
        let mistake =
            match name.strip_prefix(&server.key).and_then(|rest| rest.strip_prefix('/')).or_else(in_claudes_form) {
                Some(own) => Mistake::ServersName { own },
                None if name.contains('*') => Mistake::Wildcard,
                None if name.contains(',') => Mistake::RunTogether { are_all_tools: false },
                None => continue,
            };
        let entry =
            ToolEntry { name, item: Some(item), range: item.range.clone(), owner, mistake, is_redundant: false };
        entry.lint(Some(&server.key), findings);
    }
}

/// Hands over the entries of `tools`, and gives the names that only the whole state can check.
pub(super) fn of_agent(keys: &Node, entries: &[String], findings: &mut Findings<'_>) -> References {
    let has_editors_key = ["handoffs", "agents", "argument-hint"].iter().any(|key| keys.member(key).is_some());
    let is_for_vs_code =
        has_editors_key || entries.iter().any(|name| tool::is_vs_codes(name) && tool::granted_by(name).is_empty());
    References { tools: tools(keys, entries, findings), skills: skills(keys, findings), is_for_vs_code }
}

fn skills(keys: &Node, findings: &Findings<'_>) -> Vec<Reference> {
    let items = keys.get("skills").map_or(&[][..], Node::items).iter().take(DIAGNOSTICS_PER_FILE);
    items.filter_map(|item| Some(Reference { name: item.as_str()?.into(), span: findings.span(&item.range) })).collect()
}

/// cases/agents/tools-at-run-time
fn tools(keys: &Node, entries: &[String], findings: &mut Findings<'_>) -> Vec<Reference> {
    let Some(member) = keys.member("tools") else { return Vec::new() };
    let grants_all = entries.iter().any(|entry| entry == "*");
    let (mut references, mut granted, mut of_editor, mut in_quotes) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let as_written =
        std::cell::LazyCell::new(|| Vec::from_iter(entries.iter().flat_map(|name| tool::granted_by(name))));
    for (index, name) in
        entries.iter().map(String::as_str).enumerate().filter(|(_, name)| !grants_all || negated(name).is_some())
    {
        let grants = tool::granted_by(name);
        if !grants.is_empty() || tool::is_unmeasured(name) {
            granted.extend(grants);
            continue;
        }
        if findings.is_full() || references.len() + of_editor.len() + in_quotes.len() >= DIAGNOSTICS_PER_FILE {
            continue;
        }
        let item = member.value.items().get(index);
        let range =
            item.map_or_else(|| place_of_entry(findings.text(), &member.value, name), |item| item.range.clone());
        if let Some(meant) = without_quotes(name).filter(|_| item.is_none()) {
            granted.extend(tool::granted_by(meant));
            in_quotes.push((name, range));
            continue;
        }
        if tool::is_vs_codes(name) && kind_and_argument(name).1.is_none() {
            of_editor.push((name, range));
            continue;
        }
        let is_granted = |name| grants_all || tool::granted_by(name).iter().any(|tool| as_written.contains(tool));
        // If nothing else is granted, a `-` is that of a list which lacks its spaces.
        let negation = negated(name).filter(|_| name.starts_with('!') || grants_all || !as_written.is_empty());
        let mistake =
            negation.map(|name| Mistake::Negation { is_granted: is_granted(name) }).or_else(|| mistake_in(name));
        let mut refer_to = |name| references.push(Reference { name, span: findings.span(&range) });
        match mistake {
            None if !tool::claude_tools().any(|tool| tool == name) => refer_to(name.to_owned()),
            // The server that it is meant to name must be there too.
            Some(Mistake::ClaudesForm(Some((server, tool)))) if !super::is_claudes(findings.path()) => {
                refer_to(format!("{server}/{}", tool.unwrap_or("*")));
            }
            None | Some(Mistake::Arguments | Mistake::ClaudesForm(_) | Mistake::Negation { .. }) => {}
            // What a slip is meant to grant counts as granted, so that mending it changes no other finding.
            Some(_) => granted.extend(words_of(name).filter_map(meant_in_agent).flat_map(tool::granted_by)),
        }
        if let Some(mistake) = mistake {
            let meant =
                if let Mistake::Slip { meant, .. } = mistake { tool::granted_by(meant) } else { Default::default() };
            let is_redundant = !meant.is_empty() && meant.iter().all(|tool| as_written.contains(tool));
            ToolEntry { name, item, range, owner: Owner::Agent, mistake, is_redundant }.lint(None, findings);
        }
    }
    if !grants_all {
        ToolList { member, keys, granted: &granted, of_editor: &of_editor, in_quotes: &in_quotes }.lint(None, findings);
    }
    references
}

fn negated(entry: &str) -> Option<&str> {
    entry.strip_prefix(['!', '-']).filter(|name| name.starts_with(char::is_alphabetic))
}

fn without_quotes(entry: &str) -> Option<&str> {
    let entry = entry.trim_matches(['[', ']']);
    ['\'', '"'].into_iter().find_map(|quote| entry.strip_prefix(quote)?.strip_suffix(quote))
}

/// For an agent's entry that grants no built-in tool. Nothing if it may be a server's.
fn mistake_in(name: &str) -> Option<Mistake<'_>> {
    let grants = |word: &str| !tool::granted_by(word).is_empty();
    let bare = name.trim_matches(|c: char| " -#[]'\"".contains(c) || FALSE_QUOTES.contains(&c));
    Some(if kind_and_argument(name).1.is_some() {
        Mistake::Arguments
    } else if let Some(named) = tool::claude_mcp_name(name) {
        Mistake::ClaudesForm(
            Some(named).filter(|(server, tool)| !server.contains('*') && !tool.is_some_and(|tool| tool.contains('*'))),
        )
    } else if words_of(bare).nth(1).is_some() && words_of(name).chain(words_of(bare)).any(grants) {
        Mistake::RunTogether { are_all_tools: words_of(name).all(grants) }
    } else if name.strip_suffix("/*").unwrap_or(name).contains('*') {
        Mistake::Wildcard
    } else if ["terminal", "run", "exec", "runTerminalCommand", "run_terminal_command", "all"].contains(&name) {
        Mistake::Slip { meant: if name == "all" { "*" } else { "execute" }, is_sure: false }
    } else {
        // Any other difference may be a server's name, and a guess must not grant the shell.
        let meant = meant_in_agent(bare)?;
        Mistake::Slip { meant, is_sure: letters_of(bare) == letters_of(meant) || bare.strip_suffix('s') == Some(meant) }
    })
}
