import fc from "fast-check";
import { expect, test } from "vitest";
import { OWN_CHECK_PASSED } from "../../src/core/checks/rules.ts";
import { USUAL_FLOW } from "../../src/core/items.ts";
import { CUT_SHORT, ending, SUCCESS } from "../../src/core/outcomes.ts";
import { rowIn, textOf } from "../../src/store/packing/text.ts";

const text = fc.constantFrom("", "0", "a", "ab", "検品 \"'\0");
const whole = fc.constantFrom(0, 1, 7, 1_800_000_000_000);
const either = fc.constantFrom("", "a");
const yes = fc.constant(true);
const orNull = (it) => fc.option(it);
const json = fc.constantFrom(null, 0, 1, "", false, [], [0], {}, { list: [1.5, null] });
const fields = fc.dictionary(text, json, { maxKeys: 2, noNullPrototype: true });
const stop = fc.constantFrom(SUCCESS, { ...SUCCESS }, CUT_SHORT, ending("CHECK_FAILED", "Too short."));
const shaped = (required, optional = {}) =>
  fc.record({ ...required, ...optional }, { requiredKeys: Object.keys(required), noNullPrototype: true });
const few = (it) => fc.array(it, { maxLength: 2 });
const runRef = shaped({ job: text, seq: whole, id: text });
const effect = shaped({ channel: text, key: text });
const flow = fc.constantFrom(USUAL_FLOW, { ...USUAL_FLOW, done: "済" }, { ...USUAL_FLOW, running: "busy" });
const check = shaped({ file: orNull(text), check: text, ok: fc.boolean(), expected: text, found: text });

const ROWS = {
  runs: shaped(
    {
      ...{ job: text, seq: whole, id: text, identity: orNull(text), content: orNull(text), scope: text },
      ...{
        date: text,
        owner: orNull(text),
        ending: stop,
        acted: fc.boolean(),
        carry: orNull(fc.constant(1)),
      },
      mode: fc.constantFrom("live", "test"),
      params: fc.dictionary(text, fc.constantFrom("", 0, false), { noNullPrototype: true }),
      origin: fc.constantFrom("file", "program", "exec"),
      startedAt: whole,
      endedAt: orNull(whole),
    },
    {
      ...{ repeats: text, slot: whole, rerun: text, title: text, channel: text, host: text, discarded: text },
      ...{ generated: yes, pruned: yes, anchored: yes, interruptions: whole, orphans: few(effect) },
      item: shaped({ queue: text, key: text, fields, flow }, { hasFiles: yes, paced: yes, edited: yes }),
      fill: shaped({ try: whole, rejected: few(fields) }),
      mends: few(fields),
      trash: few(fields),
    },
  ),
  steps: shaped(
    {
      ...{ job: text, seq: whole, name: text, position: whole, attempts: whole, after: whole, order: whole },
      state: fc.constantFrom("pending", "open", "stopped", "passed"),
      verified: fc.boolean(),
    },
    {
      ...{ label: text, group: text, version: text, cwd: text, encoding: text, approved: text },
      ...{ needs: few(text), files: few(fields), inputs: few(fields), metrics: fields, outdated: fields },
      ...{
        stop,
        effect,
        value: json,
        duplicateAccepted: yes,
        retracted: yes,
        startedAt: whole,
        endedAt: whole,
      },
      checks: few(fc.oneof(check, fc.constant(OWN_CHECK_PASSED))),
      stage: fc.constantFrom("generated", "quality"),
    },
  ),
  items: shaped(
    { queue: text, key: text, status: text, position: whole, fields, updatedAt: whole },
    {
      ...{ from: text, step: text, reason: text, titleDigest: text, bodyDigest: text, source: text },
      ...{ stamp: text, host: text, run: runRef, madeBy: runRef },
      state: fc.constantFrom("taken", "done"),
      results: fc.dictionary(text, fc.constantFrom("done", null), { noNullPrototype: true }),
    },
  ),
  locks: shaped({
    kind: fc.constantFrom("job", "call"),
    name: text,
    holders: fc.array(
      shaped(
        { job: either, seq: whole, runId: text, owner: either, since: whole },
        { scope: text, step: either },
      ),
    ),
  }),
};

test.for(Object.keys(ROWS))("any row of %s comes back as it was, from a list or from an object", (table) => {
  const comesBack = fc.property(ROWS[table], (row) => {
    expect(textOf(table, row)).toMatch(/^\[/);
    expect(rowIn(table, textOf(table, row))).toEqual(row);
    expect(rowIn(table, JSON.stringify(row))).toEqual(row);
  });
  fc.assert(comesBack, { seed: 4, numRuns: 1000 });
});
