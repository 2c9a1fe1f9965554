import type { Backlog } from "../backlog.ts";
import { load, type Source } from "../batch.ts";
import type { Format } from "../format.ts";
import { Overlay } from "../overlay.ts";
import { get, type Key, type Loaded, type Read, type Reads } from "../store.ts";
import { HAS_BACKLOG, readBacklog } from "./backlog.ts";
import type { Call, Connection } from "./connection.ts";
import { Draft } from "./draft.ts";
import { Reading, SNAPSHOT } from "./reading.ts";
import type { Writer } from "./writer.ts";

const READ_STATE: Call = { sql: `SELECT version, ${HAS_BACKLOG} FROM head`, values: [] };

/** Answers queries from one snapshot. That takes one round trip, or three if another process has left a backlog. */
export async function answer(
  connection: Connection,
  queries: readonly Reads[],
  writer: Writer,
  format: Format,
): Promise<Loaded<Reads>[]> {
  const own = writer.ownEntries;
  let backlog = own?.backlog;
  let stored = wanted(queries, backlog, format);
  const answers = await connection.run([SNAPSHOT, ...stored.calls(), READ_STATE, "COMMIT"]);
  const [version, hasBacklog] = answers.at(-2)?.[0] ?? [];
  if (own ? Number(version) === own.version : hasBacklog === "0") stored.take(answers.slice(1));
  else {
    if (own) writer.forget();
    backlog = await readBacklog(connection, SNAPSHOT);
    stored = wanted(queries, backlog, format);
    stored.take(await connection.run([...stored.calls(), "COMMIT"]));
  }
  return loadAll(new Draft(stored), backlog, queries);
}

/** What an overlay asks of the tables does not depend on their answers, so a dry run finds it out. */
function wanted(queries: readonly Reads[], backlog: Backlog | undefined, format: Format): Reading {
  const reading = new Reading(format);
  const noting: Source = {
    get: (table, key) => void reading.add(get(table, key as Key<typeof table>) as Read),
    find(read) {
      reading.add(read as Read);
      return [];
    },
    count(read) {
      reading.add(read as Read);
      return 0;
    },
  };
  loadAll(noting, backlog, queries);
  return reading;
}

function loadAll(tables: Source, backlog: Backlog | undefined, queries: readonly Reads[]): Loaded<Reads>[] {
  const source = backlog ? new Overlay(tables, backlog.known) : tables;
  return queries.map((reads) => load(source, reads));
}
