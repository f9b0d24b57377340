/** A refusal by the server, or a failure in the SDK. Branch on `code`; `message` is for people. */
export class GrantlaneError extends Error {
  override readonly name = "GrantlaneError";
  readonly code: string;
  /** The HTTP status, or 0 if the server did not answer. */
  readonly status: number;
  /** The server's whole answer, with fields such as `needed` or `ready_at`. */
  readonly problem: Record<string, unknown>;

  constructor(
    code: string,
    message: string,
    more: { status?: number; problem?: Record<string, unknown>; cause?: unknown } = {},
  ) {
    super(message, "cause" in more ? { cause: more.cause } : {});
    this.code = code;
    this.status = more.status ?? 0;
    this.problem = more.problem ?? {};
  }
}

export function hasCode(error: unknown, ...codes: string[]): error is GrantlaneError {
  return error instanceof GrantlaneError && codes.includes(error.code);
}

/** Gives `error` the code, unless it has one. */
export function failure(code: string, what: string, error: unknown): GrantlaneError {
  if (error instanceof GrantlaneError) return error;
  const why = error instanceof Error ? error.message : String(error);
  return new GrantlaneError(code, `${what}: ${why}`, { cause: error });
}

export function otherTab(): GrantlaneError {
  return new GrantlaneError("other_tab", "the game is open in another tab");
}
