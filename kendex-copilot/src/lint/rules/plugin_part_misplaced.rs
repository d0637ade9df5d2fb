use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "plugin-part-misplaced",
    code: Code::UnreadFile,
    severity: Warning,
    explanation: "A plugin keeps skills, agents, commands, hooks or servers where Copilot does not look for them.",
    example: &[("plugin.json", r#"{"name": "tools"}"#), ("agent/a.agent.md", "---\ndescription: Helps\n---\nHelp.")],
    check: Check::Fact(check),
};

fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::PluginPartMisplaced { stray, read, follows_agent_plugins, advice, edit } = fact else { return None };
    let plugin = if *follows_agent_plugins { "a plugin in the Agent Plugins format" } else { "this plugin" };
    let message = format!("Copilot does not read {} in {plugin}: it looks for {}", quoted(stray), quoted(read));
    Some(RULE.finding(message).with_fix(advice).fixed_by(edit.clone()))
}
