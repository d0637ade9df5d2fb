//! What stands at a position, and what could be written there.

use std::ops::Range;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::cursor::{self, Cursor, Role, Step};
use super::outline::{Outline, settings_layer};
use super::{DocumentKind, Nameable, known_events, known_tools, words};
use crate::diagnostic::Lines;
use crate::model::settings::key_name;
use crate::text::without_bom;
use crate::vocabulary::tool;
use crate::{EventSpelling, HookEvent, Span, Value, limits};

/// The key or value at a position.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PositionInfo {
    /// The keys and list indices that lead to it, with its own key last. A key that is not typed yet is empty.
    pub path: Vec<String>,
    /// Whether it is a key, rather than a value.
    pub is_key: bool,
    /// The word, without its quotes, which a completion replaces. In a matcher or a list of tools it is one name.
    pub span: Span,
    /// What the key, event or tool means. For any other value, what its key means. It never quotes the document.
    pub help: Option<String>,
    /// All that Copilot knows in this place, whatever is typed so far.
    pub completions: Vec<Completion>,
}

/// A key or a value that could stand at a position.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Completion {
    /// The word.
    pub name: String,
    /// The text to put in place of the span, with quotes where it needs them.
    pub text: String,
    /// What it means, in one line. It may be empty.
    pub help: String,
}

/// Names, each with its help.
type Choices = IndexMap<String, String>;

/// What stands at a position of a text, which need not be valid. Both numbers count from 1, as in a [`Span`].
///
/// `None` where there are no keys: in a comment, in the body of a Markdown file, or in a kind that has none.
pub fn describe_position(kind: DocumentKind, text: &str, line: u32, utf16_column: u32) -> Option<PositionInfo> {
    describe_among(kind, text, line, utf16_column, &[])
}

/// The same, where the completions also have those of the project's `items` that can be named there.
pub(crate) fn describe_among(
    kind: DocumentKind,
    text: &str,
    line: u32,
    utf16_column: u32,
    items: &[Nameable],
) -> Option<PositionInfo> {
    let top = Some(Outline::of(kind)).filter(|top| !top.keys.is_empty() && text.len() as u64 <= limits::FILE_BYTES)?;
    let offset = offset_of(text, line, utf16_column)?;
    let cursor =
        if kind.has_frontmatter() { cursor::in_frontmatter(text, offset) } else { cursor::in_json(text, offset) }?;
    let (outline, help) = place_at(kind, top, &cursor.path);
    let has_keys = !outline.keys.is_empty() || outline.has_events;
    let is_key = cursor.role == Role::Key || (cursor.role == Role::Undecided && has_keys);

    let mut word = cursor.word.clone();
    let (mut choices, help) = if is_key {
        let name = if cursor.path.is_empty() { usual_spelling(kind, &text[word.clone()]) } else { &text[word.clone()] };
        (key_choices(&outline), outline.key(name).map(|key| key.help.to_owned()))
    } else if is_agents_tools(kind, &cursor.path) {
        word = one_name(text, word, offset, &[',']);
        (agent_tool_choices(), grants(&text[word.clone()]).or(help))
    } else if let Some((event, spelling)) = matchers_event(&cursor.path) {
        word = one_name(text, word, offset, &['|', '(', ')', '^', '$']);
        let choices = matcher_choices(event, spelling);
        let of_tool = choices.get(&text[word.clone()]).cloned();
        (choices, of_tool.or(help))
    } else {
        (value_choices(&outline), help)
    };

    let mut path: Vec<_> = cursor.path.iter().map(step_text).collect();
    path.extend(is_key.then(|| text[word.clone()].to_owned()));
    let named = items.iter().filter_map(|item| Some((item.as_written_at(kind, &path, is_key)?, item.help.clone())));
    choices.extend(named);
    let is_flag = |name: &str| outline.takes_flag && !is_key && matches!(name, "true" | "false");
    let complete = |(name, help): (String, String)| {
        let text = if needs_quotes(kind, &cursor, &name) && !is_flag(&name) {
            Value::from(name.as_str()).to_string()
        } else {
            name.clone()
        };
        Completion { name, text, help }
    };
    let completions = choices.into_iter().map(complete).collect();
    Some(PositionInfo { path, is_key, span: Lines::new(text).span(&word), help, completions })
}

/// A column past the end of its line means that end, as in LSP.
fn offset_of(text: &str, line: u32, utf16_column: u32) -> Option<usize> {
    let body = without_bom(text);
    let mut lines = body.split('\n');
    let before: usize = lines.by_ref().take(line.checked_sub(1)? as usize).map(|line| line.len() + 1).sum();
    let mut units_left = utf16_column.checked_sub(1)? as usize;
    let passed = lines.next()?.trim_end_matches('\r').chars().take_while(|letter| {
        let fits = letter.len_utf16() <= units_left;
        units_left = units_left.saturating_sub(letter.len_utf16());
        fits
    });
    Some(text.len() - body.len() + before + passed.map(char::len_utf8).sum::<usize>())
}

/// What may stand at the end of a path, and the help of the last known key on the way.
fn place_at(kind: DocumentKind, top: Outline, path: &[Step]) -> (Outline, Option<String>) {
    let (mut outline, mut help) = (top, None);
    for (depth, step) in path.iter().enumerate() {
        let Step::Key(written) = step else {
            outline = outline.item();
            continue;
        };
        let name = if depth == 0 { usual_spelling(kind, written) } else { written };
        // A project's servers need no wrapper.
        if depth == 0 && kind == DocumentKind::McpServers && name != "mcpServers" && name != "servers" {
            outline = outline.member("mcpServers");
        }
        // Below an unknown key of a known map, the help of that map would mislead.
        let of_map = help.filter(|_| outline.keys.is_empty() && !outline.has_events);
        help = outline.key(name).map(|key| key.help.to_owned()).or(of_map);
        outline = outline.member(name);
    }
    (outline, help)
}

/// Settings may be written in snake case too.
fn usual_spelling(kind: DocumentKind, written: &str) -> &str {
    settings_layer(kind).and_then(|layer| key_name(layer, written)).unwrap_or(written)
}

fn step_text(step: &Step) -> String {
    match step {
        Step::Key(name) => name.clone(),
        Step::Index(index) => index.to_string(),
    }
}

/// The part of `word` around the offset that holds none of the separators.
fn one_name(text: &str, word: Range<usize>, offset: usize, separators: &[char]) -> Range<usize> {
    let offset = offset.clamp(word.start, word.end);
    let parts = |letter: char| separators.contains(&letter) || letter == ' ';
    let before = text[word.start..offset].rsplit(parts).next().unwrap_or_default();
    let after = text[offset..word.end].split(parts).next().unwrap_or_default();
    offset - before.len()..offset + after.len()
}

fn needs_quotes(kind: DocumentKind, cursor: &Cursor, name: &str) -> bool {
    !cursor.is_quoted
        && (!kind.has_frontmatter()
            || !name.starts_with(char::is_alphanumeric)
            || name.contains([' ', ',', '[', ']', '{', '}', '#', '"']))
}

fn key_choices(outline: &Outline) -> Choices {
    let keys = outline.keys.iter().map(|key| (key.name.to_owned(), key.help.to_owned()));
    let events = if outline.has_events { known_events() } else { Vec::new() };
    keys.chain(events.into_iter().map(|event| (event.name, event.help))).collect()
}

fn value_choices(outline: &Outline) -> Choices {
    let flags = ["true", "false"].into_iter().filter(|_| outline.takes_flag);
    outline.words.iter().copied().chain(flags).map(|word| (word.to_owned(), String::new())).collect()
}

fn is_agents_tools(kind: DocumentKind, path: &[Step]) -> bool {
    kind == DocumentKind::Agent && matches!(path, [Step::Key(key)] | [Step::Key(key), Step::Index(_)] if key == "tools")
}

fn agent_tool_choices() -> Choices {
    words::agent_entries().chain(["*"]).filter_map(|entry| Some((entry.to_owned(), grants(entry)?))).collect()
}

/// What an entry of an agent's `tools` grants of the built-in tools.
fn grants(entry: &str) -> Option<String> {
    if entry == "*" {
        return Some("Grants every tool, those of MCP servers too.".into());
    }
    let granted = Some(tool::granted_by(entry)).filter(|tools| !tools.is_empty())?.join("`, `");
    let condition =
        if tool::granted_by_name(entry).is_empty() { ", unless a server of that name has this tool" } else { "" };
    Some(format!("Grants `{granted}`{condition}."))
}

/// The event whose matcher the path leads to, if that is tested on the names of tools.
fn matchers_event(path: &[Step]) -> Option<(HookEvent, EventSpelling)> {
    if path.last() != Some(&Step::Key("matcher".into())) {
        return None;
    }
    let event_of = |step: &Step| if let Step::Key(name) = step { HookEvent::from_key(name) } else { None };
    path.iter().find_map(event_of).filter(|(event, _)| event.is_about_a_tool())
}

fn matcher_choices(event: HookEvent, spelling: EventSpelling) -> Choices {
    let mut choices = Choices::new();
    for known in known_tools() {
        let reported = if event == HookEvent::PermissionRequest { known.permission_name } else { Some(known.name) };
        let Some(reported) = reported else { continue };
        let name = if spelling == EventSpelling::Pascal { tool::claude_name(&reported) } else { &reported };
        // Several tools may go by one name.
        let help = choices.entry(name.into()).or_default();
        *help = format!("{help} {}", known.help).trim_start().into();
    }
    choices
}
