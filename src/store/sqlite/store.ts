import { messageOf, UsageError } from "../../core/errors.ts";
import { Backlog, NO_CHANGE } from "../backlog.ts";
import { Batch, type Decision, load, type Row } from "../batch.ts";
import type { Format } from "../format.ts";
import { FORMATS, refuseNewer } from "../migrations.ts";
import { Overlay } from "../overlay.ts";
import {
  type Command,
  DamagedStore,
  type Loaded,
  type Reads,
  type Store,
  StoreError,
  type Upkeep,
} from "../store.ts";
import { connect, type Database, isBusy, isClash, transaction } from "./driver.ts";
import { migrate, versionOf } from "./migrations.ts";
import { SqliteTables } from "./tables.ts";

const LARGEST_BATCH = 1000;
// SQLite's own wait blocks the event loop, so it is short and repeated. Counting tries, not time, means
// that a machine that slept in between does not give up on waking. Three minutes outlast the largest import.
const BUSY_WAIT_MS = 20;
const BUSY_TRIES = 8000;

const SETTINGS = `
  PRAGMA busy_timeout = ${BUSY_WAIT_MS};
  PRAGMA synchronous = FULL;
  PRAGMA fullfsync = ON;
  -- A statement of many rows keeps a journal of its own, which would otherwise be a new file each time.
  PRAGMA temp_store = MEMORY;
  -- A log that starts over early is overwritten in place, which syncs faster than one that grows.
  PRAGMA wal_autocheckpoint = 450;
  PRAGMA journal_size_limit = 67108864;`;

interface Waiting {
  command: Command<unknown>;
  resolve(reply: unknown): void;
  reject(error: unknown): void;
}

export async function openSqlite(path: string, formats = FORMATS): Promise<Store> {
  const database = await patiently(path, () => {
    const opened = connect(path);
    try {
      opened.exec(SETTINGS);
      migrate(opened, path, formats);
      return opened;
    } catch (error) {
      opened.close();
      throw error;
    }
  });
  return new SqliteStore(database, path, formats);
}

/** Commands that arrive in one turn of the event loop share a transaction, and so a sync. */
class SqliteStore implements Store {
  readonly #database: Database;
  readonly #path: string;
  readonly #formats: readonly Format[];
  readonly #tables: SqliteTables;
  readonly #queue: Waiting[] = [];
  #flushing = false;
  #backlog = new Backlog();
  /** What SQLite's count of other connections' commits was when `#backlog` was last true. */
  #version: unknown;

  constructor(database: Database, path: string, formats: readonly Format[]) {
    this.#database = database;
    this.#path = path;
    this.#formats = formats;
    this.#tables = new SqliteTables(database);
  }

  now(): number {
    return Date.now();
  }

  apply<Reply>(command: Command<Reply>): Promise<Reply> {
    return new Promise((resolve, reject) => {
      this.#queue.push({ command, resolve, reject });
      this.#flushSoon();
    });
  }

  async applyAll(commands: () => Iterable<Command<unknown>>): Promise<void> {
    await this.#drained();
    const applyEach = () => {
      for (const command of commands()) {
        const [decision] = this.#decide([{ command }]);
        if (decision && !decision.ok) throw decision.error;
      }
    };
    return this.#write(applyEach);
  }

  query<const R extends Reads>(reads: R): Promise<Loaded<R>> {
    const answer = () => {
      this.#revalidate();
      const { known, isEmpty } = this.#backlog;
      const loaded = load(isEmpty ? this.#tables : new Overlay(this.#tables, known), reads);
      for (const [name, read] of Object.entries(reads)) {
        if (!read || !("isAhead" in read) || !read.isAhead) continue;
        known.of(read.table).learn(loaded[name] as unknown as Row[]);
      }
      return loaded;
    };
    return patiently(this.#path, () => transaction(this.#database, "DEFERRED", answer));
  }

  async upkeep(): Promise<Upkeep> {
    return (await import("./upkeep.ts")).upkeepOf(this.#database, (work) => patiently(this.#path, work));
  }

  async close(): Promise<void> {
    await this.#drained();
    // If this fails, the next writer sees to it.
    if (this.#backlog.hasOwnRows) await this.apply(NO_CHANGE).catch(() => {});
    this.#database.close();
  }

  async #drained(): Promise<void> {
    while (this.#flushing) await new Promise(setImmediate);
  }

  #flushSoon(): void {
    if (this.#flushing || this.#queue.length === 0) return;
    this.#flushing = true;
    setImmediate(this.#flush);
  }

  readonly #flush = async (): Promise<void> => {
    const waiting = this.#queue.splice(0, LARGEST_BATCH);
    try {
      const decisions = await this.#write(() => this.#decide(waiting));
      decisions.forEach((decision, index) => {
        if (decision.ok) waiting[index]?.resolve(decision.reply);
        else waiting[index]?.reject(decision.error);
      });
    } catch (error) {
      // What was queued behind a lost write may rest on it.
      for (const { reject } of [...waiting, ...this.#queue.splice(0)]) reject(error);
    }
    this.#flushing = false;
    this.#flushSoon();
  };

  #write<T>(work: () => T): Promise<T> {
    return patiently(this.#path, () => {
      try {
        return this.#transact(work, false);
      } catch (error) {
        if (!isClash(error)) throw error;
        return this.#transact(work, true);
      }
    });
  }

  #transact<T>(work: () => T, looksForIds: boolean): T {
    this.#tables.looksForIds = looksForIds;
    try {
      return transaction(this.#database, "IMMEDIATE", () => {
        this.#revalidate();
        return work();
      });
    } catch (error) {
      this.#version = undefined;
      throw error;
    } finally {
      this.#tables.looksForIds = true;
    }
  }

  /** Inside a transaction, before `#backlog` is used. */
  #revalidate(): void {
    const version = this.#tables.version();
    if (version === this.#version) return;
    // A newer kenpin may have migrated the store under this one.
    refuseNewer(versionOf(this.#database), this.#formats, this.#path);
    this.#backlog = this.#tables.backlog();
    this.#version = version;
  }

  #decide(waiting: readonly Pick<Waiting, "command">[]): Decision[] {
    const batch = new Batch(this.#tables, this.#backlog.known);
    const now = Date.now();
    const decisions = waiting.map(({ command }) => batch.decide(command, now));
    this.#backlog.finish(batch, this.#tables, waiting.length);
    return decisions;
  }
}

async function patiently<T>(path: string, work: () => T): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return work();
    } catch (error) {
      if (error instanceof UsageError) throw error;
      if (!isBusy(error) || tries === BUSY_TRIES) throw explained(path, error);
    }
    await new Promise((resolve) => setTimeout(resolve, 1 + Math.random() * 4));
  }
}

function explained(path: string, error: unknown): StoreError {
  if (/disk image is malformed|is not a database|malformed database schema/.test(messageOf(error)))
    return new DamagedStore(`The store ${path} is damaged: ${messageOf(error)}. Next: kenpin restore BACKUP`);
  const advice = isBusy(error)
    ? "Another process, perhaps a stopped one, is in the middle of a write. Let it continue, or end it."
    : "Check the free space and permissions of that folder, then run the job again.";
  return new StoreError(`The store ${path} cannot be used: ${messageOf(error)}. ${advice}`);
}
