import { GrantlaneError } from "./errors.js";
import type { Options } from "./types.js";

type Defaulted =
  "url" | "storageKey" | "realm" | "schema" | "autosaveSeconds" | "badge" | "fetch" | "onError";
export type Settings<S extends object = object> = Options<S> & Required<Pick<Options<S>, Defaulted>>;

const SERVED_AT = /\/sdk\/grantlane\.js(\?.*)?$/;

export function demand(condition: unknown, message: string): asserts condition {
  if (!condition) throw new GrantlaneError("bad_request", message);
}

export function isText(value: unknown, longest: number): value is string {
  return (
    typeof value === "string" && value.length > 0 && [...value].length <= longest && !value.includes("\0")
  );
}

export function settle<S extends object>(options: Options<S>): Settings<S> {
  for (const name of ["get", "set", "fresh"] as const) {
    demand(typeof options?.[name] === "function", `connect needs the function \`${name}\``);
  }
  const { realm = "main", schema = 0, autosaveSeconds = 5, badge = true } = options;
  demand(isText(realm, 64), "`realm` must be 1 to 64 characters");
  demand(Number.isSafeInteger(schema) && schema >= 0, "`schema` must be a whole number, 0 or more");
  demand(
    autosaveSeconds >= 0.05 && autosaveSeconds <= 86_400,
    "`autosaveSeconds` must be from 0.05 to 86,400",
  );
  demand(options.url !== undefined || SERVED_AT.test(import.meta.url), "connect needs the server's `url`");
  const url = new URL(options.url ?? import.meta.url.replace(SERVED_AT, ""), location.href);
  const server = url.origin + url.pathname.replace(/\/+$/, "");
  const { storageKey = server } = options;
  demand(isText(storageKey, 2000), "`storageKey` must be 1 to 2,000 characters");
  return {
    ...options,
    url: server,
    storageKey,
    realm,
    schema,
    autosaveSeconds,
    badge,
    fetch: options.fetch ?? ((input, init) => fetch(input, init)),
    onError: options.onError ?? console.error,
  };
}
