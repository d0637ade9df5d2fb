//! The recipes of a Makefile or a justfile.

use std::collections::HashMap;

use super::Work;
use crate::limits::FOLLOWED_SCRIPT_BYTES;
use crate::shell;

/// How often the variables in a variable's value are filled in.
const VARIABLE_DEPTH: usize = 4;

/// The shell lines that these targets run. Each target that one needs first, and each included file, is a task too.
pub(super) fn work(file: &str, text: &str, targets: &[String]) -> Work {
    let text = with_variables_filled_in(text);
    let (mut lines, mut is_wanted, mut wants_the_next) = (Vec::new(), false, targets.is_empty());
    let (mut needs, mut has_gap) = ("", false);
    let with_file = |other: &str| format!("make -f {other} {}", targets.join(" "));
    for line in text.lines() {
        let words = Vec::from_iter(line.split_whitespace());
        if line.starts_with(['\t', ' ']) {
            lines.extend(is_wanted.then(|| of_recipe(line, &mut needs)).into_iter().flatten());
            continue;
        }
        // These run whenever the file is read.
        let calls = line.split("$(shell ").skip(1).filter(|_| !line.starts_with('#'));
        lines.extend(calls.map(|call| call.trim_end_matches(')').to_owned()));
        lines.extend(line.split_once("!=").map(|(_, command)| command.to_owned()));
        if let ["include" | "-include" | "import", included @ ..] = &words[..] {
            has_gap |= line.contains(['*', '$']);
            let run = |other: &&str| if other.contains('*') { format!("sh {other}") } else { with_file(other) };
            lines.extend(included.iter().map(run));
        } else if let ["mod", name] = words[..] {
            lines.extend([".just", "/mod.just", "/justfile"].map(|ending| with_file(&format!("{name}{ending}"))));
        } else if let ["define", ..] = words[..] {
            (is_wanted, needs) = (true, "");
        } else if let Some((own, rest)) = line.split_once(':').filter(|_| is_a_rule(line)) {
            let is_named =
                |target: &String| own.split_whitespace().any(|own| makes(own.trim_start_matches('@'), target));
            is_wanted =
                targets.iter().any(is_named) || (!line.starts_with(['.', '%']) && std::mem::take(&mut wants_the_next));
            let recipe;
            (needs, recipe) = rest.split_once(';').unwrap_or((rest, ""));
            let first = needs.split_whitespace().map(|target| format!("make -f {file} {target}"));
            lines.extend(first.chain(of_recipe(recipe, &mut needs)).filter(|_| is_wanted));
        }
    }
    Work { lines, has_gap, ..Work::default() }
}

/// The `%` of a pattern rule stands for any text.
fn makes(own: &str, target: &str) -> bool {
    own.split_once('%').map_or(own == target, |(start, end)| target.starts_with(start) && target.ends_with(end))
}

/// Where make works out a part of the line, each script that the line or the rule's `needs` name may run.
fn of_recipe(line: &str, needs: &mut &str) -> Vec<String> {
    let line = line.trim_start().trim_start_matches(['@', '-', '+']);
    let is_worked_out = ["$<", "$^", "$?", "$("].iter().any(|sign| line.contains(sign));
    let runs_one = || shell::parse(line, shell::Dialect::Bash).commands.iter().any(runs_a_computed_script);
    // The rule's are given once.
    let texts = (is_worked_out && (line.starts_with('$') || runs_one())).then(|| [line, std::mem::take(needs)]);
    let words = texts.into_iter().flatten().flat_map(|text| text.split([' ', '\t', ',', ';', '(', ')']));
    let scripts = words
        .filter(|word| shell::script_ending(word).is_some())
        .map(|script| format!("sh {}", script.replace('%', "*")));
    scripts.chain([line.replace("$$", "$").replace("{{", "$(").replace("}}", ")")]).collect()
}

fn runs_a_computed_script(command: &shell::Command) -> bool {
    let words = Vec::from_iter(command.words.iter().map(ToString::to_string));
    let run = shell::Run::of(&words);
    matches!(run.task, Some(shell::Task::Script { words: [script, ..], .. }) if script.contains('$'))
        || run.words.first().is_some_and(|program| program.contains('$'))
}

fn is_a_rule(line: &str) -> bool {
    !line.starts_with('#') && assignment(line).is_none()
}

/// `NAME = value`, with any of make's or just's operators.
fn assignment(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.split_once('=')?;
    let name = name.trim_end_matches([':', '?', '+', '!', ' ', '\t']);
    let is_a_name = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    is_a_name.then(|| (name, value.trim().trim_matches(['"', '\''])))
}

/// With continued lines joined.
fn with_variables_filled_in(text: &str) -> String {
    let joined = text.replace("\r\n", "\n").replace("\\\n", " ");
    let variables = HashMap::<_, _>::from_iter(
        joined.lines().filter_map(assignment).chain([("MAKE", "make"), ("justfile_directory()", ".")]),
    );
    let fill_in = |text: String, (start, end): (&str, &str)| {
        let mut pieces = text.split(start);
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let known = piece.split_once(end).and_then(|(name, rest)| Some([*variables.get(name.trim())?, rest]));
            filled.extend(known.filter(|_| filled.len() <= 2 * FOLLOWED_SCRIPT_BYTES).unwrap_or([start, piece]));
        }
        filled
    };
    [("$(", ")"), ("${", "}"), ("{{", "}}")].repeat(VARIABLE_DEPTH).into_iter().fold(joined.clone(), fill_in)
}
