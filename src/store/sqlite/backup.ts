import { chmodSync, copyFileSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { NO_CHANGE } from "../backlog.ts";
import { find, type Reads, type Rows, type Store, TABLES, type Table } from "../store.ts";
import { connect } from "./driver.ts";
import { openSqlite } from "./store.ts";
import { StoreFile } from "./store-file.ts";

// A backup is an SQLite store, whichever database it was taken from.

type Contents = { [T in Table]: Rows[T][] };

async function contentsOf(store: Store): Promise<Contents> {
  const reads = Object.fromEntries(Object.keys(TABLES).map((table) => [table, find(table as Table, {})]));
  return (await store.query(reads as Reads)) as unknown as Contents;
}

/** Writes one snapshot of a store to a new file, while others go on writing. */
export async function writeBackup(store: Store, path: string): Promise<void> {
  writeFileSync(path, "", { mode: 0o600 });
  const upkeep = await store.upkeep?.();
  if (upkeep) return upkeep.copyTo(path);
  const contents = await contentsOf(store);
  // An open store has its rows in its log, which would not follow the file.
  const scratch = mkdtempSync(join(tmpdir(), "kenpin-backup-"));
  const copy = await openSqlite(join(scratch, "kenpin.db"));
  try {
    await copy.apply({
      reads: {},
      decide(_, changes) {
        for (const table of Object.keys(contents) as Table[])
          for (const row of contents[table]) changes.put(table, row);
      },
    });
    await writeBackup(copy, path);
  } finally {
    await copy.close();
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Whether a file is one of kenpin's stores. It is not changed. */
export function isStoreFile(path: string): boolean {
  try {
    const database = connect(path);
    try {
      database.prepare("SELECT channel, key, data FROM ledger LIMIT 0");
      return true;
    } finally {
      database.close();
    }
  } catch {
    return false;
  }
}

/** Opens a backup through a copy, which may be migrated. Resolves to what is wrong with it, if anything is. */
export async function readBackup(path: string, scratch: string): Promise<StoreFile | string> {
  // A store that was copied by hand may have its last commits in its log.
  for (const suffix of ["", "-wal"].filter((it) => existsSync(path + it))) {
    copyFileSync(path + suffix, scratch + suffix);
    chmodSync(scratch + suffix, 0o600);
  }
  if (!isStoreFile(scratch)) return "it is not a kenpin store, or only part of one";
  const copy = await openSqlite(scratch);
  try {
    const [fault] = (await (await copy.upkeep?.())?.faults()) ?? [];
    if (fault !== undefined) return `it is damaged (${fault})`;
    await copy.apply(NO_CHANGE);
    return new StoreFile(scratch);
  } finally {
    await copy.close();
  }
}
