//! What can be told of a session from its `workspace.yaml`, its lock and the two ends of its log.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::log::Log;
use super::period::Period;
use crate::files::{Disk, FileSystem, locate};
use crate::headless::{StreamData, StreamEvent};
use crate::limits::{DEFINITION_BYTES, STREAM_LINE_BYTES};
use crate::secret::Gate;
use crate::syntax::yaml;
use crate::text::Text;
use crate::{Error, Options, Result, threads};

/// Enough for most first and last events.
const END_BYTES: u64 = 4 << 10;

/// One session on this machine.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SessionInfo {
    /// The id to resume it with.
    pub id: String,
    /// The name that its user gave it, or else the start of its first prompt. Secrets are masked.
    pub name: Option<String>,
    /// The folder that it ran in.
    pub cwd: Option<PathBuf>,
    /// The checkout that this folder lay in.
    pub git_root: Option<PathBuf>,
    /// The branch.
    pub branch: Option<String>,
    /// The release of the CLI that started it.
    pub cli_version: Option<String>,
    /// When it was made, as RFC 3339 text.
    pub started: Option<String>,
    /// The time of its last event.
    pub last_active: Option<String>,
    /// How its last run ended.
    pub status: SessionStatus,
    /// Its log, which need not exist.
    pub path: PathBuf,
}

/// How the last run of a session ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SessionStatus {
    /// The CLI shut it down.
    Ended,
    /// Its log just stops, as when the process was killed.
    CutOff,
    /// The process that holds it is still there.
    Open,
    /// It has no event.
    Empty,
    /// Its log cannot be read, or holds something else than events.
    Unreadable,
}

crate::diagnostic::display_as_word!(SessionStatus);

/// The sessions of the options' home, the most recent first. It reads only the ends of each log.
///
/// It fails if the options name no home, or a time that is not one.
pub fn list_sessions(options: &Options) -> Result<Vec<SessionInfo>> {
    let sessions: Vec<_> = selected(options)?.into_iter().map(|(_, info)| info).collect();
    let folders = options.home.iter().chain(&options.sessions_in);
    Gate::of(folders.map(PathBuf::as_path)).pass(sessions)
}

/// The sessions in the options' folder and period, the most recent first.
pub(super) fn selected(options: &Options) -> Result<Vec<(Log, SessionInfo)>> {
    let (period, logs) = (Period::of(options)?, Log::all(options)?);
    let real = |folder: &PathBuf| {
        std::path::absolute(folder).map(|path| locate(&Disk, &path)).map_err(|error| Error::io(folder, &error))
    };
    let folder = options.sessions_in.as_ref().map(real).transpose()?;
    let infos = threads::map(&logs, options.max_threads, SessionInfo::of);
    let is_wanted = |info: &SessionInfo| {
        let (start, end) = (info.started.as_deref().unwrap_or_default(), info.last_active.as_deref());
        folder.as_ref().is_none_or(|folder| info.ran_in(folder)) && period.overlaps(start, end.unwrap_or(start))
    };
    let mut sessions: Vec<_> =
        logs.into_iter().zip(infos).filter_map(|(log, info)| Some((log, info.filter(is_wanted)?))).collect();
    sessions
        .sort_by(|(_, left), (_, right)| (&right.last_active, &right.started).cmp(&(&left.last_active, &left.started)));
    Ok(sessions)
}

impl SessionInfo {
    /// Nothing for a folder that is no session's.
    pub(super) fn of(log: &Log) -> Option<Self> {
        let text = log.own_folder().and_then(|folder| Disk.read(&folder.join("workspace.yaml"), DEFINITION_BYTES).ok());
        let ends = ends_of(log);
        let is_absent = ends.is_err() && log.is_absent();
        (text.is_some() || !is_absent).then_some(())?;
        let workspace = text.and_then(|bytes| yaml::parse(&Text::decode(bytes), 0).ok());
        let field = |key| workspace.as_ref()?.get(key)?.as_str().map(str::to_owned);
        let mut info = Self {
            id: log.id.clone(),
            name: field("name").or_else(|| field("summary")),
            cwd: field("cwd").map(Into::into),
            git_root: field("git_root").map(Into::into),
            branch: field("branch"),
            cli_version: None,
            started: field("created_at"),
            last_active: None,
            status: if is_absent { SessionStatus::Empty } else { SessionStatus::Unreadable },
            path: log.path.clone(),
        };
        match ends {
            Ok([first, last]) if !first.is_empty() || !last.is_empty() => info.take_from(&first, &last),
            Ok(_) if log.path.metadata().is_ok_and(|file| file.len() == 0) => info.status = SessionStatus::Empty,
            _ => {}
        }
        if log.own_folder().is_some_and(is_in_use) {
            info.status = SessionStatus::Open;
        }
        Some(info)
    }

    fn take_from(&mut self, first: &[StreamEvent], last: &[StreamEvent]) {
        if let Some(StreamEvent { data: StreamData::SessionStart { cli_version, cwd, git_root }, timestamp, .. }) =
            first.first()
        {
            self.cli_version.clone_from(cli_version);
            self.cwd = self.cwd.take().or_else(|| cwd.clone());
            self.git_root = self.git_root.take().or_else(|| git_root.clone());
            self.started = self.started.take().or_else(|| timestamp.clone());
        }
        // The `updated_at` of the workspace does not move when a session is resumed.
        self.last_active = last.iter().rev().find_map(|event| event.timestamp.clone());
        self.status = match last.iter().rfind(|event| tells_the_end(event)) {
            Some(StreamEvent { data: StreamData::SessionShutdown { .. }, .. }) => SessionStatus::Ended,
            _ => SessionStatus::CutOff,
        };
    }

    fn ran_in(&self, folder: &Path) -> bool {
        self.cwd.as_ref().is_some_and(|cwd| cwd.starts_with(folder) || locate(&Disk, cwd).starts_with(folder))
    }
}

/// A fork's mark, and the hooks of the session's end, may follow a shutdown.
fn tells_the_end(event: &StreamEvent) -> bool {
    !matches!(
        event.data,
        StreamData::Unknown | StreamData::Forked | StreamData::HookStart { .. } | StreamData::HookEnd { .. }
    )
}

/// It reads more only where an event is long.
fn ends_of(log: &Log) -> std::io::Result<[Vec<StreamEvent>; 2]> {
    let (mut bytes, length) = (END_BYTES, log.path.metadata()?.len());
    loop {
        let [first, last] = log.ends(bytes)?;
        if (!first.is_empty() && last.iter().any(tells_the_end)) || bytes >= length.min(STREAM_LINE_BYTES as u64) {
            return Ok([first, last]);
        }
        bytes *= 8;
    }
}

/// `inuse.PID.lock` stays behind when its process is killed.
fn is_in_use(folder: &Path) -> bool {
    let process_of = |name: &str| name.strip_prefix("inuse.")?.strip_suffix(".lock")?.parse().ok();
    let names = Disk.list(folder).unwrap_or_default();
    names.iter().filter_map(|(name, _)| process_of(name.to_str()?)).any(|process| is_running(process, folder))
}

#[cfg(unix)]
fn is_running(process: i32, _: &Path) -> bool {
    use rustix::process::{Pid, test_kill_process};
    Pid::from_raw(process.max(0)).is_some_and(|process| test_kill_process(process) != Err(rustix::io::Errno::SRCH))
}

/// The CLI keeps this file locked for as long as it runs.
#[cfg(not(unix))]
fn is_running(process: i32, folder: &Path) -> bool {
    match Disk.open(&folder.join(format!("inuse.{process}.hold"))) {
        Ok(file) => file.try_lock_shared().is_err(),
        Err(error) => error.kind() != std::io::ErrorKind::NotFound,
    }
}
