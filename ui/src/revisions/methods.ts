import type { Detection } from "../api/types";

export type Method = Detection["method"];
/** One with no unit is a share or a factor. `empty` says what it means to leave it so. */
export type Parameter = { label: string; unit?: string; empty?: string };
type Parameters<Of extends Method> = Record<
  Exclude<keyof Extract<Detection, { method: Of }>, "method" | "follow_head">,
  Parameter
>;

const min_ms = { label: "Shortest fixation", unit: "ms" };
const min_confidence = { label: "Sample confidence over" };
const JOINING = {
  join_gap_ms: { label: "Join over gaps up to", unit: "ms" },
  join_deg: { label: "Join if no further than", unit: "°" },
};

export const METHODS: { [Of in Method]: { title: string; parameters: Parameters<Of> } } = {
  velocity: {
    title: "Velocity (I-VT)",
    parameters: {
      max_deg_per_s: { label: "Fastest gaze", unit: "°/s" },
      window_ms: { label: "Speed measured over", unit: "ms" },
      ...JOINING,
      min_ms,
      min_confidence,
    },
  },
  dispersion: {
    title: "Dispersion (I-DT)",
    parameters: {
      max_deg: { label: "Widest spread", unit: "°" },
      min_confidence,
      min_ms,
      max_ms: { label: "Longest fixation", unit: "ms", empty: "no limit" },
    },
  },
  flow: {
    title: "Velocity with optic flow",
    parameters: {
      max_px_per_s: { label: "Fastest gaze", unit: "px/s" },
      motion_gain: { label: "Gain of the picture’s speed" },
      ...JOINING,
      min_ms,
      min_confidence,
    },
  },
};

const PRESET_TITLES: Record<string, string> = {
  "tobii-attention": "Tobii I-VT (Attention)",
  "tobii-fixation": "Tobii I-VT (Fixation)",
  "pupil-core": "Pupil Core",
  neon: "Neon",
  "pupil-invisible": "Pupil Invisible",
};

export function presetTitle(name: string) {
  return PRESET_TITLES[name] ?? name;
}

export function parametersOf(detection: Detection) {
  const values: Record<string, unknown> = detection;
  const parameters: Record<string, Parameter> = METHODS[detection.method].parameters;
  return Object.entries(parameters).map(([name, rest]) => ({ name, value: values[name] as number | null, ...rest }));
}

/** The server names a refused value by its path. This puts the form's label in its place. */
export function withLabels(message: string, detection: Detection | null) {
  return message.replace(/settings\.detection\.\w+\.?(\w*): /g, (_, name) => {
    const parameter = detection && parametersOf(detection).find((other) => other.name === name);
    return parameter ? `${parameter.label}: ` : "";
  });
}

/** Null stands for the vendor's own fixations. */
export function isSameDetection(a: Detection | null, b: Detection | null) {
  if (!a || !b) return a === b;
  const others: Record<string, unknown> = b;
  return Object.entries(a).every(([name, value]) => others[name] === value);
}

export function presetOf(detection: Detection | null, presets: Record<string, Detection>) {
  return Object.entries(presets).find(([, preset]) => isSameDetection(preset, detection))?.[0];
}

export function describeDetection(detection: Detection | null, presets: Record<string, Detection>) {
  if (!detection) return "The vendor’s own fixations";
  const preset = presetOf(detection, presets);
  return `${METHODS[detection.method].title}, ${preset ? `as in ${presetTitle(preset)}` : "with values of your own"}`;
}

export function describeParameters(detection: Detection) {
  const parts = parametersOf(detection).map(({ label, value, unit = "", empty }) => {
    const amount = value === null ? empty : `${value}${/^\w/.test(unit) ? " " : ""}${unit}`;
    return `${label} ${amount}`;
  });
  return [...parts, detection.follow_head ? "Allows for head motion" : "Head motion is left in"].join(" · ");
}
