import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Aoi, Project, Recording } from "../api/types";
import { Button } from "../components/controls";
import { countOf } from "../format";
import { workspaceRoute } from "../shell/routes";

type Props = { project: Project; recordings: Recording[]; aois: Aoi[] };

function chooseStep({ project, recordings, aois }: Props): { title: string; detail: string; action?: ReactNode } {
  if (recordings.every(({ state }) => state === "failed")) {
    return {
      title: "Add a recording",
      detail: "Drop its folder anywhere on this page. One folder can hold many recordings.",
    };
  }
  if (!aois.some((aoi) => aoi.kind === "custom" && !aoi.removed)) {
    return {
      title: "Name your areas of interest",
      detail: "Each one gets a key. You can add more while you label.",
      action: (
        <Button look="primary" onClick={() => document.getElementById("new-aoi")?.focus()}>
          Add an AOI
        </Button>
      ),
    };
  }
  const open = recordings.filter(
    (recording) => recording.state === "ready" && recording.labelled_count < recording.fixation_count,
  );
  const next = open.find((recording) => recording.labelled_count > 0) ?? open[0];
  if (next) {
    const left = `${countOf(next.fixation_count - next.labelled_count, "fixation")} to go.`;
    return {
      title: `Label ${next.name}`,
      detail: project.assisted ? `${left} Suggestions improve as you label.` : left,
      action: (
        <Link href={workspaceRoute(project.id, next.id)} className="button" data-look="primary">
          {next.labelled_count > 0 ? "Continue labelling" : "Start labelling"} <ArrowRight />
        </Link>
      ),
    };
  }
  if (recordings.some(({ state }) => state === "extracting")) {
    return { title: "Wait for the stills", detail: "A recording can be labelled as soon as they are extracted." };
  }
  return { title: "Download the labels", detail: "Every fixation is labelled. The table has one row for each." };
}

export function NextStep(props: Props) {
  const { title, detail, action } = chooseStep(props);
  return (
    <section className="card next-step" aria-label="Next step">
      <div>
        <small>Next step</small>
        <h2 className="clip">{title}</h2>
        <p className="muted">{detail}</p>
      </div>
      {action}
    </section>
  );
}
