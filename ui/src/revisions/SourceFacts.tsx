import type { Detection, GazeCounts } from "../api/types";
import { countOf, formatCount, formatShare } from "../format";
import type { Scene } from "../workspace/scene";
import { describeDetection, describeParameters } from "./methods";

function describeOddGaze(gaze: GazeCounts) {
  const counts = [
    [gaze.count - gaze.valid_count, "lost"],
    [gaze.outside_picture_count, "outside the picture"],
    [gaze.before_video_count, "before the video"],
    [gaze.after_video_count, "after the video"],
    [gaze.between_parts_count, "between its parts"],
  ] as const;
  const gaps = `${countOf(gaze.gap_count, "gap")} of up to ${formatCount(Math.round(gaze.longest_gap_ms))} ms`;
  const parts = counts.flatMap(([count, where]) => (count ? `${formatCount(count)} ${where}` : []));
  return [...parts, ...(gaze.gap_count > 0 ? [gaps] : [])].join(" · ");
}

export function SourceFacts({ scene, presets }: { scene: Scene; presets: Record<string, Detection> }) {
  const { gaze, settings } = scene.source;
  return (
    <dl className="source-facts">
      <dt>Format</dt>
      <dd>{scene.recording.format}</dd>
      <dt>Gaze</dt>
      {gaze ? (
        <dd>
          {countOf(gaze.count, "sample")}, {formatShare(gaze.valid_count / (gaze.count || 1))} valid
          <small>{describeOddGaze(gaze)}</small>
        </dd>
      ) : (
        <dd>No samples came with the recording, so fixations cannot be detected.</dd>
      )}
      <dt>{countOf(scene.count, "fixation")}</dt>
      <dd>
        {describeDetection(settings.detection, presets)}
        {settings.detection && <small>{describeParameters(settings.detection)}</small>}
      </dd>
    </dl>
  );
}
