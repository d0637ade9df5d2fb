//! What the sandbox makes of a call that the rules have judged (cases/permissions/sandbox-paths).

use super::PermissionDecision::{Allow, Ask, Deny};
use super::command::CommandLine;
use super::judge::FilePath;
use super::request::Request;
use super::{Judge, Permission, PermissionEffect, PermissionFactor, PermissionFactorKind, PermissionSubject};
use crate::resolve::permissions::rule::RuleOrigin;
use crate::secret::MASK;
use crate::shell::{self, Dialect};
use crate::vocabulary::{ToolKind, tool};
use crate::{SandboxAccess, SandboxEnforcement, Status, limits};

pub(super) struct Confined {
    pub(super) answer: Permission,
    /// How the sandbox may still overrule that.
    pub(super) doubt: Option<PermissionFactor>,
    /// Whether Copilot gets as far as to request permission.
    pub(super) is_requested: bool,
}

enum Say {
    Nothing,
    /// It refuses the call before the rules are heard.
    Refuses(Box<Permission>),
    /// It refuses the call once the rules have allowed it.
    RefusesLater(Box<Permission>),
    /// It may refuse the call before the rules are heard.
    MayRefuse(String),
    /// The call fails once it is allowed.
    Breaks(&'static str),
    MayBreak(&'static str),
}

pub(super) fn confine(judge: &Judge<'_>, tool: &str, request: &Request, by_rules: Permission) -> Confined {
    let sandbox = &judge.state.sandbox;
    let doubt = |message: String| {
        Some(PermissionFactor {
            kind: PermissionFactorKind::Sandbox,
            message,
            path: sandbox.path.clone(),
            line: sandbox.line,
        })
    };
    let may_leave = sandbox.allow_bypass && judge.rules_of_session().offers_sandbox_bypass;
    let (answer, doubt, is_requested) = match (say(judge, tool, request), by_rules.decision) {
        (Say::Refuses(refusal) | Say::RefusesLater(refusal), decision) if may_leave => {
            let message = format!("{}, so Copilot asks whether the call may leave it", refusal.message);
            let question = Permission { decision: Ask, message, ..*refusal };
            if decision == Deny { (by_rules, doubt(question.message), true) } else { (question, None, true) }
        }
        (Say::Refuses(refusal), _) => (*refusal, None, false),
        (Say::RefusesLater(refusal), Allow) => (*refusal, None, true),
        (Say::MayRefuse(message), decision) if decision != Deny || may_leave => (by_rules, doubt(message), true),
        (Say::Breaks(cause), Allow) => (Permission::new(Deny, cause), None, true),
        (Say::MayBreak(message), Allow) => (by_rules, doubt(message.into()), true),
        _ => (by_rules, None, true),
    };
    Confined { answer, doubt, is_requested }
}

fn say(judge: &Judge<'_>, name: &str, request: &Request) -> Say {
    const NO_START: &str = "the sandbox is on, and this machine lacks programs that it needs to start a command";
    let sandbox = &judge.state.sandbox;
    let is_search = tool::named(name).is_some_and(|row| row.kind == ToolKind::Search);
    match (request, sandbox.enforcement) {
        (_, SandboxEnforcement::Off | SandboxEnforcement::Ignored) => Say::Nothing,
        _ if request.size() * sandbox.paths.len() > limits::PERMISSION_STEPS => {
            Say::MayRefuse("the sandbox has too many paths to hold against a call of this size".into())
        }
        _ if sandbox.paths.iter().any(|entry| entry.key.is_some() && entry.path.to_string_lossy().contains(MASK)) => {
            Say::MayRefuse("a path of the sandbox holds a masked secret, and so cannot be compared".into())
        }
        (Request::Read(files), _) if is_search => match files
            .iter()
            .find(|file| access(judge, file) == Some(SandboxAccess::Denied))
        {
            // cases/permissions/sandbox-search-after-rules
            Some(file) => match of_files(judge, std::slice::from_ref(file), PermissionSubject::Read) {
                Say::Refuses(refusal) => Say::RefusesLater(refusal),
                other => other,
            },
            None if sandbox.enforcement == SandboxEnforcement::Broken => Say::Breaks(NO_START),
            None if sandbox.can_search == Some(false) => Say::Breaks("the sandbox hides Copilot's own search program"),
            None if sandbox.can_search == Some(true) && files.iter().all(|file| is_readable(judge, file)) => {
                Say::Nothing
            }
            None => Say::MayBreak("the search runs in the sandbox, which may hide its folder or the search program"),
        },
        (Request::Read(files) | Request::Write(files), _) => of_files(judge, files, request.subject()),
        (Request::Shell(_), SandboxEnforcement::Broken) => Say::Breaks(NO_START),
        (Request::Shell(line), SandboxEnforcement::Enforced) if request.only_reads() && stays_inside(judge, line) => {
            Say::Nothing
        }
        (Request::Shell(_), _) => {
            Say::MayBreak("the command runs in the sandbox, which may keep it from a file or a host")
        }
        (Request::Fetch(_), _) if sandbox.limits_network() => {
            Say::MayBreak("the sandbox limits the hosts that can be reached")
        }
        (Request::Mcp { .. }, _) if sandbox.confines_mcp_servers => {
            Say::MayRefuse("the sandbox may keep the server from starting, or from a file or a host".into())
        }
        (Request::Fetch(_) | Request::Mcp { .. }, _) => Say::Nothing,
    }
}

fn of_files(judge: &Judge<'_>, files: &[FilePath], subject: PermissionSubject) -> Say {
    let sandbox = &judge.state.sandbox;
    let is_write = subject == PermissionSubject::Write;
    let is_open =
        |file| if is_write { access(judge, file) == Some(SandboxAccess::Write) } else { is_readable(judge, file) };
    let is_unclear = |file: &FilePath| match access(judge, file) {
        Some(SandboxAccess::Unknown) => true,
        None => !is_write && may_belong_to_skill(judge, file),
        _ => false,
    };
    let Some(file) = files.iter().filter(|file| !is_open(file)).min_by_key(|file| is_unclear(file)) else {
        return Say::Nothing;
    };
    let what = format!("{} {}", if is_write { "writing" } else { "reading" }, file.shown());
    if is_unclear(file) || sandbox.confines_file_tools.is_none() {
        return Say::MayRefuse(format!("the sandbox may refuse {what}"));
    }
    let rule = sandbox.entry_for(&file.real).and_then(|entry| {
        let origin = RuleOrigin::file(entry.source, entry.file.as_deref()?, entry.key.as_deref()?, entry.line?);
        Some(origin.rule(PermissionEffect::Deny, subject, entry.path.to_str()))
    });
    Say::Refuses(Box::new(Permission { rule, ..Permission::new(Deny, format!("the sandbox refuses {what}")) }))
}

/// Copilot opens the folders that it loads skills from.
fn may_belong_to_skill(judge: &Judge<'_>, file: &FilePath) -> bool {
    let skills = judge.state.skills.iter().filter(|skill| skill.status == Status::Active);
    skills.filter_map(|skill| skill.path.ancestors().nth(2)).any(|folder| file.real.starts_with(folder))
}

fn access(judge: &Judge<'_>, file: &FilePath) -> Option<SandboxAccess> {
    judge.state.sandbox.entry_for(&file.real).map(|entry| entry.access)
}

fn is_readable(judge: &Judge<'_>, file: &FilePath) -> bool {
    matches!(access(judge, file), Some(SandboxAccess::Read | SandboxAccess::Write))
}

/// Whether a line that only reads can name nothing that the sandbox hides. Any of its words may be a path.
fn stays_inside(judge: &Judge<'_>, line: &CommandLine) -> bool {
    /// These reach further than their words say.
    const ROAMING: [&str; 3] = ["cd", "gh", "git"];
    let is_plain = |word: String| {
        let may_expand = word.contains(['*', '?', '[', '{', '~', '=']) || (word.starts_with('-') && word.contains('/'));
        !may_expand
            && !ROAMING.contains(&word.as_str())
            && is_readable(judge, &FilePath::new(judge, &judge.state.roots.cwd, &word))
    };
    let script = shell::parse(&line.text, Dialect::Bash);
    let mut words = script
        .commands
        .iter()
        .flat_map(|command| command.words.iter().chain(command.redirections.iter().map(|one| &one.target)));
    words.all(|word| word.literal().is_some_and(is_plain))
}
