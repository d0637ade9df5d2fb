//! The fix of a finding as data: a text, and the whole text once the fix is applied.

use kendex_copilot::ErrorCode;
use kendex_copilot::model::parse_agent;

#[test]
fn a_fix_names_its_key_and_applies_only_to_the_text_that_it_was_made_for() {
    let text = "---\r\ndescription: é # why\r\n'tols': [read]\r\n---\r\n";
    let found = parse_agent(text).diagnostics.remove(0);
    assert_eq!(found.key.as_deref(), Some("tols"));
    assert_eq!(found.edits[0].apply_to(text).unwrap(), text.replace("tols", "tools"));
    assert_eq!(found.edits[0].apply_to(&text.replace("why", "who")).unwrap_err().code, ErrorCode::Conflict);
}
