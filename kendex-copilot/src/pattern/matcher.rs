//! Hook matchers: JavaScript patterns on a whole name, with Claude's shorthands under the PascalCase spelling.

use crate::limits::{MATCHER_STEPS, PATTERN_BYTES};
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
    pub(crate) fn is_valid(self) -> bool {
        let flags = regress::Flags { no_opt: true, ..Default::default() };
        let compiles = || regress::Regex::with_flags(&format!("^(?:{})$", self.pattern), flags).is_ok();
        (self.spelling == EventSpelling::Pascal && self.is_catch_all())
            || self.names().is_some()
            || (self.pattern.len() <= PATTERN_BYTES && compiles())
    }

    /// `subject` is what the event reports under its camelCase spelling: a runtime tool, an agent or a type.
    pub(crate) fn matches(self, subject: &str) -> bool {
        let claude = if self.uses_claude_names() { tool::claude_name(subject) } else { subject };
        match self.names() {
            _ if self.uses_claude_names() && self.is_catch_all() => true,
            _ if self.is_catch_all() => false,
            Some(mut names) => {
                names.any(|name| name == subject || name == claude || (name, claude) == ("Task", "Agent"))
            }
            // Past the limits it counts as matching: a guard is better listed than missed.
            None => whole_match(self.pattern, claude).unwrap_or(true),
        }
    }

    /// The alternatives, if the pattern is nothing but names joined by `|`.
    pub(crate) fn names(&self) -> Option<impl Iterator<Item = &str>> {
        let plain = self.pattern.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_|-".contains(&byte));
        plain.then(|| self.pattern.split('|'))
    }

    pub(crate) fn uses_claude_names(self) -> bool {
        self.spelling == EventSpelling::Pascal && self.event.is_about_a_tool()
    }

    fn is_catch_all(self) -> bool {
        matches!(self.pattern.trim(), "" | "*" | "**")
    }
}

/// The engine that validates has no step limit, so another one matches. Past its limits there is no answer.
pub(crate) fn whole_match(pattern: &str, text: &str) -> Option<bool> {
    let mut builder = fancy_regex::RegexBuilder::new(&format!("^(?:{pattern})$"));
    let regex = builder
        .backtrack_limit(MATCHER_STEPS)
        .delegate_size_limit(1 << 18)
        .bytes_mode(fancy_regex::BytesMode::Ascii)
        .build();
    regex.and_then(|regex| regex.is_match(text)).ok()
}
