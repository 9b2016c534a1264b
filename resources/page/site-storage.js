// Reads and writes what a site keeps in a browser besides its cookies. It runs by itself, in an
// empty page of that site.

/* exported readSiteStorage, writeSiteStorage */

/**
 * @typedef {{ name: string, keyPath: string | string[], unique: boolean, multiEntry: boolean }} StoredIndex
 * @typedef {{ name: string, keyPath: string | string[] | null, autoIncrement: boolean, indexes: StoredIndex[], keys: IDBValidKey[], values: unknown[] }} StoredTable
 * @typedef {{ name: string, version: number, tables: StoredTable[] }} StoredDatabase
 * @typedef {{ origin: string, local: [string, string][], databases: StoredDatabase[], leftOut: number }} SiteStorage
 */

/** A sign-in is small. A larger database is a cache, which the site fills again. */
const MOST_RECORDS = 2000;
const LARGEST_DATABASE = 2000000;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.addEventListener("success", () => resolve(request.result));
    request.addEventListener("error", () => reject(request.error));
    request.addEventListener("blocked", () => reject(new Error("in use")));
  });
}

/** @returns {Promise<SiteStorage>} */
async function readSiteStorage() {
  const names = (await indexedDB.databases()).map(({ name }) => name ?? "");
  const read = await Promise.allSettled(names.map(readDatabase));
  const databases = read.flatMap((each) =>
    each.status === "fulfilled" ? [each.value] : [],
  );
  const keys = Array.from(
    { length: localStorage.length },
    (_, index) => localStorage.key(index) ?? "",
  );
  return {
    origin: location.origin,
    local: keys.map((key) => [key, localStorage.getItem(key) ?? ""]),
    databases,
    leftOut: names.length - databases.length,
  };
}

/**
 * It fails for a database that is large, or that holds what JSON cannot, such as a device's key.
 * @param {string} name
 * @returns {Promise<StoredDatabase>}
 */
async function readDatabase(name) {
  const database = await resultOf(indexedDB.open(name));
  try {
    const tables = [];
    for (const table of database.objectStoreNames) {
      tables.push(
        await readStoredTable(database.transaction(table).objectStore(table)),
      );
    }
    const json = JSON.stringify(tables, onlyPlainValues);
    if (json.length > LARGEST_DATABASE) throw new Error("too large");
    return { name, version: database.version, tables };
  } finally {
    database.close();
  }
}

/**
 * @this {Record<string, unknown>}
 * @param {string} key
 * @param {unknown} value
 */
function onlyPlainValues(key, value) {
  const own = this[key];
  const isPlain =
    typeof own !== "object" ||
    !own ||
    Array.isArray(own) ||
    Object.getPrototypeOf(own) === Object.prototype;
  if (!isPlain) throw new Error("not JSON");
  return value;
}

/**
 * @param {IDBObjectStore} table
 * @returns {Promise<StoredTable>}
 */
async function readStoredTable(table) {
  const indexes = [...table.indexNames].map((name) => {
    const { keyPath, unique, multiEntry } = table.index(name);
    return { name, keyPath, unique, multiEntry };
  });
  if ((await resultOf(table.count())) > MOST_RECORDS) {
    throw new Error("too large");
  }
  const { name, keyPath, autoIncrement } = table;
  const keys = await resultOf(table.getAllKeys());
  return {
    name,
    keyPath,
    autoIncrement,
    indexes,
    keys,
    values: await resultOf(table.getAll()),
  };
}

/**
 * The site's storage must be empty.
 * @param {SiteStorage} storage
 */
async function writeSiteStorage({ origin, local, databases }) {
  if (location.origin !== origin) throw new Error("this is another site");
  for (const [key, value] of local) localStorage.setItem(key, value);
  for (const { name, version, tables } of databases) {
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      for (const table of tables) writeStoredTable(opening.result, table);
    };
    (await resultOf(opening)).close();
  }
}

/**
 * @param {IDBDatabase} database
 * @param {StoredTable} stored
 */
function writeStoredTable(
  database,
  { name, keyPath, autoIncrement, indexes, keys, values },
) {
  const table = database.createObjectStore(name, { keyPath, autoIncrement });
  for (const index of indexes) {
    table.createIndex(index.name, index.keyPath, index);
  }
  for (const [place, value] of values.entries()) {
    table.put(value, keyPath === null ? keys[place] : undefined);
  }
}
