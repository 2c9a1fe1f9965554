export type Outcome =
  "success" | "unverified" | "held" | "needs_review" | "failed" | "locked" | "running" | "skipped";

const OUTCOME_OF = {
  SUCCESS: "success",
  UNVERIFIED: "unverified",
  CLEAN_HOLD_NO_CANDIDATE: "held",
  CLEAN_HOLD_LIMIT: "held",
  CLEAN_HOLD_APPROVAL: "held",
  CLEAN_HOLD_OTHER_HOST: "held",
  EFFECT_UNKNOWN: "needs_review",
  EFFECT_UNCONFIRMED: "needs_review",
  EFFECT_OUTDATED: "needs_review",
  DUPLICATE: "needs_review",
  FALLBACK_USED: "needs_review",
  ARTIFACT_CHANGED: "needs_review",
  INPUT_REJECTED: "failed",
  COMMAND_FAILED: "failed",
  CHECK_FAILED: "failed",
  RESULT_INVALID: "failed",
  TIMED_OUT: "failed",
  INTERRUPTED: "failed",
  CANCELLED: "failed",
  LOCKED: "locked",
} as const satisfies Record<string, Outcome>;

export type Status = keyof typeof OUTCOME_OF;

/** The words with which a connector holds its step, when the receiver refuses the login or asks for a long pause. */
export const LOGIN_NEEDED = "authentication_required";
export const RATE_LIMITED = "rate_limited";

/** In a row. A site locks out a login that keeps failing. */
export const MOST_REFUSED_LOGINS = 3;

export function isLimit(status: string | null): boolean {
  return status === "CLEAN_HOLD_LIMIT" || status === RATE_LIMITED;
}

/** How a step or a run ended, and why. */
export interface Ending {
  outcome: Outcome;
  /** One of kenpin's statuses, or a step's own word. */
  status: string;
  reason: string;
  /** The step that a mending command should name. */
  step?: string;
  /** The mending command to offer, where it is not the usual one for this status. */
  mend?: "resume" | "accept" | "resolve" | "resolve-url" | "redo" | "stale-ok";
  /** What made it a duplicate. */
  duplicate?: "title" | "body";
  /** The next action, where it is not to mend a run. */
  next?: string;
  /** Takes the place of the outcome's exit code, as that of `exec`'s command does. */
  rc?: number;
  /** The receiver asked to be left alone for this long. */
  retryAfterMs?: number;
}

/** An error that says how its step ends, where that may not be a plain failure. */
export class StopError extends Error {
  readonly stop: Ending;

  constructor(stop: Ending) {
    super(stop.reason);
    this.stop = stop;
  }
}

export function ending(status: Status, reason: string, more?: Pick<Ending, "step" | "mend">): Ending {
  return { outcome: OUTCOME_OF[status], status, reason, ...more };
}

export const SUCCESS = ending("SUCCESS", "");

/** What every run and step is recorded as before its work begins. */
export const CUT_SHORT = ending("INTERRUPTED", "kenpin was stopped before the work was done.");

export function isFinished(outcome: Outcome): boolean {
  return outcome === "success" || outcome === "unverified";
}

const WORST_FIRST: readonly Outcome[] = ["failed", "locked", "needs_review", "held", "unverified", "success"];

/** The first of those with the worst outcome. */
export function worstOf<T extends { outcome: Outcome }>(candidates: readonly T[]): T | undefined {
  for (const outcome of WORST_FIRST) {
    const found = candidates.find((candidate) => candidate.outcome === outcome);
    if (found) return found;
  }
  return undefined;
}

export function exitCodeOf(outcome: Outcome): number {
  if (isFinished(outcome)) return 0;
  return outcome === "held" || outcome === "needs_review" ? 2 : 1;
}

/** Whether trying again straight away could help. */
export function isRetryable({ outcome, status }: Ending): boolean {
  return outcome === "failed" && status !== "INTERRUPTED";
}

const STAGES = ["generated", "quality", "operated", "confirmed"] as const;
export type Stage = (typeof STAGES)[number];

export function further(stage: Stage | null, other: Stage | undefined): Stage | null {
  return other && (!stage || STAGES.indexOf(other) > STAGES.indexOf(stage)) ? other : stage;
}
