//! The settings whose rules no table can state.

use crate::syntax::Shape::{self, Bool, Count, Number, Object, OneOf, Refined, Text};
use crate::syntax::{Checked, Fields, Keys, Node, key};
use crate::vocabulary::permission::kind_and_argument;

pub(super) const MARKETPLACE: Shape = Refined(&Object(MARKETPLACE_KEYS), check_marketplace);
pub(super) const STATUS_LINE: Shape = Refined(&Object(STATUS_LINE_KEYS), check_status_line);

const MARKETPLACE_KEYS: Keys = &[
    key("source", Object(SOURCE_KEYS), "Where the marketplace is.").required(),
    key("autoUpdate", Bool, "Whether its plugins are updated by themselves."),
];
const SOURCE_KINDS: &[&str] = &["github", "git", "directory"];
const SOURCE_KEYS: Keys = &[
    key("source", OneOf(SOURCE_KINDS), "The kind of place.").required(),
    key("repo", Text, "For `github`: the repository, as `OWNER/NAME`."),
    key("url", Text, "For `git`: the repository's URL."),
    key("path", Text, "For `directory`: the folder."),
    key("ref", Text, "The branch or tag to use."),
];
const STATUS_LINE_KEYS: Keys = &[
    key("command", Text, "The command. It gets the session's state as JSON on its standard input.").required(),
    key("type", OneOf(&["command"]), "The kind of status line."),
    key("padding", Number, "Spaces to put before each line."),
    key("refreshInterval", Count(2_147_483), "Seconds between runs. Without it, the command runs on events."),
];

fn check_marketplace(node: &Node) -> Checked<()> {
    node.map()?;
    let mut fields = Fields::of(node, Object(MARKETPLACE_KEYS));
    fields.optional("autoUpdate", Node::boolean);
    fields.required("source", |source| {
        source.map()?;
        let mut fields = Fields::of(source, Object(SOURCE_KEYS));
        match fields.required("source", |kind| kind.one_of(SOURCE_KINDS)).as_str() {
            "github" => drop(fields.required("repo", Node::string)),
            "git" => drop(fields.required("url", Node::string)),
            "directory" => drop(fields.required("path", Node::string)),
            _ => {}
        }
        fields.optional("ref", Node::string);
        fields.finish().map(drop)
    });
    fields.finish().map(drop)
}

fn check_status_line(node: &Node) -> Checked<()> {
    node.map()?;
    let mut fields = Fields::of(node, Object(STATUS_LINE_KEYS));
    fields.required("command", Node::string);
    fields.finish().and(Object(STATUS_LINE_KEYS).check(node))
}

pub(super) fn check_worktree_template(node: &Node) -> Checked<()> {
    let text = node.string()?;
    let template = text.trim();
    let anchored = ["/", "~/", "~\\", "{repoPath}"].iter().any(|start| template.starts_with(start));
    let names: Vec<_> = template.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0)).collect();
    let known = names.iter().all(|name| ["repoPath", "repo", "branch", "branchSlug"].contains(name));
    if template.is_empty() || (anchored && known && names.iter().any(|name| name.starts_with("branch"))) {
        return Ok(());
    }
    let fix = "Start it with `/`, `~/` or `{repoPath}`, and use `{branch}` or `{branchSlug}` in it.";
    Err(node.breach("is not a valid path template", fix).into())
}

pub(super) fn check_permission_rule(node: &Node) -> Checked<()> {
    const FAMILIES: [&str; 9] = ["Bash", "Shell", "PowerShell", "Read", "Edit", "Write", "Domain", "Mcp", "CustomTool"];
    let is_known =
        |rule: &str| FAMILIES.iter().any(|known| known.eq_ignore_ascii_case(kind_and_argument(rule.trim()).0));
    let fix = format!("Start each rule with one of {}.", FAMILIES.join(", "));
    node.string_that(is_known, "holds a rule of an unknown family", &fix).map(drop)
}

// tests/live/test_settings.py holds the checks below to the CLI.

pub(super) fn check_timeout(node: &Node) -> Checked<()> {
    const MOST: f64 = i32::MAX as f64 / 1000.0;
    if node.positive_number()? <= MOST {
        return Ok(());
    }
    Err(node.breach(format!("must be at most {MOST}"), "Lower it.").into())
}

/// Copilot counts billionths of a credit, in a whole number that JavaScript can hold.
pub(super) fn check_credits(node: &Node) -> Checked<()> {
    if (1.0..2_f64.powi(53)).contains(&(node.positive_number()? * 1e9).round()) {
        return Ok(());
    }
    Err(node.breach("is out of range", "Give a number from 0.000000001 to 9007199.").into())
}

pub(super) fn check_random_uuid(node: &Node) -> Checked<()> {
    const FORM: &str = "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx";
    let text = node.string()?;
    let fits = |(wanted, found): (u8, u8)| match wanted {
        b'x' => found.is_ascii_hexdigit(),
        b'y' => b"89abAB".contains(&found),
        _ => wanted == found,
    };
    if text.len() == FORM.len() && FORM.bytes().zip(text.bytes()).all(fits) {
        return Ok(());
    }
    Err(node.breach("must be a UUID of version 4", "Remove it, or give such a UUID.").into())
}
