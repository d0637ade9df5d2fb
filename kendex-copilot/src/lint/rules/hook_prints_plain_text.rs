use crate::lint::prelude::*;
use crate::shell::{self, Dialect};
use crate::{EventSpelling, HookEvent};

pub(super) const RULE: Rule = Rule {
    name: "hook-prints-plain-text",
    code: Code::IgnoredKey,
    severity: Warning,
    explanation: "Copilot shows nobody the plain text that a `sessionStart` hook prints, not even the model. It is a \
        note for a mere `echo`, and in Claude Code's spelling.",
    example: &[
        (".github/hooks/a.json", r#"{"hooks": {"sessionStart": [{"bash": "cat notes.md"}]}}"#),
        ("notes.md", ""),
    ],
    check: Check::Fact(check),
};

/// `interpret_hook_output` is held to the same answers.
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::RunningHook(hook) = fact else { return None };
    let line = hook.command.as_ref().filter(|_| hook.event == HookEvent::SessionStart)?;
    let script = shell::parse(line.get(..crate::limits::CHECKED_COMMAND_BYTES).map_or(line, |_| ""), Dialect::Bash);
    let [only] = &script.commands[..] else { return None };
    let words: Vec<_> = only.words.iter().map(ToString::to_string).collect();
    let is_echo = match &words[..] {
        _ if !only.redirections.is_empty() => return None,
        [program, file] if program == "cat" && [".md", ".txt"].iter().any(|ending| file.ends_with(ending)) => false,
        [program, text, ..] if program == "echo" && text.contains(' ') && !text.contains(['{', '$']) => true,
        _ => return None,
    };
    let fix = r#"Print `{"additionalContext": "TEXT"}`, or import the file into your instructions with `@`."#;
    let finding = RULE.finding("this hook prints plain text, which reaches neither the model nor the screen");
    Some(finding.with_fix(fix).note_if(is_echo || hook.spelling == EventSpelling::Pascal))
}
