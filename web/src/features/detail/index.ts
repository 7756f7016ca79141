import { lazy } from "../../common/lazy";

/** Everything about one ticket, at any width from 300 px. It scrolls with whatever holds it. */
export const TicketDetail = lazy(async () => (await import("./TicketDetail")).TicketDetail);
