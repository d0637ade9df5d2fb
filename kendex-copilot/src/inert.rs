//! Text from files, made safe to print.

const REPLACEMENT: &str = "\u{fffd}";

/// One line of text that cannot steer a terminal or a CI log, for printing a name or a path that came from a file.
///
/// Each control character but the tab, each line break and each mark that reorders text becomes U+FFFD. So does the
/// first character of what a CI runner takes for a command: `::` at the start, and `##[` or `##vso[` anywhere. The
/// number of characters stays, so columns still fit. The library's own messages are already in this form.
///
/// ```
/// assert_eq!(kendex_copilot::printable("x\u{1b}[2J\ny"), "x\u{fffd}[2J\u{fffd}y");
/// ```
pub fn printable(text: &str) -> String {
    into_printable(text.into())
}

/// [`printable`] for a text that is owned already, which is rarely copied.
pub(crate) fn into_printable(mut text: String) -> String {
    let is_plain_ascii = text.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    if !is_plain_ascii && text.contains(is_active) {
        text = text.replace(is_active, REPLACEMENT);
    }
    if text.trim_start().starts_with("::") {
        text = text.replacen(':', REPLACEMENT, 1);
    }
    if text.contains('#') {
        for command in ["##[", "##vso["] {
            text = text.replace(command, &command.replacen('#', REPLACEMENT, 1));
        }
    }
    text
}

fn is_active(letter: char) -> bool {
    let breaks_line = matches!(letter, '\u{2028}' | '\u{2029}');
    let reorders =
        matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    (letter.is_control() && letter != '\t') || breaks_line || reorders
}
