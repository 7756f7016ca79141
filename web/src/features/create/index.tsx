import { lazy } from "../../ui/lazy";
import { creating } from "./draft";

export { startTicket } from "./draft";

const NewTicketDialog = lazy(async () => (await import("./NewTicketDialog")).NewTicketDialog);

/** The new-ticket dialog, once `startTicket` has asked for it. */
export const NewTicket = () => (creating.value ? <NewTicketDialog /> : null);
