/** Who this device is to one server. Each device id leads to one account, and has its own copies. */

import { randomId } from "../random.js";
import { result, transact } from "./store.js";

export interface Identity {
  deviceId: string;
  /** The device id that a logout returns to. */
  home: string | null;
  /** Device ids by account, so that an account finds its unsent progress again. */
  known: Record<string, string>;
  /** Realms that have a copy. In any other, the game's own state is progress from before the SDK. */
  realms: string[];
}

export function changeIdentity(
  storageKey: string,
  change: (now: Identity) => Partial<Identity>,
): Promise<Identity> {
  return transact(async (store) => {
    const stored = (await result(store.get([storageKey]))) as Identity | undefined;
    const now = stored ?? { deviceId: randomId(), home: null, known: {}, realms: [] };
    const next = { ...now, ...change(now) };
    store.put(next, [storageKey]);
    return next;
  });
}

export function readIdentity(storageKey: string): Promise<Identity> {
  return changeIdentity(storageKey, () => ({}));
}

export function eraseCopies(storageKey: string, deviceId: string): Promise<void> {
  return transact((store) => result(store.delete(copiesOf(storageKey, deviceId))));
}

/** For an account whose device id has stopped leading to it. */
export function moveCopies(storageKey: string, from: string, to: string): Promise<void> {
  const range = copiesOf(storageKey, from);
  return transact(async (store) => {
    const keys = (await result(store.getAllKeys(range))) as string[][];
    const values: unknown[] = await result(store.getAll(range));
    keys.forEach(([, , ...rest], index) => store.put(values[index], [storageKey, to, ...rest]));
    await result(store.delete(range));
  });
}

/** An array sorts after every string, so the range holds each realm. */
function copiesOf(storageKey: string, deviceId: string): IDBKeyRange {
  return IDBKeyRange.bound([storageKey, deviceId], [storageKey, deviceId, []]);
}
