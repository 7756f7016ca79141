import { CalendarClock } from "lucide-preact";
import type { Card } from "../api/types";
import { messages } from "../i18n";
import { dayOf, formatDate, today } from "../i18n/format";
import { isFinished } from "./vocabulary";

const t = messages(
  { due: (date: string) => `Due ${date}`, overdue: "Overdue" },
  { due: (date) => `${date}到期`, overdue: "已逾期" },
);

type Dated = Pick<Card, "dueDate" | "status">;

export const isOverdue = ({ dueDate, status }: Dated) =>
  Boolean(dueDate) && !isFinished(status) && dayOf(dueDate ?? "") < today.value;

export function Due({ ticket }: { ticket: Dated }) {
  if (!ticket.dueDate || isFinished(ticket.status)) return null;
  const date = formatDate(ticket.dueDate);
  const late = isOverdue(ticket);
  return (
    <span class={late ? "chip blocked" : "chip"} title={t.due(date)}>
      <CalendarClock />
      {late ? t.overdue : date}
    </span>
  );
}
