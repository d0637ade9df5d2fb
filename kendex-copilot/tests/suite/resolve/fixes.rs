//! Applying a fix removes its finding, adds none, and loses no item.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use kendex_copilot::{Diagnostic, DiagnosticCode, Severity, State, Status, resolve};
use proptest::prelude::*;

use super::options_with;
use crate::random::{mutation_of, seeded};

type Tree = BTreeMap<PathBuf, String>;

/// A healthy file, and slips: what to replace in its path or its text, and with what.
struct Sample {
    path: &'static str,
    text: &'static str,
    slips: &'static [(&'static str, &'static str)],
}

const SAMPLES: &[Sample] = &[
    Sample {
        path: "/repo/.github/agents/clerk.agent.md",
        text: "---\n# Ours\ndescription: 'Use when: late'\ntools: [read, search, db/*] # few\nskills: [lint]\n\
               user-invocable: true\nmcp-servers:\n  own:\n    command: x\n    args: ['1']\n    tools: ['*']\n---\nBody\n",
        slips: &[
            ("'Use when: late'", "Use when: late"),
            ("---\n#", "\n---\n#"),
            ("[read, ", "["),
            ("db/*", "db"),
            ("db/*", "mcp__db"),
            ("[lint]", "lint"),
            ("[lint]", "[Lint]"),
            (": true", ": 'true'"),
            ("['1']", "[1]"),
            ("    tools: ['*']\n", ""),
            ("agents/", "agent/"),
            (".agent.md", ".agent.MD"),
        ],
    },
    Sample {
        path: "/repo/.github/skills/lint/SKILL.md",
        text: "---\nname: lint\ndescription: 'Lints #12'\nargument-hint: '[file]'\n---\nBody\n",
        slips: &[
            ("'[file]'", "[file]"),
            ("'Lints #12'", "Lints #12"),
            ("SKILL.md", "skill.md"),
            (".github", ".copilot"),
            ("/SKILL.md", ".md"),
        ],
    },
    Sample {
        path: "/repo/.github/instructions/ts.instructions.md",
        text: "---\napplyTo: 'src/**, **/*.{ts,tsx}'\n---\nBody\n",
        slips: &[
            ("applyTo", "applyto"),
            ("src/**", "src/"),
            ("'src", "'/src"),
            ("ts,tsx", "ts, tsx"),
            (".instructions.", ".instruction."),
            ("instructions/", ""),
        ],
    },
    Sample {
        path: "/repo/.github/hooks/guard.json",
        text: "{\n  \"version\": 1,\n  \"hooks\": {\n    \"preToolUse\": [\n      {\"bash\": \"true\", \"matcher\": \"bash|create\", \
               \"timeoutSec\": 5}\n    ]\n  }\n}\n",
        slips: &[
            ("{\n  \"v", "\u{feff}{\n  \"v"),
            ("1,\n", "1, // One\n"),
            ("5}", "5},"),
            (": 1", ": \"1\""),
            (": 5", ": \"5\""),
            ("preToolUse", "pretooluse"),
            ("\"hooks\"", "\"hook\""),
            ("|create", "|Write"),
            ("bash|create", ""),
            ("\"bash\":", "\"comand\":"),
            (".json", ".jsonc"),
            ("hooks/guard", "hooks"),
        ],
    },
    Sample {
        path: "/repo/.github/mcp.json",
        text: "{\"mcpServers\": {\"db\": {\"type\": \"stdio\", \"command\": \"db\", \"args\": [\"-v\"], \"env\": {\"A\": \"${B}\", \"P\": \"80\"}}}}",
        slips: &[
            ("mcpServers", "servers"),
            ("stdio", "STDIO"),
            ("[\"-v\"]", "\"-v\""),
            ("${B}", "${env:B}"),
            ("\"80\"", "80"),
            ("\"env\"", "\"environment\""),
            ("mcp.json", "mcp-config.json"),
        ],
    },
    Sample {
        path: "/repo/.github/copilot/settings.json",
        text: "{\n  \"deniedUrls\": [\"a.test\"],\n  \"disableAllHooks\": false\n}\n",
        slips: &[
            ("deniedUrls", "deniedUrl"),
            ("[\"a.test\"]", "\"a.test\""),
            ("false", "\"false\""),
            ("],\n", "]\n"),
            ("settings.", "setting."),
        ],
    },
];

fn state_of(tree: &Tree) -> State {
    let files: Vec<_> = tree.iter().map(|(path, text)| (path.to_str().unwrap(), text.as_str())).collect();
    resolve("/repo", &options_with(&files)).unwrap()
}

/// How many of each kind load.
fn loaded(state: &State) -> [usize; 5] {
    fn active(statuses: impl Iterator<Item = Status>) -> usize {
        statuses.filter(|status| *status == Status::Active).count()
    }
    [
        active(state.skills.iter().map(|row| row.status)),
        active(state.agents.iter().map(|row| row.status)),
        active(state.instructions.iter().map(|row| row.status)),
        active(state.hooks.iter().map(|row| row.status)),
        active(state.mcp_servers.iter().map(|row| row.status)),
    ]
}

fn applied(tree: &Tree, finding: &Diagnostic) -> Tree {
    let mut tree = tree.clone();
    for edit in &finding.edits {
        if !edit.text_edits.is_empty() {
            let text = tree.get_mut(&edit.path).unwrap();
            *text = edit.apply_to(text).unwrap();
        }
        let Some(target) = &edit.move_to else { continue };
        let moved = |path: &Path| {
            path.strip_prefix(&edit.path).map_or(path.to_owned(), |rest| target.iter().chain(rest).collect())
        };
        let count = tree.len();
        tree = tree.into_iter().map(|(path, text)| (moved(&path), text)).collect();
        assert_eq!(tree.len(), count, "a move replaced a file");
    }
    tree
}

fn problems(state: &State) -> impl Iterator<Item = &Diagnostic> {
    state.diagnostics.iter().filter(|found| found.severity > Severity::Info)
}

fn messages(state: &State) -> BTreeSet<&str> {
    problems(state).map(|found| found.message.as_str()).collect()
}

/// Checks the fix of one finding, and gives the tree that it leaves.
fn check_fix(tree: &Tree, before: &State, finding: &Diagnostic) -> (Tree, State) {
    let fixed = applied(tree, finding);
    let after = state_of(&fixed);
    let count = |state: &State| state.diagnostics.iter().filter(|found| found.message == finding.message).count();
    assert!(count(&after) < count(before), "{finding:#?}\nstays in {fixed:#?}");
    assert!(
        loaded(&after).iter().zip(loaded(before)).all(|(after, before)| *after >= before),
        "{finding:#?}\n{fixed:#?}"
    );
    (fixed, after)
}

/// The healthy tree, with each slip that `has` chooses.
fn tree_with(mut has: impl FnMut() -> bool, line_end: &str) -> Tree {
    let mut tree = Tree::new();
    for Sample { path, text, slips } in SAMPLES {
        let (mut path, mut text, mut is_moved) = (path.to_string(), text.to_string(), false);
        for (right, wrong) in slips.iter().filter(|_| has()) {
            if text.contains(right) {
                text = text.replacen(right, wrong, 1);
            } else if path.contains(right) && !std::mem::replace(&mut is_moved, true) {
                path = path.replacen(right, wrong, 1);
            }
        }
        tree.insert(path.into(), text.replace('\n', line_end));
    }
    tree
}

fn slip_count() -> usize {
    SAMPLES.iter().map(|sample| sample.slips.len()).sum()
}

#[test]
fn each_slip_alone_has_one_fix_that_leaves_nothing_to_report() {
    let healthy = state_of(&tree_with(|| false, "\n"));
    assert_eq!((messages(&healthy), loaded(&healthy)), (BTreeSet::new(), [1; 5]));
    for chosen in 0..slip_count() {
        let mut indexes = 0..;
        let tree = tree_with(|| indexes.next() == Some(chosen), "\n");
        let before = state_of(&tree);
        let fixable: Vec<_> = problems(&before).filter(|found| !found.edits.is_empty()).collect();
        assert_eq!(fixable.len(), 1, "{tree:#?}\n{:#?}", before.diagnostics);
        let (fixed, after) = check_fix(&tree, &before, fixable[0]);
        assert_eq!((messages(&after), loaded(&after)), (BTreeSet::new(), [1; 5]), "{fixed:#?}");
    }
}

/// Copilot had not read what these fixes lay open, so it may have slips of its own.
fn lays_open(finding: &Diagnostic) -> bool {
    use DiagnosticCode::{MisspeltKey, UnknownEvent, UnreadFile};
    finding.severity == Severity::Error || [MisspeltKey, UnknownEvent, UnreadFile].contains(&finding.code)
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn fixes_in_any_order_only_make_things_better(
        chosen in prop::collection::vec(prop::bool::weighted(0.2), slip_count()),
        order in prop::collection::vec(any::<prop::sample::Index>(), slip_count()),
        line_end in prop::sample::select(&["\n", "\r\n"][..]),
    ) {
        let mut chosen = chosen.into_iter();
        let mut tree = tree_with(|| chosen.next().unwrap(), line_end);
        let mut state = state_of(&tree);
        for pick in order {
            let fixable: Vec<_> = problems(&state).filter(|found| !found.edits.is_empty()).collect();
            if fixable.is_empty() {
                break;
            }
            let finding = *pick.get(&fixable);
            let (fixed, after) = check_fix(&tree, &state, finding);
            prop_assert!(lays_open(finding) || messages(&after).is_subset(&messages(&state)), "{finding:#?}\n{fixed:#?}");
            (tree, state) = (fixed, after);
        }
        prop_assert!(problems(&state).all(|found| found.edits.is_empty()), "{tree:#?}");
        prop_assert!(tree.values().all(|text| !text.replace(line_end, "").contains(['\r', '\n'])), "{tree:#?}");
        prop_assert!(tree.values().any(|text| text.contains("# Ours") && text.contains("# few")), "{tree:#?}");
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_fix_for_any_damage_applies_and_loses_no_item(
        (path, text) in (0..SAMPLES.len()).prop_flat_map(|index| (Just(SAMPLES[index].path), mutation_of(SAMPLES[index].text))),
    ) {
        let tree = Tree::from([(path.into(), text)]);
        let before = state_of(&tree);
        for finding in before.diagnostics.iter().filter(|found| !found.edits.is_empty()) {
            check_fix(&tree, &before, finding);
        }
    }
}

#[test]
fn only_a_file_that_lost_bytes_in_decoding_loses_its_fixes() {
    let has_fix = |character: &[u8]| {
        let project = tempfile::tempdir().unwrap();
        let folder = project.path().join(".github/instructions");
        std::fs::create_dir_all(&folder).unwrap();
        let bytes = [b"---\napplyTo: .github\n---\nNever write ", character].concat();
        std::fs::write(folder.join("a.instructions.md"), bytes).unwrap();
        let state = resolve(project.path(), &Default::default()).unwrap();
        state.diagnostics.iter().any(|found| !found.edits.is_empty())
    };
    assert!(has_fix("\u{fffd}".as_bytes()));
    assert!(!has_fix(b"\xe9"));
}
