import { Backlog } from "../backlog.ts";
import type { Connection } from "./connection.ts";

export const MAKE_BACKLOG = [
  "CREATE TABLE backlog (version bigint PRIMARY KEY, data text NOT NULL)",
  // An entry is gone in a moment, and compressing it would take longer than the rest of its commit.
  "ALTER TABLE backlog ALTER data SET STORAGE EXTERNAL",
];

export const HAS_BACKLOG = "EXISTS (SELECT FROM backlog)::int";

/** In a transaction, which `before` may begin. */
export async function readBacklog(connection: Connection, ...before: string[]): Promise<Backlog> {
  const answers = await connection.run([...before, "SELECT data FROM backlog ORDER BY version"]);
  return new Backlog(answers.at(-1)?.flat());
}
