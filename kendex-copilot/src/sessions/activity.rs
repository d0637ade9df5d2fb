//! The logs of a project's sessions, joined with what loads there today.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::listing::{SessionInfo, SessionStatus, selected};
use super::period::Period;
use super::uses::{Moment, Subject, Uses};
use crate::files::{Disk, locate};
use crate::resolve::state_with_prompt;
use crate::rules::Rules;
use crate::{ItemKind, Options, PromptPart, PromptPartKind, Result, State, StateItem, Status, threads};

/// What the sessions of one project have done with its items.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Activity {
    /// How many sessions were read.
    pub sessions: u64,
    /// Whether a log is damaged or cannot be read, so that the true counts may be higher. No item then has 0 uses.
    pub is_lower_bound: bool,
    /// Guards that let a call through come first, then what failed, then what was never used, by its cost.
    pub items: Vec<ItemActivity>,
}

/// A skill, an agent, an instruction file, an MCP server or a file of hooks.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ItemActivity {
    /// What it is.
    pub kind: ItemKind,
    /// Its name. For hooks it is that of their file, or their event where the log names no file.
    pub name: String,
    /// Its file.
    pub path: Option<PathBuf>,
    /// Whether it loads today. Absent if only the logs know it.
    pub status: Option<Status>,
    /// How often it was used. Absent if the logs cannot show that, as for hooks and for instructions that are always sent.
    pub uses: Option<u64>,
    /// When it was last used, as RFC 3339 text.
    pub last_used: Option<String>,
    /// How often it failed. Of several hooks that fail on one event, Copilot logs only the first.
    pub failures: u64,
    /// How many of those failures were timeouts.
    pub timeouts: u64,
    /// How often a tool call went ahead because this guard gave no answer in time.
    pub calls_let_through: u64,
    /// When it last failed.
    pub last_failed: Option<String>,
    /// The error of that failure.
    pub last_error: Option<String>,
    /// How much text it adds to every request.
    pub prompt_bytes: u64,
}

/// What became of each item in the sessions that ran in the project of `dir`, and what each adds to every request.
///
/// It fails as [`resolve`](crate::resolve) and [`list_sessions`](super::list_sessions) do.
pub fn activity(dir: impl AsRef<Path>, options: &Options) -> Result<Activity> {
    let (state, prompt) = state_with_prompt(dir.as_ref(), options)?;
    let root = &state.roots.root;
    let mut sessions =
        selected(&Options { sessions_in: options.sessions_in.clone().or(Some(root.clone())), ..options.clone() })?;
    sessions.retain(|(_, info)| info.status != SessionStatus::Empty);
    // A clone inside this folder is another project.
    sessions.retain(|(_, info)| {
        options.sessions_in.is_some() || info.git_root.as_ref().is_none_or(|own| locate(&Disk, own) == *root)
    });
    let of_sessions = threads::map(&sessions, options.max_threads, |session| Uses::read(session, &state.mcp_servers));

    let mut table = Table::new(&state, &prompt, sessions.iter().all(|(_, info)| logs_instructions(info)));
    let (period, mut seen) = (Period::of(options)?, HashSet::new());
    let moments = of_sessions.iter().flat_map(|uses| &uses.moments);
    for moment in moments.filter(|moment| moment.id.is_none_or(|id| seen.insert(id)) && period.holds(&moment.time)) {
        table.row_of(&moment.subject).count(moment);
    }
    let mut items = table.rows;
    // Nobody can remove what Copilot ships.
    items.retain(|row| row.path.is_some() || row.uses > Some(0) || row.failures > 0);
    let is_lower_bound = of_sessions.iter().any(|uses| !uses.is_whole);
    items.iter_mut().filter(|row| is_lower_bound && row.uses == Some(0)).for_each(|row| row.uses = None);
    items.sort_by_key(|row| {
        Reverse((row.calls_let_through, row.failures, row.uses == Some(0), row.uses, row.prompt_bytes))
    });
    state.roots.gate().pass(Activity { sessions: sessions.len() as u64, is_lower_bound, items })
}

fn logs_instructions(session: &SessionInfo) -> bool {
    Rules::logs_instructions(session.cli_version.as_ref().and_then(|version| version.parse().ok()).unwrap_or_default())
}

fn item_of(part: PromptPartKind) -> ItemKind {
    match part {
        PromptPartKind::Skill => ItemKind::Skill,
        PromptPartKind::Agent => ItemKind::Agent,
        PromptPartKind::Instructions | PromptPartKind::Import | PromptPartKind::ScopedInstructions => {
            ItemKind::Instructions
        }
    }
}

#[derive(Default)]
struct Table {
    rows: Vec<ItemActivity>,
    /// By real path. A server shares its file with others.
    by_path: HashMap<(ItemKind, PathBuf), usize>,
    by_name: HashMap<(ItemKind, String), usize>,
    /// The row of each subject that the logs have named so far.
    known: HashMap<Subject, usize>,
}

impl Table {
    fn new(state: &State, prompt: &[PromptPart], are_instructions_logged: bool) -> Self {
        let mut bytes = HashMap::<_, u64>::new();
        prompt.iter().for_each(|part| {
            *bytes.entry((item_of(part.kind), &*part.sent_with)).or_default() += part.text.len() as u64
        });
        let display_names: HashMap<_, _> = state.agents.iter().map(|row| (&row.path, &row.display_name)).collect();
        let mut items = state.items();
        // A name in a log means the item that loads.
        items.sort_by_key(|item| item.status != Status::Active);

        let mut table = Self::default();
        for StateItem { kind, name, detail, path, status, .. } in items {
            let (name, can_show_uses) = match (kind, &path) {
                (ItemKind::Skill | ItemKind::Agent | ItemKind::McpServer, _) => (name, true),
                (ItemKind::Instructions, _) => {
                    (name, are_instructions_logged && (!detail.is_empty() || status == Status::OnDemand))
                }
                (ItemKind::Hook, Some(path)) => (state.short_path(path), false),
                _ => continue,
            };
            let real = path.as_ref().filter(|_| kind != ItemKind::McpServer).map(|path| (kind, locate(&Disk, path)));
            if real.is_some_and(|real| *table.by_path.entry(real).or_insert(table.rows.len()) != table.rows.len()) {
                continue;
            }
            let display_name =
                path.as_ref().filter(|_| kind == ItemKind::Agent).and_then(|path| display_names.get(path));
            for name in [&name].into_iter().chain(display_name.copied()) {
                table.by_name.entry((kind, name.clone())).or_insert(table.rows.len());
            }
            let prompt_bytes = path.as_deref().and_then(|path| bytes.get(&(kind, path))).copied().unwrap_or_default();
            let row = ItemActivity::new(Subject { kind, name, path });
            table.rows.push(ItemActivity {
                status: Some(status),
                uses: can_show_uses.then_some(0),
                prompt_bytes,
                ..row
            });
        }
        table
    }

    fn row_of(&mut self, subject: &Subject) -> &mut ItemActivity {
        if let Some(known) = self.known.get(subject) {
            return &mut self.rows[*known];
        }
        let by_path = subject.path.as_ref().and_then(|path| self.by_path.get(&(subject.kind, locate(&Disk, path))));
        // The file of a plugin's skill moves with each version.
        let place = by_path
            .copied()
            .unwrap_or_else(|| *self.by_name.entry((subject.kind, subject.name.clone())).or_insert(self.rows.len()));
        if place == self.rows.len() {
            self.rows.push(ItemActivity::new(subject.clone()));
        }
        self.known.insert(subject.clone(), place);
        &mut self.rows[place]
    }
}

impl ItemActivity {
    fn new(Subject { kind, name, path }: Subject) -> Self {
        let (status, last_used, failures, timeouts, calls_let_through, last_failed, last_error, prompt_bytes) =
            Default::default();
        let uses = (kind != ItemKind::Hook).then_some(0);
        Self {
            kind,
            name,
            path,
            status,
            uses,
            last_used,
            failures,
            timeouts,
            calls_let_through,
            last_failed,
            last_error,
            prompt_bytes,
        }
    }

    fn count(&mut self, Moment { time, failure, .. }: &Moment) {
        let Some(failure) = failure else {
            self.uses = Some(self.uses.unwrap_or_default() + 1);
            self.last_used = self.last_used.take().max(Some(time.clone()));
            return;
        };
        self.failures += 1;
        self.timeouts += u64::from(failure.timed_out);
        self.calls_let_through += u64::from(failure.let_a_call_through);
        if self.last_failed.as_ref() <= Some(time) {
            (self.last_failed, self.last_error) = (Some(time.clone()), Some(failure.message.clone()));
        }
    }
}
