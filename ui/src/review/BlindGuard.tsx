import { EyeOff } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { Button, Empty } from "../components/controls";
import { reviewRoute } from "../shell/routes";
import { lookOf } from "./check/states";
import { useReview } from "./context";
import { STEP_KEYS } from "./keys";
import { StepPanel } from "./StepPanel";
import { STEPS } from "./steps";

/** Asks before a step shows suggestions during a check. Someone who is in the step when a check starts goes on. */
export function BlindGuard({ children }: { children: ReactNode }) {
  const { project, checks, step } = useReview();
  const [latest] = checks;
  const isAtRisk = latest && lookOf(latest) && step !== "check" && step !== "groups";
  const [admitted, admit] = useState(!isAtRisk);
  if (!isAtRisk && !admitted) admit(true);
  if (!isAtRisk || admitted) return children;
  return (
    <StepPanel commands={STEP_KEYS} actions={{}} heading={{ title: STEPS[step].title, message: "" }}>
      <Empty icon={EyeOff} title={`Check ${latest.number} is open`}>
        <p>
          This step shows the model’s suggestions, also for the check’s sample. Whoever answers it must not see them.
        </p>
        <div className="row">
          <Link href={reviewRoute(project.id, "check")} className="button" data-look="primary">
            Back to the check
          </Link>
          <Button onClick={() => admit(true)}>Someone else answers it</Button>
        </div>
      </Empty>
    </StepPanel>
  );
}
