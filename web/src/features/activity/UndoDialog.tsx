import { useSignal } from "@preact/signals";
import { keepPreviousData, useQuery } from "@tanstack/preact-query";
import { RefreshCw, ShieldCheck, X } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import { api } from "../../api/client";
import type { Command, Delta, Event, PlanId, Preview, Time } from "../../api/types";
import { ApiError, hasCause } from "../../platform";
import { announce, send } from "../../state/commands";
import { capitalised, describeError } from "../../state/errors";
import { showError } from "../../state/toasts";
import { describeChangeIn, describeRestoredConflict } from "../../ticket/history/describe";
import { isProse } from "../../ticket/proseField";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { t as ui } from "../../ui/messages";
import { Empty, Notice } from "../../ui/Notice";
import { Section } from "../../ui/Section";
import { TextDiff } from "../../ui/TextDiff";
import { type Agent, nameOf } from "./agent";
import { t } from "./messages";

export interface UndoTarget {
  agent: Agent;
  since?: Time;
  /** When the agent last did anything. */
  lastAt?: Time;
}

const MINUTE = 60_000;
const SPANS = { minutes: 15 * MINUTE, hour: 60 * MINUTE, day: 24 * 60 * MINUTE, ever: null };
type Span = keyof typeof SPANS;

/**
 * The time to undo from. Without `since`, all of the agent's work is undone. `typed` is the time field's
 * text.
 */
interface StartTime {
  span?: Span;
  since?: Time;
  typed: string;
}

function startAt(time: number): StartTime {
  const wallClock = new Date(time - new Date(time).getTimezoneOffset() * MINUTE);
  return { since: new Date(time).toISOString(), typed: wallClock.toISOString().slice(0, 19) };
}

function startOfSpan(span: Span): StartTime {
  const length = SPANS[span];
  return { span, ...(length === null ? { typed: "" } : startAt(Date.now() - length)) };
}

/** Returns the shortest span of at least an hour that includes `time`. */
function spanIncluding(time: Time | undefined): Span {
  const age = time ? Date.now() - Date.parse(time) : 0;
  return (["hour", "day"] as const).find((span) => age < SPANS[span]) ?? "ever";
}

/**
 * Remembers the plan of the first preview for a start time. A preview with another plan has changed, until
 * the person acknowledges it.
 */
function usePinnedPlan(start: StartTime, plan: PlanId | undefined) {
  const pinned = useSignal<{ start: StartTime; plan: PlanId } | null>(null);
  const isPinned = pinned.value?.start === start;
  function pin(): void {
    if (plan) pinned.value = { start, plan };
  }
  useLayoutEffect(() => {
    if (!isPinned) pin();
  });
  return { hasChanged: isPinned && plan !== undefined && plan !== pinned.value?.plan, pin };
}

/** Shows what undoing an agent's work would do, and does it only when told to. */
export function UndoDialog({ agent, since, lastAt, onClose }: UndoTarget & { onClose(): void }) {
  const start = useSignal(since ? startAt(Date.parse(since)) : startOfSpan(spanIncluding(lastAt)));
  const sending = useSignal(false);
  const wasRefused = useSignal(false);
  // A half-typed time has no `since` either, and must not be taken to mean "the beginning".
  const complete = start.value.since !== undefined || start.value.span === "ever";
  const command: Command = { op: "undoAgent", agent, since: start.value.since };
  const { data, error, isPlaceholderData, refetch } = useQuery({
    queryKey: ["preview", command],
    queryFn: () => api.preview(command),
    enabled: complete && !sending.value,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const preview = complete && !error ? data : undefined;
  const { hasChanged, pin } = usePinnedPlan(start.value, isPlaceholderData ? undefined : preview?.plan);
  const cause = error instanceof ApiError ? error.cause : undefined;
  // If work was kept, the refusal's own words list it.
  const problem =
    cause?.kind === "nothingLeftOfAgent" && cause.kept.length === 0
      ? { text: t.nothingSince, hint: t.nothingSinceHint }
      : describeError(error);
  const title = t.undoTitle(nameOf(agent));

  function acknowledge(): void {
    wasRefused.value = false;
    pin();
  }

  async function confirm({ plan }: Preview) {
    if (hasChanged) return;
    sending.value = true;
    try {
      const applied = await send(command, { plan });
      onClose();
      announce(t.done(nameOf(agent), applied.tickets.length), applied);
    } catch (refusal) {
      wasRefused.value = hasCause(refusal, "changedSinceShown");
      if (wasRefused.value) await refetch();
      else showError(refusal);
    }
    sending.value = false;
  }

  return (
    <Dialog label={title} class="undo-dialog" onClose={onClose}>
      <div class="dialog-header">
        <h2 class="grow truncate">{title}</h2>
        <Button small icon={X} label={ui.close} onClick={onClose} />
      </div>
      <div class="undo-since row wrap">
        <label class="row">
          {t.since}
          <input
            type="datetime-local"
            class="boxed"
            step={1}
            max="9999-12-31T23:59:59"
            value={start.value.typed}
            onInput={({ currentTarget: { value } }) => {
              const time = Date.parse(value);
              start.value = { typed: value, since: Number.isNaN(time) ? undefined : startAt(time).since };
            }}
          />
        </label>
        <div class="row wrap">
          {(Object.keys(SPANS) as Span[]).map((span) => (
            <Button
              key={span}
              small
              aria-pressed={span === start.value.span}
              onClick={() => {
                start.value = startOfSpan(span);
              }}
            >
              {t[span]}
            </Button>
          ))}
        </div>
      </div>
      {(hasChanged || wasRefused.value) && (
        <Notice icon={RefreshCw} tone="warning" class="standing">
          <p class="grow">{wasRefused.value ? t.outdated : t.previewChanged}</p>
          <Button variant="outline" onClick={acknowledge}>
            {t.acknowledge}
          </Button>
        </Notice>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long preview must scroll by keyboard */}
      <div class="undo-preview" tabIndex={0} aria-busy={complete && isPlaceholderData}>
        {!complete && <Empty text={t.pickTime} />}
        {complete && error && <Empty title={problem.text} text={problem.hint} />}
        {preview && <UndoPreview preview={preview} />}
      </div>
      <footer class="row">
        <span class="faint grow">{preview && t.reversible}</span>
        <Button onClick={onClose}>{ui.cancel}</Button>
        {preview && (
          <Button
            variant="primary"
            disabled={isPlaceholderData || sending.value}
            aria-disabled={hasChanged}
            onClick={() => confirm(preview)}
          >
            {t.confirm(preview.count)}
          </Button>
        )}
      </footer>
    </Dialog>
  );
}

function UndoPreview({ preview: { count, events, warnings } }: { preview: Preview }) {
  return (
    <>
      <Section title={t.leftAlone}>
        {warnings.length === 0 && <p class="faint">{t.nothingLeftAlone}</p>}
        <ul class="left-alone">
          {warnings.map((text) => (
            <li key={text} class="row">
              <ShieldCheck />
              {capitalised(text)}
            </li>
          ))}
        </ul>
      </Section>
      <Section title={t.willChange(count)}>
        <ul class="undone">
          {events.map((event) => (
            <li key={event.subject}>
              <p class="subject row">
                <span class="ticket-id">{event.subject}</span> <span class="truncate">{event.title}</span>
              </p>
              {event.restoredConflicts.map((field) => (
                <p key={field}>{capitalised(describeRestoredConflict(field))}</p>
              ))}
              {event.changes.map((delta, index) => (
                <PreviewedChange key={index} event={event} delta={delta} />
              ))}
            </li>
          ))}
        </ul>
        {count > events.length && <p class="faint">{t.unlisted(count - events.length)}</p>}
      </Section>
    </>
  );
}

function PreviewedChange({ event, delta }: { event: Event; delta: Delta }) {
  const open = useSignal(false);
  const text = capitalised(describeChangeIn(event, delta));
  if (!isProse(delta)) return <p>{text}</p>;
  return (
    <details
      onToggle={({ currentTarget }) => {
        open.value = currentTarget.open;
      }}
    >
      <summary>{text}</summary>
      {open.value && <TextDiff from={delta.from ?? ""} to={delta.to ?? ""} />}
    </details>
  );
}
