use std::path::PathBuf;

use super::Held;
use crate::editor::*;
use crate::{Options, Value, Workspace};

operations! {
    #[disk]
    fn document_kind(path: PathBuf; options: Options) -> Option<DocumentKind> = document_kind(path, &options);
    #[disk]
    fn Workspace::document_kind(this: Held<Workspace>, path: PathBuf) -> Option<DocumentKind> = this.document_kind(path)?;
    fn describe_position(kind: DocumentKind, text: String, line: u32, utf16_column: u32) -> Option<PositionInfo> =
        describe_position(kind, &text, line, utf16_column);
    fn known_keys(kind: DocumentKind) -> Vec<KnownKey> = known_keys(kind);
    fn known_events() -> Vec<KnownEvent> = known_events();
    fn known_tools() -> Vec<KnownTool> = known_tools();
    fn json_schema(kind: DocumentKind) -> Option<Value> = json_schema(kind);
}
