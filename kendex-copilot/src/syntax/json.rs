//! The dialects of JSON that Copilot reads.

use std::collections::HashMap;
use std::ops::Range;

use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use serde::de::IgnoredAny;

use super::{Data, Member, Node, encoding, repair};
use crate::diagnostic::Fault;
use crate::limits::{DIAGNOSTICS_PER_FILE, DOCUMENT_NODES, FILE_BYTES, NESTING};
use crate::text::without_bom;
use crate::{DiagnosticCode, Map, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Dialect {
    /// RFC 8259, with no byte order mark.
    Strict,
    /// Also comments, trailing or missing commas, and a byte order mark.
    Commented,
    /// Also single quotes and bare keys. Copilot reads no such file; this finds out what a dropped one held.
    Loose,
}

impl Dialect {
    pub(crate) fn options(self) -> ParseOptions {
        let (commented, loose) = (self >= Self::Commented, self == Self::Loose);
        ParseOptions {
            allow_comments: commented,
            allow_trailing_commas: commented,
            allow_loose_object_property_names: loose,
            allow_missing_commas: commented,
            allow_single_quoted_strings: loose,
            allow_hexadecimal_numbers: loose,
            allow_unary_plus_numbers: loose,
            allow_bare_decimal_point_numbers: false,
            allow_non_finite_numbers: false,
            allow_extended_string_escapes: false,
        }
    }
}

/// A member that is lost, since its key comes again in the same object.
pub(crate) struct Replaced {
    pub(crate) member: Member,
    /// The place of the value that counts.
    pub(crate) by: Range<usize>,
}

/// Reads a document whose top level must be an object. Of two equal keys the later counts.
pub(crate) fn parse_object(text: &str, dialect: Dialect) -> Result<Node, Fault> {
    parse_with_losses(text, dialect).map(|(node, _)| node)
}

/// The same, with the members that are lost in that way.
pub(crate) fn parse_with_losses(text: &str, dialect: Dialect) -> Result<(Node, Vec<Replaced>), Fault> {
    let (node, replaced) = parse(text, dialect).map_err(|fault| match fault.code {
        DiagnosticCode::InvalidJson => {
            encoding::utf16(text).unwrap_or_else(|| fault.repaired_by(repair::json::syntax(dialect)))
        }
        _ => fault,
    })?;
    if node.is_map() {
        return Ok((node, replaced));
    }
    Err(Fault::new(
        DiagnosticCode::WrongType,
        &node.range,
        "the document is not a JSON object",
        "Write an object, with the keys of this kind of file.",
    ))
}

/// Two-space JSON with a final newline, as the CLI writes it.
pub(crate) fn write(members: Map) -> String {
    format!("{:#}\n", Value::Map(members))
}

fn parse(text: &str, dialect: Dialect) -> Result<(Node, Vec<Replaced>), Fault> {
    let invalid = |range, cause: &str, fix: &str| Fault::new(DiagnosticCode::InvalidJson, &range, cause, fix);
    let body = without_bom(text);
    let shift = text.len() - body.len();
    if shift > 0 && dialect == Dialect::Strict {
        return Err(invalid(0..shift, "the file starts with a byte order mark", "Save it as UTF-8 without a BOM."));
    }
    // Every value but the last is followed by one of these, so they bound the tree before it is built.
    if text.len() as u64 > FILE_BYTES || text.bytes().filter(|byte| b",[{".contains(byte)).count() > DOCUMENT_NODES {
        return Err(too_big(format!("the document has over {FILE_BYTES} bytes or {DOCUMENT_NODES} values")));
    }
    let parsed = jsonc_parser::parse_to_ast(body, &CollectOptions::default(), &dialect.options()).map_err(|error| {
        let range = error.range().start + shift..error.range().end + shift;
        let cause = error.kind().to_string().to_lowercase();
        let fix = match () {
            () if cause.contains("comments are") => "Remove the comment: only the user's own files may hold one.",
            () if cause.contains("trailing comma") => "Remove the comma.",
            () if cause.contains("escape") => "Write each backslash twice, or use `/` in a path.",
            () if body.trim_start().starts_with('"') => "Start the file with `{`, and end it with `}`.",
            () => "Correct the syntax here.",
        };
        invalid(range, &format!("the JSON is not valid ({cause})"), fix)
    })?;
    let nothing = if body.trim().is_empty() { "the file is empty" } else { "the file holds only comments" };
    let value = parsed.value.ok_or_else(|| invalid(0..0, nothing, "Write {} or delete the file."))?;
    let mut converter = Converter { shift, dialect, budget: DOCUMENT_NODES, replaced: Vec::new() };
    let node = converter.node(value, 1)?;
    // The parser with spans lets raw control characters and unusual spaces through; Copilot's strict one does not.
    if let (Dialect::Strict, Err(error)) = (dialect, serde_json::from_str::<IgnoredAny>(body)) {
        let line_start: usize = body.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let at = (line_start + error.column()).saturating_sub(1);
        let cause = "the JSON holds a raw line break or tab in a string, or an unusual space outside one";
        return Err(invalid(at..at + 1, cause, "Write \\n or \\t in strings, and plain spaces elsewhere."));
    }
    Ok((node, converter.replaced))
}

fn too_big(cause: String) -> Fault {
    Fault::new(DiagnosticCode::LimitExceeded, &(0..0), cause, "Make the document smaller.")
}

struct Converter {
    shift: usize,
    dialect: Dialect,
    budget: usize,
    replaced: Vec<Replaced>,
}

impl Converter {
    fn node(&mut self, value: ast::Value<'_>, depth: usize) -> Result<Node, Fault> {
        let range = self.range(&value);
        self.budget = self
            .budget
            .checked_sub(1)
            .ok_or_else(|| too_big(format!("the document has over {DOCUMENT_NODES} values")))?;
        if depth >= NESTING && matches!(value, ast::Value::Array(_) | ast::Value::Object(_)) {
            return Err(too_big(format!("the document is nested {NESTING} deep")));
        }
        let data = match value {
            ast::Value::NullKeyword(_) => Data::Null,
            ast::Value::BooleanLit(flag) => Data::Bool(flag.value),
            ast::Value::StringLit(text) => Data::String(text.value.into_owned()),
            ast::Value::NumberLit(number) => match (number.value.parse(), number.value.parse::<f64>()) {
                (Ok(integer), _) if i64::try_from(integer).is_ok() || u64::try_from(integer).is_ok() => {
                    Data::Integer(integer)
                }
                (_, Ok(float)) if float.is_finite() => Data::Float(float),
                _ if self.dialect == Dialect::Loose => Data::Null,
                _ => {
                    return Err(Fault::new(
                        DiagnosticCode::InvalidJson,
                        &range,
                        "a number is out of range",
                        "Use a smaller one.",
                    ));
                }
            },
            ast::Value::Array(array) => {
                Data::List(array.elements.into_iter().map(|item| self.node(item, depth + 1)).collect::<Result<_, _>>()?)
            }
            ast::Value::Object(object) => Data::Map(self.members(object, depth)?),
        };
        Ok(Node { range, data })
    }

    fn members(&mut self, object: ast::Object<'_>, depth: usize) -> Result<Vec<Member>, Fault> {
        let mut seen = HashMap::<_, Range<usize>>::new();
        let mut members = Vec::with_capacity(object.properties.len());
        for property in object.properties.into_iter().rev() {
            let key_range = self.range(&property.name);
            let member =
                Member { key: property.name.into_string(), key_range, value: self.node(property.value, depth + 1)? };
            let by = seen.entry(member.key.clone()).or_insert(member.value.range.clone()).clone();
            if by == member.value.range {
                members.push(member);
            } else if self.replaced.len() < DIAGNOSTICS_PER_FILE {
                self.replaced.push(Replaced { member, by });
            }
        }
        members.reverse();
        Ok(members)
    }

    fn range(&self, value: &impl Ranged) -> Range<usize> {
        value.start() + self.shift..value.end() + self.shift
    }
}

/// What parsing may cost, known beforehand. A value counts several times, as most become rows of the state.
pub(crate) fn steps(text: &str) -> usize {
    8 * super::count(text, b",:[{").min(DOCUMENT_NODES) + text.len() / 32
}
