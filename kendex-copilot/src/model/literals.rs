//! The variables that a value of a server or a hook names.

/// The upper-case variables that a value surely means: `${NAME}`, or `$NAME` at the start of a word.
pub(crate) fn variables_in(value: &str) -> impl Iterator<Item = &str> {
    value.match_indices('$').filter_map(|(at, _)| {
        let rest = &value[at + 1..];
        let braced = rest.strip_prefix('{');
        let tail = braced.unwrap_or(rest);
        let after = tail.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let is_whole = match braced {
            Some(_) => after.starts_with('}'),
            None => {
                (at == 0 || value[..at].ends_with([' ', '=', ':']))
                    && (after.is_empty() || after.starts_with(['/', ':', ' ']))
            }
        };
        Some(&tail[..tail.len() - after.len()]).filter(|name| is_whole && is_variable(name))
    })
}

/// The name and the default that follow a `$`, as in `NAME`, `{NAME}` or `{NAME:-default}`, and the rest of the text.
pub(crate) fn variable_after_sign(text: &str) -> (&str, Option<&str>, &str) {
    let name_end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len());
    let braced = text.strip_prefix('{').and_then(|inner| inner.split_once('}'));
    let (inside, rest) = braced.unwrap_or(text.split_at(name_end));
    inside.split_once(":-").map_or((inside, None, rest), |(name, default)| (name, Some(default), rest))
}

pub(crate) fn is_variable(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
}
