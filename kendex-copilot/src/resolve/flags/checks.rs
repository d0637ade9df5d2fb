//! Values and combinations of flags with which the CLI does not start (tests/live/test_flags.py).

use super::table::{CHOICES, CLASHES};
use super::words::{BadFlag, FlagList};
use crate::diagnostic::quoted;
use crate::pattern::url::UrlPattern;
use crate::vocabulary::permission::{is_well_formed, split_patterns};

/// Those that the command line alone shows.
pub(super) fn refusals(flags: &FlagList) -> Vec<BadFlag> {
    let of_values = wrong_choices(flags).chain(wrong_numbers(flags));
    let mut found: Vec<_> = of_values.chain(clashes(flags)).chain(malformed_patterns(flags)).collect();
    if flags.has("--plan") && flags.last("--mode").is_some_and(|mode| mode != "autopilot") {
        found.push(BadFlag::of("--plan", "goes with no `--mode` but `autopilot`", "Remove one of the two."));
    }
    if flags.last("--name").is_some_and(|name| name.trim().is_empty()) {
        found.push(BadFlag::of("--name", "is empty", "Give a name, or remove the flag."));
    }
    let only_print = ["--help", "--version"].into_iter().filter(|name| flags.has(name));
    found.extend(only_print.map(|name| BadFlag::of(name, "only prints a text", "Remove it.")));
    found
}

fn wrong_choices(flags: &FlagList) -> impl Iterator<Item = BadFlag> {
    CHOICES.iter().filter_map(|(name, words)| {
        let wrong = flags.values(name).find(|value| !words.contains(value))?;
        Some(BadFlag::of(
            name,
            &format!("does not take {}", quoted(wrong)),
            format!("Use one of {}.", words.join(", ")),
        ))
    })
}

fn wrong_numbers(flags: &FlagList) -> impl Iterator<Item = BadFlag> {
    let count = flags.values("--max-autopilot-continues").any(|value| value.parse::<u64>().is_err());
    let credits = flags.values("--max-ai-credits").any(|value| value.parse::<f64>().is_err());
    let wrong = [("--max-autopilot-continues", count), ("--max-ai-credits", credits)].into_iter();
    wrong.filter(|(_, is_wrong)| *is_wrong).map(|(name, _)| BadFlag::of(name, "takes a number", "Give a number."))
}

fn clashes(flags: &FlagList) -> impl Iterator<Item = BadFlag> {
    CLASHES.iter().filter(|(name, _)| flags.has(name)).filter_map(|(name, others)| {
        let other = others.iter().find(|other| flags.has(other))?;
        Some(BadFlag::of(name, &format!("cannot be used with `{other}`"), "Remove one of the two."))
    })
}

fn malformed_patterns(flags: &FlagList) -> impl Iterator<Item = BadFlag> {
    let of_tools = ["--allow-tool", "--deny-tool"].into_iter().filter_map(|name| {
        let pattern = flags.values(name).flat_map(split_patterns).find(|pattern| !is_well_formed(pattern))?;
        let fix = "Write `kind` or `kind(argument)`, such as `shell(git:*)`.";
        Some(BadFlag::of(name, &format!("has the malformed pattern {}", quoted(pattern)), fix))
    });
    let of_urls = ["--allow-url", "--deny-url"]
        .into_iter()
        .filter(|name| flags.items(name).any(|url| UrlPattern::new(url).is_none()));
    of_tools.chain(of_urls.map(|name| BadFlag::of(name, "has a value that is no URL", "Write a domain or a URL.")))
}
