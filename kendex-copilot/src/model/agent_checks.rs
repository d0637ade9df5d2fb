//! What looks right in an agent's frontmatter and does nothing.

use std::ops::Range;

use super::other_programs::{is_claudes, warn_unless_claudes};
use super::place_of_entry;
use crate::diagnostic::{Fault, Findings, letters_of, nearest, quoted};
use crate::limits::DIAGNOSTICS_PER_FILE;
use crate::syntax::{Fields, Member, Node, repair};
use crate::vocabulary::permission::kind_and_argument;
use crate::vocabulary::tool;
use crate::{DiagnosticCode, Span};

const CLAUDE_KEYS: &[&str] =
    &["color", "permissionMode", "maxTurns", "memory", "effort", "background", "isolation", "initialPrompt"];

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

/// Copilot ignores them (cases/agents/unknown-keys-ignored).
pub(super) fn unknown_keys(fields: &Fields<'_>, findings: &mut Findings<'_>) {
    for member in fields.unknown() {
        if findings.is_full() {
            return;
        }
        let ignored = |cause, fix| member.fault(DiagnosticCode::IgnoredKey, cause, fix);
        let other = |program: &str| {
            member.fault(DiagnosticCode::OtherProgram, &format!("is for {program}; the CLI ignores it"), "Leave it.")
        };
        match member.key.as_str() {
            "displayName" => drop(findings.warn(fields.misspelt(member, "name"))),
            "allowed-tools" | "allowedTools" => drop(findings.warn(fields.misspelt(member, "tools"))),
            // A restriction that is lost is worth a warning in anybody's file.
            "disallowedTools" | "disallowed-tools" => {
                let fix = "List the tools that the agent may use under `tools`.";
                let fault = ignored("is ignored, so the agent keeps those tools", fix);
                if fields.has("tools") { warn_unless_claudes(findings, fault) } else { drop(findings.warn(fault)) }
            }
            "mcpServers" => warn_unless_claudes(findings, misspelt(fields, member, "mcp-servers")),
            "hooks" => drop(findings.warn(ignored("is ignored by this release", "Use CLI 1.0.97 or later."))),
            "handoffs" | "agents" => findings.info(member.fault(
                DiagnosticCode::LocalAgentOnly,
                "works only in VS Code's Local agent; the CLI and VS Code's Copilot agent ignore it",
                "Say in the prompt which agents to hand work to.",
            )),
            // Chat modes had `mode`; it is no slip for `model`.
            "argument-hint" | "target" | "mode" => findings.info(other("VS Code")),
            "metadata" => findings.info(other("GitHub")),
            key if CLAUDE_KEYS.contains(&key) => findings.info(other("Claude Code")),
            _ => match fields.meant(member) {
                Some(meant) => drop(findings.warn(misspelt(fields, member, meant))),
                None => findings.info(member.fault(
                    DiagnosticCode::UnknownKey,
                    "is ignored by the Copilot CLI",
                    "Check its spelling, unless another program reads it.",
                )),
            },
        }
    }
}

/// Under its right key, a bad server or hook would cost the agent, so those get no repair.
fn misspelt(fields: &Fields<'_>, member: &Member, meant: &str) -> Fault {
    let fault = fields.misspelt(member, meant);
    let (is_safe, more) = match meant {
        "mcp-servers" => (
            super::mcp::read_agent_servers(&member.value, &mut Findings::new("", None)).is_ok(),
            "Each server there needs `tools`, and `args` or a `type`.",
        ),
        "hooks" => (super::hooks::would_all_load(&member.value), "Each hook there must be valid."),
        _ => (true, ""),
    };
    if is_safe { fault } else { Fault { fix: format!("Rename it to `{meant}`. {more}"), repair: None, ..fault } }
}

/// Reports what is wrong with `tools` whatever else there is, and gives the names that depend on the rest.
pub(super) fn references(keys: &Node, entries: &[String], findings: &mut Findings<'_>) -> References {
    let has_editors_key = ["handoffs", "agents", "argument-hint"].iter().any(|key| keys.member(key).is_some());
    let is_for_vs_code =
        has_editors_key || entries.iter().any(|name| tool::is_vs_codes(name) && tool::granted_by(name).is_empty());
    References { tools: tools(keys, entries, findings), skills: skills(keys, findings), is_for_vs_code }
}

fn skills(keys: &Node, findings: &Findings<'_>) -> Vec<Reference> {
    let items = keys.get("skills").map_or(&[][..], Node::items).iter().take(DIAGNOSTICS_PER_FILE);
    items.filter_map(|item| Some(Reference { name: item.as_str()?.into(), span: findings.span(&item.range) })).collect()
}

/// Reports the entries of `tools` that grant nothing whatever servers there are, and gives those that depend on them
/// (cases/agents/tools-at-run-time).
fn tools(keys: &Node, entries: &[String], findings: &mut Findings<'_>) -> Vec<Reference> {
    let Some(member) = keys.member("tools").filter(|_| entries.iter().all(|entry| entry != "*")) else {
        return Vec::new();
    };
    let (mut references, mut granted, mut of_editor) = (Vec::new(), Vec::new(), Vec::new());
    for (index, entry) in entries.iter().enumerate() {
        let grants = tool::granted_by(entry);
        if !grants.is_empty() || tool::is_unmeasured(entry) {
            granted.extend(grants);
            continue;
        }
        if findings.is_full() || references.len() + of_editor.len() >= DIAGNOSTICS_PER_FILE {
            continue;
        }
        let item = member.value.items().get(index);
        let range =
            item.map_or_else(|| place_of_entry(findings.text(), &member.value, entry), |item| item.range.clone());
        let entry = Entry { name: entry, item, range };
        if tool::is_vs_codes(entry.name) {
            of_editor.push(entry);
        } else if let Some(fault) = entry.of_claude() {
            // The server that it is meant to name must be there too.
            if let Some((server, tool)) =
                tool::claude_mcp_name(entry.name).filter(|_| fault.repair.is_some() && !is_claudes(findings.path()))
            {
                references.push(Reference {
                    name: format!("{server}/{}", tool.unwrap_or("*")),
                    span: findings.span(&entry.range),
                });
            }
            warn_unless_claudes(findings, fault);
        } else if let Some(fault) = entry.slip() {
            // What a slip is meant to grant counts as granted, so that mending it changes no other finding.
            granted.extend(entry.words().filter_map(meant_tool).flat_map(tool::granted_by));
            findings.warn(fault);
        } else if !tool::claude_tools().any(|name| name == entry.name) {
            references.push(Reference { name: entry.name.to_owned(), span: findings.span(&entry.range) });
        }
    }
    if let Some(first) = of_editor.first() {
        let cause = format!(
            "only VS Code has {}; the CLI grants nothing for that",
            some_of(of_editor.iter().map(|entry| entry.name))
        );
        let fix = "Make sure that the rest of the list is enough for the CLI and for VS Code's Copilot agent.";
        findings.info(Fault::new(DiagnosticCode::LocalAgentOnly, &first.range, cause, fix).of_key("tools"));
    }
    let works_on_files = granted.iter().any(|tool| ["grep", "rg", "glob", "edit", "apply_patch"].contains(tool));
    if works_on_files && !granted.iter().any(|tool| ["view", "read_file"].contains(tool)) {
        cannot_read(keys, member, granted.contains(&"bash"), findings);
    }
    references
}

/// In VS Code's Local agent, `search` brings the file reader too. Here it does not.
fn cannot_read(keys: &Node, tools: &Member, has_shell: bool, findings: &mut Findings<'_>) {
    let fault =
        |code, cause| tools.fault(code, cause, "Add `read`.").repaired_by(repair::add_yaml_item(&tools.value, "read"));
    let is_for_the_editor = keys.get("target").and_then(Node::as_str) == Some("vscode");
    if has_shell || is_for_the_editor || is_claudes(findings.path()) {
        let cause = "does not grant the CLI's file reader, which only VS Code's Local agent counts as part of `search`";
        findings.info(fault(DiagnosticCode::LocalAgentOnly, cause));
    } else {
        let cause = "lets the agent search or edit files, but not open one: it has neither `read` nor a shell";
        findings.warn(fault(DiagnosticCode::CannotReadFiles, cause));
    }
}

/// An entry of `tools` that grants no built-in tool.
struct Entry<'a> {
    name: &'a str,
    /// Absent if `tools` is one string.
    item: Option<&'a Node>,
    range: Range<usize>,
}

impl Entry<'_> {
    fn fault(&self, why: &str, fix: impl Into<String>) -> Fault {
        let cause = format!("the tool {} grants nothing{why}", quoted(self.name));
        Fault::new(DiagnosticCode::UnknownTool, &self.range, cause, fix).of_key("tools")
    }

    fn respelt(&self, why: &str, meant: &str) -> Fault {
        let repair = match self.item {
            Some(item) => Some(repair::set_string(item, meant)),
            None => {
                (self.range.len() == self.name.len()).then(|| repair::replace_within(&self.range, self.name, meant))
            }
        };
        self.fault(why, format!("Write {}.", quoted(meant))).repaired_by(repair)
    }

    fn of_claude(&self) -> Option<Fault> {
        if kind_and_argument(self.name).1.is_some() {
            let fix = "Naming the tool alone grants all of it. To allow only some calls, use `--allow-tool` or a hook.";
            return Some(self.fault(": an entry cannot limit a tool's calls", fix));
        }
        let (server, tool) = tool::claude_mcp_name(self.name)?;
        let meant = format!("{server}/{}", tool.unwrap_or("*"));
        Some(if server.contains('*') || tool.is_some_and(|tool| tool.contains('*')) {
            self.fault("", "Name each server as `SERVER/*`, or each tool as `SERVER/TOOL`.")
        } else if tool::granted_by(&meant).is_empty() {
            self.respelt("", &meant)
        } else {
            // With no such server, `db/execute` would grant the shell.
            self.respelt("", &tool::mcp_runtime_name(server, tool.unwrap_or_default()))
        })
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.name.split([',', ' ', ';', '|', '#']).filter(|word| !word.is_empty()).take(32)
    }

    fn slip(&self) -> Option<Fault> {
        let grants = |word: &&str| !tool::granted_by(word).is_empty();
        let words: Vec<_> = self.words().collect();
        if words.len() > 1 && words.iter().any(grants) {
            let fix = "Give each tool an entry of its own, with commas between the entries.";
            let repair = self.item.is_none().then(|| repair::replace_within(&self.range, self.name, &words.join(", ")));
            return Some(
                self.fault(": it is taken as one name", fix).repaired_by(repair.filter(|_| words.iter().all(grants))),
            );
        }
        if self.name.strip_suffix("/*").unwrap_or(self.name).contains('*') {
            let fault = self.fault(": `*` stands only alone, or in `SERVER/*`", "Name each tool, or write `SERVER/*`.");
            return Some(Fault { code: DiagnosticCode::TakenLiterally, ..fault });
        }
        if ["terminal", "all"].contains(&self.name) {
            return Some(
                self.fault("", if self.name == "all" { "Write `'*'`." } else { "Write `execute` to grant the shell." }),
            );
        }
        let bare = self.name.trim().trim_start_matches('#');
        if bare != self.name && grants(&bare) {
            return Some(self.respelt("", bare));
        }
        let meant = meant_tool(bare)?;
        // Any other difference may be a server's name, and a guess must not grant the shell.
        let is_sure = letters_of(bare) == letters_of(meant) || bare.strip_suffix('s') == Some(meant);
        Some(if is_sure {
            self.respelt("", meant)
        } else {
            self.fault("", format!("Write `{meant}`, if that is meant."))
        })
    }
}

/// The name of built-in tools that a word is, or is a slip for. With a `-` it may be a server's tool.
fn meant_tool(word: &str) -> Option<&str> {
    let common =
        ["read", "view", "edit", "write", "create", "bash", "shell", "execute", "grep", "glob", "search", "agent"];
    if tool::granted_by(word).is_empty() { nearest(word, common).filter(|_| !word.contains('-')) } else { Some(word) }
}

/// The first few names, for a message.
pub(crate) fn some_of<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 4;
    let more = names.len().saturating_sub(SHOWN);
    let shown = names.take(SHOWN).map(quoted).collect::<Vec<_>>().join(", ");
    if more == 0 { shown } else { format!("{shown} and {more} more") }
}
