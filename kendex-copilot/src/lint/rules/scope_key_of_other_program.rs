use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "scope-key-of-other-program",
    code: Code::MisspeltKey,
    severity: Warning,
    explanation: "Copilot takes the scope of instructions from `applyTo` or `paths`. With a key such as Cursor's \
        `globs` they are always on.",
    example: &[(".github/instructions/a.instructions.md", "---\nglobs: src/**\n---\nUse tabs.")],
    check: Check::Unscoped(check),
};

/// cases/instructions/scoped-patterns
fn check(&Unscoped { keys, .. }: &Unscoped<'_>, file: File<'_>) -> Option<Fault> {
    #[rustfmt::skip]
    const KEYS: [&str; 15] = [
        "globs", "glob", "files", "include", "includes", "pattern", "patterns", "apply", "appliesto", "applytofiles",
        "filepattern", "filepatterns", "filematch", "filematchpattern", "match",
    ];
    let is_scope = |key: &str| {
        !crate::diagnostic::is_set_aside(key) && KEYS.contains(&key.replace(['-', '_'], "").to_lowercase().as_str())
    };
    let member = keys.members().iter().find(|member| is_scope(&member.key))?;
    // Cursor ignores the globs of a rule that always applies, so such a file may be meant either way.
    let is_always_on = keys.get("alwaysApply").is_some_and(|flag| flag.data == Data::Bool(true))
        || ["inclusion", "trigger"]
            .iter()
            .filter_map(|key| keys.get(key)?.as_str())
            .any(|when| when.starts_with("always"));
    let patterns = member.value.string_or_strings().unwrap_or_default();
    // In `patterns: [CQRS]` or `include: ./base.md`, the key describes the text, and is no scope.
    let are_globs = patterns.iter().any(|pattern| pattern.contains('*'));
    let are_paths = are_globs || patterns.iter().any(|path| path.contains(['/', '.']) && !path.ends_with(".md"));
    // With `trigger`, Windsurf and Antigravity need the key under its present name. `include` may name files to pull in.
    let can_rename =
        are_globs && !is_always_on && keys.member("trigger").is_none() && !member.key.starts_with("include");
    // Both programs read `paths`.
    let meant = if file.is_claudes() { "paths" } else { "applyTo" };
    (member.value.as_str().is_some() || member.value.is_list())
        .then(|| crate::syntax::misspelt(member, meant).repaired_if(can_rename))
        // Copilot sends a file without a scope for every path, which is what these ask for.
        .map(|fault| Fault {
            is_note: is_always_on
                || !are_paths
                || patterns.iter().any(|pattern| ["", "**", "**/*"].contains(&pattern.as_str())),
            ..fault
        })
}
