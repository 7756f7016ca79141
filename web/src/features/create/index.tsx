import { creating } from "./draft";
import { NewTicketDialog } from "./NewTicketDialog";

export { startTicket, startTicketAbout, startTicketNamed } from "./draft";
export { SampleButton } from "./SampleButton";

/** The dialog, once `startTicket` has asked for it. It is never lazy: keys typed after `c` must find it. */
export const NewTicket = () => (creating.value ? <NewTicketDialog /> : null);
