//! One argument of a program, after expansion.

use std::rc::Rc;

use super::selection::Selection;
use crate::limits;
use crate::shell::AsArgument;

/// One argument, as the program gets it.
#[derive(Debug, Clone, Default)]
pub(super) struct Argument {
    /// What is known only at run time stands in it as it was written, such as `$DIR/a.txt`.
    pub(super) text: String,
    pub(super) certainty: Certainty,
    /// In PowerShell, whether a comma joins it to the argument before it.
    pub(super) continues_list: bool,
}

#[derive(Debug, Clone, Default)]
pub(super) enum Certainty {
    #[default]
    Known,
    /// Part of the text is known only at run time.
    Unknown,
    /// It stands for each path that a `find` selects in the folder that the text names.
    Found(Rc<Selection>),
    /// It stands for some of the paths in the folder that the text names.
    SomewhereBelow,
}

impl Argument {
    pub(super) fn known(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub(super) fn unknown(text: impl Into<String>) -> Self {
        Self { text: text.into(), certainty: Certainty::Unknown, continues_list: false }
    }

    pub(super) fn is_known(&self) -> bool {
        matches!(self.certainty, Certainty::Known)
    }

    /// Another text that is as certain as this one, such as a part of it.
    pub(super) fn with_text(&self, text: impl Into<String>) -> Self {
        Self { text: text.into(), certainty: self.certainty.clone(), continues_list: false }
    }

    /// Some of the paths in this folder.
    pub(super) fn somewhere_below(&self) -> Self {
        if self.is_known() { Self { certainty: Certainty::SomewhereBelow, ..self.clone() } } else { self.clone() }
    }

    /// The last name of the path.
    pub(super) fn file_name(&self) -> &str {
        self.text.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
    }

    /// `path`, taken from this folder.
    pub(super) fn join(&self, path: &Self) -> Self {
        if self.text.is_empty() || crate::paths::has_drive(&path.text) || path.text.starts_with(['/', '\\', '~', '$']) {
            return path.clone();
        }
        let text = format!("{}/{}", self.text.trim_end_matches('/'), path.text);
        if self.is_known() { path.with_text(text) } else { self.with_text(text) }
    }

    /// Several arguments as one text.
    pub(super) fn joined(arguments: &[Self], separator: &str) -> Self {
        let text = arguments.iter().map(|argument| argument.text.as_str()).collect::<Vec<_>>().join(separator);
        match arguments {
            [only] => only.clone(),
            _ if arguments.iter().all(Self::is_known) => Self::known(text),
            _ => Self::unknown(text),
        }
    }
}

impl AsArgument for Argument {
    fn text(&self) -> &str {
        &self.text
    }

    fn part(&self, text: &str) -> Self {
        self.with_text(text)
    }
}

/// The lines that a command prints, or the items that it passes on. None if they are not known.
pub(super) type Stream = Option<Vec<Argument>>;

/// A value outside quotes, as the words that its spaces separate.
pub(super) fn split(value: &Argument) -> Vec<Argument> {
    if !value.is_known() {
        return vec![value.clone()];
    }
    value.text.split_ascii_whitespace().take(limits::DOCUMENT_NODES).map(Argument::known).collect()
}

/// The items of a stream, which spaces and line ends separate.
pub(super) fn items(lines: &[Argument]) -> Vec<Argument> {
    lines.iter().flat_map(split).collect()
}
