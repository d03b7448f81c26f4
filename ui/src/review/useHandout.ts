import { useQuery } from "@tanstack/react-query";
import { useEffect, useLayoutEffect, useRef, useState } from "react";
import { useStore } from "zustand";
import { modelQuery } from "../api/queries";
import type { WriteQueue } from "../writes/queue";
import { useQueue } from "../writes/Saving";
import { useReview } from "./context";
import { Handout, type Source } from "./handout";
import { holdOnly } from "./requests";

// The server holds items for ten minutes.
const RENEW_MS = 120_000;
const RETRY_MS = 4000;

function unsavedIdsIn(queue: WriteQueue) {
  return queue.unsaved.flatMap(({ write }) =>
    write.kind === "label" ? write.changes.map((change) => change.fixation_id) : [],
  );
}

/** Keeps a handout fresh while its step is open. It starts again when `subject` changes. */
export function useHandout<Item>(source: Omit<Source<Item>, "unsavedIds">, subject?: number) {
  const projectId = useReview().project.id;
  const queue = useQueue();
  const latest = useRef(source);
  useLayoutEffect(() => {
    latest.current = source;
  });
  const [handout] = useState(
    () =>
      new Handout<Item>({
        ...source,
        take: (count, keep) =>
          count > 0 ? latest.current.take(count, keep) : holdOnly(projectId, keep).then(() => []),
        unsavedIds: () => unsavedIdsIn(queue),
      }),
  );
  const state = useStore(handout.store);

  useEffect(() => {
    function leave(event?: Event) {
      handout.clear();
      // If this fails, the hold runs out by itself.
      holdOnly(projectId, unsavedIdsIn(queue), event !== undefined).catch(() => {});
    }
    addEventListener("pagehide", leave);
    return () => {
      removeEventListener("pagehide", leave);
      leave();
    };
  }, [handout, projectId, queue, subject]);

  const { data: model } = useQuery(modelQuery(projectId));
  const learned = `${model?.version}/${model?.state === "ready"}`;
  useEffect(() => void handout.refresh(), [handout, learned, subject]);

  const isStuck = state.items.length === 0 || state.error !== null;
  useEffect(() => {
    const timer = setInterval(() => handout.refresh(), isStuck ? RETRY_MS : RENEW_MS);
    return () => clearInterval(timer);
  }, [handout, isStuck]);

  return { handout, ...state };
}
