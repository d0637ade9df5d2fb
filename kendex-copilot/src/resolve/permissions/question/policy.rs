//! Enterprise policy comes before all else. Once it has a list of rules, no flag or saved approval allows anything.

use super::PermissionDecision as Decision;
use super::PermissionEffect::{self, Allow, Ask, Deny, Only};
use super::PermissionSubject::{Everything, Mcp, Read, Url, Write};
use super::matching::shown_url;
use super::request::Request;
use super::{Judge, Permission, session};

/// None where the policy leaves the call to the session.
pub(super) fn decide(judge: &Judge<'_>, request: &Request) -> Option<Permission> {
    let denials = restricted(judge, Deny, request).into_iter().chain(outside_the_limit(judge, request));
    if let Some(denial) = Permission::of_all(denials) {
        return Some(denial);
    }
    let answer = Permission::of_all(restricted(judge, Ask, request)).or_else(|| allowed_or_asked(judge, request))?;
    // The user's own denial still counts (cases/permissions/policy-beside-denials).
    Some(session::denial(judge, request).unwrap_or(answer))
}

/// A rule for files also sees `cat`, `sed -i` and redirections, and no other command (cases/permissions/policy-paths).
fn restricted(judge: &Judge<'_>, effect: PermissionEffect, request: &Request) -> Vec<Permission> {
    let mut found = judge.policy(effect).covered_parts(request);
    if let Request::Shell(line) = request {
        for (subject, files) in [(Read, &line.paths.read_files), (Write, &line.paths.written_files)] {
            found.extend(files.iter().filter_map(|file| judge.policy(effect).file(subject, file)));
            let rule = judge.policy(effect).about(subject).next().filter(|_| line.paths.has_unclear_files);
            found.extend(rule.map(|rule| Permission::perhaps_by(rule, "a file that the command uses")));
        }
    }
    found
}

/// cases/permissions/policy-limits-urls
fn outside_the_limit(judge: &Judge<'_>, request: &Request) -> Option<Permission> {
    let limit = judge.policy(Only).about(Url).next()?;
    Permission::of_all(request.urls().iter().filter_map(|url| match judge.policy(Only).url(url) {
        None => Some(Permission::by(limit, &shown_url(url))),
        Some(inside) => (inside.decision == Decision::Unknown).then_some(inside),
    }))
}

/// What `allow` names runs, even outside the working folder, and all else asks (cases/permissions/policy-allows).
fn allowed_or_asked(judge: &Judge<'_>, request: &Request) -> Option<Permission> {
    let mut parts: Vec<_> = match request {
        Request::Mcp { .. } => return of_server(judge, request),
        Request::Shell(line) => {
            line.commands.iter().map(|command| judge.policy(Allow).command(command, line)).collect()
        }
        Request::Read(files) | Request::Write(files) => {
            files.iter().map(|file| judge.policy(Allow).file(request.subject(), file)).collect()
        }
        Request::Fetch(_) => Vec::new(),
    };
    parts.extend(request.urls().iter().map(|url| judge.policy(Allow).url(url)));
    let catch_all = judge.policy(Ask).about(Everything).next()?;
    let ask = || Permission::by(catch_all, "every call that its `allow` does not name");
    Some(Permission::of_all(parts.into_iter().map(|part| part.unwrap_or_else(ask))).unwrap_or_else(ask))
}

/// MCP tools are left alone unless a rule names one. Then even those that only read ask (cases/permissions/policy-allows).
fn of_server(judge: &Judge<'_>, request: &Request) -> Option<Permission> {
    let any_rule = [Allow, Ask, Deny].into_iter().find_map(|effect| judge.policy(effect).about(Mcp).next())?;
    Some(judge.policy(Allow).covered_parts(request).pop().unwrap_or_else(|| Permission {
        rule: Some(any_rule.clone()),
        ..Permission::new(Decision::Ask, "the policy has rules for MCP tools, and none of them allows this one")
    }))
}
