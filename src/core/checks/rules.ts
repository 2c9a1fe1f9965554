/** What is expected of the elements that a selector finds: their text, attributes, or (`true`) just one. */
export type HtmlExpectation = true | string | Readonly<Record<string, string>>;

/** What a file, or a page that is read back, must hold. It must always be more than white space. */
export interface ContentRules {
  minBytes?: number;
  maxBytes?: number;
  /** Characters as a person counts them, without the white space at either end. */
  minChars?: number;
  maxChars?: number;
  minHeadings?: number;
  minCodeBlocks?: number;
  /** Data rows: a CSV or TSV file's header is not one. */
  minRows?: number;
  contains?: string | readonly string[];
  notContains?: string | readonly string[];
  matches?: string | RegExp | readonly (string | RegExp)[];
  /** `true` for any JSON, or a JSON Schema. */
  json?: true | Readonly<Record<string, unknown>>;
  html?: Readonly<Record<string, HtmlExpectation>>;
  /** How the bytes are decoded, such as `shift_jis`. Default UTF-8. */
  encoding?: string;
}

export interface CheckResult {
  /** The file or URL that was checked; null for a check of the whole step. */
  file: string | null;
  /** The rule as a job file spells it, such as `min_chars`. */
  check: string;
  ok: boolean;
  expected: string;
  found: string;
}

/** The result of a step's own `check` function or schema. */
export function ownCheck(ok: boolean, found: string): CheckResult {
  return { file: null, check: "check", ok, expected: "a pass", found };
}

export const OWN_CHECK_PASSED: CheckResult = Object.freeze(ownCheck(true, "passed"));

/** Bytes to check. A chunk may be reused once the next one is asked for. */
export interface Content {
  name: string;
  bytes: number;
  chunks(): Iterable<Uint8Array>;
}
