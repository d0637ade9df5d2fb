//! One program for every target. `FUZZ_TARGET` names the one to run.

#![no_main]

mod files;
mod install;
mod protocol;

use std::sync::LazyLock;

static TARGET: LazyLock<String> = LazyLock::new(|| std::env::var("FUZZ_TARGET").unwrap_or_default());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    match TARGET.as_str() {
        "frontmatter" => files::frontmatter(&text),
        "json" => files::json(&text),
        "tree" => files::tree(&text),
        "payload" => protocol::payload(bytes),
        "words" => protocol::words(&text),
        "stream" => protocol::stream(bytes),
        "edit" => install::edit(&text),
        "declarations" => install::declarations(&text),
        other => panic!("FUZZ_TARGET names no target: {other:?}"),
    }
});
