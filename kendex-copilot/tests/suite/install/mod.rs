mod apply;
mod catalog;
mod drift;
mod editing;
mod edits;
mod everyday;
mod fixes;
#[cfg(unix)]
mod imports;
#[cfg(unix)]
mod kills;
#[cfg(unix)]
mod links;
mod liveness;
pub(crate) mod machine;
mod merges;
mod moving_in;
mod native;
mod nesting;
mod plan;
mod plugin;
mod rollback;
mod shipping;
mod sources;
mod stored;
mod structure;
mod undo;
