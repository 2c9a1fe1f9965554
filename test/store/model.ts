// Random operations on one queue's items, and what a plain map says that each must answer.
import fc from "fast-check";
import { command, count, find, get } from "../../src/store/store.ts";
import { itemRow, put } from "./stores.ts";

const status = fc.constantFrom("a", "b");
const key = fc.integer({ min: 1, max: 29 }).map((number) => `k${number}`);
const where = fc.record(
  {
    queue: fc.constant("q"),
    status,
    position: fc.constantFrom({ from: 0, to: 200 }, { from: 110.5, to: Number.POSITIVE_INFINITY }),
  },
  { requiredKeys: ["queue"] },
);
const getting = fc.record({ get: key });
const changing = fc.oneof(
  fc.record({ put: key, status, rank: fc.nat(3), title: fc.constantFrom("Cats", "Dogs") }),
  fc.record({ remove: key }),
);

export const reading = fc.oneof(
  getting,
  fc.record({ count: where }),
  fc.record({
    find: where,
    way: fc.constantFrom("upBy", "downBy"),
    limit: fc.constantFrom(undefined, 1, 3),
    containing: fc.constantFrom(undefined, undefined, "cats"),
  }),
);
export const byKey = fc.oneof(changing, getting);
export const operation = fc.oneof(changing, reading);

export function readFor(model, it) {
  const matching = ({ status, position }) =>
    [...model.values()].filter(
      (row) =>
        (!status || row.status === status) &&
        (!position || (row.position >= position.from && row.position < position.to)) &&
        (!it.containing || row.fields.title === "Cats"),
    );
  if (it.get) return [get("items", { queue: "q", key: it.get }), model.get(it.get)];
  if (it.count) return [count("items", it.count), matching(it.count).length];
  const rows = matching(it.find).sort((a, b) => (a.position - b.position) * (it.way === "upBy" ? 1 : -1));
  const search = find("items", it.find, { [it.way]: "position", limit: it.limit });
  return [{ ...search, containing: it.containing }, rows.slice(0, it.limit)];
}

/** Does the operation to the map, and returns the command that does it to a store with the reply to expect. */
export function commandFor(model, it) {
  if (it.remove) {
    model.delete(it.remove);
    return [command({}, (_, changes) => void changes.remove("items", { queue: "q", key: it.remove }))];
  }
  if (it.put) {
    const position = it.rank * 100 + Number(it.put.slice(1));
    model.set(it.put, itemRow(it.put, { status: it.status, position, fields: { title: it.title } }));
    return [put("items", model.get(it.put))];
  }
  const [wanted, expected] = readFor(model, it);
  return [command({ wanted }, ({ wanted }) => wanted), expected];
}
