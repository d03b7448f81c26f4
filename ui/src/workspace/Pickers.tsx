import { useMutation, useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useLocation } from "wouter";
import { AoiTag } from "../aois/AoiTag";
import { aoiName } from "../aois/aoi";
import { addAoi } from "../aois/requests";
import { recordingsQuery } from "../api/queries";
import { ErrorText, Name } from "../components/controls";
import { Dialog } from "../components/Dialog";
import { type Option, Picker } from "../components/Picker";
import { formatCount } from "../format";
import { matchNames } from "../search";
import { workspaceRoute } from "../shell/routes";
import type { Scene } from "./scene";
import { useControls } from "./useControls";

type Props = { scene: Scene; onClose(): void };

export function AoiPicker({ scene, onClose }: Props) {
  const controls = useControls();
  const adding = useMutation({
    mutationFn: (name: string) => addAoi(scene.project.id, { name }),
    meta: { showsOwnError: true },
  });

  function label(aoi: { id: number }) {
    controls.label(aoi.id);
    onClose();
  }

  function optionsFor(name: string): Option[] {
    const matches = matchNames([...scene.aois.values()], aoiName, name);
    const options = matches.map((aoi) => ({ key: aoi.id, content: <AoiTag aoi={aoi} />, choose: () => label(aoi) }));
    if (!name || matches.some((aoi) => aoiName(aoi).toLowerCase() === name.toLowerCase())) return options;
    const content = (
      <>
        <Plus /> <span className="clip">Add “{name}” as a new AOI</span>
      </>
    );
    return [
      ...options,
      { key: "new", content, choose: () => adding.isPending || adding.mutate(name, { onSuccess: label }) },
    ];
  }

  return (
    <Dialog title="Label with an AOI" shape="aside" onClose={onClose}>
      <Picker label="AOI name" optionsFor={optionsFor} />
      <ErrorText error={adding.error} />
    </Dialog>
  );
}

export function RecordingPicker({ scene, onClose }: Props) {
  const [, navigate] = useLocation();
  const { data: recordings = [] } = useQuery(recordingsQuery(scene.project.id));
  const ready = recordings.filter(({ state }) => state === "ready");
  const optionsFor = (text: string) =>
    matchNames(ready, ({ name }) => name, text).map(({ id, name, labelled_count, fixation_count }) => ({
      key: id,
      content: (
        <>
          <Name text={name} />
          <span className="spacer" />
          <small>
            {formatCount(labelled_count)} of {formatCount(fixation_count)}
          </small>
        </>
      ),
      choose: () => (id === scene.recording.id ? onClose() : navigate(workspaceRoute(scene.project.id, id))),
    }));
  return (
    <Dialog title="Open a recording" onClose={onClose}>
      <Picker label="Recording name" optionsFor={optionsFor} />
    </Dialog>
  );
}
