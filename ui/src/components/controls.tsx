import type { LucideIcon } from "lucide-react";
import { type ComponentProps, type CSSProperties, type ReactNode, useId, useRef } from "react";
import { formatCount } from "../format";

type ButtonProps = ComponentProps<"button"> & { icon?: LucideIcon; look?: "primary" | "quiet" | "danger" };

export function Button({ icon: Icon, look, children, ...rest }: ButtonProps) {
  return (
    <button type="button" className="button" data-look={look} {...rest}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { label: string }) {
  return <Button className="button icon-button" look="quiet" aria-label={label} title={label} {...rest} />;
}

export function Switch(props: { checked: boolean; onChange(checked: boolean): void; children: ReactNode }) {
  const { checked, onChange, children } = props;
  return (
    <button type="button" className="switch" role="switch" aria-checked={checked} onClick={() => onChange(!checked)}>
      <span className="switch-track" />
      {children}
    </button>
  );
}

type FileButtonProps = ButtonProps & {
  accept?: string;
  multiple?: boolean;
  folder?: boolean;
  onFiles(files: File[]): void;
};

export function FileButton({ accept, multiple, folder, onFiles, ...rest }: FileButtonProps) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button onClick={() => input.current?.click()} {...rest} />
      <input
        ref={input}
        type="file"
        hidden
        accept={accept}
        multiple={multiple}
        {...(folder && { webkitdirectory: "" })}
        onChange={({ target }) => {
          onFiles([...(target.files ?? [])]);
          target.value = "";
        }}
      />
    </>
  );
}

type MeterProps = { value: number; total: number; label: string; automatic?: number };

/** The automatic labels among the value are hatched. */
export function Meter({ value, total, label, automatic = 0 }: MeterProps) {
  const style = { "--solid": `${(100 * (value - automatic)) / (value || 1)}%` } as CSSProperties;
  return (
    <progress
      className="meter"
      aria-label={label}
      value={value}
      max={total || 1}
      data-automatic={automatic > 0}
      style={style}
    />
  );
}

/** Stands under a count of labels. */
export function AutomaticCount({ count }: { count: number }) {
  return count > 0 && <span className="automatic-count">{formatCount(count)} automatic</span>;
}

export function Field({ label, children }: { label: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label className="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

export function ErrorText({ error }: { error: Error | null }) {
  return (
    error && (
      <p className="error-text" role="alert">
        {error.message}
      </p>
    )
  );
}

type CardProps = ComponentProps<"section"> & { title: string; note?: string; tools?: ReactNode };

export function Card({ title, note, tools, children, ...rest }: CardProps) {
  const titleId = useId();
  return (
    <section className="card" aria-labelledby={titleId} {...rest}>
      <header>
        <h2 id={titleId} className="clip">
          {title}
        </h2>
        {note && <small>{note}</small>}
        {tools}
      </header>
      {children}
    </section>
  );
}

export function Empty({ icon: Icon, title, children }: { icon: LucideIcon; title: string; children?: ReactNode }) {
  return (
    <div className="empty">
      <Icon />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

/** Too long a name loses its middle, since twins such as "tablet left" and "tablet right" differ at the end. */
export function Name({ text }: { text: string }) {
  const [, head = text, tail] = /^(.+)([ _-].{1,7})$/u.exec(text) ?? [];
  return (
    <span className="name" title={text}>
      <span className="clip">{head}</span>
      <span>{tail}</span>
    </span>
  );
}
