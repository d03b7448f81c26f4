import { useQuery } from "@tanstack/react-query";
import { useLocation } from "wouter";
import { recordingsQuery } from "../api/queries";
import { Name } from "../components/controls";
import { Dialog } from "../components/Dialog";
import { Picker } from "../components/Picker";
import { formatCount } from "../format";
import { matchNames } from "../search";
import { workspaceRoute } from "../shell/routes";
import type { Scene } from "./scene";

type Props = { scene: Scene; onClose(): void };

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
