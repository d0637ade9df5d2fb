// Checked by tsc and never run: each `@ts-expect-error` fails the build if the types stop refusing its line.

import { KendexCopilotError, parseHookFile, resolve, resolveAsync, State, writeAgent, writeHookFile } from "kendex-copilot";
import type { ErrorCode, HookEntry, ResolvedHook } from "kendex-copilot";

export function urlOf(entry: HookEntry): string | undefined {
  if (entry.kind === "http") return entry.url;
  // @ts-expect-error Only an HTTP hook has a URL.
  return entry.url;
}

export function codeOf(error: unknown): ErrorCode | undefined {
  return error instanceof KendexCopilotError ? error.code : undefined;
}

export const hooks: ResolvedHook[] = (await resolveAsync(".", { mode: "prompt" })).hooksFor("preToolUse", "bash");
State.hooksFor(resolve("."), "sessionStart");

// An input needs only its required fields, and a result is a valid input.
writeAgent({ description: "Reviews code" });
writeHookFile({ hooks: { events: [{ event: "preToolUse", entries: [{ kind: "command", bash: "./check" }] }] } });
writeHookFile(parseHookFile("{}").value ?? {});

// @ts-expect-error An agent needs a description.
writeAgent({ name: "reviewer" });
// @ts-expect-error There is no such mode.
resolve(".", { mode: "batch" });
// @ts-expect-error Copilot may drop the file, so the value may be null.
writeHookFile(parseHookFile("{}").value);
