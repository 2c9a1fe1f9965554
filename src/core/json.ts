export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };
export type JsonObject = { [key: string]: Json };

/** What a value becomes once it has been stored as JSON and read back. */
export type AsJson<T> = T extends { toJSON(): infer Stored }
  ? Stored
  : T extends object
    ? { [Key in keyof T]: AsJson<T[Key]> }
    : T;

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A copy through JSON. Throws on what JSON would silently turn into something else. */
export function toJson(value: unknown): Json | undefined {
  if (value === undefined || typeof value === "string" || typeof value === "boolean") return value;
  // Adding 0 turns -0 into 0, as JSON does.
  if (Number.isFinite(value)) return (value as number) + 0;
  return JSON.parse(JSON.stringify(value, refuseLossy));
}

/** A deep copy, several times faster than `structuredClone`. */
export function copyOf<T extends Json | undefined>(value: T): T {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(copyOf) as T;
  const copy: JsonObject = { ...value };
  for (const key in copy) if (typeof copy[key] === "object") copy[key] = copyOf(copy[key]);
  return copy as T;
}

function refuseLossy(this: Record<string, unknown>, key: string, value: unknown): unknown {
  if (value === null && this[key] instanceof Date) throw new TypeError("an invalid Date is not JSON");
  if (typeof value === "number" && !Number.isFinite(value)) throw new TypeError(`${value} is not JSON`);
  if (typeof value === "function" || typeof value === "symbol") {
    throw new TypeError(`a ${typeof value} is not JSON`);
  }
  if (isObject(value) && Object.prototype.toString.call(value) !== "[object Object]") {
    throw new TypeError(`a ${value.constructor.name} is not JSON`);
  }
  return value;
}

/** JSON text that does not depend on the order in which keys were written. */
export function canonical(value: unknown): string {
  // A list of words, as most identities are, has no keys to sort, and a replacer makes it three times slower.
  if (Array.isArray(value) && value.every((part) => typeof part !== "object")) return JSON.stringify(value);
  return JSON.stringify(value, (_key, part: unknown) => {
    if (part instanceof RegExp) return String(part);
    if (!isObject(part)) return part;
    return Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}

/** Rewrites every string in a JSON value, keys included. */
export function mapStrings<T>(value: T, change: (text: string) => string): T {
  if (typeof value === "string") return change(value) as T;
  if (Array.isArray(value)) return value.map((part) => mapStrings(part, change)) as T;
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(([key, part]) => [change(key), mapStrings(part, change)]);
  return Object.fromEntries(entries) as T;
}

export function listOf<T>(value: T | readonly T[] | undefined): readonly T[] {
  if (value === undefined) return [];
  return Array.isArray(value) ? value : [value as T];
}

/** Only the place: the parser's own message quotes the text, and could show part of a secret. */
export function placeOfJsonError(error: unknown): string {
  const place = /position \d+/.exec(String(error));
  return place ? ` (at ${place[0]})` : "";
}

export function mapValues<From, To>(
  record: Readonly<Record<string, From>>,
  change: (value: From, key: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));
}
