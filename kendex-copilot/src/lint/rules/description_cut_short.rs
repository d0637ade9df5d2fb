use crate::diagnostic::Repair;
use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "description-cut-short",
    code: Code::InvalidValue,
    severity: Warning,
    explanation: "In YAML, ` #` starts a comment, so the model gets only the start of this description. Put it in \
        quotes.",
    example: &[(".github/agents/a.agent.md", "---\ndescription: Fixes issue #12 and more\n---\nHelp.")],
    check: Check::Header(check),
};

fn check(&Header { keys, owner, .. }: &Header<'_>, file: File<'_>) -> Option<Fault> {
    let member =
        keys.member("description").filter(|member| owner != Owner::Instructions && member.value.as_str().is_some())?;
    let value = &member.value.range;
    let rest = file.text.get(value.end..)?.lines().next()?.trim_end();
    rest.strip_prefix(" #").filter(|comment| comment.starts_with(char::is_alphanumeric))?;
    let whole = value.start..value.end + rest.len();
    let message = "ends at the ` #`, which starts a comment in YAML";
    let fault = member.name_in(RULE.at(&(value.end + 1..whole.end), message, "Put the value in quotes."));
    Some(fault.repaired_by(Repair::new(move |text| Some(repair::yaml::quote(text, whole.clone())))))
}
