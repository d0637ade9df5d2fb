//! The facts about hooks that run: which cannot start, and which repeat another.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::hooks::HookSource;
use super::reader::Reader;
use super::startable::{HookObstacle, HookStart, Obstacle};
use super::{Context, ResolvedHook};
use crate::model::{CommandHook, HookEntry, HttpHook, is_only_a_shell};
use crate::resolve::facts::{Fact, Harm, Site};
use crate::vocabulary::tool;
use crate::{HookEvent, Span};

pub(super) struct HookChecks<'a> {
    context: &'a Context<'a>,
    /// The first hook that does each thing, with any command of its own for Windows.
    actions: HashMap<Action, (ResolvedHook, Option<String>)>,
    /// The first hook that starts each script, in Claude Code's settings or outside them.
    scripts: HashMap<(HookEvent, PathBuf, bool), ResolvedHook>,
    /// By file and cause. The hooks that are installed in a plugin share a file, so there the hook's name counts too.
    failures: IndexMap<(PathBuf, Option<String>, String), Vec<Failed>>,
}

/// A hook that cannot start.
struct Failed {
    site: Site,
    obstacle: Obstacle,
    harm: Harm,
    only_on_windows: bool,
    /// Whether its failure stops tool calls.
    is_grave: bool,
}

/// What a command hook does. Two hooks with equal actions do the same work.
#[derive(PartialEq, Eq, Hash)]
struct Action {
    event: HookEvent,
    command: String,
    args: Vec<String>,
    cwd: Option<String>,
    env: Vec<(String, String)>,
    /// The folder of its file, where the command depends on that.
    folder: Option<PathBuf>,
    agent: Option<String>,
    plugin: Option<String>,
}

impl<'a> HookChecks<'a> {
    pub(super) fn new(context: &'a Context<'a>) -> Self {
        Self { context, actions: HashMap::new(), scripts: HashMap::new(), failures: IndexMap::new() }
    }

    pub(super) fn check(
        &mut self,
        reader: &mut Reader<'_>,
        source: &HookSource,
        row: &ResolvedHook,
        entry: &HookEntry,
        span: Span,
    ) {
        if let Some((obstacle, only_on_windows)) = self.obstacle(reader, source, entry) {
            self.note_failure(row, entry, obstacle, only_on_windows, span);
        }
        let scripts = self.scripts_of(reader, source, entry);
        let repetition = self.repetition(row, entry).or(self.twin_by_script(row, &scripts));
        let mismatch = mismatch(reader, row, entry, &scripts);
        for fact in [Some(Fact::RunningHook(row.clone().into())), repetition, mismatch].into_iter().flatten() {
            reader.note(Site::file(&row.path).at(span), fact);
        }
    }

    /// Notes the hooks that cannot start. Those of a file with one cause get one warning, but each that denies calls has
    /// its own, so that a baseline cannot hide a new one.
    pub(super) fn finish(self, reader: &mut Reader<'_>) {
        for mut hooks in self.failures.into_values() {
            let worst = hooks.iter().position(|hook| hook.is_grave).unwrap_or_default();
            hooks[..=worst].rotate_right(1);
            for (index, Failed { site, obstacle, harm, only_on_windows, is_grave }) in hooks.into_iter().enumerate() {
                if index == 0 || (is_grave && !only_on_windows) {
                    let obstacle = obstacle.at(&site, reader);
                    reader.note(site, Fact::HookCannotStart { obstacle, harm, only_on_windows });
                } else if !only_on_windows {
                    reader
                        .note(site, Fact::HookCannotStartEither { cause: obstacle.cause, advice: obstacle.fix, harm });
                }
            }
        }
    }

    /// What keeps the hook from starting, and whether it does so only for a teammate on Windows.
    fn obstacle(
        &self,
        reader: &mut Reader<'_>,
        source: &HookSource,
        entry: &HookEntry,
    ) -> Option<(HookObstacle, bool)> {
        let start = match entry {
            HookEntry::Command(hook) => HookStart::new(self.context, source, hook),
            HookEntry::Http(hook) => return Some((self.http_failure(hook)?, false)),
            _ => return None,
        };
        match (start.obstacle(reader), self.context.rules) {
            (None, rules) if rules.minds_windows && !rules.is_windows => {
                Some((start.obstacle_on_windows(reader)?, true))
            }
            (here, _) => Some((here?, false)),
        }
    }

    fn note_failure(
        &mut self,
        row: &ResolvedHook,
        entry: &HookEntry,
        found: HookObstacle,
        only_on_windows: bool,
        span: Span,
    ) {
        let harm = match found.fails_the_hook {
            true if row.event.fails_closed() => Harm::DeniesCalls,
            true => Harm::NeverRuns,
            false => Harm::WorkUndone,
        };
        let is_grave = if only_on_windows { row.event.fails_closed() } else { harm == Harm::DeniesCalls };
        let name = entry.installed_as().filter(|_| !only_on_windows);
        let cause = (row.path.clone(), name.map(Into::into), found.obstacle.cause.clone());
        let site = Site::file(&row.path).at(span).of_item(row.event.to_string());
        let failed = Failed { site, obstacle: found.obstacle, harm, only_on_windows, is_grave };
        self.failures.entry(cause).or_default().push(failed);
    }

    fn http_failure(&self, hook: &HttpHook) -> Option<HookObstacle> {
        let url = url::Url::parse(&hook.url).ok()?;
        let is_loopback = matches!(url.host_str()?, "localhost" | "127.0.0.1" | "[::1]");
        let refused = is_loopback && url.scheme() == "http" && !self.context.loopback_hooks();
        let obstacle =
            Obstacle::new("Copilot sends no plain http to this machine", "Set COPILOT_HOOK_ALLOW_LOCALHOST=1.");
        refused.then_some(HookObstacle { obstacle, fails_the_hook: true })
    }

    fn repetition(&mut self, row: &ResolvedHook, entry: &HookEntry) -> Option<Fact> {
        let (HookEntry::Command(CommandHook { cwd, env, windows, powershell, .. }), Some(command)) =
            (entry, &row.command)
        else {
            return None;
        };
        // Such hooks differ in the `command` that they hide, which has its own finding.
        if row.args.is_empty() && is_only_a_shell(command) {
            return None;
        }
        // One text means different programs where it depends on the place of its file.
        let is_local = ["COPILOT_HOOK_DIR", "PLUGIN_ROOT"].iter().any(|variable| command.contains(variable));
        let mut env: Vec<_> =
            env.iter().flat_map(|env| env.iter()).map(|(name, value)| (name.into(), value.clone())).collect();
        env.sort_unstable();
        let action = Action {
            event: row.event,
            command: command.clone(),
            args: row.args.clone(),
            cwd: cwd.clone().filter(|cwd| row.plugin.is_some() || !["", ".", "./"].contains(&cwd.as_str())),
            env,
            folder: row.path.parent().filter(|_| is_local).map(Into::into),
            agent: row.agent.clone(),
            plugin: row.plugin.clone(),
        };
        let for_windows = windows.as_ref().or(powershell.as_ref());
        let Some((first, firsts_for_windows)) = self.actions.get(&action) else {
            self.actions.insert(action, (row.clone(), for_windows.cloned()));
            return None;
        };
        // Hooks that do their work on Windows may share a command that does nothing elsewhere.
        let differ_on_windows = for_windows.zip(firsts_for_windows.as_ref()).is_some_and(|(one, other)| one != other);
        (overlap(first, row) && !differ_on_windows).then(|| {
            match is_in_claudes_settings(first) == is_in_claudes_settings(row) {
                true => Fact::HookRepeated { event: row.event, first: first.path.clone(), line: first.line },
                false => for_each_program(first, row),
            }
        })
    }

    fn scripts_of(&self, reader: &mut Reader<'_>, source: &HookSource, entry: &HookEntry) -> Vec<PathBuf> {
        let HookEntry::Command(hook) = entry else { return Vec::new() };
        let mut files = HookStart::new(self.context, source, hook).files();
        files.retain(|file| match file.extension() {
            Some(_) => file.to_str().and_then(crate::shell::script_ending).is_some(),
            None => reader.first_bytes(file, 2).is_some_and(|start| start == b"#!"),
        });
        files.sort_unstable();
        files.dedup();
        files
    }

    fn twin_by_script(&mut self, row: &ResolvedHook, scripts: &[PathBuf]) -> Option<Fact> {
        // A hook of Claude Code's that names Copilot knows that both run it.
        if row.plugin.is_some() || row.agent.is_some() || (is_in_claudes_settings(row) && names_copilot(row)) {
            return None;
        }
        for script in scripts {
            self.scripts.entry((row.event, script.clone(), is_in_claudes_settings(row))).or_insert_with(|| row.clone());
        }
        let mut twins = scripts
            .iter()
            .filter_map(|script| self.scripts.get(&(row.event, script.clone(), !is_in_claudes_settings(row))));
        twins.find(|first| overlap(first, row)).map(|first| for_each_program(first, row))
    }
}

/// The hooks that we install get their payload through an adapter, or were declared for it.
fn mismatch(reader: &mut Reader<'_>, row: &ResolvedHook, entry: &HookEntry, scripts: &[PathBuf]) -> Option<Fact> {
    let mut text = row.command.clone().filter(|_| entry.installed_as().is_none())?;
    // What its entry sets counts as what its script sets.
    text.extend(row.variables.iter().map(|name| format!("\n{name}=")));
    // The script for another platform may get right what this one does not.
    let words = [&text].into_iter().chain(&row.args).cloned().collect::<String>();
    let is_run_here = |script: &&PathBuf| words.contains(&*script.file_name().unwrap_or_default().to_string_lossy());
    for script in scripts.iter().filter(is_run_here) {
        let code = reader.peek(script).filter(|code| !imports_a_neighbour(reader, script, code))?;
        text.push('\n');
        text.push_str(&code);
    }
    // A server's tools have arguments of their own.
    let sees_built_in_tools =
        || row.own_matcher().is_none_or(|matcher| tool::runtime_tools().any(|tool| matcher.matches(tool)));
    super::hook_script::mismatch(&text, row.event, row.spelling, crate::model::is_claudes(Some(&row.path)))
        .filter(|fact| !matches!(fact, Fact::HookMisreadsCall { .. }) || sees_built_in_tools())
}

/// Python finds a module beside the script by its bare name, and a part of the work may be there.
fn imports_a_neighbour(reader: &mut Reader<'_>, script: &Path, code: &str) -> bool {
    let lines = code.lines().filter_map(|line| line.strip_prefix("import ").or(line.strip_prefix("from ")));
    let modules = lines.filter_map(|rest| rest.split([' ', ',', '.']).next()).take(crate::limits::COMMAND_WORDS_OPENED);
    script.extension().is_some_and(|ending| ending == "py")
        && modules.map(|module| script.with_file_name(format!("{module}.py"))).any(|file| reader.exists(&file))
}

fn is_in_claudes_settings(row: &ResolvedHook) -> bool {
    row.path.parent().is_some_and(|folder| folder.ends_with(crate::locations::CLAUDE_FOLDER))
}

fn names_copilot(row: &ResolvedHook) -> bool {
    let names_it = |word: &str| !word.contains(['/', '\\']) && word.to_ascii_lowercase().contains("copilot");
    row.command.iter().chain(&row.args).flat_map(|text| text.split(' ')).any(names_it)
}

fn for_each_program(first: &ResolvedHook, second: &ResolvedHook) -> Fact {
    let (claudes, copilots) = if is_in_claudes_settings(first) { (first, second) } else { (second, first) };
    Fact::HookForEachProgram {
        event: first.event,
        other: first.path.clone(),
        line: first.line,
        copilots: copilots.path.clone(),
        names_its_caller: names_copilot(copilots) && !names_copilot(claudes),
    }
}

fn overlap(first: &ResolvedHook, second: &ResolvedHook) -> bool {
    let (Some(one), Some(other)) = (first.own_matcher(), second.own_matcher()) else { return true };
    let matchers = [one, other];
    let are_names = matchers.iter().all(|matcher| matcher.names().is_some());
    one.pattern == other.pattern
        || (are_names && tool::runtime_tools().any(|tool| matchers.iter().all(|matcher| matcher.matches(tool))))
}
