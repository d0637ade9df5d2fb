//! The laws of the settings merge.

use kendex_copilot::model::{MergeOptions, MergedSettings, SettingsFile, SettingsLayer, merge_settings};
use kendex_copilot::{CliVersion, DiagnosticCode, Mode};
use proptest::option::of as maybe;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::random::seeded;
use SettingsLayer::*;

const LAYERS: [SettingsLayer; 5] = [User, ClaudeShared, ClaudeLocal, Shared, Local];

fn file(layer: SettingsLayer, document: &Value) -> SettingsFile {
    SettingsFile::new(layer, format!("{layer:?}.json"), document.to_string())
}

fn merge(files: &[SettingsFile]) -> MergedSettings {
    merge_settings(files, &MergeOptions::default())
}

fn value(merged: &MergedSettings, key: &str) -> Value {
    serde_json::to_value(merged.values.get(key).map(|setting| &setting.value)).unwrap()
}

/// One document for each of `LAYERS`.
fn documents() -> impl Strategy<Value = Vec<Value>> {
    let names = || maybe(prop::collection::vec("[a-d]", 0..3));
    let document = (
        names(),
        names(),
        maybe(prop::collection::btree_map("[a-c]@m", any::<bool>(), 0..3)),
        maybe(any::<bool>()),
        maybe("[a-c]"),
    );
    let document = document.prop_map(|(servers, folders, plugins, switch, model)| {
        let mut document = json!({"disabledMcpServers": servers, "skillDirectories": folders, "enabledPlugins": plugins, "disableAllHooks": switch, "model": model});
        document.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        document
    });
    prop::collection::vec(document, LAYERS.len())
}

fn files(documents: &[Value]) -> Vec<SettingsFile> {
    LAYERS.iter().zip(documents).map(|(layer, document)| file(*layer, document)).collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_order_of_the_arguments_means_nothing(documents in documents(), turn in 0..5_usize) {
        let mut turned = files(&documents);
        turned.rotate_left(turn);
        prop_assert_eq!(merge(&turned), merge(&files(&documents)));
    }

    #[test]
    fn a_void_or_empty_file_equals_no_file(documents in documents(), at in 0..5_usize) {
        let (mut without, mut void, mut empty) = (files(&documents), documents.clone(), documents);
        without.remove(at);
        (void[at]["disableAllHooks"], empty[at]) = (json!("yes"), json!({}));
        prop_assert_eq!(&merge(&files(&void)).values, &merge(&without).values);
        prop_assert_eq!(merge(&files(&empty)).values, merge(&without).values);
    }

    #[test]
    fn each_key_follows_its_rule(documents in documents()) {
        let merged = merge(&files(&documents));
        let [user, _, _, shared, local] = documents.as_slice() else { unreachable!() };
        let items = |value: &Value| value.as_array().cloned().unwrap_or_default();
        let last = |key, documents: &[&Value]| documents.iter().rev().find_map(|document| document.get(key).cloned()).unwrap_or_default();

        let mut union: Vec<_> = [user, shared, local].iter().flat_map(|document| items(&document["disabledMcpServers"])).collect();
        let mut seen = std::collections::HashSet::new();
        union.retain(|name| seen.insert(name.to_string()));
        let mut servers = items(&value(&merged, "disabledMcpServers"));
        seen.clear();
        servers.retain(|name| seen.insert(name.to_string()));
        prop_assert_eq!(servers, union);

        let folders = [items(&user["skillDirectories"]), items(&last("skillDirectories", &[shared, local]))].concat();
        prop_assert_eq!(items(&value(&merged, "skillDirectories")), folders);
        prop_assert_eq!(value(&merged, "model"), last("model", &[user, shared, local]));
        prop_assert_eq!(value(&merged, "disableAllHooks"), last("disableAllHooks", &documents.iter().collect::<Vec<_>>()));
        for id in ["a@m", "b@m", "c@m"] {
            let switches: Vec<_> = documents.iter().map(|document| &document["enabledPlugins"]).collect();
            prop_assert_eq!(&value(&merged, "enabledPlugins")[id], &last(id, &switches));
        }
    }

    #[test]
    fn every_value_is_in_the_file_that_it_names(documents in documents()) {
        let files = files(&documents);
        let text_at = |path: &std::path::Path, span: kendex_copilot::Span| {
            files.iter().find(|file| file.path == path).unwrap().text[span.start.offset as usize..span.end.offset as usize].to_owned()
        };
        for (key, setting) in merge(&files).values.iter() {
            prop_assert_eq!(text_at(&setting.path, setting.span), format!("{key:?}"));
            for part in &setting.parts {
                prop_assert_eq!(text_at(&part.path, part.span), format!("{:?}", part.name.as_deref().or(part.value.as_str()).unwrap()));
            }
        }
    }
}

#[test]
fn hooks_add_up_and_gitignore_only_tightens() {
    let document = |command, respect| json!({"hooks": {"agentStop": [{"bash": command}]}, "respectGitignore": respect});
    let merged = merge(&[file(User, &document("a", true)), file(Shared, &document("b", false))]);
    assert_eq!(value(&merged, "hooks"), json!({"agentStop": [{"bash": "a"}, {"bash": "b"}]}));
    assert_eq!(value(&merged, "respectGitignore"), true);
    assert_eq!(
        value(&merge(&[file(User, &document("a", false)), file(Local, &document("b", true))]), "respectGitignore"),
        true
    );
}

#[test]
fn a_repositorys_model_drops_the_users_provider() {
    let merged =
        merge(&[file(User, &json!({"model": "a", "modelProviderId": "p"})), file(Shared, &json!({"model": "b"}))]);
    assert_eq!((value(&merged, "model"), value(&merged, "modelProviderId")), (json!("b"), Value::Null));
}

#[test]
fn the_mode_and_the_release_select_layers() {
    let list = |name| json!({"disabledSkills": [name]});
    let files = [file(User, &list("user")), file(LegacyConfig, &list("legacy")), file(Shared, &list("shared"))];
    let skills = |mode, patch| {
        let mut options = MergeOptions::default();
        (options.mode, options.cli_version) = (mode, CliVersion::new(1, 0, patch));
        value(&merge_settings(&files, &options), "disabledSkills")
    };
    assert_eq!(skills(Mode::Interactive, 102), json!(["user", "shared"]));
    assert_eq!(skills(Mode::Prompt, 93), json!(["user"]));
    assert_eq!(skills(Mode::Interactive, 92), json!(["legacy", "shared"]));
    let codes: Vec<_> = merge(&files).diagnostics.iter().map(|diagnostic| diagnostic.code).collect();
    assert_eq!(codes, [DiagnosticCode::IgnoredKey, DiagnosticCode::ModeDependent]);
}

#[test]
fn the_old_release_checks_the_users_two_files_as_one() {
    let mut options = MergeOptions::default();
    options.cli_version = CliVersion::new(1, 0, 92);
    let user = file(User, &json!({"beep": "loud", "model": "m"}));
    for (config, model) in [(json!({"beep": true}), json!("m")), (json!({"model": "other"}), Value::Null)] {
        let merged = merge_settings(&[user.clone(), file(LegacyConfig, &config)], &options);
        assert_eq!(value(&merged, "model"), model);
    }
}
