import { type DBSchema, openDB } from "idb";
import { toast } from "../components/Toasts";
import type { Entry } from "./entry";
import type { Shelf } from "./queue";

interface Tables extends DBSchema {
  writes: { key: string; value: Entry };
}

const database = openDB<Tables>("gazenote", 1, {
  upgrade: (created) => created.createObjectStore("writes", { keyPath: "write.key" }),
});

async function put(entry: Entry) {
  const transaction = (await database).transaction("writes", "readwrite");
  const request = transaction.store.put(entry);
  // Committing at once lets the browser finish even if the tab closes now.
  transaction.commit();
  await Promise.all([request, transaction.done]);
}

async function remove(keys: string[]) {
  const transaction = (await database).transaction("writes", "readwrite");
  await Promise.all([...keys.map((key) => transaction.store.delete(key)), transaction.done]);
}

function warn() {
  toast("This browser cannot keep unsaved work. Leave the tab open until it says Saved.", "error");
}

/** Never fails: without the browser's storage, writes still go out from memory. */
export const browserShelf: Shelf = {
  all: () => database.then((opened) => opened.getAll("writes")).catch(() => []),
  put: (entry) => put(entry).catch(warn),
  remove: (keys) => remove(keys).catch(warn),
};
