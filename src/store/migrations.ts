import { UsageError } from "../core/errors.ts";
import { type ColumnType, type Format, indexName, quoted, type TableFormat } from "./format.ts";
import released from "./released.json" with { type: "json" };
import { TABLES } from "./store.ts";

const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

/** A store of version N has the Nth of these. A change to `TABLES` after a release makes the next one. */
export const FORMATS: readonly Format[] = withCurrent(released, TABLES);

export function withCurrent(earlier: readonly unknown[], current: Format): readonly Format[] {
  return (same(earlier.at(-1), current) ? earlier : [...earlier, current]) as readonly Format[];
}

/** Where the databases' SQL differs. */
export interface Dialect {
  types: Record<ColumnType | "data", string>;
  tableOptions(table: TableFormat): string;
  /** How a column is named in an index. */
  indexed(column: string, table: TableFormat): string;
  /** A condition that every row meets, by which a search asks for this index. */
  markOf?(index: string, table: TableFormat): string | undefined;
}

export interface Migration {
  statements: string[];
  /** Tables with a new column, whose rows must then be written again. */
  refilled: string[];
}

/** `name` is for people. */
export function refuseNewer(version: number, formats: readonly Format[], name: string): void {
  if (version <= formats.length) return;
  throw new UsageError(
    `${name} was written by a newer kenpin (store version ${version}; this one reads up to ` +
      `${formats.length}). Upgrade kenpin. The store has not been changed.`,
  );
}

/** What brings a store of this version up to date. */
export function migrationFrom(
  version: number,
  formats: readonly Format[],
  dialect: Dialect,
  name: string,
): Migration {
  refuseNewer(version, formats, name);
  const statements = formats.slice(version).flatMap((format, index) => {
    const before = formats[version + index - 1] ?? {};
    return [
      ...Object.keys(before).flatMap((table) => (table in format ? [] : [`DROP TABLE ${table}`])),
      ...Object.entries(format).flatMap(([table, after]) =>
        changeTable(table, before[table], after, dialect),
      ),
    ];
  });
  const refilled = Object.keys(formats.at(-1) ?? {}).filter((table) =>
    statements.some((statement) => statement.startsWith(`ALTER TABLE ${table} ADD `)),
  );
  return { statements, refilled };
}

function changeTable(
  table: string,
  before: TableFormat | undefined,
  after: TableFormat,
  dialect: Dialect,
): string[] {
  if (before && !same(before.key, after.key)) throw new Error(`The key of ${table} cannot be changed.`);
  const indexes = differences(before?.indexes, after.indexes);
  return [
    ...indexes.gone.map(([column]) => `DROP INDEX ${indexName(table, column)}`),
    ...(before ? changeColumns(table, before, after, dialect) : [createTable(table, after, dialect)]),
    ...indexes.added.map(([column, { on, sparse, unique }]) => {
      const filter = sparse ? `"${column}" IS NOT NULL` : dialect.markOf?.(column, after);
      const columns = on.map((it) => dialect.indexed(it, after));
      return `CREATE ${unique ? "UNIQUE " : ""}INDEX ${indexName(table, column)} ON ${table} (${columns})${filter ? ` WHERE ${filter}` : ""}`;
    }),
  ];
}

function createTable(table: string, format: TableFormat, { types, tableOptions }: Dialect): string {
  const parts = [
    ...entries(format.key).map(([column, type]) => `"${column}" ${types[type]} NOT NULL`),
    ...entries(format.columns).map(([column, type]) => `"${column}" ${types[type]}`),
    `data ${types.data} NOT NULL`,
    `PRIMARY KEY (${quoted(Object.keys(format.key))})`,
  ];
  return `CREATE TABLE ${table} (${parts.join(", ")}) ${tableOptions(format)}`;
}

function changeColumns(table: string, before: TableFormat, after: TableFormat, dialect: Dialect): string[] {
  const { gone, added } = differences(before.columns, after.columns);
  return [
    ...gone.map(([column]) => `ALTER TABLE ${table} DROP COLUMN "${column}"`),
    ...added.map(([column, type]) => `ALTER TABLE ${table} ADD COLUMN "${column}" ${dialect.types[type]}`),
  ];
}

type Named<Value> = Readonly<Record<string, Value | undefined>> | undefined;

function entries<Value>(named: Named<Value>): [string, Value][] {
  return Object.entries(named ?? {}) as [string, Value][];
}

/** What has changed is both gone and added. */
function differences<Value>(before: Named<Value>, after: Named<Value>) {
  return {
    gone: entries(before).filter(([name, value]) => !same(value, after?.[name])),
    added: entries(after).filter(([name, value]) => !same(value, before?.[name])),
  };
}
