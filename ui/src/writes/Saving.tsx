import { Check, CloudOff, LoaderCircle } from "lucide-react";
import { createContext, type ReactNode, use, useEffect, useMemo } from "react";
import { useStore } from "zustand";
import { refresh } from "../api/cache";
import { answer, api } from "../api/client";
import { reviewKey, topicKey } from "../api/queries";
import { toast } from "../components/Toasts";
import { formatCount } from "../format";
import { type Entry, isUnsaved } from "./entry";
import { WriteQueue } from "./queue";
import { browserShelf } from "./shelf";

const RETRY_MS = 2000;

function rereadAfter(entries: Entry[]) {
  for (const entry of entries) {
    void refresh(topicKey(entry.projectId, entry.flag ? "flags" : "labels", entry.recordingId));
    void refresh(reviewKey(entry.projectId));
  }
}

function makeQueue(userId: string) {
  return new WriteQueue(userId, {
    shelf: browserShelf,
    send: async (project_id, writes) => {
      const options = { params: { path: { project_id } }, body: { writes } };
      return (await answer(api.POST("/api/v1/projects/{project_id}/writes", options))).results;
    },
    onStored: rereadAfter,
    onRefused: (entry, reason) => {
      toast(`Not saved: ${reason}`, "error");
      void refresh(topicKey(entry.projectId, "aois"));
    },
  });
}

const QueueContext = createContext<WriteQueue | null>(null);

export function useQueue() {
  const queue = use(QueueContext);
  if (!queue) throw new Error("useQueue needs a Saving above it");
  return queue;
}

/** Sends the user's writes from any page, also those that a closed tab left behind. */
export function Saving({ userId, children }: { userId: string; children: ReactNode }) {
  const queue = useMemo(() => makeQueue(userId), [userId]);
  useEffect(() => {
    const warnIfUnsaved = (event: Event) => queue.unsaved.length > 0 && event.preventDefault();
    const timer = setInterval(() => queue.flush(), RETRY_MS);
    void queue.flush();
    addEventListener("beforeunload", warnIfUnsaved);
    return () => {
      clearInterval(timer);
      removeEventListener("beforeunload", warnIfUnsaved);
    };
  }, [queue]);
  return <QueueContext value={queue}>{children}</QueueContext>;
}

export function SaveState({ quietWhenSaved = false }) {
  const { entries, stalled } = useStore(useQueue().store);
  const unsavedCount = entries.filter(isUnsaved).length;
  if (unsavedCount === 0 && quietWhenSaved) return null;
  const [Icon, text] =
    unsavedCount === 0
      ? [Check, "Saved"]
      : stalled
        ? [CloudOff, `${formatCount(unsavedCount)} unsaved`]
        : [LoaderCircle, "Saving"];
  return (
    <span className="save-state" data-stalled={stalled && unsavedCount > 0}>
      <Icon />
      {text}
    </span>
  );
}
