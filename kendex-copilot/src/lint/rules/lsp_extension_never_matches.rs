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
fn check(&UnreadKey { member, map, owner, .. }: &UnreadKey<'_>, _: File<'_>) -> Option<Fault> {
    let meant = (owner == Owner::FileExtensions).then(|| crate::model::lsp::extension_of(&member.key))?;
    let message = "matches no file: an extension here is the last dot of a name and what follows it";
    if let Some(extension) = member.value.as_str().filter(|value| value.starts_with('.')) {
        let swap = repair::rename_key(member, extension).and(repair::set_string(&member.value, &member.key));
        let is_free = map.member(extension).is_none();
        return Some(
            RULE.at_key(member, message, "Swap the key and its value.").repaired_by(swap).repaired_if(is_free),
        );
    }
    let fix_by_hand = match &member.key {
        key if key.contains([',', '|', ' ']) => Some("Give each extension a key of its own."),
        key if !key.contains('.') && key.starts_with(char::is_uppercase) => {
            Some("Remove it: a file without a dot gets no server.")
        }
        _ => None,
    };
    if let Some(fix) = fix_by_hand {
        return Some(RULE.at_key(member, message, fix));
    }
    let fault = RULE.at_key(member, message, format!("Write `{meant}`."));
    // `.d.ts` beside `.ts` does no harm, and `.ts` in its place would claim more files than were meant.
    let is_compound = member.key.trim_start_matches(['*', '/', '.']).contains('.');
    Some(if is_compound { fault.into_note(RULE.code) } else { fault.repaired_by(repair::rename_key(member, &meant)) })
}
