//! Picks, from the session of each part of a repository, the findings that its authors should read.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::CheckOptions;
use super::intent::{self, Intent, Signs};
use super::items::{self, Item};
use crate::checkout::{CheckedKind, CheckedPart, Checkout, Search, Session, bare_machine, in_scope};
use crate::diagnostic::Concern;
use crate::files::locate;
use crate::locations::Scope;
use crate::resolve::Resolver;
use crate::{Diagnostic, Result, State, Status, WatchPath};

#[derive(Default)]
pub(super) struct Judged {
    /// One that several sessions share comes more than once. So does such an item.
    pub(super) findings: Vec<Diagnostic>,
    pub(super) items: Vec<Item>,
    pub(super) watch: Vec<WatchPath>,
    /// Those of the search, with the plugins that only a catalog tells of, and without the collections that hold nothing
    /// of their own.
    pub(super) parts: Vec<CheckedPart>,
}

pub(super) fn judge(
    checkout: &mut Checkout<'_>,
    search: &Search,
    options: &CheckOptions,
    resolver: &mut Resolver,
) -> Result<Judged> {
    let mut judge = Judge::new(&search.parts);
    let mut judged = Judged { parts: search.parts.clone(), ..Judged::default() };
    let machine = bare_machine(options.mode, options.cli_version, options.platform, options.max_threads);
    checkout.visit_sessions(&search.parts, &machine, resolver, &mut |checkout, session, mut state| {
        judged.watch.append(&mut state.watch);
        let part = session.part();
        let has_no_hook_for_this_system =
            !options.other_platforms.contains(&options.platform) && intent::has_no_hook_for_this_system(&state);
        let has_listed_namesake = part.kind == CheckedKind::Plugin
            && !judge.listed.contains_key(&part.path)
            && state.plugins.iter().any(|plugin| judge.listed_names.contains(&plugin.name));
        let (items, findings) = judge.of_part(checkout, &session, state);
        if part.kind == CheckedKind::Collection && items.is_empty() && findings.is_empty() {
            judged.parts.retain(|other| *other != part);
        }
        // A repository chooses the names of its folders, so under an organization they excuse nothing.
        let may_be_sample = options.org_config.is_none() && !judge.is_offered(checkout, &part.path, search);
        let samples = search.folder_of_samples(checkout, &part.path).filter(|_| may_be_sample);
        let is_in_another_form = part.kind == CheckedKind::Collection
            && !search.is_named(&part.path)
            && intent::lacks_frontmatter_throughout(items.len(), &findings);
        let signs = Signs {
            samples,
            may_have_forms: options.org_config.is_none(),
            has_no_hook_for_this_system,
            has_listed_namesake,
            is_in_another_form,
        };
        let mut intent = Intent::new(checkout, search, &part, signs);
        judged.findings.extend(findings.into_iter().map(|found| intent.grade(found)));
        judged.items.extend(items);
    })?;
    let further = judge.listed.into_keys().filter(|path| !judge.with_manifest.contains(path));
    judged.parts.extend(further.map(|path| CheckedPart { kind: CheckedKind::Plugin, path }));
    Ok(judged)
}

/// What one part's findings depend on, beside its session. It is given the sessions in the order of `visit_sessions`.
struct Judge {
    with_manifest: HashSet<PathBuf>,
    /// The folder of each plugin that a catalog lists, with that of its marketplace.
    listed: std::collections::BTreeMap<PathBuf, PathBuf>,
    listed_names: HashSet<String>,
    /// The real files that earlier sessions have read.
    read: HashSet<PathBuf>,
}

impl Judge {
    fn new(parts: &[CheckedPart]) -> Self {
        let plugins = parts.iter().filter(|part| part.kind == CheckedKind::Plugin).map(|part| part.path.clone());
        Self {
            with_manifest: plugins.collect(),
            listed: Default::default(),
            listed_names: HashSet::new(),
            read: HashSet::new(),
        }
    }

    fn of_part(
        &mut self,
        checkout: &Checkout<'_>,
        session: &Session<'_>,
        state: State,
    ) -> (Vec<Item>, Vec<Diagnostic>) {
        let part = session.part();
        let mut items = items::of_session(checkout, &part, &state);
        let own = within(checkout, &part.path, state.diagnostics);
        let findings: Vec<_> = match *session {
            // Nobody need switch on all of a marketplace's plugins at once.
            Session::Marketplace(_) => {
                for plugin in state.plugins.iter().filter(|plugin| plugin.status == Status::Active) {
                    self.listed.entry(plugin.path.clone()).or_insert_with(|| part.path.clone());
                    self.listed_names.insert(plugin.name.clone());
                }
                own.filter(|found| !found.concern.needs_company()).collect()
            }
            // A catalog's entry may add to the manifest, so the marketplace's session knows the rest better.
            Session::Plugin(folder) => {
                own.filter(|found| !self.listed.contains_key(folder) || found.concern.needs_company()).collect()
            }
            // Such as `.mcp.json`, which in a plugin's folder is written for the plugin.
            Session::Project(folder) => {
                let is_plugin = self.with_manifest.contains(folder) || self.listed.contains_key(folder);
                let is_plugins_file = |found: &Diagnostic| {
                    is_plugin && in_scope(Scope::Plugin).any(|place| found.path == Some(place.under(folder)))
                };
                own.filter(|found| !is_plugins_file(found)).collect()
            }
            // A repository of dotfiles holds only some of what its owner's machine has.
            Session::ConfigFolder(_) => {
                let may_be_elsewhere = |found: &Diagnostic| checkout.is_in_git && found.concern.is_of_surroundings();
                own.map(|found| (may_be_elsewhere(&found), found))
                    .map(|(is_note, found)| found.note_if(is_note))
                    .collect()
            }
            // People pick from it, and put what they pick among files of their own.
            Session::Collection(_) => {
                items.retain(|item| !self.read.contains(&item.file));
                let is_new =
                    |found: &Diagnostic| found.path.iter().all(|path| !self.read.contains(&locate(checkout, path)));
                own.filter(|found| found.concern.goes_with_the_item() && is_new(found)).map(unless_for_claude).collect()
            }
        };
        self.read.extend(items.iter().map(|item| item.file.clone()));
        let leads_to_what_is_read =
            |path: &PathBuf| self.read.get(&locate(checkout, path)).is_some_and(|real| real != path);
        let is_read_anyway =
            |found: &Diagnostic| found.concern == Concern::UnreadPath && found.path.iter().any(leads_to_what_is_read);
        (items, findings.into_iter().filter(|found| !is_read_anyway(found)).collect())
    }

    /// Whether a marketplace that is in use lists this plugin. That is then in use too, whatever its folder is called.
    fn is_offered(&self, checkout: &Checkout<'_>, folder: &Path, search: &Search) -> bool {
        self.listed.get(folder).is_some_and(|marketplace| search.folder_of_samples(checkout, marketplace).is_none())
    }
}

/// A session's findings about this folder. One that names no file is about the folder as a whole.
fn within(checkout: &Checkout<'_>, folder: &Path, findings: Vec<Diagnostic>) -> impl Iterator<Item = Diagnostic> {
    let placed =
        findings.into_iter().map(move |found| if found.path.is_some() { found } else { found.in_file(folder) });
    let is_own = move |path: &PathBuf| path.starts_with(folder) && !checkout.is_made_up(path);
    placed.filter(move |found| found.path.as_ref().is_some_and(is_own))
}

/// Only the name `*.agent.md` says that an item of a collection is written for Copilot alone.
fn unless_for_claude(found: Diagnostic) -> Diagnostic {
    let is_plain_markdown =
        |path: &PathBuf| path.to_str().is_some_and(|path| path.ends_with(".md") && !path.ends_with(".agent.md"));
    let is_note = found.concern == Concern::RightForClaude && found.path.iter().all(is_plain_markdown);
    found.note_if(is_note)
}
