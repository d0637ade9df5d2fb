//! A shell's patterns: `*`, `?`, `[a-z]` and `{a,b}`, with `\` as the escape.
//!
//! A guard meets each pattern once, so they are matched directly. Compiling one would cost more than its whole run.

/// A pattern without braces. Its `*` matches `/` too, as in `find -path`.
#[derive(Debug)]
pub(crate) struct Wildcard {
    tokens: Vec<Token>,
    ignores_case: bool,
}

#[derive(Debug, PartialEq)]
enum Token {
    Letter(char),
    AnyLetter,
    AnyText,
    Set { ranges: Vec<(char, char)>, negated: bool },
}

impl Wildcard {
    /// None for a pattern past the limit.
    pub(crate) fn new(pattern: &str, ignores_case: bool) -> Option<Self> {
        if pattern.len() > crate::limits::PATTERN_BYTES {
            return None;
        }
        let pattern = if ignores_case { pattern.to_lowercase() } else { pattern.into() };
        let mut tokens = Vec::new();
        let mut rest = pattern.chars();
        while let Some(letter) = rest.next() {
            tokens.push(match letter {
                '*' => Token::AnyText,
                '?' => Token::AnyLetter,
                '\\' => Token::Letter(rest.next().unwrap_or('\\')),
                '[' => match rest.as_str().split_once(']') {
                    Some((members, after)) => {
                        rest = after.chars();
                        set(members)
                    }
                    None => Token::Letter('['),
                },
                _ => Token::Letter(letter),
            });
        }
        Some(Self { tokens, ignores_case })
    }

    /// Whether it can match more than one text.
    pub(crate) fn has_magic(&self) -> bool {
        self.tokens.iter().any(|token| !matches!(token, Token::Letter(_)))
    }

    pub(crate) fn matches(&self, text: &str) -> bool {
        let letters: Vec<_> =
            if self.ignores_case { text.to_lowercase().chars().collect() } else { text.chars().collect() };
        let (mut token, mut letter) = (0, 0);
        // On a mismatch the last `*` takes one more letter. Earlier ones never need to.
        let mut retry = None;
        while letter < letters.len() {
            match self.tokens.get(token) {
                Some(Token::AnyText) => {
                    token += 1;
                    retry = Some((token, letter + 1));
                }
                Some(wanted) if wanted.accepts(letters[letter]) => (token, letter) = (token + 1, letter + 1),
                _ => {
                    let Some(next_try) = retry else { return false };
                    (token, letter) = next_try;
                    retry = Some((token, letter + 1));
                }
            }
        }
        self.tokens[token..].iter().all(|token| *token == Token::AnyText)
    }
}

impl Token {
    fn accepts(&self, letter: char) -> bool {
        match self {
            Self::Letter(wanted) => *wanted == letter,
            Self::AnyLetter | Self::AnyText => true,
            Self::Set { ranges, negated } => {
                ranges.iter().any(|(from, to)| (*from..=*to).contains(&letter)) != *negated
            }
        }
    }
}

fn set(members: &str) -> Token {
    let listed = members.strip_prefix(['!', '^']);
    let letters: Vec<_> = listed.unwrap_or(members).chars().collect();
    let spans = letters.windows(3).filter(|three| three[1] == '-').map(|three| (three[0], three[2]));
    Token::Set {
        ranges: letters.iter().map(|letter| (*letter, *letter)).chain(spans).collect(),
        negated: listed.is_some(),
    }
}

/// A pattern that matches exactly this text.
pub(crate) fn escape(text: &str) -> String {
    text.chars().flat_map(|letter| "\\*?[{},".contains(letter).then_some('\\').into_iter().chain([letter])).collect()
}

/// The pattern as plain text.
pub(crate) fn unescape(pattern: &str) -> String {
    let mut letters = pattern.chars();
    std::iter::from_fn(|| {
        letters.next().map(|letter| if letter == '\\' { letters.next().unwrap_or(letter) } else { letter })
    })
    .collect()
}

/// One pattern for each alternative of the first `{a,b}` that closes. None if there is no such group.
pub(crate) fn first_alternatives(pattern: &str) -> Option<Vec<String>> {
    // For each open group, where its `{` and its commas stand.
    let mut groups: Vec<Vec<usize>> = Vec::new();
    let mut letters = pattern.char_indices();
    while let Some((index, letter)) = letters.next() {
        match letter {
            '\\' => drop(letters.next()),
            '{' => groups.push(vec![index]),
            ',' => groups.last_mut().into_iter().for_each(|marks| marks.push(index)),
            '}' => {
                let Some(mut marks) = groups.pop().filter(|marks| marks.len() > 1) else { continue };
                let (before, after) = (&pattern[..marks[0]], &pattern[index + 1..]);
                marks.push(index);
                let alternative = |ends: &[usize]| format!("{before}{}{after}", &pattern[ends[0] + 1..ends[1]]);
                return Some(marks.windows(2).map(alternative).collect());
            }
            _ => {}
        }
    }
    None
}
