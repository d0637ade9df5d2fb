//! The commands of a hook's shell line, with the folder in which each runs.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::{Place, Token, Variable};
use crate::limits;
use crate::paths::normalize;
use crate::resolve::loads::{self, Code, LOADING_VARIABLES};
use crate::shell::{self, AsArgument, Command, Dialect, Part, Run, Separator, Word};

/// After one of these, the next command finds the files as they are now.
const CHANGE_NOTHING: &[&str] = &["cd", "set", "export", "echo", "printf", "cat", "true", ":"];

#[derive(Default)]
pub(super) struct LineCommand {
    pub(super) words: Vec<Token>,
    /// The files that the shell opens for its output.
    pub(super) outputs: Vec<Token>,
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
    /// Whether a shell starts it.
    pub(super) through_shell: bool,
    /// Whether PowerShell may take its program for a cmdlet or an alias.
    pub(super) may_be_cmdlet: bool,
    /// The values that it gets for [`LOADING_VARIABLES`], where they are known.
    loading: [Option<String>; LOADING_VARIABLES.len()],
    /// The variables that its line, or a line around that, may set.
    assigned: Rc<Vec<String>>,
}

/// What a line starts with.
pub(super) struct Surroundings<'a> {
    pub(super) git_root: Option<&'a Path>,
    pub(super) variable: &'a dyn Fn(&str) -> Variable,
    /// What Copilot itself makes of a text before the shell sees it. Only in quotes does the shell not do the same.
    pub(super) prepared: &'a dyn Fn(&str) -> String,
}

impl LineCommand {
    /// A program and its arguments, which no shell sees.
    pub(super) fn direct(words: Vec<Token>, folder: &Path) -> Self {
        Self { words, folder: Some(folder.into()), is_certain: true, decides_exit: true, ..Self::default() }
    }

    pub(super) fn code(&self) -> Vec<Code> {
        let run = Run::of(&self.words);
        let folder = self.folder.as_deref().and_then(|folder| entered(folder, &run.folders));
        let unnamed = loads::unnamed(&run, &self.variables()).into_iter();
        let unnamed = unnamed.filter_map(|load| Some(Code::Loaded(folder.clone()?, load)));
        self.files().into_iter().map(Code::File).chain(unnamed).collect()
    }

    /// Those that may make it load more, from its shell or from a wrapper such as `env`.
    fn variables(&self) -> Vec<(&str, &str)> {
        let of_shell =
            LOADING_VARIABLES.iter().zip(&self.loading).filter_map(|(name, value)| Some((*name, value.as_deref()?)));
        of_shell.chain(self.words.iter().filter_map(|word| word.value.as_deref()?.split_once('='))).collect()
    }

    /// The files that it may run or load: a program, a script, a module, or what an option loads first.
    pub(super) fn files(&self) -> Vec<PathBuf> {
        let run = Run::of(&self.words);
        let Some(folder) = &self.folder else { return Vec::new() };
        let outermost = self.words.first().filter(|first| first.text().contains('/'));
        let outermost = outermost.and_then(|file| Some(folder.join(file.value.as_ref()?)));
        let named = [run.program_file(), run.script_file()].into_iter().flatten().filter_map(|file| file.value.clone());
        let inner = named.chain(run.implied_files(&loads::module_folders(&self.variables())));
        let folder = entered(folder, &run.folders);
        outermost.into_iter().chain(inner.filter_map(|file| Some(folder.as_ref()?.join(file)))).map(normalize).collect()
    }

    /// Its arguments that have the ending of a script.
    pub(super) fn scripts_among_arguments(&self) -> Vec<PathBuf> {
        let run = Run::of(&self.words);
        let Some(folder) = self.folder.as_deref().and_then(|folder| entered(folder, &run.folders)) else {
            return Vec::new();
        };
        let words = run.words.iter().skip(1).filter_map(|word| word.value.as_deref());
        let scripts = words.filter(|word| shell::script_ending(word).is_some() && !word.contains([' ', '=']));
        scripts.take(limits::COMMAND_WORDS_OPENED).map(|script| normalize(folder.join(script))).collect()
    }

    /// The commands of the line that it gives to a shell, as `sh -c LINE` does. They may take `room` bytes.
    fn inner(&self, surroundings: &Surroundings<'_>, room: &mut usize) -> Option<Vec<Self>> {
        let run = Run::of(&self.words);
        let Some(shell::Task::Line { words, dialect, reads_profile }) = run.task else { return None };
        let words = if dialect == Dialect::Bash { words.get(..1)? } else { words };
        let line = words.iter().map(|word| word.value.as_deref()).collect::<Option<Vec<_>>>()?.join(" ");
        *room = room.checked_sub(line.len() + self.assigned.len())?;
        let mut assigned = Rc::unwrap_or_clone(self.assigned.clone());
        assigned.extend(run.variables.iter().map(|name| (*name).to_owned()));
        // Whether a variable of the outer line reaches the inner shell depends on how it was set.
        let assigned = assigned.into_iter().map(|name| (name, Token::default())).collect();
        let folder = self.folder.as_deref().and_then(|folder| entered(folder, &run.folders));
        let state = State { surroundings, dialect, folder, assigned, place: words[0].place.clone() };
        let inner = own_commands(&line, state).into_iter().map(|inner| Self {
            // PowerShell runs files by rules of its own.
            is_certain: inner.is_certain && self.is_certain && run.is_sure && dialect == Dialect::Bash,
            decides_exit: inner.decides_exit && self.decides_exit,
            has_own_search_path: inner.has_own_search_path
                || self.has_own_search_path
                || reads_profile
                || run.is_found_by_wrapper,
            opens_the_line: false,
            ..inner
        });
        Some(inner.collect())
    }
}

/// Where a command runs after entering each of these folders. None if one is not known.
pub(super) fn entered(start: &Path, folders: &[Token]) -> Option<PathBuf> {
    let is_known = |folder: &&Token| folder.unexpanded.is_none();
    folders.iter().try_fold(start.into(), |from: PathBuf, to| {
        Some(normalize(from.join(Some(to).filter(is_known)?.value.as_ref()?)))
    })
}

/// The commands of a line that an entry holds.
pub(super) fn of_line(
    line: &str,
    dialect: Dialect,
    folder: &Path,
    surroundings: &Surroundings<'_>,
) -> Vec<LineCommand> {
    let (folder, place) = (Some(folder.into()), Some(Place::start_of(line)));
    own_commands(line, State { surroundings, dialect, folder, assigned: HashMap::new(), place })
}

/// Each command, and after it those that it gives to a shell.
pub(super) fn with_inner_lines(mut pending: Vec<LineCommand>, surroundings: &Surroundings<'_>) -> Vec<LineCommand> {
    // A line in a variable may name that variable again.
    let (mut all, mut room) = (Vec::new(), limits::CHECKED_COMMAND_BYTES);
    pending.reverse();
    while let Some(mut command) = pending.pop() {
        pending.extend(command.inner(surroundings, &mut room).into_iter().flatten().rev());
        for (name, own) in LOADING_VARIABLES.iter().zip(&mut command.loading) {
            if let (None, Variable::Set(value)) = (&own, (surroundings.variable)(name)) {
                *own = Some(value);
            }
        }
        all.push(command);
    }
    all
}

fn own_commands(line: &str, mut state: State<'_>) -> Vec<LineCommand> {
    let script = shell::parse(line, state.dialect);
    let assigned = script.commands.iter().flat_map(|command| {
        let exported = command.words.iter().filter_map(|word| Some(word.to_string().split_once('=')?.0.to_owned()));
        command.assignments.iter().map(|assignment| assignment.name.clone()).chain(exported)
    });
    let assigned = Rc::new(Vec::from_iter(assigned.chain(state.assigned.keys().cloned())));
    let mut is_certain = script.error.is_none();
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
        let loading = LOADING_VARIABLES.map(|name| {
            let mut token = Token::literal("");
            state.push_variable(&mut token, name, None);
            token.value
        });
        let outputs = command.redirections.iter().filter(|one| one.kind == shell::RedirectionKind::Write);
        found.push(LineCommand {
            outputs: outputs.map(|redirection| state.token(&redirection.target)).collect(),
            loading,
            folder: state.folder.clone(),
            is_certain: is_certain && is_outer && expects_failure_until.is_none_or(|until| index > until),
            decides_exit: index >= deciding_from,
            has_own_search_path: state.assigned.contains_key("PATH"),
            opens_the_line: index == 0 && command.assignments.is_empty(),
            through_shell: true,
            // `& 'name'` is how `declare_guard` names a program.
            may_be_cmdlet: state.dialect == Dialect::PowerShell
                && (command.keyword.is_none() || command.words.first().is_some_and(|first| first.bare().is_some())),
            assigned: assigned.clone(),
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

fn is_windows_script(word: &str) -> bool {
    word.contains('\\') && !word.contains(['"', '\'', '$', ' ', '/']) && shell::script_ending(word).is_some()
}

fn text_of(command: &Command) -> String {
    command.words.iter().map(Word::to_string).collect::<Vec<_>>().join(" ")
}

struct State<'a> {
    surroundings: &'a Surroundings<'a>,
    dialect: Dialect,
    folder: Option<PathBuf>,
    assigned: HashMap<String, Token>,
    /// Where the line starts in the entry.
    place: Option<Place>,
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
        let written = word.to_string();
        let place = self.place.as_ref().filter(|_| !word.range.is_empty());
        // Bash drops the backslashes of a Windows path, and what is left of it would only puzzle.
        let spelling = place.and_then(|line| line.spelling(&word.range)).filter(|_| self.dialect == Dialect::Bash);
        if let Some(path) = spelling.filter(|text| is_windows_script(text)) {
            return Token::literal(path);
        }
        let place = place.and_then(|line| line.of_word(word.range.start, &written));
        let mut token = Token { written, place, ..Token::literal("") };
        for (index, part) in word.parts.iter().enumerate() {
            match part {
                Part::Bare(text) if text.contains(['*', '?', '{']) => token.push(None),
                Part::Bare(text) if index == 0 && text.starts_with('~') => {
                    self.push_variable(&mut token, "HOME", None);
                    token.push(Some(&text[1..]).filter(|below| below.is_empty() || below.starts_with(['/', '\\'])));
                }
                Part::Quoted(text) if index == 0 && text.starts_with("~/") && self.dialect == Dialect::Bash => {
                    token.unexpanded = Some("~".into());
                    token.push(Some(text));
                }
                Part::Bare(text) => token.push(Some(text)),
                Part::Quoted(text) => token.push(Some(&(self.surroundings.prepared)(text))),
                Part::Variable { name, fallback, .. } => self.push_variable(&mut token, name, fallback.as_ref()),
                Part::Output(line) => token.push(self.printed(line).and_then(Path::to_str)),
                Part::Computed(_) => token.push(None),
            }
            // A line that doubles a variable again and again would otherwise fill the memory.
            token.value.take_if(|value| value.len() > limits::PATH_BYTES);
        }
        if self.dialect == Dialect::PowerShell {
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
