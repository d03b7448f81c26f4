import { useMutation } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { type KeyboardEvent, useState } from "react";
import { AoiTag } from "../aois/AoiTag";
import { aoiName, matchAois } from "../aois/aoi";
import { addAoi } from "../aois/requests";
import { ErrorText } from "../components/controls";
import { Dialog } from "../components/Dialog";
import type { Scene } from "./scene";
import { useControls } from "./useControls";

export function AoiPicker({ scene, onClose }: { scene: Scene; onClose(): void }) {
  const controls = useControls();
  const [text, setText] = useState("");
  const [active, setActive] = useState(0);
  const name = text.trim();
  const matches = matchAois([...scene.aois.values()], name);
  const isNew = name && !matches.some((aoi) => aoiName(aoi).toLowerCase() === name.toLowerCase());
  const options = isNew ? [...matches, null] : matches;

  function label(aoi: { id: number }) {
    controls.label(aoi.id);
    onClose();
  }

  const adding = useMutation({ mutationFn: () => addAoi(scene.project.id, { name }), meta: { showsOwnError: true } });

  function choose(index: number) {
    const aoi = options[index];
    if (aoi) label(aoi);
    else if (!adding.isPending) adding.mutate(undefined, { onSuccess: label });
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setActive((active + step + options.length) % options.length);
    else if (event.key === "Enter" && !event.nativeEvent.isComposing) choose(active);
    else return;
    event.preventDefault();
  }

  return (
    <Dialog title="Label with an AOI" onClose={onClose}>
      <input
        role="combobox"
        aria-label="AOI name"
        aria-expanded
        aria-controls="aoi-options"
        aria-activedescendant={`aoi-option-${active}`}
        placeholder="Type a name"
        autoComplete="off"
        maxLength={200}
        value={text}
        onKeyDown={onKeyDown}
        onChange={(event) => {
          setText(event.target.value);
          setActive(0);
        }}
      />
      <div id="aoi-options" className="options" role="listbox" aria-label="AOIs">
        {options.map((aoi, index) => (
          <button
            key={aoi?.id ?? "new"}
            ref={index === active ? (option) => option?.scrollIntoView({ block: "nearest" }) : undefined}
            id={`aoi-option-${index}`}
            type="button"
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            onClick={() => choose(index)}
          >
            {aoi ? (
              <AoiTag aoi={aoi} />
            ) : (
              <>
                <Plus /> <span className="clip">Add “{name}” as a new AOI</span>
              </>
            )}
          </button>
        ))}
      </div>
      <ErrorText error={adding.error} />
    </Dialog>
  );
}
