// `head.writer` made the store's present version. Whoever takes its place notes that version in `signatures`, so a writer
// can always find its last commit, and one that is alone writes no second row.

/** Beside the update of `head`, where it still sees the row as it was. */
export function noteLastWriter(condition: string): string {
  return `INSERT INTO signatures SELECT writer, version, now() FROM head WHERE writer IS NOT NULL AND ${condition}
    ON CONFLICT (id) DO UPDATE SET version = excluded.version, at = excluded.at`;
}

/** Under the write lock. No commit that was decided before it can happen after it. */
export const RAISE_VERSION = `WITH noted AS (${noteLastWriter("true")})
  UPDATE head SET version = version + 1, writer = NULL`;

/** After `RAISE_VERSION`. */
export function lastCommitOf(writer: string): string {
  return `SELECT version FROM signatures WHERE id = '${writer}'`;
}

/** Takes back this writer's signature, and those of writers that were killed long ago. It waits for nobody. */
export function signingOff(writer: string): string[] {
  const free = (table: string, condition: string) =>
    `id IN (SELECT id FROM ${table} WHERE ${condition} FOR UPDATE SKIP LOCKED)`;
  return [
    "SET synchronous_commit = off",
    `UPDATE head SET writer = NULL WHERE ${free("head", `writer = '${writer}'`)}`,
    `DELETE FROM signatures WHERE ${free("signatures", `id = '${writer}' OR at < now() - interval '1 year'`)}`,
  ];
}
