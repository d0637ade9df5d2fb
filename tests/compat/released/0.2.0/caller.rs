// Uses everything that 0.2.0 released. Do not edit.

#![allow(warnings, clippy::all, clippy::pedantic)]

use std::{borrow::*, collections::*, ffi::*, fmt, fmt::Debug, hash::Hash, io, io::Read, ops::*, path::*};
use std::str::FromStr;

use kendex_copilot::check::{
    CommandOutput, run_command, ChangedKind, ItemChange, StateDifference, diff_states,
    explain_code, FixOutcome, check_and_fix, CheckedKind, CheckedPart, ReportFormat,
    format_report, CheckOptions, CheckReport, check,
};
use kendex_copilot::editor::{
    DocumentKind, document_kind, KnownKey, known_keys, Completion, PositionInfo,
    describe_position, json_schema, KnownEvent, KnownTool, known_events, known_tools,
};
use kendex_copilot::files::{Disk, Overlay, FileKind, Access, FileSystem};
use kendex_copilot::guard::{
    HookOutput, PermissionRequestAnswer, PostToolUseAnswer, PreToolUseAnswer,
    SubagentStopAnswer, UserPromptSubmittedAnswer, answer_agent_stop,
    answer_notification, answer_permission_request, answer_post_tool_use,
    answer_post_tool_use_failure, answer_pre_mcp_tool_call, answer_pre_tool_use,
    answer_session_start, answer_subagent_start, answer_subagent_stop,
    answer_user_prompt_submitted, answer_user_prompt_transformed, ToolCall, ToolKind,
    ToolTarget, ToolTargetKind, normalize_tool_call, Guard, HookDetails, HookError,
    HookToolResult, GuardHealth, diagnose_guard, HookDecision, HookEffect,
    HookInvocation, HookOutputOptions, HookPayloadOptions, OutputReading,
    build_hook_payload, hook_invocation, interpret_hook_output, HookPayload,
    parse_hook_payload, copilot_config_kind, is_copilot_config, declare_guard,
    shell_write_paths, Decision, DecisionRule, Verdict, Unjudged, UnjudgedKind, Writes,
    WrittenPath, shell_writes,
};
use kendex_copilot::headless::{
    quote_for_cmd, StreamDecoder, RunError, RunMcpServer, RunUsage, StreamData,
    StreamEvent, ToolRunResult, Launch, build_launch, user_text, PermissionPattern,
    parse_permission_patterns, LaunchOptions, LaunchSession, LaunchTrust, RunOutcome,
    RunSummary, ToolRun, Transcript,
};
use kendex_copilot::install::{
    apply_install, apply_install_observed, ConfigEdit, DirectoryKind, EditPlan,
    EditRequest, EditTarget, FixRequest, MarketplaceRequest, apply_edits, plan_edit,
    plan_fixes, plan_marketplace, InstallAction, InstallChange, InstallItem,
    InstallOutcome, InstallPlan, InstallState, InstallTarget, InstallVerification,
    list_installed, plan_install, verify_install, InstallRequest, ItemName, ServersFile,
    DeclarationFormat, merge_declarations, read_declarations,
};
use kendex_copilot::{
    Diagnostic, DiagnosticCode, FileEdit, Position, Reason, Severity, Span, TextEdit,
    Error, ErrorCode, Result, printable, ConfigKind, mask_secrets, AgentRun, AgentTools,
    BuiltIn, BuiltInItem, CarriedOptions, CheckoutCommand, CommandKind, HookKind,
    Options, Origin, Permission, PermissionDecision, PermissionEffect, PermissionRule,
    PermissionSource, PermissionSubject, PromptSize, ResolvedAgent, ResolvedExtension,
    ResolvedHook, ResolvedInstruction, ResolvedLspServer, ResolvedMcpServer,
    ResolvedPlugin, ResolvedSkill, Roots, SdkOptions, SkillListing, State, Status, Trust,
    WatchPath, Workspace, resolve, resolve_in, CliVersion, Mode, Platform,
    SdkDirectories, SdkUpdate, StagedHooks, sdk_skill_grants, Map, Value,
    library_version, EventSpelling, HookEvent,
};
use kendex_copilot::model::{
    Agent, ModelPolicy, parse_agent, write_agent, AllowedModels, parse_allowed_models,
    write_allowed_models, CatalogEntry, PluginCatalog, parse_plugin_catalog,
    write_plugin_catalog, CommandHook, EventHooks, HookEntry, HookFile, HookGroup, Hooks,
    HttpHook, PromptHook, SkippedHook, parse_hook_file, write_hook_file, Instruction,
    parse_instruction, write_instruction, LspConfig, LspConfigPlace, LspServer,
    parse_lsp_config, write_lsp_config, McpConfig, McpConfigPlace, McpServer,
    McpTransport, parse_mcp_config, write_mcp_config, PluginManifest,
    parse_plugin_manifest, write_plugin_manifest, SavedApproval, SavedLocation,
    SavedPermissions, parse_saved_permissions, write_saved_permissions, MergeOptions,
    MergedSetting, MergedSettings, SettingPart, Settings, SettingsFile, SettingsLayer,
    merge_settings, parse_settings, write_settings, Skill, parse_command, parse_skill,
    write_skill, Parsed,
};
use kendex_copilot::render::{
    render_agent, DeclarationKind, InstallCapability, InstallSupport,
    install_capabilities, skip_under_copilot, AgentDeclaration, ClaudeHook,
    DeclarationSource, Declarations, HookDeclaration, HookRegistration, InstallFile,
    McpServerDeclaration, NativeDeclaration, SkillDeclaration, SkillDelivery,
    UnusableDeclaration, render_hook, RenderOptions, Rendered, InstallScope,
    render_mcp_server, render_skill,
};
use kendex_copilot::routing::{
    routing_key, RoutedSkill, SkillRouting, SkippedSkill, route_skills,
};
const _: () = {
    fn parts(value: CommandOutput) {
        let CommandOutput { stdout, stderr, exit_code, .. } = &value;
        let _: *const String = stdout;
        let _: *const String = stderr;
        let _: *const u8 = exit_code;
    }
    fn traits()
    where
        CommandOutput: Send + Sync + Debug + Debug + Clone + Default + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn call_run_command(arguments: &[String], options: &Options) -> CommandOutput {
        run_command(arguments, options)
    }
};
const _: () = {
    fn parts(value: StateDifference) {
        let StateDifference { changes, new_diagnostics, fixed_diagnostics, .. } = &value;
        let _: *const Vec<ItemChange> = changes;
        let _: *const Vec<Diagnostic> = new_diagnostics;
        let _: *const Vec<Diagnostic> = fixed_diagnostics;
    }
    fn traits()
    where
        StateDifference: Send + Sync + Debug + Debug + Clone + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: ItemChange) {
        let ItemChange { kind, name, path, before, after, fields, .. } = &value;
        let _: *const ChangedKind = kind;
        let _: *const String = name;
        let _: *const Option<PathBuf> = path;
        let _: *const Option<Status> = before;
        let _: *const Option<Status> = after;
        let _: *const Vec<String> = fields;
    }
    fn traits()
    where
        ItemChange: Send + Sync + Debug + Debug + Clone + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: ChangedKind) {
        match &value {
            ChangedKind::Command => {}
            ChangedKind::Hook => {}
            ChangedKind::McpServer => {}
            ChangedKind::LspServer => {}
            ChangedKind::Extension => {}
            ChangedKind::Plugin => {}
            ChangedKind::Agent => {}
            ChangedKind::Skill => {}
            ChangedKind::Instructions => {}
            ChangedKind::Setting => {}
            _ => {}
        }
    }
    fn traits()
    where
        ChangedKind: Send + Sync + Debug + Debug + Clone + Copy + PartialEq + Eq + Hash
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn traits()
    where
        ChangedKind: fmt::Display,
    {}
};
const _: () = {
    fn call_diff_states(before: &State, after: &State) -> Result<StateDifference> {
        diff_states(before, after)
    }
};
const _: () = {
    fn call_explain_code(code: DiagnosticCode) -> String {
        explain_code(code)
    }
};
const _: () = {
    fn parts(value: FixOutcome) {
        let FixOutcome { report, fixed, obstacles, trash, .. } = &value;
        let _: *const CheckReport = report;
        let _: *const Vec<Diagnostic> = fixed;
        let _: *const Vec<Diagnostic> = obstacles;
        let _: *const Vec<PathBuf> = trash;
    }
    fn traits()
    where
        FixOutcome: Send + Sync + Debug + Debug + Clone + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn call_check_and_fix(
        dir: impl AsRef<Path>,
        machine: &Options,
        options: &CheckOptions,
    ) -> Result<FixOutcome> {
        check_and_fix(dir, machine, options)
    }
};
const _: () = {
    fn parts(value: CheckOptions) {
        let CheckOptions {
            mode,
            cli_version,
            platform,
            baseline,
            config,
            overlay,
            in_memory,
            ..
        } = &value;
        let _: *const Mode = mode;
        let _: *const CliVersion = cli_version;
        let _: *const Platform = platform;
        let _: *const Option<PathBuf> = baseline;
        let _: *const Option<PathBuf> = config;
        let _: *const BTreeMap<PathBuf, Option<String>> = overlay;
        let _: *const bool = in_memory;
    }
    fn traits()
    where
        CheckOptions: Send + Sync + Debug + Clone + Default + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: CheckReport) {
        let CheckReport {
            passed,
            root,
            parts,
            diagnostics,
            suppressed,
            baselined,
            ..
        } = &value;
        let _: *const bool = passed;
        let _: *const PathBuf = root;
        let _: *const Vec<CheckedPart> = parts;
        let _: *const Vec<Diagnostic> = diagnostics;
        let _: *const usize = suppressed;
        let _: *const usize = baselined;
    }
    fn traits()
    where
        CheckReport: Send + Sync + Debug + Debug + Clone + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn call_check(dir: impl AsRef<Path>, options: &CheckOptions) -> Result<CheckReport> {
        check(dir, options)
    }
};
const _: () = {
    fn needs<Implementor: fmt::Debug>() {}
    fn has() {
        needs::<CheckOptions>()
    }
};
const _: () = {
    fn parts(value: CheckedPart) {
        let CheckedPart { kind, path, .. } = &value;
        let _: *const CheckedKind = kind;
        let _: *const PathBuf = path;
    }
    fn traits()
    where
        CheckedPart: Send + Sync + Debug + Debug + Clone + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: CheckedKind) {
        match &value {
            CheckedKind::Project => {}
            CheckedKind::Plugin => {}
            CheckedKind::Marketplace => {}
            _ => {}
        }
    }
    fn traits()
    where
        CheckedKind: Send + Sync + Debug + Debug + Clone + Copy + PartialEq + Eq + Hash
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn traits()
    where
        CheckedKind: fmt::Display,
    {}
};
const _: () = {
    fn parts(value: ReportFormat) {
        match &value {
            ReportFormat::Text => {}
            ReportFormat::Json => {}
            ReportFormat::Github => {}
            ReportFormat::Sarif => {}
            _ => {}
        }
    }
    fn traits()
    where
        ReportFormat: Send + Sync + Debug + Debug + Clone + Copy + Default + PartialEq
            + Eq + Hash + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn call_format_report(report: &CheckReport, format: ReportFormat) -> String {
        format_report(report, format)
    }
};
const _: () = {
    fn parts(value: DiagnosticCode) {
        match &value {
            DiagnosticCode::Unreadable => {}
            DiagnosticCode::LimitExceeded => {}
            DiagnosticCode::InvalidEncoding => {}
            DiagnosticCode::InvalidJson => {}
            DiagnosticCode::InvalidYaml => {}
            DiagnosticCode::MissingFrontmatter => {}
            DiagnosticCode::MissingKey => {}
            DiagnosticCode::WrongType => {}
            DiagnosticCode::InvalidValue => {}
            DiagnosticCode::UnknownKey => {}
            DiagnosticCode::MisspeltKey => {}
            DiagnosticCode::IgnoredKey => {}
            DiagnosticCode::InvalidName => {}
            DiagnosticCode::UnknownEvent => {}
            DiagnosticCode::InvalidMatcher => {}
            DiagnosticCode::MatcherNeverMatches => {}
            DiagnosticCode::HookRunsTwice => {}
            DiagnosticCode::HookDeniesAll => {}
            DiagnosticCode::HookCannotRun => {}
            DiagnosticCode::UnknownTool => {}
            DiagnosticCode::ModelNotAllowed => {}
            DiagnosticCode::GlobNeverMatches => {}
            DiagnosticCode::ImportSkipped => {}
            DiagnosticCode::SentTwice => {}
            DiagnosticCode::SkillsOverBudget => {}
            DiagnosticCode::TakenLiterally => {}
            DiagnosticCode::UnknownName => {}
            DiagnosticCode::CannotReadFiles => {}
            DiagnosticCode::UnreadFile => {}
            DiagnosticCode::Shadowed => {}
            DiagnosticCode::Duplicate => {}
            DiagnosticCode::Disabled => {}
            DiagnosticCode::Untrusted => {}
            DiagnosticCode::BlockedByPolicy => {}
            DiagnosticCode::Excluded => {}
            DiagnosticCode::OnDemand => {}
            DiagnosticCode::RejectedPath => {}
            DiagnosticCode::MissingPath => {}
            DiagnosticCode::PluginNotFound => {}
            DiagnosticCode::ModeDependent => {}
            DiagnosticCode::UnmeasuredRelease => {}
            DiagnosticCode::OtherProgram => {}
            DiagnosticCode::Twin => {}
            DiagnosticCode::NotesFile => {}
            DiagnosticCode::InstallsItself => {}
            DiagnosticCode::LocalAgentOnly => {}
            DiagnosticCode::InvalidToml => {}
            DiagnosticCode::Unsupported => {}
            DiagnosticCode::Approximated => {}
            DiagnosticCode::NotEnforced => {}
            DiagnosticCode::ExactModel => {}
            DiagnosticCode::HandEdited => {}
            DiagnosticCode::Unmanaged => {}
            DiagnosticCode::LegacyConfig => {}
            DiagnosticCode::HidesItem => {}
            DiagnosticCode::CrossRead => {}
            DiagnosticCode::RestartNeeded => {}
            DiagnosticCode::Interrupted => {}
            DiagnosticCode::ReadOnly => {}
            DiagnosticCode::ServerCannotStart => {}
            DiagnosticCode::FailsOnWindows => {}
            DiagnosticCode::AlreadyRead => {}
            _ => {}
        }
    }
    fn traits()
    where
        DiagnosticCode: Send + Sync + Debug + Debug + Clone + Copy + PartialEq + Eq
            + Hash + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: TextEdit) {
        let TextEdit { span, new_text, .. } = &value;
        let _: *const Span = span;
        let _: *const String = new_text;
    }
    fn traits()
    where
        TextEdit: Send + Sync + Debug + Clone + PartialEq + Eq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: FileEdit) {
        let FileEdit { path, text_edits, based_on, move_to, .. } = &value;
        let _: *const PathBuf = path;
        let _: *const Vec<TextEdit> = text_edits;
        let _: *const Option<String> = based_on;
        let _: *const Option<PathBuf> = move_to;
    }
    fn traits()
    where
        FileEdit: Send + Sync + Debug + Debug + Clone + PartialEq + Eq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    trait Calls: Sized {
        fn call_apply_to(&self, text: &str) -> Result<String>;
    }
    impl Calls for FileEdit {
        fn call_apply_to(&self, text: &str) -> Result<String> {
            Self::apply_to(self, text)
        }
    }
};
const _: () = {
    fn parts(value: Severity) {
        match &value {
            Severity::Info => {}
            Severity::Warning => {}
            Severity::Error => {}
            _ => {}
        }
    }
    fn traits()
    where
        Severity: Send + Sync + Debug + Debug + Clone + Copy + PartialEq + Eq
            + PartialOrd + Ord + Hash + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: Diagnostic) {
        let Diagnostic {
            code,
            severity,
            message,
            path,
            line,
            column,
            span,
            fix,
            edits,
            item,
            key,
            fingerprint,
            ..
        } = &value;
        let _: *const DiagnosticCode = code;
        let _: *const Severity = severity;
        let _: *const String = message;
        let _: *const Option<PathBuf> = path;
        let _: *const Option<u32> = line;
        let _: *const Option<u32> = column;
        let _: *const Option<Span> = span;
        let _: *const Option<String> = fix;
        let _: *const Vec<FileEdit> = edits;
        let _: *const Option<String> = item;
        let _: *const Option<String> = key;
        let _: *const Option<String> = fingerprint;
    }
    fn traits()
    where
        Diagnostic: Send + Sync + Debug + Debug + Clone + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: Reason) {
        let Reason { code, message, path, key, line, .. } = &value;
        let _: *const DiagnosticCode = code;
        let _: *const String = message;
        let _: *const Option<PathBuf> = path;
        let _: *const Option<String> = key;
        let _: *const Option<u32> = line;
    }
    fn traits()
    where
        Reason: Send + Sync + Debug + Debug + Clone + PartialEq + Eq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn needs<Implementor: fmt::Display>() {}
    fn has() {
        needs::<Diagnostic>()
    }
};
const _: () = {
    fn traits()
    where
        Severity: fmt::Display,
        DiagnosticCode: fmt::Display,
        ErrorCode: fmt::Display,
        Mode: fmt::Display,
        Platform: fmt::Display,
    {}
};
const _: () = {
    fn parts(value: Position) {
        let Position { offset, line, column, utf16_column, .. } = &value;
        let _: *const u32 = offset;
        let _: *const u32 = line;
        let _: *const u32 = column;
        let _: *const u32 = utf16_column;
    }
    fn traits()
    where
        Position: Send + Sync + Debug + Debug + Clone + Copy + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: Span) {
        let Span { start, end, .. } = &value;
        let _: *const Position = start;
        let _: *const Position = end;
    }
    fn traits()
    where
        Span: Send + Sync + Debug + Debug + Clone + Copy + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: DocumentKind) {
        match &value {
            DocumentKind::Agent => {}
            DocumentKind::Skill => {}
            DocumentKind::Command => {}
            DocumentKind::Instructions => {}
            DocumentKind::PlainInstructions => {}
            DocumentKind::Hooks => {}
            DocumentKind::UserSettings => {}
            DocumentKind::RepositorySettings => {}
            DocumentKind::ClaudeSettings => {}
            DocumentKind::CliConfig => {}
            DocumentKind::Permissions => {}
            DocumentKind::McpServers => {}
            DocumentKind::LspServers => {}
            DocumentKind::Extension => {}
            DocumentKind::PluginManifest => {}
            DocumentKind::Marketplace => {}
            DocumentKind::AllowedModels => {}
            DocumentKind::Policy => {}
            _ => {}
        }
    }
    fn traits()
    where
        DocumentKind: Send + Sync + Debug + Debug + Clone + Copy + PartialEq + Eq + Hash
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn traits()
    where
        DocumentKind: fmt::Display,
    {}
};
const _: () = {
    fn call_document_kind(
        path: impl AsRef<Path>,
        options: &Options,
    ) -> Option<DocumentKind> {
        document_kind(path, options)
    }
};
const _: () = {
    trait Calls: Sized {
        fn call_document_kind(
            &mut self,
            path: impl AsRef<Path>,
        ) -> Result<Option<DocumentKind>>;
    }
    impl Calls for Workspace {
        fn call_document_kind(
            &mut self,
            path: impl AsRef<Path>,
        ) -> Result<Option<DocumentKind>> {
            Self::document_kind(self, path)
        }
    }
};
const _: () = {
    fn parts(value: KnownKey) {
        let KnownKey { path, help, required, values, .. } = &value;
        let _: *const Vec<String> = path;
        let _: *const String = help;
        let _: *const bool = required;
        let _: *const Vec<String> = values;
    }
    fn traits()
    where
        KnownKey: Send + Sync + Debug + Debug + Clone + PartialEq + Eq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn call_known_keys(kind: DocumentKind) -> Vec<KnownKey> {
        known_keys(kind)
    }
};
const _: () = {
    fn parts(value: PositionInfo) {
        let PositionInfo { path, is_key, span, help, completions, .. } = &value;
        let _: *const Vec<String> = path;
        let _: *const bool = is_key;
        let _: *const Span = span;
        let _: *const Option<String> = help;
        let _: *const Vec<Completion> = completions;
    }
    fn traits()
    where
        PositionInfo: Send + Sync + Debug + Debug + Clone + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: Completion) {
        let Completion { name, text, help, .. } = &value;
        let _: *const String = name;
        let _: *const String = text;
        let _: *const String = help;
    }
    fn traits()
    where
        Completion: Send + Sync + Debug + Debug + Clone + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn call_describe_position(
        kind: DocumentKind,
        text: &str,
        line: u32,
        utf16_column: u32,
    ) -> Option<PositionInfo> {
        describe_position(kind, text, line, utf16_column)
    }
};
const _: () = {
    fn call_json_schema(kind: DocumentKind) -> Option<Value> {
        json_schema(kind)
    }
};
const _: () = {
    fn parts(value: KnownEvent) {
        let KnownEvent { name, event, spelling, takes_matcher, help, .. } = &value;
        let _: *const String = name;
        let _: *const HookEvent = event;
        let _: *const EventSpelling = spelling;
        let _: *const bool = takes_matcher;
        let _: *const String = help;
    }
    fn traits()
    where
        KnownEvent: Send + Sync + Debug + Debug + Clone + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: KnownTool) {
        let KnownTool { name, pascal_name, permission_name, granted_by, help, .. } = &value;
        let _: *const String = name;
        let _: *const String = pascal_name;
        let _: *const Option<String> = permission_name;
        let _: *const Vec<String> = granted_by;
        let _: *const String = help;
    }
    fn traits()
    where
        KnownTool: Send + Sync + Debug + Debug + Clone + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn call_known_events() -> Vec<KnownEvent> {
        known_events()
    }
};
const _: () = {
    fn call_known_tools() -> Vec<KnownTool> {
        known_tools()
    }
};
const _: () = {
    fn parts(value: Error) {
        let Error { code, message, path, .. } = &value;
        let _: *const ErrorCode = code;
        let _: *const String = message;
        let _: *const Option<PathBuf> = path;
    }
    fn traits()
    where
        Error: Send + Sync + Debug + Debug + Clone + PartialEq + Eq + serde::Serialize
            + serde::de::DeserializeOwned + std::error::Error,
    {}
};
const _: () = {
    fn parts(value: ErrorCode) {
        match &value {
            ErrorCode::InvalidInput => {}
            ErrorCode::NotFound => {}
            ErrorCode::Io => {}
            ErrorCode::LimitExceeded => {}
            ErrorCode::Conflict => {}
            ErrorCode::Busy => {}
            ErrorCode::UnsupportedVersion => {}
            ErrorCode::Internal => {}
            _ => {}
        }
    }
    fn traits()
    where
        ErrorCode: Send + Sync + Debug + Debug + Clone + Copy + PartialEq + Eq + Hash
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    trait Calls: Sized {
        fn call_new(code: ErrorCode, message: impl Into<String>) -> Self;
    }
    impl Calls for Error {
        fn call_new(code: ErrorCode, message: impl Into<String>) -> Self {
            Self::new(code, message)
        }
    }
};
const _: () = {
    fn parts(value: Disk) {
        let Disk = &value;
    }
    fn traits()
    where
        Disk: Send + Sync + Debug + Debug + Clone + Copy + Default,
    {}
};
const _: () = {
    fn needs<Implementor: FileSystem>() {}
    fn has() {
        needs::<Disk>()
    }
};
const _: () = {
    fn parts(value: FileKind) {
        match &value {
            FileKind::File => {}
            FileKind::Directory => {}
            FileKind::Link => {}
            FileKind::Other => {}
            _ => {}
        }
    }
    fn traits()
    where
        FileKind: Send + Sync + Debug + Debug + Clone + Copy + PartialEq + Eq,
    {}
};
const _: () = {
    fn parts(value: Access) {
        let Access { is_owned_by_root, is_writable_by_others, .. } = &value;
        let _: *const bool = is_owned_by_root;
        let _: *const bool = is_writable_by_others;
    }
    fn traits()
    where
        Access: Send + Sync + Debug + Debug + Clone + Copy + PartialEq + Eq,
    {}
};
const _: () = {
    trait Calls: Sized {
        fn call_of_unix(owner: u32, mode: u32) -> Self;
    }
    impl Calls for Access {
        fn call_of_unix(owner: u32, mode: u32) -> Self {
            Self::of_unix(owner, mode)
        }
    }
};
const _: () = {
    struct Least;
    impl FileSystem for Least {
        fn kind(&self, path: &Path) -> io::Result<FileKind> {
            unimplemented!()
        }
        fn list(&self, path: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
            unimplemented!()
        }
        fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
            unimplemented!()
        }
        fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
            unimplemented!()
        }
    }
    struct Most;
    impl FileSystem for Most {
        fn kind(&self, path: &Path) -> io::Result<FileKind> {
            unimplemented!()
        }
        fn list(&self, path: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
            unimplemented!()
        }
        fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
            unimplemented!()
        }
        fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
            unimplemented!()
        }
        fn read_within(
            &self,
            path: &Path,
            root: &Path,
            limit: u64,
        ) -> io::Result<Vec<u8>> {
            unimplemented!()
        }
        fn read_start(&self, path: &Path, length: usize) -> io::Result<Vec<u8>> {
            unimplemented!()
        }
        fn is_executable(&self, _path: &Path) -> Option<bool> {
            unimplemented!()
        }
        fn access(&self, _path: &Path) -> Option<Access> {
            unimplemented!()
        }
    }
    fn object(_: &dyn FileSystem) {}
};
const _: () = {
    fn needs<T: FileSystem + ?Sized, Implementor: FileSystem>() {}
    fn has<T: FileSystem + ?Sized>() {
        needs::<T, &T>()
    }
};
const _: () = {
    fn parts<'a>(value: Overlay<'a>) {
        let Overlay { .. } = &value;
    }
    fn traits()
    where
        Overlay<'static>: Send + Sync + Debug,
    {}
};
const _: () = {
    trait Calls<'a>: Sized {
        fn call_new(base: impl FileSystem + 'a) -> Self;
        fn call_in_memory() -> Self;
        fn call_write(&mut self, path: impl AsRef<Path>, content: impl Into<Vec<u8>>);
        fn call_remove(&mut self, path: impl AsRef<Path>);
        fn call_revert(&mut self, path: impl AsRef<Path>);
    }
    impl<'a> Calls<'a> for Overlay<'a> {
        fn call_new(base: impl FileSystem + 'a) -> Self {
            Self::new(base)
        }
        fn call_in_memory() -> Self {
            Self::in_memory()
        }
        fn call_write(&mut self, path: impl AsRef<Path>, content: impl Into<Vec<u8>>) {
            Self::write(self, path, content)
        }
        fn call_remove(&mut self, path: impl AsRef<Path>) {
            Self::remove(self, path)
        }
        fn call_revert(&mut self, path: impl AsRef<Path>) {
            Self::revert(self, path)
        }
    }
};
const _: () = {
    fn needs<Implementor: FileSystem>() {}
    fn has() {
        needs::<Overlay<'static>>()
    }
};
const _: () = {
    fn needs<Implementor: fmt::Debug>() {}
    fn has() {
        needs::<Overlay<'static>>()
    }
};
const _: () = {
    fn parts(value: HookOutput) {
        let HookOutput { stdout, stderr, exit_code, .. } = &value;
        let _: *const String = stdout;
        let _: *const String = stderr;
        let _: *const u8 = exit_code;
    }
    fn traits()
    where
        HookOutput: Send + Sync + Debug + Debug + Clone + Default + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: PreToolUseAnswer) {
        match &value {
            PreToolUseAnswer::Pass { arguments, context } => {
                let _: *const Option<Map> = arguments;
                let _: *const Option<String> = context;
            }
            PreToolUseAnswer::Allow { arguments, context } => {
                let _: *const Option<Map> = arguments;
                let _: *const Option<String> = context;
            }
            PreToolUseAnswer::Ask { reason } => {
                let _: *const String = reason;
            }
            PreToolUseAnswer::Deny { reason, context } => {
                let _: *const String = reason;
                let _: *const Option<String> = context;
            }
            _ => {}
        }
    }
    fn traits()
    where
        PreToolUseAnswer: Send + Sync + Debug + Debug + Clone + PartialEq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: PermissionRequestAnswer) {
        match &value {
            PermissionRequestAnswer::Allow => {}
            PermissionRequestAnswer::Deny { reason } => {
                let _: *const String = reason;
            }
            PermissionRequestAnswer::Interrupt { reason } => {
                let _: *const String = reason;
            }
            _ => {}
        }
    }
    fn traits()
    where
        PermissionRequestAnswer: Send + Sync + Debug + Debug + Clone + PartialEq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: PostToolUseAnswer) {
        match &value {
            PostToolUseAnswer::Append { context } => {
                let _: *const String = context;
            }
            PostToolUseAnswer::Replace { text } => {
                let _: *const String = text;
            }
            PostToolUseAnswer::Block { reason } => {
                let _: *const String = reason;
            }
            _ => {}
        }
    }
    fn traits()
    where
        PostToolUseAnswer: Send + Sync + Debug + Debug + Clone + PartialEq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: UserPromptSubmittedAnswer) {
        match &value {
            UserPromptSubmittedAnswer::Append { context } => {
                let _: *const String = context;
            }
            UserPromptSubmittedAnswer::Replace { prompt } => {
                let _: *const String = prompt;
            }
            UserPromptSubmittedAnswer::Block { reason } => {
                let _: *const String = reason;
            }
            UserPromptSubmittedAnswer::Respond { text } => {
                let _: *const String = text;
            }
            _ => {}
        }
    }
    fn traits()
    where
        UserPromptSubmittedAnswer: Send + Sync + Debug + Debug + Clone + PartialEq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: SubagentStopAnswer) {
        match &value {
            SubagentStopAnswer::Continue { prompt } => {
                let _: *const String = prompt;
            }
            SubagentStopAnswer::Replace { response } => {
                let _: *const String = response;
            }
            _ => {}
        }
    }
    fn traits()
    where
        SubagentStopAnswer: Send + Sync + Debug + Debug + Clone + PartialEq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn call_answer_pre_tool_use(answer: &PreToolUseAnswer) -> Result<HookOutput> {
        answer_pre_tool_use(answer)
    }
};
const _: () = {
    fn call_answer_permission_request(
        answer: &PermissionRequestAnswer,
    ) -> Result<HookOutput> {
        answer_permission_request(answer)
    }
};
const _: () = {
    fn call_answer_post_tool_use(answer: &PostToolUseAnswer) -> Result<HookOutput> {
        answer_post_tool_use(answer)
    }
};
const _: () = {
    fn call_answer_post_tool_use_failure(context: &str) -> Result<HookOutput> {
        answer_post_tool_use_failure(context)
    }
};
const _: () = {
    fn call_answer_pre_mcp_tool_call(meta: &Map) -> Result<HookOutput> {
        answer_pre_mcp_tool_call(meta)
    }
};
const _: () = {
    fn call_answer_session_start(context: &str) -> Result<HookOutput> {
        answer_session_start(context)
    }
};
const _: () = {
    fn call_answer_user_prompt_submitted(
        answer: &UserPromptSubmittedAnswer,
    ) -> Result<HookOutput> {
        answer_user_prompt_submitted(answer)
    }
};
const _: () = {
    fn call_answer_user_prompt_transformed(prompt: &str) -> Result<HookOutput> {
        answer_user_prompt_transformed(prompt)
    }
};
const _: () = {
    fn call_answer_agent_stop(prompt: &str) -> Result<HookOutput> {
        answer_agent_stop(prompt)
    }
};
const _: () = {
    fn call_answer_subagent_start(context: &str) -> Result<HookOutput> {
        answer_subagent_start(context)
    }
};
const _: () = {
    fn call_answer_subagent_stop(answer: &SubagentStopAnswer) -> Result<HookOutput> {
        answer_subagent_stop(answer)
    }
};
const _: () = {
    fn call_answer_notification(prompt: &str) -> Result<HookOutput> {
        answer_notification(prompt)
    }
};
const _: () = {
    fn parts(value: ToolKind) {
        match &value {
            ToolKind::Shell => {}
            ToolKind::Read => {}
            ToolKind::Write => {}
            ToolKind::Edit => {}
            ToolKind::Patch => {}
            ToolKind::Fetch => {}
            ToolKind::Search => {}
            ToolKind::Mcp => {}
            ToolKind::Other => {}
            _ => {}
        }
    }
    fn traits()
    where
        ToolKind: Send + Sync + Debug + Debug + Clone + Copy + PartialEq + Eq + Hash
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: ToolTargetKind) {
        match &value {
            ToolTargetKind::Command => {}
            ToolTargetKind::Read => {}
            ToolTargetKind::Write => {}
            ToolTargetKind::Path => {}
            ToolTargetKind::Url => {}
            _ => {}
        }
    }
    fn traits()
    where
        ToolTargetKind: Send + Sync + Debug + Debug + Clone + Copy + PartialEq + Eq
            + Hash + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: ToolTarget) {
        let ToolTarget { kind, value, .. } = &value;
        let _: *const ToolTargetKind = kind;
        let _: *const String = value;
    }
    fn traits()
    where
        ToolTarget: Send + Sync + Debug + Debug + Clone + PartialEq + Eq + Hash
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: ToolCall) {
        let ToolCall { name, kind, arguments, targets, too_many_targets, .. } = &value;
        let _: *const String = name;
        let _: *const ToolKind = kind;
        let _: *const Value = arguments;
        let _: *const Vec<ToolTarget> = targets;
        let _: *const bool = too_many_targets;
    }
    fn traits()
    where
        ToolCall: Send + Sync + Debug + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn traits()
    where
        ToolKind: fmt::Display,
        ToolTargetKind: fmt::Display,
    {}
};
const _: () = {
    fn call_normalize_tool_call(name: &str, arguments: &Value) -> Result<ToolCall> {
        normalize_tool_call(name, arguments)
    }
};
const _: () = {
    fn parts(value: Guard) {
        let Guard { .. } = &value;
    }
    fn traits()
    where
        Guard: Send + Sync + Debug + Debug + Clone,
    {}
};
const _: () = {
    trait Calls: Sized {
        fn call_new(phase: &str, input: &[u8]) -> Self;
        fn call_from_reader(phase: &str, reader: impl Read) -> Self;
        fn call_payload(&self) -> Option<&HookPayload>;
        fn call_call(&self) -> Option<&ToolCall>;
        fn call_targets(&self) -> &[ToolTarget];
        fn call_writes(&self, target: &ToolTarget, options: &Options) -> Result<Writes>;
        fn call_decide(&self, verdicts: &[Verdict]) -> HookOutput;
        fn call_fail(&self, message: &str) -> HookOutput;
        fn call_judge(
            &self,
            policy: impl FnMut(&ToolTarget) -> Result<Verdict>,
        ) -> HookOutput;
        fn call_decision(&self, verdicts: &[Verdict]) -> Decision;
        fn call_decision_on_failure(&self, message: &str) -> Decision;
        fn call_decision_by(
            &self,
            policy: impl FnMut(&ToolTarget) -> Result<Verdict>,
        ) -> Decision;
    }
    impl Calls for Guard {
        fn call_new(phase: &str, input: &[u8]) -> Self {
            Self::new(phase, input)
        }
        fn call_from_reader(phase: &str, reader: impl Read) -> Self {
            Self::from_reader(phase, reader)
        }
        fn call_payload(&self) -> Option<&HookPayload> {
            Self::payload(self)
        }
        fn call_call(&self) -> Option<&ToolCall> {
            Self::call(self)
        }
        fn call_targets(&self) -> &[ToolTarget] {
            Self::targets(self)
        }
        fn call_writes(&self, target: &ToolTarget, options: &Options) -> Result<Writes> {
            Self::writes(self, target, options)
        }
        fn call_decide(&self, verdicts: &[Verdict]) -> HookOutput {
            Self::decide(self, verdicts)
        }
        fn call_fail(&self, message: &str) -> HookOutput {
            Self::fail(self, message)
        }
        fn call_judge(
            &self,
            policy: impl FnMut(&ToolTarget) -> Result<Verdict>,
        ) -> HookOutput {
            Self::judge(self, policy)
        }
        fn call_decision(&self, verdicts: &[Verdict]) -> Decision {
            Self::decision(self, verdicts)
        }
        fn call_decision_on_failure(&self, message: &str) -> Decision {
            Self::decision_on_failure(self, message)
        }
        fn call_decision_by(
            &self,
            policy: impl FnMut(&ToolTarget) -> Result<Verdict>,
        ) -> Decision {
            Self::decision_by(self, policy)
        }
    }
};
const _: () = {
    fn parts(value: HookDetails) {
        match &value {
            HookDetails::SessionStart { source, initial_prompt, .. } => {
                let _: *const Option<String> = source;
                let _: *const Option<String> = initial_prompt;
            }
            HookDetails::SessionEnd { reason, .. } => {
                let _: *const Option<String> = reason;
            }
            HookDetails::UserPromptSubmitted { prompt, .. } => {
                let _: *const String = prompt;
            }
            HookDetails::UserPromptTransformed { prompt, transformed_prompt, .. } => {
                let _: *const String = prompt;
                let _: *const String = transformed_prompt;
            }
            HookDetails::PreToolUse { tool_name, arguments, .. } => {
                let _: *const String = tool_name;
                let _: *const Value = arguments;
            }
            HookDetails::PostToolUse { tool_name, arguments, result, .. } => {
                let _: *const String = tool_name;
                let _: *const Value = arguments;
                let _: *const Option<HookToolResult> = result;
            }
            HookDetails::PostToolUseFailure { tool_name, arguments, error, .. } => {
                let _: *const String = tool_name;
                let _: *const Value = arguments;
                let _: *const Option<String> = error;
            }
            HookDetails::PermissionRequest { tool_name, arguments, suggestions, .. } => {
                let _: *const String = tool_name;
                let _: *const Value = arguments;
                let _: *const Vec<Value> = suggestions;
            }
            HookDetails::PreMcpToolCall {
                tool_call_id,
                server_name,
                tool_name,
                arguments,
                ..
            } => {
                let _: *const Option<String> = tool_call_id;
                let _: *const String = server_name;
                let _: *const String = tool_name;
                let _: *const Value = arguments;
            }
            HookDetails::AgentStop { stop_reason, stop_hook_active, .. } => {
                let _: *const Option<String> = stop_reason;
                let _: *const bool = stop_hook_active;
            }
            HookDetails::SubagentStart {
                agent_name,
                agent_display_name,
                agent_description,
                ..
            } => {
                let _: *const Option<String> = agent_name;
                let _: *const Option<String> = agent_display_name;
                let _: *const Option<String> = agent_description;
            }
            HookDetails::SubagentStop {
                agent_name,
                agent_display_name,
                response,
                stop_reason,
                stop_hook_active,
                ..
            } => {
                let _: *const Option<String> = agent_name;
                let _: *const Option<String> = agent_display_name;
                let _: *const Option<String> = response;
                let _: *const Option<String> = stop_reason;
                let _: *const bool = stop_hook_active;
            }
            HookDetails::PreCompact { trigger, custom_instructions, .. } => {
                let _: *const Option<String> = trigger;
                let _: *const Option<String> = custom_instructions;
            }
            HookDetails::Notification { notification_type, title, message, .. } => {
                let _: *const Option<String> = notification_type;
                let _: *const Option<String> = title;
                let _: *const Option<String> = message;
            }
            HookDetails::ErrorOccurred { error, error_context, recoverable, .. } => {
                let _: *const Option<HookError> = error;
                let _: *const Option<String> = error_context;
                let _: *const bool = recoverable;
            }
            _ => {}
        }
    }
    fn traits()
    where
        HookDetails: Send + Sync + Debug + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: HookToolResult) {
        let HookToolResult { result_type, text, extra, .. } = &value;
        let _: *const Option<String> = result_type;
        let _: *const Option<String> = text;
        let _: *const Map = extra;
    }
    fn traits()
    where
        HookToolResult: Send + Sync + Debug + Debug + Clone + PartialEq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: HookError) {
        let HookError { message, name, stack, extra, .. } = &value;
        let _: *const Option<String> = message;
        let _: *const Option<String> = name;
        let _: *const Option<String> = stack;
        let _: *const Map = extra;
    }
    fn traits()
    where
        HookError: Send + Sync + Debug + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: GuardHealth) {
        let GuardHealth { live, files, problems, .. } = &value;
        let _: *const bool = live;
        let _: *const Vec<PathBuf> = files;
        let _: *const Vec<Reason> = problems;
    }
    fn traits()
    where
        GuardHealth: Send + Sync + Debug + Debug + Clone + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn call_diagnose_guard(
        dir: impl AsRef<Path>,
        name: &str,
        command: &[impl AsRef<str>],
        options: &Options,
    ) -> Result<GuardHealth> {
        diagnose_guard(dir, name, command, options)
    }
};
const _: () = {
    fn parts(value: HookOutputOptions) {
        let HookOutputOptions { spelling, stderr, timed_out, .. } = &value;
        let _: *const EventSpelling = spelling;
        let _: *const String = stderr;
        let _: *const bool = timed_out;
    }
    fn traits()
    where
        HookOutputOptions: Send + Sync + Debug + Debug + Clone + Default + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: HookEffect) {
        let HookEffect {
            decision,
            reason,
            context,
            replacement,
            arguments,
            meta,
            ends_turn,
            reading,
            ignored_keys,
            explanation,
            ..
        } = &value;
        let _: *const HookDecision = decision;
        let _: *const Option<String> = reason;
        let _: *const Option<String> = context;
        let _: *const Option<String> = replacement;
        let _: *const Option<Value> = arguments;
        let _: *const Option<Map> = meta;
        let _: *const bool = ends_turn;
        let _: *const OutputReading = reading;
        let _: *const Vec<String> = ignored_keys;
        let _: *const String = explanation;
    }
    fn traits()
    where
        HookEffect: Send + Sync + Debug + Debug + Clone + Default + PartialEq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: HookDecision) {
        match &value {
            HookDecision::Pass => {}
            HookDecision::Allow => {}
            HookDecision::Ask => {}
            HookDecision::Deny => {}
            HookDecision::Block => {}
            HookDecision::Respond => {}
            HookDecision::Continue => {}
            _ => {}
        }
    }
    fn traits()
    where
        HookDecision: Send + Sync + Debug + Debug + Clone + Copy + Default + PartialEq
            + Eq + Hash + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: OutputReading) {
        match &value {
            OutputReading::Answer => {}
            OutputReading::Silence => {}
            OutputReading::NotJson => {}
            OutputReading::NotAnObject => {}
            OutputReading::Failure => {}
            OutputReading::Timeout => {}
            _ => {}
        }
    }
    fn traits()
    where
        OutputReading: Send + Sync + Debug + Debug + Clone + Copy + Default + PartialEq
            + Eq + Hash + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn traits()
    where
        HookDecision: fmt::Display,
        OutputReading: fmt::Display,
    {}
};
const _: () = {
    fn call_interpret_hook_output(
        event: HookEvent,
        stdout: &[u8],
        exit_code: i64,
        options: &HookOutputOptions,
    ) -> HookEffect {
        interpret_hook_output(event, stdout, exit_code, options)
    }
};
const _: () = {
    fn parts(value: HookInvocation) {
        let HookInvocation { program, args, cwd, env, unset, timeout_sec, .. } = &value;
        let _: *const String = program;
        let _: *const Vec<String> = args;
        let _: *const PathBuf = cwd;
        let _: *const Map<String> = env;
        let _: *const Vec<String> = unset;
        let _: *const f64 = timeout_sec;
    }
    fn traits()
    where
        HookInvocation: Send + Sync + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn call_hook_invocation(
        dir: impl AsRef<Path>,
        hook: &ResolvedHook,
        options: &Options,
    ) -> Result<HookInvocation> {
        hook_invocation(dir, hook, options)
    }
};
const _: () = {
    fn parts(value: HookPayloadOptions) {
        let HookPayloadOptions {
            spelling,
            tool,
            arguments,
            server,
            prompt,
            result,
            error,
            agent,
            fields,
            ..
        } = &value;
        let _: *const EventSpelling = spelling;
        let _: *const Option<String> = tool;
        let _: *const Option<Value> = arguments;
        let _: *const Option<String> = server;
        let _: *const Option<String> = prompt;
        let _: *const Option<String> = result;
        let _: *const Option<String> = error;
        let _: *const Option<String> = agent;
        let _: *const Map = fields;
    }
    fn traits()
    where
        HookPayloadOptions: Send + Sync + Debug + Debug + Clone + Default + PartialEq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn call_build_hook_payload(
        event: HookEvent,
        cwd: impl AsRef<Path>,
        options: &HookPayloadOptions,
    ) -> Result<String> {
        build_hook_payload(event, cwd, options)
    }
};
const _: () = {
    fn parts(value: HookPayload) {
        let HookPayload {
            event,
            session_id,
            timestamp,
            cwd,
            transcript_path,
            agent_id,
            agent_type,
            parent_agent_id,
            details,
            extra,
            ..
        } = &value;
        let _: *const HookEvent = event;
        let _: *const String = session_id;
        let _: *const Option<u64> = timestamp;
        let _: *const Option<PathBuf> = cwd;
        let _: *const Option<PathBuf> = transcript_path;
        let _: *const Option<String> = agent_id;
        let _: *const Option<String> = agent_type;
        let _: *const Option<String> = parent_agent_id;
        let _: *const HookDetails = details;
        let _: *const Map = extra;
    }
    fn traits()
    where
        HookPayload: Send + Sync + Debug + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn call_parse_hook_payload(event: HookEvent, input: &[u8]) -> Result<HookPayload> {
        parse_hook_payload(event, input)
    }
};
const _: () = {
    fn call_is_copilot_config(
        path: impl AsRef<Path>,
        cwd: impl AsRef<Path>,
        options: &Options,
    ) -> Result<bool> {
        is_copilot_config(path, cwd, options)
    }
};
const _: () = {
    fn call_copilot_config_kind(
        path: impl AsRef<Path>,
        cwd: impl AsRef<Path>,
        options: &Options,
    ) -> Result<Option<ConfigKind>> {
        copilot_config_kind(path, cwd, options)
    }
};
const _: () = {
    fn call_declare_guard(
        name: &str,
        command: &[impl AsRef<str>],
    ) -> Result<HookDeclaration> {
        declare_guard(name, command)
    }
};
const _: () = {
    fn call_shell_write_paths(command: &str) -> Result<Vec<String>> {
        shell_write_paths(command)
    }
};
const _: () = {
    fn parts(value: Verdict) {
        match &value {
            Verdict::Allow => {}
            Verdict::Pass => {}
            Verdict::Ask { reason } => {
                let _: *const String = reason;
            }
            Verdict::Deny { reason } => {
                let _: *const String = reason;
            }
            _ => {}
        }
    }
    fn traits()
    where
        Verdict: Send + Sync + Debug + Debug + Clone + PartialEq + Eq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: Decision) {
        let Decision { verdict, rule, target, output, .. } = &value;
        let _: *const Verdict = verdict;
        let _: *const DecisionRule = rule;
        let _: *const Option<ToolTarget> = target;
        let _: *const HookOutput = output;
    }
    fn traits()
    where
        Decision: Send + Sync + Debug + Debug + Clone + PartialEq + Eq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: DecisionRule) {
        match &value {
            DecisionRule::Policy => {}
            DecisionRule::NothingToJudge => {}
            DecisionRule::TooManyTargets => {}
            DecisionRule::NoTarget => {}
            DecisionRule::MissingVerdict => {}
            DecisionRule::BadInput => {}
            DecisionRule::PolicyFailed => {}
            _ => {}
        }
    }
    fn traits()
    where
        DecisionRule: Send + Sync + Debug + Debug + Clone + Copy + PartialEq + Eq + Hash
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn traits()
    where
        DecisionRule: fmt::Display,
    {}
};
const _: () = {
    fn parts(value: Writes) {
        let Writes { paths, unjudged, .. } = &value;
        let _: *const Vec<WrittenPath> = paths;
        let _: *const Vec<Unjudged> = unjudged;
    }
    fn traits()
    where
        Writes: Send + Sync + Debug + Debug + Clone + Default + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: WrittenPath) {
        let WrittenPath { path, recursive, config, .. } = &value;
        let _: *const String = path;
        let _: *const bool = recursive;
        let _: *const Option<ConfigKind> = config;
    }
    fn traits()
    where
        WrittenPath: Send + Sync + Debug + Debug + Clone + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: Unjudged) {
        let Unjudged { kind, message, .. } = &value;
        let _: *const UnjudgedKind = kind;
        let _: *const String = message;
    }
    fn traits()
    where
        Unjudged: Send + Sync + Debug + Debug + Clone + PartialEq + Eq + Hash
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: UnjudgedKind) {
        match &value {
            UnjudgedKind::Unreadable => {}
            UnjudgedKind::UnknownCommand => {}
            UnjudgedKind::UnknownPath => {}
            UnjudgedKind::UnknownFiles => {}
            UnjudgedKind::Program => {}
            _ => {}
        }
    }
    fn traits()
    where
        UnjudgedKind: Send + Sync + Debug + Debug + Clone + Copy + PartialEq + Eq + Hash
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn traits()
    where
        UnjudgedKind: fmt::Display,
    {}
};
const _: () = {
    fn call_shell_writes(
        tool: &str,
        command: &str,
        cwd: impl AsRef<Path>,
        options: &Options,
    ) -> Result<Writes> {
        shell_writes(tool, command, cwd, options)
    }
};
const _: () = {
    fn call_quote_for_cmd(launch: &Launch) -> Result<String> {
        quote_for_cmd(launch)
    }
};
const _: () = {
    fn parts(value: StreamDecoder) {
        let StreamDecoder { .. } = &value;
    }
    fn traits()
    where
        StreamDecoder: Send + Sync + Debug + Debug + Clone + Default,
    {}
};
const _: () = {
    trait Calls: Sized {
        fn call_new() -> Self;
        fn call_feed(&mut self, chunk: &[u8]) -> Result<Vec<StreamEvent>>;
        fn call_finish(&mut self) -> Vec<StreamEvent>;
    }
    impl Calls for StreamDecoder {
        fn call_new() -> Self {
            Self::new()
        }
        fn call_feed(&mut self, chunk: &[u8]) -> Result<Vec<StreamEvent>> {
            Self::feed(self, chunk)
        }
        fn call_finish(&mut self) -> Vec<StreamEvent> {
            Self::finish(self)
        }
    }
};
const _: () = {
    fn parts(value: StreamEvent) {
        let StreamEvent { event_type, id, timestamp, agent_id, data, raw, .. } = &value;
        let _: *const String = event_type;
        let _: *const Option<String> = id;
        let _: *const Option<String> = timestamp;
        let _: *const Option<String> = agent_id;
        let _: *const StreamData = data;
        let _: *const String = raw;
    }
    fn traits()
    where
        StreamEvent: Send + Sync + Debug + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: StreamData) {
        match &value {
            StreamData::UserMessage { content, .. } => {
                let _: *const String = content;
            }
            StreamData::TurnStart { .. } => {}
            StreamData::TurnRetry { reason, .. } => {
                let _: *const Option<String> = reason;
            }
            StreamData::TurnEnd { .. } => {}
            StreamData::Idle { .. } => {}
            StreamData::MessageStart { message_id, .. } => {
                let _: *const String = message_id;
            }
            StreamData::MessageDelta { message_id, text, .. } => {
                let _: *const String = message_id;
                let _: *const String = text;
            }
            StreamData::Message { message_id, content, chunk_index, .. } => {
                let _: *const String = message_id;
                let _: *const String = content;
                let _: *const Option<u32> = chunk_index;
            }
            StreamData::ReasoningDelta { text, .. } => {
                let _: *const String = text;
            }
            StreamData::Reasoning { content, .. } => {
                let _: *const String = content;
            }
            StreamData::ToolStart {
                tool_call_id,
                tool_name,
                arguments,
                mcp_server,
                mcp_tool,
                ..
            } => {
                let _: *const String = tool_call_id;
                let _: *const String = tool_name;
                let _: *const Value = arguments;
                let _: *const Option<String> = mcp_server;
                let _: *const Option<String> = mcp_tool;
            }
            StreamData::ShellOutput { tool_call_id, stream, text, .. } => {
                let _: *const String = tool_call_id;
                let _: *const Option<String> = stream;
                let _: *const String = text;
            }
            StreamData::ToolComplete { tool_call_id, result, .. } => {
                let _: *const String = tool_call_id;
                let _: *const ToolRunResult = result;
            }
            StreamData::SubagentStarted { tool_call_id, agent_name, .. } => {
                let _: *const String = tool_call_id;
                let _: *const String = agent_name;
            }
            StreamData::SubagentEnded { tool_call_id, agent_name, error, .. } => {
                let _: *const String = tool_call_id;
                let _: *const String = agent_name;
                let _: *const Option<String> = error;
            }
            StreamData::McpServersLoaded { servers, .. } => {
                let _: *const Vec<RunMcpServer> = servers;
            }
            StreamData::ModelCallFailure { status_code, message, .. } => {
                let _: *const Option<u16> = status_code;
                let _: *const Option<String> = message;
            }
            StreamData::Error { error, .. } => {
                let _: *const RunError = error;
            }
            StreamData::Result { session_id, exit_code, usage, .. } => {
                let _: *const String = session_id;
                let _: *const i32 = exit_code;
                let _: *const Option<RunUsage> = usage;
            }
            StreamData::TaskComplete { summary, is_final, .. } => {
                let _: *const String = summary;
                let _: *const bool = is_final;
            }
            StreamData::Unknown => {}
            StreamData::Malformed { reason, .. } => {
                let _: *const String = reason;
            }
            _ => {}
        }
    }
    fn traits()
    where
        StreamData: Send + Sync + Debug + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: ToolRunResult) {
        let ToolRunResult {
            success,
            content,
            error_code,
            error_message,
            exit_code,
            ..
        } = &value;
        let _: *const bool = success;
        let _: *const Option<String> = content;
        let _: *const Option<String> = error_code;
        let _: *const Option<String> = error_message;
        let _: *const Option<i64> = exit_code;
    }
    fn traits()
    where
        ToolRunResult: Send + Sync + Debug + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: RunMcpServer) {
        let RunMcpServer { name, status, error, .. } = &value;
        let _: *const String = name;
        let _: *const String = status;
        let _: *const Option<String> = error;
    }
    fn traits()
    where
        RunMcpServer: Send + Sync + Debug + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: RunError) {
        let RunError { error_type, message, status_code, .. } = &value;
        let _: *const String = error_type;
        let _: *const String = message;
        let _: *const Option<u16> = status_code;
    }
    fn traits()
    where
        RunError: Send + Sync + Debug + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: RunUsage) {
        let RunUsage {
            premium_requests,
            api_duration_ms,
            session_duration_ms,
            lines_added,
            lines_removed,
            files_modified,
            ..
        } = &value;
        let _: *const f64 = premium_requests;
        let _: *const f64 = api_duration_ms;
        let _: *const f64 = session_duration_ms;
        let _: *const u64 = lines_added;
        let _: *const u64 = lines_removed;
        let _: *const Vec<PathBuf> = files_modified;
    }
    fn traits()
    where
        RunUsage: Send + Sync + Debug + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: Launch) {
        let Launch { program, args, env, cwd, stdin, session_id, .. } = &value;
        let _: *const PathBuf = program;
        let _: *const Vec<String> = args;
        let _: *const Map<String> = env;
        let _: *const Option<PathBuf> = cwd;
        let _: *const String = stdin;
        let _: *const Option<String> = session_id;
    }
    fn traits()
    where
        Launch: Send + Sync + Debug + Clone + PartialEq + Eq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn call_build_launch(prompt: &str, options: &LaunchOptions) -> Result<Launch> {
        build_launch(prompt, options)
    }
};
const _: () = {
    fn call_user_text(message: &str) -> &str {
        user_text(message)
    }
};
const _: () = {
    fn parts(value: PermissionPattern) {
        match &value {
            PermissionPattern::Shell { command } => {
                let _: *const Option<String> = command;
            }
            PermissionPattern::ShellPrefix { command } => {
                let _: *const String = command;
            }
            PermissionPattern::Write { path } => {
                let _: *const Option<String> = path;
            }
            PermissionPattern::Url { url } => {
                let _: *const Option<String> = url;
            }
            PermissionPattern::Mcp { server, tool } => {
                let _: *const String = server;
                let _: *const Option<String> = tool;
            }
            PermissionPattern::Read { path } => {
                let _: *const Option<String> = path;
            }
            _ => {}
        }
    }
    fn traits()
    where
        PermissionPattern: Send + Sync + Debug + Debug + Clone + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn call_parse_permission_patterns(text: &str) -> Result<Vec<PermissionPattern>> {
        parse_permission_patterns(text)
    }
};
const _: () = {
    fn parts(value: LaunchSession) {
        match &value {
            LaunchSession::Resume { id } => {
                let _: *const String = id;
            }
            LaunchSession::ResumeOrCreate { id } => {
                let _: *const String = id;
            }
            LaunchSession::Latest => {}
            LaunchSession::New => {}
            _ => {}
        }
    }
    fn traits()
    where
        LaunchSession: Send + Sync + Debug + Debug + Clone + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: LaunchTrust) {
        match &value {
            LaunchTrust::Saved => {}
            LaunchTrust::Hooks => {}
            LaunchTrust::Folder => {}
            LaunchTrust::FolderAndTools => {}
            _ => {}
        }
    }
    fn traits()
    where
        LaunchTrust: Send + Sync + Debug + Debug + Clone + Copy + Default + PartialEq
            + Eq + Hash + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: LaunchOptions) {
        let LaunchOptions {
            program,
            cwd,
            system_prompt,
            attachments,
            model,
            agent,
            session,
            session_name,
            trust,
            allow,
            deny,
            allow_all_tools,
            allow_all_paths,
            allow_all_urls,
            add_dirs,
            available_tools,
            excluded_tools,
            no_tools,
            mcp_config,
            mcp_config_files,
            disable_builtin_mcps,
            disable_streaming,
            env,
            extra_args,
            ..
        } = &value;
        let _: *const Option<PathBuf> = program;
        let _: *const Option<PathBuf> = cwd;
        let _: *const Option<String> = system_prompt;
        let _: *const Vec<PathBuf> = attachments;
        let _: *const Option<String> = model;
        let _: *const Option<String> = agent;
        let _: *const Option<LaunchSession> = session;
        let _: *const Option<String> = session_name;
        let _: *const LaunchTrust = trust;
        let _: *const Vec<PermissionPattern> = allow;
        let _: *const Vec<PermissionPattern> = deny;
        let _: *const bool = allow_all_tools;
        let _: *const bool = allow_all_paths;
        let _: *const bool = allow_all_urls;
        let _: *const Vec<PathBuf> = add_dirs;
        let _: *const Vec<String> = available_tools;
        let _: *const Vec<String> = excluded_tools;
        let _: *const bool = no_tools;
        let _: *const Option<McpConfig> = mcp_config;
        let _: *const Vec<PathBuf> = mcp_config_files;
        let _: *const bool = disable_builtin_mcps;
        let _: *const bool = disable_streaming;
        let _: *const Map<String> = env;
        let _: *const Vec<String> = extra_args;
    }
    fn traits()
    where
        LaunchOptions: Send + Sync + Debug + Clone + Default + PartialEq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: RunOutcome) {
        match &value {
            RunOutcome::Success => {}
            RunOutcome::StaleSession => {}
            RunOutcome::RateLimited => {}
            RunOutcome::QuotaExceeded => {}
            RunOutcome::Authentication => {}
            RunOutcome::Refused => {}
            RunOutcome::Failed => {}
            RunOutcome::QuietExit => {}
            RunOutcome::Incomplete => {}
            _ => {}
        }
    }
    fn traits()
    where
        RunOutcome: Send + Sync + Debug + Debug + Clone + Copy + Default + PartialEq + Eq
            + Hash + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: ToolRun) {
        let ToolRun {
            tool_call_id,
            tool_name,
            arguments,
            mcp_server,
            mcp_tool,
            agent_id,
            result,
            ..
        } = &value;
        let _: *const String = tool_call_id;
        let _: *const String = tool_name;
        let _: *const Value = arguments;
        let _: *const Option<String> = mcp_server;
        let _: *const Option<String> = mcp_tool;
        let _: *const Option<String> = agent_id;
        let _: *const Option<ToolRunResult> = result;
    }
    fn traits()
    where
        ToolRun: Send + Sync + Debug + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: RunSummary) {
        let RunSummary {
            outcome,
            failure,
            exit_code,
            session_id,
            prompt,
            answer,
            messages,
            tool_runs,
            denials,
            mcp_servers,
            error,
            usage,
            malformed_lines,
            truncated,
            ..
        } = &value;
        let _: *const RunOutcome = outcome;
        let _: *const Option<String> = failure;
        let _: *const Option<i32> = exit_code;
        let _: *const Option<String> = session_id;
        let _: *const Option<String> = prompt;
        let _: *const Option<String> = answer;
        let _: *const Vec<String> = messages;
        let _: *const Vec<ToolRun> = tool_runs;
        let _: *const Vec<ToolRun> = denials;
        let _: *const Vec<RunMcpServer> = mcp_servers;
        let _: *const Option<RunError> = error;
        let _: *const Option<RunUsage> = usage;
        let _: *const u64 = malformed_lines;
        let _: *const bool = truncated;
    }
    fn traits()
    where
        RunSummary: Send + Sync + Debug + Debug + Clone + Default + PartialEq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn traits()
    where
        RunOutcome: fmt::Display,
    {}
};
const _: () = {
    fn parts(value: Transcript) {
        let Transcript { .. } = &value;
    }
    fn traits()
    where
        Transcript: Send + Sync + Debug + Debug + Clone + Default,
    {}
};
const _: () = {
    trait Calls: Sized {
        fn call_new() -> Self;
        fn call_feed(&mut self, chunk: &[u8]) -> Result<Vec<StreamEvent>>;
        fn call_take_text(&mut self) -> String;
        fn call_tool_runs(&self) -> &[ToolRun];
        fn call_finish(&mut self, exit_code: Option<i32>, stderr: &str) -> RunSummary;
    }
    impl Calls for Transcript {
        fn call_new() -> Self {
            Self::new()
        }
        fn call_feed(&mut self, chunk: &[u8]) -> Result<Vec<StreamEvent>> {
            Self::feed(self, chunk)
        }
        fn call_take_text(&mut self) -> String {
            Self::take_text(self)
        }
        fn call_tool_runs(&self) -> &[ToolRun] {
            Self::tool_runs(self)
        }
        fn call_finish(&mut self, exit_code: Option<i32>, stderr: &str) -> RunSummary {
            Self::finish(self, exit_code, stderr)
        }
    }
};
const _: () = {
    fn call_printable(text: &str) -> String {
        printable(text)
    }
};
const _: () = {
    fn call_apply_install(plan: &InstallPlan) -> Result<InstallOutcome> {
        apply_install(plan)
    }
};
const _: () = {
    fn call_apply_install_observed(
        plan: &InstallPlan,
        observer: impl FnMut(&Path) -> Result<()>,
    ) -> Result<InstallOutcome> {
        apply_install_observed(plan, observer)
    }
};
const _: () = {
    fn call_plan_fixes(request: &FixRequest, options: &Options) -> Result<EditPlan> {
        plan_fixes(request, options)
    }
};
const _: () = {
    fn parts(value: MarketplaceRequest) {
        let MarketplaceRequest { dir, plugins, name, owner, data_folder, wait_ms, .. } = &value;
        let _: *const PathBuf = dir;
        let _: *const Vec<PathBuf> = plugins;
        let _: *const Option<String> = name;
        let _: *const Option<String> = owner;
        let _: *const Option<PathBuf> = data_folder;
        let _: *const u32 = wait_ms;
    }
    fn traits()
    where
        MarketplaceRequest: Send + Sync + Debug + Debug + Clone + PartialEq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    trait Calls: Sized {
        fn call_new(dir: impl Into<PathBuf>) -> Self;
    }
    impl Calls for MarketplaceRequest {
        fn call_new(dir: impl Into<PathBuf>) -> Self {
            Self::new(dir)
        }
    }
};
const _: () = {
    fn call_plan_marketplace(
        request: &MarketplaceRequest,
        options: &Options,
    ) -> Result<EditPlan> {
        plan_marketplace(request, options)
    }
};
const _: () = {
    fn parts(value: EditPlan) {
        let EditPlan {
            edits,
            changes,
            takes_effect,
            reason,
            fixed,
            diagnostics,
            target,
            ..
        } = &value;
        let _: *const Vec<FileEdit> = edits;
        let _: *const Vec<InstallChange> = changes;
        let _: *const bool = takes_effect;
        let _: *const Option<Reason> = reason;
        let _: *const Vec<Diagnostic> = fixed;
        let _: *const Vec<Diagnostic> = diagnostics;
        let _: *const Option<EditTarget> = target;
    }
    fn traits()
    where
        EditPlan: Send + Sync + Debug + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: EditTarget) {
        let EditTarget { project, user, wait_ms, .. } = &value;
        let _: *const Option<InstallTarget> = project;
        let _: *const Option<InstallTarget> = user;
        let _: *const u32 = wait_ms;
    }
    fn traits()
    where
        EditTarget: Send + Sync + Debug + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: EditRequest) {
        let EditRequest { dir, edit, layer, data_folder, wait_ms, .. } = &value;
        let _: *const PathBuf = dir;
        let _: *const ConfigEdit = edit;
        let _: *const Option<SettingsLayer> = layer;
        let _: *const Option<PathBuf> = data_folder;
        let _: *const u32 = wait_ms;
    }
    fn traits()
    where
        EditRequest: Send + Sync + Debug + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: FixRequest) {
        let FixRequest { dir, diagnostics, data_folder, wait_ms, .. } = &value;
        let _: *const PathBuf = dir;
        let _: *const Vec<Diagnostic> = diagnostics;
        let _: *const Option<PathBuf> = data_folder;
        let _: *const u32 = wait_ms;
    }
    fn traits()
    where
        FixRequest: Send + Sync + Debug + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: ConfigEdit) {
        match &value {
            ConfigEdit::SetSetting { key, value } => {
                let _: *const String = key;
                let _: *const Value = value;
            }
            ConfigEdit::UnsetSetting { key } => {
                let _: *const String = key;
            }
            ConfigEdit::TrustFolder { path } => {
                let _: *const PathBuf = path;
            }
            ConfigEdit::AddMarketplace { name, source } => {
                let _: *const String = name;
                let _: *const String = source;
            }
            ConfigEdit::AddDirectory { holds, path } => {
                let _: *const DirectoryKind = holds;
                let _: *const PathBuf = path;
            }
            ConfigEdit::SwitchSkill { name, enabled } => {
                let _: *const String = name;
                let _: *const bool = enabled;
            }
            ConfigEdit::SwitchHook { key, enabled } => {
                let _: *const String = key;
                let _: *const bool = enabled;
            }
            ConfigEdit::SwitchMcpServer { name, enabled } => {
                let _: *const String = name;
                let _: *const bool = enabled;
            }
            ConfigEdit::SwitchPlugin { id, enabled } => {
                let _: *const String = id;
                let _: *const bool = enabled;
            }
            _ => {}
        }
    }
    fn traits()
    where
        ConfigEdit: Send + Sync + Debug + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: DirectoryKind) {
        match &value {
            DirectoryKind::Skills => {}
            DirectoryKind::Agents => {}
            DirectoryKind::Instructions => {}
            DirectoryKind::Hooks => {}
            _ => {}
        }
    }
    fn traits()
    where
        DirectoryKind: Send + Sync + Debug + Debug + Clone + Copy + PartialEq + Eq + Hash
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    trait Calls: Sized {
        fn call_new(dir: impl Into<PathBuf>, edit: ConfigEdit) -> Self;
    }
    impl Calls for EditRequest {
        fn call_new(dir: impl Into<PathBuf>, edit: ConfigEdit) -> Self {
            Self::new(dir, edit)
        }
    }
};
const _: () = {
    trait Calls: Sized {
        fn call_new(
            dir: impl Into<PathBuf>,
            diagnostics: impl Into<Vec<Diagnostic>>,
        ) -> Self;
    }
    impl Calls for FixRequest {
        fn call_new(
            dir: impl Into<PathBuf>,
            diagnostics: impl Into<Vec<Diagnostic>>,
        ) -> Self {
            Self::new(dir, diagnostics)
        }
    }
};
const _: () = {
    fn call_plan_edit(request: &EditRequest, options: &Options) -> Result<EditPlan> {
        plan_edit(request, options)
    }
};
const _: () = {
    fn call_apply_edits(plan: &EditPlan) -> Result<InstallOutcome> {
        apply_edits(plan)
    }
};
const _: () = {
    fn parts(value: InstallPlan) {
        let InstallPlan { items, changes, blocked, diagnostics, request, target, .. } = &value;
        let _: *const Vec<InstallItem> = items;
        let _: *const Vec<InstallChange> = changes;
        let _: *const bool = blocked;
        let _: *const Vec<Diagnostic> = diagnostics;
        let _: *const InstallRequest = request;
        let _: *const InstallTarget = target;
    }
    fn traits()
    where
        InstallPlan: Send + Sync + Debug + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: InstallTarget) {
        let InstallTarget { root, copilot_folder, data_folder, cli_version, .. } = &value;
        let _: *const PathBuf = root;
        let _: *const PathBuf = copilot_folder;
        let _: *const PathBuf = data_folder;
        let _: *const CliVersion = cli_version;
    }
    fn traits()
    where
        InstallTarget: Send + Sync + Debug + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: InstallItem) {
        let InstallItem {
            kind,
            name,
            state,
            blocked,
            enabled,
            paths,
            live,
            reason,
            hides,
            diagnostics,
            owner,
            ..
        } = &value;
        let _: *const DeclarationKind = kind;
        let _: *const String = name;
        let _: *const InstallState = state;
        let _: *const bool = blocked;
        let _: *const bool = enabled;
        let _: *const Vec<PathBuf> = paths;
        let _: *const bool = live;
        let _: *const Option<Reason> = reason;
        let _: *const Vec<PathBuf> = hides;
        let _: *const Vec<Diagnostic> = diagnostics;
        let _: *const Option<String> = owner;
    }
    fn traits()
    where
        InstallItem: Send + Sync + Debug + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: InstallState) {
        match &value {
            InstallState::Current => {}
            InstallState::Unsupported => {}
            InstallState::Stale => {}
            InstallState::Missing => {}
            InstallState::Orphaned => {}
            InstallState::Edited => {}
            InstallState::Unmanaged => {}
            InstallState::Refused => {}
            InstallState::AlreadyRead => {}
            _ => {}
        }
    }
    fn traits()
    where
        InstallState: Send + Sync + Debug + Debug + Clone + Copy + PartialEq + Eq + Hash
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: InstallChange) {
        let InstallChange { action, path, before, after, diff, rollback, .. } = &value;
        let _: *const InstallAction = action;
        let _: *const PathBuf = path;
        let _: *const Option<String> = before;
        let _: *const Option<String> = after;
        let _: *const Option<String> = diff;
        let _: *const bool = rollback;
    }
    fn traits()
    where
        InstallChange: Send + Sync + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: InstallAction) {
        match &value {
            InstallAction::Create => {}
            InstallAction::Edit => {}
            InstallAction::Remove => {}
            _ => {}
        }
    }
    fn traits()
    where
        InstallAction: Send + Sync + Debug + Debug + Clone + Copy + PartialEq + Eq + Hash
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: InstallVerification) {
        let InstallVerification { clean, items, diagnostics, .. } = &value;
        let _: *const bool = clean;
        let _: *const Vec<InstallItem> = items;
        let _: *const Vec<Diagnostic> = diagnostics;
    }
    fn traits()
    where
        InstallVerification: Send + Sync + Debug + Debug + Clone + PartialEq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: InstallOutcome) {
        let InstallOutcome { changed, trash, recovered, .. } = &value;
        let _: *const Vec<PathBuf> = changed;
        let _: *const Option<PathBuf> = trash;
        let _: *const bool = recovered;
    }
    fn traits()
    where
        InstallOutcome: Send + Sync + Debug + Debug + Clone + PartialEq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn traits()
    where
        InstallState: fmt::Display,
        InstallAction: fmt::Display,
    {}
};
const _: () = {
    fn call_plan_install(
        request: &InstallRequest,
        options: &Options,
    ) -> Result<InstallPlan> {
        plan_install(request, options)
    }
};
const _: () = {
    fn call_verify_install(
        request: &InstallRequest,
        options: &Options,
    ) -> Result<InstallVerification> {
        verify_install(request, options)
    }
};
const _: () = {
    fn call_list_installed(
        dir: impl AsRef<Path>,
        scope: InstallScope,
        options: &Options,
    ) -> Result<Vec<InstallItem>> {
        list_installed(dir, scope, options)
    }
};
const _: () = {
    fn parts(value: InstallRequest) {
        let InstallRequest {
            dir,
            owner,
            declarations,
            scope,
            overwrite,
            partial,
            data_folder,
            wait_ms,
            keep_others,
            remove,
            servers_file,
            local_settings,
            allow_second_copy,
            ..
        } = &value;
        let _: *const PathBuf = dir;
        let _: *const String = owner;
        let _: *const Declarations = declarations;
        let _: *const InstallScope = scope;
        let _: *const bool = overwrite;
        let _: *const bool = partial;
        let _: *const Option<PathBuf> = data_folder;
        let _: *const u32 = wait_ms;
        let _: *const bool = keep_others;
        let _: *const Vec<ItemName> = remove;
        let _: *const ServersFile = servers_file;
        let _: *const bool = local_settings;
        let _: *const bool = allow_second_copy;
    }
    fn traits()
    where
        InstallRequest: Send + Sync + Debug + Debug + Clone + PartialEq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: ItemName) {
        let ItemName { kind, name, .. } = &value;
        let _: *const DeclarationKind = kind;
        let _: *const String = name;
    }
    fn traits()
    where
        ItemName: Send + Sync + Debug + Debug + Clone + PartialEq + Eq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: ServersFile) {
        match &value {
            ServersFile::Auto => {}
            ServersFile::Github => {}
            ServersFile::Root => {}
            _ => {}
        }
    }
    fn traits()
    where
        ServersFile: Send + Sync + Debug + Debug + Clone + Copy + Default + PartialEq
            + Eq + Hash + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    trait Calls: Sized {
        fn call_new(kind: DeclarationKind, name: impl Into<String>) -> Self;
    }
    impl Calls for ItemName {
        fn call_new(kind: DeclarationKind, name: impl Into<String>) -> Self {
            Self::new(kind, name)
        }
    }
};
const _: () = {
    trait Calls: Sized {
        fn call_new(
            dir: impl Into<PathBuf>,
            owner: impl Into<String>,
            declarations: Declarations,
        ) -> Self;
    }
    impl Calls for InstallRequest {
        fn call_new(
            dir: impl Into<PathBuf>,
            owner: impl Into<String>,
            declarations: Declarations,
        ) -> Self {
            Self::new(dir, owner, declarations)
        }
    }
};
const _: () = {
    fn call_merge_declarations(
        sets: impl IntoIterator<Item = Declarations>,
    ) -> Declarations {
        merge_declarations(sets)
    }
};
const _: () = {
    fn parts(value: DeclarationFormat) {
        match &value {
            DeclarationFormat::Kendex => {}
            DeclarationFormat::ClaudeAgents => {}
            DeclarationFormat::ClaudeHooks => {}
            DeclarationFormat::ClaudeMcp => {}
            DeclarationFormat::VscodeMcp => {}
            DeclarationFormat::Copilot => {}
            DeclarationFormat::VscodePrompts => {}
            _ => {}
        }
    }
    fn traits()
    where
        DeclarationFormat: Send + Sync + Debug + Debug + Clone + Copy + PartialEq + Eq
            + Hash + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn call_read_declarations(
        path: impl AsRef<Path>,
        format: DeclarationFormat,
    ) -> Result<Declarations> {
        read_declarations(path, format)
    }
};
const _: () = {
    fn parts(value: ConfigKind) {
        match &value {
            ConfigKind::Skill => {}
            ConfigKind::Command => {}
            ConfigKind::Agent => {}
            ConfigKind::Instructions => {}
            ConfigKind::Hooks => {}
            ConfigKind::Settings => {}
            ConfigKind::CliConfig => {}
            ConfigKind::Permissions => {}
            ConfigKind::McpServers => {}
            ConfigKind::LspServers => {}
            ConfigKind::Extension => {}
            ConfigKind::Plugin => {}
            ConfigKind::Marketplace => {}
            ConfigKind::AllowedModels => {}
            ConfigKind::Policy => {}
            _ => {}
        }
    }
    fn traits()
    where
        ConfigKind: Send + Sync + Debug + Debug + Clone + Copy + PartialEq + Eq
            + PartialOrd + Ord + Hash + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn traits()
    where
        ConfigKind: fmt::Display,
    {}
};
const _: () = {
    fn call_mask_secrets(path: impl AsRef<Path>, text: &str) -> Option<String> {
        mask_secrets(path, text)
    }
};
const _: () = {
    fn parts(value: Agent) {
        let Agent {
            description,
            name,
            tools,
            model,
            model_policy,
            reasoning_effort,
            include_custom_instructions,
            user_invocable,
            disable_model_invocation,
            infer,
            deferred_tool_loading,
            strict_tools_list,
            skills,
            mcp_servers,
            hooks,
            github,
            extra,
            body,
            ..
        } = &value;
        let _: *const String = description;
        let _: *const Option<String> = name;
        let _: *const Option<Vec<String>> = tools;
        let _: *const Vec<String> = model;
        let _: *const Option<ModelPolicy> = model_policy;
        let _: *const Option<String> = reasoning_effort;
        let _: *const Option<bool> = include_custom_instructions;
        let _: *const Option<bool> = user_invocable;
        let _: *const Option<bool> = disable_model_invocation;
        let _: *const Option<bool> = infer;
        let _: *const Option<bool> = deferred_tool_loading;
        let _: *const Option<bool> = strict_tools_list;
        let _: *const Option<Vec<String>> = skills;
        let _: *const Option<Map<McpServer>> = mcp_servers;
        let _: *const Option<Hooks> = hooks;
        let _: *const Option<Map> = github;
        let _: *const Map = extra;
        let _: *const String = body;
    }
    fn traits()
    where
        Agent: Send + Sync + Debug + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: ModelPolicy) {
        match &value {
            ModelPolicy::Preferred => {}
            ModelPolicy::Required => {}
            _ => {}
        }
    }
    fn traits()
    where
        ModelPolicy: Send + Sync + Debug + Debug + Clone + Copy + PartialEq + Eq + Hash
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn traits()
    where
        ModelPolicy: fmt::Display,
    {}
};
const _: () = {
    trait Calls: Sized {
        fn call_new(description: impl Into<String>, body: impl Into<String>) -> Self;
    }
    impl Calls for Agent {
        fn call_new(description: impl Into<String>, body: impl Into<String>) -> Self {
            Self::new(description, body)
        }
    }
};
const _: () = {
    fn call_parse_agent(text: &str) -> Parsed<Agent> {
        parse_agent(text)
    }
};
const _: () = {
    fn call_write_agent(agent: &Agent) -> String {
        write_agent(agent)
    }
};
const _: () = {
    fn parts(value: AllowedModels) {
        let AllowedModels { patterns, fallback, .. } = &value;
        let _: *const Vec<String> = patterns;
        let _: *const String = fallback;
    }
    fn traits()
    where
        AllowedModels: Send + Sync + Debug + Debug + Clone + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    trait Calls: Sized {
        fn call_new(patterns: Vec<String>, fallback: impl Into<String>) -> Self;
    }
    impl Calls for AllowedModels {
        fn call_new(patterns: Vec<String>, fallback: impl Into<String>) -> Self {
            Self::new(patterns, fallback)
        }
    }
};
const _: () = {
    fn call_parse_allowed_models(text: &str) -> Parsed<AllowedModels> {
        parse_allowed_models(text)
    }
};
const _: () = {
    fn call_write_allowed_models(models: &AllowedModels) -> String {
        write_allowed_models(models)
    }
};
const _: () = {
    fn parts(value: PluginCatalog) {
        let PluginCatalog { name, owner, metadata, plugins, extra, .. } = &value;
        let _: *const String = name;
        let _: *const Map = owner;
        let _: *const Option<Map> = metadata;
        let _: *const Vec<CatalogEntry> = plugins;
        let _: *const Map = extra;
    }
    fn traits()
    where
        PluginCatalog: Send + Sync + Debug + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: CatalogEntry) {
        let CatalogEntry { name, source, manifest, .. } = &value;
        let _: *const String = name;
        let _: *const Value = source;
        let _: *const PluginManifest = manifest;
    }
    fn traits()
    where
        CatalogEntry: Send + Sync + Debug + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    trait Calls: Sized {
        fn call_new(name: impl Into<String>, owner: impl Into<String>) -> Self;
    }
    impl Calls for PluginCatalog {
        fn call_new(name: impl Into<String>, owner: impl Into<String>) -> Self {
            Self::new(name, owner)
        }
    }
};
const _: () = {
    trait Calls: Sized {
        fn call_new(name: impl Into<String>, source: impl Into<Value>) -> Self;
    }
    impl Calls for CatalogEntry {
        fn call_new(name: impl Into<String>, source: impl Into<Value>) -> Self {
            Self::new(name, source)
        }
    }
};
const _: () = {
    fn call_parse_plugin_catalog(text: &str) -> Parsed<PluginCatalog> {
        parse_plugin_catalog(text)
    }
};
const _: () = {
    fn call_write_plugin_catalog(catalog: &PluginCatalog) -> String {
        write_plugin_catalog(catalog)
    }
};
const _: () = {
    fn parts(value: HookFile) {
        let HookFile { disable_all_hooks, hooks, extra, .. } = &value;
        let _: *const Option<bool> = disable_all_hooks;
        let _: *const Hooks = hooks;
        let _: *const Map = extra;
    }
    fn traits()
    where
        HookFile: Send + Sync + Debug + Debug + Clone + Default + PartialEq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: Hooks) {
        let Hooks { events, extra, .. } = &value;
        let _: *const Vec<EventHooks> = events;
        let _: *const Map = extra;
    }
    fn traits()
    where
        Hooks: Send + Sync + Debug + Clone + Default + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: EventHooks) {
        let EventHooks { event, spelling, entries, .. } = &value;
        let _: *const HookEvent = event;
        let _: *const EventSpelling = spelling;
        let _: *const Vec<HookEntry> = entries;
    }
    fn traits()
    where
        EventHooks: Send + Sync + Debug + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: HookEntry) {
        match &value {
            HookEntry::Command(field_0) => {
                let _: *const CommandHook = field_0;
            }
            HookEntry::Http(field_0) => {
                let _: *const HttpHook = field_0;
            }
            HookEntry::Prompt(field_0) => {
                let _: *const PromptHook = field_0;
            }
            HookEntry::Group(field_0) => {
                let _: *const HookGroup = field_0;
            }
            HookEntry::Skipped(field_0) => {
                let _: *const SkippedHook = field_0;
            }
            _ => {}
        }
    }
    fn traits()
    where
        HookEntry: Send + Sync + Debug + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: CommandHook) {
        let CommandHook {
            bash,
            powershell,
            command,
            linux,
            osx,
            windows,
            exec,
            args,
            cwd,
            env,
            matcher,
            timeout_sec,
            timeout,
            extra,
            ..
        } = &value;
        let _: *const Option<String> = bash;
        let _: *const Option<String> = powershell;
        let _: *const Option<String> = command;
        let _: *const Option<String> = linux;
        let _: *const Option<String> = osx;
        let _: *const Option<String> = windows;
        let _: *const Option<String> = exec;
        let _: *const Option<Vec<String>> = args;
        let _: *const Option<String> = cwd;
        let _: *const Option<Map<String>> = env;
        let _: *const Option<String> = matcher;
        let _: *const Option<f64> = timeout_sec;
        let _: *const Option<f64> = timeout;
        let _: *const Map = extra;
    }
    fn traits()
    where
        CommandHook: Send + Sync + Debug + Clone + Default + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: HttpHook) {
        let HttpHook {
            url,
            headers,
            allowed_env_vars,
            matcher,
            timeout_sec,
            timeout,
            extra,
            ..
        } = &value;
        let _: *const String = url;
        let _: *const Option<Map<String>> = headers;
        let _: *const Option<Vec<String>> = allowed_env_vars;
        let _: *const Option<String> = matcher;
        let _: *const Option<f64> = timeout_sec;
        let _: *const Option<f64> = timeout;
        let _: *const Map = extra;
    }
    fn traits()
    where
        HttpHook: Send + Sync + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: PromptHook) {
        let PromptHook { prompt, extra, .. } = &value;
        let _: *const String = prompt;
        let _: *const Map = extra;
    }
    fn traits()
    where
        PromptHook: Send + Sync + Debug + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: HookGroup) {
        let HookGroup { matcher, hooks, extra, .. } = &value;
        let _: *const Option<String> = matcher;
        let _: *const Vec<HookEntry> = hooks;
        let _: *const Map = extra;
    }
    fn traits()
    where
        HookGroup: Send + Sync + Debug + Debug + Clone + Default + PartialEq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: SkippedHook) {
        let SkippedHook { value, .. } = &value;
        let _: *const Value = value;
    }
    fn traits()
    where
        SkippedHook: Send + Sync + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    trait Calls: Sized {
        fn call_new(event: HookEvent, entries: Vec<HookEntry>) -> Self;
    }
    impl Calls for EventHooks {
        fn call_new(event: HookEvent, entries: Vec<HookEntry>) -> Self {
            Self::new(event, entries)
        }
    }
};
const _: () = {
    trait Calls: Sized {
        fn call_new(bash: impl Into<String>) -> Self;
    }
    impl Calls for CommandHook {
        fn call_new(bash: impl Into<String>) -> Self {
            Self::new(bash)
        }
    }
};
const _: () = {
    trait Calls: Sized {
        fn call_new(url: impl Into<String>) -> Self;
    }
    impl Calls for HttpHook {
        fn call_new(url: impl Into<String>) -> Self {
            Self::new(url)
        }
    }
};
const _: () = {
    trait Calls: Sized {
        fn call_new(prompt: impl Into<String>) -> Self;
    }
    impl Calls for PromptHook {
        fn call_new(prompt: impl Into<String>) -> Self {
            Self::new(prompt)
        }
    }
};
const _: () = {
    fn call_parse_hook_file(text: &str) -> Parsed<HookFile> {
        parse_hook_file(text)
    }
};
const _: () = {
    fn call_write_hook_file(file: &HookFile) -> String {
        write_hook_file(file)
    }
};
const _: () = {
    fn parts(value: Instruction) {
        let Instruction {
            description,
            apply_to,
            paths,
            exclude_agent,
            extra,
            body,
            ..
        } = &value;
        let _: *const Option<String> = description;
        let _: *const Option<Vec<String>> = apply_to;
        let _: *const Option<Vec<String>> = paths;
        let _: *const Option<Vec<String>> = exclude_agent;
        let _: *const Map = extra;
        let _: *const String = body;
    }
    fn traits()
    where
        Instruction: Send + Sync + Debug + Debug + Clone + Default + PartialEq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    trait Calls: Sized {
        fn call_new(body: impl Into<String>) -> Self;
    }
    impl Calls for Instruction {
        fn call_new(body: impl Into<String>) -> Self {
            Self::new(body)
        }
    }
};
const _: () = {
    fn call_parse_instruction(text: &str) -> Parsed<Instruction> {
        parse_instruction(text)
    }
};
const _: () = {
    fn call_write_instruction(instruction: &Instruction) -> String {
        write_instruction(instruction)
    }
};
const _: () = {
    fn parts(value: LspConfig) {
        let LspConfig { servers, extra, .. } = &value;
        let _: *const Map<LspServer> = servers;
        let _: *const Map = extra;
    }
    fn traits()
    where
        LspConfig: Send + Sync + Debug + Clone + Default + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: LspConfigPlace) {
        match &value {
            LspConfigPlace::Project => {}
            LspConfigPlace::User => {}
            _ => {}
        }
    }
    fn traits()
    where
        LspConfigPlace: Send + Sync + Debug + Debug + Clone + Copy + Default + PartialEq
            + Eq + Hash + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: LspServer) {
        let LspServer {
            command,
            args,
            bash,
            powershell,
            env,
            cwd,
            root_uri,
            file_extensions,
            initialization_options,
            disabled,
            extra,
            ..
        } = &value;
        let _: *const Option<String> = command;
        let _: *const Option<Vec<String>> = args;
        let _: *const Option<String> = bash;
        let _: *const Option<String> = powershell;
        let _: *const Option<Map<String>> = env;
        let _: *const Option<String> = cwd;
        let _: *const Option<String> = root_uri;
        let _: *const Option<Map<String>> = file_extensions;
        let _: *const Option<Value> = initialization_options;
        let _: *const Option<bool> = disabled;
        let _: *const Map = extra;
    }
    fn traits()
    where
        LspServer: Send + Sync + Debug + Clone + Default + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    trait Calls: Sized {
        fn call_new(
            command: impl Into<String>,
            args: Vec<String>,
            file_extensions: Map<String>,
        ) -> Self;
    }
    impl Calls for LspServer {
        fn call_new(
            command: impl Into<String>,
            args: Vec<String>,
            file_extensions: Map<String>,
        ) -> Self {
            Self::new(command, args, file_extensions)
        }
    }
};
const _: () = {
    fn call_parse_lsp_config(text: &str, place: LspConfigPlace) -> Parsed<LspConfig> {
        parse_lsp_config(text, place)
    }
};
const _: () = {
    fn call_write_lsp_config(config: &LspConfig) -> String {
        write_lsp_config(config)
    }
};
const _: () = {
    fn parts(value: McpConfig) {
        let McpConfig { servers, skipped, extra, .. } = &value;
        let _: *const Map<McpServer> = servers;
        let _: *const Map = skipped;
        let _: *const Map = extra;
    }
    fn traits()
    where
        McpConfig: Send + Sync + Debug + Clone + Default + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: McpConfigPlace) {
        match &value {
            McpConfigPlace::Project => {}
            McpConfigPlace::User => {}
            McpConfigPlace::Plugin => {}
            McpConfigPlace::Flag => {}
            _ => {}
        }
    }
    fn traits()
    where
        McpConfigPlace: Send + Sync + Debug + Debug + Clone + Copy + Default + PartialEq
            + Eq + Hash + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: McpTransport) {
        match &value {
            McpTransport::Stdio => {}
            McpTransport::Http => {}
            McpTransport::Sse => {}
            _ => {}
        }
    }
    fn traits()
    where
        McpTransport: Send + Sync + Debug + Debug + Clone + Copy + Default + PartialEq
            + Eq + Hash + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: McpServer) {
        let McpServer {
            transport,
            declared_type,
            command,
            args,
            env,
            cwd,
            url,
            headers,
            tools,
            timeout,
            disabled,
            extra,
            ..
        } = &value;
        let _: *const McpTransport = transport;
        let _: *const Option<String> = declared_type;
        let _: *const Option<String> = command;
        let _: *const Option<Vec<String>> = args;
        let _: *const Option<Map<String>> = env;
        let _: *const Option<String> = cwd;
        let _: *const Option<String> = url;
        let _: *const Option<Map<String>> = headers;
        let _: *const Option<Vec<String>> = tools;
        let _: *const Option<u64> = timeout;
        let _: *const Option<bool> = disabled;
        let _: *const Map = extra;
    }
    fn traits()
    where
        McpServer: Send + Sync + Debug + Clone + Default + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn traits()
    where
        McpTransport: fmt::Display,
        McpConfigPlace: fmt::Display,
    {}
};
const _: () = {
    trait Calls: Sized {
        fn call_stdio(command: impl Into<String>, args: Vec<String>) -> Self;
        fn call_http(url: impl Into<String>) -> Self;
        fn call_sse(url: impl Into<String>) -> Self;
    }
    impl Calls for McpServer {
        fn call_stdio(command: impl Into<String>, args: Vec<String>) -> Self {
            Self::stdio(command, args)
        }
        fn call_http(url: impl Into<String>) -> Self {
            Self::http(url)
        }
        fn call_sse(url: impl Into<String>) -> Self {
            Self::sse(url)
        }
    }
};
const _: () = {
    fn call_parse_mcp_config(text: &str, place: McpConfigPlace) -> Parsed<McpConfig> {
        parse_mcp_config(text, place)
    }
};
const _: () = {
    fn call_write_mcp_config(config: &McpConfig) -> String {
        write_mcp_config(config)
    }
};
const _: () = {
    fn parts<T>(value: Parsed<T>) {
        let Parsed { value, diagnostics, .. } = &value;
        let _: *const Option<T> = value;
        let _: *const Vec<Diagnostic> = diagnostics;
    }
    fn traits()
    where
        Parsed<
            String,
        >: Send + Sync + Debug + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: PluginManifest) {
        let PluginManifest {
            schema,
            name,
            version,
            description,
            skills,
            commands,
            agents,
            hooks_path,
            hooks,
            mcp_servers_path,
            mcp_servers,
            extra,
            ..
        } = &value;
        let _: *const Option<String> = schema;
        let _: *const Option<String> = name;
        let _: *const Option<String> = version;
        let _: *const Option<String> = description;
        let _: *const Option<Vec<String>> = skills;
        let _: *const Option<Vec<String>> = commands;
        let _: *const Option<Vec<String>> = agents;
        let _: *const Option<String> = hooks_path;
        let _: *const Option<Hooks> = hooks;
        let _: *const Option<String> = mcp_servers_path;
        let _: *const Option<Map<McpServer>> = mcp_servers;
        let _: *const Map = extra;
    }
    fn traits()
    where
        PluginManifest: Send + Sync + Debug + Debug + Clone + Default + PartialEq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    trait Calls: Sized {
        fn call_new(name: impl Into<String>) -> Self;
    }
    impl Calls for PluginManifest {
        fn call_new(name: impl Into<String>) -> Self {
            Self::new(name)
        }
    }
};
const _: () = {
    fn call_parse_plugin_manifest(text: &str) -> Parsed<PluginManifest> {
        parse_plugin_manifest(text)
    }
};
const _: () = {
    fn call_write_plugin_manifest(manifest: &PluginManifest) -> String {
        write_plugin_manifest(manifest)
    }
};
const _: () = {
    fn parts(value: SavedPermissions) {
        let SavedPermissions { locations, extra, .. } = &value;
        let _: *const Map<SavedLocation> = locations;
        let _: *const Map = extra;
    }
    fn traits()
    where
        SavedPermissions: Send + Sync + Debug + Debug + Clone + Default + PartialEq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: SavedLocation) {
        let SavedLocation { tool_approvals, allowed_directories, extra, .. } = &value;
        let _: *const Vec<SavedApproval> = tool_approvals;
        let _: *const Vec<String> = allowed_directories;
        let _: *const Map = extra;
    }
    fn traits()
    where
        SavedLocation: Send + Sync + Debug + Debug + Clone + Default + PartialEq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: SavedApproval) {
        let SavedApproval {
            kind,
            command_identifiers,
            server_name,
            tool_name,
            extra,
            ..
        } = &value;
        let _: *const String = kind;
        let _: *const Vec<String> = command_identifiers;
        let _: *const Option<String> = server_name;
        let _: *const Option<String> = tool_name;
        let _: *const Map = extra;
    }
    fn traits()
    where
        SavedApproval: Send + Sync + Debug + Debug + Clone + Default + PartialEq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn call_parse_saved_permissions(text: &str) -> Parsed<SavedPermissions> {
        parse_saved_permissions(text)
    }
};
const _: () = {
    fn call_write_saved_permissions(saved: &SavedPermissions) -> String {
        write_saved_permissions(saved)
    }
};
const _: () = {
    fn parts(value: SettingsFile) {
        let SettingsFile { layer, path, text, .. } = &value;
        let _: *const SettingsLayer = layer;
        let _: *const PathBuf = path;
        let _: *const String = text;
    }
    fn traits()
    where
        SettingsFile: Send + Sync + Debug + Clone + PartialEq + Eq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: MergedSettings) {
        let MergedSettings { values, diagnostics, .. } = &value;
        let _: *const Map<MergedSetting> = values;
        let _: *const Vec<Diagnostic> = diagnostics;
    }
    fn traits()
    where
        MergedSettings: Send + Sync + Debug + Debug + Clone + Default + PartialEq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: MergedSetting) {
        let MergedSetting { value, layer, path, span, parts, overridden, .. } = &value;
        let _: *const Value = value;
        let _: *const SettingsLayer = layer;
        let _: *const PathBuf = path;
        let _: *const Span = span;
        let _: *const Vec<SettingPart> = parts;
        let _: *const Vec<SettingPart> = overridden;
    }
    fn traits()
    where
        MergedSetting: Send + Sync + Debug + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: SettingPart) {
        let SettingPart { name, value, layer, path, span, .. } = &value;
        let _: *const Option<String> = name;
        let _: *const Value = value;
        let _: *const SettingsLayer = layer;
        let _: *const PathBuf = path;
        let _: *const Span = span;
    }
    fn traits()
    where
        SettingPart: Send + Sync + Debug + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: MergeOptions) {
        let MergeOptions { mode, cli_version, .. } = &value;
        let _: *const Mode = mode;
        let _: *const CliVersion = cli_version;
    }
    fn traits()
    where
        MergeOptions: Send + Sync + Debug + Debug + Clone + Default + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    trait Calls: Sized {
        fn call_new(
            layer: SettingsLayer,
            path: impl Into<PathBuf>,
            text: impl Into<String>,
        ) -> Self;
    }
    impl Calls for SettingsFile {
        fn call_new(
            layer: SettingsLayer,
            path: impl Into<PathBuf>,
            text: impl Into<String>,
        ) -> Self {
            Self::new(layer, path, text)
        }
    }
};
const _: () = {
    fn call_merge_settings(
        files: &[SettingsFile],
        options: &MergeOptions,
    ) -> MergedSettings {
        merge_settings(files, options)
    }
};
const _: () = {
    fn parts(value: SettingsLayer) {
        match &value {
            SettingsLayer::User => {}
            SettingsLayer::LegacyConfig => {}
            SettingsLayer::ClaudeShared => {}
            SettingsLayer::ClaudeLocal => {}
            SettingsLayer::Shared => {}
            SettingsLayer::Local => {}
            _ => {}
        }
    }
    fn traits()
    where
        SettingsLayer: Send + Sync + Debug + Debug + Clone + Copy + PartialEq + Eq
            + PartialOrd + Ord + Hash + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: Settings) {
        let Settings {
            model,
            model_provider_id,
            auto_tier,
            effort_level,
            context_tier,
            merge_strategy,
            include_co_authored_by,
            respect_gitignore,
            company_announcements,
            denied_urls,
            disabled_skills,
            disabled_mcp_servers,
            enabled_mcp_servers,
            enabled_plugins,
            extra_known_marketplaces,
            skill_directories,
            agent_directories,
            instruction_directories,
            hook_directories,
            ignored_skills_locations,
            disabled_hooks,
            disable_all_hooks,
            hooks,
            extra,
            ..
        } = &value;
        let _: *const Option<String> = model;
        let _: *const Option<String> = model_provider_id;
        let _: *const Option<String> = auto_tier;
        let _: *const Option<String> = effort_level;
        let _: *const Option<String> = context_tier;
        let _: *const Option<String> = merge_strategy;
        let _: *const Option<bool> = include_co_authored_by;
        let _: *const Option<bool> = respect_gitignore;
        let _: *const Option<Vec<String>> = company_announcements;
        let _: *const Option<Vec<String>> = denied_urls;
        let _: *const Option<Vec<String>> = disabled_skills;
        let _: *const Option<Vec<String>> = disabled_mcp_servers;
        let _: *const Option<Vec<String>> = enabled_mcp_servers;
        let _: *const Option<Map<bool>> = enabled_plugins;
        let _: *const Option<Map> = extra_known_marketplaces;
        let _: *const Option<Vec<String>> = skill_directories;
        let _: *const Option<Vec<String>> = agent_directories;
        let _: *const Option<Vec<String>> = instruction_directories;
        let _: *const Option<Vec<String>> = hook_directories;
        let _: *const Option<Vec<String>> = ignored_skills_locations;
        let _: *const Option<Vec<String>> = disabled_hooks;
        let _: *const Option<bool> = disable_all_hooks;
        let _: *const Option<Hooks> = hooks;
        let _: *const Map = extra;
    }
    fn traits()
    where
        Settings: Send + Sync + Debug + Debug + Clone + Default + PartialEq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn traits()
    where
        SettingsLayer: fmt::Display,
    {}
};
const _: () = {
    fn call_parse_settings(text: &str, layer: SettingsLayer) -> Parsed<Settings> {
        parse_settings(text, layer)
    }
};
const _: () = {
    fn call_write_settings(settings: &Settings) -> String {
        write_settings(settings)
    }
};
const _: () = {
    fn parts(value: Skill) {
        let Skill {
            name,
            description,
            argument_hint,
            allowed_tools,
            user_invocable,
            disable_model_invocation,
            extra,
            body,
            ..
        } = &value;
        let _: *const Option<String> = name;
        let _: *const Option<String> = description;
        let _: *const Option<String> = argument_hint;
        let _: *const Option<Vec<String>> = allowed_tools;
        let _: *const Option<bool> = user_invocable;
        let _: *const Option<bool> = disable_model_invocation;
        let _: *const Map = extra;
        let _: *const String = body;
    }
    fn traits()
    where
        Skill: Send + Sync + Debug + Debug + Clone + Default + PartialEq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    trait Calls: Sized {
        fn call_new(
            name: impl Into<String>,
            description: impl Into<String>,
            body: impl Into<String>,
        ) -> Self;
    }
    impl Calls for Skill {
        fn call_new(
            name: impl Into<String>,
            description: impl Into<String>,
            body: impl Into<String>,
        ) -> Self {
            Self::new(name, description, body)
        }
    }
};
const _: () = {
    fn call_parse_skill(text: &str) -> Parsed<Skill> {
        parse_skill(text)
    }
};
const _: () = {
    fn call_parse_command(text: &str) -> Parsed<Skill> {
        parse_command(text)
    }
};
const _: () = {
    fn call_write_skill(skill: &Skill) -> String {
        write_skill(skill)
    }
};
const _: () = {
    fn call_render_agent(agent: &AgentDeclaration, options: &RenderOptions) -> Rendered {
        render_agent(agent, options)
    }
};
const _: () = {
    fn parts(value: DeclarationKind) {
        match &value {
            DeclarationKind::Agent => {}
            DeclarationKind::Skill => {}
            DeclarationKind::Hook => {}
            DeclarationKind::McpServer => {}
            DeclarationKind::BuiltInMcpServer => {}
            DeclarationKind::Plugin => {}
            DeclarationKind::Command => {}
            DeclarationKind::PiExtension => {}
            DeclarationKind::OutputStyle => {}
            DeclarationKind::Instructions => {}
            DeclarationKind::LspServer => {}
            DeclarationKind::Extension => {}
            DeclarationKind::Manifest => {}
            _ => {}
        }
    }
    fn traits()
    where
        DeclarationKind: Send + Sync + Debug + Debug + Clone + Copy + PartialEq + Eq
            + PartialOrd + Ord + Hash + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: InstallSupport) {
        match &value {
            InstallSupport::Managed => {}
            InstallSupport::Toggle => {}
            InstallSupport::Unsupported => {}
            _ => {}
        }
    }
    fn traits()
    where
        InstallSupport: Send + Sync + Debug + Debug + Clone + Copy + PartialEq + Eq
            + Hash + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: InstallCapability) {
        let InstallCapability { kind, scope, support, paths, key, .. } = &value;
        let _: *const DeclarationKind = kind;
        let _: *const InstallScope = scope;
        let _: *const InstallSupport = support;
        let _: *const Vec<String> = paths;
        let _: *const Option<String> = key;
    }
    fn traits()
    where
        InstallCapability: Send + Sync + Debug + Debug + Clone + PartialEq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn traits()
    where
        DeclarationKind: fmt::Display,
        InstallSupport: fmt::Display,
    {}
};
const _: () = {
    fn call_install_capabilities() -> Vec<InstallCapability> {
        install_capabilities()
    }
};
const _: () = {
    fn call_skip_under_copilot(command: &str) -> String {
        skip_under_copilot(command)
    }
};
const _: () = {
    fn parts(value: Declarations) {
        let Declarations {
            agents,
            skills,
            hooks,
            mcp_servers,
            built_in_mcp_servers,
            plugins,
            model_bindings,
            unusable,
            diagnostics,
            native,
            manifest,
            sources,
            ..
        } = &value;
        let _: *const Vec<AgentDeclaration> = agents;
        let _: *const Vec<SkillDeclaration> = skills;
        let _: *const Vec<HookDeclaration> = hooks;
        let _: *const Vec<McpServerDeclaration> = mcp_servers;
        let _: *const Map<bool> = built_in_mcp_servers;
        let _: *const Map<bool> = plugins;
        let _: *const Map<String> = model_bindings;
        let _: *const Vec<UnusableDeclaration> = unusable;
        let _: *const Vec<Diagnostic> = diagnostics;
        let _: *const Vec<NativeDeclaration> = native;
        let _: *const Option<PluginManifest> = manifest;
        let _: *const Vec<DeclarationSource> = sources;
    }
    fn traits()
    where
        Declarations: Send + Sync + Debug + Debug + Clone + Default + PartialEq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: NativeDeclaration) {
        let NativeDeclaration { kind, name, files, entry, enabled, .. } = &value;
        let _: *const DeclarationKind = kind;
        let _: *const String = name;
        let _: *const Vec<InstallFile> = files;
        let _: *const Option<Value> = entry;
        let _: *const bool = enabled;
    }
    fn traits()
    where
        NativeDeclaration: Send + Sync + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: DeclarationSource) {
        let DeclarationSource { kind, name, path, .. } = &value;
        let _: *const DeclarationKind = kind;
        let _: *const String = name;
        let _: *const PathBuf = path;
    }
    fn traits()
    where
        DeclarationSource: Send + Sync + Debug + Debug + Clone + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: UnusableDeclaration) {
        let UnusableDeclaration { kind, name, cause, .. } = &value;
        let _: *const DeclarationKind = kind;
        let _: *const String = name;
        let _: *const Option<Diagnostic> = cause;
    }
    fn traits()
    where
        UnusableDeclaration: Send + Sync + Debug + Debug + Clone + PartialEq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: AgentDeclaration) {
        let AgentDeclaration {
            name,
            description,
            body,
            model,
            allow_tools,
            deny_tools,
            skills,
            hooks,
            enabled,
            ..
        } = &value;
        let _: *const String = name;
        let _: *const String = description;
        let _: *const String = body;
        let _: *const Option<String> = model;
        let _: *const Option<Vec<String>> = allow_tools;
        let _: *const Vec<String> = deny_tools;
        let _: *const Vec<String> = skills;
        let _: *const Vec<HookDeclaration> = hooks;
        let _: *const bool = enabled;
    }
    fn traits()
    where
        AgentDeclaration: Send + Sync + Debug + Debug + Clone + PartialEq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: HookDeclaration) {
        let HookDeclaration { name, registrations, script, description, enabled, .. } = &value;
        let _: *const String = name;
        let _: *const Vec<HookRegistration> = registrations;
        let _: *const Option<String> = script;
        let _: *const Option<String> = description;
        let _: *const bool = enabled;
    }
    fn traits()
    where
        HookDeclaration: Send + Sync + Debug + Debug + Clone + PartialEq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: HookRegistration) {
        let HookRegistration {
            event,
            matcher,
            command,
            powershell,
            timeout_sec,
            env,
            spelling,
            claude,
            ..
        } = &value;
        let _: *const String = event;
        let _: *const Option<String> = matcher;
        let _: *const Option<String> = command;
        let _: *const Option<String> = powershell;
        let _: *const Option<u32> = timeout_sec;
        let _: *const Map<String> = env;
        let _: *const EventSpelling = spelling;
        let _: *const Option<ClaudeHook> = claude;
    }
    fn traits()
    where
        HookRegistration: Send + Sync + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: ClaudeHook) {
        let ClaudeHook { condition, args, background, never_approve, .. } = &value;
        let _: *const Option<String> = condition;
        let _: *const Option<Vec<String>> = args;
        let _: *const bool = background;
        let _: *const Vec<String> = never_approve;
    }
    fn traits()
    where
        ClaudeHook: Send + Sync + Debug + Debug + Clone + Default + PartialEq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: McpServerDeclaration) {
        let McpServerDeclaration {
            name,
            transport,
            command,
            args,
            env,
            url,
            headers,
            enabled,
            tools,
            cwd,
            timeout_ms,
            ..
        } = &value;
        let _: *const String = name;
        let _: *const Option<McpTransport> = transport;
        let _: *const Option<String> = command;
        let _: *const Vec<String> = args;
        let _: *const Map<String> = env;
        let _: *const Option<String> = url;
        let _: *const Map<String> = headers;
        let _: *const bool = enabled;
        let _: *const Option<Vec<String>> = tools;
        let _: *const Option<String> = cwd;
        let _: *const Option<u32> = timeout_ms;
    }
    fn traits()
    where
        McpServerDeclaration: Send + Sync + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: SkillDeclaration) {
        let SkillDeclaration { name, files, delivery, enabled, .. } = &value;
        let _: *const String = name;
        let _: *const Vec<InstallFile> = files;
        let _: *const SkillDelivery = delivery;
        let _: *const bool = enabled;
    }
    fn traits()
    where
        SkillDeclaration: Send + Sync + Debug + Debug + Clone + PartialEq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: SkillDelivery) {
        match &value {
            SkillDelivery::Shared => {}
            SkillDelivery::Copy => {}
            _ => {}
        }
    }
    fn traits()
    where
        SkillDelivery: Send + Sync + Debug + Debug + Clone + Copy + Default + PartialEq
            + Eq + Hash + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: InstallFile) {
        let InstallFile { path, content, base64, executable, .. } = &value;
        let _: *const String = path;
        let _: *const String = content;
        let _: *const bool = base64;
        let _: *const bool = executable;
    }
    fn traits()
    where
        InstallFile: Send + Sync + Debug + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    trait Calls: Sized {
        fn call_new(
            kind: DeclarationKind,
            name: impl Into<String>,
            files: impl Into<Vec<InstallFile>>,
        ) -> Self;
    }
    impl Calls for NativeDeclaration {
        fn call_new(
            kind: DeclarationKind,
            name: impl Into<String>,
            files: impl Into<Vec<InstallFile>>,
        ) -> Self {
            Self::new(kind, name, files)
        }
    }
};
const _: () = {
    trait Calls: Sized {
        fn call_new(kind: DeclarationKind, name: impl Into<String>) -> Self;
    }
    impl Calls for UnusableDeclaration {
        fn call_new(kind: DeclarationKind, name: impl Into<String>) -> Self {
            Self::new(kind, name)
        }
    }
};
const _: () = {
    trait Calls: Sized {
        fn call_new(
            name: impl Into<String>,
            description: impl Into<String>,
            body: impl Into<String>,
        ) -> Self;
    }
    impl Calls for AgentDeclaration {
        fn call_new(
            name: impl Into<String>,
            description: impl Into<String>,
            body: impl Into<String>,
        ) -> Self {
            Self::new(name, description, body)
        }
    }
};
const _: () = {
    trait Calls: Sized {
        fn call_new(
            name: impl Into<String>,
            registrations: impl Into<Vec<HookRegistration>>,
        ) -> Self;
    }
    impl Calls for HookDeclaration {
        fn call_new(
            name: impl Into<String>,
            registrations: impl Into<Vec<HookRegistration>>,
        ) -> Self {
            Self::new(name, registrations)
        }
    }
};
const _: () = {
    trait Calls: Sized {
        fn call_new(event: impl Into<String>) -> Self;
    }
    impl Calls for HookRegistration {
        fn call_new(event: impl Into<String>) -> Self {
            Self::new(event)
        }
    }
};
const _: () = {
    trait Calls: Sized {
        fn call_new(name: impl Into<String>) -> Self;
    }
    impl Calls for McpServerDeclaration {
        fn call_new(name: impl Into<String>) -> Self {
            Self::new(name)
        }
    }
};
const _: () = {
    trait Calls: Sized {
        fn call_new(name: impl Into<String>, files: impl Into<Vec<InstallFile>>) -> Self;
    }
    impl Calls for SkillDeclaration {
        fn call_new(
            name: impl Into<String>,
            files: impl Into<Vec<InstallFile>>,
        ) -> Self {
            Self::new(name, files)
        }
    }
};
const _: () = {
    trait Calls: Sized {
        fn call_new(path: impl Into<String>, content: impl Into<Vec<u8>>) -> Self;
        fn call_to_bytes(&self) -> Option<Vec<u8>>;
    }
    impl Calls for InstallFile {
        fn call_new(path: impl Into<String>, content: impl Into<Vec<u8>>) -> Self {
            Self::new(path, content)
        }
        fn call_to_bytes(&self) -> Option<Vec<u8>> {
            Self::to_bytes(self)
        }
    }
};
const _: () = {
    fn call_render_hook(hook: &HookDeclaration, options: &RenderOptions) -> Rendered {
        render_hook(hook, options)
    }
};
const _: () = {
    fn parts(value: RenderOptions) {
        let RenderOptions { scope, config_folder, model_bindings, cli_version, .. } = &value;
        let _: *const InstallScope = scope;
        let _: *const Option<PathBuf> = config_folder;
        let _: *const Map<String> = model_bindings;
        let _: *const CliVersion = cli_version;
    }
    fn traits()
    where
        RenderOptions: Send + Sync + Debug + Debug + Clone + Default + PartialEq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: Rendered) {
        let Rendered { files, diagnostics, .. } = &value;
        let _: *const Vec<InstallFile> = files;
        let _: *const Vec<Diagnostic> = diagnostics;
    }
    fn traits()
    where
        Rendered: Send + Sync + Debug + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: InstallScope) {
        match &value {
            InstallScope::Project => {}
            InstallScope::Global => {}
            InstallScope::Plugin => {}
            _ => {}
        }
    }
    fn traits()
    where
        InstallScope: Send + Sync + Debug + Debug + Clone + Copy + Default + PartialEq
            + Eq + Hash + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn traits()
    where
        InstallScope: fmt::Display,
    {}
};
const _: () = {
    fn call_render_mcp_server(
        server: &McpServerDeclaration,
        options: &RenderOptions,
    ) -> Rendered {
        render_mcp_server(server, options)
    }
};
const _: () = {
    fn call_render_skill(skill: &SkillDeclaration, options: &RenderOptions) -> Rendered {
        render_skill(skill, options)
    }
};
const _: () = {
    fn parts(value: CarriedOptions) {
        let CarriedOptions {
            platform,
            no_custom_instructions,
            in_memory,
            overlay,
            ..
        } = &value;
        let _: *const Platform = platform;
        let _: *const bool = no_custom_instructions;
        let _: *const bool = in_memory;
        let _: *const BTreeMap<PathBuf, Option<String>> = overlay;
    }
    fn traits()
    where
        CarriedOptions: Send + Sync + Debug + Debug + Clone + Default + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    trait Calls: Sized {
        fn call_instructions_for(
            &self,
            path: impl AsRef<Path>,
            options: &Options,
        ) -> Vec<ResolvedInstruction>;
        fn call_instructions_for_in(
            &self,
            files: &dyn FileSystem,
            path: impl AsRef<Path>,
            options: &Options,
        ) -> Vec<ResolvedInstruction>;
    }
    impl Calls for State {
        fn call_instructions_for(
            &self,
            path: impl AsRef<Path>,
            options: &Options,
        ) -> Vec<ResolvedInstruction> {
            Self::instructions_for(self, path, options)
        }
        fn call_instructions_for_in(
            &self,
            files: &dyn FileSystem,
            path: impl AsRef<Path>,
            options: &Options,
        ) -> Vec<ResolvedInstruction> {
            Self::instructions_for_in(self, files, path, options)
        }
    }
};
const _: () = {
    fn call_resolve(dir: impl AsRef<Path>, options: &Options) -> Result<State> {
        resolve(dir, options)
    }
};
const _: () = {
    fn call_resolve_in(
        files: &dyn FileSystem,
        dir: impl AsRef<Path>,
        options: &Options,
    ) -> Result<State> {
        resolve_in(files, dir, options)
    }
};
const _: () = {
    fn parts(value: Options) {
        let Options {
            mode,
            cli_version,
            platform,
            home,
            env,
            policy_dir,
            cli_args,
            add_dirs,
            plugin_dirs,
            additional_mcp_configs,
            disabled_mcp_servers,
            trust_folder,
            no_custom_instructions,
            sdk,
            overlay,
            in_memory,
            experimental,
            ..
        } = &value;
        let _: *const Mode = mode;
        let _: *const CliVersion = cli_version;
        let _: *const Platform = platform;
        let _: *const Option<PathBuf> = home;
        let _: *const Map<String> = env;
        let _: *const Option<PathBuf> = policy_dir;
        let _: *const Vec<String> = cli_args;
        let _: *const Vec<PathBuf> = add_dirs;
        let _: *const Vec<PathBuf> = plugin_dirs;
        let _: *const Vec<String> = additional_mcp_configs;
        let _: *const Vec<String> = disabled_mcp_servers;
        let _: *const bool = trust_folder;
        let _: *const bool = no_custom_instructions;
        let _: *const Option<SdkOptions> = sdk;
        let _: *const BTreeMap<PathBuf, Option<String>> = overlay;
        let _: *const bool = in_memory;
        let _: *const Option<bool> = experimental;
    }
    fn traits()
    where
        Options: Send + Sync + Debug + Clone + Default + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: SdkOptions) {
        let SdkOptions {
            skill_directories,
            agent_directories,
            instruction_directories,
            hook_directories,
            enable_config_discovery,
            enable_file_hooks,
            ..
        } = &value;
        let _: *const Vec<String> = skill_directories;
        let _: *const Vec<String> = agent_directories;
        let _: *const Vec<String> = instruction_directories;
        let _: *const Vec<String> = hook_directories;
        let _: *const bool = enable_config_discovery;
        let _: *const Option<bool> = enable_file_hooks;
    }
    fn traits()
    where
        SdkOptions: Send + Sync + Debug + Debug + Clone + Default + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    trait Calls: Sized {
        fn call_from_process() -> Self;
    }
    impl Calls for Options {
        fn call_from_process() -> Self {
            Self::from_process()
        }
    }
};
const _: () = {
    fn needs<Implementor: fmt::Debug>() {}
    fn has() {
        needs::<Options>()
    }
};
const _: () = {
    fn parts(value: PermissionDecision) {
        match &value {
            PermissionDecision::Allow => {}
            PermissionDecision::Ask => {}
            PermissionDecision::Deny => {}
            PermissionDecision::Unknown => {}
            _ => {}
        }
    }
    fn traits()
    where
        PermissionDecision: Send + Sync + Debug + Debug + Clone + Copy + PartialEq + Eq
            + Hash + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: Permission) {
        let Permission { decision, message, rule, .. } = &value;
        let _: *const PermissionDecision = decision;
        let _: *const String = message;
        let _: *const Option<PermissionRule> = rule;
    }
    fn traits()
    where
        Permission: Send + Sync + Debug + Debug + Clone + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn traits()
    where
        PermissionDecision: fmt::Display,
    {}
};
const _: () = {
    trait Calls: Sized {
        fn call_permission_for(&self, tool: &str, arguments: &Value) -> Permission;
    }
    impl Calls for State {
        fn call_permission_for(&self, tool: &str, arguments: &Value) -> Permission {
            Self::permission_for(self, tool, arguments)
        }
    }
};
const _: () = {
    fn parts(value: PermissionRule) {
        let PermissionRule { effect, subject, pattern, source, key, path, line, .. } = &value;
        let _: *const PermissionEffect = effect;
        let _: *const PermissionSubject = subject;
        let _: *const Option<String> = pattern;
        let _: *const PermissionSource = source;
        let _: *const Option<String> = key;
        let _: *const Option<PathBuf> = path;
        let _: *const Option<u32> = line;
    }
    fn traits()
    where
        PermissionRule: Send + Sync + Debug + Debug + Clone + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: PermissionEffect) {
        match &value {
            PermissionEffect::Allow => {}
            PermissionEffect::Ask => {}
            PermissionEffect::Deny => {}
            PermissionEffect::Only => {}
            PermissionEffect::Unknown => {}
            _ => {}
        }
    }
    fn traits()
    where
        PermissionEffect: Send + Sync + Debug + Debug + Clone + Copy + PartialEq + Eq
            + Hash + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: PermissionSubject) {
        match &value {
            PermissionSubject::Shell => {}
            PermissionSubject::Read => {}
            PermissionSubject::Write => {}
            PermissionSubject::Url => {}
            PermissionSubject::Mcp => {}
            PermissionSubject::Folder => {}
            PermissionSubject::Tool => {}
            PermissionSubject::Agent => {}
            PermissionSubject::Everything => {}
            _ => {}
        }
    }
    fn traits()
    where
        PermissionSubject: Send + Sync + Debug + Debug + Clone + Copy + PartialEq + Eq
            + Hash + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: PermissionSource) {
        match &value {
            PermissionSource::BuiltIn => {}
            PermissionSource::Flag => {}
            PermissionSource::Variable => {}
            PermissionSource::Saved => {}
            PermissionSource::Setting => {}
            PermissionSource::Policy => {}
            _ => {}
        }
    }
    fn traits()
    where
        PermissionSource: Send + Sync + Debug + Debug + Clone + Copy + PartialEq + Eq
            + Hash + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn traits()
    where
        PermissionEffect: fmt::Display,
    {}
};
const _: () = {
    fn traits()
    where
        PermissionSubject: fmt::Display,
    {}
};
const _: () = {
    fn traits()
    where
        PermissionSource: fmt::Display,
    {}
};
const _: () = {
    fn parts(value: AgentRun) {
        let AgentRun { subagent, model, .. } = &value;
        let _: *const bool = subagent;
        let _: *const Option<String> = model;
    }
    fn traits()
    where
        AgentRun: Send + Sync + Debug + Debug + Clone + Default + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: AgentTools) {
        let AgentTools {
            unrestricted,
            tools,
            mcp_servers,
            unmatched,
            fallback_tools,
            ..
        } = &value;
        let _: *const bool = unrestricted;
        let _: *const Vec<String> = tools;
        let _: *const Vec<String> = mcp_servers;
        let _: *const Vec<String> = unmatched;
        let _: *const Vec<String> = fallback_tools;
    }
    fn traits()
    where
        AgentTools: Send + Sync + Debug + Debug + Clone + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    trait Calls: Sized {
        fn call_agent_tools(&self, agent: &str, run: &AgentRun) -> Result<AgentTools>;
    }
    impl Calls for State {
        fn call_agent_tools(&self, agent: &str, run: &AgentRun) -> Result<AgentTools> {
            Self::agent_tools(self, agent, run)
        }
    }
};
const _: () = {
    fn parts(value: CheckoutCommand) {
        let CheckoutCommand {
            kind,
            name,
            command,
            needs_trust,
            status,
            path,
            line,
            agent,
            plugin,
            ..
        } = &value;
        let _: *const CommandKind = kind;
        let _: *const String = name;
        let _: *const String = command;
        let _: *const bool = needs_trust;
        let _: *const Status = status;
        let _: *const PathBuf = path;
        let _: *const Option<u32> = line;
        let _: *const Option<String> = agent;
        let _: *const Option<String> = plugin;
    }
    fn traits()
    where
        CheckoutCommand: Send + Sync + Debug + Debug + Clone + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: CommandKind) {
        match &value {
            CommandKind::Hook => {}
            CommandKind::HttpHook => {}
            CommandKind::McpServer => {}
            CommandKind::RemoteMcpServer => {}
            CommandKind::LspServer => {}
            CommandKind::Extension => {}
            CommandKind::PluginInstall => {}
            _ => {}
        }
    }
    fn traits()
    where
        CommandKind: Send + Sync + Debug + Debug + Clone + Copy + PartialEq + Eq + Hash
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn traits()
    where
        CommandKind: fmt::Display,
    {}
};
const _: () = {
    fn parts(value: Status) {
        match &value {
            Status::Active => {}
            Status::Disabled => {}
            Status::Shadowed => {}
            Status::Invalid => {}
            Status::Untrusted => {}
            Status::Blocked => {}
            Status::Missing => {}
            Status::OnDemand => {}
            Status::Unread => {}
            _ => {}
        }
    }
    fn traits()
    where
        Status: Send + Sync + Debug + Debug + Clone + Copy + PartialEq + Eq + Hash
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: Origin) {
        match &value {
            Origin::Project => {}
            Origin::ProjectList => {}
            Origin::User => {}
            Origin::UserList => {}
            Origin::Environment => {}
            Origin::Flag => {}
            Origin::Sdk => {}
            Origin::Plugin => {}
            Origin::Policy => {}
            _ => {}
        }
    }
    fn traits()
    where
        Origin: Send + Sync + Debug + Debug + Clone + Copy + PartialEq + Eq + Hash
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: HookKind) {
        match &value {
            HookKind::Command => {}
            HookKind::Http => {}
            HookKind::Prompt => {}
            _ => {}
        }
    }
    fn traits()
    where
        HookKind: Send + Sync + Debug + Debug + Clone + Copy + PartialEq + Eq + Hash
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: ResolvedSkill) {
        let ResolvedSkill {
            name,
            description,
            path,
            folder,
            user_invocable,
            model_invocable,
            origin,
            plugin,
            status,
            reason,
            listing,
            ..
        } = &value;
        let _: *const String = name;
        let _: *const String = description;
        let _: *const PathBuf = path;
        let _: *const PathBuf = folder;
        let _: *const bool = user_invocable;
        let _: *const bool = model_invocable;
        let _: *const Origin = origin;
        let _: *const Option<String> = plugin;
        let _: *const Status = status;
        let _: *const Option<Reason> = reason;
        let _: *const SkillListing = listing;
    }
    fn traits()
    where
        ResolvedSkill: Send + Sync + Debug + Debug + Clone + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: ResolvedAgent) {
        let ResolvedAgent {
            id,
            display_name,
            description,
            tools,
            model,
            mcp_servers,
            user_invocable,
            model_invocable,
            has_blank_body,
            path,
            origin,
            plugin,
            status,
            reason,
            ..
        } = &value;
        let _: *const String = id;
        let _: *const String = display_name;
        let _: *const String = description;
        let _: *const Vec<String> = tools;
        let _: *const Option<String> = model;
        let _: *const Vec<String> = mcp_servers;
        let _: *const bool = user_invocable;
        let _: *const bool = model_invocable;
        let _: *const bool = has_blank_body;
        let _: *const PathBuf = path;
        let _: *const Origin = origin;
        let _: *const Option<String> = plugin;
        let _: *const Status = status;
        let _: *const Option<Reason> = reason;
    }
    fn traits()
    where
        ResolvedAgent: Send + Sync + Debug + Debug + Clone + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: ResolvedInstruction) {
        let ResolvedInstruction {
            path,
            apply_to,
            origin,
            status,
            reason,
            imports,
            ..
        } = &value;
        let _: *const PathBuf = path;
        let _: *const Option<Vec<String>> = apply_to;
        let _: *const Origin = origin;
        let _: *const Status = status;
        let _: *const Option<Reason> = reason;
        let _: *const Vec<PathBuf> = imports;
    }
    fn traits()
    where
        ResolvedInstruction: Send + Sync + Debug + Debug + Clone + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: ResolvedHook) {
        let ResolvedHook {
            event,
            spelling,
            kind,
            command,
            args,
            url,
            matcher,
            timeout_sec,
            key,
            path,
            line,
            origin,
            plugin,
            agent,
            status,
            reason,
            ..
        } = &value;
        let _: *const HookEvent = event;
        let _: *const EventSpelling = spelling;
        let _: *const Option<HookKind> = kind;
        let _: *const Option<String> = command;
        let _: *const Vec<String> = args;
        let _: *const Option<String> = url;
        let _: *const Option<String> = matcher;
        let _: *const Option<f64> = timeout_sec;
        let _: *const Option<String> = key;
        let _: *const PathBuf = path;
        let _: *const u32 = line;
        let _: *const Origin = origin;
        let _: *const Option<String> = plugin;
        let _: *const Option<String> = agent;
        let _: *const Status = status;
        let _: *const Option<Reason> = reason;
    }
    fn traits()
    where
        ResolvedHook: Send + Sync + Debug + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: ResolvedMcpServer) {
        let ResolvedMcpServer {
            name,
            transport,
            command,
            args,
            url,
            tools,
            path,
            line,
            origin,
            plugin,
            status,
            reason,
            agent,
            ..
        } = &value;
        let _: *const String = name;
        let _: *const McpTransport = transport;
        let _: *const Option<String> = command;
        let _: *const Vec<String> = args;
        let _: *const Option<String> = url;
        let _: *const Vec<String> = tools;
        let _: *const Option<PathBuf> = path;
        let _: *const Option<u32> = line;
        let _: *const Origin = origin;
        let _: *const Option<String> = plugin;
        let _: *const Status = status;
        let _: *const Option<Reason> = reason;
        let _: *const Option<String> = agent;
    }
    fn traits()
    where
        ResolvedMcpServer: Send + Sync + Debug + Debug + Clone + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: ResolvedPlugin) {
        let ResolvedPlugin {
            id,
            name,
            marketplace,
            version,
            path,
            status,
            reason,
            ..
        } = &value;
        let _: *const String = id;
        let _: *const String = name;
        let _: *const Option<String> = marketplace;
        let _: *const Option<String> = version;
        let _: *const PathBuf = path;
        let _: *const Status = status;
        let _: *const Option<Reason> = reason;
    }
    fn traits()
    where
        ResolvedPlugin: Send + Sync + Debug + Debug + Clone + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn traits()
    where
        Status: fmt::Display,
        Origin: fmt::Display,
        HookKind: fmt::Display,
    {}
};
const _: () = {
    fn parts(value: State) {
        let State {
            mode,
            cli_version,
            roots,
            trust,
            settings,
            skills,
            agents,
            instructions,
            hooks,
            agent_hooks,
            mcp_servers,
            plugins,
            built_in,
            permission_rules,
            watch,
            diagnostics,
            startup_error,
            agent_mcp_servers,
            lsp_servers,
            extensions,
            commands,
            prompt_size,
            carried_options,
            ..
        } = &value;
        let _: *const Mode = mode;
        let _: *const CliVersion = cli_version;
        let _: *const Roots = roots;
        let _: *const Trust = trust;
        let _: *const Map<MergedSetting> = settings;
        let _: *const Vec<ResolvedSkill> = skills;
        let _: *const Vec<ResolvedAgent> = agents;
        let _: *const Vec<ResolvedInstruction> = instructions;
        let _: *const Vec<ResolvedHook> = hooks;
        let _: *const Vec<ResolvedHook> = agent_hooks;
        let _: *const Vec<ResolvedMcpServer> = mcp_servers;
        let _: *const Vec<ResolvedPlugin> = plugins;
        let _: *const BuiltIn = built_in;
        let _: *const Vec<PermissionRule> = permission_rules;
        let _: *const Vec<WatchPath> = watch;
        let _: *const Vec<Diagnostic> = diagnostics;
        let _: *const Option<Reason> = startup_error;
        let _: *const Vec<ResolvedMcpServer> = agent_mcp_servers;
        let _: *const Vec<ResolvedLspServer> = lsp_servers;
        let _: *const Vec<ResolvedExtension> = extensions;
        let _: *const Vec<CheckoutCommand> = commands;
        let _: *const PromptSize = prompt_size;
        let _: *const CarriedOptions = carried_options;
    }
    fn traits()
    where
        State: Send + Sync + Debug + Debug + Clone + PartialEq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: Roots) {
        let Roots {
            cwd,
            root,
            git_root,
            main_checkout,
            project,
            home,
            config_folder,
            ..
        } = &value;
        let _: *const PathBuf = cwd;
        let _: *const PathBuf = root;
        let _: *const Option<PathBuf> = git_root;
        let _: *const Option<PathBuf> = main_checkout;
        let _: *const Option<PathBuf> = project;
        let _: *const Option<PathBuf> = home;
        let _: *const Option<PathBuf> = config_folder;
    }
    fn traits()
    where
        Roots: Send + Sync + Debug + Debug + Clone + PartialEq + Eq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: Trust) {
        let Trust { root, cwd, .. } = &value;
        let _: *const bool = root;
        let _: *const bool = cwd;
    }
    fn traits()
    where
        Trust: Send + Sync + Debug + Debug + Clone + Copy + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: BuiltIn) {
        let BuiltIn { skills, agents, mcp_servers, .. } = &value;
        let _: *const Vec<BuiltInItem> = skills;
        let _: *const Vec<BuiltInItem> = agents;
        let _: *const Vec<BuiltInItem> = mcp_servers;
    }
    fn traits()
    where
        BuiltIn: Send + Sync + Debug + Debug + Clone + PartialEq + Eq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: BuiltInItem) {
        let BuiltInItem { name, status, reason, .. } = &value;
        let _: *const String = name;
        let _: *const Status = status;
        let _: *const Option<Reason> = reason;
    }
    fn traits()
    where
        BuiltInItem: Send + Sync + Debug + Debug + Clone + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: WatchPath) {
        let WatchPath { path, recursive, .. } = &value;
        let _: *const PathBuf = path;
        let _: *const bool = recursive;
    }
    fn traits()
    where
        WatchPath: Send + Sync + Debug + Debug + Clone + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: ResolvedLspServer) {
        let ResolvedLspServer {
            name,
            command,
            args,
            file_extensions,
            path,
            line,
            origin,
            plugin,
            status,
            reason,
            ..
        } = &value;
        let _: *const String = name;
        let _: *const Option<String> = command;
        let _: *const Vec<String> = args;
        let _: *const Vec<String> = file_extensions;
        let _: *const PathBuf = path;
        let _: *const u32 = line;
        let _: *const Origin = origin;
        let _: *const Option<String> = plugin;
        let _: *const Status = status;
        let _: *const Option<Reason> = reason;
    }
    fn traits()
    where
        ResolvedLspServer: Send + Sync + Debug + Debug + Clone + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: ResolvedExtension) {
        let ResolvedExtension { id, name, path, origin, plugin, status, reason, .. } = &value;
        let _: *const String = id;
        let _: *const String = name;
        let _: *const PathBuf = path;
        let _: *const Origin = origin;
        let _: *const Option<String> = plugin;
        let _: *const Status = status;
        let _: *const Option<Reason> = reason;
    }
    fn traits()
    where
        ResolvedExtension: Send + Sync + Debug + Debug + Clone + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: SkillListing) {
        match &value {
            SkillListing::Described => {}
            SkillListing::Named => {}
            SkillListing::Omitted => {}
            SkillListing::Hidden => {}
            _ => {}
        }
    }
    fn traits()
    where
        SkillListing: Send + Sync + Debug + Debug + Clone + Copy + Default + PartialEq
            + Eq + Hash + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: PromptSize) {
        let PromptSize { instructions, imports, skills, agents, .. } = &value;
        let _: *const u32 = instructions;
        let _: *const u32 = imports;
        let _: *const u32 = skills;
        let _: *const u32 = agents;
    }
    fn traits()
    where
        PromptSize: Send + Sync + Debug + Debug + Clone + Copy + Default + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn traits()
    where
        SkillListing: fmt::Display,
    {}
};
const _: () = {
    trait Calls: Sized {
        fn call_hooks_for(
            &self,
            event: HookEvent,
            subject: Option<&str>,
        ) -> Vec<ResolvedHook>;
    }
    impl Calls for State {
        fn call_hooks_for(
            &self,
            event: HookEvent,
            subject: Option<&str>,
        ) -> Vec<ResolvedHook> {
            Self::hooks_for(self, event, subject)
        }
    }
};
const _: () = {
    fn parts(value: Workspace) {
        let Workspace { .. } = &value;
    }
    fn traits()
    where
        Workspace: Send + Sync + Debug + Debug,
    {}
};
const _: () = {
    trait Calls: Sized {
        fn call_new(dir: impl AsRef<Path>, options: &Options) -> Result<Self>;
        fn call_set_text(&mut self, path: impl AsRef<Path>, text: &str);
        fn call_close(&mut self, path: impl AsRef<Path>);
        fn call_refresh(&mut self);
        fn call_refresh_paths(&mut self, paths: &[impl AsRef<Path>]);
        fn call_is_affected_by(&self, paths: &[impl AsRef<Path>]) -> bool;
        fn call_state(&mut self) -> Result<State>;
        fn call_diagnostics(&mut self) -> Result<Vec<Diagnostic>>;
        fn call_instructions_for(
            &mut self,
            path: impl AsRef<Path>,
        ) -> Result<Vec<ResolvedInstruction>>;
    }
    impl Calls for Workspace {
        fn call_new(dir: impl AsRef<Path>, options: &Options) -> Result<Self> {
            Self::new(dir, options)
        }
        fn call_set_text(&mut self, path: impl AsRef<Path>, text: &str) {
            Self::set_text(self, path, text)
        }
        fn call_close(&mut self, path: impl AsRef<Path>) {
            Self::close(self, path)
        }
        fn call_refresh(&mut self) {
            Self::refresh(self)
        }
        fn call_refresh_paths(&mut self, paths: &[impl AsRef<Path>]) {
            Self::refresh_paths(self, paths)
        }
        fn call_is_affected_by(&self, paths: &[impl AsRef<Path>]) -> bool {
            Self::is_affected_by(self, paths)
        }
        fn call_state(&mut self) -> Result<State> {
            Self::state(self)
        }
        fn call_diagnostics(&mut self) -> Result<Vec<Diagnostic>> {
            Self::diagnostics(self)
        }
        fn call_instructions_for(
            &mut self,
            path: impl AsRef<Path>,
        ) -> Result<Vec<ResolvedInstruction>> {
            Self::instructions_for(self, path)
        }
    }
};
const _: () = {
    fn call_routing_key(name: &str) -> Result<String> {
        routing_key(name)
    }
};
const _: () = {
    fn parts(value: SkillRouting) {
        let SkillRouting { skills, skipped, .. } = &value;
        let _: *const Vec<RoutedSkill> = skills;
        let _: *const Vec<SkippedSkill> = skipped;
    }
    fn traits()
    where
        SkillRouting: Send + Sync + Debug + Debug + Clone + Default + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: RoutedSkill) {
        let RoutedSkill {
            name,
            key,
            description,
            path,
            folder,
            loaded_by_copilot,
            not_loaded_reason,
            disabled,
            ..
        } = &value;
        let _: *const String = name;
        let _: *const String = key;
        let _: *const Option<String> = description;
        let _: *const PathBuf = path;
        let _: *const PathBuf = folder;
        let _: *const bool = loaded_by_copilot;
        let _: *const Option<Reason> = not_loaded_reason;
        let _: *const bool = disabled;
    }
    fn traits()
    where
        RoutedSkill: Send + Sync + Debug + Debug + Clone + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: SkippedSkill) {
        let SkippedSkill { path, reason, .. } = &value;
        let _: *const PathBuf = path;
        let _: *const Reason = reason;
    }
    fn traits()
    where
        SkippedSkill: Send + Sync + Debug + Debug + Clone + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn call_route_skills(
        dir: impl AsRef<Path>,
        folders: Option<&[PathBuf]>,
        options: &Options,
    ) -> Result<SkillRouting> {
        route_skills(dir, folders, options)
    }
};
const _: () = {
    fn parts(value: Mode) {
        match &value {
            Mode::Interactive => {}
            Mode::Prompt => {}
            _ => {}
        }
    }
    fn traits()
    where
        Mode: Send + Sync + Debug + Debug + Clone + Copy + Default + PartialEq + Eq
            + Hash + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: Platform) {
        match &value {
            Platform::Linux => {}
            Platform::Macos => {}
            Platform::Windows => {}
            _ => {}
        }
    }
    fn traits()
    where
        Platform: Send + Sync + Debug + Debug + Clone + Copy + PartialEq + Eq + Hash
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: CliVersion) {
        let CliVersion { .. } = &value;
    }
    fn traits()
    where
        CliVersion: Send + Sync + Debug + Debug + Clone + Copy + PartialEq + Eq
            + PartialOrd + Ord + Hash + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn needs<Implementor: Default>() {}
    fn has() {
        needs::<Platform>()
    }
};
const _: () = {
    trait Calls: Sized {
        fn call_new(major: u32, minor: u32, patch: u32) -> Self;
    }
    impl Calls for CliVersion {
        fn call_new(major: u32, minor: u32, patch: u32) -> Self {
            Self::new(major, minor, patch)
        }
    }
};
const _: () = {
    fn needs<Implementor: Default>() {}
    fn has() {
        needs::<CliVersion>()
    }
};
const _: () = {
    fn needs<Implementor: FromStr>() {}
    fn has() {
        needs::<CliVersion>()
    }
};
const _: () = {
    fn needs<Implementor: TryFrom<String>>() {}
    fn has() {
        needs::<CliVersion>()
    }
};
const _: () = {
    fn needs<Implementor: From<CliVersion>>() {}
    fn has() {
        needs::<String>()
    }
};
const _: () = {
    fn needs<Implementor: fmt::Display>() {}
    fn has() {
        needs::<CliVersion>()
    }
};
const _: () = {
    fn parts(value: SdkUpdate) {
        let SdkUpdate {
            working_directory,
            skill_directories,
            agent_directories,
            instruction_directories,
            hook_directories,
            enable_config_discovery,
            enable_file_hooks,
            ..
        } = &value;
        let _: *const Option<PathBuf> = working_directory;
        let _: *const Option<Vec<String>> = skill_directories;
        let _: *const Option<Vec<String>> = agent_directories;
        let _: *const Option<Vec<String>> = instruction_directories;
        let _: *const Option<Vec<String>> = hook_directories;
        let _: *const Option<bool> = enable_config_discovery;
        let _: *const Option<bool> = enable_file_hooks;
    }
    fn traits()
    where
        SdkUpdate: Send + Sync + Debug + Debug + Clone + Default + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: StagedHooks) {
        let StagedHooks { id, hook_directories, .. } = &value;
        let _: *const u64 = id;
        let _: *const Vec<String> = hook_directories;
    }
    fn traits()
    where
        StagedHooks: Send + Sync + Debug + Debug + Clone + PartialEq + Eq
            + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: SdkDirectories) {
        let SdkDirectories { .. } = &value;
    }
    fn traits()
    where
        SdkDirectories: Send + Sync + Debug + Debug + Clone,
    {}
};
const _: () = {
    trait Calls: Sized {
        fn call_new(
            working_directory: impl AsRef<Path>,
            options: &SdkOptions,
        ) -> Result<Self>;
        fn call_update(&mut self, update: &SdkUpdate) -> Result<Option<StagedHooks>>;
        fn call_accept_hooks(&mut self, id: u64) -> Result<bool>;
        fn call_abandon_hooks(&mut self, id: u64) -> Result<()>;
        fn call_options(&self) -> &SdkOptions;
        fn call_working_directory(&self) -> &Path;
    }
    impl Calls for SdkDirectories {
        fn call_new(
            working_directory: impl AsRef<Path>,
            options: &SdkOptions,
        ) -> Result<Self> {
            Self::new(working_directory, options)
        }
        fn call_update(&mut self, update: &SdkUpdate) -> Result<Option<StagedHooks>> {
            Self::update(self, update)
        }
        fn call_accept_hooks(&mut self, id: u64) -> Result<bool> {
            Self::accept_hooks(self, id)
        }
        fn call_abandon_hooks(&mut self, id: u64) -> Result<()> {
            Self::abandon_hooks(self, id)
        }
        fn call_options(&self) -> &SdkOptions {
            Self::options(self)
        }
        fn call_working_directory(&self) -> &Path {
            Self::working_directory(self)
        }
    }
};
const _: () = {
    fn call_sdk_skill_grants(state: &State) -> Vec<PathBuf> {
        sdk_skill_grants(state)
    }
};
const _: () = {
    fn parts(value: Value) {
        match &value {
            Value::Null => {}
            Value::Bool(field_0) => {
                let _: *const bool = field_0;
            }
            Value::Integer(field_0) => {
                let _: *const i128 = field_0;
            }
            Value::Float(field_0) => {
                let _: *const f64 = field_0;
            }
            Value::String(field_0) => {
                let _: *const String = field_0;
            }
            Value::List(field_0) => {
                let _: *const Vec<Value> = field_0;
            }
            Value::Map(field_0) => {
                let _: *const Map = field_0;
            }
        }
    }
    fn traits()
    where
        Value: Send + Sync + Debug + Debug + Clone + Default + PartialEq,
    {}
};
const _: () = {
    fn parts<V>(value: Map<V>) {
        let Map { .. } = &value;
    }
    fn traits()
    where
        Map<
            String,
        >: Send + Sync + Debug + Clone + PartialEq + Eq + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    trait Calls: Sized {
        fn call_get(&self, key: &str) -> Option<&Value>;
        fn call_as_bool(&self) -> Option<bool>;
        fn call_as_i64(&self) -> Option<i64>;
        fn call_as_f64(&self) -> Option<f64>;
        fn call_as_str(&self) -> Option<&str>;
        fn call_as_list(&self) -> Option<&[Value]>;
        fn call_as_map(&self) -> Option<&Map>;
    }
    impl Calls for Value {
        fn call_get(&self, key: &str) -> Option<&Value> {
            Self::get(self, key)
        }
        fn call_as_bool(&self) -> Option<bool> {
            Self::as_bool(self)
        }
        fn call_as_i64(&self) -> Option<i64> {
            Self::as_i64(self)
        }
        fn call_as_f64(&self) -> Option<f64> {
            Self::as_f64(self)
        }
        fn call_as_str(&self) -> Option<&str> {
            Self::as_str(self)
        }
        fn call_as_list(&self) -> Option<&[Value]> {
            Self::as_list(self)
        }
        fn call_as_map(&self) -> Option<&Map> {
            Self::as_map(self)
        }
    }
};
const _: () = {
    fn needs<Implementor: fmt::Display>() {}
    fn has() {
        needs::<Value>()
    }
};
const _: () = {
    fn traits()
    where
        Value: From<bool>,
        Value: From<i32>,
        Value: From<i64>,
        Value: From<u64>,
        Value: From<f64>,
        Value: From<&'static str>,
        Value: From<String>,
    {}
};
const _: () = {
    fn needs<T: Into<Value>, Implementor: From<Vec<T>>>() {}
    fn has<T: Into<Value>>() {
        needs::<T, Value>()
    }
};
const _: () = {
    fn needs<T: Into<Value>, Implementor: From<Map<T>>>() {}
    fn has<T: Into<Value>>() {
        needs::<T, Value>()
    }
};
const _: () = {
    fn needs<Implementor: serde::Serialize>() {}
    fn has() {
        needs::<Value>()
    }
};
const _: () = {
    fn needs<'de, Implementor: serde::Deserialize<'de>>() {}
    fn has<'de>() {
        needs::<Value>()
    }
};
const _: () = {
    trait Calls<V>: Sized {
        fn call_new() -> Self;
        fn call_get(&self, key: &str) -> Option<&V>;
        fn call_get_mut(&mut self, key: &str) -> Option<&mut V>;
        fn call_insert(
            &mut self,
            key: impl Into<String>,
            value: impl Into<V>,
        ) -> Option<V>;
        fn call_remove(&mut self, key: &str) -> Option<V>;
        fn call_iter(
            &self,
        ) -> impl DoubleEndedIterator<Item = (&str, &V)> + ExactSizeIterator
        where
            V: 'static;
        fn call_len(&self) -> usize;
        fn call_is_empty(&self) -> bool;
    }
    impl<V> Calls<V> for Map<V> {
        fn call_new() -> Self {
            Self::new()
        }
        fn call_get(&self, key: &str) -> Option<&V> {
            Self::get(self, key)
        }
        fn call_get_mut(&mut self, key: &str) -> Option<&mut V> {
            Self::get_mut(self, key)
        }
        fn call_insert(
            &mut self,
            key: impl Into<String>,
            value: impl Into<V>,
        ) -> Option<V> {
            Self::insert(self, key, value)
        }
        fn call_remove(&mut self, key: &str) -> Option<V> {
            Self::remove(self, key)
        }
        fn call_iter(
            &self,
        ) -> impl DoubleEndedIterator<Item = (&str, &V)> + ExactSizeIterator
        where
            V: 'static,
        {
            Self::iter(self)
        }
        fn call_len(&self) -> usize {
            Self::len(self)
        }
        fn call_is_empty(&self) -> bool {
            Self::is_empty(self)
        }
    }
};
const _: () = {
    fn needs<V, Implementor: Default>() {}
    fn has<V>() {
        needs::<V, Map<V>>()
    }
};
const _: () = {
    fn needs<V: fmt::Debug, Implementor: fmt::Debug>() {}
    fn has<V: fmt::Debug>() {
        needs::<V, Map<V>>()
    }
};
const _: () = {
    fn needs<K: Into<String>, V, Implementor: Extend<(K, V)>>() {}
    fn has<K: Into<String>, V>() {
        needs::<K, V, Map<V>>()
    }
};
const _: () = {
    fn needs<K: Into<String>, V, Implementor: FromIterator<(K, V)>>() {}
    fn has<K: Into<String>, V>() {
        needs::<K, V, Map<V>>()
    }
};
const _: () = {
    fn call_library_version() -> &'static str {
        library_version()
    }
};
const _: () = {
    fn parts(value: HookEvent) {
        match &value {
            HookEvent::SessionStart => {}
            HookEvent::SessionEnd => {}
            HookEvent::UserPromptSubmitted => {}
            HookEvent::UserPromptTransformed => {}
            HookEvent::PreToolUse => {}
            HookEvent::PostToolUse => {}
            HookEvent::PostToolUseFailure => {}
            HookEvent::PermissionRequest => {}
            HookEvent::PreMcpToolCall => {}
            HookEvent::AgentStop => {}
            HookEvent::SubagentStart => {}
            HookEvent::SubagentStop => {}
            HookEvent::PreCompact => {}
            HookEvent::Notification => {}
            HookEvent::ErrorOccurred => {}
            _ => {}
        }
    }
    fn traits()
    where
        HookEvent: Send + Sync + Debug + Debug + Clone + Copy + PartialEq + Eq
            + PartialOrd + Ord + Hash + serde::Serialize + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn parts(value: EventSpelling) {
        match &value {
            EventSpelling::Camel => {}
            EventSpelling::Pascal => {}
            _ => {}
        }
    }
    fn traits()
    where
        EventSpelling: Send + Sync + Debug + Debug + Clone + Copy + Default + PartialEq
            + Eq + PartialOrd + Ord + Hash + serde::Serialize
            + serde::de::DeserializeOwned,
    {}
};
const _: () = {
    fn needs<Implementor: FromStr>() {}
    fn has() {
        needs::<HookEvent>()
    }
};
const _: () = {
    fn traits()
    where
        HookEvent: fmt::Display,
        EventSpelling: fmt::Display,
    {}
};
