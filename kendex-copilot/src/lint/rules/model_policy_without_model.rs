use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "model-policy-without-model",
    code: Code::IgnoredKey,
    severity: Warning,
    explanation: "`model-policy: required` holds an agent to its `model`, so without one it does nothing.",
    example: &[(".github/agents/a.agent.md", "---\ndescription: Helps\nmodel-policy: required\n---\nHelp.")],
    check: Check::Header(check),
};

fn check(&Header { keys, owner, .. }: &Header<'_>, _: File<'_>) -> Option<Fault> {
    let policy = keys.member("model-policy").filter(|policy| policy.value.as_str() == Some("required"))?;
    (owner == Owner::Agent && keys.member("model").is_none())
        .then(|| RULE.at_key(policy, "does nothing without a `model`", "Add `model`."))
}
