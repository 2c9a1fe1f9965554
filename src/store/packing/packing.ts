/**
 * A row as a list of its usual fields, without their names, and then an object of whichever others it has. That halves
 * the row, and the time that it takes to write. Stored rows depend on each place and code, so none may be reused.
 */
export interface Packing<Row, Packed extends unknown[]> {
  pack(row: Row): Packed;
  unpack(packed: Packed): Row;
}

/** It must name every field that the list lacks, so that a new one cannot be lost. */
export type Others<Row, Listed extends keyof Row> = {
  [Field in Exclude<keyof Row, Listed>]: Row[Field] | undefined;
};

/** 0 takes less room than `null` or `{}`, and no time. */
export function unlessBlank<T extends object>(others: T): T | 0 {
  for (const field in others) if (others[field] !== undefined) return others;
  return 0;
}

/** A time as text, which V8 makes once for all rows of a batch. As a number, it would be formatted for each. */
export type Instant = `${number}`;
