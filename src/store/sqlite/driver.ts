import { loadAddon } from "../../addons.ts";

/** The part of the `node:sqlite` API that the store uses. */
export interface Database {
  exec(sql: string): void;
  prepare(sql: string): Statement;
  close(): void;
}

export interface Statement {
  run(...values: unknown[]): unknown;
  get(...values: unknown[]): Record<string, unknown> | undefined;
  all(...values: unknown[]): Record<string, unknown>[];
}

interface Driver {
  DatabaseSync: new (path: string) => Database;
}

function atLeast(version: string | undefined, wanted: string): boolean {
  const number = (text: string) => text.split(".").reduce((sum, part) => sum * 1000 + Number(part), 0);
  return version !== undefined && number(version) >= number(wanted);
}

/** Node's own module warns before 25.7, and SQLite before 3.51.3 can corrupt a WAL that has several writers. */
export function connect(path: string): Database {
  const builtIn = atLeast(process.versions.node, "25.7.0") && atLeast(process.versions.sqlite, "3.51.3");
  const driver = builtIn
    ? (process.getBuiltinModule("node:sqlite") as Driver)
    : loadAddon<Driver>("@photostructure/sqlite", "@photostructure+sqlite.glibc.node");
  return new driver.DatabaseSync(path);
}

const SQLITE_BUSY = 5;

export function isBusy(error: unknown): boolean {
  const { errcode, sqliteCode } = error as { errcode?: number; sqliteCode?: number };
  return ((errcode ?? sqliteCode ?? 0) & 0xff) === SQLITE_BUSY || /database is locked/.test(String(error));
}

export function isClash(error: unknown): boolean {
  return /UNIQUE constraint failed/.test(String(error));
}

/** Runs `work` in one transaction. There is no `await` inside, so the write lock is held only briefly. */
export function transaction<T>(database: Database, kind: "IMMEDIATE" | "DEFERRED", work: () => T): T {
  database.exec(`BEGIN ${kind}`);
  try {
    const result = work();
    database.exec("COMMIT");
    return result;
  } catch (error) {
    try {
      database.exec("ROLLBACK");
    } catch {
      // After a full disk or an I/O error, SQLite has already rolled back.
    }
    throw error;
  }
}
