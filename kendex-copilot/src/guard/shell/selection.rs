//! Which paths below a folder a `find` selects.

use std::rc::Rc;

use crate::pattern::wildcard::Wildcard;

/// The paths below one folder on which `find` carries out one action.
#[derive(Debug, Clone)]
pub(in crate::guard) struct Selection {
    pub(super) query: Rc<Query>,
    /// The folder as it was written, with which `-path` sees each path begin.
    pub(super) start: String,
    pub(super) action: usize,
    /// A text in lower case that a file must hold, where a search selects the files.
    pub(in crate::guard) needed_text: Option<String>,
}

#[derive(Debug)]
pub(super) struct Query {
    pub(super) expression: Expression,
    pub(super) depths: std::ops::RangeInclusive<usize>,
}

#[derive(Debug)]
pub(super) enum Expression {
    Name(Wildcard),
    Path(Wildcard),
    IsFolder(bool),
    Constant(bool),
    Unknown,
    Action(usize),
    Not(Box<Expression>),
    All(Vec<Expression>),
    Any(Vec<Expression>),
}

/// The number of the action `-prune`.
pub(super) const PRUNE: usize = usize::MAX;

impl Selection {
    /// Whether the action may reach the file with these names below the start, or a folder that holds it.
    pub(in crate::guard) fn may_reach(&self, names: &[String]) -> bool {
        let mut path = self.start.clone();
        for depth in 0..=names.len().min(*self.query.depths.end()) {
            if depth > 0 {
                path = format!("{path}/{}", names[depth - 1]);
            }
            let mut reached = Vec::new();
            if self.query.depths.contains(&depth) {
                self.query.expression.holds(&path, depth < names.len(), &mut reached);
            }
            if reached.contains(&self.action) {
                return true;
            }
            if reached.contains(&PRUNE) {
                return false;
            }
        }
        false
    }
}

impl Expression {
    /// Whether it holds for one path, if that is known. Adds each action that may be reached.
    fn holds(&self, path: &str, is_folder: bool, reached: &mut Vec<usize>) -> Option<bool> {
        match self {
            Self::Name(pattern) => Some(pattern.matches(path.rsplit('/').next().unwrap_or(path))),
            Self::Path(pattern) => Some(pattern.matches(path)),
            Self::IsFolder(wanted) => Some(*wanted == is_folder),
            Self::Constant(holds) => Some(*holds),
            Self::Unknown => None,
            Self::Action(number) => {
                reached.push(*number);
                Some(true)
            }
            Self::Not(inner) => inner.holds(path, is_folder, reached).map(|holds| !holds),
            Self::All(terms) | Self::Any(terms) => {
                // `find` stops at the first term that settles the answer.
                let (settling, mut is_known) = (matches!(self, Self::Any(_)), true);
                for term in terms {
                    match term.holds(path, is_folder, reached) {
                        Some(holds) if holds == settling => return Some(settling),
                        holds => is_known &= holds.is_some(),
                    }
                }
                is_known.then_some(!settling)
            }
        }
    }
}
