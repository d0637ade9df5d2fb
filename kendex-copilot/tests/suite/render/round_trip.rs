//! Any rendered text parses back to what was declared.

use kendex_copilot::model::{HookEntry, McpConfigPlace, parse_agent, parse_hook_file, parse_mcp_config};
use kendex_copilot::render::{
    AgentDeclaration, HookDeclaration, HookRegistration, McpServerDeclaration, RenderOptions, render_agent,
    render_hook, render_mcp_server,
};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::random::seeded;

/// Text that is full of what YAML, JSON and frontmatter give a meaning to.
fn awkward() -> impl Strategy<Value = String> {
    let pieces = [
        "---", "\n", "\r\n", "\r", ": ", " #", "\"", "'", "\\", "\t", " ", "- ", "[", "}", "*", "&a", "!", "|", ">",
        "%", "@", "`", "null", "true", "1e3", "0x1F", "~", "\u{85}", "\u{2028}", "\u{feff}", "\u{7f}", "\u{1}", "é",
        "😀", "word",
    ];
    vec(prop::sample::select(pieces.to_vec()), 0..6).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn agents(
        (description, body) in (awkward(), awkward()),
        skills in vec(awkward(), 1..3),
        (tool, command) in (awkward(), awkward()),
    ) {
        // An agent with a list of tools and a blank prompt is given one.
        let body = if body.trim().is_empty() { format!("{body}x") } else { body };
        let mut declared = AgentDeclaration::new("a", &description, &body);
        let (tools, command) = (vec![format!("x{tool}x")], format!("x{command}"));
        let mut registration = HookRegistration::new("PreToolUse");
        registration.command = Some(command.clone());
        (declared.skills, declared.allow_tools) = (skills.clone(), Some(tools.clone()));
        declared.hooks.push(HookDeclaration::new("h", [registration]));

        let agent = parse_agent(&render_agent(&declared, &RenderOptions::default()).files[0].content).value.unwrap();
        prop_assert_eq!((agent.description, agent.body), (description, body));
        prop_assert_eq!((agent.skills, agent.tools), (Some(skills), Some(tools)));
        let HookEntry::Command(hook) = &agent.hooks.unwrap().events[0].entries[0] else { panic!("not a command") };
        prop_assert_eq!(&hook.bash, &Some(command));
    }

    #[test]
    fn hooks(command in awkward(), key in awkward(), value in awkward(), timeout in 1u32..) {
        let mut declared = HookRegistration::new("SessionStart");
        (declared.command, declared.timeout_sec) = (Some(format!("x{command}")), Some(timeout));
        declared.env.insert(key, value);

        let rendered = render_hook(&HookDeclaration::new("h", [declared.clone()]), &RenderOptions::default());
        let file = parse_hook_file(&rendered.files[0].content).value.unwrap();
        let HookEntry::Command(hook) = file.hooks.events[0].entries[0].clone() else { panic!("not a command") };
        prop_assert_eq!((hook.bash, hook.env), (declared.command, Some(declared.env)));
        prop_assert_eq!(hook.timeout_sec, Some(timeout.into()));
    }

    #[test]
    fn servers(
        name in "[a-zA-Z\"\\\\.é@{][a-z :*]{0,5}",
        (command, rest) in (awkward(), awkward()),
        args in vec(awkward(), 0..3),
    ) {
        let mut declared = McpServerDeclaration::new(&name);
        (declared.command, declared.args) = (Some(format!("x{command}")), args);
        declared.env.insert("KEY", format!("${{KEY}}{rest}"));

        let rendered = render_mcp_server(&declared, &RenderOptions::default());
        let config = parse_mcp_config(&rendered.files[0].content, McpConfigPlace::Project).value.unwrap();
        let server = config.servers.get(&name).unwrap().clone();
        prop_assert_eq!((server.command, server.args), (declared.command, Some(declared.args)));
        prop_assert_eq!(server.env, Some(declared.env));
    }
}
