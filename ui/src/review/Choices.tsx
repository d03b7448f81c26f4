import { AoiTag } from "../aois/AoiTag";
import { useControls } from "../labelling/useControls";
import { useReview } from "./context";

/** A few AOIs to choose between, all drawn alike. */
export function Choices({ title, aoiIds }: { title: string; aoiIds: number[] }) {
  const { aois } = useReview();
  const controls = useControls();
  const choices = aoiIds.flatMap((id) => aois.get(id) ?? []);
  return (
    <section className="choices" aria-label={title}>
      <small>{choices.length > 0 && title}</small>
      {choices.map((aoi) => (
        <button key={aoi.id} type="button" onClick={() => controls.label(aoi.id)}>
          <AoiTag aoi={aoi} />
        </button>
      ))}
    </section>
  );
}
