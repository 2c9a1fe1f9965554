import { copyFileSync, existsSync } from "node:fs";
import { DatabaseSync } from "@photostructure/sqlite";
import pg from "pg";
import { expect } from "vitest";
import { TAKE_WRITE_LOCK } from "../../src/store/postgres/writing.ts";
import { readBackup, writeBackup } from "../../src/store/sqlite/backup.ts";
import { Handover } from "../../src/store/sqlite/handover.ts";
import { command, count, find, get, rivalsFor, StoreError } from "../../src/store/store.ts";
import { sql } from "../support/postgres.ts";
import {
  increment,
  onEachStore,
  onPostgres,
  onSqlite,
  put,
  read,
  relayed,
  runRow,
  runs,
  stepRow,
  upTo,
} from "./stores.ts";

const BUSY = 20;

const isUrl = (place) => place.startsWith("postgres:");
const busily = (store, commandOf) => Promise.all(upTo(BUSY).map((each) => store.apply(commandOf(each))));

/** Leaves runs 1 to 20 in the backlog. */
async function keepBusy(store, more) {
  await store.apply(increment);
  await busily(store, (seq) => put("runs", runRow(seq, more)));
}

/** A copy is what a kill would leave, and two drivers in one process must not share a file. */
function afterKill(path) {
  if (isUrl(path)) return path;
  const copy = `${path}.${afterKill.copies++}`;
  for (const suffix of ["", "-wal"])
    if (existsSync(path + suffix)) copyFileSync(path + suffix, copy + suffix);
  return copy;
}
afterKill.copies = 0;

async function rowsIn(place, ...tables) {
  const counts = (schema) =>
    `SELECT ${tables.map((table) => `(SELECT count(*) FROM ${schema}.${table}) AS ${table}`)}`;
  const [row] = isUrl(place)
    ? await sql(place, counts("kenpin"))
    : new DatabaseSync(afterKill(place)).prepare(counts("main")).all();
  return Object.values(row).map(Number);
}

onEachStore((it) => {
  it("holds a busy batch as one entry of the backlog, until a quiet one comes", async ({ store, place }) => {
    await keepBusy(store);
    expect(await rowsIn(place, "backlog", "runs")).toEqual([1, 0]);
    await store.apply(increment);
    expect(await rowsIn(place, "backlog", "runs")).toEqual([0, BUSY]);
  });

  it("never lets a ledger entry wait", async ({ store, place }) => {
    await store.apply(increment);
    const both = (seq) =>
      command({}, (_, changes) => {
        changes.put("runs", runRow(seq));
        changes.put("ledger", { channel: "blog", key: `k${seq}` });
      });
    await busily(store, both);
    expect(await rowsIn(place, "backlog", "runs", "ledger")).toEqual([1, 0, BUSY]);
  });

  it("keeps the backlog short however long the store is busy", async ({ store, place }) => {
    for (const round of upTo(20))
      await Promise.all(upTo(500).map((each) => store.apply(put("runs", runRow(round * 500 + each)))));
    expect((await rowsIn(place, "runs"))[0]).toBeGreaterThan(6000);
    expect(await read(store, count("runs", {}))).toBe(10_000);
  });

  it("lets no more than a megabyte of large rows wait", async ({ store, place }) => {
    await store.apply(increment);
    const value = "x".repeat(30_000);
    await busily(store, (each) => put("steps", stepRow(`first-${each}`, { value })));
    expect(await rowsIn(place, "backlog", "steps")).toEqual([1, 0]);
    await busily(store, (each) => put("steps", stepRow(`second-${each}`, { value })));
    expect(await rowsIn(place, "backlog", "steps")).toEqual([0, 2 * BUSY]);
  });

  it("is not stopped for good by two keys that are one in a column", async ({ store, other }) => {
    await keepBusy(store);
    await busily(store, (each) => put("steps", stepRow(`news ${"😀🥳"[2 * (each % 2)]}`))).catch(() => {});
    expect(await other.apply(increment)).toBe(2);
    expect(await read(other, count("runs", {}))).toBe(BUSY);
  });

  it("gives a removed run's ID to another", async ({ store }) => {
    await keepBusy(store);
    await store.apply(increment);
    await busily(store, (seq) => command({}, (_, changes) => changes.remove("runs", runRow(seq))));
    await store.apply(put("runs", runRow(99, { id: "run-1" })));
    expect(await read(store, find("runs", {}))).toMatchObject([{ seq: 99 }]);
  });

  it("writes the backlog out as it closes", async ({ store, place }) => {
    await keepBusy(store);
    await store.close();
    expect(await rowsIn(place, "backlog", "runs")).toEqual([0, BUSY]);
  });

  it("shows another's backlog to an import, and loses neither if the import fails", async ({
    store,
    other,
  }) => {
    await keepBusy(store);
    const refusal = command({ runs: count("runs", {}) }, ({ runs }) => {
      throw new Error(`${runs} runs`);
    });
    await expect(other.applyAll(() => [put("runs", runRow(99)), refusal])).rejects.toThrow(
      `${BUSY + 1} runs`,
    );
    await busily(store, (seq) => put("runs", runRow(100 + seq)));
    await other.applyAll(() => [put("runs", runRow(99))]);
    expect(await read(store, count("runs", {}))).toBe(2 * BUSY + 1);
  });

  it("tells a claim of an ID that only the backlog holds", async ({ store, other }) => {
    const claim = (seq, id) =>
      command({ rivals: rivalsFor(id) }, ({ rivals }, changes) => {
        if (rivals === 0) changes.put("runs", runRow(seq, { id }));
        return rivals;
      });
    const onlyTheFifth = upTo(BUSY).map((each) => Number(each === 5));
    await keepBusy(store);
    expect(await busily(store, (each) => claim(100 + each, each === 5 ? "run-7" : `a${each}`))).toEqual(
      onlyTheFifth,
    );
    await busily(store, (each) => claim(200 + each, `b${each}`));
    expect(await busily(other, (each) => claim(300 + each, each === 5 ? "b7" : `c${each}`))).toEqual(
      onlyTheFifth,
    );
  });

  it("has its backlog read, and then written out, by whoever comes after a kill", async ({
    store,
    place,
    connect,
  }) => {
    await keepBusy(store, { owner: "first" });
    await busily(store, (seq) => put("runs", runRow(seq, { owner: "second" })));
    const through = afterKill(place);
    const heir = await connect({ through });
    const expected = upTo(BUSY).map((seq) => runRow(seq, { owner: "second" }));
    expect(await read(heir, find("runs", {}, { upBy: "seq" }))).toEqual(expected);
    expect(await rowsIn(through, "backlog", "runs")).toEqual([2, 0]);
    await heir.apply(increment);
    expect(await rowsIn(through, "backlog", "runs")).toEqual([0, BUSY]);
    expect(await read(heir, find("runs", {}, { upBy: "seq" }))).toEqual(expected);
  });

  it("keeps the backlog when a later batch is refused", async ({ store }) => {
    await keepBusy(store);
    const twins = upTo(BUSY).map((seq) => store.apply(put("runs", runRow(100 + seq, { id: `run-${seq}` }))));
    await expect(Promise.all(twins)).rejects.toThrow(StoreError);
    expect(await store.apply(command({ runs: count("runs", {}) }, ({ runs }) => runs))).toBe(BUSY);
  });

  it.for([
    ["before the store was busy", 1],
    ["in a quiet spell", 2],
    ["in a batch that has since been written out", 1001],
    ["in the batch that wrote it out", 4001],
    ["in a batch that is waiting", 5001],
  ])("takes no run with an ID that was given %s", async ([, taken], { store }) => {
    const putAll = (first, size, idOf = (seq) => `run-${seq}`) =>
      Promise.all(
        upTo(size).map((each) => store.apply(put("runs", runRow(first + each, { id: idOf(first + each) })))),
      );
    await putAll(0, 1);
    await putAll(100, BUSY);
    await putAll(1, 1);
    for (const first of [1000, 2000, 3000, 4000, 5000]) await putAll(first, 1000);
    const twin = (seq) => `run-${seq === 9001 ? taken : seq}`;
    await expect(putAll(9000, BUSY, twin)).rejects.toThrow(StoreError);
    await store.apply(increment);
    expect(await read(store, count("runs", {}))).toBe(5002 + BUSY);
  });

  it("gives a reader copies of the rows that wait", async ({ store }) => {
    await keepBusy(store, { params: { topic: "cats" } });
    const reads = { one: get("runs", runRow(1)), all: find("runs", {}) };
    const { one, all } = await store.query(reads);
    for (const run of [one, ...all]) run.params.topic = "dogs";
    expect(JSON.stringify(await store.apply(command(reads, (rows) => rows)))).not.toContain("dogs");
    expect(await store.apply(command(reads, ({ one }) => one.params))).toEqual({ topic: "cats" });
  });
});

onPostgres("a backlog behind a line that fails", (it) => {
  it.for(["drop", "lose reply", "delay"])(
    "takes an entry once: %s",
    async (fate, { place, connect, other }) => {
      const { relay, store } = await relayed({ place, connect });
      await keepBusy(store);
      relay.once(`"runs":${BUSY + 1}`, fate);
      expect(await busily(store, () => increment)).toEqual(upTo(BUSY).map((each) => each + 1));
      await relay.deliverDelayed();
      expect([relay.hits, await runs(other), await read(other, count("runs", {}))]).toEqual([
        1,
        BUSY + 1,
        BUSY,
      ]);
    },
  );

  it.for([
    ["run-7", "drop"],
    ["run-7", "lose reply"],
    ['"runs":2', "drop"],
    ['"runs":2', "lose reply"],
  ])(
    "is written out once by another, whose message with %s has this fate: %s",
    async ([text, fate], { place, connect, other }) => {
      const { relay, store } = await relayed({ place, connect });
      await keepBusy(other);
      relay.once(text, fate);
      expect(await store.apply(increment)).toBe(2);
      expect(await other.apply(increment)).toBe(3);
      expect([relay.hits, ...(await rowsIn(place, "backlog", "runs"))]).toEqual([1, 0, BUSY]);
    },
  );

  it("is left, by a store that closes, to whoever has the write lock", async ({ place, store, other }) => {
    await keepBusy(store);
    const holder = new pg.Client({ connectionString: place });
    await holder.connect();
    await holder.query(`BEGIN; ${TAKE_WRITE_LOCK}`);
    await store.close();
    expect(await sql(place, "SELECT writer FROM kenpin.head")).toEqual([{ writer: null }]);
    await holder.end();
    expect(await other.apply(increment)).toBe(2);
    expect(await rowsIn(place, "backlog", "runs")).toEqual([0, BUSY]);
  });

  it("is read whole, and loses no change, while busy writers take it from each other", async ({
    connect,
  }) => {
    const [reader, ...writers] = await Promise.all(upTo(3).map(() => connect()));
    const addRun = command({ job: get("jobs", { name: "daily" }) }, ({ job }, changes) => {
      const runs = (job?.runs ?? 0) + 1;
      changes.put("jobs", { name: "daily", runs });
      changes.put("runs", runRow(runs));
      return runs;
    });
    const replies = [];
    let isOver = false;
    const writing = Promise.all(
      writers.map(async (store, index) => {
        while (!isOver) {
          replies.push(...(await busily(store, () => addRun)));
          if (index > 0) await new Promise((resolve) => setTimeout(resolve, 30));
        }
      }),
    );
    while (replies.length < 10_000) {
      const acknowledged = replies.length;
      const { job, all } = await reader.query({
        job: get("jobs", { name: "daily" }),
        all: count("runs", {}),
      });
      expect(all).toBe(job?.runs ?? 0);
      expect(all).toBeGreaterThanOrEqual(acknowledged);
    }
    isOver = true;
    await writing;
    expect(replies.sort((a, b) => a - b)).toEqual(upTo(await runs(reader)));
  });
});

onSqlite("the backlog", (it) => {
  it("is part of a backup", async ({ store, place }) => {
    await keepBusy(store);
    await writeBackup(store, `${place}.backup`);
    const backup = await readBackup(`${place}.backup`, `${place}.scratch`);
    expect(backup.query({ last: get("runs", runRow(BUSY)) })).toEqual({ last: runRow(BUSY) });
    backup.close();
  });

  it("is part of a store that is handed over, and takes no more after that", async ({ store, place }) => {
    await keepBusy(store);
    const old = new Handover(place);
    expect(old.freezeUnless(["locks"])).toBe(true);
    expect([...old.pages("runs")].flat()).toHaveLength(BUSY);
    old.close();
    await expect(busily(store, () => increment)).rejects.toThrow("PostgreSQL");
  });
});
