import type { KnownRows, KnownTable, Place } from "./known-rows.ts";
import type { Changes, Command, Count, Find, Loaded, Read, Reads, Table } from "./store.ts";

export type Row = Readonly<Record<string, unknown>>;

export interface Source {
  get(table: Table, key: Row): Row | undefined;
  find(read: Find): Row[];
  count(read: Count): number;
}

/** What a database does for a batch, inside one transaction. */
export interface Tables extends Source {
  /** Whether a run may be given this ID without a look. If another has it after all, the batch must not commit. */
  vouchesFor(newId: string): boolean;
  write(table: Table, places: readonly Place[]): void;
}

export type Decision = { ok: true; reply: unknown } | { ok: false; error: unknown };

/** The commands of one transaction. A row that many of them touch is read once and written once. */
export class Batch {
  /** The tables to which it has written so far. */
  readonly written = new Set<Table>();
  readonly #tables: Tables;
  readonly #known: KnownRows;
  readonly #proposal: Proposal;

  constructor(tables: Tables, known: KnownRows) {
    this.#tables = tables;
    this.#known = known;
    this.#proposal = new Proposal(known);
  }

  /** A command's own error is its reply. Only a fault of the database is thrown. */
  decide(command: Command<unknown>, now: number): Decision {
    const rows = answered(command.reads, this.#answer);
    let reply: unknown;
    this.#proposal.begin();
    try {
      reply = command.decide(rows, this.#proposal, now);
    } catch (error) {
      return { ok: false, error };
    }
    this.#proposal.accept();
    return { ok: true, reply };
  }

  /** The rows of the tables in `except` stay unwritten. */
  finish(except?: ReadonlySet<Table>): void {
    for (const table of this.#known.tables.values()) {
      if (!except?.has(table.name)) this.#write(table);
      table.thin();
    }
  }

  readonly #answer = (read: Read): unknown => {
    const known = this.#known.of(read.table);
    if (read.kind !== "get")
      return read.kind === "find" ? this.#find(known, read as Find) : this.#count(known, read as Count);
    const place = known.placeOf(read.key);
    if (place.row === undefined) place.row = place.stored = this.#tables.get(read.table, read.key) ?? null;
    return place.row ?? undefined;
  };

  #find(known: KnownTable, read: Find): Row[] {
    if (known.isFruitless(read)) return [];
    this.#write(known);
    const rows = this.#tables.find(read);
    if (rows.length === 0) known.noteFruitless(read);
    return rows;
  }

  #count(known: KnownTable, read: Count): number {
    if (read.newId !== undefined && this.#tables.vouchesFor(read.newId)) return 0;
    this.#write(known);
    return this.#tables.count(read);
  }

  #write(table: KnownTable): void {
    if (table.unwritten.length === 0) return;
    this.#tables.write(table.name, table.unwritten);
    table.noteWritten();
    this.written.add(table.name);
  }
}

/** Answers a query. */
export function load<R extends Reads>(source: Source, reads: R): Loaded<R> {
  return answered(reads, (read) => {
    if (read.kind === "get") return source.get(read.table, read.key);
    return read.kind === "find" ? source.find(read as Find) : source.count(read as Count);
  });
}

function answered<R extends Reads>(reads: R, answer: (read: Read) => unknown): Loaded<R> {
  const loaded: Record<string, unknown> = {};
  for (const name in reads) {
    const read = reads[name];
    loaded[name] = read && (isList(read) ? eachAnswered(read, answer) : answer(read));
  }
  return loaded as Loaded<R>;
}

function eachAnswered(reads: readonly Read[], answer: (read: Read) => unknown): unknown[] {
  const answers: unknown[] = [];
  for (let index = 0; index < reads.length; index++) answers[index] = answer(reads[index] as Read);
  return answers;
}

/** The changes of one command at a time, held back until it has returned. */
class Proposal implements Changes {
  readonly #known: KnownRows;
  readonly #tables: Table[] = [];
  readonly #keys: Row[] = [];
  readonly #rows: (Row | null)[] = [];
  #size = 0;

  constructor(known: KnownRows) {
    this.#known = known;
  }

  begin(): void {
    this.#size = 0;
  }

  put(table: Table, row: object): void {
    this.#add(table, row as Row, row as Row);
  }

  remove(table: Table, key: object): void {
    this.#add(table, key as Row, null);
  }

  accept(): void {
    for (let index = 0; index < this.#size; index++) {
      const known = this.#known.of(this.#tables[index] as Table);
      known.change(known.placeOf(this.#keys[index] as Row), this.#rows[index] as Row | null);
    }
  }

  #add(table: Table, key: Row, row: Row | null): void {
    this.#tables[this.#size] = table;
    this.#keys[this.#size] = key;
    this.#rows[this.#size++] = row;
  }
}

export const isList = Array.isArray as (read: Read | readonly Read[]) => read is readonly Read[];
