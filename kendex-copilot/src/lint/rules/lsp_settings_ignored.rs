use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "lsp-settings-ignored",
    code: Code::IgnoredKey,
    severity: Warning,
    explanation: "Copilot never sends a language server its `settings`. Many servers take the same options as \
        `initializationOptions`.",
    example: &[(
        ".github/lsp.json",
        r#"{"lspServers": {"go": {"command": "gopls", "fileExtensions": {".go": "go"}, "settings": {"gofumpt": true}}}}"#,
    )],
    check: Check::UnreadKey(check),
};

fn check(&UnreadKey { member, map, owner, .. }: &UnreadKey<'_>, file: File<'_>) -> Option<Fault> {
    let fix = "Give them as `initializationOptions`, if the server takes them there, or in the server's own file.";
    let fault = || Fault {
        is_note: map.get("initializationOptions").is_some(),
        ..RULE.at_key(member, "is ignored, so the server keeps its defaults", fix)
    };
    (owner == Owner::LanguageServer && member.key == "settings" && member.value.has_parts())
        .then(|| file.note_if_claudes(fault()))
}
