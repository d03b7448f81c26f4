import { memo, type PointerEvent, useMemo, useState } from "react";
import type { Interval, RecordingEvent } from "../api/types";
import { formatTime, listSome } from "../format";
import { describeSpan, intervalsAt, placeIn, type Span, spanOf, timeUnder } from "../workspace/spans";
import type { WorkspaceDialog } from "../workspace/useWorkspace";
import { sketchOf } from "./IntervalDialog";
import { IntervalName, type Kind } from "./Kind";
import { snapped, ticksIn } from "./ticks";

const MOST_TICKS = 250;
const MOST_NAMES = 3;
// As shares of the view.
const SNAP_REACH = 0.006;
const MIN_DRAG = 0.004;

type Props = { view: Span; intervals: Interval[]; events: RecordingEvent[] };

/** Exclusions come last, and so lie on top. */
function inView(intervals: Interval[], { fromMs, untilMs }: Span) {
  const seen = intervals.filter(({ start_ms, end_ms }) => start_ms < untilMs && fromMs < end_ms);
  return seen.sort((a, b) => Number(a.kind === "exclusion") - Number(b.kind === "exclusion"));
}

/** Events and intervals by name. A drag marks a new interval, and a click opens the one under the pointer. */
export const Lanes = memo(function Lanes(props: Props & { openDialog(dialog: WorkspaceDialog): void }) {
  const { view, intervals, events, openDialog } = props;
  const ticks = useMemo(() => ticksIn(view, events, MOST_TICKS), [view, events]);
  const bands = inView(intervals, view);
  const [drag, setDrag] = useState<{ grabbedMs: number; atMs: number } | null>(null);
  const lengthMs = view.untilMs - view.fromMs;
  const timeAt = (event: PointerEvent) => Math.max(view.fromMs, Math.min(view.untilMs, timeUnder(event, view)));
  const ends = drag ? [drag.grabbedMs, drag.atMs].map((ms) => snapped(ms, ticks, SNAP_REACH * lengthMs)) : [0];
  const dragged = { fromMs: Math.min(...ends), untilMs: Math.max(...ends) };
  const isDragged = dragged.untilMs - dragged.fromMs >= MIN_DRAG * lengthMs;

  function release() {
    const clicked = drag && intervalsAt(bands, drag.atMs).at(-1);
    const interval = isDragged ? sketchOf(dragged) : clicked;
    if (interval) openDialog({ interval });
  }

  return (
    <div
      className="lanes"
      onPointerDown={(event) => {
        if (event.button !== 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        setDrag({ grabbedMs: timeAt(event), atMs: timeAt(event) });
      }}
      onPointerMove={(event) => drag && setDrag({ ...drag, atMs: timeAt(event) })}
      onPointerUp={release}
      onLostPointerCapture={() => setDrag(null)}
    >
      {events.length > 0 && (
        <ol className="events" aria-label="Events">
          {ticks.map((tick) => {
            const names = listSome([...new Set(tick.events.map(({ name }) => name))], MOST_NAMES);
            return (
              <li key={tick.fromMs} title={`${names}, ${formatTime(tick.fromMs, 3)}`} style={placeIn(view, tick)}>
                {names}
              </li>
            );
          })}
        </ol>
      )}
      <ol
        className="bands"
        aria-label="Intervals"
        data-hint={intervals.length === 0 ? "Drag here to mark a trial or an exclusion" : ""}
      >
        {bands.map((band) => (
          <li
            key={band.id}
            data-kind={band.kind}
            title={describeSpan(spanOf(band))}
            style={placeIn(view, spanOf(band))}
          >
            <IntervalName {...band} />
          </li>
        ))}
      </ol>
      {isDragged && <i className="marked" style={placeIn(view, dragged)} />}
    </div>
  );
});

/** The same without names, for the whole recording. As paths, since a thousand elements would slow every paint. */
export const ThinLane = memo(function ThinLane({ view, intervals, events }: Props) {
  const x = (ms: number) => (100 * (ms - view.fromMs)) / (view.untilMs - view.fromMs);
  const bands = (kind: Kind) =>
    intervals.flatMap((band) => (band.kind === kind ? `M${x(band.start_ms)} 5H${x(band.end_ms)}` : [])).join("");
  const ticks = ticksIn(view, events, MOST_TICKS).map(({ fromMs }) => `M${x(fromMs)} 0V3`);
  return (
    <svg className="thin-lane" viewBox="0 0 100 7" preserveAspectRatio="none" aria-hidden>
      <path data-kind="trial" d={bands("trial")} />
      <path data-kind="ground" d={bands("exclusion")} />
      <path data-kind="exclusion" d={bands("exclusion")} />
      <path d={ticks.join("")} />
    </svg>
  );
});
