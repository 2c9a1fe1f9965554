import type pg from "pg";
import type { Answer } from "./connection.ts";

/** Statements in one message, and each one's rows as text. The driver's own query takes longer than a short commit. */
export class Message implements pg.Submittable {
  /** The driver wraps it, where the URL sets a timeout. */
  callback: (error?: Error) => void;
  readonly #text: string;
  readonly #answers: Answer[] = [];
  #rows: Answer = [];

  constructor(text: string, resolve: (answers: Answer[]) => void, reject: (error: Error) => void) {
    this.#text = text;
    this.callback = (error) => (error ? reject(error) : resolve(this.#answers));
  }

  submit(connection: pg.Connection): void {
    connection.query(this.#text);
  }

  handleRowDescription(): void {}

  handleDataRow({ fields }: { fields: string[] }): void {
    this.#rows.push(fields);
  }

  handleCommandComplete({ text }: { text: string }): void {
    if (text !== "PREPARE") this.#answers.push(this.#rows);
    this.#rows = [];
  }

  handleEmptyQuery(): void {}

  handleReadyForQuery(): void {
    this.callback();
  }

  handleError(error: Error): void {
    this.callback(error);
  }
}
