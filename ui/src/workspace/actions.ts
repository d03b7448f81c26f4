import { navigate } from "wouter/use-browser-location";
import { dismissToasts } from "../components/Toasts";
import { countOf } from "../format";
import { sketchOf } from "../intervals/IntervalDialog";
import { decisionMs, NOT_SEEN } from "../labelling/seen";
import { setGreenFrom, usePreferences } from "../preferences";
import { modelRoute, reviewRoute, workspaceRoute } from "../shell/routes";
import { COMMANDS, type Command } from "./keys";
import { awaitsPicture, fixationAt } from "./scene";
import { bounds, moveTo, selectedPositions, single } from "./selection";
import { joined, spanOfSelection } from "./spans";
import { isTooFresh } from "./suggestions";
import type { Direction } from "./undo";
import type { Decision } from "./useLabels";
import type { WorkspaceState } from "./useWorkspace";

const PAGE_SIZE = 10;
const TRUST_STEP = 0.01;
const NEEDS_ASSISTANCE = "This key is for suggestions. Switch on Assisted mode to get them.";

type Choice = { position: number; aoiId: number | null };

function objectionTo({ scene, selection, correction }: WorkspaceState, choices: Choice[]) {
  if (correction.draft) return "Not labelled: apply the gaze offset first, or close it with Esc.";
  if (choices.length === 0) return "Not labelled: the selection is excluded.";
  const positions = [selection.focus, ...choices.map(({ position }) => position)];
  return positions.some((position) => awaitsPicture(scene, position))
    ? "Not labelled: a picture is still to come."
    : null;
}

/** The one way to a label, so that none is given unseen. */
function decide(state: WorkspaceState, wanted: Choice[], singleSource: Decision["source"]) {
  const choices = wanted.filter(({ position }) => !state.scene.excluded.has(position));
  const [objection, seenSinceMs] = [objectionTo(state, choices), state.seenSinceMs.current];
  state.setPlayback("still");
  if (objection || seenSinceMs === null) {
    state.showHint(objection ?? (state.playback === "play" ? "Paused. Press again to label this fixation." : NOT_SEEN));
    return false;
  }
  // Of a run, only the fixation in focus was seen.
  const source = choices.filter(({ aoiId }) => aoiId !== null).length > 1 ? "bulk" : singleSource;
  const assisted = state.assistance.confirmable.length + state.assistance.automatic.length > 0;
  state.labelling.give(choices, { source, decision_ms: decisionMs(seenSinceMs), assisted });
  state.showHint(null);
  return true;
}

function advance({ scene, selection, select, showHint }: WorkspaceState) {
  if (!usePreferences.getState().autoAdvance) return;
  const { last } = bounds(selection);
  let next = last + 1;
  while (scene.excluded.has(next)) next++;
  select(single(next < scene.count ? next : last));
  if (next === scene.count) showHint("That was the last fixation.");
  else if (next > last + 1) showHint(`Passed over ${countOf(next - last - 1, "excluded fixation")}.`);
}

export function labelSelection(state: WorkspaceState, aoiId: number) {
  const choices = selectedPositions(state.selection).map((position) => ({ position, aoiId }));
  if (decide(state, choices, "typed")) advance(state);
}

function confirm(state: WorkspaceState) {
  const { confirmable, automatic } = state.assistance;
  const choices = [...confirmable, ...automatic].sort((a, b) => a.position - b.position);
  const nowMs = performance.now();
  if (choices.length === 0)
    state.showHint(state.scene.project.assisted ? "No suggestion to confirm here." : NEEDS_ASSISTANCE);
  else if (confirmable.some((suggestion) => isTooFresh(suggestion, nowMs))) {
    state.showHint("This suggestion has just changed. Check it, then press Space again.");
  } else if (decide(state, choices, "confirmed")) advance(state);
}

function clear(state: WorkspaceState) {
  const labelled = selectedPositions(state.selection).filter(state.labelling.aoiAt);
  const choices = labelled.map((position) => ({ position, aoiId: null }));
  if (choices.length === 0) state.showHint("No label to clear here.");
  else decide(state, choices, "typed");
}

function reverse(state: WorkspaceState, direction: Direction) {
  const changes = state.labelling.reverse(direction);
  if (!changes) return state.showHint(`Nothing to ${direction}.`);
  const [first, last] = [changes[0], changes.at(-1)];
  if (!first || !last) return state.showHint("Left as it is: the label has changed since.");
  state.select({ anchor: last.position, focus: first.position });
  state.showHint(`${direction === "undo" ? "Undone" : "Redone"} for ${countOf(changes.length, "fixation")}.`);
}

function move({ scene, selection, select }: WorkspaceState, steps: number, extend = false) {
  select(moveTo(selection, selection.focus + steps, scene.count, extend));
}

function jump(state: WorkspaceState, kind: keyof WorkspaceState["jumps"]) {
  const target = state.jumps[kind];
  if (target === null) state.showHint(`No fixation is ${kind}.`);
  else state.select(single(target));
}

function togglePlayback(state: WorkspaceState, mode: "play" | "loop") {
  const { playback } = state.scene.recording;
  if (playback === "waiting") state.showHint("The video is still being prepared. You can label meanwhile.");
  else if (playback === "failed") state.showHint("This recording’s video could not be prepared for playing.");
  else state.setPlayback(state.playback === mode ? "still" : mode);
}

function changeTrust({ scene: { project } }: WorkspaceState, step: number) {
  setGreenFrom(project, (usePreferences.getState().greenFrom ?? project.default_green_from) - step);
}

function openModelPanel({ scene, selection }: WorkspaceState) {
  const backTo = workspaceRoute(scene.project.id, scene.recording.id, fixationAt(scene, selection.focus).vendorId);
  navigate(modelRoute(scene.project.id), { state: { backTo } });
}

function markStart({ scene, selection, setStartMark, showHint }: WorkspaceState) {
  setStartMark(spanOfSelection(scene.fixations, selection));
  showHint("Start marked. Go to the last fixation of the interval, and press ].");
}

function markEnd({ scene, selection, startMark, openDialog }: WorkspaceState) {
  const selected = spanOfSelection(scene.fixations, selection);
  openDialog({ interval: sketchOf(joined(startMark ?? selected, selected)) });
}

function nudge({ correction, showHint }: WorkspaceState, right: number, down: number) {
  if (correction.isMovable) correction.nudge(right, down);
  else showHint("The offset does not apply to this fixation.");
}

const ACTIONS: Record<Command, (state: WorkspaceState) => void> = {
  next: (state) => move(state, 1),
  previous: (state) => move(state, -1),
  extendDown: (state) => move(state, 1, true),
  extendUp: (state) => move(state, -1, true),
  pageDown: (state) => move(state, PAGE_SIZE),
  pageUp: (state) => move(state, -PAGE_SIZE),
  first: (state) => move(state, -Infinity),
  last: (state) => move(state, Infinity),
  nextUnlabelled: (state) => jump(state, "unlabelled"),
  nextFlagged: (state) => jump(state, "flagged"),
  findRecording: (state) => state.openDialog("findRecording"),
  findAoi: (state) => state.openDialog("findAoi"),
  addAoi: (state) => state.openDialog("addAoi"),
  clear,
  flag: (state) => state.openDialog("flag"),
  undo: (state) => reverse(state, "undo"),
  redo: (state) => reverse(state, "redo"),
  history: (state) => state.openDialog("history"),
  confirm,
  nextUncertain: (state) => jump(state, "uncertain"),
  hideUncertain: () => usePreferences.setState(({ hideUncertain }) => ({ hideUncertain: !hideUncertain })),
  trustLess: (state) => changeTrust(state, -TRUST_STEP),
  trustMore: (state) => changeTrust(state, TRUST_STEP),
  thresholds: (state) => state.openDialog("thresholds"),
  showNewer: (state) => state.assistance.showNewer(),
  markStart,
  markEnd,
  intervals: (state) => state.openDialog("intervals"),
  offset: ({ correction }) => (correction.draft ? correction.close() : correction.change(() => ({}))),
  nudgeLeft: (state) => nudge(state, -1, 0),
  nudgeRight: (state) => nudge(state, 1, 0),
  nudgeUp: (state) => nudge(state, 0, -1),
  nudgeDown: (state) => nudge(state, 0, 1),
  applyOffset: (state) => state.correction.apply(),
  detection: (state) => state.openDialog("detection"),
  play: (state) => togglePlayback(state, "play"),
  loop: (state) => togglePlayback(state, "loop"),
  modelPanel: openModelPanel,
  review: (state) => navigate(reviewRoute(state.scene.project.id)),
  cancel: (state) => {
    dismissToasts();
    state.correction.close();
    state.setStartMark(null);
    move(state, 0);
  },
  keySheet: (state) => state.openDialog("keySheet"),
};

function isAvailable(command: Command, assisted: boolean) {
  return assisted || COMMANDS[command].group !== "Suggestions";
}

export function availableCommands(assisted: boolean) {
  return (Object.keys(COMMANDS) as Command[])
    .filter((command) => isAvailable(command, assisted))
    .map((command) => COMMANDS[command]);
}

export function run(state: WorkspaceState, command: Command) {
  if (isAvailable(command, state.scene.project.assisted)) ACTIONS[command](state);
  else state.showHint(NEEDS_ASSISTANCE);
}
