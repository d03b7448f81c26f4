import { CircleCheck, CircleDashed, CircleHelp, TriangleAlert } from "lucide-react";
import { AoiTag } from "../aois/AoiTag";
import { ThresholdSelect } from "../aois/ThresholdSelect";
import type { Aoi, AoiReport } from "../api/types";
import { Card } from "../components/controls";
import { formatCount, formatShare } from "../format";

const STANDINGS = {
  no_examples: { Icon: CircleDashed, text: "No examples" },
  untested: { Icon: CircleHelp, text: "Untested" },
  weak: { Icon: TriangleAlert, text: "Weak" },
  good: { Icon: CircleCheck, text: "Good" },
};

type Props = { projectId: string; rows: AoiReport[]; aois: ReadonlyMap<number, Aoi> };

/** In the order of the AOIs everywhere else, so that no row moves when the model learns. */
export function AoiTable({ projectId, rows, aois }: Props) {
  const rowsById = new Map(rows.map((row) => [row.aoi_id, row]));
  return (
    <Card title="Each AOI" note="An AOI’s own threshold replaces the trust slider’s">
      <table className="table aoi-table">
        <thead>
          <tr>
            <th>AOI</th>
            <th>Standing</th>
            <th>Examples</th>
            <th title="Of its labels, the share that the model recognised in the test (recall)">Recognised</th>
            <th title="Of the labels that the model took for it in the test, the share that were (precision)">
              Right when suggested
            </th>
            <th>Green threshold</th>
          </tr>
        </thead>
        {[...aois.values()].map((aoi) => {
          const row = rowsById.get(aoi.id);
          return row && <AoiRows key={aoi.id} projectId={projectId} aoi={aoi} row={row} />;
        })}
      </table>
    </Card>
  );
}

function AoiRows({ projectId, aoi, row }: { projectId: string; aoi: Aoi; row: AoiReport }) {
  const { Icon, text } = STANDINGS[row.standing];
  const measured = (share: number | null) => (share === null ? "–" : formatShare(share));
  return (
    <tbody data-standing={row.standing}>
      <tr>
        <th scope="row">
          <AoiTag aoi={aoi} />
        </th>
        <td>
          <span className="standing">
            <Icon /> {text}
          </span>
        </td>
        <td>{formatCount(row.example_count)}</td>
        <td>{measured(row.recall)}</td>
        <td>{measured(row.precision)}</td>
        <td>
          <ThresholdSelect projectId={projectId} aoi={aoi} />
        </td>
      </tr>
      {(row.standing === "weak" || row.standing === "untested") && (
        <tr className="advice">
          <td colSpan={6}>
            {row.advice} {!row.reliable && "It gets no green suggestions yet."}
          </td>
        </tr>
      )}
    </tbody>
  );
}
