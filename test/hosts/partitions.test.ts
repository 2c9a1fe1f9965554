// `npm run test:hosts` runs this with 10,000 items.
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished, test } from "vitest";
import { lacks } from "../support/needs.ts";
import { INITDB, Postgres } from "../support/postgres.ts";
import { CAN_MAKE_NETWORKS, Network } from "./network.ts";
import { expect, jsonLines, PROGRAM, Sandbox, until } from "./support.ts";

const ITEMS = Number(process.env.KENPIN_TEST_ITEMS ?? 360);
const ROUNDS = Math.ceil(ITEMS / 2000);
const HOSTS = [0, 1, 2];
/** The longer ones outlast a silent writer's hold on the write lock, and a client's patience with a silent server. */
const LASTING_MS = [700, 4000, 12_000, 1500, 33_000];

/** The outside world, on a socket that no partition cuts: a host can act on it while it cannot reach the database. */
async function startReceiver(path) {
  const seen = { posts: new Map(), turns: 0, overlaps: [], killed: new Set(), allowed: 0, sends: 0 };
  let inside: string | undefined;
  const answers = {
    // Holds the work back, so that there is some left for every fault.
    async draft(key) {
      while (Number(key) > seen.allowed) await sleep(20);
      return true;
    },
    async enter(key, pid) {
      if (seen.killed.has(pid)) return false;
      if (inside && !seen.killed.has(inside)) seen.overlaps.push(key);
      inside = pid;
      seen.turns++;
      return sleep(5, true);
    },
    leave(_key, pid) {
      if (inside === pid) inside = undefined;
      return true;
    },
    send(key) {
      seen.posts.set(key, (seen.posts.get(key) ?? 0) + 1);
      seen.sends++;
      return sleep(5, { id: key });
    },
    lookup: (key) => (seen.posts.has(key) ? { id: key } : null),
  };
  const server = createServer(async ({ url }, response) => {
    const [, what, key, pid] = url.split("/");
    response.end(JSON.stringify(await answers[what](key, pid)));
  }).listen(path);
  // A frozen worker must not find its connections closed under it.
  server.keepAliveTimeout = 0;
  await once(server, "listening");
  onTestFinished(() => {
    seen.allowed = ITEMS;
    server.close().closeAllConnections();
  });
  return seen;
}

test.skipIf(
  lacks("PostgreSQL", INITDB) || lacks("root and iproute2, for network namespaces", CAN_MAKE_NETWORKS),
)(
  `three hosts drain ${ITEMS} items through partitions, freezes, kills and crashes of the database`,
  { timeout: 180_000 * ROUNDS },
  async () => {
    const network = new Network(HOSTS.length);
    onTestFinished(() => network.close());
    const server = await Postgres.start({ within: network.within("db") });
    onTestFinished(() => server.close());
    await server.admin("CREATE DATABASE jobs OWNER kenpin");
    const boxes = HOSTS.map(() => new Sandbox());
    const RECEIVER = join(boxes[0].root, "receiver");
    const seen = await startReceiver(RECEIVER);
    onTestFinished(() => Promise.all(boxes.map((box) => box.close())));
    for (const host of HOSTS)
      Object.assign(boxes[host].env, {
        RECEIVER,
        KENPIN_DATABASE_URL: server.urlOf("jobs", network.databaseAddressFor(host)),
      });
    const node = (host, ...args) => boxes[host].launch([...network.within(host), process.execPath, ...args]);
    const kenpin = async (host, ...args) => {
      const ended = await node(host, PROGRAM, ...args, "--json").ended;
      expect(ended.code, ended.stderr).toBe(0);
      return jsonLines(ended);
    };
    const names = [];
    for (const host of HOSTS) names.push((await kenpin(host, "hosts")).find(({ self }) => self).name);
    const keys = Array.from({ length: ITEMS }, (_, index) => String(index + 1));
    await kenpin(0, "items", "add", "posts", boxes[0].write("posts.csv", `key\n${keys.join("\n")}\n`));
    const startWorker = (host) => node(host, join(import.meta.dirname, "drainer.mjs"));
    const workers = HOSTS.map(startWorker);
    const kill = (host) => {
      seen.killed.add(String(workers[host].pid));
      workers[host].kill("SIGKILL");
      return () => (workers[host] = startWorker(host));
    };

    const faults = [
      (host) => network.loseReplies(host),
      kill,
      (host) => workers[host].kill("SIGSTOP") && (() => workers[host].kill("SIGCONT")),
      (host) => network.unplug(host),
      () => server.down().then(() => () => server.up()),
      async function loseHost(host) {
        const [plugIn, restart] = [network.unplug(host), kill(host)];
        await kenpin((host + 1) % HOSTS.length, "host", "retire", names[host]);
        return () => [plugIn(), restart()];
      },
    ];
    const total = faults.length * ROUNDS;
    const progress = async (to) => {
      while (seen.posts.size < to) {
        const before = seen.posts.size;
        await until(() => seen.posts.size > before, "more posts").catch(() =>
          until(() => seen.posts.size > before, `post ${before + 1}`),
        );
      }
    };
    for (let turn = 0; turn < total; turn++) {
      const round = Math.floor(turn / faults.length);
      const before = seen.allowed;
      seen.allowed = Math.round((ITEMS * (turn + 1)) / total);
      await progress(before + 10);
      const mend = await faults[turn % faults.length]((turn + round) % HOSTS.length);
      await sleep(LASTING_MS[ROUNDS === 1 ? 0 : (turn + 2 * round) % LASTING_MS.length]);
      await mend();
    }
    await progress(ITEMS);
    const undone = async () =>
      (await kenpin(0, "items", "list", "posts")).filter(({ state }) => state !== "done");
    await until(async () => (await undone()).length === 0, "every item to be done");

    const ledger = await kenpin(1, "ledger", "list", "--limit", String(2 * ITEMS));
    const runs = await server.admin(
      "SELECT data::json ->> 7 AS host, count(*)::int AS runs FROM kenpin.runs GROUP BY 1",
      "jobs",
    );
    console.log(
      `${seen.sends} sends, ${seen.turns} turns at the lock, ${total} faults, runs by host: ${runs.map((it) => it.runs)}`,
    );
    expect(
      keys.filter((key) => seen.posts.get(key) !== 1),
      "items repeated or lost",
    ).toEqual([]);
    expect(seen.overlaps, "items that found the lock held").toEqual([]);
    expect(seen.turns).toBeGreaterThanOrEqual(ITEMS / 20);
    expect(ledger.map(({ state, id }) => `${state} ${id}`).sort()).toEqual(
      keys.map((key) => `sent ${key}`).sort(),
    );
    expect(runs.map(({ host }) => host).sort()).toEqual(names.toSorted());
  },
);
