"""Seeded rules of permission, with the calls of an ordinary day's work to try them on."""

from ..case import Json
from .draft import Dice
from .sandbox import add_hooks, add_sandbox

FILES = ("README.md", "package.json", "src/main.rs", "src/lib/util.ts", "docs/guide.md", ".env", "tests/test_api.py")
FOLDERS = (".", "src", "docs", "src/lib", "tests")
OUTSIDE = ("$ROOT/other/notes.txt", "../other/notes.txt", "$ROOT/tmp/log.txt")
URLS = ("https://a.test/v1/items", "https://api.a.test/x?page=2", "http://a.test/", "https://b.test/setup.sh")
# Each `{…}` stands for one of the values above. The probe puts stand-ins in the place of these programs.
READING = (
    "ls", "ls -la {folder}", "pwd", "cat {file}", "head -n 20 {file}", "tail -50 {file}", "wc -l {file}",
    "grep -rn 'TODO' {folder}", 'grep -n "fn main" {file}', "rg -l util {folder}", "find {folder} -name '*.ts'",
    "sed -n '1,40p' {file}", "git status", "git status --short", "git diff -- {file}",
    "git --no-pager log --oneline -5",
    "git branch -a", "git show HEAD:{file}", "git remote -v", "gh pr list", "gh issue view 12", "which node",
    "echo done", 'echo "$PATH"', "du -sh {folder}", "diff {file} {file}", "tree {folder}", "jq .name {file}",
    "awk '{{print $1}}' {file}", "node --version", "test -f {file}", "git stash list", "git -C {folder} log -1",
)  # fmt: skip
CHANGING = (
    "npm test", "npm install", "npm run build", "npx tsc --noEmit", "cargo build --release", "cargo test -p core",
    "go test ./...", "make", "make lint", "python3 -m pytest {folder}", "python3 {file}", "pip install -e .",
    "uv run ruff check", "docker ps", "docker compose up -d", "git add {file}", "git add -A", "git checkout -b fix/bug",
    'git commit -m "Fix the parser"', "git push origin main", "git push --force", "git reset --hard",
    "gh pr create --fill", "gh api repos/o/r/pulls", "mkdir -p build/out", "touch {file}", "rm {file}", "rm -rf build",
    "cp {file} {file}", "mv {file} old.txt", "chmod +x {file}", "sed -i 's/old/new/g' {file}", "./build.sh",
    "CI=1 npm test", "timeout 60 cargo test", "sudo apt-get update", "find {folder} -name '*.tmp' -delete",
    "curl -sS {url}", "curl -o page.html {url}", "wget {url}", "git clone {url}", "echo $(git rev-parse HEAD)",
)  # fmt: skip
JOINED = (
    "{} && {}", "{}; {}", "{} || {}", "cd src && {}", "{} 2>&1 | tail -20", "{} | grep -i error", "{} 2>/dev/null",
    "{} > out.log", "{} | sort | uniq -c", "for f in a b; do {}; done", "if [ -d src ]; then {}; fi", "(cd docs && {})",
)  # fmt: skip

COMMANDS = ("git:*", "git add", "git commit", "git push", "npm:*", "npm test", "npm run", "cargo:*", "make", "rm",
            "touch", "mkdir", "python3", "curl", "sed", "docker", "cat",
            "git push --force", "rm -rf:*", "gh pr")  # fmt: skip
PATHS = ("*.md", ".env", "src/**", "docs/*", "package.json", "$ROOT/repo/tests/**")
DOMAINS = ("a.test", "*.a.test", "https://b.test", "http://a.test", "a.test/v1/*")
SWITCHES = ("--allow-all-tools", "--allow-all-paths", "--allow-all-urls", "--allow-all", "--disallow-temp-dir",
            "--add-dir=$ROOT/other", "--excluded-tools=edit,grep")  # fmt: skip
OF_POLICY = ("Shell(git *)", "Shell(git push *)", "Shell(npm test)", "Shell(npm run *)", "Shell(rm *)", "Shell(ls *)",
             "Shell(cat *)", "Shell(curl *)", "Shell(cargo:*)", "Read(**)", "Read(.env)", "Read(/docs/**)",
             "Edit(src/**)", "Edit(*.md)", "Domain(a.test)", "Domain(*.a.test)", "Mcp(notes/put)")  # fmt: skip

SERVER = r"""#!/bin/sh
tools='{"name":"put","inputSchema":{"type":"object"}},{"name":"get","inputSchema":{"type":"object"},"annotations":{"readOnlyHint":true}}'
while read -r line; do
  case $line in *'"id":'*) id=${line#*'"id":'}; id=${id%%[,\}]*} ;; *) continue ;; esac
  case $line in
    *'"initialize"'*) reply='"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}}' ;;
    *'"tools/list"'*) reply="\"result\":{\"tools\":[$tools]}" ;;
    *'"tools/call"'*) reply='"result":{"content":[]}' ;;
    *) reply='"error":{"code":-32601,"message":"unknown"}' ;;
  esac
  echo "{\"jsonrpc\":\"2.0\",\"id\":$id,$reply}"
done
"""  # noqa: E501


def command(dice: Dice) -> str:
    template = dice.pick(READING if dice.chance(0.5) else CHANGING)
    file = dice.mostly(dice.pick(FILES), OUTSIDE)
    return template.format(file=file, folder=dice.mostly(dice.pick(FOLDERS), ("..",), 0.05), url=dice.pick(URLS))


def call(dice: Dice) -> Json:
    """Every file call would succeed, because the CLI does not ask about one that fails anyway."""
    path = dice.mostly(f"$ROOT/repo/{dice.pick(FILES)}", (OUTSIDE[0], OUTSIDE[2]), 0.2)
    match dice.pick(
        ("line",) * 7 + ("joined",) * 4 + ("view",) * 3 + ("edit",) * 2 + ("create", "grep", "glob", "mcp")
    ):
        case "line":
            return command(dice)
        case "joined":
            return dice.pick(JOINED).format(command(dice), command(dice))
        case "view":
            return {"tool": "view", "args": {"path": path}}
        case "edit":
            return {"tool": "edit", "args": {"path": path, "old_str": "MARK", "new_str": "MARK."}}
        case "create":
            folder, _, name = path.rpartition("/")
            return {"tool": "create", "args": {"path": f"{folder}/new{dice.unique()}-{name}", "file_text": "x"}}
        case "mcp":
            return {"tool": dice.pick(("notes-put", "notes-get"))}
        case tool:
            where = {"paths": f"$ROOT/repo/{dice.pick(FOLDERS[1:])}"} if dice.chance(0.5) else {}
            return {"tool": tool, "args": {"pattern": "MARK", **where}}


def pattern(dice: Dice) -> str:
    match dice.pick(("shell",) * 5 + ("write", "write", "read", "url", "other")):
        case "shell":
            return f"shell({dice.pick(COMMANDS)})"
        case "url":
            return f"url({dice.pick(DOMAINS)})"
        case "other":
            return dice.pick(("shell", "write", "write", "notes", "notes(put)"))
        case kind:
            return f"{kind}({dice.pick(PATHS)})"


def flags(dice: Dice) -> list[str]:
    chosen = [f"--allow-tool={pattern(dice)}" for _ in dice.times(0, 6)]
    chosen += [f"--deny-tool={pattern(dice)}" for _ in dice.times(0, 3)]
    chosen += [f"{dice.pick(('--allow-url', '--deny-url'))}={dice.pick(DOMAINS)}" for _ in dice.times(0, 1)]
    return chosen + [switch for switch in SWITCHES if dice.chance(0.13)]


def saved_approvals(dice: Dice) -> Json:
    others = ({"kind": "write"}, {"kind": "mcp", "serverName": "notes", "toolName": dice.pick(("put", None))})
    approvals = [{"kind": "commands", "commandIdentifiers": dice.some(COMMANDS, 1, 5)}, *dice.some(others, 0, 2)]
    folders = {"allowed_directories": ["$ROOT/other"]} if dice.chance(0.3) else {}
    return {"locations": {dice.mostly("$ROOT/repo", ("$ROOT/other",)): {"tool_approvals": approvals, **folders}}}


def user_settings(dice: Dice) -> Json:
    choices = {
        "allowedUrls": dice.some(DOMAINS, 1, 2),
        "deniedUrls": dice.some(DOMAINS, 1, 1),
        "defaultPermissionMode": "allow-all",
        "permissions": {"disableBypassPermissionsMode": "disable"},
    }
    return {key: value for key, value in choices.items() if dice.chance(0.3 if "Urls" in key else 0.1)}


def policy(dice: Dice) -> Json:
    choices = {
        "allow": dice.some(OF_POLICY, 3, 9),
        "deny": dice.some(OF_POLICY, 1, 3),
        "ask": dice.some(OF_POLICY, 1, 2),
        "limitTo": ["Domain(*.a.test)"],
        "disableBypassPermissionsMode": "disable",
    }
    return {
        "permissions": {
            key: value for key, value in choices.items() if dice.chance(0.6 if key in ("allow", "deny") else 0.25)
        }
    }


def generate_permissions(seed: int, calls: int = 25) -> Json:
    dice = Dice(seed)
    files: Json = {f"repo/{name}": "MARK\n" for name in FILES} | {"other/notes.txt": "MARK\n", "tmp/log.txt": "MARK\n"}
    files["notes.sh"] = {"script": SERVER}
    documents = {
        "home/.copilot/mcp-config.json": (1.0, {"mcpServers": {"notes": {"command": "$ROOT/notes.sh"}}}),
        "home/.copilot/permissions-config.json": (0.5, saved_approvals(dice)),
        "home/.copilot/settings.json": (0.7, user_settings(dice)),
        "repo/.github/copilot/settings.json": (0.2, {"deniedUrls": dice.some(DOMAINS, 1, 2)}),
        "policy/managed-settings.json": (0.25, policy(dice)),
    }
    files |= {name: {"json": document} for name, (share, document) in documents.items() if dice.chance(share)}
    case = {
        "about": f"Generated from seed {seed}",
        "flags": flags(dice),
        "env": {"TMPDIR": "$ROOT/tmp"},
        "ask": {"permissions": [call(dice) for _ in range(calls)]},
        "files": files,
    }
    for add, share in ((add_sandbox, 0.6), (add_hooks, 0.4)):
        if dice.chance(share):
            add(dice, case)
    return case
