//! From a tree of files to the effective state: roots, trust, settings and plugins first, then one module per kind.

mod agents;
mod claims;
mod cli_args;
mod commands;
mod documents;
mod extensions;
mod hook_checks;
mod hooks;
mod instructions;
mod lsp;
mod mcp;
mod named_paths;
mod options;
mod permissions;
mod plugins;
mod policy;
mod reader;
mod release;
mod resolver;
mod review;
mod roots;
mod settings;
mod skills;
mod source;
mod startable;
mod state;
mod steps;
mod trust;
mod unread;
mod windows;
mod workspace;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

pub(crate) use hooks::site::{HookSite, hook_site};
pub use instructions::CarriedOptions;
pub(crate) use mcp::BUILT_IN_SERVERS;
pub(crate) use named_paths::named_paths;
pub use options::{Options, SdkOptions};
pub use permissions::{
    Permission, PermissionDecision, PermissionEffect, PermissionRule, PermissionSource, PermissionSubject,
};
pub(crate) use resolver::Resolver;
pub use state::{
    AgentRun, AgentTools, BuiltIn, BuiltInItem, CheckoutCommand, CommandKind, HookKind, Origin, PromptSize,
    ResolvedAgent, ResolvedExtension, ResolvedHook, ResolvedInstruction, ResolvedLspServer, ResolvedMcpServer,
    ResolvedPlugin, ResolvedSkill, Roots, SkillListing, State, Status, Trust, WatchPath,
};
pub use workspace::Workspace;

use crate::files::{FileKind, FileSystem, Overlay, in_any_case_if};
use crate::rules::Rules;
use crate::{Diagnostic, DiagnosticCode, Error, Result};
use reader::{Finished, Memo, Reader};
use steps::Steps;

/// Says what Copilot loads when it starts in `dir`, and why not the rest.
///
/// It fails only if `dir` is not a folder, or if a path that it is given is not UTF-8.
///
/// ```
/// use kendex_copilot::{Options, Status, resolve};
///
/// let mut options = Options::default(); // `Options::from_process()` for the real machine
/// options.in_memory = true;
/// options.home = Some("/home/me".into());
/// for (path, text) in [
///     ("/repo/.github/skills/lint/SKILL.md", "---\ndescription: Lints\n---\n"),
///     ("/home/me/.copilot/settings.json", r#"{"disabledSkills": ["lint"]}"#),
/// ] {
///     options.overlay.insert(path.into(), Some(text.into()));
/// }
///
/// let skill = &resolve("/repo", &options)?.skills[0];
/// assert_eq!(skill.status, Status::Disabled);
/// assert_eq!(skill.reason.as_ref().and_then(|reason| reason.key.as_deref()), Some("disabledSkills"));
/// # Ok::<(), kendex_copilot::Error>(())
/// ```
pub fn resolve(dir: impl AsRef<Path>, options: &Options) -> Result<State> {
    Workspace::new(dir, options)?.state()
}

/// [`resolve`], with a file system of the caller's in place of the disk.
pub fn resolve_in(files: &dyn FileSystem, dir: impl AsRef<Path>, options: &Options) -> Result<State> {
    let files = options.laid_over(Overlay::new(files), dir.as_ref());
    let resolved = run(&files, &mut Memo::default(), working_folder(&files, dir.as_ref())?, options)?;
    Ok(resolved.answer.carrying(options, &files))
}

/// What every kind is resolved against.
struct Context<'a> {
    /// With what `cli_args` sets in them.
    options: Cow<'a, Options>,
    flags: cli_args::Flags,
    rules: Rules,
    places: roots::Places,
    gates: trust::Gates,
    settings: settings::SettingsView,
    policy: policy::Policy,
    plugins: Vec<plugins::Plugin>,
    /// Known only once `plugins` is.
    reloads_plugins: bool,
}

impl Context<'_> {
    fn loopback_hooks(&self) -> bool {
        self.options.variable("COPILOT_HOOK_ALLOW_LOCALHOST") == Some("1")
    }
}

pub(crate) fn working_folder(files: &dyn FileSystem, dir: &Path) -> Result<PathBuf> {
    match files.kind(dir).map_err(|error| Error::io(dir, &error))? {
        FileKind::Directory => {
            let real = files.canonicalize(dir).map_err(|error| Error::io(dir, &error))?;
            real.has_root()
                .then_some(real)
                .ok_or_else(|| Error::invalid("a tree in memory needs an absolute folder").at(dir))
        }
        _ => Err(Error::invalid(format!("{} is not a folder", dir.display())).at(dir)),
    }
}

struct Resolved<T> {
    answer: T,
    /// Whether the memo is of no further use, as a bound on work may have cut what it holds.
    was_strained: bool,
}

fn run(files: &dyn FileSystem, memo: &mut Memo, cwd: PathBuf, options: &Options) -> Result<Resolved<State>> {
    in_any_case_if(options.imitates_windows(), files, |files| read_state(files, memo, cwd, options))
}

fn read_state(files: &dyn FileSystem, memo: &mut Memo, cwd: PathBuf, options: &Options) -> Result<Resolved<State>> {
    let options = &*cli_args::applied(options);
    let mut reader = Reader::new(files, memo, options.rules());
    let steps = Steps::take(&mut reader, cwd, Cow::Borrowed(options))?;
    let Rest { servers, lsp_servers, extensions, permission_rules, checkout } = read_rest(&mut reader, &steps);
    let Finished { report, watch, was_strained } = reader.finish();
    let (context, skills, agents) = (steps.context.result, steps.skills.result, steps.agents.result);
    let (instructions, hooks) = (steps.instructions.result, steps.hooks.result);
    let prompt_size = PromptSize {
        instructions: state::size(instructions.always_on_bytes),
        imports: state::size(instructions.imported_bytes),
        skills: state::size(skills.listed_length),
        agents: state::size(agents.offered_bytes()),
    };
    let mut state = State {
        mode: options.mode,
        cli_version: options.cli_version,
        roots: context.places.roots,
        trust: context.gates.trust,
        settings: context.settings.into_public(),
        skills: skills.rows,
        agents: agents.rows,
        instructions: instructions.rows,
        hooks: hooks.of_session,
        agent_hooks: hooks.of_agents,
        mcp_servers: servers.rows,
        agent_mcp_servers: servers.of_agents,
        lsp_servers,
        extensions,
        commands: Vec::new(),
        prompt_size,
        carried_options: CarriedOptions::default(),
        plugins: context.plugins.into_iter().map(|plugin| plugin.row).collect(),
        built_in: BuiltIn { skills: skills.built_in, agents: agents.built_in, mcp_servers: servers.built_in },
        permission_rules,
        watch,
        diagnostics: report.diagnostics,
        startup_error: report.startup_error,
    };
    state.commands = checkout.commands(&state);
    commands::add_those_behind_trust(&mut state, files, options);
    Ok(Resolved { answer: state, was_strained })
}

/// What is read after the [`Steps`].
struct Rest {
    servers: mcp::Servers,
    lsp_servers: Vec<ResolvedLspServer>,
    extensions: Vec<ResolvedExtension>,
    permission_rules: Vec<PermissionRule>,
    checkout: commands::Checkout,
}

/// The kinds that have few files, and then the checks that need every kind.
fn read_rest(reader: &mut Reader<'_>, steps: &Steps<'_>) -> Rest {
    let (context, agents) = (&steps.context.result, &steps.agents.result);
    let servers = mcp::resolve(context, reader, &agents.servers);
    let lsp_servers = lsp::resolve(context, reader);
    let extensions = extensions::resolve(context, reader);
    let permission_rules = permissions::resolve(context, reader);
    permissions::report_idle_patterns(context, reader, &servers.rows);
    cli_args::check_named_things(context, reader, &agents.rows);
    unread::report(context, reader);
    let checkout = commands::Checkout::new(context, reader);
    let rows = review::Rows {
        skills: &steps.skills.result.rows,
        agents: &agents.rows,
        references: &agents.references,
        instructions: &steps.instructions.result.rows,
        hooks: &steps.hooks.result.of_session,
        servers: &servers.rows,
    };
    review::run(context, reader, &rows);
    Rest { servers, lsp_servers, extensions, permission_rules, checkout }
}

fn read_context<'a>(reader: &mut Reader<'_>, cwd: PathBuf, options: Cow<'a, Options>) -> Result<Context<'a>> {
    let rules = options.rules();
    let flags = cli_args::Flags::read(&options.cli_args);
    flags.report(reader, options.cli_version);
    let cwd = flags.working_folder(reader, cwd);
    let places = roots::Places::find(reader, cwd, &options)?;
    let (config, user_layers) = settings::read_user_files(reader, &places, rules);
    let gates = trust::Gates::new(reader, &config.trusted_folders, &places.roots, &options, rules);
    let settings = settings::SettingsView::new(reader, user_layers, &places, &gates, rules);
    let policy = policy::Policy::read(reader, options.policy_dir.as_ref().map(|folder| places.at_cwd(folder)));
    let mut context =
        Context { options, flags, rules, places, gates, settings, policy, plugins: Vec::new(), reloads_plugins: false };
    release::report(&context, reader);
    context.plugins = plugins::resolve(&context, reader, &config.plugins);
    context.reloads_plugins = context.has_cause_to_reload_plugins();
    for folder in context.added_folders() {
        if !reader.is_folder(&folder) {
            let message = "the folder of `--add-dir` is missing, so Copilot does not start";
            reader.report_startup_error(
                Diagnostic::error(DiagnosticCode::MissingPath, message).in_file(folder).with_fix("Correct the path."),
            );
        }
    }
    Ok(context)
}
