//! Makes a hook that was written for a project or a user find its scripts in a plugin.

use std::collections::HashSet;
use std::ops::Range;

use crate::limits::INSTALL_PATH_BYTES;
use crate::model::{CommandHook, HookEntry};
use crate::render::native::{HOOKS, SCRIPTS};

/// What leads to the project's root in a command.
const PROJECT_ROOTS: [&str; 7] = [
    "$COPILOT_PROJECT_DIR",
    "${COPILOT_PROJECT_DIR}",
    "$env:COPILOT_PROJECT_DIR",
    "$CLAUDE_PROJECT_DIR",
    "${CLAUDE_PROJECT_DIR}",
    "$env:CLAUDE_PROJECT_DIR",
    "$(git rev-parse --show-toplevel)",
];
const HOMES: [&str; 4] = ["~", "$HOME", "${HOME}", "$env:USERPROFILE"];
/// What stands for the folder of the hook's own file.
const HOOK_FOLDERS: [&str; 3] = ["${COPILOT_HOOK_DIR}", "$COPILOT_HOOK_DIR", "$env:COPILOT_HOOK_DIR"];

/// A path with spaces in it is looked for over this many words, which keeps the search of a long command quick.
const WORDS_IN_A_PATH: usize = 8;

/// How a text is read.
#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    Bash,
    PowerShell,
    /// A `cwd`, an `exec` or one of its `args`.
    None,
}

/// A stretch of a command that names a file or folder of the hook's.
struct Mention {
    range: Range<usize>,
    /// Its path from the plugin's root.
    path: String,
}

/// The files that are installed with one hook, by paths such as `hooks/guard.sh`.
pub(crate) struct ShippedFiles<'a> {
    files: HashSet<&'a str>,
    folders: HashSet<&'a str>,
    /// What may stand before such a path, the longest first.
    leads: Vec<String>,
    /// The files that open a command. Copilot gives such a file its run bit only if a plain path names it.
    pub(crate) programs: HashSet<String>,
}

impl<'a> ShippedFiles<'a> {
    pub(crate) fn new(paths: impl Iterator<Item = &'a str>) -> Self {
        let files: HashSet<_> = paths.collect();
        let folders = files.iter().flat_map(|path| path.match_indices('/').map(|(at, _)| &path[..at])).collect();
        let below = |roots: &[&str], folder: &str| -> Vec<String> {
            roots.iter().flat_map(|root| [format!("\"{root}\"/{folder}/"), format!("{root}/{folder}/")]).collect()
        };
        let mut leads = [below(&PROJECT_ROOTS, ".github"), below(&HOMES, ".copilot")].concat();
        leads.extend(["./.github/", ".github/", "./", ""].map(String::from));
        Self { files, folders, leads, programs: HashSet::new() }
    }

    /// Rewrites one entry of the hook file that lies in `folder`.
    pub(crate) fn move_into_plugin(&mut self, entry: &mut HookEntry, folder: &str) {
        match entry {
            HookEntry::Group(group) => group.hooks.iter_mut().for_each(|inner| self.move_into_plugin(inner, folder)),
            HookEntry::Command(hook) if !is_for_a_plugin(hook) => self.move_command(hook, folder),
            _ => {}
        }
    }

    fn move_command(&mut self, hook: &mut CommandHook, folder: &str) {
        // One text cannot name the plugin's folder for both shells.
        if let Some(both) = hook.command.take_if(|text| !self.mentions(text, Syntax::PowerShell, folder).is_empty()) {
            hook.bash.get_or_insert_with(|| both.clone());
            hook.powershell.get_or_insert(both);
        }
        for text in [&mut hook.bash, &mut hook.linux, &mut hook.osx].into_iter().flatten() {
            *text = self.rewritten(text, Syntax::Bash, folder);
        }
        for text in [&mut hook.powershell, &mut hook.windows].into_iter().flatten() {
            *text = self.rewritten(text, Syntax::PowerShell, folder);
        }
        for text in hook.exec.iter_mut().chain(&mut hook.cwd).chain(hook.args.iter_mut().flatten()) {
            *text = self.rewritten(text, Syntax::None, folder);
        }
        super::start_in_project(hook);
    }

    fn rewritten(&mut self, text: &str, syntax: Syntax, folder: &str) -> String {
        let (mut new, mut done, mut open_quote) = (String::new(), 0, None);
        for Mention { range, path } in self.mentions(text, syntax, folder) {
            let before = &text[done..range.start];
            open_quote = quote_after(before, open_quote, syntax);
            new += before;
            let opens_the_command = done == 0 && before.trim().is_empty();
            new += &match (syntax, open_quote) {
                // Copilot itself replaces the form with braces, in every field.
                (Syntax::None, _) | (Syntax::PowerShell, Some('\'')) => format!("${{PLUGIN_ROOT}}/{path}"),
                (Syntax::Bash, Some('\'')) => format!(r#"'"$PLUGIN_ROOT"'/{path}"#),
                (Syntax::Bash, Some(_)) => format!("$PLUGIN_ROOT/{path}"),
                (Syntax::Bash, None) => format!(r#""$PLUGIN_ROOT"/{path}"#),
                (Syntax::PowerShell, Some(_)) => format!("$env:PLUGIN_ROOT/{path}"),
                (Syntax::PowerShell, None) if starts_a_statement(&new) => format!(r#"& "$env:PLUGIN_ROOT/{path}""#),
                (Syntax::PowerShell, None) => format!(r#""$env:PLUGIN_ROOT/{path}""#),
            };
            if opens_the_command && syntax == Syntax::Bash {
                self.programs.insert(path);
            }
            done = range.end;
        }
        new + &text[done..]
    }

    /// In the order of the text.
    fn mentions(&self, text: &str, syntax: Syntax, folder: &str) -> Vec<Mention> {
        let text = &if syntax == Syntax::PowerShell { text.replace('\\', "/") } else { text.into() };
        let starts = [HOOKS, SCRIPTS].into_iter().flat_map(|name| text.match_indices(name));
        let mut mentions: Vec<_> = starts.filter_map(|(at, _)| self.path_at(text, at)).collect();
        for (at, variable) in HOOK_FOLDERS.iter().flat_map(|variable| text.match_indices(variable)) {
            let rest = &text[at + variable.len()..];
            let below = &rest[..rest.find(ends_a_word).unwrap_or(rest.len())];
            if below.is_empty() || below.starts_with('/') {
                mentions.push(Mention { range: at..at + variable.len() + below.len(), path: [folder, below].concat() });
            }
        }
        mentions.sort_by_key(|mention| mention.range.start);
        mentions.dedup_by(|later, earlier| later.range.start < earlier.range.end);
        mentions
    }

    /// The longest shipped path that starts at `at`, with what leads to it.
    fn path_at(&self, text: &str, at: usize) -> Option<Mention> {
        let starts_a_word = |before: &str| before.chars().next_back().is_none_or(ends_a_word);
        let lead = self.leads.iter().find(|lead| text[..at].strip_suffix(lead.as_str()).is_some_and(starts_a_word))?;
        // A bare `scripts` may as well be a folder of the project's.
        let names_copilots_folder = lead.len() > "./".len();
        let is_shipped = |path: &&str| {
            self.files.contains(path) || (names_copilots_folder && self.folders.contains(path.trim_end_matches('/')))
        };
        let rest = &text[at..];
        let letters = rest.char_indices().chain([(rest.len(), ' ')]).take(INSTALL_PATH_BYTES);
        let candidates = letters.filter(|(_, letter)| ends_a_word(*letter)).map(|(end, _)| &rest[..end]);
        let path = candidates.take(WORDS_IN_A_PATH).filter(is_shipped).last()?;
        Some(Mention { range: at - lead.len()..at + path.len(), path: path.into() })
    }
}

fn is_for_a_plugin(hook: &CommandHook) -> bool {
    let CommandHook { bash, powershell, command, linux, osx, windows, exec, args, cwd, .. } = hook;
    let texts = [bash, powershell, command, linux, osx, windows, exec, cwd].into_iter().flatten();
    texts.chain(args.iter().flatten()).any(|text| text.contains("PLUGIN_ROOT"))
}

fn ends_a_word(letter: char) -> bool {
    letter.is_whitespace() || "\"'`;&|()<>=".contains(letter)
}

/// There PowerShell would print a quoted path rather than run it.
fn starts_a_statement(before: &str) -> bool {
    let before = before.trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with([';', '|', '\n', '{']) || before.ends_with("&&")
}

/// The quote that is still open after `text`.
fn quote_after(text: &str, mut open: Option<char>, syntax: Syntax) -> Option<char> {
    let escape = if syntax == Syntax::PowerShell { '`' } else { '\\' };
    let mut letters = text.chars();
    while let Some(letter) = letters.next() {
        match open {
            Some(quote) if letter == quote => open = None,
            None | Some('"') if letter == escape => drop(letters.next()),
            None if letter == '"' || letter == '\'' => open = Some(letter),
            _ => {}
        }
    }
    open
}
