//! Programs that edit files in place: `sed`, `awk` and `patch`.

use super::super::argument::Argument;
use super::super::call::Call;
use super::super::survey::{Reach, Survey};
use super::code;

pub(super) fn sed(survey: &mut Survey<'_>, call: &Call<'_>) {
    // What follows `-i` in the same word is a suffix, not more options. On macOS the suffix is a word, often empty.
    let without_suffix = |word: &Argument| match word.text.split_once('i') {
        Some((start, _))
            if start.strip_prefix('-').is_some_and(|letters| letters.chars().all(|each| "nrEsuz".contains(each))) =>
        {
            Argument::known("-i")
        }
        _ => word.clone(),
    };
    let arguments: Vec<_> = call.arguments.iter().filter(|word| !word.text.is_empty()).map(without_suffix).collect();
    let line = Call { arguments: &arguments, ..call.moved_to([]) }.line("-e -f -l --expression --file");
    let own_script = usize::from(!line.has("-e -f --expression --file")).min(line.operands.len());
    let (scripts, files) = line.operands.split_at(own_script);
    if line.has("-i -I --in-place") {
        survey.write_all(call, files, &Reach::Itself);
    }
    for script in scripts.iter().chain(line.values("-e --expression")) {
        let outputs: Vec<_> = script.text.lines().filter_map(sed_output).map(|file| script.with_text(file)).collect();
        survey.write_all(call, &outputs, &Reach::Itself);
    }
}

/// The file of a `w` command or flag, which runs to the end of its line.
fn sed_output(line: &str) -> Option<&str> {
    let (before, file) = line.rsplit_once("w ")?;
    let before = before.trim_end_matches(['g', 'p', ' ']);
    let is_command = before.is_empty() || before.ends_with(|last: char| "/;{$".contains(last) || last.is_ascii_digit());
    let ends_a_substitution = before.starts_with("s/") && before.matches('/').count() < 3;
    (is_command && !ends_a_substitution).then(|| file.trim())
}

pub(super) fn awk(survey: &mut Survey<'_>, call: &Call<'_>) {
    let line = call.line("-F -v -f -i --include --file");
    let own_script = usize::from(!line.has("-f --file")).min(line.operands.len());
    let (scripts, files) = line.operands.split_at(own_script);
    if line.values("-i --include").any(|library| library.text.starts_with("inplace")) {
        survey.write_all(call, files, &Reach::Itself);
    }
    let Some(script) = scripts.first() else { return survey.runs_unseen_code(call) };
    let redirected =
        script.text.split('>').skip(1).filter_map(|after| after.trim_start().strip_prefix('"')?.split('"').next());
    if script.text.contains("print") {
        survey.write_all(call, &redirected.map(Argument::known).collect::<Vec<_>>(), &Reach::Itself);
    }
    if script.text.contains("system") || (script.text.contains("print") && script.text.contains(['>', '|'])) {
        code::read(survey, call, &script.text, &[]);
    }
}

pub(super) fn patch(survey: &mut Survey<'_>, call: &Call<'_>) {
    let line = call.line("-p -d -i -o -r -F -B -z --directory --input --output --strip");
    let call = &call.moved_to(line.values("-d --directory"));
    match line.value("-o --output").or(line.operands.first()) {
        _ if line.has("--dry-run") => {}
        Some(file) => survey.write_all(call, [file], &Reach::Itself),
        None => apply_patches(survey, call, &line.values("-i --input").cloned().collect::<Vec<_>>()),
    }
}

/// Notes the files that these patches name. With no patch given, the call's input is one.
pub(super) fn apply_patches(survey: &mut Survey<'_>, call: &Call<'_>, files: &[Argument]) {
    let patches = match files {
        [] => vec![call.input_text()],
        [dash] if dash.text == "-" => vec![call.input_text()],
        _ => files.iter().map(|file| survey.read(&call.path(file))).collect(),
    };
    let line = call.line("-p -d -i --directory");
    let stripped = line.value("-p --strip").and_then(|count| count.text.parse().ok()).unwrap_or(1);
    let call = &call.moved_to(line.values("--directory").filter(|_| call.is("git")));
    for patch in patches {
        let Some(patch) = patch else {
            survey.write_all(call, [&Argument::known(".")], &Reach::Unknown);
            continue;
        };
        for path in patch.text.lines().filter_map(|line| patched_path(line, stripped)) {
            survey.write_all(call, [&Argument::known(path)], &Reach::Itself);
        }
    }
}

/// The path in a header of a unified diff, without its first `stripped` folders.
fn patched_path(line: &str, stripped: usize) -> Option<&str> {
    let after = |prefixes: &[&str]| prefixes.iter().find_map(|prefix| line.strip_prefix(prefix));
    if let Some(path) = after(&["rename from ", "rename to ", "copy to "]) {
        return Some(path.trim_matches('"'));
    }
    let header = after(&["--- ", "+++ "]).or_else(|| after(&["diff --git "])?.rsplit(' ').next())?;
    let path = header.split('\t').next()?.trim_matches('"');
    path.splitn(stripped.saturating_add(1), '/').last().filter(|_| path != "/dev/null")
}
