import { createRequire } from "node:module";
import { basename } from "node:path";
import { loadBundle } from "./code-cache.ts";

/** Programs run different parts of the library, so each has its own bytecode. Past this many, they share. */
const SHELVES = 8;

const program = basename(process.argv[1] ?? "");
const shelf = Buffer.from(program).reduce((sum, byte) => (sum * 31 + byte) % 65_521, 0) % SHELVES;
const use = `${process.env.KENPIN_DATABASE_URL ? "postgres" : "library"}${shelf}`;

/** The build adds an export for each of the bundle's names. */
export default loadBundle(import.meta.dirname, "library.cjs", createRequire(import.meta.url), use);
