//! What Python leaves beside an installed module, which would keep the module's folder from going with it.

use std::collections::{BTreeMap, HashSet};

use crate::write::{FileChange, Snapshot};

/// Adds the removal of the compiled form of each module that is removed. Returns the folders that held them.
pub(super) fn remove_with_their_modules(changes: &mut Vec<FileChange>, snapshot: &Snapshot) -> Vec<String> {
    let mut modules = BTreeMap::<_, HashSet<_>>::new();
    for change in changes.iter().filter(|change| change.after.is_none()) {
        if let Some((folder, name)) = change.place.strip_suffix(".py").map(|path| path.split_at(name_start(path))) {
            modules.entry(format!("{folder}__pycache__")).or_default().insert(name.to_owned());
        }
    }
    let changed: HashSet<_> = changes.iter().map(|change| change.place.clone()).collect();
    for (folder, names) in &modules {
        let is_theirs = |place: &String| {
            let module = place[name_start(place)..].split('.').next();
            place.ends_with(".pyc") && module.is_some_and(|name| names.contains(name)) && !changed.contains(place)
        };
        let compiled = snapshot.list(folder).unwrap_or_default().into_iter().filter(is_theirs);
        changes.extend(compiled.filter_map(|place| {
            let real = snapshot.destination.real_path(&place).ok()?;
            let before = Some(snapshot.read(&place, &real).ok()??);
            Some(FileChange { place, real, before, after: None, to_trash: None })
        }));
    }
    modules.into_keys().collect()
}

fn name_start(place: &str) -> usize {
    place.rfind('/').map_or(0, |at| at + 1)
}
