//! A wrong encoding, as far as a read in UTF-8 shows it.

use crate::DiagnosticCode;
use crate::diagnostic::Fault;
use crate::text::Text;

/// In UTF-16 every ASCII character comes with a NUL, which no text that people write has.
pub(crate) fn utf16(text: &str) -> Option<Fault> {
    text.chars().take(8).any(|c| c == '\0').then(|| {
        let fix =
            "Save it as UTF-8, without a byte order mark. In Windows PowerShell, `>` and `Out-File` write UTF-16.";
        Fault::new(DiagnosticCode::InvalidEncoding, &(0..0), "the file is UTF-16, not UTF-8", fix)
    })
}

/// The fault of a file that is not UTF-8.
pub(crate) fn fault(text: &Text) -> Option<Fault> {
    utf16(text).or_else(|| {
        let at = text.first_invalid()?;
        let range = at..at + char::REPLACEMENT_CHARACTER.len_utf8();
        let fix = "Save it as UTF-8. It may be in a Windows code page.";
        Some(Fault::new(DiagnosticCode::InvalidEncoding, &range, "the file is not UTF-8", fix))
    })
}
