import fc from "fast-check";
import { expect } from "vitest";
import { UsageError } from "../../src/core/errors.ts";
import { disown, saveSteps } from "../../src/store/commands/runs.ts";
import { FORMATS, withCurrent } from "../../src/store/migrations.ts";
import { command, count, find, get, rivalsFor, StoreError, TABLES } from "../../src/store/store.ts";
import { byKey, commandFor, operation, readFor, reading } from "./model.ts";
import { increment, itemRow, onEachStore, put, read, runRow, stepRow, upTo } from "./stores.ts";

const AWKWARD = [
  "",
  " ",
  "'",
  "''; DROP TABLE items; --",
  "\\",
  "\\'",
  "$1",
  "{a,b}",
  "NULL",
  "%",
  "a\nb",
  "nul\0",
  "\x01",
  "\x02",
  "\x03",
  "\x01\x04",
  "検品🐈",
  "é".repeat(9000),
  `${"é".repeat(9000)}!`,
];

const BUSY = { minLength: 16, maxLength: 24 };

const channelsWith = (more) => ({ ...TABLES, channels: { ...TABLES.channels, ...more } });
const SIZED = channelsWith({
  columns: { size: "integer", note: "text" },
  indexes: { size: { on: ["size"], sparse: true } },
});

onEachStore((it) => {
  it("applies commands in the order given, across batches", async ({ store }) => {
    expect(await Promise.all(upTo(2500).map(() => store.apply(increment)))).toEqual(upTo(2500));
  });

  it("loses no update between two connections", async ({ store, other }) => {
    const replies = await Promise.all(upTo(200).map((turn) => (turn % 2 ? store : other).apply(increment)));
    expect(replies.sort((a, b) => a - b)).toEqual(upTo(200));
  });

  it("shows a row to another connection, unchanged, once apply has resolved", async ({ store, other }) => {
    const row = stepRow("検品 '\"", { value: { list: [1.5, null, "\0🐈"] } });
    await store.apply(put("steps", row));
    expect(await read(other, get("steps", row))).toEqual(row);
  });

  it("drops all changes of a command that throws, and none of its neighbours'", async ({ store }) => {
    const error = new Error("changed its mind");
    const broken = command({}, (_, changes) => {
      changes.put("runs", runRow(1));
      changes.remove("jobs", { name: "daily" });
      throw error;
    });
    const ends = await Promise.allSettled([increment, broken, increment].map((each) => store.apply(each)));
    expect(ends.map(({ value, reason }) => value ?? reason)).toEqual([1, error, 2]);
    expect(await read(store, count("runs", {}))).toBe(0);
  });

  it("keeps nothing of a command that the database refuses, and goes on", async ({ store }) => {
    const clashing = put("runs", runRow(1), runRow(2, { id: "run-1" }));
    await expect(store.apply(clashing)).rejects.toThrow(StoreError);
    expect(await read(store, count("runs", {}))).toBe(0);
    expect(await store.apply(increment)).toBe(1);
  });

  it.for([1, 40])(
    "gives an ID to one run only, among %i commands at once",
    async (size, { store, other }) => {
      const claim = (seq, id) =>
        command({ rivals: rivalsFor(id) }, ({ rivals }, changes) => {
          if (rivals === 0) changes.put("runs", runRow(seq, { id }));
          return rivals;
        });
      const claimAll = (to, first, idOf) =>
        Promise.all(upTo(size).map((each) => to.apply(claim(first + each, idOf(each)))));
      const all = (reply) => upTo(size).map(() => reply);
      await store.apply(increment);
      expect(await claimAll(store, 0, (each) => `a${each}`)).toEqual(all(0));
      expect(await claimAll(store, 100, (each) => `a${each}`)).toEqual(all(1));
      expect(await claimAll(other, 200, (each) => `a${each}`)).toEqual(all(1));
      expect(await claimAll(other, 300, (each) => `a${each}`)).toEqual(all(1));
      expect(await claimAll(other, 400, () => "b")).toEqual([0, ...all(1).slice(1)]);
      expect(await read(store, count("runs", {}))).toBe(size + 1);
    },
  );

  it("finds a row that a search has lately missed, whoever has put it", async ({ store, other }) => {
    const carried = command({ runs: find("runs", { job: "daily", carry: 1 }) }, ({ runs }) => runs.length);
    const found = [];
    for (const [to, carry] of [store, other].flatMap((it) => [null, 1].map((each) => [it, each]))) {
      await to.apply(put("runs", runRow(1, { carry })));
      found.push(await store.apply(carried), await store.apply(carried));
    }
    expect(found).toEqual([0, 0, 1, 1, 0, 0, 1, 1]);
  });

  it("answers a command that repeats an old search beside a new one", async ({ store }) => {
    const search = (...seqs) =>
      store.apply(
        command({ found: seqs.map((seq) => find("steps", { job: "daily", seq })) }, ({ found }) => found),
      );
    for (const last of upTo(6))
      expect(await search(...upTo(last).reverse())).toEqual(upTo(last).map(() => []));
  });

  it("lets a command see what those just before it put and removed", async ({ store }) => {
    const reads = {
      rows: [1, 2].map((seq) => get("runs", runRow(seq))),
      all: find("runs", {}),
      total: count("runs", {}),
    };
    const commands = [
      put("runs", runRow(1), runRow(2)),
      command({}, (_, changes) => changes.remove("runs", runRow(1))),
      command(reads, (rows) => rows),
    ];
    const replies = await Promise.all(commands.map((each) => store.apply(each)));
    expect(replies.at(-1)).toEqual({ rows: [undefined, runRow(2)], all: [runRow(2)], total: 1 });
  });

  it.for([
    [{ identity: "a" }, undefined, [3, 1]],
    [{ identity: "a" }, 1, [3]],
    [{ identity: "a", seq: 1 }, undefined, [1]],
    [{ identity: undefined }, undefined, [4, 3, 2, 1]],
    [{ identity: null }, undefined, []],
    [{ seq: { from: 2, to: 4 } }, undefined, [3, 2]],
  ])("finds %o, with limit %s, as %j", async ([where, limit, expected], { store }) => {
    await store.apply(put("runs", ...upTo(4).map((seq) => runRow(seq, { identity: "a" }))));
    await store.apply(put("runs", runRow(2, { identity: "b" }), runRow(4)));
    const rows = await read(store, find("runs", where, { downBy: "seq", limit }));
    expect(rows.map(({ seq }) => seq)).toEqual(expected);
  });

  it("refuses a write once the run has changed hands", async ({ store, other }) => {
    const lease = { job: "daily", seq: 1, owner: "first" };
    const save = (name) => store.apply(saveSteps(lease, [stepRow(name)]));
    await store.apply(put("runs", runRow(1, lease)));
    await save("in time");
    await other.apply(disown("first", [lease], { clock: "boot", ms: 0 }));
    await expect(save("ownerless")).rejects.toThrow("no longer belongs");
    await other.apply(put("runs", runRow(1, { owner: "second" })));
    await expect(save("taken")).rejects.toThrow("no longer belongs");
    expect(await read(store, find("steps", {}))).toMatchObject([{ name: "in time" }]);
  });

  it("finishes waiting commands before it closes", async ({ connect, other }) => {
    const store = await connect();
    store.apply(increment);
    await store.close();
    expect(await other.apply(increment)).toBe(2);
  });

  it("answers every command as if it ran alone, however they are batched and whoever wrote last", async ({
    store,
    other,
  }) => {
    const model = new Map();
    const turn = fc.record({
      isOther: fc.constantFrom(false, false, false, true),
      operations: fc.oneof(
        fc.array(operation, { maxLength: 12 }),
        fc.array(byKey, BUSY),
        fc.array(operation, BUSY),
      ),
      query: reading,
    });
    const turns = fc.asyncProperty(turn, async ({ isOther, operations, query }) => {
      const steps = operations.map((each) => commandFor(model, each));
      const replies = await Promise.all(steps.map(([step]) => (isOther ? other : store).apply(step)));
      expect(replies).toEqual(steps.map(([, expected]) => expected));
      const [wanted, expected] = readFor(model, query);
      expect(await read(store, wanted)).toEqual(expected);
      expect(await read(other, wanted)).toEqual(expected);
    });
    await fc.assert(turns, { seed: 9, numRuns: 500, endOnFailure: true });
  });

  it("keeps a limit on rows that do not exist yet, among many connections", async ({ connect }) => {
    const stores = await Promise.all(upTo(6).map(() => connect()));
    const takeOne = (channel, key) =>
      command({ used: count("ledger", { channel, countedAt: { from: 0, to: 9 } }) }, ({ used }, changes) => {
        if (used < 2) changes.put("ledger", { channel, key, countedAt: 1 });
        return used < 2;
      });
    for (const round of upTo(20)) {
      const replies = await Promise.all(
        stores.map((store, index) => store.apply(takeOne(`c${round}`, `k${index}`))),
      );
      expect(replies.filter(Boolean)).toHaveLength(2);
    }
  });

  it("shows a command that writes nothing what another connection has written since", async ({
    store,
    other,
  }) => {
    const look = command({ job: get("jobs", { name: "daily" }) }, ({ job }) => job.runs);
    await store.apply(increment);
    await other.apply(increment);
    expect(await store.apply(look)).toBe(2);
  });

  it("tells any two keys apart, and finds and removes each", async ({ store }) => {
    const rows = AWKWARD.map((text, position) => itemRow(text, { source: text, position }));
    await store.apply(put("items", ...rows));
    expect(
      await read(
        store,
        rows.map((row) => get("items", row)),
      ),
    ).toEqual(rows);
    for (const row of rows) {
      expect(await read(store, find("items", { queue: "q", source: row.source }))).toEqual([row]);
      await store.apply(command({}, (_, changes) => changes.remove("items", row)));
      expect(await read(store, count("items", {}))).toBe(rows.length - row.position - 1);
    }
  });

  it("finds each of many rows by its columns, whichever of those they share", async ({ store }) => {
    const rows = upTo(400).map((n) =>
      itemRow(`k${n}`, {
        queue: n < 300 ? "q" : `q${n % 2}`,
        status: n < 150 ? "a" : `s${n % 3}`,
        position: n,
      }),
    );
    await store.apply(put("items", ...rows));
    const searches = rows.map(({ queue, key, status, position }) =>
      find("items", { queue, key, status, position }),
    );
    expect(await read(store, searches)).toEqual(rows.map((row) => [row]));
  });

  it("orders text by its bytes, with null lowest", async ({ store }) => {
    const files = [null, "", "\x01", "B", "a", "é", "検"];
    await store.apply(put("jobs", ...files.map((file, index) => ({ name: `j${9 - index}`, file }))));
    const filesBy = async (order) => (await read(store, find("jobs", {}, order))).map(({ file }) => file);
    expect(await filesBy({ upBy: "file" })).toEqual(files);
    expect(await filesBy({ downBy: "file" })).toEqual(files.toReversed());
  });

  it("searches rows' text, taking no character for a wildcard", async ({ store }) => {
    await store.apply(put("jobs", { name: "100% Cats" }, { name: "1000 cats" }, { name: "a_b!" }));
    const holding = async (containing) =>
      (await read(store, { ...find("jobs", {}, { upBy: "name" }), containing })).map(({ name }) => name);
    expect(await holding("CATS")).toEqual(["100% Cats", "1000 cats"]);
    expect(await holding("0%")).toEqual(["100% Cats"]);
    expect(await holding("_b!")).toEqual(["a_b!"]);
  });

  it("applies all of many commands, or none", async ({ store, other }) => {
    const error = new UsageError("row 3 is bad");
    const fail = () => {
      throw error;
    };
    await expect(store.applyAll(() => [increment, increment, command({}, fail)])).rejects.toBe(error);
    const unreadable = function* () {
      yield increment;
      fail();
    };
    await expect(store.applyAll(unreadable)).rejects.toBe(error);
    await store.applyAll(() => [increment, increment]);
    expect([await other.apply(increment), await store.apply(increment)]).toEqual([3, 4]);
  });

  it("is made once by connections that all find it missing", async ({ connect }) => {
    const stores = await Promise.all(upTo(5).map(() => connect()));
    expect((await Promise.all(stores.map((store) => store.apply(increment)))).sort()).toEqual(upTo(5));
  });

  it("fills new columns from the rows that are there, and is then refused by an older kenpin", async ({
    connect,
  }) => {
    const rows = upTo(1500).map((size) => ({ name: `c${size}`, size, note: AWKWARD[size] }));
    const older = await connect();
    await older.apply(put("channels", ...rows));
    const store = await connect({ formats: withCurrent(FORMATS, SIZED) });
    const found = await store.query({
      bySize: find("channels", { size: 1500 }),
      byNote: find("channels", { note: AWKWARD[17] }),
    });
    expect(found).toEqual({ bySize: [rows[1499]], byNote: [rows[16]] });
    await expect(connect()).rejects.toThrow(UsageError);
    await expect(connect()).rejects.toThrow("newer kenpin");
    await expect(older.apply(increment)).rejects.toThrow("newer kenpin");
  });

  it("is left as it was by a migration that fails", async ({ store, connect }) => {
    await store.apply(put("channels", { name: "a", size: 1 }, { name: "b", size: 1 }));
    const clashing = channelsWith({
      columns: { size: "integer" },
      indexes: { size: { on: ["size"], unique: true } },
    });
    await expect(connect({ formats: [...FORMATS, SIZED, clashing] })).rejects.toThrow(StoreError);
    expect(await read(await connect(), count("channels", {}))).toBe(2);
  });
});
