use std::collections::BTreeMap;
use std::path::PathBuf;

use kendex_copilot::Options;
use kendex_copilot::check::{CheckOptions, RepositoryWorkspace, check};
use proptest::prelude::*;

use super::{BAD_AGENT, GOOD_AGENT, on_disk};

const HOOK: &str = r#"{"version": 1, "hooks": {"preToolUse": [{"bash": "sh tools/guard.sh"}]}}"#;
const CATALOG: &str = r#"{"name": "shop", "owner": {"name": "o"}, "plugins": [{"name": "kit", "source": "./kit"}]}"#;
/// Each file with the texts that it may have.
const FILES: [(&str, [&str; 2]); 11] = [
    (".github/agents/a.agent.md", [GOOD_AGENT, BAD_AGENT]),
    ("web/.github/agents/b.agent.md", [GOOD_AGENT, BAD_AGENT]),
    ("kit/agents/c.agent.md", [GOOD_AGENT, BAD_AGENT]),
    ("kit/plugin.json", [r#"{"name": "kit"}"#, "{"]),
    ("skills/lint/SKILL.md", [GOOD_AGENT, BAD_AGENT]),
    (".github/plugin/marketplace.json", [CATALOG, "{}"]),
    (".github/hooks/h.json", [HOOK, "{"]),
    ("tools/guard.sh", ["true\n", "true\r\n"]),
    (".gitignore", ["web/\n", "tools/\n"]),
    (".github/kendex-copilot.json", [r#"{"ignore": ["kit"]}"#, r#"{"severity": {"invalid-yaml": "info"}}"#]),
    ("README.md", ["", "Hello"]),
];

#[test]
fn its_findings_are_those_of_a_check_after_any_typing_and_saving() {
    let steps = prop::collection::vec((0..FILES.len(), 0..2_usize, 0..6_u8), 24);
    let check_each_step = |steps: Vec<(usize, usize, u8)>| {
        let folder = on_disk(&[(".git/HEAD", ""), (".git/objects/none", "")]);
        let root = dunce::canonicalize(folder.path()).unwrap();
        let mut workspace = RepositoryWorkspace::new(&root, &Options::default()).unwrap();
        let mut unsaved = BTreeMap::<PathBuf, _>::new();
        for (file, variant, action) in steps {
            let (path, text) = (root.join(FILES[file].0), FILES[file].1[variant]);
            match action {
                0 | 1 => drop((workspace.set_text(&path, text), unsaved.insert(path, Some(text.to_owned())))),
                2 => drop((workspace.close(&path), unsaved.remove(&path))),
                3 => drop((std::fs::remove_file(&path), workspace.refresh(Some(&[path])))),
                _ => {
                    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
                    std::fs::write(&path, text).unwrap();
                    workspace.refresh(Some(&[path]));
                }
            }
            let mut options = CheckOptions::default();
            options.overlay = unsaved.clone();
            prop_assert_eq!(workspace.diagnostics().unwrap(), check(&root, &options).unwrap().diagnostics);
        }
        Ok(())
    };
    proptest::test_runner::TestRunner::new(crate::random::seeded(12)).run(&steps, check_each_step).unwrap();
}
