//! The message that a launch sends, and the user's own text in it.

use crate::Value;

const CONTEXT_START: &str = "<context>\n";
const CONTEXT_END: &str = "\n</context>\n\n";
const FILES_HEADING: &str = "\n\nAttached files, to read with the view tool:";

/// The prompt, after its context and before the files that the CLI will not take as attachments.
pub(super) fn compose(prompt: &str, system_prompt: Option<&str>, listed_files: &[String]) -> String {
    let context = system_prompt.filter(|context| !context.trim().is_empty());
    let mut message = String::new();
    // A prompt that itself looks like one of our parts gets an empty part, so that `user_text` cuts only ours.
    if context.is_some() || prompt.starts_with(CONTEXT_START) {
        // A document quoted in the context must not be able to close it.
        let context = context.unwrap_or_default().replace("</context", "<\\/context");
        message.extend([CONTEXT_START, &context, CONTEXT_END]);
    }
    message.push_str(prompt);
    if !listed_files.is_empty() || prompt.contains(FILES_HEADING) {
        message.push_str(FILES_HEADING);
        message.extend(listed_files.iter().map(|path| list_item(path)));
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
    match text.rsplit_once(FILES_HEADING) {
        Some((prompt, list)) if is_file_list(list) => prompt,
        _ => text,
    }
}

fn is_file_list(text: &str) -> bool {
    let mut lines = text.split('\n');
    lines.next() == Some("") && lines.all(|line| line.starts_with("- "))
}
