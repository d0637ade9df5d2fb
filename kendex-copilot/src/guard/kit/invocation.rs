//! The process that Copilot starts for a command hook (tests/live/test_hook_kit.py).

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::resolve::hook_site;
use crate::{Error, Map, Options, ResolvedHook, Result};

const DEFAULT_TIMEOUT_SEC: f64 = 30.0;

/// How Copilot starts a hook. It then writes the payload to the process's standard input, and closes that.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct HookInvocation {
    /// The shell, or the program of `exec`. A bare name is looked for on `PATH`.
    pub program: String,
    /// Its arguments.
    pub args: Vec<String>,
    /// The folder in which it starts.
    pub cwd: PathBuf,
    /// The variables that it gets on top of Copilot's own environment.
    pub env: Map<String>,
    /// The variables of Copilot's own environment that it does not get.
    pub unset: Vec<String>,
    /// The seconds after which Copilot ends it.
    pub timeout_sec: f64,
}

crate::diagnostic::debug_showing!(HookInvocation: program, args, cwd, unset, timeout_sec);

/// Says how Copilot would start a hook that `resolve(dir, options)` lists, whether or not the hook is active.
///
/// It fails if the hook is no longer in its file, is no command, or has no command for `options.platform`.
pub fn hook_invocation(dir: impl AsRef<Path>, hook: &ResolvedHook, options: &Options) -> Result<HookInvocation> {
    let site = hook_site(dir.as_ref(), hook, options)?;
    let (program, args) = site.process(options.platform).ok_or_else(|| {
        Error::invalid(format!("the hook has no command for {}, so it fails there", options.platform)).at(&hook.path)
    })?;
    let unset = options.variable_names().into_iter().filter(|name| site.withholds(name)).map(String::from).collect();
    let timeout_sec = site.entry.timeout_sec.or(site.entry.timeout).unwrap_or(DEFAULT_TIMEOUT_SEC);
    Ok(HookInvocation { program, args, cwd: site.folder(), unset, env: site.env, timeout_sec })
}
