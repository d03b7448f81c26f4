import { useMutation, useQuery } from "@tanstack/react-query";
import { CircleAlert, X } from "lucide-react";
import { refresh } from "../api/cache";
import { Button, IconButton, Meter } from "../components/controls";
import { formatCount } from "../format";
import { formatBytes, formatPace } from "./pace";
import { discardUpload, unfinishedQuery } from "./requests";
import { dismissProblem, type Transfer, useTransfers } from "./uploading";

function amount(doneBytes: number, totalBytes: number) {
  return `${formatBytes(doneBytes)} of ${formatBytes(totalBytes)}`;
}

function describe({ stage, isServerAway, doneBytes, totalBytes, bytesPerS, readCount }: Transfer) {
  if (isServerAway) return "The server does not answer. This goes on once it does.";
  if (stage === "opening") return "Looking through the files…";
  if (stage === "reading") return `Reading the recordings${readCount ? `: ${formatCount(readCount)} done` : "…"}`;
  if (stage === "comparing") return `Comparing with what was sent before: ${amount(doneBytes, totalBytes)}`;
  const pace = bytesPerS > 0 ? `, ${formatPace(totalBytes - doneBytes, bytesPerS)}` : "";
  return `Uploading: ${amount(doneBytes, totalBytes)}${pace}`;
}

type RowProps = { title: string; doneBytes: number; totalBytes: number; note: string; action: string; act(): void };

function Row({ title, doneBytes, totalBytes, note, action, act }: RowProps) {
  return (
    <fieldset className="transfer" aria-label={title}>
      <b className="clip">{title}</b>
      <small>{note}</small>
      <Button onClick={act}>{action}</Button>
      <Meter label="Uploaded" value={doneBytes} total={totalBytes} />
    </fieldset>
  );
}

export function Transfers({ projectId }: { projectId: string }) {
  const state = useTransfers();
  const transfers = state.transfers.filter((transfer) => transfer.projectId === projectId);
  const problems = state.problems.filter((problem) => problem.projectId === projectId);
  const query = unfinishedQuery(projectId);
  const unfinished = useQuery(query).data?.filter(({ id }) => !transfers.some(({ uploadId }) => uploadId === id));
  const discard = useMutation({
    mutationFn: (upload_id: string) => discardUpload({ project_id: projectId, upload_id }),
    onSettled: () => refresh(query.queryKey),
  });
  return (
    <>
      {transfers.map((transfer) => (
        <Row key={transfer.id} {...transfer} note={describe(transfer)} action="Cancel" act={transfer.cancel} />
      ))}
      {unfinished?.map(({ id, name, received_bytes, total_bytes }) => (
        <Row
          key={id}
          title={name}
          doneBytes={received_bytes}
          totalBytes={total_bytes}
          note={`Unfinished at ${amount(received_bytes, total_bytes)}. Add the same files again to go on.`}
          action="Discard"
          act={() => discard.mutate(id)}
        />
      ))}
      {problems.map(({ message }) => (
        <div key={message} className="upload-problem" role="alert">
          <CircleAlert />
          <p>{message}</p>
          <IconButton icon={X} label="Dismiss" onClick={() => dismissProblem(message)} />
        </div>
      ))}
    </>
  );
}
