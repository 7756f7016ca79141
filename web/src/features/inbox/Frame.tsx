import type { ComponentChildren } from "preact";
import { session } from "../../state/session";
import { SignInFirst } from "../../ticket/decisions/Answer";

interface Props {
  label: string;
  /** Stays in sight while the rest scrolls. */
  answer: ComponentChildren;
  children: ComponentChildren;
}

/** The shape of every kind of item: the case, then the answer to it. */
export function Frame({ label, answer, children }: Props) {
  return (
    <section class="inbox-item" aria-label={label}>
      {children}
      <footer>{session.value.person ? answer : <SignInFirst />}</footer>
    </section>
  );
}
