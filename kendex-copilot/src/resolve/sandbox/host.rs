//! The programs that the sandbox needs on Linux, by `copilot help sandbox`.

use std::path::PathBuf;

use crate::resolve::Context;
use crate::resolve::reader::Reader;
use crate::{Platform, limits};

pub(super) const BUBBLEWRAP: &str = "bwrap";
const FOR_THE_NETWORK: &[&str] =
    &["slirp4netns", "unshare", "nsenter", "iptables", "ip6tables", "iptables-restore", "ip6tables-restore"];
/// Copilot adds such folders to the `PATH` of some programs that it starts, so one that is only there may be found.
const SYSTEM_FOLDERS: [&str; 6] = ["/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin", "/sbin", "/bin"];

pub(super) fn search_path(context: &Context<'_>) -> Option<Vec<PathBuf>> {
    let folders = std::env::split_paths(context.options.variable("PATH")?).take(limits::SEARCHED_FOLDERS);
    Some(folders.filter(|folder| folder.has_root()).collect())
}

/// Bubblewrap comes first. None if the options do not tell.
pub(super) fn missing_programs(
    context: &Context<'_>,
    reader: &mut Reader<'_>,
    needs_network: bool,
) -> Option<Vec<&'static str>> {
    let search_path = search_path(context)?;
    let is_machine_described = match context.options.in_memory {
        true => search_path.iter().any(|folder| reader.is_folder(folder)),
        false => context.options.platform == Platform::default(),
    };
    if !is_machine_described {
        return None;
    }
    let mut is_in =
        |folders: &[PathBuf], name: &str| folders.iter().any(|folder| reader.is_installed(&folder.join(name)));
    let needed = [&[BUBBLEWRAP][..], if needs_network { FOR_THE_NETWORK } else { &[] }].concat();
    let off_the_path: Vec<_> = needed.into_iter().filter(|name| !is_in(&search_path, name)).collect();
    let system = SYSTEM_FOLDERS.map(PathBuf::from);
    let missing: Vec<_> = off_the_path.iter().copied().filter(|name| !is_in(&system, name)).collect();
    (missing.first() == off_the_path.first()).then_some(missing)
}
