import { cpSync, lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PASSWORD, sql } from "../support/postgres.ts";
import { startRelay } from "../support/relay.ts";
import {
  brokenStep,
  effectStep,
  enableForOneSlot,
  expect,
  JOB,
  nameOf,
  onHosts,
  PAUSE,
  PAUSE_ONCE,
  PROGRAM,
  plainStep,
  until,
} from "./support.ts";

const refusal = (words) => ({ code: 64, stderr: expect.stringContaining(words) });

onHosts("a home and its store", (test, cluster) => {
  test("a home refuses to run without its database, or against another", async ({ a, url }) => {
    a.job([effectStep()]);
    expect(await a.run()).toEndAs("SUCCESS");

    delete a.env.KENPIN_DATABASE_URL;
    expect(await a.kenpin("run", JOB)).toMatchObject(refusal("KENPIN_DATABASE_URL is not set"));
    expect(await a.kenpin("exec", "--", "true")).toMatchObject({ code: 64 });
    a.env.KENPIN_DATABASE_URL = await cluster.server.newDatabase();
    expect(await a.kenpin("run", JOB)).toMatchObject(refusal("holds no kenpin store"));
    await a.launch([process.execPath, PROGRAM, "status"], {
      env: { ...a.env, KENPIN_HOME: join(a.root, "new") },
    }).ended;
    expect(await a.kenpin("run", JOB)).toMatchObject(refusal("holds another kenpin store"));

    a.env.KENPIN_DATABASE_URL = url.replace("127.0.0.1", "localhost");
    expect(await a.run()).toMatchObject({ reused: true });
    expect(a.count("sent")).toBe(1);
  });

  test("a home with history in SQLite is not taken to PostgreSQL by the variable alone", async ({
    box,
    url,
  }) => {
    box.job([effectStep()]);
    await box.run();
    box.env.KENPIN_DATABASE_URL = url;

    expect(await box.kenpin("run", JOB)).toMatchObject(refusal("kenpin store move"));
    delete box.env.KENPIN_DATABASE_URL;
    expect(await box.run()).toMatchObject({ reused: true });
  });

  test("a copy of a home is another host, and does not take the original's runs for dead", async ({
    a,
    b,
  }) => {
    a.job([plainStep("draft", PAUSE)]);
    await a.runUntil("waiting");
    cpSync(a.home, b.home, {
      recursive: true,
      verbatimSymlinks: true,
      filter: (path) => !lstatSync(path).isFIFO(),
    });

    expect(await b.run()).toEndAs("LOCKED");
    expect(await b.json("hosts")).toHaveLength(2);
  });

  test("the password reaches no log, record, file or row, though steps inherit it", async ({ a, url }) => {
    const print =
      'env | grep DATABASE_URL; node -p "decodeURIComponent(new URL(process.env.KENPIN_DATABASE_URL).password)"';
    a.job([plainStep("draft", print, 'echo "$KENPIN_DATABASE_URL" >&2; exit 1')]);
    const said = [await a.kenpin("run", JOB), await a.kenpin("logs", "daily"), await a.kenpin("doctor")];
    said.push(
      await a.kenpin("exec", "--", "false", url),
      await a.kenpin("runs", "--json"),
      await a.kenpin("hosts"),
    );

    expect(said[1].stdout).toContain("KENPIN_DATABASE_URL=***");
    const files = readdirSync(a.home, { recursive: true, withFileTypes: true }).filter((it) => it.isFile());
    const tables = await sql(url, "SELECT tablename FROM pg_tables WHERE schemaname = 'kenpin'");
    const rows = await Promise.all(
      tables.map(({ tablename }) => sql(url, `SELECT * FROM kenpin.${tablename}`)),
    );
    const texts = [
      JSON.stringify(said),
      ...files.map((file) => readFileSync(join(file.parentPath, file.name), "latin1")),
      ...rows.flat().flatMap((row) => Object.values(row).map(String)),
    ];
    expect(texts.filter((text) => text.includes("horse"))).toEqual([]);
  });

  test.for([
    `postgres://kenpin:${PASSWORD}@127.0.0.1/x`,
    "postgres://kenpin:12/horse@127.0.0.1/x",
    "host=127.0.0.1 password=horse",
    "postgres://kenpin:horse%@127.0.0.1/x",
  ])("a URL that is written wrong is refused without being shown: %s", async (wrong, { a }) => {
    a.env.KENPIN_DATABASE_URL = wrong;
    const ended = await a.kenpin("status");
    expect(ended).toMatchObject(refusal("percent-encoded"));
    expect(ended.stderr).not.toContain("horse");
  });

  test("a timeout in the URL does not hold a finished job", async ({ a, url }) => {
    const timed = new URL(url);
    timed.searchParams.set("query_timeout", "3600000");
    a.env.KENPIN_DATABASE_URL = timed.href;
    a.job([effectStep()]);

    expect(await a.run()).toEndAs("SUCCESS");
  });

  test("a home on SQLite does not load the driver", async ({ box, a }) => {
    const list = box.write(
      "list.cjs",
      `const fs = require("fs"), read = fs.readFileSync;
      fs.readFileSync = (path, ...rest) => (console.error(path), read(path, ...rest));`,
    );
    const loaded = async (host) =>
      (await host.launch([process.execPath, "-r", list, PROGRAM, "status"]).ended).stderr;
    expect(await loaded(a)).toContain("vendor/pg");
    expect(await loaded(box)).not.toContain("vendor/pg");
  });

  test("store move takes the ledger, queues and unfinished runs along, and shuts SQLite", async ({
    box,
    b,
    url,
  }) => {
    box.job([plainStep("draft", "echo hello"), effectStep(), brokenStep()]);
    await box.run();
    await box.kenpin("items", "add", "posts", box.write("posts.csv", "key,title\na,検品\nb,two\n"));
    const before = [await box.json("ledger", "list"), await box.json("items", "list", "posts")];
    box.env.KENPIN_DATABASE_URL = url;

    expect(await box.json("store", "move")).toMatchObject([{ rows: { runs: 1, ledger: 1, items: 2 } }]);
    expect([await b.json("ledger", "list"), await b.json("items", "list", "posts")]).toEqual(before);
    expect((await b.kenpin("logs", "daily")).stdout).toContain("hello");
    b.raise("fixed");
    expect(await b.run()).toEndAs("SUCCESS");
    expect(await box.run()).toMatchObject({ reused: true, host: await nameOf(b) });
    expect([box.count("draft"), box.count("sent")]).toEqual([1, 1]);

    delete box.env.KENPIN_DATABASE_URL;
    expect(await box.kenpin("run", JOB)).toMatchObject({ code: 64 });
    box.remove(box.home, "store.json");
    expect((await box.kenpin("run", JOB, "--again")).stderr).toContain("now uses PostgreSQL");
  });

  test("what a restored home may have sent is not sent again after its move", async ({ box, b, url }) => {
    await b.kenpin("backup", "shared.db");
    box.job([effectStep()]);
    await box.kenpin("backup", "saved.db");
    await box.run();
    box.remove(box.home);
    await box.kenpin("restore", "saved.db");
    box.env.KENPIN_DATABASE_URL = url;
    expect(await box.kenpin("store", "move")).toMatchObject({ code: 0 });

    expect(await box.run()).toEndAs("EFFECT_UNKNOWN");
    expect(box.count("sent")).toBe(1);
  });

  test("a slot whose process died before the move is finished after it", async ({ box, url }) => {
    await enableForOneSlot(box, [plainStep("edit", PAUSE_ONCE), effectStep()]);
    const worker = box.start("worker");
    await box.marked("waiting");
    const [{ pid }] = await box.json("locks");
    worker.kill("SIGSTOP");
    process.kill(pid, "SIGKILL");
    worker.kill("SIGKILL");
    await until(async () => (await box.json("locks")).length === 0);
    box.env.KENPIN_DATABASE_URL = url;

    expect((await box.kenpin("store", "move")).code).toBe(0);
    await box.kenpin("tick");
    expect(box.count("sent")).toBe(1);
  });

  test("a move that is refused leaves the home working on SQLite", async ({ box, b, url }) => {
    const move = () =>
      box.launch([process.execPath, PROGRAM, "store", "move"], {
        env: { ...box.env, KENPIN_DATABASE_URL: url },
      }).ended;
    box.job([plainStep("draft", PAUSE)]);
    const runner = await box.runUntil("waiting");
    expect(await move()).toMatchObject({ code: 1, stderr: expect.stringContaining("is running") });
    box.raise("go");
    expect((await runner.ended).code).toBe(0);

    await b.run();
    expect(await move()).toMatchObject({ code: 1, stderr: expect.stringContaining('jobs "daily"') });
    expect(await b.json("hosts")).toHaveLength(1);
    expect(await box.run("--again")).toEndAs("SUCCESS");
  });

  test.for([
    ["before", '"confirmedAt"|"state":"sent"', "drop"],
    ["after", "INSERT INTO blobs", "drop"],
  ])(
    "a move that is killed %s its commit blocks both stores until it is done again",
    async ([, pattern, fate], { box, b, url }) => {
      box.job([plainStep("draft"), effectStep()]);
      await box.run();
      const relay = await startRelay(url);
      box.env.KENPIN_DATABASE_URL = relay.url;
      const mover = box.start("store", "move");
      relay.onMessage = (text) =>
        new RegExp(pattern).test(text) && mover.kill("SIGKILL") ? fate : undefined;
      await until(() => mover.signalCode);
      await relay.close();

      box.env.KENPIN_DATABASE_URL = url;
      expect(await box.kenpin("run", JOB)).toMatchObject(refusal("kenpin store move"));
      expect((await box.kenpin("store", "move")).code).toBe(0);
      expect(await b.run()).toMatchObject({ reused: true });
      expect(await b.json("hosts")).toHaveLength(2);
    },
  );
});
