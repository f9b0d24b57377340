/** One IndexedDB store of keys and values. */
export declare function result<T>(request: IDBRequest<T>): Promise<T>;
/** All or nothing. `work` may await only this store's requests, or the transaction ends under it. */
export declare function transact<T>(work: (store: IDBObjectStore) => Promise<T>): Promise<T>;
