import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { IntervalOutcome } from "../api/types";
import { ErrorText, Name } from "../components/controls";
import { FormDialog } from "../components/Dialog";
import { toast } from "../components/Toasts";
import { Warnings } from "../components/Warnings";
import { countOf, formatCount } from "../format";
import { StaleWarning } from "../review/check/StaleWarning";
import { describeSpan, spanOf } from "../workspace/spans";
import { IntervalName } from "./Kind";
import { changingIntervals } from "./requests";

const MOST_ROWS = 200;

type Props = {
  projectId: string;
  title: string;
  /** What the preview depends on. Null until there is enough to ask with. */
  request: unknown;
  isTyping?: boolean;
  send(preview: boolean): Promise<IntervalOutcome>;
  onClose(): void;
  children: ReactNode;
};

/** Shows what a step would store as its fields change, and stores only what it has shown. */
export function BatchDialog({ projectId, title, request, isTyping, send, onClose, children }: Props) {
  const preview = useQuery({
    queryKey: ["interval preview", projectId, title, request],
    queryFn: () => send(true),
    enabled: request !== null,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const found = request === null ? undefined : preview.data;
  const changes = !!found && !isTyping && !preview.isPlaceholderData && found.added_count + found.removed_count > 0;

  async function store() {
    const { added_count, removed_count } = await changingIntervals(projectId, send(false));
    toast(`Added ${countOf(added_count, "interval")}${removed_count ? `, and removed ${removed_count}` : ""}.`);
  }

  return (
    <FormDialog title={title} shape="medium" action="Add" disabled={!changes} onSubmit={store} onClose={onClose}>
      {children}
      <ErrorText error={preview.failureReason} />
      {found && <Preview found={found} />}
      {changes && found.intervals.some(({ kind }) => kind === "exclusion") && <StaleWarning projectId={projectId} />}
    </FormDialog>
  );
}

function Preview({ found }: { found: IntervalOutcome }) {
  const { added_count, unchanged_count, removed_count } = found;
  const notes = [
    [unchanged_count, "there already"],
    [removed_count, "older to be removed"],
  ] as const;
  return (
    <>
      <div className="proposed" aria-live="polite">
        <h3>
          {countOf(added_count, "new interval")}
          {found.recording_count > 0 && ` in ${countOf(found.recording_count, "recording")}`}
          {notes.map(([count, note]) => count > 0 && ` · ${formatCount(count)} ${note}`)}
        </h3>
        <Warnings texts={found.warnings} />
      </div>
      {found.intervals.length > 0 && (
        <IntervalTable intervals={found.intervals} total={added_count + unchanged_count} />
      )}
    </>
  );
}

export function IntervalTable({ intervals, total }: { intervals: IntervalOutcome["intervals"]; total: number }) {
  return (
    <div className="scrolled">
      <table className="table compact" aria-label="Intervals">
        {total > MOST_ROWS && (
          <caption>
            The first {MOST_ROWS} of {formatCount(total)}
          </caption>
        )}
        <thead>
          <tr>
            <th>Recording</th>
            <th>Interval</th>
            <th>Time</th>
            <th className="narrow">Fixations</th>
          </tr>
        </thead>
        <tbody>
          {intervals.slice(0, MOST_ROWS).map((row) => (
            <tr key={[row.recording_id, row.kind, row.name, row.start_ms, row.end_ms].join()}>
              <td>
                <Name text={row.recording} />
              </td>
              <th scope="row">
                <IntervalName {...row} />
              </th>
              <td>{describeSpan(spanOf(row))}</td>
              <td>{formatCount(row.fixation_count)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
