import { randomUUID } from "node:crypto";
import { Backlog, NO_CHANGE } from "../backlog.ts";
import { Batch, type Decision } from "../batch.ts";
import type { Format } from "../format.ts";
import type { KnownRows } from "../known-rows.ts";
import type { Command, Find, Read } from "../store.ts";
import { HAS_BACKLOG, readBacklog } from "./backlog.ts";
import { SERVER_MS, type ServerClock } from "./clock.ts";
import type { Call, Connection } from "./connection.ts";
import { Draft, Unanswerable } from "./draft.ts";
import { eachRead, Reading, SNAPSHOT } from "./reading.ts";
import { lastCommitOf, RAISE_VERSION, signingOff } from "./signatures.ts";
import { commitCall, TAKE_WRITE_LOCK } from "./writing.ts";

const READ_HEAD: Call = { sql: `SELECT version, ${SERVER_MS}, format, ${HAS_BACKLOG} FROM head`, values: [] };

/** Having needed the lock, a writer goes on taking it until this many batches in a row have met no other writer. */
const CALM_AFTER = 4;
/** A host that freezes or is cut off while it has the write lock loses its transaction after this long. */
const IDLE_MS = 3000;
const LONGEST_IDLE_MS = 60_000;

type Commands = readonly Command<unknown>[];

/**
 * Commits batches, one at a time in the whole database. The store has a version that each commit raises, and a batch
 * commits only on the version that it read. That covers every search and count, and rows that do not exist yet.
 *
 * Alone, a writer locks nothing outside the one statement that commits, and reads no row that it already knows. Among
 * others it takes the write lock before it reads, so that each gets its turn. So it does to take over a backlog.
 */
export class Writer {
  #id = randomUUID();
  readonly #format: Format;
  readonly #clock: ServerClock;
  readonly #checkFormat: (version: number) => void;
  /** With the rows that it knows, as they are at `#version`. It holds no entry of another writer's. */
  #backlog: Backlog | undefined;
  #version = -1;
  /** The last version that it is known to have made. */
  #own = -1;
  #wary = 0;
  #idleMs = IDLE_MS;
  #hasSigned = false;
  /** A commit that was sent, and whose answer has not come. */
  #doubt: { version: number; decisions: Decision[] } | undefined;

  /** `checkFormat` is told the store's, since a newer kenpin may migrate it at any time. */
  constructor(format: Format, clock: ServerClock, checkFormat: (version: number) => void) {
    this.#checkFormat = checkFormat;
    this.#format = format;
    this.#clock = clock;
  }

  /** Its entries in the backlog, if it has any, and the version that it knows them at. */
  get ownEntries(): { backlog: Backlog; version: number } | undefined {
    return this.#backlog?.hasOwnRows ? { backlog: this.#backlog, version: this.#version } : undefined;
  }

  /** After a lost connection, the server may even be another one. */
  forget(): void {
    this.#backlog = undefined;
    this.#version = this.#own = -1;
  }

  /** For when nobody waits for the answer any more. Any later commit shuts the doubtful one out. */
  giveUp(): void {
    if (this.#doubt) this.#id = randomUUID();
    this.#doubt = undefined;
    this.#own = -1;
  }

  /** Decides and commits as many of the commands as it can. If that is none, it has made way for the first. */
  async commit(connection: Connection, commands: Commands): Promise<Decision[]> {
    let decisions = this.#doubt && (await this.#settle(connection));
    for (let tries = 0; !decisions && this.#wary === 0; tries++) {
      decisions = await this.#withoutLock(connection, commands);
      if (!decisions && tries > 0) this.#wary = CALM_AFTER;
    }
    return decisions ?? this.#withLock(connection, commands);
  }

  /** Commits all of the commands or none. Resolves to the decision that failed, if one did. */
  async commitAll(connection: Connection, commands: () => Iterable<Command<unknown>>): Promise<Decision[]> {
    if (this.#doubt && (await this.#settle(connection))) return [];
    // The commands may come from a large file, which takes time to read.
    const nothing = new Reading(this.#format);
    const { hasBacklog } = await this.#read(connection, nothing, lock(LONGEST_IDLE_MS));
    if (hasBacklog) await this.#catchUp(connection, nothing);
    const first = this.#version;
    let version = first;
    this.forget();
    for (const command of orFailing(commands)) {
      const stored = this.#wanted([command]);
      if (!stored.isEmpty) stored.take(await connection.run(stored.calls()));
      const { decisions, draft } = decide(stored, [command], this.#clock.now(), new Backlog());
      if (!decisions[0]?.ok) return connection.run(["ROLLBACK"]).then(() => decisions);
      if (!draft.isEmpty) await connection.run([this.#callFor(draft, version++)]);
    }
    if (version > first) this.#doubt = { version, decisions: [] };
    await connection.run(["COMMIT"]);
    this.#doubt = undefined;
    return [];
  }

  async signOff(connection: Connection): Promise<void> {
    // If another writer is in the way, it sees to the backlog.
    if (this.ownEntries) await this.#withoutLock(connection, [NO_CHANGE]);
    if (this.#hasSigned) await connection.run(signingOff(this.#id));
  }

  /** Resolves to undefined if another writer got in between. */
  async #withoutLock(connection: Connection, commands: Commands): Promise<Decision[] | undefined> {
    const restsOnMemory = this.#backlog !== undefined;
    const stored = this.#wanted(commands);
    const mustRead = !stored.isEmpty || !restsOnMemory;
    if (mustRead) {
      const { hasMoved, hasBacklog } = await this.#read(connection, stored, [SNAPSHOT], ["COMMIT"]);
      if (restsOnMemory && hasMoved) return undefined;
      if (!restsOnMemory && hasBacklog) return this.#withLock(connection, commands);
    }
    const now = this.#clock.now();
    const { decisions, draft } = decide(stored, commands, now, this.#memory);
    if (!draft.isEmpty) return this.#write(connection, draft, decisions, now);
    return mustRead || !(await this.#read(connection, stored, [])).hasMoved ? decisions : undefined;
  }

  async #withLock(connection: Connection, commands: Commands): Promise<Decision[]> {
    this.#backlog = undefined;
    const stored = this.#wanted(commands);
    const { hasMoved, hasBacklog } = await this.#read(connection, stored, lock(this.#idleMs));
    this.#wary = hasMoved ? CALM_AFTER : Math.max(this.#wary - 1, 0);
    // Should the time not be enough, as for a large batch on a slow line, the next try gets more.
    this.#idleMs = Math.min(this.#idleMs * 2, LONGEST_IDLE_MS);
    if (hasBacklog) await this.#catchUp(connection, stored);
    const { decisions, draft } = decide(stored, commands, this.#clock.now(), this.#memory);
    if (draft.isEmpty) await connection.run(["COMMIT"]);
    else if (!(await this.#write(connection, draft, decisions)))
      throw new Error("its version changed under the write lock");
    this.#idleMs = IDLE_MS;
    return decisions;
  }

  /** Under the write lock: writes the backlog into the tables, and reads them again. */
  async #catchUp(connection: Connection, reading: Reading): Promise<void> {
    const draft = new Draft(reading);
    (await readBacklog(connection)).writeOut(draft);
    await this.#read(connection, reading, [this.#callFor(draft, this.#version)]);
  }

  get #memory(): Backlog {
    this.#backlog ??= new Backlog();
    return this.#backlog;
  }

  /** A commit that is refused leaves nothing known, so the next try looks for new IDs too. */
  #wanted(commands: Commands): Reading {
    const known = this.#backlog?.known;
    const reading = new Reading(this.#format, known !== undefined);
    const want = (read: Read) => (known && isKnown(known, read)) || reading.add(read);
    for (const { reads } of commands) eachRead(reads, want);
    return reading;
  }

  async #read(
    connection: Connection,
    reading: Reading,
    before: (string | Call)[],
    after: string[] = [],
  ): Promise<{ hasMoved: boolean; hasBacklog: boolean }> {
    const answers = await connection.run([...before, ...reading.calls(), READ_HEAD, ...after]);
    const [version, ms, format, hasBacklog] = answers.at(-1 - after.length)?.[0] ?? [];
    this.#checkFormat(Number(format));
    const hasMoved = Number(version) !== this.#version;
    if (hasMoved) this.#backlog = undefined;
    this.#version = Number(version);
    this.#clock.set(Number(ms), connection.askedAt);
    reading.take(answers.slice(before.length));
    return { hasMoved, hasBacklog: hasBacklog === "1" };
  }

  /** `now` is given unless the write lock is held. */
  async #write(connection: Connection, draft: Draft, decisions: Decision[], now?: number) {
    const call = this.#callFor(draft, this.#version, now);
    this.#doubt = { version: this.#version + 1, decisions };
    const [won] = await connection.run(now === undefined ? [call, "COMMIT"] : [call]);
    this.#doubt = undefined;
    if (!won?.[0]) {
      this.#backlog = undefined;
      return undefined;
    }
    this.#own = ++this.#version;
    this.#clock.set(Number(won[0][0]), connection.askedAt);
    return decisions;
  }

  #callFor(draft: Draft, version: number, now?: number): Call {
    this.#hasSigned = true;
    return commitCall(
      { version, now, writer: version === this.#own ? undefined : this.#id, draft },
      this.#format,
    );
  }

  /**
   * Finds out whether the doubtful commit happened, by the signature that it would have left. Its message may still be
   * on its way, so the version is raised first: from then on it cannot happen.
   */
  async #settle(connection: Connection): Promise<Decision[] | undefined> {
    const answers = await connection.run([TAKE_WRITE_LOCK, RAISE_VERSION, lastCommitOf(this.#id)]);
    const doubt = this.#doubt;
    this.#doubt = undefined;
    this.forget();
    return Number(answers.at(-1)?.[0]?.[0]) === doubt?.version ? doubt.decisions : undefined;
  }
}

function isKnown(known: KnownRows, read: Read): boolean {
  const table = known.of(read.table);
  if (read.kind === "get") return table.placeOf(read.key).row !== undefined;
  return read.kind === "find" && table.isFruitless(read as Find);
}

function lock(idleMs: number): string[] {
  return ["BEGIN", `SET LOCAL idle_in_transaction_session_timeout = ${idleMs}`, TAKE_WRITE_LOCK];
}

function decide(stored: Reading, commands: Commands, now: number, backlog: Backlog) {
  const draft = new Draft(stored, backlog);
  const batch = new Batch(draft, backlog.known);
  const decisions: Decision[] = [];
  try {
    for (const command of commands) decisions.push(batch.decide(command, now));
  } catch (error) {
    if (!(error instanceof Unanswerable)) throw error;
  }
  backlog.finish(batch, draft, decisions.length);
  return { decisions, draft };
}

/** An error in making the commands becomes a command that throws it, and is not taken for the database's. */
function* orFailing(commands: () => Iterable<Command<unknown>>): Generator<Command<unknown>> {
  try {
    yield* commands();
  } catch (error) {
    yield {
      reads: {},
      decide() {
        throw error;
      },
    };
  }
}
