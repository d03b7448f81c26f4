import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { CircleDashed, TriangleAlert } from "lucide-react";
import { useEffect, useState } from "react";
import { Link } from "wouter";
import { aoiName } from "../../aois/aoi";
import { refresh } from "../../api/cache";
import { reviewKey } from "../../api/queries";
import type { Aoi, CheckPlan } from "../../api/types";
import { Button, Card, ErrorText } from "../../components/controls";
import { countOf, formatChance, formatCount, formatFineShare } from "../../format";
import { ModelLine } from "../../project/Model";
import { reviewRoute } from "../../shell/routes";
import { useQueue } from "../../writes/Saving";
import { useReview } from "../context";
import { previewQuery, startCheck, waitForFit } from "../requests";
import { Nothing, Waiting } from "../StepPanel";
import { describeSet, Figure, Rules } from "./parts";

// The API's limit.
const MAX_SAMPLE_SIZE = 5000;
const TYPING_MS = 300;
const REFIT_MS = 2000;
const WHOLE_SET = "The sample is the whole set, so this check saves no labelling.";

/** A check freezes a full fit. One on all labels so far is asked for at once, or the next update would outdate the plan. */
function useFit(projectId: string, neededAgain: boolean) {
  const queue = useQueue();
  return useQuery({
    queryKey: ["fit", projectId],
    queryFn: async ({ signal }) => {
      await queue.flush();
      await waitForFit(projectId, signal);
      await refresh(reviewKey(projectId));
      return null;
    },
    retry: false,
    refetchInterval: ({ state }) => neededAgain && !state.error && REFIT_MS,
    gcTime: 0,
  });
}

/** What is typed, and the size that it stands for once the typing pauses. Empty leaves the choice to the server. */
function useSampleSize() {
  const [typed, type] = useState<string | null>(null);
  const [size, setSize] = useState<number>();
  const wanted = typed ? Number(typed) : undefined;
  const isValid = wanted === undefined || (Number.isInteger(wanted) && wanted >= 1 && wanted <= MAX_SAMPLE_SIZE);
  useEffect(() => {
    const timer = setTimeout(() => isValid && setSize(wanted), TYPING_MS);
    return () => clearTimeout(timer);
  }, [wanted, isValid]);
  return { typed, type, size, isValid, isSettled: wanted === size };
}

export function Plan({ aoi }: { aoi: Aoi | undefined }) {
  const { project } = useReview();
  const sample = useSampleSize();
  const preview = useQuery({
    ...previewQuery(project.id, { aoi_id: aoi?.id, sample_size: sample.size }),
    placeholderData: keepPreviousData,
  });
  const { plan, needs_fit = false, obstacle } = preview.data ?? {};
  const fit = useFit(project.id, needs_fit);
  const start = useMutation({
    mutationFn: ({ aoi_id, target, sample_size }: CheckPlan) => startCheck(project.id, { aoi_id, target, sample_size }),
    onError: () => refresh(reviewKey(project.id)),
    meta: { showsOwnError: true },
  });
  const isFitting = needs_fit || fit.isFetching;
  const isFinal = !isFitting && !obstacle && sample.isSettled && !preview.isPlaceholderData;
  const warning = plan && (obstacle ?? (plan.sample_size === plan.set_count && WHOLE_SET));
  const wholeStudy = aoi && (
    <Link href={reviewRoute(project.id, "check", { plan: "all" })} className="button" data-look="quiet">
      Check the whole study instead
    </Link>
  );
  return (
    <Card title={aoi ? `A check of ${aoiName(aoi)} alone` : "A new check"} tools={wholeStudy}>
      <div className="card-body">
        {plan ? (
          <PlanFigures plan={plan} />
        ) : !preview.data || fit.isFetching ? (
          <Waiting text="Working out the plan…" error={preview.failureReason} />
        ) : (
          <Nothing icon={CircleDashed} title="Nothing to check" detail={obstacle ?? "Teach or sweep first."} />
        )}
        {plan && (
          <div className="row start">
            <label className="row">
              Sample size
              <input
                type="number"
                min={1}
                max={Math.min(MAX_SAMPLE_SIZE, plan.set_count)}
                value={sample.typed ?? plan.sample_size}
                placeholder={String(plan.sample_size)}
                onChange={(event) => sample.type(event.target.value)}
              />
            </label>
            {sample.typed !== null && (
              <Button look="quiet" onClick={() => sample.type(null)}>
                Use the advised size
              </Button>
            )}
            <span className="spacer" />
            <Button look="primary" disabled={!isFinal || start.isPending} onClick={() => start.mutate(plan)}>
              Start the check
            </Button>
          </div>
        )}
        {!sample.isValid && <p className="error-text">Give a whole number from 1 to {formatCount(MAX_SAMPLE_SIZE)}.</p>}
        {isFitting && (
          <div className="row muted">
            <span>The plan is final once the model is up to date.</span>
            <ModelLine projectId={project.id} />
            {fit.isError && <Button onClick={() => fit.refetch()}>Ask again</Button>}
          </div>
        )}
        {warning && (
          <p className="warning to-do">
            <TriangleAlert /> {warning}
          </p>
        )}
        <ErrorText error={start.error ?? (plan ? preview.error : null)} />
        {plan && (
          <>
            <h3>How it counts</h3>
            <Rules plan={plan} />
          </>
        )}
      </div>
    </Card>
  );
}

function PlanFigures({ plan }: { plan: CheckPlan }) {
  const { allowed_errors: allowed, expected } = plan;
  return (
    <>
      <div className="figures">
        <Figure value={formatCount(plan.set_count)} title="fixations in the set" note={describeSet(plan)} />
        <Figure
          value={formatCount(plan.sample_size + plan.foil_count)}
          title="to label blind"
          note={
            allowed < 0
              ? "Too few to pass"
              : allowed === 0
                ? "Passes only without an error"
                : `Passes with up to ${countOf(allowed, "error")}`
          }
        />
        <Figure
          value={formatChance(expected.chance)}
          title="chance of passing"
          note={`If it is ${formatFineShare(expected.accuracy)} right, as expected`}
        />
      </div>
      <p className="muted">
        The set is accepted if its lower bound reaches the target of <b>{formatFineShare(plan.target)}</b>. This is
        attempt {plan.attempt}, so the bound’s confidence level is {formatFineShare(plan.confidence_level)}.
        {plan.suggested_count > 0 && ` Suggestions are in the set from ${formatChance(plan.sure_from)} confidence.`}
        {plan.left_count > 0 && ` It leaves ${countOf(plan.left_count, "fixation")} for the queue and the grid.`}
      </p>
      <table className="table chances">
        <tbody>
          <tr>
            <th scope="row">If the set is right in</th>
            {plan.chances.map(({ accuracy }) => (
              <td key={accuracy}>{formatFineShare(accuracy)}</td>
            ))}
          </tr>
          <tr>
            <th scope="row">Chance of passing</th>
            {plan.chances.map(({ accuracy, chance }) => (
              <td key={accuracy}>{formatChance(chance)}</td>
            ))}
          </tr>
        </tbody>
      </table>
    </>
  );
}
