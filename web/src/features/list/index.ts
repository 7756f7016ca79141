import { List } from "lucide-preact";
import { messages } from "../../i18n";
import { lazy } from "../../ui/lazy";
import type { View } from "../shell/view";

const tab = messages({ name: "List" }, { name: "列表" });

export const listView: View = {
  id: "list",
  name: () => tab.name,
  icon: List,
  Screen: lazy(async () => (await import("./List")).List),
  showsTicket: true,
};
