import { chmodSync, existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, resolve, sep } from "node:path";
import { messageOf, UsageError } from "../core/errors.ts";
import { folderName } from "../core/names.ts";
import { syncFolder } from "./files.ts";
import { syncerOf } from "./synced.ts";

/** The folder that holds all of kenpin's state. */
export class Home {
  readonly path: string;
  readonly #runs: string;
  readonly #runsOf = new Map<string, string>();

  constructor(path?: string) {
    this.path = path === undefined ? usualHome() : resolve(path);
    this.#runs = join(this.path, "runs");
  }

  get database(): string {
    return join(this.path, "kenpin.db");
  }

  /** Present once the home keeps its state in PostgreSQL. */
  get membership(): string {
    return join(this.path, "store.json");
  }

  get owners(): string {
    return join(this.path, "owners");
  }

  get schedulerLog(): string {
    return join(this.path, "scheduler.log");
  }

  scratchOf(owner: string): string {
    return join(this.path, "tmp", owner);
  }

  runsOf(job: string): string {
    let folder = this.#runsOf.get(job);
    if (folder === undefined) {
      folder = `${this.#runs}${sep}${folderName(job)}`;
      this.#runsOf.set(job, folder);
    }
    return folder;
  }

  folderOf(run: { job: string; id: string }): string {
    return `${this.runsOf(run.job)}${sep}${run.id}`;
  }

  create(): void {
    const syncer = syncerOf(this.path);
    if (syncer) {
      throw new UsageError(
        `${this.path} is synced by ${syncer}, which would corrupt the store and copy its locks. Set KENPIN_HOME ` +
          "to a folder that is not synced, and move any existing home there. Job files may stay in synced folders.",
      );
    }
    if (existsSync(this.owners)) return;
    try {
      // A folder that holds other things is not ours to close, so each of ours is closed by itself too.
      if (existsSync(this.path) && readdirSync(this.path).length === 0) chmodSync(this.path, 0o700);
      mkdirSync(this.#runs, { recursive: true, mode: 0o700 });
      // Only if it is new: closing a descriptor of an open database would drop this process's locks on it.
      if (!existsSync(this.database)) writeFileSync(this.database, "", { flag: "a", mode: 0o600 });
      mkdirSync(this.owners, { recursive: true, mode: 0o700 });
      syncFolder(dirname(this.path));
    } catch (error) {
      throw new UsageError(
        `Cannot make ${this.path}: ${messageOf(error)}. Set KENPIN_HOME to a writable folder.`,
      );
    }
  }
}

function usualHome(): string {
  const given = process.env.KENPIN_HOME;
  if (!given) return join(homedir(), ".kenpin");
  if (isAbsolute(given)) return resolve(given);
  // A crontab does not expand `~`.
  if (/^~[/\\]/.test(given)) return join(homedir(), given.slice(2));
  throw new UsageError(
    `KENPIN_HOME is "${given}", which would be another folder in each working directory. Give an absolute path.`,
  );
}
