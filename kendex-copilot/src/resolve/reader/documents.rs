//! What is kept of each scanned file: never its body.

use std::path::Path;

use crate::diagnostic::Fault;
use crate::locations::Layout;
use crate::model::agent::{self, AgentFile};
use crate::model::hooks::{self, HookPlace, PlacedHook};
use crate::model::instruction::{self, InstructionFile};
use crate::model::skill::{self, SkillForm};
use crate::model::{Instruction, Parsing};
use crate::text::without_bom;
use crate::{DiagnosticCode, Reason, Span};

/// What a scan keeps of one kind of file.
pub(in crate::resolve) trait Document: Sized + Send {
    fn parse(text: &str, path: &Path, layout: Layout, parsing: &mut Parsing<'_>) -> Result<Self, Reason>;
}

#[derive(Debug)]
pub(in crate::resolve) struct SkillDocument {
    pub(in crate::resolve) name: String,
    pub(in crate::resolve) description: String,
    pub(in crate::resolve) user_invocable: bool,
    pub(in crate::resolve) model_invocable: bool,
    pub(in crate::resolve) allowed_tools: Vec<String>,
}

impl SkillDocument {
    /// The name that a skill has from its place: that of its bundle, or of its command file.
    pub(in crate::resolve) fn place_name(path: &Path, layout: Layout) -> &str {
        let name = if layout.is_commands() { path.file_stem() } else { path.parent().and_then(Path::file_name) };
        name.and_then(|name| name.to_str()).unwrap_or_default()
    }
}

impl Document for SkillDocument {
    fn parse(text: &str, path: &Path, layout: Layout, parsing: &mut Parsing<'_>) -> Result<Self, Reason> {
        let form = if layout.is_commands() { SkillForm::Command } else { SkillForm::Bundle };
        let (skill, body) = skill::read(text, form, parsing)?;
        let findings = &mut parsing.findings;
        let name = skill::listed_name(&skill, Self::place_name(path, layout), form, findings)?;
        if name.contains(':') && !parsing.rules.colon_in_skill_names {
            let cause = "this release of the CLI accepts no `:` in a name";
            let keys = crate::syntax::frontmatter::Frontmatter::find(text).and_then(|block| block.parse()).ok();
            let range = keys.and_then(|keys| Some(keys.get("name")?.range.clone())).unwrap_or(0..0);
            let fault = Fault::new(DiagnosticCode::InvalidName, &range, cause, "Write `-` in its place.");
            return Err(findings.reject(
                fault.of_key("name").about(crate::diagnostic::Concern::OlderRelease),
                "Copilot drops this skill",
            ));
        }
        Ok(Self {
            name,
            description: skill.description.unwrap_or_else(|| skill::description_from(body)),
            user_invocable: skill.user_invocable != Some(false),
            model_invocable: skill.disable_model_invocation != Some(true),
            allowed_tools: skill.allowed_tools.unwrap_or_default(),
        })
    }
}

pub(in crate::resolve) type AgentDocument = Box<AgentFile>;

impl Document for AgentDocument {
    fn parse(text: &str, path: &Path, _: Layout, parsing: &mut Parsing<'_>) -> Result<Self, Reason> {
        if !path.as_os_str().as_encoded_bytes().ends_with(b".agent.md") {
            agent::skip_notes(text, &mut parsing.findings)?;
        }
        let (mut file, _) = agent::read(text, parsing)?;
        file.agent.extra = crate::Map::new();
        Ok(Box::new(file))
    }
}

#[derive(Debug)]
pub(in crate::resolve) struct InstructionDocument {
    pub(in crate::resolve) file: InstructionFile,
    /// What every request has of it: the whole text, or for a scoped file its description.
    pub(in crate::resolve) sent: String,
}

impl Document for InstructionDocument {
    fn parse(text: &str, _: &Path, _: Layout, parsing: &mut Parsing<'_>) -> Result<Self, Reason> {
        let (mut file, _) = instruction::read(text, &mut parsing.findings);
        if !parsing.rules.paths_key {
            file.instruction.paths = None;
        }
        let instruction = &file.instruction;
        let sent = match instruction.scope() {
            Some(_) => instruction.description.clone().filter(|_| !file.has_broken_yaml).unwrap_or_default(),
            None => without_bom(text).to_owned(),
        };
        let (apply_to, exclude_agent) = (instruction.scope().cloned(), instruction.exclude_agent.clone());
        file.instruction = Instruction { apply_to, exclude_agent, ..Instruction::default() };
        Ok(Self { file, sent })
    }
}

#[derive(Debug, Clone, Default)]
pub(in crate::resolve) struct HookDocument {
    /// Those of a dropped file too, each with the reason.
    pub(in crate::resolve) hooks: Vec<PlacedHook>,
    /// The place of `"disableAllHooks": true`.
    pub(in crate::resolve) switched_off: Option<Span>,
    pub(in crate::resolve) dropped: bool,
}

impl HookDocument {
    pub(in crate::resolve) fn from_text(text: &str, place: HookPlace, parsing: &mut Parsing<'_>) -> Self {
        match hooks::read_file(text, place, parsing) {
            Ok(read) => {
                let switched_off = read.switch_span.filter(|_| read.file.disable_all_hooks == Some(true));
                Self { hooks: read.placed, switched_off, dropped: false }
            }
            Err(reason) => Self { hooks: hooks::lost_with(text, &reason), switched_off: None, dropped: true },
        }
    }
}

impl Document for HookDocument {
    fn parse(text: &str, path: &Path, _: Layout, parsing: &mut Parsing<'_>) -> Result<Self, Reason> {
        if hooks::skip_other_json(text, path, &mut parsing.findings) {
            return Ok(Self { dropped: true, ..Self::default() });
        }
        Ok(Self::from_text(text, HookPlace::File, parsing))
    }
}
