//! What each diagnostic code means.

use serde::Deserialize;
use serde::de::value::StrDeserializer;

use crate::DiagnosticCode;
use crate::diagnostic::{nearest, quoted};

/// The doc comments of the codes are their explanations, so that the reference and this text cannot differ.
const DEFINITIONS: &str = include_str!("../diagnostic/code.rs");

/// What a diagnostic code means, in a sentence or two of Markdown.
pub fn explain_code(code: DiagnosticCode) -> String {
    let word = code.to_string();
    explanations().into_iter().find(|(code, _)| *code == word).map(|(_, text)| text).unwrap_or_default()
}

/// Every code as JSON spells it, with its explanation.
pub(super) fn explanations() -> Vec<(String, String)> {
    let body = DEFINITIONS.lines().map(str::trim).skip_while(|line| !line.starts_with("pub enum DiagnosticCode"));
    let (mut found, mut comment) = (Vec::new(), Vec::new());
    for line in body.take_while(|line| *line != "}") {
        if let Some(text) = line.strip_prefix("///") {
            comment.push(text.trim());
        } else if let Some(variant) = line.strip_suffix(',').filter(|_| !line.starts_with("//")) {
            found.push((kebab_case(variant), comment.join(" ")));
            comment.clear();
        }
    }
    found
}

fn kebab_case(name: &str) -> String {
    let mut word = String::new();
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && !word.is_empty() {
            word.push('-');
        }
        word.push(letter.to_ascii_lowercase());
    }
    word
}

/// The code that a user typed, or else a sentence that helps them.
pub(super) fn parse_code(word: &str) -> Result<DiagnosticCode, String> {
    DiagnosticCode::deserialize(StrDeserializer::<serde::de::value::Error>::new(word)).map_err(|_| {
        let known = explanations();
        let advice = match nearest(word, known.iter().map(|(code, _)| code.as_str())) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "`kendex-copilot explain` lists them".to_owned(),
        };
        format!("{} is no diagnostic code; {advice}", quoted(word))
    })
}
