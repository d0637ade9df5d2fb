//! The ids of sessions, which are UUIDs.

use std::hash::{BuildHasher, RandomState};
use std::time::SystemTime;

pub(super) fn is_uuid(id: &str) -> bool {
    id.split('-').map(str::len).eq([8, 4, 4, 4, 12]) && id.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
}

/// A version 4 UUID. It has to be unique, not secret, so the standard library's random hash keys will do.
pub(super) fn random() -> String {
    // A forked process inherits those keys, so its id and the time go in as well.
    let word = || RandomState::new().hash_one((std::process::id(), SystemTime::now()));
    let digits = format!("{:016x}{:016x}", word(), word());
    format!("{}-{}-4{}-8{}-{}", &digits[..8], &digits[8..12], &digits[13..16], &digits[17..20], &digits[20..])
}
