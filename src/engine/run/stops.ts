import { get } from "../../store/store.ts";
import type { Session } from "../session.ts";
import type { Run } from "./run.ts";

const POLL_MS = 250;

/** A cancellation comes through the store, so that it may come from any host. One look serves all of a session's runs. */
class Lookout {
  readonly runs = new Set<Run>();
  readonly #session: Session;
  #timer: NodeJS.Timeout | undefined;

  constructor(session: Session) {
    this.#session = session;
  }

  add(run: Run): void {
    this.runs.add(run);
    this.#lookSoon();
  }

  #lookSoon(): void {
    // A look that fails is made again. If the store stays out of reach, the run stops at its next write.
    this.#timer ??= setTimeout(() => this.#look().catch(() => {}), POLL_MS).unref();
  }

  async #look(): Promise<void> {
    const runs = [...this.runs];
    try {
      if (runs.length === 0) return;
      const { rows } = await this.#session.store.query({ rows: runs.map(({ row }) => get("runs", row)) });
      for (const [index, run] of runs.entries()) {
        // A run that another host has taken stops too, but not in mid-send: a late receipt is still wanted.
        const isTaken = rows[index]?.owner !== run.row.owner && !run.ended && !run.inUse.ledger?.hasUnknown();
        if (isTaken || rows[index]?.ending.status === "CANCELLED") run.interrupt();
      }
    } finally {
      this.#timer = undefined;
      if (this.runs.size > 0) this.#lookSoon();
    }
  }
}

const lookouts = new WeakMap<Session, Lookout>();

function lookoutOf(session: Session): Lookout {
  let lookout = lookouts.get(session);
  if (!lookout) {
    lookout = new Lookout(session);
    lookouts.set(session, lookout);
  }
  return lookout;
}

/** Interrupts a run when its call is stopped or it is cancelled, until `ignoreStops`. */
export function heedStops(run: Run): void {
  const { session, patience } = run.caller;
  lookoutOf(session).add(run);
  patience.signal?.addEventListener("abort", run.interrupt);
  if (patience.signal?.aborted) run.interrupt();
}

export function ignoreStops(run: Run): void {
  const { session, patience } = run.caller;
  lookoutOf(session).runs.delete(run);
  patience.signal?.removeEventListener("abort", run.interrupt);
}
