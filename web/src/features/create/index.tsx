import { creating } from "./draft";
import { NewTicketDialog } from "./NewTicketDialog";

export { startTicket, startTicketAbout, startTicketNamed } from "./draft";
export { unstageHolding } from "./files";
export { SampleButton } from "./SampleButton";

/**
 * Shows the dialog after `startTicket`. It is not loaded lazily, so that keys typed right after `c` reach
 * it.
 */
export const NewTicket = () => (creating.value ? <NewTicketDialog /> : null);
