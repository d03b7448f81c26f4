import { useQuery } from "@tanstack/react-query";
import { CircleCheck, Hourglass } from "lucide-react";
import { type CSSProperties, useState } from "react";
import { useStore } from "zustand";
import { AoiTag } from "../aois/AoiTag";
import { aoiName } from "../aois/aoi";
import type { NamedFixation } from "../api/types";
import { keepInSight } from "../components/Picker";
import { countOf, formatCount } from "../format";
import { CommandButton } from "../labelling/CommandButton";
import { Palette } from "../labelling/Palette";
import { findNext } from "../workspace/selection";
import { useQueue } from "../writes/Saving";
import { useReview } from "./context";
import { Grid, GridTools, useGrid } from "./Grid";
import { GROUP_KEYS } from "./keys";
import { groupsQuery } from "./requests";
import { Thumbnail } from "./SightView";
import { Nothing, StepPanel, Waiting } from "./StepPanel";
import { labelsOf, type Tile, tileOf } from "./tiles";
import { useBulkGuard } from "./useBulkGuard";
import { useDecisions } from "./useDecisions";

type Group = { tiles: Tile[]; named?: { aoiId: number; key: string } };

/** Groups in the order shown. The focus is past the last once the person has been through them. */
type Board = { seed: number; groups: Group[] | null; focus: number };

function groupOf({ members }: { members: NamedFixation[] }): Group {
  return { tiles: members.map(tileOf) };
}

function useBoard() {
  const { project, revisions } = useReview();
  const queue = useQueue();
  const [board, setBoard] = useState<Board>({ seed: 0, groups: null, focus: 0 });
  const { data, failureReason } = useQuery({
    ...groupsQuery(project.id, revisions, board.seed),
    enabled: !board.groups,
  });
  if (!board.groups && data?.length) setBoard({ ...board, groups: data.map(groupOf) });

  async function more() {
    // The server groups what is unlabelled, so it must have the names given so far.
    await queue.flush();
    setBoard(({ seed }) => ({ seed: seed + 1, groups: null, focus: 0 }));
  }

  return { board, setBoard, more, isEmpty: data?.length === 0, error: failureReason };
}

export function Groups() {
  const { aois, review, showHint } = useReview();
  const queue = useQueue();
  const { board, setBoard, more, isEmpty, error } = useBoard();
  const decisions = useDecisions<Board>();
  const { focus } = board;
  const groups = board.groups ?? [];
  const group = groups[focus];
  // A refusal changes the queue's state.
  useStore(queue.store);
  const nameOf = ({ named }: Group) => (named && !queue.wasRefused(named.key) ? aois.get(named.aoiId) : undefined);
  const name = group && nameOf(group);

  const covers = groups.flatMap(({ tiles }) => tiles.slice(0, 1));
  const shown = `${board.seed}/${focus}`;
  const grid = useGrid(shown, group?.tiles ?? [], edit, [...(groups[focus + 1]?.tiles ?? []), ...covers]);
  // A crop that arrives late needs a look too.
  const requireSeen = useBulkGuard(grid.hasPictures ? `${shown}/${grid.missingCount}` : null);
  const focusOn = (index: number) => setBoard({ ...board, focus: Math.max(0, Math.min(groups.length, index)) });

  function isOpen() {
    if (name) showHint("This group has a name already. Undo takes that back.");
    return group !== undefined && !name;
  }

  function edit(tiles: Tile[]) {
    if (isOpen()) setBoard({ ...board, groups: groups.with(focus, { tiles }) });
  }

  function label(aoiId: number) {
    const seenSinceMs = isOpen() ? requireSeen() : null;
    if (seenSinceMs === null) return;
    if (grid.enlarged) {
      grid.actions.cancel();
      return showHint("Press again to name the whole group.");
    }
    const tiles = grid.tiles.map((tile) => (grid.isLoaded(tile) ? tile : { ...tile, leftOut: true }));
    const given = labelsOf({ aoiId, tiles });
    if (given.length === 0) return showHint("Every crop is left out. Keep some, or skip the group.");
    const key = decisions.give(board, given, { source: "bulk", assisted: false, seenSinceMs });
    const next = findNext(focus, groups.length, (index) => index > focus && !nameOf(groups[index] as Group));
    setBoard({ ...board, groups: groups.with(focus, { tiles, named: { aoiId, key } }), focus: next ?? groups.length });
    showHint(`Labelled ${countOf(given.length, "fixation")}.`);
  }

  function skip() {
    if (!group) return;
    decisions.skip(board);
    focusOn(focus + 1);
  }

  const keptCount = grid.tiles.filter((tile) => !tile.leftOut).length;
  return (
    <StepPanel
      commands={GROUP_KEYS}
      actions={{
        ...grid.actions,
        more,
        skip,
        back: () => focusOn(focus - 1),
        undo: () => decisions.undo(setBoard),
      }}
      onLabel={label}
      side={
        <>
          <section className="side-note tall" aria-label="This group">
            {group && (
              <>
                <b>
                  Group {focus + 1} of {groups.length}
                </b>
                <small className="two-lines">
                  {name
                    ? `${countOf(keptCount, "fixation")} labelled ${aoiName(name)}.`
                    : "Click the odd ones to leave them out. Then press an AOI’s key, or type a new name."}
                </small>
                <CommandButton
                  command="findAoi"
                  text={`Name these ${formatCount(keptCount)}`}
                  primary
                  disabled={!!name}
                />
              </>
            )}
          </section>
          <Palette aois={aois} current={name} />
        </>
      }
      footer={
        <>
          <GridTools grid={grid} />
          <span className="spacer" />
          <CommandButton command="undo" text="Undo" />
          <CommandButton command="skip" text="Skip" disabled={!group} />
          <CommandButton command="more" text="More groups" />
        </>
      }
    >
      {group ? (
        <Grid grid={grid} clickLeavesOut />
      ) : board.groups ? (
        <Nothing
          icon={CircleCheck}
          title="That was the last group"
          detail="If an AOI has not turned up yet, ask for more groups."
        >
          <CommandButton command="more" text="More groups" />
        </Nothing>
      ) : !isEmpty ? (
        <Waiting text="Finding crops that look alike…" error={error} />
      ) : review.counts.unlabelled > 0 ? (
        <Nothing
          icon={Hourglass}
          title="No groups yet"
          detail="They appear here once the model has looked at enough unlabelled fixations."
        />
      ) : (
        <Nothing icon={CircleCheck} title="Nothing to group" detail="Every fixation with a picture has a label." />
      )}
      <ol
        className="group-strip"
        aria-label="Groups"
        style={{ "--columns": Math.ceil(covers.length / 2) } as CSSProperties}
      >
        {covers.map((cover, index) => {
          const aoi = nameOf(groups[index] as Group);
          const title = `Group ${index + 1}${aoi ? `, ${aoiName(aoi)}` : ""}`;
          return (
            <li key={cover.shown.fixation_id}>
              <button
                type="button"
                className="tile"
                tabIndex={-1}
                ref={index === focus ? keepInSight : undefined}
                title={title}
                aria-label={title}
                aria-current={index === focus}
                onClick={() => focusOn(index)}
              >
                <Thumbnail pictures={grid.pictures} url={grid.cropUrl(cover)} />
                {aoi && (
                  <span className="tile-note">
                    <AoiTag aoi={aoi} />
                  </span>
                )}
              </button>
            </li>
          );
        })}
      </ol>
    </StepPanel>
  );
}
