//! Plans a single edit.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use super::choice::Chooser;
use super::effect::{After, Goal, Switchable};
use super::files::ConfigFiles;
use super::outcome::{EditPlan, EditTarget};
use super::request::EditRequest;
use super::{way_back, writing};
use crate::files::{FileSystem, Overlay};
use crate::limits::FILE_BYTES;
use crate::resolve::Resolver;
use crate::scope::InstallScope;
use crate::secret::{MASK_ADVICE, holds_mask};
use crate::write::{InstallTarget, Rollback, target};
use crate::{Diagnostic, DiagnosticCode, Error, FileEdit, Mode, Options, Result, Severity, State};

/// Works out which file and key a single edit changes, and whether Copilot would then do as asked. It only reads.
///
/// An edit that would not take effect is planned all the same, with the reason. If it changes a file that has unsaved
/// text in the options, the plan's `edits` are for the buffers.
///
/// ```
/// use kendex_copilot::Options;
/// use kendex_copilot::install::{ConfigEdit, EditRequest, apply_edits, plan_edit};
///
/// # let (home, project) = (tempfile::tempdir()?, tempfile::tempdir()?);
/// # let (mut options, project) = (Options::default(), project.path());
/// # options.home = Some(home.path().into());
/// let edit = ConfigEdit::SwitchMcpServer { name: "github-mcp-server".into(), enabled: false };
/// let plan = plan_edit(&EditRequest::new(project, edit), &options)?;
/// assert!(plan.takes_effect && plan.changes[0].path.ends_with("settings.json"));
/// apply_edits(&plan)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If the state lists no such item, if the value would make Copilot ignore the file, or if the file does not parse or
/// cannot be written.
pub fn plan_edit(request: &EditRequest, options: &Options) -> Result<EditPlan> {
    if holds_mask(&request.edit) {
        return Err(Error::invalid(format!("the edit holds a masked value. {MASK_ADVICE}")));
    }
    let (unsaved, is_on_disk) = (options, !options.in_memory);
    let mut tree = options.still_files(&request.dir);
    // The tree has the unsaved text already, and the edit must lie on top of that.
    let options = &Options { overlay: BTreeMap::new(), in_memory: false, ..options.clone() };
    let mut resolver = Resolver::default();
    let mut before = resolver.state_in(&tree, &request.dir, options)?;
    let root = if options.flags().trust_folder { before.roots.cwd.clone() } else { before.roots.root.clone() };
    let cwd = before.roots.cwd.clone();
    let find = |scope| -> Result<_> {
        let dir = if scope == InstallScope::Project { &root } else { &cwd };
        let target = target::find(dir, scope, request.data_folder.as_deref(), options)?;
        Ok(InstallTarget { dir: cwd.to_str().map(Into::into), ..target })
    };
    // What stands against a scope matters only if an edit lies in it.
    let reachable = || EditTarget {
        project: find(InstallScope::Project).ok(),
        user: find(InstallScope::Global).ok(),
        wait_ms: request.wait_ms,
    };
    if is_on_disk && roll_back_in(&mut tree, &reachable())? {
        resolver = Resolver::default();
        before = resolver.state_in(&tree, &request.dir, options)?;
    }

    let files = ConfigFiles::new(&tree, root.clone(), before.roots.config_folder.clone());
    let mut chooser = Chooser { state: &before, tree: &tree, layer: request.layer, files };
    let goal = chooser.make(&request.edit)?;
    let way_back = reachable()
        .project
        .filter(|_| is_on_disk)
        .and_then(|project| way_back::find(request, &goal, options, &tree, &project));
    let edits = way_back.unwrap_or_else(|| chooser.files.edits());

    let mut edited_tree = Overlay::new(&tree);
    for edit in &edits {
        let text = String::from_utf8_lossy(&tree.read(&edit.path, FILE_BYTES).unwrap_or_default()).into_owned();
        edited_tree.write(&edit.path, edit.apply_to(&text)?);
    }
    let edited: Vec<_> = edits.iter().map(|edit| edit.path.as_path()).collect();
    let judged_dir = if let Goal::Trusted(folder) = &goal { folder } else { &request.dir };
    resolver.follow_writes(&edited_tree, &edited);
    let after = resolver.state_in(&edited_tree, judged_dir, options)?;
    let why_unmet = |state: &State| goal.why_unmet(&After { state, tree: &edited_tree, edited: &edited });
    let reason = why_unmet(&after);

    let mut diagnostics = side_effects(&goal, &before, &after, &edited);
    if reason.is_none() && options.sdk.is_none() {
        let (mode, others) = match after.mode {
            Mode::Prompt => (Mode::Interactive, "interactive sessions"),
            Mode::Interactive => (Mode::Prompt, "prompt runs"),
        };
        let in_other_mode = resolver.state_in(&edited_tree, judged_dir, &Options { mode, ..options.clone() })?;
        diagnostics.extend(why_unmet(&in_other_mode).map(|reason| {
            let message = format!("it does not take effect in {others}: {}", reason.message);
            Diagnostic { path: reason.path, ..Diagnostic::warning(DiagnosticCode::ModeDependent, message) }
        }));
    }

    let target = writing::are_for_the_disk(&edits, &request.dir, unsaved)
        .then(|| target_of(&edits, request, &before, find))
        .transpose()?;
    writing::plan(edits, reason, diagnostics, target)
}

/// What the caller has not asked for: new warnings on the edited files, and other items that go off too.
fn side_effects(goal: &Goal, before: &State, after: &State, edited: &[&Path]) -> Vec<Diagnostic> {
    let mark =
        |found: &Diagnostic| Some((found.identity(&found.path.as_ref()?.to_string_lossy()), found.message.clone()));
    let known: HashSet<_> = before.diagnostics.iter().map(mark).collect();
    let is_new_warning = |found: &&Diagnostic| {
        found.severity > Severity::Info
            && found.path.as_deref().is_some_and(|path| edited.contains(&path))
            && !known.contains(&mark(found))
    };
    let mut effects: Vec<_> = after.diagnostics.iter().filter(is_new_warning).cloned().collect();
    match goal {
        Goal::Trusted(folder) if after.trust.cwd && !after.trust.root => {
            let message = "the checkout's root is still not trusted, so Copilot does not load all of its configuration";
            let fix = format!("Trust {} instead.", after.roots.root.display());
            effects.push(Diagnostic::warning(DiagnosticCode::Untrusted, message).in_file(folder).with_fix(fix));
        }
        Goal::Switched { item: item @ Switchable::Hook(_), .. } if item.reasons(after).len() > 1 => {
            let message = format!("{} equal hooks have this key, and are switched together", item.reasons(after).len());
            effects.push(Diagnostic::info(DiagnosticCode::Duplicate, message));
        }
        Goal::Set { key, member: None, .. } if key == "enabledPlugins" => {
            let still_on: HashSet<_> =
                after.plugins.iter().filter(|row| row.reason.is_none()).map(|row| &row.id).collect();
            for lost in before.plugins.iter().filter(|row| row.reason.is_none() && !still_on.contains(&row.id)) {
                let message = format!("with this value Copilot no longer loads the plugin {}", lost.id);
                effects.push(Diagnostic::warning(DiagnosticCode::HidesItem, message).in_file(&lost.path));
            }
        }
        _ => {}
    }
    effects
}

/// Makes the tree look as it will once interrupted applies are rolled back, and says whether that changes it.
fn roll_back_in(tree: &mut Overlay, target: &EditTarget) -> Result<bool> {
    let mut is_changed = false;
    for destination in writing::destinations(target)? {
        for change in Rollback::pending(&destination)?.changes {
            change.make_in(tree);
            is_changed = true;
        }
    }
    Ok(is_changed)
}

/// The scopes that the edits lie in.
fn target_of(
    edits: &[FileEdit],
    request: &EditRequest,
    state: &State,
    find: impl Fn(InstallScope) -> Result<InstallTarget>,
) -> Result<EditTarget> {
    let is_users =
        |edit: &FileEdit| state.roots.config_folder.as_ref().is_some_and(|folder| edit.path.starts_with(folder));
    let find_if = |is_needed: bool, scope| is_needed.then(|| find(scope)).transpose();
    Ok(EditTarget {
        project: find_if(!edits.iter().all(is_users), InstallScope::Project)?,
        user: find_if(edits.iter().any(is_users), InstallScope::Global)?,
        wait_ms: request.wait_ms,
    })
}
