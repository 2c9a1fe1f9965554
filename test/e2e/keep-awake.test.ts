import { chmodSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { describe } from "vitest";
import { inhibitorsFor } from "../../src/system/keep-awake.ts";
import { expect, isAlive, PAUSE, plainStep, test, until } from "../support/index.ts";
import { addItems, itemStep, queueJob } from "../support/queues.ts";

/** Stands in for systemd-inhibit: it notes its PID and what it was asked to block, then runs its command. */
function inhibitor(box, refuses = "nothing") {
  const script = [
    "#!/bin/sh",
    `[ "$1" = "--what=${refuses}" ] && exit 1`,
    `echo "$$ $1" >> "${box.path("awake.mark")}"`,
    'while [ "${1#--}" != "$1" ]; do shift; done',
    'exec "$@"',
  ];
  chmodSync(box.write("../bin/systemd-inhibit", script.join("\n")), 0o755);
  return async () => {
    await box.marked("awake");
    return box.marks("awake")[0].split(" ");
  };
}

describe.runIf(process.platform === "linux")("with systemd-inhibit", () => {
  test.for(["ends", "is killed"])("the machine is kept awake until the run %s", async (how, { box }) => {
    const held = inhibitor(box);
    box.job([plainStep("work", PAUSE)]);
    const runner = await box.runUntil("waiting");
    const [pid, what] = await held();
    expect([isAlive(pid), what]).toEqual([true, "--what=sleep:idle"]);
    if (how === "ends") box.raise("go");
    else runner.kill("SIGKILL");
    await until(() => !isAlive(pid));
  });

  test("a queue of runs that are each too short to ask keeps it awake", async ({ box }) => {
    const held = inhibitor(box);
    queueJob(box, [itemStep("work", "sleep 0.1")], { take: "all" });
    await addItems(box, ...Array.from({ length: 600 }, (_, index) => `p${index}`));
    box.startRun();
    const [pid] = await held();
    await sleep(500);
    expect([isAlive(pid), box.count("awake")]).toEqual([true, 1]);
  });

  test("exec settles for blocking idle sleep where it may not block all", async ({ box }) => {
    const held = inhibitor(box, "sleep:idle");
    box.start("exec", "--", "sh", "-c", PAUSE);
    expect((await held())[1]).toBe("--what=idle");
  });

  test("keep_awake: false and --no-keep-awake ask for nothing", async ({ box }) => {
    inhibitor(box);
    box.job([plainStep("work", "sleep 1")], { keep_awake: false });
    const [record, exec] = await Promise.all([
      box.run(),
      box.kenpin("exec", "--no-keep-awake", "--", "sleep", "1"),
    ]);
    expect([record.outcome, exec.code, box.marks("awake")]).toEqual(["success", 0, []]);
  });
});

test("a machine without the facility just runs", async ({ box }) => {
  box.env.PATH = box.project;
  const ended = await box.kenpin("exec", "--", process.execPath, "-e", "setTimeout(() => {}, 1000)");
  expect(ended).toEqual({ code: 0, stdout: "", stderr: "" });
});

test("on macOS and Windows the inhibitor also lasts until its stdin closes", () => {
  expect(inhibitorsFor("darwin")).toEqual([["caffeinate", "-i", "cat"]]);
  const script = Buffer.from(inhibitorsFor("win32")[0].at(-1), "base64").toString("utf16le");
  expect(script).toContain(`SetThreadExecutionState(${0x80000001})\n[void][Console]::In.ReadToEnd()`);
});
