import { exampleUrl, pictureUrl } from "../api/client";
import type { LabelledExample } from "../api/types";

export function exampleKey({ fixation, example_id }: LabelledExample) {
  return String(fixation?.fixation_id ?? example_id);
}

export function describePlace({ fixation }: LabelledExample) {
  return fixation ? `${fixation.recording}, fixation ${fixation.vendor_id}` : "example image";
}

/** A fixation's crop with a mark on the gaze, or an example image. */
export function ExampleCrop({ projectId, example }: { projectId: string; example: LabelledExample }) {
  const { fixation } = example;
  const url = fixation
    ? pictureUrl({ project_id: projectId, ...fixation }, "crops", fixation.position, fixation.revision)
    : exampleUrl(projectId, example.example_id ?? "");
  return (
    <span className="example-crop">
      <img src={url} alt="" loading="lazy" decoding="async" fetchPriority="low" />
      {fixation && <span className="gaze" />}
    </span>
  );
}
