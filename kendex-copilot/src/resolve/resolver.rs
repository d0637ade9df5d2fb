//! The order of a resolve: the context first, then each kind, then the advice that needs them all.

use std::path::Path;

use super::changes::Dependencies;
use super::contents::FileRows;
use super::options::lay_over;
use super::reader::{Finished, Memo, Reader};
use super::{
    BuiltIn, CarriedOptions, Context, Options, PromptPart, PromptSize, State, agents, commands, extensions, hooks,
    instructions, lsp, mcp, permissions, plugins, policy, prompt, release, review, roots, sandbox, settings, skills,
    start, trust, unread,
};
use crate::files::{FileSystem, Overlay, in_any_case_if};
use crate::{Origin, PromptPartKind, ResolvedHook, Result, Status, Unseen};

/// Several resolves on one tree, which read each folder only once.
///
/// Every call must pass the same files. Of one that has changed, the memo must be told.
#[derive(Debug, Default)]
pub(crate) struct Resolver {
    pub(super) memo: Memo,
    /// Absent until its owner says what its answer depends on.
    pub(super) dependencies: Option<Dependencies>,
    /// Of the last state.
    pub(super) prompt: Vec<PromptPart>,
}

impl Resolver {
    pub(super) fn with_digests() -> Self {
        Self { memo: Memo::new(true), ..Self::default() }
    }

    /// The state in any folder, with the unsaved text of `options` laid over `files`.
    pub(crate) fn state_in(&mut self, files: &dyn FileSystem, dir: &Path, options: &Options) -> Result<State> {
        let files = lay_over(Overlay::new(files), &options.overlay, dir);
        let state = self.resolve(&files, &roots::working_folder(&files, dir)?, options)?;
        Ok(state.carrying(&files))
    }

    /// The state in the real folder `cwd`. The unsaved text of `options` is not laid over `files`.
    pub(crate) fn resolve(&mut self, files: &dyn FileSystem, cwd: &Path, options: &Options) -> Result<State> {
        let with_digests = self.memo.keeps_pieces;
        let mut state = self.read(files, cwd, options, with_digests)?;
        commands::add_those_behind_trust(&mut state, options, |trusting| {
            self.read(files, cwd, trusting, with_digests).ok()
        });
        Ok(state)
    }

    /// The same, without the commands that show only once the folder is trusted.
    pub(super) fn read(
        &mut self,
        files: &dyn FileSystem,
        cwd: &Path,
        options: &Options,
        with_digests: bool,
    ) -> Result<State> {
        let is_first = self.memo.is_empty();
        let (state, prompt, was_strained) = in_any_case_if(options.imitates_windows(), files, |files| {
            read_state(files, &mut self.memo, cwd, options, with_digests)
        })?;
        self.prompt = prompt;
        // A bound on work may have cut what the memo holds, so only a read that began without it is right.
        if was_strained {
            self.memo = Memo::new(self.memo.keeps_pieces);
        }
        if was_strained && !is_first { self.read(files, cwd, options, with_digests) } else { Ok(state) }
    }
}

/// The state, what it adds to a request, and whether reading it came near a bound on work.
fn read_state(
    files: &dyn FileSystem,
    memo: &mut Memo,
    cwd: &Path,
    options: &Options,
    with_digests: bool,
) -> Result<(State, Vec<PromptPart>, bool)> {
    let (context, mut reader) = read_context(files, memo, cwd, options)?;
    if with_digests {
        reader.begin_digests(&context.places.roots, options);
    }
    let mut skills = skills::resolve(&context, &mut reader);
    let mut agents = agents::resolve(&context, &mut reader);
    let mut instructions = instructions::resolve(&context, &mut reader);
    let hooks = hooks::resolve(&context, &mut reader, &agents.hooks);
    let servers = mcp::resolve(&context, &mut reader, &agents.servers);
    let lsp_servers = lsp::resolve(&context, &mut reader);
    let mut extensions = extensions::resolve(&context, &mut reader);
    let permission_rules = permissions::resolve(&context, &mut reader);
    permissions::note_idle_patterns(&context, &mut reader, &servers.rows);
    start::note_idle_variables(&context, &mut reader);
    start::note_wait_for_trust(&context, &mut reader);
    start::check_providers(&context, &mut reader);
    start::check_named_things(&context, &mut reader, &agents.rows);
    unread::note_misplaced(&context, &mut reader);
    let command_list = commands::CommandList::new(&context, &mut reader, with_digests);
    let rows = review::Rows {
        skills: &skills.rows,
        agents: &agents.rows,
        references: &agents.references,
        instructions: &instructions.rows,
        hooks: &hooks.of_session,
        servers: &servers.rows,
    };
    review::run(&context, &mut reader, &rows);

    let no_on_demand_instructions = instructions::off_on_demand(&context).is_some();
    let (mut deeper_instructions, mut unseen) = (Vec::new(), context.unseen());
    if context.policy.compares_unknown_variables(servers.rows.iter().chain(&servers.of_agents), options) {
        unseen.push(Unseen::PolicyVariables);
    }
    // cases/policy/failed-hook-stops-the-rest
    let is_policys = |hook: &ResolvedHook| hook.origin == Origin::Policy && hook.status == Status::Active;
    unseen.extend(hooks.of_session.iter().any(is_policys).then_some(Unseen::PolicyHooks));
    if with_digests && !no_on_demand_instructions && !context.flags.has("--no-custom-instructions") {
        deeper_instructions = reader.deeper_instructions(&context.places.roots, &instructions.rows, &mut unseen);
    }
    let file_rows = FileRows {
        deeper_instructions: &mut deeper_instructions,
        skills: &mut skills.rows,
        agents: &mut agents.rows,
        instructions: &mut instructions.rows,
        extensions: &mut extensions,
    };
    let setting_digests = reader.finish_digests(file_rows, &context.settings.effective);
    let Finished { report, watch, was_strained } = reader.finish();
    let mut parts: Vec<_> =
        instructions.parts.into_iter().chain(skills.parts).chain(prompt::of_agents(&agents.rows)).collect();
    let mut state = State {
        mode: context.flags.mode,
        cli_version: options.cli_version,
        roots: context.places.roots,
        trust: context.gates.trust,
        settings: context.settings.effective,
        setting_digests,
        deeper_instructions,
        unseen,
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
        prompt_size: PromptSize::default(),
        carried_options: CarriedOptions {
            platform: options.platform,
            no_custom_instructions: context.flags.has("--no-custom-instructions"),
            no_on_demand_instructions,
            is_sdk_session: options.sdk.is_some(),
            in_memory: options.in_memory,
            overlay: Default::default(),
        },
        plugins: context.plugins.into_iter().map(|plugin| plugin.row).collect(),
        built_in: BuiltIn { skills: skills.built_in, agents: agents.built_in, mcp_servers: servers.built_in },
        permission_rules,
        sandbox: context.sandbox,
        watch,
        diagnostics: report.diagnostics,
        startup_error: report.startup_error,
    };
    // tests/live/test_surprises.py, test_skills_and_agents_are_listed_only_with_their_tool
    for (tool, kind) in [("skill", PromptPartKind::Skill), ("task", PromptPartKind::Agent)] {
        if state.why_not_offered(tool).is_some() {
            parts.retain(|part| part.kind != kind);
        }
    }
    state.prompt_size = PromptSize::of(&parts);
    state.commands = command_list.commands(&state);
    Ok((state, parts, was_strained))
}

/// The context, and the reader that goes on from there.
pub(super) fn read_context<'a>(
    files: &'a dyn FileSystem,
    memo: &'a mut Memo,
    cwd: &Path,
    options: &'a Options,
) -> Result<(Context<'a>, Reader<'a>)> {
    let flags = options.flags();
    let rules = flags.rules(options);
    let mut reader = Reader::new(files, memo, rules, options.max_threads);
    start::report_refusals(&flags, &mut reader, options.cli_version);
    let cwd = start::working_folder(&flags, &mut reader, cwd.into());
    let places = roots::Places::find(&mut reader, cwd, options, &flags)?;
    let (config, user_layers) = settings::read_user_files(&mut reader, &places, rules);
    let mut trusted_folders = config.trusted_folders;
    // cases/sdk/trust-working-directory
    if options.sdk.as_ref().is_some_and(|sdk| sdk.trust_working_directory.is_some()) {
        trusted_folders.push(places.roots.root.to_string_lossy().into());
    }
    let gates = trust::Gates::new(&mut reader, &trusted_folders, &places.roots, options, flags.trust_folder, rules);
    let settings = settings::SettingsView::new(&mut reader, user_layers, &places, &gates, rules);
    let policy = policy::Policy::read(&mut reader, options.policy_dir.as_ref().map(|folder| places.at_cwd(folder)));
    let mut context = Context {
        options,
        flags,
        rules,
        places,
        gates,
        settings,
        policy,
        sandbox: Default::default(),
        plugins: Vec::new(),
        reloads_plugins: false,
    };
    release::report(&context, &mut reader);
    context.sandbox = sandbox::resolve(&context, &mut reader);
    context.plugins = plugins::resolve(&context, &mut reader, &config.plugins);
    context.reloads_plugins = context.has_cause_to_reload_plugins();
    for folder in context.added_folders() {
        // cases/sdk/host-options
        if !reader.is_folder(&folder) && options.sdk.is_none() {
            reader.report_startup_error(start::missing("--add-dir", "folder", &folder));
        }
    }
    Ok((context, reader))
}
