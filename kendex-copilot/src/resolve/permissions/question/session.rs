//! The checks of a session without policy, in Copilot's order: folders, denials, then approvals.

use super::PermissionDecision as Decision;
use super::PermissionEffect::{Allow, Deny};
use super::PermissionSubject::{Everything, Folder, Shell, Write};
use super::command::{Command, CommandLine};
use super::command_paths::Reach;
use super::judge::FilePath;
use super::matching::{self, Covers, first};
use super::request::Request;
use super::{Judge, Permission};
use crate::Status;
use crate::diagnostic::quoted;

pub(super) fn decide(judge: &Judge<'_>, request: &Request) -> Permission {
    let folders = Permission::of_all(folder_checks(judge, request));
    let denial = denial(judge, request);
    // Copilot asks about a folder before it looks at a denial (cases/permissions/folder-before-denial).
    match (folders, denial) {
        (Some(folders), Some(_)) if folders.decision != Decision::Allow => folders,
        (_, Some(denial)) => denial,
        (folders, None) => {
            let parts = approvals(judge, request).into_iter().chain(folders);
            Permission::of_all(parts).unwrap_or_else(|| Permission::new(Decision::Allow, "reads need no approval"))
        }
    }
}

pub(super) fn denial(judge: &Judge<'_>, request: &Request) -> Option<Permission> {
    Permission::of_all(judge.session(Deny).covered_parts(request))
}

fn unapproved(what: &str) -> Permission {
    Permission::new(Decision::Ask, format!("nothing allows {what}"))
}

/// `--allow-all-tools` covers URLs too, but no folder (cases/permissions/allow-all-tools).
fn approvals(judge: &Judge<'_>, request: &Request) -> Vec<Permission> {
    if let Some(rule) = judge.session(Allow).about(Everything).next() {
        return vec![Permission::by(rule, "every tool")];
    }
    let mut parts = match request {
        Request::Shell(line) => shell_approvals(judge, line),
        Request::Write(files) => {
            let unapproved = |file: &FilePath| unapproved(&format!("writing {}", file.shown()));
            files
                .iter()
                .map(|file| judge.session(Allow).file(Write, file).unwrap_or_else(|| unapproved(file)))
                .collect()
        }
        Request::Mcp { .. } => vec![judge.session(Allow).covered_parts(request).pop().unwrap_or_else(|| {
            Permission::unknown("nothing allows this tool, so it asks unless its server marks it with `readOnlyHint`")
        })],
        Request::Read(_) | Request::Fetch(_) => Vec::new(),
    };
    let of_url = |url: &String| judge.session(Allow).url(url).unwrap_or_else(|| unapproved(&matching::shown_url(url)));
    parts.extend(request.urls().iter().map(of_url));
    parts
}

/// Each command of the line needs its own approval (cases/permissions/shell-allowed).
fn shell_approvals(judge: &Judge<'_>, line: &CommandLine) -> Vec<Permission> {
    let for_all = |subject, what| {
        first(judge.session(Allow).about(subject), what, |_, _| Covers::No).unwrap_or_else(|| unapproved(what))
    };
    let of_command = |command: &Command| match command.is_read_only {
        true => Permission::new(
            Decision::Allow,
            format!("Copilot takes {} for a command that only reads", quoted(&command.name)),
        ),
        false => {
            judge.session(Allow).command(command, line).unwrap_or_else(|| unapproved(&quoted(&command.approved_as)))
        }
    };
    let mut parts: Vec<_> = line.commands.iter().map(of_command).collect();
    if parts.is_empty() {
        parts.push(for_all(Shell, "a line without a command"));
    }
    // Only an approval of every write covers a redirection (cases/permissions/redirections).
    if line.redirects_to_file {
        parts.push(for_all(Write, "a redirection to a file"));
    }
    parts
}

/// cases/permissions/folders
fn folder_checks(judge: &Judge<'_>, request: &Request) -> Vec<Permission> {
    if let Some(rule) = judge.session(Allow).about(Folder).find(|rule| rule.pattern.is_none()) {
        // It is named only where a path needed it, so that the tool's own rule is the answer otherwise.
        let was_needed = reached_folders(judge, request).iter().any(|check| check.decision != Decision::Allow);
        return Vec::from_iter(was_needed.then(|| Permission::by(rule, "every folder")));
    }
    reached_folders(judge, request)
}

fn reached_folders(judge: &Judge<'_>, request: &Request) -> Vec<Permission> {
    match request {
        Request::Read(files) => {
            files.iter().map(|file| skill_file(judge, file).unwrap_or_else(|| folder(judge, file))).collect()
        }
        Request::Write(files) => files.iter().map(|file| folder(judge, file)).collect(),
        Request::Shell(line) => line.paths.reaches.iter().map(|reach| reached(judge, reach)).collect(),
        Request::Fetch(_) | Request::Mcp { .. } => Vec::new(),
    }
}

fn reached(judge: &Judge<'_>, reach: &Reach) -> Permission {
    let Reach::OneOf(readings) = reach else {
        return Permission::unknown("a path in the command depends on what the library cannot see");
    };
    let mut checks = readings.iter().map(|file| folder(judge, file));
    match checks.next() {
        Some(check) if checks.all(|other| other.decision == check.decision) => check,
        _ => Permission::unknown("the library cannot tell from which folder Copilot reads a path in the command"),
    }
}

fn folder(judge: &Judge<'_>, file: &FilePath) -> Permission {
    let holds_it = |_: &_, folder: &str| file.real.starts_with(folder).into();
    let open = judge.session(Allow).about(Folder).filter(|rule| rule.pattern.is_some());
    first(open, &format!("reaching {}", file.shown()), holds_it).unwrap_or_else(|| {
        let sessions = judge.state.roots.config_folder.as_ref().map(|config| config.join("session-state"));
        if sessions.is_some_and(|sessions| file.named.starts_with(sessions)) {
            return Permission::unknown("a session may reach its own folder, and the library does not know its id");
        }
        Permission::new(Decision::Ask, format!("{} is outside the allowed folders", file.shown()))
    })
}

/// The model may read the files of a skill, wherever that is (cases/permissions/folders).
fn skill_file(judge: &Judge<'_>, file: &FilePath) -> Option<Permission> {
    let bundles =
        judge.state.skills.iter().filter(|skill| skill.status == Status::Active && skill.path.ends_with("SKILL.md"));
    let mut folders = bundles.filter_map(|skill| skill.path.parent());
    folders
        .any(|folder| file.real.starts_with(folder))
        .then(|| Permission::new(Decision::Allow, "the file belongs to a skill"))
}
