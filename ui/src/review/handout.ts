import { createStore } from "zustand";

// The API's limit.
const MAX_KEPT_IDS = 10_000;

export type Source<Item> = {
  /** How many items to have, the one on screen included. */
  wantedCount: number;
  /** How many at the front are never replaced. They last while a request is under way. */
  steadyCount: number;
  idsOf(item: Item): number[];
  /** Holds `keep` and up to `count` new items for this tab, in place of what it held. */
  take(count: number, keep: number[]): Promise<Item[]>;
  /** Answered, but not saved yet. */
  unsavedIds(): number[];
};

/** The items that the server holds for this tab. The first is on screen, and only the person moves it. */
export class Handout<Item> {
  readonly store = createStore(() => ({
    items: [] as Item[],
    exhausted: false,
    error: null as Error | null,
    passedCount: 0,
  }));
  readonly #source: Source<Item>;
  readonly #passedIds = new Set<number>();
  #returnedCount = 0;
  #round = 0;
  #refreshing: Promise<void> | null = null;
  #refreshAgain = false;

  constructor(source: Source<Item>) {
    this.#source = source;
  }

  get #items() {
    return this.store.getState().items;
  }

  /** The passed fixations were seen and not answered, and do not come again. */
  advance(passedIds: number[] = []) {
    for (const id of passedIds) this.#passedIds.add(id);
    this.#returnedCount = Math.max(0, this.#returnedCount - 1);
    this.store.setState({ items: this.#items.slice(1), exhausted: false, passedCount: this.#passedIds.size });
    if (!this.#refreshing && this.#items.length <= this.#source.wantedCount / 2) void this.refresh();
  }

  /** Takes the person's edits to the item on screen. */
  edit(item: Item) {
    this.store.setState({ items: this.#items.with(0, item) });
  }

  bringBack(item: Item) {
    const ids = this.#source.idsOf(item);
    for (const id of ids) this.#passedIds.delete(id);
    this.#returnedCount++;
    this.store.setState({ items: [item, ...this.#without(this.#items, ids)], passedCount: this.#passedIds.size });
    void this.refresh();
  }

  /** Forgets the items, the passed ones and any answer on its way. */
  clear() {
    this.#round++;
    this.#returnedCount = 0;
    this.#refreshAgain = false;
    this.#passedIds.clear();
    this.store.setState(this.store.getInitialState());
  }

  /** Renews the hold, and replaces the items behind the steady ones. */
  refresh() {
    this.#refreshAgain = true;
    this.#refreshing ??= this.#refreshWhileAsked();
    return this.#refreshing;
  }

  async #refreshWhileAsked() {
    while (this.#refreshAgain) {
      this.#refreshAgain = false;
      await this.#take();
    }
    this.#refreshing = null;
  }

  async #take() {
    const { wantedCount, steadyCount, idsOf, take, unsavedIds } = this.#source;
    const round = this.#round;
    const steady = this.#items.slice(0, steadyCount + this.#returnedCount);
    const others = this.#items.slice(steady.length);
    const keep = [...new Set([...this.#passedIds, ...unsavedIds(), ...steady.flatMap(idsOf)])].slice(-MAX_KEPT_IDS);
    const count = Math.max(0, wantedCount - steady.length);
    // The request lets go of the others, so they must not come on screen meanwhile.
    this.store.setState({ items: steady });
    const { fresh, error } = await take(count, keep).then(
      (taken) => ({ fresh: taken, error: null }),
      (failure: Error) => ({ fresh: others, error: failure }),
    );
    if (round !== this.#round) return;
    const items = [...this.#items, ...this.#without(fresh, this.#items.flatMap(idsOf))];
    const exhausted = !error && count > 0 && fresh.length === 0;
    this.store.setState({ items, exhausted, error });
    if (!error && !exhausted && items.length < steadyCount) this.#refreshAgain = true;
  }

  #without(items: Item[], ids: number[]) {
    const taken = new Set(ids);
    return items.filter((item) => !this.#source.idsOf(item).some((id) => taken.has(id)));
  }
}
