import { firstFew } from "../../core/describe.ts";
import { formatDuration, toMs } from "../../core/duration.ts";
import { type Flow, type ItemRow, type RunItem, stockOf } from "../../core/items.ts";
import { commandLine } from "../../core/names.ts";
import { type Ending, ending, isLimit, LOGIN_NEEDED, MOST_REFUSED_LOGINS } from "../../core/outcomes.ts";
import type { RunRecord } from "../../core/record.ts";
import type { Claimant } from "../../store/commands/claim.ts";
import { noteFlow } from "../../store/commands/items.ts";
import type { Blocked } from "../../store/commands/locks.ts";
import { pause, uptimeMs } from "../../system/clock.ts";
import { type Called, callOther, type Errand } from "../call-job.ts";
import { draftRun } from "../identity.ts";
import { lockedOut } from "../locks.ts";
import { type Setting, settingFor } from "../setting.ts";
import { queueNamed } from "./items.ts";
import { Line } from "./line.ts";
import { tellMirror } from "./mirror.ts";
import { flowOf, type QueueRules } from "./rules.ts";
import { Shift } from "./shift.ts";
import { respellStatuses } from "./spelling.ts";
import { setAsideIfSpoilt } from "./stock.ts";

const LONGEST_WAITED_OUT_MS = 60_000;
const SLOT_POLL_MS = 50;
const PROGRESS_EVERY_MS = 2000;

/** One call of a queue job. `most` takes the place of the job's own `take`. */
export function takeItems(errand: Errand, most?: number): Promise<Called> {
  const taker = new Taker(errand, most);
  return taker.shift.work(taker.rules.name, taker.flow.from, () => taker.work());
}

class Taker {
  readonly shift: Shift;
  readonly rules: QueueRules;
  readonly flow: Flow;
  readonly #errand: Errand;
  readonly #claimant: Claimant;
  readonly #intervalMs: number;
  /** A queue that is empty has simply been drained. */
  readonly #isDrain: boolean;
  #setting: Setting;
  /** Items that this call may still take. */
  #left: number;
  #taken = 0;
  #refusedLogins = 0;
  #hasHadSlot = false;
  #isHeld = false;
  /** What kept it from starting the next run. */
  #stop: Ending | undefined;
  #progressAt = uptimeMs();

  constructor(errand: Errand, most: number | undefined) {
    this.#errand = errand;
    this.#setting = errand.setting;
    // A drain reports only how many runs ended in each way.
    this.shift = new Shift(errand, most === undefined ? undefined : 0);
    this.rules = errand.setting.queue as QueueRules;
    this.flow = flowOf(this.rules);
    this.#claimant = errand.caller.claimant(errand.setting);
    this.#intervalMs = toMs(this.rules.minInterval ?? 0);
    this.#isDrain = most !== undefined;
    this.#left = most ?? (this.rules.take === "all" ? Number.POSITIVE_INFINITY : (this.rules.take ?? 1));
  }

  async work(): Promise<undefined> {
    const { shift, rules, flow } = this;
    const { caller, subject, setting } = this.#errand;
    const { store } = caller.session;
    if (subject.mode === "live") {
      const mirrored = rules.onStatus ? true : undefined;
      await store.apply(noteFlow(rules.name, subject.job, { ...flow, mirrored }));
      await respellStatuses(caller.session, rules.name, flow);
    }
    await tellMirror(caller, setting);
    const dropped = rules.files
      ? await (await import("./drop-folder.ts")).collectFiles(shift, rules, flow)
      : [];
    const hasBadFile = shift.last !== undefined;
    const { worked, finished } = await shift.pickUpEarlier();
    this.#count(worked);
    const line = new Line(store, rules.name, flow.from, dropped);
    if (
      subject.mode === "live" &&
      this.#left === Number.POSITIVE_INFINITY &&
      caller.concurrency > 1 &&
      !this.#intervalMs
    )
      line.share(2 * caller.concurrency);
    await this.#workThrough(line);
    if (this.#taken === 0 && !this.#isHeld && !caller.isStopped && rules.refill) {
      const refilled = await callOther(this.#errand, rules.refill);
      for (const record of refilled ? [...refilled.others, refilled.own] : []) shift.note(record);
      await this.#workThrough(new Line(store, rules.name, flow.from));
    }
    // Having done a share of the work, a call that finds nothing more due has done all that it should.
    const isIdle = this.#taken + finished === 0 && !hasBadFile && (this.#stop !== undefined || !this.#isHeld);
    if (isIdle || !shift.last || this.#stop?.outcome === "locked")
      await shift.stop(this.#stop ?? (await this.#empty()));
    await tellMirror(caller, setting);
  }

  #count(items: number): void {
    this.#taken += items;
    this.#left -= items;
  }

  async #empty(): Promise<Ending> {
    const { caller } = this.#errand;
    const { name, empty, files } = this.rules;
    if (caller.isStopped) return ending("INTERRUPTED", "kenpin was stopped before it took an item.");
    // Naming the others shows up a status that is only spelt differently.
    const others = Object.entries((await queueNamed(caller.session, name))?.counts ?? {})
      .filter(([, count]) => count > 0)
      .map(([status, count]) => `${count} ${status}`);
    const has = others.length > 0 ? ` It has: ${firstFew(others)}` : "";
    return {
      ...ending(
        "CLEAN_HOLD_NO_CANDIDATE",
        `The queue ${name} has no item with the status ${this.flow.from}.${has}`,
      ),
      ...(!files && { next: commandLine("kenpin", "items", "stats", name) }),
      rc: empty === "ok" || this.#isDrain ? 0 : undefined,
    };
  }

  #workThrough(line: Line): Promise<void> {
    return new Promise((resolve, reject) => {
      const faults: unknown[] = [];
      let workers = 1;
      const leave = () => {
        if (--workers > 0) return;
        if (faults.length > 0) reject(faults[0]);
        else resolve();
      };
      const fail = (error: unknown) => {
        this.#isHeld = true;
        faults.push(error);
        leave();
      };
      const hire = () => {
        workers++;
        this.#workUntilRelieved(line, hire).then(leave, fail);
      };
      for (let wanted = Math.min(this.#errand.caller.concurrency, this.#left); wanted > 0; wanted--) hire();
      leave();
    });
  }

  /** Where items run side by side, a success hands its place on at once, so that one commit ends it and takes the next. */
  async #workUntilRelieved(line: Line, hire: () => void): Promise<void> {
    const { caller } = this.#errand;
    let isRelieved = false;
    const relieve = () => {
      isRelieved = true;
      hire();
    };
    const onSuccess = caller.concurrency > 1 && !this.rules.onStatus ? relieve : undefined;
    while (!isRelieved && this.#left > 0 && !this.#isHeld && !caller.isStopped) {
      this.#count(1);
      const item = line.takeReady() ?? (await line.take());
      const record = item && (await this.#workOn(item, onSuccess));
      if (record) this.#note(record);
      if (record?.outcome === "held") line.passOver(item?.key ?? "");
      if (!record || leavesItsPlace(record)) this.#count(-1);
      if (!item) return;
      if (caller.emit && uptimeMs() - this.#progressAt > PROGRESS_EVERY_MS) await this.#tellProgress();
    }
  }

  #note(record: RunRecord): void {
    this.shift.note(record);
    this.#refusedLogins = record.final_status === LOGIN_NEEDED ? this.#refusedLogins + 1 : 0;
    this.#isHeld ||= stopsAll(record) || this.#refusedLogins >= MOST_REFUSED_LOGINS;
  }

  async #tellProgress(): Promise<void> {
    const { caller, subject } = this.#errand;
    this.#progressAt = uptimeMs();
    if (subject.mode === "test") return;
    const left = Math.min(
      this.#left,
      stockOf(await queueNamed(caller.session, this.rules.name), this.flow.from),
    );
    if (left > 0) caller.emit?.({ type: "progress", job: subject.job, taken: this.#taken, left });
  }

  /** Resolves to undefined if the item could not be taken after all. */
  async #workOn(seen: ItemRow, onSuccess?: () => void): Promise<RunRecord | undefined> {
    const { caller, subject } = this.#errand;
    const { queue, key, fields } = seen;
    const result = seen.results?.[subject.job];
    const away = caller.session.cluster && (await caller.session.cluster.holdFor(seen));
    if (away) return caller.withoutRun(subject, away);
    if (seen.madeBy && result === undefined) {
      const spoilt = await setAsideIfSpoilt(this.#errand, seen, this.flow.review);
      if (spoilt) return spoilt;
    }
    const item: RunItem = {
      queue,
      key,
      fields,
      flow: this.flow,
      hasFiles: seen.madeBy || seen.source ? true : undefined,
      paced: this.#intervalMs > 0 ? true : undefined,
    };
    // A done item that is back in line is meant to be worked on. A test always is, since the item may have changed.
    const options =
      subject.mode === "live"
        ? { again: result === "done", take: { seen, intervalMs: this.#intervalMs } }
        : { again: true };
    for (;;) {
      const draft = draftRun(this.#errand, { now: caller.session.store.now(), item });
      if (draft.date !== this.#setting.date)
        this.#setting = await settingFor(caller.job, { ...this.#setting, date: draft.date });
      const claim = await caller.claim(draft, this.#claimant, options);
      if (!claim || claim.kind === "earlier") continue;
      if (claim.kind === "item_gone") return undefined;
      if (claim.kind === "claimed" || claim.kind === "finished" || claim.kind === "elsewhere") {
        this.#hasHadSlot = true;
        return await caller.follow(claim, subject, {
          // A run that is taken up on a later day keeps its own date.
          setting: claim.run.date === draft.date ? this.#setting : await caller.settingOf(claim.run),
          locks: this.#claimant.locks,
          source: seen,
          onSuccess,
        });
      }
      const mayTry = claim.kind === "locked" ? this.#awaitSlot(claim.blocked) : this.#waitOut(claim.ms);
      if (!(await mayTry) || this.#isHeld || caller.isStopped) return undefined;
    }
  }

  /** A job's runs take turns at its locks, so that a call under way does not stop short with items left. */
  async #awaitSlot(blocked: Blocked): Promise<boolean> {
    const { caller } = this.#errand;
    const isTurn = blocked.lock.kind === "job" || caller.session.isSelf(blocked.holder.owner);
    if (!this.#hasHadSlot || !isTurn) return this.#halt(lockedOut(blocked, caller));
    await pause(SLOT_POLL_MS, caller.patience.signal);
    return true;
  }

  async #waitOut(ms: number): Promise<boolean> {
    const { caller } = this.#errand;
    const reason = `The queue ${this.rules.name} gives one item every ${formatDuration(this.#intervalMs)}; the next is due in ${formatDuration(ms)}.`;
    if (ms >= LONGEST_WAITED_OUT_MS) return this.#halt(ending("CLEAN_HOLD_LIMIT", reason));
    if (ms >= 1000) caller.emit?.({ type: "waiting", reason });
    await pause(ms, caller.patience.signal);
    return true;
  }

  #halt(stop: Ending): false {
    this.#isHeld = true;
    this.#stop = stop;
    return false;
  }
}

/** The next item takes the place of one that had no run, and of a duplicate of which nothing went out. */
function leavesItsPlace({ run_id, reused, final_status, last_stage }: RunRecord): boolean {
  const hasActed = last_stage === "operated" || last_stage === "confirmed";
  return run_id === null || reused || (final_status === "DUPLICATE" && !hasActed);
}

/** Whether every other item would meet the same end. */
function stopsAll({ outcome, final_status, inputs }: RunRecord): boolean {
  return outcome === "locked" || isLimit(final_status) || inputs.some(({ ok }) => !ok);
}
