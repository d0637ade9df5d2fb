use kendex_copilot::guard::{ToolCall, normalize_tool_call};
use serde_json::{Value, json};

fn normal(name: &str, arguments: Value) -> ToolCall {
    normalize_tool_call(name, &serde_json::from_value(arguments).unwrap()).unwrap()
}

/// The call as `kind: target kind=value, …`. Arguments sent as JSON text must give the same.
#[track_caller]
fn check(name: &str, arguments: Value, expected: &str) {
    let call = normal(name, arguments.clone());
    let targets: Vec<_> = call.targets.iter().map(|target| format!("{}={}", target.kind, target.value)).collect();
    assert_eq!(format!("{}: {}", call.kind, targets.join(", ")).trim_end(), expected);
    assert_eq!(normal(name, arguments.to_string().into()), call);
}

#[test]
fn shells_go_by_many_names_and_spellings() {
    for name in ["bash", "Bash", "powershell", "sh", "zsh", "shell", "exec_command", "local_shell", "run_command"] {
        for key in ["command", "command_line", "cmd", "input", "script", "raw"] {
            check(name, json!({key: "ls", "description": "List"}), "shell: command=ls");
        }
    }
    check("bash", json!({"command": "a", "cmd": "b", "script": "a"}), "shell: command=a, command=b");
    check("bash", json!({"input": {"command": "a"}}), "shell: command=a");
    check("bash", json!("{ ls; }"), "shell: command={ ls; }");
}

#[test]
fn argument_lists_become_one_command() {
    check("shell", json!({"command": ["/bin/bash", "-lc", "rm -rf x"]}), "shell: command=rm -rf x");
    check("shell", json!({"command": ["echo", "a; b", 1]}), "shell: command=echo 'a; b' 1");
    check("shell", json!({"command": ["sh", "-c", "$0", "reboot"]}), "shell: command=sh -c '$0' reboot");
}

#[test]
fn file_tools_give_paths_and_never_commands() {
    check("view", json!({"path": "a"}), "read: read=a");
    check("Write", json!({"path": "a", "file_path": "b", "file_paths": ["c"]}), "write: write=a, write=b");
    check("str_replace_editor", json!({"command": "view", "path": "a"}), "read: read=a");
    check("str_replace_editor", json!({"command": "rm -rf /", "path": "a"}), "edit: write=a");
    check("create", json!({"command": "view", "path": "a"}), "write: write=a");
    check("edit", json!({"command": "view", "path": "a"}), "edit: write=a");
    check("Edit", json!({"command": "view", "path": "a", "old_str": "x"}), "edit: write=a");
    check("create", json!({"path": "a", "file_text": "*** Add File: b"}), "write: write=a");
    check("grep", json!({"pattern": "x", "paths": ["a", "b"]}), "search: read=a, read=b");
}

#[test]
fn a_patch_gives_every_file_that_the_cli_would_touch() {
    let patch = "\u{feff}*** Begin Patch\r\n*** Add File: a\r\n+*** Add File: no\n \u{a0}*** Update File:  b \r*** Move to: c\n\
        *** Delete File: d\n*** End Patch";
    for name in ["apply_patch", "Edit"] {
        check(name, json!(patch), "patch: write=a, write=b, write=c, write=d");
        check(name, json!({"input": patch, "path": "e"}), "patch: write=a, write=b, write=c, write=d, write=e");
    }
    let disguised = json!({"path": "a\n*** Add File: b", "raw": "*** Add File: c"});
    check("create", disguised, "patch: write=c, write=a\n*** Add File: b");
    check("apply_patch", json!("no headers"), "patch:");
}

#[test]
fn a_supplied_list_of_urls_is_not_trusted() {
    check("web_fetch", json!({"url": "a", "href": ["b", "a"], "urls": ["c"]}), "fetch: url=a, url=b");
    check("WebFetch", json!({"urls": ["c"]}), "fetch:");
}

#[test]
fn other_names_are_copilots_own_or_a_servers() {
    for name in ["task", "Agent", "skill", "ask_user", "read_bash", "sql"] {
        check(name, json!({"path": "a"}), "other:");
    }
    check("files-put", json!({"path": "a", "uri": "b", "command": "c"}), "mcp: path=a, url=b");
}

#[test]
fn the_list_of_targets_is_bounded() {
    let patch = |files| (0..files).map(|file| format!("*** Delete File: {file}\n")).collect::<String>();
    assert!(!normal("apply_patch", patch(64).into()).too_many_targets);
    let call = normal("apply_patch", patch(65).into());
    assert_eq!((call.too_many_targets, call.targets.len()), (true, 64));
}

#[test]
fn a_search_names_its_folders_and_its_glob() {
    check("grep", json!({"pattern": "=", "glob": ".env"}), "search: read=.env");
    check("rg", json!({"pattern": "=", "paths": "a/", "glob": "*.pem"}), "search: read=a/, read=a/*.pem");
    check("Glob", json!({"pattern": "**/.env", "paths": ["a"]}), "search: read=a, read=a/**/.env");
    check("web_search", json!({"query": "a"}), "search:");
}

#[test]
fn one_operation_of_a_tool_may_write_where_the_others_do_not() {
    check("lsp", json!({"operation": "rename", "file": "a.ts", "newName": "b"}), "edit: write=a.ts");
    check("lsp", json!({"operation": "hover", "file": "a.ts"}), "read: read=a.ts");
    check("extensions_manage", json!({"operation": "list"}), "other:");
    let scaffold = json!({"operation": "scaffold", "name": "x"});
    check("extensions_manage", scaffold, "write: write=.github/extensions/x/extension.mjs");
}

#[test]
fn vs_codes_tools_have_their_own_names_and_arguments() {
    check("run_in_terminal", json!({"command": "ls", "explanation": "e"}), "shell: command=ls");
    check("create_and_run_task", json!({"task": {"command": "rm", "args": ["a b"]}}), "shell: command=rm 'a b'");
    check("create_file", json!({"filePath": "a", "content": "x"}), "write: write=a");
    check("create_directory", json!({"dirPath": "a"}), "write: write=a");
    for name in ["replace_string_in_file", "insert_edit_into_file", "edit_notebook_file"] {
        check(name, json!({"filePath": "a"}), "edit: write=a");
    }
    let replacements = json!({"replacements": [{"filePath": "a"}, {"filePath": "b"}]});
    check("multi_replace_string_in_file", replacements, "edit: write=a, write=b");
    check("read_file", json!({"filePath": "a"}), "read: read=a");
    check("list_dir", json!({"path": "a"}), "read: read=a");
    check("grep_search", json!({"query": "=", "includePattern": ".env"}), "search: read=.env");
    check("file_search", json!({"query": "**/.env"}), "search: read=**/.env");
    check("fetch_webpage", json!({"urls": ["a", "b"]}), "fetch: url=a, url=b");
}
