//! Tools go by three names: the runtime's, Claude's in PascalCase hooks, and aliases in an agent's `tools`.

mod foreign;
mod mcp;
mod table;

pub(crate) use foreign::*;
pub(crate) use mcp::*;
pub(crate) use table::Tool;
pub use table::ToolKind;
use table::{Offered, TOOLS};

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

pub(crate) fn named(runtime: &str) -> Option<&'static Tool> {
    TOOLS.iter().find(|tool| tool.name == runtime)
}

/// The tools that ordinary sessions are seen to have.
pub(crate) fn known() -> impl Iterator<Item = &'static Tool> {
    TOOLS.iter().filter(|tool| !matches!(tool.offered, Offered::ByExactName | Offered::Unmeasured))
}

pub(crate) fn runtime_tools() -> impl Iterator<Item = &'static str> {
    known().map(|tool| tool.name)
}

/// Whether it is a tool of which no offline run on Linux can show who gets it.
pub(crate) fn is_unmeasured(runtime: &str) -> bool {
    named(runtime).is_some_and(|tool| matches!(tool.offered, Offered::OnWindows | Offered::Unmeasured))
}

fn is_hidden(runtime: &str) -> bool {
    named(runtime).is_some_and(|tool| tool.offered == Offered::ByExactName)
}

pub(crate) fn aliases() -> impl Iterator<Item = &'static str> {
    ALIASES.iter().flat_map(|(names, _)| names.iter().copied())
}

/// The name under which PascalCase hooks see a runtime tool.
pub(crate) fn claude_name(runtime: &str) -> &str {
    named(runtime).map_or(runtime, |tool| tool.pascal_name)
}

/// The runtime tools that a name of Claude's stands for. Empty for any other name.
pub(crate) fn runtime_names(claude: &str) -> Vec<&'static str> {
    let claude = FORMER_CLAUDE_NAMES.iter().find(|(former, _)| *former == claude).map_or(claude, |(_, today)| today);
    known().filter(|tool| tool.claude == Some(claude)).map(|tool| tool.name).collect()
}

/// The kind of permission pattern that covers the tool with this name, Copilot's or Claude's, in any letter case.
pub(crate) fn pattern_kind(name: &str) -> Option<&'static str> {
    let of_claude = || named(granted_by(shared_claude_tool(name)?).first()?);
    known().find(|tool| tool.name.eq_ignore_ascii_case(name)).or_else(of_claude)?.pattern_kind()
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
    let can_be_named =
        |tool: &&Tool| tool.is_default() || matches!(tool.offered, Offered::ByExactName | Offered::WithLanguageServer);
    Vec::from_iter(named(&name).filter(can_be_named).map(|tool| tool.name))
}

/// `X/name` falls back on the built-in tool `name`, so `db/execute` grants the shell (cases/agents/tools-after-slash).
pub(crate) fn granted_after_slash(entry: &str) -> Vec<&'static str> {
    match entry.rsplit_once('/') {
        None | Some(("", _)) => Vec::new(),
        // Here the runtime tool of that name comes before the alias, which would add `create`.
        Some((_, name)) if name.eq_ignore_ascii_case("edit") => vec!["edit"],
        Some((_, name)) => granted_by_name(name).into_iter().filter(|tool| !is_hidden(tool)).collect(),
    }
}

/// What a session on Linux or macOS offers when nothing restricts it.
pub(crate) fn default_tools() -> impl Iterator<Item = &'static str> {
    known().filter(|tool| tool.is_default()).map(|tool| tool.name)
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

/// Each tool that GPT-5 models lack, after the one that they have in its place.
pub(crate) fn gpt_replacements() -> impl Iterator<Item = (&'static str, &'static str)> {
    let replaced = |tool: &Tool| if let Offered::ToGptInPlaceOf(others) = tool.offered { others } else { &[] };
    known().flat_map(move |tool| replaced(tool).iter().map(|other| (tool.name, *other)))
}

pub(crate) fn is_for_gpt_models(tool: &str) -> bool {
    gpt_replacements().any(|(replacement, _)| replacement == tool)
}

/// A model has one of two sets of search and edit tools.
pub(crate) fn on_model(tools: Vec<&'static str>, model: Option<&str>) -> Vec<&'static str> {
    if !model.is_some_and(|model| model.starts_with("gpt-5")) {
        return tools.into_iter().filter(|tool| !is_for_gpt_models(tool)).collect();
    }
    let on_gpt = |tool| gpt_replacements().find(|(_, replaced)| *replaced == tool).map_or(tool, |(other, _)| other);
    tools.into_iter().map(on_gpt).collect()
}

/// What `permissionRequest` calls a built-in tool, or none if the tool needs no permission.
pub(crate) fn permission_name(runtime: &str) -> Option<&str> {
    match named(runtime) {
        Some(tool) if tool.is_free => None,
        Some(tool) if tool.pattern_kind() == Some("write") => Some("edit"),
        _ => Some(runtime),
    }
}

/// Both names of each tool that PascalCase hooks see under Claude's.
pub(crate) fn renamed() -> impl Iterator<Item = &'static str> {
    known().filter(|tool| tool.pascal_name != tool.name).flat_map(|tool| [tool.name, tool.pascal_name])
}
