//! Watches the places that the editor does not.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crossbeam_channel::{Receiver, Sender, unbounded};
use kendex_copilot::WatchPath;
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher as _};

/// No paths means that anything may have changed.
type Changed = Option<Vec<PathBuf>>;

pub(super) struct Watcher {
    pub(super) changes: Receiver<Changed>,
    /// Keeps `changes` open where the system has no watcher to give.
    _sender: Sender<Changed>,
    system: Option<RecommendedWatcher>,
    /// Each folder, and whether all below it is watched too.
    watched: BTreeMap<PathBuf, bool>,
}

impl Watcher {
    pub(super) fn new() -> Self {
        let (sender, changes) = unbounded();
        let to_the_server = sender.clone();
        let tell = move |event: notify::Result<Event>| match event {
            // Our own reading makes these.
            Ok(event) if event.kind.is_access() => {}
            Ok(event) => drop(to_the_server.send((!event.need_rescan()).then_some(event.paths))),
            Err(_) => {}
        };
        Self { changes, _sender: sender, system: notify::recommended_watcher(tell).ok(), watched: BTreeMap::new() }
    }

    /// Whether it now watches a folder that it did not.
    pub(super) fn watch_only(&mut self, paths: &[WatchPath]) -> bool {
        let Some(system) = &mut self.system else { return false };
        let wanted = folders_for(paths);
        for (folder, _) in self.watched.iter().filter(|(folder, all)| wanted.get(*folder) != Some(all)) {
            // It may be gone.
            let _ = system.unwatch(folder);
        }
        let mut has_more = false;
        for (folder, all) in wanted.iter().filter(|(folder, all)| self.watched.get(*folder) != Some(all)) {
            has_more |=
                system.watch(folder, if *all { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive }).is_ok();
        }
        self.watched = wanted;
        has_more
    }
}

/// A file is watched through its folder, since editors replace it, and so is what does not exist yet.
fn folders_for(paths: &[WatchPath]) -> BTreeMap<PathBuf, bool> {
    let mut is_folder = BTreeMap::<&Path, bool>::new();
    let mut folders = BTreeMap::new();
    for WatchPath { path, recursive, .. } in paths {
        let nearest = path.ancestors().find(|place| *is_folder.entry(place).or_insert_with(|| place.is_dir()));
        nearest
            .into_iter()
            .for_each(|folder| *folders.entry(folder.to_owned()).or_default() |= *recursive && folder == path);
    }
    let trees: Vec<_> = folders.iter().filter(|(_, all)| **all).map(|(folder, _)| folder.clone()).collect();
    folders.retain(|folder, _| {
        !folder.ancestors().skip(1).any(|above| trees.binary_search_by(|tree| tree.as_path().cmp(above)).is_ok())
    });
    folders
}
