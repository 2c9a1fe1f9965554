import { vi } from "vitest";
import { CHECKED, expect, outcomes, pass, stepOf, test, unfinished } from "./support.ts";

const schema = (validate) => ({ "~standard": { version: 1, vendor: "test", validate } });

/** What the job's code gets from one step, on the first run and on a resume. */
async function valuesOf(run, value, options = CHECKED) {
  const work = vi.fn(() => value);
  const seen = [];
  const body = unfinished(async (job) => seen.push(await job.step("make", work, options)));
  await run(body);
  await run(body);
  expect(work).toHaveBeenCalledOnce();
  return seen;
}

test.for([
  ["text", "検品 🐈\0\n", "検品 🐈\0\n"],
  ["nothing", undefined, undefined],
  ["null", null, null],
  ["false", false, false],
  ["negative zero", -0, 0],
  ["a date", new Date(0), "1970-01-01T00:00:00.000Z"],
  ["an object with gaps", { list: [1, undefined], gone: undefined }, { list: [1, null] }],
])("%s is the same on the first run and on resume", async ([, value, stored], { run }) => {
  expect(await valuesOf(run, value)).toStrictEqual([stored, stored]);
});

test.for([
  ["NaN", Number.NaN],
  ["a bigint", 1n],
  ["a Map", { inner: new Map() }],
  ["a function", [() => {}]],
])("%s is refused as a value", async ([, value], { run }) => {
  expect(await run((job) => job.step("make", () => value, CHECKED))).toEndAs("RESULT_INVALID");
});

test("changing a value afterwards does not change what is on record", async ({ run }) => {
  const lengths = [];
  const body = unfinished(async (job) => lengths.push((await job.step("list", () => [1], CHECKED)).push(2)));
  await run(body);
  await run(body);
  expect(lengths).toEqual([2, 2]);
});

test.for([
  ["returns false", () => false],
  ["resolves to false", async () => false],
  ["returns nothing", () => {}],
  ["throws", (value) => value.no.such.field],
])("a check that %s fails the step", async ([, check], { run }) => {
  expect(await run((job) => job.step("make", () => "text", { check }))).toEndAs("CHECK_FAILED");
});

test("a schema's output takes the value's place", async ({ run }) => {
  const check = schema(async (text) => ({ value: Number(text) }));
  expect(await valuesOf(run, "42", { check })).toEqual([42, 42]);
});

test("a schema that is also a function is used as a schema, and its issues are named", async ({ run }) => {
  const issues = [{ path: ["posts", { key: 0 }], message: "too short" }];
  const refusing = schema(() => ({ issues }));
  const record = await run((job) => pass(job, "make", { check: Object.assign(() => true, refusing) }));
  expect(record).toEndAs("CHECK_FAILED");
  expect(record.reason).toContain("posts.0: too short");
});

test("a step without evidence makes the run unverified, and finished", async ({ run }) => {
  const body = async (job) => {
    await pass(job, "checked");
    await job.step("bare", () => 1);
  };
  const record = await run(body);
  expect(record).toEndAs("UNVERIFIED");
  expect(outcomes(record)).toEqual({ checked: "success", bare: "unverified" });
  expect(await run(body)).toMatchObject({ run_id: record.run_id, reused: true });
});

test("a job that runs no step is unverified", async ({ run }) => {
  expect(await run(() => {})).toEndAs("UNVERIFIED");
});

test("names that were cut in the middle of different emoji count as repeated", async ({ run }) => {
  const record = await run(async (job) => {
    for (const title of ["News 😀", "News 🥳"]) await pass(job, title.slice(0, 6));
  });
  expect(record).toEndAs("COMMAND_FAILED");
  expect(record.reason).toContain("is used twice");
});

test("a repeated name fails the run, even if the error is caught", async ({ run }) => {
  const record = await run(async (job) => {
    await pass(job, "draft");
    await pass(job, "draft").catch(() => {});
  });
  expect(record).toEndAs("COMMAND_FAILED");
  expect(record.reason).toContain('"draft" is used twice');
  expect(stepOf(record, "draft").attempts).toBe(1);
});
