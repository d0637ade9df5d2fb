//! Bash's words: quotes, escapes and expansions.

use super::{End, Parser};
use crate::shell::cursor::with_opener;
use crate::shell::{ParseError, Part, Word};

/// How far `((` is followed to tell arithmetic from two subshells. A bound keeps reading linear.
const ARITHMETIC_BYTES: usize = 1024;

pub(super) fn ends_word(letter: char) -> bool {
    " \t\r\n;&|()<>".contains(letter)
}

pub(super) fn starts_process_substitution(text: &str) -> bool {
    text.starts_with("<(") || text.starts_with(">(")
}

pub(super) fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit()) && text.chars().all(is_name_letter)
}

fn is_name_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

impl Parser<'_> {
    pub(super) fn is_at_word(&self) -> bool {
        self.cursor.peek().is_some_and(|next| !ends_word(next)) || starts_process_substitution(self.cursor.rest)
    }

    pub(super) fn word(&mut self) -> Word {
        let (start, mut word) = (self.cursor.rest, Word::default());
        while self.is_at_word() && self.unquoted_piece(&mut word) {}
        Word { range: self.cursor.range_since(start), ..word }
    }

    /// Reads one letter, quotation or expansion outside quotes. False at a limit or at the end of the text.
    fn unquoted_piece(&mut self, word: &mut Word) -> bool {
        let start = self.cursor.rest;
        let Some(letter) = self.cursor.next() else { return false };
        match letter {
            '\\' => match self.cursor.next() {
                Some('\n') => {}
                escaped => word.push_escaped(escaped.unwrap_or('\\')),
            },
            '\'' => match self.cursor.take_through("'") {
                Some(text) => word.push_quoted(text),
                None => self.builder.fail(ParseError::Unclosed("a quote")),
            },
            '"' => self.expanded_text(word, Some('"')),
            '$' if self.cursor.eat("\"") => self.expanded_text(word, Some('"')),
            '$' if self.cursor.eat("'") => self.escaped_text(word),
            '$' => self.dollar(word, false),
            '`' => self.backticks(word),
            '<' | '>' if self.cursor.eat("(") => {
                self.subshell();
                self.builder.substituted(self.cursor.range_since(start));
                word.push_quoted("/dev/fd/63");
            }
            // An extended glob, such as `*.@(js|ts)`. A word that is only `!` negates a subshell.
            '?' | '*' | '+' | '@' | '!' if (letter != '!' || !word.parts.is_empty()) && self.cursor.eat("(") => {
                self.skip_to_closer('(', ')');
                word.parts.push(Part::Computed(self.cursor.since(start).into()));
            }
            _ => {
                word.push_bare(letter);
                return true;
            }
        }
        self.builder.has_room()
    }

    /// The whole text, as the body of a here-document.
    pub(super) fn document_text(&mut self) -> Word {
        let mut word = Word::default();
        self.expanded_text(&mut word, None);
        word
    }

    /// Text in double quotes, where only `\`, `$` and backticks have a meaning.
    fn expanded_text(&mut self, word: &mut Word, closer: Option<char>) {
        loop {
            word.push_quoted(self.cursor.take_while(|letter| !"\\$`".contains(letter) && Some(letter) != closer));
            match self.cursor.next() {
                next if next == closer => return,
                None => return self.builder.fail(ParseError::Unclosed("a quote")),
                Some('\\') => match self.cursor.peek() {
                    Some(escaped) if "\\$`\n".contains(escaped) || Some(escaped) == closer => {
                        self.cursor.next();
                        if escaped != '\n' {
                            word.push_escaped(escaped);
                        }
                    }
                    _ => word.push_escaped('\\'),
                },
                Some(_) if !self.builder.has_room() => return,
                Some('$') => self.dollar(word, true),
                Some(_) => self.backticks(word),
            }
        }
    }

    /// The text of `$'…'`, with C's escapes.
    fn escaped_text(&mut self, word: &mut Word) {
        loop {
            word.push_quoted(self.cursor.take_while(|letter| letter != '\\' && letter != '\''));
            match self.cursor.next() {
                Some('\'') => return,
                None => return self.builder.fail(ParseError::Unclosed("a quote")),
                Some(_) => word.push_escaped(self.escape().unwrap_or(char::REPLACEMENT_CHARACTER)),
            }
        }
    }

    fn escape(&mut self) -> Option<char> {
        let (radix, most_digits) = match self.cursor.eat_any(&["x", "u", "U"]) {
            Some("x") => (16, 2),
            Some("u") => (16, 4),
            Some(_) => (16, 8),
            None => (8, 3),
        };
        let length = self.cursor.rest.chars().take(most_digits).take_while(|digit| digit.is_digit(radix)).count();
        let (digits, rest) = self.cursor.rest.split_at(length);
        self.cursor.rest = rest;
        if length > 0 || radix == 16 {
            return char::from_u32(u32::from_str_radix(digits, radix).ok()?);
        }
        Some(match self.cursor.next()? {
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'e' | 'E' => '\x1b',
            other => other,
        })
    }

    /// What follows a `$`.
    fn dollar(&mut self, word: &mut Word, quoted: bool) {
        let start = self.cursor.rest;
        let part = if self.cursor.eat("(") {
            if self.arithmetic() {
                Part::Computed(format!("${}", self.cursor.since(start)))
            } else {
                self.subshell();
                self.builder.substituted(with_opener(self.cursor.range_since(start)));
                let line = &self.cursor.since(start)[1..];
                Part::Output(line.strip_suffix(')').unwrap_or(line).trim().into())
            }
        } else if self.cursor.eat("{") {
            self.braced_variable(quoted).unwrap_or_else(|| Part::Computed(format!("${}", self.cursor.since(start))))
        } else if self.cursor.eat("[") {
            self.skip_to_closer('[', ']');
            Part::Computed(format!("${}", self.cursor.since(start)))
        } else if self.cursor.peek().is_some_and(|next| next.is_ascii_digit() || "@*#?$!-".contains(next)) {
            Part::Variable { name: self.cursor.next().into_iter().collect(), fallback: None, quoted }
        } else {
            match self.cursor.take_while(is_name_letter) {
                "" => return word.push_escaped('$'),
                name => Part::Variable { name: name.into(), fallback: None, quoted },
            }
        };
        word.parts.push(part);
    }

    /// After `${`. None unless the result is the variable's value or a fallback.
    fn braced_variable(&mut self, quoted: bool) -> Option<Part> {
        let name = self.cursor.take_while(is_name_letter).to_owned();
        self.cursor.eat_any(&["[@]", "[*]"]);
        let operator = self.cursor.eat_any(&[":-", "-", ":=", "=", ":?", "?"]);
        if !self.builder.descend() {
            return None;
        }
        let mut operand = Word::default();
        while !self.cursor.eat("}") {
            // Inside double quotes an apostrophe is an ordinary letter.
            if quoted && self.cursor.eat("'") {
                operand.push_escaped('\'');
            } else if !self.unquoted_piece(&mut operand) {
                self.builder.fail(ParseError::Unclosed("a `${`"));
                break;
            }
        }
        self.builder.ascend();
        let fallback = match operator {
            _ if name.is_empty() => return None,
            None if !operand.parts.is_empty() => return None,
            None | Some(":?" | "?") => None,
            Some(_) => Some(operand),
        };
        Some(Part::Variable { name, fallback, quoted })
    }

    /// After one `(`: reads `(…))` if that follows, and says whether it did.
    pub(super) fn arithmetic(&mut self) -> bool {
        let Some(inside) = self.cursor.rest.strip_prefix('(') else { return false };
        let mut open = 1;
        let closer = inside.bytes().take(ARITHMETIC_BYTES).position(|byte| {
            open += i32::from(byte == b'(') - i32::from(byte == b')');
            open == 0
        });
        let is_arithmetic = closer.is_some_and(|closer| inside[closer..].starts_with("))"));
        if is_arithmetic {
            self.skip_to_closer('(', ')');
        }
        is_arithmetic
    }

    /// Moves past the closer of a bracket that is open. Only the commands that are substituted on the way count.
    fn skip_to_closer(&mut self, opener: char, closer: char) {
        if !self.builder.descend() {
            return;
        }
        let mut open = 1_usize;
        while open > 0 {
            match self.cursor.next() {
                Some('$' | '`') if !self.builder.has_room() => break,
                Some('$') => self.dollar(&mut Word::default(), true),
                Some('`') => self.backticks(&mut Word::default()),
                Some(letter) => open = open + usize::from(letter == opener) - usize::from(letter == closer),
                None => {
                    self.builder.fail(ParseError::Unclosed("a bracket"));
                    break;
                }
            }
        }
        self.builder.ascend();
    }

    /// After an opening backtick. Bash first removes one level of escapes, then reads what is left as commands.
    fn backticks(&mut self, word: &mut Word) {
        let (start, offset, mut line) = (self.cursor.rest, self.cursor.offset(), String::new());
        loop {
            match self.cursor.next() {
                Some('`') => break,
                Some('\\') if self.cursor.peek().is_some_and(|next| "`\\$".contains(next)) => {
                    line.extend(self.cursor.next());
                }
                Some(letter) => line.push(letter),
                None => return self.builder.fail(ParseError::Unclosed("a backtick")),
            }
        }
        self.builder.substituted(with_opener(self.cursor.range_since(start)));
        if self.builder.descend() {
            self.builder.start_shell();
            let has_no_escapes = line.len() + 1 == start.len() - self.cursor.rest.len();
            Parser::new(&line, offset.filter(|_| has_no_escapes), self.builder).list(End::Text);
            self.builder.end_shell();
            self.builder.ascend();
        }
        word.parts.push(Part::Output(line.trim().into()));
    }
}
