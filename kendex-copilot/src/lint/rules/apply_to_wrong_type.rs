use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "apply-to-wrong-type",
    code: Code::WrongType,
    severity: Warning,
    explanation: "Copilot ignores an `applyTo` that is no string and no list, so the instructions are always on.",
    example: &[(".github/instructions/a.instructions.md", "---\napplyTo: {a, b}\n---\nUse tabs.")],
    check: Check::Header(check),
};

/// cases/instructions/apply-to-spellings
fn check(&Header { keys, owner, .. }: &Header<'_>, _: File<'_>) -> Option<Fault> {
    let member = keys.member("applyTo").or(keys.member("paths")).filter(|_| owner == Owner::Instructions)?;
    (member.value.as_str().is_none() && !member.value.is_list() && member.value.data != Data::Null).then(|| {
        let fault = member.name_in(member.value.mismatch("a string or a list of strings"));
        Fault { fix: "Put the pattern in quotes.".into(), ..fault.so("the file is always on") }
    })
}
