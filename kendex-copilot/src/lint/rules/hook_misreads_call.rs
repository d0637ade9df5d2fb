use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "hook-misreads-call",
    code: Code::MissingKey,
    severity: Warning,
    explanation: "The script expects a call in another form than the CLI sends, so it fails or lets every call pass. The \
        shell is `bash` on `preToolUse` and `Bash` on `PreToolUse`. Under both, the arguments are an object, and a file \
        is its `path`. It is a note if the hook may be written for Claude Code or VS Code.",
    example: &[(".github/hooks/a.json", r#"{"hooks": {"PreToolUse": [{"command": "jq -e .tool_input.file_path"}]}}"#)],
    check: Check::Fact(check),
};

/// tests/samples/hook-payloads
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let &Fact::HookMisreadsCall { misreading, is_for_others } = fact else { return None };
    let (message, fix) = match misreading {
        Misreading::ShellsName { tested, sent } => (
            format!("this hook looks for the tool `{tested}`, but the CLI calls its shell `{sent}` here"),
            format!("Have it accept `{sent}` too."),
        ),
        Misreading::EditorsNames { tested, approves } => (
            format!(
                "this hook looks only for VS Code's tools, such as `{tested}`, which the CLI never calls{}",
                if approves { ", and its `allow` may then spare every call the CLI's question" } else { "" }
            ),
            "For the CLI, have it accept `bash`, `edit` and `create` too, or on `PreToolUse` `Bash`, `Edit` and `Write`.".into(),
        ),
        Misreading::ArgumentsAsText => (
            "this hook decodes `toolArgs` as JSON text, but the CLI sends an object".into(),
            "Have it decode `toolArgs` only if that is a string.".into(),
        ),
        Misreading::FilesKey => (
            "this hook reads `file_path`, but the CLI's file tools send `path`".into(),
            "Have it read `path` too. The tool `apply_patch` sends its patch as text.".into(),
        ),
        Misreading::Variable => (
            "this hook looks for the call in an environment variable, but the CLI sets none".into(),
            "Have it read the JSON on its standard input.".into(),
        ),
    };
    Some(RULE.finding(message).with_fix(fix).note_if(is_for_others))
}
