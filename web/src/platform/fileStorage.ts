/**
 * Files that outlive the page, in IndexedDB. It may be full or forbidden; the page then works on without
 * it.
 */

const STORE = "files";

const resultOf = <T>(request: IDBRequest<T>) =>
  new Promise<T>((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

let database: Promise<IDBDatabase> | undefined;

async function open(mode: IDBTransactionMode): Promise<IDBObjectStore> {
  if (!database) {
    const request = indexedDB.open("dostuff");
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    database = resultOf(request);
  }
  return (await database).transaction(STORE, mode).objectStore(STORE);
}

export async function loadFiles(key: string): Promise<File[]> {
  try {
    const store = await open("readonly");
    const files = await resultOf<File[] | undefined>(store.get(key));
    return files ?? [];
  } catch {
    return [];
  }
}

/** Resolves to whether the files were stored. */
export async function storeFiles(key: string, files: File[]): Promise<boolean> {
  try {
    const store = await open("readwrite");
    if (files.length > 0) store.put(files, key);
    else store.delete(key);
    return await new Promise((resolve) => {
      store.transaction.oncomplete = () => resolve(true);
      store.transaction.onabort = () => resolve(false);
    });
  } catch {
    return false;
  }
}
