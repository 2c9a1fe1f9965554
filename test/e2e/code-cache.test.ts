import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../support/index.ts";
import { PROGRAM } from "../support/paths.ts";

function install(box) {
  const dist = join(box.project, "dist");
  cpSync(join(PROGRAM, ".."), dist, { recursive: true, filter: (path) => !/dist.(cache|types)$/.test(path) });
  symlinkSync(join(PROGRAM, "../../node_modules"), join(box.project, "node_modules"));
  const echo = () =>
    box.launch([process.execPath, join(dist, "kenpin.cjs"), "exec", "--", "echo", "hi"]).ended;
  return { cache: join(dist, "cache"), echo };
}

const ECHOED = { code: 0, stdout: "hi\n", stderr: "" };

test("the first call saves bytecode, the next leaves it alone, and foreign bytecode is replaced", async ({
  box,
}) => {
  const { cache, echo } = install(box);
  expect(await echo()).toMatchObject(ECHOED);
  const file = join(cache, readdirSync(cache).sort()[0]);
  const saved = readFileSync(file);
  expect(await echo()).toMatchObject(ECHOED);
  expect(readFileSync(file).equals(saved)).toBe(true);
  writeFileSync(file, "x".repeat(100));
  expect(await echo()).toMatchObject(ECHOED);
  expect(readFileSync(file).length).toBeGreaterThan(1000);
});

test("an installation that cannot save bytecode runs all the same", async ({ box }) => {
  const { cache, echo } = install(box);
  writeFileSync(cache, "");
  expect(await echo()).toMatchObject(ECHOED);
});

test("programs that use the library have bytecode of their own, up to a limit", async ({ box }) => {
  const { cache } = install(box);
  const filesAfter = async (name) => {
    const program = box.write(name, 'import "./dist/index.js";');
    expect(await box.launch([process.execPath, program]).ended).toMatchObject({ code: 0, stderr: "" });
    return readdirSync(cache).length;
  };
  expect([await filesAfter("post.mjs"), await filesAfter("post.mjs"), await filesAfter("drain.mjs")]).toEqual(
    [1, 1, 2],
  );
  for (let number = 0; number < 9; number++) await filesAfter(`job${number}.mjs`);
  expect(readdirSync(cache).length).toBeLessThanOrEqual(8);
});
