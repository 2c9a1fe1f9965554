import type { StepRow } from "../../core/rows.ts";
import type { JobDefinition } from "../definition.ts";

// A step is recorded as not passed before its work begins. Where a job's runs all go straight into the same step, that
// record is written with the claim of the run, which saves a commit.

interface Habit {
  row: StepRow | undefined;
  isSteady: boolean;
}

const habits = new WeakMap<JobDefinition, Habit>();

/** The row that this job's last two runs in this process both began with. */
export function usualOpening(job: JobDefinition): StepRow | undefined {
  const habit = habits.get(job);
  return habit?.isSteady ? habit.row : undefined;
}

/** `row` is what a new run had opened when its code first waited. */
export function noteOpening(job: JobDefinition, row: StepRow | undefined): void {
  const habit = habits.get(job);
  if (row && habit?.row && isSameOpening(row, habit.row)) habit.isSteady = true;
  else habits.set(job, { row, isSteady: false });
}

/** Whether two new runs' rows say the same of their step. */
export function isSameOpening(row: StepRow, other: StepRow): boolean {
  return (
    row.name === other.name &&
    row.state === other.state &&
    row.position === other.position &&
    row.label === other.label &&
    row.version === other.version &&
    row.verified === other.verified &&
    row.needs === other.needs &&
    row.cwd === other.cwd &&
    row.encoding === other.encoding
  );
}
