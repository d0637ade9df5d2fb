use serde::{Deserialize, Serialize};

use super::keys::markdown::SKILL;
use super::subject::{Header, Owner, Parts};
use super::{Parsed, Parsing, check_definition_size};
use crate::diagnostic::{Fault, Findings, quoted};
use crate::syntax::Shape::Object;
use crate::syntax::frontmatter::{self, Frontmatter};
use crate::syntax::{Checked, Data, Fields, Members, Node, repair};
use crate::text::without_bom;
use crate::{DiagnosticCode, Map, Reason, Value};

const NAME_LENGTH: usize = 64;
const DESCRIPTION_UTF16_UNITS: usize = 1024;
pub(crate) const NAME_RULE: &str =
    "must be 1 to 64 ASCII letters, digits, spaces or `_.:-`, starting with a letter or digit";

/// A skill's `SKILL.md`, or a command file in `.claude/commands`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Skill {
    /// The name as written. Without it, the folder or file gives the name.
    pub name: Option<String>,
    /// When to use the skill. Without it, the first lines of the body say so.
    pub description: Option<String>,
    /// What to type after the skill's name.
    pub argument_hint: Option<String>,
    /// Tools that the skill may use without asking. A string in the file is one item, not split.
    pub allowed_tools: Option<Vec<String>>,
    /// Whether users are offered the skill.
    pub user_invocable: Option<bool>,
    /// Whether the skill is hidden from the model.
    pub disable_model_invocation: Option<bool>,
    /// The keys that Copilot ignores.
    pub extra: Map,
    /// Everything after the frontmatter.
    pub body: String,
}

impl Skill {
    /// A skill with the two keys that every harness reads.
    pub fn new(name: impl Into<String>, description: impl Into<String>, body: impl Into<String>) -> Self {
        Self { name: Some(name.into()), description: Some(description.into()), body: body.into(), ..Self::default() }
    }
}

/// Reads a `SKILL.md` as Copilot does.
pub fn parse_skill(text: &str) -> Parsed<Skill> {
    parse(text, SkillForm::Bundle)
}

/// Reads a file of `.claude/commands`, which Copilot loads as a skill whose frontmatter is optional.
pub fn parse_command(text: &str) -> Parsed<Skill> {
    parse(text, SkillForm::Command)
}

/// Writes a `SKILL.md` or a command file.
pub fn write_skill(skill: &Skill) -> String {
    let allowed_tools = skill.allowed_tools.as_ref().map(|tools| match tools.as_slice() {
        [only] => Value::from(only.as_str()),
        several => several.to_vec().into(),
    });
    let keys = Members::default()
        .maybe("name", &skill.name)
        .maybe("description", &skill.description)
        .maybe("argument-hint", &skill.argument_hint)
        .maybe("allowed-tools", &allowed_tools)
        .maybe("user-invocable", &skill.user_invocable)
        .maybe("disable-model-invocation", &skill.disable_model_invocation);
    frontmatter::write(keys.finish(&skill.extra), &skill.body)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum SkillForm {
    Bundle,
    Command,
}

fn parse(text: &str, form: SkillForm) -> Parsed<Skill> {
    Parsed::read(text, |text, parsing| {
        read(text, form, parsing).map(|(skill, body)| Skill { body: body.to_owned(), ..skill })
    })
}

/// The skill without its body, and the body.
pub(crate) fn read<'a>(text: &'a str, form: SkillForm, parsing: &mut Parsing<'_>) -> Result<(Skill, &'a str), Reason> {
    let Parsing { rules, findings, .. } = parsing;
    let read = |findings: &mut Findings<'_>| -> Checked<_> {
        check_definition_size(text)?;
        // A command needs no frontmatter (cases/skills/commands).
        let parsed = Frontmatter::find(text).and_then(|frontmatter| Ok((frontmatter.parse()?, frontmatter)));
        match parsed {
            // A byte order mark hides a broken frontmatter from this test, and the whole text becomes the body.
            Err(fault) if form == SkillForm::Command && !text.trim_start().starts_with("---") => {
                if without_bom(text).trim_start().starts_with("---") || fault.repair.is_some() {
                    findings.warn(fault.so("Copilot reads it as part of the body"));
                }
                Ok((Skill::default(), text))
            }
            Err(fault) => Err(fault.into()),
            Ok((keys, frontmatter)) => {
                let owner = Owner::Skill { grants_tools: rules.skills_grant_tools };
                Header { block: &frontmatter, keys: &keys, owner }.lint(None, findings);
                Ok((read_keys(&keys, form, owner, findings)?, frontmatter.body))
            }
        }
    };
    read(findings).map_err(|faults| findings.reject(faults, "Copilot drops this skill"))
}

/// A known key of the wrong type drops the skill (cases/skills/typed-fields, cases/skills/argument-hint-brackets).
fn read_keys(keys: &Node, form: SkillForm, owner: Owner, findings: &mut Findings<'_>) -> Checked<Skill> {
    let mut fields = Fields::of(keys, Object(SKILL)).with_other_names(&[("desc", "description")]);
    let mut skill = Skill {
        name: fields.optional("name", read_name),
        description: fields.optional("description", read_description),
        argument_hint: fields
            .optional("argument-hint", |node| (node.data != Data::Null).then(|| node.prose()).transpose())
            .flatten(),
        allowed_tools: fields.optional("allowed-tools", Node::string_or_strings),
        disable_model_invocation: fields.optional("disable-model-invocation", Node::boolean),
        ..Skill::default()
    };
    let invocable = keys.get("user-invocable");
    if form == SkillForm::Bundle || invocable.is_none_or(|node| matches!(node.data, Data::Bool(_))) {
        skill.user_invocable = fields.optional("user-invocable", Node::boolean);
    }
    for member in fields.unknown() {
        let would_load = |name| match name {
            "name" => read_name(&member.value).is_ok(),
            "description" => read_description(&member.value).is_ok(),
            _ => true,
        };
        let meant = || fields.meant(member).map(|meant| meant.sure_if(would_load(meant.name)));
        Parts::of(keys, owner).unread_key(member, meant, findings);
    }
    skill.extra = fields.finish()?;
    Ok(skill)
}

fn read_name(node: &Node) -> Checked<String> {
    let invalid = || {
        // Only the letters, the digits and the marks that are allowed stay, so people call it by another name.
        let is_kept = |c: char| c.is_alphanumeric() || "_.:".contains(c);
        let words: Vec<_> =
            node.as_str().unwrap_or_default().split(|c| !is_kept(c)).filter(|word| !word.is_empty()).collect();
        let meant = final_name(&words.join("-"));
        let fix = format!("Use a name such as {}.", quoted(meant.as_deref().unwrap_or("my-skill")));
        Fault::new(DiagnosticCode::InvalidName, &node.range, NAME_RULE, fix)
            .repaired_by(meant.map(|name| repair::set_string(node, &name).into_unsafe()))
    };
    Some(node.string()?).filter(|name| final_name(name).is_some()).ok_or_else(|| invalid().into())
}

/// cases/skills/description-length
fn read_description(node: &Node) -> Checked<String> {
    let text = node.prose()?;
    if text.len() <= DESCRIPTION_UTF16_UNITS || text.encode_utf16().count() <= DESCRIPTION_UTF16_UNITS {
        return Ok(text);
    }
    let cause = format!("is longer than {DESCRIPTION_UTF16_UNITS} characters");
    Err(Fault::new(DiagnosticCode::LimitExceeded, &node.range, cause, "Shorten it, and move the rest into the body.")
        .into())
}

/// The name under which Copilot lists a skill: its `name`, or else that of its folder or file
/// (cases/skills/name-from-frontmatter).
pub(crate) fn listed_name(
    skill: &Skill,
    place_name: &str,
    form: SkillForm,
    findings: &mut Findings<'_>,
) -> Result<String, Reason> {
    // A command's file name must be usable even where `name` replaces it (cases/skills/command-stem-must-be-usable).
    let needs_renaming = form == SkillForm::Command && final_name(place_name).is_none();
    let written = skill.name.as_deref().filter(|_| !needs_renaming).unwrap_or(place_name);
    final_name(written).ok_or_else(|| {
        let cause = format!("without a usable `name` the skill is called {}, but a name {NAME_RULE}", quoted(written));
        let fix = if needs_renaming { "Rename the file." } else { "Add a `name`." };
        findings.reject(Fault::new(DiagnosticCode::InvalidName, &(0..0), cause, fix), "Copilot drops this skill")
    })
}

/// A name as Copilot lists it, if it accepts this one (cases/skills/name-rejected, cases/skills/name-spaces).
pub(crate) fn final_name(name: &str) -> Option<String> {
    let name = name.trim();
    let valid = name.len() <= NAME_LENGTH
        && name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.: -".contains(&byte));
    valid.then(|| name.split_ascii_whitespace().collect::<Vec<_>>().join("-"))
}

/// What Copilot shows for a skill that has no `description` (cases/skills/description-types).
pub(crate) fn description_from(body: &str) -> String {
    let prose = body.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let mut units = 0;
    let fits = |c: &char| {
        units += c.len_utf16();
        units <= DESCRIPTION_UTF16_UNITS
    };
    prose.take(3).collect::<Vec<_>>().join(" ").chars().take_while(fits).collect()
}
