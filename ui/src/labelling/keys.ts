/** "mod" is ctrl, or cmd on a Mac. The first key of a command is the one that buttons show. */
export type CommandSpec = { group: string; title: string; keys: string[]; repeats?: boolean };

/** A screen's commands. It drives the bindings, the buttons and the key sheet. */
export type KeyTable<Command extends string = string> = Record<Command, CommandSpec>;

export const COMMON_COMMANDS = {
  findAoi: { group: "Label", title: "Find an AOI by name", keys: ["/"] },
  addAoi: { group: "Label", title: "Add an AOI", keys: ["+"] },
  undo: { group: "Label", title: "Undo", keys: ["mod+z"] },
  keySheet: { group: "View", title: "Keys", keys: ["?"] },
} satisfies KeyTable;

type KeyPress = Pick<KeyboardEvent, "key" | "shiftKey" | "ctrlKey" | "metaKey" | "altKey">;

// Shift is often still down after selecting a run, or for the digits of a French keyboard.
const SAME_WITH_SHIFT = ["Space", "Backspace", "Delete"];

/** A press in the notation of the key tables and of AOI keys, where a capital letter stands for shift. */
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

export function commandFor<Command extends string>(commands: KeyTable<Command>, key: string) {
  return (Object.keys(commands) as Command[]).find((command) => commands[command].keys.includes(key));
}
