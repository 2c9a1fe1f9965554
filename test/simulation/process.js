import { createRequire } from "node:module";
import { diskOf, sqliteOf } from "./disk.js";

const realRequire = createRequire(import.meta.url);

/** Unwinds the code of a process that has been killed. It can no longer reach the disk, a timer or the remote. */
export class Killed extends Error {}

/** A simulated process: a copy of the engine, with its own timers, descriptors and connection to the store. */
export class Process {
  isAlive = true;
  hasReturned = false;
  /** It runs nothing before this awake time. */
  busyUntil = 0;
  /** A write of this process has been made to fail. */
  hasMetFault = false;
  /** What the kernel closes when it ends. Closing a descriptor frees the real lock on its file. */
  held = new Map();
  #engine;

  constructor(machine, pid) {
    this.machine = machine;
    this.pid = pid;
  }

  get engine() {
    this.#engine ??= this.machine.loadEngine(this.#globals());
    return this.#engine;
  }

  kill(why) {
    if (!this.isAlive) return;
    this.isAlive = false;
    this.machine.note(`${this.pid} ${why}`);
    this.machine.remove(this);
    for (const close of this.held.values()) close();
  }

  checkAlive() {
    if (!this.isAlive) throw new Killed();
  }

  /** Does a write, unless the machine has a fault in store for this point. */
  write(what, perform, failure) {
    const { machine } = this;
    const fault = machine.faultAt(machine.points.push(what), what);
    if (fault) machine.faults++;
    if (fault === "fail") {
      machine.note(`${what} fails`);
      this.hasMetFault = true;
      throw failure();
    }
    if (fault === "crash-before") this.kill(`is killed before ${what}`);
    this.checkAlive();
    const result = perform();
    if (fault === "crash-after") this.kill(`is killed after ${what}`);
    this.checkAlive();
    return result;
  }

  pause(ms) {
    return new Promise((resolve) => this.#after(ms, resolve));
  }

  #after(ms, action) {
    const event = this.isAlive ? this.machine.schedule(this, ms, action) : {};
    event.unref = () => Object.assign(event, { keepsAlive: false });
    return event;
  }

  #globals() {
    const { machine, pid } = this;
    const dice = machine.dice.fork();
    const modules = {
      "node:fs": diskOf(this),
      "node:module": { createRequire: () => require },
      "node:sqlite": sqliteOf(this),
    };
    const require = Object.assign((name) => modules[name] ?? realRequire(name), {
      resolve: realRequire.resolve,
    });
    const one = (other) => (machine.processes.has(other) ? { pid: other } : undefined);
    return {
      require,
      process: {
        pid,
        platform: "linux",
        arch: process.arch,
        // Versions at which the store asks for Node's own SQLite, which is where the faults are put in.
        versions: { node: "99.0.0", sqlite: "3.99.0" },
        getBuiltinModule: require,
        env: { TZ: process.env.TZ },
        cwd: () => "/",
        nextTick: process.nextTick,
        uptime: () => machine.awake / 1000,
        hrtime: { bigint: () => BigInt(Math.round(machine.awake * 1e6)) },
      },
      kernel: { bootId: () => `boot-${machine.boots}`, linuxProcesses: { one, list: () => [] } },
      Date: class extends Date {
        static now = () => machine.wallClock;
      },
      Math: Object.create(Math, { random: { value: () => dice.next() } }),
      performance: { now: () => machine.awake },
      setTimeout: (action, ms, ...args) => this.#after(Math.max(ms, 1), () => action(...args)),
      setImmediate: (action, ...args) => this.#after(0, () => action(...args)),
      clearTimeout: (event) => machine.cancel(event),
    };
  }
}
