//! Which files another program reads too. A fix that puts one of them into Copilot's words is unsafe.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::DiagnosticCode::{HookCannotRun, HookDeniesAll, MatcherNeverMatches, ServerCannotStart};
use crate::diagnostic::{approves_calls, nearest};
use crate::files::FileKind;
use crate::limits::NESTING;
use crate::locations::{self as at, CLAUDE_FOLDER};
use crate::model::is_claudes;
use crate::paths::normalize;
use crate::resolve::reader::Reader;
use crate::resolve::unread::telling_lines;
use crate::syntax::Node;
use crate::syntax::json::{self, Dialect};
use crate::{Diagnostic, FileEdit, FixSafety, Severity};

/// What other programs read in a project.
const THEIR_PLACES: [&str; 8] =
    [CLAUDE_FOLDER, ".agents", ".codex", ".cursor", ".gemini", ".vscode", at::CLAUDE_FILE.path, at::GEMINI_FILE.path];
/// What they read in a plugin without being told to.
const THEIR_PLUGIN_PARTS: [&str; 6] = ["agents", "commands", "hooks", "skills", ".lsp.json", ".mcp.json"];
/// How deep a link of theirs is looked for, as in `.claude/skills/NAME/SKILL.md`.
const LINK_DEPTH: usize = 3;

/// Marks the fixes as unsafe that only the tree shows to be so.
pub(super) fn grade_fixes(reader: &mut Reader<'_>, findings: &mut [Diagnostic]) {
    let mut others = OtherPrograms { reader, places: HashMap::new(), read_by_scripts: HashMap::new() };
    let asleep = findings.iter().filter(|finding| finding.warns_against_waking());
    let asleep: HashSet<_> = asleep.map(|finding| finding.path.clone()).collect();
    for finding in findings.iter_mut().filter(|finding| finding.fix_safety == Some(FixSafety::Safe)) {
        // The proof cannot see these fixes wake anything, since the item loads before them too.
        let wakes = [MatcherNeverMatches, HookCannotRun, HookDeniesAll, ServerCannotStart].contains(&finding.code);
        if wakes && asleep.contains(&finding.path) {
            finding.fix_safety = Some(FixSafety::Unsafe);
            continue;
        }
        let is_lost = finding.severity == Severity::Error;
        let is_safe = |edit| others.is_safe(edit) && !(is_lost && others.has_claudes_hooks(edit));
        finding.fix_safety = Some(FixSafety::safe_if(finding.edits.iter().all(is_safe)));
    }
}

struct OtherPrograms<'a, 'r> {
    reader: &'a mut Reader<'r>,
    /// For each folder, the real paths that other programs read when they start there.
    places: HashMap<PathBuf, Vec<PathBuf>>,
    /// By project, since one file of servers may have many fixes.
    read_by_scripts: HashMap<PathBuf, bool>,
}

impl OtherPrograms<'_, '_> {
    fn is_safe(&mut self, edit: &FileEdit) -> bool {
        let Some(real) = self.reader.real(&edit.path) else { return true };
        let is_theirs = is_claudes(Some(&edit.path))
            || is_claudes(Some(&real))
            || self.is_named_by_them(&real)
            || self.is_read_by_a_script(&real);
        if edit.move_to.is_some() {
            return !is_theirs && self.reader.peek(&real).is_some_and(|text| !approves_calls(&text));
        }
        // Many programs read this file, each with names of its own, but none of them wants a slip of the fingers.
        let is_everybodys = [&edit.path, &real].iter().any(|path| path.ends_with(at::DOT_MCP_SERVERS.path));
        let is_kept = |old: &str, new: &str| old == new || (is_everybodys && nearest(old, [new]).is_some());
        !(is_theirs || is_everybodys) || self.reader.peek(&real).is_some_and(|text| keeps_words(edit, &text, is_kept))
    }

    /// Once Copilot can read these settings, it runs hooks that were written for Claude Code.
    fn has_claudes_hooks(&mut self, edit: &FileEdit) -> bool {
        edit.path.parent().is_some_and(|folder| folder.ends_with(CLAUDE_FOLDER))
            && self.reader.peek(&edit.path).is_some_and(|text| text.contains("hooks"))
    }

    /// A project's own scripts add servers to its file, or take them from there, by the keys that it has now.
    fn is_read_by_a_script(&mut self, real: &Path) -> bool {
        let servers = at::PROJECT_MCP_SERVERS.path;
        let Some(project) = real.ancestors().nth(2).filter(|_| real.ends_with(servers)) else { return false };
        let is_named = || telling_lines(self.reader, project).iter().any(|line| line.contains(servers));
        *self.read_by_scripts.entry(project.into()).or_insert_with(is_named)
    }

    fn is_named_by_them(&mut self, real: &Path) -> bool {
        for folder in real.ancestors().skip(1).take(NESTING) {
            if !self.places.contains_key(folder) {
                let places = self.places_in(folder);
                self.places.insert(folder.into(), places);
            }
            if real.ancestors().any(|path| self.places[folder].binary_search_by(|one| one.as_path().cmp(path)).is_ok())
            {
                return true;
            }
            if self.reader.exists(&folder.join(".git")) {
                break;
            }
        }
        false
    }

    fn places_in(&mut self, folder: &Path) -> Vec<PathBuf> {
        let mut named = Vec::from(THEIR_PLACES.map(|name| folder.join(name)));
        for theirs in [".claude-plugin"].iter().chain(&at::FOREIGN_MANIFEST_FOLDERS).map(|name| folder.join(name)) {
            if self.reader.exists(&theirs) {
                named.extend(self.named_by_manifests(&theirs, folder));
                named.push(theirs);
            }
        }
        let mut places = Vec::new();
        named.iter().for_each(|path| self.add_with_links(path, LINK_DEPTH, &mut places));
        places.sort_unstable();
        places
    }

    /// A catalog's entry may stand in for the manifest of its plugin.
    fn named_by_manifests(&mut self, theirs: &Path, folder: &Path) -> Vec<PathBuf> {
        let mut read = |name| json::parse_object(&self.reader.peek(&theirs.join(name))?, Dialect::Commented).ok();
        let (manifest, catalog) = (read("plugin.json"), read("marketplace.json"));
        let mut named = parts_of_plugin(folder, manifest.as_ref());
        let Some(catalog) = catalog else { return named };
        let plugin_root = catalog.get("metadata").and_then(|metadata| metadata.get("pluginRoot")?.as_str());
        for entry in catalog.get("plugins").map_or(&[][..], Node::items) {
            let Some(source) = entry.get("source").and_then(Node::as_str) else { continue };
            for base in [""].into_iter().chain(plugin_root) {
                named.extend(parts_of_plugin(&folder.join(base).join(source), Some(entry)));
            }
        }
        named
    }

    /// Adds the real path, and those that the links in it lead to.
    fn add_with_links(&mut self, path: &Path, depth: usize, places: &mut Vec<PathBuf>) {
        let Some(real) = self.reader.real(path) else { return };
        if depth > 0 && self.reader.is_folder(&real) {
            for (name, _) in self.reader.list(&real).iter().filter(|(_, kind)| *kind != FileKind::File) {
                self.add_with_links(&real.join(name), depth - 1, places);
            }
        }
        places.push(real);
    }
}

fn parts_of_plugin(folder: &Path, manifest: Option<&Node>) -> Vec<PathBuf> {
    let keys = ["agents", "commands", "hooks", "lspServers", "mcpServers", "rules", "skills"];
    let listed = keys.iter().filter_map(|key| manifest?.get(key)?.string_or_strings().ok()).flatten();
    listed.chain(THEIR_PLUGIN_PARTS.map(String::from)).map(|path| normalize(folder.join(path))).collect()
}

/// Quotes, commas and brackets mend a file for every reader. Other words may not.
fn keeps_words(edit: &FileEdit, text: &str, is_kept: impl Fn(&str, &str) -> bool) -> bool {
    fn words(text: &str) -> Vec<&str> {
        text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-').filter(|word| !word.is_empty()).collect()
    }
    edit.apply_to(text).is_ok_and(|edited| {
        let (old, new) = (words(text), words(&edited));
        old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_kept(old, new))
    })
}
