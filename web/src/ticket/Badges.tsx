import "./ticket.css";
import { Ban, Clock } from "lucide-preact";
import type { Card } from "../api/types";
import { ProgressRing } from "./icons";
import { t } from "./messages";

/** What a ticket's row or card says of its state: a pending request, a block, and task progress. */
export function Badges({ card: { request, blocked, tasksDone, tasksTotal } }: { card: Card }) {
  return (
    <>
      {request && (
        <span class="chip awaiting" title={t.awaiting}>
          <Clock />
          {request.target === "Complete" ? t.asksComplete : t.asksClose}
        </span>
      )}
      {blocked !== null && (
        <span class="chip blocked" title={blocked}>
          <Ban />
          {t.blocked}
        </span>
      )}
      {tasksTotal > 0 && (
        <span class="chip" title={t.tasksDone(tasksDone, tasksTotal)}>
          <ProgressRing done={tasksDone} total={tasksTotal} />
          {tasksDone}/{tasksTotal}
        </span>
      )}
    </>
  );
}
