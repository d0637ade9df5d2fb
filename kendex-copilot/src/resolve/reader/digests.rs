//! The reading for digests, which only some states get.

use serde::Serialize;

use super::Reader;
use crate::model::MergedSetting;
use crate::resolve::contents::{Contents, Entry, FileRows};
use crate::resolve::instructions::below;
use crate::{Map, ResolvedInstruction, Roots, Unseen};

impl<'a> Reader<'a> {
    pub(in crate::resolve) fn begin_digests(&mut self, roots: &Roots, options: &'a crate::Options) {
        let key = options.digest_key.as_ref().or(options.key_of_machine.as_ref());
        self.contents = Some(Contents::new(self.files, roots.clone(), key.map(String::as_str)));
    }

    /// `entry` is called only if this state gets digests. It gives none for an entry that is invalid.
    pub(in crate::resolve) fn digests_of<'e, T: Serialize + 'e>(
        &mut self,
        entry: impl FnOnce() -> Option<Entry<'e, T>>,
    ) -> Map<String> {
        self.contents.as_mut().and_then(|contents| Some(contents.of_entry(entry()?))).unwrap_or_default()
    }

    pub(in crate::resolve) fn deeper_instructions(
        &mut self,
        roots: &Roots,
        listed: &[ResolvedInstruction],
        unseen: &mut Vec<Unseen>,
    ) -> Vec<ResolvedInstruction> {
        let rows = below::find(self.files, roots, self.rules, listed, unseen);
        let files = rows.iter().filter(|row| row.path != roots.root);
        files.flat_map(|row| row.imports.iter().chain([&row.path])).for_each(|file| self.watch.add(file));
        rows
    }

    /// Gives the rows their digests, and returns those of the settings.
    pub(in crate::resolve) fn finish_digests(
        &mut self,
        rows: FileRows<'_>,
        settings: &Map<MergedSetting>,
    ) -> Map<String> {
        let Some(mut contents) = self.contents.take() else { return Map::new() };
        contents.complete(rows, self.memo.pieces());
        let of_settings = contents.of_settings(settings);
        for watched in &contents.to_watch {
            if watched.recursive { self.watch.add_tree(&watched.path) } else { self.watch.add(&watched.path) }
        }
        of_settings
    }
}
