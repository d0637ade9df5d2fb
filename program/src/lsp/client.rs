//! What the editor can take, and the library's findings and places in its terms.

use kendex_copilot::{Diagnostic, Position, Severity, Span};
use serde_json::{Value, json};

use super::list;
use crate::NAME;

pub(super) struct Client {
    capabilities: Value,
}

impl Client {
    pub(super) fn new(capabilities: &Value) -> Self {
        Self { capabilities: capabilities.clone() }
    }

    /// The first that the editor offers. Every editor knows UTF-16.
    pub(super) fn encoding(&self) -> &str {
        let mut offered = list(&self.capabilities["general"]["positionEncodings"]).iter().filter_map(Value::as_str);
        offered.find(|name| ["utf-8", "utf-16", "utf-32"].contains(name)).unwrap_or("utf-16")
    }

    pub(super) fn can_watch(&self) -> bool {
        self.capabilities["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true
    }

    pub(super) fn can_move_files(&self) -> bool {
        let edits = &self.capabilities["workspace"]["workspaceEdit"];
        list(&edits["resourceOperations"]).contains(&"rename".into())
    }

    /// Without them, an action can only be a command that the server would have to run.
    pub(super) fn takes_edits_in_actions(&self) -> bool {
        let actions = &self.capabilities["textDocument"]["codeAction"];
        actions.is_null() || !actions["codeActionLiteralSupport"].is_null()
    }

    pub(super) fn hover(&self, text: &str) -> Value {
        prose(&self.capabilities["textDocument"]["hover"]["contentFormat"], text)
    }

    pub(super) fn documentation(&self, text: &str) -> Value {
        prose(&self.capabilities["textDocument"]["completion"]["completionItem"]["documentationFormat"], text)
    }

    pub(super) fn diagnostic(&self, finding: &Diagnostic, text: &str) -> Value {
        let severity = match finding.severity {
            Severity::Error => 1,
            Severity::Warning => 2,
            _ => 3,
        };
        let message = finding.fix.iter().fold(finding.message.clone(), |message, fix| message + "\n" + fix);
        json!({"range": self.range(finding.span, text), "severity": severity, "code": finding.rule, "source": NAME, "message": message})
    }

    /// A finding about a whole file goes at its start.
    pub(super) fn range(&self, span: Option<Span>, text: &str) -> Value {
        let position = |at: Option<Position>| {
            let (line, character) = at.map_or((0, 0), |at| (at.line - 1, self.character(at, text)));
            json!({"line": line, "character": character})
        };
        json!({"start": position(span.map(|span| span.start)), "end": position(span.map(|span| span.end))})
    }

    fn character(&self, at: Position, text: &str) -> usize {
        let letters = at.column as usize - 1;
        match (self.encoding(), text.get(..at.offset as usize)) {
            ("utf-16", _) => at.utf16_column as usize - 1,
            ("utf-8", Some(before)) => before.chars().rev().take(letters).map(char::len_utf8).sum(),
            _ => letters,
        }
    }

    /// The line and the column in UTF-16 units, both from 1.
    pub(super) fn place(&self, position: &Value, text: &str) -> Option<(u32, u32)> {
        let (line, mut left) = (position["line"].as_u64()?, usize::try_from(position["character"].as_u64()?).ok()?);
        let width = |letter: &char| match self.encoding() {
            "utf-8" => letter.len_utf8(),
            "utf-16" => letter.len_utf16(),
            _ => 1,
        };
        let letters = text.split('\n').nth(line.try_into().ok()?)?.chars();
        let passed =
            letters.take_while(|letter| left.checked_sub(width(letter)).inspect(|rest| left = *rest).is_some());
        Some((u32::try_from(line + 1).ok()?, u32::try_from(passed.map(char::len_utf16).sum::<usize>() + 1).ok()?))
    }
}

fn prose(formats: &Value, text: &str) -> Value {
    if list(formats).contains(&"markdown".into()) {
        // The text may come from a file, and must not become a link, an image or HTML.
        let inert = text.replace("](", "]\u{200b}(").replace("![", "!\u{200b}[").replace('<', "<\u{200b}");
        json!({"kind": "markdown", "value": inert})
    } else {
        json!({"kind": "plaintext", "value": text})
    }
}
