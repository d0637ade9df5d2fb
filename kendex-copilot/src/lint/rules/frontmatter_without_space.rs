use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "frontmatter-without-space",
    code: Code::InvalidYaml,
    severity: Warning,
    explanation: "Without a space after the colon, YAML takes the frontmatter for one string, and Copilot finds no key \
        in it.",
    example: &[(".github/instructions/a.instructions.md", "---\napplyTo:src/**\n---\nUse tabs.")],
    check: Check::Header(check),
};

fn check(&Header { block, keys, .. }: &Header<'_>, _: File<'_>) -> Option<Fault> {
    block.run_together(keys)
}
