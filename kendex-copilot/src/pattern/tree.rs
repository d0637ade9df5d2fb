//! Tries globs on the paths of a whole repository.

use std::borrow::Cow;
use std::cell::OnceCell;

use globset::GlobSet;
use memchr::memmem;

use super::glob::{base_name, compile, has_extension_in, may_match, telling_words};
use crate::limits::{GLOB_TRIES, GLOBS_PER_QUESTION};

/// Folders whose files are not the repository's own code, so that a glob is not meant for them.
const SAMPLES: [&str; 9] = ["asset", "demo", "example", "fixture", "sample", "skill", "template", "test", "vendor"];

/// To search this many bytes for a word costs about as much as one try.
const BYTES_PER_TRY: usize = 1024;

pub(crate) struct Tree<'a> {
    paths: Vec<TreePath<'a>>,
    /// All paths in lower case, so that one search finds those that hold a word.
    joined: String,
    /// How many more times a glob may be held against a path.
    tries: usize,
}

struct TreePath<'a> {
    /// From the root, with `/`.
    text: &'a str,
    /// Where it ends in `joined`.
    end: usize,
    /// Its folders that are hidden or hold samples. Few paths are asked for them, and those by many patterns.
    aside: OnceCell<Vec<&'a str>>,
}

impl<'a> Tree<'a> {
    pub(crate) fn new(paths: &'a [String], tries: usize) -> Self {
        let mut joined = String::new();
        let add = |text: &'a String| {
            joined.extend([text, "\n"]);
            TreePath { text, end: joined.len(), aside: OnceCell::new() }
        };
        let paths = paths.iter().map(add).collect();
        Self { paths, joined: joined.to_ascii_lowercase(), tries }
    }

    /// False too once the tries have run out.
    pub(crate) fn has_none_for(&mut self, pattern: &str) -> bool {
        self.find(pattern, |path| Some(path.text.into())).is_none() && self.tries > 0
    }

    /// A pattern that differs by one common slip and does match, with a path that it matches.
    pub(crate) fn near_miss(&mut self, pattern: &str) -> Option<(String, &'a str)> {
        let pattern = pattern.trim_start_matches("./");
        let lower_case = pattern.to_ascii_lowercase();
        if let Some(path) =
            self.find(&lower_case, |path| is_own_code(path, pattern).then(|| path.text.to_ascii_lowercase().into()))
        {
            let meant = in_the_case_of(path, pattern);
            return self.find(&meant, |path| Some(path.text.into())).map(|path| (meant, path));
        }
        variants(pattern).into_iter().find_map(|meant| {
            let path = self.find(&meant, |path| is_own_code(path, pattern).then_some(path.text.into()))?;
            Some((meant, path))
        })
    }

    /// A path that matches in the form that `seen_as` gives it.
    fn find(&mut self, pattern: &str, seen_as: impl Fn(&TreePath<'a>) -> Option<Cow<'a, str>>) -> Option<&'a str> {
        let mut set = None;
        for word in telling_words(pattern).into_iter().map(str::to_ascii_lowercase) {
            self.tries = self.tries.saturating_sub(self.joined.len() / BYTES_PER_TRY);
            let (finder, mut from) = (memmem::Finder::new(&word), 0);
            while let Some(at) = finder.find(&self.joined.as_bytes()[from..]) {
                let Some(path) = self.paths.get(self.paths.partition_point(|path| path.end <= from + at)) else {
                    break;
                };
                (from, self.tries) = (path.end, self.tries.checked_sub(1)?);
                let Some(seen) = seen_as(path).filter(|seen| may_match(pattern, seen)) else { continue };
                match has_extension_in(pattern, &seen) {
                    Some(true) => return Some(path.text),
                    Some(false) => continue,
                    None => {}
                }
                if set.is_none() {
                    self.tries = self.tries.saturating_sub(GLOB_TRIES / GLOBS_PER_QUESTION);
                }
                let set = set.get_or_insert_with(|| GlobSet::new([compile(pattern)?]).ok()).as_ref()?;
                if set.is_match(&*seen) || set.is_match(base_name(&seen)) {
                    return Some(path.text);
                }
            }
        }
        None
    }
}

fn variants(pattern: &str) -> Vec<String> {
    let names: Vec<_> = pattern.split('/').collect();
    let is_word = |name: &str| !name.is_empty() && name.chars().all(char::is_alphanumeric);
    let with = |at: usize, new: String| [&names[..at], &[new.as_str()], &names[at + 1..]].concat().join("/");
    let last = names.len() - 1;
    if last == 0 {
        let extension = pattern.trim_start_matches('.');
        return if is_word(extension) {
            vec![format!("**/*.{extension}"), format!("**/{pattern}/**")]
        } else {
            Vec::new()
        };
    }
    // .NET names a folder `Shop.Domain`.
    let folders = (0..last).filter(|at| is_word(names[*at]) && names[*at].starts_with(char::is_uppercase));
    let mut variants: Vec<_> = folders.map(|at| with(at, format!("*.{}", names[at]))).collect();
    if !pattern.contains("**") && names[last].starts_with('*') {
        variants.push(with(last, format!("**/{}", names[last])));
    }
    // Next.js names a folder `[locale]`.
    if names.iter().any(|name| name.starts_with('[') && name.contains(']')) {
        variants.push(pattern.replace('[', "[[]"));
    }
    // VS Code's Local agent lets a pattern start in any folder.
    if is_word(names[0]) {
        variants.push(format!("**/{pattern}"));
    }
    variants
}

/// Whether the path is outside hidden folders and samples, or the pattern itself names those.
fn is_own_code(path: &TreePath<'_>, pattern: &str) -> bool {
    let is_aside = |name: &&str| {
        let name = name.to_ascii_lowercase();
        name.starts_with('.') || SAMPLES.iter().any(|sample| name.contains(sample))
    };
    let aside = path.aside.get_or_init(|| path.text.rsplit('/').skip(1).filter(is_aside).collect());
    aside.iter().all(|name| pattern.contains(name) && pattern.split('/').any(|own| own == *name))
}

/// The pattern with each of its plain words as the path spells it.
fn in_the_case_of(path: &str, pattern: &str) -> String {
    let is_mark = |c: char| !c.is_ascii_alphanumeric();
    let respelt = pattern.split_inclusive(is_mark).map(|piece| {
        let word = piece.trim_end_matches(is_mark);
        let spellings = || path.split(is_mark).filter(|its| its.eq_ignore_ascii_case(word));
        let spelt = spellings().find(|its| *its == word).or_else(|| spellings().next()).unwrap_or(word);
        format!("{spelt}{}", &piece[word.len()..])
    });
    respelt.collect()
}
