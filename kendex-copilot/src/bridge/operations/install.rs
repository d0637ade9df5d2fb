use std::path::PathBuf;

use crate::Options;
use crate::install::{self, DeclarationFormat, InstallOutcome, InstallPlan, InstallRequest, InstallVerification};
use crate::render::Declarations;

operations! {
    #[disk]
    fn read_declarations(path: PathBuf, format: DeclarationFormat) -> Declarations = install::read_declarations(path, format)?;
    #[disk]
    fn plan_install(request: InstallRequest; options: Options) -> InstallPlan = install::plan_install(&request, &options)?;
    #[disk]
    fn verify_install(request: InstallRequest; options: Options) -> InstallVerification =
        install::verify_install(&request, &options)?;
    #[disk]
    fn apply_install(plan: InstallPlan) -> InstallOutcome = install::apply_install(&plan)?;
}

rust_only! { apply_install_observed }
