//! The message that a launch sends, and the user's own text in it.

use crate::Value;

const CONTEXT_START: &str = "<context>\n";
const CONTEXT_END: &str = "\n</context>\n\n";
const FILES_HEADING: &str = "\n\nAttached files, to read with the view tool:";
const LATE_CONTEXT_START: &str = "\n<context>\n";
const LATE_CONTEXT_END: &str = "\n</context>";
/// The CLI takes so many characters of the first message as the title of a session that has no name
/// (tests/live/test_headless.py, `test_a_system_prompt_is_no_part_of_the_title`).
const TITLE_CHARACTERS: usize = 500;

/// Where the context goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ContextPlace {
    First,
    /// After the prompt, and beyond what the CLI takes as a title.
    PastTheTitle,
}

/// The prompt with its context, and with the files that the CLI will not take as attachments.
pub(super) fn compose(prompt: &str, context: Option<&str>, place: ContextPlace, listed_files: &[String]) -> String {
    // A document quoted in the context must not be able to close it.
    let context = context.map(|context| context.replace("</context", "<\\/context"));
    let (early, late) = if place == ContextPlace::First { (context, None) } else { (None, context) };
    let mut message = String::new();
    // A prompt that itself looks like one of our parts gets an empty part, so that `user_text` cuts only ours.
    if early.is_some() || prompt.starts_with(CONTEXT_START) {
        message.extend([CONTEXT_START, &early.unwrap_or_default(), CONTEXT_END]);
    }
    message.push_str(prompt);
    if !listed_files.is_empty() || prompt.contains(FILES_HEADING) {
        message.push_str(FILES_HEADING);
        message.extend(listed_files.iter().map(|path| list_item(path)));
    }
    if late.is_some() || message.ends_with(LATE_CONTEXT_END) {
        let padding = " ".repeat(TITLE_CHARACTERS.saturating_sub(message.trim().chars().count()));
        let context = late.unwrap_or_default().replace("<context", "<\\context");
        message.extend(["\n", &padding, LATE_CONTEXT_START, &context, LATE_CONTEXT_END]);
    }
    message
}

fn list_item(path: &str) -> String {
    if path.contains(char::is_control) { format!("\n- {}", Value::from(path)) } else { format!("\n- {path}") }
}

/// What the user typed, from the text of a `user-message` event or of a saved session.
///
/// It takes away the context block and the list of files that [`build_launch`](super::build_launch) adds. Any other
/// text comes back as it is.
///
/// ```
/// use kendex_copilot::headless::{LaunchOptions, build_launch, user_text};
///
/// let mut options = LaunchOptions::default();
/// options.system_prompt = Some("Answer briefly.".into());
/// assert_eq!(user_text(&build_launch("Why?", &options)?.stdin), "Why?");
/// # Ok::<(), kendex_copilot::Error>(())
/// ```
pub fn user_text(message: &str) -> &str {
    let after_context = message.strip_prefix(CONTEXT_START).and_then(|rest| rest.split_once(CONTEXT_END));
    let text = after_context.map_or(message, |(_, rest)| rest);
    let text = before_late_context(text).unwrap_or(text);
    match text.rsplit_once(FILES_HEADING) {
        Some((prompt, list)) if is_file_list(list) => prompt,
        _ => text,
    }
}

fn before_late_context(text: &str) -> Option<&str> {
    let (padded, _) = text.strip_suffix(LATE_CONTEXT_END)?.rsplit_once(LATE_CONTEXT_START)?;
    padded.trim_end_matches(' ').strip_suffix('\n')
}

fn is_file_list(text: &str) -> bool {
    let mut lines = text.split('\n');
    lines.next() == Some("") && lines.all(|line| line.starts_with("- "))
}
