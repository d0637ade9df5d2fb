//! The secrets of a JSON document.

use std::ops::Range;

use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, CommentCollectionStrategy, ast};

use super::shifted;
use crate::limits::DOCUMENT_NODES;
use crate::secret::names::{holds_secrets, is_plain_name, is_prose, is_reference};
use crate::secret::{Secrets, inline};
use crate::syntax::json::Dialect;

/// `None` unless the text parses, in the most forgiving dialect.
///
/// This reads the parser's own tree, which also has the members that a later equal key hides.
pub(super) fn secrets(text: &str) -> Option<Secrets> {
    if text.bytes().filter(|byte| b",[{".contains(byte)).count() > DOCUMENT_NODES {
        return None;
    }
    let collect = CollectOptions { comments: CommentCollectionStrategy::AsTokens, tokens: true };
    let parsed = jsonc_parser::parse_to_ast(text, &collect, &Dialect::Loose.options()).ok()?;
    let mut search = Search { text, secrets: Vec::new() };
    if let Some(root) = &parsed.value {
        search.value(root, false);
    }
    // A comment is often an old entry, and has no structure to go by.
    for found in parsed.tokens? {
        match found.token {
            Token::CommentLine(_) => search.secrets.push(found.start() + 2..found.end()),
            Token::CommentBlock(_) => search.secrets.push(found.start() + 2..found.end() - 2),
            _ => {}
        }
    }
    Some(search.secrets)
}

struct Search<'a> {
    text: &'a str,
    secrets: Secrets,
}

impl Search<'_> {
    fn value(&mut self, value: &ast::Value, is_secret: bool) {
        match value {
            ast::Value::Object(object) => object.properties.iter().for_each(|member| self.member(member, is_secret)),
            ast::Value::Array(list) => self.list(list, is_secret),
            ast::Value::StringLit(string) if is_secret && is_reference(&string.value) => {}
            ast::Value::StringLit(string) if is_secret => self.secrets.push(inside_quotes(string)),
            ast::Value::StringLit(string) => self.string(string),
            ast::Value::NumberLit(number) if is_secret => self.secrets.push(number.start()..number.end()),
            _ => {}
        }
    }

    fn member(&mut self, member: &ast::ObjectProp, is_secret: bool) {
        let key = member.name.as_str();
        // In `"TOKEN=abc": ""` the value has slipped into the key.
        if is_secret && !is_plain_name(key) {
            self.secrets.push(member.name.start()..member.name.end());
        }
        if is_secret || !(is_prose(key) && member.value.as_string_lit().is_some()) {
            self.value(&member.value, is_secret || holds_secrets(key));
        }
    }

    /// An argument is secret if the one before it is a flag such as `--token`.
    fn list(&mut self, list: &ast::Array, is_secret: bool) {
        let mut previous = "";
        for item in &list.elements {
            let text = item.as_string_lit().map_or("", |string| &string.value);
            // Python's `-u` takes no login.
            let is_flag = text.starts_with("--") || (previous == "-u" && text.starts_with('-') && !text.contains(':'));
            self.value(item, is_secret || (inline::takes_secret(previous) && !is_flag));
            previous = text;
        }
    }

    fn string(&mut self, string: &ast::StringLit) {
        let mut found = inline::secrets(&string.value);
        found.extend(inline::url_passwords(&string.value));
        let inside = inside_quotes(string);
        if self.text[inside.clone()] == *string.value {
            self.secrets.extend(shifted(found, inside.start));
        } else if !found.is_empty() {
            // Escapes have moved the secret away from its place in the value.
            self.secrets.push(inside);
        }
    }
}

fn inside_quotes(string: &ast::StringLit) -> Range<usize> {
    string.start() + 1..string.end() - 1
}
