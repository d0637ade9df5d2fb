//! Hook matchers: JavaScript patterns on a whole name, with Claude's shorthands under the PascalCase spelling.

use crate::limits::{MATCHER_STEPS, PATTERN_BYTES, TAME_MATCHER_STEPS};
use crate::vocabulary::tool;
use crate::{EventSpelling, HookEvent};

/// A matcher, with the event that gives it its meaning.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Matcher<'a> {
    pub(crate) pattern: &'a str,
    pub(crate) event: HookEvent,
    pub(crate) spelling: EventSpelling,
}

impl Matcher<'_> {
    /// cases/hooks/matchers-javascript-corners
    pub(crate) fn is_valid(self) -> bool {
        (self.spelling == EventSpelling::Pascal && self.is_catch_all())
            || self.names().is_some()
            || (self.pattern.len() <= PATTERN_BYTES && compile(self.pattern).is_some())
    }

    /// `subject` is what the event reports under its camelCase spelling: a runtime tool, an agent or a type
    /// (cases/hooks/matchers-camel-case, cases/hooks/matchers-pascal-case).
    pub(crate) fn matches(self, subject: &str) -> bool {
        let claude = if self.uses_claude_names() { tool::claude_name(subject) } else { subject };
        match self.names() {
            _ if self.uses_claude_names() && self.is_catch_all() => true,
            _ if self.is_catch_all() => false,
            Some(mut names) => {
                names.any(|name| name == subject || name == claude || (name, claude) == ("Task", "Agent"))
            }
            // Past the limits it counts as matching: a guard is better listed than missed.
            None => whole_match(self.effective(), claude).unwrap_or(true),
        }
    }

    /// The alternatives, if the pattern is nothing but names joined by `|`.
    pub(crate) fn names(&self) -> Option<impl Iterator<Item = &str>> {
        let pattern = self.effective();
        let plain = pattern.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_|-".contains(&byte));
        plain.then(|| pattern.split('|'))
    }

    fn effective(&self) -> &str {
        if self.uses_claude_names() { self.pattern.trim() } else { self.pattern }
    }

    pub(crate) fn uses_claude_names(self) -> bool {
        self.spelling == EventSpelling::Pascal && self.event.is_about_a_tool()
    }

    fn is_catch_all(self) -> bool {
        matches!(self.pattern.trim(), "" | "*" | "**")
    }
}

fn compile(pattern: &str) -> Option<regress::Regex> {
    regress::Regex::with_flags(&format!("^(?:{pattern})$"), regress::Flags { no_opt: true, ..Default::default() }).ok()
}

/// Whether backtracking is sure to end soon: no group repeats, and there are few places with a choice.
fn is_tame(pattern: &str, text: &str) -> bool {
    let count = |marks: &[char]| u32::try_from(pattern.matches(marks).count()).unwrap_or(u32::MAX);
    let repeats = count(&['*', '+', '{']);
    let choices = if pattern.contains('(') { count(&['?', '|']) } else { count(&['?']) };
    let ways = (text.len() + 1).saturating_pow(repeats).saturating_mul(2_usize.saturating_pow(choices));
    ![")*", ")+", "){"].iter().any(|repeated| pattern.contains(repeated))
        && ways.saturating_mul(pattern.len()) <= TAME_MATCHER_STEPS
}

/// The engine that knows JavaScript has no step limit, so a wild pattern goes to another, whose syntax differs in corners.
/// Past that one's limits there is no answer.
pub(crate) fn whole_match(pattern: &str, text: &str) -> Option<bool> {
    if is_tame(pattern, text) {
        return compile(pattern).map(|regex| regex.find(text).is_some());
    }
    let mut builder = fancy_regex::RegexBuilder::new(&format!("^(?:{pattern})$"));
    let regex = builder
        .backtrack_limit(MATCHER_STEPS)
        .delegate_size_limit(1 << 18)
        .bytes_mode(fancy_regex::BytesMode::Ascii)
        .build();
    regex.and_then(|regex| regex.is_match(text)).ok()
}
