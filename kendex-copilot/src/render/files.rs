//! What the files of one item must be like to be installed.

use std::collections::HashSet;

use super::InstallFile;
use crate::diagnostic::quoted;
use crate::scope::is_plain_path;
use crate::{Diagnostic, DiagnosticCode, Error, ErrorCode, limits};

/// `place` tells where a file of this path goes.
pub(super) fn check_files(files: &[InstallFile], place: impl Fn(&str) -> String) -> Result<(), Diagnostic> {
    let refusal =
        |code, path: &str, what: &str| Err(Diagnostic::error(code, format!("the file {} {what}", quoted(path))));
    // In lower case, since the install may be checked out where case does not count.
    let mut places = HashSet::new();
    for file in files {
        if !is_plain_path(&place(&file.path)) {
            return refusal(DiagnosticCode::RejectedPath, &file.path, "has no path that is safe on every platform");
        }
        if !places.insert(place(&file.path).to_lowercase()) {
            return refusal(DiagnosticCode::Duplicate, &file.path, "occurs twice, letter case aside");
        }
        let size = if file.base64 { file.to_bytes().map(|bytes| bytes.len()) } else { Some(file.content.len()) };
        match size.map(|size| size as u64) {
            None => return refusal(DiagnosticCode::InvalidEncoding, &file.path, "is not base64"),
            Some(size) if size > limits::FILE_BYTES => {
                return refusal(
                    DiagnosticCode::LimitExceeded,
                    &file.path,
                    &format!("is over {} bytes", limits::FILE_BYTES),
                );
            }
            Some(_) => {}
        }
    }
    let mut folders = places.iter().flat_map(|place| place.match_indices('/').map(|(at, _)| &place[..at]));
    let both = folders.find(|folder| places.contains(*folder));
    both.map_or(Ok(()), |path| refusal(DiagnosticCode::Duplicate, path, "is also a folder"))
}

pub(crate) fn too_much() -> Error {
    let (files, bytes, of_item) = (limits::INSTALL_FILES, limits::INSTALL_BYTES, limits::ITEM_BYTES);
    let message = format!("an install holds at most {files} files and {bytes} bytes, and one item {of_item} bytes");
    Error::new(ErrorCode::LimitExceeded, message)
}
