//! The keys of each kind of document, with their shapes and a line of help.
//!
//! Parsers read through these tables, and editors get their completions and schemas from them. The tables of the
//! settings are in `settings/`.

pub(crate) mod hooks;
pub(crate) mod lsp;
pub(crate) mod markdown;
pub(crate) mod plugins;
pub(crate) mod servers;
