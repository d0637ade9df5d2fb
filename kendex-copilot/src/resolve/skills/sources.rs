//! Which folders give skills and commands, and in what rank.

use crate::locations::{self, ConfigKind, Layout};
use crate::resolve::facts::{Fact, Site};
use crate::resolve::plugins::Rank;
use crate::resolve::policy::Surface;
use crate::resolve::reader::Reader;
use crate::resolve::settings::parts;
use crate::resolve::source::Source;
use crate::resolve::{Context, Origin};
use crate::{DiagnosticCode, Reason};

/// Highest rank first.
pub(super) fn ranked(context: &Context<'_>, reader: &mut Reader<'_>) -> Vec<Source> {
    let bundles = |folders, origin| Source::all(folders, Layout::Bundles, origin);

    // The kind of folder counts before its nearness (cases/skills/clash-folder-kind-before-nearness).
    let mut sources = context.project_sources(ConfigKind::Skill);
    // cases/flags/add-dir, cases/directories/skill-precedence, cases/flags/plugin-dir
    sources.extend(context.added_sources(&locations::PROJECT_SKILLS));
    sources.extend(context.repository_list(reader, "skillDirectories", Layout::Bundles));
    sources.extend(context.plugin_skills(reader, Rank::High));
    // cases/skills/clash-project-beats-personal, cases/plugins/skill-precedence
    sources.extend(context.user_source(&locations::USER_SKILLS));
    sources.extend(context.collected(&[Layout::Bundles, Layout::SingleBundle]));
    sources.extend(shared_with_other_programs(context));
    sources.extend(context.plugin_skills(reader, Rank::Low));
    // cases/skills/clash-custom-order, cases/skills/env-dirs-syntax
    let variable = context.options.variable("COPILOT_SKILLS_DIRS").unwrap_or_default();
    sources.extend(bundles(context.places.listed(variable.split(',')), Origin::Environment));
    let users_list = parts(&context.settings.user, "skillDirectories").iter().filter_map(|part| part.value.as_str());
    note_literal_entries(context, reader);
    sources.extend(bundles(context.places.listed(users_list), Origin::UserList));
    sources.extend(bundles(context.sdk_list(|sdk| &sdk.skill_directories), Origin::Sdk));
    // cases/skills/commands-rank-last
    sources.extend(context.project_sources(ConfigKind::Command));
    sources.extend(context.plugin_commands(reader));

    for source in &mut sources {
        source.off = (source.off.take())
            .or_else(|| context.shuts_out(Surface::Skills, source.origin))
            .or_else(|| super::all_off(context))
            .or_else(|| unread_in_sdk_session(context, source));
    }
    switch_off_ignored_locations(context, &mut sources);
    sources
}

/// Nothing is expanded in the user's list.
fn note_literal_entries(context: &Context<'_>, reader: &mut Reader<'_>) {
    const KEY: &str = "skillDirectories";
    for part in parts(&context.settings.user, KEY).iter().take(crate::limits::LISTED_FOLDERS) {
        let Some(entry) = part.value.as_str() else { continue };
        if (entry.starts_with(['~', '$', '%']) || entry.contains('*')) && !reader.exists(&context.places.at_cwd(entry))
        {
            reader.note(
                Site::file(&part.path).at(part.span).of_key(KEY),
                Fact::ListedFolderLiteral { entry: entry.into() },
            );
        }
    }
}

/// `~/.agents/skills`, which counts only while the configuration folder is at its default place
/// (cases/skills/copilot-home, cases/skills/copilot-home-at-default).
fn shared_with_other_programs(context: &Context<'_>) -> Option<Source> {
    let roots = &context.places.roots;
    let home = roots.home.as_ref()?;
    let is_moved = roots.config_folder != Some(home.join(locations::CONFIG_FOLDER));
    let off = is_moved.then(|| {
        Reason::new(DiagnosticCode::UnreadFile, "`COPILOT_HOME` names another folder, so Copilot skips `~/.agents`")
            .by_key("COPILOT_HOME")
    });
    Some(Source { off, ..Source::at(home, &locations::USER_SHARED_SKILLS, Origin::User) })
}

/// cases/sdk/ignores-skill-settings
fn unread_in_sdk_session(context: &Context<'_>, source: &Source) -> Option<Reason> {
    let message = "an SDK session does not read the user's `skillDirectories`";
    (source.origin == Origin::UserList && !context.rules.skill_settings)
        .then(|| Reason::new(DiagnosticCode::UnreadFile, message).by_key("skillDirectories"))
}

/// An entry must cover a whole scanned folder, and never reaches commands (cases/skills/ignored-locations-limits).
fn switch_off_ignored_locations(context: &Context<'_>, sources: &mut [Source]) {
    const KEY: &str = "ignoredSkillsLocations";
    if !context.rules.skill_settings || !context.rules.ignored_skill_locations {
        return;
    }
    for part in parts(&context.settings.user, KEY) {
        let Some(ignored) = part.value.as_str().and_then(|entry| context.places.roots.absolute_or_home(entry)) else {
            continue;
        };
        let is_covered = |source: &&mut Source| !source.layout.is_commands() && source.folder.starts_with(&ignored);
        for source in sources.iter_mut().filter(is_covered) {
            source.off.get_or_insert_with(|| {
                let reason = Reason::new(DiagnosticCode::Disabled, format!("`{KEY}` covers its folder"));
                reason.in_file(&part.path).by_key(KEY).at(part.span)
            });
        }
    }
}
