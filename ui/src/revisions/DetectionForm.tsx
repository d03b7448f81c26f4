import type { Detection, FixationSource } from "../api/types";
import { Field, Switch } from "../components/controls";
import { NumberField } from "../components/NumberField";
import { isSameDetection, METHODS, parametersOf, presetOf, presetTitle } from "./methods";

const [VENDOR, OWN] = ["(vendor)", "(own)"];

type Props = {
  source: FixationSource;
  presets: Record<string, Detection>;
  detection: Detection | null;
  onChange(detection: Detection | null): void;
};

export function DetectionForm({ source, presets, detection, onChange }: Props) {
  const chosen = detection ? (presetOf(detection, presets) ?? OWN) : VENDOR;
  const defaults = [source.vendor_detection, ...Object.values(presets)];
  return (
    <>
      <div className="pair">
        <Field label="Fixations">
          <select value={chosen} onChange={({ target }) => onChange(presets[target.value] ?? null)}>
            {source.has_vendor_fixations && <option value={VENDOR}>The vendor’s own</option>}
            {Object.entries(presets).map(([name, preset]) => (
              <option key={name} value={name}>
                Detect as {presetTitle(name)}
                {isSameDetection(preset, source.vendor_detection) && " – default"}
              </option>
            ))}
            {chosen === OWN && <option value={OWN}>Detect with your own values</option>}
          </select>
        </Field>
        {detection && (
          <Field label="Method">
            <select
              value={detection.method}
              onChange={({ target }) => onChange(defaults.find(({ method }) => method === target.value) ?? detection)}
            >
              {Object.entries(METHODS).map(([method, { title }]) => (
                <option key={method} value={method}>
                  {title}
                </option>
              ))}
            </select>
          </Field>
        )}
      </div>
      {detection && (
        <div className="pair">
          {parametersOf(detection).map(({ name, empty, ...shown }) => (
            <NumberField
              key={name}
              {...shown}
              min={0}
              required={!empty}
              placeholder={empty}
              onChange={(value) => onChange({ ...detection, [name]: value })}
            />
          ))}
          <Switch checked={detection.follow_head} onChange={(follow_head) => onChange({ ...detection, follow_head })}>
            Allow for head motion
          </Switch>
        </div>
      )}
    </>
  );
}
