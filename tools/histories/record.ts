/** What the history has been promised, kept apart from the machine's own idea of it. */

import type { Ack, Receipt } from "../../clients/js/src/machine/copy.js";
import type { Save } from "./game.js";
import { markOf } from "./marks.js";
import type { World } from "./world.js";

export interface Play {
  at: number;
  /** A status of `saved` has covered it, and no rewind has taken it from the database since. */
  isSaved: boolean;
  /** A device's storage has had it. */
  wasWritten: boolean;
  /** A rewind took it from the database, and it has not been stored again. */
  isRewound: boolean;
}

export class Record {
  /** By mark. Each must be found at the end, unless it is excused and leaves this. */
  readonly owed = new Map<string, Play>();
  /** Marks that support took out of the save, and that nobody has asked to have back. */
  rolledBack = new Set<string>();
  /** Files that were imported after a rewind. Their acks may name other grants than they did. */
  readonly imported: { ack: Ack | null; grants: Receipt[]; save: Save }[] = [];
  /** Gids that a rewound database minted again, for a device that held them without a receipt. */
  readonly mintedAgain = new Set<string>();
  private plays = 0;

  constructor(private readonly world: World) {}

  played(device: string): string {
    const mark = markOf(device, ++this.plays);
    this.owed.set(mark, { at: this.world.time.now, isSaved: false, wasWritten: false, isRewound: false });
    return mark;
  }

  amend(marks: Iterable<string>, changes: Partial<Play>): void {
    for (const mark of marks) Object.assign(this.owed.get(mark) ?? {}, changes);
  }

  excuse(why: "crash" | "rewind" | "unsavable", applies: (mark: string, play: Play) => boolean): void {
    for (const [mark, play] of this.owed) {
      if (!applies(mark, play)) continue;
      this.owed.delete(mark);
      this.world.count(`mark excused: ${why}`, "", mark);
    }
  }

  /** Checks a save that the server has just taken from a device. */
  stored(ver: number, { marks, plays, applied, rewards }: Save): void {
    const { world } = this;
    this.amend(marks, { isRewound: false });
    const isWhole = marks.length === plays && applied.length === rewards;
    world.demand(isWhole, "whole", `ver ${ver} is part one state and part another`);
    const twice = applied.filter(
      (gid, index) => applied.indexOf(gid) !== index && !this.mintedAgain.has(gid),
    );
    world.demand(!twice.length, "once", `ver ${ver} has had ${twice} twice`);
    const back = marks.filter((mark) => this.rolledBack.has(mark));
    world.demand(!back.length, "rollback", `ver ${ver} brings back ${back}`);
  }
}
