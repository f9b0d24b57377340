import { createHash } from "node:crypto";

/** Chance that its names fix. Each step of a history has its own, so that leaving one out spares the others. */
export class Dice {
  private readonly name: string;
  private throws = 0;

  constructor(...names: (string | number)[]) {
    this.name = names.join(" ");
  }

  /** At most 32 bytes. */
  hex(bytes: number): string {
    const hash = createHash("sha256").update(`${this.name} ${this.throws++}`);
    return hash.digest("hex").slice(0, bytes * 2);
  }

  chance(share: number): boolean {
    return this.between(0, 9999) < share * 10_000;
  }

  between(least: number, most: number): number {
    return least + (parseInt(this.hex(6), 16) % (most - least + 1));
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.between(0, Math.max(0, choices.length - 1))];
  }
}
