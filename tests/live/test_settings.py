"""Each nested key that the CLI completes, with generated values: the library rejects a file if the CLI does."""

import json
import random
import re
import subprocess

import kendex_copilot as copilot
import probe
from probe.cli import bare_runtime
from probe.rpc import server

KINDS = [None, True, 0, 1, -1, 1.5, 17, 129, 2**32, "", "x", [], ["x"], [[1]], {}]
NUMBERS = [1e-10, 1e-9, 16, 128, 2147483, 2147483.647, 2147484, 9007199, 9007200, 2**32 - 1]
HOST_PARTS = (
    ("", "", "", "", "*.", "*", ".", " ", "https://", "u@", "*.*."),
    ("x.test", "X.Test", "x", "x_y.test", "-x.test", "x..test", "bücher.test", "x%41.test", "x+y", "x.1", "192.0.2.1",
     "192.0.2", "192.0.2.256", "::1", "[::1]", "2001:db8::1", ""),
    ("", "", "", "", ".", "..", ":443", "/24", "/", " "),
)  # fmt: skip
PROXY_PARTS = (
    ("", "http://", "HTTPS://", "socks5://", " http://"),
    ("", "", "", "u:p@"),
    ("p.test", "192.0.2.1", "[::]", "[2001:db8::1]"),
    ("", "", ":8080", ":0", ":65536", ":x", "/a@b"),
)
UUID_PARTS = (("123e4567-e89b-", "123E4567-E89B-", "123e4567e89b"), "1447", ("2d3-",), "08aB", ("456-426614174000",))
VARIABLE = {"injectHosts": ["x.test"]}
VARIABLES = [{name: VARIABLE} for name in ("A", "a b", "", "A=b")] + [{"A": VARIABLE | {"other": 1}}]


def listed_keys(case, root):
    environment = probe.environment(case, root, "")
    script = subprocess.run([probe.binary(), "completion", "bash"], env=environment, capture_output=True, text=True)
    words = {word for line in re.findall("cfg_values='(.*?)'", script.stdout) for word in line.split()}
    keys = {word for word in words if "." in word and ":" not in word}
    return sorted(keys | {key.rsplit(".", depth)[0] for key in keys for depth in range(1, key.count("."))})


def values_for(key, dice):
    def texts(parts, count):
        return ["".join(map(dice.choice, parts)) for _ in range(count)]

    if key.endswith("Hosts"):
        return [["*"], *([host] for host in texts(HOST_PARTS, 120))]
    if key.endswith(".url"):
        return texts(PROXY_PARTS, 80)
    if key.endswith("computeId"):
        return texts(UUID_PARTS, 20)
    if key.endswith("envVars"):
        return VARIABLES
    return NUMBERS if re.search(r"\.(max|timeout|refresh)", key) else []


def document(key, value):
    for name in reversed(key.split(".")):
        value = {name: value}
    return json.dumps({"statusLine": {"command": "x"} | value["statusLine"]} if "statusLine" in value else value)


def disagreements(case, root):
    keys, dice, found = listed_keys(case, root), random.Random(1), []
    assert len(keys) > 80
    with server(case, root, "", bare_runtime(probe.PINNED)) as rpc:
        for text in (document(key, value) for key in keys for value in KINDS + values_for(key, dice)):
            (root / "home/.copilot/settings.json").write_text(text)
            warning = rpc.call("user.settings.loadWithWarning")["warning"]
            if (copilot.parse_settings(text, "user").value is None) != bool(warning):
                found.append(f"{text}: {warning}")
    return found


def test_the_library_rejects_the_same_values():
    with probe.scratch_tree({}) as root:
        assert probe.isolated(disagreements, {}, root) == []
