/** One IndexedDB store of keys and values, and localStorage beside it. Either may be absent, blocked or damaged. */
/** Dispatches `close` when the browser closes the database, as it does when the site's data is cleared. */
export declare const database: EventTarget;
export declare function result<T>(request: IDBRequest<T>): Promise<T>;
/** All or nothing. `work` may await only this store's requests, or the transaction ends under it. */
export declare function transact<T>(work: (store: IDBObjectStore) => Promise<T>): Promise<T>;
/** As `transact`, for what the game's start waits for. Some browsers neither open the database nor refuse to. */
export declare function transactSoon<T>(work: (store: IDBObjectStore) => Promise<T>): Promise<T>;
/** Undefined also for what cannot be read. */
export declare function readLocal(key: string): unknown;
/** Undefined removes it. All that is kept here is a second copy, so a failure is passed over. */
export declare function writeLocal(key: string, value: unknown): void;
