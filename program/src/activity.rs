//! What past sessions have done with each item.

use std::path::PathBuf;

use clap::Args;
use kendex_copilot::printable;
use kendex_copilot::sessions::{self, ItemActivity};

use crate::inspect::is_loaded;
use crate::session::Session;
use crate::sessions::{Period, first_rows};
use crate::text::{BAD, Pen, counted, excerpt, minute, table};
use crate::{Answer, Context};

/// Show how often this project's sessions used each skill, agent, server and instruction file, what failed, and what each costs
///
/// `Bytes` is the text that an item adds to every request. A `?` means that the logs cannot show uses, as for hooks.
#[derive(Args)]
pub(crate) struct Activity {
    /// A folder of the project
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// List every item, and not only the first
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    period: Period,
    #[command(flatten)]
    session: Session,
}

impl Activity {
    pub(crate) fn run(self, context: &Context<'_>) -> Answer {
        let activity = sessions::activity(&self.dir, &self.period.limit(self.session.options(context.machine)))?;
        let pen = Pen::from_home(context);
        context.answer(&activity, true, || {
            let shown = first_rows(&activity.items, self.all);
            let alarms = activity
                .items
                .iter()
                .filter_map(|item| Some(pen.paint(&format!("{}: {}", item.name, let_through(item)?), BAD) + "\n\n"));
            let mut text: String = alarms.collect();
            let rows: Vec<_> = shown.iter().map(row).collect();
            text += &table(["Kind", "Name", ">Uses", "Last used", ">Failures", ">Bytes", "Last error"], &rows, &pen);
            text.extend(
                (shown.len() < activity.items.len())
                    .then(|| format!("and {} more, which `--all` lists\n", activity.items.len() - shown.len())),
            );
            text + "\n" + &summary(&activity)
        })
    }
}

fn row(item: &ItemActivity) -> [String; 7] {
    let name = match item.status {
        Some(status) if is_loaded(status) => item.name.clone(),
        Some(status) => format!("{} ({status})", item.name),
        None => format!("{} (only in the logs)", item.name),
    };
    let (uses, error) = (
        item.uses.map_or("?".into(), |uses| uses.to_string()),
        excerpt(&item.last_error.as_deref().unwrap_or_default().replace('\n', " "), 90),
    );
    [
        item.kind.to_string(),
        name,
        uses,
        minute(item.last_used.as_ref()),
        item.failures.to_string(),
        item.prompt_bytes.to_string(),
        error,
    ]
}

fn summary(activity: &sessions::Activity) -> String {
    let unused: Vec<_> =
        activity.items.iter().filter(|item| item.uses == Some(0) && item.status.is_some_and(is_loaded)).collect();
    let (bytes, all): (u64, u64) =
        (unused.iter().map(|item| item.prompt_bytes).sum(), activity.items.iter().map(|item| item.prompt_bytes).sum());
    match activity.sessions {
        0 => {
            format!("No session has run here in the time asked about. These items add {all} bytes to every request.\n")
        }
        _ if activity.is_lower_bound => "A log is damaged, so the true counts may be higher.\n".into(),
        sessions => {
            let (sessions, items) = (counted(sessions as usize, "session"), counted(unused.len(), "item"));
            format!("Never used in {sessions}: {items}, with {bytes} of the {all} bytes that every request carries.\n")
        }
    }
}

fn let_through(item: &ItemActivity) -> Option<String> {
    let times = counted(item.calls_let_through as usize, "time");
    (item.calls_let_through > 0).then(|| format!("A guard timed out {times}, and Copilot ran the call all the same."))
}

/// For `why`. Nothing if the logs show nothing of it.
pub(crate) fn history(item: &ItemActivity, sessions: u64) -> Option<String> {
    let within = format!("in {} here", counted(sessions as usize, "session"));
    let uses = item.uses.map(|uses| match uses {
        0 => format!("It was never used {within}."),
        _ => format!(
            "It was used {} {within}, last at {} UTC.",
            counted(uses as usize, "time"),
            minute(item.last_used.as_ref())
        ),
    });
    let failures = item.last_error.as_ref().map(|error| {
        let subject = if item.uses.is_some() { "It" } else { "A hook of its file" };
        format!(
            "{subject} failed {}, last with: {}",
            counted(item.failures as usize, "time"),
            excerpt(&error.replace('\n', " "), 160)
        )
    });
    let sentences: Vec<_> = [uses, let_through(item), failures].into_iter().flatten().collect();
    (sessions > 0 && !sentences.is_empty()).then(|| printable(&sentences.join(" ")))
}
