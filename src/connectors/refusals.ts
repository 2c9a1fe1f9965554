import { LOGIN_NEEDED, MOST_REFUSED_LOGINS, RATE_LIMITED } from "../core/outcomes.ts";
import type { Reply, Request } from "../system/http/client.ts";
import { stopFor } from "./replies.ts";

/** The refusals that a run has met in this call, so that its other steps and elements do not go on asking. */
export class Refusals {
  readonly #met = new Map<string, { reply: Reply; triesLeft: number }>();

  /** The reply that this request is sure to get, and so must not ask for. */
  standingFor(asked: Request): Reply | undefined {
    const met = this.#met.get(doorOf(asked));
    return met && met.triesLeft <= 0 ? met.reply : undefined;
  }

  note(asked: Request, reply: Reply): void {
    const door = doorOf(asked);
    const status = reply.ok ? undefined : stopFor(reply, "").status;
    const triesLeft = (this.#met.get(door)?.triesLeft ?? MOST_REFUSED_LOGINS) - 1;
    // A request that was under way beside the last refusal does not lift it.
    if (triesLeft < 0) return;
    if (status === RATE_LIMITED) this.#met.set(door, { reply, triesLeft: 0 });
    // A login in the query or the body may be each element's own.
    else if (status === LOGIN_NEEDED && loginOf(asked)) this.#met.set(door, { reply, triesLeft });
    else this.#met.delete(door);
  }
}

/** One address with one login. Sites that share a host differ in their paths. */
function doorOf(asked: Request): string {
  const url = URL.parse(String(asked.url));
  return `${url?.origin}${url?.pathname} ${loginOf(asked)}`;
}

function loginOf({ url, headers = {} }: Request): string {
  const { username = "", password = "" } = URL.parse(String(url)) ?? {};
  const header = Object.entries(headers).find(([name]) => name.toLowerCase() === "authorization");
  return header?.[1] ?? (username && `${username}:${password}`);
}
