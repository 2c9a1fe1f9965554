import type { AlertRow, TargetRow } from "../core/alerts/state.ts";
import type { HostRow } from "../core/hosts.ts";
import type { ItemRow, QueueRow } from "../core/items.ts";
import type {
  ChannelRow,
  DayRow,
  JobRow,
  LedgerRow,
  LockRow,
  OutboxRow,
  RunRow,
  StepRow,
} from "../core/rows.ts";
import type { ScheduleRow, SchedulerRow, SlotRow } from "../core/schedule.ts";
import type { TallyRow } from "../core/tally.ts";
import type { HistoryRow } from "../core/upkeep.ts";
import type { TableFormat } from "./format.ts";

export interface Rows {
  jobs: JobRow;
  runs: RunRow;
  steps: StepRow;
  locks: LockRow;
  ledger: LedgerRow;
  channels: ChannelRow;
  queues: QueueRow;
  items: ItemRow;
  days: DayRow;
  tallies: TallyRow;
  outbox: OutboxRow;
  alerts: AlertRow;
  targets: TargetRow;
  schedules: ScheduleRow;
  slots: SlotRow;
  schedulers: SchedulerRow;
  history: HistoryRow;
  hosts: HostRow;
}

export type Table = keyof Rows;

/** The schema, from which every adapter derives its SQL and its migrations. See `TableFormat`. */
export const TABLES = {
  jobs: { key: { name: "text" }, columns: { file: "text" } },
  runs: {
    key: { job: "text", seq: "integer" },
    columns: { id: "text", identity: "text", content: "text", carry: "integer" },
    indexes: {
      id: { on: ["id"], unique: true },
      content: { on: ["job", "identity", "content", "seq"], sparse: true },
      identity: { on: ["job", "identity", "seq"], sparse: true },
      carry: { on: ["job", "carry", "seq"], sparse: true },
    },
    packed: 1,
  },
  steps: { key: { job: "text", seq: "integer", name: "text" }, packed: 1 },
  locks: { key: { kind: "text", name: "text" }, packed: 1 },
  ledger: {
    key: { channel: "text", key: "text" },
    columns: {
      state: "text",
      job: "text",
      scope: "text",
      sender: "text",
      titleDigest: "text",
      bodyDigest: "text",
      countedAt: "integer",
      beganAt: "integer",
      confirmedAt: "integer",
      updatedAt: "integer",
    },
    indexes: {
      titleDigest: { on: ["channel", "titleDigest"], sparse: true },
      bodyDigest: { on: ["channel", "bodyDigest"], sparse: true },
      countedAt: { on: ["channel", "countedAt"], sparse: true },
      beganAt: { on: ["beganAt", "job"], sparse: true },
      confirmedAt: { on: ["confirmedAt", "job", "channel"], sparse: true },
      sender: { on: ["sender"], sparse: true },
      scope: { on: ["scope"] },
      updatedAt: { on: ["updatedAt"] },
    },
    wide: true,
  },
  channels: { key: { name: "text" } },
  queues: { key: { name: "text" } },
  items: {
    key: { queue: "text", key: "text" },
    columns: { status: "text", position: "integer", titleDigest: "text", bodyDigest: "text", source: "text" },
    indexes: {
      titleDigest: { on: ["queue", "titleDigest"], sparse: true },
      bodyDigest: { on: ["queue", "bodyDigest"], sparse: true },
      source: { on: ["queue", "source"], sparse: true },
      status: { on: ["queue", "status", "position"] },
      queue: { on: ["queue", "position"] },
    },
    wide: true,
    packed: 1,
  },
  days: { key: { job: "text", day: "text" } },
  tallies: { key: { job: "text", block: "integer" } },
  outbox: { key: { box: "text", serial: "integer" } },
  alerts: { key: { job: "text" }, columns: { unrouted: "integer" } },
  targets: { key: { name: "text" } },
  schedules: { key: { job: "text" } },
  slots: {
    key: { job: "text", at: "integer" },
    columns: { state: "text", open: "integer" },
    indexes: { open: { on: ["open", "job", "at"], sparse: true }, state: { on: ["job", "state", "at"] } },
  },
  schedulers: { key: { host: "text" } },
  history: { key: { name: "text" } },
  hosts: { key: { name: "text" } },
} as const satisfies { [T in Table]: TableFormat<keyof Rows[T] & string> };

export type PackedTable = { [T in Table]: (typeof TABLES)[T] extends { packed: number } ? T : never }[Table];

type KeyColumn<T extends Table> = keyof (typeof TABLES)[T]["key"] & keyof Rows[T];
type OtherColumn<T extends Table> = (typeof TABLES)[T] extends { columns: infer Columns }
  ? keyof Columns
  : never;
type Column<T extends Table> = KeyColumn<T> | (OtherColumn<T> & keyof Rows[T]);

export type Key<T extends Table> = Pick<Rows[T], KeyColumn<T>>;
export type Range = { from: number; to: number };
/** Conditions that must all hold. An undefined one is left out; null matches nothing. */
export type Where<T extends Table> = { [C in Column<T>]?: Rows[T][C] | Range | null };

export interface Get<T extends Table = Table> {
  kind: "get";
  table: T;
  key: Key<T>;
}

export interface Find<T extends Table = Table> {
  kind: "find";
  table: T;
  where: Where<T>;
  /** Highest first, or lowest first. With neither, the order is not defined. */
  downBy?: Column<T>;
  upBy?: Column<T>;
  limit?: number;
  /** Only rows whose JSON holds this text, ignoring ASCII case. It reads every row that `where` leaves. */
  containing?: string;
  /** Commands are about to ask for these rows, so the store may keep them. */
  isAhead?: true;
}

export interface Count<T extends Table = Table> {
  kind: "count";
  table: T;
  where: Where<T>;
  /** See `rivalsFor`. */
  newId?: string;
}

export type Read = { [T in Table]: Get<T> | Find<T> | Count<T> }[Table];
export type Reads = Readonly<Record<string, Read | readonly Read[] | undefined>>;

type Answer<R> =
  R extends Get<infer T>
    ? Rows[T] | undefined
    : R extends Find<infer T>
      ? Rows[T][]
      : R extends { kind: "count" }
        ? number
        : R extends readonly (infer Each)[]
          ? Answer<Each>[]
          : undefined;
export type Loaded<R extends Reads> = { [Name in keyof R]: Answer<R[Name]> };

export function get<T extends Table>(table: T, key: Key<T>): Get<T> {
  return { kind: "get", table, key };
}

export function find<T extends Table>(
  table: T,
  where: Where<T>,
  options?: Pick<Find<T>, "downBy" | "upBy" | "limit">,
): Find<T> {
  return { kind: "find", table, where, downBy: options?.downBy, upBy: options?.upBy, limit: options?.limit };
}

export function count<T extends Table>(table: T, where: Where<T>): Count<T> {
  return { kind: "count", table, where };
}

/**
 * The runs that have an ID, for a command that relies on the answer only by giving a run that ID. The store may answer 0
 * without looking. If that proves wrong, it decides the command again.
 */
export function rivalsFor(newId: string): Count<"runs"> {
  return { kind: "count", table: "runs", where: { id: newId }, newId };
}

export interface Changes {
  put<T extends Table>(table: T, row: Rows[T]): void;
  remove<T extends Table>(table: T, key: Key<T>): void;
}

/**
 * A change to the store, written once for every database: it names the rows that it needs, then decides
 * synchronously. Rows are never mutated. If `decide` throws, none of its changes is applied.
 */
export interface Command<Reply, R extends Reads = Reads> {
  reads: R;
  decide(rows: Loaded<R>, changes: Changes, now: number): Reply;
}

export function command<const R extends Reads, Reply>(
  reads: R,
  decide: (rows: Loaded<R>, changes: Changes, now: number) => Reply,
): Command<Reply> {
  return { reads, decide } as Command<Reply>;
}

export interface Store {
  /** Commands apply in the order given, each atomically. The promise settles once the change is synced. */
  apply<Reply>(command: Command<Reply>): Promise<Reply>;
  /** Applies any number of commands as one: if one throws, none has happened. `commands` may be called again. */
  applyAll(commands: () => Iterable<Command<unknown>>): Promise<void>;
  /** Reads what has been committed, from one snapshot. */
  query<const R extends Reads>(reads: R): Promise<Loaded<R>>;
  /** Absent where a database server sees to these things. */
  upkeep?(): Promise<Upkeep>;
  /** The time that all of the store's hosts go by. */
  now(): number;
  /** Where hosts share the store: waits out the time, or less if it hears that one of the tables has changed. */
  changeIn?(tables: readonly Table[], withinMs: number, signal?: AbortSignal): Promise<void>;
  /** Where hosts share the store: a page without the items that others have just been offered. */
  offer?(page: Page): Promise<ItemRow[]>;
  close(): Promise<void>;
}

/** A store that no longer changes, and so can be read from inside another's transaction. */
export interface Snapshot {
  query<const R extends Reads>(reads: R): Loaded<R>;
  pages(table: Table): Iterable<Readonly<Record<string, unknown>>[]>;
}

/** Items of one status, from behind a position. */
export interface Page {
  queue: string;
  status: string;
  after: number;
  size: number;
}

export interface Upkeep {
  /** Gives the space of removed rows back to the file system. */
  shrink(): Promise<void>;
  bytes(): Promise<number>;
  /** Writes one snapshot to an empty file. */
  copyTo(path: string): Promise<void>;
  /** Reads everything, and describes any damage. */
  faults(): Promise<string[]>;
}

/** The store could not be read or written. Whatever was being recorded has not been. */
export class StoreError extends Error {
  override name = "StoreError";
}

/** Its file is no longer a sound database. */
export class DamagedStore extends StoreError {}
