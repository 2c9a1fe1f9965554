import type { ItemRow } from "../../core/items.ts";
import { find, type Store } from "../../store/store.ts";

const FIRST_PAGE = 8;
const LARGEST_PAGE = 512;

/** The items that have one status, in order, read a page at a time. Each is handed out once. */
export class Line {
  readonly #store: Store;
  readonly #where: { queue: string; status: string | undefined };
  readonly #unstored: ItemRow[];
  readonly #passedOver = new Set<string>();
  #page: ItemRow[] = [];
  #after = 0;
  #size = FIRST_PAGE;
  #shareOf = 0;
  #reading: Promise<boolean> | undefined;

  /** `unstored` come last: files that a test has found, but may not add. */
  constructor(store: Store, queue: string, status: string | undefined, unstored: ItemRow[] = []) {
    this.#store = store;
    this.#where = { queue, status };
    this.#unstored = unstored;
  }

  /** For a call that takes all, in no strict order: other hosts' calls get other pages, for as long as there are any. */
  share(size: number): void {
    this.#shareOf = size;
  }

  /** For an item that has gone to the back of the line, and must not come round again. */
  passOver(key: string): void {
    this.#passedOver.add(key);
  }

  takeReady(): ItemRow | undefined {
    return this.#page.pop();
  }

  async take(): Promise<ItemRow | undefined> {
    while (this.#page.length === 0) {
      this.#reading ??= this.#readPage(true).finally(() => {
        this.#reading = undefined;
      });
      if (!(await this.#reading)) return this.#unstored.shift();
    }
    return this.#page.pop();
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<ItemRow[]> {
    while (await this.#readPage()) yield this.#page.reverse();
  }

  async #readPage(isAhead?: true): Promise<boolean> {
    const rows = (await this.#offered()) ?? (await this.#next(isAhead));
    this.#after = rows.at(-1)?.position ?? this.#after;
    this.#size = Math.min(this.#size * 4, LARGEST_PAGE);
    this.#page = rows.filter(({ key }) => !this.#passedOver.has(key)).reverse();
    return rows.length > 0;
  }

  async #next(isAhead?: true): Promise<ItemRow[]> {
    const position = { from: this.#after + 1, to: Number.MAX_SAFE_INTEGER };
    const page = find("items", { ...this.#where, position }, { upBy: "position", limit: this.#size });
    const { rows } = await this.#store.query({ rows: { ...page, isAhead } });
    return rows;
  }

  async #offered(): Promise<ItemRow[] | undefined> {
    const { queue, status } = this.#where;
    if (this.#shareOf === 0 || status === undefined) return undefined;
    const rows = await this.#store.offer?.({ queue, status, after: this.#after, size: this.#shareOf });
    if (rows?.length) return rows;
    // From the top once more, for those that were offered to a host which then stopped.
    this.#shareOf = this.#after = 0;
    return undefined;
  }
}
