import "./overlays.css";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { classes } from "./classes";

interface Props {
  label: string;
  class?: string;
  onClose(): void;
  onKeyDown?(event: KeyboardEvent): void;
  children: ComponentChildren;
}

/**
 * Returns a function that puts the focused input's caret back where it is now. After a click in a dialog,
 * Chromium gives an input its focus back but no caret, and keys then do nothing.
 */
function rememberCaret(): () => void {
  const input = document.activeElement;
  if (!(input instanceof HTMLTextAreaElement || input instanceof HTMLInputElement)) return () => {};
  const { selectionEnd: caret } = input;
  return () => {
    if (caret !== null && input === document.activeElement) input.setSelectionRange(caret, caret);
  };
}

/** A modal, open for as long as it is rendered. Escape and a press on the backdrop ask to close it. */
export function Dialog({ label, class: name, onClose, onKeyDown, children }: Props) {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    const restoreCaret = rememberCaret();
    dialog?.showModal();
    // Closing, unlike mere removal, gives the focus back to where it was.
    return () => {
      dialog?.close();
      restoreCaret();
    };
  }, []);

  return (
    <dialog
      ref={ref}
      class={classes("dialog", name)}
      aria-label={label}
      onCancel={onClose}
      onKeyDown={onKeyDown}
      onMouseDown={(event) => event.target === event.currentTarget && onClose()}
    >
      {children}
    </dialog>
  );
}
