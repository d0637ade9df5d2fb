"""The options of an SDK session that change what the model may do or gets to read."""

import pytest

import kendex_copilot as copilot
import probe
from probe.case import placed
from probe.sandbox import SEARCH_PATHS, install_programs

FILES = {"repo/a/AGENTS.md": "ON DEMAND", "repo/a/f": "CONTENT"}
VIEW = {"tool": "view", "args": {"path": "$ROOT/repo/a/f"}}
# It stands in for a host that approves every read.
APPROVED = {"managedSettings": {"permissions": {"allow": ["Read(**)"]}}}
DENYING = {"sandboxConfig": {"enabled": True, "userPolicy": {"filesystem": {"deniedPaths": ["a"]}}}}


def session(sdk, of_host, host="whole"):
    """The last request, the library's decision on the call, and the instructions that it expects."""
    install_programs()
    case = {"files": FILES, "sdk": of_host | sdk, "turns": [VIEW], "env": {"PATH": SEARCH_PATHS[host]}}
    with probe.scratch_tree(case) as root:
        state = copilot.resolve(root / "repo", home=root / "home", env=case["env"], sdk=sdk)
        ours = state.permission_for("view", placed(VIEW, root)["args"]).decision, state.instructions_for("a/f")
        return str(probe.ask_at("sdk", case, root)["modelRequests"][-1]), *ours


def test_even_a_read_is_left_to_the_host():
    request, decision, _ = session({}, {})
    assert "could not request permission" in request and decision == "unknown"


@pytest.mark.parametrize("sdk", [{}, {"enableOnDemandInstructionDiscovery": True}])
def test_instructions_come_on_demand_only_if_the_host_asks(sdk):
    request, _, instructions = session(sdk, APPROVED)
    assert "CONTENT" in request and ("ON DEMAND" in request) == bool(instructions) == bool(sdk)


@pytest.mark.parametrize(
    ("sdk", "host"),
    [
        ({"availableTools": ["glob"]}, "whole"),
        ({"availableTools": ["view", "glob"], "excludedTools": ["view"]}, "whole"),
        ({"defaultAgent": {"excludedTools": ["view"]}}, "whole"),
        ({"managedSettings": {"permissions": {"allow": ["Read(**)"], "deny": ["Read(a/**)"]}}}, "whole"),
        (DENYING, "whole"),
        (DENYING, "none"),
    ],
)
def test_the_host_can_shut_a_call_out(sdk, host):
    request, decision, _ = session(sdk, APPROVED | {"toolFilterPrecedence": "excluded"}, host)
    assert "CONTENT" not in request and decision == "deny"
