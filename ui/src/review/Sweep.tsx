import { CircleCheck } from "lucide-react";
import { useState } from "react";
import { useSearchParams } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { AoiTag } from "../aois/AoiTag";
import { aoiName } from "../aois/aoi";
import { Dialog } from "../components/Dialog";
import { Picker } from "../components/Picker";
import { countOf, formatCount } from "../format";
import { CommandButton } from "../labelling/CommandButton";
import { Palette } from "../labelling/Palette";
import { NOT_SEEN } from "../labelling/seen";
import { matchNames } from "../search";
import { reviewRoute } from "../shell/routes";
import { isSelected } from "../workspace/selection";
import { useReview } from "./context";
import { Grid, GridTools, MAX_TILES, useGrid } from "./Grid";
import { SWEEP_KEYS } from "./keys";
import { takePage } from "./requests";
import { ShowPassed } from "./ShowPassed";
import { Nothing, StepPanel, Waiting } from "./StepPanel";
import { changeSelected, idsIn, labelsOf, type Sheet, sheetsOf, type Tile, unfold } from "./tiles";
import { useBulkGuard } from "./useBulkGuard";
import { useDecisions } from "./useDecisions";
import { useHandout } from "./useHandout";

/** Pages of crops that are suggested as one AOI. */
export function Sweep() {
  const { project, aois, review, showHint } = useReview();
  const [query] = useSearchParams();
  const chosenId = aois.get(Number(query.get("aoi")))?.id;
  const [choosing, setChoosing] = useState(false);
  const { handout, items, exhausted, error, passedCount } = useHandout<Sheet>(
    {
      wantedCount: 2,
      steadyCount: 2,
      idsOf: ({ tiles }) => idsIn(tiles),
      take: async (_, keep) => sheetsOf(await takePage(project.id, chosenId, keep)),
    },
    chosenId,
  );
  const decisions = useDecisions<Sheet>();
  const [sheet, next] = items;
  const name = String(sheet?.tiles[0]?.members[0]?.fixation_id);
  const edit = (tiles: Tile[]) => sheet && handout.edit({ ...sheet, tiles });
  const grid = useGrid(name, sheet?.tiles ?? [], edit, next?.tiles ?? []);
  const requireSeen = useBulkGuard(sheet && grid.missingCount === 0 ? name : null);
  const { tiles, selection } = grid;

  function fix(aoiId: number) {
    if (!tiles.every((tile, index) => !isSelected(selection, index) || grid.isLoaded(tile))) return showHint(NOT_SEEN);
    edit(changeSelected(tiles, selection, { leftOut: false, fixedAoiId: aoiId === sheet?.aoiId ? undefined : aoiId }));
  }

  function unfoldFocused() {
    const unfolded = unfold(tiles, selection.focus);
    if (unfolded.length === tiles.length) showHint("This tile is a single fixation.");
    else if (unfolded.length > MAX_TILES) showHint("The page has no room for it. Leave this run out instead.");
    else edit(unfolded);
  }

  function skip() {
    if (!sheet) return;
    decisions.skip(sheet);
    handout.advance(idsIn(tiles));
  }

  function accept() {
    if (!sheet) return;
    if (grid.enlarged) return grid.actions.cancel();
    if (grid.missingCount > 0) return showHint(`Not accepted: waiting for ${countOf(grid.missingCount, "picture")}.`);
    const seenSinceMs = requireSeen();
    if (seenSinceMs === null) return;
    const given = labelsOf(sheet);
    if (given.length === 0) return skip();
    if (given.some(({ aoiId }) => !aois.has(aoiId))) return showHint("An AOI of this page was removed. Skip the page.");
    decisions.give(sheet, given, { source: "bulk", assisted: true, seenSinceMs });
    handout.advance(idsIn(tiles.filter((tile) => tile.leftOut)));
    showHint(`Labelled ${countOf(given.length, "fixation")}.`);
  }

  const aoi = aois.get(sheet?.aoiId ?? chosenId ?? 0);
  const unsureCount = review.aois.find((count) => count.aoi_id === aoi?.id)?.unsure_count ?? 0;
  return (
    <StepPanel
      commands={SWEEP_KEYS}
      actions={{
        ...grid.actions,
        accept,
        skip,
        unfold: unfoldFocused,
        chooseAoi: () => setChoosing(true),
        undo: () => decisions.undo((shown) => handout.bringBack(shown)),
      }}
      onLabel={fix}
      side={
        <>
          <section className="side-note tall" aria-label="This page">
            {sheet && (
              <>
                <b>{describeEdits(tiles)}</b>
                <small>Select an odd one and press its AOI’s key. Nothing is stored until you accept.</small>
                <CommandButton
                  command="accept"
                  text={`Accept ${countOf(labelsOf(sheet).length, "fixation")}`}
                  primary
                  disabled={grid.missingCount > 0}
                />
              </>
            )}
          </section>
          <Palette aois={aois} current={aois.get(tiles[selection.focus]?.fixedAoiId ?? sheet?.aoiId ?? 0)} />
        </>
      }
      footer={
        <>
          <GridTools grid={grid} />
          <CommandButton command="unfold" text="Unfold" disabled={(tiles[selection.focus]?.members.length ?? 0) < 2} />
          <span className="spacer" />
          <CommandButton command="undo" text="Undo" />
          <CommandButton command="skip" text="Skip" disabled={!sheet} />
        </>
      }
    >
      <div className="sweep-subject row" aria-live="polite">
        {aoi && (
          <>
            <h2 className="row">
              {sheet && <span className="muted">Suggested as</span>} <AoiTag aoi={aoi} />
            </h2>
            <small>{formatCount(unsureCount)} unsure in the study</small>
          </>
        )}
        <span className="spacer" />
        <CommandButton command="chooseAoi" text="Choose the AOI" />
      </div>
      {sheet ? (
        <Grid grid={grid} magnified />
      ) : exhausted ? (
        <Nothing
          icon={CircleCheck}
          title="No page to sweep"
          detail={
            aoi
              ? `No more suggestions of ${aoiName(aoi)} are free. Choose another AOI.`
              : "Pages appear here when the model has suggestions that nobody else is looking at."
          }
        >
          <ShowPassed handout={handout} count={passedCount} />
        </Nothing>
      ) : (
        <Waiting text="Laying out a page…" error={error} />
      )}
      {choosing && <SweepPicker onClose={() => setChoosing(false)} />}
    </StepPanel>
  );
}

function describeEdits(tiles: Tile[]) {
  const leftOut = tiles.filter((tile) => tile.leftOut).length;
  const fixed = tiles.filter((tile) => !tile.leftOut && tile.fixedAoiId).length;
  return [countOf(tiles.length, "tile"), fixed && `${fixed} changed`, leftOut && `${leftOut} left out`]
    .filter(Boolean)
    .join(" · ");
}

function SweepPicker({ onClose }: { onClose(): void }) {
  const { project, aois, review } = useReview();
  const rows = review.aois
    .flatMap((count) => {
      const aoi = aois.get(count.aoi_id);
      return aoi ? [{ ...count, aoi }] : [];
    })
    .sort((a, b) => b.unsure_count - a.unsure_count);

  function choose(aoiId?: number) {
    navigate(reviewRoute(project.id, "sweep", aoiId ? { aoi: aoiId } : undefined));
    onClose();
  }

  const optionsFor = (text: string) => [
    ...(text ? [] : [{ key: "any", content: "Whichever has the most unsure suggestions", choose: () => choose() }]),
    ...matchNames(rows, ({ aoi }) => aoiName(aoi), text).map(({ aoi, unsure_count, suggested_count }) => ({
      key: aoi.id,
      content: (
        <>
          <AoiTag aoi={aoi} />
          <small>
            {formatCount(unsure_count)} unsure of {formatCount(suggested_count)}
          </small>
        </>
      ),
      choose: () => choose(aoi.id),
    })),
  ];
  return (
    <Dialog title="Sweep an AOI" onClose={onClose}>
      <Picker label="AOI name" optionsFor={optionsFor} />
    </Dialog>
  );
}
