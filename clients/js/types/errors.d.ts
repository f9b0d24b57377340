/** A refusal by the server, or a failure in the SDK. Branch on `code`; `message` is for people. */
export declare class GrantlaneError extends Error {
    readonly name = "GrantlaneError";
    readonly code: string;
    /** The HTTP status, or 0 if the server did not answer. */
    readonly status: number;
    /** The server's whole answer, with fields such as `needed` or `ready_at`. */
    readonly problem: Record<string, unknown>;
    constructor(code: string, message: string, more?: {
        status?: number;
        problem?: Record<string, unknown>;
        cause?: unknown;
    });
}
export declare function hasCode(error: unknown, ...codes: string[]): error is GrantlaneError;
/** Gives `error` the code, unless it has one. */
export declare function failure(code: string, what: string, error: unknown): GrantlaneError;
export declare function otherTab(): GrantlaneError;
