/** Marks for a ticket's fields. They are decoration: whoever shows one also gives its name. */

import "./ticket.css";
import { Bug, FlaskConical, Recycle, Sparkles, Wrench } from "lucide-preact";
import type { Priority, Status, TicketType } from "../api/types";
import { statusToken } from "./vocabulary";

const DISC = <circle cx="7" cy="7" r="6.25" fill="currentcolor" stroke="none" />;
const RING = <circle cx="7" cy="7" r="5.5" />;

function statusShape(status: Status) {
  switch (status) {
    case "Thinking":
      return <circle cx="7" cy="7" r="5.5" stroke-dasharray="1.2 3.12" />;
    case "Planned":
      return RING;
    case "Working":
      return (
        <>
          {RING}
          <path d="M7 3.5a3.5 3.5 0 0 1 0 7z" fill="currentcolor" stroke="none" />
        </>
      );
    case "Verification":
      return (
        <>
          {RING}
          <path d="M7 3.5A3.5 3.5 0 1 1 3.5 7H7z" fill="currentcolor" stroke="none" />
        </>
      );
    case "Complete":
      return (
        <>
          {DISC}
          <path class="cutout" d="m4.4 7.2 1.8 1.8 3.4-3.8" />
        </>
      );
    case "Closed":
      return (
        <>
          {DISC}
          <path class="cutout" d="m5 5 4 4m0-4-4 4" />
        </>
      );
  }
}

export function StatusIcon({ value }: { value: Status }) {
  return (
    <svg
      class="mark"
      viewBox="0 0 14 14"
      aria-hidden="true"
      style={{ color: `var(--${statusToken(value)})` }}
    >
      {statusShape(value)}
    </svg>
  );
}

const TYPE_ICONS = { Bug, Feature: Sparkles, Refactor: Recycle, Chore: Wrench, Spike: FlaskConical };

export function TypeIcon({ value }: { value: TicketType }) {
  const Icon = TYPE_ICONS[value];
  return <Icon style={{ color: `var(--type-${value.toLowerCase()})` }} />;
}

const LIT_BARS = { High: 3, Regular: 2, Low: 1, None: 0 };

export function PriorityIcon({ value }: { value: Priority }) {
  if (value === "Critical") {
    return (
      <svg class="mark critical" viewBox="0 0 14 14" aria-hidden="true">
        <rect x="1" y="1" width="12" height="12" rx="3" fill="currentcolor" stroke="none" />
        <path class="cutout" d="M7 4v3.5M7 10v.01" />
      </svg>
    );
  }
  return (
    <svg class="mark bars" viewBox="0 0 14 14" aria-hidden="true">
      {[0, 1, 2].map((bar) => (
        <rect
          key={bar}
          x={1.5 + bar * 4}
          y={8 - bar * 3}
          width="3"
          height={4 + bar * 3}
          rx="1"
          opacity={bar < LIT_BARS[value] ? 1 : 0.25}
        />
      ))}
    </svg>
  );
}

export function ProgressRing({ done, total }: { done: number; total: number }) {
  return (
    <svg class="mark progress" viewBox="0 0 14 14" aria-hidden="true" data-full={done === total || undefined}>
      <circle cx="7" cy="7" r="4.75" />
      <circle cx="7" cy="7" r="4.75" pathLength={total} stroke-dasharray={`${done} ${total}`} />
    </svg>
  );
}
