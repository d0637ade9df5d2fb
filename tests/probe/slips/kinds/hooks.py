"""Hooks: the script runs with its arguments and variables, and for no other tool than the matcher's."""

from ...case import ROOT, Json
from ..json_text import SYNTAX_SLIPS
from ..registry import bystander, slip
from ..setup import HOME, PLUGIN, PROJECT, PROJECT_SETTINGS, USER_SETTINGS, Item, Script, Setup, rename
from ..stand_ins import HOOK

TOOL_EVENTS = ("preToolUse", "postToolUse")
EVENTS = (*TOOL_EVENTS, "sessionStart", "sessionEnd", "userPromptSubmitted", "agentStop")
SCRIPTS = {PROJECT: "./scripts", HOME: "$HOME/.copilot/scripts", PLUGIN: "${PLUGIN_ROOT}/scripts"}


@bystander
def hook(
    setup: Setup, place: str | None = None, event: str | None = None, inline: bool | None = None, has: str = ""
) -> Item:
    """`has` asks for a `matcher` or an `env`."""
    name, place = setup.name(), setup.wish(place, PROJECT, PROJECT, HOME, PLUGIN)
    base, event = setup.base(place), setup.wish(event, *(TOOL_EVENTS if has == "matcher" else EVENTS))
    setup.files[f"{base}/scripts/{name}.sh"] = HOOK
    entry: Json = {"type": "command", "bash": f"{SCRIPTS[place]}/{name}.sh --name {name}"}
    entry |= setup.pick({}, {"timeoutSec": 30})
    setup.mark(name)
    if event in TOOL_EVENTS:
        setup.call("bash", command="echo hello", description="Greets")
        setup.call("view", path=f"{ROOT}/repo/README.md")
    if has == "matcher":
        entry["matcher"] = "bash"
        setup.ban(name, "view")
    if has == "env":
        entry["env"] = {"LEVEL": "strict"}
        setup.mark(name, "env")
    if place == PLUGIN:
        file = f"{base}/{setup.pick('hooks.json', 'hooks/hooks.json')}"
    elif setup.wish(inline, False, False, True):
        file = PROJECT_SETTINGS if place == PROJECT else USER_SETTINGS
    else:
        file = f"{base}{'/.github' * (place == PROJECT)}/hooks/{name}.json"
        setup.document(file)["version"] = 1
    events = setup.document(file, "hooks")
    events.setdefault(event, []).append(entry)
    return Item(setup, name, place, base, file, entry, events, event)


def script_of(item: Item) -> str:
    return f"{SCRIPTS[item.place]}/{item.name}.sh"


def set_script(item: Item, *folders: str) -> None:
    item.entry["bash"] = item.entry["bash"].replace(SCRIPTS[item.place], item.pick(*folders))


def set_event(item: Item, *names: str) -> None:
    rename(item.holder, item.key, item.pick(*names))


@slip(hook)
def syntax(item: Item) -> None:
    item.pick(*SYNTAX_SLIPS)(item)


@slip(hook, place=PROJECT, inline=False)
def file_in_a_near_place(item: Item) -> None:
    name = f"{item.name}.json"
    folders = (".github/hook", ".github/Hooks", ".copilot/hooks", ".github/copilot/hooks", ".github/copilot-hooks")
    files = (".github/hooks.json", ".github/copilot-hooks.json", ".copilot/hooks.json", ".github/copilot/hooks.json")
    item.move(*(f"repo/{folder}/{name}" for folder in folders), *(f"repo/{file}" for file in files))


@slip(hook, place=HOME, inline=False)
def personal_file_in_a_near_place(item: Item) -> None:
    item.move(*(f"{item.base}/{path}" for path in ("hooks.json", f"hook/{item.name}.json", "hooks-config.json")))


@slip(hook, place=(PROJECT, HOME), inline=False)
def file_with_another_ending(item: Item) -> None:
    item.move(*(item.file.replace(".json", ending) for ending in (".jsonc", ".json5", ".json.txt", ".JSON")))


@slip(hook, place=PLUGIN, advice=r"hooks\.json")
def plugins_file_in_a_near_place(item: Item) -> None:
    paths = (f"hooks/{item.name}.json", ".github/hooks/hooks.json", "hooks/hook.json")
    item.move(*(f"{item.base}/{path}" for path in paths))


@slip(hook, inline=False)
def version_of_another_type(item: Item) -> None:
    item.content["version"] = item.pick("1", "1.0", "1.0.0", 2, 1.0)


@slip(hook, inline=False)
def events_without_the_wrapper(item: Item) -> None:
    item.content.update(item.content.pop("hooks"))


@slip(hook)
def wrapper_misnamed(item: Item) -> None:
    rename(item.content, "hooks", item.pick("hook", "Hooks", "events"))


@slip(hook, place=(PROJECT, HOME), inline=True)
def whole_file_under_the_setting(item: Item) -> None:
    item.content["hooks"] = {"version": 1, "hooks": item.holder}


@slip(hook, place=PROJECT, inline=False, advice=r'"preToolUse": \[')
def list_of_entries_that_name_their_event(item: Item) -> None:
    item.content["hooks"] = [{"event": item.key, **item.entry}]


@slip(hook)
def entry_without_its_list(item: Item) -> None:
    item.holder[item.key] = item.entry


@slip(hook)
def command_in_place_of_the_entry(item: Item) -> None:
    item.holder[item.key] = item.pick([item.entry["bash"]], item.entry["bash"])


@slip(hook)
def event_with_other_separators(item: Item) -> None:
    snake = "".join(f"_{letter.lower()}" if letter.isupper() else letter for letter in item.key)
    set_event(item, snake, snake.replace("_", "-"), item.key.lower(), f"on{item.key[0].upper()}{item.key[1:]}")


@slip(hook)
def event_of_another_program(item: Item) -> None:
    names = {
        "preToolUse": ("BeforeTool", "beforeToolCall", "preTool", "tool.execute.before", "PreToolUse"),
        "postToolUse": ("AfterTool", "afterToolCall", "postTool", "tool.execute.after", "PostToolUse"),
        "sessionStart": ("sessionStarted", "startSession", "sessionBegin", "SessionStart"),
        "sessionEnd": ("sessionEnded", "endSession", "sessionStop", "SessionEnd"),
        "userPromptSubmitted": ("beforeSubmitPrompt", "userPromptSubmit", "promptSubmitted", "UserPromptSubmitted"),
        "agentStop": ("stop", "AgentStop", "AfterAgent", "agentEnd", "Stop"),
    }
    set_event(item, *names[item.key])


@slip(hook)
def command_key_misnamed(item: Item) -> None:
    item.rename("bash", "cmd", "run", "script", "sh", "shell", "Bash", "commands", "command", "zsh")


@slip(hook)
def type_of_another_program(item: Item) -> None:
    item.entry["type"] = item.pick("shell", "bash", "script", "Command", "cmd")


@slip(hook, advice="one string")
def command_as_a_list(item: Item) -> None:
    item.entry["bash"] = item.pick(item.entry["bash"].split(), [item.entry["bash"]])


@slip(hook, advice="into the command")
def arguments_beside_the_command(item: Item) -> None:
    item.entry["bash"], *item.entry["args"] = item.entry["bash"].split()


@slip(hook, place=PROJECT, advice="`args`")
def arguments_in_exec(item: Item) -> None:
    item.rename("bash", "exec")


@slip(hook, place=PROJECT)
def arguments_of_exec_in_one_string(item: Item) -> None:
    item.entry["exec"], arguments = item.entry.pop("bash").split(" ", 1)
    item.entry["args"] = item.pick([arguments], arguments)


@slip(hook, advice="`bash`")
def only_for_powershell(item: Item) -> None:
    item.rename("bash", "powershell", "windows")


@slip(hook)
def timeout_in_quotes(item: Item) -> None:
    item.entry["timeoutSec"] = item.pick("30", "30s")


@slip(hook)
def claudes_group(item: Item) -> None:
    item.holder[item.key] = [{**item.pick({}, {"matcher": ""}, {"matcher": "*"}), "hooks": [item.entry]}]


@slip(hook, has="matcher")
def matcher_with_another_programs_tool(item: Item) -> None:
    item.entry["matcher"] = item.pick("Bash", "shell", "Shell", "run_in_terminal", "execute", "run_shell_command")


@slip(hook, has="matcher")
def matcher_with_another_separator(item: Item) -> None:
    item.entry["matcher"] = item.pick(",", ", ", " | ", " ", ";").join(("bash", "edit"))


@slip(hook, has="matcher")
def matcher_between_slashes_or_quotes(item: Item) -> None:
    item.entry["matcher"] = item.pick("/bash/", "/^bash$/", "'bash'", "“bash”", "^bash$", "{bash,edit}")


@slip(hook, has="matcher")
def matcher_as_a_list(item: Item) -> None:
    item.entry["matcher"] = item.pick(["bash"], ["bash", "edit"])


@slip(hook, has="matcher")
def matcher_as_a_map(item: Item) -> None:
    item.entry["matcher"] = item.pick({"toolName": "bash"}, {"tools": ["bash", "edit"]}, {"tool_name": "bash"})


@slip(hook, has="matcher", advice="inside the hook")
def matcher_with_arguments(item: Item) -> None:
    item.entry["matcher"] = item.pick("Bash(echo *)", "shell(echo:*)", "bash(echo)", "bash:echo")


@slip(hook, has="matcher")
def matcher_key_misnamed(item: Item) -> None:
    item.rename("matcher", "match", "matchers", "tool", "tools", "toolName", "tool_name", "pattern", "filter")


@slip(hook, has="env")
def env_misnamed(item: Item) -> None:
    item.rename("env", "environment", "envs", "Env", "envVars", "variables")


@slip(hook, has="env")
def env_as_a_list(item: Item) -> None:
    item.entry["env"] = ["LEVEL=strict"]


@slip(hook, has="env", advice="shell expands")
def variable_in_env(item: Item) -> None:
    item.setup.env["TEAM_LEVEL"] = "strict"
    item.entry["env"]["LEVEL"] = item.pick("$TEAM_LEVEL", "${TEAM_LEVEL}", "${env:TEAM_LEVEL}")


@slip(hook, place=PROJECT, advice="scripts/")
def script_from_the_files_folder(item: Item) -> None:
    set_script(item, "../../scripts", "../scripts", "/scripts")


@slip(hook, place=PROJECT, inline=False)
def script_beside_the_file(item: Item) -> None:
    files = item.setup.files
    files[f"repo/.github/hooks/scripts/{item.name}.sh"] = files.pop(f"repo/scripts/{item.name}.sh")


@slip(hook, place=PROJECT, advice="COPILOT_PROJECT_DIR")
def another_programs_variable_for_the_project(item: Item) -> None:
    names = ("{workspaceFolder}", "CLAUDE_PROJECT_DIR", "CURSOR_PROJECT_DIR", "GEMINI_PROJECT_DIR", "{workspaceRoot}")
    set_script(item, *(f"${name}/scripts" for name in names))


@slip(hook, place=PLUGIN)
def plugins_script_without_its_root(item: Item) -> None:
    set_script(item, "./scripts", "scripts", "${CLAUDE_PLUGIN_ROOT}/scripts", "$PLUGIN_ROOT/scripts")


@slip(hook, place=PLUGIN, advice="PLUGIN_ROOT")
def plugins_root_misnamed(item: Item) -> None:
    names = ("PLUGIN_DIR", "CURSOR_PLUGIN_ROOT", "extensionPath", "pluginRoot", "CLAUDE_PLUGIN_DIR")
    set_script(item, *(f"${{{name}}}/scripts" for name in names))


@slip(hook, place=HOME, advice="HOME|in full")
def personal_script_from_another_folder(item: Item) -> None:
    set_script(item, "./scripts", "~/.copilot/scripts", "$COPILOT_HOME/scripts", "%USERPROFILE%/.copilot/scripts")


@slip(hook, place=PROJECT, advice="`/`")
def script_with_backslashes(item: Item) -> None:
    item.entry["bash"] = item.entry["bash"].replace("/", "\\")


@slip(hook, place=PROJECT, advice="quotes")
def script_in_typographic_quotes(item: Item) -> None:
    item.entry["bash"] = item.entry["bash"].replace(script_of(item), f"“{script_of(item)}”")


@slip(hook, place=PROJECT, advice="quotes")
def whole_command_in_quotes(item: Item) -> None:
    item.entry["bash"] = item.pick('"{}"', "'{}'").format(item.entry["bash"])


@slip(hook, place=PROJECT, advice=r"`cwd`|`\./")
def folder_in_both_cwd_and_command(item: Item) -> None:
    item.entry["cwd"] = "scripts"


@slip(hook, place=PROJECT, advice="relative")
def variable_in_cwd(item: Item) -> None:
    item.entry["cwd"] = item.pick("${workspaceFolder}", "$CLAUDE_PROJECT_DIR", "$PWD", ".")


@slip(hook, place=(PROJECT, PLUGIN))
def script_with_windows_line_ends(item: Item) -> None:
    item.also_blamed.append(path := f"{item.base}/scripts/{item.name}.sh")
    item.setup.files[path] = Script(HOOK.replace("\n", "\r\n"))


@slip(hook, advice="chmod")
def script_not_executable(item: Item) -> None:
    item.setup.files[f"{item.base}/scripts/{item.name}.sh"] = f"{HOOK}\n"  # plain text gets no run bit
