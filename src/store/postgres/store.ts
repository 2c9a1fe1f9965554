import type { DatabaseUrl } from "../../core/database-url.ts";
import { Refused } from "../../core/errors.ts";
import type { ItemRow } from "../../core/items.ts";
import type { Decision } from "../batch.ts";
import type { Format } from "../format.ts";
import { FORMATS, refuseNewer } from "../migrations.ts";
import type { Command, Loaded, Page, Reads, Store, Table } from "../store.ts";
import { ServerClock } from "./clock.ts";
import type { Connection } from "./connection.ts";
import { SharedFiles } from "./files.ts";
import { Link, type Patience } from "./link.ts";
import { migrate, readHead } from "./migrations.ts";
import { News } from "./news.ts";
import { offer } from "./offers.ts";
import { answer } from "./queries.ts";
import { Writer } from "./writer.ts";

const LARGEST_BATCH = 1000;

export interface PostgresOptions {
  patience: Patience;
  /** The store that the database must hold. Without it, any will do, and one is made if there is none. */
  id?: string;
  formats?: readonly Format[];
}

/** The database holds no store, or another than the one that was expected. */
export class OtherStore extends Refused {}

interface Waiting<Request> {
  request: Request;
  resolve(reply: never): void;
  reject(error: unknown): void;
}

export async function openPostgres(url: DatabaseUrl, options: PostgresOptions): Promise<PostgresStore> {
  const store = new PostgresStore(url, options);
  await store.query({});
  return store;
}

/** Commands that arrive while a transaction is under way share the next one, and queries share a snapshot. */
export class PostgresStore implements Store {
  /** Known once it is open. */
  id: string | undefined;
  /** Since when the server has been up and, as far as this process has seen, within reach. */
  steadySince = 0;
  readonly files: SharedFiles;
  readonly #link: Link;
  readonly #formats: readonly Format[];
  readonly #format: Format;
  readonly #clock = new ServerClock();
  readonly #news = new News();
  readonly #writer: Writer;
  readonly #commands: Waiting<Command<unknown>>[] = [];
  readonly #queries: Waiting<Reads>[] = [];
  #flushing: Promise<void> | undefined;

  constructor(url: DatabaseUrl, { patience, id, formats = FORMATS }: PostgresOptions) {
    this.id = id;
    this.#formats = formats;
    this.#format = formats.at(-1) as Format;
    this.#writer = new Writer(this.#format, this.#clock, (found) => refuseNewer(found, formats, url.shownAs));
    this.#link = new Link(url, patience, (connection) => this.#greet(connection));
    this.files = new SharedFiles(this.#link);
  }

  now(): number {
    return this.#clock.now();
  }

  apply<Reply>(request: Command<Reply>): Promise<Reply> {
    return new Promise((resolve, reject) => {
      this.#commands.push({ request, resolve, reject });
      this.#flushSoon();
    });
  }

  async applyAll(commands: () => Iterable<Command<unknown>>): Promise<void> {
    await this.#drained();
    const [failed] = await this.#write((connection) => this.#writer.commitAll(connection, commands));
    if (failed && !failed.ok) throw failed.error;
  }

  query<const R extends Reads>(request: R): Promise<Loaded<R>> {
    return new Promise((resolve, reject) => {
      this.#queries.push({ request, resolve, reject });
      this.#flushSoon();
    });
  }

  offer(page: Page): Promise<ItemRow[]> {
    return this.#link.turn((connection) => offer(connection, page));
  }

  changeIn(tables: readonly Table[], withinMs: number, signal?: AbortSignal): Promise<void> {
    // Without the database there is no news, and the caller's next look finds out why.
    if (!this.#news.isWanted) this.#link.turn((connection) => this.#news.listen(connection)).catch(() => {});
    return this.#news.next(tables, withinMs, signal);
  }

  async close(): Promise<void> {
    await this.#drained();
    await this.#link.close((connection) => this.#writer.signOff(connection));
  }

  async #greet(connection: Connection): Promise<void> {
    const found = await readHead(connection);
    if (found) this.#clock.set(found.serverMs, connection.askedAt);
    const { shownAs } = this.#link.url;
    if (this.id !== undefined && found?.id !== this.id)
      throw new OtherStore(`${shownAs} holds ${found ? "another" : "no"} kenpin store.`);
    const head =
      found?.format === this.#formats.length ? found : await migrate(connection, this.#formats, shownAs);
    if (head !== found) this.#clock.set(head.serverMs, connection.askedAt);
    this.id = head.id;
    this.steadySince = this.steadySince === 0 ? head.startedAt : head.serverMs;
    this.#writer.forget();
    await this.#news.greet(connection);
  }

  async #drained(): Promise<void> {
    while (this.#flushing) await this.#flushing;
  }

  #flushSoon(): void {
    if (this.#flushing || this.#commands.length + this.#queries.length === 0) return;
    this.#flushing = new Promise(setImmediate).then(async () => {
      const queries = this.#queries.splice(0);
      await this.#commit(this.#commands.splice(0));
      if (queries.length > 0) await this.#answer(queries);
      this.#flushing = undefined;
      this.#flushSoon();
    });
  }

  async #commit(waiting: Waiting<Command<unknown>>[]): Promise<void> {
    try {
      for (let size = LARGEST_BATCH; waiting.length > 0; ) {
        const commands = waiting.slice(0, size).map(({ request }) => request);
        const decisions = await this.#write((connection) => this.#writer.commit(connection, commands));
        waiting.splice(0, decisions.length).forEach(({ resolve, reject }, index) => {
          const decision = decisions[index] as Decision;
          if (decision.ok) resolve(decision.reply as never);
          else reject(decision.error);
        });
        // Where batches are cut short, reading for all that waits each time would cost its square.
        size = Math.min(decisions.length * 2 || 1, LARGEST_BATCH);
      }
    } catch (error) {
      // What was queued behind a lost write may rest on it.
      for (const { reject } of [...waiting, ...this.#commands.splice(0)]) reject(error);
    }
  }

  #write(work: (connection: Connection) => Promise<Decision[]>): Promise<Decision[]> {
    return this.#link.turn(work, () => this.#writer.giveUp());
  }

  async #answer(waiting: Waiting<Reads>[]): Promise<void> {
    try {
      const queries = waiting.map(({ request }) => request);
      const answers = await this.#link.turn((connection) =>
        answer(connection, queries, this.#writer, this.#format),
      );
      for (const [index, { resolve }] of waiting.entries()) resolve(answers[index] as never);
    } catch (error) {
      for (const { reject } of waiting) reject(error);
    }
  }
}
