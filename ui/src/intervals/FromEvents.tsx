import { useQuery } from "@tanstack/react-query";
import { useEffect, useId, useState } from "react";
import { Field, Switch } from "../components/controls";
import { countOf } from "../format";
import { BatchDialog } from "./BatchDialog";
import { type Kind, KindField } from "./Kind";
import { eventNamesQuery, pairEvents } from "./requests";

const TYPING_PAUSE_MS = 250;

export function FromEvents({ projectId, onClose }: { projectId: string; onClose(): void }) {
  const { data: events } = useQuery(eventNamesQuery(projectId));
  const listId = useId();
  const [typed, setTyped] = useState({ start: "", end: "", name: "", kind: "trial" as Kind, alternate: false });
  const [settled, settle] = useState(typed);
  useEffect(() => {
    const timer = setTimeout(() => settle(typed), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);

  const [start = null, end = null, name = null] = [settled.start, settled.end, settled.name].map(
    (text) => text.trim() || null,
  );
  const isOneEvent = start !== null && start.toLowerCase() === end?.toLowerCase();
  const pairs = { start, end, name, kind: settled.kind, alternate: isOneEvent && settled.alternate };
  const input = (field: "start" | "end" | "name", placeholder: string) => (
    <input
      list={field === "name" ? undefined : listId}
      value={typed[field]}
      placeholder={placeholder}
      maxLength={200}
      autoComplete="off"
      onChange={({ target }) => setTyped({ ...typed, [field]: target.value })}
    />
  );

  return (
    <BatchDialog
      projectId={projectId}
      title="Intervals from events"
      request={start || end ? pairs : null}
      isTyping={typed !== settled}
      send={(preview) => pairEvents(projectId, { ...pairs, preview })}
      onClose={onClose}
    >
      <div className="pair">
        <Field label="From the event">{input("start", "The recording’s start")}</Field>
        <Field label="To the event">{input("end", "The recording’s end")}</Field>
        <KindField kind={typed.kind} onChange={(kind) => setTyped({ ...typed, kind })} />
        <Field label="Name (optional)">{input("name", "After the events")}</Field>
      </div>
      {isOneEvent && (
        <Switch checked={typed.alternate} onChange={(alternate) => setTyped({ ...typed, alternate })}>
          The events start and end an interval in turn
        </Switch>
      )}
      <small>
        {events?.length === 0
          ? "No recording of this project came with events."
          : "Each start pairs with the next end. A * stands for any text, as in “trial * start” and “trial * end”."}
      </small>
      <datalist id={listId}>
        {events?.map(({ name: event, count, recording_count }) => (
          <option key={event} value={event}>
            {countOf(count, "event")} in {countOf(recording_count, "recording")}
          </option>
        ))}
      </datalist>
    </BatchDialog>
  );
}
