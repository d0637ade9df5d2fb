// A chat with Copilot, one line of standard input to a turn: `node chat.mjs [SESSION_ID]`.
// It prints the session's id when the input ends. Pass that id to go on later. COPILOT_BIN names the CLI if PATH does not.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

import { buildLaunch, parsePermissionPatterns, printable, quoteForCmd, type RunSummary, Transcript } from "kendex-copilot";

/** Names and reasons come from servers and files, so they must not be able to drive the terminal. */
function note(text: string): void {
  console.error(`[${printable(text)}]`);
}

async function ask(prompt: string, sessionId: string | null): Promise<RunSummary> {
  const launch = buildLaunch(prompt, {
    program: process.env.COPILOT_BIN ?? null,
    systemPrompt: "Answer briefly.",
    session: sessionId ? { kind: "resume", id: sessionId } : { kind: "new" },
    allow: parsePermissionPatterns("shell(git log), shell(git diff)"),
  });
  const env = { ...process.env, ...launch.env };
  // npm installs the CLI on Windows as a batch file, which only cmd.exe can start.
  const child =
    process.platform === "win32"
      ? spawn("cmd.exe", [quoteForCmd(launch)], { env, windowsVerbatimArguments: true })
      : spawn(launch.program, launch.args, { env });

  const transcript = new Transcript();
  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => (stderr += text));
  child.stdout.on("data", (chunk: Buffer) => {
    for (const { data } of transcript.feed(chunk)) {
      if (data.kind === "tool-start") note(data.mcpTool ?? data.toolName);
    }
    process.stdout.write(transcript.takeText());
  });
  // A refused launch reads no prompt, and the summary says why.
  child.stdin.on("error", () => undefined).end(launch.stdin);
  await once(child, "close");
  const run = transcript.finish(child.exitCode, stderr);
  // A run that was stopped never prints its id.
  return run.outcome === "incomplete" ? { ...run, sessionId: launch.sessionId ?? null } : run;
}

let sessionId = process.argv[2] ?? null;
for await (const prompt of createInterface({ input: process.stdin })) {
  if (!prompt.trim()) continue;
  let run = await ask(prompt, sessionId);
  if (run.outcome === "stale-session") {
    note("that session is gone: starting a new one");
    sessionId = null;
    run = await ask(prompt, sessionId);
  }
  console.log();
  for (const denial of run.denials) note(`denied: ${denial.toolName}`);
  if (run.failure) {
    note(`${run.outcome}: ${run.failure}`);
    process.exitCode = 1;
  }
  sessionId = run.sessionId ?? sessionId;
}
if (sessionId) note(`session ${sessionId}`);
