//! Keys of a policy that decide nothing about what loads, and yet make the file unusable when they are wrong
//! (cases/policy/other-key-fails-closed, tests/live/test_policy_keys.py).

use crate::model::settings::check_as_users;
use crate::syntax::{Checked, Data, Fields, Node, Shape, checked};

pub(super) const OTHER_KEYS: &[(&str, Shape)] = &[
    ("model", Shape::Text),
    ("effortLevel", Shape::Any),
    ("contextTier", Shape::Any),
    ("autoTier", Shape::Refined(&Shape::Any, check_tier)),
    ("fusionTier", Shape::Refined(&Shape::Any, check_fusion_tier)),
    ("features", Shape::MapOf(&Shape::Bool)),
    ("requireBase64ImageAttachments", Shape::Bool),
    ("forceRemoteSettingsRefresh", Shape::Bool),
    ("forceLoginOrgs", Shape::Texts),
    ("permissions", Shape::Refined(&Shape::Any, |node| check_as_users("permissions", node))),
    ("remoteControl", Shape::Refined(&Shape::Any, check_remote_control)),
    ("policyHelper", Shape::Refined(&Shape::Any, |node| check_program(HELPER, node))),
    ("policyHelperFailureMode", Shape::OneOf(&["ignore", "failClosed"])),
    ("telemetry", Shape::Refined(&Shape::Any, check_telemetry)),
    ("sandbox", Shape::Refined(&Shape::Any, check_sandbox)),
    ("vscode", Shape::Object(&[checked("temporaryDefaultToLocalHarness", Shape::Bool)])),
];

const FILLED: Shape = Shape::Refined(&Shape::Text, |node| {
    node.string_that(|text| !text.is_empty(), "must not be empty", "Fill it in, or remove it.").map(drop)
});
const PATH: Shape = Shape::Refined(&Shape::Text, check_path);
const HELPER: Shape =
    Shape::Object(&[checked("path", PATH), checked("args", Shape::Texts), checked("timeoutMs", Shape::Count(30_000))]);
const HEADERS_PROVIDER: Shape = Shape::Closed(&[
    checked("path", PATH),
    checked("args", Shape::Texts),
    checked("refreshIntervalMs", Shape::Count(u64::MAX)),
]);
const CAPTURE: Shape = Shape::Closed(&[
    checked("identity", Shape::Bool),
    checked("prompts", Shape::Bool),
    checked("responses", Shape::Bool),
    checked("toolArguments", Shape::Bool),
    checked("toolOutput", Shape::Bool),
    checked("policyDetail", Shape::Bool),
]);
const TELEMETRY: Shape = Shape::Object(&[
    checked("enabled", Shape::Bool),
    checked("endpoint", Shape::Text),
    checked("filePath", FILLED),
    checked("protocol", Shape::Text),
    checked("serviceName", Shape::Text),
    checked("headers", Shape::MapOf(&Shape::Text)),
    checked("resourceAttributes", Shape::MapOf(&Shape::Text)),
    checked("capture", CAPTURE),
    checked("captureContent", Shape::Bool),
    checked("lockCaptureContent", Shape::Bool),
]);

/// A word, or `{"overridable": WORD}` for a default that users may change.
fn tier_of(node: &Node) -> &Node {
    node.get("overridable").unwrap_or(node)
}

fn check_tier(node: &Node) -> Checked<()> {
    tier_of(node).string().map(drop)
}

fn check_fusion_tier(node: &Node) -> Checked<()> {
    tier_of(node).one_of(&["standard", "high", "max", "unmanaged"]).map(drop)
}

fn check_telemetry(node: &Node) -> Checked<()> {
    TELEMETRY.check(node)?;
    match node.get("headersProvider").filter(|provider| provider.data != Data::Bool(false)) {
        Some(provider) => check_program(HEADERS_PROVIDER, provider).and(check_required(node, "endpoint", Shape::Text)),
        None => Ok(()),
    }
}

fn check_remote_control(node: &Node) -> Checked<()> {
    const LISTS: [&str; 2] = ["githubDotComOrganizations", "githubEnterpriseCloudDomains"];
    check_required(node, "mode", Shape::OneOf(&["enabled", "disabled", "requireSSO"]))?;
    let check_names = |list: &Node| match list.list()? {
        [] => Err(list.breach("must not be empty", "List a name, or remove the key.").into()),
        _ => Shape::ListOf(&FILLED).check(list),
    };
    let lists = Vec::from_iter(LISTS.iter().filter_map(|key| node.member(key)));
    lists.iter().try_for_each(|member| member.read(check_names))?;
    match node.get("mode").and_then(Node::as_str) {
        Some("requireSSO") if lists.is_empty() => check_required(node, LISTS[0], Shape::Texts),
        _ => Ok(()),
    }
}

fn check_program(shape: Shape, node: &Node) -> Checked<()> {
    shape.check(node).and(check_required(node, "path", Shape::Any))
}

fn check_path(node: &Node) -> Checked<()> {
    let is_a_program = |path: &str| {
        let is_whole = path.starts_with(['/', '\\'])
            || ["~/", "~\\"].iter().any(|home| path.starts_with(home))
            || crate::paths::has_drive(path);
        let is_a_name = !path.contains(['/', '\\']) && !path.starts_with('~') && !["", ".", ".."].contains(&path);
        (is_whole || is_a_name) && path.trim() == path && !path.ends_with(['/', '\\'])
    };
    let fix = "Give a whole path, one that starts with `~/`, or a name on the PATH.";
    node.string_that(is_a_program, "must name a program wherever Copilot starts", fix).map(drop)
}

fn check_required(node: &Node, key: &'static str, shape: Shape) -> Checked<()> {
    node.map()?;
    let mut fields = Fields::new(node);
    fields.required(key, |value| shape.check(value));
    fields.finish().map(drop)
}

/// Copilot passes over a `sandbox` that is no map.
fn check_sandbox(node: &Node) -> Checked<()> {
    if node.is_map() { check_as_users("sandbox", node) } else { Ok(()) }
}
