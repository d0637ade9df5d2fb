//! How Copilot finds the answer in what a hook printed.

use super::OutputReading;
use crate::limits::HOOK_OUTPUT_BYTES;
use crate::{Map, Value};

pub(super) struct Printed {
    pub(super) reading: OutputReading,
    /// Empty unless there is an answer.
    pub(super) members: Map,
    /// Why there is none, or why a part is lost.
    pub(super) remarks: Vec<String>,
}

pub(super) fn read(stdout: &[u8]) -> Printed {
    let ignored = |reading, fault: &str| {
        let remark = format!("The output is no answer, since it is not one JSON object{fault}.");
        (reading, Map::new(), Some(remark))
    };
    let (reading, members, remark) = match trimmed(&String::from_utf8_lossy(&kept_part(stdout))) {
        "" => (OutputReading::Silence, Map::new(), Some("Copilot finds no answer in the output.".into())),
        // Unlike `wire::parse`, Copilot refuses half of a surrogate pair here.
        json => match serde_json::from_str(json) {
            Ok(Value::Map(members)) => (OutputReading::Answer, members, None),
            Ok(_) => ignored(OutputReading::NotAnObject, ""),
            Err(error) => ignored(OutputReading::NotJson, &format!(": {error}")),
        },
    };
    let on_size = (stdout.len() > HOOK_OUTPUT_BYTES).then(|| "Copilot keeps no more than 10 MiB of it.".into());
    Printed { reading, members, remarks: remark.into_iter().chain(on_size).collect() }
}

/// Copilot drops progress lines, and each line that would take it past its cap. Output with no line end is cut there
/// (tests/live/test_hook_kit.py, `test_output_past_the_cap`).
fn kept_part(stdout: &[u8]) -> Vec<u8> {
    let stdout = if stdout.contains(&b'\n') { stdout } else { &stdout[..stdout.len().min(HOOK_OUTPUT_BYTES)] };
    let mut kept = Vec::new();
    for line in stdout.split_inclusive(|byte| *byte == b'\n') {
        if kept.len() + line.len() <= HOOK_OUTPUT_BYTES && !is_progress(&String::from_utf8_lossy(line)) {
            kept.extend_from_slice(line);
        }
    }
    kept
}

fn is_progress(line: &str) -> bool {
    let line = trimmed(line);
    line.starts_with('{')
        && serde_json::from_str::<Value>(line).is_ok_and(|line| {
            let text = |key| line.get(key).and_then(Value::as_str);
            text("type") == Some("progress") && text("message").is_some()
        })
}

/// As JavaScript trims: a byte order mark is white space, and U+0085 is not.
pub(super) fn trimmed(text: &str) -> &str {
    text.trim_matches(is_space)
}

pub(super) fn is_space(character: char) -> bool {
    character == '\u{feff}' || (character.is_whitespace() && character != '\u{85}')
}
