use crate::lint::prelude::*;
use crate::model::arguments::is_in_quotes;

pub(super) const RULE: Rule = Rule {
    name: "variable-in-quotes",
    code: Code::TakenLiterally,
    severity: Warning,
    explanation: "No shell reads a server's `env` or `headers`, so quotes around a variable become part of the value.",
    example: &[(".mcp.json", r#"{"mcpServers": {"db": {"command": "db-server", "env": {"TEAM": "'${TEAM}'"}}}}"#)],
    check: Check::StringValue(check),
};

/// tests/probe/slips/kinds/servers.py, variable_in_a_shells_quotes
fn check(&StringValue { text, node, member, owner, .. }: &StringValue<'_>, _: File<'_>) -> Option<Fault> {
    let is_servers_value = matches!(owner, Owner::Server { .. }) && member.key != "args";
    (is_servers_value && text.contains('$') && is_in_quotes(text)).then(|| {
        let message = format!("the quotes inside this string of `{}` become part of the value", member.key);
        RULE.at(&node.range, message, "Remove the inner quotes.").of_key(&member.key).repaired_by(repair::unquote(node))
    })
}
