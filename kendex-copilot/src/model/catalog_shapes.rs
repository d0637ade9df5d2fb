//! What Copilot asks of a catalog's values. One breach costs every plugin of the marketplace.

use crate::rules::Rules;
use crate::syntax::Shape::{self, Bool, Custom, Object, Text, Texts};
use crate::syntax::{Checked, Fields, Node};

const NAME_BYTES: usize = 64;

/// An entry, less its name and source.
pub(super) const ENTRY: Shape = Object(&[
    (Text, &["version", "description", "license", "category", "logo", "postInstallMessage"]),
    (Texts, &["tags", "keywords"]),
    (Bool, &["strict"]),
    (Custom(|node| check_person(node).and(Object(&[(URL, &["url"])]).check(node))), &["author"]),
    (URL, &["homepage", "repository"]),
    (Custom(check_places), &["skills", "agents", "commands", "extensions", "rules"]),
    (Custom(|node| node.string_or_strings().map(drop)), &["outputStyles"]),
    (Custom(|node| if node.is_map() { Ok(()) } else { Text.check(node) }), &["hooks", "mcpServers", "lspServers"]),
]);
const URL: Shape =
    Custom(|node| text_that(node, |text| url::Url::parse(text).is_ok(), "must be a whole URL").map(drop));
const REVISION: Shape = Object(&[(Text, &["ref", "path"]), (Custom(check_commit), &["sha"])]);

pub(super) fn read_name(node: &Node) -> Checked<String> {
    let is_name = |name: &str| (1..=NAME_BYTES).contains(&name.len()) && consists_of(name, "-.");
    text_that(node, is_name, &format!("must be 1 to {NAME_BYTES} letters, digits, `-` or `.`"))
}

pub(super) fn check_person(node: &Node) -> Checked<()> {
    node.map()?;
    let mut fields = Fields::new(node);
    fields.required("name", Node::string);
    fields.optional("email", |node| text_that(node, |text| text.is_empty() || is_email(text), "must be an address"));
    fields.finish().map(drop)
}

pub(super) fn check_source(node: &Node, rules: Rules) -> Checked<()> {
    if !node.is_map() {
        return Text.check(node);
    }
    let kinds: &[_] = if rules.subfolder_sources { &["github", "url", "git-subdir"] } else { &["github", "url"] };
    let is_repository = |text: &str| text.split('/').count() == 2 && !text.split('/').any(str::is_empty);
    let mut fields = Fields::new(node);
    match fields.required("source", |kind| kind.one_of(kinds)).as_str() {
        "github" => drop(fields.required("repo", |node| text_that(node, is_repository, "must be `OWNER/NAME`"))),
        "url" => fields.required("url", |node| URL.check(node)),
        "git-subdir" => {
            fields.required(
                "url",
                |node| if node.as_str().is_some_and(is_repository) { Ok(()) } else { URL.check(node) },
            );
            fields.required("path", |node| text_that(node, |path| !path.is_empty(), "must name a folder"));
        }
        _ => {}
    }
    fields.finish().and(REVISION.check(node))
}

fn check_places(node: &Node) -> Checked<()> {
    match node.member("paths") {
        Some(_) => Object(&[(Texts, &["paths"]), (Bool, &["exclusive"])]).check(node),
        None => node.string_or_strings().map(drop),
    }
}

fn check_commit(node: &Node) -> Checked<()> {
    let is_hash = |text: &str| text.len() == 40 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    text_that(node, is_hash, "must be a commit's whole hash").map(drop)
}

fn is_email(text: &str) -> bool {
    let Some((user, host)) = text.split_once('@') else { return false };
    let Some((domain, top)) = host.rsplit_once('.') else { return false };
    user.split('.').all(|part| !part.is_empty() && consists_of(part, "_'+-"))
        && domain.split('.').all(|label| !label.is_empty() && !label.starts_with('-') && consists_of(label, "-"))
        && top.len() > 1
        && top.bytes().all(|byte| byte.is_ascii_alphabetic())
}

fn consists_of(text: &str, punctuation: &str) -> bool {
    text.chars().all(|c| c.is_ascii_alphanumeric() || punctuation.contains(c))
}

fn text_that(node: &Node, holds: impl Fn(&str) -> bool, rule: &str) -> Checked<String> {
    Some(node.string()?).filter(|text| holds(text)).ok_or_else(|| node.breach(rule, "Correct it.").into())
}
