//! One normal form for a tool call, however its name and arguments are spelt.

use std::borrow::Cow;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::tools::{self, SHELLS};
use crate::shell::program_name;
use crate::vocabulary::ToolKind;
use crate::vocabulary::patch::{is_space, patched_paths};
use crate::{ErrorCode, Result, Value, limits, wire};

/// What a call does with a target.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ToolTargetKind {
    /// A command line that is run.
    Command,
    /// A path that is read or searched, or the glob that picks the files of a search.
    Read,
    /// A path that is created, changed or deleted.
    Write,
    /// A path given to an MCP tool, which may do either.
    Path,
    /// A URL.
    Url,
}

crate::diagnostic::display_as_word!(ToolKind, ToolTargetKind);

/// One thing that a call acts on.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ToolTarget {
    /// What the call does with it.
    pub kind: ToolTargetKind,
    /// The command, path or URL as the model wrote it. A path may be relative to the payload's `cwd`.
    pub value: String,
}

/// A tool call in normal form.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ToolCall {
    /// The tool's name, as it was sent.
    pub name: String,
    /// What the tool does.
    pub kind: ToolKind,
    /// Its arguments, decoded if they came as JSON text.
    pub arguments: Value,
    /// Every distinct command, path and URL, 64 at most.
    pub targets: Vec<ToolTarget>,
    /// Whether there are more targets than are listed.
    pub too_many_targets: bool,
}

const COMMAND_KEYS: &[&str] = &["command", "command_line", "commandLine", "cmd", "input", "script", "raw"];
const PATCH_KEYS: &[&str] = &["input", "patch", "command", "cmd", "script", "raw"];
const PATH_KEYS: &[&str] = &["path", "file_path", "filePath", "notebook_path", "dirPath", "replacements", "raw"];
const URL_KEYS: &[&str] = &["url", "uri", "href", "raw"];

impl ToolKind {
    /// Whether a call may go ahead unjudged when the guard fails.
    pub(super) fn is_low_impact(self) -> bool {
        matches!(self, Self::Read | Self::Search | Self::Other)
    }

    pub(super) fn needs_a_target(self) -> bool {
        !self.is_low_impact() && self != Self::Mcp
    }
}

/// The normal form of a call whose `arguments` are an object, JSON text, a patch, or a bare command, path or URL.
///
/// ```
/// use kendex_copilot::guard::{ToolKind, normalize_tool_call};
///
/// let call = normalize_tool_call("Edit", &"*** Begin Patch\n*** Delete File: a.txt\n*** End Patch".into())?;
/// assert_eq!((call.kind, call.targets[0].value.as_str()), (ToolKind::Patch, "a.txt"));
/// # Ok::<(), kendex_copilot::Error>(())
/// ```
pub fn normalize_tool_call(name: &str, arguments: &Value) -> Result<ToolCall> {
    let arguments = decoded(arguments)?;
    let mut kind = ToolKind::of(name, &arguments);
    let mut targets = Targets::default();
    if matches!(kind, ToolKind::Write | ToolKind::Edit | ToolKind::Patch) {
        targets.add(ToolTargetKind::Write, texts(&arguments, PATCH_KEYS).into_iter().flat_map(patched_paths));
        // PascalCase hooks call `apply_patch` by the name `Edit`.
        if !targets.0.is_empty() {
            kind = ToolKind::Patch;
        } else if name != "edit" && arguments.get("command").and_then(Value::as_str) == Some("view") {
            // Only the editor with sub-commands can view. The others ignore a stray `command`, and write.
            let changes = ["old_str", "new_str", "file_text"].iter().any(|key| arguments.get(key).is_some());
            kind = if kind == ToolKind::Edit && !changes { ToolKind::Read } else { kind };
        }
    }
    let named = |keys| if arguments.as_map().is_some() { texts(&arguments, keys) } else { Vec::new() };
    for (kind, value) in tools::special_targets(name, kind, &arguments) {
        targets.add(kind, [value]);
    }
    match kind {
        ToolKind::Shell => targets.add(ToolTargetKind::Command, commands(&arguments, 0)),
        ToolKind::Read => targets.add(ToolTargetKind::Read, texts(&arguments, PATH_KEYS)),
        ToolKind::Write | ToolKind::Edit => targets.add(ToolTargetKind::Write, texts(&arguments, PATH_KEYS)),
        ToolKind::Patch if targets.0.is_empty() => {}
        ToolKind::Patch => targets.add(ToolTargetKind::Write, named(without_raw(PATH_KEYS))),
        ToolKind::Fetch => targets.add(ToolTargetKind::Url, texts(&arguments, URL_KEYS)),
        ToolKind::Mcp => {
            targets.add(ToolTargetKind::Path, named(without_raw(PATH_KEYS)));
            targets.add(ToolTargetKind::Url, named(without_raw(URL_KEYS)));
        }
        ToolKind::Search | ToolKind::Other => {}
    }
    let too_many_targets = targets.is_over_the_limit();
    let targets = targets.0.into_iter().take(limits::GUARD_TARGETS).collect();
    Ok(ToolCall { name: name.into(), kind, arguments, targets, too_many_targets })
}

#[derive(Default)]
struct Targets(IndexSet<ToolTarget>);

impl Targets {
    fn add(&mut self, kind: ToolTargetKind, values: impl IntoIterator<Item = impl AsRef<str>>) {
        for value in values.into_iter().filter(|value| !value.as_ref().trim().is_empty()) {
            if self.is_over_the_limit() {
                return;
            }
            self.0.insert(ToolTarget { kind, value: value.as_ref().into() });
        }
    }

    fn is_over_the_limit(&self) -> bool {
        self.0.len() > limits::GUARD_TARGETS
    }
}

fn without_raw<'a>(keys: &'a [&'a str]) -> &'a [&'a str] {
    keys.strip_suffix(&["raw"]).unwrap_or(keys)
}

/// Arguments that came as JSON text. Text that only starts like JSON, as `{ ls; }` does, stays text.
fn decoded(arguments: &Value) -> Result<Value> {
    let Some(text) = arguments.as_str().map(|text| text.trim_matches(is_space)) else { return Ok(arguments.clone()) };
    match wire::parse(text) {
        Ok(inner @ (Value::Map(_) | Value::List(_) | Value::String(_))) => Ok(inner),
        Err(error) if error.code == ErrorCode::LimitExceeded || text.starts_with("{\"") => Err(error),
        _ => Ok(arguments.clone()),
    }
}

/// The strings under `keys`, in lists too, and in an object one level down. Bare text counts as one.
pub(super) fn texts<'a>(arguments: &'a Value, keys: &[&str]) -> Vec<&'a str> {
    fn collect<'a>(value: &'a Value, keys: &[&str], depth: u8) -> Vec<&'a str> {
        match value {
            Value::String(text) => vec![text],
            Value::List(items) => items.iter().flat_map(|item| collect(item, keys, depth)).collect(),
            Value::Map(map) if depth < 2 => {
                keys.iter().filter_map(|key| map.get(key)).flat_map(|value| collect(value, keys, depth + 1)).collect()
            }
            _ => Vec::new(),
        }
    }
    collect(arguments, keys, 0)
}

/// Like [`texts`], but a list is the words of one command.
fn commands(value: &Value, depth: u8) -> Vec<Cow<'_, str>> {
    match value {
        Value::String(text) => vec![text.into()],
        Value::List(words) => command_line(words).into_iter().collect(),
        Value::Map(map) if depth < 2 => {
            COMMAND_KEYS.iter().filter_map(|key| map.get(key)).flat_map(|value| commands(value, depth + 1)).collect()
        }
        _ => Vec::new(),
    }
}

fn command_line(words: &[Value]) -> Option<Cow<'_, str>> {
    if let [Value::String(program), Value::String(flag), Value::String(script)] = words
        && runs_script(program, flag)
    {
        return Some(script.into());
    }
    // With any further word the script may run that word, so the whole line is what gets judged.
    let words: Vec<Cow<'_, str>> =
        words.iter().map(|word| word.as_str().map_or_else(|| word.to_string().into(), Cow::from)).collect();
    shlex::Quoter::new().allow_nul(true).join(words.iter().map(AsRef::as_ref)).ok().map(Into::into)
}

fn runs_script(program: &str, flag: &str) -> bool {
    SHELLS.contains(&program_name(program).as_str())
        && ["-c", "-lc", "-ic", "-ec", "-command", "/c"].iter().any(|known| flag.eq_ignore_ascii_case(known))
}
