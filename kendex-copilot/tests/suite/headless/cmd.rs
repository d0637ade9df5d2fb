//! Against a model of `cmd.exe` and of the C runtime's argument parser, from Microsoft's description of them.

use kendex_copilot::headless::{LaunchOptions, build_launch, quote_for_cmd};
use kendex_copilot::{ErrorCode, Result};
use proptest::prelude::*;

use crate::random::seeded;

fn line(arguments: &[String]) -> Result<String> {
    let mut launch = build_launch("Hello", &LaunchOptions::default())?;
    launch.args = arguments.into();
    quote_for_cmd(&launch)
}

fn has_bare_operator(line: &str) -> bool {
    line.split('"').step_by(2).any(|outside| outside.contains(['&', '|', '<', '>', '^', '(', ')']))
}

fn argv(line: &str) -> Vec<String> {
    let (mut words, mut quoted, mut rest) = (vec![String::new()], false, line);
    while let Some(next) = rest.chars().next() {
        let word = words.last_mut().unwrap();
        let slashes = rest.len() - rest.trim_start_matches('\\').len();
        let mut used = next.len_utf8();
        match next {
            '\\' if rest[slashes..].starts_with('"') => {
                *word += &("\\".repeat(slashes / 2) + &"\"".repeat(slashes % 2));
                used = slashes + slashes % 2;
            }
            '"' if quoted && rest.starts_with("\"\"") => {
                word.push('"');
                used = 2;
            }
            '"' => quoted = !quoted,
            ' ' if !quoted => words.push(String::new()),
            _ => word.push(next),
        }
        rest = &rest[used..];
    }
    words
}

#[test]
fn what_cmd_cannot_carry_is_refused() {
    assert_eq!(line(&["a\nb".into()]).unwrap_err().code, ErrorCode::InvalidInput);
    assert_eq!(line(&["a".repeat(8191)]).unwrap_err().code, ErrorCode::LimitExceeded);
}

#[test]
fn a_variable_is_not_expanded() {
    assert_eq!(line(&["%A%".into()]).unwrap(), r#"/d /e:on /v:off /s /c "copilot "%%cd:~,%A%%cd:~,%"""#);
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn arguments_arrive_unchanged(arguments in prop::collection::vec("[aé \"\\\\&|<>^()%!]{0,8}", 1..4)) {
        let line = line(&arguments).unwrap();
        let expanded = line[line.find('"').unwrap() + 1..line.len() - 1].replace("%cd:~,%", "");
        prop_assert!(!has_bare_operator(&expanded));
        prop_assert_eq!(&argv(&expanded)[1..], arguments);
    }
}
