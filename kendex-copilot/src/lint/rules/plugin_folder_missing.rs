use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "plugin-folder-missing",
    code: Code::MissingPath,
    severity: Warning,
    explanation: "A plugin is switched on, but its folder is not there, or holds no plugin. A user installs it again, and a marketplace's \
        author corrects its `source`.",
    example: &[(
        ".github/plugin/marketplace.json",
        r#"{"name": "team", "owner": {"name": "Team"}, "plugins": [{"name": "tools", "source": "./tools"}]}"#,
    )],
    check: Check::Fact(check),
};

fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::PluginFolderMissing { message, advice, edit } = fact else { return None };
    Some(RULE.finding(message).about(Concern::Surroundings).with_fix(advice).fixed_by(edit.clone()))
}
