import { stockOf } from "../../core/items.ts";
import { commandLine } from "../../core/names.ts";
import { type Ending, exitCodeOf } from "../../core/outcomes.ts";
import type { RunRecord } from "../../core/record.ts";
import { noteCall } from "../../store/commands/days.ts";
import { type LockWish, releaseLocks, takeLocks } from "../../store/commands/locks.ts";
import { giveUp } from "../../store/commands/runs.ts";
import { find } from "../../store/store.ts";
import { allowSleep, keepAwake } from "../../system/keep-awake.ts";
import { randomHex } from "../../system/owner.ts";
import type { Called, Errand } from "../call-job.ts";
import { lockedOut, outwait } from "../locks.ts";
import { loadRecord } from "../records.ts";
import { abandon, recoverAll } from "../recover.ts";
import { refreshViews } from "../views.ts";
import { queueNamed } from "./items.ts";

const MOST_RESUMES = 3;
/** Its runs may each be too short to ask for themselves. */
const AWAKE_AFTER_MS = 2000;
// A drain of a million items must not keep a million records.
const MOST_RECORDS_KEPT = 1000;

/** One call of a queue or fill job, which may make many runs. */
export class Shift {
  readonly errand: Errand;
  readonly records: RunRecord[] = [];
  last: RunRecord | undefined;
  readonly #mostKept: number;

  constructor(errand: Errand, mostKept = MOST_RECORDS_KEPT) {
    this.errand = errand;
    this.#mostKept = mostKept;
  }

  /** Past a limit, keeps only records that could change the exit code. */
  note(record: RunRecord): RunRecord {
    const { last, records } = this;
    const isNews =
      last &&
      (records.length < this.#mostKept ||
        (exitCodeOf(last.outcome) !== 0 && !records.some(({ outcome }) => outcome === last.outcome)));
    if (isNews) records.push(last);
    this.last = record;
    return record;
  }

  /** Notes a stop that has no run. Unless it says otherwise, the next action is another call. */
  async stop(stop: Ending): Promise<undefined> {
    const { caller, subject } = this.errand;
    const next = stop.outcome === "locked" ? undefined : commandLine("kenpin", "run", subject.job);
    this.note(await caller.withoutRun(subject, { next, ...stop }));
  }

  /** Holds the job from the first run to the last, so that a second call cannot slip in between two. */
  async work(queue: string, status: string, work: () => Promise<Called | undefined>): Promise<Called> {
    const { caller, subject } = this.errand;
    const { store, owner } = caller.session;
    const locks: LockWish[] = [
      { kind: "call", name: subject.job, capacity: caller.job.fill ? 1 : (caller.job.concurrency ?? 1) },
    ];
    const holder = { owner: owner.id, job: subject.job, seq: 0, runId: `call-${randomHex(8)}` };
    for (;;) {
      const blocked = await store.apply(takeLocks(locks, holder, []));
      if (!blocked) break;
      if (await outwait(caller, blocked, locks, caller.patience)) continue;
      return { own: await caller.withoutRun(subject, lockedOut(blocked, caller)), others: [] };
    }
    const stock = async () => stockOf(await queueNamed(caller.session, queue), status);
    const noteStock = async (when: "stockBefore" | "stockAfter") =>
      subject.mode === "live" && store.apply(noteCall(subject.job, caller.today, { [when]: await stock() }));
    const staysAwake = caller.job.keepAwake !== false;
    if (staysAwake) keepAwake(AWAKE_AFTER_MS);
    try {
      await recoverAll(caller.session);
      await noteStock("stockBefore");
      const called = await work();
      await noteStock("stockAfter");
      return called ?? { own: this.last as RunRecord, others: this.records };
    } finally {
      if (staysAwake) allowSleep();
      await store.apply(releaseLocks(locks, holder)).catch(() => abandon(caller.session, holder));
    }
  }

  /** Takes earlier runs further. `worked` counts those that took more than a lookup or a read. */
  async pickUpEarlier(): Promise<{ worked: number; finished: number }> {
    const tally = { worked: 0, finished: 0 };
    const { caller, subject } = this.errand;
    const { store } = caller.session;
    if (subject.mode === "test") return tally;
    const { carried } = await store.query({
      carried: find("runs", { job: subject.job, carry: 1 }, { upBy: "seq" }),
    });
    for (const run of carried) {
      if (run.owner !== null || caller.session.cluster?.isOutOfReach(run) || caller.isStopped) continue;
      const wasCutShort = run.ending.status === "INTERRUPTED";
      if (wasCutShort && (run.interruptions ?? 0) >= MOST_RESUMES) {
        await store.apply(
          giveUp(run, `It was interrupted ${MOST_RESUMES + 1} times, and is not resumed again by itself.`),
        );
        this.note(caller.ended(await refreshViews(caller.session, run)));
        continue;
      }
      const before = await loadRecord(caller.session, run);
      const record = this.note(await caller.pickUp(run));
      if (wasCutShort || attemptsIn(record) > attemptsIn(before)) tally.worked++;
      if (record.outcome === "success") tally.finished++;
    }
    return tally;
  }
}

function attemptsIn({ steps }: RunRecord): number {
  return steps.reduce((sum, { attempts }) => sum + attempts, 0);
}
