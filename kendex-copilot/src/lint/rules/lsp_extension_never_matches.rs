use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "lsp-extension-never-matches",
    code: Code::InvalidValue,
    severity: Warning,
    explanation: "Copilot compares each key of `fileExtensions` with the end of a file's name, from its last dot on.",
    example: &[(
        ".github/lsp.json",
        r#"{"lspServers": {"ts": {"command": "tsls", "fileExtensions": {"*.ts": "typescript"}}}}"#,
    )],
    check: Check::UnreadKey(check),
};

/// cases/lsp/file-extensions
fn check(&UnreadKey { member, owner, .. }: &UnreadKey<'_>, _: File<'_>) -> Option<Fault> {
    let meant = (owner == Owner::FileExtensions).then(|| crate::model::lsp::extension_of(&member.key))?;
    let message = "matches no file: an extension here is the last dot of a name and what follows it";
    let fault = RULE.at_key(member, message, format!("Write `{meant}`."));
    // `.d.ts` beside `.ts` does no harm, and `.ts` in its place would claim more files than were meant.
    let is_compound = member.key.trim_start_matches(['*', '/', '.']).contains('.');
    Some(if is_compound { fault.into_note(RULE.code) } else { fault.repaired_by(repair::rename_key(member, &meant)) })
}
