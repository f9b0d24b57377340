/** One IndexedDB store of keys and values, and localStorage beside it. Either may be absent, blocked or damaged. */

import { failure } from "../errors.js";

const NAME = "grantlane";
// Counted in steps, so that a page which is busy for seconds does not take its storage for dead.
const STEP_MS = 100;
const STEPS = 30;

let connection: Promise<IDBDatabase> | null = null;
let isHanging = false;

/** Dispatches `close` when the browser closes the database, as it does when the site's data is cleared. */
export const database = new EventTarget();

export function result<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function open(): Promise<IDBDatabase> {
  const request = indexedDB.open(NAME, 1);
  request.onupgradeneeded = () => request.result.createObjectStore(NAME);
  const opened = await result(request);
  opened.onclose = opened.onversionchange = () => {
    opened.close();
    connection = null;
    database.dispatchEvent(new Event("close"));
  };
  return opened;
}

/** All or nothing. `work` may await only this store's requests, or the transaction ends under it. */
export async function transact<T>(work: (store: IDBObjectStore) => Promise<T>): Promise<T> {
  try {
    const transaction = (await (connection ??= open())).transaction(NAME, "readwrite");
    const committed = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const working = work(transaction.objectStore(NAME)).catch((error: unknown) => {
      if (!transaction.error) transaction.abort();
      throw error;
    });
    const [value] = await Promise.all([working, committed]);
    return value;
  } catch (cause) {
    // Browsers close connections at will, so the next try opens another.
    connection = null;
    throw failure("storage_failed", "this device's storage failed", cause);
  }
}

/** As `transact`, for what the game's start waits for. Some browsers neither open the database nor refuse to. */
export function transactSoon<T>(work: (store: IDBObjectStore) => Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const giveUp = () =>
      reject(failure("storage_failed", "this device's storage failed", "it does not answer"));
    if (isHanging) return giveUp();
    let steps = 0;
    const timer = setInterval(() => {
      if (++steps < STEPS) return;
      clearInterval(timer);
      isHanging = true;
      giveUp();
    }, STEP_MS);
    // The caller has gone on without it, so work that comes too late must not be done.
    transact((store) => (steps < STEPS ? work(store) : Promise.reject(new Error("too late"))))
      .then(resolve, reject)
      .finally(() => (clearInterval(timer), (isHanging = false)));
  });
}

/** Undefined also for what cannot be read. */
export function readLocal(key: string): unknown {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "");
  } catch {
    return undefined;
  }
}

/** Undefined removes it. All that is kept here is a second copy, so a failure is passed over. */
export function writeLocal(key: string, value: unknown): void {
  try {
    if (value === undefined) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
  } catch {
    // See above.
  }
}
