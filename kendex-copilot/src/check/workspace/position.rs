//! What stands at a position, with all that the file's project knows of it.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::RepositoryWorkspace;
use crate::checkout::CheckedKind;
use crate::editor::{DocumentKind, Nameable, PositionInfo, describe_among};
use crate::files::{FileKind, FileSystem, locate};
use crate::limits::FILE_BYTES;
use crate::locations::{Layout, PROJECT_FOLDER, SKILL_FILE};
use crate::paths::normalize;
use crate::resolve::exact_state_in;
use crate::syntax::json::{self, Dialect};
use crate::{ItemStory, Result, State, StateItem};

/// For hover, completion and going to a definition.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ProjectPosition {
    /// The key or value. Its completions include the project's skills, agents and servers. Absent in a body or a comment.
    pub word: Option<PositionInfo>,
    /// The item that the position lies in, and whether it loads on this machine. Absent if Copilot finds none there.
    pub item: Option<ItemStory>,
    /// The items that the word names.
    pub named: Vec<StateItem>,
    /// The file that the word names, such as a hook's script.
    pub file: Option<PathBuf>,
    /// If the position is on a setting that loses to another file's, that file.
    pub overruled_by: Option<PathBuf>,
}

impl RepositoryWorkspace {
    /// What stands at a position of a file, or nothing if the file is none of Copilot's. Both numbers count from 1.
    pub fn describe_position(
        &mut self,
        path: impl AsRef<Path>,
        line: u32,
        utf16_column: u32,
    ) -> Result<Option<ProjectPosition>> {
        let path = locate(self.own.view().0, &self.own.view().1.join(path));
        let Some(kind) = self.own.document_kind(&path)?.or_else(|| kind_by_name(&path)) else { return Ok(None) };
        let state = self.session_of(&path)?.masked(self.options.max_threads)?;
        let (files, ..) = self.own.view();
        let text = String::from_utf8_lossy(&files.read(&path, FILE_BYTES).unwrap_or_default()).into_owned();

        let mut nameable = Nameable::all_of(&state);
        let word = describe_among(kind, &text, line, utf16_column, &nameable);
        let written = word
            .as_ref()
            .and_then(|word| Some((word, text.get(word.span.start.offset as usize..word.span.end.offset as usize)?)));
        nameable.retain(|one| {
            written.is_some_and(|(word, written)| one.is_named_by(written, kind, &word.path, word.is_key))
        });
        let file = written.filter(|(word, _)| !word.is_key).and_then(|(word, written)| {
            let folders = starting_folders(&text, word, &path, &state);
            named_file(files, written, utf16_column.saturating_sub(word.span.start.utf16_column) as usize, &folders)
        });
        let stories =
            state.stories_in(&path).into_iter().filter(|story| story.item.line.is_none_or(|start| start <= line));
        // An agent's own hooks and servers start later in its file.
        let item = stories.rev().max_by_key(|story| story.item.line.filter(|_| kind != DocumentKind::Agent));
        let overruled_by = word.as_ref().and_then(|word| winner_over(word, &path, &state));
        Ok(Some(ProjectPosition {
            overruled_by,
            word,
            item,
            named: nameable.into_iter().map(|one| one.item).collect(),
            file,
        }))
    }

    /// What loads on this machine in a session that reads the file: one with its plugin, or one in its project.
    fn session_of(&mut self, path: &Path) -> Result<State> {
        if self.reading.search.is_none() {
            self.diagnostics()?;
        }
        let (files, dir, machine) = self.own.view();
        let parts = self.reading.search.iter().flat_map(|search| &search.parts).filter(|part| match part.kind {
            CheckedKind::Plugin => path.starts_with(&part.path) && !path.starts_with(part.path.join(PROJECT_FOLDER)),
            CheckedKind::Project => path.starts_with(&part.path),
            _ => false,
        });
        let mut options = crate::Options { overlay: Default::default(), in_memory: false, ..machine.clone() };
        match parts.max_by_key(|part| (part.path.iter().count(), part.kind)) {
            Some(plugin) if plugin.kind == CheckedKind::Plugin => {
                options.plugin_dirs.push(plugin.path.clone());
                exact_state_in(files, dir, &options)
            }
            Some(project) if project.path != dir => exact_state_in(files, &project.path, &options),
            _ => self.own.state_without_digests(),
        }
    }
}

fn winner_over(word: &PositionInfo, path: &Path, state: &State) -> Option<PathBuf> {
    let setting = state.settings.get(word.path.first()?)?;
    let lost =
        setting.overridden.iter().find(|part| part.path == path && part.span.start.line == word.span.start.line)?;
    let member = lost.name.as_ref().and_then(|name| setting.member(name));
    Some(member.map_or(&setting.path, |part| &part.path).clone())
}

/// For the items of a collection, which lie where Copilot does not look.
fn kind_by_name(path: &Path) -> Option<DocumentKind> {
    match path.file_name()?.to_str()? {
        SKILL_FILE => Some(DocumentKind::Skill),
        name if name.ends_with(".agent.md") => Some(DocumentKind::Agent),
        name => Layout::Instructions.accepts(name).then_some(DocumentKind::Instructions),
    }
}

/// Where a path in this word may start: its entry's `cwd`, the project, and each folder above its file, such as a plugin's.
fn starting_folders(text: &str, word: &PositionInfo, path: &Path, state: &State) -> Vec<PathBuf> {
    let document = json::parse_object(text, Dialect::Commented).ok();
    let (mut cwd, mut node) = (None, document.as_ref());
    for step in &word.path {
        cwd = node.and_then(|entry| entry.get("cwd")?.as_str()).or(cwd);
        node = node.and_then(|node| node.get(step).or_else(|| node.items().get(step.parse::<usize>().ok()?)));
    }
    let folders = || [state.roots.root.as_path()].into_iter().chain(path.ancestors().skip(1));
    let entered = folders().filter_map(|folder| Some(folder.join(without_variables(cwd?))));
    entered.chain(folders().map(Path::to_owned)).collect()
}

/// The file that the piece of a command around this offset names.
fn named_file(files: &dyn FileSystem, written: &str, utf16_offset: usize, folders: &[PathBuf]) -> Option<PathBuf> {
    let mut passed = 0;
    let piece = written.split_inclusive([' ', '=']).find(|piece| {
        passed += piece.encode_utf16().count();
        passed > utf16_offset
    });
    let piece = piece.or(written.rsplit(' ').next())?.replace("\\\\", "/").replace(['"', '\'', '\\', ';'], "");
    let mut places = folders.iter().map(|folder| normalize(folder.join(without_variables(piece.trim()))));
    places.find(|place| files.kind(place).is_ok_and(|kind| kind == FileKind::File))
}

/// `$PLUGIN_ROOT`, `$COPILOT_HOOK_DIR`, `~` and their kin each stand for one of the folders that are tried.
fn without_variables(path: &str) -> &str {
    if path.starts_with(['$', '~', '%']) { path.split_once('/').map_or("", |(_, rest)| rest) } else { path }
}
