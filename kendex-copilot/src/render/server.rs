use super::output::{Parts, Warnings, heed};
use super::{InstallFile, McpServerDeclaration, RenderOptions, Rendered};
use crate::diagnostic::quoted;
use crate::locations::DOT_MCP_SERVERS;
use crate::model::{McpConfig, McpConfigPlace, McpServer, McpTransport, parse_mcp_config, write_mcp_config};
use crate::secret::{MASK_ADVICE, credential, holds_mask};
use crate::{Diagnostic, DiagnosticCode};

/// Renders a file of servers that holds this one alone. An install merges the entry into the file that is there.
pub fn render_mcp_server(server: &McpServerDeclaration, options: &RenderOptions) -> Rendered {
    Rendered::by(|warnings| {
        let place = options.scope.servers_file();
        let (_, text) = render(server, place, warnings)?;
        Ok(Vec::from_iter(server.enabled.then(|| InstallFile::new(place, text))))
    })
}

/// The value under the server's name in the file at `place`, unless it is disabled or refused.
pub(crate) fn server_parts(server: &McpServerDeclaration, place: &str) -> Parts {
    Parts::by(|warnings| {
        let (entry, _) = render(server, place, warnings)?;
        Ok(Parts::of(Vec::new(), server.enabled.then(|| entry.to_map().into())))
    })
}

/// Refuses a server that would do harm in a shared file, whatever else its entry says.
pub(super) fn check_harmless(server: &McpServerDeclaration) -> Result<(), Diagnostic> {
    let refusal = |code, what: &str| Diagnostic::error(code, format!("the server {} {what}", quoted(&server.name)));
    if server.name == "mcpServers" {
        return Err(refusal(
            DiagnosticCode::InvalidName,
            "would hide every other server of a file that has no wrapper",
        ));
    }
    if holds_mask(server) {
        return Err(refusal(DiagnosticCode::InvalidValue, "holds a masked value").with_fix(MASK_ADVICE));
    }
    let Some(place) = first_credential(server) else { return Ok(()) };
    let literal = refusal(DiagnosticCode::InvalidValue, &format!("would write a secret to a file: {place}"));
    Err(literal.with_fix("Refer to a variable, as `$NAME` or `${NAME:-default}`."))
}

/// Where the first credential stands, in words that do not give it away.
fn first_credential(server: &McpServerDeclaration) -> Option<String> {
    let in_env = server.env.iter().find(|(name, value)| credential::is_in_variable(name, value));
    let in_header = server.headers.iter().find(|(name, value)| credential::is_in_header(name, value));
    if let Some((name, _)) = in_env.or(in_header) {
        return Some(format!("the value of {}", quoted(name)));
    }
    for (key, text) in [("url", &server.url), ("command", &server.command)] {
        if text.as_deref().is_some_and(credential::is_in_text) {
            return Some(format!("a part of its `{key}`"));
        }
    }
    let mut pairs = std::iter::once("").chain(server.args.iter().map(String::as_str)).zip(&server.args);
    let at = pairs.position(|(before, argument)| credential::is_in_argument(before, argument))?;
    Some(format!("argument {}", at + 1))
}

fn render(
    declared: &McpServerDeclaration,
    place: &str,
    warnings: &mut Warnings,
) -> Result<(McpServer, String), Diagnostic> {
    check_harmless(declared)?;
    let McpServerDeclaration { name, command, args, env, url, headers, cwd, .. } = declared;
    let refusal = |code, what: &str| Diagnostic::error(code, format!("the server {} {what}", quoted(name)));
    let needed = |field: &Option<String>, key: &str| {
        let given = field.clone().filter(|text| !text.trim().is_empty());
        given.ok_or_else(|| refusal(DiagnosticCode::MissingKey, &format!("has no `{key}`")))
    };

    let implied = if command.is_none() && url.is_some() { McpTransport::Http } else { McpTransport::Stdio };
    let mut server = match declared.transport.unwrap_or(implied) {
        McpTransport::Stdio => McpServer::stdio(needed(command, "command")?, args.clone()),
        McpTransport::Http => McpServer::http(needed(url, "url")?),
        McpTransport::Sse => McpServer::sse(needed(url, "url")?),
    };
    let has_unused = if server.transport == McpTransport::Stdio {
        server.env = Some(env.clone()).filter(|env| !env.is_empty());
        server.cwd = cwd.clone();
        // VS Code and Claude Code read that file too, and do not know the type `local`.
        if place == DOT_MCP_SERVERS.path {
            server.declared_type = Some("stdio".into());
        }
        url.is_some() || !headers.is_empty()
    } else {
        server.headers = Some(headers.clone()).filter(|headers| !headers.is_empty());
        command.is_some() || !args.is_empty() || !env.is_empty() || cwd.is_some()
    };
    if has_unused {
        let message = format!(
            "the server {} is {}, so the other transport's fields are left out",
            quoted(name),
            server.transport
        );
        warnings.push(Diagnostic::warning(DiagnosticCode::IgnoredKey, message));
    }
    // `copilot mcp add` fills in `*` for every server of the file, which would then look like a hand edit
    // (tests/live/test_install.py, `test_the_cli_rewriting_a_shared_file_is_no_drift`).
    server.tools = Some(declared.tools.clone().unwrap_or_else(|| vec!["*".into()]));
    server.timeout = declared.timeout_ms.map(u64::from);

    let config = McpConfig { servers: [(name, server.clone())].into_iter().collect(), ..McpConfig::default() };
    let text = write_mcp_config(&config);
    heed(parse_mcp_config(&text, McpConfigPlace::Project).diagnostics, warnings)?;
    Ok((server, text))
}
