import "../../ui/overlays.css";
import { useSignal } from "@preact/signals";
import { CircleAlert, CircleCheck, TriangleAlert, X } from "lucide-preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { describeError } from "../../state/errors";
import { dismissToast, type Toast, toasts } from "../../state/toasts";
import { Button } from "../../ui/Button";
import { classes } from "../../ui/classes";
import { t } from "../../ui/messages";
import { WithCode } from "../../ui/Notice";

const ICONS = { error: CircleAlert, warning: TriangleAlert, done: CircleCheck };
const DONE_MS = 5000;
const PROBLEM_MS = 10_000;

export function Toasts() {
  const ref = useRef<HTMLDivElement>(null);
  const latest = toasts.value.at(-1);
  useLayoutEffect(() => {
    // The top layer stacks by time of opening, so a toast must reopen it to show over a dialog.
    if (latest && document.querySelector("dialog[open]")) ref.current?.togglePopover(false);
    ref.current?.togglePopover(true);
  }, [latest]);

  return (
    <div ref={ref} popover="manual" class="toasts" aria-live="polite">
      {toasts.value.map((toast) => (
        <Entry key={toast.id} {...toast} />
      ))}
    </div>
  );
}

function Entry({ id, error, tone, action, ...words }: Toast & { id: number }) {
  const { text, hint } = error ? describeError(error) : words;
  const pointedAt = useSignal(false);
  const paused = pointedAt.value;
  useEffect(() => {
    if (paused) return;
    const timer = setTimeout(() => dismissToast(id), tone ? PROBLEM_MS : DONE_MS);
    return () => clearTimeout(timer);
  }, [id, tone, paused]);

  const Icon = ICONS[tone ?? "done"];
  const track = (event: PointerEvent) => {
    pointedAt.value = event.type === "pointerenter";
  };
  return (
    <div
      class={classes("toast", tone)}
      role={tone ? "alert" : "status"}
      onPointerEnter={track}
      onPointerLeave={track}
    >
      <Icon />
      <div class="grow">
        <WithCode text={text} />
        {hint && (
          <p class="faint">
            <WithCode text={hint} />
          </p>
        )}
      </div>
      {action && (
        <Button
          small
          variant="outline"
          onClick={() => {
            dismissToast(id);
            action.run();
          }}
        >
          {action.label}
        </Button>
      )}
      <Button small icon={X} label={t.dismiss} onClick={() => dismissToast(id)} />
    </div>
  );
}
