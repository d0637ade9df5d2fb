//! Finds a credential that a server's declaration spells out, so that it is never written to a shared file.

use super::McpServerDeclaration;
use crate::diagnostic::quoted;
use crate::mask::names::{is_known_token, names_credential};

/// Where the first credential stands, in words that do not give it away.
pub(super) fn first_literal(server: &McpServerDeclaration) -> Option<String> {
    let in_env = server.env.iter().find(|(name, value)| is_literal_for(name, value) || holds_secret(value));
    let in_header = server.headers.iter().find(|(name, value)| is_literal_header(name, value) || holds_secret(value));
    if let Some((name, _)) = in_env.or(in_header) {
        return Some(format!("the value of {}", quoted(name)));
    }
    for (key, text) in [("url", &server.url), ("command", &server.command)] {
        if text.as_deref().is_some_and(holds_secret) {
            return Some(format!("a part of its `{key}`"));
        }
    }
    let is_flags_value = |at: usize, arg: &str| {
        let flag = at.checked_sub(1).map(|before| server.args[before].as_str()).unwrap_or_default();
        // `--auth oauth` picks a method, and `--no-auth` takes no value.
        let takes_credential = flag.starts_with("--") && !flag.contains('=') && !flag.ends_with("auth");
        takes_credential && !arg.starts_with('-') && is_literal_for(flag, arg)
    };
    let mut args = server.args.iter().enumerate();
    args.find(|(at, arg)| holds_secret(arg) || is_flags_value(*at, arg)).map(|(at, _)| format!("argument {}", at + 1))
}

/// Whether `name` is a credential's and `value` is the credential itself.
fn is_literal_for(name: &str, value: &str) -> bool {
    let is_switch = ["true", "false", "0", "1", "none"].iter().any(|word| value.eq_ignore_ascii_case(word));
    let is_file = [".json", ".pem", ".key", ".txt", ".yaml", ".yml"].iter().any(|ending| value.ends_with(ending));
    names_credential(name) && !starts_with_reference(without_scheme(value)) && !is_switch && !is_file
}

/// A header may put any text before the reference, as in `session=${SESSION}`.
fn is_literal_header(name: &str, value: &str) -> bool {
    is_literal_for(name, value) && !value.match_indices('$').any(|(at, _)| starts_with_reference(&value[at..]))
}

fn without_scheme(value: &str) -> &str {
    let is_scheme = |word: &str| ["bearer", "basic", "token"].iter().any(|known| word.eq_ignore_ascii_case(known));
    value.split_once(' ').filter(|(first, _)| is_scheme(first)).map_or(value, |(_, rest)| rest)
}

/// Whether a text gives a secret away, whatever it is called.
fn holds_secret(text: &str) -> bool {
    has_password_in_url(text) || has_credential_pair(text) || has_known_token(text) || text.contains("PRIVATE KEY-----")
}

/// `postgres://user:password@host`.
fn has_password_in_url(text: &str) -> bool {
    text.split("://").skip(1).any(|rest| {
        let authority = rest.split(['/', ' ']).next().unwrap_or_default();
        let Some((login, _)) = authority.rsplit_once('@') else { return false };
        // The colon of `${USER:-me}` does not end the user's name.
        let user_end = if login.starts_with("${") { login.find('}').unwrap_or(0) } else { 0 };
        let password = login[user_end..].split_once(':').map_or("", |(_, password)| password);
        !password.is_empty() && !starts_with_reference(password)
    })
}

/// `?api_key=…` in a URL, `Password=…;` in a connection string, `--token=…`, or a header as an argument or in JSON.
fn has_credential_pair(text: &str) -> bool {
    without_braces(text).split(['?', '&', ';', ',', '{']).any(|part| {
        let part = part.strip_prefix("--header=").or(part.strip_prefix("--env=")).unwrap_or(part);
        let Some((name, value)) = part.split_once(['=', ':']) else { return false };
        // In `auth-server:latest` the colon parts no name from its value.
        let is_pair = part[name.len()..].starts_with('=') || value.starts_with([' ', '"']) || name == "Authorization";
        let value = value.trim_matches([' ', '"', '\'', '}']);
        is_pair && !value.is_empty() && is_literal_for(name, value)
    })
}

/// The text with `$V` for each `${…}`, whose insides would look like a name and a value.
fn without_braces(text: &str) -> String {
    let mut pieces = text.split("${");
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |done, piece| done + "$V" + piece.split_once('}').map_or(piece, |(_, rest)| rest))
}

fn has_known_token(text: &str) -> bool {
    text.split(|letter: char| !letter.is_ascii_alphanumeric() && !"_-".contains(letter)).any(is_known_token)
}

/// Whether the text starts with `$NAME`, `${NAME}` or `${NAME:-default}`, the forms that Copilot expands.
fn starts_with_reference(text: &str) -> bool {
    let Some(rest) = text.strip_prefix('$') else { return false };
    let name = rest.strip_prefix('{').unwrap_or(rest);
    let after = name.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric() || letter == '_');
    name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && (!rest.starts_with('{') || after.starts_with('}') || after.starts_with(":-"))
}
