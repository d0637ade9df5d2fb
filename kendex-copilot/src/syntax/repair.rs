//! Repairs of JSON and frontmatter that leave every other byte as it was.

use super::Member;
use crate::diagnostic::Repair;

/// Gives a member another key, within the quotes that it has.
pub(crate) fn rename_key(member: &Member, new_key: &str) -> Repair {
    let (range, old_key, new_key) = (member.key_range.clone(), member.key.clone(), new_key.to_owned());
    Repair::new(move |text| {
        let start = range.start + text.get(range.clone())?.find(&old_key)?;
        Some(vec![(start..start + old_key.len(), new_key.clone())])
    })
}
