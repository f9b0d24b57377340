/** The device's login. It is kept in IndexedDB, in localStorage and in the page, and any one of them is enough. */

import { isDoc } from "../json/value.js";
import type { Identity } from "../machine/ports.js";
import { readLocal, result, transactSoon, writeLocal } from "./database.js";
import { random } from "./random.js";

/** How the identity in localStorage stands to IndexedDB's: the same, changed since, or made without seeing it. */
type Relation = "same" | "later" | "blind";
type Spare = Identity & { relation: Relation };

function identityIn(value: unknown): Identity | undefined {
  if (!isDoc(value) || typeof value.deviceId !== "string") return undefined;
  const { deviceId, home = null, known, realms } = value as unknown as Identity;
  return { deviceId, home, known: { ...known }, realms: Array.isArray(realms) ? realms : [] };
}

export class Identities {
  private last: Spare | undefined;
  private readonly localKey: string;

  constructor(private readonly storageKey: string) {
    this.localKey = `grantlane:${JSON.stringify([storageKey])}`;
  }

  async change(change: (now: Identity) => Partial<Identity> = () => ({})): Promise<Identity> {
    const changed = (now: Identity) => ({ ...now, ...change(now) });
    let next: Identity;
    let relation: Relation = "same";
    try {
      next = await transactSoon(async (store) => {
        const stored = identityIn(await result(store.get([this.storageKey])));
        const identity = changed(this.likeliest(stored));
        store.put(identity, [this.storageKey]);
        return identity;
      });
    } catch {
      const spare = this.spare();
      next = changed(this.likeliest(undefined));
      const isChanged = JSON.stringify(next) !== JSON.stringify(identityIn(spare));
      relation = spare?.relation === "same" && isChanged ? "later" : (spare?.relation ?? "blind");
    }
    writeLocal(this.localKey, (this.last = { ...next, relation }));
    return next;
  }

  /** Puts back what the browser has cleared. */
  restoreLocal(): void {
    if (this.last && !identityIn(readLocal(this.localKey))) writeLocal(this.localKey, this.last);
  }

  async restore(store: IDBObjectStore): Promise<void> {
    this.restoreLocal();
    if (!(await result(store.count([this.storageKey]))))
      store.put(this.likeliest(undefined), [this.storageKey]);
  }

  private spare(): Spare | undefined {
    const local = readLocal(this.localKey);
    return identityIn(local) ? (local as Spare) : this.last;
  }

  private likeliest(stored: Identity | undefined): Identity {
    const spare = this.spare();
    const chosen = spare?.relation === "later" || !stored ? identityIn(spare) : stored;
    if (!chosen) return { deviceId: random(16), home: null, known: {}, realms: [] };
    return { ...chosen, known: { ...spare?.known, ...stored?.known, ...chosen.known } };
  }
}
