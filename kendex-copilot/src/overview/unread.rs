//! The files that seem meant to give an item of some name, and give none.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use super::why::Sought;
use super::{ItemStory, StateItem};
use crate::files::{FileKind, FileSystem, locate};
use crate::limits::{FILE_BYTES, SEARCHED_ENTRIES};
use crate::locations::{self as at, COPILOTS_OWN, ConfigKind, Layout, Location, Scope};
use crate::{Diagnostic, DiagnosticCode, Severity, State, Status};

/// Where people keep such files for Copilot and for other programs.
const IN_HOME: [&str; 7] =
    [at::CONFIG_FOLDER, ".agents", at::CLAUDE_FOLDER, ".codex", ".config/copilot", ".cursor", ".github"];
const NOT_SEARCHED: [&str; 4] = [".git", "node_modules", "projects", "target"];

pub(super) fn files<'a>(
    state: &'a State,
    files: &dyn FileSystem,
    sought: &Sought,
    all: &[StateItem],
    stories: &[ItemStory],
) -> Vec<Diagnostic> {
    let told: Vec<_> = stories.iter().flat_map(|story| &story.findings).collect();
    let with_items: HashSet<_> = all.iter().filter_map(|item| item.path.as_deref()).collect();
    let mut mentions = HashMap::new();
    let is_sought = |found: &&'a Diagnostic| {
        let Some(path) = &found.path else { return false };
        let is_lost = found.severity == Severity::Error || found.code == DiagnosticCode::UnreadFile;
        let has_no_item = !with_items.contains(&**path);
        sought.path.as_ref().is_some_and(|sought| path.starts_with(sought))
            || found.item.as_ref().is_some_and(|item| item.to_lowercase() == sought.name)
            || (has_no_item && sought.names_file(path))
            || ((stories.is_empty() || (has_no_item && is_lost))
                && *mentions.entry(path).or_insert_with(|| has_key(files, path, sought)))
    };
    let mut findings: Vec<_> =
        state.diagnostics.iter().filter(is_sought).filter(|found| !told.contains(found)).cloned().collect();

    let known = stories
        .iter()
        .filter_map(|story| story.item.path.as_ref())
        .chain(findings.iter().flat_map(|found| &found.path));
    let mut known: HashSet<_> = known.map(|path| locate(files, path)).collect();
    let candidates = sought.path.clone().map_or_else(|| search(state, files, sought, stories), |path| vec![path]);
    // A file that gives other items is read, whatever words it has.
    let unknown =
        candidates.into_iter().filter(|path| !with_items.contains(&**path) && known.insert(locate(files, path)));
    let causes = unknown.filter_map(|path| {
        let of_what_holds_it = of_its_folder(state, &path).or_else(|| of_its_plugin(state, &path));
        of_what_holds_it.or_else(|| of_idle_plugin(state, files, &path)).or_else(|| not_read(state, &path))
    });
    findings.extend(causes);
    if stories.is_empty() && findings.is_empty() {
        findings.extend(only_in_instructions(state, files, sought));
    }
    crate::diagnostic::drop_repeats(&mut findings);
    findings
}

/// A personal folder that `COPILOT_HOME` leaves behind has one finding for all that it holds.
fn of_its_folder(state: &State, path: &Path) -> Option<Diagnostic> {
    let holds_it = |folder: &PathBuf| path.starts_with(folder) && !folder.starts_with(&state.roots.root);
    let mut unread = state.diagnostics.iter().filter(|found| found.code == DiagnosticCode::UnreadFile);
    unread.find(|found| found.path.as_ref().is_some_and(holds_it)).cloned()
}

/// For a file in a plugin that loads, which does not give it.
fn of_its_plugin(state: &State, path: &Path) -> Option<Diagnostic> {
    place_for(path)?;
    let plugin = plugins_apart(state).find(|folder| path.starts_with(folder))?;
    let is_cause = |found: &&Diagnostic| {
        matches!(found.code, DiagnosticCode::Shadowed | DiagnosticCode::UnreadFile)
            && found.path.as_ref().is_some_and(|path| path.starts_with(plugin))
    };
    state.diagnostics.iter().find(is_cause).cloned().or_else(|| {
        let finding = Diagnostic::warning(DiagnosticCode::UnreadFile, "this file's plugin loads, but does not give it");
        Some(finding.in_file(path).with_fix("Move it to the plugin's folder for its kind, or list it in the manifest."))
    })
}

/// The folders of the plugins that load, but for one that is the project itself.
fn plugins_apart(state: &State) -> impl Iterator<Item = &PathBuf> {
    let active = state.plugins.iter().filter(|row| row.status == Status::Active);
    active.map(|row| &row.path).filter(|folder| **folder != state.roots.root)
}

/// People describe an agent or a skill in `AGENTS.md`, and take that for its definition.
fn only_in_instructions(state: &State, files: &dyn FileSystem, sought: &Sought) -> Option<Diagnostic> {
    let mut sent = state.instructions.iter().filter(|row| row.status == Status::Active);
    let row = sent.find(|row| has_word(files, &row.path, sought))?;
    let message =
        "these instructions have that name, but their text defines no agent, skill or hook, and limits no tool";
    let fix = "Give it a file of its own, such as `.github/agents/NAME.agent.md` or `.github/skills/NAME/SKILL.md`.";
    Some(Diagnostic::info(DiagnosticCode::UnknownName, message).in_file(&row.path).with_fix(fix))
}

/// A server in a file that does not parse, or a hook under an unknown event, has no row and no finding of its own.
fn has_key(files: &dyn FileSystem, path: &Path, sought: &Sought) -> bool {
    path.to_string_lossy().contains(".json") && has_word(files, path, sought)
}

fn has_word(files: &dyn FileSystem, path: &Path, sought: &Sought) -> bool {
    let text = String::from_utf8_lossy(&files.read(path, FILE_BYTES).unwrap_or_default()).to_lowercase();
    let mut words = text.split(|letter: char| !letter.is_alphanumeric() && !"-_.".contains(letter));
    words.any(|word| word.trim_end_matches('.') == sought.name)
}

/// Breadth first, so that the bound on it costs only the deepest folders.
fn search(state: &State, files: &dyn FileSystem, sought: &Sought, stories: &[ItemStory]) -> Vec<PathBuf> {
    let roots = &state.roots;
    let in_home = roots.home.iter().flat_map(|home| IN_HOME.map(|folder| home.join(folder)));
    let unread = state.diagnostics.iter().filter(|found| found.code == DiagnosticCode::UnreadFile);
    let stranded = unread.filter_map(|found| found.path.clone()).filter(|path| !path.starts_with(&roots.root));
    let mut pending: VecDeque<_> =
        [roots.root.clone()].into_iter().chain(roots.config_folder.clone()).chain(in_home).chain(stranded).collect();
    // A plugin that loads has much of its own name, and of the names of its items.
    pending.extend(plugins_apart(state).filter(|_| stories.is_empty()).cloned());
    let (mut found, mut entries) = (Vec::new(), 0);
    while let Some(folder) = pending.pop_front().filter(|_| entries < SEARCHED_ENTRIES) {
        let mut names = files.list(&folder).unwrap_or_default();
        names.sort_unstable_by(|left, right| left.0.cmp(&right.0));
        entries += 1 + names.len();
        let is_projects = folder.starts_with(&roots.root) && !folder.ends_with(at::CONFIG_FOLDER);
        let copilots =
            if is_projects && roots.config_folder.as_ref() != Some(&folder) { &[][..] } else { &COPILOTS_OWN };
        for (name, kind) in names {
            let path = folder.join(&name);
            match kind {
                FileKind::Directory if NOT_SEARCHED.iter().chain(copilots).any(|left_out| name == *left_out) => {}
                FileKind::Directory => pending.push_back(path),
                _ => found.extend(is_sought(files, &path, sought).then_some(path)),
            }
        }
    }
    found
}

fn is_sought(files: &dyn FileSystem, path: &Path, sought: &Sought) -> bool {
    match path.ends_with(at::ROOT_MANIFEST.path) {
        true => {
            plugin_around(files, path).is_some_and(|folder| sought.names_file(folder)) || has_key(files, path, sought)
        }
        // A hook goes by its event or its script, which stand inside its file.
        false => place_for(path).is_some() && (sought.names_file(path) || has_key(files, path, sought)),
    }
}

fn plugin_around<'a>(files: &dyn FileSystem, path: &'a Path) -> Option<&'a Path> {
    let has_manifest = |folder: &&Path| {
        at::of(ConfigKind::Plugin, Scope::Plugin).any(|place| files.kind(&place.under(folder)).is_ok())
    };
    // `.claude-plugin` and `.github/plugin` hold the manifest of the folder above them.
    let is_hidden = |folder: &&Path| {
        folder.ends_with(".github/plugin")
            || folder.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    path.ancestors().filter(|folder| !is_hidden(folder)).find(has_manifest)
}

fn of_idle_plugin(state: &State, files: &dyn FileSystem, path: &Path) -> Option<Diagnostic> {
    let plugin = plugin_around(files, path).filter(|folder| state.plugins.iter().all(|row| row.path != *folder))?;
    let message = format!("this is part of the plugin in {}, which is not installed", plugin.display());
    let fix = "Give that folder to `copilot plugin install`, or to `--plugin-dir` for one session.";
    Some(Diagnostic::warning(DiagnosticCode::UnreadFile, message).in_file(path).with_fix(fix))
}

/// Where a file belongs in a project and for a user, if its name or its folder says what it is.
fn place_for(path: &Path) -> Option<[&'static Location; 2]> {
    let name = path.file_name()?.to_str()?.to_lowercase();
    let is_in = |folder: &str| path.ancestors().skip(1).take(2).any(|above| above.ends_with(folder));
    let is_markdown = name.ends_with(".md");
    if Layout::Agents.renamed(&name).is_some() || (is_markdown && (is_in("agents") || is_in("agent"))) {
        Some([&at::PROJECT_AGENTS, &at::USER_AGENTS])
    } else if Layout::Instructions.renamed(&name).is_some() || (is_markdown && is_in("instructions")) {
        Some([&at::SCOPED_INSTRUCTIONS, &at::USER_SCOPED_INSTRUCTIONS])
    } else if is_markdown && (name.starts_with("skill") || ["skills", "commands", "prompts"].into_iter().any(is_in)) {
        Some([&at::PROJECT_SKILLS, &at::USER_SKILLS])
    } else if name.ends_with(".json") && name.trim_start_matches('.').starts_with("mcp") {
        Some([
            if name.starts_with('.') { &at::DOT_MCP_SERVERS } else { &at::PROJECT_MCP_SERVERS },
            &at::USER_MCP_SERVERS,
        ])
    } else {
        (name.ends_with(".json") && is_in("hooks")).then_some([&at::PROJECT_HOOKS, &at::USER_HOOKS])
    }
}

fn not_read(state: &State, path: &Path) -> Option<Diagnostic> {
    let [in_project, for_user] = place_for(path)?;
    let roots = &state.roots;
    let place = path.ancestors().find(|folder| folder.ends_with(in_project.path));
    let project = place.and_then(|place| place.ancestors().nth(in_project.path.split('/').count()));
    let file = match in_project.kind {
        ConfigKind::Skill => "as `NAME/SKILL.md` ",
        ConfigKind::McpServers => "under `mcpServers` ",
        _ => "",
    };
    let fix = match (project, &roots.config_folder) {
        (Some(project), _) if project.starts_with(&roots.root) && !roots.cwd.starts_with(project) => {
            format!("Start Copilot in {}, or put it in the root's `{}`.", project.display(), in_project.path)
        }
        (_, Some(config)) if !path.starts_with(&roots.root) => {
            format!("Put it {file}in {}.", for_user.under(config).display())
        }
        _ => format!("Put it {file}in `{}`.", in_project.path),
    };
    let finding =
        Diagnostic::warning(DiagnosticCode::UnreadFile, "Copilot does not read this file when it starts here");
    Some(finding.in_file(path).with_fix(fix))
}
