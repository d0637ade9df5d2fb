//! The reference pages against the source.

use std::fs;
use std::path::Path;

#[test]
fn every_diagnostic_code_is_in_the_reference() {
    let reference = include_str!("../../../docs/reference/diagnostics.md");
    let lines = include_str!("../../src/diagnostic/code.rs").lines().map(str::trim);
    let variants: Vec<_> =
        lines.filter_map(|line| line.strip_suffix(',')).filter(|line| !line.starts_with("//")).collect();
    assert!(variants.len() > 30);
    for variant in variants {
        let word: String =
            variant.chars().flat_map(|c| c.is_uppercase().then_some('-').into_iter().chain(c.to_lowercase())).collect();
        assert!(
            reference.contains(&format!("| `{}` |", &word[1..])),
            "{variant} is not in docs/reference/diagnostics.md"
        );
    }
}

#[test]
fn imports_run_as_the_architecture_page_says() {
    let table = include_str!("../../../docs/contributing/architecture.md").split("## Modules").nth(1).unwrap();
    let rows = table.lines().filter(|line| line.starts_with("| `"));
    let rows: Vec<Vec<_>> =
        rows.map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2).collect()).collect();
    let level = |module: &str| rows.iter().position(|row| row.contains(&module));
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let exports = fs::read_to_string(source.join("lib.rs")).unwrap();
    let words = |text: &str| {
        text.split(|c: char| !c.is_alphanumeric() && c != '_')
            .filter(|word| !word.is_empty())
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    // A name that the root re-exports counts as the module that it comes from.
    let exports: Vec<_> =
        exports.split("pub use ").skip(1).map(|line| words(line.split(';').next().unwrap())).collect();
    let level_of =
        |name: &String| level(name).or_else(|| level(&exports.iter().find(|names| names.contains(name))?[0]));

    let mut pending: Vec<_> = fs::read_dir(&source).unwrap().map(|entry| entry.unwrap().path()).collect();
    while let Some(path) = pending.pop() {
        let module = Path::new(path.strip_prefix(&source).unwrap().iter().next().unwrap())
            .file_stem()
            .unwrap()
            .to_str()
            .unwrap();
        if path.is_dir() {
            pending.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
        } else if module != "lib" {
            let own = level(module).unwrap_or_else(|| panic!("{module} is not in docs/contributing/architecture.md"));
            let text = fs::read_to_string(&path).unwrap();
            let code: String = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
            let code = match module {
                "model" => code.replace("crate::lint::document(", ""),
                "resolve" => code.replace("crate::lint::state(", ""),
                _ => code,
            };
            for rest in code.split("crate::").skip(1) {
                let names = if rest.starts_with('{') {
                    words(rest.split(';').next().unwrap())
                } else {
                    words(rest)[..1].to_vec()
                };
                for name in names {
                    assert!(level_of(&name).is_none_or(|used| used <= own), "{} uses {name}", path.display());
                }
            }
        }
    }
}

fn sources_in(folder: &Path) -> Vec<(String, String)> {
    let mut sources = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        match path.is_dir() {
            true => sources.extend(sources_in(&path)),
            false => sources.push((path.display().to_string(), fs::read_to_string(&path).unwrap())),
        }
    }
    sources
}

/// The source cites a case as `cases/KIND/NAME`.
fn cited_cases(source: &str) -> impl Iterator<Item = &str> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "/-".contains(c);
    source.split("cases/").skip(1).filter_map(move |rest| rest.split(|c| !is_in_name(c)).next())
}

#[test]
fn every_case_that_the_source_cites_exists() {
    let core = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (mut count, mut missing) = (0, Vec::new());
    for (file, source) in sources_in(&core.join("src")) {
        for case in cited_cases(&source) {
            count += 1;
            if !core.join(format!("../tests/cases/{case}.json")).is_file() {
                missing.push(format!("{file} cites {case}"));
            }
        }
    }
    assert!(count > 200 && missing.is_empty(), "of {count} citations:\n{}", missing.join("\n"));
}
