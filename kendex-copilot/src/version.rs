//! The library's own version.

/// The version of this library, such as `0.1.0`. The changelog says what each version added.
pub fn library_version() -> &'static str {
    env!("CARGO_PKG_VERSION")
}
