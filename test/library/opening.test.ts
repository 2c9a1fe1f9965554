// A job's usual first step is recorded with the claim of its run.
import { CHECKED, expect, held, outcomes, pass, startHost, test } from "./support.ts";

const EACH_CALL = { oncePer: "call" };

/** A job that has begun with `draft` often enough for that to be foreseen, and from now on runs `body`. */
async function accustomed(kenpin, define, body) {
  let calls = 0;
  const job = define((it) => (++calls > 3 ? body(it) : pass(it, "draft")), EACH_CALL);
  while (calls < 3) await kenpin.run(job);
  return job;
}

test("another process sees the usual first step as begun while it works", async ({ box, kenpin, define }) => {
  const gate = held();
  const job = await accustomed(kenpin, define, (it) => it.step("draft", gate.work, CHECKED));
  const running = kenpin.run(job);
  await gate.reached;
  const seen = await box.json("show", "daily").finally(() => gate.release(1));
  expect(seen).toMatchObject([{ steps: [{ name: "draft", attempts: 1 }] }]);
  expect((await running).steps).toMatchObject([{ name: "draft", outcome: "success", attempts: 1 }]);
});

test.for([
  ["another step", (it) => pass(it, "other"), { other: "success" }],
  ["that step without its check", (it) => it.step("draft", () => 1), { draft: "unverified" }],
  ["a wait", (it) => new Promise(setImmediate).then(() => pass(it, "draft")), { draft: "success" }],
  ["no step", () => {}, {}],
  ["an error", () => Promise.reject(new Error("no ink")), {}],
])(
  "a run that begins with %s has only its own steps on record",
  async ([, body, steps], { box, kenpin, define }) => {
    const record = await kenpin.run(await accustomed(kenpin, define, body));
    expect(outcomes(record)).toEqual(steps);
    expect(await box.json("show", "daily")).toMatchObject([{ steps: record.steps }]);
  },
);

test("a busy drain that is killed has a record of all work that began, and repeats none that ended", async ({
  box,
  kenpin,
}) => {
  const ids = Array.from({ length: 2000 }, (_, id) => id);
  await kenpin.items.add(
    "posts",
    ids.map((id) => ({ id })),
  );
  const host = (killAt) =>
    startHost(
      box,
      `
      import { appendFileSync } from "node:fs";
      const work = (id, { attempt }) => {
        appendFileSync("worked.mark", id + " " + attempt + "\\n");
        if (id === ${killAt}) process.kill(process.pid, "SIGKILL");
        return id;
      };
      const run = ({ step, item }) => step("work", (it) => work(item.id, it), { check: () => true });
      await kenpin.drain(defineJob({ name: "daily", queue: { name: "posts" }, run }), { concurrency: 32 });
      await kenpin.close();`,
    ).ended;
  const kills = [300, 1111];
  for (const killAt of kills) {
    expect((await host(killAt)).code).toBe(null);
    const waiting = await kenpin.items.list("posts", { status: "waiting" });
    expect(Number(waiting[0].key)).toBeGreaterThan(killAt);
  }
  expect(await host(-1)).toMatchObject({ code: 0, stderr: "" });
  const worked = box.marks("worked");
  expect(new Set(worked).size, "attempts with a number of their own").toBe(worked.length);
  expect(worked).toEqual(expect.arrayContaining(kills.map((id) => `${id} 2`)));
  expect(new Set(worked.map((line) => Number.parseInt(line, 10)))).toEqual(new Set(ids));
  expect(worked.length).toBeLessThanOrEqual(ids.length + kills.length * 2 * 32);
  expect((await kenpin.items.stats("posts")).counts).toMatchObject({ done: ids.length });
});
