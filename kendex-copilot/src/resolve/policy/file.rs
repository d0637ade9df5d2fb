//! Copilot takes policy only from a file that nobody but root could have written.

use std::path::{Path, PathBuf};

use crate::diagnostic::Fault;
use crate::files::FileKind;
use crate::resolve::reader::Reader;
use crate::{DiagnosticCode, Platform, locations};

const LINUX_FOLDER: &str = "/etc/github-copilot";
const MACOS_FOLDER: &str = "/Library/Application Support/GitHubCopilot";
/// Neither of these follows the variables `ProgramFiles` and `ProgramData` (cases/policy/hooks-run-first).
const WINDOWS_FOLDER: &str = r"C:\Program Files\GitHubCopilot";
const WINDOWS_HOOKS_PARENT: &str = r"C:\ProgramData\GitHub\Copilot";

pub(in crate::resolve) fn system_folder(platform: Platform) -> &'static str {
    match platform {
        Platform::Linux => LINUX_FOLDER,
        Platform::Macos => MACOS_FOLDER,
        Platform::Windows => WINDOWS_FOLDER,
    }
}

/// The `policy.d` that goes with a policy folder.
pub(super) fn hooks_folder(policy_folder: &Path) -> PathBuf {
    locations::POLICY_HOOKS.under(match policy_folder.as_os_str() {
        folder if folder.eq_ignore_ascii_case(WINDOWS_FOLDER) => Path::new(WINDOWS_HOOKS_PARENT),
        // By GitHub's reference. It is not measured.
        folder if folder == MACOS_FOLDER => Path::new(LINUX_FOLDER),
        _ => policy_folder,
    })
}

/// Why Copilot refuses this file of the policy folder, whatever it holds
/// (cases/policy/link-fails-closed, cases/policy/writable-fails-closed).
pub(super) fn refusal(reader: &mut Reader<'_>, path: &Path, policy_folder: &Path) -> Option<Fault> {
    let fault = |cause, fix| Some(Fault::new(DiagnosticCode::RejectedPath, &(0..0), cause, fix));
    let siblings = reader.list(path.parent()?);
    match siblings.iter().find(|(name, _)| path.ends_with(name))? {
        (_, FileKind::File) => {}
        (_, FileKind::Link) => return fault("the file is a symbolic link", "Put the file itself here."),
        _ => return fault("this is not a regular file", "Put a regular file here."),
    }
    let access = reader.access(path).filter(|_| !reader.rules().is_windows)?;
    if access.is_writable_by_others {
        return fault("users other than its owner may write the file", "Run `chmod go-w` on it.");
    }
    if !access.is_owned_by_root && !is_draft(reader, policy_folder) {
        return fault("the file does not belong to root", "Run `chown root` on it.");
    }
    None
}

/// A user's own copy of the policy folder, which will belong to root once it is deployed.
fn is_draft(reader: &mut Reader<'_>, folder: &Path) -> bool {
    let is_deployed = [LINUX_FOLDER, MACOS_FOLDER].map(Path::new).contains(&folder);
    !is_deployed && reader.access(folder).is_some_and(|access| !access.is_owned_by_root)
}
