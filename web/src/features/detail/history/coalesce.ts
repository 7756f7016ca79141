import type { Delta, Event } from "../../../api/types";
import { isProse } from "../../../ticket/proseField";

const MERGE_WINDOW_MS = 10 * 60_000;

function soleProseEdit({ changes, by, undoes }: Event): Delta | undefined {
  return by.kind === "person" && !undoes && changes.length === 1 ? changes.find(isProse) : undefined;
}

/** Merges a person's consecutive saves of one text into one edit, because autosave writes at every pause. */
export function coalesce(events: Event[]): Event[] {
  const merged: Event[] = [];
  for (const event of events) {
    const last = merged.at(-1);
    const earlier = last && soleProseEdit(last);
    const later = soleProseEdit(event);
    const withinWindow =
      last?.by.name === event.by.name && Date.parse(event.at) - Date.parse(last.at) < MERGE_WINDOW_MS;
    const sharesFate = last?.isUndone === event.isUndone;
    if (
      withinWindow &&
      sharesFate &&
      earlier &&
      later?.field === earlier.field &&
      later.to !== earlier.from
    ) {
      merged[merged.length - 1] = { ...last, at: event.at, changes: [{ ...later, from: earlier.from }] };
    } else {
      merged.push(event);
    }
  }
  return merged;
}
