import { digest } from "./hash.ts";

const LONGEST_NAME = 200;
const LONGEST_FOLDER_BYTES = 120;
const UNSAFE_IN_FOLDER = /[\\/:*?"<>|%]|^[._]|[. ]$/g;
const CONTROL = /[^ -~\xa0-\uffff]/;
const RESERVED_FOLDER = /^(?:state\.json$|(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))/i;

/** Why a text cannot name a job, step or lock, or undefined if it can. */
export function nameProblem(name: unknown): string | undefined {
  if (typeof name !== "string" || name.trim() === "") return "a name must be text, and not empty";
  if (name.length > LONGEST_NAME) return `a name has at most ${LONGEST_NAME} characters`;
  if (CONTROL.test(name)) return "a name cannot hold a line break or another control character";
  if (name[0] === "_" || name[0] === "-") return "a name cannot start with _ or -";
  return undefined;
}

export function isJobModule(path: string): boolean {
  return /\.[cm]?[jt]s$/i.test(path);
}

/** One folder name that is valid on every system and cannot collide with kenpin's own files. */
export function folderName(name: string): string {
  const escaped = (character: string) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
  let folder = name.replace(UNSAFE_IN_FOLDER, escaped);
  if (RESERVED_FOLDER.test(folder)) folder = escaped(folder) + folder.slice(1);
  if (Buffer.byteLength(folder) <= LONGEST_FOLDER_BYTES) return folder;
  return `${[...folder].slice(0, 25).join("")}-${digest(name).slice(0, 12)}`;
}

/** A command line that can be pasted into a shell. */
export function commandLine(...words: readonly string[]): string {
  const quoted = (word: string) =>
    /^[\p{L}\p{N}_./:=@+,-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  return words.map(quoted).join(" ");
}
