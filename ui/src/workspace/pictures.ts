import { LRUCache } from "lru-cache";
import { createStore } from "zustand";

// Browsers open six connections. One is the event stream, and one is left for saving.
const MAX_LOADING = 4;
const MAX_KEPT = 56;
const DEADLINE_MS = 20_000;
const RETRY_MS = 1500;

/** Decoded stills and crops, loaded in the order in which they are wanted. */
export class Pictures {
  /** Changes whenever a picture has arrived or failed. */
  readonly changes = createStore(() => 0);
  readonly #kept = new LRUCache<string, ImageBitmap>({ max: MAX_KEPT, dispose: (bitmap) => bitmap.close() });
  readonly #loading = new Set<string>();
  readonly #failedAtMs = new Map<string, number>();
  #wanted: string[] = [];

  get(url: string) {
    return this.#kept.peek(url);
  }

  hasFailed(url: string) {
    return this.#failedAtMs.has(url);
  }

  want(urls: string[]) {
    this.#wanted = urls.slice(0, MAX_KEPT - MAX_LOADING);
    // Reading marks a picture as recently used, so the most wanted are the last to go.
    for (const url of this.#wanted.toReversed()) this.#kept.get(url);
    this.#loadMore();
  }

  clear() {
    this.#wanted = [];
    this.#kept.clear();
  }

  #loadMore() {
    for (const url of this.#wanted) {
      if (this.#loading.size >= MAX_LOADING) return;
      const resting = performance.now() - (this.#failedAtMs.get(url) ?? -Infinity) < RETRY_MS;
      if (!this.#kept.has(url) && !this.#loading.has(url) && !resting) void this.#load(url);
    }
  }

  async #load(url: string) {
    this.#loading.add(url);
    try {
      const response = await fetch(url, { signal: AbortSignal.timeout(DEADLINE_MS) });
      // An error's body is no image, so it fails here too.
      this.#kept.set(url, await createImageBitmap(await response.blob()));
      this.#failedAtMs.delete(url);
    } catch {
      this.#failedAtMs.set(url, performance.now());
      setTimeout(() => this.#loadMore(), RETRY_MS + 50);
    }
    this.#loading.delete(url);
    this.changes.setState((count) => count + 1);
    this.#loadMore();
  }
}
