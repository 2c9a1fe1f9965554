import { formatDuration, toMs } from "../../core/duration.ts";
import { isSent, nextMove, outdatedBy, type Situation, type StoredReceipt } from "../../core/effect.ts";
import { messageOf } from "../../core/errors.ts";
import { CUT_SHORT, type Ending, ending, StopError } from "../../core/outcomes.ts";
import type { AwakeTime, LedgerRow } from "../../core/rows.ts";
import {
  beginSend,
  changeEntry,
  endSend,
  type Intent,
  recordFound,
  type SendEnding,
} from "../../store/commands/ledger.ts";
import { get } from "../../store/store.ts";
import { awakeNow, pause } from "../../system/clock.ts";
import { recoverFrom } from "../recover.ts";
import { awaitApproval } from "../steps/approval.ts";
import type { Attempt } from "../steps/attempt.ts";
import { Halted, type Step, type Verdict } from "../steps/step.ts";
import { limitOf, refusalAhead } from "./proposal.ts";
import type { EffectWork, Sent } from "./work.ts";

// A lookup changes nothing and all else waits on it, so it gets a second try even without `retry`.
const LOOKUP_PAUSES = [500];
const IN_GAP =
  "The store was restored from a backup, and knows nothing of sends since (see `kenpin restore --help`).";
const HOW_TO_RESOLVE =
  "Look for it, then resolve it as --sent (with --id, and --url if it has one) or --not-sent.";

/** One call's efforts to get an effect into the state `sent`. */
export class Delivery {
  readonly step: Step;
  readonly work: EffectWork;
  readonly intent: Intent;
  /** The key as the receiver knows it. The ledger's has its secrets masked. */
  readonly key: string;
  metrics: Record<string, number> | undefined;
  /** Set if the folder holds the files of a send in this call that gave a receipt. */
  fresh: { inspected?: Verdict } | undefined;
  #sends = 0;
  #last: Sent | undefined;
  #firstSeenDead: { revision: number; at: AwakeTime } | undefined;

  constructor(step: Step, work: EffectWork, intent: Intent) {
    this.step = step;
    this.work = work;
    this.intent = intent;
    this.key = step.run.setting.secrets.reveal(intent.key);
  }

  /** Resolves to undefined once it is sent. `unfit` forbids a send, but not a lookup. */
  async deliver(known: LedgerRow | undefined, unfit: string | undefined): Promise<Ending | undefined> {
    const { run } = this.step;
    const { settle, idempotent = false } = this.work.rules;
    const settleMs = settle === undefined ? undefined : toMs(settle);
    let pauseOwed = 0;
    for (let entry = known; !isSent(entry); entry = await this.#reload()) {
      if (run.isInterrupted) return CUT_SHORT;
      if (entry?.sender && (await recoverFrom(run.caller.session, entry.sender, entry))) continue;
      // After a send that surely did not leave there is nothing to look for until the next one is due.
      const isDue = pauseOwed === 0 && this.#hasSendLeft();
      const deadForMs = this.#deadFor(entry);
      const { lookup, receipt, doubt, hold } =
        isDue || entry?.state === "unknown" ? await this.#lookUp() : NO_LOOKUP;
      if (receipt) {
        run.ledger.note(await run.journal.apply(recordFound(run.journal.lease, this.intent, receipt)));
        this.step.note("The lookup found it, so it is not sent again.");
        return undefined;
      }
      if (run.isInterrupted) return CUT_SHORT;
      const move = nextMove({
        entry,
        lookup,
        deadForMs,
        settleMs,
        idempotent,
        sendsLeft: Number(this.#hasSendLeft()),
      });
      if (hold && entry?.state !== "unknown") return hold;
      if (move.kind === "stop") return this.#stopFor(entry, doubt ? `${move.why} (${doubt})` : move.why);
      if (move.kind === "wait" || pauseOwed > 0) {
        await this.#wait(move.kind === "wait" ? move.ms : 0, pauseOwed);
        pauseOwed = 0;
        continue;
      }
      // A receiver that drops repeats would keep the old content, and the run would report the new as sent.
      const stale = entry && !move.provenAbsent ? this.outdated(entry) : undefined;
      const refusal =
        stale ??
        (unfit ? ending("CHECK_FAILED", unfit) : ((await this.#objection()) ?? awaitApproval(this.step)));
      if (refusal) return refusal;
      const sends = this.#sends;
      const refused = await this.#send(entry);
      if (refused) return refused;
      if (this.#sends > sends) pauseOwed = this.#nextPause() ?? 0;
    }
    return undefined;
  }

  /** The stop for an entry that was made from other files than the run now holds, unless that is accepted. */
  outdated(entry: LedgerRow): Ending | undefined {
    const { step, intent } = this;
    const { digest } = intent.basis;
    const stop = outdatedBy(entry, intent.basis);
    if (!stop || (step.row.outdated?.accepted && step.row.outdated.digest === digest)) return undefined;
    step.row = { ...step.row, outdated: { digest, accepted: false } };
    step.run.ledger.outdated ??= {
      ...stop,
      step: step.name,
      reason: `It waits, because ${step.name} is outdated.`,
    };
    return { ...stop, step: step.name };
  }

  /** Tries a lookup or a read-back until it gives an answer. */
  async read<T>(
    what: "lookup" | "read-back",
    read: (attempt: Attempt) => Promise<T>,
  ): Promise<{ answer: T } | { doubt: string; stop?: Ending }> {
    const { step } = this;
    const pauses = step.pauses.length === 0 && what === "lookup" ? LOOKUP_PAUSES : step.pauses;
    for (let tries = 0; ; tries++) {
      const outcome = await step.timed((attempt) =>
        read(attempt).then(
          (answer) => (attempt.cut ? { doubt: attempt.cut.reason } : { answer }),
          (error: unknown) => ({
            doubt: attempt.cut?.reason ?? messageOf(error),
            stop: error instanceof StopError ? error.stop : undefined,
          }),
        ),
      );
      const ms = step.pauseAfter(tries + 1, "stop" in outcome ? outcome.stop : undefined, pauses);
      if (!("doubt" in outcome) || ms === undefined || step.run.isInterrupted) return outcome;
      step.note(`The ${what} failed: ${outcome.doubt} Trying again in ${formatDuration(ms)}.`);
      await pause(ms, step.run.signal);
    }
  }

  #hasSendLeft(): boolean {
    if (!this.step.run.maySend || this.step.run.halt) return false;
    return this.#sends === 0 || this.#nextPause() !== undefined;
  }

  #nextPause(): number | undefined {
    return this.step.pauseAfter(this.#sends, this.#last?.kind === "not_sent" ? this.#last.stop : undefined);
  }

  async #reload(): Promise<LedgerRow | undefined> {
    const { ledger, caller } = this.step.run;
    return ledger.note((await caller.session.store.query({ entry: get("ledger", this.intent) })).entry);
  }

  // A death that was noted on another clock, as before a reboot, is counted from when this call first saw it.
  #deadFor(entry: LedgerRow | undefined): number {
    if (entry?.state !== "unknown" || entry.sender) return 0;
    const now = awakeNow();
    if (entry.senderEnded?.clock === now.clock) return now.ms - entry.senderEnded.ms;
    if (this.#firstSeenDead?.revision !== entry.revision)
      this.#firstSeenDead = { revision: entry.revision, at: now };
    return now.ms - this.#firstSeenDead.at.ms;
  }

  async #lookUp(): Promise<Looked> {
    const { lookup } = this.work;
    if (!lookup) return NO_LOOKUP;
    const outcome = await this.read("lookup", (attempt) => lookup(attempt, this.key));
    if ("doubt" in outcome) {
      const hold = outcome.stop?.outcome === "held" ? outcome.stop : undefined;
      return { lookup: "unsure", doubt: outcome.doubt.replace(/\.$/, ""), hold };
    }
    return { lookup: "absent", receipt: outcome.answer ? this.#concealed(outcome.answer) : undefined };
  }

  async #wait(settleMs: number, retryMs: number): Promise<void> {
    const ms = Math.max(settleMs, retryMs);
    const why = settleMs > retryMs ? "Not found yet. Looking again" : `${this.#lastWords()} Trying again`;
    if (ms >= 10) this.step.note(`${why} in ${formatDuration(ms)}.`.trim());
    await pause(Math.ceil(ms), this.step.run.signal);
  }

  #lastWords(): string {
    const last = this.#last;
    if (!last || last.kind === "sent") return "";
    return last.kind === "not_sent" ? last.stop.reason : last.reason;
  }

  #stopFor(entry: LedgerRow | undefined, why: string): Ending {
    if (entry?.state === "unknown") {
      const what =
        this.#lastWords() ||
        (entry.inGap ? IN_GAP : `Run ${entry.runId} began to send it, and no receipt came back.`);
      return ending(
        "EFFECT_UNKNOWN",
        `${what.replace(/\.?$/, ".")} It may have arrived, and is not sent again: ${why}. ${HOW_TO_RESOLVE}`,
      );
    }
    if (this.#last?.kind === "not_sent" && !this.#hasSendLeft()) return this.#last.stop;
    if (this.step.run.halt) throw new Halted();
    return ending("COMMAND_FAILED", `Nothing was sent: ${why}.`);
  }

  /** What the rest of the run has against a send. */
  async #objection(): Promise<Ending | undefined> {
    const { run, name } = this.step;
    // Steps that were started together with this one get their turn to claim their entries.
    if (run.ledger.objection()) await new Promise(setImmediate);
    const objection = run.ledger.objection();
    if (objection) run.pass.defer(name);
    return objection ?? (run.ledger.anyBegun ? undefined : refusalAhead(run, name));
  }

  async #send(before: LedgerRow | undefined): Promise<Ending | undefined> {
    const { step, work } = this;
    const { journal, ledger, caller } = step.run;
    const refusal = await work.beforeSend?.();
    if (refusal) return refusal;
    step.mayStart(true);
    const row = step.nextRow();
    const intent = { ...this.intent, limit: limitOf(step.run, work.rules) };
    const admission = await journal.apply(beginSend(journal.lease, intent, before?.revision ?? 0, row));
    if (admission.kind !== "admitted") return admission.kind === "refused" ? admission.refusal : undefined;
    const begun = ledger.note(admission.entry);
    step.row = row;
    journal.rows.set(row.name, row);
    step.run.seals.watch(row.name, undefined);
    this.#sends++;
    const sent = await step.timed((attempt) =>
      work
        .send(attempt, this.key, () => journal.apply(changeEntry(begun, () => ({ exitedZero: true }))))
        .catch((error: unknown): Sent => ({ kind: "unknown", reason: messageOf(error), exitedZero: false })),
    );
    this.#last = sent;
    this.metrics = sent.metrics;
    const recordOf = (end: Sent) => endSend(begun, this.#endingOf(end, before), awakeNow());
    if (sent.kind === "running") {
      step.run.stragglers.push(
        sent.later
          .then((end) => caller.session.store.apply(recordOf(end)))
          // The entry then stays unknown, and loses its sender once all of the run's stragglers have ended.
          .catch(() => {}),
      );
      return undefined;
    }
    // Even a run that can write nothing else, as when it has changed hands, must record how its send ended.
    ledger.note(await (journal.fault ? caller.session.store : journal).apply(recordOf(sent)));
    if (sent.kind === "sent") this.fresh = { inspected: sent.inspected };
    return undefined;
  }

  #endingOf(sent: Sent, before: LedgerRow | undefined): SendEnding {
    if (sent.kind === "not_sent") return { kind: "not_sent", before };
    if (sent.kind === "running") return { kind: "unknown", exitedZero: false };
    if (sent.kind === "unknown") {
      const flaw = this.step.run.setting.secrets.maskStop(sent.flaw ?? this.#changedWhileSending());
      return { kind: "unknown", exitedZero: sent.exitedZero, flaw };
    }
    const { receipt, fields: value } = sent;
    const flaw = sent.flaw ?? sent.inspected?.stop ?? this.#changedWhileSending();
    const unchecked = this.work.hasChecks && !sent.inspected && !flaw ? (true as const) : undefined;
    const { secrets } = this.step.run.setting;
    const more = { value: secrets.conceal(value), flaw: secrets.maskStop(flaw), unchecked };
    return { kind: "sent", receipt: this.#concealed(receipt), more };
  }

  #changedWhileSending(): Ending | undefined {
    const broken = this.step.brokenSeal();
    return (
      broken && { ...broken, step: undefined, reason: `It may have read a changed file: ${broken.reason}` }
    );
  }

  #concealed({ id, url }: StoredReceipt): StoredReceipt {
    const { secrets } = this.step.run.setting;
    return { id: secrets.conceal(id), url: secrets.conceal(url) };
  }

  receiptOf({ id, url }: LedgerRow): StoredReceipt {
    const { secrets } = this.step.run.setting;
    return { id: secrets.reveal(id), url: secrets.reveal(url) };
  }
}

interface Looked {
  lookup: Situation["lookup"];
  receipt?: StoredReceipt;
  doubt?: string;
  /** The lookup was turned away for a reason that holds the step, such as an expired login. */
  hold?: Ending;
}

const NO_LOOKUP: Looked = { lookup: "none" };
