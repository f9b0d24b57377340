/** Keeps a copy in IndexedDB. Each write names the revision that it follows, so only one tab can write. */

import { GrantlaneError, failure } from "../errors.js";
import { type Edits, edited, editsBetween } from "../json/edits.js";
import { type Operation, patched } from "../json/patch.js";
import type { Doc } from "../json/value.js";
import { randomId } from "../random.js";
import type { Copy } from "./copy.js";
import { result, transact } from "./store.js";

export type Address = [storageKey: string, deviceId: string, realm: string];

interface Revision {
  rev: string;
  copy: Copy;
}

/** For each revision that may turn out to be the stored one, what brings it up to date. Earlier releases left a patch. */
type Note = Record<string, { edits: Edits } | Operation[]>;

const noteKey = (address: Address) => `grantlane:${JSON.stringify(address)}`;

export class Journal {
  copy: Copy;
  /** Why the last write failed. The code `other_tab` means that another tab has claimed the copy. */
  error: GrantlaneError | null = null;
  private writing: Revision | null = null;
  private queue = Promise.resolve();

  private constructor(
    private readonly address: Address,
    private stored: Revision,
  ) {
    this.copy = stored.copy;
  }

  static peek(address: Address): Promise<Copy | undefined> {
    return transact((store) => result(store.get([...address, "copy"])));
  }

  /** Takes the copy from whichever tab wrote it last. `first` is used if there is none. */
  static async claim(address: Address, first: Copy): Promise<Journal> {
    const stored = await transact(async (store) => {
      const rev = (await result(store.get([...address, "rev"]))) as string;
      const found = (await result(store.get([...address, "copy"]))) as Copy | undefined;
      const change = (JSON.parse(localStorage.getItem(noteKey(address)) ?? "{}") as Note)[rev];
      const copy = found && change ? changed(found, change) : (found ?? first);
      return put(store, address, { rev: randomId(), copy });
    });
    localStorage.removeItem(noteKey(address));
    return new Journal(address, stored);
  }

  /** Resolves once the copy as it is now is stored, or `error` says why not. */
  flush(): Promise<void> {
    return (this.queue = this.queue.then(() => this.write()));
  }

  /** A closing page gets no time for IndexedDB, so what that lacks goes to localStorage, which is synchronous. */
  leaveNote(): void {
    if (this.copy === this.stored.copy || this.error?.code === "other_tab") return;
    const note: Note = {};
    const text = JSON.stringify(this.copy);
    for (const each of [this.stored, this.writing]) {
      if (each) note[each.rev] = { edits: editsBetween(JSON.stringify(each.copy), text) };
    }
    try {
      localStorage.setItem(noteKey(this.address), JSON.stringify(note));
    } catch (cause) {
      this.error = failure("storage_failed", "this device's storage failed", cause);
    }
  }

  private async write(): Promise<void> {
    if (this.copy === this.stored.copy) return;
    const next = (this.writing = { rev: randomId(), copy: this.copy });
    try {
      this.stored = await transact(async (store) => {
        const rev: unknown = await result(store.get([...this.address, "rev"]));
        // With no revision, the storage was cleared under the page, and this tab has the only copy.
        if (rev !== undefined && rev !== this.stored.rev) throw otherTab();
        return put(store, this.address, next);
      });
      this.error = null;
    } catch (error) {
      this.error = error as GrantlaneError;
    }
    this.writing = null;
  }
}

export function otherTab(): GrantlaneError {
  return new GrantlaneError("other_tab", "the game is open in another tab");
}

function changed(copy: Copy, change: Note[string]): Copy {
  if (Array.isArray(change)) return patched(copy as unknown as Doc, change) as unknown as Copy;
  return JSON.parse(edited(JSON.stringify(copy), change.edits)) as Copy;
}

function put(store: IDBObjectStore, address: Address, revision: Revision): Revision {
  store.put(revision.copy, [...address, "copy"]);
  store.put(revision.rev, [...address, "rev"]);
  return revision;
}
