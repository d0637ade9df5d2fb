use std::path::PathBuf;

use crate::Options;
use crate::sessions::*;

operations! {
    #[disk]
    fn list_sessions(; options: Options) -> Vec<SessionInfo> = list_sessions(&options)?;
    #[disk]
    fn read_session(id: String; options: Options) -> SessionRecord = read_session(&id, &options)?;
    #[disk]
    fn session_usage(; options: Options) -> SessionUsage = session_usage(&options)?;
    #[disk]
    fn activity(dir: PathBuf; options: Options) -> Activity = activity(dir, &options)?;
}
