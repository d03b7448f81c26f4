import { exampleUrl, pictureUrl } from "../api/client";
import type { LabelledExample } from "../api/types";

export function exampleKey({ fixation, example_id }: LabelledExample) {
  return String(fixation?.fixation_id ?? example_id);
}

export function describePlace({ fixation }: LabelledExample) {
  return fixation ? `${fixation.recording}, fixation ${fixation.vendor_id}` : "example image";
}

/** A fixation's crop or an example image, with a mark on its centre: that is the gaze, or stands for it. */
export function ExampleCrop({ projectId, example }: { projectId: string; example: LabelledExample }) {
  const { fixation } = example;
  const url = fixation
    ? pictureUrl({ project_id: projectId, ...fixation }, "crops", fixation.position, fixation.revision)
    : exampleUrl(projectId, example.example_id ?? "");
  return (
    <span className="example-crop">
      <img src={url} alt="" loading="lazy" decoding="async" fetchPriority="low" />
      <span className="gaze" />
    </span>
  );
}
