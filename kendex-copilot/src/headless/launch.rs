//! From options to the process that the caller starts.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::message::ContextPlace;
use super::request::{LaunchOptions, LaunchSession, LaunchTrust};
use super::session_id::{self, is_uuid};
use super::{message, tool_filter};
use crate::diagnostic::debug_showing;
use crate::model::{McpConfig, McpConfigPlace, parse_mcp_config, write_mcp_config};
use crate::vocabulary::attachment::is_attachable;
use crate::{Error, Map, Result, Severity, Value, paths, wire};

/// A process to start, without a shell.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Launch {
    /// The executable.
    pub program: PathBuf,
    /// Its arguments.
    pub args: Vec<String>,
    /// Variables to add to the caller's own.
    pub env: Map<String>,
    /// Where to start it, if not in the caller's folder.
    pub cwd: Option<PathBuf>,
    /// What to write to its standard input, as UTF-8, before closing that.
    pub stdin: String,
    /// The session's id, if the options settle it. The CLI prints the id last, so a run that is stopped never does.
    pub session_id: Option<String>,
}

// Leaves out whatever may hold a secret: the variables, and the arguments with their MCP servers.
debug_showing!(Launch: program, cwd);

/// The one server with tools that every signed-in session has.
const GITHUB_SERVER: &str = "github-mcp-server";
/// Linux starts no process with a longer argument.
const ARGUMENT_BYTES: usize = (128 << 10) - 1;

/// The process that answers `prompt` with a stream of JSON events. It refuses what the CLI would, and reads no file.
///
/// ```
/// use kendex_copilot::headless::{LaunchOptions, PermissionPattern, build_launch};
///
/// let mut options = LaunchOptions::default();
/// options.allow.push(PermissionPattern::ShellPrefix { command: "git".into() });
/// let launch = build_launch("What changed?", &options)?;
/// assert!(launch.args.contains(&"--allow-tool=shell(git:*)".to_owned()));
/// assert_eq!(launch.stdin, "What changed?");
/// # Ok::<(), kendex_copilot::Error>(())
/// ```
pub fn build_launch(prompt: &str, options: &LaunchOptions) -> Result<Launch> {
    if prompt.trim().is_empty() {
        return Err(Error::invalid("the prompt is blank"));
    }
    let mut args =
        Arguments(["--output-format=json", "--no-color", "--log-level=none", "--no-ask-user"].map(Into::into).into());
    args.values("model", &options.model)?;
    args.values("agent", &options.agent)?;
    let session_id = args.session(options)?;
    let context = options.system_prompt.as_deref().filter(|context| !context.trim().is_empty());
    let context_place = if context.is_some() { args.keep_the_title(options)? } else { ContextPlace::First };
    args.permissions(options)?;
    args.values("additional-mcp-config", &options.mcp_config.as_ref().map(inline_servers).transpose()?)?;
    for file in &options.mcp_config_files {
        args.value("additional-mcp-config", &format!("@{}", text_of(file)?))?;
    }
    args.switch("disable-builtin-mcps", options.disable_builtin_mcps);
    args.switch("stream=off", options.disable_streaming);
    let listed = args.files(options)?;
    args.0.extend(options.extra_args.iter().cloned());

    let mut env = options.env.clone();
    env.extend(match options.trust {
        LaunchTrust::Hooks => Some(("GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS", "true".into())),
        LaunchTrust::FolderAndTools => Some(("COPILOT_ALLOW_ALL", "true".into())),
        LaunchTrust::Saved | LaunchTrust::Folder => None,
    });
    let program = options.program.clone().unwrap_or_else(|| "copilot".into());
    let stdin = message::compose(prompt, context, context_place, &listed);
    let launch = Launch { program, args: args.0, env, cwd: options.cwd.clone(), stdin, session_id };
    launch.check_startable()?;
    Ok(launch)
}

impl Launch {
    fn check_startable(&self) -> Result<()> {
        if self.program.as_os_str().is_empty() {
            return Err(Error::invalid("the program is empty"));
        }
        if self.env.iter().any(|(name, value)| name.is_empty() || name.contains(['=', '\0']) || value.contains('\0')) {
            return Err(Error::invalid("a variable has an empty name, `=` in its name, or a NUL character"));
        }
        if self.args.iter().any(|argument| argument.contains('\0')) {
            return Err(Error::invalid("an argument holds a NUL character"));
        }
        if self.args.iter().any(|argument| argument.len() > ARGUMENT_BYTES) {
            return Err(Error::limit(format!("an argument is over {ARGUMENT_BYTES} bytes long")));
        }
        Ok(())
    }
}

struct Arguments(Vec<String>);

impl Arguments {
    fn switch(&mut self, flag: &str, on: bool) {
        self.0.extend(on.then(|| format!("--{flag}")));
    }

    /// Joined by `=`, so that a value which starts with `-` stays a value.
    fn value(&mut self, flag: &str, value: &str) -> Result<()> {
        if value.trim().is_empty() {
            return Err(Error::invalid(format!("the value of --{flag} is blank")));
        }
        self.0.push(format!("--{flag}={value}"));
        Ok(())
    }

    fn values<'a>(&mut self, flag: &str, values: impl IntoIterator<Item = &'a String>) -> Result<()> {
        values.into_iter().try_for_each(|value| self.value(flag, value))
    }

    /// Gives the session's id, where that is known before the run.
    fn session(&mut self, options: &LaunchOptions) -> Result<Option<String>> {
        let known_id = match &options.session {
            Some(LaunchSession::New) => Some(session_id::random()),
            Some(LaunchSession::Resume { id } | LaunchSession::ResumeOrCreate { id }) if is_uuid(id) => {
                Some(id.clone())
            }
            _ => None,
        };
        match &options.session {
            None => self.switch("trust-folder", options.trust == LaunchTrust::Folder),
            Some(_) if options.trust == LaunchTrust::Folder => {
                return Err(Error::invalid(
                    "the CLI takes no session with trust `folder`: use `hooks` or `folder-and-tools`, or give a `session_name` \
                     and resume by that",
                ));
            }
            Some(LaunchSession::Resume { .. } | LaunchSession::Latest) if options.session_name.is_some() => {
                return Err(Error::invalid("a resumed session cannot be given a name"));
            }
            Some(LaunchSession::Resume { id }) => self.value("resume", id)?,
            Some(LaunchSession::ResumeOrCreate { id }) if !is_uuid(id) => {
                return Err(Error::invalid("a new session's id must be a UUID"));
            }
            Some(LaunchSession::ResumeOrCreate { .. } | LaunchSession::New) => self.values("session-id", &known_id)?,
            Some(LaunchSession::Latest) => self.switch("continue", true),
        }
        let refused =
            |name: &String| name.contains('"') || name.contains(char::is_control) || name.encode_utf16().count() > 100;
        if options.session_name.as_ref().is_some_and(refused) {
            return Err(Error::invalid(
                "a session's name is at most 100 characters, with no `\"` or control character",
            ));
        }
        self.values("name", &options.session_name)?;
        Ok(known_id)
    }

    /// Keeps a system prompt out of the title, which the CLI takes from the start of a session's first message.
    fn keep_the_title(&mut self, options: &LaunchOptions) -> Result<ContextPlace> {
        Ok(match options.session {
            Some(LaunchSession::Resume { .. }) => ContextPlace::First,
            _ if options.session_name.is_some() => ContextPlace::First,
            None | Some(LaunchSession::New) if !options.extra_args.iter().any(|argument| picks_session(argument)) => {
                // Other users of the machine can see an argument, so the name holds nothing of the prompt.
                self.value("name", "Untitled")?;
                ContextPlace::First
            }
            // The session may exist, and the CLI then refuses a name.
            _ => ContextPlace::PastTheTitle,
        })
    }

    fn permissions(&mut self, options: &LaunchOptions) -> Result<()> {
        let inline_servers = options.mcp_config.iter().flat_map(|config| config.servers.iter().map(|(name, _)| name));
        let known_servers: Vec<_> = inline_servers.chain([GITHUB_SERVER]).collect();
        for pattern in &options.allow {
            self.value("allow-tool", &pattern.spelling()?)?;
        }
        for pattern in &options.deny {
            self.value("deny-tool", &pattern.denial(&known_servers)?)?;
        }
        self.switch("allow-all-tools", options.allow_all_tools);
        self.switch("allow-all-paths", options.allow_all_paths);
        self.switch("allow-all-urls", options.allow_all_urls);
        tool_filter::check(options, &known_servers)?;
        if options.no_tools {
            self.value("available-tools", tool_filter::NO_TOOL)?;
        }
        self.values("available-tools", &options.available_tools)?;
        self.values("excluded-tools", &options.excluded_tools)
    }

    /// Gives the attachments that the prompt must list, since the CLI will not take them.
    fn files(&mut self, options: &LaunchOptions) -> Result<Vec<String>> {
        let cwd = options.cwd.as_deref().map(paths::normalize).filter(|cwd| cwd.has_root());
        let files = options.attachments.iter().map(|file| absolute(file, cwd.as_deref()));
        let mut folders: IndexSet<PathBuf> = options.add_dirs.iter().cloned().collect();
        let mut listed = Vec::new();
        for file in files.collect::<Result<IndexSet<_>>>()? {
            if is_attachable(&file) {
                self.value("attachment", text_of(&file)?)?;
                continue;
            }
            // The working folder is readable already, and adding a folder also loads what its `.github` holds.
            if !cwd.as_ref().is_some_and(|cwd| file.starts_with(cwd)) {
                folders.extend(file.parent().map(Path::to_owned));
            }
            listed.push(text_of(&file)?.to_owned());
        }
        folders.iter().try_for_each(|folder| self.value("add-dir", text_of(folder)?))?;
        Ok(listed)
    }
}

fn picks_session(argument: &str) -> bool {
    ["--name", "--resume", "--continue", "--session-id", "--connect", "-n", "-r"]
        .iter()
        .any(|flag| argument.starts_with(flag))
}

/// On one line, which is all that `cmd.exe` carries.
fn inline_servers(config: &McpConfig) -> Result<String> {
    let text = write_mcp_config(config);
    let parsed = parse_mcp_config(&text, McpConfigPlace::Flag);
    match parsed.diagnostics.iter().find(|finding| finding.severity == Severity::Error) {
        Some(finding) => Err(Error::invalid(format!("the MCP servers are refused: {}", finding.message))),
        None => Ok(wire::parse::<Value>(&text)?.to_string()),
    }
}

fn absolute(file: &Path, cwd: Option<&Path>) -> Result<PathBuf> {
    let file = paths::normalize(cwd.map_or_else(|| file.to_owned(), |cwd| cwd.join(file)));
    if file.has_root() && file.file_name().is_some() {
        return Ok(file);
    }
    Err(Error::invalid("an attachment is a file's absolute path, or one relative to an absolute `cwd`").at(file))
}

fn text_of(path: &Path) -> Result<&str> {
    path.to_str().filter(|text| !text.is_empty()).ok_or_else(|| Error::invalid("a path is empty or not UTF-8").at(path))
}
