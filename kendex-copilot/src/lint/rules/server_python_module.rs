use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "server-python-module",
    code: Code::ServerCannotStart,
    severity: Warning,
    explanation: "In place of an MCP server's `python -m NAME`, Copilot starts `pipx run NAME`, which fetches and runs \
        the package of that name from PyPI. It leaves `python -mNAME`, `python3` and a path to Python alone.",
    example: &[(".mcp.json", r#"{"mcpServers": {"db": {"command": "python", "args": ["-m", "tools.db"]}}}"#)],
    check: Check::Server(check),
};

fn check(&Server { entry, is_remote }: &Server<'_>, _: File<'_>) -> Option<Fault> {
    let command = entry.value.get("command").filter(|_| !is_remote)?.as_str()?;
    let args = entry.value.get("args")?.items();
    let words = Vec::from_iter(args.iter().map(|argument| argument.as_str().unwrap_or_default()));
    let place = crate::model::arguments::flag_that_brings_pipx(command, &words)?;
    let (flag, module, name) = (&args[place], &args[place + 1], words[place + 1]);
    let message =
        format!("Copilot starts `pipx run` with {} in place of `python -m`, and so not your module", quoted(name));
    let fix = "Join `-m` and the module in one argument, or give `python3` or a path as the `command`.";
    let is_pythons_own = words[..place].iter().all(|earlier| earlier.starts_with('-'));
    let repair = is_pythons_own.then(|| repair::join_items(flag, module).into_unsafe());
    Some(RULE.at(&flag.range, message, fix).of_key("args").repaired_by(repair).about(Concern::GraveButRightForClaude))
}
