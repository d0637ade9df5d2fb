//! A plugin's manifest and a marketplace's catalog. In a catalog, one breach costs every plugin of the marketplace.

use super::servers::SERVER;
use crate::diagnostic::{Fault, Repair};
use crate::rules::Rules;
use crate::syntax::Shape::{self, Any, Bool, Either, Hooks, ListOf, MapOf, Null, Object, OneOf, Refined, Text, Texts};
use crate::syntax::{Checked, Fields, Keys, Node, key, repair};

const NAME_BYTES: usize = 64;

/// Copilot passes over one of the first four if it is no text.
#[rustfmt::skip]
pub(crate) const MANIFEST: Keys = &[
    key("$schema", Any, "The schema. That of Agent Plugins makes Copilot hold the plugin to that format."),
    key("name", Any, "The plugin's name."),
    key("version", Any, "The plugin's version."),
    key("description", Any, "What the plugin is for."),
    key("skills", Either(&[Text, Texts, PATHS, Null]), "The folders of its skills, in place of `skills`."),
    key("commands", Either(&[Text, Texts, PATHS, Null]), "The folders of its commands, in place of `commands`."),
    key("agents", Either(&[Text, Texts, PATHS, Null]), "The folders of its agents, in place of `agents`."),
    key("hooks", Either(&[Text, Hooks]), "The path of its hook file, or its hooks by event."),
    key("mcpServers", Either(&[Text, MapOf(&SERVER)]), "The path of its file of MCP servers, or its servers by name."),
    key("lspServers", Either(&[Text, MapOf(&super::lsp::SERVER)]), "The path of its file of language servers, or those by name."),
    key("extensions", Either(&[Text, Texts, MapOf(&Any), Null]), "The folders of its extensions, in place of `extensions`."),
];

const PATHS: Shape = Object(&[
    key("paths", Texts, "Folders to read beside the usual one.").required(),
    key("exclusive", Bool, "If true, the usual folder is not read."),
]);

pub(crate) const CATALOG: Keys = &[
    key("name", Text, "The marketplace's name, which follows the `@` in `enabledPlugins`.").required(),
    key("owner", Object(PERSON), "Who keeps the marketplace.").required(),
    key("metadata", Object(METADATA), "More about the marketplace."),
    key("plugins", ListOf(&ENTRY), "Its plugins.").required(),
];

pub(crate) const METADATA: Keys = &[
    key("version", Text, "The catalog's version."),
    key("description", Text, "What the marketplace is for."),
    key("pluginRoot", Text, "The folder that the paths of plugins start at."),
];

#[rustfmt::skip]
pub(crate) const ENTRY: Shape = Object(&[
    key("name", Text, "The plugin's name, of letters, digits, `-` and `.`.").required(),
    key("source", Either(&[Text, Object(SOURCE)]), "The plugin's folder, or the repository that holds it.").required(),
    key("version", Text, "The plugin's version."),
    key("description", Text, "What the plugin is for."),
    key("license", Text, "Its licence."),
    key("category", Text, "The category to list it under."),
    key("logo", Text, "Its logo."),
    key("postInstallMessage", Text, "A message to show once it is installed."),
    key("tags", Texts, "Tags to find it by."),
    key("keywords", Texts, "Words to find it by."),
    key("strict", Bool, "Whether the plugin must have a manifest of its own."),
    key("author", Refined(&Object(PERSON), check_author), "Who wrote it."),
    key("homepage", URL, "The URL of its home page."),
    key("repository", URL, "The URL of its source."),
    key("skills", PLACES, "The folders of its skills."),
    key("agents", PLACES, "The folders of its agents."),
    key("commands", PLACES, "The folders of its commands."),
    key("extensions", PLACES, "The folders of its extensions."),
    key("rules", PLACES, "The folders of its rules."),
    key("outputStyles", Either(&[Text, Texts]), "The folders of its output styles."),
    key("hooks", Either(&[Text, Hooks]), "The path of its hook file, or its hooks by event."),
    key("mcpServers", Either(&[Text, MapOf(&Any)]), "The path of its file of MCP servers, or its servers by name."),
    key("lspServers", Either(&[Text, MapOf(&Any)]), "The path of its file of language servers, or those by name."),
]);

const PERSON: Keys = &[key("name", Text, "Their name.").required(), key("email", Text, "Their e-mail address.")];

const SOURCE: Keys = &[
    key("source", OneOf(&["github", "url", "git-subdir"]), "The kind of repository.").required(),
    key("repo", Any, "For `github`: the repository, as `OWNER/NAME`."),
    key("url", Any, "For `url` and `git-subdir`: the repository's URL."),
    key("path", Text, "The plugin's folder in the repository."),
    key("ref", Text, "The branch or tag to use."),
    key("sha", Refined(&Text, check_commit), "The whole hash of the commit to use."),
];

const PLACES: Shape = Refined(&Either(&[Text, Texts, PATHS]), check_places);
const URL: Shape = Refined(&Text, check_url);

fn check_url(node: &Node) -> Checked<()> {
    text_that(node, |text| url::Url::parse(text).is_ok(), "must be a whole URL").map(drop)
}

fn check_author(node: &Node) -> Checked<()> {
    check_person(node).and(node.member("url").map_or(Ok(()), |url| url.read(check_url)))
}

/// Whether a catalog accepts this as its own name or as a plugin's.
pub(crate) fn is_name(name: &str) -> bool {
    (1..=NAME_BYTES).contains(&name.len()) && consists_of(name, "-.")
}

pub(crate) fn read_name(node: &Node) -> Checked<String> {
    let rule = format!("must be 1 to {NAME_BYTES} letters, digits, `-` or `.`");
    node.string_that(is_name, &rule, "Use a name such as `my-tools`, with no space or accent.")
}

pub(crate) fn check_person(node: &Node) -> Checked<()> {
    if node.as_str().is_some() {
        let fault = Fault { fix: "Write `{\"name\": …}`.".into(), ..node.mismatch("a map") };
        return Err(fault.repaired_by(repair::wrap_in_map(node, "name")).into());
    }
    node.map()?;
    let mut fields = Fields::of(node, Object(PERSON));
    fields.required("name", Node::string);
    fields.optional("email", |node| text_that(node, |text| text.is_empty() || is_email(text), "must be an address"));
    fields.finish().map(drop)
}

pub(crate) fn check_source(node: &Node, rules: Rules) -> Checked<()> {
    if !node.is_map() {
        return Text.check(node);
    }
    let kinds: &[_] = if rules.subfolder_sources { &["github", "url", "git-subdir"] } else { &["github", "url"] };
    let is_repository = |text: &str| text.split('/').count() == 2 && !text.split('/').any(str::is_empty);
    let mut fields = Fields::of(node, Object(SOURCE));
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
    let mut checked = fields.finish().and(Object(SOURCE).check(node));
    if let (Err(faults), Some(path)) = (&mut checked, local_path(node)) {
        let (range, literal) = (node.range.clone(), crate::Value::from(path).to_string());
        faults.truncate(1);
        for fault in faults {
            fault.fix = "For a folder, give `source` its path as a string.".into();
            let splice = (range.clone(), literal.clone());
            fault.repair = Some(Repair::new(move |_| Some(vec![splice.clone()])));
        }
    }
    checked
}

/// The path of a `source` such as `{"source": "local", "path": "./kit"}`, which other programs and the settings take.
fn local_path(source: &Node) -> Option<&str> {
    let is_local = |kind: &Node| matches!(kind.as_str(), Some("local" | "directory" | "path" | "file"));
    source.get("source").or(source.get("type")).is_some_and(is_local).then(|| source.get("path")?.as_str())?
}

fn check_places(node: &Node) -> Checked<()> {
    match node.member("paths") {
        Some(_) => PATHS.check(node),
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
    node.string_that(holds, rule, "Correct it.")
}
