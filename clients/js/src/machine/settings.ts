import { GrantlaneError } from "../errors.js";
import type { GameOptions, State } from "./types.js";

type Defaulted = "realm" | "schema" | "autosaveSeconds" | "poll" | "onError";
export type Settings = GameOptions<State> & Required<Pick<GameOptions<State>, Defaulted>>;

export function demand(condition: unknown, message: string): asserts condition {
  if (!condition) throw new GrantlaneError("bad_request", message);
}

export function isText(value: unknown, longest: number): value is string {
  return (
    typeof value === "string" && value.length > 0 && [...value].length <= longest && !value.includes("\0")
  );
}

export function settle<S extends State>(given: GameOptions<S>): Settings {
  // Inside, a state is only JSON.
  const options = given as unknown as GameOptions<State>;
  for (const name of ["get", "set", "fresh"] as const) {
    demand(typeof options?.[name] === "function", `connect needs the function \`${name}\``);
  }
  const { realm = "main", schema = 0, autosaveSeconds = 5, poll = true, onError = () => {} } = options;
  demand(isText(realm, 64), "`realm` must be 1 to 64 characters");
  demand(Number.isSafeInteger(schema) && schema >= 0, "`schema` must be a whole number, 0 or more");
  demand(
    autosaveSeconds >= 0.05 && autosaveSeconds <= 86_400,
    "`autosaveSeconds` must be from 0.05 to 86,400",
  );
  return { ...options, realm, schema, autosaveSeconds, poll, onError };
}
