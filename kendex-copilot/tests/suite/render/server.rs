use kendex_copilot::DiagnosticCode;
use kendex_copilot::model::McpTransport;
use kendex_copilot::render::{McpServerDeclaration, RenderOptions, Rendered, render_mcp_server};
use serde_json::{Value, json};

use super::codes;

fn render(change: impl FnOnce(&mut McpServerDeclaration)) -> Rendered {
    let mut server = McpServerDeclaration::new("db");
    change(&mut server);
    render_mcp_server(&server, &RenderOptions::default())
}

fn entry(rendered: &Rendered) -> Value {
    serde_json::from_str::<Value>(&rendered.files[0].content).unwrap()["mcpServers"]["db"].clone()
}

#[test]
fn each_transport_has_copilots_type() {
    let local = render(|server| server.command = Some("db-server".into()));
    assert_eq!(entry(&local), json!({"type": "local", "command": "db-server", "args": [], "tools": ["*"]}));
    for (transport, name) in [(None, "http"), (Some(McpTransport::Sse), "sse")] {
        let remote = render(|server| (server.url, server.transport) = (Some("https://example.com/".into()), transport));
        assert_eq!(entry(&remote), json!({"type": name, "url": "https://example.com/", "tools": ["*"]}));
    }
}

#[test]
fn an_env_value_must_be_a_reference_and_never_shows_in_the_refusal() {
    let with_value = |value: &str| {
        render(|server| {
            server.command = Some("db-server".into());
            server.env.insert("TOKEN", value);
            assert!(!format!("{server:?}").contains("hunter2"));
        })
    };
    for reference in ["$TOKEN", "${TOKEN}", "${TOKEN:-none}", "$HOME/bin"] {
        assert_eq!(entry(&with_value(reference))["env"]["TOKEN"], reference);
    }
    for literal in ["hunter2", "", "$", "$2hunter2", "${env:hunter2}", "hunter2$X"] {
        let refused = with_value(literal);
        assert_eq!((codes(&refused), refused.files.len()), (vec![DiagnosticCode::InvalidValue], 0), "{literal}");
        assert!(!format!("{refused:?}").contains("hunter2"));
    }
}

#[test]
fn only_a_credential_header_must_hold_a_reference() {
    let with_header = |name: &str, value: &str| {
        codes(&render(|server| {
            server.url = Some("https://example.com/".into());
            server.headers.insert(name, value);
        }))
    };
    assert_eq!(with_header("Authorization", "Bearer ${TOKEN}"), []);
    assert_eq!(with_header("X-Region", "eu"), []);
    assert_eq!(with_header("X-Api-Key", "hunter2"), [DiagnosticCode::InvalidValue]);
}

#[test]
fn an_entry_that_copilot_would_drop_is_refused() {
    assert_eq!(codes(&render(|_| {})), [DiagnosticCode::MissingKey]);
    assert_eq!(codes(&render(|server| server.url = Some("${URL}".into()))), [DiagnosticCode::InvalidValue]);
    for name in ["a}", "mcpServers"] {
        let misnamed = render(|server| (server.name, server.command) = (name.into(), Some("x".into())));
        assert_eq!(codes(&misnamed), [DiagnosticCode::InvalidName]);
    }
}
