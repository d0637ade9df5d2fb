//! Installs declarations so that they are live, and so that nothing of the user's is lost.
//!
//! Every write is planned first. [`apply_install`] and [`apply_edits`] make it, [`undo()`] takes it back, and no other
//! code in this crate writes.
//!
//! | To | Plan with | Apply with |
//! | --- | --- | --- |
//! | Install, update or remove an owner's items | [`plan_install`] | [`apply_install`] |
//! | Change one setting or switch, whoever wrote it | [`plan_edit`] | [`apply_edits`] |
//! | List plugins in a marketplace's catalog | [`plan_marketplace`] | [`apply_edits`] |
//! | Make the fixes that findings carry | [`plan_fixes`] | [`apply_edits`] |
//!
//! # Install an agent, and remove it again
//!
//! ```
//! use kendex_copilot::Options;
//! use kendex_copilot::install::{InstallRequest, apply_install, plan_install, verify_install};
//! use kendex_copilot::render::{AgentDeclaration, Declarations};
//!
//! # let (home, project) = (tempfile::tempdir()?, tempfile::tempdir()?);
//! # let (mut options, project) = (Options::default(), project.path());
//! # options.home = Some(home.path().into());
//! let mut request = InstallRequest::new(project, "my-tool", Declarations::default());
//! request.declarations.agents.push(AgentDeclaration::new("reviewer", "Reviews code", "Be kind.\n"));
//! let plan = plan_install(&request, &options)?;
//! assert!(plan.items[0].live);
//! apply_install(&plan)?;
//! assert!(verify_install(&request, &options)?.clean);
//!
//! request.declarations = Declarations::default();
//! apply_install(&plan_install(&request, &options)?)?;
//! assert!(!project.join(".github").exists());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod apply;
mod cross_reads;
mod draft;
mod liveness;
mod loaded;
mod outcome;
mod plan;
mod request;
mod second_copy;
mod session;
mod surroundings;
mod workable;

pub use apply::{apply_install, apply_install_observed};
pub use outcome::{InstallItem, InstallPlan, InstallState, InstallVerification};
pub use plan::{list_installed, plan_install, verify_install};
pub use request::{InstallRequest, ItemName, ServersFile};

pub use crate::edit::{
    ConfigEdit, DirectoryKind, EditPlan, EditRequest, EditTarget, FixRequest, MarketplaceRequest, apply_edits,
    apply_edits_observed, plan_edit, plan_fixes, plan_marketplace,
};
pub use crate::import::{DeclarationFormat, merge_declarations, read_declarations};
pub use crate::write::{
    InstallAction, InstallChange, InstallOutcome, InstallTarget, UndoOutcome, undo, undo_from, undo_observed,
};
