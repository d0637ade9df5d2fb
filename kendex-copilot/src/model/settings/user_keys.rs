//! Every key of the user's settings. One bad value voids the whole file, so even keys that load nothing matter.

use super::checks::{check_marketplace, check_permission_rule, check_status_line, check_worktree_template};
use crate::syntax::Keys;
use crate::syntax::Shape::{
    Any, Bool, BoolOr, Closed, Count, Custom, Hooks, ListOf, MapOf, Number, Object, OneOf, Text, Texts,
};

#[rustfmt::skip]
pub(super) const USER_KEYS: Keys = &[
    (Any, &[
        "theme", "colorMode", "autoTier", "effortLevel", "contextTier", "planEffortLevel", "planContextTier",
        "commandHistoryMaxSize", "inlineImageLiveWindow", "toolSearch", "strictKnownMarketplaces",
    ]),
    (Bool, &[
        "mouse", "askUser", "autoUpdate", "bashEnv", "showTipsOnStartup", "beep", "beepOnSchedule", "notifications",
        "taskbarPresence", "includeCoAuthoredBy", "compactPaste", "copyOnSelect", "respectGitignore", "memory",
        "contextManagementTools", "connectors", "imageGeneration", "imageGenerationWatermark", "continueOnAutoMode",
        "stayInAutopilot", "renderMarkdown", "renderHexColors", "inlineImages", "scrollbar", "pinnedPrompts",
        "remoteExport", "screenReader", "storeTokenPlaintext", "stream", "streamerMode", "updateTerminalTitle",
        "terminalProgress", "terminalNotifications", "enableAllGithubMcpTools", "githubMcpInsiders", "showReasoning",
        "showTimestamps", "showToolDurations", "disableAllHooks", "remoteSessions", "experimental", "shellShortcut",
    ]),
    (Texts, &[
        "powershellFlags", "allowedUrls", "deniedUrls", "companyAnnouncements", "skillDirectories",
        "ignoredSkillsLocations", "disabledSkills", "disabledMcpServers", "enabledMcpServers", "githubMcpToolsets",
        "githubMcpTools", "disabledHooks",
    ]),
    (Text, &[
        "model", "modelProviderId", "planModel", "planModelProviderId", "proxyUrl", "proxyKerberosServicePrincipal",
        "assistedApprovalInstructions", "copilotUrl",
    ]),
    (Object(&[(Bool, &["rubberDuck"])]), &["builtInAgents"]),
    (Object(&[
        (MapOf(&Object(&[])), &["agents"]), (Texts, &["disabledSubagents"]), (Count(128), &["maxConcurrency", "maxDepth"]),
    ]), &["subagents"]),
    (Object(&[
        (Bool, &["logPhaseNames"]),
        (Count(u32::MAX as u64), &["maxConcurrentRuns"]),
        (Object(&[
            (Count(u32::MAX as u64), &["maxConcurrentSubagents", "maxTotalSubagents"]),
            (Number, &["timeoutSeconds", "maxAiCredits"]),
        ]), &["defaultLimits"]),
    ]), &["workflows"]),
    (Object(&[(Bool, &[
        "showModelEffort", "showDirectory", "showBranch", "showContextWindow", "showQuota", "showAiUsed", "showAgent",
        "showCodeChanges", "showUsername", "showSandbox", "showYolo", "showCiStatus", "showSchedules",
        "showPullRequest", "showCustom",
    ])]), &["footer"]),
    (Object(&[(Bool, &["enabled"]), (Texts, &["sort", "hide"])]), &["tabs"]),
    (Object(&[(Bool, &["defaultLocalOnly"])]), &["customAgents"]),
    (Object(&[(Bool, &["autoConnect", "openDiffOnEdit"])]), &["ide"]),
    (Object(&[(Texts, &["enabled"])]), &["feature_flags"]),
    (Object(&[(Bool, &["skills", "mcp"])]), &["dynamicRetrieval"]),
    (Object(SANDBOX), &["sandbox"]),
    (Object(&[
        (Texts, &["disabledExtensions"]), (OneOf(&["disabled", "load_only", "load_and_augment"]), &["mode"]),
    ]), &["extensions"]),
    (Closed(&[
        (Bool, &["captureContent"]),
        (Closed(&[
            (Bool, &["identity", "prompts", "responses", "toolArguments", "toolOutput", "policyDetail"]),
        ]), &["capture"]),
    ]), &["telemetry"]),
    (Object(&[(Bool, &["enabled"]), (Text, &["selectedModel"])]), &["voice"]),
    (Object(&[
        (Text, &["name", "computeId"]),
        (Bool, &["acceptRemoteConnections", "publishNewSessionsByDefault", "requireConnectionBinding"]),
        (ListOf(&Object(&[])), &["outgoingConnections"]),
    ]), &["ahpEnvironment"]),
    (Object(&[
        (Text, &["disableBypassPermissionsMode", "defaultMode"]),
        (Bool, &["disableAssistedPermissionsMode"]),
        (ListOf(&Custom(check_permission_rule)), &["allow", "ask", "deny"]),
    ]), &["permissions"]),
    (BoolOr(&Object(&[(Bool, &[
        "enabled", "showResumableSessions", "showHeaderButtons", "showCloseButton", "hoverFocus", "coloredHints",
        "accentActiveSession",
    ])])), &["sidebar"]),
    (Custom(check_status_line), &["statusLine"]),
    (Custom(check_worktree_template), &["worktreePathTemplate"]),
    (MapOf(&Bool), &["enabledPlugins", "enabledFeatureFlags"]),
    (MapOf(&Custom(check_marketplace)), &["extraKnownMarketplaces"]),
    (Hooks, &["hooks"]),
    (OneOf(&["always", "once", "never"]), &["banner"]),
    (OneOf(&["mona", "classic"]), &["bannerStyle"]),
    (OneOf(&["stable", "prerelease"]), &["autoUpdatesChannel"]),
    (OneOf(&["on", "off", "busy"]), &["keepAlive"]),
    (OneOf(&["head", "defaultBranch"]), &["worktreeBaseRef"]),
    (OneOf(&["interactive", "plan", "autopilot"]), &["defaultMode"]),
    (OneOf(&["manual", "assisted", "allow-all"]), &["defaultPermissionMode"]),
    (OneOf(&["normal", "vim"]), &["editorMode"]),
    (OneOf(&["default", "concise"]), &["transcriptView"]),
    (OneOf(&["none", "error", "warning", "info", "debug", "all", "default"]), &["logLevel"]),
    (OneOf(&["rebase", "merge"]), &["mergeStrategy"]),
];

const SEATBELT: Keys = &[(Bool, &["keychainAccess"])];

#[rustfmt::skip]
const SANDBOX: Keys = &[
    (Bool, &[
        "enabled", "sandboxMcpServers", "sandboxLspServers", "allowBypass", "allowDevToolAccess",
        "addCurrentWorkingDirectory",
    ]),
    (Object(&[(Bool, &["git"])]), &["auth"]),
    (Object(&[]), &["credentials"]),
    (Object(&[
        (Object(&[(Texts, &["readwritePaths", "readonlyPaths", "deniedPaths"])]), &["filesystem"]),
        (Object(&[
            (Bool, &["allowOutbound", "allowLocalNetwork"]),
            (Texts, &["allowedHosts", "blockedHosts"]),
            (Object(&[(Text, &["url", "username", "password"])]), &["proxy"]),
        ]), &["network"]),
        (Object(SEATBELT), &["seatbelt"]),
        (Object(&[(Object(SEATBELT), &["seatbelt"])]), &["experimental"]),
    ]), &["userPolicy"]),
];
