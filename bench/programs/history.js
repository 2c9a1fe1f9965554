// Fills KENPIN_HOME with DAYS days of 2,500 runs and 250 items. The first day and today are really run. Running the
// days between would take minutes, so their rows are copies of the first day's, with other dates and keys.
import { mkdirSync, writeFileSync } from "node:fs";
// Two copies of SQLite in one process would not see each other's locks, so this is the one that kenpin uses.
import { DatabaseSync } from "@photostructure/sqlite";
import { defineJob, open } from "../../dist/index.js";

const DAYS = Number(process.argv[2]);
const DAY_MS = 86_400_000;
const JOBS = 10;
const RUNS_A_DAY = 230;
const TAKEN_A_DAY = 200;
const ITEMS = DAYS * 250;

const home = process.env.KENPIN_HOME;
const { now } = Date;
const firstNoon = (Math.floor(now() / DAY_MS) - DAYS + 1.5) * DAY_MS;
const dateOf = (day) => new Date(firstNoon + day * DAY_MS).toISOString().slice(0, 10);

let serial = 0;
// One run in a hundred fails.
const work = (job) => job.step("work", () => ++serial, { check: (number) => number % 100 !== 0 });
const common = { timezone: "UTC", keepAwake: false };
const jobs = Array.from({ length: JOBS }, (_, index) =>
  defineJob({ ...common, name: `job-${index}`, concurrency: RUNS_A_DAY, run: work }),
);
const publisher = defineJob({
  ...common,
  name: "publish",
  queue: { name: "posts", take: TAKEN_A_DAY },
  concurrency: 32,
  async run(job) {
    await work(job);
    await job.effect("post", {
      send: () => ({ id: job.item.id, url: `https://blog.example/${job.date}/${job.item.id}` }),
    });
  },
});

async function runDay(items) {
  const kenpin = await open();
  await kenpin.items.add("posts", items);
  await Promise.all(jobs.flatMap((job) => Array.from({ length: RUNS_A_DAY }, () => kenpin.run(job))));
  await kenpin.run(publisher);
  await kenpin.close();
}

/** What differs from day to day: a run's number, a time, a date, and a hash. */
const VARYING =
  /((?<="seq":|\["(?:job-\d|publish)",)\d+|\b1\d{12}\b|\d{4}-\d\d-\d\d|\b\d{8}(?=-\d{4}-)|\b[\da-f]{32}\b)/;

/** Turns one value of the first day into a function of the day. */
function shifted(value, runsADay, days) {
  if (typeof value === "number") return (day) => value + day * (value > DAY_MS ? DAY_MS : runsADay);
  if (value === null) return () => null;
  const parts = value.split(VARYING).map((part, index) => {
    if (index % 2 === 0) return () => part;
    if (part === days[0].date) return (day) => days[day].date;
    if (part === days[0].compact) return (day) => days[day].compact;
    if (part.length === 32) return (day) => days[day].hex + part.slice(4);
    return shifted(Number(part), runsADay);
  });
  return (day) => parts.reduce((text, part) => text + part(day), "");
}

function copyFirstDay(store) {
  const days = Array.from({ length: DAYS - 1 }, (_, day) => ({
    date: dateOf(day),
    compact: dateOf(day).replaceAll("-", ""),
    hex: day.toString(16).padStart(4, "0"),
  }));
  store.exec("PRAGMA synchronous = OFF; PRAGMA cache_size = -500000; BEGIN");
  for (const { name } of [...jobs, publisher]) {
    const runsADay = name === "publish" ? TAKEN_A_DAY : RUNS_A_DAY;
    for (const table of ["runs", "steps", "ledger"]) {
      const rows = store.prepare(`SELECT * FROM ${table} WHERE job = ?`).all(name).map(Object.values);
      if (rows.length === 0) continue;
      const insert = store.prepare(`INSERT INTO ${table} VALUES (${rows[0].map(() => "?")})`);
      const models = rows.map((row) => row.map((value) => shifted(value, runsADay, days)));
      for (let day = 1; day < days.length; day++)
        for (const model of models) insert.run(...model.map((valueOn) => valueOn(day)));
    }
    const count = store.prepare("UPDATE jobs SET data = json_set(data, '$.runs', ? | 0) WHERE name = ?");
    count.run(runsADay * days.length, name);
  }
  store.exec("COMMIT");
}

mkdirSync(home, { mode: 0o700 });
writeFileSync(`${home}/config.yaml`, "retention: forever\n");
const offset = firstNoon - now();
Date.now = () => now() + offset;
await runDay(
  Array.from({ length: ITEMS }, (_, index) => ({ id: `p${index}`, title: `Article number ${index}` })),
);
Date.now = now;

const store = new DatabaseSync(`${home}/kenpin.db`);
copyFirstDay(store);
store.close();
await runDay([]);

const { runs } = new DatabaseSync(`${home}/kenpin.db`).prepare("SELECT count(*) AS runs FROM runs").get();
console.log(JSON.stringify({ runs, firstDate: dateOf(0) }));
