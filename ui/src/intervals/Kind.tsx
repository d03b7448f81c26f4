import { Ban, Brackets } from "lucide-react";
import type { Interval } from "../api/types";
import { Field, Name } from "../components/controls";

export type Kind = Interval["kind"];

const KINDS = {
  trial: { title: "Trial", Icon: Brackets },
  exclusion: { title: "Exclusion", Icon: Ban },
};

export function IntervalName({ kind, name }: Pick<Interval, "kind" | "name">) {
  const { title, Icon } = KINDS[kind];
  return (
    <span className="interval-name">
      <Icon role="img" aria-label={title} />
      <Name text={name} />
    </span>
  );
}

export function KindField({
  label = "Kind",
  kind,
  onChange,
}: {
  label?: string;
  kind: Kind;
  onChange(kind: Kind): void;
}) {
  return (
    <Field label={label}>
      <select value={kind} onChange={({ target }) => onChange(target.value as Kind)}>
        {Object.entries(KINDS).map(([value, { title }]) => (
          <option key={value} value={value}>
            {title}
          </option>
        ))}
      </select>
    </Field>
  );
}
