//! The globs of `applyTo`.

use std::collections::HashMap;
use std::str::Split;

use globset::{Glob, GlobBuilder, GlobSet};

use crate::limits::{GLOB_BRACES, GLOBS_PER_QUESTION, PATTERN_BYTES};

/// Tests many lists of globs against one path, compiling each glob at most once.
pub(crate) struct PathMatcher<'a> {
    /// Absent for a path outside the root, which no glob matches.
    path: Option<&'a str>,
    compiled: HashMap<&'a str, bool>,
}

impl<'a> PathMatcher<'a> {
    pub(crate) fn new(path: Option<&'a str>) -> Self {
        Self { path, compiled: HashMap::new() }
    }

    /// Nothing if no pattern that was tried matches, and the limit left one untried.
    pub(crate) fn matches_any(&mut self, patterns: &'a [String]) -> Option<bool> {
        let Some(path) = self.path else { return Some(false) };
        let mut verdict = Some(false);
        for pattern in patterns.iter().filter(|pattern| may_match(pattern, path)) {
            if self.compiled.len() >= GLOBS_PER_QUESTION && !self.compiled.contains_key(pattern.as_str()) {
                verdict = None;
            } else if *self.compiled.entry(pattern).or_insert_with(|| matches_quickly(pattern, path)) {
                return Some(true);
            }
        }
        verdict
    }
}

/// Rules out most globs without compiling them: the plain words before the first group must be in the path, and so must
/// those of one choice in that group.
pub(super) fn may_match(pattern: &str, path: &str) -> bool {
    let has_words_of = |part: &str| plain_words(part).all(|word| path.contains(word));
    let (before_groups, rest) = at_first_group(pattern);
    let fits_group = || first_choices(rest).is_none_or(|(mut choices, _)| choices.any(has_words_of));
    pattern.starts_with('!') || (has_words_of(before_groups) && fits_group())
}

/// Each path that [`may_match`] holds one of these. The empty word is in every path.
pub(super) fn telling_words(pattern: &str) -> Vec<&str> {
    let longest = |part| plain_words(part).max_by_key(|word| word.len()).unwrap_or_default();
    let (before_groups, rest) = at_first_group(pattern);
    match (longest(before_groups), first_choices(rest)) {
        _ if pattern.starts_with('!') => vec![""],
        ("", Some((choices, _))) => choices.map(longest).collect(),
        (word, _) => vec![word],
    }
}

fn plain_words(part: &str) -> impl Iterator<Item = &str> {
    part.split(['*', '?', '/']).filter(|word| *word != ".")
}

fn at_first_group(pattern: &str) -> (&str, &str) {
    pattern.split_at(pattern.find(['[', '{', '\\']).unwrap_or(pattern.len()))
}

/// The choices of a text that starts with `{a,b}`, and what follows them. None if they hold a group or an escape.
fn first_choices(text: &str) -> Option<(Split<'_, char>, &str)> {
    let (inside, after) = text.strip_prefix('{')?.split_once('}')?;
    (!inside.contains(['[', '{', '\\'])).then(|| (inside.split(','), after))
}

fn matches_quickly(pattern: &str, path: &str) -> bool {
    has_extension_in(pattern, path).unwrap_or_else(|| matches(pattern, path))
}

/// The answer for a glob such as `**/*.ts` or `**/*.{ts,tsx}`. Most are of that form, which needs no compiling.
pub(super) fn has_extension_in(pattern: &str, path: &str) -> Option<bool> {
    // All three reach into every folder, since the base name is tried too.
    let listed = ["**/*.", "**.", "*."].into_iter().find_map(|start| pattern.strip_prefix(start));
    let listed = listed.filter(|_| pattern.len() <= PATTERN_BYTES)?;
    let extensions = match first_choices(listed) {
        Some((choices, "")) => choices.collect(),
        _ => vec![listed],
    };
    let is_plain = |extension: &&str| extension.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'.');
    let has = |extension: &&str| path.strip_suffix(extension).is_some_and(|stem| stem.ends_with('.'));
    extensions.iter().all(is_plain).then(|| extensions.iter().any(has))
}

/// Whether a pattern matches a path below the root, written with `/`.
///
/// Copilot tries the path and then its base name, and `!` negates each try (cases/instructions/scoped-patterns,
/// cases/instructions/negated-patterns).
fn matches(pattern: &str, path: &str) -> bool {
    let positive = pattern.trim_start_matches('!');
    let negated = (pattern.len() - positive.len()) % 2 == 1;
    let subjects = [path, base_name(path)];
    let set = compile(positive).and_then(|glob| GlobSet::new([glob]).ok());
    set.is_some_and(|set| subjects.iter().any(|subject| set.is_match(subject) != negated))
}

pub(super) fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Whether a glob matches the whole of a path that is written with `/`.
pub(crate) fn matches_whole(pattern: &str, path: &str) -> bool {
    compile(pattern).and_then(|glob| GlobSet::new([glob]).ok()).is_some_and(|set| set.is_match(path))
}

/// Why a pattern does not do what it seems to.
pub(crate) struct Flaw {
    /// It goes on from "the pattern".
    pub(crate) cause: &'static str,
    pub(crate) fix: &'static str,
    /// The pattern that is meant, where that is clear. It may be several, with commas between them.
    pub(crate) mended: Option<String>,
    /// Whether that takes more files than are meant.
    pub(crate) widens: bool,
}

/// cases/instructions/scoped-patterns
pub(crate) fn flaw(pattern: &str) -> Option<Flaw> {
    let mut flaw = first_flaw(pattern)?;
    // Each round removes one flaw, and a pattern has few.
    for _ in 0..4 {
        let Some(next) = flaw.mended.as_deref().filter(|mended| !has_outer_comma(mended)).and_then(first_flaw) else {
            break;
        };
        flaw.mended = next.mended;
    }
    // After a comma, `!GLOB` would match every file that GLOB does not.
    if flaw.mended.iter().flat_map(|mended| mended.split(',')).any(|part| part.trim_start().starts_with('!')) {
        let fix = "Separate patterns with commas, and remove those that start with `!`, which exclude nothing.";
        return Some(Flaw { fix, mended: None, ..flaw });
    }
    let mended = flaw.mended.filter(|mended| !mended.is_empty());
    // A pattern without a `/` is also tried on the name of a file in any folder.
    let leaves_the_root = |mended: &String| pattern.contains('/') && !mended.contains('/') && mended != "**";
    Some(Flaw { widens: mended.as_ref().is_some_and(leaves_the_root), mended, ..flaw })
}

/// What word processors and chat programs put around a pattern. YAML takes none of them for a quote.
pub(crate) const FALSE_QUOTES: [char; 8] = ['“', '”', '„', '‘', '’', '«', '»', '`'];

/// Words that are meant as every file.
const EVERYTHING: [&str; 6] = ["all", "all files", "always", "any", "everything", "global"];

fn is_regular_expression(pattern: &str) -> bool {
    pattern.starts_with('^') || pattern.ends_with('$') || pattern.contains(".*\\.") || pattern.contains(".+\\.")
}

/// `*.[ts,tsx]`, or a whole list in one string.
fn has_list_in_brackets(pattern: &str) -> bool {
    pattern.split_once('[').and_then(|(_, rest)| rest.split_once(']')).is_some_and(|(inside, _)| inside.contains(','))
}

/// cases/instructions/pattern-groups
fn has_group(pattern: &str) -> bool {
    ["!(", "+(", "?(", "*("].iter().any(|mark| pattern.contains(mark))
}

fn has_outer_comma(pattern: &str) -> bool {
    pattern.contains(',') && !pattern.contains(['{', '['])
}

/// For each space, whether it stands between two patterns. That in `**/Test Data/**` or `**/* Tests/**` is part of a name.
fn spaces_that_separate(pattern: &str) -> impl Iterator<Item = bool> {
    let names_no_folder = !pattern.contains('/');
    pattern.split(' ').zip(pattern.split(' ').skip(1)).map(move |(left, right)| {
        let ends_a_pattern = match left.rsplit('/').next().unwrap_or_default() {
            "*" => !right.starts_with(char::is_uppercase),
            name => ["", "**"].contains(&name) || name.contains("*.") || (name.contains('.') && right.starts_with('*')),
        };
        right.starts_with("**/")
            || (right.starts_with('*') && names_no_folder)
            || (ends_a_pattern && right.contains('*'))
    })
}

/// `*.ts|tsx` as `*.{ts,tsx}`.
fn with_extensions_in_braces(pattern: &str) -> Option<String> {
    let (start, extensions) = pattern.split_once("*.")?;
    let are_words = extensions
        .split('|')
        .all(|one| !one.is_empty() && one.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()));
    are_words.then(|| format!("{start}*.{{{}}}", extensions.replace('|', ",")))
}

fn first_flaw(pattern: &str) -> Option<Flaw> {
    let from_root = pattern.strip_prefix("${workspaceFolder}/").or(pattern.strip_prefix('/'));
    let (cause, fix, mended) = match pattern {
        _ if pattern.starts_with('!') => {
            ("excludes nothing: it adds other files to the match", "Remove it, and narrow the other patterns.", None)
        }
        _ if pattern.starts_with(FALSE_QUOTES) || pattern.ends_with(FALSE_QUOTES) => (
            "never matches: only straight quotes count as quotes, so these are part of it",
            "Put one pair of straight quotes around all the patterns.",
            Some(pattern.replace(FALSE_QUOTES, "")),
        ),
        _ if EVERYTHING.iter().any(|word| word.eq_ignore_ascii_case(pattern)) => {
            ("matches only a file of that name", "Write `**` for every file.", Some("**".into()))
        }
        _ if is_regular_expression(pattern) => {
            ("never matches: it is no glob, but a regular expression", "Write a glob, such as `**/*.ts`.", None)
        }
        _ if pattern.starts_with("../") || pattern.starts_with("~/") || pattern.get(1..3) == Some(":/") => (
            "never matches: paths are relative to the root",
            "Start it at the root of the repository, not at this file or outside.",
            pattern.starts_with("../").then(|| pattern.trim_start_matches("../").to_owned()),
        ),
        _ if pattern.starts_with("\\*\\*") || pattern.contains("/\\*") => (
            "never matches: `\\*` stands for a star itself",
            "Remove the backslashes.",
            Some(pattern.replace('\\', "")),
        ),
        _ if from_root.is_some() => (
            "never matches: paths are relative to the root",
            "Remove the leading `/`, and all before it.",
            from_root.map(str::to_owned),
        ),
        _ if pattern.ends_with('/') => {
            ("never matches: it names a folder", "Add `**` after the `/`.", Some(format!("{pattern}**")))
        }
        _ if pattern.split('\\').skip(1).any(|rest| rest.starts_with(|c: char| c == '*' || c.is_alphanumeric())) => {
            ("never matches: `\\` is no separator", "Use `/`.", Some(pattern.replace('\\', "/")))
        }
        _ if pattern.contains(';') => {
            ("never matches: `;` is no separator", "Separate patterns with commas.", Some(pattern.replace(';', ",")))
        }
        _ if pattern.contains('|') && pattern.contains('(') => {
            let braced = pattern.replace("@(", "(").replace('(', "{").replace(')', "}").replace('|', ",");
            let is_simple = pattern.matches('(').count() == 1 && !has_group(pattern);
            ("never matches: `(a|b)` is not supported", "Use `{a,b}`.", is_simple.then_some(braced))
        }
        _ if has_group(pattern) => {
            ("never matches: a group such as `?(x)` is not supported", "List the forms, as in `*.{ts,tsx}`.", None)
        }
        _ if pattern.starts_with("**/_.") => {
            ("matches only a file called `_`, which is what formatters make of a `*`", "Write `*` for the `_`.", None)
        }
        _ if pattern.contains('|') && with_extensions_in_braces(pattern).is_some() => {
            ("never matches: `a|b` is not supported", "Use `{a,b}`.", with_extensions_in_braces(pattern))
        }
        _ if pattern.contains(['|', '，', '\n']) => (
            "never matches: only a plain comma separates patterns",
            "Separate patterns with commas.",
            Some(pattern.split(['|', '，', '\n']).map(str::trim).collect::<Vec<_>>().join(",")),
        ),
        _ if has_list_in_brackets(pattern) => (
            "takes `[a,b]` for one character",
            "Use `{a,b}`, or separate whole patterns with commas.",
            Some(match pattern.strip_prefix('[').and_then(|list| list.strip_suffix(']')) {
                Some(list) => list.replace(['"', '\''], ""),
                None => pattern.replace('[', "{").replace(']', "}"),
            }),
        ),
        _ if pattern.contains("/**.") && !pattern.contains("**/**.") => (
            "matches nothing in subfolders: `**` does so only as a whole name",
            "Write `**/*.` in place of `**.`.",
            Some(pattern.replace("/**.", "/**/*.")),
        ),
        _ if pattern.contains("*. ") => {
            ("takes the space after the dot for part of a name", "Remove it.", Some(pattern.replace("*. ", "*.")))
        }
        _ if has_outer_comma(pattern) && !pattern.contains("\\,") => (
            "never matches: an item of a list is not split at its commas",
            "Give each pattern an item of its own.",
            None,
        ),
        _ if pattern.contains('{') && pattern.contains(", ") => (
            "takes the space after a comma for part of a name",
            "Remove the spaces in the braces.",
            Some(pattern.replace(", ", ",")),
        ),
        _ if spaces_that_separate(pattern).any(|separates| separates) => (
            "never matches: a space is no separator",
            "Separate patterns with commas.",
            // In `My Docs *.md` or `src/ *.ts`, a space may as well belong to a name or be one too many.
            (spaces_that_separate(pattern).all(|separates| separates)
                && pattern.split(' ').all(|part| part.contains('*') && !part.ends_with('/')))
            .then(|| pattern.replace(' ', ", ")),
        ),
        _ if pattern.starts_with(['"', '\'']) || pattern.ends_with(['"', '\'']) => {
            ("never matches: its quotes are part of it", "Put one pair of quotes around all the patterns.", None)
        }
        _ if (pattern.len() > PATTERN_BYTES || pattern.contains(['[', '{'])) && compile(pattern).is_none() => (
            "never matches: it is malformed or too large",
            "Close each `[` and `{`, or use several shorter patterns.",
            None,
        ),
        _ => return None,
    };
    Some(Flaw { cause, fix, mended, widens: false })
}

pub(super) fn compile(pattern: &str) -> Option<Glob> {
    if pattern.len() > PATTERN_BYTES || pattern.matches('{').count() > GLOB_BRACES {
        return None;
    }
    // Copilot knows no `[[:alpha:]]`, and takes its start for a plain set of characters.
    // cases/instructions/glob-without-posix-classes
    let pattern = pattern.strip_prefix("./").unwrap_or(pattern).replace("[[:", "[:[");
    let mut builder = GlobBuilder::new(&pattern);
    builder.literal_separator(true).empty_alternates(true).backslash_escape(true).build().ok()
}

#[cfg(test)]
mod tests {
    use super::{PathMatcher, matches};

    #[test]
    fn the_shortcuts_agree_with_a_compiled_glob() {
        let heads = ["**/*.", "**/*", "**/", "*.", "**.", "src/", "!**/*.", "./", ""];
        let groups = [
            "ts",
            "{ts,js}",
            "{d.ts,}",
            "{t?,*x}",
            "{js,{ts,md}}",
            "{[jt]s,md}",
            r"{\},ts}",
            "{ts",
            "{**,x}",
            "{a/b,.}",
        ];
        let tails = ["", "x", "/**", "}", ".{ts,md}"];
        let paths =
            ["a.ts", "src/a.d.ts", "a.tsx", "ts", ".ts", "a.", "a.TS", "a.js/b", "a/b", "src/ts", "a.js.md", "a.}"];
        let mut matched = 0;
        for pattern in heads.iter().flat_map(|head| groups.map(|group| format!("{head}{group}"))) {
            for patterns in tails.map(|tail| [format!("{pattern}{tail}")]) {
                for path in paths {
                    let compiled = matches(&patterns[0], path);
                    assert_eq!(
                        PathMatcher::new(Some(path)).matches_any(&patterns),
                        Some(compiled),
                        "{patterns:?} {path}"
                    );
                    matched += usize::from(compiled);
                }
            }
        }
        assert!(matched > 500, "{matched}");
    }
}
