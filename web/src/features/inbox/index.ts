import { Inbox } from "lucide-preact";
import { messages } from "../../i18n";
import type { View } from "../shell/view";

const tab = messages({ name: "Inbox" }, { name: "收件箱" });

export const inboxView: View = { id: "inbox", name: () => tab.name, icon: Inbox, Screen: () => null };
