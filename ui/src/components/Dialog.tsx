import { useMutation } from "@tanstack/react-query";
import { X } from "lucide-react";
import { type ReactNode, useId, useLayoutEffect, useRef } from "react";
import { Button, ErrorText, Field, IconButton } from "./controls";

type DialogProps = { title: string; shape?: "medium" | "wide" | "aside"; onClose(): void; children: ReactNode };

/** Open for as long as it is rendered. The shape "aside" leaves the workspace's pictures in sight. */
export function Dialog({ title, shape, onClose, children }: DialogProps) {
  const ref = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("[data-first] select, input:not([hidden]), textarea, form select")?.focus();
    // Closing before removal gives the focus back to where it was.
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={ref}
      aria-labelledby={titleId}
      data-shape={shape}
      onCancel={(event) => event.target === ref.current && onClose()}
    >
      <header>
        <h2 id={titleId}>{title}</h2>
        <IconButton icon={X} label="Close" onClick={onClose} />
      </header>
      {children}
    </dialog>
  );
}

type FormDialogProps = DialogProps & {
  action: string;
  dangerous?: boolean;
  disabled?: boolean;
  otherActions?: ReactNode;
  onSubmit(form: FormData): Promise<unknown>;
};

/** Closes once its action has succeeded, and otherwise shows why it has not. */
export function FormDialog(props: FormDialogProps) {
  const { action, dangerous, disabled, otherActions, onSubmit, children, ...dialog } = props;
  const submission = useMutation({ mutationFn: onSubmit, onSuccess: dialog.onClose, meta: { showsOwnError: true } });
  return (
    <Dialog {...dialog}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          submission.mutate(new FormData(event.currentTarget));
        }}
      >
        {children}
        <ErrorText error={submission.error} />
        <footer>
          {otherActions}
          <span className="spacer" />
          <Button onClick={dialog.onClose}>Cancel</Button>
          <Button type="submit" look={dangerous ? "danger" : "primary"} disabled={disabled || submission.isPending}>
            {action}
          </Button>
        </footer>
      </form>
    </Dialog>
  );
}

export function NameField({ name }: { name?: string }) {
  return (
    <Field label="Name">
      <input name="name" defaultValue={name} required maxLength={200} autoComplete="off" />
    </Field>
  );
}

type NameDialogProps = {
  title: string;
  action: string;
  name?: string;
  onName(name: string): Promise<unknown>;
  onClose(): void;
};

export function NameDialog({ name, onName, ...dialog }: NameDialogProps) {
  return (
    <FormDialog {...dialog} onSubmit={(form) => onName(String(form.get("name")))}>
      <NameField name={name} />
    </FormDialog>
  );
}
