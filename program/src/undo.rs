//! Takes back a write.

use std::path::PathBuf;

use clap::Args;
use kendex_copilot::install::{UndoOutcome, undo};

use crate::text::lines;
use crate::{Answer, Context};

/// Take back the last fix, edit or install in a folder
///
/// Run it again for the one before that. It leaves and names a file that has changed since. It exits 1 if there is such a
/// file, or nothing to take back.
#[derive(Args)]
pub(crate) struct Undo {
    /// The folder that was written to
    #[arg(default_value = ".")]
    dir: PathBuf,
}

impl Undo {
    pub(crate) fn run(self, context: &Context<'_>) -> Answer {
        let outcome = undo(self.dir, context.machine)?;
        context.answer(&outcome, outcome.undone && outcome.spared.is_empty(), || account(&outcome))
    }
}

fn account(outcome: &UndoOutcome) -> String {
    let changed =
        |path: &PathBuf| format!("{} {}", if path.is_file() { "Restored" } else { "Removed" }, path.display());
    let mut told: Vec<_> = outcome.changed.iter().map(changed).collect();
    told.extend(outcome.spared.iter().map(|path| format!("Left {}: it has changed since", path.display())));
    if !outcome.undone {
        told.push("There is no write to take back here.".into());
    } else if told.is_empty() {
        told.push("The files are already as they were before the last write.".into());
    }
    told.extend(outcome.trash.iter().map(|folder| format!("Copies of the other versions are in {}", folder.display())));
    lines(told)
}
