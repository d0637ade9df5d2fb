//! Files in places where people expect Copilot to look, and it does not.

mod by_content;
mod handed_over;
mod places;
mod stranded;

use std::path::{Path, PathBuf};

pub(super) use handed_over::telling_lines;
use places::{AT_THE_ROOT_ONLY, IN_CONFIG, IN_HOME, IN_PROJECT, Lookalike, OF_A_PROJECT_IN_HOME, stray};

use super::Context;
use super::reader::Reader;
use crate::diagnostic::{Fix, nearest, quoted};
use crate::files::FileKind;
use crate::limits::UNREAD_FILES;
use crate::locations::{self, CONFIG_FOLDER, ConfigKind, Layout, Location, SKILL_FILE, Scope};
use crate::paths::below;
use crate::resolve::facts::{Fact, MeantFor, Site};
use crate::syntax::frontmatter::{self, Frontmatter};
use crate::{Diagnostic, DiagnosticCode, ResolvedSkill};

/// A shorter name is within two letters of too many others, as `mcp.json` is of `app.json`.
const LONG_NAME_BYTES: usize = 13;

pub(super) fn note_misplaced(context: &Context<'_>, reader: &mut Reader<'_>) {
    let roots = &context.places.roots;
    let config = roots.config_folder.as_ref().and_then(|config| reader.real(config));
    let below_root = (roots.cwd != roots.root).then_some(&roots.cwd);
    for folder in std::iter::once(&roots.root).chain(below_root) {
        let own = folder.join(CONFIG_FOLDER);
        let holds_config = config.as_ref() == Some(&own)
            || (reader.is_folder(&own) && locations::looks_like_config_folder(&own, |path| reader.exists(path)));
        let mut finder = Finder { reader, folder, base: &roots.root };
        finder.lookalikes(IN_PROJECT.iter().filter(|one| !(holds_config && one.path.starts_with(CONFIG_FOLDER))));
        finder.misnamed(".github", Scope::Project);
        finder.misnamed(".github/copilot", Scope::Project);
        finder.misnamed(".vscode", Scope::Project);
        finder.ignore_file();
    }
    if let Some(cwd) =
        below_root.filter(|cwd| **cwd != context.places.hook_root && **cwd != context.places.settings_root)
    {
        Finder { reader, folder: cwd, base: &roots.root }.lookalikes(AT_THE_ROOT_ONLY);
    }
    for folder in context.added_folders() {
        note_added(reader, &folder);
    }
    for folder in super::instructions::folders_of_variable(context) {
        note_in_variable(context, reader, &folder);
    }
    if let Some(config) = &roots.config_folder {
        let mut finder = Finder { reader, folder: config, base: config };
        finder.lookalikes(IN_CONFIG);
        finder.misnamed("", Scope::Config);
        if let Some(home) = &roots.home {
            let is_outside = !home.starts_with(&roots.root);
            let of_a_project = OF_A_PROJECT_IN_HOME.iter().filter(|_| is_outside);
            Finder { reader, folder: home, base: config }.lookalikes(IN_HOME.iter().chain(of_a_project));
        }
        stranded::note(context, reader, config);
    }
}

/// An added folder gives fewer places than a project does (cases/flags/add-dir-reads-only-github).
fn note_added(reader: &mut Reader<'_>, folder: &Path) {
    let unread_and_read = [
        (locations::SHARED_SKILLS, locations::PROJECT_SKILLS),
        (locations::CLAUDE_SKILLS, locations::PROJECT_SKILLS),
        (locations::CLAUDE_AGENTS, locations::PROJECT_AGENTS),
    ];
    for (unread, read) in unread_and_read {
        let path = unread.under(folder);
        if reader.is_folder(&path) && !reader.has_read(&path) {
            reader.note(Site::file(path), Fact::UnreadInAddedFolder { unread: unread.path, read: read.path });
        }
    }
}

/// A folder of `COPILOT_CUSTOM_INSTRUCTIONS_DIRS` gives fewer files than a project does (cases/instructions/env-dirs).
fn note_in_variable(context: &Context<'_>, reader: &mut Reader<'_>, folder: &Path) {
    for place in [locations::CLAUDE_FILE, locations::REPOSITORY_INSTRUCTIONS] {
        let path = place.under(folder);
        if !context.places.roots.cwd.starts_with(folder) && reader.exists(&path) {
            let advice = "If it is meant for the CLI, move it to `NAME.instructions.md` in that folder.".into();
            let fact = Fact::Misplaced { place: place.path.into(), meant_for: MeantFor::Copilot, advice, edit: None };
            reader.note(Site::file(path), fact);
        }
    }
}

struct Finder<'a, 'b> {
    reader: &'a mut Reader<'b>,
    /// Where the paths of lookalikes start.
    folder: &'a Path,
    /// Where the paths of the places that Copilot reads start.
    base: &'a Path,
}

impl<'a> Finder<'a, '_> {
    /// A working folder below the root has places of its own for these kinds (cases/skills/roots, cases/agents/roots).
    fn base_of(&self, place: &Location) -> &'a Path {
        use ConfigKind::{Agent, Instructions, McpServers, Skill};
        let is_read_there =
            place.scope == Scope::Project && matches!(place.kind, Skill | Agent | Instructions | McpServers);
        if is_read_there { self.folder } else { self.base }
    }

    fn lookalikes<'l>(&mut self, lookalikes: impl IntoIterator<Item = &'l Lookalike>) {
        for lookalike in lookalikes {
            if self.is_listed(lookalike.path) {
                self.note_place(lookalike.path, *lookalike);
            }
        }
    }

    /// tests/live/test_surprises.py, test_an_ignore_file_hides_nothing
    fn ignore_file(&mut self) {
        const NAME: &str = ".copilotignore";
        if self.is_listed(NAME) {
            let advice = "To keep a file from the CLI, deny the calls that name it in a `preToolUse` hook.".into();
            let fact = Fact::Misplaced {
                place: NAME.into(),
                meant_for: MeantFor::Other("an editor's extension"),
                advice,
                edit: None,
            };
            self.reader.note(Site::file(self.folder.join(NAME)), fact);
        }
    }

    /// Listings are remembered, so this costs less than asking for each path.
    fn is_listed(&mut self, relative: &str) -> bool {
        let mut folder = self.folder.to_owned();
        relative.split('/').all(|name| {
            let is_there = self.reader.list(&folder).binary_search_by(|(found, _)| found.as_str().cmp(name)).is_ok();
            folder.push(name);
            is_there
        })
    }

    /// What has nearly the name of one of Copilot's places, or the suffix of a file that belongs in one.
    fn misnamed(&mut self, parent: &str, scope: Scope) {
        if !parent.is_empty() && !self.is_listed(parent) {
            return;
        }
        let table = if scope == Scope::Project { IN_PROJECT } else { IN_CONFIG };
        let listing = self.reader.list(&below(self.folder, parent));
        for (name, kind) in listing.iter().take(UNREAD_FILES) {
            let relative = if parent.is_empty() { name.clone() } else { format!("{parent}/{name}") };
            let mut places = locations::ALL.iter().filter(|location| location.scope == scope);
            if places.clone().any(|place| place.path == relative) || table.iter().any(|one| one.path == relative) {
                continue;
            }
            // Only a Markdown file there can be meant for Copilot.
            if parent == ".vscode" && !name.ends_with(".md") {
                continue;
            }
            if let Some(place) = self.place_by_content(&relative, scope) {
                self.note_place(&relative, stray("", place));
                continue;
            }
            let is_meant = |place: &&Location| {
                let (its_parent, its_name) = place.path.rsplit_once('/').unwrap_or(("", place.path));
                let is_loose_item = *kind == FileKind::File && place.layout.renamed(name).is_some();
                is_loose_item || (its_parent == parent && is_slip_for(name, *kind, its_name, place))
            };
            let Some(place) = places.find(is_meant) else { continue };
            // Beside the right file, one of nearly its name is a draft or a backup.
            if place.layout != Layout::File || !self.reader.exists(&place.under(self.base_of(place))) {
                self.note_place(&relative, stray("", place));
            }
        }
    }

    fn note_place(&mut self, relative: &str, lookalike: Lookalike) {
        let path = below(self.folder, relative);
        if !self.reader.exists(&path) || self.reader.has_read(&path) {
            return;
        }
        let mut lookalike = Lookalike { belongs: self.unhidden(lookalike.belongs), ..lookalike };
        // Copilot has a manifest or a catalog then, and this one may be another program's.
        let Location { kind, scope, .. } = *lookalike.belongs;
        if matches!(scope, Scope::Plugin | Scope::Marketplace)
            && locations::of(kind, scope).any(|place| self.is_listed(place.path))
        {
            return;
        }
        // Squad's coordinator reads these skills by itself, and its installer writes the servers as a sample.
        if [".copilot/skills", ".copilot/mcp-config.json"].contains(&relative) && self.is_listed(".squad") {
            (lookalike.meant_for, lookalike.can_move) = (MeantFor::Other("Squad"), false);
        }
        // Teams keep a copy of what they paste into the repository's settings on GitHub, where secrets have this prefix.
        let is_for_the_cloud = |text: crate::text::Text| text.contains("COPILOT_MCP_");
        if lookalike.belongs.kind == ConfigKind::McpServers
            && lookalike.meant_for == MeantFor::Copilot
            && self.reader.peek(&path).is_some_and(is_for_the_cloud)
        {
            (lookalike.meant_for, lookalike.can_move) = (MeantFor::Other("Copilot's cloud agent"), false);
        }
        if relative.ends_with("/config.json") && self.has_only_strange_keys(&path) {
            lookalike.meant_for = MeantFor::Other("another program");
        }
        let can_be_handed_over = [CONFIG_FOLDER, ".github/copilot/"].iter().any(|start| relative.starts_with(start))
            || lookalike.belongs.kind == ConfigKind::McpServers;
        if can_be_handed_over && lookalike.meant_for == MeantFor::Copilot && lookalike.belongs.scope == Scope::Project {
            let lines = telling_lines(self.reader, self.folder);
            if lines.iter().any(|line| handed_over::names(line, relative)) {
                (lookalike.meant_for, lookalike.can_move) = (MeantFor::Other("the project's own set-up steps"), false);
            }
        }
        if !self.reader.is_folder(&path) {
            return self.note_item(relative, &path, lookalike);
        }
        let listing = self.reader.list(&path);
        let names = listing.iter().map(|(name, _)| name).filter(|name| !name.starts_with('.'));
        for name in names.clone().take(UNREAD_FILES) {
            let entry = path.join(name);
            if self.is_item(&entry, name, lookalike.belongs.layout) {
                self.note_item(relative, &entry, lookalike);
            }
        }
        if names.count() > UNREAD_FILES {
            let message = format!(
                "the Copilot CLI does not read this folder; only its first {UNREAD_FILES} entries are examined"
            );
            self.reader.report(Diagnostic::info(DiagnosticCode::LimitExceeded, message).in_file(path));
        }
    }

    /// Servers in `.github/mcp.json` would be lost behind a `.mcp.json` (cases/mcp/dot-file-hides-github-file).
    fn unhidden(&mut self, place: &'static Location) -> &'static Location {
        let dot_file = &locations::DOT_MCP_SERVERS;
        if *place == locations::PROJECT_MCP_SERVERS && self.reader.exists(&dot_file.under(self.base_of(place))) {
            dot_file
        } else {
            place
        }
    }

    /// Whether an entry of an unread folder is, or holds, something of this layout: a README or a script is not.
    fn is_item(&mut self, entry: &Path, name: &str, layout: Layout) -> bool {
        let counts = |name: &str| match layout {
            Layout::Bundles => name.ends_with(".md") && !locations::is_notes(name),
            _ => layout.accepts(name) && !locations::is_notes(name),
        };
        match self.reader.is_folder(entry) {
            true if layout == Layout::Bundles => self.reader.list(entry).iter().any(|(inner, _)| {
                let is_named_as_one = inner.eq_ignore_ascii_case(SKILL_FILE) || *inner == format!("{name}.md");
                is_named_as_one
                    || inner.ends_with(".prompt.md")
                    || self.reader.exists(&entry.join(inner).join(SKILL_FILE))
            }),
            true => self.reader.list(entry).iter().any(|(name, _)| counts(name)),
            // A hook's script may keep its data there.
            false if layout == Layout::HookFiles && !name.contains("hook") => {
                counts(name) && self.reader.peek(entry).is_some_and(|text| text.contains("\"hooks\""))
            }
            false => counts(name),
        }
    }

    /// `entry` is a file, or a folder in an unread folder.
    fn note_item(&mut self, relative: &str, entry: &Path, lookalike: Lookalike) {
        let Lookalike { meant_for, belongs, can_move, .. } = lookalike;
        let file = Some(entry.join(SKILL_FILE)).filter(|skill| self.reader.exists(skill)).unwrap_or(entry.to_owned());
        let is_prompt = belongs.layout == Layout::Bundles && !self.reader.is_folder(entry);
        let base = self.base_of(belongs);
        let target = target_of(entry, belongs, base);
        let is_taken = self.reader.exists(&target);
        let place = match belongs.scope {
            Scope::Project if self.folder == base => quoted(belongs.path),
            Scope::Plugin | Scope::Marketplace => quoted(belongs.path),
            Scope::Project => format!("the root's {}", quoted(belongs.path)),
            _ => format!("{} in the configuration folder", quoted(belongs.path)),
        };
        let advice = match belongs.kind {
            ConfigKind::McpServers if is_taken || !can_move => {
                format!("add its servers to {place}, under `mcpServers`")
            }
            _ if is_prompt => format!("make it a skill: `NAME/SKILL.md` in {place}"),
            _ if is_taken => format!("merge it into {place}"),
            _ if belongs.layout == Layout::File || target.file_name() == entry.file_name() => {
                format!("move it to {place}")
            }
            _ => format!("move it to {}", quoted(&format!("{}/{}", belongs.path, name_of(&target)))),
        };
        let mut twin = || {
            let of_hooks = (belongs.kind == ConfigKind::Hooks).then(|| belongs.under(base));
            let twin = of_hooks.and_then(|folder| self.file_with_the_same_hooks(entry, &folder));
            let twin = twin.or_else(|| (is_taken && self.is_copy(entry, &target, belongs)).then(|| target.clone()));
            // An agent's file may have either ending.
            let as_agent = (belongs.kind == ConfigKind::Agent).then(|| target.with_extension("agent.md"));
            twin.or_else(|| as_agent.filter(|other| self.reader.exists(other)))
        };
        if let Some(read) = (meant_for == MeantFor::Copilot).then(&mut twin).flatten() {
            return self.reader.note(Site::file(file), Fact::UnreadCopy { place: Some(relative.into()), read });
        }
        // A hook's folder holds its scripts too, and their paths stand in its commands.
        let has_scripts = belongs.kind == ConfigKind::Hooks && self.reader.is_folder(entry);
        let is_link = self.reader.real(entry).as_deref() != Some(entry);
        let stays_in_its_project = belongs.scope != Scope::Project || self.folder == base;
        let can_move = can_move && stays_in_its_project && !is_taken && !is_prompt && !has_scripts && !is_link;
        let is_disguised = belongs.layout == Layout::File && !name_of(entry).is_ascii();
        let advice = if is_disguised {
            format!("{advice}, typing the name anew: one of its characters is not ASCII")
        } else {
            advice
        };
        let (advice, edit) =
            (format!("If it is meant for the CLI, {advice}."), can_move.then(|| Fix::moving(entry, target)));
        self.reader.note(Site::file(file), Fact::Misplaced { place: relative.into(), meant_for, advice, edit });
    }

    /// A skill or an agent of the same name stands for it, and so do instructions for those in VS Code's folder, and
    /// `AGENTS.md`. Any other file must be equal.
    fn is_copy(&mut self, entry: &Path, target: &Path, place: &Location) -> bool {
        matches!(place.kind, ConfigKind::Skill | ConfigKind::Agent)
            || *place == locations::AGENTS_FILE
            || (place.kind == ConfigKind::Instructions && entry.starts_with(self.folder.join(".vscode")))
            || self.reader.are_equal(entry, target)
    }
}

/// Unread Markdown without frontmatter is notes, unless its name tries to be an item's or it lies directly in a folder
/// that only Copilot reads. Even then it is not moved to where it would be dropped as a skill or an agent.
pub(super) fn judge_markdown(reader: &mut Reader<'_>, site: &Site, fact: &mut Fact) {
    let (Fact::Misnamed { edit, .. } | Fact::Misplaced { meant_for: MeantFor::Copilot, edit, .. }) = fact else {
        return;
    };
    let Some(path) = &site.path else { return };
    let name = name_of(path).to_ascii_lowercase();
    if name.ends_with(".prompt.md") && path.iter().any(|folder| folder == "instructions") {
        let advice = "If it is meant for the CLI, make it a skill.".into();
        *fact = Fact::Misplaced { place: name, meant_for: MeantFor::LocalAgent, advice, edit: None };
        return;
    }
    let has_no_frontmatter = |text: &str| Frontmatter::find(text).is_err_and(|fault| frontmatter::is_absent(&fault));
    if !name.ends_with(".md") || !reader.peek(path).is_some_and(|text| has_no_frontmatter(&text)) {
        return;
    }
    let tries = ["instruction", ".agent", ".chatmode", "agents.md", "skill.md"].iter().any(|part| name.contains(part));
    // Skills keep what they share beside their folders.
    let is_beside_skills = path.parent().filter(|folder| folder.ends_with("skills")).is_some_and(|folder| {
        reader.list(folder).iter().any(|(entry, _)| reader.exists(&folder.join(entry).join(SKILL_FILE)))
    });
    if !tries
        && (is_beside_skills || ![".github", CONFIG_FOLDER].contains(&path.ancestors().nth(2).map_or("", name_of)))
    {
        *fact = Fact::Notes;
        return;
    }
    let needs_frontmatter = |target: &Path| {
        target.ends_with(SKILL_FILE) || target.parent().is_some_and(|folder| folder.ends_with("agents"))
    };
    edit.take_if(|fix| fix.edit.move_to.as_deref().is_some_and(needs_frontmatter));
}

/// `skills/NAME.md` is a copy, or a generator's source, if a skill of that name loads from elsewhere.
pub(super) fn note_sources_of_skills(skills: &[ResolvedSkill], facts: &mut [(Site, Fact)]) {
    let mut active = None;
    for (site, fact) in facts.iter_mut().filter(|(_, fact)| matches!(fact, Fact::Misnamed { .. })) {
        let loose = site.path.as_deref().filter(|path| path.parent().is_some_and(|folder| folder.ends_with("skills")));
        let active: &foldhash::HashMap<_, _> = active.get_or_insert_with(|| {
            skills.iter().filter(|row| row.reason.is_none()).map(|row| (row.name.as_str(), &row.path)).collect()
        });
        if let Some(read) = loose.and_then(|path| active.get(name_of(path).strip_suffix(".md")?)) {
            *fact = Fact::UnreadCopy { place: None, read: read.into() };
        }
    }
}

fn target_of(entry: &Path, place: &Location, base: &Path) -> PathBuf {
    let name = name_of(entry);
    match place.layout {
        Layout::File => place.under(base),
        layout => place.under(base).join(layout.renamed(name).as_deref().unwrap_or(name)),
    }
}

fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

fn is_slip_for(name: &str, kind: FileKind, meant: &str, place: &Location) -> bool {
    match (kind, place.layout) {
        // cases/instructions/name-case
        (FileKind::File, Layout::File)
            if place.kind == ConfigKind::Instructions && name.eq_ignore_ascii_case(meant) =>
        {
            false
        }
        (FileKind::File, Layout::File) => {
            let stem = name.strip_suffix(".txt").or(name.strip_suffix(['c', '5'])).unwrap_or(name);
            stem.eq_ignore_ascii_case(meant) || (meant.len() >= LONG_NAME_BYTES && nearest(name, [meant]).is_some())
        }
        (FileKind::Directory, layout) if layout != Layout::File => {
            name.trim_end_matches('s').eq_ignore_ascii_case(meant.trim_end_matches('s'))
                || (meant.len() > "agents".len() && nearest(name, [meant]).is_some())
        }
        _ => false,
    }
}
