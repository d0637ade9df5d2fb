"""Skills, commands, agents and instructions."""

from ..case import Json
from .draft import NAMES, Dice, Draft
from .noise import ODD_SCALARS, markdown, saved

BOOLEANS = ("true", "false", "true", "false", "True", "FALSE", "yes", '"true"', "", "0")
ODD_NAMES = ("My Skill", "two  spaces", "a_b.c", "ns:name", "-dash", "café", "a/b", "x" * 64, "x" * 65, '" lint "', "7")
TOOLS = (
    *("[read, edit]", "['read', 'search']", '["*"]', "[]", "read, grep", "Read, Bash(git:*)", "\n  - read\n  - srv/*"),
    *("*", "'*'", '""', "", "[read, 1]", "read,,edit,", "[\n  'read',\n  'edit',\n]", "{read: true}"),
)
SKILL_FIELDS = {
    "argument-hint": ("<file>", '"[file]"', "[file]", "[a] [b]", "", "file name"),
    "allowed-tools": TOOLS,
    "user-invocable": BOOLEANS,
    "disable-model-invocation": BOOLEANS,
}
AGENT_FIELDS = {
    "tools": TOOLS,
    "model": (
        "gpt-5",
        "sonnet",
        "'Claude Sonnet 4.5'",
        "[gpt-5, gpt-4.1]",
        "[]",
        '""',
        "",
        "4.1",
        "['', a]",
        "inherit",
    ),
    "model-policy": ("preferred", "required", "Required"),
    "reasoning-effort": ("high", "low", "3"),
    "user-invocable": BOOLEANS,
    "infer": BOOLEANS,
    "skills": ("[lint]", "lint", "[]"),
    "target": ("vscode", "github-copilot"),
    "github": ("\n  toolsets: [repos]", "\n  toolsets: repos", "true"),
    "mcp-servers": (
        *("\n  s:\n    command: 'true'\n    args: []\n    tools: ['*']", "\n  s:\n    command: 'true'\n    args: []"),
        *("\n  s:\n    type: http\n    url: http://127.0.0.1:9/\n    tools: []", "", "{}", "[s]"),
    ),
    "hooks": (
        *("\n  preToolUse:\n    - bash: 'true'", "\n  onSave:\n    - bash: 'true'", "\n  Stop:\n    - type: command"),
        "\n  PreToolUse:\n    - matcher: Bash\n      hooks:\n        - type: command\n          command: 'true'",
    ),
}
PATTERNS = (
    *("'**/*.ts'", '"**/*.ts, **/*.tsx"', "**/*.py", "'**'", '"**/*"', "'*'", "src/**", "'*.{ts,tsx},docs/**'", "''"),
    *(
        "['a/**', 'b,c']",
        "\n  - 'src/**'\n  - '*.md'",
        "\n  - **/*.ts",
        "[**/*.ts]",
        "[]",
        "",
        "5",
        "'**, src/*'",
        "*.go",
    ),
)
INSTRUCTION_FIELDS = {
    "paths": PATTERNS,
    "globs": PATTERNS,
    "description": ("House rules", *ODD_SCALARS[:8]),
    "excludeAgent": ("coding-agent", "code-review", "[cloud-agent]", '"code-review, coding-agent"', "Coding-Agent"),
}
SINGLE_FILES = (".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md", ".claude/CLAUDE.md")
ODD_SINGLE_FILES = ("agents.md", "Claude.md", ".github/AGENTS.md", "CLAUDE.local.md", ".github/Copilot-Instructions.md")


def fields(dice: Dice, table: dict[str, tuple[str, ...]], most: int) -> list[str]:
    return [f"{key}: {dice.pick(table[key])}" for key in dice.some(list(table), 0, most)]


def heading(dice: Dice, name: str, named: float) -> list[str]:
    lines = []
    if dice.chance(named):
        lines.append(f"name: {dice.mostly(name, (*NAMES, *ODD_NAMES, *ODD_SCALARS[::6]), 0.25)}")
    if dice.chance(0.92):
        lines.append(f"description: {dice.mostly(f'Helps with task {dice.unique()}', ODD_SCALARS, 0.3)}")
    return lines


def body(dice: Dice) -> str:
    line = f"Rule {dice.unique()} holds.\n"
    return dice.mostly(
        line, (f"# Title\n\n{line}\n  two  \nthree\nfour\n", "", "Shared text.\n", f"{line}---\nx\n"), 0.3
    )


def skill(draft: Draft, folder: str) -> None:
    name = draft.pick(NAMES)
    bundle = draft.mostly(name, (f"group/{name}", f".{name}", f"{name}/inner", f"{name} two", f"_{name}"))
    text = markdown(draft, heading(draft, name, 0.85) + fields(draft, SKILL_FIELDS, 1), body(draft))
    draft.put(f"{folder}/{bundle}/{draft.mostly('SKILL.md', ('skill.md', 'Skill.md', 'README.md'), 0.04)}", text)


def command(draft: Draft, folder: str) -> None:
    name = draft.pick(NAMES)
    lines = heading(draft, name, 0.2) + fields(draft, SKILL_FIELDS, 1)
    text = markdown(draft, lines, body(draft)) if draft.chance(0.6) else saved(draft, body(draft))
    odd = (f"{name}.MD", f"sub/{name}.md", f"{name} now.md", f"_{name}.md", f"{name}.prompt.md", f"{name}.txt")
    draft.put(f"{folder}/{draft.mostly(f'{name}.md', odd)}", text)


def agent(draft: Draft, folder: str) -> None:
    name = draft.pick(NAMES)
    odd = (f"team/{name}.md", f"team--{name}.md", f"{name}.MD", f".{name}.md", "README.md", f"{name}.agent.yml")
    file = draft.mostly(name + draft.pick((".agent.md", ".md")), odd, 0.2)
    draft.put(
        f"{folder}/{file}", markdown(draft, heading(draft, name, 0.5) + fields(draft, AGENT_FIELDS, 2), body(draft))
    )


def instruction(draft: Draft, folder: str) -> None:
    name = draft.pick(NAMES).lower()  # names that differ in case alone may share one id in the CLI's list
    usual = f"{name}.md" if folder.endswith("rules") else f"{name}.instructions.md"
    file = draft.mostly(usual, (f"sub/{usual}", f".{usual}", f"{name}.md", f"{name}2.INSTRUCTIONS.MD"), 0.2)
    lines = [f"applyTo: {draft.pick(PATTERNS)}"] * draft.chance(0.7) + fields(draft, INSTRUCTION_FIELDS, 1)
    if any(line.partition("\n")[0] == "applyTo: " for line in lines):
        # In broken YAML, the CLI's list then has no scope while its request goes by `paths`.
        lines = [line for line in lines if not line.startswith("paths:")]
    draft.put(f"{folder}/{file}", markdown(draft, lines, body(draft)) if lines else saved(draft, body(draft)))


def listed(draft: Draft, kind: str) -> str:
    """A folder that one of the repository's discovery lists may name."""
    folder = f"{draft.pick(('vendor', 'vendor', 'node_modules/@team'))}/{kind}s"
    odd = (
        f"./{folder}/",
        f"$ROOT/{draft.root}/{folder}",
        f"{folder}/*",
        f"x/../{folder}",
        f"../{folder}",
        "missing",
        "",
    )
    key = f"{kind}Directories"
    if draft.chance(0.9):
        draft.mostly(draft.layers[2], draft.layers, 0.3).setdefault(key, []).append(draft.mostly(folder, odd, 0.2))
    return f"{draft.root}/{folder}"


def from_variable(draft: Draft, variable: str, folder: str) -> str:
    draft.env[variable] = draft.mostly(f"$ROOT/{folder}", (f" $ROOT/missing, $ROOT/{folder} ", f"$ROOT/{folder}/"), 0.3)
    return folder


def skill_folder(draft: Draft) -> str:
    match draft.mostly("project", ("personal", "personal", "listed", "variable", "user", "unread"), 0.45):
        case "personal":
            return draft.pick((f"{draft.config}/skills", "home/.agents/skills"))
        case "listed":
            return listed(draft, "skill")
        case "variable":
            return from_variable(draft, "COPILOT_SKILLS_DIRS", "env-skills")
        case "user":
            draft.user["skillDirectories"] = [draft.mostly("$ROOT/home/mine", ("~/mine", " $ROOT/home/mine/ "), 0.3)]
            return "home/mine"
        case "unread":
            return draft.pick((f"{draft.root}/.copilot/skills", "home/.claude/skills", "home/.copilot/skills"))
    return f"{draft.folder()}/{draft.pick(('.github', '.github', '.agents', '.claude'))}/skills"


def agent_folder(draft: Draft) -> str:
    if draft.chance(0.12):
        return listed(draft, "agent")
    project = f"{draft.folder()}/{draft.pick(('.github', '.github', '.claude'))}/agents"
    return draft.mostly(project, (f"{draft.config}/agents",) * 3 + (f"{draft.root}/.agents/agents",), 0.25)


def instruction_folder(draft: Draft) -> str:
    if draft.chance(0.12):
        return listed(draft, "instruction")
    if draft.chance(0.06):
        return from_variable(draft, "COPILOT_CUSTOM_INSTRUCTIONS_DIRS", "env-rules")
    project = f"{draft.folder()}/{draft.pick(('.github/instructions', '.github/instructions', '.claude/rules'))}"
    return draft.mostly(project, (f"{draft.config}/instructions",), 0.2)


def single_instruction(draft: Draft) -> tuple[str, Json]:
    path = f"{draft.folder()}/{draft.mostly(draft.pick(SINGLE_FILES), ODD_SINGLE_FILES)}"
    return draft.mostly(path, (f"{draft.config}/copilot-instructions.md",)), saved(draft, body(draft))


def scatter(draft: Draft) -> None:
    for _ in draft.times(5, 10):
        skill(draft, skill_folder(draft))
    for _ in draft.times(0, 3):
        command(draft, f"{draft.folder()}/.claude/commands")
    for _ in draft.times(4, 9):
        agent(draft, agent_folder(draft))
    for _ in draft.times(2, 6):
        instruction(draft, instruction_folder(draft))
    for _ in draft.times(1, 5):
        draft.put(*single_instruction(draft))
