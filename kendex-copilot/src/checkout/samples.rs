//! Parts that nobody runs Copilot on where they lie: templates, examples, the fixtures of tests, and vendored copies.

use std::path::Path;

use super::is_another_programs_name;

/// A folder with one of these words in its name holds such parts.
const WORDS: [&str; 20] = [
    "archive",
    "archived",
    "backup",
    "bak",
    "boilerplate",
    "demo",
    "deprecated",
    "doc",
    "e2e",
    "eval",
    "example",
    "fixture",
    "golden",
    "mock",
    "sample",
    "scaffold",
    "snapshot",
    "template",
    "test",
    "testdata",
];

/// Where a repository keeps copies of other people's work, in lower case.
const VENDOR_FOLDERS: [&str; 9] =
    ["3rdparty", "extern", "external", "third-party", "third_party", "thirdparty", "vendor", "vendored", "vendors"];

/// The first folder of this relative path that says so.
pub(crate) fn folder_of_samples(relative: &Path) -> Option<&str> {
    let is_a_word = |word: &str| WORDS.iter().any(|own| word.trim_end_matches('s').eq_ignore_ascii_case(own));
    // In `test-runner` or `docs-site` the word only says what a package is about.
    let says_so = |name: &&str| {
        let last_word = name.trim_matches('_').rsplit(['-', '_', '.']).next().unwrap_or_default();
        let is_another_programs =
            name.strip_prefix('.').or(name.strip_prefix("dot_")).is_some_and(is_another_programs_name);
        is_a_word(last_word) || is_another_programs || name.contains("{{") || ["test-data", "test_data"].contains(name)
    };
    relative.iter().filter_map(|name| name.to_str()).find(says_so)
}

/// The name in the path of an item that marks it as a form to copy and fill in. `pr-template` may be a real skill.
pub(crate) fn blank_form_in(relative: &Path) -> Option<&str> {
    let says_so = |name: &&str| {
        let name = name.to_ascii_lowercase();
        let mut pieces = name.split('.').map(|piece| piece.trim_matches('_').replace('_', "-"));
        let is_a_form = |piece: &str| {
            let words = piece.split('-').filter(|word| !["agent", "command", "skill"].contains(word));
            matches!(words.collect::<Vec<_>>()[..], ["template" | "templates" | "example" | "examples"])
        };
        pieces.any(|piece| is_a_form(&piece))
    };
    // A skill called `examples` is about those.
    let skill =
        relative.parent().and_then(Path::file_name).filter(|_| relative.ends_with(crate::locations::SKILL_FILE));
    let names = relative.iter().filter(|name| Some(*name) != skill || !name.as_encoded_bytes().ends_with(b"s"));
    names.filter_map(|name| name.to_str()).find(says_so)
}

/// The folder of this relative path that holds other people's work. Below `skills`, `vendor` is the name of a skill.
pub(crate) fn vendors_folder(relative: &Path) -> Option<&str> {
    let names = relative.iter().filter_map(|name| name.to_str());
    let mut above_items = names.take_while(|name| !["agents", "commands", "instructions", "skills"].contains(name));
    above_items.find(|name| VENDOR_FOLDERS.contains(&name.to_ascii_lowercase().as_str()))
}
