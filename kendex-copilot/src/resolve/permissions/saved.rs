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
use crate::resolve::facts::{Fact, Site};
use crate::resolve::reader::Reader;
use crate::resolve::{Context, Roots};
use crate::syntax::{Member, Node, repair};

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
        near_misses = keys_near_root(locations, root, roots, &parsing.findings);
        let key = root.to_string_lossy();
        let found = saved.locations.get(&key).zip(locations.get(&key));
        Ok(found
            .map(|(location, node)| entry(&location.tool_approvals, node, &path, &parsing.findings))
            .unwrap_or_default())
    });
    near_misses.into_iter().for_each(|(site, fact)| reader.note(site, fact));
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

/// Copilot looks up the root's exact text, so a subfolder, a parent, a pattern or a final slash does nothing
/// (cases/permissions/saved).
fn keys_near_root(locations: &Node, root: &Path, roots: &Roots, findings: &Findings<'_>) -> Vec<(Site, Fact)> {
    let own_key = root.to_string_lossy();
    let has_own_entry = locations.member(&own_key).is_some();
    let near_miss = |member: &Member| {
        let key = member.key.as_str();
        let folder = roots.absolute_or_home(key.split('*').next()?);
        let is_meant = match &folder {
            Some(folder) => roots.cwd.starts_with(folder) || root.starts_with(folder),
            None => key.starts_with(['*', '.']),
        };
        // Copilot itself saves approvals under a parent folder when it is started there.
        let is_of_parent =
            folder.as_deref().is_some_and(|folder| folder.to_str() == Some(key) && !folder.starts_with(root));
        let may_be_deliberate = is_of_parent && (has_own_entry || folder == roots.home);
        let is_root_respelt = folder.as_deref() == Some(root) && !has_own_entry && !own_key.contains(['\\', '"']);
        (is_meant && key != own_key).then(|| {
            let edit = is_root_respelt.then(|| findings.fix(&repair::rename_key(member, &own_key), None)).flatten();
            let site = Site::new(findings.path()).at(findings.span(&member.key_range));
            (site, Fact::ApprovalsBesideRoot { root: root.into(), may_be_deliberate, edit })
        })
    };
    locations.members().iter().filter_map(near_miss).take(crate::limits::DIAGNOSTICS_PER_FILE).collect()
}
