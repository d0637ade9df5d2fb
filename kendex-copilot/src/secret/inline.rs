//! The secrets inside one value, such as a command line or a URL.

use std::ops::Range;

use super::Secrets;
use super::names::{is_known_token, is_reference, is_variable_name, names_credential};

/// Flags whose argument is a header or a login, whatever it is called.
pub(super) const HEADER_FLAGS: [&str; 3] = ["-H", "--header", "--headers"];
pub(super) const LOGIN_FLAGS: [&str; 2] = ["-u", "--user"];

/// Whether the argument after this one is secret.
pub(crate) fn takes_secret(flag: &str) -> bool {
    HEADER_FLAGS.contains(&flag)
        || LOGIN_FLAGS.contains(&flag)
        || (flag.starts_with("--") && !flag.contains('=') && names_credential(flag))
}

/// The passwords in URLs. A login without a password may be a token, so it counts too.
pub(crate) fn url_passwords(text: &str) -> Secrets {
    let mut secrets = Vec::new();
    let mut starts = places_of(text, "://").map(|at| at + "://".len()).peekable();
    while let Some(start) = starts.next() {
        let rest = &text[start..starts.peek().copied().unwrap_or(text.len())];
        let Some(login) = login(rest) else { continue };
        let password = password_of(login).unwrap_or(login);
        if login != "git" && !is_reference(password) {
            secrets.push(start + login.len() - password.len()..start + login.len());
        }
    }
    secrets
}

/// Where `wanted` starts in a text. Most texts are short, and to set up a search for all of it would cost more.
pub(super) fn places_of<'a>(text: &'a str, wanted: &'static str) -> impl Iterator<Item = usize> + 'a {
    let (text, wanted) = (text.as_bytes(), wanted.as_bytes());
    memchr::memchr_iter(wanted[0], text).filter(move |at| text[*at..].starts_with(wanted))
}

/// What follows the colon in `user:password`. The one in `${USER:-me}` does not end the user's name.
pub(super) fn password_of(login: &str) -> Option<&str> {
    let after_reference = login.split_once('}').filter(|_| login.starts_with("${")).map_or(login, |(_, rest)| rest);
    Some(after_reference.split_once(':')?.1)
}

/// What stands before the `@` of a URL, given the text after its `://`.
fn login(rest: &str) -> Option<&str> {
    let url = rest.split(|letter: char| letter.is_whitespace() || letter == '"').next()?;
    let authority = url.split('/').next()?;
    if let Some((login, _)) = authority.rsplit_once('@') {
        return Some(login);
    }
    // A colon that no port follows starts a password, which has a `/` in it.
    let (_, port) = authority.rsplit_once(':')?;
    let is_port = port.bytes().all(|byte| byte.is_ascii_digit()) && !port.is_empty();
    url.rsplit_once('@').map(|(login, _)| login).filter(|_| !is_port)
}

/// What follows `--token`, `TOKEN=`, `?key=`, `Authorization:` or `Bearer`, and the tokens of well-known services.
pub(crate) fn secrets(text: &str) -> Secrets {
    let mut secrets = Vec::new();
    let mut done = 0;
    for word in words(text) {
        if word.start < done {
            continue;
        }
        if is_known_token(&text[word.clone()]) {
            secrets.push(word);
        } else if let Some(value) = secret_after(text, word) {
            done = value.end;
            // The shell works out `$NAME` and `$(command)`, so they give nothing away.
            let source = &text[value.clone()];
            if !(is_reference(source)
                || source.starts_with("$(")
                || source.strip_prefix('$').is_some_and(is_variable_name))
            {
                secrets.push(value);
            }
        }
    }
    secrets
}

/// The runs of letters, digits, `-` and `_`.
pub(super) fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut end) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = end + bytes[end..].iter().position(|byte| is_in_word(*byte))?;
        end = bytes[start..].iter().position(|byte| !is_in_word(*byte)).map_or(bytes.len(), |length| start + length);
        Some(start..end)
    })
}

/// Every byte of every result is asked, so this is a table.
#[inline(always)]
pub(super) fn is_in_word(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_';
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

/// The value that the word at `word` announces as secret, if it does.
pub(super) fn secret_after(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    let name = &text[word.clone()];
    let after = text[word.end..].trim_start_matches(['"', '\'']);
    let at = |rest: &str| text.len() - rest.len();
    if let Some(rest) = after.trim_start_matches(' ').strip_prefix('=') {
        let is_in_query = text[..word.start].ends_with(['?', '&']);
        let is_secret = is_in_query || is_variable_name(name) || names_credential(name) || takes_secret(name);
        return is_secret
            .then(|| value_at(text, at(rest.trim_start_matches(' ')), text[..word.start].ends_with(['"', '\''])));
    }
    if let Some(rest) = after.strip_prefix(':').filter(|_| names_credential(name)) {
        // A header's value has spaces in it. `auth-server:latest` is no header.
        let is_header = rest.starts_with([' ', '"', '\'']) || name.eq_ignore_ascii_case("authorization");
        return is_header.then(|| value_at(text, at(rest.trim_start()), true));
    }
    if takes_secret(name) || name.eq_ignore_ascii_case("bearer") {
        // The argument may be the next item of a YAML list, which reaches to the end of its line.
        let rest = after.trim_start_matches(|letter: char| letter.is_whitespace() || letter == ',');
        let rest = on_continued_line(rest);
        let item = rest.strip_prefix("- ");
        let argument = item.unwrap_or(rest).trim_start();
        return (!argument.starts_with("--")).then(|| value_at(text, at(argument), item.is_some()));
    }
    None
}

/// What follows a backslash that ends its line, also as JSON spells that.
pub(super) fn on_continued_line(text: &str) -> &str {
    ["\\\n", "\\\r\n", r"\\\n"].iter().find_map(|end| text.strip_prefix(end)).map_or(text, str::trim_start)
}

/// The value that starts at `start`: what is in quotes, or else up to the end of the word or, with `has_spaces`, the line.
fn value_at(text: &str, start: usize, has_spaces: bool) -> Range<usize> {
    let rest = &text[start..];
    if let Some(quote) = rest.chars().next().filter(|first| ['"', '\''].contains(first)) {
        return start + 1..start + 1 + rest[1..].find(quote).unwrap_or(rest.len() - 1);
    }
    let ends = |letter: char| "\"\r\n".contains(letter) || (!has_spaces && letter.is_whitespace());
    start..start + rest.find(ends).unwrap_or(rest.len())
}
