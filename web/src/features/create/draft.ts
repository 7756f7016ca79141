/** The ticket being written. All of it but its files survives a reload. */

import { signal } from "@preact/signals";
import type { Priority, Relation, Status, TicketType } from "../../api/types";
import { announce, send } from "../../state/commands";
import { draft } from "../../state/drafts";
import { project } from "../../state/session";
import { attachAll } from "../../ticket/files";
import type { Mention } from "../../ticket/LinkPicker";
import { t } from "./messages";

export interface NewTicket {
  title: string;
  description: string;
  verifyCriteria: string;
  type: TicketType;
  priority: Priority;
  tags: string[];
  tasks: string[];
  /** Typed in the task list, and not yet entered. */
  nextTask: string;
  links: { relation: Relation; ticket: Mention }[];
}

const BLANK: NewTicket = {
  title: "",
  description: "",
  verifyCriteria: "",
  type: "Feature",
  priority: "Regular",
  tags: [],
  tasks: [],
  nextTask: "",
  links: [],
};

export const creating = signal(false);
export const lane = signal<Status>("Thinking");
export const files = signal<File[]>([]);
export const newTicket = () => draft("new-ticket", BLANK);

export const isBlank = () =>
  files.value.length === 0 && JSON.stringify(newTicket().value) === JSON.stringify(BLANK);

export function startTicket(status: Status = "Thinking"): void {
  lane.value = status;
  creating.value = true;
}

export function change(fields: Partial<NewTicket>): void {
  newTicket().value = { ...newTicket().value, ...fields };
}

export function discard(): void {
  newTicket().value = BLANK;
  files.value = [];
}

/** Rejects with the server's refusal, and then keeps the draft. */
export async function fileTicket(): Promise<void> {
  const { tasks, nextTask, links, ...fields } = newTicket().value;
  const applied = await send({
    op: "create",
    patch: {
      ...fields,
      project: project.value.guid,
      status: lane.value,
      tasks: [...tasks, nextTask.trim()].filter(Boolean).map((text) => ({ text })),
      addLinks: links.map(({ relation, ticket }) => ({ relation, target: ticket.guid })),
    },
  });
  const staged = files.value;
  discard();
  for (const { guid, id } of applied.tickets) {
    announce(t.filed(id), applied);
    void attachAll(guid, staged);
  }
}
