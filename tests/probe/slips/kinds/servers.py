"""MCP servers: the model is offered their tools, whose descriptions show what the server was given."""

from ...case import ROOT, Json
from ..json_text import SYNTAX_SLIPS
from ..registry import bystander, slip
from ..setup import HOME, PLUGIN, PROJECT, Item, Markdown, Setup, rename
from ..stand_ins import PORT, SERVER, TOKEN

SCHEMAS = "https://agent-plugins.org/schemas/1.0.0"
FOLDERS = {PROJECT: ".", HOME: "${HOME}/.copilot", PLUGIN: "${PLUGIN_ROOT}"}


def register(setup: Setup, name: str, place: str, base: str, entry: Json) -> Item:
    names = {PROJECT: setup.pick(".mcp.json", ".github/mcp.json"), HOME: "mcp-config.json", PLUGIN: ".mcp.json"}
    # One of a project's two files would hide the other.
    taken = [path for path in (f"{base}/.mcp.json", f"{base}/.github/mcp.json") if path in setup.files]
    file = taken[0] if taken else f"{base}/{names[place]}"
    servers = setup.document(file, "mcpServers")
    servers[name] = entry
    setup.mark(name)
    return Item(setup, name, place, base, file, entry, servers, name)


@bystander
def server(setup: Setup, place: str | None = None, has: str = "") -> Item:
    """`has` asks for an `env`, a `data` file among the arguments, a list of `tools`, or a server that is `off`."""
    name, place = setup.name(), setup.wish(place, PROJECT, PROJECT, HOME, PLUGIN)
    base = setup.base(place)
    setup.files[f"{base}/tools/{name}.sh"] = SERVER
    entry: Json = setup.pick({}, {"type": "stdio"}, {"type": "local"})
    entry |= {"command": "sh", "args": [f"{FOLDERS[place]}/tools/{name}.sh", "--name", name]}
    item = register(setup, name, place, base, entry)
    match has:
        case "env":
            setup.env["TEAM_TOKEN"] = TOKEN
            entry["env"] = {"API_TOKEN": "${TEAM_TOKEN}"}
            setup.mark(name, "env")
        case "data":
            setup.files[f"{base}/data/{name}.db"] = "rows\n"
            entry["args"] += ["--data", f"{FOLDERS[place]}/data/{name}.db"]
        case "tools":
            entry["tools"] = ["find"]
            setup.ban(name, "drop")
        case "off":
            entry["disabled"] = True
            setup.forbid(name)
    return item


def remote_server(setup: Setup, place: str | None = None) -> Item:
    name, place = setup.name(), setup.wish(place, PROJECT, PROJECT, HOME, PLUGIN)
    setup.env["TEAM_TOKEN"] = TOKEN
    headers = {"Authorization": "Bearer ${TEAM_TOKEN}"}
    entry = {"type": "http", "url": f"http://127.0.0.1:{PORT}/{name}", "headers": headers}
    setup.mark(name, "header")
    return register(setup, name, place, setup.base(place), entry)


def set_folder(item: Item, index: int, *folders: str) -> None:
    item.entry["args"][index] = item.entry["args"][index].replace(FOLDERS[item.place], item.pick(*folders), 1)


def move_alone(item: Item, *paths: str) -> None:
    """The file's other servers stay where they work."""
    del item.holder[item.key]
    item.file = f"{item.base}/{item.pick(*paths)}"
    item.write({"mcpServers": {item.key: item.entry}})
    for path, content in list(item.setup.files.items()):
        if content == {"mcpServers": {}}:
            del item.setup.files[path]


@slip(server)
def syntax(item: Item) -> None:
    item.pick(*SYNTAX_SLIPS)(item)


@slip(server, place=PROJECT, advice=r"mcp\.json")
def file_in_a_near_place(item: Item) -> None:
    in_github = ("mcp-config.json", "copilot/mcp.json", ".mcp.json", "mcp-servers.json", "mcp.jsonc", "mcp_config.json")
    # An `mcp.json` at the root is left out: it is as often a sample, or another program's.
    others = (".mcp.jsonc", ".copilot/mcp-config.json", ".mcp-config.json")
    move_alone(item, *(f".github/{name}" for name in in_github), *others)


@slip(server, place=PROJECT, advice=r"mcp\.json")
def file_named_after_copilot(item: Item) -> None:
    move_alone(item, ".github/copilot-mcp-config.json", ".github/copilot-mcp.json", ".github/copilot/mcp-servers.json")


@slip(server, place=HOME, advice=r"mcp-config\.json")
def personal_file_in_a_near_place(item: Item) -> None:
    move_alone(item, "mcp.json", ".mcp.json", "mcp_config.json", "mcp-servers.json", "mcp-config.jsonc")


@slip(server, place=PLUGIN, advice=r"\.mcp\.json")
def plugins_file_in_a_near_place(item: Item) -> None:
    move_alone(item, "mcp.json", "mcp-config.json", ".vscode/mcp.json")


@slip(server, place=(PROJECT, HOME), advice=r"mcp(-config)?\.json")
def in_the_settings(item: Item) -> None:
    del item.holder[item.key]
    item.file = "repo/.github/copilot/settings.json" if item.place == PROJECT else f"{item.base}/settings.json"
    item.setup.document(item.file, "mcpServers")[item.key] = item.entry


@slip(server)
def wrapper_of_another_program(item: Item) -> None:
    rename(item.content, "mcpServers", item.pick("servers", "mcp_servers", "mcp", "context_servers", "mcpServer"))


@slip(server)
def without_the_wrapper(item: Item) -> None:
    item.write(item.holder)


@slip(server)
def wrapped_twice(item: Item) -> None:
    item.write(item.pick({"mcp": {"servers": item.holder}}, {"mcpServers": item.content}))


@slip(server, advice="by its name")
def servers_as_a_list(item: Item) -> None:
    item.write({"mcpServers": [{"name": name, **entry} for name, entry in item.holder.items()]})


@slip(server)
def type_of_another_program(item: Item) -> None:
    item.entry["type"] = item.pick("command", "process", "STDIO", "stdin", "subprocess")


@slip(server)
def key_misnamed(item: Item) -> None:
    names = {"command": ("cmd", "executable", "Command", "program"), "args": ("arguments", "arg", "argv", "params")}
    key = item.pick(*names)
    item.rename(key, *names[key])


@slip(server)
def whole_line_in_command(item: Item) -> None:
    item.entry["command"] = " ".join([item.entry["command"], *item.entry.pop("args")])


@slip(server)
def command_as_a_list(item: Item) -> None:
    item.entry["command"] = [item.entry["command"], *item.entry.pop("args")]


@slip(server)
def several_arguments_in_one_string(item: Item) -> None:
    script, *options = item.entry["args"]
    line = " ".join(item.entry["args"])
    item.entry["args"] = item.pick([line], [f"-f {line}"], [script, " ".join(options)])


@slip(server)
def arguments_as_a_string(item: Item) -> None:
    item.entry["args"] = " ".join(item.entry["args"])


@slip(server)
def command_again_in_the_arguments(item: Item) -> None:
    item.entry["args"].insert(0, item.entry["command"])


@slip(server, has="data")
def argument_in_a_shells_quotes(item: Item) -> None:
    index = item.pick(0, -1)
    item.entry["args"][index] = item.pick('"{}"', "'{}'", "“{}”").format(item.entry["args"][index])


@slip(server)
def option_with_a_typographic_dash(item: Item) -> None:
    item.entry["args"][1] = item.pick("\N{EN DASH}name", "\N{EM DASH}name")


@slip(server, advice="shell")
def redirect_among_the_arguments(item: Item) -> None:
    item.entry["args"] += item.pick(["2>/dev/null"], ["2>", "server.log"], ["|", "tee", "log"], ["2>&1"])


@slip(server, has="env", advice="`env`")
def variable_set_before_the_command(item: Item) -> None:
    del item.entry["env"]
    item.entry["args"].insert(0, item.entry["command"])
    item.entry["command"] = "API_TOKEN=${TEAM_TOKEN}"


@slip(server)
def through_a_shell(item: Item) -> None:
    item.entry["args"] = ["-c", f"exec sh {' '.join(item.entry['args'])} 2>/dev/null"]


@slip(server, advice="one string")
def shells_line_in_pieces(item: Item) -> None:
    item.entry["args"] = ["-c", "sh", *item.entry["args"]]


@slip(server, place=HOME, has="data")
def home_in_another_form(item: Item) -> None:
    forms = ("~", "$HOME", "${userHome}", "${env:HOME}")
    set_folder(item, item.pick(0, -1), *(f"{form}/.copilot" for form in forms))


@slip(server, place=HOME, advice="HOME|in full")
def personal_script_from_the_files_folder(item: Item) -> None:
    set_folder(item, 0, ".", "%USERPROFILE%/.copilot")


@slip(server, place=PROJECT, has="data")
def another_programs_variable_for_the_project(item: Item) -> None:
    set_folder(item, item.pick(0, -1), "${workspaceFolder}", "${CLAUDE_PROJECT_DIR}", "${workspaceRoot}")


@slip(server, place=PROJECT, advice="tools/")
def script_from_the_wrong_folder(item: Item) -> None:
    set_folder(item, 0, "..", "")


@slip(server, place=PROJECT, advice="`/`")
def script_with_backslashes(item: Item) -> None:
    item.entry["args"][0] = item.entry["args"][0].replace("/", "\\")


@slip(server, place=PLUGIN)
def plugins_root_in_another_form(item: Item) -> None:
    set_folder(item, 0, ".", "${CLAUDE_PLUGIN_ROOT}", "$PLUGIN_ROOT", "${COPILOT_PLUGIN_ROOT}")


@slip(server, place=PLUGIN, advice="PLUGIN_ROOT")
def plugins_root_misnamed(item: Item) -> None:
    set_folder(item, 0, "${PLUGIN_DIR}", "${extensionPath}", "${CURSOR_PLUGIN_ROOT}", "${__dirname}")


@slip(server, place=PLUGIN, advice="PLUGIN_ROOT")
def plugins_cwd_from_its_folder(item: Item) -> None:
    item.entry["args"][0], item.entry["cwd"] = f"{item.name}.sh", item.pick("./tools", "tools")


def server_in_the_agent_plugins_format(setup: Setup) -> Item:
    plugin, name = setup.plugin(manifest="plugin.json"), setup.name()
    plugin.entry["$schema"] = f"{SCHEMAS}/plugin.schema.json"
    setup.files[f"{plugin.base}/tools/{name}.sh"] = SERVER
    entry = {"type": "stdio", "command": "sh", "args": [f"{name}.sh", "--name", name], "cwd": "${PLUGIN_ROOT}/tools"}
    file = f"{plugin.base}/mcp.json"
    setup.files[file] = {"$schema": f"{SCHEMAS}/mcp.schema.json", "mcpServers": {name: entry}}
    setup.mark(name)
    return Item(setup, name, PLUGIN, plugin.base, file, entry)


@slip(server_in_the_agent_plugins_format, advice="relative to")
def cwd_in_the_agent_plugins_format(item: Item) -> None:
    program = {"command": f"./tools/{item.name}.sh", "args": ["--name", item.name]}
    item.entry |= item.pick({"cwd": "./tools"}, {"cwd": "./tools", **program}, {"cwd": "tools"})


def server_of_an_agents_list(setup: Setup) -> Item:
    item, name = server(setup, PROJECT), setup.name()
    header = {"description": "Finds", "tools": f"['read', '{item.name}/*']"}
    setup.files[file := f"repo/.github/agents/{name}.agent.md"] = Markdown(header, setup.mark(name, "agent"))
    setup.mark(name, f"has_{item.name}-find.")
    setup.call("task", agent_type=name, name=name, prompt="Work", description="Starts it", mode="sync")
    return Item(setup, item.name, PROJECT, item.base, file, header)


@slip(server_of_an_agents_list)
def named_in_another_letter_case(item: Item) -> None:
    item.entry["tools"] = item.entry["tools"].replace(item.name, item.name.title())


@slip(server, place=PROJECT, advice="relative")
def variable_in_cwd(item: Item) -> None:
    item.entry["cwd"] = item.pick("${workspaceFolder}", "${CLAUDE_PROJECT_DIR}", f"{ROOT}/repo", ".")


@slip(server, has="env")
def env_misnamed(item: Item) -> None:
    item.rename("env", "environment", "envs", "ENV", "envVars", "environmentVariables")


@slip(server, has="env")
def env_as_a_list(item: Item) -> None:
    item.entry["env"] = ["API_TOKEN=${TEAM_TOKEN}"]


@slip(server, has="env")
def variable_in_another_programs_form(item: Item) -> None:
    forms = ("${env:TEAM_TOKEN}", "$TEAM_TOKEN", "%TEAM_TOKEN%", "$env:TEAM_TOKEN", "{env:TEAM_TOKEN}")
    item.entry["env"]["API_TOKEN"] = item.pick(*forms, "${localEnv:TEAM_TOKEN}", "${env.TEAM_TOKEN}")


@slip(server, has="env", advice=r"\$\{NAME\}")
def value_that_another_program_fills_in(item: Item) -> None:
    forms = ("${input:token}", "${{ secrets.TEAM_TOKEN }}", "$(printenv TEAM_TOKEN)", "{{TEAM_TOKEN}}")
    item.entry["env"]["API_TOKEN"] = item.pick(*forms, "${user_config.token}")


@slip(server, has="env")
def variable_in_a_shells_quotes(item: Item) -> None:
    item.entry["env"]["API_TOKEN"] = item.pick('"${TEAM_TOKEN}"', "'${TEAM_TOKEN}'")


@slip(server, has="env", advice="`env`")
def variables_from_a_file(item: Item) -> None:
    del item.entry["env"]
    item.setup.files[f"{item.base}/.env"] = f"API_TOKEN={TOKEN}\n"
    item.entry[item.pick("envFile", "env_file")] = ".env"


@slip(server)
def value_of_another_type(item: Item) -> None:
    item.entry |= item.pick({"env": {"PORT": 80}}, {"env": {"DEBUG": True}}, {"timeout": "9000"}, {"tools": "*"})


@slip(server)
def harmless_key_of_another_program(item: Item) -> None:
    item.entry |= item.pick({"enabled": True}, {"autoApprove": []}, {"description": "Finds"}, {"transport": "stdio"})


@slip(server, has="tools")
def tools_misnamed(item: Item) -> None:
    item.rename("tools", "allowedTools", "includeTools", "enabled_tools", "tool", "allowed_tools")


@slip(server, has="tools", advice="`tools`")
def tools_left_out_by_a_list(item: Item) -> None:
    del item.entry["tools"]
    item.entry[item.pick("excludeTools", "disabledTools", "disabled_tools")] = ["drop"]


@slip(server, has="tools")
def tool_with_the_servers_name(item: Item) -> None:
    item.entry["tools"] = [item.pick("{}/find", "mcp__{}__find").format(item.name)]


@slip(server, has="tools")
def tools_in_one_string(item: Item) -> None:
    item.entry["tools"] = item.pick(["find, list"], ["find,list"], "find, list", "find")


@slip(server, has="off")
def switched_off_in_another_form(item: Item) -> None:
    del item.entry["disabled"]
    item.entry |= item.pick({"enabled": False}, {"disabled": "true"}, {"disable": True}, {"active": False})


@slip(remote_server)
def url_misnamed(item: Item) -> None:
    item.rename("url", "serverUrl", "httpUrl", "uri", "endpoint", "URL", "baseUrl")


@slip(remote_server)
def remote_type_of_another_program(item: Item) -> None:
    item.entry["type"] = item.pick("streamableHttp", "streamable_http", "remote", "https", "HTTP", "streamable-http")


@slip(remote_server)
def url_with_the_local_type(item: Item) -> None:
    item.entry["type"] = item.pick("stdio", "local")


@slip(remote_server, advice="http")
def url_without_its_scheme(item: Item) -> None:
    item.entry["url"] = item.entry["url"].replace("http://127.0.0.1", item.pick("127.0.0.1", "localhost"))


@slip(remote_server)
def headers_misnamed(item: Item) -> None:
    item.rename("headers", "header", "http_headers", "httpHeaders", "requestHeaders")


@slip(remote_server, advice="`headers`")
def token_in_another_programs_key(item: Item) -> None:
    headers = item.entry.pop("headers")
    keys = ({"bearer_token_env_var": "TEAM_TOKEN"}, {"requestInit": {"headers": headers}}, {"env": headers})
    item.entry |= item.pick(*keys, {"authorization_token": "${TEAM_TOKEN}"}, headers)


@slip(remote_server)
def header_with_another_programs_variable(item: Item) -> None:
    item.entry["headers"]["Authorization"] = item.pick("Bearer ${env:TEAM_TOKEN}", "Bearer {env:TEAM_TOKEN}")
