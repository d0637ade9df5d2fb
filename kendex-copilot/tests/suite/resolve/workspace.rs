//! The disk, memory, unsaved text and an editor's workspace all give one answer.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;

use kendex_copilot::{DiagnosticCode, Status, Value, Workspace, resolve};
use proptest::prelude::*;

use super::case::Case;
use super::{AGENT, HOOK};
use crate::random::{mutation_of, seeded};

#[test]
fn a_tree_in_memory_resolves_as_it_does_on_disk() {
    let mut compared = 0;
    for case in Case::all() {
        let files = case.data.get("files").and_then(Value::as_map).unwrap();
        if files.iter().any(|(_, content)| content.as_str().is_none() && content.get("json").is_none())
            || case.data.get("git").is_some()
            // Memory has no permissions, and none of the machine's programs.
            || case.data.get("chmod").is_some()
            || case.data.to_string().contains("/bin/sh")
            // Only on disk must a `.git` file lead to a folder.
            || case.name.starts_with("roots/git-file-dangling")
            // A case's two modes share one tree, which the first has removed.
            || !case.root.exists()
        {
            continue;
        }
        // The machine's own programs, such as a hook's `/bin/sh`, are no part of the tree.
        let of_tree = |mut state: kendex_copilot::State| {
            state.watch.retain(|watched| watched.path.starts_with(&case.root));
            state
        };
        let on_disk = of_tree(case.state());
        let mut options = case.options.clone();
        let paths =
            files.iter().map(|(name, _)| name).chain(["home/.copilot/config.json"]).map(|name| case.root.join(name));
        options.overlay = paths.map(|path| (path.clone(), std::fs::read_to_string(path).ok())).collect();
        let markers = [case.root.join("repo/.git/HEAD"), case.root.join("repo/.git/objects/x"), case.cwd.join(".keep")];
        options.overlay.extend(markers.map(|path| (path, Some(String::new()))));
        options.in_memory = true;
        std::fs::remove_dir_all(&case.root).unwrap();
        let mut in_memory = of_tree(resolve(&case.cwd, &options).unwrap());
        assert!(std::mem::replace(&mut in_memory.carried_options, on_disk.carried_options.clone()).in_memory);
        assert_eq!(in_memory, on_disk, "{}", case.name);
        compared += 1;
    }
    assert!(compared > 200);
}

#[test]
fn every_file_that_decides_anything_is_watched() {
    for case in Case::all() {
        let state = case.state();
        let rows = state
            .skills
            .iter()
            .map(|row| (&row.path, &row.reason))
            .chain(state.agents.iter().map(|row| (&row.path, &row.reason)));
        let rows = rows
            .chain(state.hooks.iter().map(|row| (&row.path, &row.reason)))
            .chain(state.instructions.iter().map(|row| (&row.path, &row.reason)));
        for path in rows
            .flat_map(|(path, reason)| [Some(path), reason.as_ref().and_then(|reason| reason.path.as_ref())])
            .flatten()
        {
            let is_watched = state
                .watch
                .iter()
                .any(|watched| *path == watched.path || (watched.recursive && path.starts_with(&watched.path)));
            assert!(is_watched, "{}: {}", case.name, path.display());
        }
        assert!(state.watch.iter().all(|watched| !watched.recursive || watched.path != case.root));
    }
}

#[test]
fn a_workspace_sees_the_disk_again_after_a_refresh() {
    let case = Case::named("directories/all-four");
    let mut workspace = Workspace::new(&case.cwd, &case.options).unwrap();
    let active = |workspace: &mut Workspace| {
        workspace.state().unwrap().skills.iter().filter(|skill| skill.status == Status::Active).count()
    };
    assert_eq!(active(&mut workspace), 2);
    std::fs::remove_dir_all(case.cwd.join("vendor")).unwrap();
    workspace.refresh();
    assert_eq!(active(&mut workspace), 1);
}

/// Up to 12 files of every seventh recorded tree are spoilt in turn, and then closed.
#[test]
fn the_findings_after_a_keystroke_in_any_file_are_those_of_a_full_resolve() {
    let mut changes = 0;
    for case in Case::all().step_by(7) {
        let mut workspace = Workspace::new(&case.cwd, &case.options).unwrap();
        let mut last = workspace.diagnostics().unwrap();
        let files = case.data.get("files").and_then(Value::as_map).unwrap().iter().take(12);
        for path in files.filter_map(|(name, _)| case.root.join(name).canonicalize().ok()).filter(|path| path.is_file())
        {
            for text in [Some("---\n{: \r\n"), None] {
                let mut options = case.options.clone();
                options.overlay.extend(text.map(|text| (path.clone(), Some(text.to_owned()))));
                match text {
                    Some(text) => workspace.set_text(&path, text),
                    None => workspace.close(&path),
                }
                let findings = workspace.diagnostics().unwrap();
                assert_eq!(findings, resolve(&case.cwd, &options).unwrap().diagnostics, "{}: {path:?}", case.name);
                changes += usize::from(findings != std::mem::replace(&mut last, findings.clone()));
            }
        }
    }
    assert!(changes > 300, "{changes}");
}

#[test]
fn a_keystroke_that_gives_an_agent_a_hook_has_that_hook_checked() {
    let case = Case::named("directories/all-four");
    let mut workspace = Workspace::new(&case.cwd, &case.options).unwrap();
    for (text, denies) in [(AGENT, false), (AGENT_WITH_HOOK, true), (AGENT, false)] {
        workspace.set_text("vendor/team/agents/team.agent.md", text);
        assert_eq!(denies_all(&mut workspace), denies, "{text}");
    }
}

#[test]
fn the_findings_follow_a_script_on_disk_without_a_refresh() {
    let case = Case::named("directories/all-four");
    let script = case.cwd.join("guard.sh");
    std::fs::write(&script, "").unwrap();
    let mut workspace = Workspace::new(&case.cwd, &case.options).unwrap();
    workspace.set_text(".github/hooks/new.json", &SCRIPT_HOOK.replace("./", "cd . && ./"));
    for (text, mode, denies) in
        [("#!/bin/sh\n", 0o644, true), ("#!/bin/sh\n", 0o755, false), ("#!/bin/sh\r\n", 0o755, true)]
    {
        std::fs::write(&script, text).unwrap();
        std::fs::set_permissions(&script, Permissions::from_mode(mode)).unwrap();
        assert_eq!(denies_all(&mut workspace), denies, "{text:?} {mode:o}");
    }
}

#[test]
fn a_file_that_appears_while_a_buffer_is_half_typed_is_seen() {
    let case = Case::named("directories/all-four");
    std::fs::create_dir_all(case.cwd.join(".github/hooks")).unwrap();
    std::fs::write(case.cwd.join(".github/hooks/new.json"), SCRIPT_HOOK.replace("./", "sh deep/")).unwrap();
    for (buffer, new) in [
        (".github/hooks/new.json", "deep/guard.sh"),
        (".github/copilot/settings.json", "vendor/team/agents/new.agent.md"),
    ] {
        let mut workspace = Workspace::new(&case.cwd, &case.options).unwrap();
        let before = workspace.state().unwrap();
        workspace.set_text(buffer, "{\"");
        workspace.diagnostics().unwrap();
        create(&case.cwd.join(new), AGENT);
        workspace.refresh_paths(&[new]);
        workspace.close(buffer);
        assert_ne!(workspace.state().unwrap(), before, "{new}");
        assert_eq!(workspace.state().unwrap(), resolve(&case.cwd, &case.options).unwrap(), "{new}");
    }
}

#[test]
fn a_program_on_the_path_or_the_target_of_a_link_that_appears_is_seen() {
    let script = "#!/bin/sh\n";
    for (link, target, new, text) in [
        ("unused", "unused-target", "far/bin/notes", script),
        ("far/bin/notes", "../cellar/notes", "far/cellar/notes", script),
        ("AGENTS.md", "far/docs/rules.md", "far/docs/rules.md", "Be brief."),
        (".github/agents/linked.md", "../../far/a/b.md", "far/a/b.md", AGENT),
        (".github/skills/linked", "../../far/a/b", "far/a/b/SKILL.md", AGENT),
        (".claude", "far/a/b", "far/a/b/agents/c.md", AGENT),
    ] {
        let mut case = Case::named("directories/all-four");
        case.options.env.insert("PATH", case.cwd.join("far/bin").to_str().unwrap());
        create(&case.cwd.join(".mcp.json"), r#"{"mcpServers": {"notes": {"command": "notes"}}}"#);
        std::fs::create_dir_all(case.cwd.join(link).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, case.cwd.join(link)).unwrap();
        let mut workspace = Workspace::new(&case.cwd, &case.options).unwrap();
        let before = workspace.state().unwrap();
        create(&case.cwd.join(new), text);
        assert!(workspace.is_affected_by(&[new]), "{new}");
        workspace.refresh_paths(&[new]);
        assert_ne!(workspace.state().unwrap(), before, "{new}");
        assert_eq!(workspace.state().unwrap(), resolve(&case.cwd, &case.options).unwrap(), "{new}");
    }
}

fn create(path: &std::path::Path, text: &str) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, text).unwrap();
    std::fs::set_permissions(path, Permissions::from_mode(0o755)).unwrap();
}

fn denies_all(workspace: &mut Workspace) -> bool {
    workspace.diagnostics().unwrap().iter().any(|finding| finding.code == DiagnosticCode::HookDeniesAll)
}

const PATHS: &[&str] = &[
    ".github/skills/control/SKILL.md",
    ".github/skills/SKILL.md",
    "vendor/team/skills/team/SKILL.md",
    "vendor/team/agents/team.agent.md",
    ".github/agents/linked.md",
    ".github/agents/team.md",
    ".github/instructions/own.instructions.md",
    ".github/hooks/new.json",
    ".github/copilot/settings.json",
    "../home/.copilot/config.json",
    "../home/.copilot/settings.json",
    "AGENTS.md",
    "guard.sh",
];
const SCRIPT_HOOK: &str = r#"{"hooks": {"preToolUse": [{"bash": "./guard.sh"}]}}"#;
const AGENT_WITH_HOOK: &str =
    "---\ndescription: d\nskills: [team]\nhooks:\n  preToolUse:\n    - bash: ./guard.sh\n---\nBody\n";

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn after_any_edits_a_workspace_equals_a_full_resolve(edits in prop::collection::vec((prop::sample::select(PATHS), prop::option::weighted(0.8, prop_oneof![
        Just(AGENT.to_owned()),
        Just(HOOK.to_owned()),
        prop::sample::select(&[SCRIPT_HOOK, AGENT_WITH_HOOK, "#!/bin/sh\r\n", "See @guard.sh"][..]).prop_map(str::to_owned),
        Just(r#"{"disabledSkills": ["team"], "agentDirectories": ["vendor"]}"#.to_owned()),
        mutation_of("---\nname: team\ndescription: Other\napplyTo: a.ts\n---\n"),
    ])), 1..10)) {
        let case = Case::named("directories/all-four");
        std::fs::create_dir_all(case.cwd.join(".github/agents")).unwrap();
        std::os::unix::fs::symlink("../../vendor/team/skills/team/SKILL.md", case.cwd.join(".github/agents/linked.md")).unwrap();
        let (mut workspace, mut options) = (Workspace::new(&case.cwd, &case.options).unwrap(), case.options.clone());
        workspace.state().unwrap();
        for (path, text) in edits {
            let real = case.cwd.join(path).canonicalize().unwrap_or(case.cwd.join(path));
            match text {
                Some(text) => {
                    workspace.set_text(path, &text);
                    options.overlay.insert(real, Some(text));
                }
                None => {
                    workspace.close(path);
                    options.overlay.remove(&real);
                }
            }
            let resolved = resolve(&case.cwd, &options).unwrap();
            prop_assert_eq!(&workspace.diagnostics().unwrap(), &resolved.diagnostics);
            prop_assert_eq!(workspace.state().unwrap(), resolved);
        }
    }
}
