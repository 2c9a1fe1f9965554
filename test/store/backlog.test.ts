import { copyFileSync } from "node:fs";
import { DatabaseSync } from "@photostructure/sqlite";
import { expect } from "vitest";
import { readBackup, writeBackup } from "../../src/store/sqlite/backup.ts";
import { Handover } from "../../src/store/sqlite/handover.ts";
import { command, count, find, get, StoreError } from "../../src/store/store.ts";
import { increment, onSqlite, put, read, runRow, upTo } from "./stores.ts";

const BUSY = 20;

/** Leaves runs 1 to 20 in the backlog. */
async function keepBusy(store, more) {
  await store.apply(increment);
  await Promise.all(upTo(BUSY).map((seq) => store.apply(put("runs", runRow(seq, more)))));
}

/** A copy is what a kill would leave, and two drivers in one process must not share a file. */
function afterKill(path) {
  const copy = `${path}.${afterKill.copies++}`;
  for (const suffix of ["", "-wal"]) copyFileSync(path + suffix, copy + suffix);
  return copy;
}
afterKill.copies = 0;

function rowsIn(path, ...tables) {
  const database = new DatabaseSync(afterKill(path));
  return tables.map((table) => database.prepare(`SELECT count(*) AS n FROM ${table}`).get().n);
}

onSqlite("the backlog", (it) => {
  it("holds a busy batch as one entry, until a quiet one comes", async ({ store, place }) => {
    await keepBusy(store);
    expect(rowsIn(place, "backlog", "runs")).toEqual([1, 0]);
    await store.apply(increment);
    expect(rowsIn(place, "backlog", "runs")).toEqual([0, BUSY]);
  });

  it("never holds a ledger entry", async ({ store, place }) => {
    await store.apply(increment);
    const both = (seq) =>
      command({}, (_, changes) => {
        changes.put("runs", runRow(seq));
        changes.put("ledger", { channel: "blog", key: `k${seq}` });
      });
    await Promise.all(upTo(BUSY).map((seq) => store.apply(both(seq))));
    expect(rowsIn(place, "backlog", "runs", "ledger")).toEqual([1, 0, BUSY]);
  });

  it("stays short however long the store is busy", async ({ store, place }) => {
    for (const round of upTo(20))
      await Promise.all(upTo(500).map((each) => store.apply(put("runs", runRow(round * 500 + each)))));
    expect(rowsIn(place, "runs")[0]).toBeGreaterThan(6000);
    expect(await read(store, count("runs", {}))).toBe(10_000);
  });

  it("is read, and then written out, by whoever comes after a kill", async ({ store, place, connect }) => {
    await keepBusy(store, { owner: "first" });
    await keepBusy({ apply: (it) => (it === increment ? undefined : store.apply(it)) }, { owner: "second" });
    const through = afterKill(place);
    const heir = await connect({ through });
    const expected = upTo(BUSY).map((seq) => runRow(seq, { owner: "second" }));
    expect(await read(heir, find("runs", {}, { upBy: "seq" }))).toEqual(expected);
    expect(rowsIn(through, "backlog", "runs")).toEqual([2, 0]);
    await heir.apply(increment);
    expect(rowsIn(through, "backlog", "runs")).toEqual([0, BUSY]);
    expect(await read(heir, find("runs", {}, { upBy: "seq" }))).toEqual(expected);
  });

  it("is kept when a later batch is refused", async ({ store }) => {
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

  it("is not changed by a reader that changes what it was given", async ({ store }) => {
    await keepBusy(store, { params: { topic: "cats" } });
    const reads = { one: get("runs", runRow(1)), all: find("runs", {}) };
    const { one, all } = await store.query(reads);
    for (const run of [one, ...all]) run.params.topic = "dogs";
    expect(JSON.stringify(await store.apply(command(reads, (rows) => rows)))).not.toContain("dogs");
    expect(await store.apply(command(reads, ({ one }) => one.params))).toEqual({ topic: "cats" });
  });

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
    await expect(Promise.all(upTo(BUSY).map(() => store.apply(increment)))).rejects.toThrow("PostgreSQL");
  });
});
