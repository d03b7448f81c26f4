import { aoiName } from "../aois/aoi";
import type { Aoi } from "../api/types";
import { Dialog } from "../components/Dialog";
import { Keycap } from "../components/Keycap";
import type { CommandSpec } from "./keys";

type Props = { commands: CommandSpec[]; aois?: ReadonlyMap<number, Aoi>; onClose(): void };

function aoiRows(aois: ReadonlyMap<number, Aoi>) {
  const builtIns = [...aois.values()].filter((aoi) => aoi.kind !== "custom");
  return [
    { group: "Label", title: "Give an AOI", keys: ["1–9", "A–Z", "shift+A–Z"] },
    ...builtIns.map((aoi) => ({ group: "Label", title: aoiName(aoi), keys: [aoi.key ?? ""] })),
  ];
}

export function KeySheet({ commands, aois, onClose }: Props) {
  const rows = [...(aois ? aoiRows(aois) : []), ...commands];
  return (
    <Dialog title="Keys" shape="wide" onClose={onClose}>
      <div className="key-sheet">
        {[...new Set(rows.map((row) => row.group))].map((group) => (
          <section key={group}>
            <h3>{group}</h3>
            <dl>
              {rows
                .filter((row) => row.group === group)
                .map(({ title, keys }) => (
                  <div key={title}>
                    <dt>{title}</dt>
                    <dd>
                      {keys.map((key) => (
                        <Keycap key={key} name={key} />
                      ))}
                    </dd>
                  </div>
                ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
