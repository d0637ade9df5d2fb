use std::path::{Path, PathBuf};

use kendex_copilot::{ErrorCode, Options, SdkDirectories, SdkOptions, resolve, sdk_skill_grants};
use serde_json::{Value, from_value, json};

fn session(options: Value) -> SdkDirectories {
    SdkDirectories::new("/one", &from_value(options).unwrap()).unwrap()
}

fn stage(session: &mut SdkDirectories, folder: &str) -> u64 {
    session.update(&from_value(json!({"hookDirectories": [folder]})).unwrap()).unwrap().unwrap().id
}

fn paths(entries: &[String]) -> Vec<&Path> {
    entries.iter().map(Path::new).collect()
}

#[test]
fn relative_paths_are_fixed_once_null_keeps_and_an_empty_list_clears() {
    let mut session = session(
        json!({"skillDirectories": [" a ", "", "../b", "/c"], "agentDirectories": ["a"], "hookDirectories": ["h"]}),
    );
    let update = json!({"workingDirectory": "/two", "skillDirectories": null, "agentDirectories": [], "instructionDirectories": ["i"]});
    assert_eq!(session.update(&from_value(update).unwrap()).unwrap(), None);
    let options = session.options();
    assert_eq!(paths(&options.skill_directories), ["/one/a", "/b", "/c"].map(Path::new));
    assert_eq!(paths(&options.instruction_directories), [Path::new("/two/i")]);
    assert_eq!(paths(&options.hook_directories), [Path::new("/one/h")]);
    assert!(options.agent_directories.is_empty());
    assert_eq!(SdkDirectories::new("relative", &SdkOptions::default()).unwrap_err().code, ErrorCode::InvalidInput);
}

#[test]
fn in_every_order_the_newest_accepted_hooks_are_retained() {
    let folders = ["/first", "/second", "/third"];
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        for accepted in 0..8 {
            let mut session = session(json!({"hookDirectories": ["/old"]}));
            let ids = folders.map(|folder| stage(&mut session, folder));
            let mut newest = None;
            for index in order {
                if accepted >> index & 1 == 1 {
                    assert_eq!(session.accept_hooks(ids[index]).unwrap(), Some(index) > newest);
                    newest = newest.max(Some(index));
                } else {
                    session.abandon_hooks(ids[index]).unwrap();
                }
                let expected = newest.map_or("/old", |index| folders[index]);
                assert_eq!(paths(&session.options().hook_directories), [Path::new(expected)]);
            }
            assert_eq!(session.accept_hooks(ids[0]).unwrap_err().code, ErrorCode::NotFound);
        }
    }
}

#[test]
fn only_an_sdk_folder_with_an_active_skill_earns_a_grant() {
    let mut options = Options::default();
    (options.in_memory, options.home) = (true, Some("/home".into()));
    let folders = ["active", "empty", "disabled", "ignored", "shadowed", "broken", "missing"];
    options.sdk = Some(session(json!({"skillDirectories": folders, "enableConfigDiscovery": true})).options().clone());
    let skill = "---\ndescription: d\n---\n";
    for (path, text) in [
        ("active/a/SKILL.md", skill),
        ("active/b/SKILL.md", skill),
        ("empty/notes.md", ""),
        ("disabled/off/SKILL.md", skill),
        ("ignored/c/SKILL.md", skill),
        ("shadowed/listed/SKILL.md", skill),
        ("broken/d/SKILL.md", "---\n[\n---\n"),
        ("vendor/listed/SKILL.md", skill),
        (".github/copilot/settings.json", r#"{"skillDirectories": ["vendor"]}"#),
        ("/home/.copilot/config.json", r#"{"trustedFolders": ["/one"]}"#),
        ("/home/.copilot/settings.json", r#"{"disabledSkills": ["off"], "ignoredSkillsLocations": ["/one/ignored"]}"#),
    ] {
        options.overlay.insert(path.into(), Some(text.into()));
    }
    assert_eq!(sdk_skill_grants(&resolve("/one", &options).unwrap()), [PathBuf::from("/one/active")]);
}
