//! `permissions-config.json`, where Copilot keeps what the user has approved for good.

use serde::{Deserialize, Serialize};

use super::subject::{Owner, Parts};
use super::{Parsed, Parsing};
use crate::diagnostic::{Fault, Findings};
use crate::syntax::json::{self, Dialect};
use crate::syntax::{Checked, Data, Fields, Members, Node};
use crate::{DiagnosticCode, Map, Reason, Value};

/// The user's `permissions-config.json`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct SavedPermissions {
    /// The approvals of each checkout, by the absolute path of its root.
    pub locations: Map<SavedLocation>,
    /// Other keys.
    pub extra: Map,
}

/// What is approved in one checkout.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct SavedLocation {
    /// The calls that run without asking.
    pub tool_approvals: Vec<SavedApproval>,
    /// More folders that tools may reach.
    pub allowed_directories: Vec<String>,
    /// Other keys.
    pub extra: Map,
}

/// One approval.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct SavedApproval {
    /// What it covers, such as `commands`, `write` or `mcp`.
    pub kind: String,
    /// For `commands`: names such as `touch`, `git add` or `git:*`.
    pub command_identifiers: Vec<String>,
    /// For `mcp` and `mcp-sampling`: the server.
    pub server_name: Option<String>,
    /// For `mcp` and `custom-tool`: the tool. For `mcp`, absent means all of the server's.
    pub tool_name: Option<String>,
    /// Other keys, among them those of the kinds for extensions and workflows.
    pub extra: Map,
}

#[rustfmt::skip]
const KINDS: [&str; 11] = [
    "commands", "read", "write", "mcp", "mcp-sampling", "memory", "custom-tool", "extension-management", "workflow",
    "extension-permission-access", "extension-env-access",
];

/// What people write for a key, and for a kind.
#[rustfmt::skip]
const OTHER_NAMES: &[(&str, &str)] = &[
    ("approvals", "tool_approvals"), ("allowed_tools", "tool_approvals"), ("allowedTools", "tool_approvals"),
    ("type", "kind"), ("commands", "commandIdentifiers"), ("server", "serverName"), ("tool", "toolName"),
];
const OTHER_KINDS: &[(&str, &str)] = &[("shell", "commands"), ("bash", "commands"), ("edit", "write")];

/// Reads `permissions-config.json` as Copilot does.
pub fn parse_saved_permissions(text: &str) -> Parsed<SavedPermissions> {
    Parsed::read(text, |text, parsing| Ok(read(text, parsing)?.0))
}

/// Writes `permissions-config.json`.
pub fn write_saved_permissions(saved: &SavedPermissions) -> String {
    let locations: Map = saved.locations.iter().map(|(root, location)| (root, location_value(location))).collect();
    json::write(Members::default().with("locations", locations).finish(&saved.extra))
}

fn location_value(location: &SavedLocation) -> Value {
    let approvals: Vec<_> = location.tool_approvals.iter().map(approval_value).collect();
    let folders = Some(location.allowed_directories.clone()).filter(|folders| !folders.is_empty());
    Members::default()
        .with("tool_approvals", approvals)
        .maybe("allowed_directories", &folders)
        .finish(&location.extra)
        .into()
}

fn approval_value(approval: &SavedApproval) -> Value {
    let commands = (approval.kind == "commands").then(|| approval.command_identifiers.clone());
    // Copilot wants `null` for all tools, and refuses a missing key.
    let tool = approval.tool_name.clone().map(Value::from).or((approval.kind == "mcp").then_some(Value::Null));
    let members = Members::default().with("kind", approval.kind.as_str()).maybe("commandIdentifiers", &commands);
    members.maybe("serverName", &approval.server_name).maybe("toolName", &tool).finish(&approval.extra).into()
}

/// The file, and its tree for the places of its approvals.
pub(crate) fn read(text: &str, parsing: &mut Parsing<'_>) -> Result<(SavedPermissions, Node), Reason> {
    // One fault costs the approvals of every checkout (cases/permissions/saved-with-a-fault).
    const COST: &str = "Copilot ignores every saved approval";
    let findings = &mut parsing.findings;
    let document = json::parse_object(text, Dialect::Commented).map_err(|fault| findings.reject(fault, COST))?;
    let mut fields = Fields::new(&document);
    let locations = fields.optional("locations", |node| {
        let read_member =
            |member: &crate::syntax::Member| Ok((member.key.clone(), read_location(&member.value, findings)?));
        node.map()?.iter().map(read_member).collect()
    });
    Parts::of(&document, Owner::SavedPermissions).unread_keys(&fields, findings);
    let extra = fields.finish().map_err(|faults| findings.reject(faults, COST))?;
    Ok((SavedPermissions { locations: locations.unwrap_or_default(), extra }, document))
}

fn read_location(node: &Node, findings: &mut Findings<'_>) -> Checked<SavedLocation> {
    node.map()?;
    let mut fields = Fields::new(node).with_other_names(OTHER_NAMES);
    let tool_approvals =
        fields.optional("tool_approvals", |list| list.list()?.iter().map(|one| read_approval(one, findings)).collect());
    let allowed_directories = fields.optional("allowed_directories", Node::strings).unwrap_or_default();
    Parts::of(node, Owner::Setting).unread_keys(&fields, findings);
    Ok(SavedLocation {
        tool_approvals: tool_approvals.unwrap_or_default(),
        allowed_directories,
        extra: fields.finish()?,
    })
}

fn read_approval(node: &Node, findings: &mut Findings<'_>) -> Checked<SavedApproval> {
    node.map()?;
    let mut fields = Fields::new(node).with_other_names(OTHER_NAMES);
    let mut approval = SavedApproval {
        kind: fields.required("kind", |kind| kind.one_of_or(&KINDS, OTHER_KINDS)),
        ..Default::default()
    };
    match approval.kind.as_str() {
        "commands" => approval.command_identifiers = fields.required("commandIdentifiers", Node::strings),
        "mcp" => {
            approval.server_name = Some(fields.required("serverName", Node::string));
            if !fields.has("toolName") && !fields.fail_for_slip_of(&["toolName"]) {
                let fix = "Add `toolName`, with `null` for all of the server's tools.";
                let fault = Fault::new(DiagnosticCode::MissingKey, &node.range, "`toolName` is missing", fix);
                fields.fail(fault.of_key("toolName"));
            }
            approval.tool_name = fields.optional("toolName", text_or_null).flatten();
        }
        "mcp-sampling" => approval.server_name = Some(fields.required("serverName", Node::string)),
        "custom-tool" => approval.tool_name = Some(fields.required("toolName", Node::string)),
        "extension-permission-access" | "extension-env-access" => check_extension(node, &approval.kind)?,
        _ => {}
    }
    for key in ["commandIdentifiers", "toolName"] {
        Parts::of(node, Owner::Approval).strings(key, findings);
    }
    Ok(SavedApproval { extra: fields.finish()?, ..approval })
}

fn text_or_null(node: &Node) -> Checked<Option<String>> {
    if matches!(node.data, Data::Null) { Ok(None) } else { node.string().map(Some) }
}

/// These keys are only checked, and stay in `extra`.
fn check_extension(node: &Node, kind: &str) -> Checked<()> {
    let mut fields = Fields::new(node);
    fields.required("extensionName", Node::string);
    if kind == "extension-env-access" {
        fields.required("environmentVariables", |list| match list.strings()?.is_empty() {
            true => Err(list.breach("is empty", "Name a variable, or remove the approval.").into()),
            false => Ok(()),
        });
    }
    fields.finish().map(drop)
}
