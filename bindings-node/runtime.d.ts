import type { ErrorCode } from "./generated/error";

/** Free-form JSON. Keys pass untouched. */
export type Value = null | boolean | number | string | Value[] | { [key: string]: Value };

/** The call itself could not be done. Bad configuration is never an error: it is a `Diagnostic`. */
export class KendexCopilotError extends Error {
  constructor(code: ErrorCode, message: string, path?: string | null);
  /** The stable kind of failure. */
  readonly code: ErrorCode;
  /** The file concerned, if there is one. */
  readonly path: string | null;
}
