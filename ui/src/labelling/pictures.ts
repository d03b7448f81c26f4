import { LRUCache } from "lru-cache";
import { useEffect, useState } from "react";
import { createStore, useStore } from "zustand";

// Browsers open six connections. One is the event stream, and one is left for saving.
const MAX_LOADING = 4;
const MAX_KEPT_STILLS = 56;
const DEADLINE_MS = 20_000;
const RETRY_MS = 1500;

export type PictureState = "ready" | "loading" | "failed" | "absent" | "coming";
export type Loaded = { bitmap: ImageBitmap | undefined; state: PictureState };

/** Decoded stills and crops, loaded in the order in which they are wanted. */
export class Pictures {
  /** Changes whenever a picture has arrived or failed. */
  readonly changes = createStore(() => 0);
  readonly #kept: LRUCache<string, ImageBitmap>;
  readonly #loading = new Set<string>();
  readonly #failedAtMs = new Map<string, number>();
  #wanted: string[] = [];

  constructor(max = MAX_KEPT_STILLS) {
    this.#kept = new LRUCache({ max, dispose: (bitmap) => bitmap.close() });
  }

  get(url: string) {
    return this.#kept.peek(url);
  }

  /** No address stands for a fixation that has no picture. */
  stateOf(url: string): PictureState {
    return !url ? "absent" : this.#kept.has(url) ? "ready" : this.#failedAtMs.has(url) ? "failed" : "loading";
  }

  want(urls: string[]) {
    this.#wanted = urls.slice(0, this.#kept.max - MAX_LOADING);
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

/** Loads these pictures, the first ones first. */
export function useWantedPictures(urls: string[], maxKept?: number) {
  const [pictures] = useState(() => new Pictures(maxKept));
  useEffect(() => () => pictures.clear(), [pictures]);
  useEffect(() => pictures.want([...new Set(urls)].filter(Boolean)));
  return pictures;
}

export function usePicture(pictures: Pictures, url: string): Loaded {
  const bitmap = useStore(pictures.changes, () => pictures.get(url));
  const state = useStore(pictures.changes, () => pictures.stateOf(url));
  return { bitmap, state };
}
