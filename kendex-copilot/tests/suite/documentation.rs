//! The reference pages against the source.

#[test]
fn every_diagnostic_code_is_in_the_reference() {
    let reference = include_str!("../../../docs/diagnostics.md");
    let lines = include_str!("../../src/diagnostic/code.rs").lines().map(str::trim);
    let variants: Vec<_> =
        lines.filter_map(|line| line.strip_suffix(',')).filter(|line| !line.starts_with("//")).collect();
    assert!(variants.len() > 30);
    for variant in variants {
        let word: String =
            variant.chars().flat_map(|c| c.is_uppercase().then_some('-').into_iter().chain(c.to_lowercase())).collect();
        assert!(reference.contains(&format!("| `{}` |", &word[1..])), "{variant} is not in docs/diagnostics.md");
    }
}
