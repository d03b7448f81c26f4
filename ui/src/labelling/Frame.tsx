import { Hourglass, ImageOff, LoaderCircle } from "lucide-react";
import type { CSSProperties, ReactNode } from "react";
import { Picture } from "./Picture";
import type { Loaded } from "./pictures";

const WITHOUT_PICTURE = {
  absent: { Icon: ImageOff, text: "The video has no picture for this fixation. You can still label it." },
  coming: { Icon: Hourglass, text: "This picture is still being extracted. It appears here when it is ready." },
  failed: { Icon: ImageOff, text: "The picture could not be loaded. Trying again…" },
  loading: { Icon: LoaderCircle, text: "Loading the picture…" },
};

type Props = Loaded & { ratio: number; label: string; gaze: ReactNode; children?: ReactNode };

/** A picture as large as its viewer allows, with its gaze mark, or with the reason why it is not there. */
export function Frame({ bitmap, state, ratio, label, gaze, children }: Props) {
  const missing = state === "ready" ? null : WITHOUT_PICTURE[state];
  return (
    <div className="frame" data-state={state} style={{ "--ratio": ratio } as CSSProperties}>
      <Picture bitmap={bitmap} label={label} />
      {missing ? (
        <p className="no-still">
          <missing.Icon className={state === "loading" ? "spin" : undefined} />
          {missing.text}
        </p>
      ) : (
        gaze
      )}
      {children}
    </div>
  );
}
