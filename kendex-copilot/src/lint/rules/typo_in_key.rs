use crate::lint::prelude::*;
use crate::syntax::Meant;
use crate::vocabulary::meant_tool::{meant_in_agent, meant_in_matcher};

pub(super) const RULE: Rule = Rule {
    name: "typo-in-key",
    code: Code::MisspeltKey,
    severity: Warning,
    explanation: "Copilot ignores this key, which looks like a slip, or another program's name, for one that it reads.",
    example: &[(".github/agents/a.agent.md", "---\ndescription: Helps\nmodle: gpt-5\n---\nHelp.")],
    check: Check::UnreadKey(check),
};

fn check(key @ &UnreadKey { member, map, owner, .. }: &UnreadKey<'_>, file: File<'_>) -> Option<Fault> {
    let Meant { name, shape, is_sure, caveat } = (key.meant)()?;
    if has_a_meaning_of_its_own(key, name) {
        return None;
    }
    let fault = crate::syntax::misspelt(member, name);
    // A new name would do harm where it is taken, or where the value would then cost the whole item.
    let advised = |fault, fix| Fault { fix, repair: None, ..fault };
    let fault = match (caveat, shape.check(&member.value)) {
        (Some(caveat), _) => advised(fault, format!("Rename it to `{name}`. {caveat}")),
        _ if map.member(name).is_some() => advised(fault, format!("Merge it into `{name}`.")),
        (_, Err(faults)) => {
            let more = faults.first().map_or("", |fault| &fault.fix);
            advised(fault, format!("Rename it to `{name}`, and mend its value too: {more}"))
                .about(Concern::ForeignValue)
        }
        _ => fault.repaired_if(is_sure && (name != "matcher" || member.value.as_str().is_some_and(names_tools))),
    };
    Some(if owner == Owner::Agent && member.key == "mcpServers" { file.unless_claudes(fault) } else { fault })
}

fn has_a_meaning_of_its_own(&UnreadKey { member, map, owner, .. }: &UnreadKey<'_>, meant: &str) -> bool {
    // As `description_zh` is.
    let is_a_variant = map.member(meant).is_some() && member.key.strip_prefix(meant).is_some_and(|rest| rest.len() > 1);
    // Generators note a file's own path under this key.
    let is_a_file = |text: &str| text.ends_with(".md") && !text.contains('*');
    // As an agent's `tools`, a list of programs such as `git` would take away what it has today.
    let is_a_program =
        |name: &String| name.bytes().all(|byte| byte.is_ascii_lowercase()) && meant_in_agent(name).is_none();
    let lists_programs = || member.value.string_or_strings().is_ok_and(|names| names.iter().any(is_a_program));
    is_a_variant
        || (owner == Owner::Agent
            && member.key.starts_with("allowed")
            && (map.member(meant).is_some() || lists_programs()))
        || (owner == Owner::Instructions && member.key == "path" && member.value.as_str().is_some_and(is_a_file))
}

/// A `pattern` such as `rm -rf` is for the call's arguments. As a matcher it would keep the hook from ever running.
fn names_tools(pattern: &str) -> bool {
    let is_a_tool = |name: &str| name.contains("-.*") || !meant_in_matcher(name).is_empty();
    pattern.trim_matches(['^', '$', '(', ')']).split('|').all(is_a_tool)
}
