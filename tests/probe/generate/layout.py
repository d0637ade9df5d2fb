"""Where the CLI starts, what it trusts, and which paths are links."""

import os

from ..case import is_link
from .draft import Draft

LINKABLE_FOLDERS = ("skills", "agents", "instructions", "hooks", "commands", "rules", "copilot", ".claude")


def choose(draft: Draft) -> None:
    shape = draft.mostly("checkout", ("no git", "no git", "worktree", "nested", "under home"), 0.3)
    draft.git = shape not in ("no git", "under home")
    draft.root = {"worktree": "side", "nested": "repo/inner", "under home": "home/project"}.get(shape, "repo")
    if shape == "worktree":
        draft.put("repo/.git/worktrees/side/HEAD", "ref: refs/heads/side\n")
        draft.put("repo/.git/worktrees/side/commondir", "../..\n")
        draft.put("repo/.git/worktrees/side/gitdir", "$ROOT/side/.git\n")
        draft.put("side/.git", "gitdir: $ROOT/repo/.git/worktrees/side\n")
    if shape == "nested":
        draft.put("repo/inner/.git/HEAD", "ref: refs/heads/main\n")
        draft.put("repo/inner/.git/objects", {})
        draft.put("repo/inner/.git/refs", {})
    draft.cwd = draft.root + draft.pick(("", "", "", "/pkg", "/pkg/app", "/pkg/app/src"))
    if draft.chance(0.12):
        draft.config = "elsewhere/config"
        draft.env["COPILOT_HOME"] = draft.mostly("$ROOT/elsewhere/config", ("$ROOT/elsewhere/config/",))
    trust(draft)


def trust(draft: Draft) -> None:
    root, cwd = f"$ROOT/{draft.root}", f"$ROOT/{draft.cwd}"
    covering = ([root + "/"], ["$ROOT"], [cwd], ["$ROOT/unrelated", root], [f"{root}/../{draft.root.split('/')[-1]}"])
    # On a terminal an untrusted folder stops at a dialog, so there is no session to compare with.
    doubtful = ([], [], ["$ROOT/repo"], [root[:-1]], [f"{root}/*"], [draft.root]) if draft.mode == "prompt" else ()
    key = draft.mostly("trustedFolders", ("trusted_folders",), 0.05)
    draft.state[key] = draft.mostly([root], (*covering, *doubtful), 0.35)
    if draft.chance(0.08):
        draft.env["COPILOT_ALLOW_ALL"] = draft.pick(("true", "true", "1", "false"))
    if draft.chance(0.05):
        draft.env["GITHUB_COPILOT_PROMPT_MODE_WORKSPACE_MCP"] = draft.pick(("true", "false"))


def link(draft: Draft) -> None:
    """Move some files and folders away and leave links. No file gets two paths: the CLI picks one at random."""
    for _ in draft.times(0, 3):
        parts = draft.pick(list(draft.files)).split("/")
        depth = draft.pick([len(parts), *(n + 1 for n, part in enumerate(parts) if part in LINKABLE_FOLDERS)])
        old = "/".join(parts[:depth])
        moved = [name for name in draft.files if name == old or name.startswith(f"{old}/")]
        if ".git" in parts or old.endswith("/config.json") or any(map(is_link, (draft.files[n] for n in moved))):
            continue
        new = f"{draft.pick((f'{draft.root}/store', 'outside'))}/{draft.unique()}/{parts[depth - 1]}"
        for name in moved:
            draft.files[new + name.removeprefix(old)] = draft.files.pop(name)
        relative = os.path.relpath(new, os.path.dirname(old))
        # On a terminal a dangling server file stalls the session.
        dangling = relative if draft.mode == "interactive" and "mcp" in parts[depth - 1] else "missing"
        draft.put(old, {"symlink": draft.mostly(relative, (f"$ROOT/{new}", f"$ROOT/{new}", dangling), 0.3)})
