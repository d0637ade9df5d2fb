//! One configuration file: a repository's own, or that of its organization.

use std::io;
use std::ops::Range;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::de::value::{self, StrDeserializer};

use super::explanation::Topic;
use super::{FailOn, StaleEntry, fingerprint};
use crate::diagnostic::{Fault, Lines, nearest, quoted};
use crate::files::FileSystem;
use crate::git::{PatternTable, Patterns};
use crate::limits::FILE_BYTES;
use crate::paths::below;
use crate::syntax::Node;
use crate::syntax::json::{self, Dialect};
use crate::text::as_saved;
use crate::{Diagnostic, Error, Platform, Result, Severity};

/// From the root of the checkout.
pub(super) const USUAL_PLACE: &str = ".github/kendex-copilot.json";
const KEYS: &[&str] = &["$schema", "ignore", "severity", "overrides", "suppress", "failOn", "platforms"];
const ORGANIZATIONS_KEYS: &[&str] = &["waivable"];

pub(super) struct Config {
    pub(super) ignored: Patterns,
    severities: Severities,
    /// A later one wins.
    overrides: PatternTable<Severities>,
    /// Sorted by path.
    suppressions: Vec<Suppression>,
    /// The place among those of each whose path is a pattern.
    patterned: PatternTable<usize>,
    pub(super) fail_on: Option<FailOn>,
    pub(super) platforms: Vec<Platform>,
    /// What an organization leaves to its repositories.
    waivable: Vec<Topic>,
}

/// Nothing stands for `off`.
type Severities = Vec<(Topic, Option<Severity>)>;

struct Suppression {
    topic: Topic,
    path: String,
    fingerprint: Option<String>,
    is_used: bool,
}

/// A finding, with where it is in the checkout.
pub(super) struct Placed<'a> {
    pub(super) finding: &'a Diagnostic,
    /// Its path from the root, with `/`.
    pub(super) relative: &'a str,
    pub(super) is_folder: bool,
}

/// What is wrong with the file, and where.
struct Slip(Range<usize>, String);

type Understood<T> = std::result::Result<T, Slip>;

impl Config {
    /// A file that the caller names must exist.
    pub(super) fn of_repository(files: &dyn FileSystem, root: &Path, named: Option<&Path>) -> Result<Self> {
        let usual = below(root, USUAL_PLACE);
        let path = named.unwrap_or(&usual);
        match files.read(path, FILE_BYTES) {
            Err(error) if named.is_none() && is_absent(&error) => Self::read(path, Ok(b"{}".to_vec()), KEYS),
            bytes => Self::read(path, bytes, KEYS),
        }
    }

    pub(super) fn of_organization(files: &dyn FileSystem, path: &Path) -> Result<Self> {
        Self::read(path, files.read(path, FILE_BYTES), &[KEYS, ORGANIZATIONS_KEYS].concat())
    }

    fn read(path: &Path, bytes: io::Result<Vec<u8>>, keys: &[&str]) -> Result<Self> {
        let bytes = bytes.map_err(|error| Error::io(path, &error))?;
        let text = as_saved(&bytes);
        Self::parse(&text, keys).map_err(|Slip(range, problem)| {
            let line = Lines::new(&text).span(&range).start.line;
            Error::invalid(format!("{} cannot be used: line {line}: {problem}", path.display())).at(path)
        })
    }

    fn parse(text: &str, keys: &[&str]) -> Understood<Self> {
        let document =
            json::parse_object(text, Dialect::Commented).map_err(|Fault { range, cause, .. }| Slip(range, cause))?;
        let file = object(&document, "the file", keys)?;
        let (severities, overrides) = (severities(file)?, PatternTable::new(each(file, "overrides", one_override)?));
        let mut suppressions = each(file, "suppress", Suppression::parse)?;
        suppressions.sort_by(|left, right| left.path.cmp(&right.path));
        let paths =
            suppressions.iter().map(|entry| &entry.path).enumerate().filter(|(_, path)| path.contains(['*', '?']));
        let patterned =
            PatternTable::new(paths.map(|(at, path)| (Patterns::new([format!("/{path}").as_str()]), at)).collect());
        Ok(Self {
            patterned,
            ignored: patterns(file, "ignore")?,
            severities,
            overrides,
            suppressions,
            fail_on: file.get("failOn").map(|node| word(node, "`failOn` must be `warning` or `error`")).transpose()?,
            platforms: each(file, "platforms", |node| word(node, "a platform must be `linux`, `macos` or `windows`"))?,
            waivable: each(file, "waivable", topic)?,
        })
    }

    /// Whether the finding's path is ignored, or the finding is suppressed.
    pub(super) fn leaves_out(&mut self, &Placed { finding, relative, is_folder }: &Placed<'_>) -> bool {
        let folders = relative.match_indices('/').map(|(end, _)| &relative[..end]);
        let by_path = folders.chain([relative]).flat_map(|path| {
            let first = self.suppressions.partition_point(|entry| entry.path.as_str() < path);
            first..self.suppressions.partition_point(|entry| entry.path.as_str() <= path)
        });
        let by_pattern = self.patterned.covering(relative, is_folder).copied();
        let mut is_suppressed = false;
        for at in Vec::from_iter(by_path.chain(by_pattern)) {
            let entry = &mut self.suppressions[at];
            if entry.topic.covers(finding) && (entry.fingerprint.is_none() || entry.fingerprint == finding.fingerprint)
            {
                (entry.is_used, is_suppressed) = (true, true);
            }
        }
        is_suppressed || self.ignored.cover(relative, is_folder)
    }

    /// The severity that this file gives the finding, in which nothing stands for `off`. It is `usual` if none is set.
    pub(super) fn severity_of(&self, placed: &Placed<'_>, usual: Option<Severity>) -> Option<Severity> {
        let &Placed { finding, relative, is_folder } = placed;
        // The last entry that names the finding decides, and within one entry its rule wins over its code.
        let set = self.overrides.covering(relative, is_folder).rev().chain([&self.severities]).find_map(|entry| {
            let named = entry.iter().filter(|(topic, _)| topic.covers(finding));
            named.max_by_key(|(topic, _)| matches!(topic, Topic::Rule(_)))
        });
        set.map_or(usual, |(_, severity)| *severity)
    }

    pub(super) fn waives(&self, finding: &Diagnostic) -> bool {
        self.waivable.iter().any(|topic| topic.covers(finding))
    }

    pub(super) fn unused_suppressions(self) -> impl Iterator<Item = StaleEntry> {
        self.suppressions.into_iter().filter(|entry| !entry.is_used).map(|entry| StaleEntry {
            rule: entry.topic.name(),
            path: entry.path,
            fingerprint: entry.fingerprint,
        })
    }
}

fn one_override(node: &Node) -> Understood<(Patterns, Severities)> {
    let entry = object(node, "an entry of `overrides`", &["paths", "severity"])?;
    entry.get("paths").ok_or_else(|| slip(entry, "an entry of `overrides` has no `paths`"))?;
    Ok((patterns(entry, "paths")?, severities(entry)?))
}

impl Suppression {
    fn parse(node: &Node) -> Understood<Self> {
        let entry = object(node, "an entry of `suppress`", &["rule", "path", "reason", "fingerprint"])?;
        let needed = |key| {
            let value = entry.get(key).filter(|value| value.as_str().is_none_or(|text| !text.trim().is_empty()));
            value.ok_or_else(|| slip(entry, format!("an entry of `suppress` has no `{key}`")))
        };
        string(needed("reason")?)?;
        let fingerprint = entry.get("fingerprint").map(|node| match string(node)? {
            own if own.len() == fingerprint::DIGITS => Ok(own.to_owned()),
            _ => Err(slip(node, "this is no `fingerprint`: copy it from `check --format json`")),
        });
        let path = path_text(needed("path")?)?.replace('\\', "/");
        let names: Vec<_> = path.split('/').filter(|name| !matches!(*name, "" | ".")).collect();
        let (topic, fingerprint) = (topic(needed("rule")?)?, fingerprint.transpose()?);
        Ok(Self { topic, path: names.join("/"), fingerprint, is_used: false })
    }
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

fn slip(node: &Node, problem: impl Into<String>) -> Slip {
    Slip(node.range.clone(), problem.into())
}

fn object<'a>(node: &'a Node, what: &str, known: &[&str]) -> Understood<&'a Node> {
    let members = node.map().map_err(|_| slip(node, format!("{what} must be an object")))?;
    let Some(stray) = members.iter().find(|member| !known.contains(&member.key.as_str())) else { return Ok(node) };
    let advice = match nearest(&stray.key, known.iter().copied()) {
        Some(meant) => format!("; did you mean `{meant}`?"),
        None => format!(", but the keys are `{}`", known.join("`, `")),
    };
    Err(Slip(stray.key_range.clone(), format!("{what} has the key {}{advice}", quoted(&stray.key))))
}

/// The items of the list under `key`, which may be absent.
fn each<'a, T>(object: &'a Node, key: &str, read: impl Fn(&'a Node) -> Understood<T>) -> Understood<Vec<T>> {
    let Some(list) = object.get(key) else { return Ok(Vec::new()) };
    list.list().map_err(|_| slip(list, format!("`{key}` must be a list")))?.iter().map(read).collect()
}

fn string(node: &Node) -> Understood<&str> {
    node.as_str().ok_or_else(|| slip(node, "this value must be a string"))
}

/// A letter that was lost in decoding does no harm in a comment, but a path with one would match nothing.
fn path_text(node: &Node) -> Understood<&str> {
    let whole = Some(string(node)?).filter(|text| !text.contains(char::REPLACEMENT_CHARACTER));
    whole.ok_or_else(|| slip(node, "this path is not UTF-8: save the file as UTF-8"))
}

fn word<T: DeserializeOwned>(node: &Node, rule: &str) -> Understood<T> {
    T::deserialize(StrDeserializer::<value::Error>::new(string(node)?)).map_err(|_| slip(node, rule))
}

fn topic(node: &Node) -> Understood<Topic> {
    Topic::named(string(node)?).map_err(|problem| slip(node, problem))
}

fn patterns(object: &Node, key: &str) -> Understood<Patterns> {
    let lines = each(object, key, |node| match path_text(node)? {
        line if Patterns::is_valid(line) && !line.starts_with("./") => Ok(line),
        line => Err(slip(node, format!("{} in `{key}` is no pattern in the syntax of `.gitignore`", quoted(line)))),
    });
    Ok(Patterns::new(lines?))
}

fn severities(object: &Node) -> Understood<Severities> {
    let Some(node) = object.get("severity") else { return Ok(Vec::new()) };
    let members = node.map().map_err(|_| slip(node, "`severity` must be an object of rules and codes"))?;
    let mut severities = Vec::new();
    for member in members {
        let topic = Topic::named(&member.key).map_err(|problem| Slip(member.key_range.clone(), problem))?;
        let rule = format!("the severity of {} must be `off`, `info`, `warning` or `error`", quoted(&member.key));
        let is_off = member.value.as_str() == Some("off");
        let severity = (!is_off).then(|| word(&member.value, &rule).map_err(|_| slip(&member.value, &rule)));
        severities.push((topic, severity.transpose()?));
    }
    Ok(severities)
}
