/** Every call into the game's code, any of which may throw, and the way between its state and a save. */

import { GrantlaneError, failure } from "../errors.js";
import { countDifferences, everyDifference, timeIn } from "../json/differences.js";
import { valueAt } from "../json/pointer.js";
import { withTags } from "../json/tagged.js";
import { unsavableIn } from "../json/unsavable.js";
import { type Doc, clone } from "../json/value.js";
import type { Clock } from "./ports.js";
import type { Settings } from "./settings.js";
import type { State, Why } from "./types.js";

/** A save is an object, so a string or an array is kept as this member of one. */
export const WRAPPER = "$save";
// A new game's time is the present, or its start: today's midnight, say.
const NEW_GAME_MS = 86_400_000;

const DWARFED = 10;
const FEW_VALUES = 10;
const FEW_BRANCHES = 30;
const FEW_CHARACTERS = 1000;

const needsWrapper = (value: unknown) => typeof value === "string" || Array.isArray(value);

export class Game {
  /** What `get` last gave. */
  lastState: unknown;

  constructor(
    readonly settings: Settings,
    private readonly clock: Clock,
  ) {}

  /** The state as the text of a save, which no later play can change. */
  text(): string {
    return this.textOf("get", () => (this.lastState = this.settings.get()));
  }

  /** Null for a game that has no state yet, or none that can be saved. */
  read(): Doc | null {
    try {
      return JSON.parse(this.text()) as Doc;
    } catch {
      return null;
    }
  }

  /** The state that `text` has just refused as unsavable, with as little lost as can be. */
  taggedText(): string {
    return JSON.stringify(withTags(this.lastState, () => null));
  }

  fresh(): Doc {
    return this.saveOf("fresh", this.settings.fresh);
  }

  /** Whether a new game could have this save. Each has its own times and dice. */
  isFresh(save: Doc, readAt: number): boolean {
    const [one, other] = [this.fresh(), this.fresh()];
    const now = this.clock.now();
    return everyDifference(
      one,
      save,
      (path, fresh, saved) =>
        JSON.stringify(fresh) !== JSON.stringify(valueAt(other, path)) ||
        (fresh ? timeIn(fresh, now, NEW_GAME_MS) : timeIn(saved, readAt, NEW_GAME_MS)) !== undefined,
    );
  }

  /** Whether `save` has added far less to a new game than `other` has. A real game ticks from its start. */
  isDwarfed(save: Doc, other: Doc | null): boolean {
    if (!other) return false;
    const fresh = this.fresh();
    const values = countDifferences(fresh, save);
    if (DWARFED * Math.max(values, FEW_VALUES) < countDifferences(fresh, other)) return true;
    // A game that starts out empty grows by whole branches, each of which counts as one value.
    const growth = (each: Doc) => JSON.stringify(each).length - JSON.stringify(fresh).length;
    return values <= FEW_BRANCHES && DWARFED * Math.max(growth(save), FEW_CHARACTERS) < growth(other);
  }

  saveOf(name: string, give: () => unknown): Doc {
    return JSON.parse(this.textOf(name, give)) as Doc;
  }

  stateOf(save: Doc): State {
    const { decode } = this.settings;
    const saved = clone(needsWrapper(save[WRAPPER]) ? save[WRAPPER] : save);
    return decode ? decode(saved as never) : (saved as State);
  }

  /** Gives what `set` does, which may be a promise. */
  put(save: Doc, why: Why): unknown {
    return this.settings.set(this.stateOf(save), why);
  }

  /** The draft once `hook` has changed it. The hook is given it as the game's own kind of state. */
  edited(draft: Doc, name: string, hook: (state: State) => unknown): Doc {
    const { encode, decode } = this.settings;
    if (!encode && !decode && !needsWrapper(draft[WRAPPER])) {
      hook(draft);
      refuseUnsavable(draft);
      return draft;
    }
    const state = this.stateOf(draft);
    const result = hook(state);
    return this.saveOf(name, () =>
      typeof state === "string" && typeof result === "string" ? result : state,
    );
  }

  /** For a hook that only shows something. */
  tell(name: string, hook: () => unknown): void {
    const failed = (cause: unknown) => this.report(failure("hook_failed", `\`${name}\` failed`, cause));
    try {
      Promise.resolve(hook()).catch(failed);
    } catch (cause) {
      failed(cause);
    }
  }

  report(error: GrantlaneError): void {
    try {
      this.settings.onError(error);
    } catch (cause) {
      // As an uncaught error, and out of the way of the step that is under way.
      this.clock.after(0, () => {
        throw cause;
      });
    }
  }

  private textOf(name: string, give: () => unknown): string {
    const { encode } = this.settings;
    let text: string | undefined;
    try {
      const state = give();
      if (state instanceof Promise) throw new Error("it gave a promise");
      const saved = encode && state != null ? encode(state as State) : state;
      refuseUnsavable(saved);
      text = JSON.stringify(saved);
    } catch (cause) {
      throw failure("hook_failed", `\`${name}\` gave no JSON`, cause);
    }
    if (text?.startsWith("{")) return text;
    if (/^["[]/.test(text ?? "")) return `{"${WRAPPER}":${text}}`;
    throw new GrantlaneError("hook_failed", `\`${name}\` must give an object, an array or a string`);
  }
}

function refuseUnsavable(saved: unknown): void {
  const found = unsavableIn(saved);
  if (!found) return;
  const detail = `${found.path || "the state"} is ${found.what}, which JSON cannot hold; see the option \`encode\``;
  throw new GrantlaneError("unsavable", detail, { problem: { path: found.path } });
}
