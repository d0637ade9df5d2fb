use crate::lint::prelude::*;
use crate::syntax::Member;

pub(super) const RULE: Rule = Rule {
    name: "key-of-other-program",
    code: Code::OtherProgram,
    severity: Info,
    explanation: "The key is for VS Code, GitHub or Claude Code, and the CLI ignores it. Nothing needs to change.",
    example: &[(".github/agents/a.agent.md", "---\ndescription: Helps\ncolor: red\n---\nHelp.")],
    check: Check::UnreadKey(check),
};

fn check(&UnreadKey { member, map, owner, .. }: &UnreadKey<'_>, _: File<'_>) -> Option<Fault> {
    let is_copied = |server: &Member| map.get("mcpServers").is_some_and(|read| read.get(&server.key).is_some());
    let message = match owner {
        Owner::Agent => format!("is for {}; the CLI ignores it", crate::model::agent::other_reader_of(&member.key)?),
        // tests/live/test_surprises.py, test_a_skill_runs_in_the_session_whatever_claudes_keys_say
        Owner::Skill { .. } if ["context", "model", "hooks"].contains(&member.key.as_str()) => {
            "is for Claude Code; the CLI ignores it, and runs the skill as a part of the session".into()
        }
        Owner::ServerFile if member.value.members().iter().all(is_copied) => {
            "is for VS Code; the CLI reads the same servers under `mcpServers`".into()
        }
        _ => return None,
    };
    let lacks_effort = member.key == "effort" && map.get("reasoning-effort").is_none();
    Some(RULE.at_key(member, &message, if lacks_effort { "For the CLI, add `reasoning-effort`." } else { "Leave it." }))
}
