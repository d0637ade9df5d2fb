//! The commands of a hook's shell line, with the folder in which each runs.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::{Token, Variable, script};
use crate::paths::normalize;
use crate::shell::{self, Command, Dialect, Part, Separator, Word};

/// After one of these, the next command finds the files as they are now.
const CHANGE_NOTHING: &[&str] = &["cd", "set", "export", "echo", "printf", "cat", "true", ":"];

pub(super) struct LineCommand {
    pub(super) words: Vec<Token>,
    /// None after a `cd` to a folder that is not known.
    pub(super) folder: Option<PathBuf>,
    /// Whether it runs each time, on the files as they are now, and the line does not expect it to fail.
    pub(super) is_certain: bool,
    /// Whether the line fails if it does.
    pub(super) decides_exit: bool,
    /// Whether the line sets `PATH` for it.
    pub(super) has_own_search_path: bool,
    /// Whether its program is the first word of the line.
    pub(super) opens_the_line: bool,
}

/// What a line starts with.
pub(super) struct Surroundings<'a> {
    pub(super) dialect: Dialect,
    pub(super) folder: &'a Path,
    pub(super) git_root: Option<&'a Path>,
    pub(super) variable: &'a dyn Fn(&str) -> Variable,
}

/// With those of a line that it gives to `sh -c`.
pub(super) fn commands(line: &str, surroundings: &Surroundings<'_>) -> Vec<LineCommand> {
    let mut all = Vec::new();
    for outer in own_commands(line, surroundings) {
        // The line may have set a variable for the inner shell.
        let variable = &|name: &str| match line.contains(&format!("{name}=")) {
            true => Variable::Unknown,
            false => (surroundings.variable)(name),
        };
        let inner = script::inner_line(&outer.words).zip(outer.folder.as_deref()).map(|(line, folder)| {
            own_commands(line, &Surroundings { dialect: Dialect::Bash, folder, variable, ..*surroundings })
        });
        let inner = Vec::from_iter(inner.into_iter().flatten().map(|inner| LineCommand {
            is_certain: inner.is_certain && outer.is_certain,
            decides_exit: inner.decides_exit && outer.decides_exit,
            has_own_search_path: inner.has_own_search_path || outer.has_own_search_path,
            opens_the_line: false,
            ..inner
        }));
        all.push(outer);
        all.extend(inner);
    }
    all
}

fn own_commands(line: &str, surroundings: &Surroundings<'_>) -> Vec<LineCommand> {
    let script = shell::parse(line, surroundings.dialect);
    let mut state = State { surroundings, folder: Some(surroundings.folder.into()), assigned: HashMap::new() };
    let mut is_certain = script.fault.is_none();
    let mut found = Vec::new();
    let deciding_from = first_deciding(&script.commands);
    let expects_failure_until = script.commands.iter().rposition(|command| command.separator == Separator::Or);
    for (index, command) in script.commands.iter().enumerate() {
        let words: Vec<_> = command.words.iter().map(|word| state.token(word)).collect();
        let is_outer = command.shell == 0;
        is_certain &= !command.in_block;
        if is_outer {
            state.assign(command, &words);
        }
        let program = words.first().map(|first| first.written.clone());
        found.push(LineCommand {
            folder: state.folder.clone(),
            is_certain: is_certain && is_outer && expects_failure_until.is_none_or(|until| index > until),
            decides_exit: index >= deciding_from,
            has_own_search_path: state.assigned.contains_key("PATH"),
            opens_the_line: index == 0 && command.assignments.is_empty(),
            words,
        });
        match program.as_deref() {
            Some("cd" | "Set-Location") if is_outer => state.change_folder(&found[index].words, command.in_block),
            Some(program) if is_outer && command.separator != Separator::Pipe => {
                is_certain &= CHANGE_NOTHING.contains(&program);
            }
            _ => {}
        }
        is_certain &= command.separator != Separator::Or;
    }
    found
}

/// The first command of the last chain of `&&`, whose failure is the line's. A final `exit` passes a failure on.
fn first_deciding(commands: &[Command]) -> usize {
    let passes_on = |last: &Command| ["exit $?", "exit $LASTEXITCODE"].contains(&text_of(last).as_str());
    let mut first = commands.len().saturating_sub(if commands.last().is_some_and(passes_on) { 2 } else { 1 });
    while first > 0 && (commands[first - 1].separator == Separator::And || commands[first - 1].shell != 0) {
        first -= 1;
    }
    first
}

fn text_of(command: &Command) -> String {
    command.words.iter().map(Word::to_string).collect::<Vec<_>>().join(" ")
}

struct State<'a> {
    surroundings: &'a Surroundings<'a>,
    folder: Option<PathBuf>,
    assigned: HashMap<String, Token>,
}

impl State<'_> {
    fn assign(&mut self, command: &Command, words: &[Token]) {
        for assignment in &command.assignments {
            let value = match assignment.values.as_slice() {
                [only] if !command.in_block => self.token(only),
                _ => Token::default(),
            };
            self.assigned.insert(assignment.name.clone(), value);
        }
        for word in words.iter().skip(1).filter(|_| words[0].written == "export") {
            if let Some((name, _)) = word.written.split_once('=') {
                let value = word.value.as_deref().and_then(|text| Some(text.split_once('=')?.1.to_owned()));
                self.assigned.insert(name.into(), Token { value, ..word.clone() });
            }
        }
    }

    fn change_folder(&mut self, words: &[Token], may_be_skipped: bool) {
        let target = words.get(1).and_then(|word| word.value.as_deref()).filter(|text| !text.starts_with('-'));
        let moved = self.folder.as_ref().zip(target).map(|(from, to)| normalize(from.join(to)));
        self.folder = moved.filter(|_| !may_be_skipped);
    }

    fn token(&self, word: &Word) -> Token {
        let mut token = Token { written: word.to_string(), value: Some(String::new()), unexpanded: None };
        for (index, part) in word.parts.iter().enumerate() {
            match part {
                Part::Bare(text) if text.contains(['*', '?', '{']) => token.push(None),
                Part::Bare(text) if index == 0 && text.starts_with('~') => {
                    self.push_variable(&mut token, "HOME", None);
                    token.push(Some(&text[1..]).filter(|below| below.is_empty() || below.starts_with(['/', '\\'])));
                }
                Part::Quoted(text)
                    if index == 0 && text.starts_with("~/") && self.surroundings.dialect == Dialect::Bash =>
                {
                    token.unexpanded = Some("~".into());
                    token.push(Some(text));
                }
                Part::Bare(text) | Part::Quoted(text) => token.push(Some(text)),
                Part::Variable { name, fallback, .. } => self.push_variable(&mut token, name, fallback.as_ref()),
                Part::Output(line) => token.push(self.printed(line).and_then(Path::to_str)),
                Part::Computed(_) => token.push(None),
            }
            // A line that doubles a variable again and again would otherwise fill the memory.
            token.value.take_if(|value| value.len() > crate::limits::PATH_BYTES);
        }
        if self.surroundings.dialect == Dialect::PowerShell {
            token.value = token.value.map(|value| value.replace('\\', "/"));
        }
        token
    }

    fn push_variable(&self, token: &mut Token, name: &str, fallback: Option<&Word>) {
        let known = match (self.assigned.get(name), (self.surroundings.variable)(name), fallback) {
            (Some(assigned), ..) => assigned.clone(),
            _ if name == "PWD" => return token.push(self.folder.as_deref().and_then(Path::to_str)),
            (_, Variable::Set(value), _) => Token::literal(&value),
            (_, Variable::Unset, Some(fallback)) => self.token(fallback),
            (_, Variable::Unset, None) => Token { unexpanded: Some(format!("${name}")), ..Token::literal("") },
            (_, Variable::Unknown, _) => Token::default(),
        };
        token.push(known.value.as_deref());
        token.unexpanded = token.unexpanded.take().or(known.unexpanded);
    }

    /// The two substitutions with which hooks find their scripts.
    fn printed(&self, line: &str) -> Option<&Path> {
        let folder = self.folder.as_deref()?;
        match line {
            "pwd" => Some(folder),
            _ if line.starts_with("git rev-parse --show-toplevel") => {
                self.surroundings.git_root.filter(|root| folder.starts_with(root))
            }
            _ => None,
        }
    }
}
