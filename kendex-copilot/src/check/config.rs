//! The optional file that sets severities and leaves paths out.

use std::io;
use std::path::Path;

use super::explanation::Topic;
use crate::checkout::Checkout;
use crate::diagnostic::quoted;
use crate::files::FileSystem;
use crate::git::Patterns;
use crate::limits::FILE_BYTES;
use crate::paths::below;
use crate::syntax::json::{self, Dialect};
use crate::text::without_bom;
use crate::{Diagnostic, Error, Map, Result, Severity, Value};

/// From the root of the checkout.
const USUAL_PLACE: &str = ".github/kendex-copilot.json";

pub(super) struct Config {
    ignored: Patterns,
    /// A later one wins.
    overrides: Vec<Override>,
}

struct Override {
    /// Nothing stands for every path.
    paths: Option<Patterns>,
    /// Nothing stands for `off`.
    severities: Vec<(Topic, Option<Severity>)>,
}

/// What is wrong with the file.
type Understood<T> = std::result::Result<T, String>;

impl Config {
    /// A file that the caller names must exist.
    pub(super) fn read(files: &dyn FileSystem, root: &Path, named: Option<&Path>) -> Result<Self> {
        let usual = below(root, USUAL_PLACE);
        let path = named.unwrap_or(&usual);
        let bytes = match files.read(path, FILE_BYTES) {
            Ok(bytes) => bytes,
            Err(error) if named.is_none() && is_absent(&error) => b"{}".to_vec(),
            Err(error) => return Err(Error::io(path, &error)),
        };
        let config =
            String::from_utf8(bytes).map_err(|_| "it is not UTF-8".to_owned()).and_then(|text| Self::parse(&text));
        config.map_err(|problem| Error::invalid(format!("{} cannot be used: {problem}", path.display())).at(path))
    }

    fn parse(text: &str) -> Understood<Self> {
        let text = without_bom(text);
        let document = json::parse_object(text, Dialect::Commented).map_err(|_| "it is not a JSON object")?.to_value();
        let keys = object(&document, "the file", &["$schema", "ignore", "severity", "overrides"])?;
        let mut overrides = vec![Override { paths: None, severities: severities(keys.get("severity"))? }];
        for entry in list(keys.get("overrides"), "overrides")? {
            let keys = object(entry, "an entry of `overrides`", &["paths", "severity"])?;
            let paths = keys.get("paths").ok_or("an entry of `overrides` has no `paths`")?;
            let paths = Some(patterns(Some(paths), "paths")?);
            overrides.push(Override { paths, severities: severities(keys.get("severity"))? });
        }
        Ok(Self { ignored: patterns(keys.get("ignore"), "ignore")?, overrides })
    }

    pub(super) fn ignores(&self, checkout: &Checkout<'_>, path: &Path, is_folder: bool) -> bool {
        checkout.relative(path).is_some_and(|relative| self.ignored.cover(&relative, is_folder))
    }

    /// Nothing if the finding is suppressed. `relative` is its path from the root.
    pub(super) fn severity_of(&self, finding: &Diagnostic, relative: &str, is_folder: bool) -> Option<Severity> {
        if self.ignored.cover(relative, is_folder) {
            return None;
        }
        let applies = |entry: &&Override| entry.paths.as_ref().is_none_or(|paths| paths.cover(relative, is_folder));
        // The last entry that names the finding decides, and within one entry its rule wins over its code.
        let set = self.overrides.iter().rev().filter(applies).find_map(|entry| {
            let named = |is_it: &dyn Fn(Topic) -> bool| entry.severities.iter().rfind(|(topic, _)| is_it(*topic));
            named(&|topic| matches!(topic, Topic::Rule(rule) if rule.name == finding.rule))
                .or_else(|| named(&|topic| matches!(topic, Topic::Code(code) if code == finding.code)))
        });
        set.map_or(Some(finding.severity), |(_, severity)| *severity)
    }
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

fn object<'a>(value: &'a Value, what: &str, known: &[&str]) -> Understood<&'a Map> {
    let keys = value.as_map().ok_or(format!("{what} must be an object"))?;
    match keys.iter().find(|(key, _)| !known.contains(key)) {
        Some((key, _)) => Err(format!("{what} has the key {}, but the keys are `{}`", quoted(key), known.join("`, `"))),
        None => Ok(keys),
    }
}

fn list<'a>(value: Option<&'a Value>, key: &str) -> Understood<&'a [Value]> {
    value.map_or(Some(&[][..]), Value::as_list).ok_or(format!("`{key}` must be a list"))
}

fn patterns(value: Option<&Value>, key: &str) -> Understood<Patterns> {
    let mut lines = Vec::new();
    for entry in list(value, key)? {
        let line = entry.as_str().ok_or(format!("`{key}` must be a list of strings"))?;
        if !Patterns::is_valid(line) || line.starts_with("./") {
            return Err(format!("{} in `{key}` is no pattern in the syntax of `.gitignore`", quoted(line)));
        }
        lines.push(line);
    }
    Ok(Patterns::new(lines))
}

fn severities(value: Option<&Value>) -> Understood<Vec<(Topic, Option<Severity>)>> {
    let Some(value) = value else { return Ok(Vec::new()) };
    let entry = |(name, severity): (&str, &Value)| {
        let severity = match severity.as_str() {
            Some("off") => None,
            Some("info") => Some(Severity::Info),
            Some("warning") => Some(Severity::Warning),
            Some("error") => Some(Severity::Error),
            _ => return Err(format!("the severity of {} must be `off`, `info`, `warning` or `error`", quoted(name))),
        };
        Ok((Topic::named(name)?, severity))
    };
    value.as_map().ok_or("`severity` must be an object of rules and codes")?.iter().map(entry).collect()
}
