//! The file of a hook or an agent as data, and its text once that data has changed.

use crate::Value;
use crate::render::InstallFile;
use crate::syntax::frontmatter::{self, Frontmatter};
use crate::syntax::json::{self, Dialect};
use crate::syntax::{Node, yaml};

use super::words::spliced;

fn parse(path: &str, text: &str) -> Option<Node> {
    match path.ends_with(".md") {
        true => Frontmatter::find(text).and_then(|found| found.parse()).ok(),
        false => json::parse_object(text, Dialect::Loose).ok(),
    }
}

/// `Null` for a file that does not parse, which is refused when it is judged.
pub(super) fn read(file: &InstallFile) -> Value {
    parse(&file.path, &file.lossy_text()).map_or(Value::Null, |node| node.to_value())
}

/// The file with these keys. Of an agent, the keys that have not changed keep their text.
pub(super) fn write(file: &InstallFile, keys: Value) -> InstallFile {
    let (text, Value::Map(members)) = (file.lossy_text(), keys.clone()) else { return file.clone() };
    let content = match Frontmatter::find(&text).ok().filter(|_| file.path.ends_with(".md")) {
        None => json::write(members),
        Some(old) => with_changed_keys(&text, &old, &keys)
            // An anchor, or a map in braces, ties one key's text to another's.
            .filter(|new| parse(&file.path, new).is_some_and(|node| node.to_value() == keys))
            .unwrap_or_else(|| frontmatter::write(members, old.body)),
    };
    InstallFile { content, base64: false, ..file.clone() }
}

fn with_changed_keys(text: &str, old: &Frontmatter, keys: &Value) -> Option<String> {
    let node = old.parse().ok()?;
    let line_start = |at: usize| Some(text.get(..at)?.rfind('\n')? + 1);
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let mut splices = Vec::new();
    for (index, member) in node.members().iter().enumerate() {
        let new = keys.get(&member.key)?;
        if *new != member.value.to_value() {
            let next = node.members().get(index + 1);
            let end = next.map_or(Some(old.range().end), |next| line_start(next.key_range.start))?;
            let lines = yaml::write(&[(member.key.as_str(), new.clone())].into_iter().collect());
            let lines = if next.is_some() { &lines } else { lines.strip_suffix('\n')? };
            splices.push((line_start(member.key_range.start)?..end, lines.replace('\n', line_end)));
        }
    }
    Some(spliced(text, splices))
}
