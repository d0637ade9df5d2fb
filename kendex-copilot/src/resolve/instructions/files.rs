//! The instruction files that one folder may hold.

use std::path::Path;

use crate::Origin;
use crate::locations::{
    AGENTS_FILE, CLAUDE_FILE, CLAUDE_RULES, GEMINI_FILE, Location, NESTED_CLAUDE_FILE, REPOSITORY_INSTRUCTIONS,
    SCOPED_INSTRUCTIONS,
};
use crate::resolve::source::Source;

pub(super) const AGENT_FILES: [Location; 3] = [AGENTS_FILE, CLAUDE_FILE, GEMINI_FILE];
/// What a folder other than the root and the working folder may hold, in the order of the prompt.
pub(super) const NESTED_FILES: [Location; 5] =
    [REPOSITORY_INSTRUCTIONS, AGENTS_FILE, CLAUDE_FILE, NESTED_CLAUDE_FILE, GEMINI_FILE];

/// `within` is the folder that links may not leave (cases/instructions/links-and-bytes-by-folder).
pub(super) fn scoped_folders(folder: &Path, origin: Origin, within: Option<&Path>) -> [Source; 2] {
    [SCOPED_INSTRUCTIONS, CLAUDE_RULES]
        .map(|location| Source { within: within.map(Path::to_owned), ..Source::at(folder, &location, origin) })
}
