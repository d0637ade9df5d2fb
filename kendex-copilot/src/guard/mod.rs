//! Writing and testing hooks: their payloads and answers, and a [`Guard`] that judges tool calls and fails closed.
//!
//! The policy is the caller's. Copilot takes a hook that times out as no answer, so a slow guard fails open.

mod answer;
mod call;
mod command;
mod decision;
mod details;
mod doctor;
mod kit;
mod payload;
mod protected;
mod registration;
mod shell;
mod spelling;
mod tools;
mod unjudged;
mod verdict;
mod writes;

pub use crate::vocabulary::ToolKind;
pub use answer::{
    HookOutput, PermissionRequestAnswer, PostToolUseAnswer, PreToolUseAnswer, SubagentStopAnswer,
    UserPromptSubmittedAnswer, answer_agent_stop, answer_notification, answer_permission_request, answer_post_tool_use,
    answer_post_tool_use_failure, answer_pre_mcp_tool_call, answer_pre_tool_use, answer_session_start,
    answer_subagent_start, answer_subagent_stop, answer_user_prompt_submitted, answer_user_prompt_transformed,
};
pub use call::{ToolCall, ToolTarget, ToolTargetKind, normalize_tool_call};
pub use command::ShellCommand;
pub use decision::Guard;
pub use details::{HookDetails, HookError, HookToolResult};
pub use doctor::{GuardHealth, diagnose_guard};
pub use kit::{
    HookDecision, HookEffect, HookInvocation, HookOutputOptions, HookPayloadOptions, OutputReading, build_hook_payload,
    hook_invocation, interpret_hook_output,
};
pub use payload::{HookPayload, parse_hook_payload};
pub use protected::{copilot_config_kind, is_copilot_config};
pub use registration::declare_guard;
pub use unjudged::{Unjudged, UnjudgedKind};
pub use verdict::{Decision, DecisionRule, Verdict};
pub use writes::{Writes, WrittenPath, shell_writes};
