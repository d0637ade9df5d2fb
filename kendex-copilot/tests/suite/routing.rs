use std::path::{Path, PathBuf};

use kendex_copilot::routing::{SkillRouting, route_skills, routing_key};
use kendex_copilot::{DiagnosticCode, ErrorCode, Options};
use proptest::prelude::*;

use crate::random::seeded;

const SKILL: &str = "---\nname: it\ndescription: Does it\n---\n";

fn in_memory(bundles: &[&str]) -> Options {
    let mut options = Options::default();
    (options.in_memory, options.home) = (true, Some("/home".into()));
    options.overlay.extend(bundles.iter().map(|bundle| (Path::new(bundle).join("SKILL.md"), Some(SKILL.into()))));
    options
}

fn found(routing: &SkillRouting) -> Vec<&Path> {
    routing.skills.iter().map(|skill| skill.path.parent().unwrap()).collect()
}

fn skipped(routing: &SkillRouting) -> Vec<DiagnosticCode> {
    routing.skipped.iter().map(|skipped| skipped.reason.code).collect()
}

#[test]
fn the_five_folders_rank_in_order_and_one_level_counts() {
    let ranked = [
        "/r/.squad/skills/e",
        "/r/.copilot/skills/d",
        "/r/.github/skills/c",
        "/r/.claude/skills/b",
        "/r/.agents/skills/a",
    ];
    let unseen =
        ["/r/.github/skills/group/deep", "/r/.squad/skills", "/home/.copilot/skills/mine", "/r/.agents/skills/E "];
    let routing = route_skills("/r", None, &in_memory(&[&ranked[..], &unseen].concat())).unwrap();
    assert_eq!(found(&routing), ranked.map(Path::new));
    assert_eq!(skipped(&routing), [DiagnosticCode::Shadowed]);
    assert_eq!(routing.skipped[0].reason.path.as_ref(), Some(&routing.skills[0].path));
    assert_eq!(routing.skills[0].description.as_deref(), Some("Does it"));
}

#[test]
fn each_skill_says_whether_copilot_loads_it() {
    // All three are named `it`, and Copilot ranks `.agents` above `.claude`.
    let options = in_memory(&["/r/.squad/skills/a", "/r/.claude/skills/b", "/r/.agents/skills/c"]);
    let routing = route_skills("/r", None, &options).unwrap();
    let said: Vec<_> = routing
        .skills
        .iter()
        .map(|skill| (skill.loaded_by_copilot, skill.not_loaded_reason.as_ref().map(|why| why.code)))
        .collect();
    assert_eq!(
        said,
        [(false, Some(DiagnosticCode::UnreadFile)), (false, Some(DiagnosticCode::Shadowed)), (true, None)]
    );
}

#[test]
fn the_folders_can_be_chosen_but_stay_in_the_project() {
    let options = in_memory(&["/r/.squad/skills/a", "/r/team/a"]);
    let folders = ["./team", "team", "none", ".squad/skills"].map(PathBuf::from);
    let routing = route_skills("/r", Some(&folders), &options).unwrap();
    assert_eq!((found(&routing), routing.skipped.len()), (vec![Path::new("/r/team/a")], 1));
    for outside in ["../x", "/x"] {
        assert_eq!(route_skills("/r", Some(&[outside.into()]), &options).unwrap_err().code, ErrorCode::InvalidInput);
    }
}

#[test]
fn personal_folders_are_left_out_even_from_the_home_folder() {
    let routing =
        route_skills("/home", None, &in_memory(&["/home/.copilot/skills/a", "/home/.agents/skills/b"])).unwrap();
    assert_eq!((routing.skills.len(), skipped(&routing)), (0, vec![DiagnosticCode::RejectedPath; 2]));
}

#[cfg(target_os = "linux")]
#[test]
fn links_and_odd_files_cost_only_themselves_and_nothing_is_cached() {
    use std::fs;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::symlink;

    let temp = tempfile::tempdir().unwrap();
    let skills = temp.path().join(".squad/skills");
    let bundle = |name: &[u8]| {
        let folder = skills.join(std::ffi::OsStr::from_bytes(name));
        fs::create_dir_all(&folder).unwrap();
        folder.join("SKILL.md")
    };
    fs::write(bundle(b"a"), SKILL).unwrap();
    symlink("a", skills.join("b")).unwrap();
    symlink("../a/SKILL.md", bundle(b"c")).unwrap();
    fs::File::create(bundle(b"d")).unwrap().set_len(4 << 30).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(bundle(b"e")).status().unwrap().success());
    fs::write(bundle(b"f\n"), SKILL).unwrap();
    fs::write(bundle(b"g\xff"), SKILL).unwrap();
    symlink(".squad", temp.path().join(".github")).unwrap();

    let routing = route_skills(temp.path(), None, &Options::default()).unwrap();
    use DiagnosticCode::*;
    assert_eq!(
        skipped(&routing),
        [RejectedPath, RejectedPath, LimitExceeded, Unreadable, InvalidName, InvalidEncoding, RejectedPath]
    );
    assert!(routing.skills.len() == 1 && routing.skills[0].loaded_by_copilot, "Copilot follows the link `.github`");
    serde_json::to_string(&routing).unwrap();

    fs::write(bundle(b"new"), "").unwrap();
    assert_eq!(route_skills(temp.path(), None, &Options::default()).unwrap().skills.len(), 2);
}

#[test]
fn names_compare_after_normalizing_trimming_and_folding() {
    for (one, other) in
        [("Cafe\u{301}", "CAFÉ"), ("\u{feff}\u{200b} a\u{a0}\u{200d}", "A"), ("Straße", "STRASSE"), ("ΟΔΟΣ", "οδος")]
    {
        assert_eq!(routing_key(one).unwrap(), routing_key(other).unwrap());
    }
    for fine in ["console", "com10", "v1.2", "a b"] {
        assert_eq!(routing_key(fine).unwrap(), fine);
    }
}

#[test]
fn unsafe_names_are_rejected_with_a_reason() {
    let cases: [(&[&str], _); 6] = [
        (&["a\0", "\ta", "a\u{7f}", "a\u{202e}b"], "control"),
        (&["a/b", "a\\b"], "holds a path separator"),
        (&["a\u{ff0f}b", "a\u{2044}b", "a\u{2215}b", "a\u{ff3c}b"], "looks like"),
        (&["..", "a..b", ".\u{200b}.", "\u{ff0e}\u{ff0e}"], "`..`"),
        (&["", " \u{200b}", "."], "blank"),
        (&["CON", "nul.txt", "Com1", "lpt9 .md", "COM¹"], "Windows"),
    ];
    for (names, why) in cases {
        for name in names {
            assert!(routing_key(name).unwrap_err().message.contains(why), "{name:?}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_key_is_its_own_key(name in "[aAßİς. /\u{301}\u{345}\u{200b}\u{ff0f}]{0,6}|\\PC{0,6}") {
        if let Ok(key) = routing_key(&name) {
            prop_assert_eq!(routing_key(&key).unwrap(), key);
        }
    }
}

#[test]
fn a_skill_that_is_switched_off_says_so_in_any_folder() {
    let mut options = Options::default();
    (options.in_memory, options.home) = (true, Some("/home".into()));
    let files = [
        ("/home/.copilot/settings.json", r#"{"disabledSkills": ["renamed", "theirs"]}"#),
        ("/repo/.squad/skills/kept/SKILL.md", "---\ndescription: d\n---\n"),
        ("/repo/.squad/skills/ours/SKILL.md", "---\nname: renamed\ndescription: d\n---\n"),
        ("/repo/.github/skills/theirs/SKILL.md", "---\ndescription: d\n---\n"),
    ];
    options.overlay.extend(files.map(|(path, text)| (path.into(), Some(text.into()))));
    let skills = route_skills("/repo", None, &options).unwrap().skills;
    let found: Vec<_> = skills.iter().map(|skill| (skill.name.as_str(), skill.disabled)).collect();
    assert_eq!(found, [("kept", false), ("ours", true), ("theirs", true)]);
}
