"""Keys of a policy that decide nothing about what loads. One wrong key spoils the file, and no server starts."""

import pytest

import kendex_copilot as copilot
import probe

ADDRESS = "https://collector.example"
TELEMETRY = [
    {"endpoint": ADDRESS, "protocol": "any", "serviceName": "s", "captureContent": True, "lockCaptureContent": False},
    *({key: 1} for key in ("endpoint", "filePath", "protocol", "serviceName", "captureContent", "lockCaptureContent")),
    *({key: {"a": value}} for key in ("headers", "resourceAttributes") for value in ("b", 1)),
    *({"capture": value} for value in ({"prompts": True}, {"toolOutput": 1}, {"other": True}, True)),
    *({"headersProvider": value} for value in (False, True, {"path": "p"})),
    *({"endpoint": ADDRESS, "headersProvider": value} for value in ({"path": "p"}, {}, {"path": "a/p"})),
    *(
        {"endpoint": ADDRESS, "headersProvider": {"path": "p", key: 0}}
        for key in ("args", "refreshIntervalMs", "other")
    ),
    {"endpoint": "no address"},
    {"filePath": ""},
    {"other": 1},
]
REMOTE_CONTROL = [
    {"mode": "requireSSO"},
    {"mode": "enabled", "other": 1},
    *({"mode": "requireSSO", "githubDotComOrganizations": value} for value in (["a"], [], [""], ["a", "a"], "a")),
    *({"mode": "enabled", "githubEnterpriseCloudDomains": value} for value in (["a"], [], [1])),
]
HELPER = [
    *({"path": path} for path in ("/none/p", "~/p", "none", "", "a/p", "./p", "/none/", " p", "..", "~p")),
    *({"path": "none", "timeoutMs": value} for value in (1000, 0, 30001, "1")),
    *({"path": "none", "args": value} for value in (["a"], [1], "a")),
    {"path": "none", "other": 1},
]
POLICIES = [
    *({"telemetry": value} for value in TELEMETRY),
    *({"remoteControl": value} for value in REMOTE_CONTROL),
    *({"policyHelper": value, "policyHelperFailureMode": "ignore"} for value in HELPER),
    *({"vscode": value} for value in ({"temporaryDefaultToLocalHarness": 1}, {"other": 1})),
]


@pytest.mark.parametrize("policy", POLICIES, ids=str)
def test_a_server_starts_only_under_a_usable_policy(policy):
    servers = {"mcpServers": {"s": {"command": "true"}}}
    case = {"files": {"policy/managed-settings.json": {"json": policy}, "repo/.mcp.json": {"json": servers}}}
    with probe.scratch_tree(case) as root:
        state = copilot.resolve(root / "repo", home=root / "home", env={}, policy_dir=root / "policy", mode="prompt")
        starts = bool(probe.ask_at("active", case, root).get("mcpServers"))
    assert (state.mcp_servers[0].status == "active") == starts
