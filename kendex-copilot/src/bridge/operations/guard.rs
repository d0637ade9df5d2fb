use std::path::PathBuf;

use super::{Bytes, Held, Hold};
use crate::guard::*;
use crate::render::HookDeclaration;
use crate::{ConfigKind, HookEvent, Map, Options, ResolvedHook, Value};

operations! {
    fn Guard::new(phase: String, input: Bytes) -> Hold<Guard> = Hold(Guard::new(&phase, &input));
    fn Guard::payload(this: Held<Guard>) -> Option<&HookPayload> = this.payload();
    fn Guard::call(this: Held<Guard>) -> Option<&ToolCall> = this.call();
    fn Guard::targets(this: Held<Guard>) -> Vec<ToolTarget> = this.targets().to_vec();
    #[disk]
    fn Guard::writes(this: Held<Guard>, target: ToolTarget; options: Options) -> Writes = this.writes(&target, &options)?;
    fn Guard::decision(this: Held<Guard>, verdicts: Vec<Verdict>) -> Decision = this.decision(&verdicts);
    fn Guard::decision_on_failure(this: Held<Guard>, message: String) -> Decision = this.decision_on_failure(&message);
    fn Guard::decide(this: Held<Guard>, verdicts: Vec<Verdict>) -> HookOutput = this.decide(&verdicts);
    fn Guard::fail(this: Held<Guard>, message: String) -> HookOutput = this.fail(&message);

    fn declare_guard(name: String, command: Vec<String>) -> HookDeclaration = declare_guard(&name, &command)?;
    #[disk]
    fn diagnose_guard(dir: PathBuf, name: String, command: Vec<String>; options: Options) -> GuardHealth =
        diagnose_guard(dir, &name, &command, &options)?;

    fn parse_hook_payload(event: HookEvent, input: Bytes) -> HookPayload = parse_hook_payload(event, &input)?;
    fn normalize_tool_call(name: String, arguments: Value) -> ToolCall = normalize_tool_call(&name, &arguments)?;
    fn is_copilot_config(path: PathBuf, cwd: PathBuf; options: Options) -> bool =
        is_copilot_config(path, cwd, &options)?;
    #[disk]
    fn copilot_config_kind(path: PathBuf, cwd: PathBuf; options: Options) -> Option<ConfigKind> =
        copilot_config_kind(path, cwd, &options)?;
    #[disk]
    fn shell_writes(tool: String, command: String, cwd: PathBuf; options: Options) -> Writes =
        shell_writes(&tool, &command, cwd, &options)?;

    fn build_hook_payload(event: HookEvent, cwd: PathBuf; options: HookPayloadOptions) -> String =
        build_hook_payload(event, cwd, &options)?;
    #[disk]
    fn hook_invocation(dir: PathBuf, hook: ResolvedHook; options: Options) -> HookInvocation =
        hook_invocation(dir, &hook, &options)?;
    fn interpret_hook_output(event: HookEvent, stdout: Bytes, exit_code: i64; options: HookOutputOptions) -> HookEffect =
        interpret_hook_output(event, &stdout, exit_code, &options);

    fn answer_pre_tool_use(answer: PreToolUseAnswer) -> HookOutput = answer_pre_tool_use(&answer)?;
    fn answer_permission_request(answer: PermissionRequestAnswer) -> HookOutput = answer_permission_request(&answer)?;
    fn answer_post_tool_use(answer: PostToolUseAnswer) -> HookOutput = answer_post_tool_use(&answer)?;
    fn answer_post_tool_use_failure(context: String) -> HookOutput = answer_post_tool_use_failure(&context)?;
    fn answer_pre_mcp_tool_call(meta: Map) -> HookOutput = answer_pre_mcp_tool_call(&meta)?;
    fn answer_session_start(context: String) -> HookOutput = answer_session_start(&context)?;
    fn answer_user_prompt_submitted(answer: UserPromptSubmittedAnswer) -> HookOutput =
        answer_user_prompt_submitted(&answer)?;
    fn answer_user_prompt_transformed(prompt: String) -> HookOutput = answer_user_prompt_transformed(&prompt)?;
    fn answer_agent_stop(prompt: String) -> HookOutput = answer_agent_stop(&prompt)?;
    fn answer_subagent_start(context: String) -> HookOutput = answer_subagent_start(&context)?;
    fn answer_subagent_stop(answer: SubagentStopAnswer) -> HookOutput = answer_subagent_stop(&answer)?;
    fn answer_notification(prompt: String) -> HookOutput = answer_notification(&prompt)?;
}

rust_only! { Guard::from_reader, Guard::judge, Guard::decision_by }
