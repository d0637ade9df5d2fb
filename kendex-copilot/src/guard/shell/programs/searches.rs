//! The files that `grep -l`, `rg -l` and `git grep -l` name.

use std::rc::Rc;

use super::super::argument::{Argument, Certainty, Stream};
use super::super::call::Call;
use super::super::selection::Selection;
use super::find::found_by_names;
use super::git::by_wildcard;

const VALUED: &str = "-e -f -m -g -t -T -A -B -C --regexp --file --include --exclude --exclude-dir --glob --type";
/// With one of these, a file that is named need not hold the text of the pattern.
const OTHER_MATCHES: &str = "-v -L -f -z --invert-match --files-without-match --file --not --pre";

pub(super) fn files_with_matches(call: &Call<'_>) -> Stream {
    let line = call.line(VALUED);
    let has_own_pattern = line.has("-e -f --regexp --file");
    let patterns: Vec<_> = if has_own_pattern {
        line.values("-e --regexp").collect()
    } else {
        line.operands.first().into_iter().collect()
    };
    let text = match patterns[..] {
        [only] if !line.has(OTHER_MATCHES) && !line.has("--files") => needed_text(only),
        _ => None,
    };
    let names: Vec<_> = line.values("--include").cloned().collect();
    let here = [Argument::known(".")];
    let searched = Some(line.operands_after(usize::from(!has_own_pattern))).filter(|paths| !paths.is_empty());
    let found = |path: &Argument| {
        let by_name = by_wildcard(path).filter(|_| call.is("git"));
        if !path.is_known() || (text.is_none() && names.is_empty()) {
            return by_name.unwrap_or_else(|| path.somewhere_below());
        }
        let mut found = by_name.unwrap_or_else(|| found_by_names(path, &names, true));
        if let Certainty::Found(selection) = &mut found.certainty {
            *selection = Rc::new(Selection { needed_text: text.clone(), ..(**selection).clone() });
        }
        found
    };
    Some(searched.unwrap_or(&here).iter().map(found).collect())
}

/// A text in lower case that every match of the pattern holds, in each dialect of regular expressions.
fn needed_text(pattern: &Argument) -> Option<String> {
    let text = pattern.text.replace("\\b", ".").replace("\\<", ".").replace("\\>", ".").replace("\\.", ".");
    let is_simple = pattern.is_known() && text.is_ascii() && !text.contains(['|', '?', '*', '{', '[', '\\', '\n']);
    let longest = text.split(['.', '^', '$', '+', '(', ')']).max_by_key(|run| run.len())?;
    (is_simple && !longest.is_empty()).then(|| longest.to_ascii_lowercase())
}
