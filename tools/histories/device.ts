/** One of the player's devices, and what it has shown them. */

import type { Choice, Conflict, State } from "../../clients/js/src/machine/types.js";
import { Dice } from "./dice.js";
import { Disk } from "./disk.js";
import type { Style } from "./game.js";
import { Link, gist } from "./link.js";
import { marksHeldBy, marksIn } from "./marks.js";
import { type Hardware, Page } from "./page.js";
import type { Record } from "./record.js";
import type { World } from "./world.js";

// A game that does not say when it has changed is read this often, so `saved` does not cover later play.
const READ_MS = 1000;

export class Device implements Hardware {
  readonly disk: Disk;
  readonly link: Link;
  readonly entropy: Dice;
  readonly skew: number;
  page: Page | null = null;
  /** It has played, or a rewind may have cost it something, since it last had everything saved. */
  mayBeAsked = false;
  private isAskedOfRewind = false;
  private playedAt = 0;
  private ownMarks = new Set<string>();

  constructor(
    readonly name: string,
    readonly style: Style,
    private readonly world: World,
    private readonly record: Record,
    private readonly all: Device[],
  ) {
    this.disk = new Disk(name, world, record);
    this.link = new Link(name, world, record, (gid) => this.earns(gid));
    this.entropy = new Dice(world.seed, name);
    this.skew = this.entropy.between(-60_000, 60_000);
  }

  start(fuse = Infinity): Page {
    this.world.count("start", this.name);
    const page = (this.page = new Page(this, this.world));
    page.fuse = fuse;
    page.connect();
    return page;
  }

  play(page: Page, climbs: boolean): void {
    const mark = this.record.played(this.name);
    this.world.count(page.answer ? "play during a question" : "play", this.name, mark);
    this.ownMarks.add(mark);
    page.game.play(mark, climbs);
    this.changed(page);
  }

  /** The player has changed the state. */
  changed(page: Page): void {
    this.mayBeAsked = true;
    this.playedAt = this.world.time.now;
    if (this.style.announces) page.lane.changed();
  }

  choose(choice: Choice): void {
    if (!this.page?.answer) return;
    this.world.count(`chose ${choice}`, this.name);
    // A rewind has cost this side something too, so the player may have it in spite of a rollback.
    if (choice === "mine" && this.isAskedOfRewind) {
      for (const mark of marksIn(this.page.game.state)) this.record.rolledBack.delete(mark);
    }
    this.page.answer(choice);
  }

  /** An open page will write over what storage has, unless it could not claim that. */
  holds(): Set<string> {
    const copy = this.page?.client.engine?.run.copy;
    const stored = !copy || this.disk.isBlocked ? marksHeldBy(this.disk.read()) : [];
    return new Set([...stored, ...marksHeldBy(copy), ...marksIn(this.page?.game.state)]);
  }

  /** The server has just minted this for one of its writes. */
  private earns(gid: string): void {
    const copy = this.page?.client.engine?.run.copy ?? this.disk.read();
    const isHeld = (copy?.state.applied as string[] | undefined)?.includes(gid);
    if (!this.world.counts.rewind || !isHeld || copy?.receipts.some((each) => each.gid === gid)) return;
    this.record.mintedAgain.add(gid);
    this.world.count("grant excused: minted again", this.name, gid);
  }

  showsSaved(): void {
    const { page, record, link, disk } = this;
    if (!page || link.hasMissedRewind) return;
    const readAt = this.world.time.now - (this.style.announces ? 0 : READ_MS + 1);
    const isRead = (mark: string) => (record.owed.get(mark)?.at ?? 0) <= readAt;
    record.amend(page.game.state.marks.filter(isRead), { isSaved: true });
    // Storage that lacks this news will bring an older copy back.
    const isNoted = JSON.stringify(disk.read()) === JSON.stringify(page.client.engine?.run.copy);
    if (this.playedAt <= readAt && isNoted) this.mayBeAsked = false;
  }

  asks({ rewound, mine, theirs }: Conflict<State>): void {
    this.isAskedOfRewind = Boolean(rewound);
    const sides = `${gist(mine.state)} or ${gist(theirs.state)}`;
    this.world.count(rewound ? "question after a rewind" : "question", this.name, sides);
    this.world.demand(this.mayBeAsked, "question", `${this.name} has neither played nor lost anything`);
  }

  loses(hasLeftCopy: boolean): void {
    const { ownMarks } = this;
    const had = this.holds();
    this.page = null;
    this.ownMarks = new Set();
    if (hasLeftCopy) return;
    const held = this.all.map((device) => device.holds());
    this.record.excuse("crash", (mark, { isSaved, wasWritten, isRewound }) =>
      isRewound
        ? had.has(mark) && !held.some((marks) => marks.has(mark))
        : ownMarks.has(mark) && !isSaved && !wasWritten,
    );
  }
}
