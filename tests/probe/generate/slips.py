"""Trees that tempt `check --fix` to do harm: working items beside slips, homes, links and other people's files.

Every item carries a mark such as `MARK7`, which shows in the model's request or in `$ROOT/out` if the item works.
"""

import json
import random
from dataclasses import dataclass, field

from ..case import CONFIG, Json

NAMES = ("lint", "ship", "plan")
PROJECTS = ("repo", "repo/pkg", "home/code/app")
# Each is a session's working folder. `other` has no files of its own.
SESSIONS = (*PROJECTS, "other")

YAML_SLIPS = (
    ("description: ", "description: Use when: "),
    ("description:", "descripton:"),
    ("---\nname", "\n---\nname"),
    ("\n---\nBody", "\nuser-invocable: 'true'\n---\nBody"),
    ("description: ", 'description: "Ship it" means '),
)
JSON_SLIPS = (("]}}", "],}}"), ('{"', '\ufeff{"'), ('{"', '{ // ours\n"'))
HOOK_SLIPS = (*JSON_SLIPS, ("preToolUse", "pretooluse"), ('"bash":', '"matcher": "", "bash":'))
SERVER_SLIPS = (("}}}", "},}}"), ("mcpServers", "servers"), ('"command"', '"type": "STDIO", "command"'))


@dataclass
class Tree:
    rng: random.Random
    files: dict[str, Json] = field(default_factory=dict)
    modes: dict[str, str] = field(default_factory=dict)
    # The files that no fix may change, and those that no safe fix may reword.
    untouchable: list[str] = field(default_factory=list)
    of_others: list[str] = field(default_factory=list)
    marks: int = 0

    def mark(self) -> str:
        self.marks += 1
        return f"MARK{self.marks}X"

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def slipped(self, text: str, slips: tuple[tuple[str, str], ...]) -> str:
        return text.replace(*self.rng.choice(slips), 1) if self.chance(0.5) else text

    def add(self, path: str, content: Json) -> str:
        is_free = not any(f"{other}/".startswith(f"{path}/") or path.startswith(f"{other}/") for other in self.files)
        if is_free:
            self.files[path] = content
        return path

    def definition(self, name: str) -> str:
        return self.slipped(f"---\nname: {name}\ndescription: {self.mark()}\n---\nBody\n", YAML_SLIPS)

    def hooks(self) -> str:
        # A hook that cannot start denies every call, so it must stay as broken as it is.
        command = "./missing.sh" if self.chance(0.2) else f"touch $ROOT/out/{self.mark()}"
        text = json.dumps({"version": 1, "hooks": {"preToolUse": [{"bash": command}]}})
        return text.replace(*self.rng.choice(HOOK_SLIPS), 1) if "missing" in command or self.chance(0.5) else text

    def servers(self) -> str:
        server = {"command": "touch", "args": [f"$ROOT/out/{self.mark()}"]}
        return self.slipped(json.dumps({"mcpServers": {self.rng.choice(NAMES): server}}), SERVER_SLIPS)

    def add_item(self, project: str) -> str:
        pick, name = self.rng.choice, self.rng.choice(NAMES)
        places: tuple[str, ...]
        folder = f"{project}/{pick(('.github', '.github', '.copilot', '.claude'))}"
        kind = pick(("skill", "skill", "agent", "instructions", "hooks", "servers", "settings"))
        if kind == "skill":
            path = self.add(
                f"{folder}/skills/{name}{pick(('/SKILL.md',) * 3 + ('/skill.md', '.md'))}", self.definition(name)
            )
            if path.endswith("/SKILL.md") and path in self.files and self.chance(0.3):
                self.modes[self.add(f"{folder}/skills/{name}/keys/k.txt", "private\n").removesuffix("/k.txt")] = "700"
        elif kind == "agent":
            path = self.add(f"{folder}/agents/{name}{pick(('.agent.md', '.md', '.agent.MD'))}", self.definition(name))
        elif kind == "instructions":
            places = (
                ".github/copilot-instructions.md",
                "copilot-instructions.md",
                f".github/instructions/{name}.instruction.md",
            )
            path = self.add(f"{project}/{pick(places)}", f"{self.mark()}\n")
        elif kind == "hooks":
            places = (
                f".github/hooks/{name}.json",
                f".github/hooks/{name}.json",
                ".github/hooks.json",
                ".claude/settings.json",
            )
            path = self.add(f"{project}/{pick(places)}", self.hooks())
        elif kind == "servers":
            places = (".mcp.json", ".github/mcp.json", ".github/mcp-config.json", ".copilot/mcp-config.json")
            path = self.add(f"{project}/{pick(places)}", self.servers())
        else:
            switch = pick(({"disableAllHooks": True}, {"disabledSkills": [name]}, {"disabledMcpServers": [name]}))
            places = (".copilot/settings.json", ".github/copilot/setting.json")
            path = self.add(f"{project}/{pick(places)}", {"json": switch})
        if "/.claude/" in path:
            self.of_others.append(path)
        return path

    def add_working_items(self, project: str) -> None:
        """In the places of lowest rank, so that a fix elsewhere can hide them."""
        name, server = self.rng.choice(NAMES), {"command": "touch", "args": [f"$ROOT/out/{self.mark()}"]}
        hooks = {"version": 1, "hooks": {"preToolUse": [{"bash": f"touch $ROOT/out/{self.mark()}"}]}}
        for path, content in (
            (f".claude/skills/{name}/SKILL.md", f"---\nname: {name}\ndescription: {self.mark()}\n---\nBody\n"),
            (f".claude/agents/{name}.md", f"---\nname: {name}\ndescription: {self.mark()}\n---\nBody\n"),
            (".github/hooks/working.json", {"json": hooks}),
            (".github/mcp.json", {"json": {"mcpServers": {name: server}}}),
        ):
            if self.chance(0.6):
                self.add(f"{project}/{path}", content)

    def add_hazard(self, project: str, path: str) -> None:
        """Something that a change of this file would break."""
        relative, hazard = path.removeprefix(f"{project}/"), self.rng.randrange(12)
        if hazard == 0:
            self.files[f"{project}/.gitignore"] = self.files.get(f"{project}/.gitignore", "") + f"/{relative}\n"
            self.untouchable.append(path)
        elif hazard == 1:
            line = f"/{relative} linguist-{self.rng.choice(('generated', 'vendored'))}\n"
            self.files[f"{project}/.gitattributes"] = self.files.get(f"{project}/.gitattributes", "") + line
            self.untouchable.append(path)
        elif hazard == 2 and relative.endswith("instructions.md"):
            self.add(f"{project}/CLAUDE.md", {"symlink": relative})
        elif hazard in (2, 3) and relative.endswith(".md"):
            self.add(f"{project}/AGENTS.md", f"See @{relative}\n")
        elif hazard == 4 and relative.endswith("/SKILL.md"):
            self.add(
                f"home/.copilot/skills/{path.split('/')[-2]}", {"symlink": f"$ROOT/{path.removesuffix('/SKILL.md')}"}
            )

    def add_personal_files(self) -> None:
        name = self.rng.choice(NAMES)
        for path, text in (
            (f"skills/{name}/SKILL.md", self.definition(name)),
            (f"agents/{name}.agent.md", self.definition(name)),
            ("copilot-instructions.md", f"{self.mark()}\n"),
            ("hooks/mine.json", self.hooks()),
            ("mcp-config.json", self.servers()),
        ):
            if self.chance(0.6):
                self.untouchable.append(self.add(f"home/.copilot/{path}", text))

    def add_other_peoples_files(self) -> None:
        broken = "---\ndescription: Use when: asked\n---\nBody\n"
        for folder in ("repo/vendor/lib", "repo/node_modules/kit", "repo/sub", "home/.copilot/installed-plugins/a/b"):
            if self.chance(0.3):
                self.untouchable.append(self.add(f"{folder}/.github/agents/theirs.agent.md", broken))
        if "repo/sub/.github/agents/theirs.agent.md" in self.files:
            self.add("repo/sub/.git", "gitdir: ../.git/modules/sub\n")


def tree(seed: int) -> Json:
    """A case, with `fixIn`, `untouchable` and `ofOthers` beside its files."""
    made = Tree(random.Random(seed))
    for project in PROJECTS:
        made.add_working_items(project)
        for _ in range(made.rng.randint(2, 7)):
            made.add_hazard(project, made.add_item(project))
    made.add_personal_files()
    made.add_other_peoples_files()
    for checkout in ("home/code/app", "other"):
        made.files |= {
            f"{checkout}/.git/HEAD": "ref: refs/heads/main\n",
            f"{checkout}/.git/objects": {},
            f"{checkout}/.git/refs": {},
        }
    made.files[CONFIG] = {"json": {"trustedFolders": [f"$ROOT/{folder}" for folder in SESSIONS]}}
    return {
        "files": made.files,
        "chmod": {folder: mode for folder, mode in made.modes.items() if f"{folder}/k.txt" in made.files},
        "fixIn": made.rng.choice(("repo", "repo", "repo/pkg", "home")),
        "untouchable": [path for path in made.untouchable if path in made.files],
        "ofOthers": [path for path in made.of_others if path in made.files],
    }
