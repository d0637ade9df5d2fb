//! Whatever is written reads back the same.

use kendex_copilot::model::*;
use kendex_copilot::{EventSpelling, HookEvent, Map, Value};
use proptest::option::of as maybe;
use proptest::prelude::*;

use crate::random::{extra, map_of, seeded, text, texts};

fn command() -> impl Strategy<Value = HookEntry> {
    let matcher = prop::sample::select(vec!["bash", "Edit|Write", "srv-.*"]);
    (text(), maybe(text()), maybe(map_of(text())), maybe(matcher), maybe(1..100_u8), extra()).prop_map(
        |(bash, cwd, env, matcher, timeout, extra)| {
            let mut hook = CommandHook::new(bash);
            (hook.cwd, hook.env, hook.matcher, hook.extra) = (cwd, env, matcher.map(Into::into), extra);
            hook.timeout_sec = timeout.map(|halves| f64::from(halves) / 2.0);
            HookEntry::Command(hook)
        },
    )
}

fn hooks() -> impl Strategy<Value = Hooks> {
    let http = maybe(map_of(text())).prop_map(|headers| {
        let mut hook = HttpHook::new("https://example.test/hook");
        hook.headers = headers;
        HookEntry::Http(hook)
    });
    let group = (prop::collection::vec(command(), 0..3), extra()).prop_map(|(entries, extra)| {
        let mut group = HookGroup::default();
        (group.matcher, group.hooks, group.extra) = (Some("Bash".into()), entries, extra);
        HookEntry::Group(group)
    });
    let list = (any::<bool>(), prop::collection::vec(prop_oneof![command(), http, group], 0..3));
    prop::collection::vec(list, 0..4).prop_map(|lists| {
        let mut hooks = Hooks::default();
        for ((pascal, entries), event) in
            lists.into_iter().zip([HookEvent::PreToolUse, HookEvent::AgentStop, HookEvent::SessionStart])
        {
            let mut list = EventHooks::new(event, entries);
            list.spelling = if pascal { EventSpelling::Pascal } else { EventSpelling::Camel };
            hooks.events.push(list);
        }
        hooks
    })
}

fn servers() -> impl Strategy<Value = Map<McpServer>> {
    let server = (0..3, text(), texts(), maybe(map_of(text())), texts(), maybe(1..u64::from(u32::MAX)), extra());
    let server = server.prop_map(|(transport, command, args, secrets, tools, timeout, extra)| {
        let mut server = match transport {
            0 => McpServer::stdio(command, args),
            1 => McpServer::http("https://example.test/mcp"),
            _ => McpServer::sse("https://example.test/sse"),
        };
        *(if transport == 0 { &mut server.env } else { &mut server.headers }) = secrets;
        (server.tools, server.timeout, server.extra) = (Some(tools), timeout, extra);
        server
    });
    prop::collection::vec(("[a-z@. ]{0,5}x", server), 0..3).prop_map(Map::from_iter)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn agents(
        (description, name, body) in (text(), maybe(text()), text()),
        (tools, skills, model) in (maybe(texts()), maybe(texts()), prop::collection::vec("[a-z0-9.:]{1,4}", 0..3)),
        (infer, servers, hooks, extra) in (maybe(any::<bool>()), maybe(servers()), maybe(hooks()), extra()),
    ) {
        let mut agent = Agent::new(description, body);
        (agent.name, agent.tools, agent.skills, agent.model) = (name, tools, skills, model);
        (agent.infer, agent.mcp_servers, agent.hooks, agent.extra) = (infer, servers, hooks, extra);
        prop_assert_eq!(parse_agent(&write_agent(&agent)).value, Some(agent));
    }

    #[test]
    fn skills(name in "[a-z0-9][a-z .:_-]{0,8}", description in text(), hint in maybe(text()), tools in maybe(texts()), body in text(), extra in extra()) {
        let mut skill = Skill::new(name, description, body);
        (skill.argument_hint, skill.allowed_tools, skill.extra) = (hint, tools, extra);
        prop_assert_eq!(parse_command(&write_skill(&skill)).value, Some(skill.clone()));
        prop_assert_eq!(parse_skill(&write_skill(&skill)).value, Some(skill));
    }

    #[test]
    fn instructions(description in maybe(text()), apply_to in maybe(texts()), paths in maybe(texts()), body in text(), extra in extra()) {
        let mut instruction = Instruction::new(body);
        (instruction.description, instruction.apply_to, instruction.paths, instruction.extra) = (description, apply_to, paths, extra);
        prop_assert_eq!(parse_instruction(&write_instruction(&instruction)).value, Some(instruction));
    }

    #[test]
    fn hook_files(hooks in hooks(), unknown_events in extra(), switch in maybe(any::<bool>()), extra in extra()) {
        let mut file = HookFile::default();
        (file.hooks, file.disable_all_hooks, file.extra) = (hooks, switch, extra);
        file.hooks.extra = unknown_events;
        prop_assert_eq!(parse_hook_file(&write_hook_file(&file)).value, Some(file));
    }

    #[test]
    fn server_files(servers in servers(), extra in extra()) {
        let mut config = McpConfig::default();
        (config.servers, config.extra) = (servers, extra);
        for place in [McpConfigPlace::User, McpConfigPlace::Project, McpConfigPlace::Plugin, McpConfigPlace::Flag] {
            prop_assert_eq!(parse_mcp_config(&write_mcp_config(&config), place).value, Some(config.clone()));
        }
    }

    #[test]
    fn manifests_and_catalogs(name in text(), skills in maybe(texts()), hooks in maybe(hooks()), servers in maybe(servers()), source in text(), extra in extra()) {
        let mut manifest = PluginManifest::new(name);
        (manifest.skills, manifest.hooks, manifest.mcp_servers, manifest.extra) = (skills, hooks, servers, extra.clone());
        prop_assert_eq!(parse_plugin_manifest(&write_plugin_manifest(&manifest)).value, Some(manifest.clone()));

        let (mut catalog, mut entry) = (PluginCatalog::new("shop", "Example"), CatalogEntry::new("kit", source));
        manifest.name = None;
        entry.manifest = manifest;
        (catalog.plugins, catalog.extra) = (vec![entry], extra);
        prop_assert_eq!(parse_plugin_catalog(&write_plugin_catalog(&catalog)).value, Some(catalog));
    }

    #[test]
    fn settings(model in maybe(text()), skills in maybe(texts()), plugins in maybe(map_of(any::<bool>())), hooks in maybe(hooks()), extra in extra()) {
        let mut settings = Settings::default();
        (settings.model, settings.disabled_skills, settings.enabled_plugins, settings.hooks, settings.extra) = (model, skills, plugins, hooks, extra);
        for layer in [SettingsLayer::User, SettingsLayer::Shared, SettingsLayer::Local] {
            prop_assert_eq!(parse_settings(&write_settings(&settings), layer).value, Some(settings.clone()));
        }
    }

    #[test]
    fn allowed_models(mut patterns in prop::collection::vec("[a-z0-9.*-]{1,8}", 0..4), fallback in "[a-z0-9.-]{1,8}") {
        patterns.push(fallback.clone());
        let models = AllowedModels::new(patterns, fallback);
        prop_assert_eq!(parse_allowed_models(&write_allowed_models(&models)).value, Some(models));
    }
}

#[test]
fn entries_that_copilot_skips_survive_a_rewrite() {
    let json = |text: &str| serde_json::from_str::<Value>(text).unwrap();
    let hooks = r#"{"version": 1, "hooks": {"preToolUse": [{"bash": 5}, "text"], "Later": [1]}}"#;
    assert_eq!(json(&write_hook_file(&parse_hook_file(hooks).value.unwrap())), json(hooks));
    let servers = r#"{"mcpServers": {"good": {"type": "stdio", "command": "a"}, "bad": {"type": "ws"}}}"#;
    assert_eq!(
        json(&write_mcp_config(&parse_mcp_config(servers, McpConfigPlace::Project).value.unwrap())),
        json(servers)
    );
}
