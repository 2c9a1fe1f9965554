export const PERIODS = ["hour", "day", "week", "month"] as const;
export type Period = (typeof PERIODS)[number];

export interface Zone {
  name: string;
  /** Milliseconds that the zone's clocks are ahead of UTC at an instant. */
  offsetAt(instant: number): number;
}

const DAY = 86_400_000;
// Every zone's hours, and every change of its clocks, begin on a quarter of an hour.
const QUARTER_HOUR = 900_000;

const SECOND_PREFIXES = new Map<number, string>();

/** As `toISOString`, which is slow enough to show in a run that asks for ten nearby instants. */
export function isoTime(instant: number): string {
  const second = Math.floor(instant / 1000);
  let prefix = SECOND_PREFIXES.get(second);
  if (prefix === undefined) {
    if (SECOND_PREFIXES.size >= 8) SECOND_PREFIXES.clear();
    prefix = new Date(second * 1000).toISOString().slice(0, -4);
    SECOND_PREFIXES.set(second, prefix);
  }
  return `${prefix}${String(Math.floor(instant) - second * 1000).padStart(3, "0")}Z`;
}

/** What the zone's clocks show, as `YYYY-MM-DDTHH:MM:SS`. */
export function wallTime(zone: Zone, instant: number): string {
  return isoTime(instant + zone.offsetAt(instant)).slice(0, 19);
}

interface Minute {
  date: string;
  /** As `YYYYMMDD-HHMM`. */
  stamp: string;
}

let latest: (Minute & { zone: Zone; minutes: number }) | undefined;

/** The minute that the zone's clocks show. */
export function minuteOf(zone: Zone, instant: number): Minute {
  const minutes = Math.floor(instant / 60_000);
  if (latest?.zone !== zone || latest.minutes !== minutes) {
    const wall = wallTime(zone, instant);
    const stamp = wall.slice(0, 16).replace(/[-:]/g, "").replace("T", "-");
    latest = { date: wall.slice(0, 10), stamp, zone, minutes };
  }
  return latest;
}

export function addDays(date: string, days: number): string {
  return isoTime(Date.parse(date) + days * DAY).slice(0, 10);
}

/** Names the period that holds an instant. Weeks begin on Monday. */
export function periodOf(zone: Zone, period: Period, instant: number): string {
  const wall = wallTime(zone, instant);
  const date = wall.slice(0, 10);
  switch (period) {
    case "hour":
      // The offset tells apart the two hours that share a name when clocks go back.
      return `${wall.slice(0, 13)}@${zone.offsetAt(instant)}`;
    case "day":
      return date;
    case "week":
      return `week of ${addDays(date, -((new Date(date).getUTCDay() + 6) % 7))}`;
    case "month":
      return wall.slice(0, 7);
  }
}

/** The first instant of the period that holds `instant`, and the first one after it. */
export function periodBounds(zone: Zone, period: Period, instant: number): { from: number; to: number } {
  const name = periodOf(zone, period, instant);
  const here = Math.floor(instant / QUARTER_HOUR);
  const lastInside = (direction: 1 | -1) => {
    let inside = 0;
    let outside = (32 * DAY) / QUARTER_HOUR;
    while (outside - inside > 1) {
      const middle = (inside + outside) >> 1;
      if (periodOf(zone, period, (here + direction * middle) * QUARTER_HOUR) === name) inside = middle;
      else outside = middle;
    }
    return here + direction * inside;
  };
  return { from: lastInside(-1) * QUARTER_HOUR, to: (lastInside(1) + 1) * QUARTER_HOUR };
}
