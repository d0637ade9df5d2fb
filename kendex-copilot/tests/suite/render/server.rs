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
fn a_credential_must_be_a_reference_and_never_shows_in_the_refusal() {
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

#[test]
fn a_setting_is_no_secret_and_a_secret_is_found_wherever_it_stands() {
    let refuses = |change: &dyn Fn(&mut McpServerDeclaration)| {
        let rendered = render(|server| {
            server.command = Some("db-server".into());
            change(server);
        });
        assert!(!format!("{:?}", rendered.diagnostics).contains("hunter2"));
        rendered.files.is_empty()
    };
    let in_env = |pair: &str| {
        let (name, value) = pair.split_once('=').unwrap();
        refuses(&|server| drop(server.env.insert(name, value)))
    };
    for setting in [
        "NODE_ENV=production",
        "MAX_TOKENS=4096",
        "KEYBOARD=us",
        "AUTH_MODE=oauth",
        "USE_AUTH=true",
        "TOKEN_FILE=/run/token",
        "GOOGLE_APPLICATION_CREDENTIALS=/etc/account.json",
        "DATABASE_URL=postgres://me@localhost:5432/db",
        "DATABASE_URL=postgres://${USER:-me}:${PASSWORD}@localhost/db",
        "HEADER=Authorization: Bearer ${TOKEN}",
    ] {
        assert!(!in_env(setting), "{setting}");
    }
    for secret in [
        "PGPASSWORD=hunter2",
        "apiKey=hunter2",
        "GITHUB_PAT=hunter2",
        "DATABASE_URL=postgres://me:hunter2@localhost/db",
        "DATABASE_URL=${URL:-postgres://me:hunter2@localhost/db}",
        "CONNECTION=Server=db;Password=hunter2",
        r#"HEADERS={"Authorization": "Bearer hunter2"}"#,
        "ANY=ghp_hunter2hunter2hunter2",
        "TOKEN=${TOKEN:-ghp_hunter2hunter2hunter2}",
    ] {
        assert!(in_env(secret), "{secret}");
    }

    let in_args = |line: &str| refuses(&|server| server.args = line.split(' ').map(Into::into).collect());
    for plain in ["-e API_KEY auth-server:latest", "--token ${TOKEN}", "--token=${TOKEN}", "--no-auth ./data"] {
        assert!(!in_args(plain), "{plain}");
    }
    for secret in ["postgres://me:hunter2@db/x", "--api-key hunter2", "--token=hunter2", "-e API_KEY=hunter2"] {
        assert!(in_args(secret), "{secret}");
    }

    for plain in
        ["-u me:${PASSWORD}", "-u server.py", "--user 1000:1000", "-u node:node", "-u https://db/x", "-u db:5432"]
    {
        assert!(!in_args(plain), "{plain}");
    }
    for login in ["-u me:hunter2", "--user me:hunter2", "--user=me:hunter2", "-u ${USER:-me}:hunter2"] {
        assert!(in_args(login), "{login}");
    }
    let in_line = |line: &str| refuses(&|server| server.args = vec!["-c".into(), line.into()]);
    for plain in ["db --token \"$TOKEN\"", "db --token $(cat f)", "db --no-auth ./data", "Authorization=Basic ${LOGIN}"]
    {
        assert!(!in_line(plain), "{plain}");
    }
    for secret in
        ["curl -u me:hunter2 db", "db --token hunter2", "curl -H 'X-Api-Key: hunter2'", "A=1 TOKEN=hunter2 db"]
    {
        assert!(in_line(secret), "{secret}");
    }

    let in_url = |url: &str| refuses(&|server| (server.command, server.url) = (None, Some(url.into())));
    assert!(in_url("https://me:hunter2@example.com/") && in_url("https://example.com/mcp?api_key=hunter2"));
    assert!(!in_url("https://example.com:8443/auth/mcp?region=eu&api_key=${KEY}"));
}
