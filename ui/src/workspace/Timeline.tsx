import { type PointerEvent, type ReactNode, useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import { formatTime } from "../format";
import { type Drawing, drawDetail, drawOverview, type Span } from "./drawTimeline";
import { fixationAt } from "./scene";
import { bounds, indexAtTime, moveTo } from "./selection";
import type { WorkspaceState } from "./useWorkspace";

const DETAIL_MS = 15_000;
const TICK_MS = 2000;

function placeIn(span: Span, fromMs: number, untilMs: number) {
  const percent = (ms: number) => `${(100 * ms) / (span.untilMs - span.fromMs)}%`;
  return { left: percent(fromMs - span.fromMs), width: percent(untilMs - fromMs) };
}

/** The span turns like a page once the focus nears its edge, so blocks stay put under the eye and the pointer. */
function useDetailSpan(focusMs: number, totalMs: number, held: boolean): Span {
  const lengthMs = Math.min(DETAIL_MS, totalMs);
  const [keptMs, keep] = useState(0);
  const inSight = keptMs + 0.05 * lengthMs <= focusMs && focusMs <= keptMs + 0.85 * lengthMs;
  const fromMs = inSight || held ? keptMs : Math.max(0, Math.min(totalMs - lengthMs, focusMs - 0.3 * lengthMs));
  if (fromMs !== keptMs) keep(fromMs);
  return useMemo(() => ({ fromMs, untilMs: fromMs + lengthMs }), [fromMs, lengthMs]);
}

export function Timeline({ state }: { state: WorkspaceState }) {
  const { scene, selection } = state;
  const totalMs = Math.max(scene.recording.duration_ms, fixationAt(scene, scene.count - 1).endMs, 1);
  const whole = useMemo(() => ({ fromMs: 0, untilMs: totalMs }), [totalMs]);
  const [dragging, setDragging] = useState(false);
  const detail = useDetailSpan(fixationAt(scene, selection.focus).startMs, totalMs, dragging);
  const { first, last } = bounds(selection);
  const selected = (span: Span) => placeIn(span, fixationAt(scene, first).startMs, fixationAt(scene, last).endMs);
  const firstTickMs = Math.ceil(detail.fromMs / TICK_MS) * TICK_MS;
  const ticksMs = Array.from(
    { length: Math.round((detail.untilMs - firstTickMs) / TICK_MS) },
    (_, index) => firstTickMs + index * TICK_MS,
  );
  return (
    <section className="timeline" aria-label="Timeline">
      <div className="ruler" aria-hidden>
        {ticksMs.map((tickMs) => (
          <span key={tickMs} style={placeIn(detail, tickMs, tickMs + TICK_MS / 2)}>
            {formatTime(tickMs)}
          </span>
        ))}
      </div>
      <Track name="detail" state={state} span={detail} draw={drawDetail} onDrag={setDragging}>
        <i className="track-selection" style={selected(detail)} />
      </Track>
      <Track name="overview" state={state} span={whole} draw={drawOverview}>
        <i className="track-window" style={placeIn(whole, detail.fromMs, detail.untilMs)} />
      </Track>
    </section>
  );
}

type TrackProps = {
  name: string;
  state: WorkspaceState;
  span: Span;
  draw(pen: CanvasRenderingContext2D, drawing: Drawing): void;
  onDrag?(dragging: boolean): void;
  children: ReactNode;
};

function Track({ name, state, span, draw, onDrag, children }: TrackProps) {
  const { scene } = state;
  const { markAt } = state.assistance;
  const ref = useRef<HTMLCanvasElement>(null);
  const [size, setSize] = useState({ widthPx: 0, heightPx: 0 });

  useEffect(() => {
    const canvas = ref.current;
    if (!canvas) return;
    const observer = new ResizeObserver(() => setSize({ widthPx: canvas.clientWidth, heightPx: canvas.clientHeight }));
    observer.observe(canvas);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    const pen = ref.current?.getContext("2d");
    if (!pen) return;
    // Setting the size also clears the canvas.
    pen.canvas.width = size.widthPx * devicePixelRatio;
    pen.canvas.height = size.heightPx * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    draw(pen, { scene, span, markAt, ...size });
  }, [draw, scene, span, markAt, size]);

  function selectAt({ clientX, currentTarget, shiftKey }: PointerEvent) {
    const box = currentTarget.getBoundingClientRect();
    const timeMs = span.fromMs + ((clientX - box.left) / box.width) * (span.untilMs - span.fromMs);
    state.select((current) => moveTo(current, indexAtTime(scene.fixations.start_ms, timeMs), scene.count, shiftKey));
  }

  return (
    <div
      className={`track ${name}`}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        onDrag?.(true);
        selectAt(event);
      }}
      onPointerMove={(event) => event.currentTarget.hasPointerCapture(event.pointerId) && selectAt(event)}
      onLostPointerCapture={() => onDrag?.(false)}
    >
      {/* A change of theme runs a transition on its colour. */}
      <canvas ref={ref} onTransitionEnd={() => setSize({ ...size })} />
      {children}
    </div>
  );
}
