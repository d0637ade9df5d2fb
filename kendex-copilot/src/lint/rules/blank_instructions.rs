use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "blank-instructions",
    code: Code::InvalidValue,
    severity: Warning,
    explanation: "A skill or an agent has its text under a key that Copilot ignores. Write it below the second `---`. \
        For instructions with no text at all it is a note.",
    example: &[(".github/agents/a.agent.md", "---\ndescription: Helps\nprompt: Review.\n---\n")],
    check: Check::Header(check),
};

/// Keys under which other programs keep the text.
const TEXT_KEYS: [&str; 7] = ["body", "content", "instructions", "prompt", "rules", "system_prompt", "systemPrompt"];

fn check(&Header { block, keys, owner }: &Header<'_>, _: File<'_>) -> Option<Fault> {
    if !block.body.trim().is_empty() {
        return None;
    }
    let text = keys.members().iter().find(|member| TEXT_KEYS.contains(&member.key.as_str()));
    // `blank-agent-body` gives the same advice.
    if owner == Owner::Agent && keys.member("tools").is_some() {
        return None;
    }
    if owner != Owner::Instructions {
        // A skill or an agent may do with its description alone.
        let fix = "Move its text below the second `---`.";
        return Some(RULE.at_key(text?, "is ignored, and no text follows the frontmatter", fix));
    }
    // No text is lost, and Copilot sends the keys of instructions too.
    let message = "no text follows the frontmatter, so the model gets only its keys";
    let fault = RULE.at(&keys.range, message, "Write the instructions below the second `---`, or remove the file.");
    text.is_none().then(|| Fault { is_note: true, ..fault })
}
