// A hook that denies shell commands containing `rm -rf`, and writes to Copilot's own configuration.
// Register `node guard.mjs pre` for `preToolUse` and `node guard.mjs post` for `postToolUse`.
import { Guard, type HookOutput, isCopilotConfig, shellWritePaths, type ToolTarget, type Verdict } from "kendex-copilot";

function judge({ kind, value }: ToolTarget, cwd: string): Verdict {
  if (kind === "command" && value.includes("rm -rf")) return { kind: "deny", reason: "`rm -rf` is not allowed here." };
  const written = kind === "command" ? shellWritePaths(value) : kind === "write" ? [value] : [];
  const path = written.find((path) => isCopilotConfig(path, cwd));
  return path ? { kind: "deny", reason: `${path} is Copilot's own configuration.` } : { kind: "pass" };
}

const chunks: Buffer[] = [];
let size = 0;
for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
  chunks.push(chunk);
  if ((size += chunk.length) > 2 ** 24) break; // a guard refuses more than 16 MiB
}
const guard = new Guard(process.argv[2] ?? "", Buffer.concat(chunks));
let output: HookOutput;
try {
  const cwd = guard.payload()?.cwd ?? ".";
  output = guard.decide(guard.targets().map((target) => judge(target, cwd)));
} catch (error) {
  output = guard.fail(String(error));
}
process.stdout.write(output.stdout);
process.stderr.write(output.stderr);
process.exitCode = output.exitCode;
