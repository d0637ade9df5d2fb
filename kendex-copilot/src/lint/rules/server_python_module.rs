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

/// tests/live/test_surprises.py, test_pipx_takes_the_place_of_python_with_a_module
fn check(&Server { entry, is_remote }: &Server<'_>, _: File<'_>) -> Option<Fault> {
    entry.value.get("command").filter(|command| !is_remote && command.as_str() == Some("python"))?;
    let args = entry.value.get("args")?.items();
    let place = args.iter().position(|argument| argument.as_str() == Some("-m"))?;
    let (flag, module) = (&args[place], args.get(place + 1)?);
    let name = module.as_str()?;
    let message =
        format!("Copilot starts `pipx run` with {} in place of `python -m`, and so not your module", quoted(name));
    let fix = "Join `-m` and the module in one argument, or give `python3` or a path as the `command`.";
    let is_pythons_own = args[..place].iter().all(|earlier| earlier.as_str().is_some_and(|text| text.starts_with('-')));
    let repair = is_pythons_own.then(|| repair::join_items(flag, module).into_unsafe());
    Some(RULE.at(&flag.range, message, fix).of_key("args").repaired_by(repair).about(Concern::GraveButRightForClaude))
}
