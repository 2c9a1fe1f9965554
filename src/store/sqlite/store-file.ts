import { load, type Row } from "../batch.ts";
import { type Loaded, type Reads, type Snapshot, TABLES, type Table } from "../store.ts";
import { ByKey } from "./by-key.ts";
import { connect, type Database } from "./driver.ts";
import { SqliteTables } from "./tables.ts";

/** A store that nobody else writes to, such as a backup. Its format must be the latest, and its backlog empty. */
export class StoreFile implements Snapshot {
  protected readonly database: Database;
  readonly #tables: SqliteTables;

  constructor(path: string) {
    this.database = connect(path);
    this.#tables = new SqliteTables(this.database);
  }

  /** Inside a transaction. */
  protected catchUp(): void {
    this.#tables.backlog().writeOut(this.#tables);
  }

  query<const R extends Reads>(reads: R): Loaded<R> {
    return load(this.#tables, reads);
  }

  pages(table: Table): Iterable<Row[]> {
    return new ByKey(this.database, table, TABLES[table]).pages();
  }

  close(): void {
    this.database.close();
  }
}
