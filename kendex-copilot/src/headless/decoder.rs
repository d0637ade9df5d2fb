//! Bytes in any chunking to lines.

use super::event::StreamEvent;
use super::line;
use crate::limits::{STREAM_CHUNK_LINES, STREAM_LINE_BYTES};
use crate::{Error, Result};

/// How much of a line that is too long is reported.
const EXCERPT_BYTES: usize = 1024;

/// Decodes the output of a headless run as it arrives. It holds one unfinished line and nothing else.
///
/// ```
/// use kendex_copilot::headless::{StreamData, StreamDecoder};
///
/// let mut decoder = StreamDecoder::new();
/// assert!(decoder.feed(br#"{"type": "assistant."#)?.is_empty());
/// assert!(matches!(decoder.feed(b"idle\"}\n")?[0].data, StreamData::Idle { .. }));
/// # Ok::<(), kendex_copilot::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct StreamDecoder {
    unfinished: Vec<u8>,
    /// The current line was too long and is already reported.
    skipping: bool,
}

impl StreamDecoder {
    /// A decoder at the start of a stream.
    pub fn new() -> Self {
        Self::default()
    }

    /// The events whose lines end in `chunk`. It fails, and consumes nothing, only if one chunk has too many lines.
    pub fn feed(&mut self, chunk: &[u8]) -> Result<Vec<StreamEvent>> {
        if chunk.len() > STREAM_CHUNK_LINES && memchr::memchr_iter(b'\n', chunk).nth(STREAM_CHUNK_LINES).is_some() {
            let message = format!("one chunk holds more than {STREAM_CHUNK_LINES} lines: feed it in smaller pieces");
            return Err(Error::limit(message));
        }
        let mut events = Vec::new();
        self.split(chunk, &mut |line| events.extend(line.map_or_else(Some, line::decode)));
        Ok(events)
    }

    /// Gives each line that ends in `chunk`, or the event for one that is too long.
    pub(crate) fn split(&mut self, chunk: &[u8], take: &mut impl FnMut(std::result::Result<&[u8], StreamEvent>)) {
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', chunk) {
            let piece = &chunk[start..end];
            if self.unfinished.is_empty() && !self.skipping && piece.len() <= STREAM_LINE_BYTES {
                take(Ok(piece));
            } else {
                let too_long = self.hold(piece);
                let line = std::mem::take(self).unfinished;
                take(too_long.map_or(Ok(&line), Err));
            }
            start = end + 1;
        }
        self.hold(&chunk[start..]).into_iter().for_each(|too_long| take(Err(too_long)));
    }

    /// Ends the stream, and gives the event of a last line that had no newline.
    pub fn finish(&mut self) -> Vec<StreamEvent> {
        line::decode(&std::mem::take(self).unfinished).into_iter().collect()
    }

    /// Reports a line the moment it is too long, since it may never end.
    fn hold(&mut self, piece: &[u8]) -> Option<StreamEvent> {
        if self.skipping {
            return None;
        }
        if self.unfinished.len() + piece.len() <= STREAM_LINE_BYTES {
            self.unfinished.extend_from_slice(piece);
            return None;
        }
        let excerpt: Vec<u8> = self.unfinished.iter().chain(piece).take(EXCERPT_BYTES).copied().collect();
        *self = Self { unfinished: Vec::new(), skipping: true };
        Some(line::malformed(&excerpt, format!("the line is longer than {STREAM_LINE_BYTES} bytes")))
    }
}
