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

export function changeIdentity(url: string, change: (now: Identity) => Partial<Identity>): Promise<Identity> {
  return transact(async (store) => {
    const stored = (await result(store.get([url]))) as Identity | undefined;
    const now = stored ?? { deviceId: randomId(), home: null, known: {}, realms: [] };
    const next = { ...now, ...change(now) };
    store.put(next, [url]);
    return next;
  });
}

export function readIdentity(url: string): Promise<Identity> {
  return changeIdentity(url, () => ({}));
}

export function eraseCopies(url: string, deviceId: string): Promise<void> {
  // An array sorts after every string, so the range holds each realm.
  return transact((store) => result(store.delete(IDBKeyRange.bound([url, deviceId], [url, deviceId, []]))));
}
