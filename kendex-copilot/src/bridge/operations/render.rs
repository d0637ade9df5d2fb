use crate::render::*;

operations! {
    fn render_agent(agent: AgentDeclaration; options: RenderOptions) -> Rendered = render_agent(&agent, &options);
    fn render_skill(skill: SkillDeclaration; options: RenderOptions) -> Rendered = render_skill(&skill, &options);
    fn render_hook(hook: HookDeclaration; options: RenderOptions) -> Rendered = render_hook(&hook, &options);
    fn render_mcp_server(server: McpServerDeclaration; options: RenderOptions) -> Rendered =
        render_mcp_server(&server, &options);
    fn skip_under_copilot(command: String) -> String = skip_under_copilot(&command);
    fn install_capabilities() -> Vec<InstallCapability> = install_capabilities();
}

// Each language has its own base64.
rust_only! { InstallFile::to_bytes }
