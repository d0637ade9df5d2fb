//! What the text of a hook's scripts shows of the payload that they expect and of the answer that they give.
//!
//! No script is parsed, so each test errs on the side of silence.

use std::collections::HashSet;

use super::facts::{Fact, Misreading};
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
/// How the variables start in which people expect a call.
const OF_A_CALL: [&str; 5] = ["TOOL_INPUT", "TOOL_NAME", "CLAUDE_TOOL_", "CLAUDE_FILE_PATH", "COPILOT_TOOL_"];
const TESTS_A_TYPE: [&str; 10] =
    ["typeof", "isinstance", "type ==", "type==", "| type", "|type", "fromjson?", "try ", "try:", "try{"];
/// A hook that fails denies the call, whatever it prints.
const FAILS: [&str; 7] = ["exit 1", "exit 2", "exit(1", "exit(2", "return 1", "return 2", "exitCode"];
/// VS Code's Local agent reads the same hook files, and speaks Claude Code's form under either spelling.
const OF_VS_CODE: [&str; 7] = [
    "runTerminalCommand",
    "run_in_terminal",
    "runInTerminal",
    "editFiles",
    "replace_string_in_file",
    "create_file",
    "VS Code",
];

/// `text` is the hook's line and its scripts.
pub(super) fn mismatch(text: &str, event: HookEvent, spelling: EventSpelling, is_claudes: bool) -> Option<Fact> {
    let is_comment = |line: &&str| ["#", "//", "* ", "/*"].iter().any(|start| line.starts_with(start));
    // Python's `source .venv/bin/activate` brings none of the work.
    let is_idle = |line: &&str| is_comment(line) || line.trim_end().ends_with("/activate");
    let code = text.lines().map(str::trim_start).filter(|line| !is_idle(line)).collect::<Vec<_>>().join("\n");
    if has_any(&code, &LOADS_MORE) {
        return None;
    }
    let is_for_vs_code = has_any(text, &OF_VS_CODE);
    if let Some(field) = absent_field(&code, event, spelling) {
        return Some(Fact::HookReadsAbsentField { event, spelling, field, is_for_vs_code });
    }
    if let Some((written, read)) = ignored_answer(&code, event, spelling) {
        return Some(Fact::HookAnswerIgnored { event, spelling, written, read, is_for_vs_code });
    }
    matches!(event, HookEvent::PreToolUse | HookEvent::PostToolUse).then_some(())?;
    let misreading = other_name_of_shell(&code, spelling)
        .or_else(|| reads_call_from_variable(&code).then_some(Misreading::Variable))
        .or_else(|| {
            (spelling != EventSpelling::Pascal && decodes_arguments(&code)).then_some(Misreading::ArgumentsAsText)
        })
        .or_else(|| {
            (has_any(&code, &["toolArgs", "tool_input"]) && reads_key(&code, "file_path") && !reads_key(&code, "path"))
                .then_some(Misreading::FilesKey)
        })
        .or_else(|| only_editors_names(&code, event))?;
    let is_for_others = match misreading {
        // VS Code sends no `toolName`, and an approval of every call does harm whoever it is written for.
        Misreading::EditorsNames { approves, .. } => !approves && (is_claudes || text.contains("tool_name")),
        _ => is_for_vs_code || is_claudes,
    };
    Some(Fact::HookMisreadsCall { misreading, is_for_others })
}

fn other_name_of_shell(code: &str, spelling: EventSpelling) -> Option<Misreading> {
    let (sent, other) = if spelling == EventSpelling::Pascal { ("Bash", "bash") } else { ("bash", "Bash") };
    let is_compared = |name: &&str| has_any(code, &[&format!("= \"{name}\""), &format!("= '{name}'")]);
    let may_match_anyway = code.contains(sent) || folds_case(code);
    (has_any(code, &["toolName", "tool_name"]) && !may_match_anyway).then_some(())?;
    [other, "shell"].into_iter().find(is_compared).map(|tested| Misreading::ShellsName { tested, sent })
}

fn only_editors_names(code: &str, event: HookEvent) -> Option<Misreading> {
    const OF_THE_CLI: [&str; 8] = ["bash", "Bash", "edit", "Edit", "create", "Write", "view", "Read"];
    // Each keystroke comes here, so most scripts leave before they are split.
    (has_any(code, &["toolName", "tool_name"]) && has_any(code, &OF_VS_CODE)).then_some(())?;
    // The `edit` of VS Code's `edit/editFiles` is no name of its own.
    let code = &code.replace("edit/", "");
    let words: HashSet<_> = code.split(|letter: char| !letter.is_alphanumeric() && letter != '_').collect();
    let may_match = OF_THE_CLI.iter().any(|name| words.contains(name))
        || code.lines().any(|line| folds_case(line) && !line.contains("command"));
    let tested = OF_VS_CODE.into_iter().find(|name| words.contains(name));
    let approves = event == HookEvent::PreToolUse && words.contains("permissionDecision") && words.contains("allow");
    tested.filter(|_| !may_match).map(|tested| Misreading::EditorsNames { tested, approves })
}

/// tests/live/test_surprises.py, test_a_hook_is_waited_for_and_gets_the_call_in_no_variable
fn reads_call_from_variable(code: &str) -> bool {
    let is_given = |name: &&str| {
        let is_read = ["$", "${", "$env:", "env."].iter().any(|sign| code.contains(&format!("{sign}{name}")));
        is_read
            && !code
                .lines()
                .any(|line| line.split_once('=').is_some_and(|(left, _)| left.contains(name) && !left.contains('$')))
    };
    !has_any(code, &READS_INPUT) && !code.contains("read ") && OF_A_CALL.iter().any(is_given)
}

/// Whether `toolArgs` is given to a decoder, and not only taken from what that has made of the whole payload.
fn decodes_arguments(code: &str) -> bool {
    let calls = ["JSON.parse(", "json.loads("].into_iter().flat_map(|call| code.split(call).skip(1));
    let mut arguments = calls.filter_map(|rest| rest.split([')', '\n']).next());
    (arguments.any(|argument| argument.contains("toolArgs")) || code.contains(".toolArgs | fromjson"))
        && !has_any(code, &TESTS_A_TYPE)
}

/// Node's and Python's modules are called `path` too.
fn reads_key(code: &str, key: &str) -> bool {
    let is_member = |(at, written): (usize, &str)| {
        !code[at + written.len()..].starts_with(|next: char| next.is_alphabetic() || next == '.')
    };
    let is_text = |(at, _): (usize, &str)| !code[..at].ends_with("require(");
    code.match_indices(&format!(".{key}")).any(is_member)
        || [format!("\"{key}\""), format!("'{key}'")].iter().any(|text| code.match_indices(text).any(is_text))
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
            if spelling != EventSpelling::Pascal && code.contains("updatedInput") && !code.contains("modifiedArgs") {
                return Some(("updatedInput", "modifiedArgs"));
            }
            if code.contains(read) {
                let nested = (spelling != EventSpelling::Pascal && is_only_nested(read)).then_some(NESTED);
                return nested.or_else(|| spoilt_denial(code, read)).map(|written| (written, read));
            }
            let refuses =
                |key: &&str| code.contains(&format!("\"{key}\"")) && has_any(code, &["\"block\"", "\"deny\""]);
            // One script may serve `agentStop` too, where `decision` is right.
            let may_stop = has_any(code, &["stop)", "Stop)", "stop\"", "Stop\"", "stop'", "Stop'"]);
            let key = ["decision", "behavior", "permission_decision"].into_iter().skip(may_stop.into()).find(refuses);
            key.or(code.contains("stopReason").then_some("stopReason")).map(|key| (key, read))
        }
        HookEvent::PermissionRequest if !has_any(code, &FAILS) && !code.contains("behavior") => {
            code.contains("permissionDecision").then_some(("permissionDecision", "behavior"))
        }
        HookEvent::AgentStop | HookEvent::SubagentStop => {
            let by_exit = (blocks_by_exit_code(code) && !code.contains("decision")).then_some("exit 2");
            by_exit.or(is_only_nested("decision").then_some(NESTED)).map(|written| (written, "decision"))
        }
        HookEvent::SessionStart | HookEvent::UserPromptSubmitted => {
            is_only_nested("additionalContext").then_some((NESTED, "additionalContext"))
        }
        _ => None,
    }
}

/// What keeps every statement with this key from giving a denial in JSON on standard output
/// (tests/live/test_lookalikes.py, test_a_denial_counts_in_one_form).
fn spoilt_denial(code: &str, key: &str) -> Option<&'static str> {
    const FORMS: [(&str, &str); 5] = [
        (">&2", ">&2"),
        ("echo {\"", "echo {…}"),
        ("print({", "print({…})"),
        ("console.log({", "console.log({…})"),
        ("Decision\":\"block\"", "block"),
    ];
    let statements = code.split(['\n', ';']).flat_map(|line| line.split("&&")).flat_map(|part| part.split("||"));
    let refusals = statements.filter(|one| one.contains(key) && (one.contains("deny") || !one.contains("allow")));
    let form_of = |statement: &str| {
        let statement = statement.replace("\": \"", "\":\"");
        FORMS.iter().find(|(sign, _)| statement.contains(sign)).map(|(_, shown)| *shown)
    };
    refusals.map(form_of).collect::<Option<Vec<_>>>()?.pop()
}

/// Claude Code's way is a reason on stderr and the code 2. Scripts exit so after wrong arguments too.
fn blocks_by_exit_code(code: &str) -> bool {
    let gives_a_reason = has_any(code, &[">&2", "stderr", "console.error", "Write-Error"]);
    let checks_its_arguments = has_any(code, &["usage", "Usage", "$1", "$#", "argv"]);
    has_any(code, &["exit 2", "exit(2)"])
        && (code.contains("stop_hook_active") || (gives_a_reason && !checks_its_arguments))
}

fn folds_case(code: &str) -> bool {
    has_any(code, &["lower", "Lower", ",,"]) || code.split("tr ").skip(1).any(|rest| !rest.starts_with("-d"))
}

fn has_any(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| text.contains(word))
}
