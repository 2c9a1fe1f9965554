import { TABLES, type Table } from "../store.ts";
import { transaction } from "./driver.ts";
import { StoreFile } from "./store-file.ts";

const MOVED = "this home now uses PostgreSQL, so start kenpin again with KENPIN_DATABASE_URL set";
const GUARDS = [...Object.keys(TABLES), "backlog"].flatMap((table) =>
  ["INSERT", "UPDATE", "DELETE"].map((change) => ({ name: `moved_${table}_${change}`, table, change })),
);

/** A SQLite store on its way out. */
export class Handover extends StoreFile {
  constructor(path: string) {
    super(path);
    this.database.exec("PRAGMA busy_timeout = 30000; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON");
  }

  hasRowsIn(tables: readonly Table[]): boolean {
    return tables.some((table) => this.database.prepare(`SELECT 1 FROM ${table} LIMIT 1`).get());
  }

  /** Unless these tables have rows, makes every later write fail, even from a process that has the file open. */
  freezeUnless(tables: readonly Table[]): boolean {
    return transaction(this.database, "IMMEDIATE", () => {
      this.catchUp();
      if (this.hasRowsIn(tables)) return false;
      for (const { name, table, change } of GUARDS) {
        this.database.exec(
          `CREATE TRIGGER IF NOT EXISTS ${name} BEFORE ${change} ON ${table} BEGIN SELECT RAISE(ABORT, '${MOVED}'); END`,
        );
      }
      return true;
    });
  }

  thaw(): void {
    transaction(this.database, "IMMEDIATE", () => {
      for (const { name } of GUARDS) this.database.exec(`DROP TRIGGER IF EXISTS ${name}`);
    });
  }

  count(table: Table): number {
    return Number(this.database.prepare(`SELECT count(*) AS n FROM ${table}`).get()?.n);
  }
}
