//! The keys that a repository may set, how each merges, and which key a written name stands for.

use super::SettingsLayer;
use super::checks::MARKETPLACE;
use super::user_keys::USER_KEYS;
use crate::syntax::Key;
use crate::syntax::Shape::{self, Bool, Hooks, MapOf, OneOf, Text, Texts};

/// How a repository's value joins the ones below it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Merge {
    Replace,
    /// Items add up, each once (cases/settings/disabled-servers-union).
    Union,
    /// Members replace one by one (cases/plugins/enabled-layers-order).
    PerKey,
    /// Each event's lists are joined (cases/hooks/local-inline-adds-to-shared).
    Concatenate,
    /// Once true, it stays so. The user's default is true.
    Tighten,
    /// The repository's last list stands beside the user's (cases/directories/local-leaves-user-list).
    Directories,
}

#[derive(Debug)]
pub(super) struct RepositoryKey {
    pub(super) name: &'static str,
    pub(super) shape: Shape,
    pub(super) merge: Merge,
    /// Whether the two files in `.claude` may set it too (cases/settings/claude-files-ignore-disabled-lists).
    pub(super) claude: bool,
    /// A line of help, where that of the user's key does not fit.
    help: Option<&'static str>,
}

impl RepositoryKey {
    const fn help(self, help: &'static str) -> Self {
        Self { help: Some(help), ..self }
    }
}

const fn key(name: &'static str, shape: Shape, merge: Merge, claude: bool) -> RepositoryKey {
    RepositoryKey { name, shape, merge, claude, help: None }
}

pub(super) const REPOSITORY_KEYS: [RepositoryKey; 20] = [
    key("disabledMcpServers", Texts, Merge::Union, false),
    key("disabledSkills", Texts, Merge::Union, false)
        .help("Skills to switch off, by name. Only interactive sessions obey this here."),
    key("deniedUrls", Texts, Merge::Union, false),
    key("enabledPlugins", MapOf(&Bool), Merge::PerKey, true),
    key("extraKnownMarketplaces", MapOf(&MARKETPLACE), Merge::PerKey, true),
    key("hooks", Hooks, Merge::Concatenate, true),
    key("disableAllHooks", Bool, Merge::Replace, true)
        .help("Switches off every hook, the user's and those of plugins too."),
    key("companyAnnouncements", Texts, Merge::Replace, true),
    key("includeCoAuthoredBy", Bool, Merge::Replace, false),
    key("respectGitignore", Bool, Merge::Tighten, false),
    key("mergeStrategy", OneOf(&["rebase", "merge"]), Merge::Replace, false),
    key("model", Text, Merge::Replace, false),
    key("modelProviderId", Text, Merge::Replace, false),
    key("autoTier", Shape::Any, Merge::Replace, false),
    key("effortLevel", Text, Merge::Replace, false),
    key("contextTier", OneOf(&["default", "long_context"]), Merge::Replace, false),
    key("skillDirectories", Texts, Merge::Directories, false),
    key("agentDirectories", Texts, Merge::Directories, false).help("More folders of agents."),
    key("instructionDirectories", Texts, Merge::Directories, false).help("More folders of instructions."),
    key("hookDirectories", Texts, Merge::Directories, false).help("More folders of hook files."),
];

/// The keys that a layer may set.
pub(super) fn keys_of(layer: SettingsLayer) -> impl Iterator<Item = (&'static str, Shape)> {
    let user = USER_KEYS.iter().map(|key| (key.name, key.shape));
    let repository = REPOSITORY_KEYS.iter().filter(move |key| key.claude || !layer.is_claudes());
    let repository = repository.map(|key| (key.name, key.shape));
    user.filter(move |_| layer.is_users()).chain(repository.filter(move |_| !layer.is_users()))
}

/// The same keys, each with a line of help.
pub(crate) fn described_keys(layer: SettingsLayer) -> Vec<Key> {
    let describe = |(name, shape)| {
        let own = REPOSITORY_KEYS.iter().find(|key| key.name == name && !layer.is_users()).and_then(|key| key.help);
        let users = || USER_KEYS.iter().find(|key| key.name == name).map(|key| key.help);
        crate::syntax::key(name, shape, own.or_else(users).unwrap_or_default())
    };
    keys_of(layer).map(describe).collect()
}

/// The key that a name stands for in a layer, in any spelling (cases/settings/snake-case-keys).
pub(super) fn find(layer: SettingsLayer, written: &str) -> Option<(&'static str, Shape)> {
    let camel = match in_snake_case(written).as_str() {
        "reasoning_effort" => "effortLevel".to_owned(),
        "agent_directories" | "instruction_directories" | "hook_directories" => written.to_owned(),
        snake => snake.split('_').enumerate().map(|(index, word)| capitalized(word, index > 0)).collect(),
    };
    keys_of(layer).find(|(name, _)| *name == written || *name == camel)
}

/// The camelCase name of the key that a written name stands for, if the layer may set it.
pub(crate) fn key_name(layer: SettingsLayer, written: &str) -> Option<&'static str> {
    find(layer, written).map(|(name, _)| name)
}

/// A word ends where a capital follows a small letter, so `disabledMCPServers` has two (cases/settings/keys-with-capitals).
fn in_snake_case(written: &str) -> String {
    let mut snake = String::new();
    for (before, letter) in std::iter::once(' ').chain(written.chars()).zip(written.chars()) {
        snake.extend((before.is_ascii_lowercase() && letter.is_ascii_uppercase()).then_some('_'));
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}

fn capitalized(word: &str, capital: bool) -> String {
    match word.split_at_checked(1).filter(|_| capital) {
        Some((first, rest)) => first.to_ascii_uppercase() + rest,
        None if word.is_empty() => "_".to_owned(),
        None => word.to_owned(),
    }
}
