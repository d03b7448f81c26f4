import type { ComponentType } from "react";
import { CommandButton as AnyButton, type CommandButtonProps } from "../labelling/CommandButton";
import type { Command } from "./keys";

export const CommandButton: ComponentType<CommandButtonProps<Command>> = AnyButton;
