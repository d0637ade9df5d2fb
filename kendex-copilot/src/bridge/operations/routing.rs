use std::path::PathBuf;

use super::{Held, Hold};
use crate::routing::{self, SkillRouting};
use crate::{Options, SdkDirectories, SdkOptions, SdkUpdate, StagedHooks, State};

operations! {
    #[disk]
    fn route_skills(dir: PathBuf, folders: Option<Vec<PathBuf>>; options: Options) -> SkillRouting =
        routing::route_skills(dir, folders.as_deref(), &options)?;
    fn routing_key(name: String) -> String = routing::routing_key(&name)?;

    fn SdkDirectories::new(working_directory: PathBuf; options: SdkOptions) -> Hold<SdkDirectories> =
        Hold(SdkDirectories::new(working_directory, &options)?);
    fn SdkDirectories::update(this: Held<SdkDirectories>; update: SdkUpdate) -> Option<StagedHooks> = this.update(&update)?;
    fn SdkDirectories::accept_hooks(this: Held<SdkDirectories>, id: u64) -> bool = this.accept_hooks(id)?;
    fn SdkDirectories::abandon_hooks(this: Held<SdkDirectories>, id: u64) = this.abandon_hooks(id)?;
    fn SdkDirectories::options(this: Held<SdkDirectories>) -> &SdkOptions = this.options();
    fn SdkDirectories::working_directory(this: Held<SdkDirectories>) -> PathBuf = this.working_directory().into();
    fn sdk_skill_grants(state: State) -> Vec<PathBuf> = crate::sdk_skill_grants(&state);
}
