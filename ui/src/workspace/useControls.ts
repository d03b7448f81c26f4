import { createContext, type RefObject, use, useEffect, useLayoutEffect, useMemo, useRef } from "react";
import { labelByKey, labelSelection, run } from "./actions";
import { COMMANDS, type Command, type CommandSpec, commandFor, keyOf } from "./keys";
import type { WorkspaceState } from "./useWorkspace";

export type Controls = { run(command: Command): void; label(aoiId: number): void };

export const ControlsContext = createContext<Controls>({ run() {}, label() {} });

export function useControls() {
  return use(ControlsContext);
}

/** Whether the focused element needs this key for itself. Space is never among them: it always confirms. */
function belongsTo(target: EventTarget | null, key: string) {
  if (!(target instanceof Element)) return false;
  if (document.querySelector("dialog[open]") || target.matches("textarea, input:not([type=range])")) return true;
  if (target.matches("input")) return ["ArrowLeft", "ArrowRight", "Home", "End"].includes(key);
  return key === "Enter" && target.matches("a, button");
}

/** Binds the keys, and returns the same actions for buttons. They never change, so buttons need no new render. */
export function useBoundControls(state: WorkspaceState, home: RefObject<HTMLElement | null>) {
  const latest = useRef(state);
  useLayoutEffect(() => {
    latest.current = state;
  });
  const controls = useMemo<Controls>(
    () => ({ run: (command) => run(latest.current, command), label: (aoiId) => labelSelection(latest.current, aoiId) }),
    [],
  );

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const key = keyOf(event);
      if (event.defaultPrevented || belongsTo(event.target, key)) return;
      const command = commandFor(key);
      if (!command && key.length > 1) return;
      event.preventDefault();
      // Besides keeping the keys at hand, this stops a button from taking the release of space as a click.
      home.current?.focus({ preventScroll: true });
      if (event.repeat && !(command && (COMMANDS[command] as CommandSpec).repeats)) return;
      if (command) controls.run(command);
      else labelByKey(latest.current, key);
    }

    // After a click the keys go to the fixations again. Clicks made by a key have no detail, and keep their focus.
    function onClick({ target, detail }: MouseEvent) {
      if (detail > 0 && target instanceof Element && !target.closest("dialog"))
        home.current?.focus({ preventScroll: true });
    }

    home.current?.focus();
    addEventListener("keydown", onKeyDown);
    addEventListener("click", onClick, { capture: true });
    return () => {
      removeEventListener("keydown", onKeyDown);
      removeEventListener("click", onClick, { capture: true });
    };
  }, [controls, home]);

  return controls;
}
