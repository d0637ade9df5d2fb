use crate::lint::prelude::*;
use crate::model::arguments::{ShellSyntax, may_hold_a_long_value};

pub(super) const RULE: Rule = Rule {
    name: "shell-syntax-in-args",
    code: Code::TakenLiterally,
    severity: Warning,
    explanation: "No shell reads the `args` of a server or a hook. Each string reaches the program as one argument, \
        with its spaces, quotes and redirections.",
    example: &[(".mcp.json", r#"{"mcpServers": {"db": {"command": "npx", "args": ["-y db-server"]}}}"#)],
    check: Check::Argument(check),
};

/// An argument may be secret, so a finding never repeats it.
fn check(&Argument { node, list, syntax }: &Argument<'_>, _: File<'_>) -> Option<Fault> {
    let (message, fix, repair) = match syntax {
        ShellSyntax::SeveralInOne => (
            "the program gets this string as one argument, spaces included",
            "Give each argument a string of its own.",
            Some(repair::split_item(node, &[' '])).filter(|_| !node.as_str().is_some_and(may_hold_a_long_value)),
        ),
        ShellSyntax::Quotes => (
            "no shell removes the quotes inside this string, so the program gets them too",
            "Remove the inner quotes. A string is one argument, even with spaces.",
            Some(repair::unquote(node)),
        ),
        ShellSyntax::LongDash => {
            let (dash, name) = node.as_str()?.split_at('–'.len_utf8());
            (
                "this argument starts with a typographic dash, so the program takes it for no option",
                "Write `--`, or `-` before a single letter.",
                Some(repair::replace_within(&node.range, dash, if name.len() == 1 { "-" } else { "--" })),
            )
        }
        ShellSyntax::Operator => (
            "no shell reads `args`, so the program gets this operator as an argument",
            "Remove it, or give the whole line to a shell, as `sh` with `-c` and one string.",
            None,
        ),
        ShellSyntax::ProgramAgain => (
            "the first argument repeats the program's name",
            "Remove it: `args` holds only what follows the program.",
            repair::remove_first_item(list),
        ),
        ShellSyntax::LineInPieces => (
            "the shell runs only this word after `-c`, without the arguments that follow it",
            "Give the whole line as one string.",
            None,
        ),
    };
    Some(RULE.at(&node.range, message, fix).of_key("args").repaired_by(repair))
}
