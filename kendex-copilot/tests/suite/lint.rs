//! Each rule against its fixture in `tests/rules`. docs/contributing/add-a-rule.md describes the format.
//!
//! `UPDATE_SNAPSHOTS=1` rewrites what differs, and `RULE=NAME` looks at one fixture alone.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use kendex_copilot::check::{CheckOptions, check};
use kendex_copilot::{Diagnostic, DiagnosticCode, FileEdit, Options, resolve};
use serde_json::json;

const SNAPSHOT: &str = "\n````snapshot\n";

/// The files of one case, by absolute path. They are written as a line "`PATH`:" and then a fenced block.
#[derive(Clone)]
struct Tree {
    files: BTreeMap<PathBuf, Option<String>>,
    options: Option<String>,
}

impl Tree {
    fn parse(markdown: &str) -> Self {
        let (mut tree, mut lines, mut name) = (Self { files: BTreeMap::new(), options: None }, markdown.lines(), "");
        while let Some(line) = lines.next() {
            let fence = &line[..line.len() - line.trim_start_matches('`').len()];
            if fence.len() < 3 {
                name = line.strip_prefix('`').and_then(|rest| rest.strip_suffix("`:")).unwrap_or(name);
                continue;
            }
            let text: String = lines.by_ref().take_while(|line| *line != fence).flat_map(|line| [line, "\n"]).collect();
            let text = text.replace("<BOM>", "\u{feff}").replace("<CR>", "\r");
            match name.strip_prefix("~/") {
                _ if name == "options" => tree.options = Some(text),
                Some(in_home) => drop(tree.files.insert(Path::new("/home").join(in_home), Some(text))),
                None => drop(tree.files.insert(Path::new("/repo").join(name), Some(text))),
            }
        }
        tree
    }

    /// A repository alone is judged by `check`. With options or files outside it, it is resolved for that machine.
    fn findings_of(&self, rule: &str) -> Vec<Diagnostic> {
        let all = if self.options.is_none() && self.files.keys().all(|path| path.starts_with("/repo")) {
            let options = json!({"inMemory": true, "platform": "linux", "overlay": self.files});
            check("/repo", &serde_json::from_value::<CheckOptions>(options).unwrap()).unwrap().diagnostics
        } else {
            resolve("/repo", &self.machine()).unwrap().diagnostics
        };
        all.into_iter().filter(|found| found.rule == rule).collect()
    }

    fn machine(&self) -> Options {
        let mut options =
            json!({"inMemory": true, "platform": "linux", "home": "/home", "policyDir": "/policy", "env": {}});
        let own: serde_json::Map<_, _> = serde_json::from_str(self.options.as_deref().unwrap_or("{}")).unwrap();
        options.as_object_mut().unwrap().extend(own);
        let mut options: Options = serde_json::from_value(options).unwrap();
        options.overlay.insert("/repo/.git".into(), Some("gitdir: elsewhere".into()));
        options.overlay.insert("/home/.copilot/config.json".into(), Some(r#"{"trustedFolders": ["/repo"]}"#.into()));
        options.overlay.extend(self.files.clone());
        options
    }

    fn text(&self, path: &Path) -> &str {
        self.files.get(path).and_then(Option::as_deref).unwrap_or_default()
    }

    fn snapshot(&self, rule: &str) -> String {
        let lines = self.findings_of(rule).into_iter().flat_map(|found| self.described(&found));
        let text: String = lines.map(|line| line.trim_end().to_owned() + "\n").collect();
        // Paths are the same on every platform.
        let text = if cfg!(windows) { text.replace('\\', "/") } else { text };
        text.replace("/repo/", "").replace('\u{feff}', "<BOM>").replace('\r', "<CR>")
    }

    fn described(&self, found: &Diagnostic) -> Vec<String> {
        let text = found.path.as_deref().map_or("", |path| self.text(path));
        let underlined = found.span.and_then(|span| text.get(span.start.offset as usize..span.end.offset as usize));
        let facts = [
            ("underlines", underlined.and_then(|text| text.lines().next())),
            ("item", found.item.as_deref()),
            ("key", found.key.as_deref()),
            ("fix", found.fix.as_deref()),
        ];
        let mut lines = vec![found.to_string()];
        lines.extend(facts.iter().filter_map(|(label, fact)| Some(format!("  {label}: {}", (*fact)?))));
        lines.extend(found.fix_safety.map(|safety| format!("  {safety} edit:")));
        lines.extend(found.edits.iter().flat_map(|edit| self.changed_lines(edit)));
        lines
    }

    fn changed_lines(&self, edit: &FileEdit) -> Vec<String> {
        let after = edit.apply_to(self.text(&edit.path)).unwrap();
        let (old, new): (Vec<_>, Vec<_>) = (self.text(&edit.path).split('\n').collect(), after.split('\n').collect());
        let start = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
        let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(old, new)| old == new).count();
        let removed = old[start..old.len() - end].iter().map(|line| format!("  - {line}"));
        let added = new[start..new.len() - end].iter().map(|line| format!("  + {line}"));
        removed.chain(added).chain(edit.move_to.iter().map(|to| format!("  moves to {}", to.display()))).collect()
    }
}

/// Whether the file holds `expected`. With `UPDATE_SNAPSHOTS` it is made to.
fn holds(path: &Path, expected: &str) -> bool {
    let is_current = fs::read_to_string(path).is_ok_and(|text| text.replace("\r\n", "\n") == expected);
    if !is_current && std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        fs::write(path, expected).unwrap();
        return true;
    }
    is_current
}

fn fixtures() -> BTreeMap<String, PathBuf> {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/rules")).unwrap();
    let paths = folder.map(|entry| entry.unwrap().path());
    paths.map(|path| (path.file_stem().unwrap().to_str().unwrap().to_owned(), path)).collect()
}

#[test]
#[cfg_attr(windows, ignore = "the fixtures have Unix paths")]
fn each_fixture_gives_its_snapshot() {
    let mut stale = Vec::new();
    for (rule, path) in fixtures().iter().filter(|(rule, _)| std::env::var("RULE").ok().is_none_or(|one| one == **rule))
    {
        let (mut expected, mut has_findings) = (Vec::new(), false);
        for case in fs::read_to_string(path).unwrap().replace("\r\n", "\n").split("\n## Case: ") {
            let input = case.split(SNAPSHOT).next().unwrap().trim_end();
            let snapshot = Tree::parse(input).snapshot(rule);
            has_findings |= !snapshot.is_empty();
            expected.push(format!("{input}\n{SNAPSHOT}{snapshot}````\n"));
        }
        let expected = expected.join("\n## Case: ");
        if !holds(path, &expected) || !has_findings {
            stale.push(format!("{} has no finding, or should read:\n{expected}", path.display()));
        }
    }
    assert!(stale.is_empty(), "{}\nUPDATE_SNAPSHOTS=1 rewrites snapshots.", stale.join("\n"));
}

fn reference() -> String {
    kendex_copilot_cli::run(["explain", "--all"], &Options::default()).stdout
}

#[test]
fn the_reference_is_what_explain_prints() {
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/reference/rules.md");
    assert!(holds(&page, &reference()), "docs/reference/rules.md is stale. UPDATE_SNAPSHOTS=1 rewrites it.");
}

#[test]
#[cfg_attr(windows, ignore = "the fixtures have Unix paths")]
fn each_rule_has_its_own_name_a_fixture_and_an_example_that_breaks_it() {
    let (reference, mut fixtures, mut problems) = (reference(), fixtures(), Vec::new());
    for (rule, section) in reference.split("\n## ").skip(1).map(|section| section.split_once('\n').unwrap()) {
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("src/lint/rules/{}.rs", rule.replace('-', "_")));
        let needs = [
            (file.is_file(), "is not named as its file is"),
            (serde_json::from_value::<DiagnosticCode>(json!(rule)).is_err(), "has the name of a code"),
            (fixtures.remove(rule).is_some(), "has no fixture in tests/rules"),
            (!Tree::parse(section).findings_of(rule).is_empty(), "finds nothing in its example"),
        ];
        problems.extend(needs.iter().filter(|(is_met, _)| !is_met).map(|(_, problem)| format!("{rule} {problem}")));
    }
    problems.extend(fixtures.keys().map(|rule| format!("{rule} has a fixture, but is not in the table")));
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}
