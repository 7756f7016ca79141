import "./ticket.css";
import type { Card } from "../api/types";
import { isUnread } from "../state/unread";
import { t } from "./messages";

export function UnreadDot({ card }: { card: Card }) {
  return isUnread(card) ? <span class="unread" role="img" aria-label={t.unread} title={t.unread} /> : null;
}
