/** The device's storage for one server. */

import { type Copy, copyFrom } from "../machine/copy.js";
import type { Storage } from "../machine/ports.js";
import { result, transactSoon } from "./database.js";
import { Identities } from "./identity.js";
import { StoredCopy } from "./stored-copy.js";

/** An array sorts after every string, so the range holds all that begins with `start`. */
const under = (...start: string[]) => IDBKeyRange.bound(start, [...start, []], true);

/** It watches for cleared site data until `signal` aborts. */
export function browserStorage(storageKey: string, signal: AbortSignal): Storage {
  const identities = new Identities(storageKey);
  // By device id. A lane has one realm.
  const claimed = new Map<string, StoredCopy>();
  let watch = new AbortController();
  signal.addEventListener("abort", () => watch.abort());

  return {
    identity: (change) => identities.change(change),

    peek: (deviceId, realm) =>
      transactSoon((store) => result(store.get([storageKey, deviceId, realm, "copy"]))).then(
        copyFrom,
        () => undefined,
      ),

    copies: () =>
      transactSoon((store) => result(store.getAll(under(storageKey)))).then(
        (values) => values.map(copyFrom).filter((copy): copy is Copy => copy !== undefined),
        () => [],
      ),

    async claim(deviceId, realm) {
      watch.abort();
      watch = new AbortController();
      const place = await StoredCopy.claim([storageKey, deviceId, realm], identities, claimed.get(deviceId));
      claimed.set(deviceId, place);
      if (!signal.aborted) place.watch(watch.signal);
      return place;
    },

    erase(deviceId) {
      watch.abort();
      claimed.delete(deviceId);
      return transactSoon((store) => result(store.delete(under(storageKey, deviceId)))).catch(() => {});
    },

    move(from, to) {
      watch.abort();
      const place = claimed.get(from);
      if (place) claimed.set(to, place);
      claimed.delete(from);
      return transactSoon(async (store) => {
        const range = under(storageKey, from);
        const keys = (await result(store.getAllKeys(range))) as string[][];
        const values: unknown[] = await result(store.getAll(range));
        keys.forEach(([, , ...rest], index) => store.put(values[index], [storageKey, to, ...rest]));
        await result(store.delete(range));
      }).catch(() => {});
    },
  };
}
