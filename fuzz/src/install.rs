//! The editor of shared files, and the readers of declarations. Each input gets a temporary home folder.

use std::fs;
use std::path::Path;

use kendex_copilot::Options;
use kendex_copilot::install::{DeclarationFormat, InstallRequest, apply_install, plan_install, read_declarations};
use kendex_copilot::render::{Declarations, InstallScope, McpServerDeclaration};

fn for_the_user(home: &Path, declarations: Declarations) -> (InstallRequest, Options) {
    let (mut request, mut options) = (InstallRequest::new(home, "fuzz", declarations), Options::default());
    (request.scope, options.home) = (InstallScope::Global, Some(home.to_owned()));
    (request, options)
}

fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

/// Whatever the user's files hold, an install is whole or refused, and its removal restores their bytes.
pub(crate) fn edit(text: &str) {
    let mut server = McpServerDeclaration::new("added");
    server.command = Some("serve".into());
    let (mut servers, mut switches) = (Declarations::default(), Declarations::default());
    servers.mcp_servers.push(server);
    switches.built_in_mcp_servers.insert("githubiq", false);
    switches.plugins.insert("added@market", true);
    for (name, declarations) in [("mcp-config.json", servers), ("settings.json", switches)] {
        let home = tempfile::tempdir().unwrap();
        let path = home.path().join(".copilot").join(name);
        write(&path, text);
        let (mut request, options) = for_the_user(home.path(), declarations);
        if plan_install(&request, &options).and_then(|plan| apply_install(&plan)).is_ok() {
            assert_eq!(plan_install(&request, &options).unwrap().changes, []);
            request.declarations = Declarations::default();
            apply_install(&plan_install(&request, &options).unwrap()).unwrap();
        }
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

const MANIFEST: &str = r#"schema = 5
sources.team.path = "."
agents.a.source = "team"
skills.a.source = "team"
hooks.a.source = "team"
mcp-servers.a.source = "team"
"#;

/// One text as every file that declarations are read from. What is read is planned, and never applied.
pub(crate) fn declarations(text: &str) {
    let home = tempfile::tempdir().unwrap();
    for name in ["agents/a.md", "skills/a/SKILL.md", "hooks/a.sh", "mcp/a.toml"] {
        write(&home.path().join(name), text);
    }
    for name in ["hooks/a.json", "prompts/b.prompt.md", "servers/mcp.json", "servers/plugin.json", "languages/lsp.json"]
    {
        write(&home.path().join(name), text);
    }
    write(&home.path().join("kendex.toml"), MANIFEST);
    for (name, format) in [
        ("kendex.toml", DeclarationFormat::Kendex),
        ("mcp/a.toml", DeclarationFormat::Kendex),
        ("agents/a.md", DeclarationFormat::ClaudeAgents),
        ("agents/a.md", DeclarationFormat::ClaudeHooks),
        ("agents/a.md", DeclarationFormat::ClaudeMcp),
        ("agents/a.md", DeclarationFormat::VscodeMcp),
        ("prompts", DeclarationFormat::VscodePrompts),
        (".", DeclarationFormat::Copilot),
        ("servers", DeclarationFormat::Copilot),
        ("languages", DeclarationFormat::Copilot),
    ] {
        if let Ok(declarations) = read_declarations(home.path().join(name), format) {
            let (mut request, options) = for_the_user(home.path(), declarations);
            drop(plan_install(&request, &options));
            (request.scope, request.dir) = (InstallScope::Plugin, home.path().join("plugin"));
            drop(plan_install(&request, &options));
        }
    }
}
