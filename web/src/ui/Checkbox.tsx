import "./controls.css";
import type { ComponentChildren } from "preact";

interface Props {
  checked: boolean;
  disabled?: boolean;
  /** Names a box that has no text beside it. */
  label?: string;
  onChange(checked: boolean): void;
  children?: ComponentChildren;
}

export function Checkbox({ label, onChange, children, ...state }: Props) {
  return (
    <label class="checkbox">
      <input
        type="checkbox"
        aria-label={label}
        {...state}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      {children}
    </label>
  );
}
