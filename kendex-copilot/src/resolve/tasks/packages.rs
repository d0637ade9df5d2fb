//! The scripts of a `package.json`, and the packages of its workspace.

use std::path::{Path, PathBuf};

use super::{MANIFEST, NamedTask, Wanted, Work};
use crate::limits::ENTRIES_PER_FILE;
use crate::paths::{PACKAGES, normalize};
use crate::pattern::wildcard_matches;
use crate::syntax::json::{self, Dialect};
use crate::syntax::{Node, yaml};

pub(super) const PNPM_WORKSPACE: &str = "pnpm-workspace.yaml";
/// How many folders a `**` may stand for.
const DEEPEST_MEMBER: usize = 3;

pub(super) fn work(file_name: &str, text: &str, wanted: &Wanted) -> Option<Work> {
    if file_name == PNPM_WORKSPACE {
        let workspace = yaml::parse(text, 0).ok()?;
        let patterns = workspace.get("packages")?.items().iter().filter_map(Node::as_str);
        return Some(Work { in_members: in_members(patterns, wanted), ..Work::default() });
    }
    let manifest = json::parse_object(text, Dialect::Strict).ok().filter(|_| file_name == MANIFEST)?;
    let workspaces = manifest.get("workspaces").map(|all| all.get("packages").unwrap_or(all));
    let patterns = workspaces.map_or(&[][..], Node::items).iter().filter_map(Node::as_str);
    let in_members = in_members(patterns, wanted);
    let (Wanted::Names(names) | Wanted::InMembers(names)) = wanted else {
        let is_another =
            matches!(wanted, Wanted::Package(name) if manifest.get("name").and_then(Node::as_str) != Some(name));
        return Some(Work {
            lines: if is_another { Vec::new() } else { entries(&manifest) },
            in_members,
            ..Work::default()
        });
    };
    // `run-s lint:*` names several.
    let is_wanted = |script: &str| {
        let stages = ["", "pre", "post"].into_iter().filter_map(|stage| script.strip_prefix(stage));
        stages.into_iter().any(|script| names.iter().any(|name| wildcard_matches(name, script)))
    };
    let scripts = manifest.get("scripts").map_or(&[][..], Node::members).iter().filter(|one| is_wanted(&one.key));
    let lines = Vec::from_iter(scripts.filter_map(|script| Some(script.value.as_str()?.to_owned())));
    // `yarn NAME` runs an installed program too.
    let words = lines.iter().flat_map(|line| line.split([' ', '&', '|', ';'])).chain(names.iter().map(String::as_str));
    let programs = words.filter(|word| word.starts_with(char::is_alphabetic) && !word.contains(['/', '.', '=']));
    let programs = programs.map(Into::into).collect();
    let default = (lines.is_empty() && is_wanted("start")).then(|| "node server.js".to_owned());
    Some(Work { programs, in_members, lines: lines.into_iter().chain(default).collect(), has_gap: false })
}

/// A line for each file that the package offers.
fn entries(manifest: &Node) -> Vec<String> {
    let mut pending = Vec::from_iter(["main", "module", "exports"].iter().filter_map(|key| manifest.get(key)));
    let mut files = Vec::from_iter(pending.is_empty().then_some("index.js"));
    while let Some(node) = pending.pop() {
        files.extend(node.as_str());
        pending.extend(node.members().iter().map(|member| &member.value));
    }
    files.iter().map(|file| format!("node './{file}'")).collect()
}

fn in_members<'a>(patterns: impl Iterator<Item = &'a str>, wanted: &Wanted) -> Vec<(String, NamedTask)> {
    let with_task = |pattern: &str| match wanted {
        Wanted::InMembers(names) => Some((pattern.to_owned(), Wanted::Names(names.clone()))),
        // A package's folder has its name, as a rule. To read every manifest for each import would be slow.
        Wanted::Package(name) => {
            let own = name.rsplit('/').next()?;
            Some((pattern.strip_suffix("/*").map_or(pattern.into(), |above| format!("{above}/{own}")), wanted.clone()))
        }
        _ => None,
    };
    let tasks = patterns.take(crate::limits::LISTED_FOLDERS).filter_map(with_task);
    tasks.map(|(pattern, wanted)| (pattern, NamedTask { file: MANIFEST.into(), wanted })).collect()
}

/// The folders below `top` that a pattern of a workspace matches. `subfolders` gives the names in a folder.
pub(in crate::resolve) fn members(
    top: &Path,
    pattern: &str,
    subfolders: &mut dyn FnMut(&Path) -> Vec<String>,
) -> Vec<PathBuf> {
    let mut matching = |folders: &[PathBuf], part: &str| -> Vec<PathBuf> {
        let is_member = |name: &String| !name.starts_with('.') && name != PACKAGES && wildcard_matches(part, name);
        let below = |folder: &PathBuf| {
            Vec::from_iter(subfolders(folder).into_iter().filter(is_member).map(|name| folder.join(name)))
        };
        folders.iter().flat_map(below).take(ENTRIES_PER_FILE).collect()
    };
    pattern.split('/').take(2 * DEEPEST_MEMBER).fold(vec![top.to_owned()], |folders, part| match part {
        "**" => {
            let levels = std::iter::successors(Some(folders), |above| Some(matching(above, "*")));
            levels.take(DEEPEST_MEMBER + 1).flatten().take(ENTRIES_PER_FILE).collect()
        }
        _ if part.contains('*') => matching(&folders, part),
        _ => folders.iter().map(|folder| normalize(folder.join(part))).collect(),
    })
}
