//! Which findings count, by the organization's configuration, the repository's, and the baseline.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::baseline::Baseline;
use super::config::{Config, Placed};
use super::{CheckOptions, CheckReport, fingerprint};
use crate::checkout::Checkout;
use crate::files::{FileKind, FileSystem};
use crate::{Diagnostic, Platform, Result, Severity};

/// The least severity that fails a check.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FailOn {
    /// A warning or an error.
    #[default]
    Warning,
    /// Only an error.
    Error,
}

/// An entry of a baseline, or a suppression, that matches no finding any more.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct StaleEntry {
    /// The rule or the code that it names.
    pub rule: String,
    /// The file that it names, from the root of the checkout.
    pub path: String,
    /// The finding that it names.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
}

pub(super) struct Verdicts {
    organization: Option<Config>,
    repository: Config,
    baseline: Baseline,
    /// What the caller or the repository asks for.
    asked_fail_on: Option<FailOn>,
}

/// What becomes of one finding. A later variant is stricter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Off,
    Baselined,
    Shown(Severity),
}

impl FailOn {
    fn is_reached_by(self, severity: Severity) -> bool {
        severity >= if self == Self::Error { Severity::Error } else { Severity::Warning }
    }
}

impl Verdicts {
    pub(super) fn read(files: &dyn FileSystem, root: &Path, options: &CheckOptions) -> Result<Self> {
        let organization =
            options.org_config.as_deref().map(|path| Config::of_organization(files, path)).transpose()?;
        let repository = Config::of_repository(files, root, options.config.as_deref())?;
        let baseline = options.baseline.as_deref().map(|path| Baseline::read(files, path)).transpose()?;
        let asked_fail_on = options.fail_on.or(repository.fail_on);
        Ok(Self { organization, repository, baseline: baseline.unwrap_or_default(), asked_fail_on })
    }

    /// Whether the folder need not be searched. Under an organization, a repository cannot keep one from being judged.
    pub(super) fn skips(&self, checkout: &Checkout<'_>, folder: &Path) -> bool {
        let config = self.organization.as_ref().unwrap_or(&self.repository);
        checkout.relative(folder).is_some_and(|relative| config.ignored.cover(&relative, true))
    }

    /// The platforms that anyone asks for by name. A lone `platform` may be only that of the machine.
    pub(super) fn platforms(&self, options: &CheckOptions) -> Vec<Platform> {
        let configured = self.organization.iter().chain([&self.repository]).flat_map(|config| &config.platforms);
        let first = options.other_platforms.first().map(|_| &options.platform);
        first.into_iter().chain(&options.other_platforms).chain(configured).copied().collect()
    }

    /// Fills the report from the findings, which are sorted by file and place. `was_read` says whether the check
    /// covered a path, since only then can an entry for that path be called stale.
    pub(super) fn decide(
        mut self,
        checkout: &Checkout<'_>,
        mut findings: Vec<Diagnostic>,
        was_read: &dyn Fn(&Path) -> bool,
        max_threads: Option<u32>,
        report: &mut CheckReport,
    ) {
        let entries =
            fingerprint::assign(checkout, &report.parts, &mut findings, &self.baseline.by_fingerprint(), max_threads);
        let required = self.organization.as_ref().map(|config| config.fail_on.unwrap_or_default());
        let asked = self.asked_fail_on.or(required).unwrap_or_default();
        report.fail_on = required.map_or(asked, |required| required.min(asked));

        for (finding, entry) in findings.into_iter().zip(&entries) {
            let path = finding.path.as_deref().unwrap_or(&checkout.root);
            let is_folder = finding.span.is_none() && checkout.kind(path).is_ok_and(|kind| kind == FileKind::Directory);
            let relative = checkout.relative(path).unwrap_or_default();
            let (wish, floor) = self.of(&Placed { finding: &finding, relative: &relative, is_folder }, entry.is_some());
            match wish.max(floor) {
                Verdict::Off => report.suppressed += 1,
                Verdict::Baselined => report.baselined += 1,
                Verdict::Shown(severity) => {
                    let fails = report.fail_on.is_reached_by(severity);
                    let is_overruled = floor > wish || fails != asked.is_reached_by(severity);
                    report.enforced += usize::from(is_overruled && severity != Severity::Info);
                    report.passed &= !fails;
                    report.diagnostics.push(Diagnostic { severity, ..finding });
                }
            }
        }

        let is_covered = |entry: &StaleEntry| was_read(&checkout.root.join(&entry.path));
        report.stale_baseline = self.baseline.without(entries.into_iter().flatten()).filter(is_covered).collect();
        // An organization's suppression may well be for another of its repositories.
        report.stale_suppressions = self.repository.unused_suppressions().filter(is_covered).collect();
    }

    /// For a finding outside the checkout, to which no path of a configuration applies. Nothing if it is switched off.
    pub(super) fn severity_outside(&self, finding: &Diagnostic) -> Option<Severity> {
        let placed = &Placed { finding, relative: "", is_folder: true };
        let usual = Some(finding.severity);
        let agreed = self.organization.as_ref().map_or(usual, |config| config.severity_of(placed, usual));
        self.repository.severity_of(placed, agreed)
    }

    /// What the repository wants for the finding, and the least that its organization allows.
    fn of(&mut self, placed: &Placed<'_>, is_in_baseline: bool) -> (Verdict, Verdict) {
        let is_left_out = self.repository.leaves_out(placed);
        let (mut usual, mut floor) = (Some(placed.finding.severity), Verdict::Off);
        if let Some(organization) = &mut self.organization {
            if organization.leaves_out(placed) {
                return (Verdict::Off, Verdict::Off);
            }
            usual = organization.severity_of(placed, usual);
            floor = usual.filter(|_| !organization.waives(placed.finding)).map_or(Verdict::Off, Verdict::Shown);
        }
        let wish = match self.repository.severity_of(placed, usual).filter(|_| !is_left_out) {
            None => Verdict::Off,
            Some(_) if is_in_baseline => Verdict::Baselined,
            Some(severity) => Verdict::Shown(severity),
        };
        (wish, floor)
    }
}
