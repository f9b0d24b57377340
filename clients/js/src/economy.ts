import type { Client } from "./client.js";
import { get } from "./net/session.js";
import { randomId } from "./random.js";
import type { Economy } from "./types.js";
import type { BattleResult, Breeding, Grant } from "./wire.js";

export function economy(client: Client): Economy {
  const field = async <T>(path: string, name: string) =>
    (await client.read<Record<string, T>>(get(path)))[name];
  const keyed = (body: object) => ({ ...body, request_id: randomId() });
  const granted = (path: string, body: object) =>
    client.write(path, body, (answer: { grant: Grant }) => answer.grant);

  return {
    battle: (encounter, { won = true, chain = "main" } = {}) =>
      client.write(
        "/api/battle",
        { event_id: randomId(), chain, encounter, won },
        ({ credited, reason, grant, replay, events }: BattleResult) => ({
          credited,
          reason,
          grant,
          ...(replay && { replay, events }),
        }),
      ),
    wallet: () => field("/api/wallet", "balances"),
    ledger: (query) => client.read(get("/api/wallet/ledger", query)),
    shop: () => field("/api/shop", "offers"),
    buy: (offer, count) => granted("/api/shop/buy", keyed({ offer, count })),
    spend: (currency, extra) => granted("/api/spend", keyed({ currency, extra })),
    rewards: () => field("/api/rewards", "rewards"),
    claim: (reward) => granted(`/api/claim/${encodeURIComponent(reward)}`, keyed({})),
    hatch: (egg) => granted("/api/hatch", keyed({ uid: String(egg) })),
    breed: (parents) =>
      client.write(
        "/api/breed",
        keyed({ parents: parents.map(String) }),
        (answer: { breeding: Breeding }) => answer.breeding,
      ),
    breedings: () => field("/api/breed", "breedings"),
    collect: (id) => granted("/api/breed/collect", { id }),
    dismantle: (uids, reason) => granted("/api/dismantle", keyed({ uids, reason })),
  };
}
