import type { Socket } from "node:net";
import pg from "pg";
import type { DatabaseUrl } from "../../core/database-url.ts";
import { codeOf, messageOf } from "../../core/errors.ts";
import { Message } from "./message.ts";

const CONNECT_WITHIN_MS = 5000;
/** A server that owes an answer and says nothing for this long is taken to be cut off. */
const SILENCE_MS = 30_000;

const SETTINGS = {
  search_path: "kenpin",
  standard_conforming_strings: "on",
  client_encoding: "UTF8",
  bytea_output: "hex",
  default_transaction_isolation: "read committed",
  statement_timeout: "0",
  // So that the server lets go of whatever a host that is frozen or cut off was holding.
  idle_in_transaction_session_timeout: "1min",
  tcp_user_timeout: "10s",
  tcp_keepalives_idle: "30s",
  lock_timeout: "10s",
  // Every statement has an index made for it. Plans that were made while the tables were small would not use them.
  plan_cache_mode: "force_generic_plan",
  enable_seqscan: "off",
  enable_bitmapscan: "off",
  enable_hashjoin: "off",
  enable_mergejoin: "off",
  jit: "off",
};

const SET_UP = [
  ...Object.entries(SETTINGS).map(([name, value]) => `SET ${name} = '${value}'`),
  "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'",
];

export type Answer = string[][];

/** A statement that is prepared once for each connection. All of its parameters are text. */
export interface Call {
  sql: string;
  values: readonly string[];
}

/** Trying again on a new connection may work. */
export class Interrupted extends Error {}

// Lost connections, deadlocks, a blob that was named while it was being removed, a server that is stopping, starting or full, a lock that was not free
// in time, a transaction left idle, and a standby that has yet to be promoted.
const PASSING_STATES = /^(?:08|40|57|23503|53300|55P03|25P03|25006)/;
const PASSING_CODES = /^(?:ECONN|EHOST|ENET|ETIMEDOUT|EPIPE|EAI_AGAIN|ENOTFOUND|EADDRNOTAVAIL)/;
const AS_TEXT = { getTypeParser: () => (text: string) => text } as pg.CustomTypesConfig;

/**
 * One connection. Several statements go in one message, which the server runs only once it has all of it: so a
 * host that is cut off in mid-message has locked nothing.
 */
export class Connection {
  isLost = false;
  /** When the latest message was sent. */
  askedAt = 0;
  readonly #client: pg.Client;
  readonly #prepared = new Map<string, string>();

  private constructor(client: pg.Client) {
    this.#client = client;
    client.on("error", () => this.drop());
  }

  static async open(url: DatabaseUrl, sslMode = url.sslMode): Promise<Connection> {
    const client = new pg.Client({
      connectionString: url.withSslMode(sslMode),
      connectionTimeoutMillis: CONNECT_WITHIN_MS,
      fallback_application_name: "kenpin",
      keepAlive: true,
      keepAliveInitialDelayMillis: SILENCE_MS,
      types: AS_TEXT,
    });
    const connection = new Connection(client);
    try {
      await client.connect();
    } catch (error) {
      connection.drop();
      if (sslMode === "prefer" && /does not support SSL/.test(messageOf(error)))
        return Connection.open(url, "disable");
      // A socket's file is missing while its server restarts.
      const isSilence = codeOf(error) === "ENOENT" || /timeout|terminated/i.test(messageOf(error));
      throw isSilence || isPassing(error) ? interrupted(error) : error;
    }
    connection.#socket.on("timeout", () => connection.#socket.destroy(new Error("it has stopped answering")));
    await connection.run(SET_UP);
    return connection;
  }

  get #socket(): Socket {
    return this.#client.connection.stream as Socket;
  }

  /** Resolves to each statement's rows. With `isLong`, no silence is too long. */
  run(statements: readonly (string | Call)[], isLong = false): Promise<Answer[]> {
    let text = "";
    for (const it of statements) text += `${typeof it === "string" ? it : this.#execution(it)};`;
    return this.#ask(
      () => new Promise((resolve, reject) => this.#client.query(new Message(text, resolve, reject))),
      isLong,
    );
  }

  /** One statement, with parameters that may be bytes. */
  async send(text: string, values: unknown[]): Promise<Answer> {
    return (await this.#ask(() => this.#client.query({ text, values, rowMode: "array" }), false)).rows;
  }

  onNotification(hear: (payload: string) => void): void {
    this.#client.on("notification", ({ payload = "" }) => hear(payload));
  }

  /** Whatever transaction is open is rolled back. */
  drop(): void {
    this.isLost = true;
    this.#socket.destroy();
  }

  close(): void {
    this.#client.end().catch(() => {});
  }

  async #ask<T>(query: () => Promise<T>, isLong: boolean): Promise<T> {
    this.askedAt = Date.now();
    this.#socket.ref().setTimeout(isLong ? 0 : SILENCE_MS);
    try {
      return await query();
    } catch (error) {
      this.drop();
      throw error instanceof pg.DatabaseError && !isPassing(error) ? error : interrupted(error);
    } finally {
      // An idle connection keeps no program from ending.
      this.#socket.unref().setTimeout(0);
    }
  }

  #execution({ sql, values }: Call): string {
    const known = this.#prepared.get(sql);
    const name = known ?? `s${this.#prepared.size}`;
    const execute = `EXECUTE ${name}${listed(values.map(literal))}`;
    if (known) return execute;
    this.#prepared.set(sql, name);
    return `PREPARE ${name}${listed(values.map(() => "text"))} AS ${sql};${execute}`;
  }
}

function literal(text: string): string {
  return `'${text.includes("'") ? text.replaceAll("'", "''") : text}'`;
}

function listed(parts: readonly string[]): string {
  return parts.length > 0 ? `(${parts.join()})` : "";
}

function isPassing(error: unknown): boolean {
  return (error instanceof pg.DatabaseError ? PASSING_STATES : PASSING_CODES).test(codeOf(error) ?? "");
}

function interrupted(error: unknown): Interrupted {
  return new Interrupted(messageOf(error) || codeOf(error));
}
