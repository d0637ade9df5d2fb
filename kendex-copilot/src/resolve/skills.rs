use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::Path;

use super::policy::Surface;
use super::reader::{Layout, Reader, SkillDocument};
use super::settings::parts;
use super::source::{Source, duplicate, shadowed};
use super::{BuiltInItem, Context, Origin, ResolvedSkill, Status};
use crate::{DiagnosticCode, Reason};

const BUILT_IN: [&str; 2] = ["customize-cloud-agent", "github-pr-media"];

pub(super) fn resolve(context: &Context<'_>, reader: &mut Reader<'_>) -> (Vec<ResolvedSkill>, Vec<BuiltInItem>) {
    let sources = sources(context, reader);
    let scans: Vec<_> = sources.iter().map(|source| (source, source.scan::<SkillDocument>(reader))).collect();
    let all = || scans.iter().flat_map(|(source, scan)| scan.found.iter().map(move |found| (*source, found)));

    // Where plugins of two names have a skill of one name, both load under their plugin's name.
    let plugin_name = |source: &Source| Some(context.plugins[source.plugin?].row.name.as_str());
    let mut owners: HashMap<&str, Option<&str>> = HashMap::new();
    for (source, found) in
        all().filter(|(source, _)| source.off.is_none() && source.plugin.is_some() && !source.layout.is_commands())
    {
        if let Ok(skill) = &found.document {
            let owner = owners.entry(&skill.name).or_insert(plugin_name(source));
            *owner = owner.filter(|_| *owner == plugin_name(source));
        }
    }

    let listed_off = context.settings.names("disabledSkills");
    let disables = |name: &str| listed_off.disables(name).filter(|_| context.rules.skill_settings);
    let count = scans.iter().map(|(_, scan)| scan.found.len()).sum();
    let mut rows = Vec::with_capacity(count);
    let mut files: HashMap<&OsStr, &Path> = HashMap::with_capacity(count);
    // A qualified skill holds its bare name too, against everything but another qualified one.
    let mut names: HashMap<_, (&Path, Option<&str>)> = HashMap::with_capacity(count);
    for (source, found) in all() {
        let skill = found.document.as_ref().ok();
        let bare = skill.map_or_else(|| SkillDocument::place_name(&found.path, source.layout), |skill| &skill.name);
        let prefix = plugin_name(source).filter(|_| !source.layout.is_commands() && owners.get(bare) == Some(&None));
        let name = prefix.map_or_else(|| bare.to_owned(), |plugin| format!("{plugin}:{bare}"));
        let reason = match (&found.document, &source.off, files.get(found.real.as_os_str())) {
            (_, _, Some(first)) if **first == found.path => continue,
            (Err(reason), ..) | (_, Some(reason), _) => Some(reason.clone()),
            (_, _, Some(first)) => Some(duplicate(first)),
            _ => {
                files.insert(found.real.as_os_str(), &found.path);
                let (holder, its_prefix) = *names.entry((None, bare)).or_insert((&found.path, prefix));
                let both_qualified = prefix.is_some() && its_prefix.is_some();
                let winner = if both_qualified {
                    names.entry((prefix, bare)).or_insert((&found.path, prefix)).0
                } else {
                    holder
                };
                if std::ptr::eq(winner, found.path.as_path()) {
                    disables(bare).or_else(|| disables(&format!("{}:{bare}", plugin_name(source)?)))
                } else {
                    Some(shadowed(reader, "skill", bare, &found.path, winner))
                }
            }
        };
        rows.push(ResolvedSkill {
            name,
            description: skill.map(|skill| skill.description.clone()).unwrap_or_default(),
            path: found.path.clone(),
            folder: source.folder.clone(),
            user_invocable: skill.is_some_and(|skill| skill.user_invocable),
            model_invocable: skill.is_some_and(|skill| skill.model_invocable),
            origin: source.origin,
            plugin: context.plugin_id(source.plugin),
            status: Status::of(&reason),
            reason,
        });
    }
    let built_in = BUILT_IN.map(|name| {
        let taken =
            |(path, _): &(&Path, _)| Reason::new(DiagnosticCode::Shadowed, "a custom skill has its name").in_file(path);
        BuiltInItem::new(name, names.get(&(None, name)).map(taken).or_else(|| disables(name)))
    });
    (rows, built_in.into())
}

/// Highest rank first.
fn sources(context: &Context<'_>, reader: &mut Reader<'_>) -> Vec<Source> {
    let (places, roots) = (&context.places, &context.places.roots);
    let bundles = |folders, origin| Source::all(folders, Layout::Bundles, origin);
    let mut sources = Vec::new();
    for folder in [".github/skills", ".agents/skills", ".claude/skills"] {
        sources.extend(bundles(places.along_chain(folder), Origin::Project));
    }
    sources.extend(bundles(context.added(".github/skills"), Origin::Flag));
    sources.extend(context.repository_list(reader, "skillDirectories", Layout::Bundles));
    sources.extend(context.plugin_skills(reader, true));
    sources.extend(bundles(places.in_config("skills").into_iter().collect(), Origin::User));
    if let Some(home) = &roots.home {
        let moved = (roots.config_folder != Some(home.join(".copilot"))).then(|| {
            Reason::new(DiagnosticCode::UnreadFile, "`COPILOT_HOME` names another folder, so Copilot skips `~/.agents`")
                .by_key("COPILOT_HOME")
        });
        sources.push(Source { off: moved, ..Source::new(home.join(".agents/skills"), Layout::Bundles, Origin::User) });
    }
    sources.extend(context.plugin_skills(reader, false));
    let variable = context.options.variable("COPILOT_SKILLS_DIRS").unwrap_or_default();
    sources.extend(bundles(places.listed(variable.split(',')), Origin::Environment));
    let users = |key| parts(&context.settings.user, key).iter();
    let listed = users("skillDirectories").filter_map(|part| part.value.as_str());
    sources.extend(bundles(places.listed(listed), Origin::UserList));
    sources.extend(bundles(context.sdk_list(|sdk| &sdk.skill_directories), Origin::Sdk));
    sources.extend(Source::all(places.along_chain(".claude/commands"), Layout::Commands, Origin::Project));
    sources.extend(context.plugin_commands(reader));

    let ignored = users("ignoredSkillsLocations").filter(|_| context.rules.skill_settings);
    let ignored: Vec<_> =
        ignored.filter_map(|part| Some((places.roots.absolute_or_home(part.value.as_str()?)?, part))).collect();
    for source in &mut sources {
        let (origin, is_commands) = (source.origin, source.layout.is_commands());
        let entry = ignored.iter().find(|(location, _)| !is_commands && source.folder.starts_with(location));
        source.switch_off(|| context.policy.locks(Surface::Skills, origin));
        source.switch_off(|| context.discovery_off().filter(|_| origin != Origin::Sdk));
        source.switch_off(|| {
            let message = "an SDK session does not read the user's `skillDirectories`";
            (origin == Origin::UserList && !context.rules.skill_settings)
                .then(|| Reason::new(DiagnosticCode::UnreadFile, message).by_key("skillDirectories"))
        });
        source.switch_off(|| {
            let reason = |path| {
                Reason::new(DiagnosticCode::Disabled, "`ignoredSkillsLocations` covers its folder").in_file(path)
            };
            entry.map(|(_, part)| reason(&part.path).by_key("ignoredSkillsLocations").at(part.span))
        });
    }
    sources
}
