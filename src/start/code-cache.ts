import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Script } from "node:vm";

/** Differs between any two builds. V8 itself compares only the length of the source. */
declare const KENPIN_BUILD: string;

/**
 * Loads a bundle, and the vendored libraries that it asks for, from the bytecode that an earlier process left in
 * `cache/`. Compiling would take a quarter of a short call. Bytecode exists only for functions that have run, so
 * each `use` has its own; without one, nothing is saved.
 */
export function loadBundle(folder: string, bundle: string, require: NodeJS.Require, use?: string): unknown {
  const loaded = new Map<string, unknown>();
  const unsaved = new Map<string, Script>();
  const requireBundled = (id: string) => {
    if (!id.startsWith("./vendor/")) return require(id);
    if (!loaded.has(id)) loaded.set(id, load(id));
    return loaded.get(id);
  };

  function load(file: string): unknown {
    const filename = join(folder, file);
    const name = [KENPIN_BUILD, process.version, process.arch, use, file.replace("./vendor/", "")].join("-");
    const cache = join(folder, "cache", name);
    const cachedData = orNothing(() => readFileSync(cache));
    const source = `(function(module,exports,require,__filename,__dirname){${readFileSync(filename, "utf8")}\n})`;
    const script = new Script(source, { filename, cachedData });
    if (use && script.cachedDataRejected !== false) {
      if (unsaved.size === 0) process.once("exit", saveAll);
      unsaved.set(cache, script);
    }
    const module = { exports: {} };
    script.runInThisContext()(module, module.exports, requireBundled, filename, dirname(filename));
    return module.exports;
  }

  // V8 trusts the bytes, so they are synced before they get their name. A read-only installation does without.
  function saveAll(): void {
    for (const [cache, script] of unsaved) {
      const draft = `${cache}.${process.pid}`;
      orNothing(() => {
        mkdirSync(dirname(cache), { recursive: true, mode: 0o755 });
        writeFileSync(draft, "", { mode: 0o644 });
        writeFileSync(draft, script.createCachedData(), { flush: true });
        renameSync(draft, cache);
      });
      orNothing(() => rmSync(draft, { force: true }));
    }
  }

  return load(bundle);
}

function orNothing<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
