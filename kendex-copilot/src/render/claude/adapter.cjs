// Runs hooks that were written for Claude Code under the GitHub Copilot CLI. Installed by kendex-copilot; do not edit.
//
// The one argument is JSON: the event and its hooks. PowerShell passes it in a variable. Copilot's payload is restated
// as Claude's, the hooks that match run side by side, and their answers are merged into one that Copilot understands.
"use strict";

const { spawn } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

// How well a matcher or a rule fits a call. A hook runs unless the fit is NONE, and may approve only if it is FULL.
const NONE = 0;
const PARTIAL = 1;
const FULL = 2;

// What kendex-copilot knows of the tools, filled in when it installs this file.
const { CLAUDE_NAMES, CLAUDE_ARGUMENTS, FORMER_NAMES, FILE_TOOLS, OTHER_TOOLS, MCP_NAME_LENGTH } = { /* tables */ };

const TOOL_EVENTS = ["PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest"];
const SHELL_TOOL = /^(?:\w+_)?(?:bash|powershell)$/i;
const REASON_LENGTH = 16384;
const SEARCHED_LENGTH = 1024;

// Copilot's payload in Claude's terms.

/** The calls that Claude Code would have made: one for each file of a patch, and for each folder of a search. */
function claudeCalls(payload) {
  const reported = payload.tool_name ?? payload.toolName;
  const input = payload.tool_input ?? payload.toolInput ?? {};
  if (reported === "edit") return [permissionCall(input)];
  const patches = reported === "Edit" ? [input, input.input, input.patch].filter((each) => typeof each === "string") : [];
  const patched = patches.flatMap((patch) => patchCalls(patch, payload.cwd));
  // With a patch and a path, either may be the one that counts, so both are judged.
  if (patched.length && input.path === undefined) return patched;
  // The tool `str_replace_editor` is reported as Edit, whatever it does.
  const editorTool = reported === "Edit" ? { view: "Read", create: "Write" }[input.command] : undefined;
  const tool = editorTool ?? CLAUDE_NAMES[reported] ?? reported;
  const inputs = Array.isArray(input.paths) && input.paths.length ? input.paths.map((paths) => ({ ...input, paths })) : [input];
  const isWhole = inputs.length + patched.length === 1;
  return [...patched, ...inputs.map((each) => ({ tool, input: claudeInput(tool, each, payload.cwd), isWhole }))];
}

function claudeInput(tool, input, cwd) {
  if (typeof input !== "object") return input;
  const restated = { ...input };
  for (const [own, claudes] of CLAUDE_ARGUMENTS[tool] ?? []) {
    if (input[own] === undefined) continue;
    restated[claudes] = claudes === "file_path" ? path.resolve(cwd, String(input[own])) : input[own];
  }
  return restated;
}

/** Copilot's arguments after a hook has changed Claude's. */
function copilotInput(tool, original, updated) {
  const restated = { ...original, ...updated };
  for (const [own, claudes] of CLAUDE_ARGUMENTS[tool] ?? []) {
    if (updated[claudes] !== undefined) restated[own] = updated[claudes];
    delete restated[claudes];
  }
  return restated;
}

function fileCall(tool, file, lines) {
  const marked = (marks) => lines.filter((line) => marks.includes(line[0])).map((line) => line.slice(1)).join("\n");
  const text = tool === "Write" ? { content: marked("+") } : { old_string: marked("- "), new_string: marked("+ ") };
  return { tool, input: { file_path: file, ...text }, isWhole: false };
}

/** A permission request calls every write `edit`, and describes it by a diff. */
function permissionCall(input) {
  const lines = String(input.diff ?? "").split("\n");
  const firstHunk = lines.findIndex((line) => line.startsWith("@@"));
  const isNew = lines.slice(0, firstHunk).some((line) => line.startsWith("create file mode"));
  const call = fileCall(isNew ? "Write" : "Edit", input.file_path, lines.slice(firstHunk));
  return { ...call, input: { ...input, ...call.input } };
}

/** Some models write through `apply_patch` alone, whose one argument is a patch of any number of files. */
function patchCalls(patch, cwd) {
  const files = [];
  for (const line of patch.split(/\r?\n/)) {
    const header = /^\s*\*\*\* (Add File|Update File|Delete File|Move to):(.*)$/.exec(line);
    if (header) files.push({ action: header[1], file: path.resolve(cwd, header[2].trim()), lines: [] });
    else files.at(-1)?.lines.push(line);
  }
  if (!files.length) return [{ tool: "Edit", input: { patch }, isWhole: false, isUnlike: true }];
  return files.flatMap(({ action, file, lines }) => {
    const tools = { "Add File": ["Write"], "Move to": ["Write", "Edit"] }[action] ?? ["Edit"];
    // Claude's Edit can neither delete nor move a file, so no approval of an edit covers that.
    const isUnlike = action === "Delete File" || action === "Move to";
    return tools.map((tool) => ({ ...fileCall(tool, file, lines), isUnlike }));
  });
}

/** Claude's names that a tool may have. In `server-tool`, any hyphen may be the one after the server's name. */
function possibleNames(tool) {
  const hyphens = [...tool.matchAll(/-/g)].map((found) => found.index);
  const cuts = tool.includes("/") ? [tool.lastIndexOf("/")] : hyphens;
  const names = cuts.flatMap((at) => {
    const [server, own] = [tool.slice(0, at), tool.slice(at + 1)];
    // Where Copilot writes a hyphen for punctuation, Claude Code writes an underscore.
    return [`mcp__${server}__${own}`, `mcp__${server}__${own.replace(/\W/g, "_")}`];
  });
  return names.length ? [...new Set(names)] : [tool];
}

function claudePayload(event, payload) {
  const restated = { ...payload, hook_event_name: event };
  restated.session_id ??= payload.sessionId;
  restated.transcript_path ??= payload.transcriptPath;
  if (event === "SessionStart" && payload.source === "new") restated.source = "startup";
  if (event === "SessionEnd") restated.reason = "other";
  if (event === "PostToolUseFailure") restated.is_interrupt = false;
  if (!payload.tool_result) return restated;
  const { output, hasFailed, exitCode } = outcome(payload);
  if (hasFailed) return { ...restated, tool_result: undefined, error: `Exit code ${exitCode}\n${output}`.trimEnd() };
  return { ...restated, tool_response: { success: hasFailed === false || undefined, stdout: output, interrupted: false } };
}

/** Copilot calls a command a success whatever its exit code. `hasFailed` is undefined while the command still runs. */
function outcome(payload) {
  const text = String(payload.tool_result.text_result_for_llm ?? "");
  if (!SHELL_TOOL.test(payload.tool_name)) return { output: text, hasFailed: false };
  const last = [...text.matchAll(/\n?<(?:shellId: [^<\n]* completed|exited) with exit code (-?\d+)>/g)].at(-1);
  if (!last) return { output: text };
  return { output: text.slice(0, last.index), hasFailed: last[1] !== "0", exitCode: last[1] };
}

/** Whether Claude Code would fire this event. A failure hook is also started after each command, since any may have failed. */
function isDue(event, payload) {
  return !payload.tool_result || Boolean(outcome(payload).hasFailed) === (event === "PostToolUseFailure");
}

// Matchers, and the permission rules of `if`.

const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
const wildcard = (pattern) => pattern.split("*").map(escaped).join(".*");
const matchesWhole = (source, text) => new RegExp(`^(?:${source})$`, "s").test(text);
const fitIf = (fits) => (fits ? FULL : NONE);

/** The names that a matcher lists, or null if it is a pattern, which Claude Code searches for. */
const listedNames = (matcher) => (/^[\w\-, |]*$/.test(matcher) ? matcher.split(/[|,]/).map((name) => name.trim()) : null);

function matcherAccepts(matcher, name) {
  return !matcher || (listedNames(matcher)?.includes(name) ?? new RegExp(matcher).test(name));
}

/** How well a matcher fits a tool, and the name under which the hook is told of it. */
function toolFit(matcher, tool) {
  const names = possibleNames(tool);
  const formerNames = FORMER_NAMES.filter(([, today]) => today === tool).map(([former]) => former);
  const accepted = names.filter((name) => matcherAccepts(matcher, name));
  // Copilot cuts a long name, so what it reports may be the start of the name that the matcher means.
  const mayBeCut = Boolean(matcher) && tool.length >= MCP_NAME_LENGTH && !tool.includes("/");
  if (accepted.length) {
    const isSure = !mayBeCut && (accepted.length === names.length || listedNames(matcher));
    return { fit: isSure ? FULL : PARTIAL, name: accepted[0] };
  }
  if (formerNames.some((name) => listedNames(matcher)?.includes(name))) return { fit: FULL, name: tool };
  const folded = (name) => name.replace(/^mcp__/, "").replace("__", "-").replace(/[\W_]/g, "-").slice(0, MCP_NAME_LENGTH);
  const meant = listedNames(matcher)?.find((name) => name.startsWith("mcp__") && folded(name) === folded(tool));
  if (meant) return { fit: PARTIAL, name: meant };
  const namesServer = (name) => matcher.includes(name.slice(0, name.indexOf("__", 5) + 2)) || /mcp__\W/.test(matcher);
  const cutName = mayBeCut && !listedNames(matcher) && names.find(namesServer);
  return cutName ? { fit: PARTIAL, name: cutName } : { fit: NONE, name: names[0] };
}

/** How well a rule such as `Bash(git *)`, `Edit(*.ts)` or `mcp__db` fits a call. */
function ruleFit(rule, call, cwd) {
  const [, name, detail] = /^([^(]*)(?:\((.*)\))?$/s.exec(rule.trim()) ?? [];
  if (name === undefined) return PARTIAL;
  const named = name.startsWith("mcp__") && !name.includes("__", 5) ? `${name}__*` : name;
  const isRelated = { Edit: ["Write"], Read: ["Grep", "Glob"] }[name]?.includes(call.tool);
  const fit = isRelated ? PARTIAL : toolFit(named.includes("*") ? `^${wildcard(named)}$` : named, call.tool).fit;
  if (fit === NONE || !detail || detail === "*") return fit;
  return Math.min(fit, detailFit(detail, call, cwd));
}

function detailFit(detail, { tool, input }, cwd) {
  const file = input.file_path ?? input.path;
  if (tool === "Bash") return commandFit(detail, String(input.command ?? ""));
  if (["Read", "Edit", "Write", "Grep", "Glob"].includes(tool) && file) return pathFit(detail, file, cwd);
  if (tool === "Agent" || tool === "Skill") return fitIf(matchesWhole(wildcard(detail), input.subagent_type ?? input.skill));
  const host = /^https?:\/\/([\w.-]+)(?::\d+)?(?:[/?#]|$)/i.exec(input.url ?? "")?.[1].toLowerCase();
  if (host && detail.startsWith("domain:")) return fitIf(matchesWhole(wildcard(detail.slice(7).toLowerCase()), host));
  return PARTIAL;
}

/** Patterns are gitignore's. `//` starts at the root, `~/` at home, `/` at the project, and any other at `cwd`. */
function pathFit(pattern, file, cwd) {
  const anchors = [["//", "/"], ["~/", os.homedir()], ["/", process.env.CLAUDE_PROJECT_DIR ?? cwd], ["./", cwd]];
  const [prefix, base] = anchors.find(([start]) => pattern.startsWith(start)) ?? ["", cwd];
  const glob = pattern.slice(prefix.length).replace(/\/$/, "");
  const relative = path.relative(base, path.resolve(cwd, String(file))).split(path.sep).join("/");
  const meanings = { "**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]" };
  const part = (text) => meanings[text] ?? (text.length > 1 ? text.replace("[!", "[^") : escaped(text));
  const source = `${glob.replace(/\*\*\/?|\[[^\]\\]+\]|[^]/g, part)}(?:/.*)?`;
  if (!matchesWhole(meanings["**/"] + source, relative)) return NONE;
  // A pattern with a folder in it may or may not be meant for that folder at any depth.
  const isSure = matchesWhole(source, relative) || !(prefix || glob.includes("/"));
  return isSure && !relative.startsWith("../") ? FULL : PARTIAL;
}

/** What may stand before a command: variables, keywords, and programs that only start another. */
const LEAD = /^(?:(?:\w+=(?:'[^']*'|"[^"]*"|[^\s'"])*|[!{]|if|then|elif|else|do|while|until|time|timeout|nice|nohup|stdbuf|command|builtin|noglob|xargs|-\S+|\d\S*)\s+)+/;
const REDIRECTION = /\s*\d*(?:&>|>&|[<>])+\s*\S+/g;

/** A hook runs if any command of the line fits. It may approve only a plain line in which all do. */
function commandFit(pattern, line) {
  const spaced = pattern.replace(/:\*$/, " *");
  const source = spaced.endsWith(" *") ? `${wildcard(spaced.slice(0, -2))}(?: .*)?` : wildcard(spaced);
  const fits = (command) => matchesWhole(source, command);
  const commands = (line.match(/(?:'[^']*'|"(?:\\[^]|[^"\\])*"|\\[^]|[<>]&|&>|[^;&|()\n])+/g) ?? []).map((each) => each.trim());
  const bareSyntax = line.replace(/'[^']*'|\\[^]|"(?:\\[^]|[^"\\])*"/g, (text) => (text[0] === '"' ? text.replace(/[^$`]/g, "") : ""));
  if (!/[$`<>(){}#'"]/.test(bareSyntax) && commands.length && commands.filter(Boolean).every(fits)) return FULL;

  const isUnbalanced = /['"]/.test(bareSyntax);
  const hasVariables = /[$`]/.test(bareSyntax);
  if (isUnbalanced || (hasVariables && /\s/.test(spaced.replace(/ \*$/, "")))) return PARTIAL;
  // Substitutions, comments and here-documents follow other rules of quoting, so the line is also split blindly.
  const blind = /\$\(|\$'|`|#|<</.test(line) ? line.split(/[;&|()`\n]/) : [];
  const bare = (command) => unquoted(command.trim().replace(LEAD, "")).replace(/\s+/g, " ");
  const forms = [...commands, ...blind].flatMap((each) => [each, bare(each), bare(each).replace(REDIRECTION, "")]);
  const isComputed = commands.some((command) => /^[$`]/.test(bare(command)));
  return isComputed || fits(line) || forms.some(fits) ? PARTIAL : NONE;
}

// Claude's deny and ask rules, which beat an approval there. Copilot does not know them, so no approval is passed on
// for a call that one might cover. This is no model of how Claude matches them: it only looks for proof that a rule is
// about something else, which is that it names another tool, or that a word of it is nowhere in the call.

const MANAGED_FOLDERS = { darwin: "/Library/Application Support/ClaudeCode", win32: "C:/Program Files/ClaudeCode" };

/** The rules that came with the import, and those in Claude's settings on this machine today. */
function restrictingRules(spec, cwd) {
  const managed = MANAGED_FOLDERS[process.platform] ?? "/etc/claude-code";
  const dropIns = path.join(managed, "managed-settings.d");
  const projects = [process.env.CLAUDE_PROJECT_DIR ?? cwd, cwd].map((folder) => path.join(folder, ".claude"));
  const folders = [...projects, process.env.CLAUDE_CONFIG_DIR || path.join(os.homedir(), ".claude")];
  const files = folders.flatMap((folder) => ["settings.json", "settings.local.json"].map((name) => path.join(folder, name)));
  files.push(path.join(managed, "managed-settings.json"));
  if (fs.existsSync(dropIns)) files.push(...fs.readdirSync(dropIns).map((name) => path.join(dropIns, name)));
  const rulesIn = (file) => {
    if (!fs.statSync(file).isFile()) return ["*"];
    const { permissions } = JSON.parse(fs.readFileSync(file, "utf8").trim() || "{}");
    return [permissions?.deny ?? [], permissions?.ask ?? []].flat();
  };
  return [...(spec.neverApprove ?? []), ...new Set(files.filter(fs.existsSync).flatMap(rulesIn))];
}

function mightBeRestricted(spec, calls, cwd) {
  try {
    return restrictingRules(spec, cwd).some((rule) => calls.some((call) => mightCover(rule, call, cwd)));
  } catch {
    return true; // Settings that cannot be read may hold any rule, and a path that cannot be followed may lead anywhere.
  }
}

function mightCover(rule, call, cwd) {
  const [, name, detail = ""] = /^([\w*.-]+)(?:\((.*)\))?$/s.exec(rule.trim()) ?? [];
  const [named, tool] = [name?.toLowerCase().replace(/^task$/, "agent"), call.tool.toLowerCase()];
  const isOfServer = /[-/]/.test(tool);
  if (named?.startsWith("mcp__")) {
    return tool.length >= MCP_NAME_LENGTH || (isOfServer && mentionsAll(tool, named.slice(5).split(/[\W_]/)));
  }
  if (named === undefined || named.includes("*")) return true;
  // A server's tool may stand in for Claude's own, as `github-mcp-server-web_search` does.
  if (isOfServer) return tool.replace(/[\W_]/g, "").includes(named);
  if (tool !== "bash" && !FILE_TOOLS.includes(tool)) return named === tool || !OTHER_TOOLS.includes(tool);
  // A rule may also name an argument of the call, as in `Bash(run_in_background:true)`.
  const [, argument, value] = /^\s*(\w{2,})\s*:(.*)$/s.exec(detail) ?? [];
  const namesArgument = argument !== undefined && (value !== "*" || argument in call.input);
  if (FILE_TOOLS.includes(named)) return namesArgument || mightReach(detail, call, cwd);
  if (tool !== "bash") return false;
  if (named === "powershell") return process.platform === "win32";
  const words = unquoted(detail.replace(/:\*\s*$/, "")).split(/[\s*]/);
  return named === "bash" && (namesArgument || !isLiteral(call.input.command) || mentionsAll(unquoted(call.input.command), words));
}

/** Whether the call might touch a file that fits the pattern. Claude holds commands such as `cat` to these rules too. */
function mightReach(pattern, { tool, input }, cwd) {
  let names = [input.file_path, input.path ?? input.file_path];
  if (tool === "Bash") {
    // After these, the files that a command touches are not those that it names.
    if (!isLiteral(input.command) || /(?<![\w.-])(?:cd|pushd|rg|[ef]?grep|find|xargs)(?![\w.-])/.test(unquoted(input.command))) return true;
    const words = input.command.match(/(?:'[^']*'|"[^"]*"|\\[^]|[^\s'"\\;&|<>()])+/g) ?? [];
    if (input.command.length > SEARCHED_LENGTH) return true;
    // Only a program knows where in a word its path starts, as in `-oout/a` or sed's `w out/a`, so each place counts.
    const pieces = words.map(unquoted).flatMap((word) => [word, ...word.split(/[\s,;:=]/)]);
    names = [...new Set(pieces.flatMap((piece) => piece.split("").map((_, at) => piece.slice(at))))];
  }
  if (["Grep", "Glob"].includes(tool) || /(?:^|\/)\.\.(?:\/|$)|[(!\\]/.test(pattern)) return true;
  const words = pattern.replace(/^~/, "").replace(/\[.*\]|\{.*\}/gs, "*").split(/[*?/:]/).map((word) => word.trim());
  // The start of the pattern may itself be a link.
  const start = pattern.replace(/^~/, "").replace(/[^/]*[*?[{].*$/s, "");
  const bases = [cwd, process.env.CLAUDE_PROJECT_DIR ?? cwd, os.homedir(), path.parse(cwd).root];
  const linked = bases.map((base) => [realPath(path.join(base, start)), path.join(realPath(base), start)]);
  const targets = linked.filter(([real, plain]) => path.relative(real, plain)).map(([real]) => real);
  return names.some((name) => {
    const file = path.resolve(cwd, name);
    const real = realPath(path.isAbsolute(name) ? name : `${cwd}/${name}`);
    const isFolder = fs.existsSync(real) && fs.statSync(real).isDirectory();
    return isFolder || mentionsAll(`${file}\n${real}`, words) || targets.some((target) => real.startsWith(target));
  });
}

/** Follows the links in as much of the path as exists. Throws for a link to nothing. */
function realPath(file) {
  if (fs.existsSync(file)) return fs.realpathSync.native(file);
  if (path.dirname(file) === file) return file;
  const inRealFolder = path.join(realPath(path.dirname(file)), path.basename(file));
  return isLink(inRealFolder) ? fs.realpathSync.native(inRealFolder) : inRealFolder;
}

function isLink(file) {
  try {
    return fs.lstatSync(file).isSymbolicLink();
  } catch {
    return false;
  }
}

/** Whether the shell takes each word of the line as it stands, with nothing to expand. */
const isLiteral = (line) => !/[$`*?[{~]/.test(line);
const unquoted = (text) => text.replace(/\\\n|['"\\]/g, "");
const comparable = (text) => text.normalize("NFC").toLowerCase();
const mentionsAll = (text, words) => words.every((word) => word === "." || comparable(text).includes(comparable(word)));

// Running the hooks.

/** On Windows, Claude Code takes the bash of Git for Windows, which is rarely on the PATH itself. */
function findBash() {
  if (process.platform !== "win32") return "bash";
  const folders = (process.env.PATH ?? "").split(path.delimiter).filter(path.isAbsolute);
  const ofGit = folders.filter((folder) => fs.existsSync(path.join(folder, "git.exe")));
  const places = [...ofGit.flatMap((folder) => [`${folder}/../bin`, `${folder}/../../bin`]), ...folders];
  const candidates = [process.env.CLAUDE_CODE_GIT_BASH_PATH, ...places.map((place) => path.join(place, "bash.exe"))];
  return candidates.find((candidate) => candidate && fs.existsSync(candidate));
}

function commandLine(hook) {
  if (hook.script) {
    const script = path.join(__dirname, hook.script);
    fs.accessSync(script);
    const withSlashes = script.split(path.sep).join("/");
    if (hook.bash) return [findBash(), withSlashes];
    // Windows knows no `#!` line, but bash does.
    return process.platform === "win32" ? [findBash(), "--norc", "-c", 'exec "$0"', withSlashes] : [script];
  }
  // Node gives a child a socket for its input, and on that bash would read ~/.bashrc.
  if (!hook.args) return [findBash(), "--norc", "-c", hook.command];
  const project = process.env.CLAUDE_PROJECT_DIR ?? process.cwd();
  return [hook.command, ...hook.args].map((word) => word.split("${CLAUDE_PROJECT_DIR}").join(project));
}

/** Resolves to the exit status and the output. A hook that cannot start or runs out of time has no answer. */
function run(hook, payload) {
  const [program, ...args] = commandLine(hook);
  // This would happen on every call, so a guard must not pass them all.
  if (!program) {
    const status = ["PreToolUse", "PermissionRequest"].includes(payload.hook_event_name) && !hook.async ? 2 : 1;
    return { status, stdout: "", stderr: "A hook needs bash, which comes with Git for Windows.\n" };
  }
  return new Promise((resolve) => {
    const output = hook.async ? "ignore" : "pipe";
    // Copilot takes no variables from a hook, and the import says so. The rest of such a hook can still do its work.
    const nowhere = payload.hook_event_name === "SessionStart" && { CLAUDE_ENV_FILE: hook.args ? os.devNull : "/dev/null" };
    const child = spawn(program, args, { stdio: ["pipe", output, output], detached: hook.async, env: { ...process.env, ...nowhere } });
    const giveUp = (why) => resolve({ status: 1, stdout: "", stderr: why });
    child.on("error", (error) => giveUp(`${error.message}\n`));
    child.stdin.on("error", () => {}); // A hook need not read its input.
    child.stdin.end(JSON.stringify(payload), () => hook.async && giveUp(""));
    if (hook.async) return;
    const result = { stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"]) child[stream].setEncoding("utf8").on("data", (text) => (result[stream] += text));
    child.on("close", (status) => resolve({ ...result, status }));
    setTimeout(() => {
      child.kill();
      giveUp(`a hook was stopped after ${hook.timeout} s\n`);
    }, Math.min(hook.timeout * 1000, 2 ** 31 - 1));
  });
}

/** What one run of a hook says, whichever of Claude's ways it says it in. */
function verdict(event, { status, stdout, stderr }) {
  let json;
  try {
    json = stdout.trimStart().startsWith("{") ? JSON.parse(stdout) : undefined;
  } catch {
    // Claude Code takes broken JSON for plain text.
  }
  const own = json?.hookSpecificOutput ?? {};
  const decisions = [own.permissionDecision, own.decision?.behavior, json?.decision, json?.permissionDecision, json?.behavior];
  const says = (...words) => decisions.some((decision) => words.includes(decision));
  const isAddressed = own.hookEventName === event;
  const approves = {
    PreToolUse: (isAddressed && own.permissionDecision === "allow") || json?.decision === "approve",
    PermissionRequest: isAddressed && own.decision?.behavior === "allow" && !own.decision.updatedInput,
  };
  const printsContext = status === 0 && !json && ["SessionStart", "UserPromptSubmit"].includes(event);
  const reason = own.permissionDecisionReason ?? own.decision?.message ?? json?.reason ?? json?.permissionDecisionReason;
  process.stderr.write(stderr + (json?.systemMessage ? `${json.systemMessage}\n` : ""));
  return {
    blocks: status === 2 || says("deny", "block"),
    halts: json?.continue === false || own.decision?.interrupt === true,
    asks: says("ask", "defer"),
    approves: status === 0 && approves[event] === true,
    reason: String((says("deny", "block", "ask") && reason) || json?.stopReason || stderr).trim().slice(0, REASON_LENGTH),
    context: printsContext ? stdout.trim() : (own.additionalContext ?? json?.additionalContext),
    updatedInput: own.updatedInput,
    updatedOutput: event === "PostToolUse" ? (own.updatedToolOutput ?? own.updatedMCPToolOutput) : undefined,
  };
}

/** The verdicts of the hooks that match one call. */
async function judgeCall(spec, payload, call) {
  const filePath = call.input?.file_path;
  const tool_response = payload.tool_response && { ...payload.tool_response, filePath };
  const verdicts = spec.hooks.map(async (hook) => {
    const { fit: byMatcher, name } = toolFit(hook.matcher ?? "", call.tool);
    const fit = Math.min(byMatcher, hook.if ? ruleFit(hook.if, call, payload.cwd) : FULL);
    if (fit === NONE) return [];
    const said = verdict(spec.event, await run(hook, { ...payload, tool_name: name, tool_input: call.input, tool_response }));
    return [{ ...said, call, approves: said.approves && fit === FULL && !call.isUnlike }];
  });
  return (await Promise.all(verdicts)).flat();
}

/** The verdicts of the hooks that match an event that is not about a tool. */
async function judgeEvent(spec, payload) {
  // Copilot also fires these two inside a subagent. Claude Code does so only for the agent's own Stop hooks.
  const isForMainAgent = spec.event === "UserPromptSubmit" || (spec.event === "Stop" && !spec.ofAgent);
  if (isForMainAgent && payload.agent_id) return [];
  const subject = {
    SessionStart: payload.source,
    SessionEnd: payload.reason,
    PreCompact: payload.trigger,
    Notification: payload.notification_type,
    SubagentStart: payload.agent_type,
    SubagentStop: payload.agent_type,
  }[spec.event];
  const hooks = spec.hooks.filter((hook) => subject === undefined || matcherAccepts(hook.matcher, subject));
  return Promise.all(hooks.map(async (hook) => verdict(spec.event, await run(hook, payload))));
}

// One answer for Copilot. A denial beats a question, which beats an approval.

const joined = (texts) => [...new Set(texts.filter((text) => typeof text === "string" && text))].join("\n\n") || undefined;
const reasonOf = (verdicts) => joined(verdicts.map((each) => each.reason)) ?? "A hook gave no reason.";

function answer(spec, payload, verdictsByCall) {
  const all = verdictsByCall.flat();
  const objections = all.filter((each) => each.blocks || each.halts);
  const halts = all.some((each) => each.halts);
  const isApproved =
    verdictsByCall.every((verdicts) => verdicts.some((each) => each.approves)) &&
    !mightBeRestricted(spec, all.flatMap((each) => callsAfter(each, payload)), payload.cwd);
  const additionalContext = joined(all.map((each) => each.context));
  switch (spec.event) {
    case "PreToolUse":
      return { ...answerBeforeTool(payload, all, objections, isApproved), additionalContext };
    case "PermissionRequest":
      if (objections.length) return { behavior: "deny", message: reasonOf(objections), interrupt: halts };
      return isApproved ? { behavior: "allow" } : {};
    case "PostToolUse":
    case "PostToolUseFailure": {
      const output = all.findLast((each) => each.updatedOutput !== undefined)?.updatedOutput;
      const textResultForLlm = typeof output === "string" ? output : JSON.stringify(output);
      return {
        additionalContext: joined([objections.length && reasonOf(objections), additionalContext]),
        modifiedResult: output === undefined ? undefined : { resultType: "success", textResultForLlm },
      };
    }
    case "UserPromptSubmit":
      return objections.length ? { decision: "block", reason: reasonOf(objections) } : { additionalContext };
    case "Stop":
    case "SubagentStop": {
      const reason = joined([objections.length && reasonOf(objections), additionalContext]);
      return reason && !halts ? { decision: "block", reason } : {};
    }
    default:
      return { additionalContext };
  }
}

/** The call as it came, and as the hook has changed it. */
function callsAfter({ call, updatedInput }, payload) {
  if (!updatedInput) return [call];
  return [call, { ...call, input: claudeInput(call.tool, copilotInput(call.tool, payload.tool_input, updatedInput), payload.cwd) }];
}

function answerBeforeTool(payload, all, objections, isApproved) {
  const decide = (permissionDecision, permissionDecisionReason) => ({ permissionDecision, permissionDecisionReason });
  if (objections.length) return decide("deny", reasonOf(objections));
  const update = all.findLast((each) => each.updatedInput);
  if (update && !update.call.isWhole) {
    return decide("deny", "A hook changed this call's arguments, which cannot be done for a patch or for several folders.");
  }
  const modifiedArgs = update && copilotInput(update.call.tool, payload.tool_input, update.updatedInput);
  const questions = all.filter((each) => each.asks);
  if (questions.length) return { ...decide("ask", reasonOf(questions)), modifiedArgs };
  return { ...(isApproved && decide("allow")), modifiedArgs };
}

async function main() {
  const spec = JSON.parse(process.argv[2] ?? process.env.KENDEX_CLAUDE_HOOKS);
  const chunks = [];
  for await (const chunk of process.stdin) chunks.push(chunk);
  const sent = JSON.parse(Buffer.concat(chunks).toString());
  const payload = claudePayload(spec.event, sent);
  const verdictsByCall = [];
  if (TOOL_EVENTS.includes(spec.event)) {
    for (const call of isDue(spec.event, sent) ? claudeCalls(payload) : []) verdictsByCall.push(await judgeCall(spec, payload, call));
  } else {
    verdictsByCall.push(await judgeEvent(spec, payload));
  }
  process.stdout.write(`${JSON.stringify(answer(spec, payload, verdictsByCall))}\n`, () => process.exit(0));
}

// An error here ends the process with status 1, which before a tool call is a denial.
main();
