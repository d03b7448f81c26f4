import { CircleCheck } from "lucide-react";
import type { QueueItem } from "../api/types";
import { CommandButton } from "../labelling/CommandButton";
import { Palette } from "../labelling/Palette";
import { Choices } from "./Choices";
import { Curve } from "./Curve";
import { useReview } from "./context";
import { QUEUE_KEYS } from "./keys";
import { takeItems } from "./requests";
import { ShowPassed } from "./ShowPassed";
import { Nothing, StepPanel, Waiting } from "./StepPanel";
import { REASONS } from "./steps";
import { useDecisions } from "./useDecisions";
import { useHandout } from "./useHandout";
import { useViewer, Viewer, ViewerTools } from "./Viewer";

const WANTED_COUNT = 20;
const STEADY_COUNT = 5;

/** One fixation at a time, for the steps Teach, Protect and Finish. */
export function Queue() {
  const { project, aois, review, step } = useReview();
  const { handout, items, exhausted, error, passedCount } = useHandout<QueueItem>({
    wantedCount: WANTED_COUNT,
    steadyCount: STEADY_COUNT,
    idsOf: (queued) => [queued.fixation_id],
    take: (count, keep) => takeItems(project.id, step === "protect" ? "protect" : "teach", count, keep),
  });
  const decisions = useDecisions<QueueItem>();
  const viewer = useViewer(items);
  const [item] = items;
  const hintIds = item && project.assisted ? item.likely_aoi_ids : [];

  function label(aoiId: number) {
    const seenSinceMs = viewer.requireSeen();
    if (!item || seenSinceMs === null) return;
    decisions.give(item, [{ fixation: item, aoiId }], { source: "typed", assisted: hintIds.length > 0, seenSinceMs });
    handout.advance();
  }

  function skip() {
    if (!item) return;
    decisions.skip(item);
    handout.advance([item.fixation_id]);
  }

  return (
    <StepPanel
      commands={QUEUE_KEYS}
      actions={{ ...viewer.actions, skip, undo: () => decisions.undo((shown) => handout.bringBack(shown)) }}
      onLabel={label}
      side={
        <>
          <Curve curve={review.curve} target={review.target} />
          {item && (
            <section className="side-note" aria-label="Why this fixation">
              <b>{REASONS[item.reason].title}</b>
              <small>{REASONS[item.reason].detail}</small>
            </section>
          )}
          {item && project.assisted && <Choices title="Likeliest, says the model" aoiIds={hintIds} />}
          <Palette aois={aois} />
        </>
      }
      footer={
        <>
          <ViewerTools viewer={viewer} />
          <CommandButton command="undo" text="Undo" />
          <CommandButton command="skip" text="Skip" disabled={!item} />
        </>
      }
    >
      {item ? (
        <Viewer viewer={viewer} />
      ) : exhausted ? (
        <Nothing
          icon={CircleCheck}
          title="Nothing to ask"
          detail={
            review.steps.find((state) => state.step === step)?.done
              ? "This step is done."
              : "What is left is skipped, with someone else, or waiting for the model. New fixations appear here by themselves."
          }
        >
          <ShowPassed handout={handout} count={passedCount} />
        </Nothing>
      ) : (
        <Waiting text="Choosing fixations…" error={error} />
      )}
    </StepPanel>
  );
}
