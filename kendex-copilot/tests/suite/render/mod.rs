mod agent;
mod hook;
mod round_trip;
mod server;
mod skill;
#[cfg(unix)]
mod wrapper;

use kendex_copilot::DiagnosticCode;
use kendex_copilot::render::{DeclarationKind, InstallScope, InstallSupport, Rendered, install_capabilities};

fn codes(rendered: &Rendered) -> Vec<DiagnosticCode> {
    rendered.diagnostics.iter().map(|found| found.code).collect()
}

fn paths(rendered: &Rendered) -> Vec<&str> {
    rendered.files.iter().map(|file| file.path.as_str()).collect()
}

#[test]
fn the_capability_table_has_every_kind_in_every_scope() {
    let table = install_capabilities();
    let row = |kind, scope| table.iter().find(|row| (row.kind, row.scope) == (kind, scope)).unwrap();
    assert_eq!(table.len(), 13 * 3);
    assert_eq!(row(DeclarationKind::McpServer, InstallScope::Global).paths, [".copilot/mcp-config.json"]);
    assert_eq!(row(DeclarationKind::Plugin, InstallScope::Project).key.as_deref(), Some("enabledPlugins"));
    for kind in [DeclarationKind::Command, DeclarationKind::PiExtension, DeclarationKind::OutputStyle] {
        let row = row(kind, InstallScope::Project);
        assert_eq!((row.support, row.paths.len()), (InstallSupport::Unsupported, 0));
    }
}
