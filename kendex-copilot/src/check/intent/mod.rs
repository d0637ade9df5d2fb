//! Findings that are true, but about something that the repository does not ask of Copilot. They become notes.

mod other_programs;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::checkout::{CheckedKind, CheckedPart, Checkout, Search, blank_form_in};
use crate::diagnostic::{Concern, quoted};
use crate::files::FileSystem;
use crate::limits::FILE_BYTES;
use crate::locations::{self, ConfigKind, Scope};
use crate::model::{CatalogEntry, parse_plugin_catalog};
use crate::paths::normalize;
use crate::syntax::Node;
use crate::text::{Text, without_bom};
use crate::{Diagnostic, DiagnosticCode as Code, HookKind, Severity, State};

const CLOUD_AGENTS_SETUP: &str = ".github/workflows/copilot-setup-steps.yml";

/// What the files of one part show of what its authors want.
pub(super) struct Intent<'a> {
    checkout: &'a Checkout<'a>,
    search: &'a Search,
    part: &'a CheckedPart,
    signs: Signs<'a>,
    /// By the entry of `.claude`, or by the folder of the plugin.
    claudes_alone: HashMap<PathBuf, bool>,
    /// By file of servers.
    manifests: HashMap<PathBuf, bool>,
    /// The places of agents that the entries of the part's catalog name.
    named_by_catalog: Option<HashSet<PathBuf>>,
    /// The Markdown files that each project's instructions and agents name.
    linked_pages: HashMap<PathBuf, HashSet<PathBuf>>,
}

/// What the sessions have shown of a part.
pub(super) struct Signs<'a> {
    /// The name of the folder that marks the part as a sample.
    pub(super) samples: Option<&'a str>,
    /// Whether an item's name can mark it as a blank form.
    pub(super) may_have_forms: bool,
    /// False if somebody has asked for this system by name.
    pub(super) has_no_hook_for_this_system: bool,
    /// Whether it is a plugin that no catalog lists, although one lists another folder under its name.
    pub(super) has_listed_namesake: bool,
    /// Whether it is a collection that the caller has not named, and most of whose items have no frontmatter.
    pub(super) is_in_another_form: bool,
}

pub(super) fn lacks_frontmatter_throughout(items: usize, findings: &[Diagnostic]) -> bool {
    let lacking = findings.iter().filter(|found| found.code == Code::MissingFrontmatter).count();
    lacking > 1 && lacking * 2 > items
}

/// One such hook may be an oversight. Several, and no other, are a project for another system.
pub(super) fn has_no_hook_for_this_system(state: &State) -> bool {
    let commands = || state.hooks.iter().filter(|row| row.kind == Some(HookKind::Command));
    let is_for_windows = |line: &String| {
        ["powershell ", "powershell.exe ", "pwsh.exe ", "cmd ", "cmd.exe "].iter().any(|start| line.starts_with(start))
    };
    commands().count() > 1 && commands().all(|row| row.command.as_ref().is_none_or(is_for_windows))
}

/// A plugin's places have every name that a project's have.
fn is_file_of(kind: ConfigKind, path: &Path) -> bool {
    locations::of(kind, Scope::Plugin).any(|place| path.ends_with(place.path))
}

impl<'a> Intent<'a> {
    pub(super) fn new(checkout: &'a Checkout<'a>, search: &'a Search, part: &'a CheckedPart, signs: Signs<'a>) -> Self {
        Self {
            checkout,
            search,
            part,
            signs,
            claudes_alone: HashMap::new(),
            manifests: HashMap::new(),
            named_by_catalog: None,
            linked_pages: HashMap::new(),
        }
    }

    pub(super) fn grade(&mut self, found: Diagnostic) -> Diagnostic {
        let path = found.path.as_deref().filter(|_| found.severity != Severity::Info);
        let Some(excuse) = path.and_then(|path| self.excuse(&found, path)) else { return found };
        let message = format!("{} (a note, since {excuse})", found.message);
        Diagnostic { message, severity: Severity::Info, ..found }
    }

    fn excuse(&mut self, found: &Diagnostic, path: &Path) -> Option<String> {
        if let Some(folder) = self.sample(found, path) {
            return Some(format!("{} is taken for a sample or a copy", quoted(folder)));
        }
        let excuse = if self.is_placeholder(path) {
            "the file lists nothing"
        } else if found.severity == Severity::Error && self.is_a_blank_agent(path) {
            "this is GitHub's form for a new agent, and is not filled in"
        } else if found.code == Code::Unreadable && self.checkout.leads_to_what_clones_lack(path) {
            "it leads into an ignored folder or a submodule, which a new clone does not have"
        } else if found.code == Code::UnreadFile && self.is_shared_as_a_github_folder(path) {
            "this repository is laid out as a `.github` folder for other projects"
        } else if self.are_servers_kept_out_of_git(found) {
            "git ignores the file of servers that Copilot reads, so each person has their own"
        } else if found.rule == "plugin-part-misplaced" && self.are_the_projects_own_servers(path) {
            "the repository is a project too, which has these servers for its own work"
        } else if found.rule == "file-misnamed" && self.is_a_draft_of_the_main_instructions(path) {
            "the project's own file of this name loads, so this one is taken for a draft"
        } else if self.signs.has_no_hook_for_this_system
            && matches!(found.code, Code::HookDeniesAll | Code::HookCannotRun)
        {
            "all hooks here are written for another system"
        } else if self.is_a_servers_own_manifest(path) {
            "the file describes one server, and lists none"
        } else if found.concern == Concern::WindowsDrive {
            "this server is written for Windows"
        } else if self.are_servers_listed_elsewhere(found, path) {
            "the project's file of servers has these too"
        } else if found.code == Code::MissingKey && self.has_other_language_servers(path) {
            "Copilot then takes the plugin's other file of language servers"
        } else if found.rule == "agent-server-namesake" && self.has_any(&self.checkout.root, &[CLOUD_AGENTS_SETUP]) {
            "this repository uses GitHub's cloud agent, which has only the agent's own server"
        } else if found.rule == "plugin-folder-missing" && self.is_a_loose_catalog(path) {
            "this catalog lies where nobody can add it, and is taken for a template"
        } else if self.is_another_programs_edition(path) {
            "Copilot's catalog lists another folder for this plugin, and this one has only Claude Code's manifest"
        } else if found.code == Code::UnreadFile && self.is_hook_of_a_checkout_within(path) {
            "this folder seems to be opened as a project of its own"
        } else if self.part.kind == CheckedKind::Collection && found.concern == Concern::ForeignValue {
            "its value is none of Copilot's either, so it may be for a program that builds on this file"
        } else if found.code == Code::UnreadFile && self.is_named_by_a_catalog(path) {
            "a catalog's entry names it, which counts for a marketplace that is added from git"
        } else if self.part.kind == CheckedKind::Collection && self.is_collected_for_another_program(path) {
            "its name, its keys or its package show that it is for another program"
        } else if found.code == Code::MissingFrontmatter
            && self.signs.is_in_another_form
            && !self.search.is_asked_for(path)
        {
            "most items of this inner folder have none, so it is taken for the input of another program"
        } else if found.code == Code::MissingFrontmatter && self.describes_a_projects_agent(path) {
            "the project's own agent of this name is another file, so this one is taken for a page about it"
        } else if found.code == Code::UnreadFile && self.is_the_editors_chat_mode(path) {
            "its tools, or a generator's mark, show that this chat mode is for VS Code"
        } else if found.code == Code::UnreadFile && self.is_a_linked_page(path) {
            "the project's instructions or agents point the model to it by its path"
        } else if self.may_suit_claude(found, path) && self.is_claudes_alone(path) {
            "nothing shows that this file of Claude Code's is meant for Copilot too"
        } else {
            return None;
        };
        Some(excuse.into())
    }

    /// A fixture may be broken on purpose, and a template is not whole until it is filled in.
    fn sample<'p>(&'p self, found: &Diagnostic, path: &'p Path) -> Option<&'p str> {
        let is_lost = found.severity == Severity::Error || found.concern == Concern::UnreadPath;
        let folder = self.signs.samples.filter(|_| !self.search.is_asked_for(path));
        folder.or_else(|| {
            blank_form_in(path.strip_prefix(&self.part.path).ok()?).filter(|_| is_lost && self.signs.may_have_forms)
        })
    }

    fn is_placeholder(&self, path: &Path) -> bool {
        let is_blank = |bytes: Vec<u8>| {
            let text = Text::decode(bytes);
            let code = without_bom(&text).lines().filter(|line| !line.trim_start().starts_with("//"));
            matches!(code.flat_map(str::split_whitespace).collect::<String>().as_str(), "" | "{}")
        };
        let is_a_heading = |bytes: Vec<u8>| bytes.starts_with(b"#") && !bytes.trim_ascii().contains(&b'\n');
        let kinds = [ConfigKind::McpServers, ConfigKind::LspServers, ConfigKind::Hooks];
        let is_list = kinds.iter().any(|kind| is_file_of(*kind, path))
            || (path.extension().is_some_and(|ending| ending == "json")
                && path.parent().is_some_and(|folder| folder.ends_with("hooks")));
        let is_collected = self.part.kind == CheckedKind::Collection;
        let bytes = |limit| self.checkout.read(path, limit);
        (is_list && bytes(1 << 12).is_ok_and(is_blank)) || (is_collected && bytes(64).is_ok_and(is_a_heading))
    }

    /// People add such a repository as a submodule, or copy its files.
    fn is_shared_as_a_github_folder(&self, path: &Path) -> bool {
        let root = &self.checkout.root;
        path == root.join("copilot-instructions.md")
            && self.has_any(root, &["instructions", "prompts", "chatmodes"])
            && !self.has_any(root, &[locations::PROJECT_FOLDER])
            && !self.search.is_asked_for(path)
    }

    fn is_a_blank_agent(&self, path: &Path) -> bool {
        let start = self.checkout.read(path, 1 << 10).unwrap_or_default();
        memchr::memmem::find(&start, b"what your agent does here").is_some()
    }

    fn is_a_servers_own_manifest(&mut self, path: &Path) -> bool {
        let is_one = |keys: Node| {
            keys.get("mcpServers").is_none()
                && ["name", "version"].iter().all(|key| keys.get(key).is_some_and(|it| !it.is_map()))
        };
        let (checkout, is_list) = (self.checkout, is_file_of(ConfigKind::McpServers, path));
        is_list && *self.manifests.entry(path.into()).or_insert_with(|| checkout.document(path).is_some_and(is_one))
    }

    fn are_servers_kept_out_of_git(&self, found: &Diagnostic) -> bool {
        let mut places = found.edits.iter().flat_map(|edit| &edit.move_to);
        places.any(|place| is_file_of(ConfigKind::McpServers, place) && self.checkout.ignores(place))
    }

    fn is_a_draft_of_the_main_instructions(&self, path: &Path) -> bool {
        let main = locations::REPOSITORY_INSTRUCTIONS.under(&self.part.path);
        path.file_name() == main.file_name() && self.checkout.kind(&main).is_ok()
    }

    fn are_the_projects_own_servers(&self, path: &Path) -> bool {
        let root = &self.checkout.root;
        path == locations::DOT_MCP_SERVERS.under(root)
            && self.has_any(root, &[locations::PROJECT_AGENTS.path, locations::REPOSITORY_INSTRUCTIONS.path])
            && !self.has_any(root, &[locations::CLAUDE_MANIFEST.path])
    }

    fn are_servers_listed_elsewhere(&self, found: &Diagnostic, path: &Path) -> bool {
        let names_in = |file: &Path| {
            let document = self.checkout.document(file)?;
            Some(HashSet::<_>::from_iter(
                document.get("mcpServers")?.members().iter().map(|one| one.key.to_lowercase()),
            ))
        };
        let listed = || {
            locations::of(ConfigKind::McpServers, Scope::Project)
                .find_map(|place| names_in(&place.under(&self.part.path)))
        };
        let is_in_settings = found.rule == "setting-in-wrong-file" && found.key.as_deref() == Some("mcpServers");
        (is_in_settings || (found.rule == "file-misplaced" && path.to_string_lossy().ends_with(".json")))
            && names_in(path)
                .zip(listed())
                .is_some_and(|(own, all)| own.is_subset(&all) && (is_in_settings || !own.is_empty()))
    }

    /// Copilot takes a repository's catalog from its root.
    fn is_a_loose_catalog(&self, path: &Path) -> bool {
        self.part.path != self.checkout.root
            && path == locations::ROOT_CATALOG.under(&self.part.path)
            && !self.search.is_asked_for(path)
    }

    /// The marketplace's session reads it as a local folder, where the paths of an entry do not count.
    fn is_named_by_a_catalog(&mut self, path: &Path) -> bool {
        let (checkout, folder) = (self.checkout, &self.part.path);
        let named = self.named_by_catalog.get_or_insert_with(|| {
            let mut catalogs = locations::of(ConfigKind::Marketplace, Scope::Marketplace);
            let bytes = catalogs.find_map(|place| checkout.read(&place.under(folder), FILE_BYTES).ok());
            let Some(catalog) = bytes.and_then(|bytes| parse_plugin_catalog(&Text::decode(bytes)).value) else {
                return HashSet::new();
            };
            let paths_of = |entry: &CatalogEntry| {
                let source = catalog.plugin_root(folder).join(entry.source.as_str()?);
                Some(Vec::from_iter(entry.manifest.agents.iter().flatten().map(|path| normalize(source.join(path)))))
            };
            catalog.plugins.iter().filter_map(paths_of).flatten().collect()
        });
        named.contains(path)
    }

    fn describes_a_projects_agent(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let own = locations::PROJECT_AGENTS.under(&self.checkout.root);
        self.part.kind == CheckedKind::Collection
            && !self.search.is_asked_for(path)
            && !without_bom(&self.text(path)).contains("\ndescription:")
            && self.has_any(&own, &[&name, &name.replace('_', "-")])
    }

    /// In Copilot's own folders, a file with frontmatter is meant to load by itself, whatever points to it.
    fn is_a_linked_page(&mut self, path: &Path) -> bool {
        let is_collected = self.part.kind == CheckedKind::Collection && !self.search.is_asked_for(path);
        let (checkout, folder) = (self.checkout, if is_collected { &self.checkout.root } else { &self.part.path });
        let pages = || {
            let agents = locations::PROJECT_AGENTS.under(folder);
            let listing = checkout.list(&agents).unwrap_or_default().into_iter();
            let names = listing.filter(|(name, _)| name.as_encoded_bytes().ends_with(b".agent.md"));
            let places = [locations::REPOSITORY_INSTRUCTIONS, locations::AGENTS_FILE, locations::CLAUDE_FILE];
            names.map(move |(name, _)| agents.join(name)).chain(places.map(|place| place.under(folder)))
        };
        let named_in = |page: PathBuf| {
            let text = Text::decode(checkout.read(&page, FILE_BYTES).unwrap_or_default());
            let words = text.split(|letter: char| letter.is_whitespace() || "()[]<>`'\",;#*".contains(letter));
            let paths = words.map(|word| word.trim_end_matches(['.', ':'])).filter(|word| word.ends_with(".md"));
            // A link starts at its page, unless it starts with `/`. Prose starts at the root.
            let readings = |word: &str| [page.with_file_name(word), folder.join(word.trim_start_matches('/'))];
            Vec::from_iter(paths.flat_map(readings).map(normalize))
        };
        let linked = self.linked_pages.entry(folder.clone()).or_insert_with(|| pages().flat_map(named_in).collect());
        linked.contains(path)
            && !path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(locations::SKILL_FILE))
            && (is_collected || !without_bom(&self.text(path)).starts_with("---"))
    }

    /// Copilot takes hooks from the root alone. GitHub does the same with workflows, so a folder that has those was
    /// a repository once, or is published as one.
    fn is_hook_of_a_checkout_within(&self, path: &Path) -> bool {
        let folder = &self.part.path;
        *folder != self.checkout.root
            && !self.search.is_asked_for(path)
            && (path.starts_with(folder.join(".github/hooks")) || path == folder.join(".claude/settings.json"))
            && self.has_any(folder, &[".github/workflows", ".vscode", ".gitignore", "LICENSE"])
    }

    fn has_any(&self, folder: &Path, names: &[&str]) -> bool {
        names.iter().any(|name| self.checkout.kind(&folder.join(name)).is_ok())
    }

    /// In lower case.
    fn text(&self, path: &Path) -> String {
        String::from_utf8_lossy(&self.checkout.read(path, FILE_BYTES).unwrap_or_default()).to_ascii_lowercase()
    }
}
