//! Hides the secrets in a file's text, by its parsed structure, so that lines of it can be shown.

mod json;
mod yaml;

use std::ops::Range;
use std::path::Path;

use crate::limits;
use crate::secret::text::{self, Kind};
use crate::secret::{Secrets, inline, names};
use crate::text::without_bom;

/// The text of a file with a `*` for each character that may be secret. Lines and columns stay where they are.
///
/// In JSON, YAML and frontmatter that is every value under `env`, `headers` or a key that names a credential, every
/// comment, and the credentials inside commands, arguments and URLs. In other text it is what a state masks in
/// a description.
/// `path` only tells the format, and is not read.
///
/// There is no text if the secrets cannot be told from the rest: in JSON that does not parse, and in a file such as
/// `.env` or a private key. Show no line of such a file.
///
/// ```
/// let masked = kendex_copilot::mask_secrets(".mcp.json", r#"{"db": {"env": {"DB": "hunter2"}}}"#);
/// assert_eq!(masked.unwrap(), r#"{"db": {"env": {"DB": "*******"}}}"#);
/// ```
pub fn mask_secrets(path: impl AsRef<Path>, text: &str) -> Option<String> {
    mask_up_to(path.as_ref(), text, text.len())
}

/// The same, for a caller who looks no further than the line that holds the byte `end`.
pub(crate) fn mask_up_to(path: &Path, text: &str, end: usize) -> Option<String> {
    // Text with a NUL is binary or UTF-16, in which nothing would be recognised.
    if text.len() as u64 > limits::FILE_BYTES
        || memchr::memchr(0, text.as_bytes()).is_some()
        || memchr::memmem::find(text.as_bytes(), b"PRIVATE KEY-----").is_some()
    {
        return None;
    }
    let body = without_bom(text);
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    if names::is_file_of_secrets(&name, text.as_bytes()) {
        return None;
    }
    let mut secrets = secrets_by_format(&name, body)?;
    let line_end = body.as_bytes().get(end..).and_then(|rest| memchr::memchr(b'\n', rest));
    let searched = line_end.map_or(body, |length| &body[..=end + length]);
    secrets.extend(inline::url_passwords(searched));
    secrets.extend(text::secrets(searched, Kind::Prose));
    Some(text[..text.len() - body.len()].to_owned() + &hide(body, secrets))
}

/// Any ending counts, since `mcp.json.bak` and `a.md.disabled` are what they were.
fn secrets_by_format(name: &str, text: &str) -> Option<Secrets> {
    let has_ending = |endings: &[&str]| name.split('.').skip(1).any(|ending| endings.contains(&ending));
    let is_markdown = has_ending(&["md"]);
    match text.trim_start() {
        "" => Some(Vec::new()),
        _ if has_ending(&["json", "jsonc", "json5"]) => json::secrets(text),
        _ if has_ending(&["yml", "yaml"]) => Some(yaml::secrets(text, 0..text.len())),
        start if start.starts_with("---") => Some(yaml::secrets_in_frontmatter(text)),
        // Configuration that often holds secrets, in a syntax that is not read here.
        _ if !is_markdown && has_ending(&["env", "envrc", "npmrc", "netrc", "pgpass", "pypirc", "toml", "ini"]) => None,
        start if !is_markdown && start.starts_with('{') => json::secrets(text),
        // Prose or a script, unless it happens to parse as JSON.
        _ => Some(json::secrets(text).unwrap_or_default()),
    }
}

fn hide(text: &str, mut secrets: Secrets) -> String {
    secrets.sort_by_key(|secret| secret.start);
    let (mut masked, mut done) = (String::with_capacity(text.len()), 0);
    for secret in secrets {
        let (start, end) = (secret.start.max(done), secret.end.max(done));
        masked.push_str(&text[done..start]);
        masked.extend(text[start..end].chars().map(|letter| if letter.is_ascii_whitespace() { letter } else { '*' }));
        done = end;
    }
    masked + &text[done..]
}

fn shifted(secrets: Secrets, by: usize) -> impl Iterator<Item = Range<usize>> {
    secrets.into_iter().map(move |secret| secret.start + by..secret.end + by)
}
