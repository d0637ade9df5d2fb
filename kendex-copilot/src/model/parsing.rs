//! What the reader of one text is given, and what it leaves behind.

use std::path::Path;

use crate::diagnostic::Findings;
use crate::rules::Rules;

/// One parse of one text. A reader that needs no rules takes the findings alone.
pub(crate) struct Parsing<'a> {
    /// The rules of the release and the mode that the text is judged by.
    pub(crate) rules: Rules,
    pub(crate) findings: Findings<'a>,
    /// Work that the length of the text does not show, which counts against the bound of a whole state.
    pub(crate) extra_steps: usize,
}

impl<'a> Parsing<'a> {
    pub(crate) fn new(text: &'a str, path: Option<&'a Path>, rules: Rules) -> Self {
        Self { rules, findings: Findings::new(text, path), extra_steps: 0 }
    }

    pub(crate) fn of_file(text: &'a crate::text::Text, path: Option<&'a Path>, rules: Rules) -> Self {
        Self { rules, findings: Findings::of_file(text, path), extra_steps: 0 }
    }
}
