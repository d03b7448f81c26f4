import { useEffect, useEffectEvent, useRef } from "react";

/** Calls back when a value is replaced by another, and not when it first comes. */
export function useOnChange(value: string | number | undefined, onChange: () => void) {
  const last = useRef(value);
  const notify = useEffectEvent(onChange);
  useEffect(() => {
    if (last.current !== undefined && last.current !== value) notify();
    last.current = value;
  }, [value]);
}
