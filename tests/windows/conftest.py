import json

import pytest

import probe
from probe import on_windows
from probe.windows_paths import from_cli
from windows import programs
from windows.build import PYTHON_PACKAGES

WITH_EVERYTHING = ["real-pwsh", "real-bash", "real-node"]
PRELUDE = "import json, sys\nimport kendex_copilot as copilot\ngiven = json.load(sys.stdin)\n"


class Machine:
    """A tree on Wine's drive, with the Windows builds of the library and of the CLI."""

    def __init__(self, case, root):
        self.case, self.root = case, root

    def python(self, code, **given):
        """Runs the code in the checkout, with `copilot` and `given` defined, and gives the `result` that it sets."""
        wine = on_windows.wine()
        script = self.root / "script.py"
        script.write_text(f"{PRELUDE}result = None\n{code}\nprint(json.dumps(copilot.to_json(result)))")
        variables = on_windows.tree_environment(self.case, self.root) | {"PYTHONPATH": wine.path(PYTHON_PACKAGES)}
        done = wine.run([programs.python(), script], self.root / "repo", variables, json.dumps(given), 120)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def findings(self):
        """The codes of the warnings and errors."""
        found = from_cli(self.python("result = copilot.resolve('.', mode='prompt').diagnostics"), self.root)
        return [finding["code"] for finding in found if finding["severity"] != "info"]

    def errors(self, *turns):
        """Each call's error in a run of the CLI, or None if it ran."""
        flags = ["--allow-all", *self.case.get("flags", [])]
        run = probe.ask_at("run", {**self.case, "turns": turns, "flags": flags}, self.root)
        ended = [event["data"] for event in run["events"] if event["type"] == "tool.execution_complete"]
        return [call.get("error", {}).get("message") for call in ended]

    def creating(self, *names):
        calls = ({"tool": "create", "args": {"path": f"$ROOT/repo/{name}", "file_text": "x"}} for name in names)
        return self.errors(*calls)


@pytest.fixture
def machine(request):
    def make(files=None, path=WITH_EVERYTHING, **more):
        case = {"platform": "windows", "files": files or {}, "path": path, **more}
        tree = probe.scratch_tree(case)
        request.addfinalizer(lambda: tree.__exit__(None, None, None))
        return Machine(case, tree.__enter__())

    return make
