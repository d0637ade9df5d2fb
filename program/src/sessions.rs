//! Past sessions, and the tokens that they have used.

use std::collections::HashMap;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use kendex_copilot::Options;
use kendex_copilot::headless::TokenUsage;
use kendex_copilot::sessions::{SessionInfo, SessionUsage, list_sessions, session_usage};

use crate::text::{Pen, counted, excerpt, minute, table};
use crate::{Answer, Context};

/// How many rows a table has unless all are asked for.
const ROWS: usize = 20;

/// List Copilot's past sessions on this machine, with their model calls and tokens
///
/// Times are in UTC. A `+` after a number means that the log cannot tell all, so the true figure may be higher.
#[derive(Args)]
pub(crate) struct Sessions {
    /// Only those that ran in this folder or below it
    dir: Option<PathBuf>,
    /// Give only the totals, with a row for each of these
    #[arg(long)]
    by: Option<Grouping>,
    /// List every session, and not only the latest
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    period: Period,
}

#[derive(Args)]
pub(crate) struct Period {
    /// Only what happened from this time on, in UTC, such as 2027-01-31
    #[arg(long, value_name = "TIME")]
    since: Option<String>,
    /// Only what happened before this time
    #[arg(long, value_name = "TIME")]
    until: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Grouping {
    Session,
    Model,
    Day,
}

impl Period {
    pub(crate) fn limit(self, mut options: Options) -> Options {
        (options.since, options.until) = (self.since, self.until);
        options
    }
}

impl Sessions {
    pub(crate) fn run(self, context: &Context<'_>) -> Answer {
        let mut options = self.period.limit(context.machine.clone());
        options.sessions_in = self.dir;
        let (pen, usage) = (Pen::from_home(context), || session_usage(&options));
        let Some(grouping) = self.by else {
            let sessions = list_sessions(&options)?;
            let usage = (!context.json).then(usage).transpose()?;
            return context.answer(&sessions, true, || {
                usage.map(|usage| list(&sessions, &usage, self.all, &pen)).unwrap_or_default()
            });
        };
        let usage = usage()?;
        let (title, groups) = match grouping {
            Grouping::Session => ("Session", &usage.by_session),
            Grouping::Model => ("Model", &usage.by_model),
            Grouping::Day => ("Day", &usage.by_day),
        };
        let row = |group: &TokenUsage| {
            let [calls, input, cached, output] = figures(group);
            [
                if group.name.is_empty() { "(not logged)".into() } else { group.name.clone() },
                calls,
                input,
                cached,
                output,
            ]
        };
        let rows: Vec<_> = groups.iter().map(row).collect();
        context.answer(&usage, true, || {
            table([title, ">Calls", ">Input", ">Cached", ">Output"], &rows, &pen) + &total(&usage)
        })
    }
}

fn list(sessions: &[SessionInfo], usage: &SessionUsage, all: bool, pen: &Pen) -> String {
    if sessions.is_empty() {
        return "There is no session, or none in the folder and the time asked about.\n".into();
    }
    let by_id: HashMap<_, _> = usage.by_session.iter().map(|group| (&group.name, group)).collect();
    let row = |session: &SessionInfo| {
        let [calls, input, ..] = figures(by_id.get(&session.id).copied().unwrap_or(&TokenUsage::default()));
        let folder = session.cwd.as_ref().map(|cwd| pen.path(cwd)).unwrap_or_default();
        let (release, name) =
            (session.cli_version.clone().unwrap_or_default(), excerpt(session.name.as_deref().unwrap_or_default(), 40));
        [
            session.id.chars().take(8).collect(),
            minute(session.last_active.as_ref()),
            session.status.to_string(),
            release,
            calls,
            input,
            folder,
            name,
        ]
    };
    let rows: Vec<_> = first_rows(sessions, all).iter().map(row).collect();
    let more = (rows.len() < sessions.len())
        .then(|| format!("and {} more, which `--all` lists\n", sessions.len() - rows.len()));
    table(["Session", "Last active", "Status", "Release", ">Calls", ">Input", "Folder", "Name"], &rows, pen)
        + &more.unwrap_or_default()
        + &total(usage)
}

fn figures(usage: &TokenUsage) -> [String; 4] {
    let more = if usage.is_lower_bound { "+" } else { "" };
    [usage.model_calls, usage.input_tokens, usage.cached_tokens, usage.output_tokens]
        .map(|number| format!("{number}{more}"))
}

fn total(usage: &SessionUsage) -> String {
    let SessionUsage { input_tokens, cached_tokens, output_tokens, .. } = usage;
    let (start, calls) =
        (if usage.is_lower_bound { "At least" } else { "In all" }, counted(usage.model_calls as usize, "model call"));
    format!(
        "\n{start} {calls}, with {input_tokens} input tokens ({cached_tokens} of them cached) and {output_tokens} output tokens.\n"
    )
}

pub(crate) fn first_rows<T>(rows: &[T], all: bool) -> &[T] {
    rows.get(..ROWS).filter(|_| !all).unwrap_or(rows)
}
