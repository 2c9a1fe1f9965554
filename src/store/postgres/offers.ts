import type { ItemRow } from "../../core/items.ts";
import { rowIn } from "../packing/text.ts";
import { type Page, TABLES } from "../store.ts";
import { cell } from "./columns.ts";
import type { Connection } from "./connection.ts";
import { markOf } from "./reading.ts";

const OFFER = `WITH page AS (
    SELECT queue, key, position, data FROM items
    WHERE queue = $1 AND status = $2 AND position > $3::bigint AND ${markOf("status", TABLES.items)}
      AND (SELECT until FROM offers WHERE (queue, key) = (items.queue, items.key) AND until > now()) IS NULL
    ORDER BY position NULLS FIRST LIMIT $4::bigint
    FOR UPDATE SKIP LOCKED
  ), noted AS (
    INSERT INTO offers SELECT queue, key, now() + interval '30 seconds' FROM page
    ON CONFLICT (queue, key) DO UPDATE SET until = excluded.until
  )
  SELECT data FROM page ORDER BY position`;

const LAPSE = `DELETE FROM offers WHERE ctid = ANY(ARRAY(
  SELECT ctid FROM offers WHERE until < now() - interval '1 second' FOR UPDATE SKIP LOCKED
))`;

/**
 * The next items that no other process has just been offered, so that hosts do not all reach for the same ones. An offer
 * gives no right to an item: only a claim does. So it need not know of the backlog either.
 */
export async function offer(
  connection: Connection,
  { queue, status, after, size }: Page,
): Promise<ItemRow[]> {
  const [, rows = []] = await connection.run([
    "SET LOCAL synchronous_commit = off",
    { sql: OFFER, values: [queue, status, after, size].map(cell) },
    { sql: LAPSE, values: [] },
  ]);
  return rows.map(([data = ""]) => rowIn("items", data) as object as ItemRow);
}
