mod apply;
mod catalog;
mod drift;
mod editing;
mod edits;
mod fixes;
#[cfg(unix)]
mod imports;
mod links;
mod liveness;
mod machine;
mod merges;
mod plan;
mod rollback;
mod sources;
mod stored;
mod structure;
