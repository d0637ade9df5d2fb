//! Code in another language, as in `python -c`. It is not understood, so it is always reported as not judged.
//!
//! A model that is refused `rm` often tries this next. So where the code has a word for writing, each path that it
//! quotes counts as written.

use super::super::argument::Argument;
use super::super::call::Call;
use super::super::survey::{Reach, Survey};
use crate::limits;
use crate::shell::{Dialect, Interpreter, lists};

/// Parts of the names of functions that change files.
const WRITING_WORDS: &str = "write append unlink remove rmtree rmdir rmsync rm( rm_ delete rename replace( truncate chmod \
    copy move symlink touch file_put_contents";
const WRITING_MODES: &str = "w a x wb ab w+ a+ r+ wt > >>";
/// Parts of the names of functions that start a command.
const STARTING_WORDS: &str = "system exec spawn popen subprocess";

pub(super) fn run(survey: &mut Survey<'_>, call: &Call<'_>, interpreter: &Interpreter) {
    let edits_in_place = call.is("perl ruby");
    let (line, _) = interpreter.read(call.arguments);
    let code: Vec<_> = line.values(interpreter.code).cloned().collect();
    if edits_in_place && line.has("-i") {
        survey.write_all(call, line.operands_after(usize::from(code.is_empty())), &Reach::Itself);
    }
    match line.operands.split_first() {
        _ if !code.is_empty() => {
            let own_arguments = if edits_in_place && line.has("-n -p") { &[] } else { line.operands.as_slice() };
            read(survey, call, &Argument::joined(&code, "\n").text, own_arguments);
        }
        Some((verb, [code, ..])) if verb.text == "eval" => read(survey, call, &code.text, &[]),
        Some((script, _)) if script.text != "-" => survey.runs_unseen_code(call),
        _ => read(survey, call, &call.input_text().unwrap_or_default().text, line.operands_after(1)),
    }
}

pub(super) fn read(survey: &mut Survey<'_>, call: &Call<'_>, code: &str, arguments: &[Argument]) {
    survey.runs_unseen_code(call);
    if !survey.spend(code.len() / 8) {
        return;
    }
    let texts = quoted_texts(code);
    let lower = code.to_ascii_lowercase().replace("stdout.write", "").replace("stderr.write", "");
    let has_any = |words: &str| words.split_ascii_whitespace().any(|word| lower.contains(word));
    let opens_to_write =
        lower.contains("open") && texts.iter().any(|text| lists(WRITING_MODES, text) || text.starts_with('>'));
    if has_any(WRITING_WORDS) || opens_to_write {
        let paths = texts.iter().map(|text| text.trim_start_matches(['>', ' '])).filter(|text| looks_like_path(text));
        let paths: Vec<_> = paths.map(Argument::known).chain(arguments.iter().cloned()).collect();
        survey.write_all(call, &paths, &Reach::Itself);
    }
    if has_any(STARTING_WORDS) {
        // The command is one text, or a list of its words.
        for line in texts.iter().filter(|text| text.contains(' ')) {
            survey.run_line(call, &Argument::known(*line), Dialect::Bash, &[]);
        }
        let listed = code.split_once('[').map(|(_, list)| quoted_texts(list.split(']').next().unwrap_or(list)));
        survey.run_words(call, &listed.into_iter().flatten().map(Argument::known).collect::<Vec<_>>());
    }
}

/// The texts in quotes, except the paths that are plainly only read.
fn quoted_texts(code: &str) -> Vec<&str> {
    let mut texts = Vec::new();
    for mut rest in code.lines() {
        while let Some(start) = rest.find(['\'', '"', '`']) {
            let (before, (quote, after)) = (&rest[..start], rest[start..].split_at(1));
            let (text, after) = after.split_once(quote).unwrap_or(("", after));
            texts.extend((!is_only_read(before, after)).then_some(text));
            rest = after;
        }
    }
    texts
}

fn is_only_read(before: &str, after: &str) -> bool {
    let mode = after.trim_start_matches([',', ' ', '\'', '"']);
    let opens_to_read =
        before.ends_with("open(") && (after.starts_with(')') || (mode.starts_with('r') && !mode.starts_with("r+")));
    opens_to_read
        || after.starts_with(").read_")
        || ["readFileSync(", "require("].iter().any(|call| before.ends_with(call))
}

fn looks_like_path(text: &str) -> bool {
    let is_name = text.contains(['/', '.']) && text.contains(char::is_alphanumeric) && !text.contains("://");
    is_name && text.len() <= limits::INSTALL_PATH_BYTES && !text.contains(char::is_whitespace)
}
