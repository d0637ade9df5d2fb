use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "key-repeated",
    code: Code::IgnoredKey,
    severity: Warning,
    explanation: "Of two equal keys in a JSON object, Copilot reads only the later, as after a careless merge. It is a \
        note if the earlier holds a single value.",
    example: &[(".mcp.json", r#"{"mcpServers": {"db": {"command": "db-server"}}, "mcpServers": {}}"#)],
    check: Check::RepeatedKey(check),
};

/// tests/live/test_lookalikes.py, test_only_the_last_of_equal_keys_counts
fn check(&RepeatedKey(lost): &RepeatedKey<'_>, file: File<'_>) -> Option<Fault> {
    let letters = |range: &std::ops::Range<usize>| file.text[range.clone()].chars().filter(|it| !it.is_whitespace());
    if letters(&lost.member.value.range).eq(letters(&lost.by)) {
        return None;
    }
    let fault = RULE.at_key(&lost.member, "comes again in this object, so this value is lost", "Merge the two.");
    Some(Fault { is_note: !lost.member.value.has_parts(), ..fault })
}
