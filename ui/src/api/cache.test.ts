import { QueryObserver } from "@tanstack/react-query";
import { expect, test } from "vitest";
import { sleep } from "../time";
import { queryClient, refresh } from "./cache";

test("a burst of notices takes few reads, and the last change is never missed", async () => {
  let [value, readCount] = [0, 0];
  const queryFn = async () => {
    const read = value;
    readCount++;
    await sleep(5);
    return read;
  };
  const observer = new QueryObserver(queryClient, { queryKey: ["burst"], queryFn });
  const unsubscribe = observer.subscribe(() => {});
  const refreshes = Array.from({ length: 50 }, () => {
    value++;
    return refresh(["burst"]);
  });
  await Promise.all(refreshes);
  expect([observer.getCurrentResult().data, readCount]).toEqual([50, 2]);
  unsubscribe();
});

test("a caller is not kept waiting by the changes that follow its own", async () => {
  const queryKey = ["busy"];
  let readCount = 0;
  async function queryFn() {
    await sleep(1);
    if (++readCount < 5) void refresh(queryKey);
    return readCount;
  }
  const observer = new QueryObserver(queryClient, { queryKey, queryFn, initialData: 0, staleTime: Infinity });
  const stop = observer.subscribe(() => {});
  await refresh(queryKey);
  expect(queryClient.getQueryData(queryKey)).toBe(1);
  stop();
});
