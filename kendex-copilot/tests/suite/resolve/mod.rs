mod case;
mod cli_args;
mod commands;
mod conformance;
mod findings;
mod fixes;
#[cfg(unix)]
mod hostile;
#[cfg(unix)]
mod permissions;
mod policy;
#[cfg(unix)]
mod reasons;
mod release;
#[cfg(unix)]
mod sandbox;
mod session;
mod slips;
mod startable;
mod startup;
mod tool_answers;
mod unseen;
mod warnings;
mod windows;
#[cfg(unix)]
mod workspace;

use case::with_slashes;
use kendex_copilot::{Options, Platform, Severity, State, resolve};

pub(crate) const AGENT: &str = "---\ndescription: Helps\n---\nBody\n";
pub(crate) const HOOK: &str = r#"{"hooks": {"agentStop": [{"command": "true"}]}}"#;

/// A trusted checkout at `/repo` in memory, with `/home` for the home folder and `/policy` for policy. The CLI runs
/// on Linux, wherever the tests do.
fn options_with(files: &[(&str, &str)]) -> Options {
    let mut options = Options::default();
    (options.in_memory, options.home, options.policy_dir) = (true, Some("/home".into()), Some("/policy".into()));
    options.platform = Platform::Linux;
    let base =
        [("/repo/.git", "gitdir: elsewhere"), ("/home/.copilot/config.json", r#"{"trustedFolders": ["/repo"]}"#)];
    options.overlay = base.iter().chain(files).map(|(path, text)| (path.into(), Some((*text).into()))).collect();
    options
}

fn state_with(files: &[(&str, &str)]) -> State {
    resolve("/repo", &options_with(files)).unwrap()
}

/// The code and file of each warning and error.
fn problems(state: &State) -> Vec<String> {
    let problems = state.diagnostics.iter().filter(|diagnostic| diagnostic.severity > Severity::Info);
    problems.map(|problem| format!("{} {}", problem.code, with_slashes(problem.path.as_ref().unwrap()))).collect()
}
