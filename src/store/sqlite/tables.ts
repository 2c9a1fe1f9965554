import { Backlog, type Entries } from "../backlog.ts";
import type { Row, Tables } from "../batch.ts";
import { type Format, indexName } from "../format.ts";
import type { Place } from "../known-rows.ts";
import { isRange } from "../matching.ts";
import { rowFrom, rowIn } from "../packing/text.ts";
import { type Count, type Find, TABLES, type Table } from "../store.ts";
import { ByKey } from "./by-key.ts";
import type { Database, Statement } from "./driver.ts";

const FORMAT: Record<Table, Format[string]> = TABLES;

/** Turns reads and changes into SQL. It knows no rule of kenpin's. */
export class SqliteTables implements Tables, Entries {
  looksForIds = true;
  readonly #database: Database;
  readonly #statements = new Map<string, Statement>();
  readonly #byKey = new Map<Table, ByKey>();

  constructor(database: Database) {
    this.#database = database;
  }

  /** It changes whenever another connection has committed. */
  version(): unknown {
    return this.#prepared("PRAGMA data_version").get()?.data_version;
  }

  get(table: Table, key: Row): Row | undefined {
    return this.#of(table).get(key);
  }

  find({ table, where, downBy, upBy, limit, containing, isAhead }: Find): Row[] {
    let { sql, values } = conditions(table, where);
    if (containing !== undefined) {
      sql += `${values.length > 0 ? " AND" : " WHERE"} data LIKE ? ESCAPE '!'`;
      values.push(`%${containing.replace(/[!%_]/g, "!$&")}%`);
    }
    const order = downBy ? ` ORDER BY "${downBy}" DESC` : upBy ? ` ORDER BY "${upBy}"` : "";
    const select = `SELECT data FROM ${table}${sql}${order} LIMIT ?`;
    values.push(limit ?? -1);
    if (!isAhead)
      return this.#prepared(select)
        .all(...values)
        .map(({ data }) => rowIn(table, data as string));
    // One text for a page costs half as much as an object for each row.
    const page = this.#prepared(`SELECT group_concat(data) AS rows FROM (${select})`).get(...values);
    return (JSON.parse(`[${page?.rows ?? ""}]`) as Row[]).map((row) => rowFrom(table, row));
  }

  count({ table, where }: Count): number {
    const { sql, values } = conditions(table, where);
    return Number(this.#prepared(`SELECT count(*) AS n FROM ${table}${sql}`).get(...values)?.n);
  }

  /** The unique index sees to it. */
  vouchesFor(): boolean {
    return !this.looksForIds;
  }

  write(table: Table, places: readonly Place[]): void {
    this.#of(table).write(places);
  }

  backlog(): Backlog {
    const entries = this.#prepared("SELECT data FROM backlog ORDER BY serial").all();
    return new Backlog(entries.map(({ data }) => data as string));
  }

  addEntry(text: string): void {
    this.#prepared("INSERT INTO backlog (data) VALUES (?)").run(text);
  }

  clearEntries(): void {
    this.#prepared("DELETE FROM backlog").run();
  }

  lacksIds(ids: readonly string[]): boolean {
    const taken = "SELECT 1 FROM json_each(?) CROSS JOIN runs ON runs.id = value LIMIT 1";
    return !this.#prepared(taken).get(JSON.stringify(ids));
  }

  #of(table: Table): ByKey {
    let byKey = this.#byKey.get(table);
    if (!byKey) {
      byKey = new ByKey(this.#database, table, FORMAT[table]);
      this.#byKey.set(table, byKey);
    }
    return byKey;
  }

  #prepared(sql: string): Statement {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.#database.prepare(sql);
      this.#statements.set(sql, statement);
    }
    return statement;
  }
}

function conditions(table: Table, where: Row): { sql: string; values: unknown[] } {
  let sql = "";
  const values: unknown[] = [];
  for (const column in where) {
    const wanted = where[column];
    if (wanted === undefined) continue;
    sql += sql ? " AND " : " WHERE ";
    if (isRange(wanted)) {
      sql += `"${column}" >= ? AND "${column}" < ?`;
      values.push(wanted.from, wanted.to);
    } else {
      sql += `"${column}" = ?`;
      values.push(wanted);
    }
  }
  // Left to itself, SQLite has no statistics and would walk through all of a job's runs.
  for (const column in FORMAT[table].indexes) {
    if (where[column] !== undefined) return { sql: ` INDEXED BY ${indexName(table, column)}${sql}`, values };
  }
  return { sql, values };
}
