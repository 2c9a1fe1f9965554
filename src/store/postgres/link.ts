import type { DatabaseUrl } from "../../core/database-url.ts";
import { codeOf, messageOf, Refused, UsageError } from "../../core/errors.ts";
import { StoreError } from "../store.ts";
import { Connection, Interrupted } from "./connection.ts";

const LONGEST_PAUSE_MS = 1000;
const WORTH_SAYING_MS = 3000;
// A longer try than this was frozen or asleep, which says nothing about the database.
const LONGEST_TRY_MS = 30_000;

export interface Patience {
  /** How long to go on trying while the database cannot be reached. Asked before each try. */
  ms(): number;
  onWait?(reason: string): void;
}

/** The way to the database: one connection, used in turns, and opened again whenever it is lost. */
export class Link {
  readonly url: DatabaseUrl;
  readonly #patience: Patience;
  readonly #greet: (connection: Connection) => Promise<void>;
  #connection: Connection | undefined;
  #turns: Promise<unknown> = Promise.resolve();
  #triedForMs = 0;
  #isClosed = false;

  constructor(url: DatabaseUrl, patience: Patience, greet: (connection: Connection) => Promise<void>) {
    this.url = url;
    this.#patience = patience;
    this.#greet = greet;
  }

  /** Runs `work` after all that was given before it, and again from the start each time it is interrupted. */
  turn<T>(work: (connection: Connection) => Promise<T>, onFailure = () => {}): Promise<T> {
    const done = this.#turns.then(() => this.#persist(work));
    this.#turns = done.catch(onFailure);
    return done;
  }

  /** `farewell` is said only if the connection is there. */
  async close(farewell: (connection: Connection) => Promise<void>): Promise<void> {
    await this.#turns;
    if (this.#isClosed) return;
    this.#isClosed = true;
    if (!this.#connection || this.#connection.isLost) return;
    await farewell(this.#connection).catch(() => {});
    this.#connection.close();
  }

  async #persist<T>(work: (connection: Connection) => Promise<T>): Promise<T> {
    if (this.#isClosed) throw new StoreError(`The store ${this.url.shownAs} has been closed.`);
    for (let pauseMs = 10; ; pauseMs = Math.min(pauseMs * 2, LONGEST_PAUSE_MS)) {
      const began = performance.now();
      try {
        const result = await work(await this.#connected());
        this.#triedForMs = 0;
        return result;
      } catch (error) {
        this.#connection?.drop();
        // The count runs on from turn to turn, so that those who wait behind one that gave up do not each start over.
        if (!(error instanceof Interrupted) || this.#triedForMs >= this.#patience.ms())
          throw this.#explained(error);
        await new Promise((resolve) => setTimeout(resolve, pauseMs * (0.5 + Math.random())));
        const before = this.#triedForMs;
        this.#triedForMs += Math.min(performance.now() - began, LONGEST_TRY_MS);
        if (before < WORTH_SAYING_MS && this.#triedForMs >= WORTH_SAYING_MS)
          this.#patience.onWait?.(`Waiting for the store ${this.url.shownAs}: ${error.message}.`);
      }
    }
  }

  async #connected(): Promise<Connection> {
    if (this.#connection && !this.#connection.isLost) return this.#connection;
    this.#connection = await Connection.open(this.url);
    await this.#greet(this.#connection);
    return this.#connection;
  }

  #explained(error: unknown): unknown {
    if (error instanceof UsageError || error instanceof Refused || error instanceof StoreError) return error;
    const advice =
      error instanceof Interrupted ? UNREACHABLE : adviceFor(codeOf(error) ?? "", messageOf(error));
    return new StoreError(`The store ${this.url.shownAs} cannot be used: ${messageOf(error)}. ${advice}`);
  }
}

const UNREACHABLE = "Check that the server runs and can be reached from here, then run the job again.";

function adviceFor(code: string, message: string): string {
  if (code.startsWith("28") || /password/.test(message))
    return "Check the user and password in KENPIN_DATABASE_URL, and the server's pg_hba.conf.";
  if (code === "3D000") return "Make it with createdb, or correct its name in KENPIN_DATABASE_URL.";
  if (code === "42501") return "The user must own the database, or the schema kenpin in it.";
  if (/SSL|TLS|certificate|\.crt|\.pem/i.test(message))
    return "Check sslmode and sslrootcert in KENPIN_DATABASE_URL against the server's certificate.";
  return "Check the server's log and free space, then run the job again.";
}
