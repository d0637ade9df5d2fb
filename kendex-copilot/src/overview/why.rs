//! All that a state knows of the items with one name or path.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{ItemKind, StateItem, advice, unread};
use crate::diagnostic::{distance, nearest};
use crate::files::{Disk, FileSystem, Overlay, locate};
use crate::locations::SKILL_FILE;
use crate::paths::normalize;
use crate::vocabulary::tool;
use crate::{
    Diagnostic, DiagnosticCode, EventSpelling, HookEvent, ResolvedAgent, ResolvedSkill, Result, Severity, State, Status,
};

/// Where one of these is a note, the hook is right for another program, and still does nothing in Copilot.
const IDLE_HOOKS: [&str; 4] =
    ["hook-answer-ignored", "hook-misreads-call", "hook-prints-plain-text", "hook-reads-other-payload"];
const NEAREST: usize = 5;
/// A shorter name is part of too many others.
const SHORTEST_PART: usize = 3;

/// The answer to "why does this do nothing?".
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Why {
    /// Each item of that name or at that path, by rank.
    pub items: Vec<ItemStory>,
    /// About files that give no such item, and seem meant to: Copilot does not read them, or drops them as a whole.
    pub files: Vec<Diagnostic>,
    /// If there is no such item, those with the nearest names.
    pub nearest: Vec<StateItem>,
}

/// One item, and what stands in its way.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ItemStory {
    /// Where it was found, whether it loads, and which file decided.
    pub item: StateItem,
    /// Whether it loads, and no finding says that it cannot start or does something else than its author meant.
    pub works: bool,
    /// The findings about it.
    pub findings: Vec<Diagnostic>,
    /// When Copilot uses it, in whole sentences.
    pub remarks: Vec<String>,
    /// How to make it load, where no finding says that.
    pub advice: Option<String>,
}

impl State {
    /// The whole story of the items with this name, or of those in this file or folder.
    ///
    /// A name may be in any letter case, and may be that of a file, of a skill's folder or of a hook's script. A relative
    /// path starts at the working folder. The disk is searched for files of the name that Copilot does not read.
    pub fn why(&self, name: &str) -> Result<Why> {
        let in_memory = Overlay::in_memory();
        let files: &dyn FileSystem = if self.carried_options.in_memory { &in_memory } else { &Disk };
        let sought =
            Sought { name: name.trim().trim_start_matches('/').to_lowercase(), path: self.path_named(files, name) };
        let all = self.items();
        let index = Index::new(self, &all);
        let items: Vec<_> =
            all.iter().filter(|item| sought.is(item, &index, files)).map(|item| index.story(item)).collect();
        let files = unread::files(self, files, &sought, &all, &items);
        let nearest = if items.is_empty() { nearest_to(&sought.name, all) } else { Vec::new() };
        self.roots.gate().pass(Why { items, files, nearest })
    }

    /// Of the items in the file at this real path.
    pub(crate) fn stories_in(&self, file: &Path) -> Vec<ItemStory> {
        let all = self.items();
        let index = Index::new(self, &all);
        all.iter().filter(|item| item.path.as_deref() == Some(file)).map(|item| index.story(item)).collect()
    }

    /// A bare word is a path only if it is a file, since a skill may have the name of a folder such as `docs`.
    fn path_named(&self, files: &dyn FileSystem, name: &str) -> Option<PathBuf> {
        let in_home = name.strip_prefix("~/").zip(self.roots.home.as_ref()).map(|(rest, home)| home.join(rest));
        let path = normalize(in_home.unwrap_or_else(|| self.roots.cwd.join(name)));
        (name.contains(['/', '\\', '.']) && files.kind(&path).is_ok()).then_some(path).map(|path| locate(files, &path))
    }
}

/// A state by file, since a folder may hold thousands of items.
pub(super) struct Index<'a> {
    pub(super) state: &'a State,
    /// A file that is reached twice loads as the first of its rows.
    pub(super) skills: HashMap<&'a Path, &'a ResolvedSkill>,
    pub(super) agents: HashMap<&'a Path, &'a ResolvedAgent>,
    /// The file and the line of each hook whose event is written in Claude Code's way.
    pub(super) pascal_hooks: HashSet<(&'a Path, u32)>,
    /// Why the session lacks the tools through which the model uses skills and agents.
    pub(super) without_skill_tool: Option<String>,
    pub(super) without_task_tool: Option<String>,
    /// The agents that the model can start, and that cannot then use the skills that load.
    pub(super) subagents_without_skills: Vec<&'a ResolvedAgent>,
    /// The agents that the model can start, that can start others, and that lack some tool.
    pub(super) narrow_parents: Vec<&'a ResolvedAgent>,
    findings: BTreeMap<&'a Path, Vec<&'a Diagnostic>>,
    /// The sorted lines of the entries that have one name in one file, as the hooks of an event do.
    namesakes: HashMap<(&'a Path, &'a str), Vec<u32>>,
}

impl<'a> Index<'a> {
    fn new(state: &'a State, items: &'a [StateItem]) -> Self {
        let skills = state.skills.iter().rev().map(|row| (&*row.path, row)).collect();
        let agents = state.agents.iter().rev().map(|row| (&*row.path, row)).collect();
        let [without_skill_tool, without_task_tool] = ["skill", "task"].map(|tool| state.why_not_offered(tool));
        let has_skills = state.skills.iter().any(|skill| skill.status == Status::Active);
        let hooks = state.hooks.iter().chain(&state.agent_hooks);
        let pascal_hooks = hooks.filter(|row| row.spelling == EventSpelling::Pascal).map(|row| (&*row.path, row.line));
        let mut index = Self {
            state,
            skills,
            agents,
            pascal_hooks: pascal_hooks.collect(),
            without_skill_tool,
            without_task_tool,
            subagents_without_skills: narrow_subagents(state)
                .filter(|one| has_skills && !lists(one, "skill"))
                .collect(),
            narrow_parents: narrow_subagents(state).filter(|one| lists(one, "task")).collect(),
            findings: BTreeMap::new(),
            namesakes: HashMap::new(),
        };
        for (path, finding) in state.diagnostics.iter().filter_map(|found| Some((found.path.as_deref()?, found))) {
            index.findings.entry(path).or_default().push(finding);
        }
        for (path, item) in items.iter().filter_map(|item| Some((item.path.as_deref()?, item))) {
            index.namesakes.entry((path, &item.name)).or_default().extend(item.line);
        }
        index.namesakes.values_mut().for_each(|lines| lines.sort_unstable());
        index
    }

    fn story(&self, item: &StateItem) -> ItemStory {
        let findings = item.path.as_ref().map(|path| self.findings_about(item, path)).unwrap_or_default();
        let is_harmless = |found: &Diagnostic| {
            found.severity == Severity::Info
                && found.code != DiagnosticCode::HookCannotRun
                && !IDLE_HOOKS.contains(&found.rule.as_str())
        };
        let is_sound = findings.iter().all(is_harmless);
        let loads = matches!(item.status, Status::Active | Status::OnDemand) && self.state.startup_error.is_none();
        let (remarks, advice) = (advice::on_use(self, item), advice::to_make_it_load(self.state, item));
        ItemStory { item: item.clone(), works: loads && is_sound, findings, remarks, advice }
    }

    fn findings_about(&self, item: &StateItem, file: &Path) -> Vec<Diagnostic> {
        let has_a_folder = item.kind == ItemKind::Extension || file.ends_with(SKILL_FILE);
        let place = file.parent().filter(|_| has_a_folder).unwrap_or(file);
        let there = self.findings.range(place..).take_while(|(path, _)| path.starts_with(place));
        let is_its = |finding: &&&Diagnostic| match (&finding.item, item.line) {
            (None, Some(line)) => {
                finding.severity == Severity::Error || (item.kind == ItemKind::Hook && finding.line == Some(line))
            }
            (Some(name), Some(line)) => *name == item.name && self.entry_at(file, name, finding.line) == Some(line),
            // A plugin that cannot be found has the path of the settings that name it.
            (name, None) => item.status != Status::Missing || name.as_ref().is_none_or(|name| *name == item.name),
        };
        there.flat_map(|(_, findings)| findings).filter(is_its).map(|found| (*found).clone()).collect()
    }

    /// The last entry of this name that starts at or before a line, or else the first.
    fn entry_at(&self, file: &Path, name: &str, line: Option<u32>) -> Option<u32> {
        let lines = self.namesakes.get(&(file, name))?;
        lines.get(lines.partition_point(|start| Some(*start) <= line).saturating_sub(1)).copied()
    }
}

/// Those that get less than every tool, which one with a blank body does not (cases/agents/tools-blank-body).
fn narrow_subagents(state: &State) -> impl Iterator<Item = &ResolvedAgent> {
    let subagents = state.agents.iter().filter(|agent| agent.status == Status::Active && agent.model_invocable);
    subagents.filter(|agent| !agent.has_blank_body && agent.tools.iter().all(|entry| entry != "*"))
}

fn lists(agent: &ResolvedAgent, runtime_name: &str) -> bool {
    agent.tools.iter().any(|entry| tool::granted_by(entry).contains(&runtime_name))
}

pub(super) struct Sought {
    /// In lower case, and without the `/` of a slash command.
    pub(super) name: String,
    /// The real path, if the name is that of something on the disk.
    pub(super) path: Option<PathBuf>,
}

impl Sought {
    fn is(&self, item: &StateItem, index: &Index<'_>, files: &dyn FileSystem) -> bool {
        let holds =
            |sought: &PathBuf, path: &PathBuf| path.starts_with(sought) || locate(files, path).starts_with(sought);
        self.path.as_ref().zip(item.path.as_ref()).is_some_and(|(sought, path)| holds(sought, path))
            || names_of(item, index).iter().any(|name| name.to_lowercase() == self.name)
            || item.path.as_ref().is_some_and(|path| item.kind != ItemKind::Plugin && self.names_file(path))
    }

    /// Whether people call the item in this file so: `lint` for `lint/SKILL.md`, `guard` or `guard.json` for that file.
    pub(super) fn names_file(&self, path: &Path) -> bool {
        let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let file = name_of(path);
        let stem = file.split('.').find(|part| !part.is_empty()).unwrap_or_default();
        let is_named_by_its_folder = ["skill", "skills", "hooks", "extension"].contains(&stem);
        [stem, &file].contains(&self.name.as_str())
            || (is_named_by_its_folder && path.parent().is_some_and(|folder| name_of(folder) == self.name))
    }
}

/// Its name, and the others by which people know it.
fn names_of<'a>(item: &'a StateItem, index: &Index<'a>) -> Vec<&'a str> {
    let mut names = vec![item.name.as_str()];
    match item.kind {
        ItemKind::Plugin => names.extend(item.name.split('@').next()),
        ItemKind::Agent => {
            let row = item.path.as_deref().and_then(|path| index.agents.get(path));
            names.extend(row.map(|row| row.display_name.as_str()));
        }
        ItemKind::Hook => {
            names.extend(HookEvent::from_key(&item.name).map(|(event, _)| event.key(EventSpelling::Pascal)));
            let after_matcher = item.detail.strip_prefix('[').and_then(|rest| rest.split_once("] "));
            let mut words = after_matcher.map_or(&*item.detail, |(_, command)| command).split([' ', '"', '\'']);
            let program = words.find(|word| !word.is_empty());
            let paths = program.into_iter().chain(words.filter(|word| word.contains(['.', '/'])));
            names.extend(
                paths.flat_map(|path| [Some(path.trim_start_matches("./")), path.rsplit(['/', '\\']).next()]).flatten(),
            );
        }
        _ => {}
    }
    // A plugin's items, and extensions, have a prefix.
    names.extend(item.name.rsplit_once(':').map(|(_, bare)| bare));
    names
}

fn nearest_to(sought: &str, mut items: Vec<StateItem>) -> Vec<StateItem> {
    let is_part = |part: &str, whole: &str| part.len() >= SHORTEST_PART && whole.contains(part);
    items.retain(|item| {
        let name = item.name.to_lowercase();
        let bare = name.rsplit([':', '/']).next().and_then(|name| name.split(['@', '.']).next()).unwrap_or_default();
        nearest(sought, [bare]).is_some() || is_part(sought, &name) || is_part(bare, sought)
    });
    items.sort_by_cached_key(|item| distance(sought, &item.name));
    items.dedup_by(|later, earlier| (later.kind, &later.name) == (earlier.kind, &earlier.name));
    items.truncate(NEAREST);
    items
}
