import "./content.css";
import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";

import { classes } from "./classes";

/** A message whose `commands` are set as code. */
export function WithCode({ text }: { text: string }) {
  return (
    <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={part}>{part}</code> : part))}</>
  );
}

interface NoticeProps {
  icon: LucideIcon;
  tone: "info" | "warning" | "danger";
  class?: string;
  children: ComponentChildren;
}

/** A tinted line about the state of what is around it. */
export function Notice({ icon: Icon, tone, class: name, children }: NoticeProps) {
  return (
    <div class={classes("notice", tone, name)} role={tone === "info" ? "note" : "status"}>
      <Icon />
      {children}
    </div>
  );
}

interface EmptyProps {
  icon?: LucideIcon;
  title?: string;
  text?: string | null;
  children?: ComponentChildren;
}

/** Fills a place that has nothing to show with the next step. */
export function Empty({ icon: Icon, title, text, children }: EmptyProps) {
  return (
    <div class="empty">
      {Icon && <Icon />}
      {title && <strong>{title}</strong>}
      {text && (
        <p>
          <WithCode text={text} />
        </p>
      )}
      {children}
    </div>
  );
}
