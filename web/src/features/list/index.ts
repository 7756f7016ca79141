import { List } from "lucide-preact";
import { lazy } from "../../common/lazy";
import type { View } from "../../common/view";
import { messages } from "../../i18n";

const tab = messages({ name: "List" }, { name: "列表" });

export const listView: View = {
  id: "list",
  name: () => tab.name,
  icon: List,
  Screen: lazy(async () => (await import("./List")).List),
  showsTicket: true,
};
