//! Mutated documents: every parser answers, explains a refusal, points into the text, and keeps what it read.

use std::fmt::Debug;

use kendex_copilot::Severity;
use kendex_copilot::model::*;
use proptest::prelude::*;

use crate::random::{mutation_of, seeded};

fn check<T: PartialEq + Debug>(text: &str, parse: impl Fn(&str) -> Parsed<T>, write: fn(&T) -> String) {
    let parsed = parse(text);
    for diagnostic in &parsed.diagnostics {
        let span = diagnostic.span.expect("a place");
        assert!(
            text.get(span.start.offset as usize..span.end.offset as usize).is_some() && diagnostic.fix.is_some(),
            "{diagnostic:?}"
        );
        assert!(!format!("{diagnostic:?}").contains("hunter2") || !text.contains("\"hunter2\""), "{diagnostic:?}");
    }
    match parsed.value {
        Some(value) => assert_eq!(parse(&write(&value)).value, Some(value)),
        None => assert!(parsed.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)),
    }
}

const AGENT: &str = "---\nname: Rev\ndescription: |\n  Reviews\ntools: [read, 'a/*']\nmodel: gpt\nmcp-servers:\n  s:\n    command: c\n    args: []\n    tools: ['*']\nhooks:\n  Stop:\n    - bash: x\n---\nBody\n";
const SKILL: &str = "---\nname: lint\ndescription: \"Lints\"\nallowed-tools: a b\nmetadata:\n  k: v\n---\nBody\n";
const INSTRUCTION: &str =
    "---\ndescription: D\napplyTo: '**/*.{ts,js}, docs/**'\nexcludeAgent: [code-review]\n---\nBody\n";
const HOOKS: &str = r#"{"version": 1, "hooks": {"PreToolUse": [{"matcher": "Ba.*|Edit", "hooks": [{"command": "x", "timeout": 5}]}], "sessionStart": [{"type": "prompt", "prompt": "p"}, {"bash": "y", "env": {"K": "hunter2"}}]}}"#;
const SERVERS: &str = r#"{"mcpServers": {"a": {"command": "c", "env": {"K": "hunter2"}}, "b": {"type": "sse", "url": "https://x.test/"}}}"#;
const SETTINGS: &str = r#"{"disabled_skills": ["a"], "enabledPlugins": {"a@b": true}, "footer": {"showBranch": true}, "hooks": {"agentStop": [{"bash": "x"}]}}"#;
const CATALOG: &str = r#"{"name": "s", "owner": {"name": "o"}, "plugins": [{"name": "k", "source": "./k", "skills": ["s"], "mcpServers": {"a": {"command": "c"}}}]}"#;
const MANIFEST: &str = r#"{"name": "k", "skills": "s", "agents": {"paths": ["a"]}, "hooks": "h.json", "mcpServers": {"a": {"command": "c"}}}"#;

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn frontmatter(agent in mutation_of(AGENT), skill in mutation_of(SKILL), instruction in mutation_of(INSTRUCTION)) {
        check(&agent, parse_agent, write_agent);
        check(&skill, parse_skill, write_skill);
        check(&skill, parse_command, write_skill);
        check(&instruction, parse_instruction, write_instruction);
    }

    #[test]
    fn json(hooks in mutation_of(HOOKS), servers in mutation_of(SERVERS), settings in mutation_of(SETTINGS), catalog in mutation_of(CATALOG), manifest in mutation_of(MANIFEST)) {
        check(&hooks, parse_hook_file, write_hook_file);
        check(&servers, |text| parse_mcp_config(text, McpConfigPlace::User), write_mcp_config);
        check(&settings, |text| parse_settings(text, SettingsLayer::User), write_settings);
        check(&catalog, parse_plugin_catalog, write_plugin_catalog);
        check(&manifest, parse_plugin_manifest, write_plugin_manifest);
    }

    #[test]
    fn allowed_models(text in mutation_of("# list\ngpt-*\nclaude\nfallback: gpt-5\n")) {
        // Writing joins white space inside an id, so the text is compared from its second form on.
        let once = parse_allowed_models(&text).value.map(|models| write_allowed_models(&models));
        check(once.as_deref().unwrap_or(&text), parse_allowed_models, write_allowed_models);
    }
}
