import { CircleAlert, SearchCheck } from "lucide-react";
import { aoiName } from "../aois/aoi";
import type { Aoi, ModelReport } from "../api/types";
import { Card } from "../components/controls";
import { countOf, formatChance, formatCount, formatShare, listSome } from "../format";

const NAMED_AOIS = 4;

type Props = { report: ModelReport; aois: ReadonlyMap<number, Aoi>; slipCount: number };

export function Overall({ report, aois, slipCount }: Props) {
  const { accuracy, macro_f1, expected_accuracy, held_out_count } = report;
  const needy = report.aois.flatMap((row) => (row.needs_examples && aois.get(row.aoi_id)) || []);
  return (
    <Card title="How good it is">
      <div className="card-body">
        <ul className="figures">
          <Figure value={accuracy === null ? null : formatShare(accuracy)}>
            {accuracy === null
              ? "There are too few labels to test it. Label more fixations."
              : `right when tested on ${countOf(held_out_count, "label")} that it had not seen`}
          </Figure>
          <Figure value={macro_f1 === null ? null : macro_f1.toFixed(2)}>
            out of 1 when rare AOIs count as much as common ones (macro F1)
          </Figure>
          <Figure value={accuracy === null || expected_accuracy === null ? null : formatChance(expected_accuracy)}>
            {describeSuggestions(report)}
          </Figure>
        </ul>
        {needy.length > 0 && (
          <p className="warning to-do">
            <CircleAlert />
            <span>
              <b>Label more of:</b> {listSome(needy.map(aoiName), NAMED_AOIS)}.
            </span>
          </p>
        )}
        {slipCount > 0 && (
          <p className="warning to-do">
            <SearchCheck />
            <button type="button" className="link" onClick={goToSlips}>
              Check {countOf(slipCount, "suspected slip")}
            </button>
          </p>
        )}
      </div>
    </Card>
  );
}

function describeSuggestions({ accuracy, suggestion_count, green_count }: ModelReport) {
  if (suggestion_count === 0) return "No unlabelled fixation has a suggestion.";
  const suggestions = countOf(suggestion_count, "suggestion");
  if (accuracy === null) return `How many of its ${suggestions} are right is unknown until it is tested.`;
  return `of its ${suggestions} should be right; ${formatCount(green_count)} green at the default trust`;
}

function goToSlips() {
  const slips = document.getElementById("slips");
  slips?.scrollIntoView();
  slips?.focus({ preventScroll: true });
}

function Figure({ value, children }: { value: string | null; children: string }) {
  return (
    <li>
      <b>{value ?? "–"}</b> <span className="muted">{children}</span>
    </li>
  );
}
