import { formatDuration } from "../../core/duration.ts";
import { messageOf } from "../../core/errors.ts";
import { ending, isRetryable, StopError } from "../../core/outcomes.ts";
import { andThen, type Soon } from "../../core/soon.ts";
import { pause } from "../../system/clock.ts";
import { type Attempt, StillRunning } from "./attempt.ts";
import type { Step, Verdict } from "./step.ts";

export type Work = (attempt: Attempt) => Soon<Verdict>;

/** Tries a plain step's work until it passes or its retries are used up, and then its fallback. */
export function tryUntilPassed(step: Step, work: Work, fallback: Work | undefined): Promise<Verdict> {
  const stragglers = step.run.stragglers.length;
  return open(step).then(() =>
    andThen(attempted(step, work), (verdict) =>
      verdict.stop ? tryAgain(step, verdict, { work, fallback, stragglers }) : verdict,
    ),
  );
}

interface Tries {
  work: Work;
  fallback: Work | undefined;
  /** How many the run had before the first try. */
  stragglers: number;
}

async function tryAgain(
  step: Step,
  failed: Verdict,
  { work, fallback, stragglers }: Tries,
): Promise<Verdict> {
  const { run } = step;
  // Work that is still running must not meet a second copy of itself.
  const mayGoOn = ({ stop }: Verdict) => stop && isRetryable(stop) && run.stragglers.length === stragglers;
  let verdict = failed;
  for (let tries = 1; mayGoOn(verdict); tries++) {
    const ms = step.pauseAfter(tries, verdict.stop);
    if (ms === undefined) break;
    run.folder.setAside(step.row);
    step.note(`${verdict.stop?.reason} Trying again in ${formatDuration(ms)}.`);
    await pause(ms, run.signal);
    verdict = await tryOnce(step, work);
  }
  if (!fallback || !mayGoOn(verdict)) return verdict;
  step.note(`${verdict.stop?.reason} Trying the fallback.`);
  const standIn = await tryOnce(step, fallback);
  const first = verdict.stop?.reason;
  if (standIn.stop && standIn.stop.status !== "FALLBACK_USED") {
    return {
      ...standIn,
      stop: { ...standIn.stop, reason: `${first} The fallback did not pass either: ${standIn.stop.reason}` },
    };
  }
  return {
    ...standIn,
    stop: ending(
      "FALLBACK_USED",
      `${first} The fallback's product is held for review: accept the step to use it, or resume to try the real thing.`,
    ),
  };
}

async function tryOnce(step: Step, work: Work): Promise<Verdict> {
  await open(step);
  return attempted(step, work);
}

function open(step: Step): Promise<void> {
  step.mayStart();
  step.row = step.nextRow();
  return step.run.journal.open(step.row);
}

function attempted(step: Step, work: Work): Soon<Verdict> {
  const played = step.run.caller.job.understudy?.work(step, work) ?? work;
  const attempt = step.newAttempt();
  return andThen(judged(attempt, played), (verdict) => {
    attempt.end();
    const stop = verdict.files || !verdict.stop ? step.brokenSeal() : undefined;
    return stop ? { stop, metrics: verdict.metrics } : verdict;
  });
}

/** Work that throws has failed, and work that was told to stop has not passed, whatever it says. */
export function judged(attempt: Attempt, work: Work): Soon<Verdict> {
  try {
    const verdict = work(attempt);
    return verdict instanceof Promise
      ? verdict.then(
          (it) => unlessCut(attempt, it),
          (error) => thrownIn(attempt, error),
        )
      : unlessCut(attempt, verdict);
  } catch (error) {
    return thrownIn(attempt, error);
  }
}

function unlessCut({ cut }: Attempt, verdict: Verdict): Verdict {
  return cut ? { stop: cut, metrics: verdict.metrics } : verdict;
}

function thrownIn({ cut }: Attempt, error: unknown): Verdict {
  if (!cut)
    return { stop: error instanceof StopError ? error.stop : ending("COMMAND_FAILED", messageOf(error)) };
  if (!(error instanceof StillRunning)) return { stop: cut };
  return {
    stop: { ...cut, reason: `${cut.reason} It ignored its signal, so the job stays locked until it ends.` },
  };
}
