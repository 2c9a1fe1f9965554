import type { Row } from "../batch.ts";
import type { PackedTable } from "../store.ts";
import { ITEMS } from "./items.ts";
import { LOCKS } from "./locks.ts";
import type { Packing } from "./packing.ts";
import { RUNS } from "./runs.ts";
import { STEPS } from "./steps.ts";

const PACKINGS = { runs: RUNS, steps: STEPS, items: ITEMS, locks: LOCKS } satisfies Record<
  PackedTable,
  unknown
> as object as Readonly<Record<string, Packing<Row, unknown[]> | undefined>>;

/** What a database holds for a row. */
export function textOf(table: string, row: Row): string {
  return JSON.stringify(PACKINGS[table]?.pack(row) ?? row);
}

export function rowIn(table: string, text: string): Row {
  return rowFrom(table, JSON.parse(text));
}

/** A row that was written before its table was packed is an object until it is next written. */
export function rowFrom(table: string, parsed: Row | unknown[]): Row {
  return Array.isArray(parsed) ? (PACKINGS[table]?.unpack(parsed) as Row) : parsed;
}
