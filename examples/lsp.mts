// A language server for Copilot's files, with diagnostics, quick fixes, hover and completion.
//
//     node dist/examples/lsp.mjs --stdio

import { realpathSync } from "node:fs";
import { isAbsolute, join, relative, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Workspace, describePosition } from "kendex-copilot";
import type { Diagnostic, FileEdit, PositionInfo, Span } from "kendex-copilot";
import { TextDocument } from "vscode-languageserver-textdocument";
import * as lsp from "vscode-languageserver/node.js";

const SEVERITIES = {
  error: lsp.DiagnosticSeverity.Error,
  warning: lsp.DiagnosticSeverity.Warning,
  info: lsp.DiagnosticSeverity.Information,
};

/** LSP counts from 0, in UTF-16 units. A finding about a whole file goes at its start. */
function toRange(span: Span | undefined): lsp.Range {
  if (!span) return lsp.Range.create(0, 0, 0, 0);
  return lsp.Range.create(span.start.line - 1, span.start.utf16Column - 1, span.end.line - 1, span.end.utf16Column - 1);
}

function toDiagnostic({ span, severity, code, message, fix }: Diagnostic): lsp.Diagnostic {
  const text = fix ? `${message}\n${fix}` : message;
  return { range: toRange(span), severity: SEVERITIES[severity], code, source: "copilot", message: text };
}

/** One folder's findings. Calls on it must not overlap, since each takes several steps on the workspace. */
export class CopilotDiagnostics {
  readonly workspace: Workspace;
  readonly #folder: string;
  readonly #realFolder: string;
  #findings = new Map<string, Diagnostic[]>();

  constructor(folder: string, options?: ConstructorParameters<typeof Workspace>[1]) {
    this.workspace = new Workspace(folder, options);
    this.#folder = folder;
    this.#realFolder = realpathSync(folder);
  }

  /** The library gives real paths. The editor knows a file under the folder as it was opened, even through a link. */
  uri(path: string): string {
    const inside = relative(this.#realFolder, path);
    const isOutside = inside.split(sep)[0] === ".." || isAbsolute(inside);
    return pathToFileURL(isOutside ? path : join(this.#folder, inside)).href;
  }

  findingsIn(uri: string): Diagnostic[] {
    return this.#findings.get(pathToFileURL(fileURLToPath(uri)).href) ?? [];
  }

  async change(uri: string, text: string): Promise<lsp.PublishDiagnosticsParams[]> {
    await this.workspace.setTextAsync(fileURLToPath(uri), text);
    return this.#publish();
  }

  async close(uri: string): Promise<lsp.PublishDiagnosticsParams[]> {
    await this.workspace.closeAsync(fileURLToPath(uri));
    return this.#publish();
  }

  /** Without `uris`, anything may have changed. */
  async filesChanged(uris?: string[]): Promise<lsp.PublishDiagnosticsParams[]> {
    const paths = uris?.map((uri) => fileURLToPath(uri));
    if (paths && !(await this.workspace.isAffectedByAsync(paths))) return [];
    await this.workspace.refreshAsync(paths);
    return this.#publish();
  }

  async #publish(): Promise<lsp.PublishDiagnosticsParams[]> {
    // An editor keeps a file's old findings until it is sent an empty list.
    const files = new Map<string, Diagnostic[]>([...this.#findings.keys()].map((uri) => [uri, []]));
    for (const finding of await this.workspace.diagnosticsAsync()) {
      if (finding.path === null) continue;
      const uri = this.uri(finding.path);
      files.set(uri, [...(files.get(uri) ?? []), finding]);
    }
    this.#findings = new Map([...files].filter(([, findings]) => findings.length > 0));
    return [...files].map(([uri, findings]) => ({ uri, diagnostics: findings.map(toDiagnostic) }));
  }
}

function toChanges(folder: CopilotDiagnostics, edit: FileEdit): NonNullable<lsp.WorkspaceEdit["documentChanges"]> {
  const uri = folder.uri(edit.path);
  const edits = edit.textEdits.map(({ span, newText }) => lsp.TextEdit.replace(toRange(span), newText));
  const ofText = [lsp.TextDocumentEdit.create({ uri, version: null }, edits)];
  return [...(edits.length ? ofText : []), ...(edit.moveTo ? [lsp.RenameFile.create(uri, folder.uri(edit.moveTo))] : [])];
}

function quickFixes(folder: CopilotDiagnostics, { textDocument, range }: lsp.CodeActionParams): lsp.CodeAction[] {
  const isInRange = ({ start, end }: lsp.Range) => start.line <= range.end.line && range.start.line <= end.line;
  const fixable = folder.findingsIn(textDocument.uri).filter((each) => each.edits?.length && isInRange(toRange(each.span)));
  return fixable.map((finding) => ({
    title: finding.fix ?? finding.message,
    kind: lsp.CodeActionKind.QuickFix,
    diagnostics: [toDiagnostic(finding)],
    edit: { documentChanges: (finding.edits ?? []).flatMap((edit) => toChanges(folder, edit)) },
  }));
}

/** A line that names the file whose value counts, if the setting at this position has lost to another. */
async function overriddenNote(folder: CopilotDiagnostics, uri: string, here: PositionInfo): Promise<string[]> {
  const setting = (await folder.workspace.stateAsync()).settings[here.path[0] ?? ""];
  const lost = setting?.overridden.find((part) => folder.uri(part.path) === uri && part.span.start.line === here.span.start.line);
  if (!setting || !lost) return [];
  const winner = setting.parts.find((part) => lost.name !== null && part.name === lost.name) ?? setting;
  return [`This value does not count: the ${winner.layer} settings override it.`];
}

function serve(connection: lsp.Connection): void {
  const documents = new lsp.TextDocuments(TextDocument);
  let folder: CopilotDiagnostics;
  let canWatch = false;

  // Messages are handled in the order in which they came, so an answer is never about an older text.
  let queue: Promise<unknown> = Promise.resolve();
  const inTurn = <T,>(work: () => T | Promise<T>): Promise<T> => {
    const result = queue.then(work);
    queue = result.catch((error: unknown) => connection.console.error(String(error)));
    return result;
  };
  const publish = (work: () => Promise<lsp.PublishDiagnosticsParams[]>) => {
    inTurn(async () => Promise.all((await work()).map((params) => connection.sendDiagnostics(params)))).catch(() => {});
  };
  const isFile = (uri: string) => uri.startsWith("file:");
  const describe = async ({ textDocument: { uri }, position }: lsp.TextDocumentPositionParams) => {
    const text = documents.get(uri)?.getText();
    const kind = isFile(uri) ? await folder.workspace.documentKindAsync(fileURLToPath(uri)) : null;
    return kind && text !== undefined ? describePosition(kind, text, position.line + 1, position.character + 1) : null;
  };

  connection.onInitialize(({ workspaceFolders, rootUri, capabilities }) => {
    const root = workspaceFolders?.[0]?.uri ?? rootUri;
    folder = new CopilotDiagnostics(root ? fileURLToPath(root) : process.cwd());
    canWatch = capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration === true;
    return {
      capabilities: {
        textDocumentSync: lsp.TextDocumentSyncKind.Incremental,
        codeActionProvider: { codeActionKinds: [lsp.CodeActionKind.QuickFix] },
        hoverProvider: true,
        completionProvider: { triggerCharacters: ['"', "|", "["] },
      },
    };
  });
  connection.onInitialized(() => {
    // The workspace itself tells which changes matter.
    const watchers = [{ globPattern: "**/*" }];
    if (canWatch) void connection.client.register(lsp.DidChangeWatchedFilesNotification.type, { watchers });
    publish(() => folder.filesChanged());
  });

  documents.onDidChangeContent(({ document }) => {
    const text = document.getText();
    if (isFile(document.uri)) publish(() => folder.change(document.uri, text));
  });
  documents.onDidClose(({ document }) => {
    if (isFile(document.uri)) publish(() => folder.close(document.uri));
  });
  connection.onDidChangeWatchedFiles(({ changes }) => {
    publish(() => folder.filesChanged(changes.map((change) => change.uri).filter(isFile)));
  });

  connection.onCodeAction((params) => inTurn(() => (isFile(params.textDocument.uri) ? quickFixes(folder, params) : [])));
  connection.onHover((params) =>
    inTurn(async () => {
      const here = await describe(params);
      if (!here?.help) return null;
      const paragraphs = [here.help, ...(await overriddenNote(folder, params.textDocument.uri, here))];
      return { contents: { kind: lsp.MarkupKind.Markdown, value: paragraphs.join("\n\n") }, range: toRange(here.span) };
    }),
  );
  connection.onCompletion((params) =>
    inTurn(async () => {
      const here = await describe(params);
      return (here?.completions ?? []).map(({ name, text, help }) => ({
        label: name,
        kind: here?.isKey ? lsp.CompletionItemKind.Property : lsp.CompletionItemKind.Value,
        documentation: { kind: lsp.MarkupKind.Markdown, value: help },
        textEdit: lsp.TextEdit.replace(toRange(here?.span), text),
      }));
    }),
  );

  documents.listen(connection);
  connection.listen();
}

// An extension may import `CopilotDiagnostics` without starting the server.
if (process.argv[1] && realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) serve(lsp.createConnection());
