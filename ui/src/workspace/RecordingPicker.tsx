import { useQuery } from "@tanstack/react-query";
import { useLocation } from "wouter";
import { recordingsQuery } from "../api/queries";
import { Name } from "../components/controls";
import { Dialog } from "../components/Dialog";
import { Picker } from "../components/Picker";
import { formatCount } from "../format";
import { canBeOpened, includedCount } from "../project/progress";
import { matchNames } from "../search";
import { workspaceRoute } from "../shell/routes";
import type { Scene } from "./scene";

type Props = { scene: Scene; onClose(): void };

export function RecordingPicker({ scene, onClose }: Props) {
  const [, navigate] = useLocation();
  const { data: recordings = [] } = useQuery(recordingsQuery(scene.project.id));
  const optionsFor = (text: string) =>
    matchNames(recordings.filter(canBeOpened), ({ name }) => name, text).map(({ id, name, ...counts }) => ({
      key: id,
      content: (
        <>
          <Name text={name} />
          <span className="spacer" />
          <small>
            {formatCount(counts.labelled_count)} of {formatCount(includedCount(counts))}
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
