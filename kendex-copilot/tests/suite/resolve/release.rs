//! What the state says of the CLI's release itself.

use kendex_copilot::{DiagnosticCode, Severity, resolve};

use super::options_with;

#[test]
fn a_release_that_was_never_measured_gets_a_note_that_names_the_rules_in_use() {
    for (version, follows) in [
        ("1.0.85", None),
        ("1.0.92", None),
        ("1.0.102", None),
        ("1.0.40", Some("1.0.85")),
        ("1.0.88", Some("1.0.92")),
        ("1.0.95", Some("1.0.102")),
        ("1.1.0", Some("1.0.102")),
    ] {
        let mut options = options_with(&[]);
        options.cli_version = version.parse().unwrap();
        let findings = resolve("/repo", &options).unwrap().diagnostics;
        assert_eq!(findings.len(), usize::from(follows.is_some()), "{version}");
        for (note, follows) in findings.iter().zip(follows) {
            assert_eq!((note.severity, note.code), (Severity::Info, DiagnosticCode::UnmeasuredRelease));
            assert!(note.message.contains(&format!("the rules of {follows}")), "{}", note.message);
        }
    }
}
