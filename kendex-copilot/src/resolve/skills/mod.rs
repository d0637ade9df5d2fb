//! Which skills and commands load. Each is found, given its name, ranked against the others, and maybe switched off.

mod listing;
mod sources;

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::Path;

use super::claims::{Claims, duplicate, shadowed};
use super::reader::documents::SkillDocument;
use super::reader::{Found, Reader};
use super::settings::Names;
use super::source::Source;
use super::{BuiltInItem, Context, ResolvedSkill, SkillListing, Status};
use crate::{DiagnosticCode, Reason};
pub(super) use listing::BUILT_IN;

pub(super) struct Skills {
    pub(super) rows: Vec<ResolvedSkill>,
    pub(super) built_in: Vec<BuiltInItem>,
    /// Of the list that the model gets.
    pub(super) parts: Vec<super::PromptPart>,
}

pub(super) fn resolve(context: &Context<'_>, reader: &mut Reader<'_>) -> Skills {
    let sources = sources::ranked(context, reader);
    let scans: Vec<_> = sources.iter().map(|source| (source, source.scan::<SkillDocument>(reader))).collect();
    let mut candidates = Vec::new();
    for (source, scan) in &scans {
        let group = listing::Group::of(context, source);
        candidates.extend(scan.found.iter().map(|found| Candidate::new(context, source, group, found)));
    }
    qualify_clashing_plugin_skills(&mut candidates);

    let disabled = DisabledSkills::new(context);
    let mut ranking = Ranking::with_capacity(candidates.len());
    let mut rows = Vec::with_capacity(candidates.len());
    let mut groups = Vec::with_capacity(candidates.len());
    for candidate in &candidates {
        if ranking.has_entered(candidate) {
            continue;
        }
        // A broken skill claims no name, but one that is switched off does (cases/skills/broken-does-not-shadow).
        let reason =
            candidate.why_unusable().or_else(|| ranking.enter(reader, candidate)).or_else(|| disabled.skill(candidate));
        rows.push(candidate.row(context, reason));
        groups.push(candidate.group);
    }
    let built_in =
        BUILT_IN.map(|(name, _)| BuiltInItem::new(name, ranking.replaces(name).or_else(|| disabled.built_in(name))));
    let parts = listing::assign(context, reader, &mut rows, &groups, &built_in);
    Skills { rows, built_in: built_in.into(), parts }
}

/// cases/sdk/no-skills
fn all_off(context: &Context<'_>) -> Option<Reason> {
    context.off_by_sdk("enableSkills", |sdk| sdk.enable_skills == Some(false))
}

/// A skill's file, before it is known whether it loads.
struct Candidate<'a> {
    source: &'a Source,
    group: listing::Group,
    found: &'a Found<SkillDocument>,
    /// Without any plugin's name in front. A broken skill goes by its folder or file.
    bare_name: &'a str,
    plugin_name: Option<&'a str>,
    /// The plugin's name, if the skill loads as `PLUGIN:NAME`.
    qualifier: Option<&'a str>,
}

impl<'a> Candidate<'a> {
    fn new(
        context: &'a Context<'_>,
        source: &'a Source,
        group: listing::Group,
        found: &'a Found<SkillDocument>,
    ) -> Self {
        let bare_name = match &found.document {
            Ok(skill) => &skill.name,
            Err(_) => SkillDocument::place_name(&found.path, source.layout),
        };
        Self { source, group, found, bare_name, plugin_name: context.plugin_name(source.plugin), qualifier: None }
    }

    /// Its plugin, unless it is a command: those are never qualified (cases/plugins/clashing-commands).
    fn possible_qualifier(&self) -> Option<&'a str> {
        self.plugin_name.filter(|_| !self.source.layout.is_commands())
    }

    fn why_unusable(&self) -> Option<Reason> {
        self.found.document.as_ref().err().or(self.source.off.as_ref()).cloned()
    }

    fn row(&self, context: &Context<'_>, reason: Option<Reason>) -> ResolvedSkill {
        let skill = self.found.document.as_ref().ok();
        ResolvedSkill {
            name: match self.qualifier {
                Some(plugin) => format!("{plugin}:{}", self.bare_name),
                None => self.bare_name.to_owned(),
            },
            description: skill.map(|skill| skill.description.clone()).unwrap_or_default(),
            path: self.found.path.clone(),
            folder: self.source.folder.clone(),
            user_invocable: skill.is_some_and(|skill| skill.user_invocable),
            model_invocable: skill.is_some_and(|skill| skill.model_invocable),
            allowed_tools: skill.map(|skill| skill.allowed_tools.clone()).unwrap_or_default(),
            origin: self.source.origin,
            plugin: context.plugin_id(self.source.plugin),
            status: Status::of(&reason),
            reason,
            listing: SkillListing::Hidden,
            digests: Default::default(),
        }
    }
}

/// Where plugins of two names have a skill of one name, both load under their plugin's name
/// (cases/plugins/clashing-skills-are-qualified, cases/flags/plugin-dir-named-as-an-installed-one).
fn qualify_clashing_plugin_skills(candidates: &mut [Candidate<'_>]) {
    let mut plugins_by_skill: HashMap<&str, HashSet<&str>> = HashMap::new();
    for candidate in candidates.iter() {
        if let Some(plugin) = candidate.possible_qualifier()
            && candidate.why_unusable().is_none()
        {
            plugins_by_skill.entry(candidate.bare_name).or_default().insert(plugin);
        }
    }
    for candidate in candidates {
        if plugins_by_skill.get(candidate.bare_name).is_some_and(|plugins| plugins.len() > 1) {
            candidate.qualifier = candidate.possible_qualifier();
        }
    }
}

/// The skills that have claimed a file and a name so far.
struct Ranking<'a> {
    real_files: Claims<&'a OsStr, &'a Path>,
    bare_names: Claims<&'a str, &'a Candidate<'a>>,
    qualified_names: Claims<(&'a str, &'a str), &'a Candidate<'a>>,
}

impl<'a> Ranking<'a> {
    fn with_capacity(count: usize) -> Self {
        Self {
            real_files: Claims::with_capacity(count),
            bare_names: Claims::with_capacity(count),
            qualified_names: Claims::new(),
        }
    }

    /// Whether two sources overlap in this very path, which then needs no second row.
    fn has_entered(&self, candidate: &Candidate<'_>) -> bool {
        self.real_files.holder(candidate.found.real.as_os_str()).is_some_and(|first| *first == candidate.found.path)
    }

    /// Claims the skill's file and its name, or gives the reason why it loses.
    fn enter(&mut self, reader: &mut Reader<'_>, candidate: &'a Candidate<'a>) -> Option<Reason> {
        let Found { path, real, .. } = candidate.found;
        // cases/skills/symlink-loads-once
        if let Err(first) = self.real_files.claim(real.as_os_str(), path) {
            return Some(duplicate(first));
        }
        let winner = self.claim_name(candidate).err()?;
        Some(shadowed(reader, "skill", candidate.bare_name, path, &winner.found.path))
    }

    /// A qualified skill holds its bare name too, against everything but another qualified one
    /// (cases/plugins/skill-precedence).
    fn claim_name(&mut self, candidate: &'a Candidate<'a>) -> Result<(), &'a Candidate<'a>> {
        let bare = self.bare_names.claim(candidate.bare_name, candidate).map_err(|holder| *holder);
        match (candidate.qualifier, bare) {
            (None, bare) => bare,
            (Some(_), Err(holder)) if holder.qualifier.is_none() => Err(holder),
            (Some(plugin), _) => {
                self.qualified_names.claim((plugin, candidate.bare_name), candidate).map_err(|holder| *holder)
            }
        }
    }

    /// The reason, if a custom skill takes the place of this built-in one.
    fn replaces(&self, built_in: &str) -> Option<Reason> {
        let custom = self.bare_names.holder(built_in)?;
        Some(Reason::new(DiagnosticCode::Shadowed, "a custom skill has its name").in_file(&custom.found.path))
    }
}

/// `disabledSkills`, which takes exact names (cases/skills/disabled-exact-name).
struct DisabledSkills<'a> {
    context: &'a Context<'a>,
    of_settings: Option<Names<'a>>,
}

impl<'a> DisabledSkills<'a> {
    fn new(context: &'a Context<'a>) -> Self {
        Self { context, of_settings: context.rules.skill_settings.then(|| context.settings.disabled_skills()) }
    }

    fn name(&self, name: &str) -> Option<Reason> {
        let by_sdk = self.context.off_by_sdk("disabledSkills", |sdk| sdk.disabled_skills.iter().any(|off| off == name));
        by_sdk.or_else(|| self.of_settings.as_ref()?.disables(name))
    }

    /// cases/sdk/host-options
    fn built_in(&self, name: &str) -> Option<Reason> {
        let left_out = self.context.off_by_sdk("includedBuiltinSkills", |sdk| {
            sdk.included_builtin_skills.as_ref().is_some_and(|kept| kept.iter().all(|kept| kept != name))
        });
        all_off(self.context).or(left_out).or_else(|| self.name(name))
    }

    /// A plugin's skill may be listed as `PLUGIN:NAME` even where it loads bare (cases/plugins/switches-outside-git).
    fn skill(&self, skill: &Candidate<'_>) -> Option<Reason> {
        self.name(skill.bare_name).or_else(|| self.name(&format!("{}:{}", skill.plugin_name?, skill.bare_name)))
    }
}
