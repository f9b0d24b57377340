/** What befalls the account on the server's side: gifts, rollbacks and rewinds. */

import type { Device } from "./device.js";
import type { Save } from "./game.js";
import { marksIn } from "./marks.js";
import type { Record } from "./record.js";
import type { World } from "./world.js";

// Copies that history takes by the clock, or of a refused save, might or might not be there, so they do not count.
const BY_LUCK = ["timed", "refused"];

export class Host {
  private snapshots: { putBack: () => Promise<unknown>; rolledBack: Set<string> }[] = [];

  constructor(
    private readonly world: World,
    private readonly record: Record,
    private readonly devices: Device[],
  ) {}

  async gift(): Promise<void> {
    const { world } = this;
    const gid = `gift-${world.dice.hex(3)}`;
    const body = { gid, items: [{ id: "club" }], extra: { xp: 1 } };
    const { grant } = await world.server.ops<{ grant: { seq: number } }>("grants", body);
    world.count("gift", "", `${gid} as ${grant.seq}`);
  }

  async rollBack(): Promise<void> {
    const { world, record } = this;
    const { server, dice } = world;
    const { ver: last, data } = await server.stored();
    if (!data || last < 2) return;
    const ver = dice.between(Math.max(1, last - 6), last - 1);
    const target = await server.ops<{ data: Save }>("version", undefined, `&ver=${ver}`);
    await server.ops("rollback", { request_id: dice.hex(8), ver });
    world.count("rollback", "", `from ${last} to ${ver}`);
    for (const mark of data.marks) record.rolledBack.add(mark);
    for (const mark of target.data.marks) record.rolledBack.delete(mark);
  }

  async snapshot(): Promise<void> {
    const { world, record } = this;
    this.snapshots.push({ putBack: await world.server.snapshot(), rolledBack: new Set(record.rolledBack) });
    world.count("snapshot", "", `${this.snapshots.length}`);
  }

  async rewind(): Promise<void> {
    const { world, record, devices } = this;
    if (!this.snapshots.length) return;
    this.snapshots.length = world.dice.between(1, this.snapshots.length);
    const { putBack, rolledBack } = this.snapshots[this.snapshots.length - 1];
    const before = await this.keptMarks();
    await putBack();
    const after = await this.keptMarks();

    if (world.counts.rewind) world.count("second rewind");
    world.count("rewind", "", `to snapshot ${this.snapshots.length}`);
    if (devices.some(({ page }) => page?.lane.status.state === "saved")) {
      world.count("rewind under a running client");
    }
    for (const device of devices) {
      device.link.rewound();
      device.mayBeAsked ||= Boolean(device.page ?? device.disk.read());
    }
    record.rolledBack = new Set([...record.rolledBack].filter((mark) => rolledBack.has(mark)));
    const lost = new Set([...before].filter((mark) => !after.has(mark)));
    record.amend(lost, { isRewound: true, isSaved: false });
    const held = devices.map((device) => device.holds());
    record.excuse("rewind", (mark) => lost.has(mark) && !held.some((marks) => marks.has(mark)));
  }

  /** Those of the save, and of the copies that history was told to keep. The journal, which is pruned, is left out. */
  async keptMarks(): Promise<Set<string>> {
    const { server } = this.world;
    const copies = (await server.history()).filter(({ why }) => !BY_LUCK.includes(why));
    return marksIn((await server.stored()).data, copies);
  }
}
