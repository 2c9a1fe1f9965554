import { sql } from "../support/postgres.ts";
import { alertInto, brokenStep, expect, nameOf, onHosts } from "./support.ts";

const statuses = (host, name) =>
  host
    .marks(name)
    .filter(Boolean)
    .map((line) => JSON.parse(line).final_status);

onHosts("alerts among hosts", (test) => {
  test("a host without targets leaves its alert for one that has them", async ({ a, b }) => {
    alertInto(a, "phone");
    await nameOf(a);
    b.job([brokenStep()]);
    await b.run();
    await b.kenpin("monitor");

    await a.kenpin("tick");
    expect(statuses(a, "phone")).toEqual(["COMMAND_FAILED"]);
  });

  test("a host does not drop what waits for another's target", async ({ a, b }) => {
    alertInto(a, "phone", `test -e ${a.path("online.flag")}`);
    a.job([brokenStep()]);
    await a.run();
    await b.kenpin("monitor");

    a.raise("online");
    await a.kenpin("monitor");
    expect(statuses(a, "phone")).toEqual(["COMMAND_FAILED"]);
  });

  test("a host that falls silent while sending does not block the target", async ({ a, b, url }) => {
    alertInto(a, "phone", `echo >> ${a.path("sending.mark")} && sleep 60`);
    alertInto(b, "phone");
    a.job([brokenStep()]);
    (await a.runUntil("sending")).kill("SIGSTOP");
    await b.kenpin("monitor");
    expect(statuses(b, "phone")).toEqual([]);

    await sql(url, "UPDATE kenpin.locks SET data = jsonb_set(data::jsonb, '{2,0,5}', '0')");
    await b.kenpin("monitor");
    expect(statuses(b, "phone")).toContain("COMMAND_FAILED");
  });
});
