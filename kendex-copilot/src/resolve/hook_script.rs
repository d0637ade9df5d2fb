//! What the text of a hook's scripts shows of the payload that they expect and of the answer that they give.
//!
//! No script is parsed, so each test errs on the side of silence.

use super::facts::Fact;
use crate::{EventSpelling, HookEvent};

/// With one of these, a part of the work may be in a file that was not read.
const LOADS_MORE: [&str; 12] = [
    "source ",
    "\n. ",
    "require(\".",
    "require('.",
    "from \".",
    "from '.",
    "from .",
    "from _",
    "import _",
    "sys.path",
    "Import-Module",
    "__dirname",
];
const READS_INPUT: [&str; 7] = ["stdin", "$(cat", "jq ", "readFileSync(0", "Console]::In", "$input", "STDIN"];
/// A hook that fails denies the call, whatever it prints.
const FAILS: [&str; 7] = ["exit 1", "exit 2", "exit(1", "exit(2", "return 1", "return 2", "exitCode"];
/// VS Code's Local agent reads the same hook files, and speaks Claude Code's form under either spelling.
const OF_VS_CODE: [&str; 6] =
    ["runTerminalCommand", "run_in_terminal", "editFiles", "replace_string_in_file", "create_file", "VS Code"];

/// `text` is the hook's line and its scripts.
pub(super) fn mismatch(text: &str, event: HookEvent, spelling: EventSpelling) -> Option<Fact> {
    let is_comment = |line: &&str| ["#", "//", "* ", "/*"].iter().any(|start| line.starts_with(start));
    let code = text.lines().map(str::trim_start).filter(|line| !is_comment(line)).collect::<Vec<_>>().join("\n");
    if has_any(&code, &LOADS_MORE) {
        return None;
    }
    let is_for_vs_code = has_any(text, &OF_VS_CODE);
    let of_payload = absent_field(&code, event, spelling);
    let of_payload = of_payload.map(|field| Fact::HookReadsAbsentField { event, spelling, field, is_for_vs_code });
    of_payload.or_else(|| {
        let (written, read) = ignored_answer(&code, event, spelling)?;
        Some(Fact::HookAnswerIgnored { event, spelling, written, read, is_for_vs_code })
    })
}

/// A field of the other spelling's payload, if the script knows none of this one's.
fn absent_field(code: &str, event: HookEvent, spelling: EventSpelling) -> Option<&'static str> {
    let is_about_a_call =
        matches!(event, HookEvent::PreToolUse | HookEvent::PostToolUse | HookEvent::PostToolUseFailure);
    let (camel, snake) = (["toolName", "toolArgs"], ["tool_name", "tool_input"]);
    let ([name, arguments], absent) = if spelling == EventSpelling::Pascal { (snake, camel) } else { (camel, snake) };
    // Scripts give their own variables such names too.
    let follows = |field: &str, marks: &[&str]| marks.iter().any(|mark| code.contains(&format!("{mark}{field}")));
    let knows_payload = code.contains(arguments) || follows(name, &[".", "\"", "'", "{", "{ ", ", "]);
    let may_lack = is_about_a_call && !knows_payload && has_any(code, &READS_INPUT);
    absent.into_iter().find(|field| may_lack && follows(field, &[".", "[\"", "['", "(\"", "('"]))
}

/// The key with which the script answers, and the one that Copilot would read at the top of the answer.
fn ignored_answer(code: &str, event: HookEvent, spelling: EventSpelling) -> Option<(&'static str, &'static str)> {
    const NESTED: &str = "hookSpecificOutput";
    let is_only_nested = |key: &str| {
        let is_nested = |before: &str| before.rsplit_once(NESTED).is_some_and(|(_, between)| !between.contains('}'));
        let is_key = |(at, _): &(usize, &str)| !code[at + key.len()..].starts_with("Reason");
        let mut from = 0;
        code.contains(key)
            && code
                .match_indices(key)
                .filter(is_key)
                .all(|(at, _)| is_nested(&code[std::mem::replace(&mut from, at)..at]))
    };
    match event {
        HookEvent::PreToolUse if !has_any(code, &FAILS) => {
            let read = "permissionDecision";
            if code.contains(read) {
                return (spelling != EventSpelling::Pascal && is_only_nested(read)).then_some((NESTED, read));
            }
            let blocks = code.contains("\"decision\"") && code.contains("\"block\"");
            blocks.then_some("decision").or(code.contains("stopReason").then_some("stopReason")).map(|key| (key, read))
        }
        HookEvent::SessionStart => is_only_nested("additionalContext").then_some((NESTED, "additionalContext")),
        _ => None,
    }
}

fn has_any(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| text.contains(word))
}
