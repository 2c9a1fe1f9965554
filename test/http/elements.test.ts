import { expect, test } from "../support/index.ts";
import { receiver } from "../support/receiver.ts";

const IDS = ["a", "b", "c", "d", "e", "f"];

/** A job that posts each of the IDs, to a receiver that answers as `refusal` says until that is taken away. */
async function posting(box, refusal, { path = "/posts", login = "Bearer one" } = {}) {
  const state = { refusal, posted: [] };
  const { url, requests } = await receiver((request, response) => {
    const refused = state.refusal?.(request);
    if (refused) return response.writeHead(...refused).end();
    return { id: state.posted.push(JSON.parse(request.body).id) };
  });
  box.write("list.csv", `id\n${IDS.join("\n")}\n`);
  const http = { url: url + path, headers: { Authorization: login }, json: { id: "${{ each.id }}" } };
  box.job([{ name: "post", for_each: "_inputs/list.csv", http }], { inputs: [{ path: "list.csv" }] });
  return Object.assign(state, { requests });
}

test.for([
  ["authentication_required", [401], 3],
  ["rate_limited", [429, { "retry-after": "7200" }], 1],
])(
  "elements stop asking once they are sure to be %s, and the next call posts each once",
  async ([status, reply, asked], { box }) => {
    const blog = await posting(box, () => reply);
    expect(await box.run()).toEndAs(status, "held");
    expect(blog.requests).toHaveLength(asked);
    blog.refusal = undefined;
    expect(await box.run()).toEndAs("SUCCESS");
    expect(blog.posted).toEqual(IDS);
  },
);

test.for([
  ["logins", { login: "Bearer ${{ each.id }}" }],
  ["addresses", { path: "/${{ each.id }}/posts" }],
])("elements with %s of their own are all tried", async ([, own], { box }) => {
  const blog = await posting(box, ({ number }) => number <= 4 && [401], own);
  expect(await box.run()).toEndAs("authentication_required", "held");
  expect(blog.posted).toEqual(["e", "f"]);
});

test("refusals with an accepted login between them hold no other element", async ({ box }) => {
  const blog = await posting(box, ({ number }) => number % 3 !== 0 && [401]);
  expect(await box.run()).toEndAs("authentication_required", "held");
  expect(blog.posted).toEqual(["c", "f"]);
});
