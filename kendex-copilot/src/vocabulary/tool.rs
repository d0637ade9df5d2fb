//! Tools go by three names: the runtime's, Claude's in PascalCase hooks, and aliases in an agent's `tools`.

use crate::limits::PATTERN_BYTES;

const MCP_NAME_BYTES: usize = 64;

/// Each runtime tool that has a Claude name.
pub(crate) const CLAUDE_NAMES: &[(&str, &str)] = &[
    ("bash", "Bash"),
    ("powershell", "Bash"),
    ("view", "Read"),
    ("create", "Write"),
    ("edit", "Edit"),
    ("str_replace_editor", "Edit"),
    ("apply_patch", "Edit"),
    ("grep", "Grep"),
    ("rg", "Grep"),
    ("glob", "Glob"),
    ("task", "Agent"),
    ("web_fetch", "WebFetch"),
    ("web_search", "WebSearch"),
    ("ask_user", "AskUserQuestion"),
    ("update_todo", "TodoWrite"),
];

/// Runtime tools that keep their name in PascalCase hooks.
const OTHER_RUNTIME_TOOLS: &[&str] =
    &["read_bash", "stop_bash", "list_bash", "read_agent", "list_agents", "write_agent", "skill", "sql"];

/// Runtime tools that a session has without any mention in Claude's vocabulary or in hooks' matchers.
const SESSION_TOOLS: &[&str] = &["fetch_copilot_cli_documentation", "session_store_sql", "tool_search_tool"];

/// Tools of Copilot's own subagents, which an agent gets only by their exact name (cases/agents/tools-hidden).
const HIDDEN_TOOLS: &[&str] = &["read_file", "grep_search", "file_search", "semantic_search", "send_inbox"];

/// The tool that a session has only if a language server is configured.
pub(crate) const LANGUAGE_TOOL: &str = "lsp";

const SHELL_TOOLS: &[&str] = &["bash", "read_bash", "stop_bash", "list_bash"];
const AGENT_TOOLS: &[&str] = &["task", "read_agent", "list_agents", "write_agent"];

/// Other names in an agent's `tools`, in lower case and with `-` for `/`, and the runtime tools that they grant
/// (cases/agents/tools-aliases).
const ALIASES: &[(&[&str], &[&str])] = &[
    (&["read", "notebookread", "readfile", "search-readfile"], &["view"]),
    (&["search", "codebase", "search-codebase"], &["grep", "glob"]),
    (&["textsearch", "search-textsearch"], &["grep"]),
    (&["filesearch", "search-filesearch"], &["glob"]),
    (&["edit", "multiedit", "write", "notebookedit"], &["create", "edit"]),
    (&["editfiles", "edit-editfiles"], &["edit"]),
    (&["createfile", "create-createfile", "createdirectory"], &["create"]),
    (&["bash", "shell", "execute", "runcommands", "runinterminal", "runcommands-runinterminal"], SHELL_TOOLS),
    (&["agent", "task", "custom-agent", "runsubagent"], AGENT_TOOLS),
    (&["todo", "todos", "todowrite"], &["update_todo"]),
    // An offline run has no web tools, so an SDK session lends some (tests/live/test_agent_tools.py, test_web_aliases).
    (&["web"], &["web_fetch", "web_search"]),
    (&["webfetch", "web-fetch"], &["web_fetch"]),
    (&["websearch"], &["web_search"]),
];

/// What an agent chosen with `--agent` keeps, whatever its list says.
pub(crate) const ALWAYS_KEPT: &[&str] = &["skill", "sql"];

pub(crate) fn runtime_tools() -> impl Iterator<Item = &'static str> {
    CLAUDE_NAMES.iter().map(|(runtime, _)| *runtime).chain(OTHER_RUNTIME_TOOLS.iter().copied())
}

pub(crate) fn aliases() -> impl Iterator<Item = &'static str> {
    ALIASES.iter().flat_map(|(names, _)| names.iter().copied())
}

/// The name under which PascalCase hooks see a runtime tool.
pub(crate) fn claude_name(runtime: &str) -> &str {
    CLAUDE_NAMES.iter().find(|(name, _)| *name == runtime).map_or(runtime, |(_, claude)| claude)
}

/// The runtime tools that a name of Claude's stands for. Empty for any other name.
pub(crate) fn runtime_names(claude: &str) -> Vec<&'static str> {
    let claude = match claude {
        "Task" => "Agent",
        "MultiEdit" => "Edit",
        "Skill" => return vec!["skill"],
        other => other,
    };
    CLAUDE_NAMES.iter().filter(|(_, name)| *name == claude).map(|(runtime, _)| *runtime).collect()
}

/// The built-in runtime tools that one entry of an agent's `tools` grants, unless an MCP server has that very tool.
pub(crate) fn granted_by(entry: &str) -> Vec<&'static str> {
    let whole = granted_by_name(entry);
    if whole.is_empty() { granted_after_slash(entry) } else { whole }
}

/// What an entry grants as a whole, whatever servers there are.
pub(crate) fn granted_by_name(entry: &str) -> Vec<&'static str> {
    let name = entry.replace('/', "-").to_ascii_lowercase();
    if let Some((_, tools)) = ALIASES.iter().find(|(aliases, _)| aliases.contains(&name.as_str())) {
        return tools.to_vec();
    }
    let nameable = default_tools().chain(HIDDEN_TOOLS.iter().copied()).chain([LANGUAGE_TOOL]);
    nameable.filter(|tool| *tool == name).collect()
}

/// `X/name` falls back on the built-in tool `name`, so `db/execute` grants the shell (cases/agents/tools-after-slash).
pub(crate) fn granted_after_slash(entry: &str) -> Vec<&'static str> {
    match entry.rsplit_once('/') {
        None | Some(("", _)) => Vec::new(),
        // Here the runtime tool of that name comes before the alias, which would add `create`.
        Some((_, name)) if name.eq_ignore_ascii_case("edit") => vec!["edit"],
        Some((_, name)) => granted_by_name(name).into_iter().filter(|tool| !HIDDEN_TOOLS.contains(tool)).collect(),
    }
}

/// What a session on Linux or macOS offers when nothing restricts it.
pub(crate) fn default_tools() -> impl Iterator<Item = &'static str> {
    let elsewhere = ["powershell", "str_replace_editor"];
    runtime_tools().filter(move |tool| !elsewhere.contains(tool)).chain(SESSION_TOOLS.iter().copied())
}

/// The name with `bash` and `powershell` exchanged. On Windows an agent's entry grants what this one does elsewhere,
/// and each tool goes by this name (cases/windows/shell-tool).
pub(crate) fn with_other_shell(name: &str) -> String {
    let start = name.rfind(['/', '_']).map_or(0, |separator| separator + 1);
    match name.split_at(start) {
        (head, shell) if shell.eq_ignore_ascii_case("bash") => format!("{head}powershell"),
        (head, shell) if shell.eq_ignore_ascii_case("powershell") => format!("{head}bash"),
        _ => name.to_owned(),
    }
}

pub(crate) fn is_for_gpt_models(tool: &str) -> bool {
    ["rg", "apply_patch"].contains(&tool)
}

/// A model has one of two sets of search and edit tools.
pub(crate) fn on_model(tools: Vec<&'static str>, model: Option<&str>) -> Vec<&'static str> {
    let patches = model.is_some_and(|model| model.starts_with("gpt-5"));
    let translate = |tool| match (tool, patches) {
        ("grep", true) => Some("rg"),
        ("create" | "edit", true) => Some("apply_patch"),
        ("rg" | "apply_patch", false) => None,
        _ => Some(tool),
    };
    tools.into_iter().filter_map(translate).collect()
}

/// What `permissionRequest` calls a built-in tool, or none if the tool needs no permission.
pub(crate) fn permission_name(runtime: &str) -> Option<&str> {
    match runtime {
        "create" | "edit" | "str_replace_editor" | "apply_patch" => Some("edit"),
        "view" | "grep" | "rg" | "glob" | "task" | "update_todo" | "ask_user" => None,
        _ if OTHER_RUNTIME_TOOLS.contains(&runtime) => None,
        _ => Some(runtime),
    }
}

/// The name under which the model calls a server's tool. Where two come out alike, Copilot numbers the later.
pub(crate) fn mcp_runtime_name(server: &str, tool: &str) -> String {
    let mut name = format!("{}-{}", mcp_safe_name(server), mcp_safe_name(tool));
    name.truncate(MCP_NAME_BYTES);
    name
}

/// A server's or a tool's part of that name: encoded as a host name is, then with `-` for all punctuation but `_`.
pub(crate) fn mcp_safe_name(name: &str) -> String {
    // Punycode takes quadratic time, and so long a name is cut anyway.
    let encoded = |label: &str| match label.is_ascii() || label.len() > PATTERN_BYTES {
        true => label.to_owned(),
        false => format!("xn--{}", idna::punycode::encode_str(label).unwrap_or_default()),
    };
    let labels: Vec<_> = name.split(['.', '\u{3002}', '\u{ff0e}', '\u{ff61}']).map(encoded).collect();
    labels.join("-").replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_', "-")
}

/// The server and tool in Claude's `mcp__server__tool`. No tool means all of the server's.
pub(crate) fn claude_mcp_name(name: &str) -> Option<(&str, Option<&str>)> {
    let rest = name.strip_prefix("mcp__")?;
    let (server, tool) = rest.split_once("__").map_or((rest, None), |(server, tool)| (server, Some(tool)));
    Some((server, tool.filter(|tool| *tool != "*")))
}
