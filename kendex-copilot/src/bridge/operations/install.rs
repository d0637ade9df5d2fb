use std::path::PathBuf;

use super::Kept;
use crate::Options;
use crate::install::*;
use crate::render::{Declarations, InstallScope};

operations! {
    #[disk]
    fn read_declarations(path: PathBuf, format: DeclarationFormat) -> Declarations = read_declarations(path, format)?;
    fn merge_declarations(sets: Vec<Declarations>) -> Declarations = merge_declarations(sets);
    #[disk]
    fn list_installed(dir: PathBuf, scope: InstallScope; options: Options) -> Vec<InstallItem> =
        list_installed(dir, scope, &options)?;
    #[disk]
    fn plan_install(request: InstallRequest; options: Options) -> Kept<InstallPlan> =
        Kept(plan_install(&request, &options)?.into());
    #[disk]
    fn verify_install(request: InstallRequest; options: Options) -> InstallVerification =
        verify_install(&request, &options)?;
    #[disk]
    fn apply_install(plan: Kept<InstallPlan>) -> InstallOutcome = apply_install(&plan)?;

    #[disk]
    fn plan_edit(request: EditRequest; options: Options) -> EditPlan = plan_edit(&request, &options)?;
    #[disk]
    fn plan_fixes(request: FixRequest; options: Options) -> EditPlan = plan_fixes(&request, &options)?;
    #[disk]
    fn plan_marketplace(request: MarketplaceRequest; options: Options) -> EditPlan =
        plan_marketplace(&request, &options)?;
    #[disk]
    fn apply_edits(plan: EditPlan) -> InstallOutcome = apply_edits(&plan)?;

    #[disk]
    fn undo(dir: PathBuf; options: Options) -> UndoOutcome = undo(dir, &options)?;
    #[disk]
    fn undo_from(dir: PathBuf, data_folder: PathBuf; options: Options) -> UndoOutcome =
        undo_from(dir, data_folder, &options)?;
}

rust_only! { apply_install_observed, apply_edits_observed, undo_observed }
