import type { Format, TableFormat } from "../format.ts";
import { type Dialect, migrationFrom, refuseNewer } from "../migrations.ts";
import { ByKey } from "./by-key.ts";
import { type Database, transaction } from "./driver.ts";

const SQLITE: Dialect = {
  types: { text: "TEXT", integer: "INTEGER", data: "TEXT" },
  tableOptions: ({ wide }) => (wide ? "STRICT" : "STRICT, WITHOUT ROWID"),
  indexed: (column) => `"${column}"`,
};

const MAKE_BACKLOG =
  "CREATE TABLE IF NOT EXISTS backlog (serial INTEGER PRIMARY KEY, data TEXT NOT NULL) STRICT";

/** A process that still has format 1 open would take a packed lock for a free one. This fails its every claim. */
const SHUT_OUT_FORMAT_1 = `CREATE TRIGGER format_1 BEFORE INSERT ON locks WHEN NEW.data LIKE '{%'
  BEGIN SELECT RAISE(ABORT, 'a newer kenpin has upgraded it, so start this one again'); END`;

export function versionOf(database: Database): number {
  return Number(database.prepare("PRAGMA user_version").get()?.user_version);
}

export function migrate(database: Database, path: string, formats: readonly Format[]): void {
  const version = versionOf(database);
  if (version === formats.length) return;
  refuseNewer(version, formats, path);
  // Both settings belong to the file. Pruning can only shrink a file that began with auto_vacuum. That takes effect
  // as it is prepared, and running it would cost four more syncs.
  database.prepare("PRAGMA auto_vacuum = INCREMENTAL");
  database.exec("PRAGMA journal_mode = WAL");
  transaction(database, "IMMEDIATE", () => {
    // Asked again under the write lock: another process may have got here first.
    const from = versionOf(database);
    const { statements, refilled } = migrationFrom(from, formats, SQLITE, path);
    if (from === 1) statements.push(SHUT_OUT_FORMAT_1);
    for (const statement of [...statements, MAKE_BACKLOG]) database.exec(statement);
    for (const table of refilled) {
      const byKey = new ByKey(database, table, formats.at(-1)?.[table] as TableFormat);
      for (const rows of byKey.pages())
        byKey.write(rows.map((row) => ({ key: row, row, stored: undefined, text: undefined })));
    }
    database.exec(`PRAGMA user_version = ${formats.length}`);
  });
}
