import type { LucideIcon } from "lucide-react";
import { memo } from "react";
import { Button, IconButton } from "../components/controls";
import { Keycap, keyText } from "../components/Keycap";
import { useControls } from "./useControls";

export type CommandButtonProps<Command extends string> = {
  command: Command;
  icon?: LucideIcon;
  text?: string;
  disabled?: boolean;
  pressed?: boolean;
  primary?: boolean;
};

/** With text it shows its key. Without, it is an icon whose tooltip does. */
export const CommandButton = memo(function CommandButton(props: CommandButtonProps<string>) {
  const { command, text, pressed, primary, ...rest } = props;
  const controls = useControls();
  const { title = "", keys = [] } = controls.commands[command] ?? {};
  const [key = ""] = keys;
  const shared = {
    ...rest,
    title: `${title} (${keyText(key)})`,
    "aria-pressed": pressed,
    onClick: () => controls.run(command),
  };
  if (!text) return <IconButton label={title} {...shared} />;
  return (
    <Button look={primary ? "primary" : "quiet"} {...shared}>
      {text}
      <Keycap name={key} />
    </Button>
  );
});
