//! PowerShell's commands and words.
//!
//! An expression is read as if it were a command, so `if (…) {…}` has the program `if`, and
//! `[IO.File]::Delete('a')` has the program `[IO.File]::Delete` and the argument `a`.

use super::builder::Builder;
use super::cursor::{Cursor, with_opener};
use super::{Assignment, Command, ParseError, Part, Redirection, RedirectionKind, Separator, Word};

pub(super) fn read(text: &str, builder: &mut Builder) {
    Parser { cursor: Cursor::new(text, Some(0)), builder }.list(None);
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    builder: &'a mut Builder,
}

// PowerShell takes typographic quotes for plain ones.
fn is_single_quote(letter: char) -> bool {
    matches!(letter, '\'' | '\u{2018}'..='\u{201b}')
}

fn is_double_quote(letter: char) -> bool {
    matches!(letter, '"' | '\u{201c}'..='\u{201e}')
}

fn ends_word(letter: char) -> bool {
    letter.is_whitespace() || ";|&,)}>".contains(letter)
}

impl Parser<'_> {
    fn list(&mut self, closer: Option<char>) {
        while self.builder.has_room() {
            self.skip_blanks();
            match self.cursor.peek() {
                next if next == closer => {
                    self.cursor.next();
                    return;
                }
                None => return self.builder.fail(ParseError::Unclosed("a bracket")),
                Some(')' | '}') => {
                    self.cursor.next();
                    self.builder.fail(ParseError::Unexpected("a closing bracket"));
                }
                Some(_) => self.command(),
            }
        }
    }

    /// The commands inside a bracket. They run in the same shell, so a `cd` among them lasts.
    fn nested(&mut self, closer: char) {
        if self.builder.descend() {
            self.builder.blocks += 1;
            self.list(Some(closer));
            self.builder.blocks -= 1;
            self.builder.ascend();
        }
    }

    fn command(&mut self) {
        let mut command = Command::default();
        let assigned = self.assigned_name();
        self.skip_blanks();
        let start = self.cursor.rest;
        let is_called = self.cursor.eat_any(&["&", ". "]).is_some();
        command.keyword = is_called.then(|| self.cursor.range_since(start));
        self.words_and_redirections(&mut command);
        if let Some(name) = assigned {
            let starts_a_program = is_called || command.words.first().is_some_and(|first| first.bare().is_some());
            let values = if starts_a_program {
                let line: Vec<_> = command.words.iter().map(Word::to_string).collect();
                vec![Word { parts: vec![Part::Output(line.join(" "))], ..Word::default() }]
            } else {
                std::mem::take(&mut command.words)
            };
            command.assignments.push(Assignment { name, range: 0..0, values, is_list: true });
        } else if !is_called && command.words.first().is_some_and(is_value) {
            // A value by itself is printed, not run.
            command
                .words
                .insert(0, Word { parts: vec![Part::Bare(super::IMPLIED_PRINTING.into())], ..Word::default() });
        }
        let separator = match self.cursor.eat_any(&["&&", "||", "|", "&", ";", "\n", "\r"]) {
            Some("&&") => Separator::And,
            Some("||") => Separator::Or,
            Some("|") => Separator::Pipe,
            Some("&") => Separator::Background,
            _ => Separator::Sequence,
        };
        self.builder.add(command, separator);
    }

    /// Takes `$name =`, or the `$name in` of a `foreach`.
    fn assigned_name(&mut self) -> Option<String> {
        let mut ahead = self.cursor;
        ahead.eat_any(&["$"])?;
        let name = variable_name(&mut ahead)?;
        ahead.take_while(|letter| letter == ' ' || letter == '\t');
        ahead.eat_any(&["=", "in "])?;
        self.cursor = ahead;
        Some(name)
    }

    fn words_and_redirections(&mut self, command: &mut Command) {
        let mut continues_list = false;
        while self.builder.has_room() {
            self.skip_blanks();
            if let Some(redirection) = self.redirection() {
                command.redirections.push(redirection);
            } else if self.cursor.eat(",") {
                self.cursor.take_while(char::is_whitespace);
                continues_list = true;
            } else if self.cursor.peek().is_none_or(ends_word) {
                return;
            } else {
                let word = Word { continues_list, ..self.word() };
                continues_list = false;
                let is_static_call = word.bare().is_some_and(|name| name.contains("]::")) && self.cursor.eat("(");
                command.words.push(word);
                if is_static_call {
                    self.call_arguments(command);
                }
            }
        }
    }

    fn call_arguments(&mut self, command: &mut Command) {
        if !self.builder.descend() {
            return;
        }
        loop {
            self.words_and_redirections(command);
            if self.cursor.eat_any(&["\n", "\r"]).is_none() {
                break;
            }
        }
        if !self.cursor.eat(")") {
            self.builder.fail(ParseError::Unclosed("a bracket"));
        }
        self.builder.ascend();
    }

    fn redirection(&mut self) -> Option<Redirection> {
        let rest = self.cursor.rest;
        let after_stream = rest.strip_prefix(['1', '2', '3', '4', '5', '6', '*']).unwrap_or(rest);
        self.cursor.rest = after_stream.strip_prefix('>')?;
        self.cursor.eat(">");
        let merges = self.cursor.eat("&");
        let operator = self.cursor.range_since(rest);
        self.skip_blanks();
        let target = self.word();
        let discards = target.to_string().eq_ignore_ascii_case("$null");
        let kind = if merges || discards { RedirectionKind::Descriptor } else { RedirectionKind::Write };
        Some(Redirection { kind, operator, target })
    }

    fn word(&mut self) -> Word {
        let (word_start, mut word) = (self.cursor.rest, Word::default());
        while let Some(letter) = self.cursor.peek().filter(|next| !ends_word(*next)) {
            let start = self.cursor.rest;
            // A bracket after plain text starts the next word, as in `if($a){`.
            if matches!(letter, '(' | '{') && matches!(word.parts.last(), Some(Part::Bare(_))) {
                break;
            }
            self.cursor.next();
            match letter {
                '`' => self.escape(&mut word),
                '$' => self.dollar(&mut word),
                '(' | '@' if letter == '(' || self.cursor.eat("(") => {
                    self.output(&mut word);
                    self.builder.substituted(self.cursor.range_since(start));
                }
                '@' if word.parts.is_empty() && self.here_string(&mut word) => {}
                '{' => {
                    self.nested('}');
                    self.builder.substituted(self.cursor.range_since(start));
                    word.parts.push(Part::Computed(self.cursor.since(start).into()));
                }
                // A member or an index of a value, as in `$file.FullName`.
                '.' | '['
                    if matches!(word.parts.last(), Some(Part::Variable { quoted: false, .. } | Part::Output(_))) =>
                {
                    self.cursor.take_while(|next| next.is_alphanumeric() || "._[]".contains(next));
                    word.parts.push(Part::Computed(self.cursor.since(start).into()));
                }
                _ if is_single_quote(letter) => self.verbatim_text(&mut word),
                _ if is_double_quote(letter) => self.expanded_text(&mut word, true),
                _ => {
                    word.push_bare(letter);
                    continue;
                }
            }
            if !self.builder.has_room() {
                break;
            }
        }
        Word { range: self.cursor.range_since(word_start), ..word }
    }

    fn escape(&mut self, word: &mut Word) {
        match self.cursor.next() {
            Some('n') => word.push_escaped('\n'),
            Some('r') => word.push_escaped('\r'),
            Some('t') => word.push_escaped('\t'),
            escaped => word.push_escaped(escaped.unwrap_or('`')),
        }
    }

    /// After `(`, `$(` or `@(`.
    fn output(&mut self, word: &mut Word) {
        let start = self.cursor.rest;
        self.nested(')');
        let line = self.cursor.since(start);
        word.parts.push(Part::Output(line.strip_suffix(')').unwrap_or(line).trim().into()));
    }

    fn dollar(&mut self, word: &mut Word) {
        let start = self.cursor.rest;
        if self.cursor.eat("(") {
            self.output(word);
            return self.builder.substituted(with_opener(self.cursor.range_since(start)));
        }
        match variable_name(&mut self.cursor) {
            Some(name) => {
                let quoted = matches!(word.parts.last(), Some(Part::Quoted(_)));
                word.parts.push(Part::Variable { name, fallback: None, quoted });
            }
            None => word.push_escaped('$'),
        }
    }

    /// After a single quote. Two in a row stand for one.
    fn verbatim_text(&mut self, word: &mut Word) {
        loop {
            word.push_quoted(self.cursor.take_while(|letter| !is_single_quote(letter)));
            if self.cursor.next().is_none() {
                return self.builder.fail(ParseError::Unclosed("a quote"));
            }
            let Some(doubled) = self.cursor.peek().filter(|next| is_single_quote(*next)) else { return };
            self.cursor.next();
            word.push_escaped(doubled);
        }
    }

    /// After a double quote, or the whole text of a here-string.
    fn expanded_text(&mut self, word: &mut Word, ends_at_quote: bool) {
        loop {
            let is_special = |letter| letter == '`' || letter == '$' || (ends_at_quote && is_double_quote(letter));
            word.push_quoted(self.cursor.take_while(|letter| !is_special(letter)));
            match self.cursor.next() {
                None if ends_at_quote => return self.builder.fail(ParseError::Unclosed("a quote")),
                Some('`') => self.escape(word),
                Some('$') if self.builder.has_room() => self.dollar(word),
                Some(quote) if is_double_quote(quote) && self.cursor.peek().is_some_and(is_double_quote) => {
                    self.cursor.next();
                    word.push_escaped(quote);
                }
                _ => return,
            }
        }
    }

    /// After `@`: reads `'…'@` or `"…"@` if that follows, and says whether it did.
    fn here_string(&mut self, word: &mut Word) -> bool {
        let Some(quote) = self.cursor.eat_any(&["'", "\""]) else { return false };
        let start = self.cursor.offset();
        match self.cursor.take_through(&format!("\n{quote}@")) {
            Some(text) if quote == "'" => word.push_quoted(text),
            Some(text) => Parser { cursor: Cursor::new(text, start), builder: self.builder }.expanded_text(word, false),
            None => self.builder.fail(ParseError::Unclosed("a here-string")),
        }
        true
    }

    /// Skips spaces, joined lines and comments.
    fn skip_blanks(&mut self) {
        loop {
            self.cursor.take_while(|letter| letter.is_whitespace() && letter != '\n' && letter != '\r');
            let start = self.cursor.rest;
            if self.cursor.eat("<#") {
                if self.cursor.take_through("#>").is_none() {
                    self.builder.fail(ParseError::Unclosed("a comment"));
                }
            } else if self.cursor.eat("#") {
                self.cursor.take_while(|letter| letter != '\n' && letter != '\r');
            } else if self.cursor.eat_any(&["`\r\n", "`\n"]).is_some() {
                continue;
            } else {
                return;
            }
            self.builder.script.comments.push(self.cursor.range_since(start));
        }
    }
}

/// The name after a `$`, without `env:`.
fn variable_name(cursor: &mut Cursor<'_>) -> Option<String> {
    let is_braced = cursor.eat("{");
    if cursor.rest.get(..4).is_some_and(|scope| scope.eq_ignore_ascii_case("env:")) {
        cursor.rest = &cursor.rest[4..];
    }
    let name = cursor
        .take_while(|letter| letter.is_alphanumeric() || letter == '_' || (is_braced && "()-. ".contains(letter)));
    if is_braced {
        // Whatever else stands in the braces is part of the name to PowerShell, even bash's `:-fallback`.
        cursor.take_while(|letter| letter != '}' && letter != '\n');
        cursor.eat("}");
    }
    (!name.is_empty()).then(|| name.into())
}

/// Whether a statement that starts with this word is an expression, and so names no program.
fn is_value(word: &Word) -> bool {
    !matches!(word.parts.first(), Some(Part::Bare(_)))
}
