import { useState } from "react";
import type { Aoi, Slip } from "../api/types";
import { Card } from "../components/controls";
import { exampleKey } from "./ExampleCrop";
import { SlipCard } from "./SlipCard";
import { steadyList } from "./steadyList";

type Props = { projectId: string; slips: Slip[]; aois: ReadonlyMap<number, Aoi> };

export function Slips({ projectId, slips, aois }: Props) {
  const [dealtWith] = useState(() => new Set<string>());
  const [list, setList] = useState({ from: slips, shown: slips });
  if (list.from !== slips)
    setList({ from: slips, shown: steadyList(list.shown, slips, exampleKey, (key) => dealtWith.has(key)) });
  return (
    <Card id="slips" tabIndex={-1} title="Suspected slips" note="Labels that the model doubts. It can be wrong too">
      {list.shown.length === 0 ? (
        <p className="card-body muted">None at present. The model looks again whenever you pause.</p>
      ) : (
        <ul className="card-body slips">
          {list.shown.map((slip) => {
            const [key, labelled, suggested] = [
              exampleKey(slip),
              aois.get(slip.aoi_id),
              aois.get(slip.suggested_aoi_id),
            ];
            if (!labelled || !suggested) return null;
            return (
              <SlipCard key={key} {...{ projectId, slip, labelled, suggested }} onAction={() => dealtWith.add(key)} />
            );
          })}
        </ul>
      )}
    </Card>
  );
}
