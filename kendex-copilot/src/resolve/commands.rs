//! Every command that a checkout can make Copilot run, and whether trust stands in its way.
//!
//! tests/live/test_commands.py holds each claim to the real CLI, with and without trust.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::reader::Reader;
use super::settings::parts;
use super::trust::Gates;
use super::{
    CheckoutCommand, CommandKind, Context, Options, Origin, ResolvedHook, ResolvedMcpServer, ResolvedSkill, State,
    Status,
};
use crate::limits::{GIT_CONFIG_FILES, SUBMODULES};
use crate::locations::{self, ConfigKind, Scope};
use crate::model::SettingPart;
use crate::model::arguments::flag_that_brings_pipx;
use crate::rules::Rules;
use crate::{Diagnostic, DiagnosticCode, ResolvedExtension, Value, git};

const MARKETPLACES: &str = "extraKnownMarketplaces";
const TRUSTS_ALL: &str = "COPILOT_ALLOW_ALL";

/// What the list needs to know beside the rows of a state.
pub(super) struct CommandList {
    root: PathBuf,
    /// The gates as they would be if nothing were trusted.
    without_trust: Gates,
    extensions_need_trust: bool,
    /// The ids of the plugins that only the repository's settings bring in.
    brought_plugins: HashSet<String>,
    /// Those that belong to no row of the state.
    of_no_item: Vec<CheckoutCommand>,
    rules: Rules,
}

impl CommandList {
    /// To find submodules takes git's whole index, which a caller who wants only findings is spared.
    pub(super) fn new(context: &Context<'_>, reader: &mut Reader<'_>, with_submodules: bool) -> Self {
        let mut distrustful = Options { env: context.options.env.clone(), ..Options::default() };
        distrustful.env.remove(TRUSTS_ALL);
        let without_trust = Gates::new(reader, &[], &context.places.roots, &distrustful, false, context.rules);
        let mut brought_plugins = HashSet::new();
        let mut of_no_item = of_git(context, reader, with_submodules);
        for plugin in context.plugins.iter().map(|plugin| &plugin.row) {
            let switch = only_in_repository(context, "enabledPlugins", &plugin.id);
            let switch = switch.filter(|switch| switch.value.as_bool() == Some(true));
            let marketplace = plugin.marketplace.as_deref().unwrap_or_default();
            if switch.is_some() || only_in_repository(context, MARKETPLACES, marketplace).is_some() {
                brought_plugins.insert(plugin.id.clone());
            }
            // A plugin that is nowhere yet has the path of the file that names it.
            let switch = switch.filter(|switch| switch.path == plugin.path);
            of_no_item.extend(switch.and_then(|switch| install(context, switch, &plugin.id, marketplace)));
        }
        Self {
            root: context.places.roots.root.clone(),
            // Elsewhere a variable or the host lets them in, whatever the trust (cases/extensions/variable-needs-no-trust).
            extensions_need_trust: !context.rules.prompt_mode_variables && context.options.sdk.is_none(),
            without_trust,
            brought_plugins,
            of_no_item,
            rules: context.rules,
        }
    }

    /// Those that need no trust come first.
    pub(super) fn commands(mut self, state: &State) -> Vec<CheckoutCommand> {
        let mut commands = std::mem::take(&mut self.of_no_item);
        commands.extend(state.hooks.iter().chain(&state.agent_hooks).filter_map(|hook| self.hook(hook)));
        commands.extend(
            state
                .mcp_servers
                .iter()
                .chain(&state.agent_mcp_servers)
                .filter_map(|server| self.mcp_server(server, &state.roots.cwd)),
        );
        for server in &state.lsp_servers {
            let Some(program) = &server.command else { continue };
            let item =
                Item { origin: server.origin, path: &server.path, plugin: &server.plugin, status: server.status };
            let command = self.row(CommandKind::LspServer, &server.name, line(program, &server.args), &item, false);
            commands.extend(command.map(|command| CheckoutCommand {
                line: Some(server.line),
                variables: server.variables.clone(),
                cwd: server.cwd.clone(),
                ..command
            }));
        }
        for extension in &state.extensions {
            let ResolvedExtension { origin, status, ref path, ref plugin, .. } = *extension;
            let item = Item { origin, path, plugin, status };
            let file = crate::paths::relative_text(path, &self.root);
            let file = file.unwrap_or_else(|| path.to_string_lossy().into());
            commands.extend(self.row(CommandKind::Extension, &extension.id, file, &item, self.extensions_need_trust));
        }
        commands.extend(state.skills.iter().filter_map(|skill| self.allowed_tools(skill, state.trust.cwd)));
        commands.sort_by_key(|command| command.needs_trust);
        commands
    }

    fn hook(&self, hook: &ResolvedHook) -> Option<CheckoutCommand> {
        let (kind, text) = match (&hook.command, &hook.url) {
            (Some(command), _) => (CommandKind::Hook, line(command, &hook.args)),
            (None, Some(url)) => (CommandKind::HttpHook, url.clone()),
            (None, None) => (CommandKind::PromptHook, hook.prompt.clone().filter(|prompt| is_typed_command(prompt))?),
        };
        let status = unread_unless(kind != CommandKind::PromptHook || hook.submits_prompt(self.rules), hook.status);
        let item = Item { origin: hook.origin, path: &hook.path, plugin: &hook.plugin, status };
        let command = self.row(
            kind,
            &hook.event.to_string(),
            text,
            &item,
            self.without_trust.hooks_of(hook.agent.as_deref()).is_some(),
        )?;
        Some(CheckoutCommand {
            line: Some(hook.line),
            agent: hook.agent.clone(),
            variables: hook.variables.clone(),
            cwd: hook.cwd.clone(),
            ..command
        })
    }

    /// A skill loads without trust, but only an interactive session obeys its list, and that waits for trust.
    fn allowed_tools(&self, skill: &ResolvedSkill, is_trusted: bool) -> Option<CheckoutCommand> {
        let tools = Some(skill.allowed_tools.join(", ")).filter(|tools| !tools.trim().is_empty())?;
        let status = match unread_unless(self.rules.skills_grant_tools, skill.status) {
            Status::Active if !is_trusted => Status::Untrusted,
            other => other,
        };
        let item = Item { origin: skill.origin, path: &skill.path, plugin: &skill.plugin, status };
        let command = self.row(CommandKind::AllowedTools, &skill.name, tools, &item, true)?;
        Some(CheckoutCommand { needs_trust: true, ..command })
    }

    fn mcp_server(&self, server: &ResolvedMcpServer, usual: &Path) -> Option<CheckoutCommand> {
        let (kind, text) = match (&server.command, &server.url) {
            (Some(command), _) => (CommandKind::McpServer, servers_line(command, &server.args)),
            (None, url) => (CommandKind::RemoteMcpServer, url.clone()?),
        };
        let path = server.path.as_deref()?;
        // A workspace file lies in its folder, or in that folder's `.github`.
        let is_let_in = path.ancestors().skip(1).take(2).any(|folder| {
            let mut files = locations::of(ConfigKind::McpServers, Scope::Project);
            files.any(|file| file.under(folder) == path) && self.without_trust.servers_in(folder).is_none()
        });
        let item = Item { origin: server.origin, path, plugin: &server.plugin, status: server.status };
        let command = self.row(kind, &server.name, text, &item, server.agent.is_none() && !is_let_in)?;
        Some(CheckoutCommand {
            line: server.line,
            agent: server.agent.clone(),
            cwd: server.cwd.as_ref().filter(|folder| *folder != usual).map(|folder| folder.to_string_lossy().into()),
            variables: server.variables.clone(),
            ..command
        })
    }

    /// None for an item that is not the checkout's. `in_project` is the need for trust in the project's usual places.
    fn row(
        &self,
        kind: CommandKind,
        name: &str,
        text: String,
        item: &Item<'_>,
        in_project: bool,
    ) -> Option<CheckoutCommand> {
        let needs_trust = match (item.origin, item.plugin) {
            (Origin::Project, _) => in_project,
            (Origin::ProjectList, _) => true,
            (_, Some(plugin)) if self.brought_plugins.contains(plugin) => true,
            // The user has switched it on, but the checkout decides what it runs.
            (_, Some(_)) if item.path.starts_with(&self.root) => false,
            _ => return None,
        };
        Some(CheckoutCommand {
            kind,
            name: name.into(),
            command: text,
            variables: Vec::new(),
            cwd: None,
            needs_trust: needs_trust || item.status == Status::Untrusted,
            status: item.status,
            path: item.path.into(),
            line: None,
            agent: None,
            plugin: item.plugin.clone(),
        })
    }
}

/// What the rows of all kinds have in common.
struct Item<'a> {
    origin: Origin,
    path: &'a Path,
    plugin: &'a Option<String>,
    status: Status,
}

/// Any other prompt goes to the model, whose calls need permission.
fn is_typed_command(prompt: &str) -> bool {
    prompt.starts_with('!') || prompt.trim_start().starts_with('/')
}

/// The status of something that loads, where this kind of session may not act on it.
fn unread_unless(is_obeyed: bool, status: Status) -> Status {
    if status == Status::Active && !is_obeyed { Status::Unread } else { status }
}

/// An interactive session runs `git status` before it asks for trust, and the model needs no permission for `git diff`.
/// Both run in each submodule too, under that one's own configuration.
fn of_git(context: &Context<'_>, reader: &mut Reader<'_>, with_submodules: bool) -> Vec<CheckoutCommand> {
    let mut checkouts = indexmap::IndexSet::<PathBuf>::from_iter(context.places.roots.git_root.clone());
    let mut commands = Vec::new();
    for next in 0..=SUBMODULES {
        let Some(root) = checkouts.get_index(next).cloned() else { break };
        commands.extend(of_git_config(reader, &root));
        if with_submodules {
            let listed = reader.repository(&root).submodules();
            checkouts.extend(listed.into_iter().filter(|folder| reader.exists(&folder.join(".git"))));
        }
    }
    if let Some(folder) = checkouts.get_index(SUBMODULES + 1) {
        let message =
            format!("there are over {SUBMODULES} submodules; the git configuration of the rest is not examined");
        let diagnostic = Diagnostic::error(DiagnosticCode::LimitExceeded, message).in_file(folder);
        reader
            .report(diagnostic.with_fix("Read what `git submodule foreach --recursive git config -l --local` prints."));
    }
    commands
}

fn of_git_config(reader: &mut Reader<'_>, root: &Path) -> Vec<CheckoutCommand> {
    let files = reader.repository(root).config_files();
    let (programs, unread) = git::named_programs(files, |file| reader.bytes(file)?.ok());
    if let Some(file) = unread {
        let message = format!("git's configuration has over {GIT_CONFIG_FILES} files; the rest are not examined");
        let diagnostic = Diagnostic::error(DiagnosticCode::LimitExceeded, message).in_file(file);
        reader.report(diagnostic.with_fix("Read what `git config --list --local --includes` prints."));
    }
    let rows = programs.into_iter().map(|program| CheckoutCommand {
        kind: CommandKind::GitConfig,
        name: program.key,
        command: program.command,
        variables: Vec::new(),
        cwd: None,
        needs_trust: false,
        status: Status::Active,
        path: program.file,
        line: None,
        agent: None,
        plugin: None,
    });
    rows.collect()
}

/// An agent or a plugin that lacks trust does not load, so its commands have no rows. They show once it is trusted.
pub(super) fn add_those_behind_trust(
    state: &mut State,
    options: &Options,
    resolve: impl FnOnce(&Options) -> Option<State>,
) {
    let mut statuses =
        state.agents.iter().map(|agent| agent.status).chain(state.plugins.iter().map(|plugin| plugin.status));
    if !statuses.any(|status| status == Status::Untrusted) || options.variable(TRUSTS_ALL) == Some("true") {
        return;
    }
    let mut trusting = options.clone();
    trusting.env.insert(TRUSTS_ALL, "true");
    let Some(trusted) = resolve(&trusting) else { return };
    super::contents::carry_digests_behind_trust(state, &trusted);
    let identity = |command: &CheckoutCommand| (command.kind, command.name.clone(), command.path.clone(), command.line);
    let listed: HashSet<_> = state.commands.iter().map(identity).collect();
    for command in trusted.commands.into_iter().filter(|command| !listed.contains(&identity(command))) {
        let status = if command.status == Status::Active { Status::Untrusted } else { command.status };
        state.commands.push(CheckoutCommand { status, needs_trust: true, ..command });
    }
}

/// The repository's member of a setting, unless the user's settings say the same.
fn only_in_repository<'a>(context: &'a Context<'_>, key: &str, name: &str) -> Option<&'a SettingPart> {
    let own = context.settings.if_trusted.get(key)?.member(name).filter(|part| !part.layer.is_users())?;
    let is_users_too =
        |users: &SettingPart| users.name == own.name && (key == MARKETPLACES || users.value == own.value);
    (!parts(&context.settings.user, key).iter().any(is_users_too)).then_some(own)
}

/// None for a marketplace that is a folder, from which nothing is fetched.
fn install(context: &Context<'_>, switch: &SettingPart, id: &str, marketplace: &str) -> Option<CheckoutCommand> {
    let declared = [&context.settings.user, &context.settings.if_trusted]
        .into_iter()
        .find_map(|settings| settings.get(MARKETPLACES)?.member(marketplace));
    let address = match declared.and_then(|entry| entry.value.get("source")) {
        Some(source) => ["url", "repo"].into_iter().find_map(|key| source.get(key).and_then(Value::as_str))?,
        // The CLI knows some marketplaces by itself.
        None => marketplace,
    };
    Some(CheckoutCommand {
        kind: CommandKind::PluginInstall,
        name: id.into(),
        command: address.into(),
        variables: Vec::new(),
        cwd: None,
        needs_trust: true,
        status: Status::of(&context.gates.plugins),
        path: switch.path.clone(),
        line: Some(switch.span.start.line),
        agent: None,
        plugin: Some(id.into()),
    })
}

/// A program with its arguments, quoted as for a shell.
fn line(program: &str, arguments: &[String]) -> String {
    let quoter = shlex::Quoter::new().allow_nul(true);
    let quoted = arguments.iter().map(|argument| quoter.quote(argument).unwrap_or(argument.into()));
    std::iter::once(program.into()).chain(quoted).collect::<Vec<_>>().join(" ")
}

fn servers_line(command: &str, args: &[String]) -> String {
    match flag_that_brings_pipx(command, &Vec::from_iter(args.iter().map(String::as_str))) {
        Some(place) => line("pipx run", &[&args[place + 1..], &args[..place]].concat()),
        None => line(command, args),
    }
}
