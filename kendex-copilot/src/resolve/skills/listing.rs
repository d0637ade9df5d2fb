//! What the model is told of each skill.
//!
//! The system message describes skills until a budget is used up, then gives bare names until a second one is, and
//! only counts the rest. A skill that is not described still loads if the model or the user asks for it by name, but
//! the model has little reason to (cases/skills/listing-budgets).

use crate::locations::USER_SHARED_SKILLS;
use crate::resolve::facts::{Fact, Site};
use crate::resolve::prompt::{Escaped, PromptPart, PromptPartKind};
use crate::resolve::reader::Reader;
use crate::resolve::source::Source;
use crate::resolve::{BuiltInItem, Context, Origin, ResolvedSkill, SkillListing, Status};

/// Each with the length of its description in the list that the model gets.
pub(in crate::resolve) const BUILT_IN: [(&str, usize); 2] = [("customize-cloud-agent", 329), ("github-pr-media", 216)];

/// Both budgets are in UTF-16 units.
const DESCRIPTION_BUDGET: usize = 15_000;
const NAME_BUDGET: usize = 5_000;
const BUDGET_VARIABLE: &str = "SKILL_CHAR_BUDGET";
const NAMES_HEADING: &str = "Additional skills available (invoke by name): ";
const NAME_SEPARATOR: &str = ", ";

/// Copilot's own word for where a skill comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Provenance {
    /// The working folder, `--add-dir` or the repository's list.
    Project,
    /// A folder above the working folder.
    Inherited,
    Plugin,
    Personal,
    /// `~/.agents/skills`.
    PersonalShared,
    /// The variable's, the user's or the SDK's list.
    Custom,
    BuiltIn,
}

/// What the list needs to know of a skill's source.
#[derive(Debug, Clone, Copy)]
pub(super) struct Group {
    provenance: Provenance,
    is_commands: bool,
}

impl Group {
    pub(super) fn of(context: &Context<'_>, source: &Source) -> Self {
        // Each of the project's places is two levels below its folder.
        let is_above_cwd = source.folder.ancestors().nth(2) != Some(&context.places.roots.cwd);
        let provenance = match source.origin {
            Origin::Project if is_above_cwd => Provenance::Inherited,
            Origin::Project | Origin::Flag | Origin::ProjectList => Provenance::Project,
            Origin::Plugin => Provenance::Plugin,
            Origin::User if source.folder.ends_with(USER_SHARED_SKILLS.path) => Provenance::PersonalShared,
            Origin::User => Provenance::Personal,
            _ => Provenance::Custom,
        };
        Self { provenance, is_commands: source.layout.is_commands() }
    }

    /// The word that the model is given as the skill's location.
    fn location(self) -> &'static str {
        match self.provenance {
            Provenance::Project | Provenance::Inherited => "project",
            Provenance::Plugin => "plugin",
            Provenance::Personal | Provenance::PersonalShared => "user",
            Provenance::Custom => "custom",
            Provenance::BuiltIn => "builtin",
        }
    }
}

/// A skill that the model may use.
struct Offered<'a> {
    group: Group,
    name: &'a str,
    element: String,
    /// Of that element.
    length: usize,
    /// Its place among the rows. A built-in skill has none.
    row: Option<usize>,
}

impl<'a> Offered<'a> {
    fn new(group: Group, name: &'a str, description: &str, row: Option<usize>) -> Self {
        let (shown, description, location) = (Escaped(name), Escaped(description), group.location());
        let element = format!(
            "<skill>\n  <name>{shown}</name>\n  <description>{description}</description>\n  <location>{location}</location>\n</skill>\n"
        );
        let length = if element.is_ascii() { element.len() } else { element.encode_utf16().count() };
        Self { group, name, element, length, row }
    }
}

/// Sets each row's `listing`, and gives its part of the list. `groups` has one entry for each row.
pub(super) fn assign(
    context: &Context<'_>,
    reader: &mut Reader<'_>,
    rows: &mut [ResolvedSkill],
    groups: &[Group],
    built_in: &[BuiltInItem],
) -> Vec<PromptPart> {
    let offered = in_listed_order(rows, groups, built_in);
    let mut descriptions = Budget::new(description_budget(context));
    let mut names = Budget::new(NAME_BUDGET + NAME_SEPARATOR.len() - NAMES_HEADING.len());
    let (mut listings, mut parts) = (Vec::with_capacity(offered.len()), Vec::new());
    for skill in &offered {
        let listing = if descriptions.admits(skill.length) {
            SkillListing::Described
        } else if names.admits(skill.name.len() + NAME_SEPARATOR.len()) {
            SkillListing::Named
        } else {
            SkillListing::Omitted
        };
        let Some(row) = skill.row else { continue };
        let text = if listing == SkillListing::Described { skill.element.trim_end() } else { skill.name };
        parts.extend(
            (listing != SkillListing::Omitted)
                .then(|| PromptPart::new(PromptPartKind::Skill, &rows[row].path, text.into())),
        );
        listings.push((row, listing));
    }
    let needed = offered.iter().map(|skill| skill.length).sum();
    for &(row, listing) in &listings {
        rows[row].listing = listing;
    }
    let in_order: Vec<_> = listings.iter().map(|&(row, _)| (&rows[row], groups[row])).collect();
    note_undescribed(reader, &in_order, needed);
    parts
}

/// By rank, with the built-in skills before the commands. Neighbours of one provenance are sorted by name
/// (cases/skills/listing-order, cases/skills/listing-order-at-root).
fn in_listed_order<'a>(rows: &'a [ResolvedSkill], groups: &[Group], built_in: &'a [BuiltInItem]) -> Vec<Offered<'a>> {
    let mut offered = Vec::new();
    for (index, (row, group)) in rows.iter().zip(groups).enumerate() {
        if row.status == Status::Active && row.model_invocable {
            offered.push(Offered::new(*group, &row.name, &row.description, Some(index)));
        }
    }
    for (item, (_, description_length)) in built_in.iter().zip(BUILT_IN) {
        if item.status == Status::Active {
            let group = Group { provenance: Provenance::BuiltIn, is_commands: false };
            let bare = Offered::new(group, &item.name, "", None);
            offered.push(Offered { length: bare.length + description_length, ..bare });
        }
    }
    offered.sort_by_key(|skill| skill.group.is_commands);
    for neighbours in offered.chunk_by_mut(|one, next| one.group.provenance == next.group.provenance) {
        neighbours.sort_unstable_by_key(|skill| skill.name);
    }
    offered
}

/// Anything but a positive number leaves the default (cases/skills/listing-budget-variable).
fn description_budget(context: &Context<'_>) -> usize {
    let chosen = context.options.variable(BUDGET_VARIABLE).and_then(|text| text.trim().parse().ok());
    chosen.filter(|budget| *budget > 0).unwrap_or(DESCRIPTION_BUDGET)
}

/// Once one entry does not fit, no later one is tried, however short.
struct Budget {
    limit: usize,
    used: usize,
    is_closed: bool,
}

impl Budget {
    fn new(limit: usize) -> Self {
        Self { limit, used: 0, is_closed: false }
    }

    fn admits(&mut self, length: usize) -> bool {
        self.is_closed |= self.used + length > self.limit;
        if !self.is_closed {
            self.used += length;
        }
        !self.is_closed
    }
}

/// One fact for all of them, at the folder of the first.
fn note_undescribed(reader: &mut Reader<'_>, skills: &[(&ResolvedSkill, Group)], needed: usize) {
    let undescribed = || skills.iter().filter(|(skill, _)| skill.listing != SkillListing::Described);
    let Some((first, _)) = undescribed().next() else { return };
    let are_commands = undescribed().all(|(_, group)| group.is_commands);
    let count = |listing| skills.iter().filter(|(skill, _)| skill.listing == listing).count();
    let (described, named, omitted) =
        (count(SkillListing::Described), count(SkillListing::Named), count(SkillListing::Omitted));
    reader.note(
        Site::file(&first.folder),
        Fact::SkillsCut { first: first.name.clone(), described, named, omitted, needed, are_commands },
    );
}
