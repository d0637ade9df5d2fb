//! Which paths below a folder a `find` selects.

use std::rc::Rc;

use crate::pattern::wildcard::Wildcard;

/// The paths below one folder on which `find` carries out one action.
#[derive(Debug)]
pub(in crate::guard) struct Selection {
    pub(super) query: Rc<Query>,
    /// The folder as it was written, with which `-path` sees each path begin.
    pub(super) start: String,
    pub(super) action: usize,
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
                self.query.expression.outcomes(&path, depth < names.len(), &mut reached);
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

/// The results that an expression may have.
#[derive(Clone, Copy)]
struct Outcomes {
    may_hold: bool,
    may_fail: bool,
}

impl Expression {
    /// Evaluates it for one path, and adds each action that may be reached.
    fn outcomes(&self, path: &str, is_folder: bool, reached: &mut Vec<usize>) -> Outcomes {
        let certain = |holds: bool| Outcomes { may_hold: holds, may_fail: !holds };
        match self {
            Self::Name(pattern) => certain(pattern.matches(path.rsplit('/').next().unwrap_or(path))),
            Self::Path(pattern) => certain(pattern.matches(path)),
            Self::IsFolder(wanted) => certain(*wanted == is_folder),
            Self::Constant(holds) => certain(*holds),
            Self::Unknown => Outcomes { may_hold: true, may_fail: true },
            Self::Action(number) => {
                reached.push(*number);
                certain(true)
            }
            Self::Not(inner) => {
                let inner = inner.outcomes(path, is_folder, reached);
                Outcomes { may_hold: inner.may_fail, may_fail: inner.may_hold }
            }
            Self::All(terms) => terms.iter().fold(certain(true), |so_far, term| {
                let next = if so_far.may_hold { term.outcomes(path, is_folder, reached) } else { so_far };
                Outcomes { may_hold: next.may_hold, may_fail: so_far.may_fail || next.may_fail }
            }),
            Self::Any(terms) => terms.iter().fold(certain(false), |so_far, term| {
                let next = if so_far.may_fail { term.outcomes(path, is_folder, reached) } else { so_far };
                Outcomes { may_hold: so_far.may_hold || next.may_hold, may_fail: next.may_fail }
            }),
        }
    }
}
