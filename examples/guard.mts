// A hook that denies `rm -rf` and writes to Copilot's own configuration, and asks where it is unsure.
// Register `node guard.mjs pre` for `preToolUse` and `node guard.mjs post` for `postToolUse`.
import { Guard, type HookOutput, type ShellCommand, type ToolTarget, type Verdict } from "kendex-copilot";
import { createRequire } from "node:module";

// To import it would load the streams too.
const { readSync, writeSync } = createRequire(import.meta.url)("node:fs") as typeof import("node:fs");

/** `rm -rf` in any spelling, such as `rm -fr`, `rm -R --force` or `Remove-Item -Recurse -Force`. */
function removesByForce({ program, options }: ShellCommand): boolean {
  const has = (start: RegExp) => options.some((option) => start.test(option));
  return ["rm", "remove-item"].includes(program) && has(/^(--?r|-R)/) && has(/^--?f/);
}

function judge(target: ToolTarget, guard: Guard): Verdict {
  const { commands, paths, unjudged } = guard.writes(target);
  if (commands.some(removesByForce)) {
    return { kind: "deny", reason: "`rm -rf` is not allowed here." };
  }
  let verdict: Verdict = { kind: "pass" };
  for (const { path, config } of paths) {
    if (config === "skill" || config === "command") {
      verdict = { kind: "ask", reason: `${path} is a skill, which can grant tools.` };
    } else if (config) {
      return { kind: "deny", reason: `${path} is Copilot's own configuration.` };
    }
  }
  // Any build tool or `git pull` may write anything. Asking about each would make the session useless.
  const part = unjudged.find(({ kind }) => kind !== "program" && kind !== "upstream");
  return part ? { kind: "ask", reason: `The guard cannot tell what this writes: ${part.message}.` } : verdict;
}

/** Repeats a read or a write until it moves no more bytes. A pipe that does not block may have to be asked again. */
function transfer(move: (done: number) => number): number {
  for (let done = 0; ; ) {
    try {
      const count = move(done);
      if (count === 0) return done;
      done += count;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1); // sleeps for a millisecond
    }
  }
}

function print(file: number, text: string): void {
  const bytes = Buffer.from(text);
  transfer((done) => bytes.length - done && writeSync(file, bytes, done));
}

// A guard starts for every tool call, and Node's streams would take longer to load than all the rest.
const input = Buffer.allocUnsafeSlow(2 ** 24 + 1); // a guard refuses more than 16 MiB
const size = transfer((done) => input.length - done && readSync(0, input, done, input.length - done, null));
const guard = new Guard(process.argv[2] ?? "", input.subarray(0, size));
let output: HookOutput;
try {
  output = guard.decide(guard.targets().map((target) => judge(target, guard)));
} catch (error) {
  output = guard.fail(String(error));
}
print(1, output.stdout);
print(2, output.stderr);
process.exitCode = output.exitCode;
