import type { ComponentChildren } from "preact";
import { session } from "../../state/session";
import { SignInFirst } from "../../ticket/decisions/Decision";

interface Props {
  label: string;
  /** The buttons, which stay in view while the rest scrolls. */
  buttons: ComponentChildren;
  children: ComponentChildren;
}

/** The layout of an inbox item: its details, and then the buttons that decide it. */
export function ItemLayout({ label, buttons, children }: Props) {
  return (
    <section class="inbox-item" aria-label={label}>
      {children}
      <footer>{session.value.person ? buttons : <SignInFirst />}</footer>
    </section>
  );
}
