//! What is kept of each scanned file: never its body.

use std::io;
use std::path::Path;

use super::work::{Work, refusal};
use super::{Layout, Memo, ScanKey, Shelf};
use crate::diagnostic::{Fault, Findings, quoted};
use crate::model::Instruction;
use crate::model::agent::{self, AgentFile};
use crate::model::hooks::{self, HookPlace, PlacedHook};
use crate::model::instruction::{self, Fallback, InstructionFile};
use crate::model::skill::{self, SkillForm};
use crate::syntax::{frontmatter, json};
use crate::{Diagnostic, DiagnosticCode, Reason, Span};

pub(in crate::resolve) trait Document: Sized {
    fn shelf(memo: &mut Memo) -> &mut Shelf<Self>;

    fn parse(text: &str, path: &Path, layout: Layout, findings: &mut Findings<'_>) -> Result<Self, Reason>;
}

/// A file's document or why it has none, and its findings.
pub(super) type Read<T> = (Result<T, Reason>, Vec<Diagnostic>);

pub(super) fn from_bytes<T: Document>(bytes: Vec<u8>, path: &Path, key: &ScanKey, work: &mut Work) -> Read<T> {
    let layout = key.layout;
    let (text, invalid_at) = match String::from_utf8(bytes) {
        Ok(text) => (text, None),
        Err(error) => (String::from_utf8_lossy(error.as_bytes()).into_owned(), Some(error.utf8_error().valid_up_to())),
    };
    let steps = if layout == Layout::HookFiles { json::steps } else { frontmatter::steps };
    let parsing = work.admit(Work::of_searching(&text)).then(|| Work::of_parsing(steps(&text)));
    let Some(parsing) = parsing.filter(|parsing| work.admit(*parsing)) else {
        let (reason, diagnostic) = refusal(path);
        return (Err(reason), vec![diagnostic]);
    };
    let mut findings = Findings::new(&text, Some(path), key.rules);
    let document = match invalid_at.filter(|_| layout.needs_utf8()) {
        Some(at) => {
            let fault =
                Fault::new(DiagnosticCode::InvalidEncoding, &(at..at), "the file is not UTF-8", "Save it as UTF-8.");
            Err(findings.reject(fault, "Copilot drops it"))
        }
        None => T::parse(&text, path, layout, &mut findings),
    };
    *work += parsing.of_same_kind(findings.extra_steps);
    (document, findings.into_diagnostics())
}

pub(in crate::resolve) fn decode(bytes: Vec<u8>) -> String {
    String::from_utf8_lossy(&bytes).into_owned()
}

pub(in crate::resolve) fn failed_read(path: &Path, error: &io::Error) -> (Reason, Diagnostic) {
    let (code, fix) = match error.kind() {
        io::ErrorKind::FileTooLarge => (DiagnosticCode::LimitExceeded, "Make it smaller."),
        _ => (DiagnosticCode::Unreadable, "Make it a regular file or folder that the user may read."),
    };
    let message = format!("this cannot be read: {error}");
    (Reason::new(code, &message).in_file(path), Diagnostic::error(code, message).in_file(path).with_fix(fix))
}

#[derive(Debug)]
pub(in crate::resolve) struct SkillDocument {
    pub(in crate::resolve) name: String,
    pub(in crate::resolve) description: String,
    pub(in crate::resolve) user_invocable: bool,
    pub(in crate::resolve) model_invocable: bool,
}

impl SkillDocument {
    /// The name that a skill has from its place: that of its bundle, or of its command file.
    pub(in crate::resolve) fn place_name(path: &Path, layout: Layout) -> &str {
        let name = if layout.is_commands() { path.file_stem() } else { path.parent().and_then(Path::file_name) };
        name.and_then(|name| name.to_str()).unwrap_or_default()
    }
}

impl Document for SkillDocument {
    fn shelf(memo: &mut Memo) -> &mut Shelf<Self> {
        &mut memo.skills
    }

    fn parse(text: &str, path: &Path, layout: Layout, findings: &mut Findings<'_>) -> Result<Self, Reason> {
        let form = if layout.is_commands() { SkillForm::Command } else { SkillForm::Bundle };
        let (skill, body) = skill::read(text, form, findings)?;
        let of_place = Self::place_name(path, layout);
        // A command's file name must be usable even where `name` replaces it.
        let needs_renaming = layout.is_commands() && skill::final_name(of_place).is_none();
        let written = skill.name.as_deref().filter(|_| !needs_renaming).unwrap_or(of_place);
        let name = skill::final_name(written).ok_or_else(|| {
            let cause = format!("its place names the skill {}, but a name {}", quoted(written), skill::NAME_RULE);
            findings.reject(
                Fault::new(
                    DiagnosticCode::InvalidName,
                    &(0..0),
                    cause,
                    if needs_renaming { "Rename the file." } else { "Add a `name`." },
                ),
                "Copilot drops this skill",
            )
        })?;
        Ok(Self {
            name,
            description: skill.description.unwrap_or_else(|| skill::description_from(body)),
            user_invocable: skill.user_invocable != Some(false),
            model_invocable: skill.disable_model_invocation != Some(true),
        })
    }
}

pub(in crate::resolve) type AgentDocument = Box<AgentFile>;

impl Document for AgentDocument {
    fn shelf(memo: &mut Memo) -> &mut Shelf<Self> {
        &mut memo.agents
    }

    fn parse(text: &str, _: &Path, _: Layout, findings: &mut Findings<'_>) -> Result<Self, Reason> {
        let (mut file, _) = agent::read(text, findings)?;
        file.agent.extra = crate::Map::new();
        Ok(Box::new(file))
    }
}

impl Document for InstructionFile {
    fn shelf(memo: &mut Memo) -> &mut Shelf<Self> {
        &mut memo.instructions
    }

    fn parse(text: &str, _: &Path, layout: Layout, findings: &mut Findings<'_>) -> Result<Self, Reason> {
        let is_outside_the_usual = matches!(layout, Layout::PersonalInstructions | Layout::ListedInstructions);
        let (mut file, _) =
            instruction::read(text, if is_outside_the_usual { Fallback::ToPaths } else { Fallback::Never }, findings);
        let instruction = &file.instruction;
        let (apply_to, exclude_agent) = (instruction.scope().cloned(), instruction.exclude_agent.clone());
        file.instruction = Instruction { apply_to, exclude_agent, ..Instruction::default() };
        Ok(file)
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
    pub(in crate::resolve) fn from_text(text: &str, place: HookPlace, findings: &mut Findings<'_>) -> Self {
        match hooks::read_file(text, place, findings) {
            Ok(read) => {
                let switched_off = read.switch_span.filter(|_| read.file.disable_all_hooks == Some(true));
                Self { hooks: read.placed, switched_off, dropped: false }
            }
            Err(reason) => Self { hooks: hooks::lost_with(text, &reason), switched_off: None, dropped: true },
        }
    }
}

impl Document for HookDocument {
    fn shelf(memo: &mut Memo) -> &mut Shelf<Self> {
        &mut memo.hooks
    }

    fn parse(text: &str, _: &Path, _: Layout, findings: &mut Findings<'_>) -> Result<Self, Reason> {
        Ok(Self::from_text(text, HookPlace::File, findings))
    }
}
