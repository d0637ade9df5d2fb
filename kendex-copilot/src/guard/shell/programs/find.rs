//! `find`, which acts on the paths that its expression selects.

use std::rc::Rc;

use super::super::argument::{Argument, Certainty, Stream};
use super::super::call::Call;
use super::super::selection::{Expression, PRUNE, Query, Selection};
use super::super::survey::{Reach, Survey};
use super::wrappers;
use crate::limits;
use crate::pattern::wildcard::Wildcard;
use crate::shell::lists;

/// Tests that take one value and whose outcome is not worked out.
const OTHER_TESTS: &str = "-mtime -mmin -atime -amin -ctime -cmin -newer -newermt -size -perm -user -group -uid -gid \
    -links -inum -samefile -regex -iregex -lname -fstype -xtype";

enum Action<'a> {
    Print,
    Delete,
    Run(&'a [Argument]),
}

pub(super) fn run(survey: &mut Survey<'_>, call: &Call<'_>) -> Stream {
    let options = call.arguments.iter().take_while(|word| lists("-H -L -P -E", &word.text)).count();
    let words = &call.arguments[options..];
    let starts = words.iter().take_while(|word| !word.text.starts_with(['-', '(', '!'])).count();
    let (starts, rest) = words.split_at(starts);
    let mut parser = ExpressionParser { rest, actions: Vec::new(), outputs: Vec::new(), depths: (0, usize::MAX) };
    let mut expression = parser.any(0);
    if parser.actions.is_empty() {
        expression = Expression::All(vec![expression, parser.action(Action::Print)]);
    }
    survey.write_all(call, parser.outputs, &Reach::Itself);
    // Each selection may later be tried on every configuration file.
    survey.spend(rest.len().saturating_mul(10 * parser.actions.len()));

    let query = Rc::new(Query { expression, depths: parser.depths.0..=parser.depths.1 });
    let here = [Argument::known(".")];
    let mut printed = Vec::new();
    for start in if starts.is_empty() { &here } else { starts } {
        for (number, action) in parser.actions.iter().enumerate() {
            if !survey.spend_on(&start.text) {
                return None;
            }
            let found = found_below(start, &query, number);
            match action {
                Action::Print => printed.push(found),
                Action::Delete => survey.write_all(call, [&found], &Reach::Itself),
                Action::Run(words) => wrappers::run_on(survey, call, words, "{}", &found),
            }
        }
    }
    Some(printed)
}

fn found_below(start: &Argument, query: &Rc<Query>, action: usize) -> Argument {
    if !start.is_known() {
        return start.clone();
    }
    let selection =
        Selection { query: query.clone(), start: start.text.trim_end_matches('/').into(), action, needed_text: None };
    Argument { certainty: Certainty::Found(Rc::new(selection)), ..start.clone() }
}

/// The entries of `start` whose names match one of the patterns, as PowerShell's `Get-ChildItem` lists them.
pub(super) fn found_by_names(start: &Argument, patterns: &[Argument], is_recursive: bool) -> Argument {
    let name = |pattern: &Argument| Wildcard::new(&pattern.text, true).map_or(Expression::Unknown, Expression::Name);
    let names = if patterns.is_empty() {
        Expression::Constant(true)
    } else {
        Expression::Any(patterns.iter().map(name).collect())
    };
    let depths = 1..=if is_recursive { usize::MAX } else { 1 };
    found_below(start, &Rc::new(Query { expression: Expression::All(vec![names, Expression::Action(0)]), depths }), 0)
}

/// Reads an expression, and collects what it does.
struct ExpressionParser<'a> {
    rest: &'a [Argument],
    actions: Vec<Action<'a>>,
    /// The files of `-fprint`.
    outputs: Vec<&'a Argument>,
    depths: (usize, usize),
}

impl<'a> ExpressionParser<'a> {
    fn next(&mut self) -> Option<&'a Argument> {
        self.rest.split_off_first()
    }

    fn is_at(&self, words: &str) -> bool {
        self.rest.first().is_some_and(|next| lists(words, &next.text))
    }

    fn any(&mut self, depth: usize) -> Expression {
        let mut alternatives = Vec::new();
        loop {
            let mut terms = Vec::new();
            while !(self.rest.is_empty() || self.is_at("-o -or") || (depth > 0 && self.is_at(")"))) {
                terms.push(self.term(depth));
            }
            alternatives.push(Expression::All(terms));
            if self.next().is_none_or(|closer| closer.text == ")") {
                return Expression::Any(alternatives);
            }
        }
    }

    fn term(&mut self, depth: usize) -> Expression {
        let Some(word) = self.next().map(|word| word.text.as_str()) else { return Expression::Unknown };
        match word {
            "(" | "!" | "-not" if depth == limits::SHELL_NESTING => Expression::Unknown,
            "(" => self.any(depth + 1),
            "!" | "-not" => Expression::Not(Box::new(self.term(depth + 1))),
            "-name" | "-iname" => self.pattern(word).map_or(Expression::Unknown, Expression::Name),
            "-path" | "-ipath" | "-wholename" => self.pattern(word).map_or(Expression::Unknown, Expression::Path),
            "-type" => match self.next().map(|kind| kind.text.as_str()) {
                Some(kind @ ("d" | "f")) => Expression::IsFolder(kind == "d"),
                _ => Expression::Unknown,
            },
            "-mindepth" | "-maxdepth" => {
                let bound = if word == "-mindepth" { &mut self.depths.0 } else { &mut self.depths.1 };
                *bound = self.rest.split_off_first().and_then(|number| number.text.parse().ok()).unwrap_or(*bound);
                Expression::Constant(true)
            }
            // An empty file or folder configures nothing.
            "-empty" | "-false" => Expression::Constant(false),
            "-a" | "-and" | "-true" | "-depth" | "-xdev" => Expression::Constant(true),
            "-prune" => Expression::Action(PRUNE),
            "-delete" => self.action(Action::Delete),
            "-print" | "-print0" => self.action(Action::Print),
            "-exec" | "-execdir" | "-ok" | "-okdir" => {
                let end = self.rest.iter().position(|word| lists("; +", &word.text)).unwrap_or(self.rest.len());
                let (words, rest) = self.rest.split_at(end);
                self.rest = rest.get(1..).unwrap_or_default();
                Expression::All(vec![self.action(Action::Run(words)), Expression::Unknown])
            }
            "-fprint" | "-fprint0" | "-fprintf" | "-fls" => {
                let file = self.next();
                self.outputs.extend(file);
                Expression::Constant(true)
            }
            _ => {
                if lists(OTHER_TESTS, word) {
                    self.next();
                }
                Expression::Unknown
            }
        }
    }

    fn pattern(&mut self, test: &str) -> Option<Wildcard> {
        Wildcard::new(&self.next().filter(|pattern| pattern.is_known())?.text, test.starts_with("-i"))
    }

    fn action(&mut self, action: Action<'a>) -> Expression {
        self.actions.push(action);
        Expression::Action(self.actions.len() - 1)
    }
}
