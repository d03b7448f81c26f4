import { useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { inUseById } from "../aois/aoi";
import { fixationsQuery, flagsQuery, labelsQuery } from "../api/queries";
import type { Aoi, Project, Recording } from "../api/types";
import { intervalsQuery } from "../intervals/requests";
import { sourceQuery } from "../revisions/requests";
import type { Scene } from "./scene";

/** All that the workspace shows, of one revision. The last stays on screen until the whole of the next has come. */
export function useOpened(project: Project, recording: Recording, everyAoi: Aoi[]) {
  const { id, revision } = recording;
  const path = useMemo(() => ({ project_id: project.id, recording_id: id }), [project.id, id]);
  const reads = [
    useQuery(fixationsQuery(path, revision, recording.state === "extracting")),
    useQuery(sourceQuery(path, revision)),
    useQuery(intervalsQuery(path, revision)),
    useQuery(labelsQuery(path, revision)),
    useQuery(flagsQuery(path, revision)),
  ] as const;
  const [{ data: fixations }, { data: source }, { data: scoped }, { data: labels }, { data: flags }] = reads;

  const aois = useMemo(() => inUseById(everyAoi), [everyAoi]);
  const excluded = useMemo(() => new Set(scoped?.excluded_positions), [scoped?.excluded_positions]);
  const intervals = scoped?.intervals;
  const scene = useMemo((): Scene | undefined => {
    if (!fixations || !source || !intervals) return undefined;
    return { project, recording, path, fixations, count: fixations.ids.length, aois, source, intervals, excluded };
  }, [project, recording, path, fixations, aois, source, intervals, excluded]);

  const fresh = useMemo(() => scene && labels && flags && { scene, labels, flags }, [scene, labels, flags]);
  const [kept, keep] = useState(fresh);
  if (fresh && fresh !== kept) keep(fresh);
  return { opened: fresh ?? kept, error: reads.find((read) => read.error)?.error ?? null };
}
