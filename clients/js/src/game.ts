/** Every call into the game's code, any of which may throw. */

import { GrantlaneError, failure } from "./errors.js";
import { type Doc, clone } from "./json/value.js";
import type { Settings } from "./settings.js";

export class Game {
  constructor(readonly settings: Settings) {}

  /** The state as JSON text, which no later play can change. */
  text(): string {
    return this.textOf("get", this.settings.get);
  }

  fresh(): Doc {
    return JSON.parse(this.textOf("fresh", this.settings.fresh)) as Doc;
  }

  /** Throws only if the game did not take the state: a `set` often assigns first, and then fails to draw. */
  put(state: Doc): void {
    const before = this.textOrNull();
    try {
      this.settings.set(clone(state));
    } catch (cause) {
      const error = failure("hook_failed", "`set` failed", cause);
      const after = this.textOrNull();
      if (after === null || (after === before && after !== JSON.stringify(state))) throw error;
      this.report(error);
    }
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
      reportError(cause);
    }
  }

  /** A game may have no state before its first `set`. */
  textOrNull(): string | null {
    try {
      return this.text();
    } catch {
      return null;
    }
  }

  private textOf(name: string, hook: () => object): string {
    let text: string | undefined;
    try {
      const state = hook();
      text = state instanceof Promise ? undefined : JSON.stringify(state);
    } catch (cause) {
      throw failure("hook_failed", `\`${name}\` gave no JSON`, cause);
    }
    if (!text?.startsWith("{")) throw new GrantlaneError("hook_failed", `\`${name}\` must give an object`);
    return text;
  }
}
