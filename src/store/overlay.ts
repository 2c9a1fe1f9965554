import type { Row, Source } from "./batch.ts";
import type { KnownRows, Place } from "./known-rows.ts";
import { matches, merged, type Search } from "./matching.ts";
import { rowIn, textOf } from "./packing/text.ts";
import { type Count, type Find, TABLES, type Table } from "./store.ts";

/**
 * The tables as they will be once the backlog is in them. A reader cannot write it there: it takes no lock. It is given
 * copies, since it may change them.
 */
export class Overlay implements Source {
  readonly #tables: Source;
  readonly #known: KnownRows;

  constructor(tables: Source, known: KnownRows) {
    this.#tables = tables;
    this.#known = known;
  }

  get(table: Table, key: Row): Row | undefined {
    const place = this.#known.of(table).peek(key);
    if (!place?.isUnwritten) return this.#tables.get(table, key);
    return place.row ? rowIn(table, textOf(table, place.row)) : undefined;
  }

  find(read: Find): Row[] {
    const known = this.#known.of(read.table);
    const limit = read.limit === undefined ? undefined : read.limit + this.#mayBeFound(read).length;
    const kept = this.#tables.find({ ...read, limit }).filter((row) => !known.peek(row)?.isUnwritten);
    const sought = inLowerAscii(read.containing ?? "");
    const newer: { row: Row }[] = [];
    for (const { row } of known.unwritten) {
      if (!row || !matches(read, row)) continue;
      const text = textOf(read.table, row);
      if (!sought || inLowerAscii(text).includes(sought)) newer.push({ row: rowIn(read.table, text) });
    }
    return merged(read, kept, newer);
  }

  count(read: Count): number {
    const isFound = (row: Row | null | undefined) => row && matches(read, row);
    const replaced = this.#mayBeFound(read).filter(({ key }) => isFound(this.#tables.get(read.table, key)));
    const newer = this.#known.of(read.table).unwritten.filter(({ row }) => isFound(row));
    return this.#tables.count(read) - replaced.length + newer.length;
  }

  /** The places at which the table may answer with a row that has since been replaced. */
  #mayBeFound(read: Search): Place[] {
    return this.#known
      .of(read.table)
      .unwritten.filter(({ key, stored }) =>
        stored === undefined ? matches(read, key, TABLES[read.table].key) : stored && matches(read, stored),
      );
  }
}

function inLowerAscii(text: string): string {
  return text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}
