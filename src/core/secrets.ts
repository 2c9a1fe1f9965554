import { mapStrings } from "./json.ts";

/** One way in which a secret may be written. */
interface Spelling {
  mask: string;
  /** Matches it in text whose characters are bytes. */
  pattern: string;
  /** What the mask stands for. */
  text: string;
}

const SHORTEST_FOR_BASE64 = 8;
const SHORTEST_CUT = 4;

/**
 * Replaces secrets by masks such as `***NAME***`. A mask names its secret, so a stored value or param can be
 * made whole again from the environment without the secret ever being written down.
 */
export class Secrets {
  readonly #spellings: Spelling[];
  readonly #pattern: RegExp;
  readonly #lookalike: RegExp;
  readonly #concealed: RegExp;
  readonly #shortest: number;
  readonly #longest: number;
  readonly #multiline: boolean;

  constructor(secrets: Readonly<Record<string, string>>) {
    const entries = Object.entries(secrets).sort(([, a], [, b]) => b.length - a.length);
    this.#spellings = entries.flatMap(([name, secret]) => spellingsOf(name, secret));
    this.#pattern = new RegExp(this.#spellings.map(({ pattern }) => `(${pattern})`).join("|"), "g");
    const names = entries.map(([name]) => name).sort((a, b) => b.length - a.length);
    const opening = `\\*{3}(?:${names.map((name) => name.replace(/\W/g, (it) => `[\\${it}]`)).join("|")})`;
    this.#lookalike = new RegExp(opening, "g");
    this.#concealed = new RegExp(`${opening}(?:\\\\|(?::[\\w.]+)?\\*{3})`, "g");
    this.#shortest = Math.min(...entries.map(([, secret]) => secret.length));
    this.#longest = Math.max(0, ...entries.map(([, secret]) => Buffer.byteLength(secret) * 6));
    this.#multiline = entries.some(([, secret]) => secret.includes("\n"));
  }

  /** For text that is only ever shown. Never give it kenpin's own words or digests: a short secret may be in them. */
  mask<Text extends string | null | undefined>(text: Text): Text {
    if (this.#spellings.length === 0 || typeof text !== "string") return text;
    const masked = this.#maskText(text);
    if (!masked.includes("…")) return masked as Text;
    const [last = "", ...cut] = masked.split("…").reverse();
    return [...cut.reverse().map((part) => this.#maskCutEnd(part)), last].join("…") as Text;
  }

  maskStop<Stop extends { reason: string } | undefined>(stop: Stop): Stop {
    const reason = this.mask(stop?.reason);
    return reason === stop?.reason ? stop : { ...stop, reason };
  }

  /** For a job's data, which `reveal` makes whole again. Text that only looks like a mask stays that text. */
  conceal<T>(value: T): T {
    if (this.#spellings.length === 0) return value;
    return mapStrings(value, (text) => this.#maskText(text.replace(this.#lookalike, "$&\\")));
  }

  reveal<T>(value: T): T {
    if (this.#spellings.length === 0) return value;
    const meaningOf = (found: string) =>
      found.endsWith("\\")
        ? found.slice(0, -1)
        : (this.#spellings.find(({ mask }) => mask === found)?.text ?? found);
    return mapStrings(value, (text) => text.replace(this.#concealed, meaningOf));
  }

  #maskText(text: string): string {
    // On PostgreSQL every job has a secret, and nearly all of its text has none.
    if (Buffer.byteLength(text) < this.#shortest) return text;
    const bytes = asBytes(text);
    if (bytes.search(this.#pattern) < 0) return text;
    const { masked } = this.#maskUpTo(bytes, bytes.length);
    return masked === bytes ? text : Buffer.from(masked, "latin1").toString();
  }

  // An excerpt may have been cut in the middle of a secret.
  #maskCutEnd(part: string): string {
    for (const { mask, text } of this.#spellings) {
      for (let length = Math.min(text.length, part.length); length >= SHORTEST_CUT; length--) {
        if (part.endsWith(text.slice(0, length))) return part.slice(0, -length) + mask;
      }
    }
    return part;
  }

  /** Masks a stream, holding back only what could be the start of a secret. Call it with no chunk at the end. */
  stream(): (chunk?: Buffer) => Buffer {
    if (this.#spellings.length === 0) return (chunk) => chunk ?? Buffer.alloc(0);
    let held = "";
    return (chunk) => {
      const bytes = held + (chunk?.toString("latin1") ?? "");
      const lineEnd = this.#multiline ? 0 : bytes.lastIndexOf("\n") + 1;
      const safe = chunk ? Math.max(lineEnd, bytes.length - this.#longest) : bytes.length;
      const { masked, end } = this.#maskUpTo(bytes, safe);
      held = bytes.slice(end);
      return Buffer.from(masked, "latin1");
    };
  }

  /** Masks every secret that starts before `limit`, and says how far that took it. */
  #maskUpTo(bytes: string, limit: number): { masked: string; end: number } {
    let masked = "";
    let done = 0;
    for (const match of bytes.matchAll(this.#pattern)) {
      if (match.index >= limit) break;
      const spelling = this.#spellings.find((_, index) => match[index + 1] !== undefined);
      masked += bytes.slice(done, match.index) + asBytes(spelling?.mask ?? "");
      done = match.index + match[0].length;
    }
    const end = Math.max(done, limit);
    return { masked: masked + bytes.slice(done, end), end };
  }
}

export const NO_SECRETS = new Secrets({});

function asBytes(text: string): string {
  return Buffer.from(text).toString("latin1");
}

function hexOf(byte: string): string {
  return byte.charCodeAt(0).toString(16).padStart(2, "0");
}

function anyCase(hex: string): string {
  return hex.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
}

function literally(text: string): string {
  return [...asBytes(text)].map((byte) => `\\x${hexOf(byte)}`).join("");
}

// Encoders disagree on which characters to escape and on the case of hex digits.
function urlEncoded(text: string): string {
  const eitherWay = (byte: string) =>
    `(?:%${anyCase(hexOf(byte))}|\\x${hexOf(byte)}${byte === " " ? "|\\+" : ""})`;
  return [...asBytes(text)].map(eitherWay).join("");
}

// PHP escapes a slash, Go an ampersand, and Python all but ASCII.
function jsonEscaped(text: string): string {
  const eitherWay = (character: string) => {
    if (/\w/.test(character)) return character;
    const units = character.split("").map((unit) => `\\\\u${anyCase(hexOf(unit).padStart(4, "0"))}`);
    const plain = character === "/" ? "\\\\?/" : literally(JSON.stringify(character).slice(1, -1));
    return `(?:${units.join("")}|${plain})`;
  };
  return [...text].map(eitherWay).join("");
}

// Inside a longer base64 text, such as a Basic header, a secret has one spelling for each alignment.
function base64Cores(secret: string): string[] {
  const length = Buffer.byteLength(secret);
  if (length < SHORTEST_FOR_BASE64) return [];
  return [0, 1, 2].map((shift) =>
    Buffer.from(" ".repeat(shift) + secret)
      .toString("base64")
      .slice(Math.ceil((shift * 4) / 3), Math.floor(((shift + length) * 4) / 3)),
  );
}

function spellingsOf(name: string, secret: string): Spelling[] {
  const exact = (suffix: string, text: string) => ({
    mask: `***${name}${suffix}***`,
    pattern: literally(text),
    text,
  });
  const json = JSON.stringify(secret).slice(1, -1);
  return [
    exact("", secret),
    { mask: `***${name}:url***`, pattern: urlEncoded(secret), text: encodeURIComponent(secret) },
    ...(json === secret ? [] : [exact(":json", json)]),
    { mask: `***${name}:php***`, pattern: jsonEscaped(secret), text: json.replaceAll("/", "\\/") },
    ...base64Cores(secret).map((core, shift) => exact(`:base64.${shift}`, core)),
  ];
}
