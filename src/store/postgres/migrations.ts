import { UsageError } from "../../core/errors.ts";
import type { Format, TableFormat } from "../format.ts";
import { type Dialect, migrationFrom } from "../migrations.ts";
import { rowIn } from "../packing/text.ts";
import { MAKE_BACKLOG } from "./backlog.ts";
import { SERVER_MS } from "./clock.ts";
import type { Connection } from "./connection.ts";
import { markOf, ordered } from "./reading.ts";
import { RAISE_VERSION } from "./signatures.ts";
import { putCall, TAKE_WRITE_LOCK } from "./writing.ts";

const POSTGRES: Dialect = {
  types: { text: 'text COLLATE "C"', integer: "bigint", data: "text" },
  // Rows change soon after they are made, runs and steps by the pageful. Room in their page spares the indexes.
  tableOptions: ({ packed, wide }) => `WITH (fillfactor = ${packed && !wide ? 45 : 85})`,
  indexed: (column, table) => ordered(column, table),
  markOf,
};

/** The tables that only this adapter has. */
const OWN_TABLES = [
  "CREATE TABLE head (id uuid NOT NULL, format integer NOT NULL, version bigint NOT NULL)",
  "INSERT INTO head VALUES (gen_random_uuid(), 0, 0)",
  "CREATE TABLE writers (id text PRIMARY KEY, version bigint NOT NULL, at timestamptz NOT NULL)",
  "CREATE TABLE blobs (sha256 text PRIMARY KEY, content bytea NOT NULL)",
  `CREATE TABLE files (
    run text NOT NULL, name text NOT NULL, sha256 text NOT NULL REFERENCES blobs, data text NOT NULL,
    PRIMARY KEY (run, name)
  )`,
  "CREATE INDEX files_sha256 ON files (sha256)",
  `CREATE UNLOGGED TABLE offers (
    queue text COLLATE "C", key text COLLATE "C", until timestamptz NOT NULL, PRIMARY KEY (queue, key)
  )`,
  "CREATE INDEX offers_until ON offers (until)",
];

/** The new name also fails every commit of a process that still has format 1 open. */
const OWN_TABLES_OF_FORMAT_2 = [
  "ALTER TABLE head ADD COLUMN writer text",
  "ALTER TABLE writers RENAME TO signatures",
  ...MAKE_BACKLOG,
];

export interface Head {
  /** Tells this store from every other, wherever it moves. */
  id: string;
  format: number;
  serverMs: number;
  startedAt: number;
}

/** Undefined if the database holds no store. */
export async function readHead(connection: Connection): Promise<Head | undefined> {
  const [present] = await connection.run([
    "SELECT 1 FROM pg_tables WHERE (schemaname, tablename) = ('kenpin', 'head')",
  ]);
  if (!present?.[0]) return undefined;
  const started = "date_part('epoch', pg_postmaster_start_time()) * 1000";
  const [head] = await connection.run([`SELECT id, format, ${SERVER_MS}, ${started} FROM head`]);
  const [id = "", format, serverMs, startedAt] = head?.[0] ?? [];
  return { id, format: Number(format), serverMs: Number(serverMs), startedAt: Number(startedAt) };
}

/** Makes the store or brings it up to date, in one transaction. `name` is for people. */
export async function migrate(
  connection: Connection,
  formats: readonly Format[],
  name: string,
): Promise<Head> {
  const [, , schema, settings] = await connection.run([
    "BEGIN",
    TAKE_WRITE_LOCK,
    "SELECT 1 FROM pg_namespace WHERE nspname = 'kenpin'",
    "SELECT current_setting('server_encoding')",
  ]);
  // Otherwise the first character that it lacks would fail a commit, perhaps that of a receipt.
  const encoding = settings?.[0]?.[0];
  if (encoding !== "UTF8")
    throw new UsageError(
      `${name} has the encoding ${encoding}, which cannot hold all text. Make another: createdb -E UTF8 -T template0`,
    );
  // Asked again under the write lock: another host may have got here first.
  const head = await readHead(connection);
  const { statements, refilled } = migrationFrom(head?.format ?? 0, formats, POSTGRES, name);
  // A user who was given the schema may not be allowed to make one.
  if (!head) await connection.run(schema?.[0] ? OWN_TABLES : ["CREATE SCHEMA kenpin", ...OWN_TABLES]);
  if ((head?.format ?? 0) < 2) await connection.run(OWN_TABLES_OF_FORMAT_2);
  await connection.run([...statements, RAISE_VERSION, `UPDATE head SET format = ${formats.length}`], true);
  for (const table of refilled) await refill(connection, table, formats.at(-1)?.[table] as TableFormat);
  await connection.run(["COMMIT"]);
  return (await readHead(connection)) as Head;
}

// Through `putCall`, since only it knows how a column holds a value.
async function refill(connection: Connection, table: string, format: TableFormat): Promise<void> {
  await connection.run([`DECLARE stored CURSOR FOR SELECT data FROM ${table}`]);
  for (;;) {
    const [rows = []] = await connection.run(["FETCH 1000 FROM stored"]);
    if (rows.length === 0) return void (await connection.run(["CLOSE stored"]));
    await connection.run([
      putCall(
        table,
        format,
        rows.map(([data = ""]) => rowIn(table, data)),
      ),
    ]);
  }
}
