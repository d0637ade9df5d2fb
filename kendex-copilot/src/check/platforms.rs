//! Judges a repository for several operating systems in one run.

use std::collections::{HashMap, HashSet};

use super::CheckOptions;
use super::judge::Judged;
use crate::{Diagnostic, DiagnosticCode, Platform, Result, Severity};

/// What `judge` gives for the first platform, with the findings of them all. One that only some have says which.
///
/// `judge` gets those that are `named` as `other_platforms`.
pub(super) fn judge_each(
    named: Vec<Platform>,
    options: &CheckOptions,
    judge: &mut dyn FnMut(&CheckOptions) -> Result<Judged>,
) -> Result<Judged> {
    let platforms =
        Vec::from_iter(indexmap::IndexSet::<_>::from_iter([options.platform].into_iter().chain(named.clone())));
    let options = &CheckOptions { other_platforms: named, ..options.clone() };
    let mut judged = judge(options)?;
    if platforms.len() < 2 {
        return Ok(judged);
    }
    let mut of_each = vec![std::mem::take(&mut judged.findings)];
    for &platform in &platforms[1..] {
        of_each.push(judge(&CheckOptions { platform, ..options.clone() })?.findings);
    }

    let mut found_on = HashMap::<_, Vec<&str>>::new();
    for (&platform, findings) in platforms.iter().zip(&of_each) {
        for finding in findings {
            let names = found_on.entry(sameness(finding)).or_default();
            names.push(name_of(platform));
            names.dedup();
        }
    }
    // A note that something would fail on Windows adds nothing to the failure itself.
    let place = |finding: &Diagnostic| (finding.path.clone(), finding.line, finding.column);
    let on_windows_alone =
        of_each.iter().flatten().filter(|&finding| found_on[&sameness(finding)] == [name_of(Platform::Windows)]);
    let failures: HashSet<_> =
        on_windows_alone.filter(|finding| finding.severity != Severity::Info).map(place).collect();
    let is_needless = |finding: &Diagnostic| {
        finding.code == DiagnosticCode::FailsOnWindows
            && finding.severity == Severity::Info
            && failures.contains(&place(finding))
    };
    for finding in of_each.iter().flatten().filter(|finding| !is_needless(finding)) {
        let Some(names) = found_on.remove(&sameness(finding)) else { continue };
        let mut finding = finding.clone();
        if names.len() < platforms.len() {
            finding.message += &format!(" (on {})", names.join(" and "));
        }
        judged.findings.push(finding);
    }
    Ok(judged)
}

fn sameness(finding: &Diagnostic) -> impl Eq + std::hash::Hash + '_ {
    (&finding.path, finding.line, finding.column, finding.severity, finding.code, &finding.message)
}

fn name_of(platform: Platform) -> &'static str {
    match platform {
        Platform::Linux => "Linux",
        Platform::Macos => "macOS",
        Platform::Windows => "Windows",
    }
}
