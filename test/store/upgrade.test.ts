// A process of the first release may still have a store open when it is upgraded. It writes rows as objects.
import { DatabaseSync } from "@photostructure/sqlite";
import { expect } from "vitest";
import { FORMATS } from "../../src/store/migrations.ts";
import { get } from "../../src/store/store.ts";
import { onSqlite, put, read } from "./stores.ts";

const LOCK = {
  kind: "job",
  name: "daily",
  holders: [{ job: "daily", seq: 1, runId: "r", owner: "o", since: 1 }],
};

onSqlite("a store of format 1", (it) => {
  it("keeps its locks through the upgrade, and then gives none to a process of that format", async ({
    connect,
    place,
  }) => {
    await (await connect({ formats: FORMATS.slice(0, 1) })).close();
    const takeAsThen = () => {
      const database = new DatabaseSync(place);
      try {
        database.prepare("REPLACE INTO locks VALUES ('job', 'daily', ?)").run(JSON.stringify(LOCK));
      } finally {
        database.close();
      }
    };
    takeAsThen();
    const store = await connect();
    expect(await read(store, get("locks", LOCK))).toEqual(LOCK);
    await store.apply(put("locks", LOCK));
    await store.close();
    expect(takeAsThen).toThrow("a newer kenpin");
  });
});
