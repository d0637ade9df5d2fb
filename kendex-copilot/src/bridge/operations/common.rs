use std::path::PathBuf;

use crate::{Diagnostic, FileEdit, Value};

operations! {
    fn library_version() -> String = crate::library_version().to_owned();

    /// `path:line:column: severity[code]: message`, as compilers print it.
    fn Diagnostic::to_string(this: Diagnostic) -> String = this.to_string();
    fn FileEdit::apply_to(this: FileEdit, text: String) -> String = this.apply_to(&text)?;
    fn mask_secrets(path: PathBuf, text: String) -> Option<String> = crate::mask_secrets(path, &text);
    fn mask_value(value: Value) -> Value = crate::mask_value(&value)?;
    fn printable(text: String) -> String = crate::printable(&text);
}

// Each language has its own values, maps, strings and errors.
rust_only! { Value, Map, CliVersion, Error }
