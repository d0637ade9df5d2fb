mod difference;
mod fix;
mod gate;
mod git;
mod harmless;
mod intent;
mod lookalikes;
mod noise;
mod parts;
mod reach;
mod reports;
mod rollout;
mod slips;
mod workspace;

use std::fs;
use std::path::Path;

use kendex_copilot::check::{CheckOptions, CheckReport, check};
use kendex_copilot::{Platform, Severity};
use tempfile::TempDir;

pub(crate) const GOOD_AGENT: &str = "---\ndescription: Reviews\n---\n";
pub(crate) const BAD_AGENT: &str = "---\ndescription: Note: be kind\n---\n";

type Files<'a> = [(&'a str, &'a str)];

fn in_memory(files: &Files<'_>) -> CheckOptions {
    let mut options = CheckOptions::default();
    (options.in_memory, options.platform) = (true, Platform::Linux);
    options.overlay = files.iter().map(|(path, text)| (path.into(), Some(text.to_string()))).collect();
    options
}

fn checked(files: &Files<'_>) -> CheckReport {
    check("/repo", &in_memory(files)).unwrap()
}

pub(crate) fn on_disk(files: &Files<'_>) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn relative(path: &Path, report: &CheckReport) -> String {
    path.strip_prefix(&report.root).unwrap().to_str().unwrap().replace('\\', "/")
}

/// `PATH CODE` for each warning and error.
fn faults(report: &CheckReport) -> Vec<String> {
    let faults = report.diagnostics.iter().filter(|found| found.severity != Severity::Info);
    faults.map(|found| format!("{} {}", relative(found.path.as_ref().unwrap(), report), found.code)).collect()
}
