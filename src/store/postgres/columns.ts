import { createHash } from "node:crypto";
import type { ColumnType, TableFormat } from "../format.ts";

// A statement takes any number of rows: each of its parameters is a whole column, joined by a character that no
// value holds. JSON has no control characters, and `cell` escapes these.
const SEPARATOR = "\x02";
const NULL = "\x03";
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
const RESERVED = /[\0-\x03]/g;
/** Three such columns fit in an entry of an index. */
const LONGEST_INDEXED = 200;

export type Type = ColumnType | "data";

export function typesOf({ key, columns }: TableFormat): Record<string, ColumnType> {
  return { ...key, ...columns } as Record<string, ColumnType>;
}

/**
 * A value as its column holds it. PostgreSQL takes no NUL and indexes no long text, so text is escaped in a way that
 * keeps its order, and a long one ends in its hash. The row's JSON has the value as it was.
 */
export function cell(value: unknown): string {
  if (value === null || value === undefined) return NULL;
  if (typeof value !== "string") return String(value);
  if (value === latest.value) return latest.cell;
  latest.value = value;
  latest.cell = escaped(value);
  return latest.cell;
}

/** A column often has one value in all of its rows. */
const latest: { value?: string; cell: string } = { cell: "" };

function escaped(value: string): string {
  const text =
    value.length > LONGEST_INDEXED
      ? value.slice(0, LONGEST_INDEXED) + createHash("sha256").update(value).digest("hex")
      : value;
  return text.search(RESERVED) < 0 ? text || "\x01" : text.replace(RESERVED, inOrder);
}

function inOrder(reserved: string): string {
  return `\x01${String.fromCharCode(reserved.charCodeAt(0) + 4)}`;
}

/** An end of a range, which need not be whole or finite. */
export function bound(value: number | string): string {
  if (typeof value === "string") return cell(value);
  return String(Math.ceil(Math.min(Math.max(value, Number.MIN_SAFE_INTEGER), Number.MAX_SAFE_INTEGER)));
}

export function joined(cells: readonly string[]): string {
  return cells.join(SEPARATOR);
}

/** A table of parameters, from `$first` on. Its columns are `given.c0`, `given.c1` and so on. */
export function given(types: readonly Type[], first = 1): string {
  const arrays = types.map(
    (type, index) =>
      `string_to_array($${first + index}, chr(2), chr(3))${type === "integer" ? "::bigint[]" : ""}`,
  );
  return `unnest(${arrays}) given(${types.map((_, index) => `c${index}`)})`;
}
