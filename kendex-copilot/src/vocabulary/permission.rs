//! How Copilot spells a permission pattern, and by which name it knows a shell command.

/// Programs that Copilot approves by their first argument too, as `git push` (cases/permissions/command-names).
const PROGRAMS_WITH_SUBCOMMANDS: &[&str] = &[
    "bundle", "cabal", "cargo", "composer", "conda", "dotnet", "flutter", "gh", "git", "glab", "go", "gradle",
    "gradlew", "mix", "mvn", "npm", "npx", "pip", "pipenv", "pnpm", "poetry", "sbt", "stack", "swift", "yarn",
];

pub(crate) fn has_subcommands(program: &str) -> bool {
    PROGRAMS_WITH_SUBCOMMANDS.contains(&program)
}

/// The patterns in one value of `--allow-tool` or `--deny-tool`. A comma inside parentheses does not split.
pub(crate) fn split_patterns(text: &str) -> impl Iterator<Item = &str> {
    let mut inside = false;
    let pieces = text.split(move |character| {
        inside = character == '(' || (inside && character != ')');
        character == ',' && !inside
    });
    pieces.map(str::trim).filter(|piece| !piece.is_empty())
}

/// The two parts of `kind(argument)`, or the whole text and no argument.
pub(crate) fn kind_and_argument(pattern: &str) -> (&str, Option<&str>) {
    match pattern.strip_suffix(')').and_then(|open| open.split_once('(')) {
        Some((kind, argument)) => (kind, Some(argument)),
        None => (pattern, None),
    }
}

/// What stands before the `(`, also in a pattern that was cut off or never closed.
pub(crate) fn kind_of(pattern: &str) -> &str {
    pattern.split_once('(').map_or(pattern, |(kind, _)| kind)
}

/// The reverse of [`kind_and_argument`].
pub(crate) fn joined(kind: &str, argument: Option<&str>) -> String {
    argument.map_or_else(|| kind.to_owned(), |argument| format!("{kind}({argument})"))
}

/// Whether the text is one rule of Claude Code's, whose argument may hold parentheses, and not several.
pub(crate) fn is_claude_rule(text: &str) -> bool {
    let (tool, argument) = kind_and_argument(text.trim());
    let closes_early = argument.and_then(|text| text.split_once(')')).is_some_and(|(start, _)| !start.contains('('));
    !tool.is_empty()
        && tool.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-*".contains(letter))
        && !closes_early
}

/// Whether Copilot starts with this kind in a pattern. Any kind that is not one of its own names an MCP server.
pub(crate) fn is_valid_kind(kind: &str) -> bool {
    !kind.is_empty() && kind.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-./@".contains(letter))
}

/// Whether Copilot starts with this pattern.
pub(crate) fn is_well_formed(pattern: &str) -> bool {
    let (kind, argument) = kind_and_argument(pattern);
    is_valid_kind(kind) && argument.is_none_or(|argument| !argument.is_empty() && !argument.contains(')'))
}
