use crate::model::*;

operations! {
    fn parse_agent(text: String) -> Parsed<Agent> = parse_agent(&text);
    fn write_agent(agent: Agent) -> String = write_agent(&agent);
    fn parse_skill(text: String) -> Parsed<Skill> = parse_skill(&text);
    fn parse_command(text: String) -> Parsed<Skill> = parse_command(&text);
    fn write_skill(skill: Skill) -> String = write_skill(&skill);
    fn parse_instruction(text: String) -> Parsed<Instruction> = parse_instruction(&text);
    fn write_instruction(instruction: Instruction) -> String = write_instruction(&instruction);
    fn parse_hook_file(text: String) -> Parsed<HookFile> = parse_hook_file(&text);
    fn write_hook_file(file: HookFile) -> String = write_hook_file(&file);
    fn parse_lsp_config(text: String, place: LspConfigPlace) -> Parsed<LspConfig> = parse_lsp_config(&text, place);
    fn write_lsp_config(config: LspConfig) -> String = write_lsp_config(&config);
    fn parse_mcp_config(text: String, place: McpConfigPlace) -> Parsed<McpConfig> = parse_mcp_config(&text, place);
    fn write_mcp_config(config: McpConfig) -> String = write_mcp_config(&config);
    fn parse_plugin_manifest(text: String) -> Parsed<PluginManifest> = parse_plugin_manifest(&text);
    fn write_plugin_manifest(manifest: PluginManifest) -> String = write_plugin_manifest(&manifest);
    fn parse_plugin_catalog(text: String) -> Parsed<PluginCatalog> = parse_plugin_catalog(&text);
    fn write_plugin_catalog(catalog: PluginCatalog) -> String = write_plugin_catalog(&catalog);
    fn parse_allowed_models(text: String) -> Parsed<AllowedModels> = parse_allowed_models(&text);
    fn write_allowed_models(models: AllowedModels) -> String = write_allowed_models(&models);
    fn parse_saved_permissions(text: String) -> Parsed<SavedPermissions> = parse_saved_permissions(&text);
    fn write_saved_permissions(saved: SavedPermissions) -> String = write_saved_permissions(&saved);
    fn parse_settings(text: String, layer: SettingsLayer) -> Parsed<Settings> = parse_settings(&text, layer);
    fn write_settings(settings: Settings) -> String = write_settings(&settings);
    fn merge_settings(files: Vec<SettingsFile>; options: MergeOptions) -> MergedSettings = merge_settings(&files, &options);

    fn McpServer::stdio(command: String, args: Vec<String>) -> McpServer = McpServer::stdio(command, args);
    fn McpServer::http(url: String) -> McpServer = McpServer::http(url);
    fn McpServer::sse(url: String) -> McpServer = McpServer::sse(url);
}
