//! Refuses arguments that are too large or too deep, before anything is built from them.

use crate::{Error, ErrorCode, Result, limits};

/// Declarations hold the files of an install.
const REQUEST_BYTES: usize = limits::ARGUMENT_BYTES + limits::INSTALL_BYTES as usize;
/// A plan holds its request, and diffs that show both the new files and those that they replace.
const PLAN_BYTES: usize = REQUEST_BYTES + limits::DIFF_BYTES;

pub(super) fn check(operation: &str, json: &str) -> Result<()> {
    let too_large = |what: String| Err(Error::new(ErrorCode::LimitExceeded, format!("the arguments {what}")));
    let limit = match operation {
        "apply_install" | "apply_edits" => PLAN_BYTES,
        "plan_install" | "verify_install" | "merge_declarations" => REQUEST_BYTES,
        _ => limits::ARGUMENT_BYTES,
    };
    let size = Size::of(json.as_bytes());
    if size.text + size.structure > limit {
        return too_large(format!("are larger than {limit} bytes"));
    }
    if size.structure > limits::ARGUMENT_BYTES {
        return too_large(format!("are larger than {} bytes without their strings", limits::ARGUMENT_BYTES));
    }
    // Stands in for serde_json's own bound, which a result that wraps a document of the greatest depth would pass.
    if size.depth > limits::ARGUMENT_NESTING {
        return too_large(format!("nest deeper than {} levels", limits::ARGUMENT_NESTING));
    }
    Ok(())
}

#[derive(Default)]
struct Size {
    /// The bytes of the strings. An escape counts as one, since JSON writers differ in what they escape.
    text: usize,
    /// The bytes outside them.
    structure: usize,
    depth: usize,
}

impl Size {
    fn of(mut json: &[u8]) -> Self {
        let (mut size, mut depth) = (Self::default(), 0_usize);
        while let Some((byte, rest)) = json.split_first() {
            json = rest;
            size.structure += 1;
            match byte {
                b'"' => json = size.count_string(json),
                b'[' | b'{' => depth += 1,
                b']' | b'}' => depth = depth.saturating_sub(1),
                _ => {}
            }
            size.depth = size.depth.max(depth);
        }
        size
    }

    /// Counts up to the closing quote, and gives what follows it.
    fn count_string<'a>(&mut self, mut json: &'a [u8]) -> &'a [u8] {
        while let Some(at) = memchr::memchr2(b'"', b'\\', json) {
            self.text += at + 1;
            let escape_length = match json[at..] {
                [b'"', ..] => return &json[at + 1..],
                [_, b'u', ..] => r"\u0000".len(),
                _ => r"\n".len(),
            };
            json = json.get(at + escape_length..).unwrap_or_default();
        }
        self.text += json.len();
        &[]
    }
}
