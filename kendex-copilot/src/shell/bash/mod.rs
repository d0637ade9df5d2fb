//! Bash's commands: lists, keywords and redirections.

mod words;

use std::ops::Range;

use super::builder::Builder;
use super::cursor::Cursor;
use super::{Assignment, Command, ParseError, Part, Redirection, RedirectionKind, Separator, Word};

pub(super) fn read(text: &str, builder: &mut Builder) {
    Parser::new(text, Some(0), builder).list(End::Text);
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    builder: &'a mut Builder,
    /// The here-documents whose text starts on the next line.
    documents: Vec<HereDocument>,
}

struct HereDocument {
    marker: String,
    /// A quoted marker keeps the text from being expanded.
    is_quoted: bool,
    strips_tabs: bool,
    /// Which redirection of which command gets the text. The command is known once it has been read.
    command: usize,
    redirection: usize,
}

/// What closes a list of commands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    Text,
    Parenthesis,
    /// `;;` or `esac`
    CaseBranch,
}

/// Longer operators come first.
const REDIRECTIONS: &[&str] = &["&>>", "&>", "<<<", "<<-", "<<", "<>", "<&", "<", ">>", ">|", ">&", ">"];

impl<'a> Parser<'a> {
    fn new(text: &'a str, start: Option<usize>, builder: &'a mut Builder) -> Self {
        Self { cursor: Cursor::new(text, start), builder, documents: Vec::new() }
    }

    fn list(&mut self, end: End) {
        while self.builder.has_room() {
            self.skip_blanks();
            if end == End::CaseBranch && (self.cursor.eat_any(&[";;&", ";;", ";&"]).is_some() || self.is_at("esac")) {
                return;
            }
            if self.cursor.eat(")") {
                if end == End::Parenthesis {
                    return;
                }
                self.builder.fail(ParseError::Unexpected("a `)`"));
            } else if self.cursor.rest.is_empty() {
                match end {
                    End::Parenthesis => self.builder.fail(ParseError::Unclosed("a `(`")),
                    End::Text if !self.documents.is_empty() => {
                        self.builder.fail(ParseError::Unclosed("a here-document"))
                    }
                    _ => {}
                }
                return;
            } else {
                self.command(end);
            }
        }
    }

    /// The commands up to `)`, which run in a shell of their own.
    fn subshell(&mut self) {
        if self.builder.descend() {
            self.builder.start_shell();
            self.list(End::Parenthesis);
            self.builder.end_shell();
            self.builder.ascend();
        }
    }

    fn command(&mut self, end: End) {
        let mut command = Command::default();
        let mut own_documents = Vec::new();
        while self.builder.has_room() {
            self.skip_blanks();
            let start = self.cursor.rest;
            if let Some(operator) = self.redirection_operator() {
                own_documents.extend(self.redirection(operator, self.cursor.range_since(start), &mut command));
            } else if self.cursor.eat("(") {
                self.parenthesis(&mut command);
            } else if !self.is_at_word() {
                break;
            } else if command.words.is_empty() {
                self.leading_word(&mut command);
            } else {
                let word = self.word();
                // As in `export list=(a b)`.
                if word.bare().is_some_and(|text| text.ends_with('=')) && self.cursor.eat("(") {
                    self.array();
                }
                command.words.push(word);
            }
        }
        let index = self.builder.script.commands.len();
        self.documents.extend(own_documents.into_iter().map(|own| HereDocument { command: index, ..own }));
        let separator = self.separator(end);
        self.builder.add(command, separator);
        if self.cursor.eat("\n") {
            self.read_documents();
        }
    }

    fn separator(&mut self, end: End) -> Separator {
        if end == End::CaseBranch && [";;", ";&"].iter().any(|closer| self.cursor.rest.starts_with(closer)) {
            return Separator::Sequence;
        }
        match self.cursor.eat_any(&["&&", "||", "|&", "|", "&", ";"]) {
            Some("&&") => Separator::And,
            Some("||") => Separator::Or,
            Some("|" | "|&") => Separator::Pipe,
            Some("&") => Separator::Background,
            _ => Separator::Sequence,
        }
    }

    /// After `(`: arithmetic, the head of a function or a subshell.
    fn parenthesis(&mut self, command: &mut Command) {
        if self.arithmetic() {
            return;
        }
        self.skip_blanks();
        if self.cursor.eat(")") {
            command.words.clear();
            return self.function_body();
        }
        if !command.words.is_empty() {
            self.builder.fail(ParseError::Unexpected("a `(`"));
        }
        self.subshell();
    }

    /// A word where a program could stand: a keyword, an assignment or the program.
    fn leading_word(&mut self, command: &mut Command) {
        let word = self.word();
        match word.bare().filter(|_| command.assignments.is_empty()) {
            Some("if" | "while" | "until" | "{") => self.builder.blocks += 1,
            Some("fi" | "done" | "}") => self.builder.blocks = self.builder.blocks.saturating_sub(1),
            Some("then" | "elif" | "else" | "do" | "!" | "coproc") => {}
            Some("time") => {
                command.keyword = Some(word.range);
                self.skip_blanks();
                self.cursor.eat("-p ");
            }
            Some("for" | "select") => self.loop_head(),
            Some("case") => self.case(),
            Some("function") => {
                self.skip_blanks();
                self.word();
            }
            Some("[[") => command.words = self.test_words(word),
            _ => match split_assignment(&word) {
                Some((name, value)) => {
                    let mut values = vec![value];
                    let is_list = self.cursor.eat("(");
                    if is_list {
                        values.retain(|value| !value.parts.is_empty());
                        values.extend(self.array());
                    }
                    command.assignments.push(Assignment { name, range: word.range, values, is_list });
                }
                None => command.words.push(word),
            },
        }
    }

    /// A body in braces opens a block as any `{` does. One in parentheses needs that done for it.
    fn function_body(&mut self) {
        self.skip_blanks();
        if self.cursor.eat("(") {
            self.builder.blocks += 1;
            self.subshell();
            self.builder.blocks = self.builder.blocks.saturating_sub(1);
        }
    }

    /// `NAME in WORDS`, as an assignment of all the words to the name.
    fn loop_head(&mut self) {
        self.builder.blocks += 1;
        self.skip_blanks();
        if !self.is_at_word() {
            return;
        }
        let name = self.word().to_string();
        self.skip_lines();
        let mut values = vec![Word { parts: vec![Part::Computed("$@".into())], ..Word::default() }];
        if self.eat_keyword("in") {
            values.clear();
            self.skip_blanks();
            while self.is_at_word() && self.builder.has_room() {
                values.push(self.word());
                self.skip_blanks();
            }
        }
        let command = Command {
            assignments: vec![Assignment { name, range: 0..0, values, is_list: true }],
            ..Command::default()
        };
        self.builder.add(command, Separator::Sequence);
    }

    /// `WORD in PATTERN) COMMANDS;; … esac`
    fn case(&mut self) {
        if !self.builder.descend() {
            return;
        }
        self.builder.blocks += 1;
        self.skip_blanks();
        self.word();
        self.skip_lines();
        self.eat_keyword("in");
        while self.builder.has_room() {
            self.skip_lines();
            if self.eat_keyword("esac") {
                break;
            }
            self.cursor.eat("(");
            if self.is_at_word() {
                self.word();
            } else if self.cursor.eat(")") {
                self.list(End::CaseBranch);
            } else if !self.cursor.eat("|") {
                self.builder.fail(ParseError::Unclosed("a `case`"));
                break;
            }
        }
        self.builder.blocks = self.builder.blocks.saturating_sub(1);
        self.builder.ascend();
    }

    /// The words of `[[ … ]]`, in which `<`, `&&` and `(` are operators of the test.
    fn test_words(&mut self, opener: Word) -> Vec<Word> {
        let mut words = vec![opener];
        while self.builder.has_room() && words.last().and_then(Word::bare) != Some("]]") {
            self.skip_lines();
            if self.is_at_word() {
                words.push(self.word());
            } else if self.cursor.next().is_none() {
                self.builder.fail(ParseError::Unclosed("a `[[`"));
                break;
            }
        }
        words
    }

    /// The words up to `)`.
    fn array(&mut self) -> Vec<Word> {
        let mut values = Vec::new();
        self.skip_lines();
        while self.is_at_word() && self.builder.has_room() {
            values.push(self.word());
            self.skip_lines();
        }
        if !self.cursor.eat(")") {
            self.builder.fail(ParseError::Unclosed("a `(`"));
        }
        values
    }

    /// Takes an operator such as `2>`, with the number before it.
    fn redirection_operator(&mut self) -> Option<&'static str> {
        let mut ahead = self.cursor;
        let is_numbered = !ahead.take_while(|letter| letter.is_ascii_digit()).is_empty();
        if words::starts_process_substitution(ahead.rest) || (is_numbered && ahead.peek() == Some('&')) {
            return None;
        }
        let operator = ahead.eat_any(REDIRECTIONS)?;
        self.cursor = ahead;
        Some(operator)
    }

    fn redirection(&mut self, operator: &str, place: Range<usize>, command: &mut Command) -> Option<HereDocument> {
        self.skip_blanks();
        if !self.is_at_word() {
            self.builder.fail(ParseError::Unclosed("a redirection"));
            return None;
        }
        let target = self.word();
        let names_descriptor =
            target.literal().is_some_and(|text| text.chars().all(|letter| letter.is_ascii_digit() || letter == '-'));
        let kind = match operator {
            "<<" | "<<-" | "<<<" => RedirectionKind::Text,
            "<&" => RedirectionKind::Descriptor,
            ">&" if names_descriptor => RedirectionKind::Descriptor,
            "<" => RedirectionKind::Read,
            _ => RedirectionKind::Write,
        };
        let document = matches!(operator, "<<" | "<<-").then(|| HereDocument {
            marker: target.to_string(),
            is_quoted: target.parts.iter().any(|part| matches!(part, Part::Quoted(_))),
            strips_tabs: operator == "<<-",
            command: 0,
            redirection: command.redirections.len(),
        });
        command.redirections.push(Redirection { kind, operator: place, target });
        document
    }

    fn read_documents(&mut self) {
        for document in std::mem::take(&mut self.documents) {
            let start = self.cursor.offset();
            let body = self.document_body(&document);
            let mut text = match document.is_quoted {
                true => Word::quoted(body),
                false => Parser::new(body, start, self.builder).document_text(),
            };
            text.range = start.map_or(0..0, |start| start..start + body.len());
            self.builder.script.commands[document.command].redirections[document.redirection].target = text;
        }
    }

    fn document_body(&mut self, document: &HereDocument) -> &'a str {
        let start = self.cursor.rest;
        while !self.cursor.rest.is_empty() {
            let body = &start[..start.len() - self.cursor.rest.len()];
            let line = self.cursor.take_while(|letter| letter != '\n');
            self.cursor.eat("\n");
            let line = if document.strips_tabs { line.trim_start_matches('\t') } else { line };
            if line.trim_end_matches('\r') == document.marker {
                return body;
            }
        }
        self.builder.fail(ParseError::Unclosed("a here-document"));
        start
    }

    fn is_at(&self, keyword: &str) -> bool {
        self.cursor.rest.strip_prefix(keyword).is_some_and(|rest| rest.chars().next().is_none_or(words::ends_word))
    }

    fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.is_at(keyword) && self.cursor.eat(keyword)
    }

    /// Skips spaces, joined lines and a comment.
    fn skip_blanks(&mut self) {
        while self.cursor.eat_any(&[" ", "\t", "\r", "\\\n"]).is_some() {}
        let start = self.cursor.rest;
        if self.cursor.eat("#") {
            self.cursor.take_while(|letter| letter != '\n');
            self.builder.script.comments.push(self.cursor.range_since(start));
        }
    }

    fn skip_lines(&mut self) {
        self.skip_blanks();
        while self.cursor.eat("\n") {
            self.read_documents();
            self.skip_blanks();
        }
    }
}

/// The name and value of `name=value`. What `name+=value` or `name[1]=value` leaves in the name is not known.
fn split_assignment(word: &Word) -> Option<(String, Word)> {
    let (Part::Bare(first), others) = word.parts.split_first()? else { return None };
    let (left, start) = first.split_once('=')?;
    let name = left.trim_end_matches('+').split('[').next()?;
    if !words::is_name(name) {
        return None;
    }
    let earlier = (name != left).then(|| Part::Computed(format!("${name}")));
    let start = (!start.is_empty()).then(|| Part::Bare(start.into()));
    let parts = earlier.into_iter().chain(start).chain(others.iter().cloned()).collect();
    let range = (word.range.start + left.len() + 1).min(word.range.end)..word.range.end;
    Some((name.into(), Word { parts, range, ..Word::default() }))
}
