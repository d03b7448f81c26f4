import { AoiTag } from "../aois/AoiTag";
import type { Aoi, ModelReport } from "../api/types";
import { Card, Meter } from "../components/controls";
import { formatCount, formatShare } from "../format";

export function Confusions({ report, aois }: { report: ModelReport; aois: ReadonlyMap<number, Aoi> }) {
  const rows = report.confusions.flatMap(({ aoi_id, suggested_aoi_id, count }) => {
    const [labelled, suggested] = [aois.get(aoi_id), aois.get(suggested_aoi_id)];
    return labelled && suggested ? { labelled, suggested, count } : [];
  });
  return (
    <Card title="What it confuses">
      {rows.length === 0 ? (
        <p className="card-body muted">{report.held_out_count > 0 ? "Nothing in the test." : "Not tested yet."}</p>
      ) : (
        <table className="table confusions">
          <thead>
            <tr>
              <th>Labelled</th>
              <th>Taken for</th>
              <th>Times</th>
            </tr>
          </thead>
          <tbody>
            {rows.map(({ labelled, suggested, count }) => (
              <tr key={`${labelled.id}/${suggested.id}`}>
                <td>
                  <AoiTag aoi={labelled} />
                </td>
                <td>
                  <AoiTag aoi={suggested} />
                </td>
                <td>{formatCount(count)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Card>
  );
}

export function EvidenceCard({ evidence }: { evidence: ModelReport["evidence"] }) {
  if (evidence.length === 0) return null;
  return (
    <Card title="What it leans on">
      <ul className="card-body evidence">
        {evidence.map(({ kind, text, share }) => (
          <li key={kind}>
            {text}
            <Meter label={text} value={share} total={1} />
            <span className="muted">{formatShare(Math.round(share * 100) / 100)}</span>
          </li>
        ))}
      </ul>
    </Card>
  );
}
