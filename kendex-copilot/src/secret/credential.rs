//! Of all that a mask would hide, what is surely a credential. Such a value is never written to a shared file.

use super::inline::{self, password_of};
use super::names::{is_file_of_secrets, is_known_token, is_sample, names_credential};

/// The start of a value tells whether it is spelt out, so no more is read of each.
const VALUE_BYTES: usize = 256;
/// What follows the colon in a container's `--user USER:GROUP`, unless it is a number.
const GROUPS: [&str; 6] = ["root", "node", "nobody", "nogroup", "users", "www-data"];

pub(crate) fn is_in_variable(name: &str, value: &str) -> bool {
    is_spelt_out(name, value) || is_in_text(value)
}

/// A header may put any text before the reference, as in `session=${SESSION}`.
pub(crate) fn is_in_header(name: &str, value: &str) -> bool {
    let has_reference = value.match_indices('$').any(|(at, _)| starts_with_reference(&value[at..]));
    (is_spelt_out(name, value) && !has_reference) || is_in_text(value)
}

/// `before` is the argument that stands before this one.
pub(crate) fn is_in_argument(before: &str, argument: &str) -> bool {
    (inline::takes_secret(before) && is_flags_credential(before, argument)) || is_in_text(argument)
}

/// Whether a command line, a URL or any other value gives a credential away, whatever it is called.
pub(crate) fn is_in_text(text: &str) -> bool {
    let mut passwords = inline::url_passwords(text).into_iter().filter(|secret| text[..secret.start].ends_with(':'));
    text.contains("PRIVATE KEY-----")
        || passwords.any(|password| !password.is_empty() && !starts_with_reference(&text[password]))
        || inline::words(text).any(|word| is_known_token(&text[word.clone()]) || follows_word(text, word))
}

/// Whether a file is one of secrets by its name, or is data that gives one away. Code and prose hold samples of tokens.
pub(crate) fn is_in_file(relative: &str, bytes: &[u8], is_script: bool) -> bool {
    let name = relative.rsplit('/').next().unwrap_or(relative).to_lowercase();
    let is_data = !is_script && !name.ends_with(".md") && !bytes.starts_with(b"#!");
    let text = str::from_utf8(bytes).ok().filter(|_| is_data && !is_sample(&name)).unwrap_or_default();
    let says_so = name.split('.').any(|part| ["secret", "secrets", "credentials"].contains(&part));
    let sets_a_token = |line: &str| {
        let words = Vec::from_iter(inline::words(line).map(|word| &line[word]));
        words.windows(2).any(|pair| is_known_token(pair[1]) && names_credential(pair[0]))
    };
    is_file_of_secrets(relative, bytes) || (says_so && is_in_text(text)) || text.lines().any(sets_a_token)
}

fn follows_word(text: &str, word: std::ops::Range<usize>) -> bool {
    let text = (word.end + VALUE_BYTES..text.len()).find_map(|end| text.get(..end)).unwrap_or(text);
    let is_in_reference = text[..word.start].ends_with("${");
    let Some(value) = inline::secret_after(text, word.clone()).filter(|_| !is_in_reference) else { return false };
    let (name, separator) = (&text[word.clone()], &text[word.end..value.start]);
    // Without quotes around `Bearer TOKEN`, the mask takes the first word for the whole value.
    let value = if is_scheme(&text[value.clone()]) { &text[value.start..] } else { &text[value] };
    let value = value.split(['&', ';', ',']).next().unwrap_or_default().trim_start_matches(['\\', '"', '\'']);
    match value {
        _ if value.is_empty() || value.starts_with("$(") => false,
        _ if separator.contains(['=', ':']) => is_spelt_out(name, value) || is_login(name, value),
        _ => is_flags_credential(name, value),
    }
}

/// `--auth oauth` picks a method, and `--no-auth` takes no value.
fn is_flags_credential(flag: &str, value: &str) -> bool {
    is_login(flag, value) || (!flag.ends_with("auth") && !value.starts_with('-') && is_spelt_out(flag, value))
}

/// `-u me:password`. The same flag also stands before a URL, a path, a host with its port, or a user with a group.
pub(super) fn is_login(flag: &str, value: &str) -> bool {
    let is_other = |rest: &str| {
        rest.starts_with(['/', '\\', '$']) || rest.bytes().all(|byte| byte.is_ascii_digit()) || GROUPS.contains(&rest)
    };
    inline::LOGIN_FLAGS.contains(&flag)
        && !value.starts_with("$(")
        && password_of(value).is_some_and(|rest| !is_other(rest))
}

/// Whether `name` is a credential's and `value` is the credential itself.
pub(super) fn is_spelt_out(name: &str, value: &str) -> bool {
    let is_switch = ["true", "false", "0", "1", "none"].iter().any(|word| value.eq_ignore_ascii_case(word));
    let is_file = [".json", ".pem", ".key", ".txt", ".yaml", ".yml"].iter().any(|ending| value.ends_with(ending));
    let without_scheme = value.split_once(' ').filter(|(first, _)| is_scheme(first)).map_or(value, |(_, rest)| rest);
    names_credential(name) && !starts_with_reference(without_scheme) && !is_switch && !is_file
}

pub(super) fn is_scheme(word: &str) -> bool {
    ["bearer", "basic", "token"].iter().any(|known| word.eq_ignore_ascii_case(known))
}

/// Whether the text starts with `$NAME`, `${NAME}` or `${NAME:-default}`, the forms that Copilot expands.
fn starts_with_reference(text: &str) -> bool {
    let Some(rest) = text.strip_prefix('$') else { return false };
    let name = rest.strip_prefix('{').unwrap_or(rest);
    let after = name.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric() || letter == '_');
    name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && (!rest.starts_with('{') || after.starts_with('}') || after.starts_with(":-"))
}
