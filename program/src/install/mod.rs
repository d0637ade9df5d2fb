//! Puts a team's set-up in place, looks after it, and takes it away.

mod account;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::Args;
use kendex_copilot::install::{
    DeclarationFormat, InstallPlan, InstallRequest, InstallState, apply_install, list_installed, plan_install,
    read_declarations,
};
use kendex_copilot::render::{Declarations, InstallScope};
use kendex_copilot::resolve;
use serde_json::json;

use crate::text::Pen;
use crate::{Answer, Context, one_of};

const MANIFEST: &str = "kendex.toml";
const FORMATS: [&str; 7] =
    ["copilot", "kendex", "claude-agents", "claude-hooks", "claude-mcp", "vscode-mcp", "vscode-prompts"];

/// Install a folder of agents, skills, instructions, hooks and servers
///
/// Run it again to update: what the folder no longer holds is removed. It writes all or nothing, and `undo` takes it back.
/// It exits 1 if an item is refused, was edited by hand, or has someone else's file in its place.
#[derive(Args)]
pub(crate) struct Install {
    /// A folder such as a team's `.github`, a checkout that has one, a plugin, or a folder with a kendex.toml
    folder: PathBuf,
    /// The name under which its items are updated and removed [default: the folder's name]
    #[arg(long, value_name = "NAME")]
    owner: Option<String>,
    /// What FOLDER is [default: kendex if it has a kendex.toml, and else copilot]
    #[arg(long, value_name = "FORMAT", value_parser = one_of::<DeclarationFormat>(&FORMATS))]
    from: Option<DeclarationFormat>,
    /// Install the other items even if some are blocked
    #[arg(long)]
    partial: bool,
    #[command(flatten)]
    write: Write,
}

/// Show what is installed, and whether it is unchanged and works
///
/// It exits 0 if every item is as it was installed, and Copilot loads it.
#[derive(Args)]
pub(crate) struct Status {
    #[command(flatten)]
    place: Place,
}

/// Remove all that one owner has installed
///
/// An item that was edited by hand stays, and the command exits 1, unless you add --overwrite.
#[derive(Args)]
pub(crate) struct Remove {
    /// The name that `status` shows
    owner: String,
    #[command(flatten)]
    write: Write,
}

#[derive(Args)]
struct Write {
    /// Show what would change, and write nothing
    #[arg(long, visible_alias = "diff")]
    dry_run: bool,
    /// Replace hand edits and other people's files, which go to the trash
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    place: Place,
}

#[derive(Args)]
#[group(multiple = false)]
#[command(next_help_heading = "Where, if not in the working folder's project")]
struct Place {
    /// In the project that this folder lies in
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// In your own configuration, for every project
    #[arg(long, visible_alias = "user")]
    global: bool,
    /// In the plugin in this folder, which need not exist yet
    #[arg(long, value_name = "DIR")]
    plugin: Option<PathBuf>,
}

impl Install {
    pub(crate) fn run(self, context: &Context<'_>) -> Answer {
        let manifest =
            Some(self.folder.join(MANIFEST)).filter(|manifest| manifest.is_file()).unwrap_or(self.folder.clone());
        let usual = if manifest.ends_with(MANIFEST) { DeclarationFormat::Kendex } else { DeclarationFormat::Copilot };
        let format = self.from.unwrap_or(usual);
        let declarations =
            read_declarations(if format == DeclarationFormat::Kendex { &manifest } else { &self.folder }, format)?;
        let owner = self.owner.clone().map_or_else(|| name_of(&self.folder), Ok)?;
        let mut request = self.write.request(context, &owner, declarations)?;
        request.partial = self.partial;
        let is_home = context
            .machine
            .home
            .as_ref()
            .is_some_and(|home| home.canonicalize().ok() == request.dir.canonicalize().ok());
        if is_home && request.scope == InstallScope::Project && self.write.place.project.is_none() {
            return Err("your home folder is no project. Add `--global` to install for all of your projects".into());
        }
        let plan = plan_install(&request, context.machine)?;
        // Two teams may both call their folder `config`.
        if self.owner.is_none() && replaces_everything(&plan) {
            let advice = format!("Add `--owner {owner}` to replace them, or give another name to keep them");
            return Err(format!("a folder called `{owner}` has installed other items here. {advice}").into());
        }
        self.write.carry_out(context, &plan)
    }
}

impl Status {
    pub(crate) fn run(self, context: &Context<'_>) -> Answer {
        let (dir, scope) = self.place.find(context)?;
        let items = list_installed(&dir, scope, context.machine)?;
        let is_well = items.iter().all(account::is_well);
        context.answer(&items, is_well, || match items.is_empty() {
            true => format!("Nothing is installed here.{}\n", hint_at_global(context, &dir, scope)),
            false => account::of_status(&items, &Pen::new(context, &dir)),
        })
    }
}

impl Remove {
    pub(crate) fn run(self, context: &Context<'_>) -> Answer {
        let mut request = self.write.request(context, &self.owner, Declarations::default())?;
        let installed = list_installed(&request.dir, request.scope, context.machine)?;
        let owners: BTreeSet<_> = installed.iter().filter_map(|item| item.owner.as_deref()).collect();
        if !owners.contains(self.owner.as_str()) {
            let others = if owners.is_empty() { "none".into() } else { Vec::from_iter(owners).join(", ") };
            let hint = hint_at_global(context, &request.dir, request.scope);
            return Err(
                format!("`{}` has installed nothing here. The owners here are: {others}.{hint}", self.owner).into()
            );
        }
        // A file that was edited by hand is no reason to keep the rest.
        request.partial = true;
        self.write.carry_out(context, &plan_install(&request, context.machine)?)
    }
}

impl Write {
    fn request(
        &self,
        context: &Context<'_>,
        owner: &str,
        declarations: Declarations,
    ) -> kendex_copilot::Result<InstallRequest> {
        let (dir, scope) = self.place.find(context)?;
        let mut request = InstallRequest::new(dir, owner, declarations);
        (request.scope, request.overwrite) = (scope, self.overwrite);
        Ok(request)
    }

    fn carry_out(&self, context: &Context<'_>, plan: &InstallPlan) -> Answer {
        let writes = !self.dry_run && (!plan.blocked || plan.request.partial);
        let outcome = writes.then(|| apply_install(plan)).transpose()?;
        // The plan's request holds the exact text of every item.
        let InstallPlan { items, changes, blocked, diagnostics, .. } = plan;
        let data = json!({"items": items, "changes": changes, "blocked": blocked, "diagnostics": diagnostics, "outcome": outcome});
        let pen = Pen::new(context, &plan.request.dir);
        context.answer(&data, !blocked, || account::of_plan(plan, self.dry_run, outcome.as_ref(), &pen))
    }
}

impl Place {
    fn find(&self, context: &Context<'_>) -> kendex_copilot::Result<(PathBuf, InstallScope)> {
        if let Some(plugin) = &self.plugin {
            return Ok((std::path::absolute(plugin).unwrap_or_else(|_| plugin.clone()), InstallScope::Plugin));
        }
        let roots = resolve(self.project.as_deref().unwrap_or(Path::new(".")), context.machine)?.roots;
        Ok(if self.global { (roots.cwd, InstallScope::Global) } else { (roots.root, InstallScope::Project) })
    }
}

fn hint_at_global(context: &Context<'_>, dir: &Path, scope: InstallScope) -> &'static str {
    let has_items = || list_installed(dir, InstallScope::Global, context.machine).is_ok_and(|items| !items.is_empty());
    if scope == InstallScope::Project && has_items() {
        " Add `--global` for what is installed in your own configuration."
    } else {
        ""
    }
}

/// `.github` says nothing about whose it is.
fn name_of(source: &Path) -> std::io::Result<String> {
    let source = source.canonicalize()?;
    let mut names = source.iter().rev().map(|name| name.to_string_lossy());
    Ok(names.find(|name| !name.starts_with('.') && name != MANIFEST).unwrap_or_default().into())
}

fn replaces_everything(plan: &InstallPlan) -> bool {
    let has = |states: &[InstallState]| plan.items.iter().any(|item| states.contains(&item.state));
    has(&[InstallState::Orphaned])
        && !has(&[InstallState::Current, InstallState::Stale, InstallState::Edited, InstallState::Refused])
}
