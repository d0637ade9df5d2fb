//! The command with which an install starts a project's MCP server at the project's root, wherever Copilot was started.
//!
//! Copilot gives such a server no variable for the root, and an absolute path would be wrong in the next clone. An alias
//! of git's is the one way to a shell that Linux, macOS and Windows all have.

pub(crate) const PROGRAM: &str = "git";
const ALIAS: &str = "in-project";
/// Git runs an alias at the top of the checkout, and a project may lie below that. No text of the user's is in here.
const DEFINITION: &str = concat!(
    r#"alias.in-project=!f() { cd "./$GIT_PREFIX"; unset GIT_DIR GIT_PREFIX; "#,
    r#"until test -e "$1" || test . -ef ..; do cd ..; done; CDPATH= cd "$2" && shift 2 && exec "$@"; }; f"#,
);

pub(crate) struct Launch<'a> {
    /// The project's root is the nearest folder that has this path.
    pub(crate) landmark: &'a str,
    /// The working folder, from that root.
    pub(crate) folder: &'a str,
    pub(crate) command: &'a str,
    pub(crate) args: &'a [String],
}

pub(crate) fn arguments(launch: &Launch) -> Vec<String> {
    let own = ["-c", DEFINITION, ALIAS, launch.landmark, launch.folder, launch.command];
    own.into_iter().map(String::from).chain(launch.args.iter().cloned()).collect()
}

/// `None` unless this is such a command.
pub(crate) fn read<'a>(program: &str, arguments: &'a [String]) -> Option<Launch<'a>> {
    let [flag, definition, alias, landmark, folder, command, args @ ..] = arguments else { return None };
    ([program, flag, definition, alias] == [PROGRAM, "-c", DEFINITION, ALIAS]).then_some(Launch {
        landmark,
        folder,
        command,
        args,
    })
}
