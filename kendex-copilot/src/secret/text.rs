//! The secrets in one text that someone must still judge. Whatever could be code stays in sight.

use std::ops::Range;

use memchr::memmem;

use super::credential::{is_login, is_scheme, is_spelt_out};
use super::inline::{self, HEADER_FLAGS, LOGIN_FLAGS, places_of};
use super::names::{SHORTEST_TOKEN, is_known_token, names_credential};
use super::{MASK, Secrets};

/// Where a shell may start another command.
const OPERATORS: [char; 8] = ['`', ';', '|', '&', '(', ')', '<', '>'];
const QUOTES: [char; 3] = ['"', '\'', '\\'];
/// Headers whose values give nothing away.
const PLAIN_HEADERS: [&str; 3] = ["accept", "content-type", "user-agent"];
/// The parameters that sign a URL.
const SIGNATURES: [&str; 4] = ["sig", "signature", "x-amz-signature", "code"];
/// Addresses whose remaining path is all that it takes to post to them. Windows gives backslashes to one that was
/// taken for a path.
const WEBHOOKS: [&str; 4] = [
    "hooks.slack.com/services/",
    "discord.com/api/webhooks/",
    r"hooks.slack.com\services\",
    r"discord.com\api\webhooks\",
];
/// The short flags that take a credential in one program, each with the flag that means the same anywhere.
const SHORT_FLAGS: [(&str, &str, &str); 6] = [
    ("curl", "u", "--user"),
    ("curl", "b", "--cookie"),
    ("mysql", "p", "--password"),
    ("sshpass", "p", "--password"),
    ("docker login", "p", "--password"),
    ("redis-cli", "a", "--password"),
];
const PRIVATE_KEY: &str = "PRIVATE KEY-----";
/// In prose, a word of letters alone is a secret only from this length on.
const LONGEST_WORD: usize = 20;
const SHORT_VALUE: usize = 256;

/// What a text is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A shell may run it, so a secret ends where another command could start.
    Command,
    /// No shell reads it, as with a URL.
    Data,
    /// It is for people, so `--token` or `password:` may be followed by an ordinary word.
    Prose,
}

/// It takes one pass, however the text is made.
pub(crate) fn secrets(text: &str, kind: Kind) -> Secrets {
    if is_harmless_word(text) {
        return Vec::new();
    }
    let mut search = Search { text, kind, quotes: Quotes::default(), passed_over: 0 };
    let mut secrets = search.in_urls();
    secrets.extend(private_keys(text).chain(data_sources(text)));
    let mut done = 0;
    for word in inline::words(text) {
        if word.start < done || !deserves_a_look(text.as_bytes(), &word) {
            continue;
        }
        if is_known_token(&text[word.clone()]) {
            let token = whole_token(text, word);
            done = token.end;
            secrets.push(token);
        } else if let Some(secret) = search.announced_by(word) {
            done = secret.end;
            secrets.push(secret);
        }
    }
    secrets.retain(|secret| !is_masked_at(text, secret.start));
    secrets
}

/// Most texts of a result are one word, such as a key or a status, and a word alone announces nothing.
pub(super) fn is_harmless_word(text: &str) -> bool {
    text.bytes().all(inline::is_in_word) && !is_known_token(text)
}

/// Whether a word could be a secret or announce one, by a glance at its length and at what stands around it.
#[inline(always)]
fn deserves_a_look(text: &[u8], word: &Range<usize>) -> bool {
    word.len() >= SHORTEST_TOKEN
        || matches!(text[word.start..], [b'-', ..] | [b'b' | b'B', b'e' | b'E', b'a' | b'A', ..])
        || matches!(text[word.end..], [b'=' | b':' | b'"' | b'\'' | b'\\', ..] | [b' ', b'=', ..])
}

/// What to hide of one of a program's arguments, if the argument before it announces a secret.
pub(super) fn in_argument(flag: &str, argument: &str) -> Option<Range<usize>> {
    let start = match flag {
        _ if HEADER_FLAGS.contains(&flag) => header_value(argument)?,
        _ if is_login(flag, argument) => argument.len() - inline::password_of(argument)?.len(),
        _ if is_credential_flag(flag) && !argument.starts_with('-') && is_spelt_out(flag, argument) => 0,
        _ => return None,
    };
    let start = start + scheme_length(&argument[start..]);
    let value = &argument[start..];
    (is_literal(value) && !could_run(value) && !is_masked_at(argument, start)).then_some(start..argument.len())
}

struct Search<'a> {
    text: &'a str,
    kind: Kind,
    quotes: Quotes,
    /// The end of the last long value that was no secret. Reading it again for each of its words would take too long.
    passed_over: usize,
}

impl<'a> Search<'a> {
    fn in_urls(&self) -> Secrets {
        let text = self.text;
        if !text.contains(':') || memchr::memchr2(b'/', b'\\', text.as_bytes()).is_none() {
            return Vec::new();
        }
        let (mut secrets, mut quotes) = (Vec::new(), Quotes::default());
        for password in inline::url_passwords(text) {
            let value = &text[password.clone()];
            let is_data = self.kind != Kind::Command || quotes.open_at(text, password.start).is_some();
            let length = value.find(OPERATORS).filter(|_| !is_data || could_run(value)).unwrap_or(value.len());
            secrets.extend(is_literal(&value[..length]).then_some(password.start..password.start + length));
        }
        // A URL that was taken for a path has lost one of its slashes.
        for start in places_of(text, ":/").map(|at| at + ":/".len()).filter(|start| *start > "C:/".len()) {
            let host = &text[start..start + span_of(&text[start..], |letter| letter != '/' && !letter.is_whitespace())];
            let login = host.rsplit_once('@').map(|(login, _)| login).filter(|login| !login.contains(OPERATORS));
            secrets.extend(login.filter(|login| is_literal(login)).map(|login| start..start + login.len()));
        }
        for webhook in WEBHOOKS {
            let mut done = 0;
            while let Some(at) = memmem::find(&text.as_bytes()[done..], webhook.as_bytes()) {
                let start = done + at + webhook.len();
                done = start + span_of(&text[start..], |letter| is_in_word(letter) || webhook.ends_with(letter));
                secrets.extend((start < done).then_some(start..done));
            }
        }
        secrets
    }

    /// The secret after a word such as `TOKEN=`, `--token`, `Authorization:`, `-H` or `Bearer`.
    fn announced_by(&mut self, word: Range<usize>) -> Option<Range<usize>> {
        let text = self.text;
        let (name, word) = self.flag_at(word);
        let after = text[word.end..].trim_start_matches(QUOTES);
        let may_announce = matches!(after.as_bytes(), [b'=' | b':', ..] | [b' ', b'=', ..])
            || name.starts_with('-')
            || name.eq_ignore_ascii_case("bearer");
        if word.start < self.passed_over || !may_announce {
            return None;
        }
        let is_in_query = text[..word.start].ends_with(['?', '&']);
        let takes_pair = HEADER_FLAGS.contains(&name) || LOGIN_FLAGS.contains(&name);
        let (rest, is_assigned) = if let Some(rest) = after.strip_prefix('=') {
            let signs = is_in_query && SIGNATURES.iter().any(|known| name.eq_ignore_ascii_case(known));
            (takes_pair || signs || names_credential(name)).then_some((rest, true))?
        } else if let Some(rest) = after.strip_prefix(":-").filter(|_| text[..word.start].ends_with("${")) {
            names_credential(name).then_some((rest, true))?
        } else if let Some(rest) = after.strip_prefix(':').or(after.strip_prefix(" =")) {
            // `auth-server:latest` is no header.
            let is_pair = rest.starts_with([' ', '"', '\'', '\\']) || name.eq_ignore_ascii_case("authorization");
            (is_pair && names_credential(name)).then(|| (rest.trim_start_matches(' '), false))?
        } else if takes_pair || is_credential_flag(name) || name.eq_ignore_ascii_case("bearer") {
            // In a printed list, a comma and a line break may stand before the next item.
            let rest = after.strip_prefix(',').map_or(after.trim_start_matches([' ', '\t']), str::trim_start);
            let rest = inline::on_continued_line(rest);
            let is_joined = name != &text[word.clone()] && after.starts_with(is_in_word);
            (!rest.starts_with('-') && (rest.len() < after.len() || is_joined)).then_some((rest, false))?
        } else {
            return None;
        };
        let value = rest.trim_start_matches(QUOTES);
        let mut start = text.len() - value.len();
        if HEADER_FLAGS.contains(&name) {
            start += header_value(value)?;
        } else if takes_pair {
            let login =
                value.bytes().take(SHORT_VALUE).take_while(|byte| byte.is_ascii_graphic() && !b"\"'".contains(byte));
            let login = &value[..login.count()];
            start += login.len() - inline::password_of(login).filter(|_| is_login(name, login))?.len();
        }
        start += scheme_length(&text[start..]);
        if !is_literal(&text[start..]) {
            return None;
        }
        let is_quoted = value.len() < rest.len();
        let secret = start..start + self.length_of_value(start, is_quoted, is_in_query);
        let value = &text[secret.clone()];
        let is_secret = !value.is_empty()
            && (!names_credential(name) || is_spelt_out(name, value))
            && (self.kind != Kind::Prose || is_assigned || looks_random(value));
        if value.len() > SHORT_VALUE {
            self.passed_over = secret.end;
        }
        is_secret.then_some(secret)
    }

    /// A word as the long flag or the last short flag that it stands for, and the part of it that is no value.
    fn flag_at(&self, word: Range<usize>) -> (&'a str, Range<usize>) {
        let name = &self.text[word.clone()];
        let Some(letters) = name.strip_prefix('-').filter(|letters| !letters.starts_with('-')) else {
            return (name, word);
        };
        let before = &self.text.as_bytes()[word.start.saturating_sub(SHORT_VALUE)..word.start];
        let command = before.rsplit(|byte| b";|&(".contains(byte)).next().unwrap_or_default();
        let is_of = |program: &str| memmem::find(command, program.as_bytes()).is_some();
        let own = SHORT_FLAGS.iter().find(|(program, letter, _)| letters.starts_with(letter) && is_of(program));
        match own {
            // After mysql's bare `-p`, the next word is a database.
            Some(("mysql", ..)) if letters == "p" => (name, word),
            Some((.., meant)) => (meant, word.start..word.start + "-p".len()),
            None if letters.ends_with('H') && is_of("curl") => ("-H", word),
            None if letters.ends_with('u') && is_of("curl") => ("-u", word),
            None => (name, word),
        }
    }

    /// A value in quotes of its own reaches to their end. Any other is one word.
    fn length_of_value(&mut self, start: usize, is_quoted: bool, is_in_query: bool) -> usize {
        let rest = &self.text[start..];
        if let Some(quote) = self.quotes.open_at(self.text, start).filter(|_| is_quoted) {
            let (value, after) = rest.split_at(span_of(rest, |letter| !"\"'\n".contains(letter)));
            if after.starts_with(quote) && !could_run(value) {
                return value.trim_end_matches('\\').len();
            }
        }
        let is_data = self.kind == Kind::Data && !is_in_query;
        let ends = |letter: char| {
            letter.is_whitespace() || "\"'`}".contains(letter) || (!is_data && OPERATORS.contains(&letter))
        };
        rest[..span_of(rest, |letter| !ends(letter))].trim_end_matches(['\\', '$', ',']).len()
    }
}

/// Follows a shell's quotes through a text, from front to back.
#[derive(Default)]
struct Quotes {
    done: usize,
    open: Option<u8>,
    is_escaped: bool,
}

impl Quotes {
    fn open_at(&mut self, text: &str, at: usize) -> Option<char> {
        for &byte in text.as_bytes().get(self.done..at)? {
            match (self.open, byte) {
                _ if self.is_escaped => self.is_escaped = false,
                (None | Some(b'"'), b'\\') => self.is_escaped = true,
                (None, b'"' | b'\'') => self.open = Some(byte),
                (Some(quote), _) if quote == byte => self.open = None,
                _ => {}
            }
        }
        self.done = at;
        self.open.map(char::from)
    }
}

fn is_credential_flag(name: &str) -> bool {
    name.starts_with("--") && !name.starts_with("--no-") && !name.contains('=') && names_credential(name)
}

/// Where the value starts in `Name: value`. After `grep -H` or `sudo -H` there is no such pair.
fn header_value(header: &str) -> Option<usize> {
    let (name, rest) = header.split_at(span_of(header, is_in_word));
    let value = rest.strip_prefix(':').filter(|value| !value.starts_with("//"))?.trim_start_matches(' ');
    (!PLAIN_HEADERS.iter().any(|plain| name.eq_ignore_ascii_case(plain))).then_some(header.len() - value.len())
}

/// The length of a `Bearer ` or the like at the start of a value.
fn scheme_length(value: &str) -> usize {
    let (first, rest) = value.split_at(span_of(value, |letter| letter.is_ascii_alphabetic()));
    if is_scheme(first) && rest.starts_with(' ') { value.len() - rest.trim_start_matches(' ').len() } else { 0 }
}

/// Whether a value is spelt out. A variable, a pattern and a path give nothing away, and may tell what runs.
fn is_literal(value: &str) -> bool {
    let is_variable = value.strip_prefix('$').is_some_and(|rest| !rest.starts_with(|first: char| first.is_numeric()));
    !value.is_empty()
        && !is_variable
        && !["./", "../", "~/", "*", "=", "\u{2026}"].iter().any(|at| value.starts_with(at))
}

/// Even in quotes, a value may reach a shell, as the argument of `sh -c` does.
fn could_run(value: &str) -> bool {
    value.contains(['`', '\n']) || value.contains("$(") || (value.contains(OPERATORS) && value.contains([' ', '/']))
}

fn looks_random(value: &str) -> bool {
    let has = |class: fn(&u8) -> bool| value.as_bytes().iter().any(class);
    let is_long_word = value.len() > LONGEST_WORD && value.bytes().all(|byte| byte.is_ascii_alphabetic());
    !value.contains(' ') && ((has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic)) || is_long_word)
}

/// A JSON Web Token has three parts, with dots between them.
fn whole_token(text: &str, word: Range<usize>) -> Range<usize> {
    let rest = &text[word.start..];
    if !rest.starts_with("eyJ") {
        return word;
    }
    let token = rest[..span_of(rest, |letter| is_in_word(letter) || letter == '.')].trim_end_matches('.');
    word.start..word.start + token.len()
}

/// The letters of each key in PEM's form. Its lines are too long to be words, and a key may lack its last line.
fn private_keys(text: &str) -> impl Iterator<Item = Range<usize>> {
    let starts = places_of(text, PRIVATE_KEY).map(|at| at + PRIVATE_KEY.len());
    starts.filter_map(|start| {
        let is_in_key =
            |letter: char| letter.is_ascii_alphanumeric() || letter.is_whitespace() || "+/=\\".contains(letter);
        let body = &text[start..start + span_of(&text[start..], is_in_key)];
        body.split_whitespace().next().filter(|line| line.len() > LONGEST_WORD).map(|_| start..start + body.len())
    })
}

/// The password in Go's form of a database's address: `me:password@tcp(host)/name`.
fn data_sources(text: &str) -> impl Iterator<Item = Range<usize>> {
    places_of(text, "@tcp(").filter_map(|end| {
        let login = text[..end].rsplit(|letter: char| letter.is_whitespace() || "\"'(=".contains(letter)).next()?;
        inline::password_of(login)
            .filter(|password| is_literal(password) && !password.contains(OPERATORS))
            .map(|password| end - password.len()..end)
    })
}

fn is_masked_at(text: &str, start: usize) -> bool {
    text[start..].starts_with(MASK)
}

fn is_in_word(letter: char) -> bool {
    u8::try_from(letter).is_ok_and(inline::is_in_word)
}

/// The length of the start of `text` whose letters all fit.
fn span_of(text: &str, fits: impl Fn(char) -> bool) -> usize {
    text.find(|letter| !fits(letter)).unwrap_or(text.len())
}
