export type ColumnType = "text" | "integer";

export interface IndexFormat<Field extends string = string> {
  on: readonly Field[];
  /** It leaves out the rows in which the column that it is named after is null. */
  sparse?: boolean;
  unique?: boolean;
}

/** A row is stored as JSON. The fields named here are also columns: its key, and what it can be found by. */
export interface TableFormat<Field extends string = string> {
  key: { readonly [Name in Field]?: ColumnType };
  columns?: { readonly [Name in Field]?: ColumnType };
  /** Each is named after a column, most selective first. A search uses the first whose column it names. */
  indexes?: { readonly [Name in Field]?: IndexFormat<Field> };
  /** Its rows are large or have many indexes, so SQLite keeps them apart from their key. */
  wide?: boolean;
  /** It has so many rows that they are stored without their fields' names. The number rises when that list changes. */
  packed?: number;
}

export type Format = Readonly<Record<string, TableFormat>>;

export function indexName(table: string, column: string): string {
  return `"${table}_${column}"`;
}

export function quoted(columns: readonly string[]): string {
  return columns.map((column) => `"${column}"`).join(", ");
}
