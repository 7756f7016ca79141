import "./content.css";
import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";

import { classes } from "./classes";

/** Renders a message, with the parts in backticks as code. */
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

/** A coloured banner with an icon and a message. */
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

/** An empty state, which says what the user can do next. */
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
