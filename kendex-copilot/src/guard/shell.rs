//! The paths that a shell command plainly writes.

use std::iter::Peekable;
use std::str::Chars;

use indexmap::IndexSet;

use crate::{Error, ErrorCode, Result, limits};

/// Programs that change every path they are given.
const CHANGE_ALL: &[&str] = &["rm", "rmdir", "unlink", "shred", "mv", "tee", "touch", "truncate", "chmod", "chown"];
/// Programs that write their last argument.
const CHANGE_LAST: &[&str] = &["cp", "install", "ln", "rsync"];
/// Words that a program's name may follow.
const PREFIXES: &[&str] =
    &["sudo", "env", "command", "exec", "nohup", "time", "git", "if", "then", "else", "do", "{", "!"];

/// The paths that a POSIX shell command is seen to write: by `>`, `rm`, `mv`, `cp`, `tee`, `sed -i` and their like.
///
/// It reads the text and runs nothing, so it misses what variables, globs, `cd` and other programs do.
///
/// ```
/// let paths = kendex_copilot::guard::shell_write_paths("cat a.txt > 'b c.txt' && rm -f d.txt")?;
/// assert_eq!(paths, ["b c.txt", "d.txt"]);
/// # Ok::<(), kendex_copilot::Error>(())
/// ```
pub fn shell_write_paths(command: &str) -> Result<Vec<String>> {
    let mut scanner = Scanner { rest: command.chars().peekable(), heredocs: Vec::new(), written: IndexSet::new() };
    while scanner.rest.peek().is_some() {
        let words = scanner.simple_command()?;
        scanner.written.extend(changed_arguments(&words).into_iter().map(String::from));
        if scanner.written.len() > limits::SHELL_WRITES {
            return Err(too_many(limits::SHELL_WRITES, "paths to write"));
        }
    }
    Ok(scanner.written.into_iter().filter(|path| !path.is_empty()).collect())
}

fn too_many(limit: usize, what: &str) -> Error {
    Error::new(ErrorCode::LimitExceeded, format!("the command has more than {limit} {what}"))
}

struct Scanner<'a> {
    rest: Peekable<Chars<'a>>,
    /// The end markers of the here-documents that start on the next line.
    heredocs: Vec<String>,
    written: IndexSet<String>,
}

impl Scanner<'_> {
    /// The words up to the next separator, less the redirections.
    fn simple_command(&mut self) -> Result<Vec<String>> {
        let mut words = Vec::new();
        while let Some(&next) = self.rest.peek() {
            if words.len() + self.heredocs.len() + self.written.len() > limits::DOCUMENT_NODES {
                return Err(too_many(limits::DOCUMENT_NODES, "words"));
            }
            if next != '#' && !ends_word(next) {
                let word = self.word();
                let descriptor = word.parse::<u8>().is_ok() && matches!(self.rest.peek(), Some('<' | '>'));
                words.extend((!descriptor && !word.is_empty()).then_some(word));
                continue;
            }
            self.rest.next();
            match next {
                ' ' | '\t' | '\r' => {}
                '#' => while self.rest.next_if(|&next| next != '\n').is_some() {},
                '>' => self.output(),
                '<' => self.input(),
                '&' if self.rest.peek() == Some(&'>') => {}
                '\n' => {
                    self.skip_heredocs();
                    break;
                }
                _ => break,
            }
        }
        Ok(words)
    }

    fn output(&mut self) {
        self.rest.next_if(|next| matches!(next, '>' | '|'));
        let duplicates = self.rest.next_if_eq(&'&').is_some();
        let target = self.word();
        if !(duplicates && (target == "-" || target.parse::<u8>().is_ok())) {
            self.written.insert(target);
        }
    }

    fn input(&mut self) {
        if self.rest.next_if_eq(&'<').is_some() && self.rest.next_if_eq(&'<').is_none() {
            self.rest.next_if_eq(&'-');
            let marker = self.word();
            self.heredocs.push(marker);
        } else {
            self.word();
        }
    }

    fn skip_heredocs(&mut self) {
        for marker in std::mem::take(&mut self.heredocs) {
            while self.rest.peek().is_some() {
                let line: String = self.rest.by_ref().take_while(|&next| next != '\n').collect();
                if line.trim() == marker {
                    break;
                }
            }
        }
    }

    /// The next word, without its quotes.
    fn word(&mut self) -> String {
        while self.rest.next_if(|next| matches!(next, ' ' | '\t')).is_some() {}
        let (mut word, mut quote) = (String::new(), None);
        while let Some(next) = self.rest.next_if(|&next| quote.is_some() || !ends_word(next)) {
            match (next, quote) {
                ('\'' | '"', None) => quote = Some(next),
                _ if quote == Some(next) => quote = None,
                ('\\', None | Some('"')) => word.extend(self.rest.next().filter(|&escaped| escaped != '\n')),
                _ => word.push(next),
            }
        }
        word
    }
}

fn ends_word(character: char) -> bool {
    " \t\r\n;&|()<>`".contains(character)
}

fn changed_arguments(words: &[String]) -> Vec<&str> {
    let is_prefix = |word: &&str| PREFIXES.contains(word) || word.contains('=') || word.starts_with('-');
    let mut words = words.iter().map(String::as_str).skip_while(is_prefix);
    let program = words.next().and_then(|path| path.rsplit('/').next()).unwrap_or_default();
    let (flags, mut operands): (Vec<_>, Vec<_>) = words.partition(|word| word.starts_with('-'));
    let in_place = |flag: &&str| flag.starts_with("--in-place") || (!flag.starts_with("--") && flag.contains('i'));
    match program {
        _ if CHANGE_ALL.contains(&program) => operands,
        _ if CHANGE_LAST.contains(&program) => operands.pop().into_iter().collect(),
        // The first operand is the script.
        "sed" | "perl" if flags.iter().any(in_place) => operands.into_iter().skip(1).collect(),
        "dd" => operands.iter().filter_map(|word| word.strip_prefix("of=")).collect(),
        _ => Vec::new(),
    }
}
