import type { Client } from "../machine/client.js";
import { get } from "../machine/net/session.js";
import type { Amounts, BattleResult, Breeding, Grant, LedgerPage, Offer, Reward, Uid } from "../wire.js";

/** Writes wait on the device until the server answers, and resolve once their grant is applied. */
export interface Economy {
  battle(encounter: string, options?: { won?: boolean; chain?: string }): Promise<BattleResult>;
  wallet(): Promise<Amounts>;
  ledger(query?: { before?: number; currency?: string; limit?: number }): Promise<LedgerPage>;
  shop(): Promise<Record<string, Offer>>;
  buy(offer: string, count?: number): Promise<Grant>;
  spend(currency: Amounts, extra?: Record<string, unknown>): Promise<Grant>;
  rewards(): Promise<Record<string, Reward>>;
  claim(reward: string): Promise<Grant>;
  hatch(egg: Uid): Promise<Grant>;
  breed(parents: [Uid, Uid]): Promise<Breeding>;
  breedings(): Promise<Breeding[]>;
  collect(breeding: string): Promise<Grant>;
  /** Has the server take the items out of the save, and pay for them. */
  dismantle(uids: Uid[], reason?: string): Promise<Grant | null>;
}

export function economy(client: Client): Economy {
  const field = async <T>(path: string, name: string) =>
    (await client.read<Record<string, T>>(get(path)))[name];
  const keyed = (body: object) => ({ ...body, request_id: client.newKey() });
  const granted = (path: string, body: object) =>
    client.write(path, body, (answer: { grant: Grant }) => answer.grant);

  return {
    battle: (encounter, { won = true, chain = "main" } = {}) =>
      client.write(
        "/api/battle",
        { event_id: client.newKey(), chain, encounter, won },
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
