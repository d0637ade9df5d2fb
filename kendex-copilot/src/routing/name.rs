//! Which folder names may name a skill, and when two are the same.

use unicode_normalization::UnicodeNormalization;

use crate::{Error, Result};

const ZERO_WIDTH: [char; 5] = ['\u{200b}', '\u{200c}', '\u{200d}', '\u{2060}', '\u{feff}'];
/// Slashes that compatibility normalization does not turn into `/` or `\`.
const LOOK_ALIKES: &str = "\u{2044}\u{2215}\u{2216}\u{2571}\u{2572}\u{27cb}\u{27cd}\u{29f5}\u{29f8}\u{29f9}\u{1735}";
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "conin$", "conout$"];
/// No file system has longer names: 255 UTF-16 units, of three bytes at most.
const NAME_BYTES: usize = 765;

/// The form in which routing compares a skill's folder name: NFC, trimmed and case-folded.
///
/// It fails, with the reason, for a name that is not safe to put in a path or a prompt.
///
/// ```
/// use kendex_copilot::routing::routing_key;
///
/// assert_eq!(routing_key("\u{200b} Cafe\u{301} ")?, "café");
/// assert!(routing_key("a\u{ff0f}b").is_err());
/// # Ok::<(), kendex_copilot::Error>(())
/// ```
pub fn routing_key(name: &str) -> Result<String> {
    if name.len() > NAME_BYTES {
        return Err(Error::invalid(format!("the name is longer than {NAME_BYTES} bytes")));
    }
    let trimmed = name.trim_matches(|letter: char| letter.is_whitespace() || ZERO_WIDTH.contains(&letter));
    let key: String = caseless::default_case_fold_str(&trimmed.nfd().collect::<String>()).nfc().collect();
    // Judged as it looks, so that a full-width slash or an invisible character between two dots is seen.
    let looks: String = key.nfkc().filter(|letter| !ZERO_WIDTH.contains(letter)).collect();
    let fault = match &looks {
        _ if name.contains(is_control) => "holds a control character",
        _ if name.contains(['/', '\\']) => "holds a path separator",
        looks if looks.contains(['/', '\\']) || name.contains(|letter| LOOK_ALIKES.contains(letter)) => {
            "holds a character that looks like a path separator"
        }
        looks if looks.contains("..") => "holds `..`",
        looks if looks.is_empty() || looks == "." => "is blank, or only a dot",
        looks if is_device(looks) => "is reserved for a device on Windows",
        _ => return Ok(key),
    };
    Err(Error::invalid(format!("the name {fault}")))
}

/// With the separators of lines and the marks that reorder text.
fn is_control(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Windows ignores an extension and trailing spaces.
fn is_device(name: &str) -> bool {
    let stem = name.split(['.', ':']).next().unwrap_or(name).trim_end();
    let port = ["com", "lpt"].iter().find_map(|kind| stem.strip_prefix(kind));
    DEVICES.contains(&stem) || port.is_some_and(|number| matches!(number.as_bytes(), [b'1'..=b'9']))
}
