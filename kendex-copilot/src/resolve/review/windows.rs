//! What works on Linux and macOS, and not for a teammate on Windows. Commands that cannot start are in `startable`.

use std::path::Path;

use super::Rows;
use crate::diagnostic::quoted;
use crate::locations::{CLAUDE_FOLDER, PROJECT_FOLDER};
use crate::pattern::matcher::Matcher;
use crate::resolve::reader::Reader;
use crate::resolve::windows::{finding, unusable_names};
use crate::resolve::{Context, ResolvedAgent, ResolvedHook, ResolvedMcpServer, Status};
use crate::rules::Rules;
use crate::vocabulary::tool;
use crate::{Diagnostic, shell};

pub(super) fn check(context: &Context<'_>, reader: &mut Reader<'_>, rows: &Rows<'_>) {
    let rules = context.rules;
    if !rules.minds_windows {
        return;
    }
    let hooks =
        rows.hooks.iter().filter(|row| row.status == Status::Active).filter_map(|row| blind_matcher(row, rules));
    let agents = rows.agents.iter().filter(|row| row.status == Status::Active).filter_map(|row| no_shell(row, rules));
    let servers =
        rows.servers.iter().filter(|row| row.status == Status::Active).filter_map(|row| needs_unix(row, rules));
    hooks.chain(agents).chain(servers).for_each(|found| reader.report(found));

    // The folders of skills, agents and the rest are examined while they are walked.
    let root = &context.places.roots.root;
    for folder in [root.clone(), root.join(PROJECT_FOLDER), root.join(CLAUDE_FOLDER)] {
        let listing = reader.list(&folder);
        let names = listing.iter().map(|(name, _)| name.as_str());
        unusable_names(&folder, names, rules).into_iter().for_each(|found| reader.report(found));
    }
}

/// The shell's tool is `powershell` there. Claude's name `Bash` stands for both (cases/windows/shell-tool).
fn blind_matcher(hook: &ResolvedHook, rules: Rules) -> Option<Diagnostic> {
    let pattern = hook.matcher.as_deref().filter(|_| hook.event.is_about_a_tool())?;
    let matcher = Matcher { pattern, event: hook.event, spelling: hook.spelling };
    (matcher.matches("bash") && !matcher.matches("powershell")).then(|| {
        let message =
            format!("on Windows the shell's tool is `powershell`, which the matcher {} misses", quoted(pattern));
        let found = finding(rules, message, "Add `|powershell` to the matcher.").in_file(&hook.path);
        Diagnostic { line: Some(hook.line), ..found.of_item(hook.event.to_string()) }
    })
}

/// cases/windows/shell-tool
fn no_shell(agent: &ResolvedAgent, rules: Rules) -> Option<Diagnostic> {
    let grants_shell = |entry: &str| entry == "*" || tool::granted_by(entry).contains(&"bash");
    let has_one_elsewhere = agent.tools.iter().any(|entry| grants_shell(entry));
    let has_one_there = agent.tools.iter().any(|entry| grants_shell(&tool::with_other_shell(entry)));
    (has_one_elsewhere && !has_one_there).then(|| {
        let message = "on Windows `bash` grants nothing, so this agent has no shell there";
        finding(rules, message, "Add `execute` to its `tools`.").in_file(&agent.path).of_item(&agent.id)
    })
}

fn needs_unix(server: &ResolvedMcpServer, rules: Rules) -> Option<Diagnostic> {
    let command = server.command.as_deref()?;
    let cause = if command.ends_with(".sh") {
        "is a shell script, which Windows does not run"
    } else if ["/bin/", "/usr/", "/opt/"].iter().any(|folder| command.starts_with(folder)) {
        "lies in a folder that Windows does not have"
    } else {
        return None;
    };
    let program = quoted(&shell::program_name(command));
    let message = format!("the program {program} of the server {} {cause}", quoted(&server.name));
    let found =
        finding(rules, message, "Start it through a program that every system has on its PATH, such as `node`.");
    Some(Diagnostic {
        line: server.line,
        ..found.in_file(server.path.as_deref().map(Path::to_owned)?).of_item(&server.name)
    })
}
