import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { Aoi } from "../api/types";
import { Button, Field } from "../components/controls";
import { FormDialog, NameField } from "../components/Dialog";
import { keyText } from "../components/Keycap";
import { toast } from "../components/Toasts";
import { aoiName } from "./aoi";
import { Examples } from "./Examples";
import { addAoi, changeAoi, removeAoi } from "./requests";

const LETTERS = "abcdefghijklmnopqrstuvwxyz";
const KEYS = [...`123456789${LETTERS}${LETTERS.toUpperCase()}`];

type Props = { projectId: string; aoi?: Aoi; others?: Aoi[]; onClose(): void };

/** Adds an AOI, which gets a free colour and key, or changes one. */
export function AoiDialog({ projectId, aoi, others = [], onClose }: Props) {
  const [opened] = useState(aoi);
  const removal = useMutation({
    mutationFn: (removed: Aoi) => removeAoi(projectId, removed.id),
    onSuccess: (_, removed) => {
      toast(`Removed ${removed.name}. Restore it to get its labels back.`);
      onClose();
    },
  });

  function save(form: FormData) {
    const fields = Object.fromEntries(form) as { name: string } & Record<string, string>;
    if (!opened) return addAoi(projectId, fields);
    // Sending only what was edited leaves a colleague's changes to the other fields alone.
    const edited = Object.entries(fields).filter(([field, value]) => value !== (opened[field as keyof Aoi] ?? ""));
    return changeAoi(projectId, opened.id, Object.fromEntries(edited));
  }

  const isOwn = !aoi || aoi.kind === "custom";
  return (
    <FormDialog
      title={aoi ? `Edit ${aoiName(aoi)}` : "Add an AOI"}
      shape={aoi ? undefined : "aside"}
      action={aoi ? "Save" : "Add"}
      otherActions={aoi && isOwn && <Button onClick={() => removal.mutate(aoi)}>Remove</Button>}
      onSubmit={save}
      onClose={onClose}
    >
      <div className="row fields">
        {isOwn && <NameField name={aoi?.name} />}
        {aoi && isOwn && <KeyField aoi={aoi} others={others} />}
        {aoi && (
          <Field label="Colour">
            <input name="colour" type="color" defaultValue={aoi.colour} />
          </Field>
        )}
      </div>
      <Field label="Definition, shown while labelling (optional)">
        <textarea name="definition" defaultValue={aoi?.definition} maxLength={2000} rows={3} />
      </Field>
      {aoi && aoi.kind !== "uncodable" && <Examples projectId={projectId} aoi={aoi} />}
    </FormDialog>
  );
}

function KeyField({ aoi, others }: { aoi: Aoi; others: Aoi[] }) {
  return (
    <Field label="Key">
      <select name="key" defaultValue={aoi.key ?? ""}>
        {!aoi.key && <option value="">None</option>}
        {KEYS.map((key) => {
          const holder = others.find((other) => other.key === key && other.id !== aoi.id);
          return (
            <option key={key} value={key}>
              {keyText(key)}
              {holder && ` (swap with ${holder.name})`}
            </option>
          );
        })}
      </select>
    </Field>
  );
}
