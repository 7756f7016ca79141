import "./controls.css";
import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren, Ref } from "preact";
import { keyCaps } from "../shortcuts/keys";
import { classes } from "./classes";

export interface ButtonProps {
  variant?: "primary" | "destructive" | "outline" | "ghost";
  small?: boolean;
  icon?: LucideIcon;
  /** Names a button that has no text, and is its tooltip. */
  label?: string;
  title?: string;
  /** A chord to show beside the text. */
  keys?: string;
  class?: string;
  disabled?: boolean;
  autofocus?: boolean;
  tabIndex?: number;
  ref?: Ref<HTMLButtonElement>;
  /** Looks disabled, but keeps the focus. The click handler must do nothing by itself. */
  "aria-disabled"?: boolean;
  "aria-expanded"?: boolean;
  "aria-pressed"?: boolean;
  "aria-haspopup"?: "menu" | "dialog";
  onClick?(event: MouseEvent): void;
  children?: ComponentChildren;
}

export function Button({
  variant = "ghost",
  small,
  icon: Icon,
  label,
  keys,
  children,
  ...rest
}: ButtonProps) {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      {...rest}
      class={classes("button", variant, small && "small", !children && "square", rest.class)}
    >
      {Icon && <Icon />}
      {children}
      {keys && <Keys chord={keys} />}
    </button>
  );
}

export function Keys({ chord }: { chord: string }) {
  return (
    <span class="keys" aria-hidden="true">
      {keyCaps(chord)}
    </span>
  );
}
