//! Whether one rule covers one part of a call. Flags and policy spell their patterns differently.

use std::path::Path;

use url::Url;

use super::command::{Command, CommandLine};
use super::judge::FilePath;
use super::request::Request;
use super::{Judge, Permission, PermissionEffect, PermissionRule, PermissionSource, PermissionSubject as Subject};
use crate::diagnostic::quoted;
use crate::pattern::url::UrlPattern;
use crate::pattern::{glob, wildcard_matches};
use crate::resolve::permissions::managed::MODE_KEY;
use crate::secret::MASK;
use crate::vocabulary::permission::kind_and_argument;

/// The rules with one effect, of the policy or of everything else.
#[derive(Clone, Copy)]
pub(super) struct RuleSet<'a> {
    pub(super) judge: &'a Judge<'a>,
    pub(super) of_policy: bool,
    pub(super) effect: PermissionEffect,
}

impl<'a> RuleSet<'a> {
    pub(super) fn about(self, subject: Subject) -> impl Iterator<Item = &'a PermissionRule> {
        self.judge.state.permission_rules.iter().filter(move |rule| {
            // The policy's starting mode acts as the flag would, and is no rule of its lists.
            let is_listed = rule.source == PermissionSource::Policy && rule.key.as_deref() != Some(MODE_KEY);
            is_listed == self.of_policy && rule.effect == self.effect && rule.subject == subject
        })
    }

    /// The answers for those parts of the call that one of the rules covers.
    pub(super) fn covered_parts(self, request: &Request) -> Vec<Permission> {
        let mut found = match request {
            Request::Shell(line) if line.commands.is_empty() => {
                Vec::from_iter(first(self.about(Subject::Shell), "this line", |_, _| Covers::No))
            }
            Request::Shell(line) => line.commands.iter().filter_map(|command| self.command(command, line)).collect(),
            Request::Read(files) | Request::Write(files) => {
                files.iter().filter_map(|file| self.file(request.subject(), file)).collect()
            }
            Request::Fetch(_) => Vec::new(),
            Request::Mcp { server, tool } => {
                let what = format!("the tool {} of {}", quoted(tool), quoted(server));
                Vec::from_iter(first(self.about(Subject::Mcp), &what, |_, pattern| server_tool(pattern, server, tool)))
            }
        };
        found.extend(request.urls().iter().filter_map(|url| self.url(url)));
        found
    }

    pub(super) fn command(self, called: &Command, line: &CommandLine) -> Option<Permission> {
        first(self.about(Subject::Shell), &quoted(&called.name), |rule, pattern| command(rule, pattern, called, line))
    }

    pub(super) fn file(self, subject: Subject, file: &FilePath) -> Option<Permission> {
        let what = format!("{} {}", if subject == Subject::Read { "reading" } else { "writing" }, file.shown());
        first(self.about(subject), &what, |rule, pattern| path(self.judge, rule, pattern, file))
    }

    pub(super) fn url(self, address: &str) -> Option<Permission> {
        first(self.about(Subject::Url), &shown_url(address), |rule, pattern| url(rule, pattern, address))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Covers {
    No,
    Perhaps,
    Yes,
}

impl From<bool> for Covers {
    fn from(covers: bool) -> Self {
        if covers { Self::Yes } else { Self::No }
    }
}

/// The answer of the first rule that covers `what`, or else of one that may. A rule without a pattern covers all.
pub(super) fn first<'a>(
    rules: impl Iterator<Item = &'a PermissionRule>,
    what: &str,
    covers: impl Fn(&PermissionRule, &str) -> Covers,
) -> Option<Permission> {
    let mut perhaps = None;
    for rule in rules {
        // A pattern whose secret is masked cannot be compared.
        let judge = |pattern: &str| if pattern.contains(MASK) { Covers::Perhaps } else { covers(rule, pattern) };
        match rule.pattern.as_deref().map_or(Covers::Yes, judge) {
            Covers::Yes => return Some(Permission::by(rule, what)),
            Covers::Perhaps => perhaps = perhaps.or(Some(rule)),
            Covers::No => {}
        }
    }
    perhaps.map(|rule| Permission::perhaps_by(rule, what))
}

/// An allowance of a flag sees only the command's name, and one of the policy only its text. A denial sees both, and
/// the whole line too (cases/permissions/shell-allowed, cases/permissions/shell-denied, cases/permissions/policy-allows).
fn command(rule: &PermissionRule, pattern: &str, command: &Command, line: &CommandLine) -> Covers {
    let of_policy = rule.source == PermissionSource::Policy;
    let fits = |text: &str| match pattern.strip_suffix(":*").or(pattern.strip_suffix(" *").filter(|_| of_policy)) {
        Some(start) if text.strip_prefix(start).is_some_and(|rest| rest.is_empty() || rest.starts_with(' ')) => true,
        _ => text == pattern || (of_policy && wildcard_matches(pattern, text)),
    };
    let by_text = match fits(&command.text) {
        true if !command.is_text_exact && !fits(&command.exact_start) => Covers::Perhaps,
        fits => fits.into(),
    };
    match (rule.effect, of_policy) {
        (PermissionEffect::Allow, false) => fits(&command.approved_as).into(),
        (PermissionEffect::Allow, true) => by_text,
        _ => by_text.max((fits(&command.name) || fits(line.text.trim())).into()),
    }
}

/// cases/permissions/paths, cases/permissions/policy-paths
fn path(judge: &Judge<'_>, rule: &PermissionRule, pattern: &str, file: &FilePath) -> Covers {
    let roots = &judge.state.roots;
    let under =
        |folder: &Path, rest: &str| format!("{}/{rest}", globset::escape(&slashed(folder)).trim_end_matches('/'));
    let anywhere = |pattern: &str| format!("**/{}", pattern.trim_start_matches("./"));
    let glob = if rule.source != PermissionSource::Policy {
        if Path::new(pattern).has_root() { pattern.to_owned() } else { anywhere(pattern) }
    } else if pattern.starts_with("//") {
        pattern[1..].to_owned()
    } else if let Some(rest) = pattern.strip_prefix("~/") {
        let Some(home) = &roots.home else { return Covers::Perhaps };
        under(home, rest)
    } else if pattern.contains('/') && !pattern.starts_with("**/") {
        under(&roots.cwd, pattern.trim_start_matches("./").trim_start_matches('/'))
    } else {
        anywhere(pattern)
    };
    let [by_name, by_target] = [&file.named, &file.real].map(|path| glob::matches_whole(&glob, &slashed(path)));
    match rule.effect {
        PermissionEffect::Deny if by_target => Covers::Yes,
        _ if by_name == by_target => by_name.into(),
        _ => Covers::Perhaps,
    }
}

fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

fn url(rule: &PermissionRule, pattern: &str, address: &str) -> Covers {
    // Only in `limitTo` does a bare domain stand for every scheme (cases/permissions/policy-limits-urls).
    let is_domain = rule.effect == PermissionEffect::Only && !pattern.contains([':', '/']);
    match (UrlPattern::new(pattern), Url::parse(address)) {
        (Some(pattern), Ok(url)) if is_domain => pattern.matches_host(url.host_str().unwrap_or_default()).into(),
        (Some(pattern), Ok(url)) => pattern.matches(&url).into(),
        (None, _) => Covers::No,
        (_, Err(_)) => Covers::Perhaps,
    }
}

/// A URL for a message: its path and its query may hold a secret.
pub(super) fn shown_url(address: &str) -> String {
    let origin = Url::parse(address).ok().and_then(|url| Some(format!("{}://{}", url.scheme(), url.host_str()?)));
    origin.map_or("this URL".to_owned(), |origin| format!("this URL of {}", quoted(&origin)))
}

/// cases/permissions/servers
fn server_tool(pattern: &str, server: &str, tool: &str) -> Covers {
    let (named_server, named_tool) = kind_and_argument(pattern);
    (named_server == server && named_tool.is_none_or(|named| named == tool)).into()
}
