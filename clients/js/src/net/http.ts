/** One request, and one kind of error. */

import { GrantlaneError, failure } from "../errors.js";
import { memberText } from "../json/source.js";
import { type Doc, isDoc } from "../json/value.js";
import type { Settings } from "../settings.js";

export interface Call {
  method: "GET" | "POST" | "PATCH";
  path: string;
  query?: Record<string, string | number | undefined>;
  body?: string;
  signal?: AbortSignal;
  /** The page is closing: nothing may be awaited before the request leaves. */
  closing?: boolean;
}

// Below this, compression saves less than a packet or two.
const COMPRESS_FROM = 4096;
// Small writes outlive the page. They share the browser's 64 KiB with its last save, so leave most of that.
const KEEPALIVE_UP_TO = 16_384;
// An answer must start within this, plus the time to upload at 10 KB/s, and then end within the second.
const START_MS = 20_000;
const UPLOAD_BYTES_PER_MS = 10;
const FINISH_MS = 600_000;
// These refuse the client, and say nothing about the request.
const NOT_THE_REQUEST = ["unauthorized", "banned", "stale_epoch", "client_outdated"];

const sentTexts = new WeakMap<Doc, string | undefined>();

/** The very text of a save that came in an answer. */
export function textAsSent(data: Doc): string | undefined {
  return sentTexts.get(data);
}

/** The request may succeed if it is sent again unchanged, and it may have landed already. */
export function isTransient(error: GrantlaneError): boolean {
  return error.code === "offline" || error.status === 429 || error.status >= 500;
}

/** The server has judged the request itself, so it changed nothing and never will. */
export function isFinal(error: unknown): error is GrantlaneError {
  if (!(error instanceof GrantlaneError)) return false;
  return error.status >= 400 && !isTransient(error) && !NOT_THE_REQUEST.includes(error.code);
}

export async function exchange<T>(settings: Settings, call: Call, token?: string): Promise<T> {
  const url = new URL(settings.url + call.path);
  for (const [name, value] of Object.entries({ realm: settings.realm, ...call.query })) {
    if (value !== undefined) url.searchParams.set(name, String(value));
  }
  const headers: Record<string, string> = token ? { Authorization: `Bearer ${token}` } : {};
  let body: string | ArrayBuffer | undefined = call.body;
  let bytes = 0;
  if (call.body !== undefined) {
    const blob = new Blob([call.body]);
    headers["Content-Type"] = "application/json";
    bytes = blob.size;
    if (bytes >= COMPRESS_FROM && !call.closing) {
      body = await new Response(blob.stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
      headers["Content-Encoding"] = "gzip";
      bytes = body.byteLength;
    }
  }
  call.signal?.throwIfAborted();

  const keepalive = call.closing || (call.path === "/api/save" && bytes <= KEEPALIVE_UP_TO);
  const patience = new AbortController();
  const giveUpAfter = (ms: number) => setTimeout(() => patience.abort(new Error("it took too long")), ms);
  let timer = giveUpAfter(START_MS + bytes / UPLOAD_BYTES_PER_MS);
  let response: Response, text: string;
  try {
    const { fetch } = settings;
    const { method } = call;
    response = await fetch(url.href, { method, headers, body, keepalive, signal: patience.signal });
    clearTimeout(timer);
    timer = giveUpAfter(FINISH_MS);
    text = await response.text();
  } catch (cause) {
    throw failure("offline", "the server did not answer", cause);
  } finally {
    clearTimeout(timer);
  }
  // The signal does not cancel the request, which may be a closing page's save. It only silences the answer.
  call.signal?.throwIfAborted();
  return read(response, text) as T;
}

function read(response: Response, text: string): object {
  const { status } = response;
  const answer = parseOrNull(text);
  if (isDoc(answer)) noteSave(answer, text);
  if (isDoc(answer) && response.ok) return answer;
  if (isDoc(answer) && typeof answer.code === "string") {
    const wait = Number(response.headers.get("Retry-After"));
    const problem = wait > 0 ? { ...answer, retry_after: wait } : answer;
    throw new GrantlaneError(answer.code, String(answer.detail), { status, problem });
  }
  // A proxy or a captive portal is speaking. Only its limit on size says anything about the request.
  const problem = { retry_after: Number(response.headers.get("Retry-After")) || 0 };
  const code = status === 413 ? "too_large" : "offline";
  throw new GrantlaneError(code, `something other than the server answered, with ${status}`, {
    status,
    problem,
  });
}

/** An open has the save as `data`, and a refusal as `current.data`. */
function noteSave({ data, current }: Doc, text: string): void {
  if (isDoc(data)) sentTexts.set(data, memberText(text, "data"));
  else if (isDoc(current)) noteSave(current, memberText(text, "current") ?? "");
}

function parseOrNull(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
