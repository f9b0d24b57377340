/** One copy in IndexedDB. Each write names the tab that claimed it, so only one tab can write. */

import { otherTab } from "../errors.js";
import { type Edits, edited, editsBetween } from "../json/edits.js";
import { type Operation, patched } from "../json/patch.js";
import type { Doc } from "../json/value.js";
import { type Copy, copyFrom } from "../machine/copy.js";
import type { Place } from "../machine/ports.js";
import { database, readLocal, result, transact, transactSoon, writeLocal } from "./database.js";
import type { Identities } from "./identity.js";
import { random } from "./random.js";

type Address = [storageKey: string, deviceId: string, realm: string];

interface Revision {
  rev: string;
  copy: unknown;
}

/** For each revision that may turn out to be the stored one, what brings it up to date. Earlier releases left a patch. */
type Note = Record<string, { edits: Edits } | Operation[] | undefined>;

// Not every browser says when it clears a site's data, so an idle page looks this often.
const WATCH_MS = 5000;

const noteKey = (address: Address) => `grantlane:${JSON.stringify(address)}`;

export class StoredCopy implements Place {
  found: Copy | undefined;
  /** The last copy that it was given, stored or not. */
  latest: Copy | undefined;
  private readRev: string | undefined;
  private failure: unknown;
  private readonly owner = random(8);
  private count = 0;
  private stored: Revision | null = null;
  private writing: Revision | null = null;
  private isOusted = false;

  private constructor(
    private readonly address: Address,
    private readonly identities: Identities,
  ) {}

  /** `earlier` is this page's last claim of the same address, which may hold what storage would not take. */
  static async claim(
    address: Address,
    identities: Identities,
    earlier: StoredCopy | undefined,
  ): Promise<StoredCopy> {
    const place = new StoredCopy(address, identities);
    place.found = earlier?.latest;
    try {
      place.stored = await transactSoon(async (store) => {
        const rev = (await result(store.get([...address, "rev"]))) as string | undefined;
        const stored: unknown = await result(store.get([...address, "copy"]));
        if (!place.found || (rev && rev !== earlier?.readRev && !earlier?.owns(rev))) {
          const note = readLocal(noteKey(address)) as Note | undefined;
          place.found = copyFrom(noted(stored, note?.[rev ?? ""])) ?? copyFrom(stored);
        }
        place.readRev = rev;
        return place.put(store, place.revision(place.found ?? stored));
      });
      writeLocal(noteKey(address), undefined);
    } catch (error) {
      // What is there may hold unsent progress, so it is left alone until the next start.
      place.failure = error;
    }
    place.latest = place.found;
    return place;
  }

  /** Writes the copy again whenever the site's data is cleared, until `signal` aborts. */
  watch(signal: AbortSignal): void {
    const look = () => void this.restore().catch(() => {});
    const timer = setInterval(look, WATCH_MS);
    database.addEventListener("close", look, { signal });
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  async write(copy: Copy): Promise<void> {
    this.latest = copy;
    if (!this.stored) throw this.failure;
    const next = (this.writing = this.revision(copy));
    try {
      this.stored = await transact(async (store) => (await this.check(store), this.put(store, next)));
    } finally {
      this.writing = null;
    }
  }

  /** A closing page gets no time for IndexedDB, so what that lacks goes to localStorage, which is synchronous. */
  leave(copy: Copy): void {
    this.identities.restoreLocal();
    if (!this.stored || copy === this.stored.copy) return;
    const note: Note = {};
    const text = JSON.stringify(copy);
    for (const each of [this.stored, this.writing]) {
      if (each?.copy) note[each.rev] = { edits: editsBetween(JSON.stringify(each.copy), text) };
    }
    writeLocal(noteKey(this.address), note);
  }

  /** Writes the copy again if the site's data was cleared. */
  private async restore(): Promise<void> {
    if (this.isOusted || this.writing) return;
    if (!this.stored) return this.identities.restoreLocal();
    await transact(async (store) => {
      if (!(await this.check(store)) && this.stored) this.put(store, this.stored);
    });
  }

  /** Whether the copy is still there. Throws if another tab has claimed it. */
  private async check(store: IDBObjectStore): Promise<boolean> {
    const rev: unknown = await result(store.get([...this.address, "rev"]));
    this.isOusted = typeof rev === "string" && !this.owns(rev);
    if (this.isOusted) throw otherTab();
    await this.identities.restore(store);
    return rev !== undefined;
  }

  private owns(rev: string): boolean {
    return rev.startsWith(this.owner);
  }

  private revision(copy: unknown): Revision {
    return { rev: `${this.owner}.${this.count++}`, copy };
  }

  private put(store: IDBObjectStore, revision: Revision): Revision {
    if (revision.copy) store.put(revision.copy, [...this.address, "copy"]);
    store.put(revision.rev, [...this.address, "rev"]);
    return revision;
  }
}

/** Undefined if there is no note, or it is damaged. */
function noted(copy: unknown, change: Note[string]): unknown {
  try {
    if (Array.isArray(change)) return patched(copy as Doc, change);
    return change && JSON.parse(edited(JSON.stringify(copy), change.edits));
  } catch {
    return undefined;
  }
}
