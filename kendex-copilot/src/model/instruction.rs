use serde::{Deserialize, Serialize};

use super::keys::markdown::INSTRUCTIONS;
use super::subject::{Glob, Header, Owner, Parts, Unscoped};
use super::{Parsed, Parsing};
use crate::diagnostic::{Fault, Findings, quoted};
use crate::pattern::glob;
use crate::syntax::Shape::Object;
use crate::syntax::frontmatter::{self, Frontmatter};
use crate::syntax::{Checked, Fields, Member, Members, Node};
use crate::{Map, Span, Value};

/// The globs with which a file is always on.
const EVERYTHING: [&str; 3] = ["**", "**/*", "*"];
/// The names that count in `excludeAgent`.
pub(crate) const EXCLUDABLE: [&str; 3] = ["coding-agent", "cloud-agent", "code-review"];

/// A `*.instructions.md` file or one of `.claude/rules`. Copilot never drops one for its frontmatter.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Instruction {
    /// What the file is about.
    pub description: Option<String>,
    /// Globs for the files that it applies to.
    pub apply_to: Option<Vec<String>>,
    /// Claude's name for `applyTo`, which counts when that is absent.
    pub paths: Option<Vec<String>>,
    /// The Copilot products that leave the file out.
    pub exclude_agent: Option<Vec<String>>,
    /// The keys that Copilot ignores, and known keys whose type it ignores.
    pub extra: Map,
    /// Everything after the frontmatter.
    pub body: String,
}

impl Instruction {
    /// Instructions that are always on.
    pub fn new(body: impl Into<String>) -> Self {
        Self { body: body.into(), ..Self::default() }
    }

    /// The globs that scope it, or none when it is always on.
    pub(crate) fn scope(&self) -> Option<&Vec<String>> {
        // An `applyTo` of an unusable type still keeps `paths` from counting.
        let patterns =
            self.apply_to.as_ref().or(self.paths.as_ref().filter(|_| self.extra.get("applyTo").is_none()))?;
        let everything = patterns.iter().all(|pattern| EVERYTHING.contains(&pattern.as_str()));
        (!everything).then_some(patterns)
    }

    pub(crate) fn excludes_the_cli(&self) -> bool {
        self.exclude_agent.iter().flatten().any(|agent| ["coding-agent", "cloud-agent"].contains(&agent.as_str()))
    }
}

/// Reads an instruction file as Copilot does.
pub fn parse_instruction(text: &str) -> Parsed<Instruction> {
    Parsed::read(text, |text, Parsing { findings, .. }| {
        let (file, body) = read(text, findings);
        Ok(Instruction { body: body.to_owned(), ..file.instruction })
    })
}

/// Writes an instruction file, with frontmatter only where it needs one.
pub fn write_instruction(instruction: &Instruction) -> String {
    // VS Code reads only the string form, so it is written wherever it says the same.
    let apply_to = instruction.apply_to.as_ref().map(|patterns| match patterns.join(", ") {
        joined if split_patterns(&joined) == *patterns => Value::String(joined),
        _ => patterns.clone().into(),
    });
    let keys = Members::default()
        .maybe("description", &instruction.description)
        .maybe("applyTo", &apply_to)
        .maybe("paths", &instruction.paths)
        .maybe("excludeAgent", &instruction.exclude_agent)
        .finish(&instruction.extra);
    if keys.is_empty() && Frontmatter::find_loosely(&instruction.body).is_err() {
        return instruction.body.clone();
    }
    frontmatter::write(keys, &instruction.body)
}

/// An instruction without its body, and the place that resolving needs.
#[derive(Debug, Default)]
pub(crate) struct InstructionFile {
    pub(crate) instruction: Instruction,
    pub(crate) exclude_span: Option<Span>,
    /// Copilot then takes its patterns and nothing else.
    pub(crate) has_broken_yaml: bool,
}

pub(crate) fn read<'a>(text: &'a str, findings: &mut Findings<'_>) -> (InstructionFile, &'a str) {
    let fault = match Frontmatter::find(text).and_then(|frontmatter| Ok((frontmatter.parse()?, frontmatter))) {
        Ok((keys, frontmatter)) => {
            Header { block: &frontmatter, keys: &keys, owner: Owner::Instructions }.lint(None, findings);
            return (read_keys(&keys, findings), frontmatter.body);
        }
        Err(fault) => fault,
    };
    if let Ok(frontmatter) = Frontmatter::find_loosely(text) {
        let instruction = salvage(frontmatter.yaml(), fault, findings);
        return (InstructionFile { instruction, exclude_span: None, has_broken_yaml: true }, frontmatter.body);
    }
    let is_scope = |key: &&str| {
        text.lines().take(12).any(|line| line.trim_start_matches(['-', ' ']).split(':').next() == Some(key))
    };
    let is_meant_as_keys = !frontmatter::is_absent(&fault) || text.trim_start().starts_with(['-', '<', '`']);
    if let Some(key) = ["applyTo", "paths"].into_iter().find(is_scope).filter(|_| is_meant_as_keys) {
        let fault = fault.so(&format!("`{key}` is ignored and the file is always on"));
        let mut values = text.lines().take(12).filter_map(|line| line.strip_prefix(key)?.strip_prefix(':'));
        let comment = text.trim_start().strip_prefix("<!--").and_then(|rest| rest.split_once("-->"));
        let is_as_meant = comment.is_some_and(|(inside, _)| inside.contains(key))
            || values.any(|value| EVERYTHING.contains(&value.trim().trim_matches(['"', '\''])));
        if is_as_meant { findings.info(fault) } else { drop(findings.warn(fault)) }
    }
    (InstructionFile::default(), text)
}

/// A key of the wrong type never drops the file (cases/instructions/apply-to-spellings, cases/instructions/paths-key).
fn read_keys(keys: &Node, findings: &mut Findings<'_>) -> InstructionFile {
    let mut fields = Fields::of(keys, Object(INSTRUCTIONS));
    let mut instruction = Instruction {
        description: fields.optional("description", Node::string),
        apply_to: fields.optional("applyTo", read_patterns),
        paths: fields.optional("paths", read_patterns),
        exclude_agent: fields
            .optional("excludeAgent", |node| if node.is_list() { Ok(texts(node)) } else { node.string_or_strings() }),
        ..Instruction::default()
    };
    let parts = Parts::of(keys, Owner::Instructions);
    parts.unread_keys(&fields, findings);
    let is_read = |member: &Member| match member.key.as_str() {
        "description" => instruction.description.is_some(),
        "applyTo" => instruction.apply_to.is_some(),
        "paths" => instruction.paths.is_some(),
        "excludeAgent" => instruction.exclude_agent.is_some(),
        _ => false,
    };
    instruction.extra = keys.members().iter().filter(|member| !is_read(member)).map(Member::to_pair).collect();
    if let Some(member) = keys.member("applyTo").or(keys.member("paths")) {
        let patterns = instruction.scope().map_or(&[][..], Vec::as_slice);
        for pattern in patterns {
            Glob { pattern, member, is_alone: patterns.len() == 1 }.lint(None, findings);
        }
    } else {
        let has_slip = !findings.is_full() && fields.unknown().any(|member| fields.meant(member).is_some());
        Unscoped { keys, has_slip }.lint(None, findings);
    }
    parts.strings("excludeAgent", findings);
    InstructionFile {
        instruction,
        exclude_span: keys.member("excludeAgent").map(|member| findings.span(&member.key_range)),
        has_broken_yaml: false,
    }
}

fn texts(list: &Node) -> Vec<String> {
    list.items().iter().filter_map(Node::as_str).map(str::to_owned).collect()
}

fn read_patterns(node: &Node) -> Checked<Vec<String>> {
    match node.as_str() {
        Some(text) => Ok(split_patterns(text)),
        None => node.list().map(|_| texts(node)),
    }
}

/// Splits at commas outside braces and brackets (cases/instructions/apply-to-braces).
pub(crate) fn split_patterns(text: &str) -> Vec<String> {
    let (mut depth, mut escaped) = (0_usize, false);
    let separates = |c: char| {
        if std::mem::take(&mut escaped) {
            return false;
        }
        match c {
            '\\' => escaped = true,
            '{' | '[' => depth += 1,
            '}' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        c == ',' && depth == 0
    };
    text.split(separates).map(str::trim).filter(|pattern| !pattern.is_empty()).map(str::to_owned).collect()
}

/// From broken YAML, Copilot still takes keys that stand on one line (cases/instructions/frontmatter-lenient).
fn salvage(yaml: &str, fault: Fault, findings: &mut Findings<'_>) -> Instruction {
    let raw = |key: &str| {
        let rest = yaml
            .lines()
            .find_map(|line| line.strip_prefix(key)?.strip_prefix(':').filter(|rest| rest.starts_with([' ', '\t'])))?;
        let value = rest.trim();
        let unquoted = ['"', '\''].iter().find_map(|&quote| value.strip_prefix(quote)?.strip_suffix(quote));
        let uncommented = || rest.split(" #").next().unwrap_or_default().trim();
        Some(unquoted.unwrap_or_else(uncommented))
    };
    let has = |key| yaml.lines().any(|line| line.starts_with(key));
    let instruction = Instruction {
        description: raw("description").map(str::to_owned),
        // The CLI's own list keeps a blank one, but its request goes by `paths` (tests/live/test_sessions.py).
        apply_to: raw("applyTo").map(split_patterns).filter(|patterns| !patterns.is_empty()),
        paths: raw("paths").map(split_patterns),
        ..Instruction::default()
    };
    // Once it is read, a pattern such as `!docs/**` makes the file apply nearly everywhere.
    let has_negation = ["\"!", "'!", ",!", ", !", "[!", "- !"].iter().any(|start| yaml.contains(start));
    let repair = fault.repair.map(|repair| repair.into_unsafe_if(has_negation));
    let fault = Fault { repair, ..fault };
    let lost =
        |patterns: &Vec<String>| patterns.first().is_none_or(|first| first.starts_with(['[', '|', '>', '\'', '"']));
    let scope = instruction.apply_to.as_ref().or(instruction.paths.as_ref());
    let has_cursors_scope = raw("globs").is_some_and(|globs| !globs.chars().all(|letter| "*/".contains(letter)))
        && raw("alwaysApply") != Some("true");
    if ((yaml.contains("applyTo:") || has("paths:") || has_cursors_scope) && scope.is_none_or(lost))
        || has("excludeAgent:")
        || yaml.lines().filter(|line| line.starts_with("applyTo:")).collect::<std::collections::HashSet<_>>().len() > 1
    {
        findings.warn(fault.so("Copilot misreads where this file applies"));
    } else if let Some((pattern, flaw)) = scope.into_iter().flatten().find_map(|one| Some((one, glob::flaw(one)?))) {
        let cause = format!("{}, and the pattern {} {}", fault.cause, quoted(pattern), flaw.cause);
        let more = if fault.cause.contains("unknown escape") { "" } else { " Put the value in quotes too." };
        findings.warn(Fault { cause, fix: format!("{}{more}", flaw.fix), ..fault });
    } else {
        findings.info(Fault { cause: format!("{}; Copilot still reads a one-line `applyTo`", fault.cause), ..fault });
    }
    instruction
}
