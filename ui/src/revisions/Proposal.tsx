import { useQuery } from "@tanstack/react-query";
import { CircleCheck } from "lucide-react";
import { aoiName } from "../aois/aoi";
import { aoisQuery } from "../api/queries";
import type { LabelEffect } from "../api/types";
import { Name } from "../components/controls";
import { Warnings } from "../components/Warnings";
import { countOf, formatCount, formatTime } from "../format";
import type { Scene } from "../workspace/scene";

const CAUSES = {
  gone: "No new fixation is there",
  clash: "Joins one with another label",
  merged: "Only a small part of a longer one",
};

/** What the new fixations would do to the labels. */
export function Proposal({ scene, effect }: { scene: Scene; effect: LabelEffect }) {
  const { data: everyAoi } = useQuery(aoisQuery(scene.project.id));
  const { label_count, moved_count, new_label_count, lost_count, lost } = effect;
  const moved = `${formatCount(moved_count)} of ${countOf(label_count, "label")} would move, to ${countOf(new_label_count, "new fixation")}.`;
  const listed = lost.length < lost_count ? ` These are the first ${formatCount(lost.length)}:` : "";
  return (
    <>
      <p className="row">
        <CircleCheck className="fine" /> {label_count === 0 ? "The recording has no labels to lose." : moved}
        {label_count > 0 && lost_count === 0 && " None would be lost."}
      </p>
      {lost_count > 0 && (
        <>
          <Warnings texts={[`${countOf(lost_count, "label")} would be lost.${listed}`]} />
          <div className="scrolled">
            <table className="table compact" aria-label="Labels that would be lost">
              <thead>
                <tr>
                  <th className="narrow">Time</th>
                  <th className="narrow">Fixation</th>
                  <th>AOI</th>
                  <th className="wide">Cause</th>
                </tr>
              </thead>
              <tbody>
                {lost.map(({ position, start_ms, vendor_id, aoi_id, cause }) => {
                  const aoi = everyAoi?.find(({ id }) => id === aoi_id);
                  return (
                    <tr key={position}>
                      <td>{formatTime(start_ms, 1)}</td>
                      <td className="clip">{vendor_id}</td>
                      <th scope="row">{aoi && <Name text={aoiName(aoi)} />}</th>
                      <td>{CAUSES[cause]}</td>
                    </tr>
                  );
                })}
              </tbody>
            </table>
          </div>
        </>
      )}
    </>
  );
}
