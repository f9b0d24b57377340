// Deadlines. The server says how many seconds are left, so the device's own time never matters.

import { h } from "./dom.js";

/** An answer is up to this old when it is drawn, and must not set the clock back by that. */
const SLACK_MS = 1500;
const URGENT_SECONDS = 10;

/** A clock that runs on between the server's answers. */
export class Countdown {
  /** @type {object | null} */
  #answer = null;
  #endsAt = 0;

  /**
   * @param {object} answer The server's last.
   * @param {number} seconds What it says is left.
   */
  set(answer, seconds) {
    const endsAt = performance.now() + seconds * 1000;
    if (answer !== this.#answer && (endsAt < this.#endsAt || endsAt > this.#endsAt + SLACK_MS))
      this.#endsAt = endsAt;
    this.#answer = answer;
    return this;
  }

  get seconds() {
    return Math.max(Math.ceil((this.#endsAt - performance.now()) / 1000), 0);
  }

  draw() {
    const { seconds } = this;
    const text = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    return h("b", { class: seconds <= URGENT_SECONDS ? "clock urgent" : "clock", role: "timer" }, text);
  }
}
