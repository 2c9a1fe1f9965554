import { setMaxListeners } from "node:events";
import { isAbsolute, posix, relative, sep } from "node:path";
import { CUT_SHORT, type Ending } from "../../core/outcomes.ts";
import { type RunRecord, toRecord } from "../../core/record.ts";
import { isOwnStep, type RunRow, type StepRow } from "../../core/rows.ts";
import { after } from "../../system/clock.ts";
import type { Caller } from "../call.ts";
import { RunLedger } from "../effects/run-ledger.ts";
import { Upstream } from "../effects/upstream.ts";
import type { Onlooker } from "../mending/replay.ts";
import type { FillBrief } from "../queue/rules.ts";
import type { StoredRun } from "../records.ts";
import type { Setting } from "../setting.ts";
import type { Attempt } from "../steps/attempt.ts";
import { pointLatestAt, writeViews } from "../views.ts";
import { RunFolder } from "./folder.ts";
import { Journal } from "./journal.ts";
import { Pass } from "./pass.ts";
import { Seals } from "./seals.ts";
import { SharedFolders } from "./shared-folders.ts";

const VIEW_EVERY_MS = 500;

type Parts = { -readonly [Part in "seals" | "ledger" | "upstream" | "shared"]: Run[Part] | undefined };

/** A run while this process owns it. */
export class Run {
  readonly caller: Caller;
  readonly setting: Setting;
  readonly row: RunRow;
  readonly journal: Journal;
  readonly folder: RunFolder;
  /** Each part is made when it is first asked for. A run without files or effects needs none. */
  readonly inUse: Parts = { seals: undefined, ledger: undefined, upstream: undefined, shared: undefined };
  readonly attempts = new Set<Attempt>();
  /** Functions that outlived their timeout and still run. */
  readonly stragglers: Promise<unknown>[] = [];
  pass = new Pass();
  /** The stops of an earlier pass. Those steps are not tried again in this call. */
  spent: ReadonlyMap<string, Ending> | undefined;
  /** Why no further step may start. */
  halt: Ending | undefined;
  /** False where a send could not be the one that this run meant. */
  maySend = true;
  fill: FillBrief | undefined;
  /** Its steps are declared ahead, as a job file's are. */
  isGraph = false;
  ended = false;
  /** Set where the job is walked only to look at its steps. None of them is performed. */
  onlooker: Onlooker | undefined;
  /** Its call has been stopped, or it has been cancelled. */
  isInterrupted = false;
  #stop: AbortController | undefined;
  #viewTimer: NodeJS.Timeout | undefined;

  constructor(
    caller: Caller,
    setting: Setting,
    { run, steps, entries }: Pick<StoredRun, "run" | "steps"> & Partial<StoredRun>,
    created: boolean,
    path = caller.session.home.folderOf(run),
  ) {
    const { store, owner } = caller.session;
    this.caller = caller;
    this.setting = setting;
    this.row = run;
    this.journal = new Journal(store, { job: run.job, seq: run.seq, owner: owner.id }, steps);
    this.folder = new RunFolder(path, !created, () => {
      if (run.mode === "live") pointLatestAt(this.folder.path);
      this.#keepViews();
    });
    if (entries) this.inUse.ledger = new RunLedger(run.scope, entries, this.upstream);
    for (const { name, files } of steps) this.seals.watch(name, files);
    if (this.folder.exists && run.owner === owner.id) this.#keepViews();
    if (run.owner === owner.id) caller.session.cluster?.departures.follow(this);
  }

  get seals(): Seals {
    this.inUse.seals ??= new Seals(this.folder.path);
    return this.inUse.seals;
  }

  get ledger(): RunLedger {
    this.inUse.ledger ??= new RunLedger(this.row.scope, new Map(), this.upstream);
    return this.inUse.ledger;
  }

  get upstream(): Upstream {
    this.inUse.upstream ??= new Upstream(this.journal.rows);
    return this.inUse.upstream;
  }

  get shared(): SharedFolders {
    this.inUse.shared ??= new SharedFolders(this);
    return this.inUse.shared;
  }

  /** Aborted once it is interrupted. Most runs never wait, and a signal costs as much as a step. */
  get signal(): AbortSignal {
    if (!this.#stop) {
      this.#stop = new AbortController();
      setMaxListeners(0, this.#stop.signal);
      if (this.isInterrupted) this.#stop.abort();
    }
    return this.#stop.signal;
  }

  /** Ends the work under way, and lets no more begin. */
  readonly interrupt = (): void => {
    this.halt ??= CUT_SHORT;
    this.isInterrupted = true;
    this.#stop?.abort();
    for (const attempt of this.attempts) attempt.abort(CUT_SHORT);
  };

  /** A path in the run's folder as seals spell it, if it is a sealed file. */
  sealedPath(given: string): string | undefined {
    const path = posix.normalize(
      (isAbsolute(given) ? relative(this.folder.path, given) : given).replaceAll(sep, "/"),
    );
    return this.seals.has(path) ? path : undefined;
  }

  /** Saves rows that have lost their results, then moves their folders away. */
  async discard(rows: readonly StepRow[], removed: readonly StepRow[] = []): Promise<void> {
    await this.journal.save(rows, removed);
    this.upstream.forget();
    // A `for_each` step makes no attempt of its own: its folder is its elements'.
    const emptied = rows.filter(
      ({ name, files, effect, attempts }) => !files && !effect && (attempts > 0 || !isOwnStep(name)),
    );
    for (const row of [...emptied, ...removed]) {
      this.seals.watch(row.name, undefined);
      this.folder.setAside(row);
    }
  }

  record(row = this.row): RunRecord {
    const dir = this.folder.exists ? this.folder.path : null;
    return toRecord({
      run: row,
      steps: this.journal.rows.values(),
      entryOf: (key) => this.ledger.get(key),
      dir,
    });
  }

  /** After this, no step starts and no view is written behind the final one. */
  end(): void {
    this.ended = true;
    this.caller.session.cluster?.departures.unfollow(this);
    this.journal.onChange = undefined;
    clearTimeout(this.#viewTimer);
  }

  #keepViews(): void {
    let costMs = 0;
    const write = () => {
      const began = performance.now();
      this.#viewTimer = undefined;
      writeViews(this.record());
      costMs = performance.now() - began;
    };
    if (this.ended) return;
    write();
    this.journal.onChange = () => {
      this.#viewTimer ??= after(Math.max(VIEW_EVERY_MS, costMs * 20), write);
    };
  }
}
