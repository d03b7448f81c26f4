import { inkOn } from "../aois/aoi";
import { keyText } from "../components/Keycap";
import { fixationAt, type MarkAt, type Scene } from "./scene";
import { indexAtTime } from "./selection";
import type { Span } from "./spans";

// Reads as a faint block on both themes.
const UNLABELLED = "#8890a038";
const SUGGESTION_ALPHA = 0.3;
const MIN_LETTER_PX = 10;
const EXCLUDED_PX = 6;
const HATCH_PX = 4;
const HATCHED_EDGE_PX = 6;

export type Drawing = { scene: Scene; span: Span; markAt: MarkAt; widthPx: number; heightPx: number };

/** Cuts slanted stripes out of what is drawn. */
function hatch(pen: CanvasRenderingContext2D, x: number, top: number, widthPx: number, heightPx: number) {
  pen.save();
  pen.beginPath();
  pen.rect(x, top, widthPx, heightPx);
  pen.clip();
  pen.beginPath();
  for (let foot = x - (x % HATCH_PX) - 4 * HATCH_PX; foot < x + widthPx; foot += HATCH_PX) {
    pen.moveTo(foot, top + heightPx);
    pen.lineTo(foot + heightPx, top);
  }
  pen.globalCompositeOperation = "destination-out";
  pen.strokeStyle = "#000";
  pen.stroke();
  pen.restore();
}

/** Samples one fixation a pixel, so that its cost does not grow with the recording. Suggestions are half as high. */
export function drawOverview(pen: CanvasRenderingContext2D, { scene, span, markAt, widthPx, heightPx }: Drawing) {
  const positionAt = (x: number) => indexAtTime(scene.fixations.start_ms, ((x + 0.5) / widthPx) * span.untilMs);
  for (let x = 0, runPx = 1; x < widthPx; x += runPx) {
    const mark = markAt(positionAt(x));
    const isAlike = (other = markAt(positionAt(x + runPx))) => other?.aoi === mark?.aoi && other?.level === mark?.level;
    for (runPx = 1; x + runPx < widthPx && isAlike(); ) runPx++;
    if (!mark) continue;
    const top = mark.confidence === undefined ? 0 : heightPx / 2;
    pen.globalAlpha = top ? 2 * SUGGESTION_ALPHA : 1;
    pen.fillStyle = mark.aoi.colour;
    pen.fillRect(x, top, runPx, heightPx - top);
    if (mark.level === "automatic") hatch(pen, x, 0, runPx, heightPx);
  }
}

/** A block for each fixation with its AOI's key: filled for a label, hatched if automatic, hollow for a suggestion. */
export function drawDetail(pen: CanvasRenderingContext2D, { scene, span, markAt, widthPx, heightPx }: Drawing) {
  const pxPerMs = widthPx / (span.untilMs - span.fromMs);
  const style = getComputedStyle(pen.canvas);
  const ink = style.color;
  pen.font = `600 10px ${style.fontFamily}`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  const last = indexAtTime(scene.fixations.start_ms, span.untilMs);
  for (let position = indexAtTime(scene.fixations.start_ms, span.fromMs); position <= last; position++) {
    const { startMs, endMs } = fixationAt(scene, position);
    const [x, blockPx] = [
      Math.round((startMs - span.fromMs) * pxPerMs),
      Math.max(2, Math.round((endMs - startMs) * pxPerMs) - 1),
    ];
    if (scene.excluded.has(position)) {
      pen.fillStyle = UNLABELLED;
      pen.fillRect(x, (heightPx - EXCLUDED_PX) / 2, blockPx, EXCLUDED_PX);
      continue;
    }
    const mark = markAt(position);
    const hollow = mark?.confidence !== undefined;
    pen.beginPath();
    pen.roundRect(x + 0.5, 0.5, blockPx - 1, heightPx - 1, 3);
    pen.fillStyle = pen.strokeStyle = mark?.aoi.colour ?? UNLABELLED;
    pen.globalAlpha = hollow ? SUGGESTION_ALPHA / 2 : 1;
    pen.fill();
    pen.globalAlpha = 1;
    if (!mark) continue;
    pen.stroke();
    if (mark.level === "automatic") {
      for (const top of [0, heightPx - HATCHED_EDGE_PX]) hatch(pen, x, top, blockPx, HATCHED_EDGE_PX);
    }
    const letter = keyText(mark.aoi.key ?? "");
    pen.fillStyle = hollow ? ink : inkOn(mark.aoi.colour);
    if (blockPx >= MIN_LETTER_PX * letter.length) pen.fillText(letter, x + blockPx / 2, heightPx / 2 + 0.5);
  }
}
