import type { AlertRow, Watch } from "../../core/alerts/state.ts";
import { messageOf } from "../../core/errors.ts";
import { isFinished, type Outcome } from "../../core/outcomes.ts";
import { find } from "../../store/store.ts";
import { uptimeMs } from "../../system/clock.ts";
import type { JobDefinition } from "../definition.ts";
import type { Listener } from "../events.ts";
import type { Session } from "../session.ts";
import type { Post } from "./post.ts";

const LOOK_EVERY_MS = 50_000;
const PROCESS = `${process.pid}@${Date.now()}`;

/**
 * What a process has to see to once its locks are free. All that a successful call pays for it is one read,
 * about once a minute.
 */
export class Desk {
  /** Without one, alerts are raised and left for another process to send. */
  post: Post | undefined;
  /** Something in this process has stopped. */
  hasSeenStop = false;
  /** Tells of a trouble with sending. Default: to the latest call's listener. */
  warn = (warning: string): void => this.#emit?.({ type: "warning", warning });
  readonly #session: Session;
  readonly #jobs = new Set<string>();
  #emit: Listener | undefined;
  #calls = 0;
  readonly #turnAt = { call: Number.NEGATIVE_INFINITY, tick: Number.NEGATIVE_INFINITY };
  #work: Promise<void> | undefined;

  constructor(session: Session) {
    this.#session = session;
  }

  /** For a call that begins. Any call also sends what earlier ones could not. */
  watch({ alerts, goal }: JobDefinition, emit: Listener | undefined): Watch {
    this.#emit = emit;
    return { call: `${PROCESS}#${++this.#calls}`, after: alerts?.after, hasGoal: goal !== undefined };
  }

  /** Takes note of a job's state after an ending. A missed goal or a stuck lock may lie behind that. */
  note(job: string, alert: AlertRow | undefined, outcome?: Outcome, hasGoal = false): void {
    if (outcome && !isFinished(outcome)) this.hasSeenStop = true;
    const isSuspect = outcome === "locked" || (hasGoal && outcome !== "success");
    if (isSuspect || alert?.unrouted || alert?.findings) this.#jobs.add(job);
  }

  /** Whether it is time for what is done once a minute, however many calls or ticks there are. */
  takeTurn(whose: "call" | "tick"): boolean {
    const now = uptimeMs();
    if (now - this.#turnAt[whose] < LOOK_EVERY_MS) return false;
    this.#turnAt[whose] = now;
    return true;
  }

  /** Sends what this process has raised. Never rejects, and is undefined if there is plainly nothing to do. */
  clear(): Promise<void> | undefined {
    const isTurn = this.#calls > 0 && this.takeTurn("call");
    if (!isTurn && this.#jobs.size === 0) return undefined;
    // Calls that end together share one round.
    this.#work = (this.#work ?? Promise.resolve())
      .then(() => this.#round(isTurn))
      .catch((error) => this.warn(`Alerts could not be sent: ${messageOf(error)}`));
    return this.#work;
  }

  async #round(isTurn: boolean): Promise<void> {
    const session = this.#session;
    const jobs = [...this.#jobs];
    this.#jobs.clear();
    if (jobs.length > 0) await (await import("./patrol.ts")).patrol(session, { only: jobs });
    else if (!isTurn) return;
    const { waiting } = await session.store.query({ waiting: find("outbox", {}, { limit: 1 }) });
    if (waiting.length > 0)
      await (await import("./dispatch.ts")).dispatch(session, {
        retries: isTurn ? "due" : "none",
        isInHurry: true,
      });
  }
}
