use crate::lint::prelude::*;
use crate::locations::{AGENTS_FILE, CLAUDE_FILE, GEMINI_FILE};

pub(super) const RULE: Rule = Rule {
    name: "import-not-loaded",
    code: Code::ImportSkipped,
    severity: Warning,
    explanation: "Copilot passes over an `@path` that it cannot import, and says nothing. The path must be relative \
        to the file that holds it, and must lead to a text file inside the project.",
    example: &[("AGENTS.md", "Follow @docs/style.md")],
    check: Check::Fact(check),
};

/// cases/instructions/import-places, cases/instructions/import-limits
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::ImportSkipped { written, why } = fact else { return None };
    // With the right path, such a file would be sent twice.
    let loads_anyway = matches!(why, SkippedImport::Missing { from_file: Some(_) })
        && [AGENTS_FILE, CLAUDE_FILE, GEMINI_FILE].iter().any(|file| written.trim_start_matches("./") == file.path);
    if loads_anyway {
        let message = format!("Copilot does not import {} from here, but loads it by itself", quoted(written));
        return Some(RULE.finding(message).note_if(true));
    }
    let (cause, fix): (String, String) = match why {
        SkippedImport::NoDot => ("a path needs a dot in it".into(), format!("Write `@./{written}`.")),
        SkippedImport::NotRelative { .. } => ("the path is not relative".into(), "Give the path from this file's folder.".into()),
        SkippedImport::Missing { from_file } => ("there is no such file".into(), match from_file {
            Some(path) => format!("Write {}: the path starts at this file's folder.", quoted(path)),
            None => "Correct the path, which starts at this file's folder and takes no `#section`. Or put it in a code span.".into(),
        }),
        SkippedImport::InBold { .. } => ("the stars count as part of the path".into(), "Remove the stars around it.".into()),
        SkippedImport::Ignored => ("git ignores that file, and it is not here".into(), "Install or write it.".into()),
        SkippedImport::Outside(bound) => (format!("it lies outside {}", bound.display()), "Copy the file in.".into()),
        SkippedImport::NotText => ("it is not UTF-8 text".into(), "Save it as UTF-8.".into()),
        SkippedImport::PastLimit(limit) => (limit.clone(), "Import less, and name the other files so that the model can read them.".into()),
    };
    let finding = RULE.finding(format!("Copilot does not import {}: {cause}", quoted(written))).with_fix(fix);
    Some(finding.note_if(matches!(
        why,
        SkippedImport::NotRelative { is_in_claudes_file: true }
            | SkippedImport::InBold { is_in_claudes_file: true }
            | SkippedImport::Ignored
    )))
}
