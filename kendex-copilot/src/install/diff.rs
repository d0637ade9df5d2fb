//! An edit as the caller sees it.

use std::time::Instant;

use super::content::Content;
use super::draft::Edit;
use super::layout::Layout;
use super::unified::{self, Side};
use super::{InstallAction, InstallChange};
use crate::limits;

/// Past the deadline a diff is still right, but no longer the shortest.
pub(super) fn change(edit: &Edit, layout: &Layout, deadline: Instant) -> InstallChange {
    let action = match (&edit.before, &edit.after) {
        (None, _) => InstallAction::Create,
        (_, None) => InstallAction::Remove,
        _ => InstallAction::Edit,
    };
    let [before, after] = [&edit.before, &edit.after].map(|content| content.as_ref().map(Content::hash));
    InstallChange { action, path: layout.path(&edit.place), before, after, diff: diff(edit, layout, deadline) }
}

fn diff(edit: &Edit, layout: &Layout, deadline: Instant) -> Option<String> {
    let (old, new) = (text(&edit.before)?, text(&edit.after)?);
    let name = |content: &Option<Content>, side: &str| match content {
        Some(_) => format!("{side}/{}", edit.place),
        None => "/dev/null".into(),
    };
    let (old_name, new_name) = (name(&edit.before, "a"), name(&edit.after, "b"));
    let context = if layout.is_shared(&edit.place) { 0 } else { 3 };
    Some(unified::diff(&Side { name: &old_name, text: old }, &Side { name: &new_name, text: new }, context, deadline))
}

fn text(content: &Option<Content>) -> Option<&str> {
    let text = content.as_ref().map_or(Ok(""), |content| std::str::from_utf8(&content.bytes)).ok()?;
    (!text.contains('\0') && text.split('\n').nth(limits::DIFF_LINES).is_none()).then_some(text)
}
