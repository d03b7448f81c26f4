import type { LucideIcon } from "lucide-react";
import { aoiName } from "../../aois/aoi";
import type { Aoi, CheckPlan } from "../../api/types";
import { formatCount } from "../../format";

export function Standing({ Icon, text, tone }: { Icon: LucideIcon; text: string; tone: string }) {
  return (
    <span className="standing" data-tone={tone}>
      <Icon /> {text}
    </span>
  );
}

export function Figure({ value, title, note }: { value: string; title: string; note: string }) {
  return (
    <p>
      <b>{value}</b>
      <span className="stacked">
        {title}
        <small>{note}</small>
      </span>
    </p>
  );
}

export function describeScope({ aoi_id }: CheckPlan, aois: ReadonlyMap<number, Aoi>) {
  const aoi = aois.get(aoi_id ?? 0);
  return aoi_id === null ? "Whole study" : `${aoi ? aoiName(aoi) : "A removed AOI"} alone`;
}

export function describeSet({ suggested_count, bulk_count, automatic_count }: CheckPlan) {
  const parts = { suggested: suggested_count, "in bulk": bulk_count, automatic: automatic_count };
  return Object.entries(parts)
    .filter(([, count]) => count > 0)
    .map(([kind, count]) => `${formatCount(count)} ${kind}`)
    .join(", ");
}

export function Rules({ plan }: { plan: CheckPlan }) {
  return (
    <ul className="rules">
      {plan.rules.map((rule) => (
        <li key={rule}>{rule}</li>
      ))}
    </ul>
  );
}
