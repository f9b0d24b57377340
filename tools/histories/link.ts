/** A device's way to the server. It loses and delays things, and shows the record what the server took. */

import type { Reply, Request } from "../../clients/js/src/machine/ports.js";
import type { Record } from "./record.js";
import type { Event } from "./vocabulary.js";
import type { World } from "./world.js";

const MISHAPS = ["request dropped", "answer lost", "request late"] as const;
const MISHAP_SHARE = 0.12;
// A device that works off a long queue makes about a hundred in a minute.
const MOST_A_MINUTE = 400;

export class Link {
  isOffline = false;
  /** When each was made. */
  readonly requests: number[] = [];
  /** The database has been rewound since this device last heard the answer to an open. */
  hasMissedRewind = false;
  private rewinds = 0;

  constructor(
    private readonly name: string,
    private readonly world: World,
    private readonly record: Record,
    private readonly minted: (gid: string) => void,
  ) {}

  /** A failover takes longer than an answer does, so those that are on their way are lost. */
  rewound(): void {
    this.rewinds++;
    this.hasMissedRewind = true;
  }

  send(request: Request): Promise<Reply> {
    const { world, name } = this;
    const { dice, time } = world;
    const route = `${request.method} ${request.target.split("?")[0]}`;
    const isUnlucky = !this.isOffline && world.faults.has("network") && dice.chance(MISHAP_SHARE);
    const mishap = isUnlucky ? dice.pick(MISHAPS) : null;
    const [out, back, late] = [dice.between(5, 60), dice.between(5, 60), dice.between(200, 20_000)];
    this.requests.push(time.now);
    if ((this.requests.at(-MOST_A_MINUTE) ?? -Infinity) > time.now - 60_000) {
      world.demand(false, "spin", `${name} made ${MOST_A_MINUTE} requests in a minute`);
      return new Promise(() => {});
    }
    if (request.closing) world.count("last save", name);
    if (mishap) world.count(mishap, name, route);

    return new Promise((resolve, reject) => {
      const fail = () => reject(new Error("the connection broke"));
      if (this.isOffline || mishap) time.after(out + back, fail);
      if (this.isOffline || mishap === "request dropped") return;
      time.after(mishap === "request late" ? late : out, async () => {
        const { rewinds } = this;
        const reply = await this.deliver(route, request);
        if (mishap) return;
        time.after(back, () => {
          if (rewinds !== this.rewinds) return fail();
          if (route === "POST /api/save/open") this.hasMissedRewind = false;
          resolve(reply);
        });
      });
    });
  }

  private async deliver(route: string, request: Request): Promise<Reply> {
    const { world, name } = this;
    const reply = await world.server.send(request);
    const [asked, answer] = [JSON.parse(request.body ?? "{}"), JSON.parse(reply.text)];
    world.note(`${name}   ${route} ${gist(asked)} -> ${reply.status} ${gist(answer)}`);
    world.demand(reply.status < 500, "error", `${route} got ${reply.status}`);
    const outcomes: [unknown, Event][] = [
      [answer.replayed, "write replayed"],
      [answer.reason === "locked", "battle locked"],
      [answer.code === "stale_epoch", "stale epoch"],
      [answer.rewound, "rewind noticed"],
      [answer.overruled, "overruled"],
      [route.endsWith("/aside") && answer.id, `aside: ${asked.why}` as Event],
    ];
    for (const [happened, outcome] of outcomes) if (happened) world.count(outcome, name);
    if (answer.grant && !answer.replayed) this.minted(answer.grant.gid);
    if (route.endsWith(" /api/save") && reply.status === 200 && !answer.replayed) {
      const { ver, data } = await world.server.stored();
      world.count("save stored", name, gist(data));
      if (data) this.record.stored(ver, data);
    }
    return reply;
  }
}

const TELLING = `ver base_ver force code why seen rewound save ack_through overruled stale reason
  grant grants seq gid applied marks grantAck through also`.split(/\s+/);

/** For the trace. It leaves out what differs from run to run, such as epochs and uids. */
export function gist(value: unknown): string {
  return JSON.stringify(value, TELLING)
    .replace(/"|mark-/g, "")
    .replace(/([0-9a-f]{4})[0-9a-f]{28}/g, "$1");
}
