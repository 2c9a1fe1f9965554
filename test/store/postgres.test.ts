import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { command, count, find, get, StoreError } from "../../src/store/store.ts";
import { PASSWORD, sql } from "../support/postgres.ts";
import { until } from "../support/until.ts";
import { increment, onPostgres, openAt, put, read, relayed, runRow, runs, upTo } from "./stores.ts";

/** In the message that commits the row which `increment` writes. */
const COMMIT = '"runs":';

function certify({ dir, user, settings }) {
  const [key, certificate] = [join(dir, "server.key"), join(dir, "server.crt")];
  const name = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"];
  const make = [
    "req",
    "-x509",
    "-newkey",
    "rsa:2048",
    "-nodes",
    "-keyout",
    key,
    "-out",
    certificate,
    ...name,
  ];
  execFileSync("openssl", make, { ...user, cwd: dir, stdio: "pipe" });
  Object.assign(settings, { ssl: "on", ssl_key_file: key, ssl_cert_file: certificate });
}

onPostgres("a server that crashes", (it, cluster) => {
  it("loses and repeats no commit of its writers", async ({ connect }) => {
    const stores = await Promise.all(upTo(3).map(() => connect()));
    const replies = [];
    let isOver = false;
    const writing = stores.map(async (store) => {
      while (!isOver) replies.push(await store.apply(increment));
    });
    for (const _ of upTo(2)) {
      const before = replies.length;
      await until(() => replies.length > before + 50);
      await cluster.server.down();
      await cluster.server.up();
    }
    isOver = true;
    await Promise.all(writing);
    expect(replies.sort((a, b) => a - b)).toEqual(upTo(await runs(stores[0])));
  });
});

onPostgres("a connection that fails", (it) => {
  it.for(["drop", "lose reply"])(
    "commits once when the line does this to the commit: %s",
    async (fate, { place, connect, other }) => {
      const { relay, store } = await relayed({ place, connect });
      await store.apply(increment);
      relay.once(COMMIT, fate);
      expect(await Promise.all([store.apply(increment), store.apply(increment)])).toEqual([2, 3]);
      expect([relay.hits, await runs(other)]).toEqual([1, 3]);
    },
  );

  it.for(["drop", "lose reply"])(
    "applies an import once when the line does this to its commit: %s",
    async (fate, { place, connect }) => {
      const { relay, store } = await relayed({ place, connect });
      relay.once("COMMIT", fate);
      await store.applyAll(() => [increment, increment]);
      expect([relay.hits, await runs(store)]).toEqual([1, 2]);
    },
  );

  it("shuts out a commit that arrives after it was found not to have happened", async ({
    place,
    connect,
    other,
  }) => {
    const { relay, store } = await relayed({ place, connect });
    let tries = 0;
    const onlyAtFirst = command({}, (_, changes) => {
      if (++tries === 1) changes.put("jobs", { name: "daily", runs: 99 });
    });
    relay.once(COMMIT, "delay");
    await store.apply(onlyAtFirst);
    await relay.deliverDelayed();
    expect([tries, await runs(other)]).toEqual([2, undefined]);
  });

  it("gives up when its patience ends, without the password, and works again afterwards", async ({
    place,
    connect,
  }) => {
    const { relay, store } = await relayed({ place, connect }, { ms: 50 });
    relay.cut();
    const error = await store.apply(increment).catch((it) => it);
    expect(error).toBeInstanceOf(StoreError);
    expect(error.message).toMatch(/postgres:\/\/kenpin@127.*can be reached/);
    relay.mend();
    expect(await store.apply(increment)).toBe(1);
  });

  it("lets the others go on when a writer falls silent with the write lock", async ({
    place,
    connect,
    other,
  }) => {
    const { relay, store } = await relayed({ place, connect });
    const locks = () => sql(place, "SELECT FROM pg_locks WHERE locktype = 'advisory' AND granted");
    // Lost races make a writer take the lock.
    let hasLock = false;
    let isOver = false;
    relay.onMessage = (text) => {
      relay.isCut = hasLock && text.includes(COMMIT);
      hasLock = text.includes("pg_advisory_xact_lock");
      return relay.isCut ? "delay" : undefined;
    };
    const replies = [];
    const writing = (async () => {
      while (!isOver) replies.push(await store.apply(increment));
    })();
    while (!relay.isCut) replies.push(await other.apply(increment));
    replies.push(await other.apply(increment));
    expect(await locks()).toEqual([]);
    isOver = true;
    relay.onMessage = () => undefined;
    relay.mend();
    await writing;
    expect(replies.sort((a, b) => a - b)).toEqual(upTo(await runs(other)));
  });

  it("hears of a change, and hears again after its connection was dropped", async ({
    place,
    connect,
    other,
  }) => {
    const { relay, store } = await relayed({ place, connect });
    const hear = async () => {
      const heard = store.changeIn(["locks"], 600_000);
      await read(store, count("locks", {}));
      await other.apply(put("locks", { kind: "job", name: "daily", holders: [] }));
      await heard;
    };
    await hear();
    relay.cut();
    relay.mend();
    await read(store, count("locks", {}));
    await hear();
  });
});

onPostgres(
  "PostgreSQL",
  (it, cluster) => {
    it("decides by the server's clock, even when this machine's jumps", async ({ store }) => {
      const stamp = command({}, (_, changes, now) => {
        changes.put("jobs", { name: "daily", now });
        return now;
      });
      await store.apply(increment);
      const real = Date.now.bind(Date);
      for (const offset of [86_400_000, -86_400_000]) {
        const spy = vi.spyOn(Date, "now").mockImplementation(() => real() + offset);
        const times = [await store.apply(stamp), store.now()];
        spy.mockRestore();
        for (const time of times) expect(Math.abs(time - real())).toBeLessThan(600_000);
      }
    });

    it("offers each connection other items", async ({ store, other }) => {
      await store.apply(
        put(
          "items",
          ...upTo(10).map((position) => ({ queue: "q", key: `k${position}`, status: "waiting", position })),
        ),
      );
      const offered = async (to) =>
        (await to.offer({ queue: "q", status: "waiting", after: 0, size: 4 })).map(
          ({ position }) => position,
        );
      expect([
        await offered(store),
        await offered(other),
        await offered(store),
        await offered(other),
      ]).toEqual([[1, 2, 3, 4], [5, 6, 7, 8], [9, 10], []]);
    });

    it("stores equal files once, and removes content only with its last name", async ({ store, place }) => {
      const parcel = (name, text) => {
        const content = Buffer.from(text, "latin1");
        const sha256 = createHash("sha256").update(content).digest("hex");
        return { name, content, file: { path: name, bytes: content.length, sha256, host: "a" } };
      };
      const blobs = async () =>
        (await sql(place, "SELECT content FROM kenpin.blobs ORDER BY 1")).map(({ content }) =>
          content.toString("latin1"),
        );
      await store.files.keep("one", () => [
        parcel("a", "\0\xff"),
        parcel("b", "\0\xff"),
        parcel("c", ""),
        parcel("log", "old"),
      ]);
      await store.files.keep("one", () => [parcel("log", "new")]);
      await store.files.keep("two", () => [parcel("a", "\0\xff")]);
      expect(await blobs()).toEqual(["", "\0\xff", "new"]);
      await store.files.forget(["one"]);
      expect(await blobs()).toEqual(["\0\xff"]);
    });

    it("stays on its indexes as tables grow under plans that were made when they were empty", async ({
      store,
      place,
    }) => {
      const newest = { downBy: "seq", limit: 1 };
      const reads = {
        one: get("runs", runRow(7)),
        byId: count("runs", { id: "run-7" }),
        same: find("runs", { job: "daily", identity: "i7" }, newest),
        alike: find("runs", { job: "daily", identity: "i7", content: "c" }, newest),
        carried: find("runs", { job: "daily", carry: 1 }, { downBy: "seq" }),
        latest: find("runs", { job: "daily" }, newest),
        twins: find("ledger", { channel: "c", titleDigest: "t7" }, { limit: 2 }),
        bodies: find("ledger", { channel: "c", bodyDigest: "t7" }, { limit: 2 }),
        used: count("ledger", { channel: "c", countedAt: { from: 0, to: 5 } }),
        entry: get("ledger", { channel: "c", key: "k7" }),
        item: get("items", { queue: "q", key: "k7" }),
        stock: find("items", { queue: "q", titleDigest: "t7" }, { limit: 1 }),
        dropped: find("items", { queue: "q", source: "t7" }),
        next: find(
          "items",
          { queue: "q", status: "waiting", position: { from: 1, to: 1e9 } },
          { upBy: "position", limit: 1 },
        ),
      };
      await store.query(reads);
      const each = (row) =>
        upTo(3000).map((n) => row(n, { key: `k${n}`, titleDigest: `t${n}`, bodyDigest: `t${n}` }));
      await store.apply(put("runs", ...each((n) => runRow(n, { identity: `i${n}`, content: "c" }))));
      await store.apply(put("ledger", ...each((n, row) => ({ ...row, channel: "c", countedAt: n }))));
      await store.apply(
        put(
          "items",
          ...each((n, row) => ({
            ...row,
            queue: "q",
            source: `t${n}`,
            position: n,
            status: n < 3000 ? "done" : "waiting",
          })),
        ),
      );
      await store.query(reads);
      await store.close();
      const visited =
        "SELECT relname, seq_tup_read + idx_tup_fetch AS rows FROM pg_stat_user_tables WHERE n_tup_ins = 3000";
      const tables = await until(async () => {
        const rows = await sql(place, visited);
        return (
          rows.length === 3 &&
          (await sql(place, "SELECT FROM pg_stat_activity WHERE application_name = 'kenpin'")).length === 0 &&
          sql(place, visited)
        );
      });
      expect(tables.filter(({ rows }) => rows > 100)).toEqual([]);
    });

    it("checks the server's certificate when told to, and encrypts when asked", async ({
      place,
      connect,
    }) => {
      const named = place.replace("127.0.0.1", "localhost");
      const root = `sslrootcert=${cluster.server.dir}/server.crt`;
      for (const through of [`${named}?${root}`, `${place}?sslmode=require`, `${place}?sslmode=prefer`])
        await connect({ through });
      const encrypted =
        "SELECT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE application_name = 'kenpin' AND datname = current_database()";
      expect(await sql(place, encrypted)).toEqual(Array(3).fill({ ssl: true }));
      await expect(openAt(`${named}?sslmode=verify-full`)).rejects.toThrow(/self-signed.*sslrootcert/);
      await expect(openAt(`${place}?${root}`)).rejects.toThrow(/altnames.*sslrootcert/);
    });

    it("refuses a database that cannot hold all text", async () => {
      await sql(cluster.server.url, "CREATE DATABASE narrow ENCODING 'EUC_JP' TEMPLATE template0");
      await expect(openAt(cluster.server.urlOf("narrow"))).rejects.toThrow(/EUC_JP.*createdb -E UTF8/);
    });

    it("names what is wrong with a login, and never the password", async ({ place }) => {
      const wrong = await openAt(place.replace("battery", "staple")).catch(({ message }) => message);
      const missing = await openAt(`${place}x`).catch(({ message }) => message);
      expect([wrong, missing]).toEqual([
        expect.stringContaining("pg_hba.conf"),
        expect.stringContaining("createdb"),
      ]);
      expect(wrong + missing).not.toContain(PASSWORD.slice(0, 7));
    });
  },
  { prepare: certify },
);
