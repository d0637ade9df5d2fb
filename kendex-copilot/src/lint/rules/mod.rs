//! The table of rules.

macro_rules! rules {
    ($($file:ident,)*) => {
        $(mod $file;)*
        pub(crate) const RULES: &[&super::Rule] = &[$(&$file::RULE),*];
    };
}

rules! {
    // Rules about one document.
    server_enabled_false,
    server_env_file,

    // Rules about one fact of a state.
    added_folder_unread,
    agent_model_not_allowed,
    agent_server_namesake,
    agent_unknown_skill,
    approvals_beside_root,
    extension_misnamed,
    extension_without_folder,
    file_for_other_program,
    file_misnamed,
    file_misplaced,
    hook_blocks_calls,
    hook_cannot_start,
    hook_prompt_needs_terminal,
    hook_registered_twice,
    hook_timeout_too_short,
    import_not_expanded,
    import_not_loaded,
    import_repeats_file,
    list_pattern,
    list_unknown_name,
    permission_pattern_idle,
    plugin_folder_missing,
    plugin_installs_later,
    plugin_instructions,
    plugin_not_installed,
    plugin_of_claude_code,
    plugin_part_misplaced,
    plugin_without_marketplace,
    prompt_file,
    server_command_fails,
    server_variable_unset,
    skill_descriptions_cut,
    tool_is_server_name,
    tool_of_unknown_server,
    tool_of_vscode_server,
    tool_without_server,
    unread_copy,
    unread_notes,
    vscode_location,
    windows_file_name,
    windows_hook,

    // Rules about the state. They run in this order.
    glob_names_folder,
    windows_agent_shell,
    windows_matcher,
    windows_server,
}
