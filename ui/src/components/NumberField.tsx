import { type ComponentProps, useLayoutEffect, useRef } from "react";

type Props = Omit<ComponentProps<"input">, "value" | "onChange"> & {
  label: string;
  unit?: string;
  value: number | null;
  onChange(value: number | null): void;
};

/** It follows `value` except while it is typed in, when a lone minus or an empty field must be able to stand. */
export function NumberField({ label, unit, value, onChange, ...rest }: Props) {
  const ref = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (ref.current && ref.current !== document.activeElement) ref.current.value = String(value ?? "");
  }, [value]);
  return (
    <label className="number-field">
      <span>{label}</span>
      <input
        ref={ref}
        type="number"
        step="any"
        onChange={({ target }) => onChange(target.value === "" ? null : target.valueAsNumber)}
        {...rest}
      />
      <small>{unit}</small>
    </label>
  );
}
