import type { components } from "./schema";

type Schemas = components["schemas"];

export type Aoi = Schemas["Aoi"];
export type AoiChange = Schemas["AoiChange"];
export type AoiReport = Schemas["AoiReport"];
export type AoiResult = Schemas["AoiResult"];
export type Check = Schemas["Check"];
export type CheckItem = Schemas["CheckItem"];
export type CheckPlan = Schemas["CheckPlan"];
export type CheckResult = Schemas["CheckResult"];
export type FitPoint = Schemas["FitPoint"];
export type Fixations = Schemas["Fixations"];
export type Gaze = Schemas["Gaze"];
export type LabelCounts = Schemas["LabelCounts"];
export type LabelSource = Labels["sources"][number];
export type LabelledExample = Schemas["LabelledExample"];
export type Labels = Schemas["Labels"];
export type ModelReport = Schemas["ModelReport"];
export type ModelStatus = Schemas["ModelStatus"];
export type NamedFixation = Schemas["NamedFixation"];
export type NewAoi = Schemas["NewAoi"];
export type NewCheck = Schemas["NewCheck"];
export type Notice = Schemas["Notice"];
export type Page = Schemas["Page"];
export type Project = Schemas["Project"];
export type ProjectChange = Schemas["ProjectChange"];
export type QueueItem = Schemas["QueueItem"];
export type Recording = Schemas["Recording"];
export type Review = Schemas["Review"];
export type Service = Schemas["Services"]["missing"][number];
export type ShownFixation = Omit<CheckItem, "choices" | "answer">;
export type Slip = Schemas["Slip"];
export type Step = Review["steps"][number]["step"];
export type Suggestions = Schemas["Suggestions"];
export type Upload = Schemas["Upload"];
export type User = Schemas["User"];
export type Write = Schemas["Writes"]["writes"][number];
export type WriteResult = Schemas["WriteResult"];

/** A recording's place in the API's paths. */
export type RecordingPath = { project_id: string; recording_id: string };
