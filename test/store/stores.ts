import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, test as base, beforeAll, describe, onTestFinished } from "vitest";
import { DatabaseUrl } from "../../src/core/database-url.ts";
import { SUCCESS } from "../../src/core/outcomes.ts";
import { openPostgres } from "../../src/store/postgres/store.ts";
import { openSqlite } from "../../src/store/sqlite/store.ts";
import { command, get } from "../../src/store/store.ts";
import { lacks } from "../support/needs.ts";
import { INITDB, Postgres } from "../support/postgres.ts";
import { startRelay } from "../support/relay.ts";

export const put = (table, ...rows) =>
  command({}, (_, changes) => {
    for (const row of rows) changes.put(table, row);
  });

export const runRow = (seq, more) => ({
  job: "daily",
  seq,
  id: `run-${seq}`,
  mode: "live",
  params: {},
  identity: null,
  content: null,
  scope: `scope-${seq}`,
  date: "2027-01-02",
  origin: "file",
  owner: null,
  ending: SUCCESS,
  acted: false,
  carry: null,
  startedAt: 1000,
  endedAt: 2000,
  ...more,
});

export const stepRow = (name, more) => ({
  job: "daily",
  seq: 1,
  name,
  position: 1,
  state: "open",
  attempts: 1,
  verified: true,
  after: 0,
  order: 0,
  ...more,
});

export const itemRow = (key, more) => ({
  queue: "q",
  key,
  status: "waiting",
  position: 1,
  fields: {},
  updatedAt: 1000,
  ...more,
});

export const read = async (store, wanted) => (await store.query({ wanted })).wanted;

export const increment = command({ job: get("jobs", { name: "daily" }) }, ({ job }, changes) => {
  const runs = (job?.runs ?? 0) + 1;
  changes.put("jobs", { name: "daily", runs });
  return runs;
});

/** How often `increment` has been applied. */
export const runs = async (store) => (await read(store, get("jobs", { name: "daily" })))?.runs;

/** A connection to the test's database, through a line that the test can break. */
export async function relayed({ place, connect }, options) {
  const relay = await startRelay(place);
  onTestFinished(() => relay.close());
  return { relay, store: await connect({ through: relay.url, ...options }) };
}

export const upTo = (last) => Array.from({ length: last }, (_, index) => index + 1);

export const openAt = (url, { formats, ms = 30_000 } = {}) =>
  openPostgres(new DatabaseUrl(url), { formats, patience: { ms: () => ms } });

/** `connect` opens a connection to the test's own database, which is closed after it. So are `store` and `other`. */
function testWith(place, open) {
  return base.extend({
    // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
    place: ({}, use) => place(use),
    connect: async ({ place }, use) => {
      const opened = new Set();
      await use(async (options) => {
        const store = await open(options?.through ?? place, options);
        const close = store.close.bind(store);
        opened.add(Object.assign(store, { close: () => opened.delete(store) && close() }));
        return store;
      });
      for (const store of opened) await store.close();
    },
    store: async ({ connect }, use) => use(await connect()),
    other: async ({ connect }, use) => use(await connect()),
  });
}

export function onPostgres(title, define, options) {
  describe.skipIf(lacks("PostgreSQL", INITDB))(title, () => {
    const cluster = {};
    beforeAll(async () => {
      cluster.server = await Postgres.start(options);
    });
    afterAll(() => cluster.server?.close());
    define(
      testWith(async (use) => use(await cluster.server.newDatabase()), openAt),
      cluster,
    );
  });
}

export function onSqlite(title, define) {
  const inNewFolder = async (use) => {
    const dir = mkdtempSync(join(tmpdir(), "kenpin-test-"));
    await use(join(dir, "kenpin.db"));
    rmSync(dir, { recursive: true });
  };
  describe(title, () => define(testWith(inNewFolder, (path, options) => openSqlite(path, options?.formats))));
}

/** Defines the same tests for every store. */
export function onEachStore(define) {
  onSqlite("the SQLite store", define);
  onPostgres("the PostgreSQL store", define);
}
