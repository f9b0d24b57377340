/** One IndexedDB store of keys and values. */

import { failure } from "../errors.js";

const NAME = "grantlane";
let connection: Promise<IDBDatabase> | null = null;

export function result<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function open(): Promise<IDBDatabase> {
  const request = indexedDB.open(NAME, 1);
  request.onupgradeneeded = () => request.result.createObjectStore(NAME);
  const database = await result(request);
  database.onversionchange = () => database.close();
  return database;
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
