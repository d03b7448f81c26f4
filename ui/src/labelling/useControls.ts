import { createContext, type RefObject, use, useEffect, useLayoutEffect, useMemo, useRef } from "react";
import type { Aoi } from "../api/types";
import { keyText } from "../components/Keycap";
import { commandFor, type KeyTable, keyOf } from "./keys";

export type Controls = { commands: KeyTable; run(command: string): void; label(aoiId: number): void };

/** What a screen does with its keys. One that gives no labels leaves the AOIs' keys alone. */
type Bindings<Command extends string> = {
  aois: ReadonlyMap<number, Aoi>;
  run(command: Command): void;
  label?(aoiId: number): void;
  showHint(text: string): void;
};

export const ControlsContext = createContext<Controls>({ commands: {}, run() {}, label() {} });

const TYPED_IN = "textarea, input:not([type=range])";

export function useControls() {
  return use(ControlsContext);
}

/** Whether the focused element needs this key for itself. Space is never among them: it always confirms. */
function belongsTo(target: EventTarget | null, key: string) {
  if (!(target instanceof Element)) return false;
  if (document.querySelector("dialog[open]") || target.matches(TYPED_IN)) return true;
  if (target.matches("input")) return ["ArrowLeft", "ArrowRight", "Home", "End"].includes(key);
  return key === "Enter" && target.matches("a, button");
}

/** Binds the keys, and returns the same actions for buttons. They never change, so buttons need no new render. */
export function useBoundControls<Command extends string>(
  commands: KeyTable<Command>,
  bindings: Bindings<Command>,
  home: RefObject<HTMLElement | null>,
) {
  const latest = useRef(bindings);
  useLayoutEffect(() => {
    latest.current = bindings;
  });
  const controls = useMemo<Controls>(
    () => ({
      commands,
      run: (command: Command) => latest.current.run(command),
      label: (aoiId) => latest.current.label?.(aoiId),
    }),
    [commands],
  );

  useEffect(() => {
    function labelByKey(key: string) {
      const aoi = [...latest.current.aois.values()].find((candidate) => candidate.key === key);
      if (aoi) controls.label(aoi.id);
      else latest.current.showHint(`No AOI has the key ${keyText(key)}.`);
    }

    function onKeyDown(event: KeyboardEvent) {
      const key = keyOf(event);
      if (event.defaultPrevented || belongsTo(event.target, key)) return;
      const command = commandFor(commands, key);
      if (!command && (key.length > 1 || !latest.current.label)) return;
      event.preventDefault();
      // Besides keeping the keys at hand, this stops a button from taking the release of space as a click.
      home.current?.focus({ preventScroll: true });
      if (event.repeat && !(command && commands[command].repeats)) return;
      if (command) controls.run(command);
      else labelByKey(key);
    }

    // After a click the keys go to the fixations again. Clicks made by a key have no detail, and keep their focus.
    function onClick({ target, detail }: MouseEvent) {
      if (detail > 0 && target instanceof Element && !target.closest(`dialog, ${TYPED_IN}`))
        home.current?.focus({ preventScroll: true });
    }

    home.current?.focus();
    addEventListener("keydown", onKeyDown);
    addEventListener("click", onClick, { capture: true });
    return () => {
      removeEventListener("keydown", onKeyDown);
      removeEventListener("click", onClick, { capture: true });
    };
  }, [commands, controls, home]);

  return controls;
}
