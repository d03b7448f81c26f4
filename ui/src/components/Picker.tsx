import { type KeyboardEvent, type ReactNode, useId, useState } from "react";

export type Option = { key: string | number; content: ReactNode; choose(): void };

/** A field that narrows a list as the user types. */
export function Picker({ label, optionsFor }: { label: string; optionsFor(text: string): Option[] }) {
  const [text, setText] = useState("");
  const [active, setActive] = useState(0);
  const listId = useId();
  const options = optionsFor(text.trim());

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setActive((active + step + options.length) % (options.length || 1));
    else if (event.key === "Enter" && !event.nativeEvent.isComposing) options[active]?.choose();
    else return;
    event.preventDefault();
  }

  return (
    <>
      <input
        role="combobox"
        aria-label={label}
        aria-expanded
        aria-controls={listId}
        aria-activedescendant={`${listId}-${active}`}
        placeholder="Type a name"
        autoComplete="off"
        maxLength={200}
        value={text}
        onKeyDown={onKeyDown}
        onChange={(event) => {
          setText(event.target.value);
          setActive(0);
        }}
      />
      <div id={listId} className="options" role="listbox" aria-label="Matches" tabIndex={-1}>
        {options.map(({ key, content, choose }, index) => (
          <button
            key={key}
            ref={index === active ? keepInSight : undefined}
            id={`${listId}-${index}`}
            type="button"
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            onClick={choose}
          >
            {content}
          </button>
        ))}
      </div>
      {options.length === 0 && <p className="muted">Nothing has this name.</p>}
    </>
  );
}

export function keepInSight(element: HTMLElement | null) {
  element?.scrollIntoView({ block: "nearest" });
}
