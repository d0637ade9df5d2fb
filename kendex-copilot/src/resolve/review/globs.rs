//! Patterns of `applyTo` that name a folder, and so match no file (cases/instructions/scoped-patterns).

use crate::diagnostic::{Fault, quoted};
use crate::resolve::reader::Reader;
use crate::resolve::{Context, ResolvedInstruction, Status};
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::repair;
use crate::{DiagnosticCode, model};

pub(super) fn check(context: &Context<'_>, reader: &mut Reader<'_>, instructions: &[ResolvedInstruction]) {
    let root = &context.places.roots.root;
    for row in instructions.iter().filter(|row| row.status == Status::Active) {
        let is_plain = |pattern: &&String| {
            pattern.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte))
                && !pattern.starts_with('/')
                && !pattern.ends_with('/')
                && !pattern.contains("..")
        };
        // The root is listed already, so most patterns cost no look at the disk.
        let is_at_root = |reader: &mut Reader<'_>, pattern: &str| {
            let first = pattern.trim_start_matches("./").split('/').next().unwrap_or_default();
            reader.list(root).binary_search_by(|(name, _)| name.as_str().cmp(first)).is_ok()
        };
        let plain = row.apply_to.iter().flatten().filter(is_plain);
        let folders: Vec<_> =
            plain.filter(|pattern| is_at_root(reader, pattern) && reader.is_folder(&root.join(pattern))).collect();
        let Some(text) = folders.first().and_then(|_| reader.peek(&row.path)) else { continue };
        reader.parse_text(&text, Some(&row.path), |text, parsing| {
            let Ok(keys) = Frontmatter::find(text).and_then(|frontmatter| frontmatter.parse()) else { return };
            let Some(member) = keys.member("applyTo").or(keys.member("paths")) else { return };
            for pattern in folders {
                if parsing.findings.is_full() {
                    return;
                }
                let range = model::place_of_entry(text, &member.value, pattern);
                let cause = format!("the pattern {} never matches: it names a folder", quoted(pattern));
                let is_placed = text.get(range.clone()) == Some(pattern);
                let fault = Fault::new(DiagnosticCode::GlobNeverMatches, &range, cause, "Add `/**` to it.");
                let repair = is_placed.then(|| repair::replace_within(&range, pattern, &format!("{pattern}/**")));
                parsing.findings.warn(fault.of_key(&member.key).repaired_by(repair));
            }
        });
    }
}
