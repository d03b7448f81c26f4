import { type FileWithPath, fromEvent } from "file-selector";
import { FilePlus, FolderPlus, Upload } from "lucide-react";
import { useEffect, useState } from "react";
import { Button, FileButton, Meter } from "../components/controls";
import { toast } from "../components/Toasts";
import { formatShare } from "../format";
import { uploadRecordings, useTransfers } from "./uploads";

function upload(projectId: string, files: (File & Partial<FileWithPath>)[]) {
  const pathOf = (file: (typeof files)[number]) =>
    (file.relativePath || file.webkitRelativePath || file.name).replace(/^\.?\//, "");
  return uploadRecordings(
    projectId,
    files.map((file) => ({ file, path: pathOf(file) })),
  );
}

/** Takes drops anywhere on the page, since a browser would open a file that missed the zone. */
function useDrops(projectId: string) {
  const [hovering, setHovering] = useState(false);
  useEffect(() => {
    function onDrag(event: DragEvent) {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      const accepted = !document.querySelector("dialog[open]");
      setHovering(accepted && event.type === "dragover");
      if (!accepted || event.type !== "drop") return;
      fromEvent(event).then(
        (files) => upload(projectId, files as FileWithPath[]),
        () => toast("The browser could not read what you dropped. Use Choose folder instead.", "error"),
      );
    }
    const stop = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const)
      addEventListener(type, onDrag, { signal: stop.signal });
    return () => stop.abort();
  }, [projectId]);
  return hovering;
}

export function DropZone({ projectId }: { projectId: string }) {
  const hovering = useDrops(projectId);
  const transfers = useTransfers().transfers.filter((transfer) => transfer.projectId === projectId);
  return (
    <div className="card-body">
      <div className="drop-zone" data-hovering={hovering}>
        <Upload />
        <p>
          <b>Drop recording folders here</b>
          <small>
            A Pupil Player export, or a video with a <code>fixations.csv</code>
          </small>
        </p>
        <FileButton icon={FolderPlus} folder onFiles={(files) => upload(projectId, files)}>
          Choose folder
        </FileButton>
        <FileButton icon={FilePlus} multiple onFiles={(files) => upload(projectId, files)}>
          Choose files
        </FileButton>
      </div>
      {transfers.map(({ id, title, sentBytes, totalBytes, scanning, cancel }) => (
        <div key={id} className="row transfer" role="status">
          <b className="clip">{title}</b>
          <Meter label="Uploaded" value={sentBytes} total={totalBytes} />
          <small>
            {scanning ? "Looking for recordings…" : `Uploading, ${formatShare(sentBytes / (totalBytes || 1))}`}
          </small>
          {!scanning && <Button onClick={cancel}>Cancel</Button>}
        </div>
      ))}
    </div>
  );
}
