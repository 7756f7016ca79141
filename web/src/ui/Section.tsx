import "./content.css";
import type { ComponentChildren } from "preact";

interface Props {
  title: string;
  /** Stands beside the title: a count, or small buttons. */
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Section({ title, aside, children }: Props) {
  return (
    <section class="section reveals" aria-label={title}>
      <header class="row">
        <h3>{title}</h3>
        {aside}
      </header>
      {children}
    </section>
  );
}
