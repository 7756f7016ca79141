import "./content.css";
import { CircleAlert, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { refresh } from "../state/cache";
import { explain } from "../state/toasts";
import { Button } from "./Button";
import { classes } from "./classes";
import { t } from "./messages";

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

/** Why a form was not accepted, if it was not. */
export function Refusal({ error }: { error: unknown }) {
  if (!error) return null;
  const { text, hint } = explain(error);
  return (
    <Notice icon={CircleAlert} tone="danger">
      <p>
        <WithCode text={[text, hint].filter(Boolean).join(" · ")} />
      </p>
    </Notice>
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

export function LoadFailure({ error, retry = refresh }: { error: unknown; retry?(): void }) {
  const { text, hint } = explain(error);
  return (
    <Empty icon={CircleAlert} title={text} text={hint}>
      <Button variant="outline" onClick={retry}>
        {t.retry}
      </Button>
    </Empty>
  );
}
