import { once } from "node:events";
import { statSync } from "node:fs";
import { join } from "node:path";
import { CHECKED, expect, test } from "./support.ts";

const RUNS = process.env.KENPIN_LONG ? 50_000 : 5000;

test.skipIf(process.env.KENPIN_TEST_POSTGRES)(
  `after ${RUNS} runs are pruned the file has shrunk, and the ledger is whole`,
  async ({ box, kenpin, define }) => {
    let calls = 0;
    const body = async (job) => {
      const sends = calls++ % 10 === 0;
      await job.step("draft", () => "A summary. ".repeat(20), CHECKED);
      if (sends) await job.effect("post", { send: () => ({ id: job.id }) });
    };
    const job = define(body, { oncePer: "call", concurrency: 250 });
    while (calls < RUNS) await Promise.all(Array.from({ length: 250 }, () => kenpin.run(job)));
    const sizeOf = (file) => statSync(join(box.home, file)).size;
    const before = sizeOf("kenpin.db");
    expect(await box.json("prune", "--older-than", "0")).toMatchObject([{ pruned: RUNS }]);
    expect(sizeOf("kenpin.db") + sizeOf("kenpin.db-wal")).toBeLessThan(before / 4);
    expect(await box.json("ledger", "list", "--limit", `${RUNS}`)).toHaveLength(RUNS / 10);
    expect(await box.json("status")).toMatchObject([{ outcome: "success" }]);
  },
);

test.skipIf(process.env.KENPIN_TEST_POSTGRES)(
  "the write-ahead log stays bounded under steady writes with the dashboard open",
  async ({ box, kenpin, define }) => {
    const url = new URL(
      JSON.parse((await once(box.start("serve", "--port", "0", "--json").stdout, "data"))[0]).url,
    );
    const headers = { authorization: `Bearer ${url.searchParams.get("token")}` };
    const job = define((job) => job.step("draft", () => "x".repeat(50_000), { check: Boolean }), {
      oncePer: "call",
      concurrency: 10,
    });
    let isWriting = true;
    let reads = 0;
    const watching = (async () => {
      for (; isWriting; reads++) {
        const reply = await fetch(new URL("/api/today", url), { headers });
        expect(reply.status, await reply.text()).toBe(200);
      }
    })();
    let largest = 0;
    for (let round = 0; round < 200 || reads < 20; round++) {
      await Promise.all(Array.from({ length: 10 }, () => kenpin.run(job)));
      largest = Math.max(largest, statSync(join(box.home, "kenpin.db-wal")).size);
    }
    isWriting = false;
    await watching;
    expect(largest).toBeLessThan(statSync(join(box.home, "kenpin.db")).size / 3);
  },
);
