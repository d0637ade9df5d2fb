//! The settings whose rules no table can state.

use crate::syntax::{Checked, Fields, Node, Shape};

pub(super) fn check_marketplace(node: &Node) -> Checked<()> {
    node.map()?;
    let mut fields = Fields::new(node);
    fields.optional("autoUpdate", Node::boolean);
    fields.required("source", |source| {
        source.map()?;
        let mut fields = Fields::new(source);
        match fields.required("source", |kind| kind.one_of(&["github", "git", "directory"])).as_str() {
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

pub(super) fn check_status_line(node: &Node) -> Checked<()> {
    node.map()?;
    let mut fields = Fields::new(node);
    fields.required("command", Node::string);
    fields.optional("type", |kind| kind.one_of(&["command"]));
    fields.optional("padding", Node::number);
    fields.optional("refreshInterval", |interval| Shape::Count(2_147_483).check(interval));
    fields.finish().map(drop)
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
    let rule = node.string()?;
    let family =
        rule.trim().strip_suffix(')').and_then(|rule| rule.split_once('(')).map_or(rule.trim(), |(family, _)| family);
    if FAMILIES.iter().any(|known| known.eq_ignore_ascii_case(family)) {
        return Ok(());
    }
    Err(node
        .breach("holds a rule of an unknown family", format!("Start each rule with one of {}.", FAMILIES.join(", ")))
        .into())
}
