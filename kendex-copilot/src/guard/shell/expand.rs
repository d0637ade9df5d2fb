//! From a word to the arguments that it stands for: variables, substitutions, `~`, braces and globs.

use std::path::Path;

use super::argument::{Argument, Certainty, split};
use super::scene::{Scene, trimming};
use super::survey::Survey;
use crate::limits;
use crate::pattern::wildcard::{self, Wildcard};
use crate::shell::{Dialect, Part, Word, lists};

/// A word whose variables are replaced. Each piece says whether its `*` and `{` have their meaning.
#[derive(Default)]
struct Field {
    pieces: Vec<(String, bool)>,
    certainty: Certainty,
}

impl Field {
    fn push(&mut self, value: Argument, is_active: bool) {
        if matches!(self.certainty, Certainty::Known) {
            self.certainty = value.certainty;
        }
        self.pieces.push((value.text, is_active));
    }

    fn into_argument(self) -> Argument {
        let text = self.pieces.into_iter().map(|(text, _)| text).collect();
        Argument { text, certainty: self.certainty, continues_list: false }
    }

    /// The field as a pattern, if it is one.
    fn pattern(&self) -> Option<String> {
        let is_pattern = self.pieces.iter().any(|(text, is_active)| *is_active && text.contains(['*', '?', '[', '{']));
        let bytes: usize = self.pieces.iter().map(|(text, _)| text.len()).sum();
        let spelt = |(text, is_active): &(String, bool)| if *is_active { text.clone() } else { wildcard::escape(text) };
        (is_pattern && bytes <= limits::PATTERN_BYTES).then(|| self.pieces.iter().map(spelt).collect())
    }
}

impl Survey<'_> {
    /// The word as one text, as in an assignment.
    pub(super) fn text(&mut self, word: &Word, scene: &Scene<'_>) -> Argument {
        let fields: Vec<_> = self.fields(word, scene, false).into_iter().map(Field::into_argument).collect();
        Argument::joined(&fields, " ")
    }

    /// The word as a program's arguments.
    pub(super) fn expand(&mut self, word: &Word, scene: &Scene<'_>) -> Vec<Argument> {
        let is_bash = scene.shell.dialect == Dialect::Bash;
        let mut arguments = Vec::new();
        for field in self.fields(word, scene, is_bash) {
            let pattern = field.pattern().filter(|_| is_bash);
            let whole = field.into_argument();
            match pattern {
                Some(pattern) => {
                    for pattern in self.expand_braces(pattern) {
                        arguments.extend(self.expand_glob(&whole.with_text(pattern), scene.folder, Dialect::Bash));
                    }
                }
                None => arguments.push(whole),
            }
        }
        for (index, argument) in arguments.iter_mut().enumerate() {
            argument.continues_list = word.continues_list || index > 0;
        }
        arguments
    }

    fn fields(&mut self, word: &Word, scene: &Scene<'_>, splits_at_spaces: bool) -> Vec<Field> {
        let mut fields = Vec::new();
        let mut field = Field::default();
        for (index, part) in word.parts.iter().enumerate() {
            let (values, is_active) = match part {
                Part::Bare(text) if index == 0 => (vec![self.with_home(text, scene)], true),
                Part::Bare(text) => (vec![Argument::known(text)], true),
                Part::Quoted(text) => (vec![Argument::known(text)], false),
                Part::Variable { name, fallback, quoted } => {
                    let value = self.variable(name, fallback.as_ref(), scene);
                    (if splits_at_spaces && !quoted { split(&value) } else { vec![value] }, !quoted)
                }
                Part::Output(line) => {
                    // The parser keeps only the start of a longer line.
                    let is_whole = line.len() < limits::PATH_BYTES / 2;
                    let printed = is_whole.then(|| self.output_of(line, scene)).flatten();
                    (printed.unwrap_or_else(|| vec![Argument::unknown(format!("$({line})"))]), false)
                }
                Part::Computed(text) if text.starts_with("$((") => (vec![Argument::known(text)], false),
                Part::Computed(text) => {
                    (vec![self.trimmed(text, scene).unwrap_or_else(|| Argument::unknown(text))], false)
                }
            };
            for (index, value) in values.into_iter().enumerate() {
                if !self.spend_on(&value.text) {
                    return Vec::new();
                }
                if index > 0 {
                    fields.push(std::mem::take(&mut field));
                }
                field.push(value, is_active);
            }
        }
        fields.extend((!field.pieces.is_empty()).then_some(field));
        fields
    }

    /// `${name%pattern}` and its kin. None unless the result is one plain word, which it is in quotes or not.
    fn trimmed(&mut self, written: &str, scene: &Scene<'_>) -> Option<Argument> {
        let (name, operation) = trimming(written).filter(|_| scene.shell.dialect == Dialect::Bash)?;
        let value = self.variable(name, None, scene);
        let (from_end, pattern) = (operation.starts_with('%'), &operation[1..]);
        let longest = pattern.strip_prefix(&operation[..1]);
        let wildcard = Wildcard::new(longest.unwrap_or(pattern), false)?;
        let text =
            Some(&*value.text).filter(|text| value.is_known() && !text.contains([' ', '\t', '\n', '*', '?', '[']))?;
        self.spend(text.len().saturating_mul(text.len() * operation.len()) / 256).then_some(())?;
        let mut cuts = (0..=text.len()).filter_map(|at| text.split_at_checked(at));
        let is_cut = |(start, end): &(&str, &str)| wildcard.matches(if from_end { end } else { start });
        let cut = if from_end == longest.is_some() { cuts.find(is_cut) } else { cuts.rfind(is_cut) };
        Some(Argument::known(cut.map_or(text, |(start, end)| if from_end { start } else { end })))
    }

    /// Replaces a leading `~`, also after the `=` of `of=~/file`.
    fn with_home(&mut self, text: &str, scene: &Scene<'_>) -> Argument {
        let (before, path) = text.split_at(text.find("=~").map_or(0, |index| index + 1));
        let below = path.strip_prefix('~').filter(|below| below.is_empty() || below.starts_with(['/', '\\']));
        match below.map(|below| (self.variable("HOME", None, scene), below)) {
            Some((home, below)) if home.is_known() => Argument::known(format!("{before}{}{below}", home.text)),
            _ if text.starts_with('~') => Argument::unknown(text),
            _ => Argument::known(text),
        }
    }

    pub(super) fn variable(&mut self, name: &str, fallback: Option<&Word>, scene: &Scene<'_>) -> Argument {
        let key = scene.shell.variable_key(name);
        let chosen = scene.chosen.iter().find(|(chosen, _)| *chosen == key).map(|(_, value)| *value);
        if let Some(value) = chosen.or_else(|| scene.shell.variables.get(&key)?.first()) {
            return value.clone();
        }
        let options = self.machine.options;
        let as_argument = |path: &Path| Argument::known(path.to_string_lossy());
        let from_machine = match key.as_str() {
            "PWD" => Some(self.working_folder(scene.folder)),
            "HOME" | "USERPROFILE" => options.home_folder(&self.machine.cwd).as_deref().map(as_argument),
            // These hold a number, a constant or the folder for temporary files, so they lead to nothing that matters.
            _ if lists("$ ! ? # RANDOM PID TRUE FALSE NULL TMPDIR TMP TEMP", &key) => {
                Some(Argument::known(format!("${name}")))
            }
            _ => options.variable(&key).map(Argument::known),
        };
        match (from_machine, fallback) {
            (Some(value), _) => value,
            (None, Some(fallback)) => {
                let value = self.text(fallback, scene);
                // The options hold only some of the environment, but always this variable if it is set.
                if key == "COPILOT_HOME" { value } else { Argument::unknown(value.text) }
            }
            (None, None) => Argument::unknown(format!("${name}")),
        }
    }

    /// What `pwd` prints.
    pub(super) fn working_folder(&self, folder: &Argument) -> Argument {
        let absolute = self.absolute(folder);
        folder.with_text(if absolute.as_os_str().is_empty() { ".".into() } else { absolute.to_string_lossy() })
    }

    fn expand_braces(&mut self, pattern: String) -> Vec<String> {
        let (mut pending, mut done) = (vec![pattern], Vec::new());
        while let Some(pattern) = pending.pop().filter(|pattern| self.spend(1 + pattern.len() / 8)) {
            match wildcard::first_alternatives(&pattern) {
                Some(alternatives) => pending.extend(alternatives.into_iter().rev()),
                None => done.push(pattern),
            }
        }
        done
    }

    /// The paths that a pattern matches, or its own text if there are none.
    pub(super) fn expand_glob(&mut self, pattern: &Argument, folder: &Argument, dialect: Dialect) -> Vec<Argument> {
        let as_written = vec![pattern.with_text(wildcard::unescape(&pattern.text))];
        let can_look = pattern.is_known() && folder.is_known() && pattern.text.contains(['*', '?', '[']);
        if !can_look {
            return as_written;
        }
        let base = self.absolute(folder);
        let mut paths = vec![String::new()];
        for piece in pattern.text.split_inclusive('/') {
            let (name, slash) = piece.strip_suffix('/').map_or((piece, ""), |name| (name, "/"));
            let Some(wildcard) = Wildcard::new(name, dialect == Dialect::PowerShell).filter(Wildcard::has_magic) else {
                paths.iter_mut().for_each(|path| *path += &wildcard::unescape(piece));
                continue;
            };
            let sees_hidden = name.starts_with('.') || dialect == Dialect::PowerShell;
            let mut matches = Vec::new();
            for path in &paths {
                let entries = self.machine.files().list(&base.join(path)).unwrap_or_default();
                if !self.spend(20 + entries.len() * (1 + name.len() / 16)) {
                    return as_written;
                }
                let names = entries.iter().filter_map(|(name, _)| name.to_str());
                let wanted = names.filter(|name| (sees_hidden || !name.starts_with('.')) && wildcard.matches(name));
                matches.extend(wanted.map(|name| format!("{path}{name}{slash}")));
            }
            paths = matches;
        }
        paths.sort();
        if paths.is_empty() { as_written } else { paths.into_iter().map(Argument::known).collect() }
    }
}
