import type { AwakeTime } from "../core/rows.ts";
import { bootId } from "./processes/linux.ts";

const LONGEST_TIMER = 2 ** 31 - 1;
const TICK_MS = 250;

export function after(ms: number, action: () => void): NodeJS.Timeout {
  return setTimeout(action, Math.min(ms, LONGEST_TIMER));
}

/** Resolves early, without an error, if the signal is aborted. */
export function pause(ms: number, signal?: AbortSignal): Promise<void> {
  if (signal?.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resolve();
    };
    const timer = after(ms, end);
    signal?.addEventListener("abort", end);
  });
}

/** Stops the whole thread, for the short waits inside synchronous file work. */
export function block(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

/** Whether the promise settles within the time. */
export function settlesWithin(promise: Promise<unknown>, ms: number): Promise<boolean> {
  return new Promise((resolve) => {
    // After a stall, timers fire before pending I/O is read. The extra turn lets that I/O count.
    const timer = after(ms, () => setImmediate(resolve, false));
    const settled = () => {
      clearTimeout(timer);
      resolve(true);
    };
    promise.then(settled, settled);
  });
}

let counted: { clock: string; ms: number } | undefined;

/**
 * Time that stands still while the machine sleeps. On Linux that is the monotonic clock, which every process
 * shares until the next boot. Elsewhere that clock runs on during sleep, so this process counts its own ticks.
 */
export function awakeNow(): AwakeTime {
  if (process.platform === "linux")
    return { clock: bootId(), ms: Number(process.hrtime.bigint() / 1000n) / 1000 };
  if (!counted) {
    const ticks = { clock: `${process.pid}@${performance.timeOrigin}`, ms: 0 };
    setInterval(() => {
      ticks.ms += TICK_MS;
    }, TICK_MS).unref();
    counted = ticks;
  }
  return { ...counted };
}

/** A steady clock. The first use of `performance` would load a module, which takes as long as thirty short steps. */
export function uptimeMs(): number {
  return process.uptime() * 1000;
}
