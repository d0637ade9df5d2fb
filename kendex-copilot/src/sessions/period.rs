//! The time that a caller asks about. Logs give times as UTC in RFC 3339, which sorts as text.

use crate::{Error, Options, Result};

pub(super) struct Period {
    since: Option<String>,
    until: Option<String>,
}

impl Period {
    pub(super) fn of(options: &Options) -> Result<Self> {
        let [since, until] = [&options.since, &options.until].map(|time| time.as_deref().map(as_logged).transpose());
        match (since?, until?) {
            (Some(since), Some(until)) if since > until => Err(Error::invalid("`since` lies after `until`")),
            (since, until) => Ok(Self { since, until }),
        }
    }

    pub(super) fn holds(&self, time: &str) -> bool {
        self.overlaps(time, time)
    }

    pub(super) fn overlaps(&self, start: &str, end: &str) -> bool {
        self.since.as_deref().is_none_or(|since| since <= end)
            && self.until.as_deref().is_none_or(|until| start < until)
    }
}

fn as_logged(written: &str) -> Result<String> {
    let midnight = if written.len() < "2027-01-31".len() { "" } else { "2027-01-31T00:00:00" };
    let time = humantime::parse_rfc3339_weak(&[written, midnight.get(written.len()..).unwrap_or_default()].concat());
    let refusal =
        |_| Error::invalid(format!("`{written}` is no time. Write it in UTC, as 2027-01-31 or 2027-01-31T09:30:00Z"));
    time.map(|time| humantime::format_rfc3339_millis(time).to_string()).map_err(refusal)
}
