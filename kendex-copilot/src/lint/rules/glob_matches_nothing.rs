use crate::limits::{DIAGNOSTICS_PER_FILE, GLOB_TRIES};
use crate::lint::prelude::*;
use crate::model::place_of_entry;
use crate::pattern::glob;
use crate::pattern::tree::Tree;
use crate::syntax::frontmatter::Frontmatter;

pub(super) const RULE: Rule = Rule {
    name: "glob-matches-nothing",
    code: Code::GlobNeverMatches,
    severity: Warning,
    explanation: "No file of the repository matches `applyTo`, so Copilot never sends these instructions. That is a \
        warning if a pattern that differs a little would match. Otherwise it is a note, since the files may be yet to \
        come. Only `check` looks for this.",
    example: &[
        (".github/instructions/a.instructions.md", "---\napplyTo: '**/Domain/**'\n---\nUse tabs."),
        ("src/Shop.Domain/Cart.cs", ""),
    ],
    check: Check::State(check),
};

/// With more files than this whose patterns match nothing, and more than half of all, they are for other repositories.
const COLLECTION: usize = 3;

/// cases/instructions/scoped-patterns
fn check(review: &mut Review<'_, '_>) {
    let active = review.rows.instructions.iter().filter(|row| row.status == Status::Active);
    let mut scoped: Vec<_> = active.filter_map(|row| Some((&row.path, row.apply_to.as_ref()?))).collect();
    // Other rules report these.
    scoped.retain(|(_, patterns)| patterns.iter().all(|one| glob::flaw(one).is_none() && !review.names_a_folder(one)));
    let Some(paths) = (!scoped.is_empty()).then(|| review.paths_of_checkout()).flatten() else { return };
    let mut tree = Tree::new(&paths, GLOB_TRIES);
    let count = scoped.len();
    scoped.retain(|(_, patterns)| {
        // As the second of `**/*.ts,tsx`.
        let mut bare_words =
            patterns.iter().take(DIAGNOSTICS_PER_FILE).filter(|it| it.chars().all(char::is_alphanumeric));
        patterns.iter().all(|pattern| tree.has_none_for(pattern))
            || bare_words.any(|word| tree.has_none_for(word) && tree.near_miss(word).is_some())
    });
    let is_collection = scoped.len() > COLLECTION && scoped.len() * 2 > count;
    for (path, patterns) in scoped {
        let mut tried = patterns.iter().take(DIAGNOSTICS_PER_FILE);
        let near =
            tried.find_map(|pattern| Some((pattern, tree.has_none_for(pattern).then(|| tree.near_miss(pattern))??)));
        if is_collection && near.is_none() {
            continue;
        }
        review.in_text(path, |text, findings| {
            let Ok(block) = Frontmatter::find(text) else { return };
            let keys = block.parse().ok();
            let member = keys.as_ref().and_then(|keys| keys.member("applyTo").or(keys.member("paths")));
            let whole = member.map_or(block.range(), |member| member.value.range.clone());
            let fault = match (&near, member) {
                (Some((pattern, (meant, example))), member) => {
                    let range = member.map_or(whole, |member| place_of_entry(text, &member.value, pattern));
                    let message = format!("the pattern {} matches no file of the repository", quoted(pattern));
                    let fix = format!("Write {}, if files such as {} are meant.", quoted(meant), quoted(example));
                    let repair = member.and_then(|member| glob_repair(&member.value, pattern, meant));
                    RULE.at(&range, message, fix).repaired_by(repair.map(|repair| repair.into_unsafe()))
                }
                (None, _) => {
                    let message = "no file of the repository matches, so Copilot does not send these instructions";
                    RULE.at(&whole, message, "Correct the pattern, unless such files are yet to come.")
                }
            };
            let fault = Fault { is_note: is_collection || near.is_none(), ..fault };
            RULE.report(
                fault.about(Concern::Surroundings).of_key(member.map_or("applyTo", |member| &member.key)),
                findings,
            );
        });
    }
}

fn glob_repair(value: &crate::syntax::Node, pattern: &str, meant: &str) -> Option<crate::diagnostic::Repair> {
    match value.as_str() {
        Some(list) => {
            let patterns = crate::model::instruction::split_patterns(list);
            let mended: Vec<_> = patterns.iter().map(|one| if one == pattern { meant } else { one }).collect();
            Some(repair::set_string(value, &mended.join(", ")))
        }
        None => Some(repair::set_string(value.items().iter().find(|item| item.as_str() == Some(pattern))?, meant)),
    }
}
