//! The story of one item.

use std::collections::HashMap;
use std::path::PathBuf;

use clap::Args;
use kendex_copilot::check::format_findings;
use kendex_copilot::sessions::activity;
use kendex_copilot::{Diagnostic, ItemKind, ItemStory, Origin, Severity, State, StateItem, Status, printable};
use serde_json::json;

use crate::inspect::{loads, name, place, style};
use crate::session::{Session, state_in};
use crate::text::{BOLD, Pen};
use crate::{Answer, Context};

/// Say whether one skill, agent, hook, server or plugin loads and works, and what to do if not
///
/// For a name that nothing has, it gives the nearest names, and the files of that name that Copilot does not read.
/// It exits 0 if an item of the name works, and 1 if none does.
#[derive(Args)]
pub(crate) struct Why {
    /// The item's name, a hook's event or script, or the path of a file or a folder
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    name: String,
    /// The folder in which Copilot is started
    #[arg(default_value = ".")]
    dir: PathBuf,
    #[command(flatten)]
    session: Session,
}

impl Why {
    pub(crate) fn run(self, context: &Context<'_>) -> Answer {
        let options = self.session.options(context.machine);
        let state = state_in(&self.dir, &options)?;
        let why = state.why(&self.name)?;
        let pen = Pen::new(context, &state.roots.cwd);
        let lost = lost_settings(&state);
        let findings = |findings| format_findings(findings, &state.roots, &style(context, true));
        // Without a home folder there are no logs.
        let past = activity(&self.dir, &options).ok();
        let rows: HashMap<_, _> = past
            .iter()
            .flat_map(|past| &past.items)
            .map(|row| (identity(row.kind, &row.name, &row.path), row))
            .collect();
        let row_of = |item: &StateItem| rows.get(&identity(item.kind, &item.name, &item.path)).copied();
        let history = |item: &StateItem| crate::activity::history(row_of(item)?, past.as_ref()?.sessions);
        let data = json!({"items": why.items, "files": why.files, "nearest": why.nearest, "activity": Vec::from_iter(why.items.iter().map(|story| row_of(&story.item)))});
        context.answer(&data, why.items.iter().any(|story| story.works), || {
            let mut text: String = why
                .items
                .iter()
                .map(|one| story(one, history(&one.item), &pen) + "\n" + &findings(&one.findings))
                .collect();
            if why.items.is_empty() {
                text += &format!("Copilot has nothing called `{}` here.\n", printable(&self.name));
                text += &where_it_looks(&state);
            }
            text += &findings(&why.files);
            text += &nearest(&why.nearest, &pen);
            if why.items.is_empty() && why.files.is_empty() && !lost.is_empty() {
                text += &format!("These settings may have named it:\n\n{}", findings(&lost));
            }
            text.trim_end().to_owned() + "\n"
        })
    }
}

/// People install under one home folder and start Copilot under another, as with `sudo` or WSL.
fn where_it_looks(state: &State) -> String {
    let own = state.roots.config_folder.iter().map(|folder| format!(", and your own in {}", folder.display()));
    let line = format!("It reads the project's files in {}{}.", state.roots.root.display(), own.collect::<String>());
    format!("{}\n\n", printable(&line))
}

/// The hooks of one file share a row of the activity.
fn identity(kind: ItemKind, name: &str, path: &Option<PathBuf>) -> (ItemKind, String, Option<PathBuf>) {
    (kind, if kind == ItemKind::Hook { "" } else { name }.into(), path.clone())
}

fn story(story: &ItemStory, history: Option<String>, pen: &Pen) -> String {
    let ItemStory { item, works, remarks, advice, .. } = story;
    let verdict = match &item.reason {
        Some(reason) if item.kind == ItemKind::Agent && item.status == Status::Disabled && item.path.is_some() => {
            format!("only when you pick it: {}", printable(&reason.message))
        }
        Some(reason) if loads(item) => printable(&reason.message),
        Some(reason) => format!("no, it is {}: {}", item.status, printable(&reason.message)),
        None => "yes".into(),
    };
    let mut rows = vec![("Found", place(item, pen) + &origin(item)), ("Loads", verdict)];
    let decider = item.reason.as_ref().and_then(|reason| Some(pen.place(reason.path.as_ref()?, reason.line)));
    rows.extend(decider.map(|file| ("Decided by", file)));
    if loads(item) {
        let verdict = match item.kind {
            _ if !works => "not as it is written",
            ItemKind::Hook | ItemKind::McpServer | ItemKind::LspServer | ItemKind::Extension => {
                "its configuration is sound, but it was not run, so its program may still fail"
            }
            _ => "nothing in its files stands in the way",
        };
        rows.push(("Works", verdict.into()));
    }
    rows.extend(remarks.iter().map(|remark| ("Use", printable(remark))));
    rows.extend(history.map(|history| ("History", history)));
    rows.extend(advice.iter().map(|advice| ("To do", printable(advice))));
    let title = format!("{} {}\n", pen.mark(*works), pen.paint(&format!("{} {}", item.kind, name(item)), BOLD));
    rows.iter().fold(title, |text, (label, value)| text + &format!("  {:11} {value}\n", format!("{label}:")))
}

fn origin(item: &StateItem) -> String {
    match (&item.plugin, item.origin) {
        (Some(plugin), _) => format!(", of the plugin {}", printable(plugin)),
        (_, Some(Origin::Project)) => ", the project's".into(),
        (_, Some(Origin::User)) => ", your own".into(),
        (_, Some(Origin::ProjectList)) => ", in a folder that the project's settings list".into(),
        (_, Some(Origin::UserList)) => ", in a folder that your settings list".into(),
        (_, Some(Origin::Environment)) => ", in a folder that an environment variable names".into(),
        (_, Some(Origin::Policy)) => ", of enterprise policy".into(),
        _ => String::new(),
    }
}

fn nearest(items: &[StateItem], pen: &Pen) -> String {
    let rows = items.iter().map(|item| format!("  {} {}  {}\n", item.kind, printable(&item.name), place(item, pen)));
    if items.is_empty() { String::new() } else { format!("The nearest names are:\n{}\n", rows.collect::<String>()) }
}

/// Settings that Copilot drops or skips take the folders and the plugins that they name with them.
fn lost_settings(state: &State) -> Vec<Diagnostic> {
    let is_settings = |path: &PathBuf| {
        ["settings.json", "settings.local.json", "config.json"].iter().any(|name| path.ends_with(name))
    };
    let is_lost =
        |found: &&Diagnostic| found.severity != Severity::Info && found.path.as_ref().is_some_and(is_settings);
    state.diagnostics.iter().filter(is_lost).cloned().collect()
}
