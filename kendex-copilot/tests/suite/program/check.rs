use kendex_copilot::check::explain_code;
use kendex_copilot::{DiagnosticCode, Options};

use crate::check::{BAD_AGENT, GOOD_AGENT, on_disk};

fn run(arguments: &[&str]) -> kendex_copilot_cli::Output {
    kendex_copilot_cli::run(arguments, &Options::default())
}

#[test]
fn the_exit_code_says_whether_there_is_a_fault() {
    for (agent, exit_code) in [(GOOD_AGENT, 0), (BAD_AGENT, 1)] {
        let folder = on_disk(&[(".github/agents/a.agent.md", agent)]);
        for format in ["text", "json", "github", "sarif"] {
            assert_eq!(run(&["check", folder.path().to_str().unwrap(), "--format", format]).exit_code, exit_code);
        }
    }
}

#[test]
fn saved_json_is_a_baseline() {
    let folder = on_disk(&[(".github/agents/a.agent.md", BAD_AGENT)]);
    let (dir, saved) = (folder.path().to_str().unwrap(), folder.path().join("saved.json"));
    std::fs::write(&saved, run(&["check", dir, "--format=json"]).stdout).unwrap();
    let output = run(&["check", "--baseline", saved.to_str().unwrap(), dir]);
    assert_eq!(
        (output.exit_code, &*output.stdout),
        (0, "Checked 1 project (1 agent): no findings. Not shown: 1 in the baseline.\n")
    );
}

#[test]
fn what_cannot_run_exits_2_and_says_why() {
    for (arguments, cause) in [
        (&[][..], "Usage: kendex-copilot"),
        (&["lint"], "lint"),
        (&["check", "--formt", "json"], "--formt"),
        (&["check", "--format", "xml"], "sarif"),
        (&["check", "--format"], "--format"),
        (&["check", "--cli-version", "new"], "not a CLI version"),
        (&["undo", "a", "b"], "'b'"),
        (&["check", "no/such/folder"], "no/such/folder"),
        (&["check", "--baseline", "missing.json"], "the baseline missing.json cannot be read"),
        (&["check", "--config", "missing.json"], "missing.json"),
        (&["explain", "invalid-yml"], "did you mean `invalid-yaml`"),
    ] {
        let output = run(arguments);
        assert_eq!((output.exit_code, &*output.stdout), (2, ""), "{arguments:?}");
        assert!(output.stderr.contains(cause), "{arguments:?}: {}", output.stderr);
    }
}

#[test]
fn explain_lists_every_code_with_its_meaning() {
    let listed = run(&["explain"]).stdout;
    // serde's refusal names every code there is.
    let all = serde_json::from_str::<DiagnosticCode>("\"\"").unwrap_err().to_string();
    let mut lines = listed.lines().map(|line| line.split_once(": ").unwrap());
    for (word, meaning) in lines.by_ref().take(all.matches(", `").count() + 1) {
        let code: DiagnosticCode = serde_json::from_value(word.into()).unwrap();
        assert!(meaning.ends_with('.') && meaning == explain_code(code), "{word}: {meaning}");
    }
    assert!(lines.any(|(rule, _)| rule == "server-enabled-false"));
    assert!(run(&["explain", "ignored-key"]).stdout.contains("\n  server-enabled-false: "));
    assert!(run(&["explain", "server-enabled-false"]).stdout.contains("`.mcp.json`:"));
}
