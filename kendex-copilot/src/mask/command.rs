//! Masks the credentials in a command that someone must judge. Whatever could be code stays in sight.

use std::ops::Range;

use super::credential::is_login;
use super::names::{is_known_token, names_credential};
use super::{hide, inline};

pub(crate) fn in_command(line: &str) -> String {
    let mut secrets = inline::secrets(line);
    secrets.retain(|secret| {
        is_known_token(&line[secret.clone()]) || announces_credential(&line[..secret.start], &line[secret.clone()])
    });
    secrets.extend(inline::url_passwords(line));
    secrets.retain(|secret: &Range<usize>| !could_run(&line[secret.clone()]));
    hide(line, secrets)
}

pub(crate) fn in_arguments(arguments: &[String]) -> Vec<String> {
    let flags = std::iter::once("").chain(arguments.iter().map(String::as_str));
    let masked = |(argument, flag): (&String, &str)| {
        let is_secret = is_login(flag, argument)
            || (flag.starts_with("--") && inline::takes_secret(flag) && !argument.starts_with('-'));
        if is_secret && !could_run(argument) { "*".repeat(argument.chars().count()) } else { in_command(argument) }
    };
    arguments.iter().zip(flags).map(masked).collect()
}

/// In a file's text `NAME=` or `-u` is enough to hide what follows. Here that could be `BASH_ENV` or Python's script.
fn announces_credential(before: &str, value: &str) -> bool {
    let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
    let name = before.trim_end_matches(|letter| !is_in_name(letter)).rsplit(|letter| !is_in_name(letter)).next();
    name.is_some_and(|name| names_credential(name) || inline::HEADER_FLAGS.contains(&name) || is_login(name, value))
}

fn could_run(text: &str) -> bool {
    text.contains(['`', ';', '|', '&', '(', '\n'])
}
