//! The `kendex-copilot` program, as its users see it.

mod check;
mod install;
mod why;

use kendex_copilot::Options;
use kendex_copilot_cli::{Output, run};

use crate::install::machine::Machine;

const SKILL: &str = "---\ndescription: Lints\n---\nRun the linter.\n";

impl Machine {
    /// A word that starts with `@` is a path on this machine.
    fn run(&self, arguments: &[&str]) -> Output {
        let word = |word: &&str| word.strip_prefix('@').map_or(word.into(), |path| self.path(path).into_os_string());
        run(arguments.iter().map(word), &self.options)
    }
}

#[track_caller]
fn assert_says(output: &Output, exit_code: u8, phrases: &[&str]) {
    let text = format!("{}{}", output.stdout, output.stderr);
    assert!(
        output.exit_code == exit_code && phrases.iter().all(|phrase| text.contains(phrase)),
        "{}\n{text}",
        output.exit_code
    );
}

#[test]
fn every_command_has_help_and_is_completed() {
    let [help, script] =
        [&["--help"][..], &["completions", "bash"]].map(|words| run(words, &Options::default()).stdout);
    let listed = help.split("Commands:\n").nth(1).unwrap().lines().map_while(|line| line.split_whitespace().next());
    let commands: Vec<_> = listed.filter(|name| *name != "help").collect();
    assert!(commands.contains(&"inspect") && commands.contains(&"remove"));
    for command in commands {
        assert_says(&run([command, "--help"], &Options::default()), 0, &[&format!("Usage: kendex-copilot {command}")]);
        assert!(script.contains(&format!("kendex__copilot,{command})")), "{command}");
    }
}

#[test]
fn every_answer_can_be_json() {
    let machine = Machine::project();
    machine.write("team/skills/lint/SKILL.md", SKILL);
    for command in [
        &["install", "@team", "--project", "@repo"][..],
        &["status", "--project", "@repo"],
        &["inspect", "@repo"],
        &["why", "lint", "@repo"],
        &["check", "@repo"],
        &["check", "@repo", "--diff"],
        &["explain", "shadowed"],
        &["sessions"],
        &["sessions", "--by", "day"],
        &["activity", "@repo"],
        &["remove", "team", "--project", "@repo"],
        &["undo", "@repo"],
    ] {
        let output = machine.run(&[command, &["--json"]].concat());
        assert_says(&output, 0, &[]);
        assert!(serde_json::from_str::<serde_json::Value>(&output.stdout).is_ok(), "{command:?}: {}", output.stdout);
    }
}

#[test]
fn inspect_starts_with_what_is_wrong() {
    let machine = Machine::project();
    machine.write("repo/.github/skills/lint/SKILL.md", SKILL);
    machine.write("home/.copilot/agents/broken.agent.md", "---\ndescription: Note: this\n---\n");
    let output = machine.run(&["inspect", "@repo"]);
    let at = |phrase| output.stdout.find(phrase).unwrap_or_else(|| panic!("{phrase}: {}", output.stdout));
    assert!(
        at("~/.copilot/agents/broken.agent.md:2") < at("Not loaded") && at("Not loaded") < at("Skills (1 of 1 active)")
    );
    assert_eq!(output.exit_code, 1);
}

#[test]
fn copilots_own_flags_may_stand_among_ours() {
    let machine = Machine::project();
    let call = ["--call", "bash", r#"{"command": "touch a"}"#];
    for flags in [&["--deny-tool", "shell(touch)", "--mode", "prompt"][..], &["--", "--deny-tool=shell(touch)"]] {
        assert_says(&machine.run(&[&["inspect", "@repo"], &call[..], flags].concat()), 0, &["deny: "]);
    }
    assert_says(&machine.run(&["inspect", "@repo", "--no-such-flag"]), 2, &["--no-such-flag"]);
}
