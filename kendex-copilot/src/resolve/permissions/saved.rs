//! The saved approvals that apply in this checkout.

use std::path::Path;

use super::PermissionEffect::Allow;
use super::PermissionSubject::{Mcp, Shell, Write};
use super::rule::RuleOrigin;
use super::{PermissionRule, PermissionSource};
use crate::diagnostic::Findings;
use crate::locations;
use crate::model::SavedApproval;
use crate::model::saved_permissions;
use crate::resolve::Context;
use crate::resolve::facts::{Fact, Site};
use crate::resolve::reader::Reader;
use crate::syntax::Node;

/// What one checkout's entry holds.
#[derive(Default)]
struct Approvals {
    approvals: Vec<PermissionRule>,
    /// Each allowed folder with its line.
    folders: Vec<(String, u32)>,
}

/// They count in both modes and need no trust (cases/permissions/saved).
pub(super) fn rules(context: &Context<'_>, reader: &mut Reader<'_>) -> Vec<PermissionRule> {
    let Some(path) = context.places.in_config(&locations::SAVED_PERMISSIONS) else { return Vec::new() };
    let roots = &context.places.roots;
    // A linked worktree shares the approvals of its main checkout (cases/permissions/saved-in-worktree).
    let root = roots.main_checkout.as_ref().unwrap_or(&roots.root);
    let mut near_misses = Vec::new();
    let entry = reader.parse(&path, |text, parsing| {
        let (saved, document) = saved_permissions::read(text, parsing)?;
        let Some(locations) = document.get("locations") else { return Ok(Approvals::default()) };
        near_misses = keys_near_root(locations, root, &roots.cwd, &parsing.findings);
        let key = root.to_string_lossy();
        let found = saved.locations.get(&key).zip(locations.get(&key));
        Ok(found
            .map(|(location, node)| entry(&location.tool_approvals, node, &path, &parsing.findings))
            .unwrap_or_default())
    });
    near_misses.into_iter().for_each(|site| reader.note(site, Fact::ApprovalsBesideRoot { root: root.clone() }));
    let Approvals { mut approvals, folders } = entry.and_then(Result::ok).unwrap_or_default();
    for (folder, line) in folders {
        let origin = RuleOrigin::file(PermissionSource::Saved, &path, "allowed_directories", line);
        approvals.push(origin.allow_folder(reader, &context.places.at_cwd(folder)));
    }
    approvals
}

fn entry(approvals: &[SavedApproval], node: &Node, path: &Path, findings: &Findings<'_>) -> Approvals {
    let items = |key| node.get(key).map(Node::items).unwrap_or_default();
    let line = |node: &Node| findings.span(&node.range).start.line;
    let origin = |node: &Node| RuleOrigin::file(PermissionSource::Saved, path, "tool_approvals", line(node));
    let mut rules = Vec::new();
    for (approval, node) in approvals.iter().zip(items("tool_approvals")) {
        match (approval.kind.as_str(), &approval.server_name, &approval.tool_name) {
            ("commands", ..) => {
                let commands = node.get("commandIdentifiers").map(Node::items).unwrap_or_default();
                rules.extend(commands.iter().map(|command| origin(command).rule(Allow, Shell, command.as_str())));
            }
            ("write", ..) => rules.push(origin(node).rule(Allow, Write, None)),
            ("mcp", Some(server), None) => rules.push(origin(node).rule(Allow, Mcp, Some(server))),
            ("mcp", Some(server), Some(tool)) => {
                rules.push(origin(node).rule(Allow, Mcp, Some(&format!("{server}({tool})"))))
            }
            _ => {}
        }
    }
    let folders =
        items("allowed_directories").iter().filter_map(|folder| Some((folder.as_str()?.to_owned(), line(folder))));
    Approvals { approvals: rules, folders: folders.collect() }
}

/// Copilot looks up the root's exact text, so a subfolder or a final slash does nothing (cases/permissions/saved).
fn keys_near_root(locations: &Node, root: &Path, cwd: &Path, findings: &Findings<'_>) -> Vec<Site> {
    let is_near = |key: &str| Some(key) != root.to_str() && Path::new(key).starts_with(root) && cwd.starts_with(key);
    let near =
        locations.members().iter().filter(|member| is_near(&member.key)).take(crate::limits::DIAGNOSTICS_PER_FILE);
    near.map(|member| Site::new(findings.path()).at(findings.span(&member.key_range))).collect()
}
