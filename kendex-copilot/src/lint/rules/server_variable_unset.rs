use crate::diagnostic::some_of;
use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "server-variable-unset",
    code: Code::TakenLiterally,
    severity: Warning,
    explanation: "Copilot leaves a variable that is not set as it stands, so the server gets the variable's name in \
        place of a value.",
    example: &[
        ("options", r#"{"env": {"PATH": "/bin"}}"#),
        (".mcp.json", r#"{"mcpServers": {"db": {"command": "db-server", "env": {"TOKEN": "${DB_TOKEN_OF_TEAM}"}}}}"#),
    ],
    check: Check::Fact(check),
};

fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::ServerVariablesUnset { name, variables } = fact else { return None };
    let (variables, name) = (some_of(variables.iter().map(String::as_str)), quoted(name));
    let message = format!(
        "the environment has no {variables}, so the server {name} gets the variable's name in place of a value"
    );
    Some(RULE.finding(message).with_fix("Export it before Copilot starts, or give a default: `${NAME:-value}`."))
}
