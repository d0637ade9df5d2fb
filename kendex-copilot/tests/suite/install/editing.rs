//! Edits of shared files: the text before, one install, and the whole text after.

use kendex_copilot::DiagnosticCode;
use kendex_copilot::install::{ConfigEdit, EditRequest, InstallState, apply_install, plan_edit};
use kendex_copilot::model::{McpConfigPlace, SettingsLayer, parse_mcp_config, parse_settings};
use kendex_copilot::render::{Declarations, InstallScope};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::machine::*;
use crate::random::seeded;

const SETTINGS: &str = "home/.copilot/settings.json";
const SERVERS: &str = "home/.copilot/mcp-config.json";

/// Installs, compares the text, removes, and expects the first text back.
#[track_caller]
fn check(file: &str, before: &str, declared: &Declarations, after: &str) {
    let machine = Machine::new(if file.starts_with("home") { InstallScope::Global } else { InstallScope::Project });
    machine.write(file, before);
    machine.install(declared);
    assert_eq!(machine.read(file), after);
    machine.remove();
    assert_eq!(machine.read(file), before);
}

fn plugin(enabled: bool) -> Declarations {
    declare(|all| _ = all.plugins.insert("p@m", enabled))
}

fn builtin(enabled: bool) -> Declarations {
    declare(|all| _ = all.built_in_mcp_servers.insert("githubiq", enabled))
}

#[test]
fn comments_tabs_line_ends_a_bom_and_trailing_commas_stay() {
    check(
        SETTINGS,
        "\u{feff}// mine\r\n{\r\n\t\"theme\": \"dark\", // why\r\n\t/* end */\r\n}",
        &plugin(true),
        "\u{feff}// mine\r\n{\r\n\t\"theme\": \"dark\", // why\r\n\t/* end */\r\n\t\"enabledPlugins\": {\r\n\t\t\"p@m\": true\r\n\t},\r\n}",
    );
}

#[test]
fn the_comma_goes_before_a_trailing_comment() {
    let before = "{\n    \"disabledMcpServers\": [\n        \"own\" // slow\n    ]\n}\n";
    let after = "{\n    \"disabledMcpServers\": [\n        \"own\", // slow\n        \"githubiq\"\n    ]\n}\n";
    check(SETTINGS, before, &builtin(false), after);
}

#[test]
fn one_line_stays_one_line() {
    check(SETTINGS, r#"{"beep":true}"#, &builtin(false), r#"{"beep":true, "disabledMcpServers": ["githubiq"]}"#);
}

#[test]
fn a_blank_document_opens_up_and_closes_as_it_was() {
    for before in ["{}", "{ }", "{\n}", "{\n\n}"] {
        check(SETTINGS, before, &plugin(false), "{\n  \"enabledPlugins\": {\n    \"p@m\": false\n  }\n}");
    }
}

#[test]
fn a_switch_of_the_users_is_thrown_in_place_and_thrown_back() {
    check(
        SETTINGS,
        r#"{"enabledPlugins": {"p@m" : false /* c */}}"#,
        &plugin(true),
        r#"{"enabledPlugins": {"p@m" : true /* c */}}"#,
    );
    check(
        SETTINGS,
        r#"{"disabledMcpServers": ["githubiq", "own"]}"#,
        &builtin(true),
        r#"{"disabledMcpServers": ["own"]}"#,
    );
    check(
        SETTINGS,
        r#"{"disabledMcpServers": ["githubiq"]}"#,
        &builtin(false),
        r#"{"disabledMcpServers": ["githubiq"]}"#,
    );
}

#[test]
fn the_key_that_counts_is_the_one_edited() {
    let before = r#"{"disabledMcpServers": ["a"], "disabled_mcp_servers": ["b"], "disabled_mcp_servers": ["c"]}"#;
    check(SETTINGS, before, &builtin(false), &before.replace(r#""c""#, r#""c", "githubiq""#));
}

#[test]
fn a_bare_map_of_servers_stays_bare() {
    let after = r#"{"own": {"command": "x"}, "db": {"type":"local","command":"serve","args":[],"tools":["*"]}}"#;
    check(
        "repo/.github/mcp.json",
        r#"{"own": {"command": "x"}}"#,
        &declare(|all| all.mcp_servers.push(server("db"))),
        after,
    );
}

#[test]
fn a_wrapper_stays_where_the_file_has_come_to_need_it() {
    let machine = Machine::new(InstallScope::Global);
    machine.install(&declare(|all| all.mcp_servers.push(server("db"))));
    machine.write(SERVERS, machine.read(SERVERS).replacen('{', "{\n  \"note\": 1,", 1));
    machine.remove();
    assert_eq!(machine.read(SERVERS), "{\n  \"note\": 1,\n  \"mcpServers\": {\n  }\n}\n");
}

#[test]
fn a_comment_inside_a_replaced_entry_goes_to_the_trash() {
    let machine = Machine::new(InstallScope::Global);
    let mut declared = declare(|all| all.mcp_servers.push(server("db")));
    machine.install(&declared);
    declared.mcp_servers[0].args.push("1".into());
    assert_eq!(machine.install(&declared).trash, None);
    let annotated = machine.read(SERVERS).replace("\"command\"", "// My note\n\"command\"");
    machine.write(SERVERS, &annotated);
    declared.mcp_servers[0].args.push("2".into());
    let trash = machine.install(&declared).trash.unwrap();
    assert_eq!(std::fs::read_to_string(trash.join(".copilot/mcp-config.json")).unwrap(), annotated);
}

#[test]
fn a_removal_keeps_the_line_ends_that_git_has_given_the_file() {
    let file = "repo/.github/copilot/settings.json";
    for before in ["{\n  \"disabledMcpServers\": [\n    \"x\"\n  ]\n}\n", "{\n\n}\n"] {
        for (then, now) in [("\n", "\r\n"), ("\r\n", "\n")] {
            let machine = Machine::project();
            machine.write(file, before.replace('\n', then));
            machine.install(&builtin(false));
            machine.write(file, machine.read(file).replace(then, now));
            machine.remove();
            assert_eq!(machine.read(file), before.replace('\n', now));
        }
    }
}

#[test]
fn a_file_that_copilot_would_void_is_left_as_it_is_with_the_cause() {
    let deep = "[".repeat(100_000);
    let cases: [(&str, &[u8], DiagnosticCode); 7] = [
        ("repo/.github/mcp.json", b"{\"mcpServers\": {", DiagnosticCode::InvalidJson),
        ("repo/.github/mcp.json", b"// mine\n{\"mcpServers\": {}}", DiagnosticCode::InvalidJson),
        ("repo/.github/mcp.json", b"", DiagnosticCode::InvalidJson),
        ("repo/.github/mcp.json", b"{\"mcpServers\": []}", DiagnosticCode::WrongType),
        ("repo/.github/mcp.json", b"{\"\xff\": 1}", DiagnosticCode::InvalidEncoding),
        ("repo/.github/copilot/settings.json", b"{\"disabledSkills\": \"lint\"}", DiagnosticCode::WrongType),
        ("repo/.github/copilot/settings.json", deep.as_bytes(), DiagnosticCode::InvalidJson),
    ];
    for (file, content, cause) in cases {
        let machine = Machine::project();
        machine.write(file, content);
        let before = machine.tree();
        let plan = machine.plan(&every_kind());
        let item = plan.items.iter().find(|item| item.blocked).unwrap();
        assert_eq!((item.state, codes(item)), (InstallState::Refused, vec![cause]), "{item:?}");
        assert!(machine.overwrite(&every_kind()).is_err());
        assert_eq!(machine.tree(), before);
    }
}

/// Members between brackets, with any white space and comments at every joint.
fn container(brackets: &'static str, members: BoxedStrategy<Vec<String>>) -> BoxedStrategy<String> {
    let gaps = ["", "", " ", "\n", "\n  ", "\r\n\t", "\n\n    ", " // a, \"b\" }\n", " /* ], */ ", "\n  // c\r\n  "];
    let laid_out = move |(members, gaps, trailing): (Vec<String>, Vec<&str>, bool)| {
        let mut gaps = gaps.into_iter();
        let mut gap = || gaps.next().unwrap();
        let members: Vec<_> = members.iter().map(|member| [gap(), member, gap()].concat()).collect();
        let comma = if trailing && !members.is_empty() { "," } else { "" };
        [&brackets[..1], &members.join(","), comma, gap(), &brackets[1..]].concat()
    };
    (members, vec(select(gaps.to_vec()), 9), any::<bool>()).prop_map(laid_out).boxed()
}

fn some_of(members: &[&str]) -> BoxedStrategy<Vec<String>> {
    let members: Vec<_> = members.iter().map(|member| member.to_string()).collect();
    prop::sample::subsequence(members.clone(), 0..=members.len()).prop_shuffle().boxed()
}

/// An object that has each of these keys or not.
fn document(sections: Vec<(&'static str, BoxedStrategy<String>)>) -> BoxedStrategy<String> {
    let member = |(key, value): (&'static str, BoxedStrategy<String>)| {
        prop::option::weighted(0.7, value.prop_map(move |value| format!("\"{key}\": {value}")))
    };
    let members = sections.into_iter().map(member).collect::<Vec<_>>();
    container(
        "{}",
        members.prop_map(|members| members.into_iter().flatten().collect::<Vec<_>>()).prop_shuffle().boxed(),
    )
}

fn settings() -> BoxedStrategy<String> {
    document(vec![
        ("theme", Just("\"a // b\"".to_owned()).boxed()),
        ("disabledMcpServers", container("[]", some_of(&["\"own\"", "\"githubiq\"", "\"é\""]))),
        ("enabledPlugins", container("{}", some_of(&["\"own@m\":true", "\"p@m\" : false"]))),
    ])
}

fn servers() -> BoxedStrategy<String> {
    let servers = container("{}", some_of(&["\"own\": {\"command\": \"x\"}", "\"broken\": 1"]));
    container("{}", servers.prop_map(|servers| vec![format!("\"mcpServers\":{servers}")]).boxed())
}

fn declarations() -> impl Strategy<Value = Declarations> {
    vec(prop::option::of(any::<bool>()), 8).prop_map(|states| {
        let mut all = Declarations::default();
        for (at, enabled) in states.into_iter().enumerate().filter_map(|(at, state)| Some((at, state?))) {
            match at {
                0 | 1 => drop(all.built_in_mcp_servers.insert(["githubiq", "github-mcp-server"][at], enabled)),
                2 | 3 => drop(all.plugins.insert(["p@m", "q@m"][at - 2], enabled)),
                4 | 5 => all.mcp_servers.push(server(&format!("s{at}"))),
                6 => all.agents.push(agent("reviewer")),
                _ => all.skills.push(skill("lint")),
            }
            all.mcp_servers.iter_mut().filter(|_| at == 4).for_each(|server| server.enabled = enabled);
            all.agents.iter_mut().filter(|_| at == 6).for_each(|agent| agent.enabled = enabled);
            all.skills.iter_mut().for_each(|skill| skill.enabled = enabled);
        }
        all
    })
}

const PIECES: [&str; 12] = ["", ",", "\"", "/", "*", "\r", "\n", "{}", "}", "\\", "\u{a0}", "\u{feff}"];

fn comments(text: &str) -> usize {
    text.matches("//").count() + text.matches("/*").count()
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn plan_after_apply_is_empty_and_removal_restores_the_bytes(
        settings in settings(),
        servers in prop::option::weighted(0.8, servers()),
        steps in vec(declarations(), 1..4),
    ) {
        let machine = Machine::new(InstallScope::Global);
        machine.write(SETTINGS, &settings);
        servers.iter().for_each(|servers| machine.write(SERVERS, servers));
        let before = machine.tree();
        for declared in &steps {
            machine.install(declared);
            prop_assert_eq!(machine.plan(declared).changes, vec![]);
            prop_assert_eq!(comments(&machine.read(SETTINGS)), comments(&settings));
            let loaded = parse_settings(&machine.read(SETTINGS), SettingsLayer::User).value.unwrap();
            for (name, enabled) in declared.built_in_mcp_servers.iter() {
                prop_assert_eq!(loaded.disabled_mcp_servers.iter().flatten().any(|listed| listed == name), !enabled);
            }
        }
        machine.remove();
        prop_assert_eq!(machine.tree(), before);
    }

    #[test]
    fn a_single_edit_takes_effect_in_any_layout_and_keeps_the_comments(text in settings(), enabled: bool) {
        let machine = Machine::project();
        machine.write(SETTINGS, &text);
        for edit in [
            ConfigEdit::SwitchMcpServer { name: "githubiq".into(), enabled },
            ConfigEdit::SetSetting { key: "enabledPlugins.p@m".into(), value: enabled.into() },
            ConfigEdit::UnsetSetting { key: "enabledPlugins.own@m".into() },
        ] {
            let plan = plan_edit(&EditRequest::new(machine.path("repo"), edit), &machine.options).unwrap();
            prop_assert_eq!(plan.reason, None);
            for edit in plan.edits {
                machine.write(SETTINGS, edit.apply_to(&machine.read(SETTINGS)).unwrap());
            }
        }
        let loaded = parse_settings(&machine.read(SETTINGS), SettingsLayer::User).value.unwrap();
        prop_assert_eq!(loaded.enabled_plugins, Some([("p@m", enabled)].into_iter().collect()));
        prop_assert_eq!(loaded.disabled_mcp_servers.iter().flatten().any(|name| name == "githubiq"), !enabled);
        prop_assert_eq!(comments(&machine.read(SETTINGS)), comments(&text));
    }

    #[test]
    fn a_mutated_file_is_edited_without_loss_or_left_alone(
        text in servers(),
        mutations in vec((any::<Index>(), 0..3usize, select(PIECES.to_vec())), 1..3),
    ) {
        let mut letters: Vec<_> = text.chars().collect();
        for (index, cut, inserted) in mutations {
            let at = index.index(letters.len() + 1);
            letters.splice(at..letters.len().min(at + cut), inserted.chars());
        }
        let (machine, text) = (Machine::new(InstallScope::Global), String::from_iter(letters));
        machine.write(SERVERS, &text);
        let loaded = parse_mcp_config(&text, McpConfigPlace::User).value;
        let plan = machine.plan(&declare(|all| all.mcp_servers.push(server("db"))));
        prop_assert_eq!(apply_install(&plan).is_ok(), loaded.is_some());
        if let Some(before) = loaded {
            let mut after = parse_mcp_config(&machine.read(SERVERS), McpConfigPlace::User).value.unwrap();
            prop_assert!(after.servers.remove("db").is_some());
            prop_assert_eq!(after, before);
            machine.remove();
        }
        prop_assert_eq!(machine.read(SERVERS), text);
    }
}
