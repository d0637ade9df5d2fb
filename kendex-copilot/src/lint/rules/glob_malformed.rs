use crate::lint::prelude::*;
use crate::model::instruction::split_patterns;
use crate::model::place_of_entry;
use crate::pattern::glob::FALSE_QUOTES;

pub(super) const RULE: Rule = Rule {
    name: "glob-malformed",
    code: Code::GlobNeverMatches,
    severity: Warning,
    explanation: "This pattern of `applyTo` matches no path, or not those that it seems to. Paths start at the root, \
        with no `/` before them.",
    example: &[(".github/instructions/a.instructions.md", "---\napplyTo: /src/*.ts\n---\nUse tabs.")],
    check: Check::Glob(check),
};

/// cases/instructions/scoped-patterns
fn check(&Glob { pattern, member, is_alone }: &Glob<'_>, file: File<'_>) -> Option<Fault> {
    let flaw = crate::pattern::glob::flaw(pattern)?;
    // One pair of them may stand around several patterns.
    if let Some(list) = member.value.as_str().filter(|list| !is_alone && list.starts_with(FALSE_QUOTES)) {
        let flaw = crate::pattern::glob::flaw(list)?;
        let fault = RULE.at(&member.value.range, format!("the pattern {} {}", quoted(list), flaw.cause), flaw.fix);
        let repair = repair::set_string(&member.value, &list.replace(FALSE_QUOTES, ""));
        return Some(fault.of_key(&member.key).repaired_by(repair));
    }
    let range = place_of_entry(file.text, &member.value, pattern);
    let item = member.value.items().iter().find(|item| item.range == range);
    let repair = flaw.mended.and_then(|mended| match item {
        // An item of a list is never split.
        Some(item) => (split_patterns(&mended).len() == 1).then(|| repair::set_string(item, &mended)),
        None if is_alone => Some(repair::set_string(&member.value, &mended)),
        // At the start of a value without quotes, `*` would be an alias.
        None => (range.len() == pattern.len() && !mended.starts_with(['*', '{', '[']) || pattern.starts_with('*'))
            .then(|| repair::replace_within(&range, pattern, &mended)),
    });
    let fault = RULE.at(&range, format!("the pattern {} {}", quoted(pattern), flaw.cause), flaw.fix);
    Some(fault.of_key(&member.key).repaired_by(repair.map(|repair| repair.into_unsafe_if(flaw.widens))))
}
