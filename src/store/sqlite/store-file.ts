import { Batch, type Row } from "../batch.ts";
import { type Loaded, type Reads, type Snapshot, TABLES, type Table } from "../store.ts";
import { ByKey } from "./by-key.ts";
import { connect, type Database } from "./driver.ts";
import { SqliteTables } from "./tables.ts";

/** A store that nobody else writes to, such as a backup. It must be up to date, as opening it as a store makes it. */
export class StoreFile implements Snapshot {
  protected readonly database: Database;
  readonly #tables: SqliteTables;

  constructor(path: string) {
    this.database = connect(path);
    this.#tables = new SqliteTables(this.database);
  }

  query<const R extends Reads>(reads: R): Loaded<R> {
    return new Batch(this.#tables).load(reads);
  }

  pages(table: Table): Iterable<Row[]> {
    return new ByKey(this.database, table, TABLES[table]).pages();
  }

  close(): void {
    this.database.close();
  }
}
