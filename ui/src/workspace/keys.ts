/** "mod" is ctrl, or cmd on a Mac. The first key of a command is the one that buttons show. */
export const COMMANDS = {
  next: { group: "Move", title: "Next fixation", keys: ["ArrowDown", "ArrowRight"], repeats: true },
  previous: { group: "Move", title: "Previous fixation", keys: ["ArrowUp", "ArrowLeft"], repeats: true },
  extendDown: {
    group: "Move",
    title: "Select a run forwards",
    keys: ["shift+ArrowDown", "shift+ArrowRight"],
    repeats: true,
  },
  extendUp: {
    group: "Move",
    title: "Select a run backwards",
    keys: ["shift+ArrowUp", "shift+ArrowLeft"],
    repeats: true,
  },
  pageDown: { group: "Move", title: "Ten forwards", keys: ["PageDown"], repeats: true },
  pageUp: { group: "Move", title: "Ten back", keys: ["PageUp"], repeats: true },
  first: { group: "Move", title: "First fixation", keys: ["Home"] },
  last: { group: "Move", title: "Last fixation", keys: ["End"] },
  nextUnlabelled: { group: "Move", title: "Next unlabelled", keys: ["."] },
  nextFlagged: { group: "Move", title: "Next flagged", keys: [";"] },
  findRecording: { group: "Move", title: "Open another recording", keys: ["#"] },
  findAoi: { group: "Label", title: "Find an AOI by name", keys: ["/"] },
  addAoi: { group: "Label", title: "Add an AOI", keys: ["+"] },
  clear: { group: "Label", title: "Clear the label", keys: ["Backspace", "Delete"] },
  flag: { group: "Label", title: "Flag with a note", keys: ["!"] },
  undo: { group: "Label", title: "Undo", keys: ["mod+z"] },
  redo: { group: "Label", title: "Redo", keys: ["mod+shift+z", "mod+y"] },
  history: { group: "Label", title: "Label history", keys: ["@"] },
  confirm: { group: "Suggestions", title: "Confirm the suggestions", keys: ["Space"] },
  nextUncertain: { group: "Suggestions", title: "Next uncertain", keys: [","] },
  hideUncertain: { group: "Suggestions", title: "Hide or show uncertain ones", keys: ["*"] },
  trustLess: { group: "Suggestions", title: "Trust less", keys: ["<"], repeats: true },
  trustMore: { group: "Suggestions", title: "Trust more", keys: [">"], repeats: true },
  thresholds: { group: "Suggestions", title: "Thresholds per AOI", keys: ["%"] },
  showNewer: { group: "Suggestions", title: "Show the newer suggestion", keys: ["="] },
  play: { group: "View", title: "Play or pause", keys: ["Enter"] },
  loop: { group: "View", title: "Loop the selection", keys: ["shift+Enter"] },
  modelPanel: { group: "View", title: "Open the model panel", keys: [":"] },
  cancel: { group: "View", title: "Stop, deselect, dismiss", keys: ["Escape"] },
  keySheet: { group: "View", title: "Keys", keys: ["?"] },
} satisfies Record<string, CommandSpec>;

export type CommandSpec = { group: string; title: string; keys: string[]; repeats?: boolean };
export type Command = keyof typeof COMMANDS;

type KeyPress = Pick<KeyboardEvent, "key" | "shiftKey" | "ctrlKey" | "metaKey" | "altKey">;

// Shift is often still down after selecting a run, or for the digits of a French keyboard.
const SAME_WITH_SHIFT = ["Space", "Backspace", "Delete"];

const commandByKey = new Map(
  Object.entries(COMMANDS).flatMap(([command, { keys }]) => keys.map((key) => [key, command as Command])),
);

/** A press in the notation of the table above and of AOI keys, where a capital letter stands for shift. */
export function keyOf({ key, shiftKey, ctrlKey, metaKey, altKey }: KeyPress) {
  const isLetter = /^[a-z]$/i.test(key);
  const name = key === " " ? "Space" : isLetter ? key.toLowerCase() : key;
  const shift = shiftKey && !SAME_WITH_SHIFT.includes(name) ? "shift+" : "";
  if ((ctrlKey || metaKey) && !altKey) return `mod+${shift}${name}`;
  // Layouts differ in which signs and digits need shift or AltGr, so only the character counts.
  if (name.length === 1 && !isLetter && !(altKey && !ctrlKey && /\d/.test(name))) return name;
  if (altKey) return `alt+${name}`;
  return isLetter && shiftKey ? name.toUpperCase() : isLetter ? name : `${shift}${name}`;
}

export function commandFor(key: string) {
  return commandByKey.get(key);
}
