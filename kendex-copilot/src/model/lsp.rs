//! Files of language servers.

use serde::{Deserialize, Serialize};

use super::keys::lsp::{FILE, SERVER, TIMEOUTS};
use super::subject::{Owner, Parts};
use super::{Parsed, arguments, mcp};
use crate::diagnostic::{Fault, Findings, debug_showing, nearest, quoted};
use crate::limits::ENTRIES_PER_FILE;
use crate::syntax::Shape::Object;
use crate::syntax::json::{self, Dialect};
use crate::syntax::{Checked, Data, Fields, Meant, Member, Members, Node, gather, misspelt, repair};
use crate::{DiagnosticCode, Map, Reason, Value};

const WRAPPER: &str = FILE[0].name;
const COMMAND_KEYS: [&str; 3] = ["command", "bash", "powershell"];
const OTHER_WRAPPERS: &[(&str, &str)] =
    &[("servers", WRAPPER), ("lsp", WRAPPER), ("languageServers", WRAPPER), ("mcpServers", WRAPPER)];
/// The first is Claude Code's name for `fileExtensions`.
const OTHER_EXTENSION_KEYS: [&str; 4] = ["extensionToLanguage", "extensions", "filetypes", "fileTypes"];
const EXTENSION_MAP: &str = r#"as in {".ts": "typescript"}"#;

/// A file of language servers.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct LspConfig {
    /// The servers, by name.
    pub servers: Map<LspServer>,
    /// The keys beside `lspServers`.
    pub extra: Map,
}

debug_showing!(LspConfig: servers);

/// Where a file of language servers stands. It decides the dialect.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum LspConfigPlace {
    /// A project's `.github/lsp.json`, or a plugin's file: strict JSON.
    #[default]
    Project,
    /// `lsp-config.json` in the configuration folder: comments and a byte order mark are allowed.
    User,
}

/// One language server. Of an entry that is `disabled`, Copilot checks only the name, and the rest is kept in `extra`.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct LspServer {
    /// The program.
    pub command: Option<String>,
    /// Its arguments.
    pub args: Option<Vec<String>>,
    /// A shell command that starts the server on Linux and macOS.
    pub bash: Option<String>,
    /// A PowerShell command that starts it on Windows.
    pub powershell: Option<String>,
    /// Its environment.
    pub env: Option<Map<String>>,
    /// Its working folder, from the root.
    pub cwd: Option<String>,
    /// The folder that it analyses, from the root.
    pub root_uri: Option<String>,
    /// The language's id for each file extension, such as `typescript` for `.ts`.
    pub file_extensions: Option<Map<String>>,
    /// What Copilot passes on to the server when it starts.
    pub initialization_options: Option<Value>,
    /// Whether it is switched off. In a project, that also switches off the user's server of this name.
    pub disabled: Option<bool>,
    /// The keys that this library does not model, such as the timeouts.
    pub extra: Map,
}

debug_showing!(LspServer: command, args, bash, powershell, cwd, root_uri, file_extensions, disabled);

impl LspServer {
    /// A server that is started as a program, for files with these extensions.
    pub fn new(command: impl Into<String>, args: Vec<String>, file_extensions: Map<String>) -> Self {
        Self {
            command: Some(command.into()),
            args: Some(args),
            file_extensions: Some(file_extensions),
            ..Self::default()
        }
    }

    fn to_map(&self) -> Map {
        Members::default()
            .maybe("command", &self.command)
            .maybe("args", &self.args)
            .maybe("bash", &self.bash)
            .maybe("powershell", &self.powershell)
            .maybe("env", &self.env)
            .maybe("cwd", &self.cwd)
            .maybe("rootUri", &self.root_uri)
            .maybe("fileExtensions", &self.file_extensions)
            .maybe("initializationOptions", &self.initialization_options)
            .maybe("disabled", &self.disabled)
            .finish(&self.extra)
    }
}

/// Reads a file of language servers as Copilot does in that place.
pub fn parse_lsp_config(text: &str, place: LspConfigPlace) -> Parsed<LspConfig> {
    Parsed::read(text, |text, parsing| read(text, place, &mut parsing.findings).map(|(config, _)| config))
}

/// Writes a file of language servers.
pub fn write_lsp_config(config: &LspConfig) -> String {
    let servers: Map = config.servers.iter().map(|(name, server)| (name, server.to_map().into())).collect();
    json::write(Members::default().with(WRAPPER, servers).finish(&config.extra))
}

pub(crate) type PlacedLspServer = super::mcp::PlacedServer<LspServer>;

/// One bad entry costs the whole file (cases/lsp/entry-faults, cases/lsp/dialects).
pub(crate) fn read(
    text: &str,
    place: LspConfigPlace,
    findings: &mut Findings<'_>,
) -> Result<(LspConfig, Vec<PlacedLspServer>), Reason> {
    let dialect = if place == LspConfigPlace::User { Dialect::Commented } else { Dialect::Strict };
    let read = |findings: &mut Findings<'_>| -> Checked<_> {
        let document = super::subject::read_json(text, dialect, findings)?;
        check_wrapped(&document)?;
        let mut fields = Fields::new(&document).with_other_names(OTHER_WRAPPERS);
        let placed = fields.required(WRAPPER, |node| read_servers(node, findings));
        let servers = placed.iter().filter_map(|entry| Some((&entry.name, entry.server.clone().ok()?))).collect();
        Ok((LspConfig { servers, extra: fields.finish()? }, placed))
    };
    read(findings).map_err(|faults| findings.reject(faults, "Copilot drops this file and all its language servers"))
}

/// Claude Code's file has its servers at the top.
fn check_wrapped(document: &Node) -> Checked<()> {
    let is_server =
        |member: &Member| COMMAND_KEYS.iter().any(|key| member.value.get(key).is_some_and(|one| !one.is_map()));
    if !document.has_parts() || document.member(WRAPPER).is_some() || !document.members().iter().all(is_server) {
        return Ok(());
    }
    let fix = "Put the servers under a top-level `lspServers` key.";
    let fault = Fault::new(DiagnosticCode::MissingKey, &document.range, "`lspServers` is missing", fix);
    let wrapping = repair::wrap_members(document.members(), WRAPPER);
    Err(fault.of_key(WRAPPER).repaired_by(wrapping.map(|wrapping| wrapping.unsafe_when(is_in_claudes_shape))).into())
}

/// Claude Code may read such a file too, and would no longer understand it.
fn is_in_claudes_shape(text: &str, _: &[crate::diagnostic::Splice]) -> bool {
    text.contains(OTHER_EXTENSION_KEYS[0])
}

/// The servers that are lost with a dropped file, as far as they can be made out.
pub(crate) fn lost_with(text: &str, reason: &Reason) -> Vec<PlacedLspServer> {
    super::mcp::lost_under(text, reason, |document| document.member(WRAPPER))
}

/// A map of servers by name, as in a file or in a plugin's manifest.
pub(crate) fn read_servers(node: &Node, findings: &mut Findings<'_>) -> Checked<Vec<PlacedLspServer>> {
    let entries = node.map_like(mcp::SERVER_MAP)?;
    if entries.len() > ENTRIES_PER_FILE {
        let cause = format!("holds over {ENTRIES_PER_FILE} servers");
        return Err(Fault::new(DiagnosticCode::LimitExceeded, &node.range, cause, "Use fewer.").into());
    }
    let place = |entry: &Member| {
        let server = read_server(entry).map_err(|faults| super::mcp::of_server(entry, faults))?;
        Ok(PlacedLspServer { name: entry.key.clone(), span: findings.span(&entry.key_range), server: Ok(server) })
    };
    let placed = gather(entries.iter().map(place))?;
    for entry in entries.iter().filter(|entry| !is_disabled(&entry.value)) {
        hand_over_unread_keys(entry, findings);
        arguments::hand_over(&entry.value, "command", &entry.key, findings);
    }
    Ok(placed)
}

fn hand_over_unread_keys(Member { key: name, value: server, .. }: &Member, findings: &mut Findings<'_>) {
    for member in server.members().iter().filter(|member| SERVER.key(&member.key).is_none()) {
        let known = || SERVER.keys().map(|key| (key.name, key.shape));
        let meant = || {
            by_other_name(member)
                .or_else(|| Meant::among(member, known()))
                .filter(|meant| server.member(meant.name).is_none())
        };
        Parts::of(server, Owner::LanguageServer).in_item(name).unread_key(member, meant, findings);
    }
    Parts::of(server, Owner::LanguageServer).in_item(name).strings("rootUri", findings);
    let Some(extensions) = server.get("fileExtensions") else { return };
    for member in extensions.members().iter().filter(|member| member.key != extension_of(&member.key)) {
        Parts::of(extensions, Owner::FileExtensions).in_item(name).unread_key(member, || None, findings);
    }
}

/// People give a language server's keys the same other names as an MCP server's.
fn by_other_name(member: &Member) -> Option<Meant> {
    let (_, name) = mcp::OTHER_NAMES.iter().find(|(other, _)| *other == member.key)?;
    SERVER.key(name).map(|key| Meant::new(key.name, key.shape))
}

/// What Copilot looks up in `fileExtensions` for a file: its name from the last dot on (cases/lsp/file-extensions).
pub(crate) fn extension_of(name: &str) -> String {
    format!(".{}", name.rsplit('.').next().unwrap_or_default())
}

/// Any other value of the key is ignored.
fn is_disabled(server: &Node) -> bool {
    server.get("disabled").is_some_and(|flag| flag.data == Data::Bool(true))
}

fn read_server(entry: &Member) -> Checked<LspServer> {
    check_name(entry)?;
    entry.read(Node::map)?;
    let node = &entry.value;
    let mut fields = Fields::new(node);
    if is_disabled(node) {
        let disabled = fields.optional("disabled", Node::boolean);
        return Ok(LspServer { disabled, extra: fields.finish()?, ..LspServer::default() });
    }
    check_required_keys(entry)?;
    Object(TIMEOUTS).check(node)?;
    let [command, bash, powershell] =
        COMMAND_KEYS.map(|key| fields.optional(key, |command| read_command(key, command, node)));
    Ok(LspServer {
        command,
        bash,
        powershell,
        args: fields.optional("args", arguments::read),
        env: fields.optional("env", Node::string_map),
        cwd: fields.optional("cwd", Node::string),
        root_uri: fields.optional("rootUri", Node::string),
        file_extensions: fields
            .optional("fileExtensions", |node| node.map_like(EXTENSION_MAP).and_then(|_| node.string_map())),
        initialization_options: fields.optional("initializationOptions", |node| Ok(node.to_value())),
        disabled: None,
        extra: fields.finish()?,
    })
}

fn check_name(entry: &Member) -> Checked<()> {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "_-".contains(letter);
    if !entry.key.is_empty() && entry.key.chars().all(is_allowed) {
        return Ok(());
    }
    let cause = "is no valid name for a language server";
    let renamed = entry.key.replace([' ', '.', '/'], "-");
    let fault = entry.fault(DiagnosticCode::InvalidName, cause, "Use only ASCII letters, digits, `_` and `-`.");
    let is_mended = !renamed.is_empty() && renamed.chars().all(is_allowed);
    Err(fault.repaired_by(repair::rename_key(entry, &renamed)).repaired_if(is_mended).into())
}

fn check_required_keys(entry: &Member) -> Checked<()> {
    let missing = |key, fix| {
        let cause = format!("the language server {} has no `{key}`", quoted(&entry.key));
        Fault::new(DiagnosticCode::MissingKey, &entry.key_range, cause, fix).of_key(key)
    };
    if COMMAND_KEYS.iter().all(|key| entry.value.member(key).is_none()) {
        let mut fields = Fields::of(&entry.value, SERVER).with_other_names(mcp::OTHER_NAMES);
        if !fields.fail_for_slip_of(&["command"]) {
            fields.fail(missing("command", "Add `command`, with the program that starts it."));
        }
        return fields.finish().map(drop);
    }
    if entry.value.member("fileExtensions").is_some() {
        return Ok(());
    }
    let is_meant = |key: &str| OTHER_EXTENSION_KEYS.contains(&key) || nearest(key, ["fileExtensions"]).is_some();
    Err(match entry.value.members().iter().find(|member| is_meant(&member.key)) {
        Some(claudes) if claudes.key == OTHER_EXTENSION_KEYS[0] => beside_claudes_key(claudes),
        Some(slip) if slip.value.is_map() => misspelt(slip, "fileExtensions"),
        _ => missing("fileExtensions", r#"Add it, as in "fileExtensions": {".ts": "typescript"}."#),
    }
    .into())
}

/// Claude Code needs its own key, so that one stays.
fn beside_claudes_key(member: &Member) -> Fault {
    let (start, value) = (member.key_range.start, member.value.range.clone());
    let copy = crate::diagnostic::Repair::new(move |text| {
        Some(vec![(start..start, format!("\"fileExtensions\": {}, ", text.get(value.clone())?))])
    });
    let fix = "Add `fileExtensions` beside it, with the same value. Claude Code needs this key.".into();
    Fault { fix, ..misspelt(member, "fileExtensions") }.repaired_by(copy)
}

fn read_command(key: &str, node: &Node, server: &Node) -> Checked<String> {
    if key == "command" {
        arguments::read_program(node, server)?;
    }
    node.string_that(|command| !command.is_empty(), "is empty", "Name the program that starts the server.")
}
