use super::{Machine, SKILL, assert_says};

const AGENT: &str = "---\ndescription: Reviews\n---\nBe kind.\n";

fn with_a_team() -> Machine {
    let machine = Machine::project();
    machine.write("team/.github/skills/lint/SKILL.md", SKILL);
    machine.write("team/.github/agents/reviewer.agent.md", AGENT);
    machine.write("repo/src/main.c", "");
    machine
}

#[test]
fn a_set_up_is_previewed_installed_and_removed_in_each_place() {
    for (place, agent) in [
        (&["--project", "@repo/src"][..], "repo/.github/agents/reviewer.agent.md"),
        (&["--global"], "home/.copilot/agents/reviewer.agent.md"),
        (&["--plugin", "@kit"], "kit/agents/reviewer.agent.md"),
    ] {
        let machine = with_a_team();
        let run = |words: &[&str]| machine.run(&[words, place].concat());
        assert_says(&run(&["install", "@team/.github", "--dry-run"]), 0, &["+Be kind.", "Nothing was written"]);
        assert!(!machine.path(agent).exists());
        assert_says(&run(&["install", "@team/.github"]), 0, &["agent reviewer", "the owner `team`"]);
        assert_eq!(machine.read(agent), AGENT);
        assert_says(&run(&["status"]), 0, &["team\n", "as installed"]);
        assert_says(&run(&["remove", "tean"]), 2, &["The owners here are: team"]);
        assert_says(&run(&["remove", "team"]), 0, &["remove"]);
        assert!(!machine.path(agent).exists());
        assert_says(&run(&["status"]), 0, &["Nothing is installed"]);
    }
}

#[test]
fn status_fails_for_what_is_edited_or_does_not_load_and_a_hand_edit_is_kept() {
    let machine = with_a_team();
    let run = |words: &[&str]| machine.run(&[words, &["--project", "@repo"]].concat());
    run(&["install", "@team"]);
    machine.write("home/.copilot/settings.json", r#"{"disabledSkills": ["lint"]}"#);
    assert_says(&run(&["status"]), 1, &["not loaded: `disabledSkills` lists `lint`"]);
    machine.write("home/.copilot/settings.json", "{}");
    machine.write("repo/.github/agents/reviewer.agent.md", "mine");
    assert_says(&run(&["status"]), 1, &["edited by hand"]);
    assert_says(&run(&["install", "@team"]), 1, &["Nothing was written", "--overwrite"]);
    assert_says(&run(&["remove", "team"]), 1, &["edited by hand"]);
    assert_eq!(machine.read("repo/.github/agents/reviewer.agent.md"), "mine");
    assert!(!machine.path("repo/.github/skills/lint").exists());
}

#[test]
fn another_folder_of_the_same_name_removes_nothing_unasked() {
    let machine = with_a_team();
    machine.write("other/team/agents/scout.agent.md", AGENT);
    let run = |words: &[&str]| machine.run(&[words, &["--project", "@repo"]].concat());
    run(&["install", "@team"]);
    assert_says(&run(&["install", "@other/team"]), 2, &["--owner team"]);
    assert_says(&run(&["install", "@other/team", "--owner", "scouts"]), 0, &[]);
    assert_says(&run(&["status"]), 0, &["3 of 3 items"]);
}

#[test]
fn the_advice_leads_to_the_place_of_the_install() {
    let machine = with_a_team();
    let plugin = machine.run(&["install", "@team", "--plugin", "@kit"]);
    assert_says(&plugin, 0, &[&format!("`kendex-copilot undo` in {}", machine.path("kit").display())]);
    machine.run(&["install", "@team", "--global"]);
    assert_says(&machine.run(&["status", "--project", "@repo"]), 0, &["Add `--global`"]);
    machine.write("home/.copilot/agents/reviewer.agent.md", "mine");
    assert_says(&machine.run(&["remove", "team", "--global", "--overwrite"]), 0, &["✓ agent reviewer  remove"]);
}
