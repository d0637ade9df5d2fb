mod apply;
mod drift;
mod editing;
#[cfg(unix)]
mod links;
mod liveness;
mod machine;
mod plan;
mod sources;
mod stored;
