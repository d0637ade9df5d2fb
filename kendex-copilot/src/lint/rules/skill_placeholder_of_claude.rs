use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "skill-placeholder-of-claude",
    code: Code::TakenLiterally,
    severity: Info,
    explanation: "Claude Code puts a folder in the place of `${CLAUDE_SKILL_DIR}` and `${CLAUDE_PLUGIN_ROOT}` in a \
        skill. Copilot gives them to the model as they stand, and tells it the skill's folder.",
    example: &[(
        ".github/skills/a/SKILL.md",
        "---\nname: a\ndescription: Lints\n---\nRun ${CLAUDE_SKILL_DIR}/lint.sh.",
    )],
    check: Check::Header(check),
};

/// tests/live/test_findings.py, test_a_skills_placeholders_reach_the_model
fn check(&Header { block, owner, .. }: &Header<'_>, file: File<'_>) -> Option<Fault> {
    let Owner::Skill { .. } = owner else { return None };
    let (start, placeholder) = memchr::memmem::find_iter(block.body.as_bytes(), "${CLAUDE_").find_map(|at| {
        let known = ["${CLAUDE_SKILL_DIR}", "${CLAUDE_PLUGIN_ROOT}"].into_iter();
        known.map(|placeholder| (at, placeholder)).find(|(_, placeholder)| block.body[at..].starts_with(placeholder))
    })?;
    let start = file.text.len() - block.body.len() + start;
    let message = format!("Copilot does not expand `{placeholder}` in a skill, so the model must guess the folder");
    Some(RULE.at(&(start..start + placeholder.len()), message, "Write the path from the skill's own folder."))
}
