import { messageOf } from "../../core/errors.ts";
import { CUT_SHORT, type Ending, ending, SUCCESS, worstOf } from "../../core/outcomes.ts";
import { isOwnStep, type StepRow } from "../../core/rows.ts";
import { plural } from "../../core/text.ts";
import { StepStopped } from "../steps/step.ts";
import { JobApi } from "./job-api.ts";
import { noteOpening } from "./opening.ts";
import { Pass } from "./pass.ts";
import type { Run } from "./run.ts";

export function faultOf(error: unknown, what: string): Ending {
  return ending("COMMAND_FAILED", `${what}: ${messageOf(error)}`);
}

export interface Walked {
  end: Ending;
  returned?: unknown;
}

/** Runs the job's code, and decides how the run ends. `isNew` says that the run has only just been claimed. */
export async function walkJob(run: Run, isNew = false): Promise<Walked> {
  const { job } = run.caller;
  const api = new JobApi(run);
  let returned: unknown;
  let stop: Ending | undefined;
  let fault: Ending | undefined;
  try {
    const walking = job.run(api);
    run.journal.withdrawForeseen();
    if (isNew) noteOpening(job, run.journal.rows.values().next().value);
    returned = await walking;
  } catch (error) {
    stop = CUT_SHORT;
    if (!(error instanceof StepStopped)) fault = faultOf(error, "The job's code threw");
    // One rejection ends a Promise.all while its other branches are between two steps.
    await new Promise(setImmediate);
  }
  if (!run.pass.isIdle) await run.pass.drain();
  if (mustWalkAgain(run)) return walkAgain(run);
  fault = api.misuse ?? fault;
  if (run.halt || fault || run.pass.stops.size > 0) stop = worstStop(run, fault);
  stop ??= run.inUse.ledger?.objection();
  if (stop) return { end: stop, returned };
  const gone = stepsNotReached(run);
  if (gone.length > 0) await run.discard([], gone);
  return { end: run.inUse.seals?.checkAll() ?? evidenceFor(run), returned };
}

/** Effects that held back while earlier ones were unaccounted for may go once all of those have been reached. */
function mustWalkAgain(run: Run): boolean {
  return !run.halt && (run.pass.mustRepeat || (run.pass.hasDeferred && !run.ledger.objection()));
}

function walkAgain(run: Run): Promise<Walked> {
  run.spent = new Map([...run.pass.stops].filter(([name]) => !run.pass.isDeferred(name)));
  run.pass = new Pass();
  return walkJob(run);
}

function stepsNotReached({ journal, pass }: Run): StepRow[] {
  const rows: StepRow[] = [];
  for (const row of journal.rows.values())
    if (isOwnStep(row.name) && !pass.hasReached(row.name)) rows.push(row);
  return rows;
}

function worstStop(run: Run, fault: Ending | undefined): Ending {
  const { pass } = run;
  const stops = [...pass.stops].map(([step, then]): Ending => {
    // An effect that held back did so before the rest of the job had been reached, and knew less than is known now.
    const stop = (pass.isDeferred(step) && run.ledger.objection()) || then;
    return { ...stop, step: stop.step ?? step, reason: `${step}: ${stop.reason}` };
  });
  const worst = worstOf([run.halt ?? [], fault ?? [], stops].flat()) ?? CUT_SHORT;
  const others = stops.filter((stop) => stop !== worst && stop.status !== run.halt?.status).length;
  return others > 0
    ? { ...worst, reason: `${worst.reason} (${plural(others, "other step")} also stopped.)` }
    : worst;
}

function evidenceFor({ journal, row }: Run): Ending {
  const bare: string[] = [];
  let steps = 0;
  for (const { name, verified } of journal.rows.values()) {
    if (!isOwnStep(name)) continue;
    steps++;
    if (!verified) bare.push(name);
  }
  // An item is done, and a try is stock, only on evidence.
  const status = row.item || row.fill ? "CHECK_FAILED" : "UNVERIFIED";
  if (steps === 0) return ending(status, "The job ran no step.");
  if (bare.length === 0) return SUCCESS;
  const who = bare.length === 1 ? `${bare[0]} declares` : `${bare[0]} and ${bare.length - 1} more declare`;
  return ending(status, `Nothing failed, but ${who} no outputs and no check.`);
}
