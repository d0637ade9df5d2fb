//! Parts of a plugin in places where Copilot does not look for them.

use std::path::{Path, PathBuf};

use super::parts::COPILOTS_OWN_PARTS;
use super::{Plugin, manifest};
use crate::diagnostic::{Fix, quoted};
use crate::limits::LISTED_FOLDERS;
use crate::locations::{self as at, ConfigKind, Location};
use crate::paths::{below, normalize, relative_text};
use crate::resolve::facts::{Fact, Site};
use crate::resolve::reader::Reader;
use crate::resolve::{Context, ResolvedInstruction};
use crate::text::Text;
use crate::{Diagnostic, DiagnosticCode, HookEvent};

impl Context<'_> {
    /// `has` says whether a plugin gives anything of a kind. If it does, more of that kind is taken to be for others.
    pub(in crate::resolve) fn note_unread_plugin_parts(
        &self,
        reader: &mut Reader<'_>,
        has: impl Fn(&str, ConfigKind) -> bool,
        instructions: &[ResolvedInstruction],
    ) {
        for (_, plugin) in self.present_plugins().filter(|(_, plugin)| plugin.row.reason.is_none()) {
            for (usual, others) in at::STRAYS_IN_A_PLUGIN {
                let stray = plugin.stray_part(reader, usual, others, &self.places.roots.root);
                let is_lacking = |reader: &mut Reader<'_>| match usual.kind {
                    ConfigKind::Command => !reader.exists(&plugin.place_of(usual)),
                    kind => !has(&plugin.row.id, kind),
                };
                if let Some(stray) = stray.filter(|_| is_lacking(reader)) {
                    plugin.note_stray_part(reader, &stray, usual);
                }
            }
            if plugin.manifest.skills.replace_default && !has(&plugin.row.id, ConfigKind::Skill) {
                plugin.report_unlisted_skills(reader);
            }
            plugin.report_parts_of_hidden_manifest(reader);
            plugin.report_second_hook_file(reader);
            plugin.note_loose_extension(reader);
            plugin.note_instructions(reader, instructions);
        }
    }
}

/// A project's hook files may have any name, and a plugin's may not. One that is named after a program is that one's.
fn misnamed_hook_file(reader: &mut Reader<'_>, plugin: &Path) -> Option<PathBuf> {
    const OTHERS: [&str; 7] = ["claude", "codex", "cursor", "gemini", "example", "sample", "template"];
    let folder = plugin.join("hooks");
    let listing = reader.is_folder(&folder).then(|| reader.list(&folder))?;
    let names = listing.iter().map(|(name, _)| name).take(crate::limits::UNREAD_FILES);
    let names = names.filter(|name| {
        name.ends_with(".json") && *name != "hooks.json" && !OTHERS.iter().any(|word| name.contains(word))
    });
    names.map(|name| folder.join(name)).find(|file| reader.peek(file).is_some_and(|text| text.contains("\"hooks\"")))
}

impl Plugin {
    /// Where Copilot looks for this kind in this plugin (cases/plugins/agent-plugins-manifests).
    fn place_of(&self, usual: &Location) -> PathBuf {
        match usual.kind {
            ConfigKind::McpServers if self.follows_agent_plugins() => {
                at::AGENT_PLUGINS_MCP_SERVERS.under(&self.row.path)
            }
            _ => self.default_place(usual),
        }
    }

    fn stray_part(
        &self,
        reader: &mut Reader<'_>,
        usual: &Location,
        others: &[&str],
        project: &Path,
    ) -> Option<PathBuf> {
        let folder = &self.row.path;
        let right_place = self.place_of(usual);
        // A whole repository has such folders for its own development.
        let is_repository =
            folder == project || [".git", ".gitignore"].iter().any(|name| reader.exists(&folder.join(name)));
        let others = others.iter().filter(|path| !(is_repository && (path.starts_with('.') || **path == "prompts")));
        let beside_manifest = self.manifest_path.as_deref().and_then(Path::parent).filter(|parent| parent != folder);
        let name = usual.path.rsplit('/').next().unwrap_or_default();
        let mut candidates = [usual.under(folder), usual.under(&folder.join(COPILOTS_OWN_PARTS))]
            .into_iter()
            .chain(beside_manifest.into_iter().flat_map(|parent| [usual.under(parent), parent.join(name)]))
            .chain(others.map(|path| below(folder, path)))
            .chain((usual.kind == ConfigKind::Hooks).then(|| misnamed_hook_file(reader, folder)).flatten())
            .filter(|path| *path != right_place);
        let stray = candidates.find(|path| self.holds_items(reader, path, usual));
        // A file at the right place, or one that the manifest names, has findings of its own if it gives nothing.
        stray.filter(|_| !self.names_a_place_for(usual.kind) && !self.reads_a_file_of(reader, usual))
    }

    fn holds_items(&self, reader: &mut Reader<'_>, path: &Path, usual: &Location) -> bool {
        if !reader.is_folder(path) {
            return usual.layout == at::Layout::File && reader.exists(path);
        }
        reader.list(path).iter().any(|(name, _)| match usual.kind {
            ConfigKind::Skill => reader.exists(&path.join(name).join(at::SKILL_FILE)),
            ConfigKind::Command if path.ends_with("prompts") => name.ends_with(".prompt.md"),
            _ => usual.layout != at::Layout::File && usual.layout.accepts(name) && !at::is_notes(name),
        })
    }

    fn names_a_place_for(&self, kind: ConfigKind) -> bool {
        let (file, manifest) = (&self.manifest, &self.manifest.manifest);
        let is_named = match kind {
            ConfigKind::Skill => file.skills.is_given,
            ConfigKind::Command => file.commands.is_given,
            ConfigKind::Agent => file.agents.is_given,
            ConfigKind::Hooks => manifest.hooks.is_some() || manifest.hooks_path.is_some(),
            _ => manifest.mcp_servers.is_some() || manifest.mcp_servers_path.is_some(),
        };
        is_named && !self.follows_agent_plugins()
    }

    fn reads_a_file_of(&self, reader: &mut Reader<'_>, usual: &Location) -> bool {
        let second = match usual.kind {
            ConfigKind::Hooks => &at::PLUGIN_HOOKS,
            ConfigKind::McpServers => &at::PLUGIN_MCP_SERVERS,
            _ => return false,
        };
        reader.exists(&self.place_of(usual))
            || (!self.follows_agent_plugins() && reader.exists(&second.under(&self.row.path)))
    }

    fn note_stray_part(&self, reader: &mut Reader<'_>, stray: &Path, usual: &Location) {
        let target = self.place_of(usual);
        let relative = |path: &Path| relative_text(path, &self.row.path).unwrap_or(path.display().to_string());
        let has_own_rules = self.follows_agent_plugins() && usual.kind == ConfigKind::McpServers;
        let is_claudes_too = self.follows_agent_plugins() && reader.exists(&at::CLAUDE_MANIFEST.under(&self.row.path));
        // A whole repository starts these servers for its own development too.
        let is_projects = stray.ends_with(at::DOT_MCP_SERVERS.path) && reader.exists(&self.row.path.join(".git"));
        let is_anothers_too = is_claudes_too
            || is_projects
            || at::FOREIGN_MANIFEST_FOLDERS.iter().any(|name| reader.exists(&self.row.path.join(name)));
        let verb = if is_anothers_too { "Copy" } else { "Move" };
        let more = if has_own_rules { ", with that format's `$schema` and a `type` for each server" } else { "" };
        let more = if stray.ends_with("prompts") { ", and drop `.prompt` from the names" } else { more };
        let advice = format!("{verb} it to {}{more}.", quoted(&relative(&target)));
        // Another program may read it where it is.
        let is_shared = is_anothers_too
            || [".claude", ".agents", ".vscode", "prompts"]
                .iter()
                .any(|name| stray.starts_with(self.row.path.join(name)));
        let can_move = !has_own_rules && !is_shared && !reader.exists(&target);
        let fact = Fact::PluginPartMisplaced {
            stray: relative(stray),
            read: relative(&target),
            follows_agent_plugins: self.follows_agent_plugins(),
            advice,
            edit: can_move.then(|| Fix::moving(stray, &target)),
        };
        reader.note(Site::file(stray).of_item(&self.row.id), fact);
    }

    /// For a plugin whose list gives no skill. A listed path that is no folder has its own finding
    /// (cases/plugins/listed-folder-without-skill).
    fn report_unlisted_skills(&self, reader: &mut Reader<'_>) {
        let (named, usual) = (&self.manifest.skills, &at::PLUGIN_SKILLS);
        let Some((manifest, first)) = self.manifest_path.as_ref().zip(named.paths.first()) else { return };
        let is_folder = |reader: &mut Reader<'_>, path: &String| reader.is_folder(&normalize(self.row.path.join(path)));
        if self.follows_agent_plugins() || !named.paths.iter().take(LISTED_FOLDERS).all(|path| is_folder(reader, path))
        {
            return;
        }
        let has_others = self.holds_items(reader, &self.place_of(usual), usual);
        let (more, fix) = match has_others {
            true => {
                (", and Copilot reads it in place of `skills/`", "List `skills/`, or the folder of each skill in it.")
            }
            false => ("", "List a folder with a `SKILL.md` in it or below it, unless the skills are yet to come."),
        };
        let diagnostic =
            Diagnostic::warning(DiagnosticCode::MissingPath, format!("{} holds no skill{more}", quoted(first)));
        reader.report(diagnostic.in_file(manifest).of_key("skills").with_fix(fix).note_if(!has_others));
    }

    /// It is a note, since each program may be meant to get other parts (cases/plugins/manifest-order).
    fn report_parts_of_hidden_manifest(&self, reader: &mut Reader<'_>) {
        let path = at::CLAUDE_MANIFEST.under(&self.row.path);
        let Some(own) = self.manifest_path.as_ref().filter(|own| **own != path && reader.exists(&path)) else { return };
        let Some((hidden, path)) = reader.reporting_if(false, |reader| manifest::read(reader, path)) else { return };
        let kinds = [
            (at::PLUGIN_SKILLS, &self.manifest.skills, hidden.skills),
            (at::PLUGIN_AGENTS, &self.manifest.agents, hidden.agents),
            (at::PLUGIN_COMMANDS, &self.manifest.commands, hidden.commands),
        ];
        for (usual, _, named) in kinds.iter().filter(|(_, own, _)| !own.is_given) {
            let is_lost = |path: &&String| {
                let place = normalize(self.row.path.join(path));
                !place.starts_with(self.place_of(usual)) && place != self.row.path && reader.exists(&place)
            };
            let Some(lost) = named.paths.iter().take(LISTED_FOLDERS).find(is_lost) else { continue };
            let own = quoted(&relative_text(own, &self.row.path).unwrap_or_default());
            let message =
                format!("Copilot reads {own} in place of this manifest, so nothing loads from {}", quoted(lost));
            let note = Diagnostic::info(DiagnosticCode::Shadowed, message).in_file(&path).of_key(usual.path);
            // That format has no keys for paths (cases/plugins/agent-plugins-manifests).
            let cure = match relative_text(&self.place_of(usual), &self.row.path) {
                Some(place) if self.follows_agent_plugins() => format!("copy them to {}", quoted(&place)),
                _ => format!("copy `{}` to {own}", usual.path),
            };
            reader.report(note.with_fix(format!("If Copilot is to get those too, {cure}.")));
        }
    }

    /// tests/live/test_lookalikes.py, test_a_plugin_has_one_hook_file
    fn report_second_hook_file(&self, reader: &mut Reader<'_>) {
        let is_usual = !self.follows_agent_plugins() && !self.names_a_place_for(ConfigKind::Hooks);
        if !is_usual || !reader.exists(&at::PLUGIN_NESTED_HOOKS.under(&self.row.path)) {
            return;
        }
        let Some(second) = misnamed_hook_file(reader, &self.row.path) else { return };
        let has_events = |text: Text| HookEvent::all_keys().any(|event| text.contains(&format!("\"{event}\":")));
        // One such as `copilot-hooks.json` is the same hooks, for people who install by hand.
        let is_variant = second.file_name().is_some_and(|name| name.to_string_lossy().contains("hooks"));
        if !is_variant && reader.peek(&second).is_some_and(has_events) {
            let found = Diagnostic::warning(DiagnosticCode::UnreadFile, "Copilot reads only one hook file of a plugin");
            reader.report(found.in_file(second).with_fix("Merge it into `hooks/hooks.json`."));
        }
    }

    /// cases/extensions/of-plugins
    fn note_loose_extension(&self, reader: &mut Reader<'_>) {
        let (name, folder) = (at::EXTENSION_FILES[0], self.default_place(&at::PLUGIN_EXTENSIONS));
        let stray = self.row.path.join(name);
        if reader.exists(&stray) && !self.manifest.extensions.is_given && !reader.exists(&folder) {
            let read = format!("{}/NAME/{name}", relative_text(&folder, &self.row.path).unwrap_or_default());
            let (advice, follows_agent_plugins) =
                (format!("Move it to {}.", quoted(&read)), self.follows_agent_plugins());
            let fact =
                Fact::PluginPartMisplaced { stray: name.into(), read, follows_agent_plugins, advice, edit: None };
            reader.note(Site::file(stray).of_item(&self.row.id), fact);
        }
    }

    /// A plugin cannot carry instructions, though a setting may list its folder.
    fn note_instructions(&self, reader: &mut Reader<'_>, sent: &[ResolvedInstruction]) {
        let folder = self.row.path.join("instructions");
        let holds_some = reader.is_folder(&folder)
            && reader.list(&folder).iter().any(|(name, _)| at::Layout::Instructions.accepts(name));
        if holds_some && !sent.iter().any(|row| row.path.starts_with(&folder)) {
            reader.note(Site::file(folder).of_item(&self.row.id), Fact::PluginInstructions);
        }
    }
}
