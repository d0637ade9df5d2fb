"""A machine whose every part grows with one number, in shapes that a seed picks."""

import json
import random
import subprocess
from pathlib import Path

from logs import write_sessions

WORDS = ("build", "check", "deploy", "review", "the", "a", "change", "tests", "schema", "é", "quickly", "release")


class Texts:
    def __init__(self, count: int, seed: int) -> None:
        self.count, self.draw = count, random.Random(seed)

    def prose(self, words: int) -> str:
        return " ".join(self.draw.choices(WORDS, k=words))

    def document(self, keys: str, lines: int = 20) -> str:
        body = "".join(self.prose(10) + "\n" for _ in range(self.draw.randint(lines // 2, lines)))
        return f"---\ndescription: {self.prose(12)}\n{keys}\n---\n{body}"

    def names(self, start: str) -> list[str]:
        return [f"{start}{number}" for number in range(self.count)]

    def hooks(self, names: list[str]) -> str:
        entries = [{"type": "command", "bash": f"echo {name}", "matcher": f"bash|{name}"} for name in names]
        return json.dumps({"version": 1, "hooks": {"preToolUse": entries}})

    def servers(self) -> str:
        return json.dumps({"mcpServers": {name: {"command": "sh", "args": [name]} for name in self.names("server")}})

    def catalog(self, folder: str) -> str:
        plugins = [{"name": name, "source": f"./{folder}/{name}"} for name in self.names("plugin")]
        return json.dumps({"name": "shop", "owner": {"name": "team"}, "plugins": plugins})

    def items(self, start: str) -> dict[str, str]:
        """What `.github` holds. One agent in ten has a slip that a fix repairs."""
        files = {}
        for number, name in enumerate(self.names(start)):
            slip = "\nmodel: a: b" if start == "own" and number % 10 == 9 else ""
            files[f"agents/{name}.agent.md"] = self.document(f"tools: [read, edit]{slip}")
            files[f"skills/{name}/SKILL.md"] = self.document(f"name: {name}")
            files[f"skills/{name}/notes.md"] = self.prose(100)
            files[f"instructions/{name}.instructions.md"] = self.document("applyTo: 'src/**/*.ts'")
            files[f"hooks/{name}.json"] = self.hooks([name])
        return files


def write_machine(root: Path, texts: Texts, deepest: int) -> None:
    overrides = [{"paths": [f"**/{name}*"], "severity": {"unknown-key": "info"}} for name in texts.names("own")]
    files = {f"repo/.github/{path}": text for path, text in texts.items("own").items()}
    files |= {f"team/{path}": text for path, text in texts.items("team").items()}
    files |= {"repo/src/a.ts": "", "repo/.mcp.json": texts.servers()}
    files["repo/.github/kendex-copilot.json"] = json.dumps({"overrides": overrides})
    files["repo/.github/plugin/marketplace.json"] = texts.catalog("plugins")
    files["home/.copilot/config.json"] = json.dumps({"trustedFolders": [str(root / "repo")]})
    for name in texts.names("plugin"):
        files[f"repo/plugins/{name}/plugin.json"] = json.dumps({"name": name, "version": "1.0.0"})
        files[f"repo/plugins/{name}/skills/{name}/SKILL.md"] = texts.document(f"name: {name}")
    for depth in range(1, deepest + 1):
        files[f"repo/{'p/' * depth}.github/skills/deep/SKILL.md"] = texts.document("name: deep")
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, encoding="utf-8")
    write_sessions(root / "home/.copilot", root, texts.count, padding=10_000)
    subprocess.run(["git", "init", "--quiet", root / "repo"], check=True)
