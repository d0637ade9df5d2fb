//! The files that the CLI takes with a prompt.

use std::path::Path;

/// What CLI 1.0.102 takes as `--attachment`. Any other extension stops the launch.
const ATTACHABLE: &[&str] = &[
    "png", "jpg", "jpeg", "gif", "webp", "bmp", "tif", "tiff", "ico", "heic", "avif", "pdf", "doc", "docx", "xls",
    "xlsx", "ppt", "pptx", "rtf", "odt",
];

pub(crate) fn is_attachable(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    ATTACHABLE.iter().any(|known| extension.eq_ignore_ascii_case(known))
}
