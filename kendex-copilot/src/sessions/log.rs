//! Where the logs are, and their events.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::files::{Disk, FileKind, FileSystem};
use crate::headless::{StreamData, StreamDecoder, StreamEvent, line};
use crate::{Error, Options, Result};

const FOLDER: &str = "session-state";
const LOG: &str = "events.jsonl";
/// It fits a processor's cache, so a log is searched at the speed at which it is read.
const CHUNK_BYTES: usize = 128 << 10;

pub(super) struct Log {
    /// The session's.
    pub(super) id: String,
    pub(super) path: PathBuf,
}

/// What is done with the events of a log.
pub(super) trait Listener {
    /// Most of a log is text that a count has no use for, so a line of another type is not decoded.
    fn wants(&mut self, event_type: &str) -> bool;
    fn hear(&mut self, event: StreamEvent);
}

impl<F: FnMut(StreamEvent)> Listener for F {
    fn wants(&mut self, _: &str) -> bool {
        true
    }

    fn hear(&mut self, event: StreamEvent) {
        self(event);
    }
}

impl Log {
    /// By id. A session that has not got to its first event yet has no file.
    pub(super) fn all(options: &Options) -> Result<Vec<Self>> {
        let here = std::path::absolute(".").unwrap_or_default();
        let config_folder =
            options.config_folder(&here).ok_or_else(|| Error::invalid("sessions need a home folder"))?;
        let folder = config_folder.join(FOLDER);
        let names = match Disk.list(&folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            names => names.map_err(|error| Error::io(&folder, &error))?,
        };
        let log = |(name, kind): (std::ffi::OsString, FileKind)| {
            let name = name.into_string().ok().filter(|name| !name.starts_with('.'))?;
            // Early releases had one file for each session, and no folder.
            match name.strip_suffix(".jsonl") {
                Some(id) => Some(Self { id: id.into(), path: folder.join(&name) }),
                None => (kind != FileKind::File).then(|| Self { path: folder.join(&name).join(LOG), id: name }),
            }
        };
        let mut logs: Vec<_> = names.into_iter().filter_map(log).collect();
        logs.sort_unstable_by(|left, right| left.id.cmp(&right.id));
        Ok(logs)
    }

    pub(super) fn own_folder(&self) -> Option<&Path> {
        self.path.parent().filter(|_| self.path.ends_with(LOG))
    }

    /// A link to nothing is a log that cannot be read.
    pub(super) fn is_absent(&self) -> bool {
        self.path.symlink_metadata().is_err_and(|error| error.kind() == ErrorKind::NotFound)
    }

    /// A log that does not exist has no events.
    pub(super) fn read(&self, listener: &mut impl Listener) -> io::Result<()> {
        match Disk.open(&self.path) {
            Err(_) if self.is_absent() => Ok(()),
            file => decode(file?, CHUNK_BYTES, listener),
        }
    }

    /// The whole events among the first and among the last bytes of the log.
    pub(super) fn ends(&self, bytes: u64) -> io::Result<[Vec<StreamEvent>; 2]> {
        let mut file = Disk.open(&self.path)?;
        let whole_events = |file: &File| {
            let mut events = Vec::new();
            decode(file.take(bytes), bytes as usize, &mut |event| events.push(event))?;
            events.retain(|event| !matches!(event.data, StreamData::Malformed { .. }));
            io::Result::Ok(events)
        };
        let first = whole_events(&file)?;
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(bytes)))?;
        Ok([first, whole_events(&file)?])
    }
}

fn decode(mut log: impl Read, chunk_bytes: usize, listener: &mut impl Listener) -> io::Result<()> {
    let (mut decoder, mut chunk) = (StreamDecoder::new(), Vec::with_capacity(chunk_bytes));
    let take = &mut |text: Result<&[u8], StreamEvent>| match text {
        Ok(text) if line::lone_type(text).is_some_and(|event_type| !listener.wants(event_type)) => {}
        Ok(text) => line::decode_damaged(text, &mut |event| listener.hear(event)),
        Err(too_long) => listener.hear(too_long),
    };
    while log.by_ref().take(chunk_bytes as u64).read_to_end(&mut chunk)? > 0 {
        decoder.split(&chunk, take);
        chunk.clear();
    }
    decoder.split(b"\n", take);
    Ok(())
}
