// Turns an editor's unsaved buffers into the diagnostics of the Language Server Protocol.
//
// A server calls `change`, `close` and `filesChanged` from its notifications, and publishes what they return.

import { relative, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Workspace } from "kendex-copilot";
import type { Diagnostic, Options, Position, Severity } from "kendex-copilot";

export interface LspPosition {
  line: number;
  character: number;
}

export interface LspDiagnostic {
  range: { start: LspPosition; end: LspPosition };
  severity: number;
  code: string;
  source: string;
  message: string;
}

export interface PublishDiagnosticsParams {
  uri: string;
  diagnostics: LspDiagnostic[];
}

const SEVERITIES: Record<Severity, number> = { error: 1, warning: 2, info: 3 };

/** LSP counts from 0, in UTF-16 units. A finding about a whole file goes at its start. */
function toLspPosition(position: Position | undefined): LspPosition {
  return position ? { line: position.line - 1, character: position.utf16Column - 1 } : { line: 0, character: 0 };
}

function toLspDiagnostic({ span, severity, code, message, fix }: Diagnostic): LspDiagnostic {
  return {
    range: { start: toLspPosition(span?.start), end: toLspPosition(span?.end) },
    severity: SEVERITIES[severity],
    code,
    source: "copilot",
    message: fix ? `${message}\n${fix}` : message,
  };
}

export class CopilotDiagnostics {
  readonly #workspace: Workspace;
  readonly #folder: string;
  #published: string[] = [];

  /** Findings are published under `folder` as the editor spells it, even if a link leads there. */
  constructor(folder: string, options?: Options) {
    this.#workspace = new Workspace(folder, options);
    this.#folder = folder;
  }

  async change(uri: string, text: string): Promise<PublishDiagnosticsParams[]> {
    await this.#workspace.setTextAsync(fileURLToPath(uri), text);
    return this.#publish();
  }

  async close(uri: string): Promise<PublishDiagnosticsParams[]> {
    await this.#workspace.closeAsync(fileURLToPath(uri));
    return this.#publish();
  }

  async filesChanged(): Promise<PublishDiagnosticsParams[]> {
    this.#workspace.refresh();
    return this.#publish();
  }

  async #publish(): Promise<PublishDiagnosticsParams[]> {
    const { diagnostics, roots } = await this.#workspace.stateAsync();
    // An editor keeps a file's old findings until it is sent an empty list.
    const files = new Map<string, LspDiagnostic[]>(this.#published.map((uri) => [uri, []]));
    for (const diagnostic of diagnostics) {
      if (diagnostic.path === null) continue;
      const inside = relative(roots.cwd, diagnostic.path);
      const uri = pathToFileURL(inside.startsWith("..") ? diagnostic.path : resolve(this.#folder, inside)).href;
      files.set(uri, [...(files.get(uri) ?? []), toLspDiagnostic(diagnostic)]);
    }
    const params = [...files].map(([uri, diagnostics]) => ({ uri, diagnostics }));
    this.#published = params.filter((file) => file.diagnostics.length > 0).map((file) => file.uri);
    return params;
  }
}
