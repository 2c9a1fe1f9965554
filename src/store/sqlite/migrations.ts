import type { Format, TableFormat } from "../format.ts";
import { type Dialect, migrationFrom, refuseNewer } from "../migrations.ts";
import { MAKE_BACKLOG } from "./backlog.ts";
import { ByKey } from "./by-key.ts";
import { type Database, transaction } from "./driver.ts";

const SQLITE: Dialect = {
  types: { text: "TEXT", integer: "INTEGER", data: "TEXT" },
  tableOptions: ({ wide }) => (wide ? "STRICT" : "STRICT, WITHOUT ROWID"),
  indexed: (column) => `"${column}"`,
};

export function versionOf(database: Database): number {
  return Number(database.prepare("PRAGMA user_version").get()?.user_version);
}

export function migrate(database: Database, path: string, formats: readonly Format[]): void {
  const version = versionOf(database);
  if (version === formats.length) return;
  refuseNewer(version, formats, path);
  // Both settings belong to the file. Pruning can only shrink a file that began with auto_vacuum.
  database.exec("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL");
  transaction(database, "IMMEDIATE", () => {
    // Asked again under the write lock: another process may have got here first.
    const { statements, refilled } = migrationFrom(versionOf(database), formats, SQLITE, path);
    for (const statement of [...statements, MAKE_BACKLOG]) database.exec(statement);
    for (const table of refilled) {
      const byKey = new ByKey(database, table, formats.at(-1)?.[table] as TableFormat);
      for (const rows of byKey.pages())
        byKey.write(rows.map((row) => ({ key: row, row, stored: undefined, text: undefined })));
    }
    database.exec(`PRAGMA user_version = ${formats.length}`);
  });
}
