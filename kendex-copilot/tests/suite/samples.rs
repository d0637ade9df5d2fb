//! Traffic recorded from CLI 1.0.102, and seeded damage to it.

use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::sample::{Index, select};

/// Each file of a folder under `tests/samples`, by its name without the extension.
pub(crate) fn samples(folder: &str) -> Vec<(String, Vec<u8>)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/samples").join(folder);
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> =
        paths.map(|path| (path.file_stem().unwrap().to_str().unwrap().to_owned(), fs::read(&path).unwrap())).collect();
    files.sort();
    files
}

/// A sample with a few of its byte ranges replaced by pieces of syntax.
pub(crate) fn damaged(folder: &str) -> impl Strategy<Value = Vec<u8>> + use<> {
    const PIECES: &[&[u8]] = &[
        b"",
        b"\"",
        b"\\",
        b"{",
        b"}",
        b"[",
        b"]",
        b",",
        b":",
        b"null",
        b"1e999",
        b"\n",
        b"\r",
        b"\0",
        b"\xff",
        b"\\ud83d",
        b"\\u",
        "é".as_bytes(),
    ];
    let originals: Vec<_> = samples(folder).into_iter().map(|(_, bytes)| bytes).collect();
    let edits = prop::collection::vec((any::<Index>(), 0..6_usize, select(PIECES)), 1..5);
    (select(originals), edits).prop_map(|(mut bytes, edits)| {
        for (at, length, piece) in edits {
            let start = at.index(bytes.len());
            bytes.splice(start..bytes.len().min(start + length), piece.iter().copied());
        }
        bytes
    })
}
