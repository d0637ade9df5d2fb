//! The programs that a checkout's own git configuration names. A clone has none, but an archive can bring them.

use std::path::{Path, PathBuf};

use super::config;
use crate::limits::GIT_CONFIG_FILES;
use crate::paths::normalize;

/// The sections and keys that `git status`, `git diff` and `git log` obey, which Copilot runs without asking. It
/// switches off `core.fsmonitor`, and those commands start no hook and no pager (tests/live/test_commands.py).
const RUN_UNASKED: [(&str, &str); 5] =
    [("filter", "clean"), ("filter", "process"), ("diff", "textconv"), ("diff", "command"), ("diff", "external")];

pub(crate) struct NamedProgram {
    /// As `git config` spells it.
    pub(crate) key: String,
    pub(crate) command: String,
    pub(crate) file: PathBuf,
}

/// Those in `files` and in all that they may include. Also the first file past the limit, if there is one.
pub(crate) fn named_programs(
    mut files: Vec<PathBuf>,
    mut read: impl FnMut(&Path) -> Option<Vec<u8>>,
) -> (Vec<NamedProgram>, Option<PathBuf>) {
    let mut programs = Vec::new();
    for index in 0..GIT_CONFIG_FILES {
        let Some(file) = files.get(index).cloned() else { break };
        let Some(bytes) = read(&file) else { continue };
        for section in config::parse(&bytes).sections() {
            let header = section.header();
            let name = header.name().to_string().to_ascii_lowercase();
            let driver = header.subsection_name().map(|driver| format!(".{driver}")).unwrap_or_default();
            for (_, key) in RUN_UNASKED.iter().filter(|(of, _)| *of == name) {
                programs.extend(section.value(key).filter(|command| !command.is_empty()).map(|command| {
                    let key = format!("{name}{driver}.{key}");
                    NamedProgram { key, command: command.to_string(), file: file.clone() }
                }));
            }
            let included = section.values("path").into_iter().filter(|_| name == "include" || name == "includeif");
            for path in included.map(|path| normalize(file.with_file_name("").join(path.to_string()))) {
                if files.len() <= GIT_CONFIG_FILES && !files.contains(&path) {
                    files.push(path);
                }
            }
        }
    }
    (programs, files.into_iter().nth(GIT_CONFIG_FILES))
}
