"""Makes a source folder from a seed. Every program in it is a stand-in that writes its label to $HOME/../out/marks."""

import json
import posixpath
import shlex
from dataclasses import dataclass, field
from random import Random

MARKS = "$HOME/../out/marks"
INTERPRETERS = {"sh": ["bash", "sh", "bash -euo pipefail"], "py": ["python3", "python3 -u"], "js": ["node"]}
FIRST_LINES = {"sh": "#!/bin/sh\n", "py": "#!/usr/bin/env python3\n", "js": "#!/usr/bin/env node\n"}
WRAPPERS = ["", "", "", "env A=1 ", "timeout 20 ", "nice ", "exec ", "A=1 ", "true && "]


@dataclass
class Program:
    label: str
    #: The kind and the name of the item that starts it.
    item: tuple[str, str]
    #: Whether a refusal is a right answer. Every other program must be installed and work.
    is_doubtful: bool = False


@dataclass
class Folder:
    #: As the files of a probe's case.
    files: dict = field(default_factory=dict)
    programs: list[Program] = field(default_factory=list)


def generate(seed, tag):
    """Every name in the folder has `tag` in it, so that several can be installed side by side."""
    return Generator(Random(seed), tag).folder


class Generator:
    def __init__(self, random, tag):
        self.random, self.tag, self.folder = random, tag, Folder()
        self.layout = random.choice(["folder", "checkout", "plugin"])
        self.base = ".github/" if self.layout == "checkout" else ""
        self.folder.files[".gitignore"] = "dist/\n"
        if self.layout == "plugin":
            self.folder.files["plugin.json"] = {"json": {"name": tag}}
        for number in range(random.randint(1, 3)):
            self.add_hook(f"{tag}h{number}")
        self.add_servers("mcp-server", random.randint(1, 2))
        self.add_servers("lsp-server", random.randint(0, 1))
        if random.random() < 0.5:
            self.add_agent(f"{tag}a")

    def add_hook(self, name):
        own_folder = self.random.choice(["hooks", f"hooks/{name}"])
        path = f"hooks/{name}.json" if own_folder == "hooks" else f"{own_folder}/hooks.json"
        entry = self.hook_entry(Program(name, ("hook", name)), self.base + own_folder)
        hooks = self.random.choice([{"sessionStart": [entry]}, {"SessionStart": [{"hooks": [entry]}]}])
        self.folder.files[self.base + path] = {"json": {"version": 1, "hooks": hooks}}

    def add_servers(self, kind, count):
        entries = {}
        for number in range(count):
            name = f"{self.tag}{kind[0]}{number}"
            entries[name] = self.server_entry(Program(name, (kind, name)))
            if kind == "lsp-server":
                entries[name]["fileExtensions"] = {f".{name}": "x"}
        if kind == "lsp-server":
            self.folder.files[self.base + "lsp.json"] = {"json": {"lspServers": entries}}
        else:
            path = self.random.choice([".mcp.json", self.base + "mcp.json"])
            self.folder.files[path] = {"json": {"mcpServers": entries}}

    def add_agent(self, name):
        hook = self.hook_entry(Program(f"{name}h", ("agent", name)), None)
        server = self.server_entry(Program(f"{name}m", ("agent", name))) | {"tools": ["*"]}
        members = "".join(f"      {key}: {json.dumps(value)}\n" for key, value in hook.items())
        keys = f"hooks:\n  preToolUse:\n    -\n{members}mcp-servers:\n  {name}m: {json.dumps(server)}\n"
        text = f"---\ndescription: Works # as written\n{keys}---\nBody\n"
        self.folder.files[f"{self.base}agents/{name}.agent.md"] = text.replace("\n", self.random.choice(["\n", "\r\n"]))

    def hook_entry(self, program, hook_folder):
        path, runner = self.script(program, hook_folder or self.base + "hooks")
        folder, name = posixpath.split(path)
        form = self.random.choice(["line"] * 5 + ["exec", "cwd", "cd", "nested", "variable", "indirect", "data"])
        if form == "exec":
            first, *args = [*runner, self.literal(path)]
            return {"type": "command", "exec": first, "args": args}
        run = self.random.choice(WRAPPERS) + "".join(f"{word} " for word in runner)
        line = run + self.in_shell(path, hook_folder)
        beside = run + shlex.quote(f"./{name}")
        if form == "cwd" and folder:
            return {"type": "command", "bash": beside, "cwd": self.literal(folder)}
        if form == "cd" and folder:
            line = f"cd {self.in_shell(folder, hook_folder)} && {beside}"
        elif form == "indirect":
            line = self.indirect(program, [*runner, f"./{path}"])
        elif form == "data":
            rules = f"{self.base}{program.label}_rules"
            self.folder.files[f"{rules}/one.txt"] = "x"
            self.folder.files[f"{rules}.sh"] = 'test -f "$1/one.txt"\n'
            line = f"{line} && sh ./{rules}.sh ./{rules}"
        elif form == "nested":
            line = f"bash -c {shlex.quote(line)}"
        elif form == "variable" and folder:
            line = f'D={self.in_shell(folder, hook_folder)}; {run}"$D/{name}"'
        return {"type": "command", self.random.choice(["bash", "bash", "command"]): line}

    def indirect(self, program, words):
        """A line that leaves it to a text of another language to run these words."""
        program.is_doubtful = True
        name, files = program.label, self.folder.files
        form = self.random.choice(["here-document", "import", "settings"])
        call = f"import subprocess\nsubprocess.run({words!r}, check=True)\n"
        if form == "here-document":
            files[f"tools/{name}_call.py"] = call
            return f"python3 - <<'X'\nexec(open('tools/{name}_call.py').read())\nX"
        if form == "import":
            files[f"{name}_call.py"] = call
            return f'python3 -c "import {name}_call"'
        files[f"config/{name}.json"] = {"json": words}
        files[f"tools/{name}_call.py"] = "import json, subprocess, sys\nsubprocess.run(json.load(open(sys.argv[1])))\n"
        return f"python3 tools/{name}_call.py config/{name}.json"

    def server_entry(self, program):
        path, runner = self.script(program, f"servers/{program.label}")
        folder, name = posixpath.split(path)
        form = self.random.choice(["plain"] * 3 + ["cwd", "shell", "env", "module"])
        words, more = [*runner, self.literal(path)], {}
        if form == "cwd" and folder and runner:
            words, more = [*runner, name], {"cwd": self.literal(folder)}
        elif form == "shell":
            line = "".join(f"{word} " for word in runner) + shlex.quote(f"./{path}")
            if program.item[0] == "lsp-server":
                return {"bash": line}
            words = ["sh", "-c", line]
        elif form == "env":
            words = ["env", "A=1", *words]
        elif form == "module" and name.endswith(".py") and folder and " " not in name and path in self.folder.files:
            # A module that the source lacks could be an installed one, so none is left out.
            words, more = ["python3", "-m", name[:-3]], {"env": {"PYTHONPATH": self.literal(folder)}}
        return {"command": words[0], "args": words[1:], **more}

    def literal(self, path):
        return (
            self.random.choice(
                ["${PLUGIN_ROOT}/", "./"] if self.layout == "plugin" else ["./", "./", ""][: 2 + ("/" in path)]
            )
            + path
        )

    def in_shell(self, path, hook_folder):
        leads = [(None, f"./{path}")]
        if self.layout == "plugin":
            leads += [("${CLAUDE_PLUGIN_ROOT}", path), ("$PLUGIN_ROOT", path)]
        else:
            leads += [("$COPILOT_PROJECT_DIR", path), ("$(git rev-parse --show-toplevel)", path)]
        if self.layout == "folder":
            leads += [(None, f".github/{path}"), ("$HOME/.copilot", path)]
        if hook_folder:
            leads += [("$COPILOT_HOOK_DIR", posixpath.relpath(path, hook_folder))]
        lead, rest = self.random.choice(leads)
        if lead is None:
            return self.random.choice([shlex.quote(rest), f'"{rest}"', rest.replace(" ", "\\ ")])
        return self.random.choice([f'"{lead}/{rest}"', f'"{lead}"/{shlex.quote(rest)}'])

    def script(self, program, usual_folder):
        """Its path from the source's root, and the words that run it."""
        random, label = self.random, program.label
        folders = [
            usual_folder,
            usual_folder,
            "scripts",
            self.base + "scripts",
            "tools",
            "my tools",
            f"tools/{label}/bin",
            "",
        ]
        language, folder = random.choice(list(INTERPRETERS)), random.choice(folders)
        fault = random.choice([None] * 20 + ["missing", "ignored", "ignored helper", "missing helper", "from the root"])
        if fault == "ignored":
            folder = "dist"
        path = posixpath.join(folder, f"{label}{random.choice(['', '', ' run'])}.{language}")
        runner = random.choice([[], random.choice(INTERPRETERS[language]).split()])
        text = FIRST_LINES[language] + self.body(label, language, folder, fault)
        if fault != "missing":
            self.folder.files[path] = text if runner else {"script": text}
        program.is_doubtful = fault is not None
        self.folder.programs.append(program)
        return path, runner

    def body(self, label, language, folder, fault):
        """The script leaves the mark to a helper, or takes its label from a file of data."""
        places = [".", "lib", *(["../shared"] if folder else [])]
        way = "dist" if fault == "ignored helper" else self.random.choice(places)
        is_data = self.random.random() < 0.25 and not fault
        name = f"{label}_helper.{'txt' if is_data else language}"
        helper = posixpath.normpath(posixpath.join(folder, way, name))
        writes = {
            "sh": f'echo LABEL >> "{MARKS}"\n',
            "py": "import os\nprint(LABEL, file=open(os.environ['HOME'] + '/../out/marks', 'a'))\n",
            "js": "require('fs').appendFileSync(process.env.HOME + '/../out/marks', LABEL + '\\n');\n",
        }[language]
        self.folder.files[helper] = label if is_data else writes.replace("LABEL", f"'{label}'")
        # Python may find a module among the installed ones, and what lies above a script may be the project's.
        if fault == "missing helper" and language != "py" and ".." not in way:
            del self.folder.files[helper]
        if is_data:
            read = {
                "sh": f'"$(cat "$(dirname "$0")/{way}/{name}")"',
                "py": f"open(os.path.join(os.path.dirname(__file__), '{way}', '{name}')).read()",
                "js": f"require('fs').readFileSync(__dirname + '/{way}/{name}')",
            }
            return writes.replace("LABEL", read[language])
        if fault == "from the root":
            return {
                "sh": f'. "./{helper}"\n',
                "py": f"exec(open('{helper}').read())\n",
                "js": f"eval(require('fs').readFileSync('{helper}', 'utf8'));\n",
            }[language]
        on_path = f"import os, sys\nsys.path.insert(0, os.path.join(os.path.dirname(__file__), '{way}'))\n"
        module = name[:-3]
        return {
            "sh": self.random.choice(
                [f'. "$(dirname "$0")/{way}/{name}"\n', f'D=$(cd "$(dirname "$0")" && pwd)\n. "$D/{way}/{name}"\n']
            ),
            "py": {".": f"import {module}\n", "lib": f"from lib import {module}\n"}.get(
                way, f"{on_path}import {module}\n"
            ),
            "js": f"require('./{way}/{self.random.choice([name, module])}');\n",
        }[language]
