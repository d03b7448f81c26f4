import { useMutation } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { AoiTag } from "../aois/AoiTag";
import { aoiName } from "../aois/aoi";
import { addAoi } from "../aois/requests";
import type { Aoi } from "../api/types";
import { ErrorText } from "../components/controls";
import { Dialog } from "../components/Dialog";
import { type Option, Picker } from "../components/Picker";
import { matchNames } from "../search";
import { useControls } from "./useControls";

type Props = { projectId: string; aois: ReadonlyMap<number, Aoi>; onClose(): void };

export function AoiPicker({ projectId, aois, onClose }: Props) {
  const controls = useControls();
  const adding = useMutation({
    mutationFn: (name: string) => addAoi(projectId, { name }),
    meta: { showsOwnError: true },
  });

  function label(aoi: { id: number }) {
    controls.label(aoi.id);
    onClose();
  }

  function optionsFor(name: string): Option[] {
    const matches = matchNames([...aois.values()], aoiName, name);
    const options = matches.map((aoi) => ({ key: aoi.id, content: <AoiTag aoi={aoi} />, choose: () => label(aoi) }));
    const mayAdd = name && "addAoi" in controls.commands;
    if (!mayAdd || matches.some((aoi) => aoiName(aoi).toLowerCase() === name.toLowerCase())) return options;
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
