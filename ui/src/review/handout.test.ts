import fc from "fast-check";
import { expect, test } from "vitest";
import { Handout } from "./handout";

const COUNT = 40;

/** A server that holds numbers for seats. Its answers wait until `deliver`. */
function makeWorld() {
  const holders = new Map<number, string>();
  const answered = new Set<number>();
  const waiting: (() => void)[] = [];
  const world = {
    holders,
    answered,
    order: Array.from({ length: COUNT }, (_, id) => id),
    isDown: false,
    async deliver() {
      for (const send of waiting.splice(0)) send();
      await new Promise((resolve) => setImmediate(resolve));
    },
    openTab(seat: string) {
      async function take(count: number, keep: number[]) {
        if (world.isDown) throw new Error("down");
        for (const [id, holder] of holders) if (holder === seat) holders.delete(id);
        for (const id of keep) if (!holders.has(id)) holders.set(id, seat);
        const free = world.order.filter((id) => !holders.has(id) && !answered.has(id)).slice(0, count);
        for (const id of free) holders.set(id, seat);
        await new Promise<void>((resolve) => waiting.push(resolve));
        return free;
      }
      const handout = new Handout({
        wantedCount: 6,
        steadyCount: 2,
        idsOf: (id: number) => [id],
        take,
        unsavedIds: () => [],
      });
      void handout.refresh();
      return { seat, handout, items: () => handout.store.getState().items };
    },
  };
  return world;
}

declare function setImmediate(callback: (value: unknown) => void): void;

test("a new model replaces the upcoming items, but not those at the front", async () => {
  const world = makeWorld();
  const { handout, items } = world.openTab("a");
  await world.deliver();
  world.order.reverse();
  void handout.refresh();
  await world.deliver();
  expect(items()).toEqual([0, 1, 39, 38, 37, 36]);
});

test("without the server the items stay, and an answer for what was cleared is dropped", async () => {
  const world = makeWorld();
  const { handout, items } = world.openTab("a");
  await world.deliver();
  world.isDown = true;
  await handout.refresh();
  expect([items().length, handout.store.getState().error?.message]).toEqual([6, "down"]);
  world.isDown = false;
  void handout.refresh();
  handout.clear();
  await world.deliver();
  expect(items()).toEqual([]);
});

test("items that undo brings back outlast a refresh, with the one that was on screen", async () => {
  const world = makeWorld();
  const { handout, items } = world.openTab("a");
  await world.deliver();
  for (const id of [0, 1]) handout.advance([id]);
  world.order.reverse();
  for (const id of [1, 0]) handout.bringBack(id);
  await world.deliver();
  await world.deliver();
  expect(items()).toEqual([0, 1, 2, 3, 39, 38]);
});

test("whatever happens in two tabs, each shows only what it holds, once, and keeps it on screen", async () => {
  const events = fc.array(fc.tuple(fc.nat(1), fc.constantFrom("answer", "skip", "learn", "deliver")), {
    maxLength: 80,
    size: "max",
  });
  const holds = fc.asyncProperty(events, async (happened) => {
    const world = makeWorld();
    const tabs = [world.openTab("a"), world.openTab("b")] as const;
    const left = new Set<number>();
    for (const [which, event] of happened) {
      const { handout, items } = tabs[which as 0 | 1];
      const [shown] = items();
      if (event === "deliver") await world.deliver();
      else if (event === "learn") {
        world.order.reverse();
        void handout.refresh();
      } else if (shown !== undefined) {
        expect(left).not.toContain(shown);
        left.add(shown);
        if (event === "answer") world.answered.add(shown);
        handout.advance(event === "skip" ? [shown] : []);
      }
      if (shown !== undefined && !left.has(shown)) expect(items()[0]).toBe(shown);
      for (const tab of tabs) for (const id of tab.items()) expect(world.holders.get(id)).toBe(tab.seat);
    }
  });
  await fc.assert(holds, { seed: 1, numRuns: 150 });
});
