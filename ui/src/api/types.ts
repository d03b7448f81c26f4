import type { components } from "./schema";

type Schemas = components["schemas"];

export type Aoi = Schemas["Aoi"];
export type AoiChange = Schemas["AoiChange"];
export type AoiReport = Schemas["AoiReport"];
export type FitPoint = Schemas["FitPoint"];
export type Fixations = Schemas["Fixations"];
export type Gaze = Schemas["Gaze"];
export type LabelSource = Labels["sources"][number];
export type LabelledExample = Schemas["LabelledExample"];
export type Labels = Schemas["Labels"];
export type ModelReport = Schemas["ModelReport"];
export type ModelStatus = Schemas["ModelStatus"];
export type NamedFixation = Schemas["NamedFixation"];
export type NewAoi = Schemas["NewAoi"];
export type Notice = Schemas["Notice"];
export type Project = Schemas["Project"];
export type ProjectChange = Schemas["ProjectChange"];
export type Recording = Schemas["Recording"];
export type Service = Schemas["Services"]["missing"][number];
export type Slip = Schemas["Slip"];
export type Suggestions = Schemas["Suggestions"];
export type Upload = Schemas["Upload"];
export type User = Schemas["User"];
export type Write = Schemas["Writes"]["writes"][number];
export type WriteResult = Schemas["WriteResult"];

/** A recording's place in the API's paths. */
export type RecordingPath = { project_id: string; recording_id: string };
