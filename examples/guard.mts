// A hook that denies `rm -rf` and writes to Copilot's own configuration, and asks where it is unsure.
// Register `node guard.mjs pre` for `preToolUse` and `node guard.mjs post` for `postToolUse`.
import { Guard, type HookOutput, type ToolTarget, type Verdict } from "kendex-copilot";

function judge(target: ToolTarget, guard: Guard): Verdict {
  if (target.kind === "command" && target.value.includes("rm -rf")) {
    return { kind: "deny", reason: "`rm -rf` is not allowed here." };
  }
  const { paths, unjudged } = guard.writes(target);
  let verdict: Verdict = { kind: "pass" };
  for (const { path, config } of paths) {
    if (config === "skill" || config === "command") {
      verdict = { kind: "ask", reason: `${path} is a skill, which can grant tools.` };
    } else if (config) {
      return { kind: "deny", reason: `${path} is Copilot's own configuration.` };
    }
  }
  // Any build tool may write anything. Asking about each would make the session useless.
  const part = unjudged.find(({ kind }) => kind !== "program");
  return part ? { kind: "ask", reason: `The guard cannot tell what this writes: ${part.message}.` } : verdict;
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
  output = guard.decide(guard.targets().map((target) => judge(target, guard)));
} catch (error) {
  output = guard.fail(String(error));
}
process.stdout.write(output.stdout);
process.stderr.write(output.stderr);
process.exitCode = output.exitCode;
