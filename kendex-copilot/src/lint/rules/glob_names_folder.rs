use crate::lint::prelude::*;
use crate::model::place_of_entry;
use crate::syntax::frontmatter::Frontmatter;

pub(super) const RULE: Rule = Rule {
    name: "glob-names-folder",
    code: Code::GlobNeverMatches,
    severity: Warning,
    explanation: "A pattern of `applyTo` is compared with the paths of files, so the name of a folder matches none. \
        Add `/**` to it.",
    example: &[(".github/instructions/api.instructions.md", "---\napplyTo: src\n---\nUse tabs."), ("src/api.ts", "")],
    check: Check::State(check),
};

/// cases/instructions/scoped-patterns
fn check(review: &mut Review<'_, '_>) {
    for row in review.rows.instructions.iter().filter(|row| row.status == Status::Active) {
        let folders: Vec<_> = row.apply_to.iter().flatten().filter(|pattern| review.names_a_folder(pattern)).collect();
        if folders.is_empty() {
            continue;
        }
        review.in_text(&row.path, |text, findings| {
            let Ok(keys) = Frontmatter::find(text).and_then(|frontmatter| frontmatter.parse()) else { return };
            let Some(member) = keys.member("applyTo").or(keys.member("paths")) else { return };
            for pattern in folders.into_iter().take(crate::limits::DIAGNOSTICS_PER_FILE) {
                let range = place_of_entry(text, &member.value, pattern);
                let message = format!("the pattern {} never matches: it names a folder", quoted(pattern));
                let is_placed = text.get(range.clone()) == Some(pattern);
                let repair = is_placed.then(|| repair::replace_within(&range, pattern, &format!("{pattern}/**")));
                let fault = RULE.at(&range, message, "Add `/**` to it.");
                RULE.report(fault.of_key(&member.key).repaired_by(repair), findings);
            }
        });
    }
}
